"""The meaning of each operator in a model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from symbounds.budget import Budget
from symbounds.kernel.core import Goal, Theorem
from symbounds.kernel.finite import facts, quantifiers, sequences
from symbounds.kernel.finite.laws import Laws
from symbounds.kernel.finite.reals import Reals, is_number, linear
from symbounds.kernel.finite.space import Coordinate, Process, Random, local, pointwise
from symbounds.kernel.finite.symbols import Symbol
from symbounds.kernel.finite.values import (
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
from symbounds.kernel.terms import CHANCE, QUANTIFIERS, RANGED, Term, conjuncts, node

Prover = Callable[[Goal], Theorem | None]  # untrusted: its theorems are matched against the goal
_FOLDS = {"sum": "add", "product": "mul", "sup": "max", "inf": "min"}
_NO_SCOPE: Scope = {}
_LONG = 100  # a longer range is first tried at a symbol, in case its terms stop changing


class Evaluator:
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
        self.instances: dict[Term, list[Value]] = {}  # for display: where quantifiers may fail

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
                return reduced(term.value)
            if term in scope:
                return scope[term]
        elif scope and not term.free.isdisjoint(scope):
            return self._value(term, scope)
        if term not in self.known:
            self.known[term] = self._value(term, _NO_SCOPE)
        return self.known[term]

    def truth(self, work: Callable[..., Value], *args: Value) -> Value:
        try:
            return work(*args)
        except Undecided as cause:
            return self.reals.undecided(str(cause))

    def _value(self, term: Term, scope: Scope) -> Value:
        op, args = term.op, term.args
        match op:
            case "const":
                return term
            case "var" | "random":
                if term.value not in self.names:
                    raise Undecided(f"the model gives {term} no value")
                found = self.names[term.value]
                return self.value(found) if isinstance(found, Term) else found
            case "and" | "or":
                return self.connect(op, (self.truth(self.value, a, scope) for a in args))
            case "implies":
                denied = self.apply("not", self.truth(self.value, args[0], scope))
                return denied is True or self.apply(
                    "or", denied, self.truth(self.value, args[1], scope)
                )
            case "if":
                condition = self.value(args[0], scope)
                if isinstance(condition, bool):
                    return self.value(args[1 if condition else 2], scope)
            case "lambda":
                return _closure(term, scope)
            case "let":
                return self.call(_closure(term, scope), [self.value(args[2], scope)])
        if op in RANGED and len(args) == 2:
            return quantifiers.over_all_values(self, term, scope)
        if op in RANGED:
            limits = tuple(self.value(a, scope) for a in args[2:])
            return self.by_cases(limits, lambda ends: self._ranged(term, scope, *ends))
        values = [self.value(a, scope) for a in args]
        if op in CHANCE:
            return self._chance(op, *values)
        match op:
            case "tuple":
                return tuple(values)
            case "index":
                return self.index(*values)
            case "call":
                return self.call(values[0], values[1:])
            case "fact":
                return facts.meaning(self, term.value, values)
        return self.apply(op, *map(self.whole, values))

    def connect(self, op: str, truths: Iterable[Value]) -> Value:
        decisive, left = op == "or", []
        for truth in truths:
            if truth is decisive:
                return decisive
            if not isinstance(truth, bool):
                left.append(truth)
        return self.apply(op, *left) if left else not decisive

    def whole(self, value: Value) -> Value:
        """A tuple or sequence with random parts as one random value."""
        if is_number(value) or isinstance(value, Random | bool):
            return value
        value = sequences.finite(self, value)
        inside = [self.whole(part) for part in parts(value) or ()]
        if isinstance(value, Vector):
            return pointwise(value.with_parts, inside)
        return pointwise(lambda *cells: cells, inside) if isinstance(value, tuple) else value

    def by_cases(self, value: Value, function: Callable[[Value], Value]) -> Value:
        if not self.varies(value):
            return function(value)
        return self.laws.by_cases(self.whole(value), lambda v: self.whole(function(v)))

    def varies(self, value: Value) -> bool:
        """Whether it may differ between outcomes."""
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

    def _ranged(self, term: Term, scope: Scope, low: Value, high: Value) -> Value:
        if any(isinstance(end, Term) and end.free for end in (low, high)):
            if self.apply("le", low, high) is not False:
                return sequences.to_far_limit(self, term.op, _closure(term, scope), low, high)
            low, high = 1, 0
        op, (body, variable) = term.op, term.args[:2]
        low, high = self.integer(self.apply("ceil", low)), self.integer(self.apply("floor", high))
        repeats = 0  # how often the last term comes again
        if high - low > _LONG and op not in ("seq", "product", "norm"):
            with suppress(Undecided):
                end = sequences.tail(self, _closure(term, scope), 1)
                if end.is_constant:
                    last = low if end.edge is None else min(max(end.edge, low), high)
                    high, repeats = last, high - last
                elif op in QUANTIFIERS and self._is_open(_closure(term, scope)):
                    return node("gt", self.reals.unknown("a long range of arbitrary entries"), 0)
        places = quantifiers.span(low, high)

        def at(k: int) -> Value:
            self.budget.check()
            return self.value(body, {**scope, variable: k})

        if op in QUANTIFIERS:
            return quantifiers.over_listed(self, term, places, at)
        if op == "seq":
            return Vector(tuple(map(at, places)), low)
        values = [self.whole(at(k)) for k in places]
        if op == "sum" and repeats:
            values.append(self.apply("mul", repeats, values[-1]))
        if op == "norm":
            return self.apply("sqrt", self.apply("add", *[self.apply("pow", v, 2) for v in values]))
        if not values and op not in ("sum", "product"):
            return self.reals.unknown(f"the range of {variable} is empty")
        if op == "argmax":
            return pointwise(lambda *row: low + self.reals.first_greatest(*row), values)
        return values[0] if len(values) == 1 else self.apply(_FOLDS[op], *values)

    def _is_open(self, entries: Closure) -> bool:
        """Whether they are not random, and read a sequence about which nothing is known."""
        arbitrary = {sequence for sequence, _ in self.entries}
        read = (v for v in entries.scope.values() if isinstance(v, Term))
        return not self.varies(entries) and not arbitrary.isdisjoint(read)

    def _chance(self, op: str, operand: Value, *condition: Value) -> Value:
        value = self.apply("indicator", operand) if op == "prob" else self.whole(operand)
        given = sequences.given(self, condition, value) if condition else None
        mean = self.laws.expect(value, given)
        if op != "variance":
            return mean
        square = self.laws.expect(self.apply("pow", value, 2), given)
        return self.apply("add", square, self.apply("neg", self.apply("pow", mean, 2)))


def _closure(binder: Term, scope: Scope) -> Closure:
    body, bound = binder.args[0], binder.bound
    return Closure(body, bound, {k: v for k, v in scope.items() if k in body.free - {*bound}})


@lru_cache(maxsize=4096)
def _is_averaged(variable: Term, body: Term) -> bool:
    return any(part.reads_law and variable in part.free for part in body.walk())
