"""Build a candidate to order: as many hypotheses as possible hold by construction.

Random names draw on blocks of chance, and names that must be independent get different blocks.
Each value is a gene, moved into the limits that the names built so far set for it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import floor
from typing import Any

from symbounds.budget import Budget
from symbounds.kernel.finite.laws import Given
from symbounds.kernel.finite.sequences import leaves
from symbounds.kernel.finite.space import (
    Coordinate,
    Local,
    Process,
    Random,
    Source,
    coords_of,
    fits,
    local,
    pointwise,
    spread,
)
from symbounds.kernel.finite.values import (
    RATIONAL,
    Table,
    Undecided,
    Value,
    Vector,
    reduced,
)
from symbounds.refute.models.genes import Chosen, Genes
from symbounds.refute.models.guide import guide, is_rounded
from symbounds.refute.models.numbers import Window, affine_fits
from symbounds.refute.models.shape import Role, Shape
from symbounds.terms.binding import fresh
from symbounds.terms.reader import parse
from symbounds.terms.tree import Term, node, var

_COUNTS = (1, 2, 3, 4, 2, 3, 0, 5, 6, 8, 12, 20, 50)
_WIDEST = 6  # the longest window whose entries are chosen one by one
_WEIGHTS = (1, 2, 3, 9, 4, 19, 99, 7, 999)
_FLIPS = tuple(map(Fraction, ("1/4", "1/10", "3/4", "1/100", "1")))
_NUDGES = (0, *map(Fraction, ("-1/10", "1/10", "-1/100", "1/100", "-1/2", "1/2")))
_CURVES = tuple(
    map(parse, ("x", "-x", "abs(x)", "x**2", "min(1, max(0, x))", "-abs(x)", "max(x, 0)", "1 - x"))
)


@dataclass
class _Block:
    source: Source
    members: set[str] = field(default_factory=set)


@dataclass(eq=False)
class _Growing(Table):
    """A table that makes up a value wherever it is first read, until ``fill`` is taken away."""

    fill: Callable[[tuple[Value, ...]], Value] | None = None

    def at(self, arguments: tuple[Value, ...]) -> Value:
        if self.fill and arguments not in self.rows:
            self.rows[arguments] = self.fill(arguments)
        return super().at(arguments)


class Candidate:
    def __init__(self, shape: Shape, genes: Genes, budget: Budget) -> None:
        self.shape, self.genes = shape, genes
        self.values: dict[str, Value] = {}
        self.model = guide(self.values, budget)
        self.blocks: list[_Block] = []
        self.places = range(1, 2)
        self.long = False
        counts = [r for r in shape.roles.values() if r.integer and not (r.is_random or r.depth)]
        for role in sorted(counts, key=lambda role: not role.counts):
            self.values[role.name] = self.count(role)
        self.measure()
        rest = [role for role in shape.roles.values() if role.name not in self.values]
        for role in sorted(rest, key=self.turn):
            self.build(role)

    def freeze(self) -> None:
        for value in self.values.values():
            if isinstance(value, _Growing):
                value.fill = None

    def finished(self) -> dict[str, Value]:
        return {
            name: Table(value.rows, value.default) if isinstance(value, Table) else value
            for name, value in sorted(self.values.items())
        }

    def turn(self, role: Role) -> tuple[int, bool]:
        """Parameters come before the random names, or after them to be fitted tightly."""
        if role.is_random or role.arity:
            return (3 if role.arity else 1), "predictable" in role.traits and self.late(role)
        linked = any(limit.bound.free for limit in role.limits)
        if role.ties and self.genes.pick(("tied", role.name), (True, False, True)):
            return 4, False
        return (2 if linked and self.late(role) else 0), linked

    def late(self, role: Role) -> bool:
        return self.genes.pick(("late", role.name), (True, False, True))

    def build(self, role: Role, waiting: frozenset[str] = frozenset()) -> None:
        if role.name in self.values or role.name in waiting:
            return
        needed = {role.twin, role.ghost_of, role.past}
        needed.update(*(t.names for t in (role.known_from, *role.differences) if t))
        for name in sorted(needed - {""}):
            self.build(self.shape.roles[name], waiting | {role.name})
        if role.arity:
            value = self.function(role)
        elif role.is_random:
            value = self.random(role)
        elif role.depth:
            value = self.cell(role, (), 0, 0)
        else:
            value = self.parameter(role)
        self.values[role.name] = value
        self.meet_totals(role)

    def measure(self) -> None:
        ends = [self.model.value(end) for end in self.shape.ends if self.is_ready(end)]
        ends = [1, *(end for end in ends if type(end) is int)]
        shift = self.shape.shifts and self.genes.pick("shift", (0, 1))
        low, high = max(min(ends), -1) - shift, max(ends) + shift
        if not self.shape.ends:
            high = self.genes.pick("window", (2, 1, 3))
        self.places, self.long = range(low, min(high, _WIDEST) + 1), high > _WIDEST

    def is_ready(self, term: Term, bound: frozenset[Term] = frozenset()) -> bool:
        return all(leaf.value in self.values or leaf in bound for leaf in term.free)

    # Numbers

    def window(self, role: Role, index: tuple[Value, ...], label: Value, case: Value) -> Window:
        """The limits on one entry, on the outcomes where ``label`` has the value ``case``."""
        window = Window(role.integer)
        for places, op, bound, quantified in role.limits:
            scope = {p: k for p, k in zip(places, index, strict=False) if p in quantified}
            if not self.is_ready(bound, quantified) or not all(
                p in quantified or (self.is_ready(p) and self.model.value(p) == k)
                for p, k in zip(places, index, strict=False)
            ):
                continue
            loose = sorted((bound.free & quantified).difference(scope), key=str)
            for k in self.places if loose else (0,):
                value = self.model.value(bound, scope | dict.fromkeys(loose, k))
                if not isinstance(value, Random):
                    window.add(op, value, bound)
                    continue
                for seen, number in self.model.laws.joint([label, value]):
                    if seen == case:
                        window.add(op, number, bound)
        return window

    def number(self, role: Role, index: tuple[Value, ...], label: Value, case: Value) -> Value:
        key = (role.name, index, case)
        if not role.limits:
            return floor(self.genes.number(key)) if role.integer else self.genes.number(key)
        window = self.window(role, index, label, case)
        if window.ends and not (role.is_random or role.arity) and window.is_linked:
            if self.genes.pick(("tight", role.name), (True, False, True)):
                return window.fit(self.genes.pick(("end", role.name), window.ends))
        elif window.is_closed and self.genes.pick(("spread", role.name), (True, False)):
            return window.fit(self.genes.pick(("end", *key), window.ends))
        return window.fit(self.genes.number(key))

    def count(self, role: Role) -> Value:
        if not role.counts:
            return self.number(role, (), 0, 0)
        return self.window(role, (), 0, 0).fit(self.genes.pick(role.name, _COUNTS, 3))

    def parameter(self, role: Role) -> Value:
        window = self.window(role, (), 0, 0)
        if Chosen(role.name) in self.genes.given:
            return window.fit(self.genes.number(Chosen(role.name)))
        if window.formula is not None and is_rounded(window.ends[0]):
            return window.formula
        ties = [(root, bound) for root, bound in role.ties if self.is_ready(root, bound)]
        if ties and self.turn(role)[0] == 4:
            root, bound = self.genes.pick(("tie", role.name), ties, len(ties))
            found = self.model.laws.support(self.model.value(root, dict.fromkeys(bound, 1)))
            found = sorted((v for v in found if type(v) in RATIONAL), reverse=True)
            if found:
                value = self.genes.pick(("rank", role.name), found)
                nudge = self.genes.pick(("nudge", role.name), _NUDGES)
                return window.fit(value + nudge * (min(abs(value), 1) or 1))
        return self.number(role, (), 0, 0)

    def cell(self, role: Role, index: tuple[Value, ...], label: Value, case: Value) -> Value:
        """The entry at ``index``, which is a sequence if the name takes more subscripts."""
        if len(index) == role.depth:
            return self.number(role, index, label, case)
        style = self.genes.pick(("style", role.name), ("flat", "free", "free", "short"), 3)
        places = self.places[:1] if style == "flat" else self.places
        entries = tuple(self.cell(role, (*index, k), label, case) for k in places)
        ends = (0, 0) if style == "short" else (entries[0], entries[-1])
        return Vector(entries, self.places.start, *ends)

    def function(self, role: Role) -> Value:
        styles = ("formula", "table") if role.differences else ("table", "formula", "table")
        if role.arity == 1 and self.genes.pick(("style", role.name), styles) == "formula":
            return self.formula(role)

        def fill(arguments: tuple[Value, ...]) -> Value:
            return self.number(role, arguments, 0, 0)

        default = self.window(role, (0,) * role.arity, 0, 0).fit(0)
        return _Growing({}, self.genes.pick(("default", role.name), (default, 1), 1), fill)

    def formula(self, role: Role) -> Term:
        if not role.differences:
            return node("lambda", self.genes.pick(role.name, _CURVES, 4), var("x"))
        bounds, length = role.differences
        j, v = fresh("j", role.differences), fresh("v", role.differences)
        fold, sign = self.genes.pick(role.name, (("sum", 1), ("sum", -1), ("sup", 1), ("sup", -1)))
        whole = node(fold, bounds[j] * node("min", 1, node("max", 0, v[j])), j, 1, length)
        return node("lambda", whole if sign > 0 else -whole, v)

    def meet_totals(self, role: Role) -> None:
        """Shift and scale a name to meet equations such as E[X] == mu and Var[X] == 1."""
        for side, target, quantified in role.totals:
            if not (self.is_ready(side, quantified) and self.is_ready(target, quantified)):
                continue
            by_entry = isinstance(self.values[role.name], Vector) and side.free & quantified
            for k in self.places if by_entry else (1,):
                scope, old = dict.fromkeys(quantified, k), self.values[role.name]
                have, want = (self.model.value(term, scope) for term in (side, target))
                for change in affine_fits(have, want, side.op == "expect"):
                    self.values[role.name] = _mapped(old, change, k if by_entry else None)
                    self.model.known.clear()
                    if self.model.value(side, scope) == want:
                        break
        if role.totals and isinstance(value := self.values[role.name], Vector):
            self.values[role.name] = self.continued(role, list(map(value.at, self.places)), value)

    # Chance

    def new_block(self, role: Role) -> _Block:
        key = ("block", role.name)
        size = self.genes.pick((*key, "size"), (2, 3, 2, 4, 3, 5), 2)
        even = self.genes.pick((*key, "even"), (True, False, False))
        weights = [1] * size
        if not even:
            weights[:-1] = [self.genes.pick((*key, k), _WEIGHTS, 3) for k in range(size - 1)]
        self.blocks.append(_Block(Source([Fraction(w, sum(weights)) for w in weights])))
        return self.blocks[-1]

    def label(self, role: Role) -> Callable[[int], Value]:
        """At each time, the random label that the name's value is a function of."""
        free = [block for block in self.blocks if block.members.isdisjoint(role.apart)]
        way = self.genes.pick(("way", role.name), ("share", "all", "new"), 2 if free[1:] else 1)
        if len(self.blocks) == 2 and not free and way == "all":
            used = self.blocks  # a sum modulo m is independent of each of two uniform draws
        else:
            used = free if way == "all" else free[:1] if way == "share" else []
        used = used or [self.new_block(role)]
        for block in used:
            block.members.add(role.name)

        def at(time: int) -> Value:
            draws = [_draw(block.source, time) for block in used]
            if len(draws) == 1:
                return draws[0]
            size = used[0].source.size
            return pointwise(lambda *row: row if free else sum(row) % size, draws)

        return at

    def variable(self, role: Role, index: tuple[Value, ...], label: Value) -> Value:
        value = cache(lambda case: self.cell(role, index, label, case))
        return pointwise(value, [label])

    def random(self, role: Role) -> Value:
        if "rademacher" in role.traits:
            return Process(Source([Fraction(1, 2)] * 2), (1, -1))
        if role.ghost_of in self.values:
            return self.ghost(self.values[role.ghost_of])
        if role.twin in self.values:
            return self.twin(role, self.values[role.twin])
        if role.known_from is not None and self.is_ready(role.known_from):
            label = self.model.whole(self.model.value(role.known_from))
            if not role.depth:
                return self.variable(role, (), label)
            return self.continued(role, [self.variable(role, (k,), label) for k in self.places])
        if not role.depth:
            return self.variable(role, (), self.label(role)(1))
        if role.past in self.values:
            return self.in_time(role, self.values[role.past])
        if "filtration" in role.traits:
            return self.filtration(role)
        return self.sequence(role)

    def sequence(self, role: Role) -> Value:
        modes = ["repeated", "joint", "markov", "iid", "independent", "joint"]
        if "independent" in role.traits:
            modes = ["iid"] if role.traits & {"same_law", "stationary"} else ["iid", "independent"]
        elif "stationary" in role.traits:
            modes = ["repeated", "markov", "iid"]
        elif "same_law" in role.traits:
            modes = ["repeated", "rotated", "markov", "iid"]
        if self.long:
            modes = [mode for mode in modes if mode != "independent"]
        mode = self.genes.pick(("mode", role.name), modes)
        if mode == "markov":
            flip = self.genes.pick(("flip", role.name), _FLIPS)
            source = Source([Fraction(1, 2)] * 2, [[1 - flip, flip], [flip, 1 - flip]])
            return Process(
                source, tuple(self.cell(role, (1,), _draw(source, 1), case) for case in (0, 1))
            )
        label = self.label(role)
        if mode in ("joint", "independent"):
            times = [k if mode == "independent" else 1 for k in self.places]
            pairs = zip(self.places, times, strict=True)
            return self.continued(role, [self.variable(role, (k,), label(t)) for k, t in pairs])
        first = self.variable(role, (1,), label(1))
        if mode == "iid" and isinstance(first, Local) and len(first.coords) == 1:
            return Process(first.coords[0].source, first.values)
        if mode == "rotated":
            return Vector.padded(tuple(_rotated(first, k) for k in range(len(self.places))))
        return Vector((), 1, first, first)

    def continued(self, role: Role, entries: list[Value], old: Vector | None = None) -> Vector:
        """Outside the window: the edge repeated, or where that is not independent, its mean."""
        if old is not None and (not role.is_random or len(set(old.parts)) == 1):
            return old
        ends = [entries[0], entries[-1]]
        if role.traits & {"independent", "haunted", "adapted", "predictable", "centred"}:
            laws = self.model.laws
            mean = role.depth == 1 and not role.integer and (role.totals or role.past)
            fixed = [laws.expect(end) if mean else laws.support(end)[0] for end in ends]
            keeps_last = role.past and not role.traits & {"centred", "independent"}
            ends = [fixed[0], ends[1] if keeps_last else fixed[1]]
        return Vector(tuple(entries), self.places.start, *ends)

    def filtration(self, role: Role) -> Vector:
        label = self.label(role)
        draws = [label(k) for k in range(1, min(self.places.stop, 5))]
        pasts = [pointwise(lambda *row: row, draws[: k + 1]) for k in range(len(draws))]
        return Vector((draws[0], *pasts[1:]), 1, 0, pasts[-1] if draws[1:] else draws[0])

    def in_time(self, role: Role, past: Value) -> Vector:
        """A sequence that is adapted, predictable or centred."""
        entries = []
        for k in self.places:
            now, before = (self.model.whole(self.model.index(past, t)) for t in (k, k - 1))
            label = before if "predictable" in role.traits else now
            memory = self.genes.pick(("memory", role.name), (False, True))
            if (
                label is now
                and isinstance(now, Local)
                and ("independent" in role.traits or not memory)
            ):
                label = _draw(label.coords[-1].source, label.coords[-1].time)
            if not role.traits & {"adapted", "predictable"}:
                label = self.model.whole(self.model.index(past, self.places.stop))
            value = self.variable(role, (k,), label)
            if "centred" in role.traits:
                mean = self.model.laws.expect(value, Given(leaves(before)))
                value = _tabled(self.model.apply("add", value, self.model.apply("neg", mean)))
            entries.append(value)
        return self.continued(role, entries)

    def twin(self, role: Role, original: Value) -> Value:
        """The same law: on fresh chance if they are independent, or else on permuted outcomes."""
        own = role.twin in role.apart or self.genes.pick(("own", role.name), (False, True), 1)
        turn = self.genes.pick(("turn", role.name), (1, 0, 2), 1)
        copy = cache(lambda source: Source(source.start, source.matrix) if own else source)

        def moved(value: Value) -> Value:
            if isinstance(value, Vector):
                return value.with_parts(*map(moved, value.parts))
            if isinstance(value, Process):
                return Process(copy(value.source), value.values)
            if not isinstance(value, Local):
                return value
            coords = tuple(c._replace(source=copy(c.source)) for c in value.coords)
            return Local(coords, value.values) if own else _rotated(value, turn)

        return moved(original)

    def ghost(self, sample: Value) -> Value:
        def fresh_copy(value: Value) -> Value:
            law = self.model.laws.joint([value]) if isinstance(value, Random) else {(value,): 1}
            source = Source([Fraction(weight, sum(law.values())) for weight in law.values()])
            return local((Coordinate(source),), tuple(v for (v,) in law))

        if isinstance(sample, Vector) and len(set(sample.parts)) > 1:
            return sample.with_parts(*map(fresh_copy, sample.parts))
        first = fresh_copy(self.model.index(sample, 1))
        if isinstance(first, Local):
            return Process(first.coords[0].source, first.values)
        return Vector((), 1, first, first)


def _draw(source: Source, time: int) -> Local:
    return Local((Coordinate(source, time),), tuple(range(source.size)))


def _tabled(value: Value) -> Value:
    coords = coords_of([value])
    if not fits(coords):
        raise Undecided("the candidate is too large")
    return local(coords, tuple(spread(value, coords)))


def _rotated(value: Value, turn: int) -> Value:
    """The values passed round among the outcomes of equal weight, which keeps the law."""
    if not isinstance(value, Local) or len(value.coords) > 1:
        return value
    chances = value.coords[0].source.start
    rings = [[j for j, q in enumerate(chances) if q == p] for p in chances]
    order = [ring[(ring.index(k) + turn) % len(ring)] for k, ring in enumerate(rings)]
    return Local(value.coords, tuple(value.values[k] for k in order))


def _mapped(value: Value, change: Callable[[Any], Any], only: int | None = None) -> Value:
    if isinstance(value, Vector) and only is not None and len(set(value.parts)) > 1:
        places = range(value.start - 1, value.end + 1)
        return value.with_parts(
            *(_mapped(value.at(k), change) if k == only else value.at(k) for k in places)
        )
    if isinstance(value, Vector):
        return value.with_parts(*(_mapped(part, change) for part in value.parts))
    if isinstance(value, Process):
        return Process(value.source, tuple(_mapped(v, change) for v in value.values))
    if isinstance(value, Local):
        return local(value.coords, tuple(_mapped(v, change) for v in value.values))
    return reduced(change(value)) if type(value) in RATIONAL else value
