"""The range of an analytic term in one variable, by Taylor's theorem with Arb's power series.

Intervals lose the cancellation between a function and a close approximation of it. Taylor
coefficients at one point keep it, and only the last coefficient is needed on the whole interval.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from operator import add, mul

from flint import arb, arb_series, fmpq

from symbounds.budget import cost, meter
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose, precision
from symbounds.kernel.interval_arithmetic import around
from symbounds.kernel.terms import Term, literal

_ORDER, _BITS, _MAX_POWER = 8, 128, 64
_ENTIRE, _OF_POSITIVES = ("exp", "sin", "cos", "atan"), ("log", "sqrt")


def analytic_parts(term: Term) -> Iterator[Term]:
    """The largest subterms with a variable that have a series, wherever they are defined."""
    if term.free and all(_has_series(part) for part in term.walk() if part.free):
        yield term
    elif term.free:
        yield from (part for operand in term.args for part in analytic_parts(operand))


def _has_series(term: Term) -> bool:
    if term.op == "pow":
        power = literal(term.args[1])
        return power is not None and power.denominator == 1 and 0 < abs(power) <= _MAX_POWER
    is_function = term.op in (*_ENTIRE, *_OF_POSITIVES) and len(term.args) == 1
    return is_function or term.op in ("var", "add", "neg", "mul", "div")


def taylor_range(term: Term, x: Term, low: Fraction, high: Fraction) -> Interval:
    """Of an analytic part. Raises ``MaybeUndefined`` unless it is analytic from low to high."""
    with precision(_BITS):
        middle = _ball((low + high) / 2)
        step = _ball((low - high) / 2).union(_ball((high - low) / 2))
        at_middle, anywhere = (
            _series(term, {x: arb_series([point, 1], prec=_ORDER + 1)})
            for point in (middle, middle + step)
        )
        total = anywhere[_ORDER]
        for k in reversed(range(_ORDER)):
            total = total * step + at_middle[k]
        # Arb's own cap on the length of a series may have cut the remainder off.
        if not total.is_finite() or min(at_middle.prec, anywhere.prec) <= _ORDER:
            raise MaybeUndefined(term)
        return around(total)


def _ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def _series(term: Term, known: dict[Term, arb_series]) -> arb_series:
    if term not in known:
        meter.work += cost.interval
        if not term.free:
            ends = enclose(term, {}, _BITS)
            known[term] = arb_series([ends.low.union(ends.high)], prec=_ORDER + 1)
        elif term.op == "var" or not _has_series(term):
            raise MaybeUndefined(term)
        else:
            known[term] = _applied(term, [_series(operand, known) for operand in term.args])
    return known[term]


def _applied(term: Term, parts: list[arb_series]) -> arb_series:
    if term.op in ("add", "mul"):
        return reduce(add if term.op == "add" else mul, parts)
    if term.op == "neg":
        return -parts[0]
    if term.op == "div":
        return parts[0] * _reciprocal(parts[1], term)
    if term.op == "pow":
        power = int(literal(term.args[1]) or 0)
        return reduce(mul, [parts[0] if power > 0 else _reciprocal(parts[0], term)] * abs(power))
    if term.op in _OF_POSITIVES and not parts[0][0] > 0:
        raise MaybeUndefined(term)
    return getattr(parts[0], term.op)()


def _reciprocal(series: arb_series, term: Term) -> arb_series:
    if not (series[0] > 0 or series[0] < 0):
        raise MaybeUndefined(term)
    return series.inv()
