"""A claim with its assumptions, and the goals that decide its status."""

from dataclasses import dataclass
from functools import cached_property

from symbounds.kernel.core import Goal
from symbounds.kernel.defined import conditions
from symbounds.kernel.terms import FALSE, Term, all_of, conjuncts


@dataclass(frozen=True)
class Problem:
    """That n is an integer is the assumption ``integer(n)``; random names are marked as leaves."""

    claim: Term
    assumptions: tuple[Term, ...] = ()

    @cached_property
    def facts(self) -> tuple[Term, ...]:
        """The assumptions, and that their own terms are defined."""
        stated = all_of(self.assumptions)
        implied = [part for c in conditions(stated) for part in conjuncts(c.formula)]
        return tuple(dict.fromkeys([*conjuncts(stated), *implied]))

    @cached_property
    def goals(self) -> tuple[Goal, ...]:
        """Each condition for the claim to be defined, then the claim; each may use the earlier."""
        goals, context = [], Goal(self.facts, self.claim)
        for condition in conditions(self.claim):
            goals.append(context.to_show(condition.formula))
            context = context.assuming(condition.formula)
        return (*goals, context)

    @property
    def contradiction(self) -> Goal:
        return Goal(self.facts, FALSE)

    @property
    def is_real(self) -> bool:
        return self.claim.is_real and all(term.is_real for term in self.assumptions)
