"""Taylor models: a polynomial on the cube [-1, 1]^n, and a bound on how far a function is from it.

All numbers are integers, in units of 1/ONE, so the only rounding is where a product is cut.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from flint import arb, fmpz

from symbounds.budget import cost, meter

BITS = 64
ONE = 1 << BITS
_UNIT = fmpz(ONE)
_MOST_BITS, _MOST_UNSCALED = 1_000, 4


class Unbounded(ArithmeticError):
    """A value is too large for a model, or not known to be finite."""


class Floor(NamedTuple):
    """The function is at least ``least`` plus the sum of rises[k] * |x[k] - corner[k]|."""

    least: int
    corner: dict[int, int]  # -1 or 1, for each variable with a rise
    rises: dict[int, int]


class Model:
    """``parts`` has a number, and then a homogeneous ``fmpz_mpoly`` of each degree."""

    def __init__(self, parts: Sequence[Any], error: int) -> None:
        self.parts, self.error = parts, error

    @staticmethod
    def of_ball(ball: arb) -> Model:
        scaled = ball * ONE
        if not scaled.abs_upper() < arb(2) ** _MOST_BITS:
            raise Unbounded
        low, high = scaled.lower().floor().unique_fmpz(), scaled.upper().ceil().unique_fmpz()
        if low is None or high is None:
            raise Unbounded
        return Model([(low + high) // 2], int(high - (low + high) // 2))

    @property
    def middle(self) -> int:
        return int(self.parts[0])

    @cached_property
    def sizes(self) -> list[int]:
        """Of each part, anywhere on the cube."""
        meter.work += cost.coefficient * sum(map(len, self.parts[1:]))
        return [abs(self.middle), *[int(sum(map(abs, p.coeffs()))) for p in self.parts[1:]]]

    def __neg__(self) -> Model:
        meter.work += cost.ball * len(self.parts)
        return Model([-part for part in self.parts], self.error)

    def __add__(self, other: Model) -> Model:
        short, long = sorted((self.parts, other.parts), key=len)
        meter.work += cost.ball * 2 * len(long)
        parts = [a + b for a, b in zip(short, long, strict=False)]
        return Model([*parts, *long[len(short) :]], self.error + other.error)

    def times(self, other: Model, order: int) -> Model:
        """What is above the order goes to the error."""
        own, theirs = self.sizes, other.sizes
        lost = self.error * (sum(theirs) + other.error) + other.error * sum(own)
        parts: list[Any] = []
        for i, a in enumerate(self.parts):
            for j, b in enumerate(other.parts):
                if i + j > order:
                    lost += own[i] * theirs[j]
                elif i + j == len(parts):
                    parts.append(a * b)
                else:
                    parts[i + j] += a * b
        if max(lost, sum(own) * sum(theirs)).bit_length() > _MOST_BITS:
            raise Unbounded
        count = 1 + sum(map(len, parts[1:]))  # each coefficient is rounded by less than a unit
        meter.work += cost.ball * 3 * (len(own) * len(theirs) + 2) + cost.coefficient * count
        return Model([part // _UNIT for part in parts], (lost >> BITS) + 1 + count)

    def composed(self, coefficients: Sequence[arb], order: int) -> Model:
        """The polynomial with these coefficients, of this function less its ``middle``."""
        step = Model([fmpz(0), *self.parts[1:]], self.error)
        shift = (sum(self.sizes[1:]) + self.error).bit_length() - BITS
        if abs(shift) > _MOST_UNSCALED:  # its powers, or the coefficients, would vanish in a unit
            step = step.times(Model.of_ball(arb((1, -shift))), order)
            coefficients = [c * arb((1, shift * k)) for k, c in enumerate(coefficients)]
        total = Model.of_ball(coefficients[-1])
        for coefficient in coefficients[-2::-1]:
            total = total.times(step, order) + Model.of_ball(coefficient)
        return total

    @cached_property
    def slopes(self) -> dict[int, int]:
        terms = self.parts[1].terms() if self.parts[1:] else ()
        return {powers.index(1): int(value) for powers, value in terms}

    @cached_property
    def bends(self) -> list[tuple[int, int, int]]:
        """Two variables, which may be the same one, and the coefficient of their product."""
        terms = self.parts[2].terms() if self.parts[2:] else ()
        pairs = (([k for k, power in enumerate(powers) if power], c) for powers, c in terms)
        return [(used[0], used[-1], int(value)) for used, value in pairs]

    def floor(self, sign: int = 1) -> Floor:
        """Of ``sign`` times the function. It is sharp to second order at the lowest corner."""
        slopes = {k: sign * value for k, value in self.slopes.items()}
        bends = [(i, j, sign * value) for i, j, value in self.bends]
        meter.work += cost.ball * 4 * (2 + len(slopes) + len(bends))
        corner = _low_corner(slopes, bends)
        # With x = corner*(1 - s) and 0 <= s <= 2: least + the sum of rises*s + squares*s**2.
        least = sign * self.middle - self.error - sum(self.sizes[3:])
        rises, squares = dict.fromkeys(corner, 0), dict.fromkeys(corner, 0)
        for k, slope in slopes.items():
            least += slope * corner[k]
            rises[k] -= slope * corner[k]
        for i, j, bend in bends:
            value = bend * corner[i] * corner[j]
            least += value
            if i == j:
                squares[i] = value
            # A product of two s lies between 0 and their sum.
            change = -value if i == j or value > 0 else 0
            rises[i] += change
            rises[j] += change
        for k, square in squares.items():
            rise = rises[k] + 2 * min(square, 0)  # a concave curve is above its chord
            if rise < 0 and -rise < 4 * square:
                least += -rise * rise // (4 * square)
            elif rise < 0:
                least += 2 * rise + 4 * max(square, 0)
            rises[k] = max(rise, 0)
        return Floor(least, corner, rises)

    def ends(self) -> tuple[int, int]:
        """All its values lie between these, and so does ``middle``."""
        return self.floor().least, -self.floor(-1).least


def _low_corner(slopes: dict[int, int], bends: Sequence[tuple[int, int, int]]) -> dict[int, int]:
    """Any corner would be sound."""
    corner = {k: 1 for i, j, _ in bends for k in (i, j)}
    corner |= {k: -1 if slope > 0 else 1 for k, slope in slopes.items()}
    pulls = {k: slopes.get(k, 0) for k in corner}
    for i, j, bend in bends:
        if i != j:
            pulls[i] += bend * corner[j]
            pulls[j] += bend * corner[i]
    return {k: -1 if pull > 0 else 1 for k, pull in pulls.items()}
