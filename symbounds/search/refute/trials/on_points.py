"""Trials of a problem in real variables, on many points at once."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.certified import exact, witness
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, TRUE, Term, all_of, conjuncts
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.refute import findings
from symbounds.search.refute.models.shape import opened
from symbounds.search.refute.points import find_counterexample
from symbounds.search.refute.points.algebra import normal, with_plain_zeros
from symbounds.search.refute.points.arithmetic import Floats
from symbounds.search.refute.points.descent import Descent, Effort, draw
from symbounds.search.refute.points.plan import Sample
from symbounds.search.refute.points.search import Search
from symbounds.search.refute.trials import record
from symbounds.search.refute.trials.record import Trials

_POINTS = 200
_REACH = 0.5  # the search for a failure goes far out; a pass counts where floats are sharp


def on_points(problem: Problem, budget: Budget, effort: float) -> Trials:
    claim, assumptions = opened(problem)
    needs = [need.formula for need in conditions(claim)]
    claim = without_exp(claim)
    inside = Problem(claim, (*assumptions, *needs))
    if not witness.variables(inside):
        if failure := find_counterexample(problem, budget):
            return Trials(failure=failure)
        holds = exact.truth(all_of([*inside.assumptions, claim]))
        return Trials(1) if holds else Trials(obstacle=record.UNEVALUATED)
    search = Search(inside, lambda values, _: findings.at_point(problem, values), budget)
    passed, obstacle = _passes(search, claim)
    if not effort:
        return Trials(passed, None, obstacle)
    failure = find_counterexample(problem, budget, quick=True)
    if not failure or failure.status != Status.REFUTED:
        with suppress(OutOfTime):
            failure = _failure(search, claim, effort) or failure
    if failure and failure.status == Status.REFUTED:
        return Trials(failure=failure)
    return Trials(passed, failure, "" if failure else obstacle)


def without_exp(claim: Term) -> Term:
    """Two exponentials that are tiny look equal in floats, so their exponents are compared."""
    if claim.op in RELATIONS and all(side.op == "exp" for side in claim.args):
        return without_exp(claim.with_args(side.args[0] for side in claim.args))
    return claim


def _failure(search: Search[Verdict], claim: Term, effort: float) -> Verdict | None:
    """Within the claim's domain, and with a longer descent than that of the quick search."""
    target = with_plain_zeros(normal(claim, False))
    walks = (Effort(600, 24, round(12 * effort)), Effort(300, 12, 6))
    for seed, walk in enumerate(walks[: round(2 * effort)]):
        if found := search.run(search.plan(seed), [target], walk, seed=seed + 1):
            return found
    return None


def _passes(search: Search[Verdict], claim: Term) -> tuple[int, str]:
    leaves, seen = sorted(claim.free, key=str), set[tuple[float, ...]]()
    obstacle = record.UNMET
    with np.errstate(all="ignore"), suppress(OutOfTime):
        for batch, inside, _ in _samples(search):
            if (inside & batch.margin(normal(claim, False)).firm).any():
                return 0, record.UNCERTIFIED
            held = inside & batch.margin(normal(claim)).loose
            for part in conjuncts(claim):
                held = held & (part.op != "implies" or batch.margin(normal(part.args[0])).loose)
            columns = [np.broadcast_to(batch.floats(leaf), batch.rows)[held] for leaf in leaves]
            seen.update(filter(any, zip(*columns, strict=True)) if leaves else [()] * held.any())
            if inside.any():
                obstacle = record.DEGENERATE if held.any() else record.UNEVALUATED
            if len(seen) >= _POINTS // 10:
                break
    return len(seen), "" if seen else obstacle if search.budget.left else record.OUT_OF_TIME


def _samples(search: Search[Verdict]) -> Iterator[Sample]:
    """From one plan after another; then from where walks towards the assumptions have ended."""
    random = np.random.default_rng(0)
    for seed in range(3):
        plan = search.plan(seed)
        yield plan.build(Floats(), draw(plan, random, _POINTS, _REACH * (1 + seed)))
    descent = Descent(search.plan(), Floats(), 0, search.budget)
    for _ in descent.hits([TRUE], Effort(_POINTS, 32, 12, _REACH)):
        pass
    if descent.best is not None:
        yield search.plan().build(Floats(), descent.best)
