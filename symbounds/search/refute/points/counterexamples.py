"""Search for a point where a claim is undefined or false."""

from collections.abc import Iterator, Mapping
from itertools import islice

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.certified import witness
from symbounds.kernel.core import Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.refute import findings
from symbounds.search.refute.points.algebra import normal, with_plain_zeros
from symbounds.search.refute.points.arithmetic import Balls
from symbounds.search.refute.points.descent import Effort
from symbounds.search.refute.points.guessing import guess
from symbounds.search.refute.points.search import Search, edges
from symbounds.search.refute.points.solutions import from_solver
from symbounds.search.refute.screening import is_screening

Attempts = Iterator[Verdict | None]


def find_counterexample(problem: Problem, budget: Budget, quick: bool = False) -> Verdict | None:
    """``undefined`` or ``refuted``, with a certified witness; None if the search finds neither."""
    if not problem.is_real:
        return None
    if not witness.variables(problem):
        try:
            return findings.at_point(problem, {})
        except Refusal:
            return None
    verdict = None
    try:
        hunt = _Hunt(problem, budget)
        verdict = next(filter(None, hunt.quick() if quick else hunt.thorough()), None)
        if verdict is not None and verdict.status == Status.REFUTED and not is_screening.get():
            return next(filter(None, hunt.undefined(1 if quick else 3)), verdict)
    except OutOfTime:
        pass
    return verdict


class _Hunt:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem = problem
        self.search = search = Search(problem, self.certify, budget)
        needs = [condition.formula for condition in conditions(problem.claim)]
        doubtful = [need for need in needs if not search.signs.shows(normal(need))]
        self.flaws = [with_plain_zeros(normal(need, False)) for need in doubtful]
        self.failure = with_plain_zeros(normal(problem.claim, False))

    def certify(self, values: Mapping[Term, Term], target: Term) -> Verdict:
        verdict = findings.at_point(self.problem, values)
        if target is not self.failure and verdict.status != Status.UNDEFINED:
            raise Refusal("the claim is defined at the point")
        return verdict

    def quick(self) -> Attempts:
        search = self.search
        yield search.run(search.plan(), [*self.flaws, self.failure], Effort(600, 16, 4))
        for target in (*self.flaws[:3], self.failure):
            yield from islice(self.on_edges(target, 0), 2)

    def thorough(self) -> Attempts:
        search, failure = self.search, self.failure
        targets = [*self.flaws, failure]
        yield search.run(search.plan(), targets, Effort(2000, 48, 30), seed=1)
        yield from self.undefined(2)
        yield from self.on_edges(failure, 0)
        yield search.run(search.plan(also=[failure]), [failure], Effort(600, 16, 6))
        if any(edges(failure)):
            yield search.run(search.plan(), [failure], Effort(300, 48, 25, lines=True))
        yield guess(search, search.plan(also=[failure]), failure)
        yield from_solver(search, failure)
        yield search.run(search.plan(), targets, Effort(240, 4, 4, reach=3), Balls(256))
        for seed in (1, 2, 3):
            effort = Effort(2000, 32, 25, reach=(1, 0.7, 2)[seed - 1])
            yield search.run(search.plan(seed), targets, effort, seed=seed + 1)
            yield from self.on_edges(failure, seed)
        yield search.run(search.plan(), targets, Effort(150, reach=25), Balls(1200))
        yield search.run(search.plan(), targets, Effort(100, reach=25), Balls(128, stretch=11))

    def undefined(self, plans: int) -> Attempts:
        search = self.search
        for seed in range(plans):
            for flaw in self.flaws:
                yield from self.on_edges(flaw, seed)
                yield search.run(search.plan(seed, [flaw]), [flaw], Effort(300))
                if seed < 2:
                    yield search.run(search.plan(seed), [flaw], Effort(600, 16, 6), seed=seed + 1)
                if seed == 1:
                    yield from_solver(search, flaw)

    def on_edges(self, target: Term, seed: int) -> Attempts:
        for equation in dict.fromkeys(edges(target)):
            plan = self.search.plan(seed, [equation])
            if any(step.equal is not None for step in plan.steps):
                yield self.search.run(plan, [target], Effort(150), seed=seed)
