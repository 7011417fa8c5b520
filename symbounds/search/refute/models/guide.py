"""The kernel's evaluator with floats for irrational numbers. It guides, and decides nothing."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

import numpy as np

from symbounds.budget import Budget
from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.kernel.finite.reals import Reals
from symbounds.kernel.finite.values import RATIONAL, Undecided, Value, reduced
from symbounds.kernel.operators.arithmetic import bit_length
from symbounds.kernel.terms import PI, RELATIONS, E
from symbounds.search import floats

_SMALL = Fraction(1, 1000)
_CONSTANTS = {E: Fraction(math.e), PI: Fraction(math.pi)}


@lru_cache(maxsize=4096)
def _rounded(op: str, args: tuple[Fraction, ...]) -> float:
    with np.errstate(all="ignore"):
        return float(floats.ROWS[op](*(floats.scalar(float(a)) for a in args))[0])


def is_rounded(number: Fraction | int) -> bool:
    return bool(number.denominator % 2**32 == 0 or number.numerator.bit_length() > 52)


class _Rounded(Reals):
    tolerance, slack = Fraction(1, 10**11), Fraction(0)  # relative and absolute
    operations = 0  # a measure of work that is the same on every machine

    def apply(self, op: str, *args: Value) -> Value:
        self.operations += 1
        if op in RELATIONS and RATIONAL.issuperset(map(type, args)):
            left, right = args
            is_rough = self.slack or bit_length(left) > 40 or bit_length(right) > 40
            if is_rough and self._are_near(left, right):
                return op in ("le", "ge", "eq")
        return super().apply(op, *args)

    def _are_near(self, left: Fraction, right: Fraction) -> bool:
        with suppress(OverflowError):  # most are far apart, which floats see in a fifth of the time
            a, b = float(left), float(right)
            if abs(a - b) > 2 * ((1 + abs(a) + abs(b)) * float(self.tolerance) + float(self.slack)):
                return False
        size = max(abs(left), abs(right), _SMALL)
        return abs(left - right) <= max(size * self.tolerance, self.slack)

    def function(self, op: str, args: Sequence[Value]) -> Value:
        if op not in floats.ROWS or not RATIONAL.issuperset(map(type, args)):
            return super().function(op, args)
        try:
            value = _rounded(op, tuple(args))
            is_pole = math.isinf(value) and (0 in args or 1 in args)  # log(0), or a log to base 1
            if math.isnan(value) or is_pole:
                return self.unknown("a term has no meaning")
            return reduced(Fraction(value))
        except OverflowError:
            raise Undecided("a number is too large") from None


class Guide(Evaluator):
    names: dict[str, Value]  # a candidate fills them in

    def __init__(self, names: dict[str, Value], budget: Budget) -> None:
        self.rounded = _Rounded()
        super().__init__(names, budget, reals=self.rounded)
        self.forget()

    def forget(self) -> None:
        super().forget()
        self.known.update(_CONSTANTS)
