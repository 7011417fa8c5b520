"""Drive the kernel's descents from infinity to the last place where a condition fails.

Coming from above is what makes it safe against conditions that also hold at tiny values.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial
from itertools import count

from symbounds.budget import Budget
from symbounds.kernel.certified.digits import magnitude
from symbounds.kernel.certified.tails import truth_from
from symbounds.kernel.certified.thresholds import Descent, truth_at
from symbounds.kernel.terms import Term
from symbounds.numerics.boxes import cut
from symbounds.search.bisection import bisection

_SPARE_BOXES = 3000  # beyond those that plain bisection needs
_BOXES_A_BIT = 40


class GaveUp(Exception):
    """Intervals alone do not settle it."""


def settled_tail(formula: Term, variable: Term, whole: bool = False) -> tuple[int, bool] | None:
    """A start from which the formula is always true or always false, and which of the two."""
    for doubling in range(2, 17):
        start = 2**2**doubling
        truth = truth_from(start, formula, variable, whole)
        if truth is not None:
            return start, truth
    return None


def earlier_start(formula: Term, variable: Term, start: int, truth: bool) -> int:
    """A start of the same tail of whole numbers that is within a factor 2 of the earliest."""
    _, power = bisection(
        lambda k: truth_from(2**k, formula, variable, whole=True) is truth,
        max(4, start.bit_length() // 2),
        start.bit_length() - 1,
    )
    return int(2**power)


def descend_whole(descent: Descent, budget: Budget, patient: bool = False) -> None:
    """Down to 1, or to just above a failure. A ``patient`` one goes on while the budget lasts."""
    lows, most = [1], _SPARE_BOXES + _BOXES_A_BIT * int(descent.start).bit_length()
    for _ in count() if patient else range(most):
        if descent.start == 1 or (truth := descent.extend(lows[-1])) is False:
            return
        if truth:
            lows.pop()
        elif lows[-1] == descent.start - 1 or not budget.left:
            break
        else:
            lows.append(math.floor(cut(Fraction(lows[-1]), descent.start - 1)) + 1)
    raise GaveUp


def descend(descent: Descent, bottom: Fraction, bits: int, budget: Budget) -> bool:
    """Whether it got to the bottom. If not, it is stuck within a relative 2**-bits of its start."""
    lows = [bottom]
    for _ in range(_SPARE_BOXES + _BOXES_A_BIT * bits):
        if descent.start <= bottom:
            return True
        if not budget.left:
            break
        low, high = lows[-1], descent.start
        if descent.extend(low):
            lows.pop()
        elif magnitude(high / (high - low)) > bits + 24:  # a margin for the intervals' overshoot
            return False
        else:
            lows.append(cut(low, high))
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
    holds = partial(truth_at, formula, x)
    if bits is None:
        low, high = bisection(holds, int(points[k]), int(points[k - 1]))
        return Fraction(low), Fraction(high)
    return bisection(holds, points[k], points[k - 1], is_narrow=lambda a, b: b - a <= b / 2**bits)
