"""Which assumptions hold for every index."""

from collections.abc import Callable, Collection, Sequence

from symbounds.errors import InputError
from symbounds.kernel.analysis.meaning import is_infinite
from symbounds.kernel.binding import body_at, fresh, substitute
from symbounds.kernel.defined import conditions
from symbounds.kernel.terms import (
    QUANTIFIERS,
    RANGED,
    ZERO,
    Term,
    all_of,
    almost_surely,
    conjuncts,
    fact,
    implies,
    literal,
    node,
    shortened,
    var,
)
from symbounds.syntax.inputs.counts import (
    counting_names,
    declared_integers,
    declares_integer,
    implied_integers,
    is_whole,
    scoped,
)
from symbounds.syntax.text.limits import check_limits

_MOST_INDICES = 20
_PERIODIC = ("sin", "cos", "tan", "floor", "ceil")


def quantify_indices(
    assumptions: Sequence[Term],
    claim: Term,
    integers: Collection[str] = (),
    *,
    known: Sequence[Term] = (),
) -> tuple[Term, ...]:
    """Each assumption, made to hold for every value of its free indices.

    A fixed name in a subscript is a free index unless it is a parameter: it stands outside
    subscripts in the claim, or in an assumption that does not subscript with it, or it is a
    declared integer that is free in the claim. An index that also stands outside subscripts, as
    in ``a[i] <= 1/i``, starts at 1, or at 0 if the claim does. ``known`` holds facts about single
    names, such as those of sympy symbols; they restrict an index without making it a parameter.
    """
    assumptions = [over_integers(assumption) for assumption in assumptions]
    parts = [part for assumption in assumptions for part in conjuncts(assumption)]
    declared = {*integers, *declared_integers([*parts, *known])}
    parameters = {*_places(claim)[1], *(declared & claim.names)}
    for part in parts:
        inside, outside = _places(part)
        if not declares_integer(part):
            parameters.update(name for name in outside if name not in inside)
    _refuse_two_roles(parts, parameters, claim)
    start = 0 if _starts_at_zero(claim) else 1
    whole = declared | declared_integers(implied_integers(claim, declared))
    return tuple(_quantified(term, parameters, whole, start, known) for term in assumptions)


def _quantified(
    assumption: Term, parameters: set[str], whole: set[str], start: int, known: Sequence[Term]
) -> Term:
    inside, outside = _places(assumption)
    indices = [var(name) for name in inside if name not in parameters]
    if not indices:
        return assumption
    if len(indices) > _MOST_INDICES:
        raise InputError(f"an assumption may have at most {_MOST_INDICES} free indices")
    _refuse_self_independence(assumption, indices)
    # Without these guards a[i] <= 1/(n - i) would say that n - i is never 0: a contradiction.
    whole = whole | {index.value for index in indices}
    starts = {index: start for index in indices if index.value in outside}
    for need in reversed([condition.formula for condition in conditions(assumption)]):
        if _restricts(need, indices) and not _is_routine(need, whole, starts):
            surely = almost_surely(need)
            assumption = implies(surely, assumption)
    unused = [term for term in known if term.is_real]
    for index in reversed(indices):
        guards = [fact("integer", index)]
        if index in starts:
            guards.append(node("ge", index, start))
        guards += [term for term in unused if index in term.free]
        unused = [term for term in unused if index not in term.free]
        assumption = Term("forall", (implies(all_of(dict.fromkeys(guards)), assumption), index))
    return check_limits(assumption)


def over_integers(term: Term) -> Term:
    """``ForAll(a[i] >= 0, i)`` is about the integers: over all values it could not be defined."""
    if term.is_real or not term.args:
        return term
    term = term.with_args(map(over_integers, term.args))
    if term.op not in QUANTIFIERS or len(term.args) != 2:
        return term
    body, leaf = term.args
    if leaf.declared or leaf.value not in counting_names(body):
        return term
    whole = fact("integer", leaf)
    if whole in body.walk():
        return term
    if term.op == "exists":  # only an implication keeps its conclusion from being worked out
        return node("exists", node("not", implies(whole, node("not", body))), leaf)
    return node("forall", implies(whole, body), leaf)


def along_integers(term: Term, integers: Collection[str]) -> Term:
    """A limit at infinity in a name that is called an integer is taken along the integers.

    That shows only where the body has a wave or a rounding, so any other is left as it is.
    """
    if term.is_real or not term.args:
        return term
    term = term.with_args(along_integers(operand, integers) for operand in term.args)
    if term.op != "limit" or term.args[1].value not in integers or not is_infinite(term.args[2]):
        return term
    body, n, point = term.args
    if not any(part.op in _PERIODIC and n in part.free for part in body.walk()):
        return term
    return node("limit", body_at(term, node("floor", n)), n, point)


def _restricts(need: Term, indices: Sequence[Term]) -> bool:
    """Whether a condition for being defined may fail at some index, whatever the entries are.

    ``b[i] > 0``, of ``log(b[i]) >= 0``, does not: it is part of what is assumed of b.
    ``x[i] - x[j] != 0`` does, since the two entries may be one.
    """
    if any(index.value in _places(need)[1] for index in indices):
        return True
    unshifted = {
        (term.args[0], frozenset(part for part in parts if part.free))
        for term, _ in scoped(need)
        if term.op == "index"
        for parts in [term.args[1].args if term.args[1].op == "add" else term.args[1:]]
    }
    may_be_one = len(unshifted) > len({sequence for sequence, _ in unshifted})
    return may_be_one and not need.free.isdisjoint(indices)


def _is_routine(need: Term, whole: set[str], starts: dict[Term, int]) -> bool:
    """Whether a condition for being defined plainly holds, for indices from their ``starts``."""
    if need.op == "forall" and len(need.args) == 4:
        body, index, low, _ = need.args
        inner = {leaf: start for leaf, start in starts.items() if leaf is not index}
        if (least := _least(low, starts)) is not None:
            inner[index] = least
        return _is_routine(body, whole | {index.value}, inner)
    if need.op == "fact":
        return is_whole(need.args[0], whole)
    if need.op not in ("ne", "gt", "ge") or need.args[1] is not ZERO:
        return False
    least = _least(need.args[0], starts)
    return least is not None and (least > 0 or need.op == "ge")


def _least(term: Term, starts: dict[Term, int]) -> int | None:
    """1 if the term is plainly positive from the ``starts`` on, 0 if plainly not negative."""
    if term.op == "var":
        return starts.get(term)
    if term.op in ("num", "const"):
        value = term.value if term.op == "num" else 1
        return None if value < 0 else int(value > 0)
    signs = [sign for operand in term.args if (sign := _least(operand, starts)) is not None]
    if len(signs) < len(term.args) or term.op not in ("add", "mul", "div", "sqrt", "pow"):
        return None
    return max(signs) if term.op == "add" else signs[0] if term.op == "pow" else min(signs)


def _refuse_two_roles(parts: Sequence[Term], parameters: set[str], claim: Term) -> None:
    """With ``1 <= i <= n`` beside it, ``a[i] >= 0`` may be meant of one i, or of each."""
    running = {leaf.value for term in claim.walk() for leaf in term.bound} - claim.names
    for part in parts:
        for name in _places(part)[0]:
            if name in parameters and name in running:
                raise InputError(
                    f"{name} runs in the claim, but another assumption fixes it in {part}; "
                    f"for each {name} write ForAll({part}, ({name}, 1, n)), or else rename it"
                )


def _refuse_self_independence(assumption: Term, indices: Sequence[Term]) -> None:
    for part in conjuncts(assumption):
        if part.op == "fact" and part.value == "independent":
            anywhere = dict.fromkeys(indices, ZERO)
            entries = [substitute(operand, anywhere) for operand in part.args]
            if len(set(entries)) < len(set(part.args)):
                raise InputError(
                    f"{part} would hold for equal indices too, making each entry a constant; "
                    "for the entries of a sequence X write independent(X)"
                )


def _places(formula: Term) -> tuple[dict[str, None], dict[str, None]]:
    """The free fixed names that stand inside subscripts, and those outside, in written order."""
    inside: dict[str, None] = {}
    outside: dict[str, None] = {}
    seen = set()

    def visit(term: Term, bound: frozenset[Term], subscript: bool) -> None:
        if term.free <= bound or (term, bound, subscript) in seen:
            return
        seen.add((term, bound, subscript))
        if term.op == "var":
            (inside if subscript else outside)[term.value] = None
        elif term.bound:
            visit(term.args[0], bound.union(term.bound), subscript)
            for operand in term.args[1 + len(term.bound) :]:
                visit(operand, bound, subscript)
        else:
            for k, operand in enumerate(term.args):
                is_head = k == 0 and term.op in ("index", "call") and not operand.args
                visit(operand, bound, not is_head and (subscript or (term.op, k) == ("index", 1)))

    visit(formula, frozenset(), False)
    return inside, outside


def _starts_at_zero(claim: Term) -> bool:
    return any(
        (term.op == "index" and literal(term.args[1]) == 0)
        or (term.op in RANGED and len(term.args) == 4 and literal(term.args[2]) == 0)
        or (term.op == "series" and literal(term.args[2]) == 0)
        for term in claim.walk()
    )


def vacuity_remark(assumptions: Sequence[Term]) -> str:
    """A recursion that is sound from its start may have no way to go on backwards."""
    for term in assumptions:
        if term.op == "forall" and len(term.args) == 2 and term.args[0].op == "implies":
            (guard, body), index = term.args[0].args, term.args[1]
            if guard is fact("integer", index) and _recurs(body, index):
                return (
                    f"{shortened(body)} is assumed at negative {index} too; "
                    f"ForAll(..., ({index}, 0, n)) gives it a range."
                )
    return ""


def witness_remark(assumptions: Sequence[Term], claim: Term) -> str:
    """Beside ``t >= 0``, a recursion in t is about one t, which is seldom what was meant."""
    for term in assumptions:
        for index in map(var, _places(term)[0]):
            if index not in claim.free and _recurs(term, index):
                return (
                    f"{shortened(term)} is assumed at one {index} only, as another assumption "
                    f"names {index}; for each write ForAll(..., ({index}, 0, n))."
                )
    return ""


def is_recursion(assumption: Term) -> bool:
    return assumption.op == "forall" and _recurs(*assumption.args[:2])


def _recurs(formula: Term, index: Term) -> bool:
    """Whether it reads one sequence at two places that move with the index."""
    entries = [p for p in formula.walk() if p.op == "index" and index in p.args[1].free]
    return len({entry.args[0] for entry in entries}) < len(entries)


def each_entry(sequence: Term, depth: int, says: Callable[[Term], Term]) -> Term:
    """That ``says`` holds of every entry of a sequence with ``depth`` subscripts."""
    if not depth:
        return says(sequence)
    index = fresh("i", [sequence])
    body = each_entry(sequence[index], depth - 1, says)
    return Term("forall", (implies(fact("integer", index), body), index))
