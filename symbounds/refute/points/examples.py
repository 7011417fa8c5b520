"""Search for a point that meets the assumptions, which shows that they are consistent."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import chain

import numpy as np

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel import witness
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.witness import Bracket, Point
from symbounds.refute.points.arithmetic import Balls, Floats
from symbounds.refute.points.descent import Descent, Effort
from symbounds.refute.points.plan import Plan, Step
from symbounds.refute.points.rounding import FAVOURITES, closed, meets
from symbounds.refute.points.search import Search
from symbounds.refute.points.solutions import from_solver
from symbounds.terms.binding import substitute
from symbounds.terms.tree import TRUE, Term, node, num

_GUESSES = 12  # for each variable, on average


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
    yield _guess(search)
    yield search.run(search.plan(), [TRUE], Effort(600, 16, 10))
    yield _by_sign_change(problem, search)
    yield from_solver(search, TRUE)
    for seed in (1, 2, 3):
        yield search.run(search.plan(seed), [TRUE], Effort(1000, 24, 20, reach=seed), seed=seed)
    yield search.run(search.plan(), [TRUE], Effort(150, 4, 4, reach=5), Balls(512))


def _guess(search: Search[Point]) -> Point | None:
    """Try the obvious values in exact arithmetic, backing up a little where they fail."""
    steps, values = search.plan().steps, dict[Term, Term]()
    pending: list[Iterator[Term]] = []
    for _ in range(_GUESSES * len(steps) + 1):
        search.budget.check()
        if len(values) == len(steps):
            with suppress(Refusal):
                return search.certify(values, TRUE)
            break
        step = steps[len(values)]
        pending += [_obvious(step, dict(values))] * (len(pending) == len(values))
        value = next(pending[-1], None)
        if value is not None and meets(step, {**values, step.leaf: value}):
            values[step.leaf] = value
        elif value is None:
            pending.pop()
            if not values:
                break
            values.popitem()
    return None


def _obvious(step: Step, values: Mapping[Term, Term]) -> Iterator[Term]:
    low, high = step.low, step.high
    if step.equal is not None:
        guesses = [step.equal]
    elif low is not None and high is not None:
        middle = (low + high) / 2
        guesses = [node("floor", middle) if step.integer else middle, low, high]
    elif low is not None:
        guesses = [node("floor", low) + 1, node("ceil", node("abs", low)) * 100 + 100]
    else:
        guesses = [] if high is None else [node("ceil", high) - 1]
    found = (closed(guess, values) for guess in guesses)
    return chain(filter(None, found), FAVOURITES[:5] if step.equal is None else ())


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
