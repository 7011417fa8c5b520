"""Try the obvious values, in exact arithmetic: quick, and safe from overflow."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain

from symbounds.kernel.core import Refusal
from symbounds.kernel.terms import Term, node
from symbounds.search.refute.points.plan import Plan, Step
from symbounds.search.refute.points.rounding import FAVOURITES, Found, closed, meets
from symbounds.search.refute.points.search import Search

_GUESSES = 12  # for each variable, on average


def guess(search: Search[Found], plan: Plan, target: Term) -> Found | None:
    """One point of the plan. The choice backs up a little where a variable has no value left."""
    steps, values = plan.steps, dict[Term, Term]()
    pending: list[Iterator[Term]] = []
    for _ in range(_GUESSES * len(steps) + 1):
        search.budget.check()
        if len(values) == len(steps):
            with suppress(Refusal):
                return search.certify(values, target)
            break
        step = steps[len(values)]
        pending += [_obvious(step, dict(values))] * (len(pending) == len(values))
        value = next(pending[-1], None)
        if value is not None and meets(step, {**values, step.leaf: value}):
            values[step.leaf] = value
        elif value is None:
            pending.pop()
            if not values:
                break
            values.popitem()
    return None


def _obvious(step: Step, values: Mapping[Term, Term]) -> Iterator[Term]:
    low, high = step.low, step.high
    if step.equal is not None:
        guesses = [step.equal]
    elif low is not None and high is not None:
        middle = (low + high) / 2
        guesses = [node("floor", middle) if step.integer else middle, low, high]
    elif low is not None:
        guesses = [node("floor", low) + 1, node("ceil", node("abs", low)) * 100 + 100, low]
    else:
        guesses = [] if high is None else [node("ceil", high) - 1, high]
    found = (closed(guess, values) for guess in guesses)
    return chain(filter(None, found), FAVOURITES[:5] if step.equal is None else ())
