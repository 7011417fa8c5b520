"""Give the random names of a candidate their laws.

They draw on blocks of outcomes, and names that must be independent get different blocks.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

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
    Undecided,
    Value,
    Vector,
)
from symbounds.kernel.terms import Term
from symbounds.search.refute.models.choices import Size
from symbounds.search.refute.models.shape import Role

if TYPE_CHECKING:
    from symbounds.search.refute.models.build import Candidate

_WEIGHTS = (1, 2, 3, 9, 4, 19, 99, 7, 999)
_FLIPS = tuple(map(Fraction, ("1/4", "1/10", "3/4", "1/100", "1")))


@dataclass
class _Block:
    source: Source
    members: set[str] = field(default_factory=set)


class RandomNames:
    def __init__(self, candidate: Candidate) -> None:
        self.candidate, self.choices, self.model = candidate, candidate.choices, candidate.model
        self.blocks: list[_Block] = []
        self.tosses: dict[Value, Value] = {}

    def new_block(self, role: Role) -> _Block:
        key = ("block", role.name)
        size = self.choices.pick(Size(role.name), (2, 3, 2, 4, 3, 5), 2)
        even = self.choices.pick((*key, "even"), (True, False, False))
        weights = [1] * size
        if not even:
            weights[:-1] = [self.choices.pick((*key, k), _WEIGHTS, 3) for k in range(size - 1)]
        self.blocks.append(_Block(Source([Fraction(w, sum(weights)) for w in weights])))
        return self.blocks[-1]

    def label(self, role: Role) -> Callable[[int], Value]:
        """At each time, the random label that the name's value is a function of."""
        free = [block for block in self.blocks if block.members.isdisjoint(role.apart)]
        way = self.choices.pick(("way", role.name), ("share", "all", "new"), 2 if free[1:] else 1)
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
        value = cache(lambda case: self.candidate.cell(role, index, label, case))
        return pointwise(value, [label])

    def build(self, role: Role) -> Value:
        if "rademacher" in role.traits:
            return Process(Source([Fraction(1, 2)] * 2), (1, -1))
        if (
            role.success
            and role.depth <= 1
            and (coins := self.coins(role, *role.success)) is not None
        ):
            return coins
        if role.ghost_of in self.candidate.values:
            return self.ghost(self.candidate.values[role.ghost_of])
        if role.twin in self.candidate.values:
            return self.twin(role, self.candidate.values[role.twin])
        if role.known_from is not None and self.candidate.is_ready(role.known_from):
            label = self.model.whole(self.model.value(role.known_from))
            if not role.depth:
                return self.variable(role, (), label)
            return self.continued(
                role, [self.variable(role, (k,), label) for k in self.candidate.places]
            )
        if (
            role.is_loose
            and self.candidate.late(role)
            and (following := self.following(role)) is not None
        ):
            return following
        if not role.depth:
            return self.variable(role, (), self.label(role)(1))
        if role.past in self.candidate.values:
            return self.in_time(role, self.candidate.values[role.past])
        if "filtration" in role.traits:
            return self.filtration(role)
        return self.sequence(role)

    def coins(self, role: Role, success: Term, quantified: frozenset[Term]) -> Value:
        """Bernoulli values. Those of one mean may be a single toss, unless they must not."""
        for name in sorted(success.names - {leaf.value for leaf in quantified}):
            self.candidate.build(self.candidate.shape.roles[name], frozenset({role.name}))
        if not self.candidate.is_ready(success, quantified):
            return None
        places = self.candidate.places if success.free & quantified else (1,)
        means = [self.model.value(success, dict.fromkeys(quantified, k)) for k in places]
        if not all(type(p) in RATIONAL and 0 <= p <= 1 for p in means):
            return None
        is_own = role.apart or "independent" in role.traits
        is_own = is_own or self.choices.pick(("own", role.name), (False, True))
        tosses = [_toss(p) if is_own else self.tosses.setdefault(p, _toss(p)) for p in means]
        if not role.depth:
            return tosses[0]
        if is_own and len(set(means)) == 1 and isinstance(tosses[0], Local):
            return Process(tosses[0].coords[0].source, (0, 1))
        return self.continued(role, tosses) if tosses[1:] else Vector((), 1, tosses[0], tosses[0])

    def following(self, role: Role) -> Value:
        """A name that sits at a limit which another random name sets for it."""
        limits = [
            x
            for x in role.limits
            if x.bound.is_random and self.candidate.is_ready(x.bound, x.quantified)
        ]
        if not limits or role.depth > 1:
            return None
        limit = self.choices.pick(("follows", role.name), limits)
        places = (
            range(self.candidate.places.start - 1, self.candidate.places.stop + 1)
            if role.depth
            else (1,)
        )
        scopes = [dict.fromkeys(limit.quantified, k) for k in places]
        parts = [tabled(self.model.value(limit.bound, scope)) for scope in scopes]
        return (
            Vector((), self.candidate.places.start).with_parts(*parts) if role.depth else parts[0]
        )

    def sequence(self, role: Role) -> Value:
        modes = ["repeated", "joint", "markov", "iid", "independent", "joint"]
        if "independent" in role.traits:
            modes = ["iid"] if role.traits & {"same_law", "stationary"} else ["iid", "independent"]
        elif "stationary" in role.traits:
            modes = ["repeated", "markov", "iid"]
        elif "same_law" in role.traits:
            modes = ["repeated", "rotated", "markov", "iid"]
        if self.candidate.long:
            modes = [mode for mode in modes if mode != "independent"]
        mode = self.choices.pick(("mode", role.name), modes)
        if mode == "markov":
            flip = self.choices.pick(("flip", role.name), _FLIPS)
            source = Source([Fraction(1, 2)] * 2, [[1 - flip, flip], [flip, 1 - flip]])
            return Process(
                source,
                tuple(self.candidate.cell(role, (1,), _draw(source, 1), case) for case in (0, 1)),
            )
        label = self.label(role)
        if mode in ("joint", "independent"):
            times = [k if mode == "independent" else 1 for k in self.candidate.places]
            pairs = zip(self.candidate.places, times, strict=True)
            return self.continued(role, [self.variable(role, (k,), label(t)) for k, t in pairs])
        first = self.variable(role, (1,), label(1))
        if mode == "iid" and isinstance(first, Local) and len(first.coords) == 1:
            return Process(first.coords[0].source, first.values)
        if mode == "rotated":
            return Vector.padded(
                tuple(_rotated(first, k) for k in range(len(self.candidate.places)))
            )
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
        return Vector(tuple(entries), self.candidate.places.start, *ends)

    def filtration(self, role: Role) -> Vector:
        if self.choices.pick(("blank", role.name), (False, False, False, True), 4):
            return Vector(())
        label = self.label(role)
        draws = [label(k) for k in range(1, min(self.candidate.places.stop, 5))]
        pasts = [pointwise(lambda *row: row, draws[: k + 1]) for k in range(len(draws))]
        return Vector((draws[0], *pasts[1:]), 1, 0, pasts[-1] if draws[1:] else draws[0])

    def in_time(self, role: Role, past: Value) -> Vector:
        """A sequence that is adapted, predictable or centred."""
        entries = []
        unseen = None if role.traits & {"adapted", "predictable"} else self.label(role)(1)
        for k in self.candidate.places:
            now, before = (self.model.whole(self.model.index(past, t)) for t in (k, k - 1))
            label = before if "predictable" in role.traits else now
            memory = self.choices.pick(("memory", role.name), (False, True))
            if (
                label is now
                and isinstance(now, Local)
                and ("independent" in role.traits or not memory)
            ):
                label = _draw(label.coords[-1].source, label.coords[-1].time)
            if unseen is not None and memory:
                value = self.variable(role, (1,), unseen)
            else:
                value = self.variable(role, (k,), label)
            if "centred" in role.traits:
                mean = self.model.laws.expect(value, Given(leaves(before)))
                value = tabled(self.model.apply("add", value, self.model.apply("neg", mean)))
            entries.append(value)
        return self.continued(role, entries)

    def twin(self, role: Role, original: Value) -> Value:
        """The same law: on fresh outcomes if they are independent, or else on permuted outcomes."""
        own = role.twin in role.apart or self.choices.pick(("own", role.name), (False, True), 1)
        turn = self.choices.pick(("turn", role.name), (1, 0, 2), 1)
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


def _toss(success: Value) -> Value:
    return success if success in (0, 1) else _draw(Source([1 - success, success]), 1)


def tabled(value: Value) -> Value:
    coords = coords_of([value])
    if not fits(coords):
        raise Undecided("the candidate is too large")
    return local(coords, tuple(spread(value, coords)))


def _rotated(value: Value, turn: int) -> Value:
    """The values passed round among the outcomes of equal weight, which keeps the law."""
    if not isinstance(value, Local) or len(value.coords) > 1:
        return value
    weights = value.coords[0].source.start
    rings = [[j for j, q in enumerate(weights) if q == p] for p in weights]
    order = [ring[(ring.index(k) + turn) % len(ring)] for k, ring in enumerate(rings)]
    return Local(value.coords, tuple(value.values[k] for k in order))
