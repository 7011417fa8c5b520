"""The least value of a bound over whole numbers, by best-first branch and bound."""

from __future__ import annotations

import heapq
import math
from dataclasses import replace
from fractions import Fraction
from itertools import count

from symbounds.budget import Budget
from symbounds.kernel.certified.covers import Box, LatticeCover, Side
from symbounds.kernel.certified.minima import Minimisation
from symbounds.numerics.boxes import cut
from symbounds.numerics.minimum import Minimum

_FAR = 2**1024


def least_on_lattice(task: Minimisation, budget: Budget, within: Fraction = Fraction(1)) -> Minimum:
    """A positive objective may be left up to a factor ``within`` above its least value."""
    cover, answer = LatticeCover(task, within), Minimum(*task)
    _search(cover, budget)
    if not cover.left:
        reason = (
            f"Interval arithmetic on {cover.examined:,} ranges rules out all other whole numbers."
        )
        empty = "No whole numbers meet the conditions."
        return answer.given(cover.least(), empty if cover.best is None else reason)
    if cover.best is not None:
        answer = replace(answer, place=cover.best, least=task.at(cover.best))
    found = "This is the best point found" if answer.place else "No least value was found"
    return replace(answer, reason=f"{found}; not all the others could be ruled out.")


def _search(cover: LatticeCover, budget: Budget) -> None:
    order = count()
    queue = [(floor, next(order), box) for box, floor in cover.left.items()]
    while queue and budget.left:
        box = heapq.heappop(queue)[2]
        point = tuple(low for low, high in box if low is not None and low == high)
        if not cover.is_open(box):
            continue
        if len(point) == len(box):
            cover.settle(point)
        elif any(abs(end or 0) > _FAR for side in box for end in side):
            return
        else:
            for half, floor in cover.split(box, *_cut(box)).items():
                heapq.heappush(queue, (floor, next(order), half))


def _width(side: Side) -> float:
    low, high = side
    if low is None or high is None:  # the endless sides take turns
        return 3 + 1 / (1 + abs(low or high or 0))
    return (high - low) / max(1, abs(low), abs(high))


def _cut(box: Box) -> tuple[int, int]:
    axis = max(range(len(box)), key=lambda k: _width(box[k]))
    middle = math.floor(cut(*(None if end is None else Fraction(end) for end in box[axis])))
    high = box[axis][1]
    return axis, middle if high is None else min(middle, high - 1)
