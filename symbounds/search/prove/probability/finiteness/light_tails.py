"""A normal or sub-Gaussian value has all moments, and so has its exponential."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from symbounds.kernel.binding import body_at
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability import moments
from symbounds.kernel.probability.moments import moment
from symbounds.kernel.terms import ONE, ZERO, Term, mul_all, node, num
from symbounds.search.prove.probability.distributions.stated import combination, laws_of
from symbounds.search.prove.probability.finiteness.context import MomentSearch

_LAWS, _HIGHEST = ("normal", "subgaussian"), 8


def from_light_tails(
    search: MomentSearch, term: Term, enough: Fraction
) -> Iterator[Theorem | None]:
    """Moments that are not conditional."""
    order = min(ceil(1 / enough), _HIGHEST) if enough else _HIGHEST
    growth = Fraction(1, order)
    if term.op != "exp":
        if any(laws_of(search.prover, term, *_LAWS)):
            yield search.between(term, ZERO, -node("exp", -term), node("exp", term), growth)
        return
    for multiple in laws_of(search.prover, term.args[0], *_LAWS):
        known = multiple.at(num(order), 1)
        bound = node("mul", node("exp", order * multiple.shift), known.goal.claim.args[0])
        growths = [Fraction(0), Fraction(1)]
        top = search.by(
            moments.moment_from_operands, moment(bound, 1, ZERO), growths, known=[known]
        )
        power = moment(term**order, 1, ZERO)
        whole = top and search.by(moments.moment_between, power, bound, bound, known=[top])
        claim = moment(term, growth, ZERO)
        yield whole and search.by(moments.moment_of_root, claim, num(order), known=[whole])
    parts, shift = combination(search.prover, term.args[0])
    factors = [_exponential(search, c, part) for part, c in parts.items()]
    if len(factors) > 1 or any(factor.op != "exp" for factor in factors):
        product = mul_all([node("exp", shift), *factors])
        is_above = any(part.op in ("sup", "abs") for part in parts)
        yield search.between(term, ZERO, ZERO if is_above else product, product, growth)


def _exponential(search: MomentSearch, rate: Term, part: Term) -> Term:
    """exp(rate*part) or a bound on it, in terms of the values inside the part."""
    if part.op == "abs":
        return node("exp", rate * part.args[0]) + node("exp", -rate * part.args[0])
    if part.op not in ("sum", "sup") or len(part.args) != 4:
        return node("exp", part if rate is ONE else rate * part)
    index = search.prover.fresh(part.args[1], rate, part)
    each = node("exp", rate * body_at(part, index))
    return node("product" if part.op == "sum" else "sum", each, index, *part.args[2:])
