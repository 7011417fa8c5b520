"""Goals, rules and theorems.

A goal is valid if its claim is true (almost surely) wherever all its facts are. Inside the kernel
every term has a value: x/0 is 0, and any other meaningless term is some unspecified real. So no
rule may assume that a term is defined. Being defined is a separate claim (see ``defined``).

A rule turns a goal into subgoals whose validity implies its own, or refuses. A ``Theorem`` comes
only from closing a rule's subgoals with theorems, so a search can propose anything.
It keeps its rule, that rule's arguments and its premises, from which ``replay`` makes it again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import signature
from operator import attrgetter
from typing import Concatenate, Generic, NamedTuple, ParamSpec

from symbounds.budget import cost, meter
from symbounds.errors import Refusal as Refusal
from symbounds.kernel.terms import Term, conjuncts

Arguments = ParamSpec("Arguments")
Sentence = tuple[str | Term, ...]  # words and formulas, so that it can be printed or typeset
_SEAL = object()
_IS_REAL = attrgetter("is_real")


@dataclass(frozen=True)
class Goal:
    facts: tuple[Term, ...]
    claim: Term
    local: tuple[Term, ...] = ()  # supposed at the present outcome only, so of no use under E

    def __reduce__(self) -> tuple[type[Goal], tuple[object, ...]]:
        return Goal, (self.facts, self.claim, self.local)  # half the time of the default

    def to_show(self, claim: Term) -> Goal:
        return Goal(self.facts, claim, self.local)

    def everywhere(self, claim: Term) -> Goal:
        """A claim to show at almost every outcome, not just where the local facts hold."""
        return Goal(self.facts, claim)

    def assuming(self, *formulas: Term) -> Goal:
        parts = [part for formula in formulas for part in conjuncts(formula)]
        return Goal(tuple(dict.fromkeys([*self.facts, *parts])), self.claim, self.local)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.facts, *self.local, self.claim)

    @property
    def is_real(self) -> bool:
        return not self.local and self.claim.is_real and all(map(_IS_REAL, self.facts))


class Reliance(NamedTuple):
    """What ``provisos`` needs to know of a step, to say which means a proof takes to be finite."""

    needs: tuple[Term, ...] = ()  # the step's own
    lemma: tuple[Term, tuple[tuple[Term, Term], ...]] | None = None  # a result, at some values
    arbitrary: tuple[Term, ...] = ()  # the variables that the subgoals are about for each value
    supposed: tuple[tuple[Term, ...], ...] = ()  # the further facts of each subgoal


_NO_RELIANCE = Reliance()


class Reduction(NamedTuple):
    """What a rule answers: the goals that remain."""

    subgoals: Sequence[Goal] = ()
    name: str = ""  # of the law that was applied, where one rule serves several
    reliance: Reliance = _NO_RELIANCE
    arguments: Sequence[object] | None = None  # to keep, where one was an oracle: its answers
    signs: tuple[Theorem, ...] = ()  # the theorems that an oracle gave


class Application(NamedTuple):
    """A rule with its arguments, as data: sequences are tuples, and mappings tuples of pairs."""

    rule: str  # its key in RULES
    arguments: tuple[object, ...]


def _as_tuples(value: object) -> object:
    if isinstance(value, (list, tuple)):
        return tuple(map(_as_tuples, value))
    if isinstance(value, (Term, str)) or not isinstance(value, Mapping):  # the last test is slow
        return value
    return tuple(map(_as_tuples, value.items()))


@dataclass(frozen=True, eq=False)
class Theorem:
    """A valid goal, with its derivation."""

    goal: Goal
    rule: str  # the name of the rule, or of the laws that it applied
    premises: tuple[Theorem, ...]
    reliance: Reliance | None  # None where the whole derivation takes no mean to be finite
    application: Application
    signs: tuple[Theorem, ...]  # what its normal form rests on; no part of the argument as told
    _seal: object = field(repr=False, default=None)

    def __post_init__(self) -> None:
        if self._seal is not _SEAL:
            raise TypeError("only a kernel rule makes a theorem")
        object.__setattr__(self, "_seal", None)  # or dataclasses.replace could forge one

    def walk(self) -> Iterator[Theorem]:
        """This theorem and each one that it rests on, once."""
        seen, stack = {self}, [self]
        while stack:
            theorem = stack.pop()
            yield theorem
            new = [premise for premise in dict.fromkeys(theorem.premises) if premise not in seen]
            seen.update(new)
            stack.extend(reversed(new))


@dataclass(frozen=True)
class Inference:
    """A rule that has accepted a goal, and waits for theorems of its subgoals."""

    goal: Goal
    rule: str
    subgoals: tuple[Goal, ...]
    reliance: Reliance | None  # None for a rule that cannot pass on a proviso
    application: Application
    signs: tuple[Theorem, ...]
    _seal: object = field(repr=False, default=None)

    def __post_init__(self) -> None:
        if self._seal is not _SEAL:
            raise TypeError("only a kernel rule makes an inference")
        object.__setattr__(self, "_seal", None)

    def close(self, *premises: Theorem) -> Theorem:
        if len(premises) != len(self.subgoals) or not all(map(settles, premises, self.subgoals)):
            raise Refusal(f"the subgoals of the rule {self.rule!r} were not all proved")
        reliance = self._relying(premises)
        return Theorem(
            self.goal, self.rule, premises, reliance, self.application, self.signs, _SEAL
        )

    def _relying(self, premises: Sequence[Theorem]) -> Reliance | None:
        own = self.reliance
        if all(premise.reliance is None for premise in premises):
            return own if own and (own.needs or own.lemma) else None
        if own is None:
            raise Refusal(f"the rule {self.rule!r} cannot rest on a mean being finite")
        outer = set(self.goal.facts)
        supposed = (tuple(f for f in goal.facts if f not in outer) for goal in self.subgoals)
        return own._replace(supposed=tuple(supposed))


def settles(theorem: Theorem, goal: Goal) -> bool:
    """Whether the theorem has the goal's claim, from the goal's facts or fewer."""
    return (
        isinstance(theorem, Theorem)
        and theorem.goal.claim is goal.claim
        and _includes(goal.facts, theorem.goal.facts)
        and _includes(goal.local, theorem.goal.local)
    )


def _includes(many: tuple[Term, ...], few: tuple[Term, ...]) -> bool:
    return not few or few == many or set(many).issuperset(few)


class Rule(Generic[Arguments]):
    """Call it with a goal and its arguments to get an ``Inference``, or a ``Refusal``."""

    def __init__(
        self, reduce: Callable[Concatenate[Goal, Arguments], Reduction], real_only: bool
    ) -> None:
        if not reduce.__module__.startswith("symbounds.kernel."):
            raise TypeError("rules are defined in the kernel")
        self.name = reduce.__name__.replace("_", " ").strip()
        self.__doc__ = reduce.__doc__
        self.key = f"{'real' if real_only else 'probability'}.{reduce.__name__}"
        self.signature = signature(reduce, eval_str=True)
        self._reduce, self._real_only = reduce, real_only
        if RULES.setdefault(self.key, self) is not self:
            raise TypeError(f"there are two rules {self.key}")

    def __call__(self, goal: Goal, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Inference:
        meter.work += cost.rule
        if self._real_only and not goal.is_real:
            raise Refusal(f"the rule {self.name!r} is for real variables alone")
        reduction = self._reduce(goal, *args, **kwargs)
        if self._real_only and not all(subgoal.is_real for subgoal in reduction.subgoals):
            raise Refusal(f"the rule {self.name!r} is for real variables alone")
        name = reduction.name or self.name
        reliance = None if self._real_only else reduction.reliance
        given = self.signature.bind(goal, *args, **kwargs).args[1:] if kwargs else args
        application = Application(self.key, tuple(map(_as_tuples, reduction.arguments or given)))
        subgoals = tuple(reduction.subgoals)
        return Inference(goal, name, subgoals, reliance, application, reduction.signs, _SEAL)


RULES: dict[str, Rule[...]] = {}


def rule(reduce: Callable[Concatenate[Goal, Arguments], Reduction]) -> Rule[Arguments]:
    """Declare a rule that is sound for every goal."""
    return Rule(reduce, real_only=False)


def real_rule(reduce: Callable[Concatenate[Goal, Arguments], Reduction]) -> Rule[Arguments]:
    """Declare a rule for goals in real variables alone; it refuses all others."""
    return Rule(reduce, real_only=True)
