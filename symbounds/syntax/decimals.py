"""Closed terms as a person likes to read them."""

from fractions import Fraction

from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import precision
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import Term, node, num


def spelled(term: Term) -> Term:
    """The same number, with a long fraction written as the decimal that it equals: 1e-300."""
    if term.op != "num":
        return term
    value: Fraction = term.value
    if value < 0:
        size = spelled(num(-value))
        return -size if size.spelling else term
    places = value.denominator.bit_length()
    scaled = value * 10**places
    if (value.denominator <= 12 and value.numerator < 10**6) or scaled.denominator != 1:
        return term
    digits = str(num(scaled))
    exponent, digits = len(digits) - places - 1, digits.rstrip("0")
    if -5 <= exponent < 0:
        text = f"0.{'0' * (-exponent - 1)}{digits}"
    elif 0 <= exponent < len(digits) - 1:
        text = f"{digits[: exponent + 1]}.{digits[exponent + 1 :]}"
    else:
        text = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent}"
    return term if value.denominator == 1 and len(text) > exponent else _decimal(text, value)


def side_by_side(left: Term, right: Term) -> Sentence:
    """Both values, to as many digits as it takes to tell them apart."""
    if exact.sign(left - right) == 0:
        return ("both sides are ", *_value(left, 6))
    apart = (d for d in range(6, 23) if all(_differ(left, right, k) for k in (d - 1, d)))
    digits = next(apart, None)
    if digits is None:
        gap = _value(left - right, 3)
        return ("both sides are near ", _rounded(left, 6), ", and left minus right is ", *gap)
    first, second = (_value(side, digits) for side in (left, right))
    return ("the left side is ", *first, " and the right side is ", *second)


def excess(left: Term, right: Term) -> Sentence:
    """Which side is larger, and by how much. Nothing if they are equal, or too close to tell."""
    sign = exact.sign(left - right)
    if not sign:
        return ()
    side, gap = ("left", left - right) if sign > 0 else ("right", right - left)
    return (f"The {side} side is larger by ", *_value(gap, 3), ".")


def _differ(left: Term, right: Term, digits: int) -> bool:
    return _rounded(left, digits) is not _rounded(right, digits)


def _decimal(text: str, value: Fraction) -> Term:
    return Term("num", (), value, text)


def _value(term: Term, digits: int) -> Sentence:
    if term.spelling:
        return (term,)
    value = exact.rational(term)
    if value is not None and max(abs(value.numerator), value.denominator).bit_length() < 20_000:
        number = spelled(num(value))
        if len(str(number)) <= digits + 3:
            return (number,)
    return ("about ", _rounded(term, digits))


def _rounded(term: Term, digits: int) -> Term:
    """A decimal; the exponential of one if it is too far out; the term itself if all else fails."""
    if exact.sign(term) == 0:
        return num(0)
    for bits in (128, 512, 4096, 32_768):
        around = exact.enclose(term, bits)
        with precision(bits):
            ball = around.low.union(around.high)
            if ball.rel_accuracy_bits() > 4 * digits + 10:
                far = not abs(abs(ball).log()) < 9000
                shown = abs(ball).log() if far else ball
                if not abs(abs(shown).log()) < 9000:
                    break
                text = abs(shown).str(digits, radius=False).replace("e+", "e")
                number = (
                    -_decimal(text, Fraction(text)) if shown < 0 else _decimal(text, Fraction(text))
                )
                if not far:
                    return number
                return -node("exp", number) if ball < 0 else node("exp", number)
    return exact.simplify(term)
