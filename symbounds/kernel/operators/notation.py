"""Short ways to write the formulas of the table."""

from collections.abc import Callable
from functools import partial

from symbounds.kernel.terms import ONE, ZERO, E, Term, add_all, fact, literal, mul_all, node

lt, le, gt, ge, eq, ne = (partial(node, op) for op in ("lt", "le", "gt", "ge", "eq", "ne"))
both, either, given = (partial(node, op) for op in ("and", "or", "implies"))
exp, log, sqrt = (partial(node, op) for op in ("exp", "log", "sqrt"))
integer = partial(fact, "integer")


def times(*factors: Term) -> Term:
    return ZERO if ZERO in factors else mul_all([f for f in factors if f is not ONE])


def plus(*summands: Term) -> Term:
    return add_all([s for s in summands if s is not ZERO])


def over(top: Term, bottom: Term) -> Term:
    return ZERO if top is ZERO else top / bottom


def keeps_order(function: Callable[[Term], Term], a: Term, b: Term) -> Term:
    """The law of a function that increases strictly over all the reals."""
    return both(
        given(lt(a, b), lt(function(a), function(b))),
        given(lt(b, a), lt(function(b), function(a))),
        given(eq(a, b), eq(function(a), function(b))),
    )


# Each of these is one condition, or none where a plain number meets it.


def positive(term: Term) -> list[Term]:
    return [] if term is E or (literal(term) or 0) > 0 else [gt(term, 0)]


def not_negative(term: Term) -> list[Term]:
    return [] if (value := literal(term)) is not None and value >= 0 else [ge(term, 0)]


def not_zero(term: Term) -> list[Term]:
    return [] if literal(term) else [ne(term, 0)]


def whole(term: Term) -> list[Term]:
    value = literal(term)
    return [] if value is not None and value.denominator == 1 else [integer(term)]
