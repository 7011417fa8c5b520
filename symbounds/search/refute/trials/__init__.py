"""Test a claim that has no proof on random instances of its assumptions."""

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.search.refute.trials.in_models import in_models
from symbounds.search.refute.trials.on_points import on_points
from symbounds.search.refute.trials.record import OUT_OF_TIME, Trials

__all__ = ["Trials", "try_out"]


def try_out(problem: Problem, budget: Budget) -> Trials:
    """Seeded, with its work counted in instances: the budget only cuts a dear problem short."""
    try:
        problem.goals  # noqa: B018  (the kernel refuses an operator that it does not know)
        return (on_points if problem.is_real else in_models)(problem, budget)
    except Refusal as refusal:
        return Trials(obstacle=str(refusal))
    except OutOfTime:
        return Trials(obstacle=OUT_OF_TIME)
