"""Trials of a problem in real variables, on many points at once."""

import numpy as np

from symbounds.budget import Budget
from symbounds.kernel.certified import exact, witness
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, all_of, conjuncts
from symbounds.search.refute.points import find_counterexample
from symbounds.search.refute.points.algebra import normal
from symbounds.search.refute.points.arithmetic import Floats
from symbounds.search.refute.points.descent import draw
from symbounds.search.refute.points.search import Search
from symbounds.search.refute.trials import record
from symbounds.search.refute.trials.record import Trials

_POINTS = 200
_REACH = 0.5  # the search for a failure has been far out; a pass counts where floats are sharp


def on_points(problem: Problem, budget: Budget) -> Trials:
    if failure := find_counterexample(problem, budget, quick=True):
        return Trials(failure=failure)
    budget.check()
    problem = _unguarded(problem)
    if not witness.variables(problem):
        holds = exact.truth(all_of([*problem.assumptions, problem.claim]))
        return Trials(1) if holds else Trials(obstacle=record.UNEVALUATED)
    plan = Search(problem, lambda values, _: witness.example(problem, values), budget).plan()
    needs = all_of(condition.formula for condition in conditions(problem.claim))
    with np.errstate(all="ignore"):
        logits = draw(plan, np.random.default_rng(0), _POINTS, _REACH)
        batch, inside, _ = plan.build(Floats(), logits)
        if not inside.any():
            return Trials(obstacle=record.UNMET)
        inside = inside & batch.margin(normal(needs)).loose
        if (inside & batch.margin(normal(problem.claim, False)).firm).any():
            return Trials(obstacle=record.UNCERTIFIED)
        held = inside & batch.margin(normal(problem.claim)).loose
        leaves = sorted(problem.claim.free, key=str)
        columns = [np.broadcast_to(batch.floats(leaf), _POINTS)[held] for leaf in leaves]
    if not held.any():
        return Trials(obstacle=record.UNEVALUATED)
    passed = sum(map(any, set(zip(*columns, strict=True)))) if leaves else 1
    return Trials(passed, obstacle="" if passed else record.DEGENERATE)


def _unguarded(problem: Problem) -> Problem:
    """An implication is tested only where its guard holds."""
    claim, guards = problem.claim, list[Term]()
    while claim.op == "implies":
        guards += conjuncts(claim.args[0])
        claim = claim.args[1]
    return Problem(claim, (*problem.assumptions, *guards))
