"""Functions that are not elementary."""

from fractions import Fraction
from functools import partial

from flint import acb, arb

from symbounds.kernel import interval_arithmetic as ia
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.entry import (
    POSITIVE,
    Envelope,
    Exact,
    Growth,
    Operator,
    chain_rule,
    everywhere,
    register,
    sign_of_operand,
    special_values,
)
from symbounds.kernel.operators.notation import (
    both,
    either,
    eq,
    exp,
    ge,
    given,
    gt,
    keeps_order,
    le,
    lt,
    sqrt,
)
from symbounds.kernel.terms import FALSE, ONE, PI, ZERO, Term, literal, node, num

lambertw, erf = partial(node, "lambertw"), partial(node, "erf")
_BRANCH_POINT = -exp(-1)


def _lambert_domain(u: Term, branch: Term = ZERO) -> list[Term]:
    if literal(branch) in (0, -1):
        return [ge(u, _BRANCH_POINT), *([lt(u, 0)] if literal(branch) else [])]
    return [ge(u, _BRANCH_POINT), either(eq(branch, 0), both(eq(branch, -1), lt(u, 0)))]


def _lambert_continuous(u: Term, branch: Term = ZERO) -> list[Term]:
    return _lambert_domain(u, branch) if literal(branch) is not None else [FALSE]


def _exact_lambert(exact: Exact, u: Term, branch: Term = ZERO) -> Term:
    if exact.compare(u, _BRANCH_POINT) == 0:
        return num(-1)
    lower = exact.compare(branch, ZERO) < 0
    term = lambertw(u, -1) if lower else lambertw(u)
    guess = exact.nearby(term)
    if guess is not None and (guess < -1) == lower and exact.is_tie(guess * exp(guess) - u):
        return num(guess)
    return term


def _enclose_lambert(x: Interval, branch: Interval | None = None) -> Interval:
    """Arb answers nan off the branch and close to its end, where -1 is a valid bound."""
    lower = branch is not None and branch.high < 0
    if branch is not None and branch.low < 0 and not lower:
        return ia.WHOLE
    at_low, at_high = (end.lambertw(-lower) if end.is_finite() else arb.nan() for end in x)
    if lower:
        return Interval(ia.down(at_high), min(ia.up(at_low), arb(-1)))
    high = ia.up(at_high) if at_high.is_finite() or x.high > 0 else arb(0)
    return Interval(max(ia.down(at_low), arb(-1)), high)


def _lambert_laws(a: Term, *_: Term) -> dict[str, Term]:
    upper, lower, start = lambertw(a), lambertw(a, -ONE), -exp(-ONE)
    return {
        "lambertw": given(ge(a, start), both(eq(upper * exp(upper), a), ge(upper, -ONE))),
        "lambertw 0": either(eq(lambertw(a, 0), upper), lt(a, start)),
        "lambertw -1": given(
            both(le(start, a), lt(a, 0)), both(eq(lower * exp(lower), a), le(lower, -ONE))
        ),
    }


register(
    Operator(
        "lambertw",
        arity=(1, 2),
        domain=_lambert_domain,
        exact=_exact_lambert,
        enclosure=_enclose_lambert,
        continuous=_lambert_continuous,
        laws=_lambert_laws,
    )
)


def _erf_far_out(u: Term, side: int, theta: Term) -> Term:
    return side - exp(-(u**2)) / (u * sqrt(PI)) * (1 - 1 / (2 * u**2) + theta / u**4)


def _erf_laws(a: Term, b: Term, _: Term) -> dict[str, Term]:
    return {
        "erf range": both(lt(-1, erf(a)), lt(erf(a), 1)),
        "erf sign": both(
            given(lt(a, 0), lt(erf(a), 0)),
            given(eq(a, 0), eq(erf(a), 0)),
            given(gt(a, 0), gt(erf(a), 0)),
        ),
        "erf order": keeps_order(erf, a, b),
    }


register(
    Operator(
        "erf",
        arity=(1, 1),
        domain=everywhere,
        exact=special_values({ZERO: ZERO}),
        enclosure=lambda x: ia.rising(arb.erf, x, arb(-1), arb(1)),
        continuation=acb.erf,
        asymptote=_erf_far_out,
        derivative=chain_rule(lambda u: 2 * exp(-(u**2)) / sqrt(PI)),
        differentiable=everywhere,
        continuous=everywhere,
        trend=1,
        strictly=True,
        parity=-1,
        signs=sign_of_operand,
        growth=Growth.BOUNDED,
        laws=_erf_laws,
    )
)


def _enclose_erfc(x: Interval) -> Interval:
    return ia.rising(lambda end: (-end).erfc(), ia.negative(x), arb(0), arb(2))


def _mills(u: Term) -> list[Envelope]:
    """For erfc. The ratio rises from 0.4275 at u = 1 towards 1/sqrt(pi)."""
    return [Envelope([ge(u, 1)], Fraction(2, 5), Fraction(3, 5), exp(-(u**2)) / u)]


def _left_tail(u: Term) -> list[Envelope]:
    """For Phi. The ratio rises from 0.2615 at u = -1 towards 1/sqrt(2*pi)."""
    return [Envelope([le(u, -1)], Fraction(1, 4), Fraction(2, 5), exp(-(u**2) / 2) / -u)]


def _enclose_normal(x: Interval) -> Interval:
    """By erfc, which keeps its digits far out in the left tail."""
    return ia.rising(lambda end: (-end / arb(2).sqrt()).erfc() / 2, x, arb(0), arb(1))


register(
    Operator(
        "erfc",
        arity=(1, 1),
        domain=everywhere,
        exact=special_values({ZERO: ONE}),
        enclosure=_enclose_erfc,
        continuation=acb.erfc,
        envelopes=_mills,
        definition=lambda u: 1 - erf(u),
        derivative=chain_rule(lambda u: -2 * exp(-(u**2)) / sqrt(PI)),
        differentiable=everywhere,
        continuous=everywhere,
        trend=-1,
        strictly=True,
        signs=lambda *_: POSITIVE,
        growth=Growth.BOUNDED,
        laws=lambda a, *_: {"erfc": eq(node("erfc", a), 1 - erf(a))},
    )
)

register(
    Operator(
        "Phi",
        arity=(1, 1),
        domain=everywhere,
        exact=special_values({ZERO: num(Fraction(1, 2))}),
        enclosure=_enclose_normal,
        envelopes=_left_tail,
        definition=lambda u: (1 + erf(u / sqrt(2))) / 2,
        derivative=chain_rule(lambda u: exp(-(u**2) / 2) / sqrt(2 * PI)),
        differentiable=everywhere,
        continuous=everywhere,
        trend=1,
        strictly=True,
        signs=lambda *_: POSITIVE,
        growth=Growth.BOUNDED,
        laws=lambda a, *_: {"Phi": eq(node("Phi", a), (1 + erf(a / sqrt(2))) / 2)},
    )
)
