"""Contradictions that show only at particular entries, or by way of the claim.

The goal FALSE holds no term to match, so the general search never instantiates "for each i".
"""

from collections.abc import Iterator

from symbounds.budget import Budget
from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.linear.shapes import is_linear
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import FALSE, RANGED, Term, all_of, negate, node, num
from symbounds.search.prove.linear.facts import Facts
from symbounds.search.prove.linear.lemma import proved
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, Prover
from symbounds.search.prove.probability.session import QUICK, prover_for
from symbounds.search.prove.probability.shapes import ORDER

_MOST_PLACES = 8


def find_contradiction(problem: Problem, budget: Budget) -> Theorem | None:
    """A theorem of ``problem.contradiction``. Raises ``OutOfTime``."""
    prover = prover_for(problem.facts, budget)
    for known in _candidates(problem, prover):
        theorem = prover.knowing(known, pinned=True).prove(FALSE, QUICK) if known else None
        if theorem is not None:
            return theorem
    return None


def _candidates(problem: Problem, prover: Prover) -> Iterator[list[Theorem]]:
    universals = [fact for fact in problem.facts if fact.op == "forall"]
    for place in _places(problem.claim):
        yield [entry for fact in universals if (entry := _at(prover, fact, place))]
    for law in prover.laws:
        if law.value == "bernoulli" and law in problem.facts:
            chance = expect(law.args[0])
            yield prover.all([node("ge", chance, 0), node("le", chance, 1)], QUICK) or []
    if prover.has_vectors:
        yield proved(Facts(prover, all_of(problem.facts)).constants())
        for fact in [f for f in problem.facts if f.op in ORDER and is_linear(f)][-2:]:
            yield [forward.assumed(fact), *(prover.all([negate(fact)], LEAF[False]) or [])]
    yield prover.all([negate(problem.claim), problem.claim], QUICK) or []


def _places(claim: Term) -> list[Term]:
    """The subscripts and limits that the claim names, and the first indices."""
    named = [
        place
        for part in claim.walk()
        if part.op == "index" or part.op in RANGED
        for place in part.args[1 + len(part.bound) :]
        if place.is_real and place.free <= claim.free
    ]
    return list(dict.fromkeys([num(1), *named, num(2), num(0), num(10**6)]))[:_MOST_PLACES]


def _at(prover: Prover, universal: Term, place: Term) -> Theorem | None:
    theorem: Theorem | None = forward.assumed(universal)
    try:
        while theorem is not None and theorem.goal.claim.op in ("forall", "implies"):
            if theorem.goal.claim.op == "forall":
                theorem = forward.specialised(theorem, place)
            else:
                theorem = prover.detach(theorem, ROUTINE)
    except Refusal:
        return None
    return theorem
