"""Branch and bound. A search chooses where to cut; a cover keeps the boxes not yet ruled out.

A box is ruled out if it has no allowed point, or none that beats the best one seen.
"""

import math
from contextlib import suppress
from fractions import Fraction

from flint import arb

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import _SEAL
from symbounds.kernel.certified.domains import End, span, with_signs
from symbounds.kernel.certified.intervals import WHOLE, Interval, MaybeUndefined, enclose, holds
from symbounds.kernel.certified.minima import BITS, Least, Minimisation, Range, attained_within
from symbounds.kernel.certified.slopes import smooth
from symbounds.kernel.certified.tails import LEAST_START, Tail
from symbounds.kernel.core import Refusal
from symbounds.kernel.terms import RELATIONS, Term, conjuncts, fact, num

Segment = tuple[End, End]
Side = tuple[int | None, int | None]
Box = tuple[Side, ...]
_LATTICE_BITS = 128


def _require_numeric(task: Minimisation) -> None:
    if not task.objective.free | task.domain.free <= set(task.variables):
        raise Refusal("a cover needs a value for each parameter")


def _is_empty(low: End | int, high: End | int) -> bool:
    return low is not None and high is not None and low > high


class LineCover:
    """For one real variable. Segments are closed."""

    def __init__(self, task: Minimisation) -> None:
        _require_numeric(task)
        self._task, (self._x,), self._domain = task, task.variables, task.domain
        self._excludes_zero = holds(self._domain, {self._x: Interval.point(0)}) is False
        self._best: Fraction | None = None
        self._ceiling = WHOLE.high  # the objective at the best point is at most this
        self._signed = with_signs(task.objective)
        self._smooth = smooth(task.objective, self._x)
        self._slope = self._smooth and smooth(self._smooth.slope, self._x)
        whole = span(conjuncts(self._domain), self._x)
        self._floors: dict[Segment, arb] = {} if _is_empty(*whole) else {whole: WHOLE.low}

    @property
    def best(self) -> Fraction | None:
        return self._best

    @property
    def left(self) -> list[Segment]:
        """Those that may hold a point as good as the best."""
        return list(filter(self.is_open, self._floors))

    def is_open(self, segment: Segment) -> bool:
        return segment in self._floors and not self._floors[segment] > self._ceiling

    def split(self, segment: Segment, middle: Fraction) -> dict[Segment, arb]:
        """What is left of the two halves, with a floor for the objective on each."""
        low, high = segment
        if segment not in self._floors or _is_empty(low, middle) or _is_empty(middle, high):
            raise Refusal("the cut is not in a segment of the cover")
        self._visit(middle)
        halves = dict(filter(None, map(self._examine, [(low, middle), (middle, high)])))
        del self._floors[segment]
        self._floors |= halves
        return halves

    def empty(self) -> Least:
        if self._best is not None or self._floors:
            raise Refusal("a point may be allowed")
        return Least("vacuous", self._task, _seal=_SEAL)

    def least(self, ends: Range) -> Least:
        """``certified``: every global minimiser lies between the ends, and there is one."""
        if self._best is None or not all(
            low is not None and high is not None and ends[0] <= low and high <= ends[1]
            for low, high in self.left
        ):
            raise Refusal("the points outside the ends are not ruled out")
        ranges = attained_within(self._task, ends, self._best)
        return Least("certified", self._task, ranges=ranges, _seal=_SEAL)

    def _visit(self, point: Fraction) -> None:
        box = {self._x: Interval.point(point, BITS)}
        with suppress(MaybeUndefined):
            if holds(self._domain, box, BITS):
                height = enclose(self._task.objective, box, BITS).high
                if height < self._ceiling:
                    self._best, self._ceiling = point, height

    def _examine(self, ends: Segment) -> tuple[Segment, arb] | None:
        """The part of the segment where the objective can be least, and a floor for it."""
        box = {self._x: Interval.between(*ends, BITS)}
        inside = holds(self._domain, box, BITS)
        if inside is False or (inside is None and self._is_outside(box)):
            return None
        if inside and ends[0] != ends[1]:
            sign = self._trend(ends, box)
            end = ends[sign < 0] if sign else None
            if end is not None:
                self._visit(end)
                return self._examine((end, end))
        try:
            floor = enclose(self._signed, box, BITS, where_defined=True).low
        except MaybeUndefined:
            return None
        return ends, max(floor, self._range(self._task.objective, ends, everywhere=False).low)

    def _is_outside(self, box: dict[Term, Interval]) -> bool:
        """Whether a condition fails wherever it is defined, as log(x) >= 0 does next to 0."""
        parts = [part for part in conjuncts(self._domain) if part.op in RELATIONS]
        return any(holds(part, box, BITS, where_defined=True) is False for part in parts)

    def _trend(self, ends: Segment, box: dict[Term, Interval]) -> int | None:
        """The sign of the derivative, if it has one on all of the box."""
        if not (self._smooth and holds(self._smooth.needs, box, BITS)):
            return None
        (low, high), sign = ends, self._range(self._smooth.slope, ends, everywhere=True).sign
        if sign or low is None or high is None or not self._slope:
            return sign
        closer = self._slope.enclose(box, (low + high) / 2, BITS)
        return closer.sign if closer else None

    def _range(self, term: Term, ends: Segment, everywhere: bool) -> Interval:
        """From the term's growth, if the box reaches infinity or zero; 0 itself may be left out
        unless the answer is wanted ``everywhere``, or 0 is in the domain."""
        (low, high), x = ends, self._x
        if everywhere:
            with suppress(MaybeUndefined):
                plain = enclose(term, {x: Interval.between(low, high, BITS)}, BITS)
                if plain.sign or None not in ends:
                    return plain
        if high is not None and high <= 0:
            term, low, high = substitute(term, {x: -x}), -high, None if low is None else -low
        start = int(low) if high is None and low else 0
        if low == 0 and high and not everywhere and self._excludes_zero:
            term, start = substitute(term, {x: 1 / x}), int(1 / high)
        with suppress(MaybeUndefined):
            if start >= LEAST_START:
                return Tail(x, start).enclose(term)
        return WHOLE


class LatticeCover:
    """For whole numbers. A positive objective may be left a factor ``within`` above its minimum."""

    def __init__(self, task: Minimisation, within: Fraction = Fraction(1)) -> None:
        _require_numeric(task)
        whole = [fact("integer", x) for x in task.variables]
        if not set(whole) <= set(task.assumptions):
            raise Refusal("a variable is not said to be an integer")
        others = tuple(f for f in task.assumptions if f not in whole)
        self._task, self._domain = task, task._replace(assumptions=others).domain
        self._best: tuple[Term, ...] | None = None
        self._ceiling = WHOLE.high  # boxes that do not reach below this are of no use
        self._within, self._signed = within, with_signs(task.objective)
        self._smooth = None if task.variables[1:] else smooth(task.objective, task.variables[0])
        self._floors: dict[Box, arb] = {}
        self.examined = 0
        spans = [span(conjuncts(self._domain), x) for x in task.variables]
        start = tuple(
            (None if a is None else math.ceil(a), None if b is None else math.floor(b))
            for a, b in spans
        )
        if not any(_is_empty(*side) for side in start):
            self._add([start])

    @property
    def best(self) -> tuple[Term, ...] | None:
        return self._best

    @property
    def left(self) -> dict[Box, arb]:
        """Those that may hold a better point, with a floor for the objective on each."""
        return {box: floor for box, floor in self._floors.items() if self.is_open(box)}

    def is_open(self, box: Box) -> bool:
        return box in self._floors and not self._floors[box] >= self._ceiling

    def split(self, box: Box, axis: int, middle: int) -> dict[Box, arb]:
        """What is left of the parts up to ``middle`` and after it, with their floors."""
        sides = (box[axis][0], middle), (middle + 1, box[axis][1])
        if box not in self._floors or any(_is_empty(*side) for side in sides):
            raise Refusal("the cut is not in a box of the cover")
        halves = self._add([(*box[:axis], side, *box[axis:][1:]) for side in sides])
        del self._floors[box]
        return halves

    def settle(self, point: tuple[int, ...]) -> None:
        """Compare a box of one point with the best exactly."""
        if self._visit(point):
            self._floors.pop(tuple((k, k) for k in point), None)

    def least(self) -> Least:
        """``certified`` at the best point, or ``vacuous`` if no point is allowed."""
        if self.left:
            raise Refusal("not every other point is ruled out")
        if self._best is None:
            return Least("vacuous", self._task, _seal=_SEAL)
        return Least("certified", self._task, self._best, self._task.at(self._best), _seal=_SEAL)

    def _add(self, boxes: list[Box]) -> dict[Box, arb]:
        floors = ((box, self._floor(box)) for box in map(self._downhill, boxes))
        found = {box: floor for box, floor in floors if floor is not None}
        self._floors |= found
        return found

    def _downhill(self, box: Box) -> Box:
        """Just the lower end of a range on which the objective is monotone.

        Near a flat minimum among large numbers, heights alone would rule out too little.
        """
        if self._smooth is None:
            return box
        ranges = {self._smooth.x: Interval.between(*box[0])}
        bits = _LATTICE_BITS + 2 * max(abs(end or 0) for end in box[0]).bit_length()
        with suppress(MaybeUndefined):
            if holds(self._domain, ranges, bits) and holds(self._smooth.needs, ranges, bits):
                sign = enclose(self._smooth.slope, ranges, bits).sign
                if sign and (end := box[0][sign < 0]) is not None:
                    return ((end, end),)
        return box

    def _visit(self, point: tuple[int, ...]) -> bool:
        """Keep the point if it is better. Whether that could be told."""
        task, place = self._task, tuple(map(num, point))
        inside = exact.truth(task.at(place, self._domain))
        if not inside:
            return inside is False
        height = task.at(place)
        sign = -1 if self._best is None else exact.sign(height - task.at(self._best))
        if sign == -1:
            self._best = place
            self._ceiling = exact.enclose(height / self._within, _LATTICE_BITS).high
        return sign is not None

    def _floor(self, box: Box) -> arb | None:
        """Below the objective at all allowed points of the box; None if there are none."""
        self.examined += 1
        sides = dict(zip(self._task.variables, box, strict=True))
        ranges = {x: Interval.between(*side) for x, side in sides.items()}
        try:
            inside = holds(self._domain, ranges, _LATTICE_BITS, whole=sides)
            if inside is False:
                return None
            floor, top = enclose(self._signed, ranges, _LATTICE_BITS, where_defined=True)
        except MaybeUndefined:
            return None
        if inside and top < self._ceiling:
            self._visit(tuple(next((end for end in side if end is not None), 0) for side in box))
        fixed = {x: num(a) for x, (a, b) in sides.items() if a is not None and a == b}
        if len(fixed) == len(box) - 1:
            ((x, (low, high)),) = [item for item in sides.items() if item[0] not in fixed]
            start = low if high is None else -high if low is None else None
            if start is not None and start >= LEAST_START:
                with suppress(MaybeUndefined):
                    term = substitute(self._task.objective, fixed | {x: x if high is None else -x})
                    floor = max(floor, Tail(x, start, whole=True).enclose(term).low)
        return floor
