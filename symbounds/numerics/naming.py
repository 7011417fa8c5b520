"""Guess a closed form from the decimals of a sharp constant. Callers have it proved."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from symbounds.kernel.certified import exact
from symbounds.kernel.certified.digits import round_fraction
from symbounds.kernel.terms import Term, mul_all, node, num
from symbounds.syntax.text.reader import parse

_KNOWN = ("e", "log(2)", "pi", "sqrt(2)", "sqrt(3)", "sqrt(e)", "e**2", "pi**2", "log(3)")
_SURDS = (2, 3, 5, 6, 7)


def near(closed: Term) -> Fraction:
    value = exact.rational(closed)
    return value if value is not None else exact.enclose(closed, 256).fractions()[1] or Fraction(0)


def is_just_past(form: Term, estimate: float, direction: int, tolerance: float) -> bool:
    return (
        -1e-13 <= direction * (near(form) / Fraction(abs(estimate)) - _sign(estimate)) <= tolerance
    )


def _sign(value: float) -> int:
    return 1 if value > 0 else -1


def closed_form(estimate: float, direction: int, tolerance: float) -> Term | None:
    """The plainest familiar number just on the safe side of the estimate.

    The more there is to a form, the closer it must be, or something would always fit.
    """
    for cost, form in _by_cost(estimate):
        if is_just_past(form, estimate, direction, min(tolerance, 1e-3 / cost**2)):
            return form
    return None


def plain_number(value: Fraction) -> Term | None:
    """A very plain number near a point that a search found to about five digits."""
    if not 1e-7 < abs(value) < 1e7:
        return num(0) if abs(value) < 1 else None
    fits = (
        f for cost, f in _by_cost(float(value)) if cost < 100 and abs(near(f) / value - 1) < 3e-5
    )
    return next(fits, None)


def _by_cost(value: float) -> Iterator[tuple[float, Term]]:
    for cost, form in sorted(_forms(abs(value)), key=lambda pair: pair[0]):
        yield cost, form if value > 0 else -form


def _ratios(value: float) -> Iterator[tuple[float, Term, Term]]:
    if not 1e-300 < value < 1e300:
        return
    exactly = Fraction(value)
    guesses = [exactly.limit_denominator(32), exactly.limit_denominator(2000)]
    guesses += [Fraction(1, round(1 / exactly) or 1), round_fraction(exactly, 2).fraction]
    for ratio in dict.fromkeys(guesses):
        p, q = ratio.as_integer_ratio()
        digits = int(str(p).rstrip("0") or 0) * int(str(q).rstrip("0"))  # zeros come cheap
        if 0 < digits < 10**8 and abs(ratio - exactly) < 1e-4 * value:
            yield math.sqrt(digits) + 2, num(p), num(q)


def _quotient(top: list[Term], bottom: list[Term]) -> Term:
    above, below = ([t for t in side if t is not num(1)] for side in (top, bottom))
    return mul_all(above) / mul_all(below) if below else mul_all(above)


def _forms(size: float) -> Iterator[tuple[float, Term]]:
    square = size * size
    for cost, p, q in _ratios(size):
        yield cost, _quotient([p], [q])
    for cost, p, q in _ratios(square):
        yield 4 * cost, node("sqrt", _quotient([p], [q]))
    for known in map(parse, _KNOWN):
        shifted = (known - 1, known + 1, known - 2, 1 - known, 2 * known - 1)
        for base in (known, *shifted, 1 - 1 / known, 1 + 1 / known):
            value, weight = float(near(base)), 10 if base is known else 30
            if value > 0:
                for cost, p, q in _ratios(size / value):
                    yield weight * cost, _quotient([p, base], [q])
                for cost, p, q in _ratios(size * value):
                    yield weight * cost, _quotient([p], [q, base])
        for cost, p, q in _ratios(square * float(near(known))):
            yield 30 * cost, node("sqrt", _quotient([p], [q, known]))
        for cost, p, q in _ratios(square / float(near(known))):
            yield 30 * cost, node("sqrt", _quotient([p, known], [q]))
    yield from _surds(size)


def _surds(size: float) -> Iterator[tuple[float, Term]]:
    """(a + b*sqrt(k))/q, which solving a quadratic bound gives."""
    for k in _SURDS if size < 100 else ():
        for q in (1, 2, 3, 4):
            for b in (1, -1, 2, -2, 3, -3, 4, -4):
                a = size * q - b * math.sqrt(k)
                if round(a) and abs(a - round(a)) < 1e-6:
                    root = _quotient([num(abs(b)), node("sqrt", k)], [])
                    top = round(a) + root if b > 0 else round(a) - root
                    yield 100 + 20 * q * abs(b), _quotient([top], [num(q)])
