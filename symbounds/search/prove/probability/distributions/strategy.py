"""Put the value or a bound for each mean of a claim that a named law speaks of."""

from collections.abc import Iterator

from symbounds.kernel.binding import canonical
from symbounds.kernel.core import Theorem
from symbounds.kernel.terms import RELATIONS, Term, literal, negate, node
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.distributions.bounds import (
    probability,
    two_moments,
    upper_bounds,
)
from symbounds.search.prove.probability.distributions.generating import profile_of
from symbounds.search.prove.probability.distributions.stated import is_light_tailed
from symbounds.search.prove.probability.distributions.values import arguments, exact_value
from symbounds.search.prove.probability.forward import as_changes
from symbounds.search.prove.probability.lemma_selection import settle
from symbounds.search.prove.probability.prover import SIDE, Effort, Prover
from symbounds.search.prove.probability.shapes import (
    ORDER,
    parts_of,
    plain_means,
    polarities,
    swap_parts,
)


def _averages(formula: Term) -> list[Term]:
    sums = [total for total in parts_of([formula], "sum") if plain_means(total.args[0])]
    return [*plain_means(formula), *sums]


def _with(prover: Prover, claim: Term, lemmas: list[Theorem], effort: Effort) -> Theorem | None:
    """The claim, with the right side of each lemma for its left."""
    rest = swap_parts(claim, as_changes(lemmas))
    if rest is claim:
        return None
    # What is left has fewer means, so it may have the same effort. Near the top it gets calculus.
    further = effort._replace(thorough=True) if rest.is_real and effort.level <= 1 else effort
    theorem = prover.prove(rest, further)
    return theorem and from_lemmas(prover, claim, [theorem, *lemmas])


def _bounded(prover: Prover, claim: Term, effort: Effort) -> Iterator[Theorem | None]:
    for mean, sign in dict.fromkeys(polarities(claim)) if claim.op in ORDER else ():
        if mean not in plain_means(claim):
            continue
        if sign < 0:
            for lemma in filter(None, upper_bounds(prover.sure, mean)):
                yield _with(prover, claim, [lemma], effort)
        elif mean.args[0].op == "indicator":
            opposite = probability(negate(mean.args[0].args[0]))
            for other in filter(None, upper_bounds(prover.sure, opposite)):
                below = node("ge", mean, 1 - other.goal.claim.args[1])
                if found := from_lemmas(prover, below, [other]):
                    yield _with(prover, claim, [found], effort)


def _exactly(prover: Prover, claim: Term, effort: Effort) -> Iterator[Theorem | None]:
    """As it is written; or with its means taken apart, for those of several values."""
    for form in dict.fromkeys([claim, claim.with_args(map(prover.normal, claim.args))]):
        equations = list(filter(None, (exact_value(prover.sure, mean) for mean in _averages(form))))
        theorem = _with(prover, form, equations, effort)
        yield theorem and prover.rearranged(claim, [theorem])


def _by_two_moments(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    means = [
        m for m in plain_means(prover.normal(claim)) if m.args[0].op not in ("indicator", "exp")
    ]
    values = [
        next(arguments(m.args[0])) for m in [*plain_means(claim), *means] if m.args[0].is_random
    ]
    lemmas = []
    for value in dict.fromkeys(values) if means else ():
        if is_light_tailed(prover, value) and (profile := profile_of(prover, value)):
            lemmas += two_moments(prover.sure, value, profile)
    for mean in means if lemmas else ():
        if mean.args[0].op == "abs":
            square = node("le", mean**2, mean.with_args([mean.args[0].args[0] ** 2]))
            lemmas += filter(None, [Prover(prover.run).prove(square, SIDE._replace(level=2))])
    lemmas = [lemma for lemma in lemmas if not prover.recall(canonical(lemma.goal.claim))]
    if not lemmas:
        return None
    force = Force.THOROUGH if effort.thorough else Force.QUICK
    return from_lemmas(prover, claim, lemmas, force) or settle(prover, claim, lemmas)


def by_named_laws(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    if claim.op not in RELATIONS or claim.is_random or not (prover.laws and _averages(claim)):
        return None
    if effort.level > 2 and claim.op in ORDER and any(literal(s) is not None for s in claim.args):
        return None  # a side condition: the sign of a mean is plainer from what it averages
    ways = [_bounded(prover, claim, effort), _exactly(prover, claim, effort)]
    is_exact = any(part.op in ("Phi", "erf", "erfc") for part in claim.walk())
    is_tail = any(mean.args[0].op == "indicator" for mean in plain_means(claim))
    for way in ways if is_tail and not is_exact else ways[::-1]:
        if theorem := next(filter(None, way), None):
            return theorem
    return _by_two_moments(prover, claim, effort)
