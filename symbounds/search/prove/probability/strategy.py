"""The order in which the strategies are tried."""

from collections.abc import Callable
from contextlib import suppress

from symbounds.kernel.analysis.meaning import has_analysis
from symbounds.kernel.binding import canonical
from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.linear.shapes import is_linear
from symbounds.kernel.probability.meaning import DISTRIBUTIONS, meaning
from symbounds.kernel.sorts import CURVATURES
from symbounds.kernel.terms import RELATIONS, Term, negate
from symbounds.search.prove.linear.strategy import by_linear_algebra, prove_fact
from symbounds.search.prove.linear.trajectories import by_potential, by_unrolling
from symbounds.search.prove.probability import (
    averaging,
    bridging,
    compare,
    convexity,
    counting,
    induction,
    multipliers,
    quantifiers,
    ranges,
    recursions,
    rewriting,
    running_sums,
    series,
    summation,
    symmetry,
    tails,
)
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.distributions.generating import by_generating_function
from symbounds.search.prove.probability.distributions.strategy import by_named_laws
from symbounds.search.prove.probability.equal_laws import prove_same_law
from symbounds.search.prove.probability.facts import stated
from symbounds.search.prove.probability.finiteness import prove_moment
from symbounds.search.prove.probability.forward import restated
from symbounds.search.prove.probability.independence import (
    prove_independent,
    prove_independent_entries,
)
from symbounds.search.prove.probability.lemma_selection import (
    atoms_of,
    of_an_argmax,
    settle,
    settle_harder,
)
from symbounds.search.prove.probability.measurability import prove_measurable
from symbounds.search.prove.probability.prover import ROUTINE, Effort, Prover
from symbounds.search.prove.probability.screening import fails_on_a_model
from symbounds.search.prove.probability.shapes import opaque_parts, tests_in

Strategy = Callable[[Prover, Term, Effort], Theorem | None]
_NEAR_THE_TOP = 2


def by_algebra(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    if effort.thorough:
        # Each branch of an If is easier for the search in real variables than all at once.
        tests = tests_in(claim)
        tests = [t for t in tests if not any(prover.recall(canonical(c)) for c in (t, negate(t)))]
        if 0 < len(tests) <= 3 and _is_shallow(claim):
            return prover.by_cases(claim, tests[0], effort)
    return settle_harder(prover, claim, effort)


def _with_vectors(strategy: Strategy) -> Strategy:
    """The strategy, or for a claim about vectors the search that has their form of its law."""

    def either(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
        has_vectors = prover.has_vectors or is_linear(claim)
        theorem = by_linear_algebra(prover, claim) if has_vectors else None
        return theorem or strategy(prover, claim, effort)

    return either


def _is_shallow(claim: Term) -> bool:
    return all(part.op in ("random", "index", "call") for part in opaque_parts(claim))


def _by_areas(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    from symbounds.search.prove.analysis.strategy import by_area_or_series  # it builds on this

    return by_area_or_series(prover, claim, effort)


_ALWAYS: list[Strategy] = [
    by_potential,
    by_unrolling,
    running_sums.by_stated_steps,
    running_sums.by_parts,
    running_sums.over_running_totals,
    running_sums.of_echoes,
    tails.for_a_sum,
    counting.by_counting,
    compare.by_congruence,
    symmetry.by_renaming,
    series.by_independence,
    series.by_union_bound,
    compare.both_ways,
    compare.for_each_member,
    summation.by_differences,
    ranges.by_last_term,
    ranges.by_picking,
    compare.under_a_mean,
    tails.by_known_bounds,
    compare.part_by_part,
    series.by_one_term,
    series.by_largest_term,
    summation.by_stated_terms,
]
_AT_THE_TOP: list[Strategy] = [
    convexity.by_cauchy_schwarz,
    convexity.by_jensen,
    series.by_products,
    series.by_splitting,
    summation.by_geometric_sum,
    averaging.by_averaging_facts,
    symmetry.by_exchange,
    symmetry.by_stated_law,
    symmetry.over_the_sample,
]
_WHEN_DUE: list[Strategy] = [
    rewriting.by_branches,
    rewriting.by_events,
    rewriting.by_joining_means,
    rewriting.by_an_independent_factor,
    multipliers.by_known_means,
    convexity.by_geometric_mean,
    convexity.by_tangent,
    convexity.by_tangent_plane,
    rewriting.by_straightening,
    symmetry.by_swapping,
    averaging.by_conditioning,
    summation.by_telescoping,
    ranges.by_reindexing,
    summation.by_closed_form,
    summation.by_explicit_terms,
    _by_areas,
    averaging.by_comparing_means,
]
# A step may name one of these, to have it tried alone.
NAMED: dict[str, Strategy] = {
    "algebra": _with_vectors(by_algebra),
    "cauchy-schwarz": _with_vectors(convexity.by_cauchy_schwarz),
    "congruence": lambda *task: compare.by_congruence(*task) or compare.part_by_part(*task),
    "exchange": symmetry.by_exchange,
    "independence": series.by_independence,
    "induction": lambda *task: induction.by_induction(*task) or recursions.by_recursion(*task),
    "jensen": _with_vectors(convexity.by_jensen),
    "monotonicity": compare.under_expectation,
    "same law": lambda *task: symmetry.by_renaming(*task) or symmetry.by_stated_law(*task),
    "termwise": compare.term_by_term,
}


def decide(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    if claim.op == "fact" and claim.value in DISTRIBUTIONS:
        return _prove_law(prover.sure, claim, effort)
    if claim.op == "fact" and claim.value != "integer":
        return _prove_fact(prover, claim)
    if claim.op == "forall":  # it was not proved for an arbitrary value
        if claim.is_random and len(claim.args) == 2:
            return settle(prover, claim)
        return induction.by_induction(prover, claim, effort) if _is_last_resort(effort) else None
    if theorem := of_an_argmax(prover, claim):
        return theorem
    if effort == ROUTINE:
        return (None if claim.is_real else prover.rearranged(claim)) or settle(prover, claim)
    theorem = prover.prove(claim, ROUTINE)
    if not theorem and has_analysis(claim):
        from symbounds.search.prove.analysis.strategy import by_analysis

        theorem = by_analysis(prover, claim, effort)
        if theorem or claim.op not in RELATIONS:
            return theorem
    if not theorem and (prover.has_vectors or is_linear(claim)):
        theorem = by_linear_algebra(prover, claim)
    hinted = [t for t in prover.pinned if atoms_of(prover, t.goal.claim) & atoms_of(prover, claim)]
    if not theorem and hinted and not effort.level:  # a hint may give the claim up to rearranging
        theorem = from_lemmas(prover, claim, hinted)
    if not theorem and not effort.level:
        with suppress(Refusal):
            theorem = series.by_one_event(prover, claim)
            theorem = theorem or bridging.by_a_result(prover, claim, effort)
    if not theorem and effort.level <= 3:
        with suppress(Refusal):
            theorem = by_named_laws(prover, claim, effort)
    if not theorem and not effort.depth and claim.op in RELATIONS:
        theorem = series.by_union_bound(prover, claim, effort)
    if not theorem and (not effort.depth or not effort.level):
        with suppress(Refusal):
            theorem = quantifiers.by_each_index(prover, claim, effort)
    shallow = _is_shallow(claim) or not effort.depth
    if theorem or (shallow and (theorem := by_algebra(prover, claim, effort))):
        return theorem
    if not effort.depth or (effort.level and fails_on_a_model(prover, claim)):
        return None
    if effort.thorough and (theorem := _by_recursion(prover, claim, effort)):
        return theorem
    strategies: list[Strategy] = (
        [series.by_integer_sums] if claim.op == "fact" else [series.by_one_term]
    )
    if claim.op in RELATIONS:
        strategies = _ALWAYS + (_AT_THE_TOP if effort.level <= _NEAR_THE_TOP else [])
        strategies += _WHEN_DUE if prover.is_due(effort) else []
    for strategy in strategies if not claim.is_real else ():
        with suppress(Refusal):  # the kernel turned a guess down
            if theorem := strategy(prover, claim, effort):
                return theorem
    if not shallow and (theorem := by_algebra(prover, claim, effort)):
        return theorem
    if not effort.thorough and (theorem := _by_recursion(prover, claim, effort)):
        return theorem
    if _is_last_resort(effort) or _is_about_counts(prover, claim, effort):
        return induction.by_induction(prover, claim, effort)
    return None


def _by_recursion(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    is_due = effort.thorough or (prover.run.is_lone and effort.depth == 1)
    if effort.level or effort.depth > 3 or not is_due or claim.op not in RELATIONS:
        return None
    with suppress(Refusal):
        return recursions.by_recursion(prover, claim, effort)
    return None


def _is_about_counts(prover: Prover, claim: Term, effort: Effort) -> bool:
    """Without means, induction is likely and cheap: it need not wait for the deep searches."""
    is_due = effort == Effort(1, True) or (effort == Effort(1) and claim.op == "eq")
    return is_due and prover.run.is_lone and not any(leaf.is_random for leaf in claim.free)


def _is_last_resort(effort: Effort) -> bool:
    return effort.level == 0 and effort.thorough and effort.depth >= 3


def _prove_law(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    theorem = _as_stated(prover, claim)
    if not theorem and claim.value != "bernoulli" and effort != ROUTINE:
        with suppress(Refusal):
            theorem = by_generating_function(prover, claim, effort.thorough or not effort.level)
    is_worth_opening = not effort.level or claim.value == "bernoulli"
    if not theorem and is_worth_opening and meaning(claim) is not claim:
        theorem = prover.prove(meaning(claim), effort)
    return theorem and restated(theorem, claim)


def _as_stated(prover: Prover, claim: Term) -> Theorem | None:
    for theorem in stated(prover, claim.value, claim):
        if len(theorem.goal.claim.args) == len(claim.args) and (
            found := prover.rearranged(claim, [theorem])
        ):
            return found
    return None


def _prove_fact(prover: Prover, claim: Term) -> Theorem | None:
    prover = prover.sure
    if claim.value == "moment":
        return prove_moment(prover, claim)
    if found := _as_stated(prover, claim):
        return found
    if claim.value in ("symmetric", *CURVATURES):
        return prove_fact(prover, claim)
    if claim.value == "measurable":
        return prove_measurable(prover, *claim.args)
    if claim.value == "same_law":
        return prove_same_law(prover, *claim.args)
    if claim.value != "independent":  # no law concludes it
        return None
    if len(claim.args) == 1:
        return prove_independent_entries(prover, claim.args[0])
    if len(claim.args) == 2:
        return prove_independent(prover, *claim.args)
    return prover.law("independent_one_more", *claim.args, effort=ROUTINE)
