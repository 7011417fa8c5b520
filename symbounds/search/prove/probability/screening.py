"""Most guesses are false, and a counterexample ends one sooner than a failed proof does."""

from __future__ import annotations

from functools import cache
from itertools import islice, product
from typing import TYPE_CHECKING

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.core import Goal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, any_of, negate
from symbounds.kernel.verdict import Status
from symbounds.search.refute import models, points
from symbounds.search.refute.screening import screening

if TYPE_CHECKING:
    from symbounds.search.prove.probability.prover import Prover

_MOST_CASES = 4
_SECONDS = 0.5  # the samples are the limit; the seconds are a backstop


@cache
def _answers() -> dict[Problem, bool]:
    return {}


def _is_refuted(problem: Problem, whole: Budget) -> bool:
    if problem in (answers := _answers()):
        return answers[problem]
    find = points.find_counterexample if problem.is_real else models.find_model
    try:
        with screening():
            verdict = find(problem, whole.share(1, _SECONDS), quick=True)
    except InputError:  # the search may write terms that a model cannot give a value
        verdict = None
    if verdict is None:
        whole.check()  # or else there is no answer to remember
    return answers.setdefault(problem, verdict is not None and verdict.status == Status.REFUTED)


def fails_at_a_point(goal: Goal, budget: Budget) -> bool:
    """Samples seldom hit the equation that defines an indicator, so each case is tried apart."""
    tests = [f.args[0] for f in goal.facts if f.op == "implies" and f.args[1].op == "eq"]
    for answers in islice(product((True, False), repeat=len(tests)), _MOST_CASES):
        case = dict(zip(tests, answers, strict=True))
        facts = [test if answer else negate(test) for test, answer in case.items()]
        for formula in goal.facts:
            if formula.op not in ("implies", "or") or formula.args[0] not in case:
                facts.append(formula)
            elif case[formula.args[0]] == (formula.op == "implies"):
                facts.append(any_of(formula.args[1:]))
        if _is_refuted(Problem(goal.claim, tuple(facts)), budget):
            return True
    return False


def fails_on_a_model(prover: Prover, claim: Term) -> bool:
    """Only for a lone claim: the many facts of a long proof seldom have a small model."""
    if not prover.run.is_lone or claim.is_real:
        return False
    theorems = [*prover.facts, *(rule.theorem for rule in prover.universals)]
    facts = dict.fromkeys(f for t in theorems for f in (*t.goal.facts, *t.goal.local))
    return _is_refuted(Problem(claim, tuple(facts)), prover.run.budget)
