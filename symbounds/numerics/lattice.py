"""The least value of a bound over whole numbers, by best-first branch and bound."""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Any

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import WHOLE, Interval, MaybeUndefined, enclose, holds
from symbounds.kernel.terms import Term, conjuncts, fact, num
from symbounds.numerics.boxes import cut, span, with_meaning, with_signs
from symbounds.numerics.growth import LEAST_START, Tail
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.slopes import smooth

_BITS = 128
_FAR = 2**1024
Side = tuple[int | None, int | None]
Box = tuple[Side, ...]


def least_on_lattice(
    objective: Term,
    variables: Sequence[Term],
    assumptions: Sequence[Term],
    budget: Budget,
    within: Fraction = Fraction(1),
) -> Minimum:
    """A positive objective may be left up to a factor ``within`` above its least value."""
    search = _Search(objective, variables, assumptions, within)
    finished = search.run(budget)
    answer = Minimum(objective, tuple(variables), tuple(assumptions))
    if search.best is not None:
        place = tuple(map(num, search.best))
        answer = replace(answer, place=place, least=search.closed(objective, search.best))
    if not finished:
        found = "This is the best point found" if answer.place else "No least value was found"
        return replace(answer, reason=f"{found}; not all the others could be ruled out.")
    if search.best is None:
        return replace(answer, status="vacuous", reason="No whole numbers meet the conditions.")
    reason = f"Interval arithmetic on {search.boxes:,} ranges rules out all other whole numbers."
    return replace(answer, status="certified", reason=reason)


class _Search:
    def __init__(
        self, objective: Term, variables: Sequence[Term], stated: Sequence[Term], within: Fraction
    ) -> None:
        whole = [fact("integer", x) for x in variables]
        self.objective, self.variables = objective, variables
        self.domain = with_meaning([f for f in stated if f not in whole], objective)
        self.best: tuple[int, ...] | None = None
        self.ceiling = WHOLE.high  # boxes that do not reach below this are of no use
        self.within, self.boxes = within, 0
        self.signed = with_signs(objective)
        self.smooth = smooth(objective, variables) if len(variables) == 1 else None

    def closed(self, term: Term, point: Sequence[int]) -> Term:
        return substitute(term, dict(zip(self.variables, map(num, point), strict=True)))

    def run(self, budget: Budget) -> bool:
        """Whether every point but the best was ruled out."""
        spans = [span(conjuncts(self.domain), x) for x in self.variables]
        start = tuple(
            (None if a is None else math.ceil(a), None if b is None else math.floor(b))
            for a, b in spans
        )
        order, complete = count(), True
        queue: list[tuple[Any, int, Box]] = []
        fresh = [] if any(a is not None and b is not None and a > b for a, b in start) else [start]
        while budget.left:
            for box in map(self.downhill, fresh):
                if (floor := self.floor(box)) is not None:
                    heapq.heappush(queue, (floor, next(order), box))
            if not queue or queue[0][0] >= self.ceiling:
                return complete
            box, fresh = heapq.heappop(queue)[2], []
            point = tuple(low for low, high in box if low is not None and low == high)
            if len(point) == len(box):
                complete &= self.visit(point)
            elif any(abs(end or 0) > _FAR for side in box for end in side):
                return False
            else:
                fresh = _halves(box)
        return False

    def downhill(self, box: Box) -> Box:
        """Just the lower end of a range on which the objective is monotone.

        Near a flat minimum among large numbers, heights alone would rule out too little.
        """
        if self.smooth is None:
            return box
        ranges = {self.variables[0]: Interval.between(*box[0])}
        bits = _BITS + 2 * max(abs(end or 0) for end in box[0]).bit_length()
        with suppress(MaybeUndefined):
            if holds(self.domain, ranges, bits) and holds(self.smooth.needs, ranges, bits):
                sign = enclose(self.smooth.slopes[0], ranges, bits).sign
                if sign and (end := box[0][sign < 0]) is not None:
                    return ((end, end),)
        return box

    def visit(self, point: tuple[int, ...]) -> bool:
        """Keep the point if it is better. Whether that could be told."""
        inside = exact.truth(self.closed(self.domain, point))
        if not inside:
            return inside is False
        height = self.closed(self.objective, point)
        sign = (
            -1 if self.best is None else exact.sign(height - self.closed(self.objective, self.best))
        )
        if sign == -1:
            self.best, self.ceiling = point, exact.enclose(height / self.within, _BITS).high
        return sign is not None

    def floor(self, box: Box) -> Any:
        """Below the objective at all allowed points of the box; None if there are none."""
        self.boxes += 1
        sides = dict(zip(self.variables, box, strict=True))
        ranges = {x: Interval.between(*side) for x, side in sides.items()}
        try:
            inside = holds(self.domain, ranges, _BITS)
            if inside is False:
                return None
            floor, top = enclose(self.signed, ranges, _BITS, where_defined=True)
        except MaybeUndefined:
            return None
        if inside and top < self.ceiling:
            self.visit(tuple(next((end for end in side if end is not None), 0) for side in box))
        fixed = {x: num(a) for x, (a, b) in sides.items() if a is not None and a == b}
        if len(fixed) == len(box) - 1:
            ((x, (low, high)),) = [item for item in sides.items() if item[0] not in fixed]
            start = low if high is None else -high if low is None else None
            if start is not None and start >= LEAST_START:
                with suppress(MaybeUndefined):
                    term = substitute(self.objective, fixed | {x: x if high is None else -x})
                    floor = max(floor, Tail(x, start).enclose(term).low)
        return floor


def _width(side: Side) -> float:
    low, high = side
    if low is None or high is None:  # the endless sides take turns
        return 3 + 1 / (1 + abs(low or high or 0))
    return (high - low) / max(1, abs(low), abs(high))


def _halves(box: Box) -> list[Box]:
    k = max(range(len(box)), key=lambda k: _width(box[k]))
    low, high = box[k]
    middle = math.floor(cut(*(None if end is None else Fraction(end) for end in box[k])))
    middle = middle if high is None else min(middle, high - 1)
    return [(*box[:k], side, *box[k + 1 :]) for side in ((low, middle), (middle + 1, high))]
