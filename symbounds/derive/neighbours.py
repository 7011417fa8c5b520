"""The search for proved claims near a failed one: each kind of change gets a share of the time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from symbounds.budget import Budget, OutOfTime
from symbounds.derive.attempts import Attempts
from symbounds.derive.derivation import Stuck
from symbounds.derive.hypotheses import (
    centred,
    for_being_defined,
    with_hypotheses,
    with_usual_signs,
)
from symbounds.derive.narrowing import narrowed
from symbounds.derive.rescaling import rescaled, shifted, with_slack
from symbounds.derive.suggestions import Suggestion, suggestion
from symbounds.drafts.findings.edits import Kind, edits
from symbounds.errors import InputError
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, Term, all_of, conjuncts
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search import worker

Source = Callable[[Attempts], Iterator[Verdict]]
_OF_THE_RELATION = (Kind.STRICTNESS, Kind.INEQUALITY, Kind.DIRECTION)
_FIRST_SECONDS, _LATER_SECONDS = 7, 1  # for a kind of change, until and once something is found


def report_neighbours(problem: Problem, status: Status, budget: Budget) -> list[Suggestion]:
    seen: list[Suggestion] = []

    def report(kind: str, verdict: Verdict) -> None:
        if not any(Attempts(s.verdict.problem, budget).covers(verdict.problem) for s in seen):
            seen.append(suggestion(kind, verdict, problem))
            worker.report(seen[-1])

    def take(kind: str, source: Source, base: Problem, most: int, share: float) -> None:
        attempts = Attempts(base, budget.share(share, _LATER_SECONDS if seen else _FIRST_SECONDS))
        with suppress(OutOfTime, Stuck, InputError), np.errstate(all="ignore"):
            for verdict in islice(source(attempts), most):
                report(kind, verdict)

    if status == Status.VACUOUS:
        take("fewer assumptions", _with_one_less, problem, 3, 1)
        return seen
    with np.errstate(all="ignore"):
        base = for_being_defined(Attempts(problem, budget.share(0.2)))
    if base != problem:
        take("range", _as_it_is, base, 1, 0.2)
        if seen:
            return seen
        base = with_usual_signs(Attempts(problem, budget), base)
        take("range", _as_it_is, base, 1, 0.2)
        if seen:
            return seen
    take("relation", _weakened, base, 1, 0.1)
    if base.is_real:
        take("constant", rescaled, base, 2, 0.4)
        take("range", narrowed, base, 2, 0.6)
    if not (base.is_real and seen):
        take("hypothesis", with_hypotheses, base, 2, 0.5)
    if not base.is_real:
        take("constant", rescaled, base, 1, 0.6)
    for kind, source in (("centring", centred), ("constant", shifted), ("constant", with_slack)):
        if not seen:
            take(kind, source, base, 1, 0.4)
    take("slip", _mended, base, 1, 0.6)
    take("relation", _turned, base, 1, 0.9)
    return seen


def _as_it_is(attempts: Attempts) -> Iterator[Verdict]:
    yield from filter(None, [attempts.prove()])


def _with_one_less(attempts: Attempts) -> Iterator[Verdict]:
    claim, stated = attempts.problem.claim, conjuncts(all_of(attempts.problem.assumptions))
    for dropped in reversed(stated):
        kept = tuple(formula for formula in stated if formula is not dropped)
        yield from _as_it_is(Attempts(Problem(claim, kept), attempts.budget))


def _changes(claim: Term, kinds: tuple[Kind, ...]) -> list[Term]:
    return [e.term for e in edits(claim) if e.kind in kinds] if claim.op in RELATIONS else []


def _weakened(attempts: Attempts) -> Iterator[Verdict]:
    """With <= for <."""
    claims = _changes(attempts.problem.claim, (Kind.STRICTNESS,))
    yield from filter(None, map(attempts.prove, claims))


def _mended(attempts: Attempts) -> Iterator[Verdict]:
    """An equation, with a slip of the pen undone."""
    claim = attempts.problem.claim
    slips = tuple(kind for kind in Kind if kind not in _OF_THE_RELATION and claim.op == "eq")
    yield from filter(None, map(attempts.prove, _changes(claim, slips)))


def _turned(attempts: Attempts) -> Iterator[Verdict]:
    claims = _changes(attempts.problem.claim, (Kind.INEQUALITY, Kind.DIRECTION))
    yield from filter(None, map(attempts.prove, claims))
