"""Follow a user's hints."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.real.logic import cases, have
from symbounds.kernel.terms import Term, all_of, any_of, negate
from symbounds.search.prove.real.algebraic import is_algebraic, is_interlocked
from symbounds.search.prove.real.algebraic.tangents import by_diagonal, by_tangents
from symbounds.search.prove.real.boxed import by_models, roomy_box
from symbounds.search.prove.real.changes import change_back, change_variable, generalise
from symbounds.search.prove.real.context import context_of
from symbounds.search.prove.real.direct import directly
from symbounds.search.prove.real.hints import Cases, Hint, Lemma, Substitution
from symbounds.search.prove.real.plans import Open, Plan, close, open_parts, step
from symbounds.search.prove.real.samples import variables
from symbounds.search.prove.real.splits import by_bernstein
from symbounds.search.prove.real.strategy import Strategy

_SHORT = 60  # the size of a claim


class Stuck(Refusal):
    """``goal`` is what could not be proved."""

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal.claim)
        self.goal = goal


def _substituted(goal: Goal, name: Term, value: Term, budget: Budget) -> Plan | None:
    used = variables(*goal.terms)
    if name not in used and value.free <= set(used):
        context = context_of(goal, budget)
        plan = change_variable(context, goal, name, value)
        return plan or generalise(context, goal, name, value)
    for new in variables(value):
        if name in used and new not in used:
            context = context_of(goal, budget)
            plan = change_back(context, goal, name, new, value)
            if plan:
                return plan
    return None


def _plan(goal: Goal, hint: Hint, budget: Budget) -> tuple[Plan | None, int]:
    """The plan, and how many of its last subgoals carry the claim on."""
    if isinstance(hint, Lemma):
        return step(have(goal, hint.formula)), 1
    if isinstance(hint, Cases):
        conditions = hint.conditions
        if not directly(goal.to_show(any_of(conditions)), budget):
            conditions += (all_of(map(negate, conditions)),)
        inference = cases(goal, *conditions)
        covering = [directly(extra, budget) for extra in inference.subgoals[len(conditions) :]]
        return step(inference, *[None] * len(conditions), *covering), len(conditions)
    return _substituted(goal, *hint.pairs[0], budget), 1


def _algebraically(goal: Goal, budget: Budget) -> Theorem | None:
    """Where it has a chance, the general search goes first: its proofs are the easier to read."""
    if len(goal.claim.free) < 2 or not is_algebraic(goal.claim):
        return None
    if not is_interlocked(goal.claim) and (theorem := _briefly(goal, budget)):
        return theorem
    return Strategy(budget, quick=False).algebraic(goal, 0.7)


def _as_a_whole(goal: Goal, whole: Budget) -> Theorem | None:
    """Methods for the claim as it is stated: the general search would soon spoil its shape."""
    for method in (by_tangents, by_bernstein, by_diagonal) if len(goal.claim.free) > 1 else ():
        budget = whole.share(0.4)
        with suppress(OutOfTime, Refusal):
            if plan := method(context_of(goal, budget), goal):
                return close(plan, partial(_searched_part, budget))
    return None


def _on_a_box(goal: Goal, whole: Budget) -> Theorem | None:
    """A short claim goes to the general search first, whose proofs are the easier to read."""
    budget = whole.share(0.9)
    with suppress(OutOfTime, Refusal):
        if not roomy_box(context_of(goal, budget), goal):
            return None
        if goal.claim.size < _SHORT and (theorem := _briefly(goal, budget)):
            return theorem
        budget = budget.share(0.5 if goal.claim.size < _SHORT else 1)
        if plan := by_models(context_of(goal, budget), goal):
            return close(plan, partial(_searched_part, whole.share(0.5)))
    return None


def _briefly(goal: Goal, budget: Budget) -> Theorem | None:
    with suppress(OutOfTime):
        return Strategy(budget.share(0.12, 0.6), quick=False).search.run(goal)
    return None


def _searched_part(budget: Budget, part: Open) -> Theorem:
    return _searched(part.goal, budget)


def _searched(goal: Goal, budget: Budget) -> Theorem:
    search = Strategy(budget, quick=False).search
    with suppress(OutOfTime):
        if theorem := search.run(goal):
            return theorem
    raise Stuck(search.stuck_at(goal))


def follow(goal: Goal, hints: Sequence[Hint], budget: Budget) -> Theorem:
    """Apply the hints in order, and search for the rest. Raises ``Stuck``."""
    if not hints:
        theorem = _as_a_whole(goal, budget) or _on_a_box(goal, budget)
        return theorem or _algebraically(goal, budget) or _searched(goal, budget)
    hint, *later = hints
    if isinstance(hint, Substitution) and len(hint.pairs) > 1:
        return follow(goal, [*(Substitution((pair,)) for pair in hint.pairs), *later], budget)
    plan, carrying = _plan(goal, hint, budget)
    if plan is None:
        return follow(goal, later, budget)
    parts = list(open_parts(plan))
    proofs: dict[Open, Theorem] = {}
    for position, part in enumerate(parts):
        left = len(parts) - position
        share = budget.share(1 if left == 1 else 0.7)
        proofs[part] = follow(part.goal, later if left <= carrying else (), share)
    return close(plan, proofs.__getitem__)
