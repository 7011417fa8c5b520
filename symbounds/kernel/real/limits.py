"""What a term tends to as one variable grows without bound, read off its form."""

from contextlib import suppress
from math import prod

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified.intervals import MaybeUndefined
from symbounds.kernel.certified.tails import Tail
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.real.signs import is_evident
from symbounds.kernel.terms import ZERO, Term, all_of, literal, node, var

Limit = Term | int | None  # a value; 1 or -1 for oo or -oo; None if it is not known
_FAR = 2**64


def at_infinity(term: Term, x: Term, facts: tuple[Term, ...]) -> Limit:
    """The limit as x tends to oo, wherever the facts hold. They must not speak of x."""
    if x not in term.free:
        return term
    if term is x:
        return 1
    found = _from_parts(term, [at_infinity(part, x, facts) for part in term.args], facts)
    return _from_growth(term, x) if found is None else found


def _sign(limit: Limit, facts: tuple[Term, ...]) -> int | None:
    if not isinstance(limit, Term):
        return limit
    ways = (("gt", 1), ("lt", -1))
    return next((sign for op, sign in ways if is_evident(node(op, limit, 0), facts)), None)


def _is_smooth_at(term: Term, values: list[Term], facts: tuple[Term, ...]) -> bool:
    """An operand that moves is asked about as a name: 0**y is not smooth, though 0**0 is."""
    conditions = OPERATORS[term.op].differentiable
    pairs = list(enumerate(zip(term.args, values, strict=True)))
    names = {k: var(f"(operand {k})") for k, (operand, value) in pairs if operand is not value}
    if conditions is None:
        return False
    needs = all_of(conditions(*(names.get(k, operand) for k, operand in enumerate(term.args))))
    return is_evident(substitute(needs, {name: values[k] for k, name in names.items()}), facts)


def _from_parts(term: Term, parts: list[Limit], facts: tuple[Term, ...]) -> Limit:
    op, entry = term.op, OPERATORS[term.op]
    values = [part for part in parts if isinstance(part, Term)]
    endless = [part for part in parts if isinstance(part, int)]
    if len(values) == len(parts):
        return term.with_args(values) if _is_smooth_at(term, values, facts) else None
    if None in parts:
        return None
    if op == "add":
        return endless[0] if len(set(endless)) == 1 else None
    if op == "div" and isinstance(parts[1], int):
        return ZERO if values else None
    if op in ("mul", "div", "neg"):
        signs = [_sign(part, facts) or 0 for part in parts]
        return prod(signs, start=-1 if op == "neg" else 1) or None
    if op == "pow" and (power := literal(term.args[1])) and (endless[0] > 0 or power % 1 == 0):
        return ZERO if power < 0 else endless[0] if power % 2 else 1
    if op in ("sqrt", "log", "exp") and parts == [1]:
        return 1
    return entry.limits[endless[0] > 0] if len(parts) == 1 else None


def _from_growth(term: Term, x: Term) -> Limit:
    if term.free == {x}:
        with suppress(MaybeUndefined):
            tail = Tail(x, _FAR)
            size = tail.size(term)
            drift = tail.drift(size)
            if drift == -1 and size.factor.is_finite:
                return ZERO
            if drift == 1 and size.factor.sign:
                return size.factor.sign
    return None
