"""The search for proofs of goals in real variables."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from symbounds.budget import Budget, OutOfTime
from symbounds.errors import InputError
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.terms import Term, all_of, implies
from symbounds.search.prove.real.direct import from_clash, if_easy
from symbounds.search.prove.real.guided import Stuck, follow
from symbounds.search.prove.real.hints import Hint
from symbounds.search.prove.real.strategy import Strategy

_QUICK_ROUNDS, _QUICK_SECONDS = 60, 0.5  # the rounds are the limit; the seconds are a backstop


class _Record:
    """What earlier calls found out about one goal."""

    theorem: Theorem | None = None
    is_beyond_quick = False
    stuck_at: Goal | None = None


@lru_cache(maxsize=20_000)
def _record(goal: Goal) -> _Record:
    return _Record()


def _real_part(goal: Goal) -> Goal:
    return Goal(tuple(formula for formula in goal.facts if formula.is_real), goal.claim)


def prove_real(
    goal: Goal, budget: Budget, quick: bool = False, hints: Sequence[Hint] = ()
) -> Theorem | None:
    """A theorem that settles the goal (it may rest on fewer facts), or None.

    A quick search uses algebra alone, and no hints. A hint that leads nowhere is set aside.
    """
    for hint in hints:
        if not isinstance(hint, Hint):
            raise InputError(f"a hint comes from lemma, substitution or cases; {hint!r} does not")
    if not goal.claim.is_real:
        return None
    goal = _real_part(goal)
    record = _record(goal)
    with np.errstate(all="ignore"):
        if not quick:
            record.stuck_at = None
            if hints:
                _search(record, goal, hints, budget.share(0.75))
            _search(record, goal, (), budget)
        elif not (record.theorem or record.is_beyond_quick):
            with suppress(OutOfTime, Refusal, RecursionError):
                seconds = max(_QUICK_SECONDS, budget.left / 10)
                search = Strategy(budget.share(1, seconds), quick=True).search
                record.theorem = search.run(goal, _QUICK_ROUNDS)
                record.is_beyond_quick = True
        if record.theorem is None:
            with suppress(OutOfTime, Refusal):
                record.theorem = from_clash(goal, budget)
    return record.theorem


def prove_outright(goal: Goal, budget: Budget) -> Theorem | None:
    """In one step or not at all, which costs less than a search for a counterexample."""
    with np.errstate(all="ignore"), suppress(Refusal, RecursionError):
        return if_easy(goal, budget) if goal.is_real and goal.claim.free else None
    return None


def _search(record: _Record, goal: Goal, hints: Sequence[Hint], budget: Budget) -> None:
    with suppress(OutOfTime, Refusal, RecursionError):
        try:
            record.theorem = record.theorem or follow(goal, hints, budget)
        except Stuck as stuck:
            record.stuck_at = record.stuck_at or stuck.goal


def left_open(goal: Goal) -> Term | None:
    """What the last full search for this goal came down to, if that is not the claim itself."""
    record = _record(_real_part(goal))
    stuck = record.stuck_at
    if record.theorem or stuck is None:
        return None
    new = [formula for formula in stuck.facts if formula not in goal.facts]
    return implies(all_of(new), stuck.claim) if stuck.claim is not goal.claim or new else None
