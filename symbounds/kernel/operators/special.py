"""Functions that are not elementary."""

from functools import partial

from flint import arb

from symbounds.kernel import interval_arithmetic as ia
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.entry import Exact, Operator, register
from symbounds.kernel.operators.notation import both, either, eq, exp, ge, given, le, lt
from symbounds.kernel.terms import FALSE, ONE, ZERO, Term, literal, node, num

lambertw = partial(node, "lambertw")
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
