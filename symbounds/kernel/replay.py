"""A proof as data, and the way back from data to a theorem.

A derivation is only a hint. ``replay`` runs each of its rules again, with no search, so one that is
damaged, stale or forged is refused unless it is a proof of the goal all the same.
"""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple, TypeVar, get_args, get_origin

from symbounds.budget import Budget
from symbounds.kernel.analysis import laws as analysis  # noqa: F401 - it fills RULES
from symbounds.kernel.core import RULES, Application, Goal, Inference, Refusal, Theorem, settles
from symbounds.kernel.probability import laws, moments, pointwise  # noqa: F401 - for RULES
from symbounds.kernel.probability.scope import Oracle
from symbounds.kernel.problem import Problem
from symbounds.kernel.real import (  # noqa: F401
    bernstein,
    boxes,
    calculus,
    cones,
    floors,
    logic,
    shrinking,
    solver,
)
from symbounds.kernel.real.algebra import Algebra
from symbounds.kernel.terms import Term

_Part = TypeVar("_Part")


class Step(NamedTuple):
    """One use of a rule. Its premises and signs are the positions of earlier steps."""

    goal: Goal
    rule: str
    arguments: tuple[object, ...]
    premises: tuple[int, ...]
    signs: tuple[int, ...]


Derivation = tuple[Step, ...]  # each subproof once; the last step is the conclusion


def derivation_of(theorem: Theorem) -> Derivation:
    positions: dict[Theorem, int] = {}
    steps: dict[Step, int] = {}
    stack = [theorem]
    while stack:
        top = stack[-1]
        waiting = [part for part in (*top.premises, *top.signs) if part not in positions]
        if waiting:
            stack += waiting
            continue
        earlier = (tuple(positions[part] for part in parts) for parts in (top.premises, top.signs))
        step = Step(top.goal, top.application.rule, top.application.arguments, *earlier)
        positions[stack.pop()] = steps.setdefault(step, len(steps))
    return tuple(steps)[: positions[theorem] + 1]


def replay(derivation: Derivation, goal: Goal, budget: Budget | None = None) -> Theorem:
    """A theorem that settles the goal, or a ``Refusal``; ``OutOfTime`` if the budget is spent."""
    budget = budget or Budget(60)
    theorems: list[Theorem] = []
    for step in derivation:
        budget.check()
        try:
            theorems.append(_rerun(step, theorems, budget))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise Refusal(f"step {len(theorems) + 1} is malformed: {error!r}") from error
    if not theorems or not settles(theorems[-1], goal):
        raise Refusal("the derivation is not one of this goal")
    return theorems[-1]


def _rerun(step: Step, earlier: Sequence[Theorem], budget: Budget) -> Theorem:
    if not all(0 <= position < len(earlier) for position in (*step.premises, *step.signs)):
        raise Refusal("a step can rest only on earlier ones")
    application = Application(step.rule, step.arguments)
    inference = reapply(step.goal, application, [earlier[k] for k in step.signs], budget)
    return inference.close(*(earlier[position] for position in step.premises))


def reapply(
    goal: Goal, application: Application, signs: Sequence[Theorem], budget: Budget
) -> Inference:
    """A rule on a goal, with arguments as a theorem keeps them."""
    rule = RULES[application.rule]
    answers = {sign.goal.claim: sign for sign in signs}
    kinds: list[object] = []
    for parameter in list(rule.signature.parameters.values())[1:]:
        is_many = parameter.kind is parameter.VAR_POSITIONAL
        count = len(application.arguments) - len(kinds) if is_many else 1
        kinds += repeat(parameter.annotation, count)
    pairs = zip(application.arguments, kinds, strict=True)
    arguments = [_revived(data, kind, answers, budget) for data, kind in pairs]
    return rule(checked(goal, Goal), *arguments)


def _revived(data: object, kind: object, signs: Mapping[Term, Theorem], budget: Budget) -> object:
    """An argument as its rule takes it. An oracle repeats its answers; time is the replay's own."""
    if kind is Budget or kind is float:
        return budget if kind is Budget else budget.left
    if kind == Oracle:
        return frozenset(checked_all(data, Term)).__contains__
    if kind is Algebra:
        facts, negative = (checked_all(part, Term) for part in checked_all(data, tuple))
        return Algebra(facts, lambda sign: signs.get(sign.claim), frozenset(negative).__contains__)
    return _checked(data, kind)


def checked(data: object, kind: type[_Part]) -> _Part:
    """The data, if it has just that type; a goal or a problem must consist of terms."""
    if type(data) is not kind:
        raise Refusal(f"an argument is not of the type {kind}")
    if isinstance(data, Goal):
        checked_all(data.facts, Term), checked_all(data.local, Term), checked(data.claim, Term)
    elif isinstance(data, Problem):
        checked_all(data.assumptions, Term), checked(data.claim, Term)
    return data


def checked_all(data: object, kind: type[_Part]) -> tuple[_Part, ...]:
    if type(data) is not tuple or not {kind}.issuperset(map(type, data)):
        raise Refusal(f"an argument is not a tuple of {kind.__name__}")
    return data


def _checked(data: object, kind: object) -> object:
    """The data, if it has the type that the rule declares: rules take that for granted."""
    if type(data) is kind:
        return checked(data, type(data))
    origin, parts = get_origin(kind), get_args(kind)
    if type(data) is tuple:
        if origin is Mapping:
            pairs = checked_all(data, tuple)
            return {_checked(key, parts[0]): _checked(value, parts[1]) for key, value in pairs}
        if origin is Sequence or (origin is tuple and parts[-1] is ...):
            return tuple(_checked(part, parts[0]) for part in data)
        if origin is tuple:
            return tuple(_checked(*pair) for pair in zip(data, parts, strict=True))
    raise Refusal(f"an argument is not of the type {kind}")
