"""Partial proofs, and the moves that propose them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from symbounds.kernel.core import Goal, Inference, Theorem


class Open(NamedTuple):
    """A goal that is left to the search. A reduced claim has no factor left to cancel."""

    goal: Goal
    reduced: bool = False
    derived: bool = False  # the search wrote the claim, so its form says nothing


class Step(NamedTuple):
    inference: Inference
    plans: tuple[Plan, ...]  # one for each subgoal


Plan = Theorem | Open | Step


class Move(NamedTuple):
    """Something to try. Nothing is worked out until the search calls ``make``."""

    cost: float
    guess: float  # the difficulty of what will be left
    make: Callable[[], Plan | Iterable[Move] | None]
    frees: bool = False  # whether the hardest facts will no longer be needed


def step(inference: Inference, *plans: Plan | None) -> Step:
    """The given plans for the first subgoals; the others, and those given None, stay open."""
    padded = [*plans, *[None] * (len(inference.subgoals) - len(plans))]
    pairs = zip(inference.subgoals, padded, strict=True)
    return Step(inference, tuple(Open(goal) if plan is None else plan for goal, plan in pairs))


def apply(rule: Callable[..., Inference], *arguments: object) -> Step:
    """The rule, with all its subgoals open."""
    return step(rule(*arguments))


def given(plan: Plan) -> Callable[[], Plan]:
    """What a move makes, when that is at hand already."""
    return lambda: plan


def open_parts(plan: Plan) -> Iterator[Open]:
    if isinstance(plan, Open):
        yield plan
    elif isinstance(plan, Step):
        for part in plan.plans:
            yield from open_parts(part)


def close(plan: Plan, proof: Callable[[Open], Theorem]) -> Theorem:
    if isinstance(plan, Step):
        return plan.inference.close(*[close(part, proof) for part in plan.plans])
    return proof(plan) if isinstance(plan, Open) else plan
