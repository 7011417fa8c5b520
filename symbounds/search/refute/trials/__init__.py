"""Test a claim that has no proof on random instances of its assumptions.

on_points    problems in real variables
in_models    all others: it draws instances, counts passes, and has failures certified
instances    one instance, built by ``definitions``, ``steps`` and ``filling``
sampler      the evaluator that looks at it, and ``evidence``: whether a pass there counts
"""

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.verdict import Status
from symbounds.search.refute import linear
from symbounds.search.refute.trials import record
from symbounds.search.refute.trials.in_models import in_models
from symbounds.search.refute.trials.on_points import on_points
from symbounds.search.refute.trials.record import Trials

__all__ = ["Trials", "try_out"]


def try_out(problem: Problem, budget: Budget, effort: float = 1) -> Trials:
    """Seeded, with its work counted in evaluations: the budget only cuts a dear problem short."""
    try:
        problem.goals  # noqa: B018  (the kernel refuses an operator that it does not know)
        if linear.has_vectors(problem):
            return _in_each_dimension(problem, budget, effort)
        return (on_points if problem.is_real else in_models)(problem, budget, effort)
    except Refusal as refusal:
        return Trials(obstacle=str(refusal))
    except OutOfTime:
        return Trials(obstacle=record.OUT_OF_TIME)


def _in_each_dimension(problem: Problem, budget: Budget, effort: float) -> Trials:
    """Much is true on the line alone, so passes there count only beside others."""
    cases = linear.lowerings(problem)
    passes, undefined, obstacles = dict.fromkeys(cases, 0), None, []
    for k, case in enumerate(cases):
        share = budget.share(min(1, 2 / (len(cases) - k)))
        passes[case], failure, obstacle = try_out(case.problem, share, effort * 1.2 / len(cases))
        failure = failure and linear.lift(case, failure)
        if failure and failure.status == Status.REFUTED:
            return Trials(failure=failure)
        undefined = undefined or failure
        obstacles += [obstacle] * bool(obstacle)
    if record.UNCERTIFIED in obstacles:
        return Trials(0, undefined, "" if undefined else record.UNCERTIFIED)
    wider = [case for case in cases if case.dimension > 1] or cases
    passed = sum(passes.values()) if any(map(passes.get, wider)) else 0
    obstacle = "" if passed or undefined else [record.NO_COORDINATES, *obstacles][-1]
    return Trials(passed, undefined, obstacle)
