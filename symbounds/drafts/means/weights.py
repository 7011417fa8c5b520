"""Multiplicative weights stay positive, and weights that are divided by their sum add up to 1."""

from collections.abc import Collection, Iterator, Sequence

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise
from symbounds.drafts.judging.instances import Binders, head_of, throughout
from symbounds.drafts.linear.conventions import WEIGHTS, Conventions, Derived
from symbounds.drafts.linear.simplices import are_all_arms, has_all, is_an_entry, is_one, totals_of
from symbounds.kernel.binding import substitute
from symbounds.kernel.terms import ONE, Term, all_of, implies, literal, node, var

Site = tuple[Term, Binders]


def of_weights(
    places: Sequence[Site], premises: Sequence[Premise], known: Conventions
) -> Iterator[Derived]:
    rules = [p for p in premises if p.defines and p.grade < Grade.POSSIBLE and _is_a_family(p)]
    signs = _positive(rules, [p for p in premises if p.defines and p not in rules])
    for part, binders in (site for site in places if is_an_entry(site[0])):
        if sources := signs.get(head_of(part)):
            sources |= {known.sources[WEIGHTS]}
            yield Derived(throughout(node("gt", part, 0), binders), sources)
            for rule in (rule for rule in rules if _head(rule) == head_of(part)):
                size = _number_of_shares(rule, rules)
                for total, others in totals_of(part, binders) if size else ():
                    bounds = _of_shares(total, size)
                    yield from (Derived(throughout(t, others), sources) for t in bounds)
    ends = {b.args[2:] for part, binders in places for b in binders if _has(part, b, signs)}
    for low, high in (pair for pair in ends if are_all_arms(pair)):
        yield Derived(node("ge", high, low), frozenset({known.sources[WEIGHTS]}))


def _of_shares(total: Term, size: str) -> list[Term]:
    """Their formula also has values outside 1, ..., K, which are no shares."""
    if has_all(total, size):
        return is_one(total)
    entry, index, low, high = total.args
    inside = all_of([node("ge", low, ONE), node("le", high, var(size))])
    return [implies(inside, node("le", total, ONE))] if entry.args[1] is index else []


def _starts_positive(rule: Premise, starts: Sequence[Premise]) -> bool:
    """As the text says, or else by custom for the weights of arms that it multiplies."""
    left, value = rule.term.args
    own = [p.term.args[1] for p in starts if _head(p).rstrip("_") == _head(rule).rstrip("_")]
    if any(start.op in ("neg", "indicator", "if") for start in own):
        return False
    if numbers := [number for number in map(literal, own) if number is not None]:
        return min(numbers) > 0
    return value.op != "add" and (bool(left.args[0].args) or _head(rule)[0] in "wW")


def _has(part: Term, binder: Term, signs: Collection[str]) -> bool:
    is_weight = is_an_entry(part) and head_of(part) in signs
    return is_weight and binder.op == "sum" and part.args[1] is binder.args[1]


def _is_a_family(rule: Premise) -> bool:
    return rule.term.args[0].op in ("index", "call") and bool(rule.general)


def _head(rule: Premise) -> str:
    return head_of(rule.term.args[0])


def _positive(rules: Sequence[Premise], starts: Sequence[Premise]) -> dict[str, frozenset[int]]:
    """Each family whose rule has only positive factors, one an exponential; with the sources."""
    found: dict[str, frozenset[int]] = {}
    for rule in (*rules, *rules):
        name, value = _head(rule), rule.term.args[1]
        used = [found[other] for other in value.names if other in found]
        is_weight = used or any(part.op == "exp" for part in value.walk())
        is_alone = sum(_head(other) == name for other in rules) == 1
        has_start = name not in value.names or _starts_positive(rule, starts)
        if is_weight and is_alone and has_start and _is_positive(value, {*found, name}):
            found[name] = frozenset({rule.source}).union(*used)
    return found


def _is_positive(term: Term, families: Collection[str]) -> bool:
    if term.op in ("index", "call"):
        return head_of(term) in families
    if term.op == "sum":
        return are_all_arms(term.args[2:]) and _is_positive(term.args[0], families)
    if term.op in ("add", "mul", "div"):
        return all(_is_positive(part, families) for part in term.args)
    return term.op == "exp" or (literal(term) or 0) > 0


def _number_of_shares(rule: Premise, rules: Sequence[Premise]) -> str:
    """The K of p_i = a_i / (a_1 + ... + a_K); none if it is no such share."""
    left, value = rule.term.args
    if value.op != "div" or not is_an_entry(left):
        return ""
    share, total = value.args
    total = next((other.term.args[1] for other in rules if other.term.args[0] is total), total)
    if total.op != "sum" or total.args[2] is not ONE or left.args[1] in total.free:
        return ""
    is_share = (
        left.args[1].op == "var"
        and substitute(total.args[0], {total.args[1]: left.args[1]}) is share
    )
    return str(total.args[3].value) if is_share and total.args[3].op == "var" else ""
