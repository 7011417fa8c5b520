"""Move the entries of sequences and functions to where their steps want them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.kernel.finite.space import Random
from symbounds.kernel.finite.values import Scope, Table, Undecided, Value, Vector, is_closed
from symbounds.kernel.terms import Term, fact
from symbounds.search.refute.models.choices import Choices
from symbounds.search.refute.models.laws import tabled
from symbounds.search.refute.models.shape import Role
from symbounds.search.refute.trials.clauses import running
from symbounds.search.refute.trials.sampler import Unfilled
from symbounds.search.refute.trials.steps import Step, time_axis

Index = tuple[Value, ...]


@dataclass
class Adjuster:
    model: Evaluator
    steps: Mapping[str, list[Step]]
    choices: Choices
    places: range

    def adjusted(self, role: Role, index: Index, value: Value, seen: Sequence[Value] = ()) -> Value:
        """A step that reads an entry which is not yet there is left to that entry.

        ``seen`` has the arguments at which a function has been read so far.
        """
        demands = []
        for step in self.steps[role.name]:
            for scope in self.scopes(step, index, seen):
                with suppress(Unfilled):
                    bound = self.model.value(step.bound, scope)
                    parts = step.side.args[1:] if step.is_mean else ()
                    given = [self.model.value(part, scope) for part in parts]
                    if all(map(is_closed, self.model.laws.support(bound))):
                        demands.append((step, bound, given))
        loose = [demand for demand in demands if demand[0].op != "eq"]
        if loose and all(k in self.places for k in index[: role.depth]):
            key = ("tight", role.name, index * self.choices.pick(("mixed", role.name), (0, 1)))
            if tight := self.choices.pick(key, [*loose[:2], None]):
                value = self.meeting(value, *tight, tightly=True)
        for demand in sorted(demands, key=lambda demand: demand[0].op == "eq"):
            value = self.meeting(value, *demand, tightly=demand[0].op == "eq")
        if role.integer and loose:
            value = self.model.apply("floor" if loose[-1][0].op[0] == "l" else "ceil", value)
        return tabled(value) if isinstance(value, Random) else value

    def scopes(self, step: Step, index: Index, seen: Sequence[Value]) -> Iterator[Scope]:
        """The values of the step's variables with which it speaks of this entry."""
        _, variables, guards = step.said
        scope: dict[Term, Value] = {}
        if len(index) != len(step.places):
            raise Undecided("a function is given the wrong number of arguments")
        for place, k in zip(step.places, index, strict=True):
            if found := running(place, variables):
                scope.setdefault(found[0], self.model.apply("add", k, -found[1]) if found[1] else k)
        loose = sorted(variables.difference(scope), key=str)
        ranges = [self.places if fact("integer", leaf) in guards else seen for leaf in loose]
        for values in product(*ranges):
            inner = scope | dict(zip(loose, values, strict=True))
            with suppress(Unfilled):
                here = tuple(self.model.value(place, inner) for place in step.places)
                if here == index and all(self.model.holds(guard, inner) for guard in guards):
                    yield inner

    def meeting(
        self, value: Value, step: Step, bound: Value, given: list[Value], tightly: bool
    ) -> Value:
        apply = self.model.apply
        if step.op in ("lt", "gt"):
            room = apply("add", apply("abs", bound), apply("indicator", apply("eq", bound, 0)))
            bound = apply("add", bound, apply("div", room, -8 if step.op == "lt" else 8))
        have = self.model.moment("expect", value, *given) if step.is_mean else value
        want = bound if tightly else apply("min" if step.op[0] == "l" else "max", have, bound)
        return apply("add", value, want, apply("neg", have)) if step.is_mean else want


@dataclass(eq=False)
class _Partial(Table):
    """What the other entries see of a sequence while it is filled."""

    read: Callable[[Value], Value] = field(kw_only=True)

    def at(self, arguments: Index) -> Value:
        return self.read(arguments[0])


class Filling:
    """Sequences that may read one another, filled together, time after time."""

    def __init__(self, adjuster: Adjuster, roles: Sequence[Role], drawn: Mapping[str, Value]):
        self.adjuster, self.model, self.roles, self.drawn = adjuster, adjuster.model, roles, drawn
        self.axes = {role.name: time_axis(adjuster.steps[role.name]) for role in roles}
        self.cells: dict[tuple[str, Index], Value] = {}
        self.times: list[int] = []  # those that have been reached
        self.cut: list[Vector] = []  # the vectors along time, which end where the filling did

    def run(self, values: dict[str, Value], times: Sequence[int]) -> None:
        """``values`` are the evaluator's names. Each time lies next to the earlier ones."""
        values.update({role.name: self.read(role, ()) for role in self.roles})
        self.model.forget()
        for time in times:
            self.times.append(time)
            for role in self.roles:
                self.listed(role, (), [time])
        self.cut.clear()
        values.update({role.name: self.listed(role, (), sorted(times)) for role in self.roles})
        self.model.forget()

    def listed(self, role: Role, index: Index, times: list[int]) -> Value:
        if len(index) == role.depth:
            return self.read(role, index)
        if len(index) == self.axes[role.name]:
            entries = tuple(self.listed(role, (*index, k), times) for k in times)
            self.cut.append(Vector(entries, times[0], entries[0], entries[-1]))
            return self.cut[-1]
        places = self.adjuster.places
        wider = range(places.start - 1, places.stop + 1)
        parts = [self.listed(role, (*index, k), times) for k in wider]
        return Vector((), places.start).with_parts(*parts)

    def read(self, role: Role, index: Index, *more: Value) -> Value:
        index = (*index, *more)
        if len(index) < role.depth:
            return _Partial({}, read=partial(self.read, role, index))
        key = (role.name, index)
        if key not in self.cells and index[self.axes[role.name]] in self.times:
            self.cells[key] = None
            value = self.drawn[role.name]
            for k in index:
                value = self.model.index(value, k)
            self.cells[key] = self.adjuster.adjusted(role, index, value)
        if self.cells.get(key) is None:
            raise Unfilled
        return self.cells[key]
