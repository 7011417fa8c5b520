"""What is known at each outcome, or given some information, holds on average."""

from collections.abc import Iterator
from itertools import combinations, permutations

from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.terms import RELATIONS, ZERO, Term, node
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.compare import integrand
from symbounds.search.prove.probability.facts import about_means
from symbounds.search.prove.probability.lemma_selection import (
    Selection,
    atoms_of,
    settle_harder,
    sign_of,
)
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, Effort, Prover
from symbounds.search.prove.probability.shapes import as_sign, parts_of, swap_parts

_MOST_COMPARED = 4


def by_averaging_facts(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """What holds at each outcome holds on average, as does the product of two such gaps."""
    means = [mean for mean in parts_of([prover.normal(claim)], "expect") if len(mean.args) == 1]
    if not means:
        return None
    inside = Selection(prover.sure, node("eq", node("add", *(m.args[0] for m in means)), 0), [])
    inside.gather(touching=False)
    relations = [f for f in inside.lemmas if f.op in ("le", "lt", "ge", "gt") and f.is_random]
    gaps = [as_sign(relation)[1] for relation in relations]
    guesses = parts_of([mean.args[0] for mean in means], "expect")
    gaps = [(g.args[0] - g) ** 2 for g in guesses if g.is_random] + gaps
    gaps += [a * b for a, b in combinations(gaps[:4], 2)]
    gaps += [(m.args[0] - m) ** 2 for m in means if m.args[0].op in ("random", "index", "call")]
    lemmas = [
        prover.law("mean_sign", node("ge", expect(gap), ZERO), effort=ROUTINE) for gap in gaps[:14]
    ]
    lemmas += [
        prover.law("mean_sign", node("gt", expect(as_sign(r)[1]), ZERO), effort=ROUTINE)
        for r in relations
        if r.op in ("lt", "gt")
    ]
    found = [*filter(None, lemmas), *_unconditioned(prover, claim)]
    if not found:
        return None
    return settle_harder(prover, claim, effort, found) or (
        from_lemmas(prover, claim, found, Force.THOROUGH) if effort.thorough else None
    )


def _unconditioned(prover: Prover, claim: Term) -> Iterator[Theorem]:
    """The means of what is known about conditional expectations."""
    selection = Selection(prover.sure, claim, [])
    selection.gather(touching=False)
    for formula in list(selection.offers):
        if formula.op in RELATIONS and any(
            part.is_random for part in parts_of([formula], "expect")
        ):
            sign, gap = as_sign(formula)
            relation = node(sign, expect(gap), 0)
            if atoms_of(prover, relation) & selection.atoms:
                yield from filter(None, [prover.law("mean_sign", relation, effort=ROUTINE)])


def by_comparing_means(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Each plain order between two of the means in the claim, or in what is known."""
    formulas = [claim, *(theorem.goal.claim for theorem in about_means(prover))]
    means = parts_of(map(prover.normal, formulas), "expect")
    bodies = [mean.args[0] for mean in means if len(mean.args) == 1][:_MOST_COMPARED]
    gaps = [gap for a, b in combinations(bodies, 2) for gap in (a - b, b - a, a + b)]
    for a, b in permutations(bodies, 2):  # two values that rise together, or one that falls
        if (at_mean := swap_parts(b, {a: expect(a)})) is not b and not at_mean.is_random:
            gaps += [sign * (a - expect(a)) * (b - at_mean) for sign in (1, -1)]
    signs = list(filter(None, (sign_of(prover, expect(body)) for body in bodies)))
    prover = prover.knowing(signs, pinned=True)
    lemmas = [prover.law("mean_sign", node("ge", expect(g), 0), effort=LEAF[False]) for g in gaps]
    return settle_harder(prover, claim, effort, list(filter(None, lemmas))) if any(lemmas) else None


def by_conditioning(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """The claim holds given the information that the facts are conditioned on."""
    sign, gap = as_sign(claim)
    body = integrand(gap)
    if body is None or sign == "ne":
        return None
    selection = Selection(prover.sure, claim, [])
    selection.gather(touching=False)
    means = parts_of([*selection.lemmas, *selection.offers], "expect")
    for given in dict.fromkeys(mean.args[1] for mean in means if mean.args[1:]):
        relation = node(sign, expect(expect(body, given)), 0)
        lemma = prover.law("mean_sign", relation, effort=LEAF[True])
        if theorem := lemma and from_lemmas(prover, claim, [lemma]):
            return theorem
    return None
