"""Operations on random values: arithmetic, joint laws, expectation and independence."""

from __future__ import annotations

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from math import prod
from operator import mul

from symbounds.budget import Budget
from symbounds.kernel.finite.reals import Reals, is_number, weighted_sum
from symbounds.kernel.finite.space import (
    Coordinate,
    Deferred,
    Local,
    Random,
    Source,
    Total,
    coords_of,
    fits,
    is_rational,
    pointwise,
    spread,
    total,
    weights,
)
from symbounds.kernel.finite.transfer import joint_sums
from symbounds.kernel.finite.values import RATIONAL, Undecided, Value, is_plain, reduced

Law = dict[tuple[Value, ...], int]  # positive weights, in proportion to the probabilities
_FIXED = RATIONAL | {bool}
_SYMMETRIC = ("and", "or", "min", "max", "mul")


class Laws:
    def __init__(self, reals: Reals, budget: Budget) -> None:
        self.reals, self.budget = reals, budget

    def apply(self, op: str, *args: Value) -> Value:
        """An operator of ``Reals``, at each outcome. Long sums stay sums."""
        if _FIXED.issuperset(map(type, args)):  # the commonest case, with no loop in Python
            return self.reals.apply(op, *args)
        varying = [a for a in args if isinstance(a, Random)]
        if not varying:
            return self.reals.apply(op, *args)
        if op == "neg":
            op, args = "mul", (-1, *args)
        elif op == "div" and type(args[1]) in RATIONAL and args[1]:
            op, args = "mul", (1 / Fraction(args[1]), args[0])
        if op == "add" and all(map(is_rational, args)):
            return total((1, a) for a in args)
        if op == "mul" and len(varying) == 1 and all(map(is_rational, args)):
            return total([(prod(a for a in args if a is not varying[0]), varying[0])])
        if op in _SYMMETRIC and len(varying) > 8 and not fits(coords_of(varying)):
            tables = [a for a in varying if isinstance(a, Local)]
            seen = list({value: None for table in tables for value in table.values})
            if len(tables) == len(varying) and len(seen) <= 8:
                fixed = [a for a in args if not isinstance(a, Random)]
                return self._by_counts(op, fixed, tables, seen)
        return pointwise(partial(self.reals.apply, op), args, op)

    def _by_counts(
        self, op: str, fixed: list[Value], tables: list[Local], seen: list[Value]
    ) -> Value:
        """A symmetric function depends only on how often each value comes, and counts are sums."""

        def function(*counts: int) -> Value:
            present = [(v, k) for v, k in zip(seen, counts, strict=True) if k]
            operands = [self.reals.apply("pow", v, k) if op == "mul" else v for v, k in present]
            return self.reals.apply(op, *fixed, *operands)

        counts = [
            total((1, Local(t.coords, tuple(int(v == value) for v in t.values))) for t in tables)
            for value in seen
        ]
        return pointwise(function, counts)

    def joint(self, values: Sequence[Value]) -> Law:
        coords = coords_of(values)
        found: Law = defaultdict(int)
        if fits(coords):
            rows = zip(*[spread(value, coords) for value in values], strict=True)
            for row, weight in zip(rows, weights(coords), strict=True):
                if weight:
                    found[row] += weight
            return found
        leaves, nodes = _unfold(values)
        # A table of anything but rationals travels through the sums as its row number.
        sums = [leaf if isinstance(leaf, Total) else _as_sum(leaf) for leaf in leaves]
        for row, weight in joint_sums(sums, self.budget).items():
            self.budget.check()
            known = {
                id(leaf): x if isinstance(leaf, Total) or is_rational(leaf) else leaf.values[x]
                for leaf, x in zip(leaves, row, strict=True)
            }
            for node in nodes:
                known[id(node)] = node.function(*[known.get(id(a), a) for a in node.args])
            found[tuple(known.get(id(value), value) for value in values)] += weight
        return found

    def support(self, value: Value) -> list[Value]:
        """The values that it takes with positive probability."""
        return [v for (v,) in self.joint([value])] if isinstance(value, Random) else [value]

    def grouped(self, groups: Sequence[Sequence[Value]]) -> Law:
        """The joint law of lists of values, in which equal values are equal keys."""
        values = [value for group in groups for value in group]
        law = self.joint(values) if values else {(): 1}
        same = [self.reals.representatives(column) for column in zip(*law, strict=True)]
        found: Law = defaultdict(int)
        for row, weight in law.items():
            cells = map(dict.__getitem__, same, row)
            found[tuple(tuple(next(cells) for _ in group) for group in groups)] += weight
        return found

    def mean(self, weighted: Iterable[tuple[int, Value]]) -> Value:
        pairs = list(weighted)
        if not all(is_number(value) for _, value in pairs):
            return self.reals.unknown("an expectation is taken of something that is not a number")
        return self.reals.apply("div", weighted_sum(pairs), sum(weight for weight, _ in pairs))

    def expect(self, value: Value, given: Given | None = None) -> Value:
        if not isinstance(value, Random):
            return self.mean([(1, value)])
        self.budget.check()
        if isinstance(value, Total):
            return self.apply("add", value.constant, *[self.expect(p, given) for p in value.parts])
        if isinstance(value, Deferred):
            op, args = value.op, value.args
            if op == "add" or (op == "mul" and sum(isinstance(a, Random) for a in args) == 1):
                return self.apply(op, *[self.expect(a, given) for a in args])
            if op in ("min", "max") and isinstance(args[0], Total) and all(map(is_rational, args)):
                # max(S, T) = S + max(0, T - S), which has one sum fewer to carry.
                rest = self.apply(op, 0, *[total([(1, a), (-1, args[0])]) for a in args[1:]])
                return self.apply("add", self.expect(args[0], given), self.expect(rest, given))
        seen = given.relevant(value.coords) if given else []
        if not seen and isinstance(value, Local) and is_rational(value):
            masses = weights(value.coords)
            return reduced(Fraction(sum(map(mul, masses, value.values)), sum(masses)))
        if not seen or (isinstance(value, Deferred) and _is_blind(value, seen)):
            return self.mean((weight, v) for (v,), weight in self.joint([value]).items())
        if given and given.revealed.issuperset(value.coords):
            return value
        law = self.joint([value, *seen])
        same = self.reals.representatives(row[1:] for row in law)
        cells = defaultdict(list)
        for row, weight in law.items():
            cells[same[row[1:]]].append((weight, row[0]))
        means = {key: self.mean(cell) for key, cell in cells.items()}
        return pointwise(_almost_surely({key: means[same[key]] for key in same}), seen)

    def by_cases(self, value: Value, function: Callable[[Value], Value]) -> Value:
        """The function, which may itself be random, with the value held fixed at each outcome."""
        support = self.support(value)
        if len(support) == 1:
            return function(support[0])
        results = [function(v) for v in support]
        place = _almost_surely({(v,): k for k, v in enumerate(support)})
        if not any(isinstance(result, Random) for result in results):
            return pointwise(lambda v: results[place(v)], [value])
        return pointwise(lambda v, *rest: rest[place(v)], [value, *results])

    def independent(self, groups: Sequence[Sequence[Value]]) -> bool:
        for linked in _components([group for group in groups if group]):
            law = self.grouped(linked)
            margins: list[Counter[Value]] = [Counter() for _ in linked]
            for row, weight in law.items():
                for margin, cell in zip(margins, row, strict=True):
                    margin[cell] += weight
            if len(law) != prod(map(len, margins)):
                return False
            scale = sum(law.values()) ** (len(linked) - 1)
            for row, weight in law.items():
                if weight * scale != prod(map(Counter.__getitem__, margins, row)):
                    return False
        return True

    def same_law(self, first: Value, second: Value) -> bool:
        one, other = self.joint([first]), self.joint([second])
        same = self.reals.representatives([*one, *other])
        excess: Counter[Value] = Counter()
        for law, scale in ((one, sum(other.values())), (other, -sum(one.values()))):
            for row, weight in law.items():
                excess[same[row]] += weight * scale
        return not any(excess.values())

    def measurable(self, value: Random, given: Given) -> bool:
        if value in given.values or given.revealed.issuperset(value.coords):
            return True
        law = self.grouped([[value], given.relevant(value.coords)])
        return len(law) == len({seen for _, seen in law})


class Given:
    """Random values that are conditioned on."""

    def __init__(self, values: Iterable[Random]) -> None:
        self.values = dict.fromkeys(values)
        self.revealed = {v.coords[0] for v in self.values if reveals(v)}
        self.at: dict[Coordinate, list[Random]] = defaultdict(list)
        for value in self.values:
            self.at[value.coords[0]].append(value)
        self.times: dict[Source, list[int]] = defaultdict(list)
        for coord in sorted(self.at, key=lambda c: c.time):
            self.times[coord.source].append(coord.time)
        self.simple = all(len(value.coords) == 1 for value in self.values) and all(
            c.far is None and (c in self.revealed or not c.source.matrix) for c in self.at
        )

    def relevant(self, coords: Sequence[Coordinate]) -> list[Random]:
        """Enough of the values to give the same conditional law of these coordinates."""
        if not self.simple or any(c.far for c in coords):
            return list(self.values)
        near: dict[Coordinate, None] = {}
        for coord in coords:
            if coord in self.at:
                near[coord] = None
            elif coord.source.matrix:  # by the Markov property, the nearest on each side
                times = self.times[coord.source]
                k = bisect(times, coord.time)
                near.update(
                    (Coordinate(coord.source, t), None) for t in times[max(k - 1, 0) : k + 1]
                )
        return [value for coord in near for value in self.at[coord]]


def reveals(value: Value) -> bool:
    """Whether it reads one coordinate, and gives its state away."""
    if not isinstance(value, Local) or len(value.coords) > 1:
        return False
    return len(set(value.values)) == len(value.values) and is_plain(value.values)


def _almost_surely(table: dict[tuple[Value, ...], Value]) -> Callable[..., Value]:
    """A function from its values on the support; outcomes of weight 0 get any one of them."""
    filler, plain = next(iter(table.values())), all(map(is_plain, table))

    def function(*key: Value) -> Value:
        if key not in table and not (plain and is_plain(key)):
            raise Undecided("a value that is not rational could not be matched with its case")
        return table.get(key, filler)

    return function


def _unfold(values: Sequence[Value]) -> tuple[list[Local | Total], list[Deferred]]:
    """The tables and sums under the values, and the deferred functions above them, inner first."""
    found: dict[int, Random] = {}

    def visit(value: Value) -> None:
        if isinstance(value, Random) and id(value) not in found:
            for operand in value.args if isinstance(value, Deferred) else ():
                visit(operand)
            found[id(value)] = value

    for value in values:
        visit(value)
    nodes = [value for value in found.values() if isinstance(value, Deferred)]
    return [value for value in found.values() if isinstance(value, Local | Total)], nodes


def _as_sum(table: Local) -> Total:
    numbered = Local(table.coords, tuple(range(len(table.values))))
    return Total(table.coords, [table if is_rational(table) else numbered], 0)


def _is_blind(value: Deferred, seen: Sequence[Random]) -> bool:
    """Whether what each time adds to the sums has one law, whatever the sources behind ``seen`` do.

    The value is then independent of those sources, as random signs make a sum of +-1 losses.
    """
    watched = {coord.source for coord in coords_of(seen)}
    leaves = _unfold([value])[0]
    by_time: dict[int, list[tuple[int, Local]]] = defaultdict(list)
    for k, leaf in enumerate(leaves):
        for part in (leaf if isinstance(leaf, Total) else _as_sum(leaf)).parts:
            if any(c.far or c.time != part.coords[0].time for c in part.coords):
                return False
            by_time[part.coords[0].time].append((k, part))
    for parts in by_time.values():
        coords = coords_of(part for _, part in parts)
        hidden = tuple(c for c in coords if c.source not in watched)
        if any(c.source.matrix for c in hidden) or not fits(coords):
            return False
        coords = (*(c for c in coords if c.source in watched), *hidden)
        sums = [total((1, part) for j, part in parts if j == k) for k in range(len(leaves))]
        rows = list(zip(*[spread(s, coords) for s in sums], strict=True))
        masses = weights(hidden)
        laws: list[Counter[Value]] = [Counter() for _ in rows[:: len(masses)]]
        for k, row in enumerate(rows):
            laws[k // len(masses)][row] += masses[k % len(masses)]
        if any(law != laws[0] for law in laws):
            return False
    return True


def _components(groups: Sequence[Sequence[Value]]) -> list[list[Sequence[Value]]]:
    """The groups that share a source with another, in mutually independent classes."""
    reads = [coords_of(group) for group in groups]
    whole = {c.source for coords in reads for c in coords if c.far or c.source.matrix}
    classes: list[tuple[set[Source | Coordinate], list[Sequence[Value]]]] = []
    for group, coords in zip(groups, reads, strict=True):
        blocks, members = {c.source if c.source in whole else c for c in coords}, [group]
        for other in [other for other in classes if not other[0].isdisjoint(blocks)]:
            classes.remove(other)
            blocks, members = blocks | other[0], other[1] + members
        classes.append((blocks, members))
    return [members for _, members in classes if len(members) > 1]
