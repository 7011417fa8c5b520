"""The order in which the strategies are tried."""

from collections.abc import Callable

from symbounds.kernel.core import Theorem
from symbounds.prove.chance import compare, convexity, series, symmetry
from symbounds.prove.chance.dependence import prove_fact
from symbounds.prove.chance.ground import from_lemmas, settle, settle_thoroughly
from symbounds.prove.chance.prover import ROUTINE, Effort, Prover
from symbounds.prove.chance.shapes import opaque_parts, tests_in
from symbounds.terms.binding import canonical
from symbounds.terms.tree import RELATIONS, Term, negate

Strategy = Callable[[Prover, Term, Effort], Theorem | None]
TOP_DEPTH = 7
_NEAR_THE_TOP = TOP_DEPTH - 3

_ALWAYS: list[Strategy] = [
    compare.by_congruence,
    symmetry.by_renaming,
    compare.both_ways,
    compare.for_each_member,
    compare.under_expectation,
    compare.term_by_term,
    compare.part_by_part,
    series.by_independence,
    series.by_one_term,
]
_AT_THE_TOP: list[Strategy] = [
    convexity.by_cauchy_schwarz,
    convexity.by_jensen,
    series.by_products,
    series.by_splitting,
    series.by_averaging_facts,
    symmetry.by_exchange,
    symmetry.by_stated_law,
    symmetry.over_the_sample,
]
# A step may name one of these, to have it tried alone.
NAMED: dict[str, Strategy] = {
    "algebra": lambda prover, claim, effort: _by_algebra(prover, claim, effort),
    "cauchy-schwarz": convexity.by_cauchy_schwarz,
    "congruence": compare.part_by_part,
    "exchange": symmetry.by_exchange,
    "independence": series.by_independence,
    "induction": series.by_induction,
    "jensen": convexity.by_jensen,
    "monotonicity": compare.under_expectation,
    "same law": lambda *task: symmetry.by_renaming(*task) or symmetry.by_stated_law(*task),
    "termwise": compare.term_by_term,
}


def decide(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    if claim.op == "fact" and claim.value != "integer":
        return prove_fact(prover, claim, effort)
    if claim.op == "forall":
        return series.by_induction(prover, claim, effort) if effort.depth == TOP_DEPTH else None
    if not claim.is_real and (theorem := prover.rearranged(claim)):
        return theorem
    theorem = settle(prover, claim, ROUTINE)
    if theorem or effort == ROUTINE:
        return theorem
    shallow = all(part.op in ("random", "index", "call") for part in opaque_parts(claim))
    if shallow and (theorem := _by_algebra(prover, claim, effort)):
        return theorem
    strategies = [series.is_whole] if claim.op == "fact" else [series.by_one_term]
    if claim.op in RELATIONS:
        strategies = _ALWAYS + (_AT_THE_TOP if effort.depth >= _NEAR_THE_TOP else [])
    for strategy in strategies if not claim.is_real else ():
        if theorem := strategy(prover, claim, effort):
            return theorem
    if not shallow and (theorem := _by_algebra(prover, claim, effort)):
        return theorem
    if effort.depth == TOP_DEPTH and effort.thorough:
        return series.by_induction(prover, claim, effort)
    return None


def _by_algebra(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    theorem = settle(prover, claim, effort)
    if theorem or not effort.thorough:
        return theorem
    # Each branch of an If is easier for the search in real variables than all of them at once.
    tests = [
        t for t in tests_in(claim) if not any(prover.recall(canonical(c)) for c in (t, negate(t)))
    ]
    if 0 < len(tests) <= 3:
        return prover.by_cases(claim, tests[0], effort)
    if claim.is_real and (theorem := from_lemmas(prover, claim, [], thorough=True)):
        return theorem
    return settle_thoroughly(prover, claim)
