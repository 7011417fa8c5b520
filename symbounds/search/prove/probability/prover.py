"""The search for goals with sums and probability: a context, and the logic of a goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from symbounds.budget import Budget, cost, meter
from symbounds.kernel.binding import canonical, fresh
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.linear.shapes import is_linear
from symbounds.kernel.probability import laws, logic
from symbounds.kernel.probability.meaning import DISTRIBUTIONS, meaning, plain
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.probability.pointwise import rearrange
from symbounds.kernel.terms import FALSE, TRUE, Term, all_of, conjuncts, negate
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.knowledge import Universal, sort_out
from symbounds.search.prove.probability.shapes import Binding
from symbounds.search.prove.real.hints import Hint


class Effort(NamedTuple):
    depth: int  # how many strategies may be stacked
    thorough: bool = False  # whether real goals get the whole search
    level: int = 0  # how many have been; the costly ones are kept for the first few

    @property
    def less(self) -> Effort:
        return (
            Effort(self.depth - 1, self.thorough, min(self.level + 1, 3))
            if self.depth > 1
            else LEAF[self.thorough]
        )

    def covers(self, other: Effort) -> bool:
        return (
            self.depth >= other.depth
            and self.thorough >= other.thorough
            and self.level <= other.level
        )


ROUTINE, SIDE = Effort(0, level=4), Effort(2, level=3)
LEAF = (Effort(0, False, 3), Effort(0, True, 3))  # algebra alone, but with all its lemmas
ONE_IDEA = Effort(
    1, True, 3
)  # one of the cheap strategies, then the whole search in real variables

_DEEPEST = 70
_instance_of = lru_cache(maxsize=20_000)(laws.instance_of)


@dataclass
class Run:
    """What all the contexts of one search share."""

    budget: Budget
    decide: Callable[[Prover, Term, Effort], Theorem | None]  # proves a formula with no logic left
    missing: list[Term] = field(default_factory=list)  # premises of laws that were not proved
    trying: list[tuple[Term, Prover | None]] = field(default_factory=list)  # the open goals
    hints: Sequence[Hint] = ()  # for the search in real variables
    is_lone: bool = False  # a claim or a chain on its own, with few facts


class Prover:
    """Proves formulas from its theorems. ``knowing`` makes a larger one."""

    def __init__(
        self,
        run: Run,
        theorems: Sequence[Theorem] = (),
        parent: Prover | None = None,
        pinned: bool = False,
    ) -> None:
        self.run, self.parent = run, parent
        facts, universals = sort_out(theorems)
        self.added = frozenset(leaf for theorem in theorems for leaf in theorem.goal.claim.free)
        self.facts: list[Theorem] = (parent.facts if parent else []) + facts
        self.universals: list[Universal] = (parent.universals if parent else []) + universals
        self.pinned: list[Theorem] = (parent.pinned if parent else []) + (facts if pinned else [])
        self.leaves: frozenset[Term] = self.added | (parent.leaves if parent else frozenset())
        self._proved = {canonical(t.goal.claim): t for t in [*theorems, *facts]}
        self._failed: dict[Term, list[Effort]] = {}
        real = [theorem for theorem in facts if theorem.goal.claim.is_real]
        self.real_facts: list[Theorem] = (parent.real_facts if parent else []) + real
        claims = (theorem.goal.claim for theorem in theorems)
        self.has_vectors: bool = bool(parent and parent.has_vectors) or any(map(is_linear, claims))
        self.beyond_linear_algebra: set[Term] = set()
        stated = (*(t.goal.claim for t in facts), *(rule.pattern for rule in universals))
        named = [f for f in stated if f.op == "fact" and f.value in DISTRIBUTIONS]
        self.laws: list[Term] = (parent.laws if parent else []) + named
        self.atoms: dict[Term, frozenset[Term]] = {}
        self.signs: dict[Term, Theorem | None] = {}
        self.bounds: dict[Term, tuple[list[Term], list[Term]]] = {}
        self._normal: dict[Term, Term] = {}
        self._granted: set[Term] = set()  # by the oracle
        self._children: dict[Term, Prover] = {}
        self._instances: dict[tuple[object, ...], Theorem | None] = {}
        # The same context, less what is supposed at the present outcome only.
        self.sure: Prover = self
        if parent and (parent.sure is not parent or any(t.goal.local for t in theorems)):
            kept = [theorem for theorem in theorems if not theorem.goal.local]
            self.sure = Prover(run, kept, parent.sure, pinned) if kept else parent.sure

    def knowing(self, theorems: Sequence[Theorem], pinned: bool = False) -> Prover:
        """With more theorems. Pinned ones are the first to be tried."""
        return Prover(self.run, theorems, self, pinned) if theorems else self

    def supposing(self, formula: Term) -> Prover:
        if formula not in self._children:
            self._children[formula] = self.knowing([forward.supposed(formula)], pinned=True)
        return self._children[formula]

    def is_due(self, effort: Effort) -> bool:
        """Whether it is time for the strategies that bring in a term of their own.

        Within a longer proof the earlier lines are the likelier way, so they wait for a later pass.
        """
        return effort.thorough and effort.level <= 1 and (effort.depth > 1 or self.run.is_lone)

    def fresh(self, like: Term, *others: Term) -> Term:
        stem = "i" if like.value.startswith("_") else like.value
        return fresh(stem, [*self.leaves, *others], like.declared)

    def oracle(self, formula: Term) -> bool:
        sure = self.sure
        if formula not in sure._granted:
            if sure.prove(plain(formula), ROUTINE) is None:
                return False
            sure._granted.add(formula)
        return True

    def normal(self, term: Term) -> Term:
        known = self.sure._normal
        if term not in known:
            known[term] = Normaliser(self.oracle).normal(term)
        return known[term]

    def side_theorems(self, normaliser: Normaliser) -> list[Theorem]:
        wanted = [formula for formula, (yes, _) in normaliser.asked.items() if yes]
        return [theorem for formula in wanted if (theorem := self.sure.prove(formula, ROUTINE))]

    def rearranged(self, claim: Term, theorems: Sequence[Theorem] = ()) -> Theorem | None:
        """The claim, if it has the same normal form as the theorems together."""
        others = [theorem.goal.claim for theorem in theorems]
        if len(others) == 1 and logic.same(claim, others[0]):
            return forward.restated(theorems[0], claim)
        normaliser = Normaliser(self.oracle)
        if normaliser.normal(claim) is not normaliser.normal(all_of(others)):
            return None
        premises = [*theorems, *self.side_theorems(normaliser)]
        return forward.infer(rearrange, claim, premises, others, answers_of(normaliser))

    def remember(self, theorem: Theorem) -> None:
        """Keep a theorem for later look-up, without offering it as a lemma."""
        self._proved.setdefault(canonical(plain(theorem.goal.claim)), theorem)

    def recall(self, key: Term) -> Theorem | None:
        prover: Prover | None = self
        while prover is not None and key not in prover._proved:
            prover = prover.parent
        return prover._proved[key] if prover else None

    def prove(self, formula: Term, effort: Effort) -> Theorem | None:
        meter.work += cost.lookup
        claim = plain(formula)
        key = canonical(claim)
        theorem = self.recall(key)
        if theorem is None:
            if (
                effort == ROUTINE
                and self.parent
                and claim.free
                and self.added.isdisjoint(claim.free)
            ):
                home = self.parent
                while home.parent and home.added.isdisjoint(claim.free):
                    home = home.parent
                return home.prove(formula, effort)
            if self._mark(key, effort) in self.run.trying or len(self.run.trying) > _DEEPEST:
                return None
            if claim.value == "integer" and self._is_regress():
                return None
            if any(tried.covers(effort) for tried in self._failed.get(key, ())):
                return None
            theorem = self._attempt(claim, key, effort)
        return theorem and forward.restated(theorem, formula)

    def _is_regress(self) -> bool:
        """That C[1] is an integer may call up a line about C[0], and so on without end."""
        return sum(key.value == "integer" for key, _ in self.run.trying) >= 3

    def _mark(self, key: Term, effort: Effort) -> tuple[Term, Prover | None]:
        """A side condition must not come up inside its own proof, even in a larger context."""
        return key, None if effort == ROUTINE else self

    def _attempt(self, claim: Term, key: Term, effort: Effort) -> Theorem | None:
        self.run.budget.check()
        self.run.trying.append(self._mark(key, effort))
        try:
            theorem = self._by_logic(claim, effort)
        except Refusal:
            theorem = None
        finally:
            self.run.trying.pop()
        if theorem is None:
            self._failed.setdefault(key, []).append(effort)
            return None
        # Keep it where its facts were first known, so that sibling contexts find it too.
        home, used = self, {*theorem.goal.facts, *theorem.goal.local}
        while (
            home.parent
            and all(home.parent.recall(canonical(f)) for f in used)
            and not theorem.goal.local
        ):
            home = home.parent.sure
        home._proved[key] = theorem
        return theorem

    def all(self, formulas: Iterable[Term], effort: Effort) -> list[Theorem] | None:
        theorems = []
        for formula in formulas:
            theorem = self.prove(formula, effort)
            if theorem is None:
                return None
            theorems.append(theorem)
        return theorems

    def _by_logic(self, claim: Term, effort: Effort) -> Theorem | None:
        if claim.op == "and" and (effort != ROUTINE or _is_better_in_parts(claim)):
            parts = self.all(claim.args, effort)
            return None if parts is None else forward.joined(claim, parts)
        if claim.op == "implies":
            premise, conclusion = claim.args
            theorem = self.supposing(premise).prove(conclusion, effort)
            return theorem and forward.discharged(premise, theorem)
        if claim.op == "forall" and logic.can_generalise(claim):
            leaf = self.fresh(claim.args[1], claim)
            theorem = self.prove(logic.opened(claim, leaf), effort)
            if theorem:
                return forward.generalised(claim, leaf, theorem)
            if effort == ROUTINE:
                return None
        if claim.op == "fact" and meaning(claim) is not claim and claim.value not in DISTRIBUTIONS:
            theorem = self.sure.prove(meaning(claim), effort)
            return theorem and forward.restated(theorem, claim)
        return self.run.decide(self, claim, effort)

    def by_cases(self, claim: Term, condition: Term, effort: Effort) -> Theorem | None:
        split = (condition, negate(condition))
        first = self.supposing(split[0]).prove(claim, effort)
        second = first and self.supposing(split[1]).prove(claim, effort)
        if not first or not second:
            return None
        # Each branch gives up its own case only.
        rests = [(t.goal, case) for t, case in zip((first, second), split, strict=True)]
        facts = [f for goal, case in rests for f in goal.facts if f is not case or case.is_random]
        local = [f for goal, case in rests for f in goal.local if f is not case]
        goal = Goal(tuple(dict.fromkeys(facts)), claim, tuple(dict.fromkeys(local)))
        return logic.cases(goal, condition).close(first, second)

    def law(self, name: str, *terms: Term, effort: Effort = SIDE) -> Theorem | None:
        """The conclusion of a primitive law, if its premises can be proved."""
        try:
            premises, conclusion = _instance_of(name, terms)
        except Refusal:
            return None
        theorems = []
        for premise in premises:
            theorem = self.sure.prove(premise, effort)
            if theorem is None:
                if laws.LAWS[name][0] and premise.op == "fact":
                    self.run.missing.append(premise)
                return None
            theorems.append(theorem)
        return forward.by_law(name, terms, plain(conclusion), tuple(theorems))

    def detach(self, theorem: Theorem | None, effort: Effort) -> Theorem | None:
        """The conclusion of an implication whose premise can be proved."""
        if theorem is None or theorem.goal.claim.op != "implies":
            return theorem
        premise = self.prove(theorem.goal.claim.args[0], effort)
        return premise and forward.detached(theorem, premise)

    def instance(
        self, rule: Universal, values: Binding, effort: Effort = ROUTINE
    ) -> Theorem | None:
        """The rule at these values. Premises that cannot be proved stay as premises."""
        key = (rule, effort, *values.values())
        prover: Prover | None = self
        while prover is not None:
            found = prover._instances.get(key)
            if key in prover._instances and (
                prover is self or (found and found.goal.claim.op != "implies")
            ):
                return found
            prover = prover.parent
        self._instances[key] = None
        try:
            self._instances[key] = self._follow(rule, values, effort)
        except Refusal:
            pass
        except BaseException:
            del self._instances[key]
            raise
        return self._instances[key]

    def _follow(self, rule: Universal, values: Binding, effort: Effort) -> Theorem | None:
        theorem, open_premises = rule.theorem, []
        for step in rule.path:
            claim = theorem.goal.claim
            if isinstance(step, Term):
                theorem = forward.specialised(theorem, values[step])
            elif isinstance(step, int):
                theorem = forward.restated(theorem, conjuncts(claim)[step])
            elif step == "means":
                if claim.op != "fact":
                    return None
                theorem = forward.restated(theorem, plain(meaning(claim)))
            else:
                # That an event implies itself is stated for its instances, not to prove the event.
                is_event = claim.args[0] is claim.args[1] and claim.is_random
                if not is_event and any(map(self._is_absurd, conjuncts(claim.args[0]))):
                    return None
                premise = (
                    self.recall(canonical(claim.args[0]))
                    if is_event
                    else self.prove(claim.args[0], effort)
                )
                if premise is None:
                    whole = [g for g in conjuncts(claim.args[0]) if g.value == "integer"]
                    if self.all(whole, effort) is None:
                        return None
                    open_premises.append(claim.args[0])
                theorem = forward.detached(theorem, premise or forward.supposed(claim.args[0]))
        for premise_left in reversed(open_premises):
            theorem = forward.discharged(premise_left, theorem)
        return theorem

    def _is_absurd(self, premise: Term) -> bool:
        """As k <= k - 1, where an index is put in for one that ranges below it."""
        return (
            premise.op == "le"
            and premise.args[0].op == "argmax"
            and premise.args[1].op == "add"
            and self.normal(premise) is FALSE
        )

    def nearby(self, terms: Iterable[Term]) -> list[Term]:
        """The variables of these terms that the context came to know last: likely indices."""
        free = {leaf for term in terms for leaf in term.free if leaf.op == "var"}
        root = self
        while root.parent is not None:
            root = root.parent
        return sorted(free - root.added, key=str)


def _is_better_in_parts(conjunction: Term) -> bool:
    """One call to Z3 settles most real ones, but it cannot tell that a sum of integers is one."""
    is_compound = any(part.value == "integer" and part.args[0].args for part in conjunction.args)
    return conjunction is TRUE or not conjunction.is_real or is_compound


def answers_of(normaliser: Normaliser) -> Callable[[Term], bool]:
    """An oracle that repeats what a normaliser was told."""
    return lambda formula: normaliser.asked.get(formula, (False, ""))[0]
