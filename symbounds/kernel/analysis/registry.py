"""The table of the laws of analysis, and the rule that applies one.

As with the laws of probability: if the premises hold almost surely, so does the conclusion.
"""

from collections.abc import Sequence
from functools import partial

from symbounds.kernel.core import Goal, Reduction, Refusal, Reliance, rule
from symbounds.kernel.probability.laws.registry import Instance, Law, registered
from symbounds.kernel.probability.logic import same
from symbounds.kernel.probability.meaning import plain
from symbounds.kernel.provisos import means_in
from symbounds.kernel.terms import Term

LAWS: dict[str, tuple[str, Law]] = {}
_FOR_FINITE_MEANS: set[str] = set()
law = partial(registered, LAWS, _FOR_FINITE_MEANS)


def instance_of(name: str, terms: Sequence[Term]) -> Instance:
    return LAWS[name][1](*map(plain, terms))


@rule
def by_analysis(goal: Goal, name: str, terms: Sequence[Term]) -> Reduction:
    premises, conclusion = instance_of(name, terms)
    if not same(goal.claim, conclusion):
        raise Refusal(f"the claim is not an instance of the law {name}")
    reliance = Reliance(means_in(conclusion) if name in _FOR_FINITE_MEANS else ())
    return Reduction(list(map(goal.everywhere, premises)), LAWS[name][0] or name, reliance)


def require_free_of(variable: Term, *terms: Term) -> None:
    for term in terms:
        if variable in term.free:
            raise Refusal(f"the law needs {term} not to depend on {variable}")
