"""The Kullback-Leibler divergence kl(q, p) of two Bernoulli laws."""

from collections.abc import Sequence

from flint import arb

from symbounds.kernel import interval_arithmetic as ia
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.entry import Exact, Operator, register
from symbounds.kernel.operators.notation import both, eq, ge, given, gt, le, log, lt, plus, times
from symbounds.kernel.terms import ONE, ZERO, Term, literal, node


def in_logarithms(q: Term, p: Term) -> Term:
    """At q = 0 or 1 a logarithm in this has no meaning, but its factor is 0."""
    return q * log(q / p) + (1 - q) * log((1 - q) / (1 - p))


def _domain(q: Term, p: Term) -> list[Term]:
    return [ge(q, 0), le(q, 1), gt(p, 0), lt(p, 1)]


def _definition(q: Term, p: Term) -> Term | None:
    """Only for a plain number q, where it is known which logarithms have a meaning."""
    if (mean := literal(q)) is None:
        return None
    return -log(1 - p) if mean == 0 else -log(p) if mean == 1 else in_logarithms(q, p)


def _cases(q: Term, p: Term) -> list[tuple[list[Term], Term]]:
    inside = [gt(q, 0), lt(q, 1)]
    return [(inside, in_logarithms(q, p)), ([eq(q, 0)], -log(1 - p)), ([eq(q, 1)], -log(p))]


def _exact(exact: Exact, q: Term, p: Term) -> Term | None:
    if exact.compare(q, p) == 0:
        return ZERO
    end = next((end for end in (ZERO, ONE) if exact.compare(q, end) == 0), None)
    return in_logarithms(q, p) if end is None else _definition(end, p)


def _at(q: arb, p: arb) -> Interval:
    first = q * (q / p).log() if q > 0 else arb(0)
    second = (1 - q) * ((-q).log1p() - (-p).log1p()) if q < 1 else arb(0)
    return ia.around(first + second)


def _enclose(q: Interval, p: Interval) -> Interval:
    """It is 0 where q = p, and grows as either moves away from the other."""
    q, p = (Interval(max(x.low, arb(0)), min(x.high, arb(1))) for x in (q, p))
    apart = _at(q.high, p.low), _at(q.low, p.high)
    least = apart[0].low if q.high < p.low else apart[1].low if q.low > p.high else arb(0)
    return Interval(max(least, arb(0)), max(corner.high for corner in apart))


def _slope(term: Term, slopes: Sequence[Term]) -> Term:
    q, p = term.args
    in_q, in_p = log(q / p) - log((1 - q) / (1 - p)), (p - q) / (p * (1 - p))
    return plus(times(slopes[0], in_q), times(slopes[1], in_p))


def _differentiable(q: Term, p: Term) -> list[Term]:
    return [gt(q, 0), lt(q, 1), gt(p, 0), lt(p, 1)] if q.free else _domain(q, p)


def _laws(a: Term, b: Term, _: Term) -> dict[str, Term]:
    return {"kl": given(both(*_domain(a, b)), eq(node("kl", a, b), in_logarithms(a, b)))}


register(
    Operator(
        "kl",
        arity=(2, 2),
        domain=_domain,
        exact=_exact,
        enclosure=_enclose,
        definition=_definition,
        cases=_cases,
        derivative=_slope,
        differentiable=_differentiable,
        continuous=_domain,
        laws=_laws,
    )
)
