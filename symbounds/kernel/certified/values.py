"""The digits of a closed term, correctly rounded."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from symbounds.kernel.certified import balls, exact
from symbounds.kernel.certified.binomial_sums import with_tails
from symbounds.kernel.certified.certificate import _SEAL, Certificate
from symbounds.kernel.certified.digits import (
    Rounded,
    Rounding,
    bits_for,
    round_end,
    round_ends,
    round_fraction,
)
from symbounds.kernel.certified.intervals import Interval, precision
from symbounds.kernel.certified.offsets import enclose_apart
from symbounds.kernel.certified.series import Series
from symbounds.kernel.certified.unrolling import MAX_TERMS, Cause, Obstacle
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, node, num
from symbounds.kernel.verdict import Status, Verdict

MAX_BITS = 2**19  # about 158,000 digits, for what cancellation takes away


@dataclass(frozen=True)
class Digits(Certificate):
    rounded: Rounded
    binary: tuple[int, int]  # mantissa and exponent, with guard digits, of a number that rounds so


class Unsettled(Refusal):
    """The value lies in ``interval``, which settles too few digits."""

    def __init__(self, interval: Interval) -> None:
        super().__init__("the digits are not settled")
        self.interval = interval


def of_program(
    program: balls.Program, numbers: Mapping[str, Fraction], digits: int, rounding: Rounding
) -> Digits | None:
    """By one run in Arb. None if that leaves any doubt, or a condition fails."""
    with precision(bits_for(digits)), suppress(balls.Doubt, balls.Outside):
        return _of_ball(program.finish(program.start(numbers)), digits, rounding)
    return None


def nearest_float(ball: arb) -> float | None:
    """The float that is nearest to every number in the ball, if one is."""
    if not ball.is_finite():
        return None
    low = float(ball.lower())
    return low if low == float(ball.upper()) else None


def of_series(term: Term, digits: int, rounding: Rounding) -> Digits | None:
    """By running its sums and products. None if there are none, or they are to be written out."""
    series = Series(with_tails(term))
    if not (series.parts and series.can_run):
        return None
    length = series.count({})
    for spare in (32, 256, 2048):
        with precision(bits_for(digits) + spare), suppress(balls.Doubt):
            if found := _of_ball(series.ball({}), digits, rounding):
                return found
    if length > MAX_TERMS:
        raise Obstacle(Cause.UNSETTLED_TOTAL)
    return None


def of_term(closed: Term, digits: int, rounding: Rounding) -> Digits:
    """Settle exact values and ties, and raise the precision. Raises as ``exact.simplify`` does."""
    number, bits = exact.rational(closed), bits_for(digits)
    if number is not None:
        with precision(bits):
            found = round_fraction(number, digits, rounding)
            return _digits(balls.ball(number).mid(), found, rounding)
    while True:
        low, high = interval = _enclose(closed, bits)
        with precision(bits + 32):
            if _is_sharp(low.union(high), digits):
                settled = round_ends(low, high, digits, rounding)
                if settled := settled or _tie(closed, low, digits, rounding):
                    with precision(bits_for(digits)):
                        return _digits((+low).mid(), settled, rounding)
        if bits >= MAX_BITS:
            raise Unsettled(interval)
        bits = min(4 * bits, MAX_BITS)


def of_interval(interval: Interval, digits: int, rounding: Rounding) -> Digits | None:
    """For the kernel's own enclosures. None if its members do not all round alike."""
    found = round_ends(*interval, digits, rounding) if interval.is_finite else None
    return found and _digits(interval.low.union(interval.high).mid(), found, rounding)


def of_zero(closed: Term, verdict: Verdict) -> Digits:
    """For a zero that the normal form misses, such as one of nested roots."""
    if verdict.status != Status.PROVED or verdict.problem != Problem(node("eq", closed, 0)):
        raise Refusal("the term is not proved to be 0")
    return _digits(arb(0), Rounded(0, 0), "nearest")


def _is_sharp(ball: arb, digits: int) -> bool:
    return bool(ball.is_finite() and ball.rel_accuracy_bits() > bits_for(digits) - 40)


def _of_ball(ball: arb, digits: int, rounding: Rounding) -> Digits | None:
    if not (ball == 0 or _is_sharp(ball, digits)):
        return None
    found = round_ends(ball.lower(), ball.upper(), digits, rounding)
    return None if found is None else _digits(ball.mid(), found, rounding)


def _digits(near: arb, found: Rounded, rounding: Rounding) -> Digits:
    if rounding == "nearest" and found.whole:
        # mpmath truncates before it rounds, so a number just past a tie is moved clear of it.
        unit = arb(10) ** found.power
        if abs(near) / unit < abs(found.whole) - arb(0.5 - 2**-14):
            near = ((abs(found.whole) - arb(0.5 - 2**-14)) * unit * near.sgn()).mid()
    mantissa, exponent = near.man_exp()
    return Digits("certified", found, (int(mantissa), int(exponent)), _seal=_SEAL)


def _enclose(closed: Term, bits: int) -> Interval:
    plain = exact.enclose(closed, bits)
    if plain.sign is not None:
        return plain
    apart = enclose_apart(exact.simplify(closed), bits)
    if not apart.is_finite():
        return plain
    with precision(bits):
        return Interval(max(plain.low, apart.lower()), min(plain.high, apart.upper()))


def _tie(closed: Term, near: arb, digits: int, rounding: Rounding) -> Rounded | None:
    """Round a value that lies on, or extremely near, the point where the rounding changes."""
    edge = round_end(near, digits + 1, "nearest", 1)
    if edge is None or abs(edge.power) > 100_000:
        return None
    side = exact.sign(closed - num(edge.fraction))
    if side is None:
        return None
    return round_fraction(edge.fraction + side * Fraction(10) ** (edge.power - 1), digits, rounding)
