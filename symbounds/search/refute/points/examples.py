"""Search for a point that meets the assumptions, which shows that they are consistent."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import witness
from symbounds.kernel.certified.witness import Bracket, Point
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import TRUE, num
from symbounds.search.refute.points.arithmetic import Balls, Floats
from symbounds.search.refute.points.descent import Descent, Effort
from symbounds.search.refute.points.guessing import guess
from symbounds.search.refute.points.plan import Plan
from symbounds.search.refute.points.search import Search
from symbounds.search.refute.points.solutions import from_solver


def find_example(problem: Problem, budget: Budget) -> Point | Bracket | None:
    """A certified point that meets the assumptions, or a certificate that there is one."""
    if not problem.is_real:
        return None
    try:
        return next(filter(None, _attempts(problem, budget)), None)
    except OutOfTime:
        return None


def _attempts(problem: Problem, budget: Budget) -> Iterator[Point | Bracket | None]:
    search = Search(problem, lambda values, _: witness.example(problem, values), budget)
    yield guess(search, search.plan(), TRUE)
    yield search.run(search.plan(), [TRUE], Effort(600, 16, 10))
    yield _by_sign_change(problem, search)
    yield from_solver(search, TRUE)
    for seed in (1, 2, 3):
        yield search.run(search.plan(seed), [TRUE], Effort(1000, 24, 20, reach=seed), seed=seed)
    yield search.run(search.plan(), [TRUE], Effort(150, 4, 4, reach=5), Balls(512))


def _by_sign_change(problem: Problem, search: Search[Point]) -> Bracket | None:
    """For one equation that cannot be solved: walk close to a root, and bracket it."""
    unsolved = [f for step in search.plan().steps for f in step.open if f.op == "eq"]
    if len(unsolved) != 1:
        return None
    solved = [f for step in search.plan().steps for f in step.met]
    equation = next((f for f in search.facts if f.op == "eq" and f not in solved), unsolved[0])
    others = [formula for formula in search.facts if formula is not equation]
    plan = Plan(search.leaves, others, search.signs, 0, search.budget)
    descent = Descent(plan, Floats(), 0, search.budget)
    with np.errstate(all="ignore"):
        list(descent.hits([equation], Effort(600, 12, 25, reach=0.5)))
        if descent.best is None:
            return None
        batch = plan.build(Floats(), descent.best).batch
    moving = [plan.steps[k] for k in plan.moving]
    for row in range(batch.rows):
        near = {step.leaf: Floats().fraction(batch.value(step.leaf), row) for step in moving}
        point = {leaf: value for leaf, value in near.items() if value is not None}
        for leaf in [step.leaf for step in moving if not step.integer] * (len(point) == len(near)):
            values = {other: num(value) for other, value in point.items()} | {leaf: leaf}
            for step in plan.steps:
                if step.equal is not None:
                    values[step.leaf] = substitute(step.equal, values)
            for width in (Fraction(1, 10**3), Fraction(1, 10**7)):
                search.budget.check()
                radius = width * (abs(point[leaf]) or 1)
                with suppress(Refusal):
                    ends = point[leaf] - radius, point[leaf] + radius
                    return witness.bracket(problem, values, leaf, *ends)
    return None
