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

Array = Any
# An operator for plans: (low, high, odds, from_high) is the point that divides the way from one
# end to the other at these odds. The last operand is a plain array of booleans.
BETWEEN = "between"
_EPS = 2.0**-52
_TINY = 1e-300  # the error of a result that has underflowed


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
        return floats, 8 * _EPS * np.abs(floats)

    distance = lift

    def number(self, value: Fraction) -> Any:
        try:
            near = np.float64(value)
        except OverflowError:
            near = np.float64("nan")
        is_exact = value.denominator == 1 and abs(near) < 2**53
        return near, np.float64(0 if is_exact else _EPS * abs(near) + _TINY)

    def constant(self, term: Term) -> Any:
        return np.float64(math.e if term is E else math.pi), np.float64(2 * _EPS)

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
        op, (x, dx) = term.op, parts[0]
        if op == BETWEEN:
            (y, dy), (odds, _), from_high = parts[1:]
            move = (y - x) * odds / (1 + odds)
            value = np.where(from_high, y - move, x + move)
            rounding = _EPS * (np.abs(value) + 8 * np.abs(move))
            return value, np.where(from_high, dy, dx) + (dx + dy) * odds + rounding * (odds > 0)
        if op == "neg":
            return -x, dx
        if op == "abs":
            return np.abs(x), dx
        if op == "add":
            for y, dy in parts[1:]:
                x = x + y
                dx = dx + dy + _EPS * np.abs(x)
            return x, dx
        if op == "mul":
            for y, dy in parts[1:]:
                size = np.abs(x)
                x, dx = x * y, dx * (np.abs(y) + dy) + size * (dy + _EPS * np.abs(y))
            return x, dx
        if op in ("min", "max"):
            for y, dy in parts[1:]:
                best = np.minimum(x, y) if op == "min" else np.maximum(x, y)
                x, dx = best, np.where(best == x, dx, dy)
            return x, dx
        if op in ("floor", "ceil"):  # what is within its error of an integer is taken to be one
            whole = np.floor(x + dx) if op == "floor" else np.ceil(x - dx)
            return whole, np.where(dx < 0.25, 0.0, dx)
        if op == "div":
            return self._quotient(parts[0], parts[1])
        if op == "log":
            logs = [self._log(*part) for part in parts]
            return logs[0] if len(logs) == 1 else self._quotient(*logs)
        if op == "sqrt":
            return self._power(x, dx, 0.5, 0.0)
        if op == "pow":
            return self._power(x, dx, *parts[1])
        if op == "lambertw":
            value = _lambert(x, lower=len(parts) == 2 and literal(term.args[1]) == -1)
            return value, (dx * np.exp(-value) + _EPS * np.abs(value)) * (2 / np.abs(1 + value) + 1)
        value = getattr(np, op)(x)
        size = np.abs(value)
        slope = size if op == "exp" else 1.0 if op == "tanh" else size + 1
        return value, slope * np.expm1(dx) + _EPS * size + _TINY

    def _quotient(self, top: Any, bottom: Any) -> Any:
        (x, dx), (y, dy) = top, bottom
        value = x / y
        size = np.abs(value)
        return value, (dx + size * dy) / np.maximum(np.abs(y) - dy, 0) + _EPS * size

    def _log(self, x: Array, dx: Array) -> Any:
        value = np.log(x)
        return value, dx / np.maximum(x - dx, 0) + _EPS * np.abs(value)

    def _power(self, x: Array, dx: Array, y: Array, dy: Array) -> Any:
        size = np.abs(x)
        value = np.power(np.where(size < dx, size, x), y)
        spread = np.abs(y) * dx / size + dy * np.abs(np.log(size))
        near_zero = np.where(y >= 0, np.power(2 * dx, y) * (y > 0), np.nan)
        far = np.abs(value) * (np.expm1(spread) + _EPS) + _TINY
        return value, np.where(size <= dx, near_zero, far)


def _lambert(x: Array, lower: bool) -> Array:
    """Halley's iteration, from the series at the branch point or the asymptotic form."""
    root = np.sqrt(2 * (math.e * x + 1)) * (-1 if lower else 1)
    far = np.log(-x) - np.log(-np.log(-x)) if lower else np.log1p(x) * 0.8
    w = np.where(x < -0.25, -1 + root - root**2 / 3, far)
    w = w if lower else np.where(x > 3, np.log(x) - np.log(np.log(x)), w)
    for _ in range(6):
        miss = w - x * np.exp(-w)
        w = w - miss / (w + 1 - (w + 2) * miss / (2 * w + 2))
    return w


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

    def number(self, value: Fraction) -> Any:
        return np.array([arb(fmpq(value.numerator, value.denominator))], dtype=object)

    def constant(self, term: Term) -> Any:
        return np.array([arb.const_e() if term is E else arb.pi()], dtype=object)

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
        if term.op == BETWEEN:
            low, high, odds, from_high = parts
            move = (high - low) * odds / (1 + odds)
            return np.where(from_high, high - move, low + move)
        if term.op == "lambertw":
            branch = -1 if len(parts) == 2 and literal(term.args[1]) == -1 else 0
            return _each(lambda x: x.lambertw(branch))(parts[0])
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
            if term.op == "num":
                found = self.arithmetic.number(term.value)
            elif term.op == "const":
                found = self.arithmetic.constant(term)
            else:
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
