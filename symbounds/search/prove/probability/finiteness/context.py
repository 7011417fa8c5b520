"""The logic of a search for moments, and its memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice, product

from symbounds.kernel.core import Goal, Refusal, Rule, Theorem
from symbounds.kernel.probability import logic, moments
from symbounds.kernel.probability.moments import moment, parts_of_moment
from symbounds.kernel.terms import (
    Term,
    node,
)
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.finiteness.bounds import ranges_of
from symbounds.search.prove.probability.knowledge import Universal, sort_out
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, Prover

_STEPS_TO_PEEL = 15
MOST_TRIES = 8
LARGEST_TO_REWRITE = 40

# Theorems that a term has some moment, given a value; the number is a growth that would do.
Candidates = Callable[["MomentSearch", Term, Term, Fraction], Iterator[Theorem | None]]


def growth_of(theorem: Theorem) -> Fraction:
    return parts_of_moment(theorem.goal.claim)[1]


def head_of(term: Term) -> Term:
    return head_of(term.args[0]) if term.op in ("index", "call") else term


@dataclass
class Trail:
    """What the contexts of one search share."""

    steps_left: int = 0
    open: list[tuple[Term, Term]] = field(default_factory=list)  # terms at work, and what is given
    blocked: set[Term] = field(default_factory=set)  # those of them that were asked for again
    copies: int = 0  # how many times a term was swapped for one with its law

    @property
    def terms(self) -> list[Term]:
        return [term for term, _ in self.open]


class MomentSearch:
    """In one context of facts and suppositions."""

    def __init__(
        self,
        prover: Prover,
        written: Sequence[Term],
        candidates: Candidates,
        parent: MomentSearch | None = None,
    ) -> None:
        self.prover, self.written, self.candidates = prover, written, candidates
        self.sure = self  # the same context, less what is supposed at the present outcome only
        self.means: tuple[list[Theorem], list[Universal]] = (
            parent.means if parent else sort_out(map(forward.assumed, written))
        )
        self.trail: Trail = parent.trail if parent else Trail()
        self.may_peel: bool = parent.may_peel if parent else True
        self._found: dict[tuple[Term, Term], list[Theorem]] = {}
        self._exhausted: set[tuple[Term, Term]] = set()
        self.peeled: dict[Term, list[Theorem]] = {}
        self._range: dict[Term, list[tuple[Term, Term]]] = {}
        self._inner: dict[Term, MomentSearch] = {}

    def supposing(self, formula: Term) -> MomentSearch:
        if formula not in self._inner:
            self._inner[formula] = MomentSearch(
                self.prover.supposing(formula), self.written, self.candidates, self
            )
            if formula.is_random:
                self._inner[formula].sure = self.sure
            elif self.sure is not self:
                self._inner[formula].sure = self.sure.supposing(formula)
        return self._inner[formula]

    def prove(self, claim: Term) -> Theorem | None:
        """A need, or any other premise of a rule about moments."""
        core = claim
        while core.op in ("forall", "implies", "let"):
            core = core.args[1 if core.op == "implies" else 0]
        if core.value != "moment":
            return self.prover.prove(claim, ROUTINE) or self.prover.prove(claim, LEAF[0])
        if claim.op == "forall":
            leaf = self.prover.fresh(claim.args[1], claim, *self.written, *self.trail.terms)
            theorem = self.prove(logic.opened(claim, leaf))
            with suppress(Refusal):
                return theorem and forward.generalised(claim, leaf, theorem)
            return None
        if claim.op == "implies":
            theorem = self.supposing(claim.args[0]).prove(claim.args[1])
            return theorem and forward.discharged(claim.args[0], theorem)
        if claim.op == "let":
            return self._for_random_values(claim)
        term, growth, given = parts_of_moment(claim)
        theorem = self.sure.best(term, given, growth)
        return self._weakened(theorem, claim) if theorem and growth_of(theorem) <= growth else None

    def _for_random_values(self, need: Term) -> Theorem | None:
        """A need under lets, from the need for each value that they may take."""
        core, lets = need, []
        while core.op == "let":
            lets.append(core)
            core = core.args[0]
        options: list[Sequence[tuple[Term, ...]]] = [self.ranges(x.args[2]) or [()] for x in lets]
        for ranges in islice(product(*options), MOST_TRIES):
            universal = core
            for let, limits in zip(lets[::-1], ranges[::-1], strict=True):
                universal = node("forall", universal, let.args[1], *limits)
            theorem = self.sure.prove(universal)
            with suppress(Refusal):
                for let, limits in zip(lets, ranges, strict=True):
                    theorem = theorem and forward.specialised(theorem, let.args[2])
                    theorem = self.prover.detach(theorem, ROUTINE) if limits else theorem
                if theorem:
                    return forward.restated(theorem, need)
        return None

    def ranges(self, value: Term) -> list[tuple[Term, Term]]:
        if value not in self._range:
            self._range[value] = ranges_of(self.prover, value)
        return self._range[value]

    def _weakened(self, theorem: Theorem, claim: Term) -> Theorem:
        if theorem.goal.claim is claim:
            return theorem
        return forward.infer(moments.weaker_moment, claim, [theorem], theorem.goal.claim)

    def by(
        self, rule: Rule[...], claim: Term, *arguments: object, known: Sequence[Theorem] = ()
    ) -> Theorem | None:
        """Apply a rule, and prove its premises."""
        have = {theorem.goal.claim: theorem for theorem in known}
        premises = []
        try:
            for subgoal in rule(Goal((), claim), *arguments).subgoals:
                premise = have.get(subgoal.claim) or self.prove(subgoal.claim)
                if premise is None:
                    return None
                premises.append(premise)
            return forward.infer(rule, claim, premises, *arguments)
        except Refusal:
            return None

    def best(self, term: Term, given: Term, enough: Fraction | int = 0) -> Theorem | None:
        """The first moment that is high enough, or else the highest that is found."""
        found = self._found.setdefault((term, given), [])
        is_settled = any(growth_of(theorem) <= enough for theorem in found)
        trail, key = self.trail, (term, given)
        if is_settled or key in self._exhausted:
            pass
        elif key in trail.open:
            trail.blocked.add(term)
        elif trail.steps_left > 0 or not term.is_random:
            self.prover.run.budget.check()
            trail.steps_left -= term.is_random
            trail.open.append(key)
            try:
                for theorem in filter(None, self.candidates(self, term, given, Fraction(enough))):
                    found.append(theorem)
                    if growth_of(theorem) <= enough:
                        break
                else:
                    if trail.blocked <= {term} and trail.steps_left > 0:  # else it may yet succeed
                        self._exhausted.add(key)
            finally:
                trail.blocked.discard(term)
                trail.open.pop()
        return min(found, key=lambda theorem: max(growth_of(theorem), enough), default=None)

    def given(self, theorem: Theorem, given: Term) -> Theorem:
        term, growth, _ = parts_of_moment(theorem.goal.claim)
        return self._weakened(theorem, moment(term, growth, given))

    def between(
        self, term: Term, given: Term, low: Term, high: Term, enough: Fraction | int = 0
    ) -> Theorem | None:
        growth = self.largest([low, high], given, enough)
        if growth is None:
            return None
        return self.by(moments.moment_between, moment(term, growth, given), low, high)

    def largest(
        self, terms: Sequence[Term], given: Term, enough: Fraction | int
    ) -> Fraction | None:
        growths = []
        for term in terms:
            theorem = self.best(term, given, enough)
            if theorem is None:
                return None
            growths.append(growth_of(theorem))
        return max(growths)

    def knowing(self, theorem: Theorem) -> MomentSearch:
        """A search that has this theorem, and takes no further mean apart."""
        search = MomentSearch(self.prover, self.written, self.candidates, self)
        term, _, given = parts_of_moment(theorem.goal.claim)
        search.may_peel, search.trail = False, Trail(_STEPS_TO_PEEL, [(term, given)])
        search._found[term, given] = [theorem]
        return search
