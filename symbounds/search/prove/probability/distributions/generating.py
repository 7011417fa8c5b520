"""The moment generating function of combinations of normal, sub-Gaussian or bounded values."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from symbounds.kernel.binding import body_at
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import expect, meaning, plain, within
from symbounds.kernel.terms import ONE, ZERO, Term, fact, node, var
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.distributions.stated import (
    Multiple,
    combination,
    combined,
    laws_of,
)
from symbounds.search.prove.probability.forward import in_a_row
from symbounds.search.prove.probability.lemma_selection import sign_of
from symbounds.search.prove.probability.moments import ends_of, hoeffding, lemma_at
from symbounds.search.prove.probability.prover import ROUTINE, SIDE, Prover
from symbounds.search.prove.probability.shapes import swap_parts
from symbounds.syntax.text.reader import parse

_CONVEX = parse(
    "ForAll(implies(0 < p < 1, exp(p*x + (1 - p)*y) <= p*exp(x) + (1 - p)*exp(y)), x, y, p)"
)


class Profile(NamedTuple):
    """``at(rate)`` proves that E[exp(rate*term)] is at most, or equal to, that of a normal law."""

    op: str
    mean: Term
    variance: Term
    at: Callable[[Term], Theorem | None]

    def value(self, rate: Term) -> Term:
        return node("exp", rate * self.mean + rate**2 * self.variance / 2)


def tilted(rate: Term, term: Term) -> Term:
    return expect(node("exp", rate * term))


def _profile(
    prover: Prover,
    term: Term,
    moments: tuple[str, Term, Term],
    core: Callable[[Term], Theorem | None],
) -> Profile:
    """``core(rate)`` is that relation, up to rearranging each side."""
    op, mean, variance = moments

    def at(rate: Term) -> Theorem | None:
        middle = core(rate)
        if middle is None:
            return None
        left, right = middle.goal.claim.args
        first = prover.rearranged(node("eq", tilted(rate, term), left))
        last = node("eq", right, found.value(rate))
        return in_a_row(first, middle, prover.rearranged(last) or from_lemmas(prover, last, []))

    found = Profile(op, prover.normal(mean), prover.normal(variance), at)
    return found


def scaled(prover: Prover, factor: Term, relation: Theorem | None) -> Theorem | None:
    """Both sides times a factor that is plainly not negative."""
    if relation is None or prover.normal(factor) is ONE:
        return relation
    claim = relation.goal.claim
    return from_lemmas(prover, claim.with_args(factor * side for side in claim.args), [relation])


def _of_multiple(prover: Prover, term: Term, multiple: Multiple) -> Profile:
    law, factor, shift = multiple.law.goal.claim, multiple.factor, multiple.shift
    op, mean = ("eq", law.args[1]) if law.value == "normal" else ("le", ZERO)
    return _profile(
        prover,
        term,
        (op, factor * mean + shift, factor**2 * law.args[-1]),
        lambda rate: scaled(prover, node("exp", rate * shift), multiple.at(rate, 0)),
    )


def _of_image(prover: Prover, term: Term, inner: Profile, factor: Term, shift: Term) -> Profile:
    return _profile(
        prover,
        term,
        (inner.op, factor * inner.mean + shift, factor**2 * inner.variance),
        lambda rate: scaled(
            prover, node("exp", rate * shift), inner.at(rate if factor is ONE else rate * factor)
        ),
    )


def over_a_sum(prover: Prover, total: Term, index: Term, each: Theorem | None) -> Theorem | None:
    """From a relation of E[f(term)] at each index, that of the mean of the product."""
    if each is None:
        return None
    scope, claim = (index, *total.args[2:]), each.goal.claim
    universal = node("forall", claim, *scope)
    each = forward.generalised(universal, index, forward.discharged(within(*scope), each))
    context = prover.knowing([each], pinned=True)
    products = [node("product", side, *scope) for side in claim.args]
    if claim.op == "eq":
        order = context.detach(context.law("congruence", *products), SIDE)
    else:
        order = context.detach(context.law("product_order", *products), SIDE)
        order = order and forward.restated(order, order.goal.claim.args[1])
    factors = node("product", claim.args[0].args[0], *scope)
    return order and in_a_row(prover.law("mean_of_product", factors), order)


def _of_sum(prover: Prover, total: Term) -> Profile | None:
    index = prover.fresh(total.args[1], total)
    scope = (index, *total.args[2:])
    if not prover.prove(fact("independent", node("seq", *total.args)), ROUTINE):
        prover.run.missing.append(fact("independent", node("seq", *total.args)))
        return None
    inner = profile_of(prover.supposing(within(*scope)), body_at(total, index))
    if inner is None:
        return None
    mean, variance = (node("sum", part, *scope) for part in (inner.mean, inner.variance))
    return _profile(
        prover,
        total,
        (inner.op, mean, variance),
        lambda rate: over_a_sum(prover, total, index, inner.at(rate)),
    )


def _of_bounded(prover: Prover, part: Term) -> Profile | None:
    low, high = ends_of(prover, part)
    if low is None or high is None:
        return None

    mean, (least, most) = expect(part), ends_of(prover, expect(part))
    known = prover.prove(node("eq", mean, least), ROUTINE) if least and least is most else None
    centre, variance = known.goal.claim.args[1] if known else mean, (high - low) ** 2 / 4

    def core(rate: Term) -> Theorem | None:
        lemma = scaled(prover, node("exp", rate * mean), hoeffding(prover, part, rate, (low, high)))
        if lemma is None or known is None:
            return lemma
        top = lemma.goal.claim.args[1]
        stated = node("eq", top, swap_parts(top, {mean: centre}))
        return in_a_row(lemma, from_lemmas(prover, stated, [known]))

    return _profile(prover, part, ("le", centre, variance), core)


def _of_pair(prover: Prover, first: Term, second: Term) -> Profile | None:
    one = profile_of(prover, first)
    other = one and profile_of(prover, second)
    if one is None or other is None:
        return None
    if not prover.prove(fact("independent", first, second), ROUTINE):
        return _of_dependent(prover, (first, second), (one, other))
    op = "eq" if one.op == other.op == "eq" else "le"

    def core(rate: Term) -> Theorem | None:
        lemmas = [one.at(rate), other.at(rate)]
        if lemmas[0] is None or lemmas[1] is None:
            return None
        (a, b), (c, d) = (lemma.goal.claim.args for lemma in lemmas if lemma)
        lemmas += [sign_of(prover, a), sign_of(prover, c)]
        return from_lemmas(prover, node(op, a * c, b * d), list(filter(None, lemmas)))

    moments = (op, one.mean + other.mean, one.variance + other.variance)
    return _profile(prover, first + second, moments, core)


def _of_dependent(
    prover: Prover, terms: tuple[Term, Term], profiles: tuple[Profile, Profile]
) -> Profile | None:
    """The deviations add, since exp is convex."""
    signs = prover.all([node("gt", profile.variance, 0) for profile in profiles], SIDE)
    if signs is None:
        return None
    sizes = [node("sqrt", profile.variance) for profile in profiles]
    whole, mean = sizes[0] + sizes[1], profiles[0].mean + profiles[1].mean
    weights = (sizes[0] / whole, 1 - sizes[0] / whole)
    context = prover.knowing(signs, pinned=True)

    def core(rate: Term) -> Theorem | None:
        top = node("exp", rate**2 * whole**2 / 2)
        rates = [rate * whole / size for size in sizes]
        centred = [r * (t - p.mean) for r, t, p in zip(rates, terms, profiles, strict=True)]
        bounds = []
        for r, exponent, profile in zip(rates, centred, profiles, strict=True):
            lemma = scaled(context, node("exp", -r * profile.mean), profile.at(r))
            claim = node("le", expect(node("exp", exponent)), top)
            bounds.append(lemma and from_lemmas(context, claim, [lemma]))
        chord = lemma_at(context, _CONVEX, weights[0], *centred[::-1])
        if chord is None or not all(bounds):
            return None
        exact = node("exp", rate * (terms[0] + terms[1] - mean))
        below = from_lemmas(context, node("le", exact, chord.goal.claim.args[1]), [chord])
        gap = expect(chord.goal.claim.args[1] - exact)
        averaged = below and context.knowing([below], True).law("mean_sign", node("ge", gap, 0))
        means = [expect(node("exp", exponent)) for exponent in centred]
        mixed = weights[0] * means[0] + weights[1] * means[1]
        lemma = averaged and in_a_row(
            context.rearranged(node("le", expect(exact), mixed), [averaged]),
            from_lemmas(context, node("le", mixed, top), list(filter(None, bounds))),
        )
        return scaled(context, node("exp", rate * mean), lemma)

    return _profile(context, terms[0] + terms[1], ("le", mean, whole**2), core)


def _candidates(prover: Prover, term: Term) -> Iterator[Profile | None]:
    for multiple in laws_of(prover, term, "normal", "subgaussian"):
        yield _of_multiple(prover, term, multiple)
    parts, shift = combination(prover, term)
    if not parts:
        return
    (part, factor), *others = parts.items()
    if others:
        inner, factor = _of_pair(prover, combined({part: factor}), combined(dict(others))), ONE
    else:
        inner = _of_sum(prover, part) if part.op == "sum" else _of_bounded(prover, part)
    yield inner and _of_image(prover, term, inner, factor, shift)


def profile_of(prover: Prover, term: Term) -> Profile | None:
    return next(filter(None, _candidates(prover.sure, term)), None)


def as_law(prover: Prover, term: Term, profile: Profile) -> Theorem | None:
    """That the term is normal, or that it is sub-Gaussian about its mean."""
    law = fact("normal", term, profile.mean, profile.variance)
    if profile.op != "eq":
        centred = term if profile.mean is ZERO else term - profile.mean
        law = fact("subgaussian", centred, profile.variance)
    return prover.prove(law, SIDE)


def by_generating_function(prover: Prover, law: Term, thorough: bool) -> Theorem | None:
    """A claim normal(...) or subgaussian(...), from the profile of its value."""
    profile = profile_of(prover, law.args[0])
    if profile is None or (law.value == "normal" and profile.op != "eq"):
        return None
    definition, rate = plain(meaning(law)), prover.fresh(var("s"), law)
    op, mean = ("eq", law.args[1]) if law.value == "normal" else ("le", ZERO)
    wanted = [node("eq", profile.mean, mean), node(op, profile.variance, law.args[-1])]
    found = [
        prover.rearranged(w) or prover.prove(w, SIDE._replace(thorough=thorough)) for w in wanted
    ]
    lemma = profile.at(rate) if all(found) else None
    bound, finite = definition.args
    if lemma is None:
        return None
    top = body_at(bound, rate).args[1]
    exponents = node(op, profile.value(rate).args[0], top.args[0])
    inside = from_lemmas(prover, exponents, list(filter(None, found)))
    last = inside and from_lemmas(prover, node(op, profile.value(rate), top), [inside])
    each, moments = in_a_row(lemma, last), prover.prove(finite, SIDE)
    if each is None or moments is None:
        return None
    parts = [forward.generalised(bound, rate, each), moments]
    return forward.restated(forward.joined(definition, parts), law)
