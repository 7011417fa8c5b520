"""The search for proofs of goals in real variables."""

from collections.abc import Sequence

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.prove.real.direct import ask, directly


def prove_real(
    goal: Goal, budget: Budget, quick: bool = False, hints: Sequence[object] = ()
) -> Theorem | None:
    """A theorem that settles the goal (it may rest on fewer facts), or None."""
    if not goal.claim.is_real:
        return None
    goal = Goal(tuple(formula for formula in goal.facts if formula.is_real), goal.claim)
    try:
        if quick:
            return directly(goal, budget.share(1, 0.3))
        return directly(goal, budget) or ask(goal, "solve", 200_000, budget, curved=True)
    except (OutOfTime, Refusal):
        return None
