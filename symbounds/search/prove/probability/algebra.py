"""Hand a claim and some lemmas to the search for real variables."""

from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum

import numpy as np

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.probability.meaning import plain
from symbounds.kernel.probability.pointwise import Abstraction, pointwise
from symbounds.kernel.terms import ZERO, Term, conjuncts, fact
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.prover import Prover, answers_of
from symbounds.search.prove.probability.screening import fails_at_a_point
from symbounds.search.prove.real import prove_real
from symbounds.search.prove.real.direct import ask, by_signs, connected, directly, grade
from symbounds.search.prove.real.grid import fails_on_grid

_WORK = 20_000


class Force(IntEnum):
    DIRECT = 0  # signs, or a call to Z3
    QUICK = 1  # with normal forms
    THOROUGH = 2  # with calculus and intervals


def _direct(goal: Goal, budget: Budget) -> Theorem | None:
    claim = goal.claim
    linear = connected([f for f in goal.facts if grade(f) == 0], claim)
    if theorem := by_signs(Goal(linear, claim)):
        return theorem
    if grade(claim) == 0 and all(fact("integer", leaf) in goal.facts for leaf in claim.free):
        # Most side conditions are about indices, and one call settles them either way.
        whole = {f.args[0] for f in goal.facts if f.op == "fact"}
        facts = [f for f in goal.facts if f.free <= whole and grade(f) < 2]
        part = Goal(connected(facts, claim), claim)
        if claim.free and all(grade(f) == 0 for f in part.facts):
            return ask(part, "integers", _WORK, budget)
    elif claim.op != "fact" and any(grade(term) for term in (claim, *connected(goal.facts, claim))):
        # Z3 can overrun its limits by far on nonlinear problems in integers.
        whole = {f.args[0] for f in goal.facts if f.op == "fact"}
        if not claim.free <= whole:
            goal = Goal(tuple(f for f in goal.facts if f.op != "fact"), claim)
    return directly(goal, budget, _WORK // 4)


def _real(prover: Prover, goal: Goal, force: Force) -> Theorem | None:
    budget = prover.run.budget
    if fails_on_grid(goal.facts, goal.claim):
        return None
    if force == Force.THOROUGH:
        if theorem := prove_real(goal, budget, quick=True):
            return theorem
        if fails_at_a_point(goal, budget):
            return None
        return prove_real(goal, budget.share(0.7, 20), hints=prover.run.hints)
    with np.errstate(all="ignore"):  # the samples that guide the search may overflow
        theorem = _direct(goal, budget)
    return theorem or (prove_real(goal, budget, quick=True) if force == Force.QUICK else None)


def from_lemmas(
    prover: Prover, claim: Term, lemmas: Sequence[Theorem], force: Force = Force.QUICK
) -> Theorem | None:
    """The claim by algebra from the lemmas and the facts about real variables."""
    pool = {t.goal.claim: t for t in [*lemmas, *prover.real_facts]}
    probe = Abstraction(claim, list(pool), prover.oracle, {})
    real = _real(prover, probe.goal, force)
    if real is None:
        prover.run.budget.check()
        return None
    used = set(real.goal.facts)
    kept = [
        theorem
        for theorem, form in zip(pool.values(), probe.lemmas, strict=True)
        if not used.isdisjoint(conjuncts(form)) or plain(theorem.goal.claim) in probe.decisive
    ]
    oracle = answers_of(probe.normaliser)
    for chosen in (kept, list(pool.values())):  # an If's definition may come from an unused lemma
        claims = [theorem.goal.claim for theorem in chosen]
        final = Abstraction(claim, claims, oracle, probe.variables)
        if used <= set(final.goal.facts):
            break
    premises = [*chosen, *prover.side_theorems(final.normaliser)]
    return forward.infer(pointwise, claim, premises, claims, oracle, probe.variables, last=real)


def from_named_lines(prover: Prover, claim: Term, named: Sequence[Theorem]) -> Theorem | None:
    """A real claim from the lines that its step names: other lines would distract the search."""
    if not (named and claim.is_real and all(theorem.goal.claim.is_real for theorem in named)):
        return None
    light = [t for t in prover.real_facts if grade(f := t.goal.claim) < 2 or ZERO in f.args]
    narrow = {theorem.goal.claim: theorem for theorem in [*light, *named]}
    if all(theorem.goal.claim in narrow for theorem in prover.real_facts):
        return None
    run, budget = prover.run, prover.run.budget
    run.budget = budget.share(0.6, 2)
    try:
        with suppress(OutOfTime, Refusal):
            return from_lemmas(Prover(run, list(narrow.values())), claim, [], Force.THOROUGH)
        return None
    finally:
        run.budget = budget
