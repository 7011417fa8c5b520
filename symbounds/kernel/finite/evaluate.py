"""The meaning of each operator in a model."""

from __future__ import annotations

from contextlib import suppress

from symbounds.budget import cost, meter
from symbounds.kernel.finite import facts, quantifiers, sequences
from symbounds.kernel.finite.interpretation import Interpretation
from symbounds.kernel.finite.reals import is_number
from symbounds.kernel.finite.space import Random, pointwise
from symbounds.kernel.finite.values import (
    RATIONAL,
    Closure,
    Scope,
    Undecided,
    Value,
    Vector,
    parts,
)
from symbounds.kernel.terms import ANALYSIS, AVERAGES, QUANTIFIERS, RANGED, RELATIONS, Term, node

_FOLDS = {"sum": "add", "product": "mul", "sup": "max", "inf": "min"}
_COMMON = frozenset({"add", "mul", "neg", "div", "pow", "abs", "min", "max", *RELATIONS})
_LONG = 100  # a longer range is first tried at a symbol, in case its terms stop changing


class Evaluator(Interpretation):
    def _value(self, term: Term, scope: Scope) -> Value:
        meter.work += cost.value
        op, args = term.op, term.args
        if op in _COMMON:  # as at the end of this method, without the cases on the way
            values = [self.value(a, scope) for a in args]
            if RATIONAL.issuperset(map(type, values)):
                return self.reals.apply(op, *values)
            return self.apply(op, *map(self.whole, values))
        match op:
            case "index":
                return self.index(self.value(args[0], scope), self.value(args[1], scope))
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
        if op in ANALYSIS:
            raise Undecided(f"a finite model does not work out {term}")
        if op in RANGED and len(args) == 2:
            return quantifiers.over_all_values(self, term, scope)
        if op in RANGED:
            limits = tuple(self.value(a, scope) for a in args[2:])
            return self.by_cases(limits, lambda ends: self._ranged(term, scope, *ends))
        values = [self.value(a, scope) for a in args]
        if op in AVERAGES:
            return self.moment(op, *values)
        match op:
            case "tuple":
                return tuple(values)
            case "call":
                return self.call(values[0], values[1:])
            case "fact":
                return facts.meaning(self, term.value, values)
        return self.apply(op, *map(self.whole, values))

    def whole(self, value: Value) -> Value:
        if is_number(value) or isinstance(value, (Random, bool)):
            return value
        value = sequences.finite(self, value)
        inside = [self.whole(part) for part in parts(value) or ()]
        if isinstance(value, Vector):
            return pointwise(value.with_parts, inside)
        return pointwise(lambda *cells: cells, inside) if isinstance(value, tuple) else value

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

    def moment(self, op: str, operand: Value, *condition: Value) -> Value:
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
