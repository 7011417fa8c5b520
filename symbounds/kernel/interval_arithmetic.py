"""Closed intervals with exact endpoints, rounded outward by Arb.

Arb's own balls lose too much when they are wide (the square of [-1, 1] has negative points, the log
of [1e-12, 1] is nan), so Arb only ever sees single endpoints here. An infinite end means that
there is no bound on that side; the members of an interval are always real numbers.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx, fmpq

End = int | Fraction | None
_INF, _NEG_INF = arb.pos_inf(), arb.neg_inf()
_ZERO, _ONE = arb(0), arb(1)
_FAR = arb(2**62)  # Arb gives up on the exponential of much larger numbers
_MAX_EXPONENT = 4_000_000  # of two, in an endpoint that is written out as a fraction
_PRECISION_LOCK = threading.RLock()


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
                _NEG_INF if low is None else number(low).low,
                _INF if high is None else number(high).high,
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


def _fraction(end: arb) -> Fraction | None:
    if not end.is_finite():
        return None
    mantissa, exponent = map(int, end.man_exp())
    return None if abs(exponent) > _MAX_EXPONENT else mantissa * Fraction(2) ** exponent


def down(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else _NEG_INF


def up(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else _INF


def around(ball: arb) -> Interval:
    return Interval(down(ball), up(ball))


def number(value: int | Fraction) -> Interval:
    if value.denominator == 1:  # kept whole, since the parity of an exponent matters
        return Interval(arb(value.numerator), arb(value.numerator))
    return around(arb(fmpq(value.numerator, value.denominator)))


def rising(
    function: Callable[[arb], arb], x: Interval, least: arb = _NEG_INF, most: arb = _INF
) -> Interval:
    """The image under an increasing function whose values lie between ``least`` and ``most``."""
    low = down(function(x.low)) if x.low.is_finite() else least
    high = up(function(x.high)) if x.high.is_finite() else most
    return Interval(max(low, least), min(high, most))


def negative(x: Interval) -> Interval:
    # Not arb.neg(exact=True): in python-flint 0.8 that leaves the sign as it is.
    return Interval(down(-x.high), up(-x.low))


def absolute(x: Interval) -> Interval:
    mirror = negative(x)
    return Interval(max(x.low, mirror.low, _ZERO), max(x.high, mirror.high))


def plus(x: Interval, y: Interval) -> Interval:
    return Interval(down(x.low + y.low), up(x.high + y.high))


def _corner(a: arb, b: arb) -> Interval:
    if a.is_finite() and b.is_finite():
        return around(a * b)
    end = _ZERO if a == 0 or b == 0 else _INF if (a > 0) == (b > 0) else _NEG_INF
    return Interval(end, end)


def hull(*parts: Interval) -> Interval:
    return Interval(min(part.low for part in parts), max(part.high for part in parts))


def times(x: Interval, y: Interval) -> Interval:
    if x.low >= 0 and y.low >= 0:
        return Interval(_corner(x.low, y.low).low, _corner(x.high, y.high).high)
    return hull(*[_corner(a, b) for a in x for b in y])


def inverse(x: Interval) -> Interval:
    """The inverses of the members other than zero."""
    if x.low < 0:
        return WHOLE if x.high > 0 else negative(inverse(negative(x)))
    return Interval(
        down(1 / x.high) if x.high.is_finite() else _ZERO, up(1 / x.low) if x.low > 0 else _INF
    )


def growing(function: Callable[[arb], arb], x: Interval, least: arb) -> Interval:
    """Like ``rising``, keeping the bounds on the near side of ends too far out for Arb."""
    image = rising(function, x, least)
    if x.low > _FAR:
        return Interval(max(image.low, down(function(_FAR))), image.high)
    if x.high < -_FAR:
        return Interval(image.low, min(image.high, up(function(-_FAR))))
    return image


def exp(x: Interval) -> Interval:
    return growing(arb.exp, x, _ZERO)


def log(x: Interval) -> Interval:
    """The logarithms of the positive members."""
    return rising(arb.log, x if x.low > 0 else Interval(_NEG_INF, x.high))


def whole_power(x: Interval, power: int) -> Interval:
    if power <= 0:
        return inverse(whole_power(x, -power)) if power else Interval(_ONE, _ONE)
    if power % 2 == 0:
        x = absolute(x)
    return rising(lambda end: end**power, x, _ZERO if x.low >= 0 else _NEG_INF)


def real_power(x: Interval, y: Interval) -> Interval:
    """For the members of x that are not negative. The limits at 0 take in 0**y and 0**0."""
    if x.high == 0:
        return Interval(_ZERO, _ZERO if y.low > 0 else _ONE)
    return exp(times(y, log(x)))


def quotient(x: Interval, y: Interval) -> Interval:
    """For the members of y other than zero."""
    if y.low == y.high and x.is_finite:  # one rounding, so that 6/3 stays exact
        return hull(around(x.low / y.low), around(x.high / y.low))
    return times(x, inverse(y))


def has_integer(x: Interval) -> bool:
    """False only if there is surely none among the members."""
    return not down(x.low.ceil()) > x.high
