"""Closed terms as a person likes to read them. No verdict rests on this file."""

from fractions import Fraction

from symbounds.intervals import precision
from symbounds.kernel import exact
from symbounds.terms.tree import Term

_MAX_LENGTH = 200


def short(term: Term) -> str:
    """The text of a term, with a long fraction as the decimal that it equals: 1e-300."""
    if term.op == "num":
        return _fraction(term)
    text = str(term)
    return text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "..."


def side_by_side(left: Term, right: Term) -> str:
    """Both values, to as many digits as it takes to tell them apart."""
    if exact.sign(left - right) == 0:
        return f"both sides are {_value(left, 6)}"
    digits = next((d for d in range(5, 26) if _decimal(left, d) != _decimal(right, d)), None)
    if digits is None:
        gap = _value(left - right, 3)
        return f"both sides are close to {_decimal(left, 6)}, but left minus right is {gap}"
    texts = [_value(side, digits + 1) for side in (left, right)]
    return f"the left side is {texts[0]} and the right side is {texts[1]}"


def _fraction(number: Term) -> str:
    value: Fraction = number.value
    plain = str(number)
    if value.denominator <= 100 and abs(value.numerator) < 10**6:
        return plain
    places = value.denominator.bit_length()
    scaled = abs(value) * 10**places
    if scaled.denominator != 1:
        return plain
    digits = str(Term("num", value=scaled))
    exponent, digits = len(digits) - places - 1, digits.rstrip("0")
    sign = "-" * (value < 0)
    if -5 <= exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{digits}"
    if 0 <= exponent < len(digits) - 1:
        return f"{sign}{digits[: exponent + 1]}.{digits[exponent + 1 :]}"
    return min(plain, f"{sign}{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent}", key=len)


def _value(term: Term, digits: int) -> str:
    value = exact.rational(term)
    if value is not None:
        text = _fraction(Term("num", value=value))
        if len(text) <= digits + 4:
            return text
    return f"about {_decimal(term, digits)}"


def _decimal(term: Term, digits: int) -> str:
    if exact.sign(term) == 0:
        return "0"
    for bits in (128, 512, 4096, 32_768):
        around = exact.enclose(term, bits)
        with precision(bits):
            ball = around.low.union(around.high)
            if ball.rel_accuracy_bits() > 4 * digits + 10:
                if not abs(abs(ball).log()) < 1e12:
                    return "-" * (ball < 0) + f"exp({abs(ball).log().str(digits, radius=False)})"
                return str(ball.str(digits, radius=False)).replace("e+", "e")
    return short(exact.simplify(term))
