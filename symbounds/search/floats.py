"""Terms in floats, at many points at once. They guide the search, and decide nothing.

Each value carries an estimate of its rounding error, so that cancellation is not taken for a
failure. A value that is undefined or out of range is nan, as is that of a function with no row.
Call these under ``np.errstate(all="ignore")``.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from symbounds.budget import cost, meter
from symbounds.kernel.certified.intervals import Interval, enclose
from symbounds.kernel.operators import LETTERS
from symbounds.kernel.terms import PI, E, Term, node

Array: TypeAlias = NDArray[np.float64]
Value = tuple[Array, Array]  # the floats and their errors; a scalar stands for all points
Row = Callable[..., Value]  # from the values of the operands
ROUNDING = 2.0**-50
_TINY = 1e-300  # the error of a result that has underflowed


def scalar(value: float, error: float = 0.0) -> Value:
    return np.float64(value), np.float64(error)


UNKNOWN = scalar(math.nan, math.nan)
_CONSTANTS = {E: scalar(math.e, math.e * ROUNDING), PI: scalar(math.pi, math.pi * ROUNDING)}


@lru_cache(maxsize=4096)
def _number(leaf: Term) -> Value:
    value: Fraction = leaf.value
    try:
        near = float(value)
    except OverflowError:
        return UNKNOWN
    is_exact = value.denominator == 1 and abs(near) < 2**53
    return scalar(near, 0 if is_exact else abs(near) * ROUNDING + _TINY)


def _sampled(function: Callable[[Array], Array]) -> Row:
    """The row of any function of one argument: its error is found by moving the argument."""

    def row(argument: Value) -> Value:
        a, da = argument
        value = function(a)
        spread = abs(function(a + da) - value) + abs(function(a - da) - value)
        return value, spread + abs(value) * ROUNDING

    return row


def _pairwise(join: Row) -> Row:
    return lambda *parts: reduce(join, parts)


def _add(*parts: Value) -> Value:
    total, error = parts[0]
    for b, db in parts[1:]:
        total = total + b
        error = error + db + abs(total) * ROUNDING
    return total, error


def _times(first: Value, second: Value) -> Value:
    (a, da), (b, db) = first, second
    left, right = abs(a), abs(b)
    underflow = np.minimum(np.minimum(left, _TINY), right)  # none where a factor is 0
    return a * b, left * (db + right * ROUNDING) + da * (right + db) + underflow


def _over(first: Value, second: Value) -> Value:
    (a, da), (b, db) = first, second
    value = a / b
    size = abs(value)
    spread = (da + size * db) / np.maximum(abs(b) - db, 0)
    return value, spread + size * ROUNDING + np.minimum(abs(a), _TINY)


def _power(base: Value, exponent: Value) -> Value:
    (a, da), (b, db) = base, exponent
    size = abs(a)
    if b.ndim == 0 and b > 0 and not db:
        top = (size + da) ** b
        spread = top - np.maximum(size - da, 0) ** b + np.minimum(size + da, _TINY)
        return a**b, spread + top * (1 + b) * ROUNDING
    value = np.where(size < da, size, a) ** b
    spread = abs(b) * da / (size - da) + db * abs(np.log(size))
    far = (abs(value) + _TINY) * (np.expm1(spread) + ROUNDING) + _TINY
    near_zero = np.where(b >= 0, (2 * da) ** b * (b > 0), np.nan)
    return value, np.where(size <= da, near_zero, far)


def _sqrt(argument: Value) -> Value:
    a, da = argument
    root = np.sqrt(np.where(a >= -da, np.maximum(a, 0), np.nan))
    return root, da / (root + np.sqrt(da) + _TINY) + root * ROUNDING


def _exp(argument: Value) -> Value:
    value = np.exp(argument[0])
    return value, (value + _TINY) * (np.expm1(argument[1]) + ROUNDING) + _TINY


def _log(argument: Value, *base: Value) -> Value:
    if base:
        return _over(_log(argument), _log(*base))
    a, da = argument
    value = np.log(a)
    return value, da / np.maximum(a - da, 0) + abs(value) * ROUNDING


def _extreme(pick: np.ufunc) -> Row:
    def join(first: Value, second: Value) -> Value:
        (a, da), (b, db) = first, second
        best = pick(a, b)  # the error of the other counts only as far as it reaches this one
        return best, np.fmax(da - abs(a - best), db - abs(b - best))

    return _pairwise(join)


def _lambertw(argument: Value, *branch: Value) -> Value:
    """Halley's iteration, from the series at the branch point or the asymptotic form."""
    x, dx = argument
    lower = bool(branch) and bool(np.all(branch[0][0] == -1))
    root = np.sqrt(2 * (math.e * x + 1)) * (-1 if lower else 1)
    far = np.log(-x) - np.log(-np.log(-x)) if lower else np.log1p(x) * 0.8
    w = np.where(x < -0.25, -1 + root - root**2 / 3, far)
    w = w if lower else np.where(x > 3, np.log(x) - np.log(np.log(x)), w)
    for _ in range(6):
        miss = w - x * np.exp(-w)
        w = w - miss / (w + 1 - (w + 2) * miss / (2 * w + 2))
    return w, (dx * np.exp(-w) + abs(w) * ROUNDING) * (2 / abs(1 + w) + 1)


def _elementwise(
    function: Callable[[float], float], fails: Callable[[Array], NDArray[np.bool_]] = np.isnan
) -> Callable[[Array], Array]:
    """For a function that numpy lacks. It gives nan where ``math`` would raise an error."""

    def on_array(x: Array) -> Array:
        entries = np.where(fails(x), math.nan, x)
        meter.work += cost.call * entries.size
        values = np.fromiter(map(function, entries.ravel().tolist()), float, entries.size)
        return values.reshape(entries.shape)

    return on_array


def _is_pole(x: Array) -> NDArray[np.bool_]:
    return (x <= 0) & (x == np.floor(x))


_erfc = _elementwise(math.erfc)
_gamma = _elementwise(math.gamma, lambda x: _is_pole(x) | (x > 171.62) | (abs(x) < 1e-308))
_log_gamma = _elementwise(math.lgamma, lambda x: _is_pole(x) | (x > 2e305))


def _coarse(row: Row, roundings: Callable[[Array], Array]) -> Row:
    """For a function that is less accurate than one rounding, or may underflow."""

    def widened(argument: Value) -> Value:
        value, error = row(argument)
        return value, error + abs(value) * ROUNDING * roundings(argument[0]) + _TINY

    return widened


def _gamma_row(argument: Value) -> Value:
    """Its relative error is that of the argument times digamma, which has a plain bound."""
    a, da = argument
    value, size = _gamma(a), abs(a)
    pole = np.where(a > 0, a, abs(a - np.rint(a)))
    slope = np.log(3 + size) + 1 / np.maximum(pole - da, 0)
    return value, (abs(value) + _TINY) * (np.expm1(2 * da * slope) + (5 + size) * ROUNDING) + _TINY


def _wave(function: Callable[[Array], Array]) -> Row:
    return lambda x: (function(x[0]), x[1] + abs(function(x[0])) * ROUNDING)


def _digamma(argument: Value) -> Value:
    """Reflected to the right half line, and moved up to where Stirling's series is accurate."""
    a, da = argument
    x = np.where(a > 0, a, 1 - a)
    y = x + 30
    series = 1 / (12 * y**2) - 1 / (120 * y**4) + 1 / (252 * y**6) - 1 / (240 * y**8)
    value = np.log(y) - 1 / (2 * y) - series - sum(1 / (x + k) for k in range(30))
    pole = np.where(a > 0, a, abs(a - np.rint(a)))
    value = np.where(pole > 0, value - np.where(a > 0, 0, np.pi / np.tan(np.pi * a)), np.nan)
    return value, (da + abs(a) * ROUNDING) * (4 / x + 1 / pole**2) + (30 + abs(value)) * ROUNDING


def _whole(argument: Value) -> Array:
    a, da = argument
    return np.where(abs(a - np.rint(a)) <= da, np.rint(a), np.nan)


def _factorial(n: Value) -> Value:
    value = _gamma(_whole(n) + 1)
    return value, 4 * value * ROUNDING


def _binomial(top: Value, bottom: Value) -> Value:
    n, k = _whole(top), _whole(bottom)
    size = _log_gamma(n + 1)
    value = np.rint(np.exp(size - _log_gamma(k + 1) - _log_gamma(n - k + 1)))
    value = np.where((n >= 0) & ((k < 0) | (k > n)), 0, value)
    error = value * np.expm1(4 * (size + 1) * ROUNDING)
    return value, np.where(error < 0.25, 0, error)


def _binomial_tail(op: str) -> Row:
    """From the kernel's enclosure, point by point."""
    term = node(op, *LETTERS)

    def at(k: float, n: float, p: float, error: float) -> tuple[float, float]:
        if not (math.isfinite(k + n + p + error) and n >= 0 and min(k, n - k) < 10**4):
            return math.nan, math.nan
        ends = (k, k), (n, n), (p - error, p + error)
        box = {x: Interval(*map(arb, pair)) for x, pair in zip(LETTERS, ends, strict=True)}
        low, high = map(float, enclose(term, box))
        return (low + high) / 2, (high - low) / 2 + abs(high) * ROUNDING + _TINY

    each = np.vectorize(at, otypes=[float, float])
    return lambda k, n, p: each(_whole(k), _whole(n), *p)


def _weighted_log(weight: Value, other: Value) -> Value:
    value, error = _times(weight, _log(_over(weight, other)))
    vanishes = (abs(weight[0]) <= weight[1]) & (other[0] > 0)
    return np.where(vanishes, 0, value), np.where(vanishes, 1500 * weight[1], error)


def _kl(q: Value, p: Value) -> Value:
    rest_q, rest_p = (_add(scalar(1), (-x[0], x[1])) for x in (q, p))
    value, error = _add(_weighted_log(q, p), _weighted_log(rest_q, rest_p))
    return np.where((p[0] > 0) & (p[0] < 1), value, np.nan), error


ROWS: dict[str, Row] = {
    "add": _add,
    "neg": lambda argument: (-argument[0], argument[1]),
    "mul": _pairwise(_times),
    "div": _over,
    "pow": _power,
    "sqrt": _sqrt,
    "exp": _exp,
    "log": _log,
    "abs": lambda argument: (abs(argument[0]), argument[1]),
    "min": _extreme(np.minimum),
    "max": _extreme(np.maximum),
    "floor": _sampled(np.floor),
    "ceil": _sampled(np.ceil),
    "cosh": _sampled(np.cosh),
    "sinh": _sampled(np.sinh),
    "tanh": _sampled(np.tanh),
    "lambertw": _lambertw,
    "erf": _sampled(_elementwise(math.erf)),
    "erfc": _coarse(_sampled(_erfc), lambda x: 1 + x * x),
    "Phi": _coarse(_sampled(lambda x: _erfc(-x / math.sqrt(2)) / 2), lambda x: 1 + x * x),
    "kl": _kl,
    "Gamma": _gamma_row,
    "digamma": _digamma,
    "factorial": _factorial,
    "binomial": _binomial,
    "binomial_cdf": _binomial_tail("binomial_cdf"),
    "binomial_sf": _binomial_tail("binomial_sf"),
    "sin": _wave(np.sin),
    "cos": _wave(np.cos),
    "tan": lambda x: _over(_wave(np.sin)(x), _wave(np.cos)(x)),
    "asin": _sampled(np.arcsin),
    "acos": _sampled(np.arccos),
    "atan": _sampled(np.arctan),
}
# To hit a jump on purpose: here what is within its error of an integer is taken to be one.
SNAPPING_ROWS = ROWS | {
    "floor": lambda x: (np.floor(x[0] + x[1]), np.where(x[1] < 0.25, 0.0, x[1])),
    "ceil": lambda x: (np.ceil(x[0] - x[1]), np.where(x[1] < 0.25, 0.0, x[1])),
}


def apply(term: Term, operands: Sequence[Value], rows: Mapping[str, Row] = ROWS) -> Value:
    """The value of a term from those of its operands. A variable has none."""
    if term.op in rows:
        value = rows[term.op](*operands)
        meter.work += len(operands) * (cost.array + cost.entry * value[0].size)
        return value
    return _number(term) if term.op == "num" else _CONSTANTS.get(term, UNKNOWN)
