"""A value as an exact fraction plus a ball, for cancellation that no precision can outlast.

In log(1 + exp(-1e6)) the 1 stays apart from the tiny rest, so that none of the rest is lost.
"""

from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb

from symbounds.kernel.certified.balls import ball
from symbounds.kernel.certified.intervals import enclose, precision
from symbounds.kernel.terms import Term

_ZERO, _ONE = Fraction(0), Fraction(1)


class _Offset(NamedTuple):
    base: Fraction
    rest: arb

    @property
    def whole(self) -> arb:
        return ball(self.base) + self.rest


def enclose_apart(term: Term, bits: int) -> arb:
    """A ball, perhaps not finite, around a closed term that ``exact.simplify`` has returned."""
    known: dict[Term, _Offset] = {}
    with precision(bits):
        for part in term.walk():
            known[part] = _step(part, [known[a] for a in part.args], bits)
        return known[term].whole


def _step(term: Term, parts: list[_Offset], bits: int) -> _Offset:
    match term.op, parts:
        case "num", _:
            return _Offset(term.value, arb(0))
        case "add", _:
            return reduce(lambda x, y: _Offset(x.base + y.base, x.rest + y.rest), parts)
        case "neg", [x]:
            return _Offset(-x.base, -x.rest)
        case "mul", _:
            return reduce(_product, parts)
        case "div", [x, y]:
            base = x.base / y.base if y.base else _ZERO
            top = ball(x.base - base * y.base) + x.rest - ball(base) * y.rest
            return _Offset(base, top / y.whole)
        case "log", [x]:
            return _Offset(_ZERO, _log(x))
        case "exp", [x]:
            return _exp(x.whole)
        case "sqrt", [x] if x.whole > 0:
            return _exp(_log(x) / 2)
        case "pow", [x, y] if x.whole > 0:
            return _exp(_log(x) * y.whole)
        case "tanh", [x] if abs(x.whole) > 1:
            side = 1 if x.whole > 0 else -1
            return _Offset(Fraction(side), -2 * side / ((2 * side * x.whole).exp() + 1))
    # Nothing is kept apart in any other operator.
    low, high = enclose(term, {}, bits, where_defined=True)
    return _Offset(_ZERO, low.union(high))


def _product(x: _Offset, y: _Offset) -> _Offset:
    return _Offset(x.base * y.base, ball(x.base) * y.rest + x.rest * y.whole)


def _log(x: _Offset) -> arb:
    return x.rest.log1p() if x.base == 1 else x.whole.log()


def _exp(x: arb) -> _Offset:
    return _Offset(_ONE, x.expm1()) if abs(x) < 1 else _Offset(_ZERO, x.exp())
