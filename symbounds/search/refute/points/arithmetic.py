"""Evaluate terms at many points at once: in floats with an error estimate, or in Arb's balls.

Both only guide the search. A value that is undefined, or out of range, is nan.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from symbounds.kernel.terms import E, Term, literal
from symbounds.search.floats import ROUNDING, SNAPPING_ROWS, Array, Value, apply

# An operator for plans: (low, high, odds, from_high) is the point that divides the way from one
# end to the other at these odds. The last operand is a plain array of booleans.
BETWEEN = "between"


class Gap(NamedTuple):
    """A signed sum, against the sum of the sizes of its parts."""

    share: Array  # from -1 to 1
    doubt: Array  # the error of share
    size: Array  # of the sum itself
    error: Array  # of the sum itself


class Floats:
    """A value is a pair of arrays: the floats, and a first-order estimate of their errors."""

    bits = 53

    def lift(self, floats: Array) -> Any:
        return floats, 2 * ROUNDING * np.abs(floats)

    distance = lift

    def floats(self, value: Any) -> Array:
        return value[0]

    def fraction(self, value: Any, row: int) -> Fraction | None:
        near = float(value[0][row] if np.ndim(value[0]) else value[0])
        return Fraction(near) if math.isfinite(near) else None

    def overlay(self, value: Any, rows: int, pinned: Sequence[Any], repeats: int) -> Any:
        """The pinned values, each repeated, and then the rows of ``value`` that are left."""
        merged = tuple(np.array(np.broadcast_to(part, rows)) for part in value)
        for k, part in enumerate(merged):
            part[: len(pinned) * repeats] = np.repeat([p[k] for p in pinned], repeats)
        return merged

    def gap(self, added: Sequence[Any], taken: Sequence[Any]) -> Gap:
        total = sum(v for v, _ in added) - sum(v for v, _ in taken)
        scale = sum(np.abs(v) for v, _ in (*added, *taken)) + 1e-320
        error = sum(e for _, e in (*added, *taken))
        return Gap(total / scale, error / scale, np.abs(total), error)

    def apply(self, term: Term, parts: Sequence[Any]) -> Any:
        return apply(term, parts, _FLOAT_ROWS)


def _between(low: Value, high: Value, ratio: Value, from_high: Array) -> Value:
    (x, dx), (y, dy), (odds, _) = low, high, ratio
    move = (y - x) * odds / (1 + odds)
    value = np.where(from_high, y - move, x + move)
    rounding = ROUNDING * (np.abs(value) / 4 + 2 * np.abs(move))
    return value, np.where(from_high, dy, dx) + (dx + dy) * odds + rounding * (odds > 0)


_FLOAT_ROWS = SNAPPING_ROWS | {BETWEEN: _between}


def _ball_power(x: arb, y: arb) -> arb:
    return x**y if x.is_finite() and y.is_finite() else arb.nan()


def _each(function: Any, operands: int = 1) -> Any:
    return np.frompyfunc(function, operands, 1)


_BALL = {
    "neg": np.negative, "abs": np.abs, "add": np.add, "mul": np.multiply, "div": np.divide,
    "pow": _each(_ball_power, 2),
    "min": _each(lambda x, y: x.min(y), 2),
    "max": _each(lambda x, y: x.max(y), 2),
    "floor": _each(lambda x: x.upper().floor() if x.rad() < 0.25 else x.floor()),
    "ceil": _each(lambda x: x.lower().ceil() if x.rad() < 0.25 else x.ceil()),
    **{op: _each(getattr(arb, op)) for op in ("exp", "log", "sqrt", "cosh", "sinh", "tanh")},
}  # fmt: skip
_RADIUS = _each(lambda x: float(x.rad()))


class Balls:
    """A value is an array of Arb's balls. Use it under ``precision(bits)``.

    Distances from a bound are raised to the odd power ``stretch``, to reach past the floats' range.
    """

    def __init__(self, bits: int, stretch: int = 1) -> None:
        self.bits, self.stretch = bits, stretch

    def distance(self, floats: Array) -> Any:
        return self.lift(floats) ** self.stretch

    def lift(self, floats: Array) -> Any:
        return _each(arb)(floats)

    def floats(self, value: Any) -> Array:
        return value.astype(float)

    def fraction(self, value: Any, row: int) -> Fraction | None:
        ball = value[row if len(value) > 1 else 0]
        if not ball.is_finite():
            return None
        mantissa, exponent = map(int, ball.mid().man_exp())
        return mantissa * Fraction(2) ** exponent if abs(exponent) < 12_000 else None

    def overlay(self, value: Any, rows: int, pinned: Sequence[Any], repeats: int) -> Any:
        merged = np.array(np.broadcast_to(value, rows))
        if pinned:
            merged[: len(pinned) * repeats] = np.repeat(np.concatenate(pinned), repeats)
        return merged

    def gap(self, added: Sequence[Any], taken: Sequence[Any]) -> Gap:
        total = sum(added) - sum(taken)
        share = total / (sum(np.abs(v) for v in (*added, *taken)) + arb(2) ** -(2**200))
        doubt, error = (_RADIUS(part).astype(float) for part in (share, total))
        return Gap(self.floats(share), doubt, np.abs(self.floats(total)), error)

    def apply(self, term: Term, parts: Sequence[Any]) -> Any:
        if term.op == "num":
            return np.array([arb(fmpq(*term.value.as_integer_ratio()))], dtype=object)
        if term.op == "const":
            return np.array([arb.const_e() if term is E else arb.pi()], dtype=object)
        if term.op == BETWEEN:
            low, high, odds, from_high = parts
            move = (high - low) * odds / (1 + odds)
            return np.where(from_high, high - move, low + move)
        if term.op == "lambertw":
            branch = -1 if len(parts) == 2 and literal(term.args[1]) == -1 else 0
            return _each(lambda x: x.lambertw(branch))(parts[0])
        if term.op not in _BALL:
            return np.array([arb.nan()], dtype=object)
        function = _BALL[term.op]
        if term.op == "log" and len(parts) == 2:
            return function(parts[0]) / function(parts[1])
        return function(parts[0]) if len(parts) == 1 else reduce(function, parts)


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
        self.values: dict[Term, Any] = {}

    def value(self, term: Term) -> Any:
        found = self.values.get(term)
        if found is None:
            found = self.arithmetic.apply(term, [self.value(a) for a in term.args])
            self.values[term] = found
        return found

    def floats(self, term: Term) -> Array:
        return self.arithmetic.floats(self.value(term))

    def margin(self, formula: Term) -> Margin:
        """For a formula in the form that ``normal`` gives."""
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
        tie = (np.abs(share) <= doubt) & (doubt < 1e-9) | vanishing
        if op == "eq":
            return Margin(-np.abs(share), tie & (doubt == 0), tie)
        lead = (np.abs(share) if op == "ne" else share) - 2 * doubt
        # Where the share is stuck at -1, the size still shows which way is better.
        score = np.where(lead < -0.999, lead - np.log1p(size) / 1000, lead)
        if op == "ge":
            return Margin(score, lead >= 0, tie | (lead >= 0))
        # An exact tie leads nowhere, and would draw every descent to itself.
        return Margin(np.where(np.abs(share) <= 2 * doubt, score - 0.5, score), lead > 0, lead > 0)

    def _gap(self, left: Term, right: Term) -> Gap:
        sides = [[left], [right]]
        for side, other in ((0, 1), (1, 0)):
            if sides[side][0].op == "add" and literal(sides[other][0]) == 0:
                sides[side] = list(sides[side][0].args)
        return self.arithmetic.gap(*[list(map(self.value, side)) for side in sides])

    def _integer(self, term: Term, wanted: bool) -> Margin:
        value = self.floats(term)
        off = np.abs(value - np.rint(value))
        met = (off <= 1e-14 * np.abs(value)) == wanted
        return Margin(-off if wanted else off, met & (off >= 0), met & (off >= 0))
