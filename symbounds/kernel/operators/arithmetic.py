"""Sums, products, quotients, powers and the square root."""

import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from math import prod

from flint import arb, fmpz

from symbounds.kernel import interval_arithmetic as ia
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.entry import (
    ANY,
    NAN,
    NONNEGATIVE,
    POSITIVE,
    Exact,
    Growth,
    Operator,
    Rational,
    Signs,
    each_operand,
    everywhere,
    register,
)
from symbounds.kernel.operators.notation import (
    both,
    either,
    eq,
    exp,
    ge,
    given,
    gt,
    integer,
    le,
    log,
    lt,
    not_negative,
    not_zero,
    over,
    plus,
    positive,
    sqrt,
    times,
)  # fmt: skip
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, literal, mul_all, num

MAX_BITS = 1 << 17  # of a power of a rational number that is worked out
_MOST_MULTIPLIED = 200_000  # the same, for a whole exponent and no term around it
_HALF = num(Fraction(1, 2))


def bit_length(value: Rational) -> int:
    top, bottom = value.as_integer_ratio()
    return (abs(top) | bottom).bit_length()


def _numbers_apart(operands: Sequence[Term]) -> tuple[list[Fraction], list[Term]]:
    """The plain numbers, unless they are too long to combine, and the other operands."""
    values = [a.value for a in operands if a.op == "num"]
    if sum(map(bit_length, values)) > 4 * MAX_BITS:
        return [], list(operands)
    return values, [a for a in operands if a.op != "num"]


@cache
def signs_of_sum(first: Signs, second: Signs) -> Signs:
    if any(a * b < 0 for a in first for b in second):
        return ANY
    return Signs(a or b for a in first for b in second)


def _exact_sum(_: Exact, *operands: Term) -> Term:
    values, rest = _numbers_apart(operands)
    return add_all([num(sum(values)), *rest] if sum(values) else rest)


register(
    Operator(
        "add",
        arity=None,
        domain=everywhere,
        on_rationals=lambda first=0, *others: sum(others, first),
        exact=_exact_sum,
        enclosure=lambda *parts: reduce(ia.plus, parts),
        continuation=lambda *parts: reduce(operator.add, parts),
        derivative=lambda _, slopes: plus(*slopes),
        differentiable=everywhere,
        continuous=everywhere,
        signs=lambda _, *parts: reduce(signs_of_sum, parts),
        whole_if=each_operand,
        growth=Growth.LINEAR,
    )
)


def negated(value: Term) -> Term:
    return num(-value.value) if value.op == "num" else -value


register(
    Operator(
        "neg",
        arity=None,
        domain=everywhere,
        on_rationals=operator.neg,
        exact=lambda _, u: negated(u),
        enclosure=ia.negative,
        continuation=operator.neg,
        derivative=lambda _, slopes: -slopes[0],
        differentiable=everywhere,
        continuous=everywhere,
        signs=lambda _, signs: Signs(-s for s in signs),
        whole_if=each_operand,
        growth=Growth.LINEAR,
    )
)


@cache
def _signs_of_product(first: Signs, second: Signs) -> Signs:
    return Signs(a * b for a in first for b in second)


def _exact_product(_: Exact, *operands: Term) -> Term:
    if ZERO in operands:
        return ZERO
    values, rest = _numbers_apart(operands)
    return mul_all(rest if prod(values) == 1 else [num(prod(values)), *rest])


def _product_rule(term: Term, slopes: Sequence[Term]) -> Term:
    factors = term.args
    return plus(*[times(*factors[:k], slope, *factors[k + 1 :]) for k, slope in enumerate(slopes)])


register(
    Operator(
        "mul",
        arity=None,
        domain=everywhere,
        on_rationals=lambda first=1, *others: prod(others, start=first),
        exact=_exact_product,
        enclosure=lambda *parts: reduce(ia.times, parts),
        continuation=lambda *parts: reduce(operator.mul, parts),
        derivative=_product_rule,
        differentiable=everywhere,
        continuous=everywhere,
        signs=lambda _, *parts: reduce(_signs_of_product, parts),
        whole_if=each_operand,
    )
)


def exact_quotient(top: Term, bottom: Term) -> Term:
    if top is ZERO or bottom is ONE:
        return top
    values, rest = _numbers_apart([top, bottom])
    return top / bottom if rest else num(values[0] / values[1])


def quotient_rule(term: Term, slopes: Sequence[Term]) -> Term:
    top, bottom = term.args
    first = over(slopes[0], bottom)
    return first if slopes[1] is ZERO else plus(first, -(times(top, slopes[1]) / bottom**2))


def _divisor_not_zero(_: Term, bottom: Term) -> list[Term]:
    return not_zero(bottom)


register(
    Operator(
        "div",
        arity=None,
        domain=_divisor_not_zero,
        on_rationals=lambda top, bottom: Fraction(top, bottom) if bottom else None,
        exact=lambda _, top, bottom: exact_quotient(top, bottom),
        enclosure=ia.quotient,
        continuation=operator.truediv,
        derivative=quotient_rule,
        differentiable=_divisor_not_zero,
        continuous=_divisor_not_zero,
        signs=lambda _, top, bottom: _signs_of_product(top, bottom),  # the kernel's x/0 is 0
    )
)


def _whole_exponent(exponent: Term) -> int | None:
    value = literal(exponent)
    return int(value) if value is not None and value.denominator == 1 else None


def _power_domain(base: Term, exponent: Term) -> list[Term]:
    if not positive(base):
        return []
    if (whole := _whole_exponent(exponent)) is not None:
        return [] if whole >= 0 else not_zero(base)
    if (value := literal(exponent)) is not None:
        return not_negative(base) if value > 0 else positive(base)
    at_zero, negative = both(eq(base, 0), ge(exponent, 0)), both(lt(base, 0), integer(exponent))
    return [either(gt(base, 0), at_zero, negative)]


def _only_integer(y: Interval) -> int | None:
    if y.low == y.high and y.low.is_integer() and abs(y.low) < arb(2) ** 4096:
        return int(y.low.unique_fmpz())
    return None


def _power_domain_holds(x: Interval, y: Interval) -> bool | None:
    if (whole := _only_integer(y)) is not None:
        return True if whole >= 0 or x.sign else False if x.sign == 0 else None
    if x.low > 0 or (x.low == 0 and y.low >= 0):
        return True
    somewhere = x.high > 0 or (x.high == 0 and y.high >= 0) or (x.low < 0 and ia.has_integer(y))
    return None if somewhere else False


def _enclose_power(x: Interval, y: Interval) -> Interval:
    if (whole := _only_integer(y)) is not None:
        return ia.whole_power(x, whole)
    if not (x.low < 0 and ia.has_integer(y)):  # a negative base needs a whole exponent
        return ia.real_power(x, y)
    size = ia.real_power(ia.absolute(x), y)
    return ia.hull(size, ia.negative(size))


def _rational_power(base: Rational, power: Rational) -> Rational | None:
    if power.denominator != 1 or bit_length(base) * abs(power.numerator) > _MOST_MULTIPLIED:
        return None
    if power >= 0:
        return base**power.numerator
    return Fraction(base) ** power.numerator if base else None


def _exact_power(exact: Exact, base: Term, exponent: Term) -> Term:
    whole = _whole_exponent(exponent)
    side = 1 if whole is not None and whole >= 0 else exact.compare(base, ZERO)  # any base will do
    if side == 0:
        return ZERO if exact.compare(exponent, ZERO) else ONE
    if side < 0:
        exponent = num(exact.floor(exponent))
    if base is ONE or exponent is ZERO:
        return ONE
    if exponent is ONE:
        return base
    if base.op == exponent.op == "num":
        value, power = base.value, exponent.value
        if bit_length(value) * abs(power.numerator) <= MAX_BITS and power.denominator <= 1000:
            degree = power.denominator
            top, bottom = value.numerator, value.denominator
            root = value if degree == 1 else Fraction(_root(top, degree), _root(bottom, degree))
            if root**degree == value:
                return num(root**power.numerator)
    return sqrt(base) if literal(exponent) == _HALF.value else base**exponent


def _root(n: int, degree: int) -> int:
    return int(fmpz(n).root(degree))


def _power_rule(term: Term, slopes: Sequence[Term]) -> Term:
    base, exponent = term.args
    if slopes[1] is not ZERO:
        inner = plus(times(slopes[1], log(base)), times(exponent, over(slopes[0], base)))
        return times(term, inner)
    power = literal(exponent)
    lower = exponent - 1 if power is None else power - 1
    return ZERO if power == 0 else times(exponent, base**lower, slopes[0])


def _power_differentiable(base: Term, exponent: Term) -> list[Term]:
    whole = _whole_exponent(exponent)
    return [gt(base, 0)] if whole is None else [] if whole >= 0 else not_zero(base)


def _power_continuous(base: Term, exponent: Term) -> list[Term]:
    if _whole_exponent(exponent) is not None:
        return _power_differentiable(base, exponent)
    return [either(gt(base, 0), both(ge(base, 0), gt(exponent, 0)))]  # 0**y jumps at y = 0


def _signs_of_power(term: Term, base: Signs, exponent: Signs) -> Signs:
    if base <= POSITIVE or (base <= NONNEGATIVE and exponent <= POSITIVE):
        return base
    whole = _whole_exponent(term.args[1])
    if whole and (whole > 0 or 0 not in base):
        return Signs(s if whole % 2 else abs(s) for s in base)
    return ANY


def _power_laws(a: Term, b: Term, c: Term) -> dict[str, Term]:
    below_one = both(lt(0, a), lt(a, 1))
    is_defined = either(gt(a, 0), both(eq(a, 0), ge(b, 0)), both(lt(a, 0), integer(b)))
    return {
        "power": given(gt(a, 0), eq(a**b, exp(b * log(a)))),
        "power edge": both(
            given(eq(b, 0), eq(a**b, 1)),
            given(eq(b, 1), eq(a**b, a)),
            given(both(eq(a, 0), gt(b, 0)), eq(a**b, 0)),
        ),
        "power sign": both(
            given(gt(a, 0), gt(a**b, 0)),
            given(eq(a, 1), eq(a**b, 1)),
            given(either(both(gt(a, 1), gt(b, 0)), both(below_one, lt(b, 0))), gt(a**b, 1)),
            given(either(both(gt(a, 1), lt(b, 0)), both(below_one, gt(b, 0))), lt(a**b, 1)),
        ),
        "power base": both(
            given(both(le(0, a), lt(a, b), gt(c, 0)), lt(a**c, b**c)),
            given(both(lt(0, a), lt(a, b), lt(c, 0)), gt(a**c, b**c)),
        ),
        "power step": given(both(eq(c, b + 1), is_defined), eq(a**c, a * a**b)),
        "power parity": given(
            both(lt(a, 0), integer(c)),
            both(
                given(eq(b, 2 * c), eq(a**b, (-a) ** b)),
                given(eq(b, 2 * c + 1), eq(a**b, -((-a) ** b))),
            ),
        ),
        "power whole": given(both(integer(a), integer(b), ge(b, 0)), integer(a**b)),
    }


register(
    Operator(
        "pow",
        arity=None,
        domain=_power_domain,
        domain_holds=_power_domain_holds,
        on_rationals=_rational_power,
        exact=_exact_power,
        enclosure=_enclose_power,
        continuation=lambda z, w: z**w if z.real > 0 else NAN,
        derivative=_power_rule,
        differentiable=_power_differentiable,
        continuous=_power_continuous,
        signs=_signs_of_power,
        whole_if=lambda base, power: (base, power) if (literal(power) or 0) > 0 else None,
        laws=_power_laws,
    )
)

register(
    Operator(
        "sqrt",
        arity=(1, 1),
        domain=not_negative,
        exact=lambda exact, u: _exact_power(exact, u, _HALF),
        enclosure=lambda x: ia.rising(arb.sqrt, x, arb(0)),
        continuation=lambda z: z.sqrt() if z.real > 0 else NAN,
        derivative=lambda term, slopes: slopes[0] / (2 * term),
        differentiable=positive,
        continuous=not_negative,
        trend=1,
        strictly=True,
        signs=lambda _, signs: signs if signs <= NONNEGATIVE else ANY,
    )
)
