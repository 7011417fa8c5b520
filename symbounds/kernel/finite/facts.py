"""The meaning of each named hypothesis in a model."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import inf

from symbounds.kernel.finite import sequences
from symbounds.kernel.finite.interpretation import Interpretation
from symbounds.kernel.finite.markov import is_markov
from symbounds.kernel.finite.mixing import is_mixing
from symbounds.kernel.finite.quantifiers import SAMPLES, each_integer, each_value, span
from symbounds.kernel.finite.sequences import information, leaves, outline
from symbounds.kernel.finite.space import Process, Random, Source, coords_of
from symbounds.kernel.finite.symbols import Symbol
from symbounds.kernel.finite.values import Closure, Stretch, Undecided, Value, Vector, parts
from symbounds.kernel.terms import Term

_RATES = (1, -1, 4, -4, Fraction(1, 8), Fraction(-1, 8), 12, -12)  # over the width of the range


def meaning(model: Interpretation, name: str, args: Sequence[Value]) -> Value:
    if name == "integer":
        return model.apply("integer", model.whole(args[0]))
    return model.truth(getattr(_Facts(model), name), *args)


class _Facts:
    def __init__(self, model: Interpretation) -> None:
        self.model, self.laws, self.at = model, model.laws, model.index

    def every(self, *checks: Callable[[], Value]) -> Value:
        return self.model.connect("and", map(self.model.truth, checks))

    def each(self, check: Callable[[Value], Value]) -> Value:
        return each_integer(self.model, check)

    def shifted(self, sequence: Value, index: Value, shift: int) -> Value:
        return self.at(sequence, self.model.apply("add", index, shift))

    def surely(self, op: str, *args: Value) -> Value:
        """Whether a relation holds almost surely."""
        truth = self.model.apply(op, *map(self.model.whole, args))
        return self.model.connect("and", self.laws.support(truth))

    def glimpse(self, value: Value) -> Value:
        """A finite part of a value: enough to show that a fact fails, not that it holds."""
        if isinstance(value, Closure | Process | Vector | Stretch):
            return tuple(self.glimpse(self.at(value, k)) for k in (1, 2, 3))
        return tuple(map(self.glimpse, value)) if isinstance(value, tuple) else value

    def independent(self, *values: Value) -> Value:
        if len(values) == 1:
            return self.independent_entries(values[0])
        told = [information(self.model, value) for value in values]
        endless = any(
            (a.streams or b.streams) and not a.sources.isdisjoint(b.sources)
            for a, b in combinations(told, 2)
        )
        if not endless:
            return self.laws.independent([part.known for part in told if not part.streams])
        if self.laws.independent([leaves(self.glimpse(value)) for value in values]):
            raise Undecided("sequences without end draw on the same source")
        return False

    def independent_entries(self, sequence: Value) -> bool:
        below, window, above = outline(self.model, sequence)
        if not self.laws.independent([leaves(entry) for entry in window.values()]):
            return False
        # Outside the window, each entry must read fresh draws that no other entry reads.
        lags: set[tuple[Source, float]] = set()
        for end in (below, above):
            for coord in coords_of(leaves(end.entry)):
                if coord.far is not end.symbol or coord.source.matrix:
                    raise Undecided("the entries outside the window may be dependent")
                lags.add((coord.source, coord.time))
        fresh = {source for source, _ in lags}
        for k, entry in window.items():
            coords = [c for c in coords_of(leaves(entry)) if c.source in fresh]
            lags.update((c.source, inf if c.far else c.time - k) for c in coords)
        if len(lags) > len(fresh):
            raise Undecided("the entries outside the window may be dependent")
        return True

    def same_law(self, first: Value, *others: Value) -> Value:
        if not others:
            return self.each(lambda i: self.alike(self.at(first, i), self.at(first, 1)))
        return self.model.connect("and", (self.model.truth(self.alike, first, o) for o in others))

    def alike(self, first: Value, second: Value) -> bool:
        if isinstance(first, Process) and isinstance(second, Process):
            one, other = ((p.values, p.source.start, p.source.matrix) for p in (first, second))
            if one == other:
                return True
        whole = self.model.whole
        try:
            return self.laws.same_law(whole(first), whole(second))
        except Undecided:
            if not all(isinstance(value, Closure | Process | Vector) for value in (first, second)):
                raise
            if not self.laws.same_law(whole(self.glimpse(first)), whole(self.glimpse(second))):
                return False
            if self.iid(first) is True and self.iid(second) is True:
                return self.alike(self.at(first, 1), self.at(second, 1))
            raise

    def measurable(self, value: Value, condition: Value) -> Value:
        if not self.model.varies(value):
            return True
        if isinstance(value, Closure | Process):
            return self.each(lambda i: self.measurable(self.at(value, i), condition))
        if (
            isinstance(value, Stretch)
            and isinstance(condition, Stretch)
            and value.entries == condition.entries
            and condition.low <= value.low
            and self.model.apply("le", value.high, condition.high) is True
        ):
            return True
        told = information(self.model, value)
        if told.streams and parts(value) is not None:
            return self.model.connect(
                "and", (self.measurable(p, condition) for p in parts(value) or ())
            )
        if told.streams:
            raise Undecided("a sequence that grows with the index is compared with another value")
        given = sequences.given(self.model, condition, *told.known)
        return all(self.laws.measurable(part, given) for part in dict.fromkeys(told.known))

    def iid(self, sequence: Value) -> Value:
        return self.every(lambda: self.independent(sequence), lambda: self.same_law(sequence))

    def stationary(self, sequence: Value) -> Value:
        below, window, above = outline(self.model, sequence)
        if below.is_constant and above.is_constant:
            # Far out, neighbours are equal; by stationarity they would then be equal everywhere.
            return self.model.connect(
                "and", (self.surely("eq", x, window[1]) for x in window.values())
            )
        fixed = {c.source for c in coords_of(leaves(above.entry)) if c.far is not above.symbol}
        steady = all(source.stationary and source not in fixed for source in above.moving)
        if above.edge is None and above.closed and steady:
            return True
        entries = list(window.values())
        triples = [self.model.whole(tuple(entries[k : k + 3])) for k in range(len(entries) - 2)]
        if all(self.laws.same_law(triples[0], triple) for triple in triples[1:]):
            if self.iid(sequence) is True:
                return True
            raise Undecided("the sequence is not one rule, the same at every index")
        return False

    def mixing(self, sequence: Value, distance: Value, bound: Value) -> Value:
        return is_mixing(self.model, sequence, distance, bound)

    def markov(self, sequence: Value, bound: Value) -> Value:
        return is_markov(self.model, sequence, bound, self.independent_entries)

    def rademacher(self, signs: Value) -> Value:
        return self.every(
            lambda: self.surely(
                "eq", self.model.apply("abs", self.model.whole(self.at(signs, 1))), 1
            ),
            lambda: self.centred(self.at(signs, 1)),
            lambda: self.iid(signs),
        )

    def ghost(self, copy: Value, sample: Value) -> Value:
        return self.every(
            lambda: self.independent(copy),
            lambda: self.independent(copy, sample),
            lambda: self.each(lambda i: self.alike(self.at(copy, i), self.at(sample, i))),
        )

    def follows(self, sequence: Value, past: Value, shift: int) -> Value:
        return self.each(
            lambda i: self.measurable(self.at(sequence, i), self.shifted(past, i, shift))
        )

    def filtration(self, past: Value) -> Value:
        return self.follows(past, past, 1)

    def adapted(self, sequence: Value, past: Value) -> Value:
        return self.every(lambda: self.filtration(past), lambda: self.follows(sequence, past, 0))

    def predictable(self, sequence: Value, past: Value) -> Value:
        return self.every(lambda: self.filtration(past), lambda: self.follows(sequence, past, -1))

    def centred(self, value: Value, *past: Value) -> Value:
        if not past:
            return self.surely("eq", self.laws.expect(self.model.whole(value)), 0)

        def at(i: Value) -> Value:
            entry = self.model.whole(self.at(value, i))
            given = sequences.given(self.model, self.shifted(past[0], i, -1), entry)
            return self.surely("eq", self.laws.expect(entry, given), 0)

        return self.each(at)

    def bernoulli(self, value: Value, p: Value) -> Value:
        value = self._with_parameters(value, p)
        square = self.model.apply("mul", value, value)
        return self.every(
            lambda: self.surely("eq", square, value),
            lambda: self.surely("eq", self.laws.expect(value), p),
        )

    def normal(self, value: Value, mean: Value, variance: Value) -> Value:
        """With finitely many values it can only be a constant."""
        value = self._with_parameters(value, mean, variance)
        return self.every(
            lambda: self.surely("eq", variance, 0), lambda: self.surely("eq", value, mean)
        )

    def subgaussian(self, value: Value, proxy: Value) -> Value:
        """True by Hoeffding's lemma; false by the first two moments, or at one rate."""
        value, apply = self._with_parameters(value, proxy), self.model.apply
        is_centred = self.centred(value)
        second = self.laws.expect(apply("mul", value, value))
        if is_centred is False or apply("le", second, proxy) is False:
            return False
        values = self.laws.support(value) * 2
        width = apply("add", apply("max", *values), apply("neg", apply("min", *values)))
        if (is_narrow := apply("le", apply("mul", width, width), apply("mul", 4, proxy))) is False:
            for rate in (apply("div", k, width) for k in _RATES):
                mean = self.laws.expect(apply("exp", apply("mul", rate, value)))
                bound = apply("exp", apply("mul", rate, rate, proxy, Fraction(1, 2)))
                if apply("le", mean, bound) is False:
                    return False
        elif is_narrow is True and is_centred is True:
            return True
        raise Undecided("a value is sub-Gaussian neither by its range, nor plainly not so")

    def _with_parameters(self, value: Value, *parameters: Value) -> Value:
        if any(map(self.model.varies, parameters)):
            raise Undecided("a parameter of a law is random")
        return self.model.whole(value)

    def bounded(self, value: Value, low: Value, high: Value) -> Value:
        return self.every(
            lambda: self.surely("le", low, value), lambda: self.surely("le", value, high)
        )

    def bounded_differences(self, function: Value, bounds: Value, length: Value) -> Value:
        model = self.model
        places = span(1, model.integer(model.apply("floor", length)))

        def result(entries: Sequence[Value]) -> Value:
            return model.whole(model.call(function, [Vector(tuple(entries))]))

        def moves_little(entries: Sequence[Value], k: int, new: Value) -> Value:
            changed = result([*entries[: k - 1], new, *entries[k:]])
            change = model.apply("add", result(entries), model.apply("neg", changed))
            return self.surely("le", model.apply("abs", change), self.at(bounds, k))

        def for_each(entries: Sequence[Value]) -> Value:
            if len(entries) <= len(places):
                return each_value(model, lambda value: for_each([*entries, value]))
            return model.connect("and", (moves_little(entries[1:], k, entries[0]) for k in places))

        def samples() -> Iterator[Value]:
            for k in places if len(places) <= 8 else (1, len(places)):
                for old in (0, 1):
                    yield from (moves_little([old] * len(places), k, new) for new in SAMPLES)

        if model.truth(self._swings_within, result, bounds, places) is True:
            return True
        if model.truth(model.connect, "and", samples()) is False:
            return False
        if len(places) > 5:
            raise Undecided("the differences of the function could not be bounded")
        return for_each([])

    def _swings_within(self, result: Callable[..., Value], bounds: Value, places: range) -> Value:
        symbols = self.model.reals.symbols
        entries = [symbols.new(Symbol()) for _ in places]
        value = result(entries)
        if isinstance(value, Random) or parts(value) is not None:
            return False
        swings = symbols.swings(value) if isinstance(value, Term) else {}
        if not set(entries).issuperset(leaf for leaf in swings if not symbols[leaf].definition):
            return False  # an unknown value may depend on any entry
        needed = [swings.get(entry, 0) for entry in entries]
        within = (self.surely("le", swing, self.at(bounds, k)) for k, swing in enumerate(needed, 1))
        return inf not in needed and self.model.connect("and", within)
