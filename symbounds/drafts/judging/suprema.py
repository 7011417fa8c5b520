"""A set is read as a finite one. This says when a proof for that holds of any set."""

from collections.abc import Collection, Iterator

from symbounds.drafts.judging.signs import is_not_negative
from symbounds.kernel.terms import AVERAGES, FUNCTIONS, Term, literal
from symbounds.search.traits import ROUNDINGS

_JUMPS = {"lt", "gt", "ne", "prob", "indicator", "if", "implies", *ROUNDINGS}
_INCREASING = {"add", "sum", "expect", "exp", "sqrt", "max", "min"}
_CONTINUOUS = {"add", "neg", "mul", "dot", "matmul", "vector_norm", "abs", "exp", "max", "min"}
_CONTINUOUS |= {"sum", "expect", "sup", "inf", "sqrt"}
_BOUNDED = {"prob", "indicator", "sin", "cos", "tanh"}


def carries_over(claim: Term, sizes: Collection[Term], said: Collection[Term]) -> bool:
    """``sizes`` are those of the sets, and ``said`` has the conditions on their members."""
    sizes = {*sizes} - {p.args[-1] for p in claim.walk() if p.op == "sum"}  # those are finite
    extremes = [p for p in claim.walk() if p.op in ("sup", "inf") and p.args[-1] in sizes]
    if not extremes:
        return True
    unbounded = {part for part in extremes if not _is_finite(part, said)}
    products = (part.args for part in claim.walk() if part.op == "mul")
    for factors in products if unbounded else ():  # an infimum may be 0 without being attained
        inside = [set(factor.walk()).intersection(extremes) for factor in factors]
        if sum(map(bool, inside)) > 1 and any(own & unbounded for own in inside):
            return False
    return _ignores_attainment(claim, extremes) and _directions(claim, unbounded) is not None


def _ignores_attainment(claim: Term, extremes: Collection[Term]) -> bool:
    """A supremum over an infinite set need not be attained, which a jump or a pole notices."""
    parts = [part for part in claim.walk() if not part.is_real]
    poles = [p.args[p.op == "div"] for p in parts if p.op in ("div", "log")]
    poles += [p.args[0] for p in parts if p.op == "pow" and (literal(p.args[1]) or 0) <= 0]
    jumps = (part for part in parts if part.op in _JUMPS)
    return not any(inner in extremes for part in (*poles, *jumps) for inner in part.walk())


def _is_finite(extreme: Term, said: Collection[Term]) -> bool:
    """That of an unknown function is taken to be, as an expectation is. A formula must show it."""
    body, counter = extreme.args[:2]
    if extreme.op == "inf" and is_not_negative(body):
        return True
    ranges = (t for t in said if t.op == "forall" and t.args[-1] is extreme.args[-1])
    is_confined = any(_confines(t.args[0], t.args[1]) for t in ranges)
    return _is_bounded(body, counter, is_confined)


def _bounds(condition: Term, counter: Term) -> Iterator[str]:
    if condition.op == "and":
        for part in condition.args:
            yield from _bounds(part, counter)
    elif condition.op in ("le", "lt", "ge", "gt", "eq"):
        low, high = condition.args[:: -1 if condition.op in ("ge", "gt") else 1]
        if counter not in high.free:
            size = low.args[0] if low.op == "pow" and literal(low.args[1]) == 2 else low
            is_size = size.op in ("abs", "vector_norm") and size.args[0].op == "index"
            yield from ("above", "below") if is_size else ("above",) * (low.op == "index")
        elif counter not in low.free and high.op == "index":
            yield "below"


def _confines(condition: Term, counter: Term) -> bool:
    return set(_bounds(condition, counter)) == {"above", "below"}


def _is_bounded(term: Term, counter: Term, is_confined: bool) -> bool:
    if counter not in term.free or term.op in _BOUNDED or term.op in ("call", "grad"):
        return True
    if term.op == "index":
        return is_confined
    is_power = term.op == "pow" and (literal(term.args[1]) or 0) > 0
    is_scaled = term.op == "div" and counter not in term.args[1].free
    is_known = term.op in _CONTINUOUS or is_power or is_scaled
    if not is_known and (term.op in FUNCTIONS or term.op in ("div", "pow", *AVERAGES)):
        return not _has_member(term, counter)
    return all(_is_bounded(part, counter, is_confined) for part in term.args)


def _has_member(term: Term, counter: Term) -> bool:
    """Whether it has the member itself, and not only unknown functions of it."""
    if counter not in term.free or term.op in ("call", "grad"):
        return False
    return term.op == "index" or any(_has_member(part, counter) for part in term.args)


def _directions(term: Term, unbounded: Collection[Term]) -> set[int] | None:
    """The signs with which it may be infinite; None if it may then have no value.

    Without a product or a difference of infinities, a relation that holds on each finite subset
    holds in the limit, with oo as a value.
    """
    if not any(part in unbounded for part in term.walk()):
        return set()
    found = [_directions(part, unbounded) for part in term.args]
    if None in found:
        return None
    signs = set().union(*filter(None, found))
    if term.is_formula:
        return set()
    if term.op in ("sup", "inf"):
        signs |= {1 if term.op == "sup" else -1} if term in unbounded else set()
    elif term.op == "neg":
        signs = {-sign for sign in signs}
    elif term.op in ("mul", "div"):
        flips = sum(
            part.op == "neg" and not own for part, own in zip(term.args, found, strict=True)
        )
        signs = {sign * (-1) ** flips for sign in signs}
    elif term.op not in _INCREASING:
        return None
    return signs if len(signs) < 2 else None
