"""Tell a sharp constant from a simple number that is merely close to it.

The claim must fail at a constant that shares its first thousand digits. Only an exact worst point,
or one extremely far along the way to a limit, shows that.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice, product

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.constants import distance
from symbounds.kernel.certified.domains import edges, with_meaning
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, all_of, conjuncts, negate, node, num
from symbounds.numerics.naming import near, plain_number

_HAIR = num(Fraction(1, 10**1000))
_STEP = num(Fraction(1, 10**1100))
_MOST_POINTS = 300


def just_inside(holding: Term, failing: Term) -> Term:
    """The constant a hair from ``holding``, towards ``failing``."""
    shift = _HAIR * (num(abs(near(holding)) or 1))
    return holding + shift if near(failing) > near(holding) else holding - shift


def is_a_hair_from(beside: Term, holding: Term) -> bool:
    """``just_inside`` goes by a rough size, which a cancellation can put far out."""
    return bool(exact.truth(node("le", distance(beside, holding), 2 * _HAIR)))


def failure_of(problem: Problem) -> Term:
    return with_meaning([*problem.assumptions, negate(problem.claim)])


def failing_near(
    problem: Problem, worst: Mapping[Term, Fraction], solved: Mapping[Term, Term], budget: Budget
) -> dict[Term, Term] | None:
    """An exact point that this rough one suggests, and at which the claim fails.

    ``solved`` gives the problem's other variables in terms of these.
    """
    broken = failure_of(problem)
    facts = conjuncts(substitute(all_of([*problem.assumptions, problem.claim]), solved))
    ends = [end for x in worst for _, end in edges(facts, x) if not end.free]
    ends = list(filter(exact.defined, ends))
    scale = next((abs(v) for v in worst.values() if v), Fraction(1))  # where only ratios matter
    for unit in dict.fromkeys((Fraction(1), scale)):
        choices = [list(_exactly(value / unit, ends)) for value in worst.values()]
        for values in islice(product(*choices), _MOST_POINTS):
            point = dict(zip(worst, values, strict=True))
            point |= {x: substitute(term, point) for x, term in solved.items()}
            if exact.truth(substitute(broken, point)):
                return point
            if not budget.left:
                return None
    return None


def _exactly(value: Fraction, ends: list[Term]) -> Iterator[Term]:
    """What a coordinate may stand for: a plain number, an end, a limit, or just itself."""
    places = [end for end in ends if abs(near(end) - value) <= abs(value) / 1000]
    places += filter(None, [plain_number(value), plain_number(Fraction(round(value * 120), 120))])
    places += [num(0)] * (abs(value) < 0.01)
    for place in dict.fromkeys(places):
        yield from (place, place + _STEP, place - _STEP)
    if abs(value) > 100:
        for far in (1 / _STEP, 1 / _STEP**4, node("exp", 1 / _STEP)):
            yield far if value > 0 else -far
    elif 0 < value < 0.01:
        yield from (_STEP**4, node("exp", -1 / _STEP))
    yield num(value)
