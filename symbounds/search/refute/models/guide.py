"""The kernel's evaluator with floats for irrational numbers. It guides, and decides nothing."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from symbounds.budget import Budget
from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.kernel.finite.reals import Reals
from symbounds.kernel.finite.values import RATIONAL, Undecided, Value, reduced
from symbounds.kernel.terms import PI, RELATIONS, E

_FLOATS: dict[str, Callable[..., float]] = {
    name: getattr(math, name) for name in ("exp", "log", "sqrt", "cosh", "sinh", "tanh", "pow")
}


def is_rounded(number: Any) -> bool:
    return bool(number.denominator % 2**32 == 0 or number.numerator.bit_length() > 52)


class _Rounded(Reals):
    def apply(self, op: str, *args: Value) -> Value:
        if op in RELATIONS and RATIONAL.issuperset(map(type, args)):
            left, right = args
            if (is_rounded(left) or is_rounded(right)) and abs(left - right) * 10**11 <= max(
                abs(left), abs(right), Fraction(1, 1000)
            ):
                return op in ("le", "ge", "eq")
        return super().apply(op, *args)

    def function(self, op: str, args: Sequence[Value]) -> Value:
        if op not in _FLOATS or not RATIONAL.issuperset(map(type, args)):
            return super().function(op, args)
        try:
            return reduced(Fraction(_FLOATS[op](*map(float, args))))
        except (ValueError, ZeroDivisionError):
            return self.unknown("a term has no meaning")
        except OverflowError:
            raise Undecided("a number is too large") from None


def guide(names: Mapping[str, Value], budget: Budget) -> Evaluator:
    evaluator = Evaluator(names, budget, reals=_Rounded())
    evaluator.known.update({E: Fraction(math.e), PI: Fraction(math.pi)})
    return evaluator
