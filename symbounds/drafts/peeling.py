"""Most links of a chain change one part of a long term. It is enough to compare those parts."""

from symbounds.drafts.problems import is_plain
from symbounds.errors import InputError, Refusal
from symbounds.kernel.binding import canonical, substitute
from symbounds.kernel.defined import Condition, conditions
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import FUNCTIONS, Term, add_all, all_of, mul_all, node

_INCREASING = ("sqrt", "exp", "log", "expect")


def peeled(claim: Term) -> Term | None:
    """A formula that implies the claim, with its being defined; None if no layer comes off."""
    if claim.op not in ("le", "ge", "eq"):
        return None
    low, high = claim.args[:: -1 if claim.op == "ge" else 1]
    try:
        needs = [c.formula for c in conditions(claim) if not _is_of_a_subscript(c)]
        inner = _within("eq" if claim.op == "eq" else "le", low, high)
    except (InputError, Refusal):
        return None
    return all_of([inner, *needs]) if inner and all(map(is_plain, needs)) else None


def _is_of_a_subscript(need: Condition) -> bool:
    return need.formula.op == "fact" or need.term.op in ("index", "sum", "product")


def _compared(op: str, low: Term, high: Term) -> Term:
    return _within(op, low, high) or node(op, low, high)


def _within(op: str, low: Term, high: Term) -> Term | None:
    if low.op != high.op or low.value != high.value or not low.args:
        return None
    if low.op in ("add", "mul"):
        return _without_common(op, low, high)
    if low.op in ("sum", "sup", "inf") and low.args[2:] and low.args[2:] == high.args[2:]:
        index = low.args[1]
        if index in high.free:
            return None
        other = substitute(high.args[0], {high.args[1]: index})
        return node("forall", _compared(op, low.args[0], other), *low.args[1:])
    if low.args[1:] != high.args[1:]:
        return None
    if low.op == "neg":
        return _within(op, high.args[0], low.args[0])
    is_increasing = low.op in _INCREASING and not (low.op == "log" and low.args[1:])
    if is_increasing or (op == "eq" and low.op in (*FUNCTIONS, "pow", "div", "vector_norm")):
        return _compared(op, low.args[0], high.args[0])
    return None


def _are_arrays(*terms: Term) -> bool:
    return any(part.sort in (VECTOR, MATRIX) for term in terms for part in term.args)


def _without_common(op: str, low: Term, high: Term) -> Term | None:
    common, own, others = [], [], list(high.args)
    for part in low.args:
        twin = next((other for other in others if canonical(other) is canonical(part)), None)
        if twin is None:
            own.append(part)
        else:
            common.append(others.pop(others.index(twin)))
    if not (common and own and others) or (low.op == "mul" and _are_arrays(low, high)):
        return None
    join = add_all if low.op == "add" else mul_all
    inner = _within(op, join(own), join(others))
    if inner is None or op == "eq" or low.op == "add":
        return inner
    return all_of([inner, node("ge", mul_all(common), 0)])
