"""What to look for, and how hard. Work is counted in samples, so each run does the same."""

from collections.abc import Iterator, Sequence
from typing import Generic

import numpy as np

from symbounds.budget import Budget
from symbounds.kernel.certified.intervals import precision
from symbounds.kernel.certified.witness import variables
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, conjuncts
from symbounds.search.refute.points.algebra import Signs, normal
from symbounds.search.refute.points.arithmetic import Arithmetic, Floats
from symbounds.search.refute.points.descent import Descent, Effort
from symbounds.search.refute.points.plan import Plan
from symbounds.search.refute.points.rounding import Certify, Found, settle

_MAX_CELLS = 2_000_000  # samples times subterms, which bounds the memory of a batch
_MAX_FAILURES = 3  # hits that the kernel may refuse before a descent is given up


class Search(Generic[Found]):
    def __init__(self, problem: Problem, certify: Certify[Found], budget: Budget) -> None:
        self.certify, self.budget = certify, budget
        self.leaves = variables(problem)
        stated = [part for whole in problem.assumptions for part in conjuncts(normal(whole))]
        self.signs = Signs(stated)
        implied = [part for whole in problem.facts for part in conjuncts(normal(whole))]
        self.facts = list(
            dict.fromkeys([*stated, *(f for f in implied if not self.signs.shows(f))])
        )
        self.size = problem.claim.size + sum(f.size for f in self.facts) + 10 * len(self.leaves)
        self._plans: dict[tuple[tuple[Term, ...], int], Plan] = {}

    def plan(self, seed: int = 0, also: Sequence[Term] = ()) -> Plan:
        key = (tuple(also), seed)
        if key not in self._plans:
            facts = [*self.facts, *also]
            self._plans[key] = Plan(self.leaves, facts, self.signs, seed, self.budget)
        return self._plans[key]

    def run(
        self,
        plan: Plan,
        targets: Sequence[Term],
        effort: Effort,
        arithmetic: Arithmetic | None = None,
        seed: int = 0,
    ) -> Found | None:
        """A certified point of the plan that meets one of the targets."""
        arithmetic = arithmetic or Floats()
        room = max(24, _MAX_CELLS // self.size)
        effort = effort._replace(
            samples=min(effort.samples, room), walkers=min(effort.walkers, room // 12)
        )
        with np.errstate(all="ignore"), precision(arithmetic.bits):
            hits = Descent(plan, arithmetic, seed, self.budget).hits(targets, effort)
            for _, hit in zip(range(len(targets) + _MAX_FAILURES - 1), hits, strict=False):
                found = settle(plan, arithmetic, hit, self.certify, self.budget)
                if found is not None:
                    return found
        return None


def edges(target: Term) -> Iterator[Term]:
    """Equations whose solutions may meet a target that samples miss: poles and ties."""
    if target.op in ("and", "or"):
        for part in target.args:
            yield from edges(part)
    elif target.op in ("eq", "ge"):
        yield Term("eq", target.args)
