"""Evaluate terms at many points at once: in floats with an error estimate, or in Arb's balls.

Both only guide the search. A value that is undefined, or out of range, is nan.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from operator import add
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from symbounds.budget import cost, meter
from symbounds.kernel.interval_arithmetic import around
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.sorts import REAL, declare
from symbounds.kernel.terms import E, Term, literal
from symbounds.search.floats import ROUNDING, SNAPPING_ROWS, Array, Value, apply
from symbounds.search.traits import ROUNDINGS

# An operator for plans: (low, high, odds, from_high) is the point that divides the way from one
# end to the other at these odds. The last operand is a plain array of booleans.
BETWEEN = "between"
declare(BETWEEN, [REAL, REAL, REAL, REAL], REAL)
BallArray: TypeAlias = NDArray[np.object_]


class Gap(NamedTuple):
    """A signed sum, against the sum of the sizes of its parts."""

    share: Array  # from -1 to 1
    doubt: Array  # the error of share
    size: Array  # of the sum itself
    error: Array  # of the sum itself


class Floats:
    """A value is a pair of arrays: the floats, and a first-order estimate of their errors."""

    bits = 53

    def lift(self, floats: Array) -> Value:
        return floats, 2 * ROUNDING * abs(floats)

    distance = lift

    def floats(self, value: Value) -> Array:
        return value[0]

    def fraction(self, value: Value, row: int) -> Fraction | None:
        near = float(value[0][row] if np.ndim(value[0]) else value[0])
        return Fraction(near) if math.isfinite(near) else None

    def overlay(self, value: Value, rows: int, pinned: Sequence[Value], repeats: int) -> Value:
        """The pinned values, each repeated, and then the rows of ``value`` that are left."""
        merged = tuple(np.array(np.broadcast_to(part, rows)) for part in value)
        for k, part in enumerate(merged):
            part[: len(pinned) * repeats] = np.repeat([p[k] for p in pinned], repeats)
        return merged

    def gap(self, added: Sequence[Value], taken: Sequence[Value]) -> Gap:
        total = reduce(add, [v for v, _ in added]) - reduce(add, [v for v, _ in taken])
        scale = reduce(add, [abs(v) for v, _ in (*added, *taken)]) + 1e-320
        error = reduce(add, [e for _, e in (*added, *taken)])
        return Gap(total / scale, error / scale, abs(total), error)

    def apply(self, term: Term, parts: Sequence[Value]) -> Value:
        return apply(term, parts, _FLOAT_ROWS)


def _between(low: Value, high: Value, ratio: Value, from_high: Array) -> Value:
    (x, dx), (y, dy), (odds, _) = low, high, ratio
    move = (y - x) * odds / (1 + odds)
    value = np.where(from_high, y - move, x + move)
    rounding = ROUNDING * (abs(value) / 4 + 2 * abs(move))
    return value, np.where(from_high, dy, dx) + (dx + dy) * odds + rounding * (odds > 0)


_FLOAT_ROWS = SNAPPING_ROWS | {BETWEEN: _between}


def _ball(op: str, *operands: arb) -> arb:
    """A function's value, by the kernel's enclosure."""
    meter.work += cost.interval
    entry = OPERATORS.get(op)
    if entry is None or entry.enclosure is None or not all(x.is_finite() for x in operands):
        return arb.nan()
    low, high = entry.enclosure(*map(around, operands))
    if op in ROUNDINGS and operands[0].rad() < 0.25:  # it snaps, as the floats do
        return min(low, high, key=lambda end: abs(end - operands[0]).mid())
    return low.union(high) if low.is_finite() and high.is_finite() else arb.nan()


_FIELD = {"add": np.add, "mul": np.multiply, "div": np.divide}
_AS_BALLS = np.frompyfunc(arb, 1, 1)
_RADIUS = np.frompyfunc(lambda x: float(x.rad()), 1, 1)


class Balls:
    """A value is an array of Arb's balls. Use it under ``precision(bits)``.

    Distances from a bound are raised to the odd power ``stretch``, to reach past the floats' range.
    """

    def __init__(self, bits: int, stretch: int = 1) -> None:
        self.bits, self.stretch = bits, stretch

    def distance(self, floats: Array) -> BallArray:
        return self.lift(floats) ** self.stretch

    def lift(self, floats: Array) -> BallArray:
        return _AS_BALLS(floats)

    def floats(self, value: BallArray) -> Array:
        return value.astype(float)

    def fraction(self, value: BallArray, row: int) -> Fraction | None:
        ball = value[row if len(value) > 1 else 0]
        if not ball.is_finite():
            return None
        mantissa, exponent = map(int, ball.mid().man_exp())
        return mantissa * Fraction(2) ** exponent if abs(exponent) < 12_000 else None

    def overlay(
        self, value: BallArray, rows: int, pinned: Sequence[BallArray], repeats: int
    ) -> BallArray:
        merged = np.array(np.broadcast_to(value, rows))
        if pinned:
            merged[: len(pinned) * repeats] = np.repeat(np.concatenate(pinned), repeats)
        return merged

    def gap(self, added: Sequence[BallArray], taken: Sequence[BallArray]) -> Gap:
        total = sum(added) - sum(taken)
        share = total / (sum(abs(v) for v in (*added, *taken)) + arb(2) ** -(2**200))
        doubt, error = (_RADIUS(part).astype(float) for part in (share, total))
        return Gap(self.floats(share), doubt, abs(self.floats(total)), error)

    def apply(self, term: Term, parts: Sequence[BallArray]) -> BallArray:
        meter.work += cost.array + cost.ball * sum(map(np.size, parts))
        if term.op == "num":
            return np.array([arb(fmpq(*term.value.as_integer_ratio()))], dtype=object)
        if term.op == "const":
            return np.array([arb.const_e() if term is E else arb.pi()], dtype=object)
        if term.op == BETWEEN:
            low, high, odds, from_high = parts
            move = (high - low) * odds / (1 + odds)
            return np.where(from_high, high - move, low + move)
        if term.op == "neg":
            return -parts[0]
        if term.op in _FIELD:
            return reduce(_FIELD[term.op], parts)
        if term.op == "pow" and (power := literal(term.args[1])) and power.denominator == 1:
            return parts[0] ** power.numerator
        return np.frompyfunc(partial(_ball, term.op), len(parts), 1)(*parts)


Arithmetic = Floats | Balls


class Margin(NamedTuple):
    """How a formula fares at each point."""

    score: Array  # the higher, the nearer to being true; nan where nothing can be said
    firm: Array  # true beyond doubt
    loose: Array  # true, or within rounding error of it


class Batch:
    """The values of terms at the same points. Leaves are put into ``values`` from outside."""

    def __init__(self, arithmetic: Arithmetic, rows: int) -> None:
        self.arithmetic, self.rows = arithmetic, rows
        self.values: dict[Term, Value | BallArray] = {}

    def value(self, term: Term) -> Value | BallArray:
        found = self.values.get(term)
        if found is None:
            found = self.arithmetic.apply(term, [self.value(a) for a in term.args])
            self.values[term] = found
        return found

    def floats(self, term: Term) -> Array:
        return self.arithmetic.floats(self.value(term))

    def margin(self, formula: Term) -> Margin:
        """For a formula in the form that ``normal`` gives."""
        meter.work += cost.margin + cost.entry * self.rows
        op, args = formula.op, formula.args
        if op in ("and", "or"):
            every = op == "and"
            worst, join = (np.minimum, np.logical_and) if every else (np.fmax, np.logical_or)
            found = Margin(np.float64(1 if every else "nan"), np.bool_(every), np.bool_(every))
            for part in map(self.margin, args):
                score = worst(found.score, part.score)
                found = Margin(score, join(found.firm, part.firm), join(found.loose, part.loose))
            return found
        if op in ("fact", "not"):
            return self._integer((formula if op == "fact" else args[0]).args[0], op == "fact")
        share, doubt, size, error = self._gap(*args)
        # Where both sides vanish the share says nothing; but neither does an underflow.
        vanishing = (size <= error) & (error < 1e-12) & (error > 1e-100)
        tie = (abs(share) <= doubt) & (doubt < 1e-9) | vanishing
        if op == "eq":
            return Margin(-abs(share), tie & (doubt == 0), tie)
        lead = (abs(share) if op == "ne" else share) - 2 * doubt
        # Where the share is stuck at -1, the size still shows which way is better.
        score = np.where(lead < -0.999, lead - np.log1p(size) / 1000, lead)
        if op == "ge":
            return Margin(score, lead >= 0, tie | (lead >= 0))
        # An exact tie leads nowhere, and would draw every descent to itself.
        return Margin(np.where(abs(share) <= 2 * doubt, score - 0.5, score), lead > 0, lead > 0)

    def plainly_holds(self, formula: Term) -> bool:
        """Whether its margin is loose at all points, by a test that takes a quarter of the time."""
        if formula.op not in ("ge", "gt") or not isinstance(self.arithmetic, Floats):
            return False
        (a, da), (b, db) = map(self.value, formula.args)
        lead, error = a - b, da + db
        holds = lead > 2 * error
        if formula.op == "ge" and not holds.all():
            holds = holds | (abs(lead) <= np.minimum(error, 1e-9 * abs(a) - error))
        if answer := bool(holds.all()):
            meter.work += cost.margin + cost.entry * self.rows
        return answer

    def _gap(self, left: Term, right: Term) -> Gap:
        sides = [[left], [right]]
        for side, other in ((0, 1), (1, 0)):
            if sides[side][0].op == "add" and literal(sides[other][0]) == 0:
                sides[side] = list(sides[side][0].args)
        return self.arithmetic.gap(*[list(map(self.value, side)) for side in sides])

    def _integer(self, term: Term, wanted: bool) -> Margin:
        value = self.floats(term)
        off = abs(value - np.rint(value))
        met = (off <= 1e-14 * abs(value)) == wanted
        return Margin(-off if wanted else off, met & (off >= 0), met & (off >= 0))
