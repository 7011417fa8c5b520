"""Put a claim in another form, in which a simpler strategy applies."""

from itertools import permutations, product

from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.terms import Term, mul_all, node
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.facts import about_means
from symbounds.search.prove.probability.lemma_selection import settle_harder
from symbounds.search.prove.probability.prover import Effort, Prover
from symbounds.search.prove.probability.series import rewritten
from symbounds.search.prove.probability.shapes import (
    ORDER,
    in_parts,
    outer_terms,
    parts_of,
    polarities,
    swap_parts,
)


def by_branches(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """An absolute value, a maximum or a minimum of means is one of its branches."""
    for kink in outer_terms(claim):
        if kink.op in ("abs", "max", "min") and parts_of([kink], "expect", "sum"):
            branches = (kink.args[0], -kink.args[0]) if kink.op == "abs" else kink.args
            claims = [swap_parts(claim, {kink: branch}) for branch in branches]
            lemmas = prover.all(claims, Effort(2, True, 1))
            return from_lemmas(prover, claim, lemmas) if lemmas else None
    return None


def by_events(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Independence applies to an event only once it is written with "and" and "or"."""
    equations = []
    for mean in parts_of([claim], "expect"):
        body = mean.args[0]
        if body.op == "indicator" and (event := in_parts(body.args[0])) is not body.args[0]:
            same = mean.with_args([node("indicator", event), *mean.args[1:]])
            equations.append(prover.prove(node("eq", mean, same), Effort(1, level=3)))
    return rewritten(prover, claim, list(filter(None, equations)), Effort(3, True))


def by_joining_means(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """A product of the means of independent values is one mean."""
    joined = {}
    for term in outer_terms(claim):
        means = [a for a in term.args if a.op == "expect" and len(a.args) == 1]
        if term.op == "mul" and len(means) > 1:
            one = expect(mul_all(mean.args[0] for mean in means))
            if prover.normal(one) is prover.normal(mul_all(means)):
                joined[term] = mul_all([*(a for a in term.args if a not in means), one])
    lemma = prover.prove(swap_parts(claim, joined), Effort(1, True, 2)) if joined else None
    return lemma and from_lemmas(prover, claim, [lemma])


def by_an_independent_factor(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Multiply the small side by a mean that is known to be large, as symmetrization does."""
    signs = {part: sign for part, sign in polarities(claim) if part.op == "expect"}
    known = parts_of([theorem.goal.claim for theorem in about_means(prover)], "expect")
    for (small, large), factor in product(permutations(signs, 2), known):
        if signs[small] < 0 < signs[large] and factor not in signs:
            lemma = by_joining_means(prover, node("le", small * factor, large), effort)
            if theorem := lemma and settle_harder(prover, claim, effort, [lemma]):
                return theorem
    return None


def by_straightening(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Put 1 + x for exp(x) on the large side, or x - 1 for log(x) on the small one."""
    for curve in outer_terms(claim) if claim.op in ORDER else ():
        if curve.op in ("exp", "log") and len(curve.args) == 1 and parts_of([curve], "expect"):
            line = curve.args[0] + (1 if curve.op == "exp" else -1)
            lemma = prover.prove(swap_parts(claim, {curve: line}), Effort(1, True, 1))
            if theorem := lemma and settle_harder(prover, claim, effort, [lemma]):
                return theorem
    return None
