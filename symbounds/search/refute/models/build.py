"""Build a candidate to order: as many hypotheses as possible hold by construction.

Each value is a choice, moved into the limits that the names built so far set for it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle, product

from symbounds.kernel.binding import fresh
from symbounds.kernel.finite.space import (
    Local,
    Process,
    Random,
    local,
)
from symbounds.kernel.finite.values import (
    RATIONAL,
    Table,
    Value,
    Vector,
    reduced,
)
from symbounds.kernel.terms import Term, node, var
from symbounds.search.refute.models.choices import Choices, Chosen, Size
from symbounds.search.refute.models.guide import Guide, is_rounded
from symbounds.search.refute.models.laws import RandomNames
from symbounds.search.refute.models.numbers import Window, affine_fits
from symbounds.search.refute.models.shape import FEW_TERMS, Limit, Role, Shape
from symbounds.syntax.text.reader import parse

_COUNTS = (1, 2, 3, 4, 2, 3, 0, 5, 6, 8, 12, 20, 50)
_WIDEST = 6  # the longest window whose entries are chosen one by one
_NUDGES: tuple[int | Fraction, ...] = (
    0,
    *map(Fraction, ("-1/10", "1/10", "-1/100", "1/100", "-1/2", "1/2")),
)
CURVES = tuple(
    map(parse, ("x", "-x", "abs(x)", "x**2", "min(1, max(0, x))", "-abs(x)", "max(x, 0)", "1 - x"))
)


@dataclass(eq=False)
class Growing(Table):
    """A table that makes up a value wherever it is first read, until ``fill`` is taken away."""

    fill: Callable[[tuple[Value, ...]], Value] | None = None

    def at(self, arguments: tuple[Value, ...]) -> Value:
        if self.fill and arguments not in self.rows:
            self.rows[arguments] = self.fill(arguments)
        return super().at(arguments)


class Candidate:
    def __init__(self, shape: Shape, choices: Choices, model: Guide) -> None:
        self.shape, self.choices, self.model, self.values = shape, choices, model, model.names
        self.random_names = RandomNames(self)
        self.places = range(1, 2)
        self.long = False
        self.limiting: set[str] = set()  # the names whose limits are being worked out
        whole = (role for role in shape.roles.values() if role.integer and not role.arity)
        counts = [role for role in whole if not (role.is_random or role.depth)]
        for role in sorted(counts, key=lambda role: not role.counts):
            self.values[role.name] = self.count(role)
        self.measure()
        rest = [role for role in shape.roles.values() if role.name not in self.values]
        for role in sorted(rest, key=self.turn):
            self.build(role)

    def freeze(self) -> None:
        for value in self.values.values():
            if isinstance(value, Growing):
                value.fill = None

    def finished(self) -> dict[str, Value]:
        return {
            name: Table(value.rows, value.default) if isinstance(value, Table) else value
            for name, value in sorted(self.values.items())
        }

    def turn(self, role: Role) -> tuple[int, bool]:
        """Parameters come before the random names, or after them to be fitted tightly."""
        if role.is_random or role.arity:
            yields = role.is_loose or "predictable" in role.traits
            return (3 if role.arity else 1), yields and self.late(role)
        linked = any(limit.bound.free for limit in role.limits)
        if len(role.thresholds) > 0 and self.choices.pick(("tied", role.name), (True, False, True)):
            return 4, False
        return (2 if linked and self.late(role) else 0), linked

    def late(self, role: Role) -> bool:
        return self.choices.pick(("late", role.name), (True, False, True))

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
            value = self.random_names.build(role)
        elif role.depth:
            value = self.cell(role, (), 0, 0)
        else:
            value = self.parameter(role)
        self.values[role.name] = value
        self.meet_totals(role)

    def measure(self) -> None:
        ends = [self.model.value(end) for end in self.shape.ends if self.is_ready(end)]
        ends = [1, *(end for end in ends if type(end) is int), *self.shape.later_ends]
        shift = self.shape.shifts and self.choices.pick("shift", (0, 1))
        low, high = max(min(ends), -1) - shift, max(ends) + shift
        if not self.shape.ends:
            high = self.choices.pick("window", (2, 1, 3))
        self.places, self.long = range(low, min(high, _WIDEST) + 1), high > _WIDEST

    def is_ready(self, term: Term, bound: frozenset[Term] = frozenset()) -> bool:
        return self.values.keys() >= (
            {leaf.value for leaf in term.free - bound} if bound else term.names
        )

    def window(self, role: Role, index: tuple[Value, ...], label: Value, case: Value) -> Window:
        """The limits on one entry, on the outcomes where ``label`` has the value ``case``."""
        if role.name in self.limiting:  # two functions may each limit the other
            return Window(role.integer)
        self.limiting.add(role.name)
        try:
            return self._limits(role, index, label, case)
        finally:
            self.limiting.remove(role.name)

    def _limits(self, role: Role, index: tuple[Value, ...], label: Value, case: Value) -> Window:
        window = Window(role.integer)
        for limit, needs in role.plain_first:
            _, op, bound, _ = limit
            for scope in self._scopes(limit, index) if self.values.keys() >= needs else ():
                value = self.model.value(bound, scope)
                if not isinstance(value, Random):
                    window.add(op, value, bound)
                    continue
                for seen, number in self.model.laws.joint([label, value]):
                    if seen == case:
                        window.add(op, number, bound)
        return window

    def _scopes(self, limit: Limit, index: tuple[Value, ...]) -> list[dict[Term, Value]]:
        """The values of its quantified variables under which it speaks of this entry."""
        places, _, bound, quantified = limit
        scope = {}
        for place, k in zip(places, index, strict=False):
            if place in quantified:
                scope[place] = k
            elif not (self.is_ready(place) and self.model.value(place) == k):
                return []
        if not (quantified and (unplaced := (bound.free & quantified).difference(scope))):
            return [scope]
        loose, rows = sorted(unplaced, key=str), product(self.places, repeat=min(len(unplaced), 2))
        return [scope | dict(zip(loose, cycle(ks))) for ks in rows]

    def number(self, role: Role, index: tuple[Value, ...], label: Value, case: Value) -> Value:
        key = (role.name, index, case)
        if role.integer and role.arity and role.counts:  # as the T(n) of a sum up to T(n)
            return self.window(role, index, label, case).fit(self.choices.pick(key, FEW_TERMS, 3))
        if not role.limits:
            return Window(role.integer).fit(self.choices.number(key, self.shape.unusual))
        window = self.window(role, index, label, case)
        if window.ends and not (role.is_random or role.arity) and window.is_linked:
            if self.choices.pick(("tight", role.name), (True, False, True)):
                return window.fit(self.choices.pick(("end", role.name), window.ends))
        elif window.is_closed and self.choices.pick(("spread", role.name), (True, False)):
            return window.fit(self.choices.pick(("end", *key), window.ends))
        return window.fit(self.choices.number(key, self.shape.unusual))

    def count(self, role: Role) -> Value:
        if not role.counts:
            return self.number(role, (), 0, 0)
        counts = _COUNTS if self.shape.is_random else (*_COUNTS, 100, 500)
        return self.window(role, (), 0, 0).fit(self.choices.pick(Size(role.name), counts, 3))

    def parameter(self, role: Role) -> Value:
        window = self.window(role, (), 0, 0)
        if Chosen(role.name) in self.choices.given:
            return window.fit(self.choices.number(Chosen(role.name)))
        if window.formula is not None and is_rounded(window.ends[0]):
            return window.formula
        thresholds = [
            (root, bound) for root, bound in role.thresholds if self.is_ready(root, bound)
        ]
        if thresholds and self.turn(role)[0] == 4:
            root, bound = self.choices.pick(("tie", role.name), thresholds, len(thresholds))
            found = self.model.laws.support(self.model.value(root, dict.fromkeys(bound, 1)))
            found = sorted((v for v in found if type(v) in RATIONAL), reverse=True)
            if found:
                value = self.choices.pick(("rank", role.name), found)
                nudge = self.choices.pick(("nudge", role.name), _NUDGES)
                return window.fit(value + nudge * (min(abs(value), 1) or 1))
        return self.number(role, (), 0, 0)

    def cell(self, role: Role, index: tuple[Value, ...], label: Value, case: Value) -> Value:
        """The entry at ``index``, which is a sequence if the name takes more subscripts."""
        if len(index) == role.depth:
            return self.number(role, index, label, case)
        style = self.choices.pick(("style", role.name), ("flat", "free", "free", "short"), 3)
        places = self.places[:1] if style == "flat" else self.places
        entries = tuple(self.cell(role, (*index, k), label, case) for k in places)
        ends = (0, 0) if style == "short" else (entries[0], entries[-1])
        return Vector(entries, self.places.start, *ends)

    def function(self, role: Role) -> Value:
        styles = ("formula", "table") if role.differences else ("table", "formula", "table")
        if role.arity == 1 and self.choices.pick(("style", role.name), styles) == "formula":
            return self.formula(role)

        def fill(arguments: tuple[Value, ...]) -> Value:
            return self.number(role, arguments, 0, 0)

        default = self.window(role, (0,) * role.arity, 0, 0).fit(0)
        return Growing({}, self.choices.pick(("default", role.name), (default, 1), 1), fill)

    def formula(self, role: Role) -> Term:
        if not role.differences:
            return node("lambda", self.choices.pick(role.name, CURVES, 4), var("x"))
        bounds, length = role.differences
        j, v = fresh("j", role.differences), fresh("v", role.differences)
        fold, sign = self.choices.pick(
            role.name, (("sum", 1), ("sum", -1), ("sup", 1), ("sup", -1))
        )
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
                    self.values[role.name] = mapped(old, change, k if by_entry else None)
                    self.model.forget()
                    if self.model.value(side, scope) == want:
                        break
        if role.totals and isinstance(value := self.values[role.name], Vector):
            self.values[role.name] = self.random_names.continued(
                role, list(map(value.at, self.places)), value
            )


def mapped(value: Value, change: Callable[[Value], Value], only: int | None = None) -> Value:
    if isinstance(value, Vector) and only is not None and len(set(value.parts)) > 1:
        places = range(value.start - 1, value.end + 1)
        return value.with_parts(
            *(mapped(value.at(k), change) if k == only else value.at(k) for k in places)
        )
    if isinstance(value, Vector):
        return value.with_parts(*(mapped(part, change) for part in value.parts))
    if isinstance(value, Process):
        return Process(value.source, tuple(mapped(v, change) for v in value.values))
    if isinstance(value, Local):
        return local(value.coords, tuple(mapped(v, change) for v in value.values))
    new = change(value) if type(value) in RATIONAL else value
    return reduced(new) if type(new) in RATIONAL else new
