"""Numbers, as fractions or mpmath's intervals, and the table of functions on them."""

import itertools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

import mpmath
from mpmath import iv

Number: TypeAlias = "Fraction | iv.mpf"
iv.prec = 150
_MOST_BITS = 20_000


class Undefined(Exception):
    """A term has no meaning."""


class Unsure(Exception):
    """The evaluator cannot tell. Nothing is concluded from such a sample."""


def number(value: object) -> Number:
    if not isinstance(value, Fraction | iv.mpf):
        raise Unsure("not a number")
    return value


def interval(x: Number) -> "iv.mpf":
    return iv.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _lifted(exact: Callable[[Number, Number], Number]) -> Callable[[Number, Number], Number]:
    def either(x: Number, y: Number) -> Number:
        both = isinstance(x, Fraction) and isinstance(y, Fraction)
        return exact(x, y) if both else exact(interval(x), interval(y))

    return either


add, subtract, multiply = map(_lifted, (operator.add, operator.sub, operator.mul))


def signs(x: Number) -> set[int]:
    """Those that the number may have."""
    if isinstance(x, Fraction):
        return {(x.numerator > 0) - (x.numerator < 0)}
    low, high = x.a, x.b
    return {s for s, may in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if may}


def sign(x: Number) -> int:
    found, *others = signs(x)
    if others:
        raise Unsure("too near 0")
    return found


def floor(x: Number) -> Number:
    if isinstance(x, Fraction):
        return Fraction(math.floor(x))
    if not abs(x).b < 10**15:
        raise Unsure("too large")
    guess = Fraction(int(x.a))
    return next(k for k in (guess + 1, guess, guess - 1) if sign(subtract(x, k)) >= 0)


def is_whole(x: Number) -> bool:
    return x.denominator == 1 if isinstance(x, Fraction) else sign(subtract(x, floor(x))) == 0


def whole(x: Number) -> int:
    _need(is_whole(x))
    return (x if isinstance(x, Fraction) else floor(x)).numerator


def _need(condition: bool) -> None:
    if not condition:
        raise Undefined


def divide(x: Number, y: Number) -> Number:
    _need(sign(y) != 0)
    return _lifted(operator.truediv)(x, y)


def exp(x: Number) -> Number:
    if not abs(interval(x)).b < 10**9:
        raise Unsure("too large")
    return Fraction(1) if signs(x) == {0} else iv.exp(interval(x))


def log(x: Number, base: "Number | None" = None) -> Number:
    _need(sign(x) > 0)
    natural = Fraction(0) if isinstance(x, Fraction) and x == 1 else iv.log(interval(x))
    return natural if base is None else divide(natural, log(base))


def power(x: Number, y: Number) -> Number:
    if signs(x) == {0}:
        _need(sign(y) >= 0)
        return Fraction(sign(y) == 0)
    if isinstance(y, Fraction) and y.denominator == 1:
        bits = (x.numerator * x.denominator).bit_length() if isinstance(x, Fraction) else 10
        if abs(y) * bits > _MOST_BITS:
            raise Unsure("too large")
        return x ** int(y) if y >= 0 else divide(Fraction(1), x ** int(-y))
    if sign(x) < 0:
        _need(is_whole(y))
        return power(x, floor(y))
    if isinstance(x, Fraction) and isinstance(y, Fraction) and y.denominator == 2:
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root**2 == x:
            return power(root, 2 * y)
    return exp(multiply(y, log(x)))


def lambertw(x: Number, branch: Number = Fraction(0)) -> Number:
    _need(sign(add(x, exp(Fraction(-1)))) >= 0 and (branch == 0 or sign(x) < 0))
    with mpmath.workprec(300):
        ends = [mpmath.lambertw(mpmath.mpf(end), int(branch)).real for end in interval(x)._mpi_]
    return iv.mpf(sorted(ends)) + iv.mpf([-1e-40, 1e-40])


def _near(function: Callable[..., mpmath.mpf], *parts: Number) -> Number:
    """A smooth function at numbers that are known to many digits."""
    boxes = [interval(x) for x in parts]
    if not all(box.delta < 1e-30 and abs(box).b < 10**4 for box in boxes):
        raise Unsure("too wide")
    with mpmath.workprec(300):
        corners = itertools.product(*([mpmath.mpf(end) for end in box._mpi_] for box in boxes))
        values = [function(*corner) for corner in corners]
    margin = iv.mpf([-1e-40, 1e-40])
    return iv.mpf([min(values), max(values)]) * (1 + margin) + margin


def _smooth(function: Callable[..., mpmath.mpf], at_zero: Fraction) -> Callable[[Number], Number]:
    return lambda x: at_zero if signs(x) == {0} else _near(function, x)


sin, cos = _smooth(mpmath.sin, Fraction(0)), _smooth(mpmath.cos, Fraction(1))


def asin(x: Number) -> Number:
    _need(sign(subtract(abs(x), Fraction(1))) <= 0)
    return _smooth(mpmath.asin, Fraction(0))(x)


def _off_the_poles(function: Callable[..., mpmath.mpf]) -> Callable[[Number], Number]:
    def value(x: Number) -> Number:
        _need(sign(x) > 0 or not is_whole(x))
        return _near(function, x)

    return value


def _count(function: Callable[..., int]) -> Callable[..., Number]:
    def value(*parts: Number) -> Number:
        n, *others = map(whole, parts)
        _need(n >= 0)
        if n > 1000:
            raise Unsure("too large")
        return Fraction(function(n, *others))

    return value


def _binomial_tail(is_upper: bool, k: Number, n: Number, p: Number) -> Number:
    places = range(whole(k) + 1, whole(n) + 1) if is_upper else range(whole(k) + 1)
    if len(places) > 100:
        raise Unsure("too long")
    total: Number = Fraction(0)
    for i in map(Fraction, places):
        if count := binomial(n, i):
            chance = multiply(power(p, i), power(subtract(Fraction(1), p), subtract(n, i)))
            total = add(total, multiply(count, chance))
    return total


binomial = _count(lambda n, k: math.comb(n, k) if k >= 0 else 0)


def kl(q: Number, p: Number) -> Number:
    pairs = [(q, p), (subtract(Fraction(1), q), subtract(Fraction(1), p))]
    _need(all(sign(a) >= 0 and sign(b) > 0 for a, b in pairs))
    return add(*(multiply(a, log(divide(a, b))) if sign(a) else Fraction(0) for a, b in pairs))


def _largest(*parts: Number) -> Number:
    if all(isinstance(x, Fraction) for x in parts):
        return max(parts)
    return iv.mpf([max(interval(x).a for x in parts), max(interval(x).b for x in parts)])


def _sinh(x: Number) -> Number:
    return subtract(exp(x), exp(-x)) / 2


def _cosh(x: Number) -> Number:
    return add(exp(x), exp(-x)) / 2


class Operator(NamedTuple):
    value: Callable[..., Number]
    uses: str  # how the generator writes it; grammar.py explains the holes


# A new function of the language is one more row.
OPERATORS = {
    "+": Operator(add, "$v + $v ; $v + $v ; $v + $c"),
    "-": Operator(subtract, "$v - $v ; $v - $c"),
    "*": Operator(multiply, "$v*$v ; $v*$v ; $c*$v"),
    "/": Operator(divide, "$v/$v ; $v/$d ; 1/($d*$l - $d) ; 1/(1 + $v**2)"),
    "**": Operator(power, "$v**2 ; $l**$p ; ($l**$p)**$p ; $v**$c ; $d**$v ; $v**$l"),
    "neg": Operator(operator.neg, "-$v"),
    "exp": Operator(exp, "exp($v) ; exp($v)"),
    "log": Operator(log, "log($v) ; log(1 + abs($v)) ; log($v, $l)"),
    "sqrt": Operator(lambda x: power(x, Fraction(1, 2)), "sqrt($v) ; sqrt(abs($v))"),
    "abs": Operator(abs, "abs($v)"),
    "max": Operator(_largest, "max($v, $v)"),
    "min": Operator(lambda *parts: -_largest(*(-x for x in parts)), "min($v, $v)"),
    "floor": Operator(floor, "floor($v)"),
    "ceil": Operator(lambda x: -floor(-x), "ceil($v)"),
    "cosh": Operator(_cosh, "cosh($v)"),
    "sinh": Operator(_sinh, "sinh($v)"),
    "tanh": Operator(lambda x: divide(_sinh(x), _cosh(x)), "tanh($v)"),
    "erf": Operator(_smooth(mpmath.erf, Fraction(0)), "erf($v)"),
    "erfc": Operator(_smooth(mpmath.erfc, Fraction(1)), "erfc($v)"),
    "Phi": Operator(_smooth(mpmath.ncdf, Fraction(1, 2)), "Phi($v)"),
    "kl": Operator(kl, "kl($l, 1/(2 + $l**2))"),
    "Gamma": Operator(_off_the_poles(mpmath.gamma), "Gamma($v)"),
    "digamma": Operator(_off_the_poles(mpmath.digamma), "digamma($l)"),
    "factorial": Operator(_count(math.factorial), "factorial($l)"),
    "binomial": Operator(binomial, "binomial(n, $l)"),
    "binomial_cdf": Operator(partial(_binomial_tail, False), "binomial_cdf($c, n, $l)"),
    "binomial_sf": Operator(partial(_binomial_tail, True), "binomial_sf($c, n, $l)"),
    "sin": Operator(sin, "sin($v)"),
    "cos": Operator(cos, "cos($v)"),
    "tan": Operator(lambda x: divide(sin(x), cos(x)), "tan($l)"),
    "asin": Operator(asin, "asin($l)"),
    "acos": Operator(lambda x: subtract(iv.pi / 2, asin(x)), "acos($l)"),
    "atan": Operator(_smooth(mpmath.atan, Fraction(0)), "atan($v)"),
    "lambertw": Operator(lambertw, "lambertw($v) ; lambertw(-exp(-2 - abs($l)), -1)"),
}
CONSTANTS = {"e": iv.exp(1), "pi": +iv.pi}
