"""Move a number into the limits that the hypotheses set for it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil, floor, isqrt

from symbounds.kernel.finite.values import RATIONAL, Value, reduced
from symbounds.kernel.terms import Term
from symbounds.search.refute.models.guide import is_rounded


class Window:
    """An interval. ``low`` comes with whether it is left out, ``high`` with whether it is in."""

    def __init__(self, integer: bool) -> None:
        self.integer = integer
        self.low: tuple[int | Fraction, bool] | None = None
        self.high: tuple[int | Fraction, bool] | None = None
        self.is_linked = False  # an end depends on another name
        self.formula: Term | None = None  # what it must equal

    def add(self, op: str, value: Value, bound: Term) -> None:
        if type(value) not in RATIONAL:
            return
        if op != "eq" and bound.free and self._shuts(op, value):
            return  # it may have been solved for with the wrong sign of a factor
        if op in ("ge", "gt", "eq") and (not self.low or (value, op == "gt") > self.low):
            self.low = value, op == "gt"
        if op in ("le", "lt", "eq") and (not self.high or (value, op != "lt") < self.high):
            self.high = value, op != "lt"
        self.is_linked |= bool(bound.free)
        if op == "eq" and not bound.is_random:
            self.formula = bound

    def _shuts(self, op: str, value: int | Fraction) -> bool:
        """Whether nothing would be left inside."""
        if op in ("ge", "gt"):
            return bool(self.high and (value, True) > self.high)
        return op != "ne" and bool(self.low and (value, False) < self.low)

    @property
    def ends(self) -> list[int | Fraction]:
        return [end[0] for end in (self.low, self.high) if end]

    @property
    def is_closed(self) -> bool:
        return bool(self.low and self.high and not self.low[1] and self.high[1])

    def fit(self, value: int | Fraction) -> int | Fraction:
        """The value if it is inside; else the nearer end, or a point inside if that is left out."""
        low, high = self.low, self.high
        below, above = low and (value, False) < low, high and (value, True) > high
        if low and high and ((below and low[1]) or (above and not high[1])):
            share = Fraction(1, 2 + abs(Fraction(value)))
            value = low[0] + (high[0] - low[0]) * (share if below else 1 - share)
        elif low and below:
            value = low[0] + (low[0] - value or 1) * low[1]
        elif high and above:
            value = high[0] - (value - high[0] or 1) * (not high[1])
        if self.integer:
            return floor(value) if above else ceil(value)
        if is_rounded(value):  # rounded inwards, as an irrational end is not known exactly
            value = Fraction(value)
            near = value.limit_denominator(1000)
            if abs(near - value) * 10**12 < abs(value):
                return reduced(near)
            unit = Fraction(10) ** (len(str(int(abs(value) * 10**30))) - 33)
            value = unit * (floor if high and value >= high[0] else ceil)(value / unit)
        return reduced(value)


def affine_fits(have: Value, want: Value, shift_first: bool) -> Iterator[Callable[[Value], Value]]:
    """Maps of a name's values that may turn a mean, a sum or a variance into what is wanted."""
    if type(have) not in RATIONAL or type(want) not in RATIONAL or have == want:
        return
    if shift_first:
        yield lambda x: x + want - have
    if have:
        ratio = Fraction(want) / have
        yield lambda x: x * ratio
        if ratio > 0:
            yield lambda x: x * Fraction(isqrt(ratio.numerator), isqrt(ratio.denominator))
