"""Find the last place where a condition fails, coming down from infinity.

Coming from above is what makes it safe against conditions that also hold at tiny values.
"""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import count

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import Interval, holds
from symbounds.kernel.terms import Term, num
from symbounds.numerics.boxes import cut, magnitude
from symbounds.numerics.growth import settled_tail

_SPARE_BOXES = 3000  # beyond those that plain bisection needs
_BOXES_A_BIT = 40


class GaveUp(Exception):
    """Intervals alone do not settle it."""


def truth_at(formula: Term, x: Term, value: int | Fraction) -> bool | None:
    return exact.truth(substitute(formula, {x: num(value)}))


def last_whole_failure(
    formula: Term, x: Term, start: int, budget: Budget, patient: bool = False
) -> int:
    """The greatest whole number below ``start`` where the formula fails; 0 if none from 1 does.

    A ``patient`` search goes on for as long as the budget lasts.
    """
    stack = [(1, start - 1)]
    for _ in count() if patient else range(_SPARE_BOXES + _BOXES_A_BIT * start.bit_length()):
        if not stack:
            return 0
        low, high = stack.pop()
        box = {x: Interval.between(low, high)}
        truth = holds(formula, box, 96 + (high // (high - low + 1)).bit_length())
        if truth is None and low == high:
            truth = truth_at(formula, x, low)
        if truth is False:
            return high
        if truth is None:
            if low == high or not budget.left:
                break
            middle = math.floor(cut(Fraction(low), Fraction(high)))
            stack += [(low, middle), (middle + 1, high)]
    raise GaveUp


def last_real_failure(
    formula: Term, x: Term, start: int, bits: int, budget: Budget
) -> tuple[Fraction, Fraction] | None:
    """(a, b), of relative width 2**-bits: it fails at a, and holds from b on.

    None if it holds for all x > 0.
    """
    near_zero = settled_tail(substitute(formula, {x: 1 / x}), x)
    bottom = Fraction(1, near_zero[0] if near_zero else 2**16384)
    stack = [(bottom, Fraction(start))]
    for _ in range(_SPARE_BOXES + _BOXES_A_BIT * bits):
        if not stack and near_zero and near_zero[1]:
            return None
        if not (stack and budget.left):
            break
        low, high = stack.pop()
        sharpness = magnitude(high / (high - low))
        box = {x: Interval.between(low, high, 96 + sharpness)}
        if holds(formula, box, 96 + sharpness, where_defined=True):
            continue
        if sharpness > bits + 24:  # the margin is for the overshoot of the intervals
            below = high - high / 2**bits
            if truth_at(formula, x, below) is False:
                return below, high
            break
        middle = cut(low, high)
        stack += [(low, middle), (middle, high)]
    raise GaveUp


def guess_last_failure(
    formula: Term, x: Term, bits: int | None
) -> tuple[Fraction, Fraction] | None:
    """From samples alone, a failing point and a holding one just above; whole if ``bits`` is None.

    None if no sample fails. Raises ``GaveUp`` if the largest one does.
    """
    lowest = 0 if bits is None else -1100
    powers = [p for p in range(1100, lowest - 1, -1) if abs(p) < 70 or p % 50 == 0]
    points = [Fraction(2) ** p for p in powers]
    k = next((k for k, point in enumerate(points) if not truth_at(formula, x, point)), None)
    if k is None:
        return None
    if k == 0:
        raise GaveUp
    low, high = points[k], points[k - 1]
    while high - low > (1 if bits is None else high / 2**bits):
        middle = Fraction((low + high) // 2) if bits is None else (low + high) / 2
        low, high = (low, middle) if truth_at(formula, x, middle) else (middle, high)
    return low, high
