"""The Gamma function, its logarithmic derivative, and the counts that it extends."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from flint import acb, arb, ctx, fmpz

from symbounds.kernel import interval_arithmetic as ia
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.arithmetic import MAX_BITS
from symbounds.kernel.operators.entry import (
    ANY,
    POSITIVE,
    Envelope,
    Exact,
    Operator,
    Rational,
    chain_rule,
    register,
)
from symbounds.kernel.operators.notation import (
    both,
    either,
    eq,
    exp,
    given,
    gt,
    integer,
    le,
    log,
    lt,
    not_negative,
    positive,
    sqrt,
    whole,
)
from symbounds.kernel.terms import PI, ZERO, Term, literal, mul_all, node, num

gamma, digamma, factorial, binomial = (
    partial(node, op) for op in ("Gamma", "digamma", "factorial", "binomial")
)
_MOST_STEPS = 500  # of the recurrence, in an exact value
_MOST_FACTORS = 8  # of a binomial that is written as a polynomial
_NONNEGATIVE = Interval(arb(0), arb.pos_inf())


def _off_the_poles(u: Term) -> list[Term]:
    return [either(gt(u, 0), node("not", integer(u)))] if positive(u) else []


def _rational_factorial(n: Rational) -> int | None:
    if n.denominator != 1 or n < 0 or n * n.numerator.bit_length() > MAX_BITS:
        return None
    return int(fmpz.fac_ui(int(n)))


def _exact_gamma(_: Exact, u: Term) -> Term | None:
    """A rational multiple of its value between 0 and 1, so that the recurrence shows as a tie."""
    if u.op != "num":
        return None
    if (count := _rational_factorial(u.value - 1)) is not None:
        return num(count)
    steps, start = divmod(u.value, 1)
    if not start or abs(steps) > _MOST_STEPS or abs(steps) * start.denominator.bit_length() > 5000:
        return None
    factor = Fraction(1)
    for k in range(min(steps, 0), max(steps, 0)):
        factor *= start + k
    base = sqrt(PI) if start == Fraction(1, 2) else gamma(start)
    return num(factor if steps > 0 else 1 / factor) * base if steps else base


def _at_end(function: Callable[[arb], arb], end: arb) -> Interval:
    return ia.around(function(end)) if end.is_finite() else ia.WHOLE


def _enclose_gamma(x: Interval) -> Interval:
    if x.low == x.high:
        return _at_end(arb.gamma, x.low)
    if x.low < 0:
        return ia.around(x.low.union(x.high).gamma()) if x.is_finite else ia.WHOLE
    first, last = (_at_end(arb.gamma, end) for end in x)
    # It is convex here, and turns between 1.4616 and 1.4617, at a value above 0.8856.
    least = ia.number(Fraction(8856, 10_000)).low
    if x.low > ia.number(Fraction(14_617, 10_000)).high:
        least = max(least, first.low)
    elif x.high < ia.number(Fraction(14_616, 10_000)).low:
        least = max(least, last.low)
    elif x.is_finite:
        least = max(least, ia.down(x.low.union(x.high).gamma()))
    return Interval(least, max(first.high, last.high))


def _stirling(u: Term) -> Iterator[Envelope]:
    """The factor is sqrt(2*pi) times the exponential of at most 1/12."""
    scale = exp(u * (log(u) - 1)) / sqrt(u)
    yield Envelope([le(1, u)], Fraction(5, 2), Fraction(11, 4), scale)


def _log_stirling(u: Term) -> Term:
    return (u - Fraction(1, 2)) * log(u) - u + log(2 * PI) / 2


def _gamma_far_out(u: Term, side: int, theta: Term) -> Term | None:
    return exp(_log_stirling(u) + 1 / (12 * u) + theta / u**3) if side > 0 else None


def _gamma_laws(a: Term, b: Term, _: Term) -> dict[str, Term]:
    error = log(gamma(a)) - _log_stirling(a)
    return {
        "Gamma sign": given(gt(a, 0), gt(gamma(a), 0)),
        "Gamma step": given(both(*_off_the_poles(a), eq(b, a + 1)), eq(gamma(b), a * gamma(a))),
        "Gamma Stirling": given(
            gt(a, 0),
            both(lt(0, error), lt(1 / (12 * a) - 1 / (360 * a**3), error), lt(error, 1 / (12 * a))),
        ),
    }


register(
    Operator(
        "Gamma",
        arity=(1, 1),
        domain=_off_the_poles,
        on_rationals=lambda u: _rational_factorial(u - 1),
        exact=_exact_gamma,
        enclosure=_enclose_gamma,
        continuation=acb.gamma,
        asymptote=_gamma_far_out,
        envelopes=_stirling,
        recurrence=lambda u: (u * gamma(u), gamma(u + 1) / u),
        derivative=chain_rule(lambda u: gamma(u) * digamma(u)),
        differentiable=_off_the_poles,
        continuous=_off_the_poles,
        signs=lambda _, signs: POSITIVE if signs <= POSITIVE else ANY,
        laws=_gamma_laws,
    )
)


def _enclose_digamma(x: Interval) -> Interval:
    """It rises between its poles."""
    has_pole = x.low < 0 and ia.has_integer(Interval(x.low, min(x.high, arb(0))))
    return ia.WHOLE if has_pole else ia.rising(arb.digamma, x)


def _digamma_laws(a: Term, b: Term, _: Term) -> dict[str, Term]:
    error = log(a) - 1 / (2 * a) - digamma(a)
    most = 1 / (12 * a**2)
    return {
        "digamma step": given(
            both(*_off_the_poles(a), eq(b, a + 1)), eq(digamma(b), digamma(a) + 1 / a)
        ),
        "digamma order": given(both(lt(0, a), lt(a, b)), lt(digamma(a), digamma(b))),
        "digamma Stirling": given(
            gt(a, 0), both(lt(0, error), lt(most - 1 / (120 * a**4), error), lt(error, most))
        ),
    }


register(
    Operator(
        "digamma",
        arity=(1, 1),
        domain=_off_the_poles,
        enclosure=_enclose_digamma,
        recurrence=lambda u: (digamma(u) + 1 / u, digamma(u + 1) - 1 / u),
        continuous=_off_the_poles,
        laws=_digamma_laws,
    )
)


def is_count(n: Term) -> list[Term]:
    return [*whole(n), *not_negative(n)]


def whole_members(x: Interval) -> Interval:
    return Interval(ia.down(x.low.ceil()), ia.up(x.high.floor()))


def _enclose_factorial(n: Interval) -> Interval:
    low, high = whole_members(n)
    return ia.rising(lambda end: (end + 1).gamma(), Interval(max(low, arb(0)), high), arb(1))


def _exact_count(count: Callable[..., int | None]) -> Callable[..., Term | None]:
    def value(exact: Exact, *operands: Term) -> Term | None:
        numbers = list(map(exact.floor, operands))
        return None if (found := count(*numbers)) is None else num(found)

    return value


def _factorial_laws(a: Term, b: Term, c: Term) -> dict[str, Term]:
    value, count = factorial(a), both(*is_count(a))
    summand, is_halved = b**a / value, both(count, integer(c))  # of a series with none negative
    return {
        "factorial": given(count, both(eq(value, gamma(a + 1)), le(1, value), integer(value))),
        "exp series": given(both(count, le(0, b)), le(summand, exp(b))),
        "cosh series": given(both(is_halved, eq(a, 2 * c)), le(summand, node("cosh", b))),
        "sinh series": given(
            both(is_halved, eq(a, 2 * c + 1), le(0, b)), le(summand, node("sinh", b))
        ),
    }


register(
    Operator(
        "factorial",
        arity=(1, 1),
        domain=is_count,
        on_rationals=_rational_factorial,
        exact=_exact_count(_rational_factorial),
        enclosure=_enclose_factorial,
        definition=lambda n: gamma(n + 1),
        trend=1,
        laws=_factorial_laws,
    )
)


def _rational_binomial(n: Rational, k: Rational) -> int | None:
    if n.denominator != 1 or k.denominator != 1 or n < 0:
        return None
    top, fewer = int(n), int(min(k, n - k))
    if fewer < 0:
        return 0
    if min(top, fewer * top.bit_length()) > MAX_BITS:
        return None
    return int(fmpz(top - fewer + 1).rising(fewer) // fmpz.fac_ui(fewer))


def _binomial_at(n: arb, k: arb) -> Interval:
    """At two whole numbers. The logarithms cancel, so they are worked out with more digits."""
    if not (n.is_finite() and k.is_finite() and abs(n) < arb(2) ** 4096):
        return _NONNEGATIVE
    if k < 0 or k > n:
        return ia.number(0)
    top, bottom = int(n.unique_fmpz()), int(k.unique_fmpz())
    if min(bottom, top - bottom) < 64 and (count := _rational_binomial(top, bottom)):
        return ia.number(count)
    with ia.precision(ctx.prec + 2 * top.bit_length()):
        logs = [arb(m + 1).lgamma() for m in (top, bottom, top - bottom)]
        value = (logs[0] - logs[1] - logs[2]).exp()
    return Interval(max(ia.down(value), arb(1)), ia.up(value))


def _enclose_binomial(n: Interval, k: Interval) -> Interval:
    """It never falls with n. In k it rises as far as floor(n/2), and then falls."""
    n, k = whole_members(n), whole_members(k)
    least = min(_binomial_at(max(n.low, arb(0)), end).low for end in k)
    if not abs(n.high) < arb(2) ** 4096:
        return Interval(least, arb.pos_inf())
    middle = arb(n.high.unique_fmpz() // 2)
    return Interval(least, _binomial_at(n.high, max(k.low, min(middle, k.high))).high)


def _binomial_cases(n: Term, k: Term) -> Iterator[tuple[list[Term], Term]]:
    if (count := literal(k)) is not None and count in range(_MOST_FACTORS + 1):
        yield [], mul_all(n - j for j in range(int(count))) / factorial(k)
    yield [le(0, k), le(k, n)], gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1))
    yield [lt(k, 0)], ZERO
    yield [gt(k, n)], ZERO


def _by_its_power(n: Term, k: Term) -> Iterator[Envelope]:
    """Each of the k factors of n*(n - 1)*... lies between n/2 and n."""
    if (count := literal(k)) is not None and 0 <= count <= MAX_BITS and count.denominator == 1:
        yield Envelope(
            [le(2 * k, n)], Fraction(1, 2) ** int(count), Fraction(1), n**k / factorial(k)
        )
    yield Envelope([], Fraction(0), Fraction(1), num(2) ** n)


def _binomial_laws(a: Term, b: Term, _: Term) -> dict[str, Term]:
    value, is_defined = binomial(a, b), both(*is_count(a), integer(b))
    inside = both(le(0, b), le(b, a))
    return {
        "binomial range": given(
            is_defined,
            both(
                integer(value),
                given(inside, le(1, value)),
                given(either(lt(b, 0), gt(b, a)), eq(value, 0)),
                given(either(eq(b, 0), eq(b, a)), eq(value, 1)),
            ),
        ),
    }


register(
    Operator(
        "binomial",
        arity=(2, 2),
        domain=lambda n, k: [*is_count(n), *whole(k)],
        on_rationals=_rational_binomial,
        exact=_exact_count(_rational_binomial),
        enclosure=_enclose_binomial,
        envelopes=_by_its_power,
        cases=_binomial_cases,
        laws=_binomial_laws,
    )
)
