"""Enclose the global minimum of a function of one real variable, by branch and bound."""

from __future__ import annotations

import heapq
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count

from symbounds.budget import Budget
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.covers import LineCover, Segment
from symbounds.kernel.certified.digits import (
    round_fraction,
)
from symbounds.kernel.certified.domains import End
from symbounds.kernel.certified.intervals import WHOLE
from symbounds.kernel.certified.minima import (
    DIGITS,
    Minimisation,
    attained_within,
    by_proof,
    enclosed_by_proof,
    is_allowed_within,
    outside,
    outward,
)
from symbounds.kernel.certified.slopes import may_jump
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, node, num
from symbounds.kernel.verdict import Status
from symbounds.numerics.boxes import cut
from symbounds.numerics.minimum import GLOBAL, Minimum, decimal_within
from symbounds.search.decide import decide

_NARROW = Fraction(1, 10 ** (DIGITS + 3))
_FAR, _NEAR = 2**4096, Fraction(1, 2**500)
_MOST_BOXES = 4_000


def enclose_minimum(task: Minimisation, budget: Budget) -> Minimum:
    """The place and the value are decimals, and the status is at best certified."""
    (x,), answer, cover = task.variables, Minimum(*task), LineCover(task)
    _search(cover, budget)
    best, left = cover.best, sorted(cover.left, key=_is_final, reverse=True)
    if best is None:
        if not left:
            return answer.given(cover.empty(), f"No {x} meets the conditions.")
        return replace(answer, reason=f"No {x} that meets the conditions was found.")
    near = [box for box in left if _is_narrow(box) and _close(box, best)]
    places = [best, *(end for box in near for end in box if end is not None)]
    ends, continuous = outward(min(places), max(places)), not may_jump(task.objective)
    if not continuous and (found := _at_jump(task, best, budget)):
        return found
    escapes = any(None in box for box in left) and (
        abs(best) > 2**60 or (abs(best) > 2**10 and not near)
    )
    ranges = None
    try:
        with suppress(Refusal):
            ranges = attained_within(task, ends, best) if near and not escapes else None
    except OverflowError:
        return replace(answer, reason="The least value is too large or too small to write down.")
    if ranges is None:
        return replace(answer, reason=_no_minimum(x, best, continuous, escapes))
    place, least = (decimal_within(*pair) for pair in ranges)
    answer = replace(answer, place=(place,), least=least, is_decimal=True, ranges=ranges, best=best)
    if other := next((box for box in left if box not in near), None):
        sides = dict.fromkeys(_text(end, side) for end, side in zip(other, "-+", strict=True))
        where = f"{'between' if len(sides) > 1 else 'near'} {' and '.join(sides)}"
        reason = f"This is the best point found, but one as good {where} is not ruled out."
        return replace(answer, reason=reason)
    reason = "No closed form was found; interval arithmetic encloses the global minimum."
    return answer.given(cover.least(ends), reason)


def _search(cover: LineCover, budget: Budget) -> None:
    """Breadth first, and at each depth the lowest floor first."""
    order = count()
    queue = [(0, WHOLE.low, next(order), box) for box in cover.left]
    for _ in range(_MOST_BOXES):
        if not queue or not budget.left:
            break
        depth, _, _, box = heapq.heappop(queue)
        if cover.is_open(box) and not _is_final(box):
            for half, floor in cover.split(box, cut(*box)).items():
                heapq.heappush(queue, (depth + 1, floor, next(order), half))


def _at_jump(task: Minimisation, best: Fraction, budget: Budget) -> Minimum | None:
    """Intervals cannot close in on a jump, but the kernel may prove a plain point beside it."""
    place = (num(best.limit_denominator(10_000)),)
    if not exact.truth(task.at(place, task.domain)):
        return None
    number = exact.rational(task.at(place))
    least = task.at(place) if number is None else num(number)
    verdicts = (decide(Problem(node("ge", task.objective, least), task.assumptions), budget),)
    with suppress(Refusal):
        found = by_proof(task, place, least, verdicts)
        return Minimum(*task, verdicts=verdicts).given(found, GLOBAL)
    return None


def prove_enclosure(answer: Minimum, budget: Budget) -> Minimum:
    """Have it proved that no point on either side beats that end of the enclosure."""
    task, ends, verdicts = answer.task, answer.ranges[0] if answer.ranges else None, []
    if ends is None or answer.best is None or not is_allowed_within(task, ends):
        return answer
    for problem in outside(task, ends):
        verdicts.append(decide(problem, budget.share(0.6)))
        if verdicts[-1].status != Status.PROVED:
            return answer
    found = enclosed_by_proof(task, ends, answer.best, verdicts)
    reason = "No closed form was found; a global minimiser lies in the enclosure."
    return replace(answer, verdicts=tuple(verdicts)).given(found, reason)


def _text(end: End, side: str = "") -> str:
    return f"{side}infinity" if end is None else str(round_fraction(end, 6).term)


def _no_minimum(x: Term, best: Fraction, continuous: bool, escapes: bool) -> str:
    edge = "0" if abs(best) < 2**-400 else _text(None if escapes else best, "+-"[best < 0])
    if not continuous:
        return f"The objective jumps, so no minimum was certified; the best {x} is near {edge}."
    return (
        f"No minimum was found: the least values seen lie towards {x} = {edge}. "
        f"Is a condition on {x} missing?"
    )


def _is_narrow(box: Segment) -> bool:
    low, high = box
    return low is not None and high is not None and high - low <= _NARROW * max(-low, high, _NEAR)


def _close(box: Segment, point: Fraction) -> bool:
    return box[0] is not None and abs(box[0] - point) <= 100 * _NARROW * max(abs(point), _NEAR)


def _is_final(box: Segment) -> bool:
    """Whether it is cut no further."""
    return _is_narrow(box) or any(end and abs(end) > _FAR for end in box)
