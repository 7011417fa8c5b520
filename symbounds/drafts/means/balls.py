"""The supremum of a linear function over a ball is its radius times the dual norm.

No finite set of members shows that, so such a supremum is also read in closed form.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import ONE, OO, Term, add_all, mul_all, node


class Ball(NamedTuple):
    members: Term
    radius: Term
    dual: tuple[Term, ...]  # the order of the dual norm; none for Euclid's


_DUALS: dict[tuple[Term, ...], tuple[Term, ...]] = {(): (), (ONE,): (OO,), (OO,): (ONE,)}


def balls_in(notes: Iterable[Term]) -> Iterator[Ball]:
    """The sets whose whole condition is that a norm is at most, or equal to, some radius."""
    for note in notes:
        if note.op != "forall" or note.args[0].op not in ("le", "eq"):
            continue
        size, radius = note.args[0].args
        if size.op != "vector_norm" or size.args[1:] not in _DUALS or note.args[1] in radius.free:
            continue
        member = size.args[0]
        if member.op == "index" and r"\|" in str(member.args[0].value):
            yield Ball(member.args[0], radius, _DUALS[size.args[1:]])


def in_closed_form(term: Term, balls: list[Ball]) -> Term:
    if not any(ball.members in term.free for ball in balls):
        return term
    term = (
        term.with_args([in_closed_form(part, balls) for part in term.args]) if term.args else term
    )
    for ball in balls if term.op in ("sup", "inf") else ():
        body, counter = term.args[:2]
        is_absolute = body.op == "abs" and term.op == "sup"
        parts = body.args if body.op == "add" else (body.args[0] if is_absolute else body,)
        fixed = [part for part in parts if counter not in part.free]
        member = ball.members[counter]
        if slope := _slope(add_all(part for part in parts if part not in fixed), member):
            value = ball.radius * node("vector_norm", slope, *ball.dual)
            return add_all([*fixed, value if term.op == "sup" else -value])
    return term


def _slope(term: Term, member: Term) -> Term | None:
    """The v for which the term is the inner product of the member and v."""
    counter = member.args[1]
    varying = [part for part in term.args if counter in part.free]
    others = [part for part in term.args if counter not in part.free]
    if term.op == "dot" and varying == [member]:
        return others[0]
    slopes = [slope for part in varying if (slope := _slope(part, member))]
    if not slopes or len(slopes) < len(varying) or term.sort is VECTOR:
        return None
    if term.op == "mul" and len(slopes) == 1:
        return mul_all([*others, *slopes])
    if term.op == "add" and not others:
        return add_all(slopes)
    if term.op in ("neg", "div", "sum") and varying == [term.args[0]]:
        return term.with_args([*slopes, *term.args[1:]])
    return None
