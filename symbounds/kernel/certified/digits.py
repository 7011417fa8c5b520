"""Rounding to significant decimal digits, with every digit certain."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, NamedTuple

from flint import arb, fmpz

from symbounds.kernel.terms import Term, num

Rounding = Literal["nearest", "up", "down"]


class Rounded(NamedTuple):
    """The number ``whole * 10**power``; ``whole`` has all the digits, or is 0."""

    whole: int
    power: int

    def __str__(self) -> str:
        if not self.whole:
            return "0"
        sign, digits = (
            "-" * (self.whole < 0),
            str(fmpz(abs(self.whole))),
        )  # fmpz has no length limit
        exponent = self.power + len(digits) - 1
        if -5 <= exponent < 0:
            return f"{sign}0.{'0' * (-exponent - 1)}{digits}"
        plain = 0 <= exponent < len(digits)
        split = exponent + 1 if plain else 1
        text = f"{digits[:split]}.{digits[split:]}".rstrip(".")
        return sign + text + ("" if plain else f"e{fmpz(exponent)}")

    @property
    def fraction(self) -> Fraction:
        return self.whole * Fraction(10) ** self.power

    @property
    def term(self) -> Term:
        """The same number, spelt as a decimal without trailing zeros."""
        whole, power = abs(self.whole), self.power
        while whole and whole % 10 == 0 and power:
            whole, power = whole // 10, power + 1
        size = Rounded(whole, power)
        plain = 0 <= power < 6
        term = num(size.fraction) if plain else Term("num", (), size.fraction, str(size))
        return -term if self.whole < 0 else term


def magnitude(value: Fraction | int) -> int:
    """About log2 of the size."""
    return value.numerator.bit_length() - value.denominator.bit_length()


def bits_for(digits: int) -> int:
    return digits * 3322 // 1000 + 64


def _carried(whole: int, power: int, digits: int) -> Rounded:
    return Rounded(whole // 10, power + 1) if abs(whole) == 10**digits else Rounded(whole, power)


def _away(negative: bool, rounding: Rounding) -> bool:
    return (rounding == "down") == negative


def round_fraction(value: Fraction, digits: int, rounding: Rounding = "nearest") -> Rounded:
    """Ties go away from zero."""
    if not value:
        return Rounded(0, 0)
    size = abs(value)
    power = (size.numerator.bit_length() - size.denominator.bit_length() - 1) * 30103 // 100000
    power -= digits
    top, bottom = fmpz(size.numerator), fmpz(size.denominator)
    top, bottom = top * fmpz(10) ** max(0, -power), bottom * fmpz(10) ** max(0, power)
    while top >= bottom * fmpz(10) ** digits:
        bottom, power = bottom * 10, power + 1
    whole, rest = divmod(top, bottom)
    if rest and (2 * rest >= bottom if rounding == "nearest" else _away(value < 0, rounding)):
        whole += 1
    return _carried(int(-whole if value < 0 else whole), power, digits)


def shared_digits(low: Fraction, high: Fraction, most: int) -> Rounded | None:
    """The longest rounding, of up to ``most`` digits, that all numbers between these two have."""
    for digits in range(most, 0, -1):
        if (found := round_fraction(low, digits)) == round_fraction(high, digits):
            return found
    return None


def round_end(end: arb, digits: int, rounding: Rounding, outward: int) -> Rounded | None:
    """Round an exact, finite number; any doubt is resolved towards the side ``outward``."""
    if end == 0:
        return Rounded(0, 0)
    negative, size = bool(end < 0), abs(end)
    mantissa, exponent = map(int, size.man_exp())
    binary = mantissa.bit_length() + exponent - 1
    if abs(binary) < 10**6:
        power = binary * 30103 // 100000 - digits + 1
    else:
        power = int((size.log() / arb.const_log10()).mid().floor().unique_fmpz()) - digits + 1
    for _ in range(3):
        scaled = size * arb(10) ** -power if power < 0 else size / arb(10) ** power
        if not scaled.rad() < 0.001:
            return None
        scaled = scaled.upper() if (outward > 0) != negative else scaled.lower()
        if scaled >= 10**digits:
            power += 1
        elif scaled < 10 ** (digits - 1):
            power -= 1
        else:
            break
    else:  # within rounding error of a power of ten
        return None
    mantissa, exponent = map(int, scaled.man_exp())
    shift = max(0, -exponent)
    mantissa <<= max(0, exponent)
    if rounding == "nearest":
        mantissa += (1 << shift) >> 1
    elif _away(negative, rounding):
        mantissa += (1 << shift) - 1
    whole = mantissa >> shift
    return _carried(-whole if negative else whole, power, digits)


def round_ends(low: arb, high: arb, digits: int, rounding: Rounding) -> Rounded | None:
    """The rounding of every number from ``low`` to ``high``, if they all have the same one."""
    if not (low.is_finite() and high.is_finite()):
        return None
    rounded = round_end(low, digits, rounding, -1)
    return rounded if rounded == round_end(high, digits, rounding, 1) else None
