"""Prove a theorem again from only those facts, lemmas and laws that it needs.

The search hands a rule all that might help. Here each is left out in turn, and the kernel says
whether the rule still applies. What comes back is a theorem, so it never claims too little.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Application, Goal, Inference, Refusal, Theorem, settles
from symbounds.kernel.probability.logic import same, valid
from symbounds.kernel.probability.pointwise import Abstraction
from symbounds.kernel.problem import Problem
from symbounds.kernel.real.laws import Law
from symbounds.kernel.real.logic import replaced
from symbounds.kernel.real.signs import evident
from symbounds.kernel.real.solver import arithmetic
from symbounds.kernel.replay import reapply
from symbounds.kernel.terms import Term, conjuncts
from symbounds.search.connectives import core
from symbounds.search.prove.probability.session import prove_briefly
from symbounds.search.prove.real.grid import fails_on_grid

_Item = TypeVar("_Item")
_WORK, _SECONDS = 30_000, 0.5  # for one question to Z3; with no answer, a fact is kept
_READ_FACTS = ("real.evident", "real.compute", "real.subdivide", "real.towards_infinity")
_VAGUE_LAWS = ("sign", "range", "order")  # kept in preference: they ask least of a reader


def pruned(theorems: Sequence[Theorem], seconds: float) -> list[Theorem]:
    """Theorems of the same claims. When the time is up, the rest stay as they are."""
    return list(map(_Pruner(Budget(seconds)).prune, theorems))


def fewest(items: Sequence[_Item], suffices: Callable[[list[_Item]], bool]) -> list[_Item]:
    """A part that suffices and has no item to spare, if the whole suffices. Early items stay."""

    def needed(base: list[_Item], rest: Sequence[_Item], is_tried: bool) -> list[_Item]:
        if not rest or (not is_tried and suffices(base)):
            return []
        if len(rest) == 1:
            return list(rest)
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        late = needed([*base, *first], second, is_tried=False)
        return [*needed([*base, *late], first, is_tried=not late), *late]

    return needed([], items, is_tried=False)


@lru_cache(maxsize=5_000)
def _by_arithmetic(goal: Goal, laws: tuple[Law, ...], engine: str) -> Theorem | None:
    if fails_on_grid(goal.facts, goal.claim):
        return None
    with suppress(Refusal):
        return arithmetic(goal, laws, engine, _WORK, _SECONDS).close()
    return None


def _facts_of(theorems: Iterable[Theorem]) -> set[Term]:
    return {fact for theorem in theorems for fact in (*theorem.goal.facts, *theorem.goal.local)}


def _narrowed(goal: Goal, used: Iterable[Term]) -> Goal:
    kept = set(used).__contains__
    return Goal(tuple(filter(kept, goal.facts)), goal.claim, tuple(filter(kept, goal.local)))


def _simplest_first(facts: Iterable[Term]) -> list[Term]:
    return sorted(facts, key=lambda fact: fact.size)


class _Pruner:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.done: dict[Theorem, Theorem] = {}

    def prune(self, theorem: Theorem) -> Theorem:
        if theorem not in self.done:
            try:
                self.budget.check()
                self.done[theorem] = self._again(theorem)
            except (Refusal, OutOfTime, RecursionError):
                self.done[theorem] = theorem
        return self.done[theorem]

    def _again(self, theorem: Theorem) -> Theorem:
        rule, arguments = theorem.application
        match rule:
            case "probability.assumption":
                goal = _narrowed(theorem.goal, [theorem.goal.claim])
                return theorem if goal == theorem.goal else self._apply(goal, theorem).close()
            case "probability.pointwise":
                return self._fewer_rewritings(self._pointwise(theorem))
            case "probability.rearrange":
                return self._fewer_rewritings(self._from_premises(theorem))
            case "probability.restate" if _is_by_product(theorem):
                facts = tuple(fact for fact in theorem.goal.facts if fact.op != "result")
                goal = Goal(facts, theorem.goal.claim, theorem.goal.local)
                if direct := prove_briefly(goal, self.budget.share(0.2, _SECONDS)):
                    return self.prune(direct)
            case "real.arithmetic":
                return self._arithmetic(theorem)
            case "real.rearrange":
                return self._combination(theorem)
            case "real.specialise":
                general = self.prune(theorem.premises[0]).goal
                return self._from_premises(theorem, (general, arguments[1]))
            case "real.have" | "real.define":
                return self._lemmas(theorem)
        return self._by_trial(theorem) if rule in _READ_FACTS else self._from_premises(theorem)

    def _apply(
        self,
        goal: Goal,
        theorem: Theorem,
        arguments: tuple[object, ...] | None = None,
        signs: Sequence[Theorem] = (),
    ) -> Inference:
        rule, old = theorem.application
        application = Application(rule, old if arguments is None else arguments)
        return reapply(goal, application, signs, self.budget)

    def _premises(self, inference: Inference, theorem: Theorem) -> list[Theorem]:
        """For each subgoal, the premise of the theorem that settles it once it is pruned."""
        return [
            _settling(goal, (self.prune(p) for p in theorem.premises if p.goal.claim is goal.claim))
            for goal in inference.subgoals
        ]

    def _close(self, inference: Inference, theorem: Theorem) -> Theorem:
        return inference.close(*self._premises(inference, theorem))

    def _from_premises(
        self, theorem: Theorem, arguments: tuple[object, ...] | None = None
    ) -> Theorem:
        """The same rule, on just the facts that its premises use."""
        whole = None
        if arguments is None:
            premises = list(map(self.prune, theorem.premises))
        else:
            whole = self._apply(theorem.goal, theorem, arguments)
            premises = self._premises(whole, theorem)
        goal = _narrowed(theorem.goal, _read_by(theorem, premises))
        if goal != theorem.goal:
            with suppress(Refusal):
                return self._close(self._apply(goal, theorem, arguments), theorem)
        if whole is None and tuple(premises) == theorem.premises:
            return theorem
        return (whole or self._apply(theorem.goal, theorem)).close(*premises)

    def _by_trial(self, theorem: Theorem) -> Theorem:
        """For a rule that looks at the facts itself."""

        def attempt(facts: list[Term]) -> Theorem:
            return self._close(self._apply(_narrowed(theorem.goal, facts), theorem), theorem)

        if theorem.goal.claim in theorem.goal.facts:
            with suppress(Refusal):
                return attempt([theorem.goal.claim])
        return _least(_simplest_first(theorem.goal.facts), attempt)

    def _arithmetic(self, theorem: Theorem) -> Theorem:
        laws, engine = theorem.application.arguments[:2]
        assert isinstance(laws, tuple) and isinstance(engine, str)
        ranked = sorted(laws, key=lambda law: not law[0].endswith(_VAGUE_LAWS))

        def attempt(items: list[Term | Law]) -> Theorem:
            self.budget.check()
            goal = _narrowed(theorem.goal, (item for item in items if isinstance(item, Term)))
            found = _by_arithmetic(goal, tuple(law for law in laws if law in items), engine)
            if found is None:
                raise Refusal("it needs more")
            return found

        return _least([*_simplest_first(theorem.goal.facts), *ranked], attempt)

    def _combination(self, theorem: Theorem) -> Theorem:
        algebra, parts = theorem.application.arguments
        assert isinstance(algebra, tuple)
        signs = list(map(self.prune, theorem.signs))
        required = _facts_of(map(self.prune, theorem.premises))

        def attempt(more: list[Term]) -> Theorem:
            goal = _narrowed(theorem.goal, [*required, *more])
            known = tuple(fact for fact in algebra[0] if fact in goal.facts)
            arguments = ((known, algebra[1]), parts)
            return self._close(self._apply(goal, theorem, arguments, signs), theorem)

        return _least(_simplest_first(f for f in algebra[0] if f not in required), attempt)

    def _lemmas(self, theorem: Theorem) -> Theorem:
        """Without those formulas, shown or defined on the way, that the rest does not use."""
        rest = self.prune(theorem.premises[-1])
        new = set(rest.goal.facts).difference(theorem.goal.facts)
        if not new:
            return rest
        if theorem.rule == "define":
            return self._from_premises(theorem)
        lemmas = [premise.goal.claim for premise in theorem.premises[:-1]]
        return self._from_premises(
            theorem, tuple(lemma for lemma in lemmas if not new.isdisjoint(conjuncts(lemma)))
        )

    def _pointwise(self, theorem: Theorem) -> Theorem:
        lemmas, answers, variables = theorem.application.arguments
        assert isinstance(lemmas, tuple) and isinstance(answers, tuple)
        assert isinstance(variables, tuple)
        wanted = set(self.prune(theorem.premises[-1]).goal.facts)
        oracle = frozenset(answers).__contains__
        abstraction = Abstraction(theorem.goal.claim, lemmas, oracle, dict(variables))
        kept = []
        for lemma, real in zip(lemmas, abstraction.lemmas, strict=True):
            if lemma in abstraction.decisive or not wanted.isdisjoint(conjuncts(real)):
                kept.append(lemma)
                wanted.difference_update(conjuncts(real))
        with suppress(Refusal):
            return self._from_premises(theorem, (tuple(kept), answers, variables))

        # A lemma can also serve by bringing in the definition of an If.
        def attempt(more: list[Term]) -> Theorem:
            chosen = tuple(lemma for lemma in lemmas if lemma in kept or lemma in more)
            return self._from_premises(theorem, (chosen, answers, variables))

        return _least([lemma for lemma in dict.fromkeys(lemmas) if lemma not in kept], attempt)

    def _fewer_rewritings(self, theorem: Theorem) -> Theorem:
        """Both sides may agree before any factor is taken out of a mean, say."""
        lemmas, answers, *rest = theorem.application.arguments
        assert isinstance(answers, tuple)
        kinds = list(dict.fromkeys(map(_kind, answers)))

        def attempt(kept: list[object]) -> Theorem:
            if len(kept) == len(kinds):
                return theorem
            arguments = (lemmas, tuple(a for a in answers if _kind(a) in kept), *rest)
            inference = self._apply(theorem.goal, theorem, arguments)
            premises = list(theorem.premises)
            if rest and not settles(premises[-1], inference.subgoals[-1]):
                premises[-1] = _as_easily(premises[-1], inference.subgoals[-1])
            premises = [_settling(goal, premises) for goal in inference.subgoals]
            goal = _narrowed(theorem.goal, _read_by(theorem, premises))
            return self._apply(goal, theorem, inference.application.arguments).close(*premises)

        return _least(kinds, attempt)


def _is_by_product(theorem: Theorem) -> bool:
    """Whether it takes from a lemma only that a term is defined, which needs no lemma."""
    lemma = theorem
    while lemma.application.rule == "probability.restate":
        [lemma] = lemma.premises
    match lemma.application:
        case "probability.by_result", (Problem() as problem, *_):
            defined = conjuncts(lemma.goal.claim)[len(conjuncts(problem.claim)) :]
            return any(same(theorem.goal.claim, condition) for condition in defined)
    return False


def _as_easily(theorem: Theorem, goal: Goal) -> Theorem:
    """The goal, by no more than the plain algebra that gave the theorem."""
    rule, arguments = theorem.application
    if rule == "real.evident":
        return evident(goal).close()
    is_plain = rule == "real.arithmetic" and not arguments[0]
    if is_plain and (found := _by_arithmetic(goal, (), str(arguments[1]))):
        return found
    raise Refusal("it would take a new search")


def _settling(goal: Goal, theorems: Iterable[Theorem]) -> Theorem:
    found = next((theorem for theorem in theorems if settles(theorem, goal)), None)
    if found is None:
        raise Refusal("no premise settles this subgoal")
    return found


def _kind(condition: Term) -> object:
    """Conditions of one kind are left out together: the normal form is slow to work out."""
    condition = core(condition)
    return condition.value if condition.op == "fact" else condition


def _read_by(theorem: Theorem, premises: Sequence[Theorem]) -> set[Term]:
    """The facts of a goal that its rule passes on to these premises, or names itself."""
    rule, arguments = theorem.application
    used = _facts_of(premises)
    match rule, arguments:
        case "real.replace", (Term() as old, Term() as new):
            after = _facts_of(premises[1:])
            changed = {f for f in theorem.goal.facts if after & {*conjuncts(replaced(f, old, new))}}
            return _facts_of(premises[:1]) | changed
        case "real.contrapose", (Term() as formula,):
            return used | {formula}
        case "real.specialise", _:
            return _facts_of(premises[1:])
        case "probability.pointwise", _:
            return _facts_of(premises[:-1])
        case "probability.by_result", (Problem() as problem, *_):
            return used | {valid(problem)}
    return used


def _least(items: Sequence[_Item], attempt: Callable[[list[_Item]], Theorem]) -> Theorem:
    def succeeds(kept: list[_Item]) -> bool:
        with suppress(Refusal):
            return bool(attempt(kept))
        return False

    return attempt(fewest(items, succeeds))
