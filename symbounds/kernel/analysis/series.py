"""The laws of series."""

from fractions import Fraction
from math import factorial

from flint import fmpq

from symbounds.kernel.analysis.meaning import converges, for_all, tends
from symbounds.kernel.analysis.registry import law, require_free_of
from symbounds.kernel.analysis.totals import has_value, proper
from symbounds.kernel.binding import body_at, fresh, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.laws.registry import Instance, operands
from symbounds.kernel.terms import PI, ZERO, Term, all_of, implies, literal, node, num

_HIGHEST_POWER = 200


@law("telescoping")
def telescoping(series: Term, rest: Term, value: Term) -> Instance:
    """Each term is the fall of ``rest``, a term in the same variable that tends to the value."""
    body, t, low = operands(series, "series")
    require_free_of(t, value)

    def at(place: Term) -> Term:
        return substitute(rest, {t: place}, False)

    premises = [for_all(series, node("eq", body, rest - at(t + 1)))]
    premises += [tends(at(node("floor", t)), t, value), *proper(series)]
    return Instance(premises, has_value(series, at(low) - value))


def _together(first: Term, second: Term) -> list[Term]:
    pair = converges(first), converges(second)
    return [implies(*pair), implies(*pair[::-1])]


@law("splitting a series")
def split_series(series: Term, start: Term) -> Instance:
    """The terms before ``start``, and the series of the rest."""
    body, t, low = operands(series, "series")
    tail = node("series", body, t, start)
    parts = node("eq", series, node("sum", body, t, low, start - 1) + tail)
    premises = [*proper(series), *proper(tail), node("le", low, start)]
    return Instance(premises, all_of([*_together(series, tail), implies(converges(tail), parts)]))


@law("shifting the index")
def shift(series: Term, weight: Term, other: Term) -> Instance:
    """One by one, the terms are a multiple of those of another series."""
    body, t, low = operands(series, "series")
    start = operands(other, "series")[2]
    require_free_of(t, weight, other, low)
    equal = node("eq", body, weight * body_at(other, t if start is low else t - low + start))
    premises = [*proper(series), *proper(other), for_all(series, equal), converges(other)]
    return Instance(premises, has_value(series, weight * other))


@law("taking the terms in pairs")
def in_pairs(series: Term) -> Instance:
    """It converges just if its terms tend to 0 and the series of their pairs converges."""
    _, index, low = operands(series, "series")
    t = fresh(index.value, [series])
    pairs = node("series", body_at(series, low + 2 * t) + body_at(series, low + 2 * t + 1), t, 0)
    vanishing = tends(body_at(series, low + 2 * node("floor", t)), t, ZERO)
    both = all_of([vanishing, converges(pairs)])
    ways = [implies(both, has_value(series, pairs)), implies(converges(series), both)]
    return Instance(proper(series), all_of(ways))


@law("Euler's value of the zeta function")
def even_zeta(t: Term, power: Term) -> Instance:
    p = literal(power)
    if p is None or p % 2 or not 0 < p <= _HIGHEST_POWER:
        raise Refusal("the power must be a small even number")
    number = fmpq.bernoulli(int(p))
    factor = abs(Fraction(int(number.p), int(number.q))) * 2 ** int(p - 1) / factorial(int(p))
    return Instance([], has_value(node("series", 1 / t**power, t, 1), num(factor) * PI**power))


@law("the exponential series")
def exponential_series(t: Term, x: Term) -> Instance:
    require_free_of(t, x)
    return Instance(
        [], has_value(node("series", x**t / node("factorial", t), t, 0), node("exp", x))
    )


@law("the series of cosh")
def cosh_series(t: Term, x: Term) -> Instance:
    require_free_of(t, x)
    series = node("series", x ** (2 * t) / node("factorial", 2 * t), t, 0)
    return Instance([], has_value(series, node("cosh", x)))


@law("the logarithmic series")
def logarithmic_series(t: Term, x: Term) -> Instance:
    require_free_of(t, x)
    value = has_value(node("series", x**t / t, t, 1), -node("log", 1 - x))
    return Instance([node("ge", x, -1), node("lt", x, 1)], value)
