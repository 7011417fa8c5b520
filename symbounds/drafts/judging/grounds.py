"""A formula that a step may rest on, and a step with all of those."""

from collections.abc import Iterable
from typing import NamedTuple

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise
from symbounds.kernel.binding import canonical
from symbounds.kernel.terms import MIRRORED, Term


class Ground(NamedTuple):
    term: Term
    grade: Grade
    sources: frozenset[int] = frozenset()  # none if the draft leaves it unsaid
    is_earlier: bool = False
    held: frozenset[str] = frozenset()  # it stands only if none of these is random
    is_implied: bool = False  # a formula of the draft has no meaning without it


class Version(NamedTuple):
    """A step with its grounds, as written or with its definitions written out."""

    claim: Term
    givens: list[Term]
    assumed: list[Term]
    grounds: list[Ground]
    needed: Ground  # the definitions that were written out, and what they ask of their indices
    loose: list[str]  # the names of which more is said than the grounds hold

    def resting_on(self, sources: Iterable[int], grade: Grade) -> "Version":
        grade, sources = max(grade, self.needed.grade), self.needed.sources.union(sources)
        return self._replace(needed=self.needed._replace(grade=grade, sources=sources))


def is_at_hand(premise: Premise) -> bool:
    is_relation = premise.term.op != "fact" and not (premise.is_implied or premise.defines)
    return is_relation and (premise.is_near or premise.is_recent)


def is_same(first: Term, second: Term) -> bool:
    first, second = canonical(first), canonical(second)
    return first is second or (
        MIRRORED.get(first.op) == second.op and first.args == second.args[::-1]
    )
