"""The values of names in a model, and how functions and sequences are applied there."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial

from symbounds.budget import Budget
from symbounds.kernel.core import Goal, Theorem
from symbounds.kernel.finite.laws import Laws
from symbounds.kernel.finite.reals import Reals, is_number, linear
from symbounds.kernel.finite.recursions import Recursion
from symbounds.kernel.finite.space import Coordinate, Process, Random, local, pointwise
from symbounds.kernel.finite.symbols import Symbol
from symbounds.kernel.finite.values import (
    RATIONAL,
    Closure,
    Scope,
    Stretch,
    Table,
    Undecided,
    Value,
    Vector,
    parts,
    reduced,
)
from symbounds.kernel.terms import Term, conjuncts

Prover = Callable[[Goal], Theorem | None]  # untrusted: its theorems are matched against the goal
_NO_SCOPE: Scope = {}
_MOST_UNFOLDED = 12  # each entry of a recursion may have twice the digits of the last


class Interpretation(ABC):
    """``names`` gives each free name a value, or a formula in other names."""

    def __init__(
        self,
        names: Mapping[str, Value],
        budget: Budget,
        prover: Prover | None = None,
        reals: Reals | None = None,
    ) -> None:
        self.names, self.budget, self.prover = names, budget, prover
        self.reals = reals or Reals()
        self.laws = Laws(self.reals, budget)
        self.apply = self.laws.apply
        self.known: dict[Term, Value] = {}
        self.entries: dict[tuple[Term, Value], Term] = {}  # of arbitrary sequences
        self.unfolded: dict[tuple[Recursion, Value], Value] = {}
        self.unfolding: list[Recursion] = []
        self.instances: dict[Term, list[Value]] = {}  # for display: where quantifiers may fail

    def forget(self) -> None:
        """For a search, after it has changed the value of a name."""
        self.known.clear()

    def holds(self, formula: Term, scope: Scope = _NO_SCOPE) -> bool | None:
        """Whether it is true at every outcome of positive weight; None if that is undecided."""
        answers: list[Value] = []
        for part in conjuncts(formula):
            try:
                answers += self.laws.support(self.value(part, scope))
            except Undecided as cause:
                answers.append(self.reals.undecided(str(cause)))
            if False in answers:
                return False
        return all(answer is True for answer in answers) or None

    def value(self, term: Term, scope: Scope = _NO_SCOPE) -> Value:
        if not term.args:
            if term.op == "num":
                return _number(term)
            if term in scope:
                return scope[term]
        elif scope and not term.free.isdisjoint(scope):
            return self._value(term, scope)
        found = self.known.get(term)
        if found is None:
            found = self.known[term] = self._value(term, _NO_SCOPE)
        return found

    def truth(self, work: Callable[..., Value], *args: Value) -> Value:
        try:
            return work(*args)
        except Undecided as cause:
            return self.reals.undecided(str(cause))

    @abstractmethod
    def _value(self, term: Term, scope: Scope) -> Value:
        """By the meaning of its operator."""

    @abstractmethod
    def whole(self, value: Value) -> Value:
        """A tuple or sequence with random parts as one random value."""

    def connect(self, op: str, truths: Iterable[Value]) -> Value:
        decisive, left = op == "or", []
        for truth in truths:
            if truth is decisive:
                return decisive
            if not isinstance(truth, bool):
                left.append(truth)
        return self.apply(op, *left) if left else not decisive

    def by_cases(self, value: Value, function: Callable[[Value], Value]) -> Value:
        if not self.varies(value):
            return function(value)
        return self.laws.by_cases(self.whole(value), lambda v: self.whole(function(v)))

    def varies(self, value: Value) -> bool:
        """Whether it may differ between outcomes."""
        if type(value) in RATIONAL:
            return False
        if isinstance(value, Closure):
            return value.body.is_random or any(map(self.varies, value.scope.values()))
        if isinstance(value, Stretch):
            return self.varies(value.entries)
        return isinstance(value, Random | Process) or any(map(self.varies, parts(value) or ()))

    def call(self, function: Value, arguments: Sequence[Value]) -> Value:
        if isinstance(function, Table):
            look_up = partial(self.reals.look_up, function)
            return pointwise(look_up, [self.whole(a) for a in arguments])
        if isinstance(function, Closure) and len(function.variables) == len(arguments):
            scope = {**function.scope, **dict(zip(function.variables, arguments, strict=True))}
            # A variable stays fixed under an expectation, even where its value is random.
            held = [v for v in function.variables if _is_averaged(v, function.body)]
            if not held:
                return self.value(function.body, scope)
            return self.by_cases(
                tuple(scope[v] for v in held),
                lambda row: self.value(function.body, scope | dict(zip(held, row, strict=True))),
            )
        if isinstance(function, Random):
            return self.by_cases(function, lambda f: self.call(f, arguments))
        if len(arguments) == 1 and not isinstance(function, Closure):
            return self.index(function, arguments[0])
        raise Undecided("a function is given the wrong number of arguments")

    def index(self, sequence: Value, position: Value) -> Value:
        if type(sequence) is Vector and type(position) is int:
            return sequence.at(position)
        if isinstance(sequence, Table | Closure | Random):
            return self.call(sequence, [position])
        if isinstance(position, Random):
            return self.by_cases(position, partial(self.index, sequence))
        if isinstance(sequence, Term) and sequence in self.reals.symbols:
            key = (sequence, position)
            if not is_number(position) or key not in self.entries:
                key = key if is_number(position) else (sequence, object())
                self.entries[key] = self.reals.symbols.new(Symbol())
            return self.entries[key]
        if isinstance(sequence, Stretch):
            inside = [self.apply("le", sequence.low, position)]
            inside.append(self.apply("le", position, sequence.high))
            listed = self.reals.surely(self.connect("and", inside))
            return self.call(sequence.entries, [position]) if listed else 0
        if self.apply("integer", position) is not True:
            return self._no_entry(sequence, "a subscript is not known to be an integer")
        if isinstance(sequence, Recursion):
            return self._recurring(sequence, position)
        if isinstance(sequence, Process):
            return local((self._coordinate(sequence, position),), sequence.values)
        if isinstance(sequence, Vector):
            if not isinstance(position, Term) or not position.free:
                return sequence.at(self.integer(position))
            if self.reals.surely(self.apply("ge", position, sequence.end)):
                return sequence.after
            if self.reals.surely(self.apply("lt", position, sequence.start)):
                return sequence.before
        if isinstance(sequence, tuple) and position in range(1, len(sequence) + 1):
            return sequence[position - 1]
        return self._no_entry(sequence, "a subscript is put on something that has no such entry")

    def _recurring(self, sequence: Recursion, position: Value) -> Value:
        """At a symbol the rule is applied once, and of the entries that it reads nothing is known.

        They are remembered, so that the equation behind the rule comes out true.
        """
        listed, is_far = sequence.listed, isinstance(position, Term) and bool(position.free)
        if not is_far:
            position = self.integer(position)
        is_later = self.reals.surely(self.apply("ge", position, listed.end))
        is_earlier = not is_later and self.reals.surely(self.apply("lt", position, listed.start))
        rule = sequence.rules.get(is_later - is_earlier)
        if rule is None:
            return self.index(listed, position)
        if (sequence, position) in self.unfolded:
            return self.unfolded[sequence, position]
        if is_far and sequence in self.unfolding:
            entry = self.reals.symbols.new(Symbol())
        elif not is_far and max(position - listed.end, listed.start - position) > _MOST_UNFOLDED:
            raise Undecided("a recursion is read too far from its listed entries")
        else:
            self.unfolding.append(sequence)
            try:
                entry = self.value(rule.args[0], {rule.args[1]: position})
            finally:
                self.unfolding.pop()
            if not is_number(entry):
                raise Undecided("the rule of a recursion gives no number")
        return self.unfolded.setdefault((sequence, position), entry)

    def _no_entry(self, sequence: Value, cause: str) -> Term:
        if self.varies(sequence):  # a symbol would pass for a value that is not random
            raise Undecided(cause)
        return self.reals.unknown(cause)

    def integer(self, number: Value) -> int:
        """A closed number that must be an integer."""
        if type(number) is int:
            return number
        whole = self.apply("floor", number)
        if isinstance(whole, Term) or self.reals.equal(whole, number) is not True:
            raise Undecided("a limit or a subscript is not known to be an integer")
        return int(whole)

    def _coordinate(self, process: Process, position: Value) -> Coordinate:
        source = process.source
        if not source.stationary and self.reals.surely(self.apply("le", position, 1)):
            return Coordinate(source, 1)
        if not isinstance(position, Term) or not position.free:
            return Coordinate(source, self.integer(position))
        multiples, shift = linear(position)
        if list(multiples.values()) != [1]:
            raise Undecided("a subscript is not a quantified index plus a constant")
        return Coordinate(source, int(shift), next(iter(multiples)))


@lru_cache(maxsize=4096)
def _number(leaf: Term) -> Value:
    return reduced(leaf.value)


@lru_cache(maxsize=4096)
def _is_averaged(variable: Term, body: Term) -> bool:
    return any(part.reads_law and variable in part.free for part in body.walk())
