"""Closed intervals with exact endpoints, rounded outward by Arb.

Arb's own balls lose too much when they are wide (the square of [-1, 1] has negative points, the log
of [1e-12, 1] is nan), so Arb only ever sees single endpoints here. An infinite end means that
there is no bound on that side; the members of an interval are always real numbers.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb, ctx, fmpq

from symbounds.kernel.terms import RELATIONS, Term, literal

End = int | Fraction | None
_INF, _NEG_INF = arb.pos_inf(), arb.neg_inf()
_ZERO, _ONE = arb(0), arb(1)
_FAR = arb(2**62)  # Arb gives up on the exponential of much larger numbers
_MAX_EXPONENT = 4_000_000  # of two, in an endpoint that is written out as a fraction
_PRECISION_LOCK = threading.RLock()


class MaybeUndefined(ArithmeticError):
    """The intervals do not show that ``term`` is defined all over the box."""

    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.term = term


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Set Arb's working precision for a while. It is global, so threads take turns."""
    with _PRECISION_LOCK:
        before = ctx.prec
        ctx.prec = max(bits, 2)
        try:
            yield
        finally:
            ctx.prec = before


class Interval(NamedTuple):
    """Both ends are exact or infinite, so comparing them with exact numbers is always decided."""

    low: arb
    high: arb

    @staticmethod
    def between(low: End, high: End, bits: int = 64) -> Interval:
        """An interval that holds these two numbers; None stands for no bound."""
        if low is not None and high is not None and low > high:
            raise ValueError("the ends of an interval are in the wrong order")
        with precision(bits):
            return Interval(
                _NEG_INF if low is None else _number(low).low,
                _INF if high is None else _number(high).high,
            )

    @staticmethod
    def point(value: int | Fraction, bits: int = 64) -> Interval:
        return Interval.between(value, value, bits)

    @property
    def is_finite(self) -> bool:
        return bool(self.low.is_finite() and self.high.is_finite())

    @property
    def sign(self) -> int | None:
        """The sign that all members share, if they do."""
        if self.low > 0 or self.high < 0:
            return 1 if self.low > 0 else -1
        return 0 if self.low == self.high else None

    def fractions(self) -> tuple[Fraction | None, Fraction | None]:
        """The ends; None for one that is infinite, or whose digits would run into millions."""
        return _fraction(self.low), _fraction(self.high)


WHOLE = Interval(_NEG_INF, _INF)


def enclose(
    term: Term, box: Mapping[Term, Interval], bits: int = 64, *, where_defined: bool = False
) -> Interval:
    """An interval that holds every value of a real term on the box. Other variables are unbounded.

    Raises ``MaybeUndefined`` unless the term is surely defined on all of the box. With
    ``where_defined`` the interval holds only the values at points where every subterm is defined,
    and the exception means that there is no such point.
    """
    with precision(bits):
        return _Walk(box, where_defined).value(term)


def holds(
    formula: Term, box: Mapping[Term, Interval], bits: int = 64, *, where_defined: bool = False
) -> bool | None:
    """True if the formula is true on all of the box, False if it is false on all of it.

    None if the intervals cannot tell. ``where_defined`` is as for ``enclose``.
    """
    with precision(bits):
        return _Walk(box, where_defined).truth(formula)


def connect(op: str, parts: Iterator[bool | None]) -> bool | None:
    """A connective in three-valued logic. Takes no more operands than it needs."""
    if op in ("not", "implies"):
        first = next(parts)
        denied = None if first is None else not first
        return denied if op == "not" or denied else connect("or", iter([denied, next(parts)]))
    decisive, open_ = op == "or", False
    for part in parts:
        if part is decisive:
            return decisive
        open_ = open_ or part is None
    return None if open_ else not decisive


def _fraction(end: arb) -> Fraction | None:
    if not end.is_finite():
        return None
    mantissa, exponent = map(int, end.man_exp())
    return None if abs(exponent) > _MAX_EXPONENT else mantissa * Fraction(2) ** exponent


def _down(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else _NEG_INF


def _up(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else _INF


def _around(ball: arb) -> Interval:
    return Interval(_down(ball), _up(ball))


def _number(value: int | Fraction) -> Interval:
    if value.denominator == 1:  # kept whole, since the parity of an exponent matters
        return Interval(arb(value.numerator), arb(value.numerator))
    return _around(arb(fmpq(value.numerator, value.denominator)))


def _rising(
    function: Callable[[arb], arb], x: Interval, least: arb = _NEG_INF, most: arb = _INF
) -> Interval:
    """The image under an increasing function whose values lie between ``least`` and ``most``."""
    low = _down(function(x.low)) if x.low.is_finite() else least
    high = _up(function(x.high)) if x.high.is_finite() else most
    return Interval(max(low, least), min(high, most))


def _negative(x: Interval) -> Interval:
    # Not arb.neg(exact=True): in python-flint 0.8 that leaves the sign as it is.
    return Interval(_down(-x.high), _up(-x.low))


def _absolute(x: Interval) -> Interval:
    mirror = _negative(x)
    return Interval(max(x.low, mirror.low, _ZERO), max(x.high, mirror.high))


def _sum(x: Interval, y: Interval) -> Interval:
    return Interval(_down(x.low + y.low), _up(x.high + y.high))


def _corner(a: arb, b: arb) -> Interval:
    if a.is_finite() and b.is_finite():
        return _around(a * b)
    end = _ZERO if a == 0 or b == 0 else _INF if (a > 0) == (b > 0) else _NEG_INF
    return Interval(end, end)


def _hull(*parts: Interval) -> Interval:
    return Interval(min(part.low for part in parts), max(part.high for part in parts))


def _product(x: Interval, y: Interval) -> Interval:
    if x.low >= 0 and y.low >= 0:
        return Interval(_corner(x.low, y.low).low, _corner(x.high, y.high).high)
    return _hull(*[_corner(a, b) for a in x for b in y])


def _inverse(x: Interval) -> Interval:
    """The inverses of the members other than zero."""
    if x.low < 0:
        return WHOLE if x.high > 0 else _negative(_inverse(_negative(x)))
    return Interval(
        _down(1 / x.high) if x.high.is_finite() else _ZERO, _up(1 / x.low) if x.low > 0 else _INF
    )


def _growing(function: Callable[[arb], arb], x: Interval, least: arb) -> Interval:
    """Like ``_rising``, keeping the bounds on the near side of ends too far out for Arb."""
    image = _rising(function, x, least)
    if x.low > _FAR:
        return Interval(max(image.low, _down(function(_FAR))), image.high)
    if x.high < -_FAR:
        return Interval(image.low, min(image.high, _up(function(-_FAR))))
    return image


def _exp(x: Interval) -> Interval:
    return _growing(arb.exp, x, _ZERO)


def _log(x: Interval) -> Interval:
    """The logarithms of the positive members."""
    return _rising(arb.log, x if x.low > 0 else Interval(_NEG_INF, x.high))


def _whole_power(x: Interval, power: int) -> Interval:
    if power <= 0:
        return _inverse(_whole_power(x, -power)) if power else Interval(_ONE, _ONE)
    if power % 2 == 0:
        x = _absolute(x)
    return _rising(lambda end: end**power, x, _ZERO if x.low >= 0 else _NEG_INF)


def _real_power(x: Interval, y: Interval) -> Interval:
    """For the members of x that are not negative. The limits at 0 take in 0**y and 0**0."""
    if x.high == 0:
        return Interval(_ZERO, _ZERO if y.low > 0 else _ONE)
    return _exp(_product(y, _log(x)))


def _lambert(x: Interval, branch: int) -> Interval:
    """Arb answers nan off the branch and close to its end, where -1 is a valid bound."""
    at_low, at_high = (end.lambertw(branch) if end.is_finite() else arb.nan() for end in x)
    if branch == 0:
        high = _up(at_high) if at_high.is_finite() or x.high > 0 else _ZERO
        return Interval(max(_down(at_low), -_ONE), high)
    return Interval(_down(at_high), min(_up(at_low), -_ONE))


_TOTAL: dict[str, Callable[[Interval], Interval]] = {
    "neg": _negative,
    "abs": _absolute,
    "exp": _exp,
    "cosh": lambda x: _growing(arb.cosh, _absolute(x), _ONE),
    "sinh": lambda x: _growing(arb.sinh, x, _NEG_INF),
    "tanh": lambda x: _rising(arb.tanh, x, -_ONE, _ONE),
    "floor": lambda x: _rising(arb.floor, x),
    "ceil": lambda x: _rising(arb.ceil, x),
}


class _Walk:
    def __init__(self, box: Mapping[Term, Interval], where_defined: bool) -> None:
        self.known = dict(box)
        self.where_defined = where_defined

    def value(self, term: Term) -> Interval:
        found = self.known.get(term)
        if found is None:
            found = self.known[term] = self._value(term)
        return found

    def require(self, term: Term, everywhere: bool, somewhere: bool) -> None:
        if not (somewhere if self.where_defined else everywhere):
            raise MaybeUndefined(term)

    def _value(self, term: Term) -> Interval:
        op = term.op
        if op == "num":
            return _number(term.value)
        if op == "const":
            return _around(arb.pi() if term.value == "pi" else arb.const_e())
        if op == "var":
            return WHOLE
        if not term.is_real or term.is_formula:
            raise TypeError(f"{term} is not a real-valued term")
        parts = [self.value(a) for a in term.args]
        x = parts[0]
        match op:
            case "add":
                return reduce(_sum, parts)
            case "mul":
                return reduce(_product, parts)
            case "div":
                return self.quotient(term, *parts)
            case "min" | "max":
                pick = min if op == "min" else max
                return Interval(pick(p.low for p in parts), pick(p.high for p in parts))
            case "sqrt":
                self.require(term, x.low >= 0, x.high >= 0)
                return _rising(arb.sqrt, x, _ZERO)
            case "log":
                self.require(term, all(p.low > 0 for p in parts), all(p.high > 0 for p in parts))
                return _log(x) if len(parts) == 1 else self.quotient(term, *map(_log, parts))
            case "lambertw":
                lower = len(parts) == 2 and literal(term.args[1]) == -1
                start = _around(-1 / arb.const_e())
                self.require(term, x.low >= start.high, x.high >= start.low)
                self.require(term, not lower or x.high < 0, not lower or x.low < 0)
                return _lambert(x, -lower)
            case "pow":
                return self.power(term, *parts)
        return _TOTAL[op](x)

    def quotient(self, term: Term, x: Interval, y: Interval) -> Interval:
        self.require(term, bool(y.sign), y.sign != 0)
        if y.low == y.high and x.is_finite:  # one rounding, so that 6/3 stays exact
            return _hull(_around(x.low / y.low), _around(x.high / y.low))
        return _product(x, _inverse(y))

    def power(self, term: Term, x: Interval, y: Interval) -> Interval:
        if y.low == y.high and y.low.is_integer() and abs(y.low) < arb(2) ** 4096:
            power = int(y.low.unique_fmpz())
            self.require(term, power >= 0 or bool(x.sign), power >= 0 or x.sign != 0)
            return _whole_power(x, power)
        everywhere = x.low > 0 or (x.low == 0 and y.low >= 0)
        whole = x.low < 0 and _down(y.low.ceil()) <= y.high  # a negative base needs a whole power
        self.require(term, everywhere, whole or x.high > 0 or (x.high == 0 and y.high >= 0))
        if not whole:
            return _real_power(x, y)
        size = _real_power(_absolute(x), y)
        return _hull(size, _negative(size))

    def truth(self, formula: Term) -> bool | None:
        op = formula.op
        if not (formula.is_real and formula.is_formula):
            raise TypeError(f"{formula} is not a formula in real variables")
        if op not in RELATIONS and op != "fact":
            return connect(op, map(self.truth, formula.args))
        try:
            x, y = self.value(formula.args[0]), self.value(formula.args[-1])
        except MaybeUndefined:
            return None
        if op == "fact":
            if x.low == x.high:
                return bool(x.low.is_integer())
            return False if _down(x.low.ceil()) > x.high else None
        if op in ("eq", "ne"):
            if x.high < y.low or y.high < x.low:
                return op == "ne"
            return op == "eq" if x.low == x.high == y.low == y.high else None
        if op in ("ge", "gt"):
            x, y = y, x
        if op in ("le", "ge"):
            return True if x.high <= y.low else False if x.low > y.high else None
        return True if x.high < y.low else False if x.low >= y.high else None
