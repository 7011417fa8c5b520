"""Try small models, simplest first; climb from the near misses; shrink; have the kernel certify."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from math import inf
from random import Random
from typing import NamedTuple

from symbounds.budget import Budget, OutOfTime
from symbounds.errors import InputError
from symbounds.kernel.certified.consistency import InModel, in_model
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.finite import certify
from symbounds.kernel.finite.interpretation import Prover
from symbounds.kernel.finite.values import RATIONAL, Undecided
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, conjuncts
from symbounds.kernel.verdict import Status, Verdict, unknown
from symbounds.search.models import Model
from symbounds.search.refute import findings, linear, normals, points
from symbounds.search.refute.models.build import Candidate
from symbounds.search.refute.models.choices import Choices, Size
from symbounds.search.refute.models.guide import Guide
from symbounds.search.refute.models.shape import Shape
from symbounds.search.refute.screening import is_screening

# Efforts are counted in candidates, not seconds, so that each run gives the same witness.
_QUICK, _ROUNDS, _FRESH, _CLIMB, _SHRINK, _EXAMPLES = 30, 16, 150, 150, 80, 400
_MOST_REFUSALS = 25


def find_model(problem: Problem, budget: Budget, quick: bool = False) -> Verdict | None:
    """A ``refuted`` or ``undefined`` verdict, or None."""
    if linear.has_vectors(problem):
        return linear.find_counterexample(problem, budget, quick, _find_any)
    if verdict := normals.find_counterexample(problem, budget, quick, _find_any):
        return verdict
    if normals.needs_normals(problem.assumptions):
        return None
    search = ModelSearch(problem, budget)
    with suppress(OutOfTime):
        search.run(quick)
    return search.verdict


def _find_any(problem: Problem, budget: Budget, quick: bool) -> Verdict | None:
    from symbounds.search.refute import analysis  # it uses the prover, which uses this module

    if analysis.is_analytic(problem):
        return analysis.find_counterexample(problem, budget, quick)
    return (points.find_counterexample if problem.is_real else find_model)(problem, budget, quick)


def find_example(problem: Problem, budget: Budget, tries: int = _EXAMPLES) -> InModel | None:
    """A model that the kernel has checked against the assumptions, or None."""
    search, refusals = ModelSearch(problem, budget), 0
    with suppress(OutOfTime):
        for k in range(tries):
            trial = search.trial(Choices(search.random, k / tries), example=True)
            if trial.candidate is not None and refusals < _MOST_REFUSALS:
                try:
                    model = search.model(trial.candidate)
                    return in_model(problem.assumptions, model, budget, prover_within(budget))
                except Refusal:
                    refusals += 1
    return None


def refute_with(problem: Problem, model: Model, budget: Budget) -> Verdict:
    """The verdict that this model gives: ``unknown``, with the cause, if it refutes nothing."""
    if not isinstance(model, certify.FiniteModel):
        raise InputError(f"the model must be a symbounds.Model, not {type(model).__name__}")
    try:
        return findings.in_model(problem, model, budget, prover_within(budget))
    except Refusal as refusal:
        return unknown(problem, f"The model is not a counterexample: {refusal}.")
    except OutOfTime:
        return unknown(problem, "The model was not worked out within the time limit.")


def prover_within(budget: Budget) -> Prover:
    @lru_cache(maxsize=256)
    def prove(goal: Goal) -> Theorem | None:
        from symbounds.search.prove.real import prove_real

        return prove_real(goal, budget.share(0.2, 1.0), quick=True)

    return prove


class Trial(NamedTuple):
    choices: Choices
    score: float  # how near the claim comes to failing
    candidate: Candidate | None = None  # if it seems to be what is looked for


@lru_cache(maxsize=16)
def _shape(problem: Problem) -> Shape:
    return Shape(problem)


class ModelSearch:
    def __init__(self, problem: Problem, budget: Budget, shape: Shape | None = None) -> None:
        self.problem, self.budget = problem, budget
        self.shape = shape or _shape(problem)
        self.random = Random(0)
        self.prover = prover_within(budget)
        self.verdict: Verdict | None = None
        self.refusals = 0.0
        self.only_undefined = False
        # Facts and quantified hypotheses are dear, and mostly hold by construction.
        self.cheap = [f for f in self.shape.assumptions if not any(map(_is_dear, f.walk()))]
        self.dear = [f for f in self.shape.assumptions if f not in self.cheap]

    def run(self, quick: bool) -> None:
        for trial in self.trials(quick):
            if trial.candidate is not None and self.accept(trial):
                break
            if self.refusals > _MOST_REFUSALS:
                return
        if (
            self.verdict is not None
            and self.verdict.status == Status.REFUTED
            and self.shape.partial
            and not is_screening.get()
        ):
            self.only_undefined = True  # undefined wins over refuted
            for k in range(_QUICK * 2):
                trial = self.trial(Choices(self.random, k / _QUICK / 4))
                if trial.candidate is not None and self.accept(trial):
                    return

    def trials(self, quick: bool) -> Iterator[Trial]:
        for k in range(_QUICK):
            yield self.trial(Choices(self.random, k / _QUICK / 5))
        for k in range(0 if quick else _ROUNDS):
            best = []
            for _ in range(_FRESH):
                best.append(
                    self.trial(Choices(self.random, self.random.random() * min(1, 0.4 + k / 5)))
                )
                yield best[-1]
            for current in sorted(best, key=lambda trial: -trial.score)[:2]:
                for _ in range(_CLIMB if current.score > -inf else 0):
                    trial = self.trial(current.choices.mutated())
                    yield trial
                    current = trial if trial.score >= current.score else current

    def trial(self, choices: Choices, example: bool = False) -> Trial:
        self.budget.check()
        try:
            candidate = Candidate(self.shape, choices, Guide({}, self.budget))
            holds = candidate.model.holds
            if any(holds(formula) is False for formula in self.cheap):
                return Trial(choices, -inf)
            if not example and not any(holds(formula) is False for formula in self.shape.partial):
                if self.only_undefined:
                    return Trial(choices, -inf)
                if holds(self.shape.claim) is not False:
                    return Trial(choices, nearness(candidate, self.shape.claim))
            candidate.freeze()
            if any(holds(formula) is False for formula in self.dear):
                return Trial(choices, -inf)
        except (Undecided, OverflowError):
            return Trial(choices, -inf)
        return Trial(choices, -inf, candidate)

    def model(self, candidate: Candidate) -> Model:
        terms = (self.problem.claim, *self.problem.assumptions)
        names = frozenset().union(*(term.names for term in terms))
        return Model._of({k: v for k, v in candidate.finished().items() if k in names})

    def certified(self, trial: Trial) -> bool:
        assert trial.candidate is not None
        try:
            model = self.model(trial.candidate)
            verdict = findings.in_model(self.problem, model, self.budget, self.prover)
        except Refusal:
            self.refusals += 1
            return False
        if self.verdict is None or verdict.status in (self.verdict.status, Status.UNDEFINED):
            self.verdict = verdict
        return True

    def accept(self, found: Trial) -> bool:
        if not self.certified(found):
            return False
        if is_screening.get():
            return True
        assert self.verdict is not None
        self.only_undefined = self.verdict.status == Status.UNDEFINED
        simplest = self.shrunk(self.smaller(found))
        assert simplest.candidate is not None
        outright = self.trial(simplest.choices.choosing(simplest.candidate.values))
        self.certified(self.shrunk(outright) if outright.candidate else simplest)
        return True

    def smaller(self, found: Trial) -> Trial:
        """A smaller size seldom works with the same numbers, so each gets a short climb."""
        for key in [key for key in found.choices.used if isinstance(key, Size)]:
            for choices in found.choices.simpler(key) if key in found.choices.used else ():
                current = self.trial(choices)
                for _ in range(_QUICK):
                    if current.candidate is None:
                        trial = self.trial(current.choices.mutated(keep_sizes=True))
                        current = (
                            trial if trial.candidate or trial.score >= current.score else current
                        )
                if current.candidate is not None:
                    found = current
                    break
        return found

    def shrunk(self, simplest: Trial) -> Trial:
        effort = _SHRINK
        for key in list(simplest.choices.used):
            for choices in simplest.choices.simpler(key) if key in simplest.choices.used else ():
                effort -= 1
                if effort > 0 and (trial := self.trial(choices)).candidate is not None:
                    simplest = trial
                    break
        return simplest


def _is_dear(term: Term) -> bool:
    return term.op in ("forall", "exists") or (term.op == "fact" and term.value != "integer")


def nearness(candidate: Candidate, claim: Term) -> float:
    """From -1 to 0. A tie is no near miss: constants make most claims tie."""
    best = -1.0
    for part in conjuncts(claim):
        if part.op in ("le", "lt", "ge", "gt"):
            sides = [candidate.model.whole(candidate.model.value(side)) for side in part.args]
            for left, right in candidate.model.laws.joint(sides):
                if RATIONAL.issuperset((type(left), type(right))) and left != right:
                    gap = float(abs(left - right) / (abs(left) + abs(right)))
                    best = max(best, -gap if gap > 1e-6 else -1)
    return best
