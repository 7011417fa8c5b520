"""Trials of a problem with sequences, functions or chance, in one finite model after another."""

from contextlib import suppress

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.finite.values import Undecided
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS
from symbounds.search.refute.models.build import Candidate
from symbounds.search.refute.models.choices import Choices
from symbounds.search.refute.models.search import _Search
from symbounds.search.refute.trials import record
from symbounds.search.refute.trials.record import Trials

_MODELS = 48


def in_models(problem: Problem, budget: Budget) -> Trials:
    search, seen = _Search(problem, budget), set()
    claim = search.shape.claim
    with suppress(OutOfTime):
        for k in range(_MODELS):
            budget.check()
            choices = Choices(search.random, k / _MODELS)
            with suppress(Undecided, OverflowError):
                model = Candidate(search.shape, choices, budget).model
                truths = [model.holds(formula) for formula in (*search.shape.partial, claim)]
                if not all(map(model.holds, search.shape.assumptions)):
                    continue
                if False in truths:
                    trial = search.trial(choices)
                    if trial.candidate and search.accept(trial):
                        break
                    return Trials(obstacle=record.UNCERTIFIED)
                if all(truths) and claim.op in RELATIONS:
                    law = model.laws.joint([model.whole(model.value(s)) for s in claim.args])
                    if any(map(any, law)):
                        seen.add(frozenset(law.items()))
    if search.verdict:
        return Trials(failure=search.verdict)
    return Trials(len(seen), obstacle="" if seen else record.UNMET)
