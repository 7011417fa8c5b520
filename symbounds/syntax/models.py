"""A model in words, as a table and as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from math import inf

from symbounds.budget import Budget
from symbounds.errors import short
from symbounds.kernel.core import Sentence
from symbounds.kernel.finite.laws import Laws
from symbounds.kernel.finite.reals import Reals
from symbounds.kernel.finite.recursions import Recursion
from symbounds.kernel.finite.space import (
    Coordinate,
    Local,
    Process,
    Random,
    Source,
    coords_of,
    fits,
)
from symbounds.kernel.finite.values import Table, Value, Vector
from symbounds.kernel.probability.support import bundle
from symbounds.kernel.terms import Term, lift, num, var

Cell = str | Term
Columns = list[tuple[Term, Value]]
_MOST_ROWS, _MOST_LISTED = 16, 40
_EACH = var("i")


def as_term(value: Value) -> Term:
    """A value at one outcome. A sequence shows as the tuple of its entries from index 1."""
    if isinstance(value, Vector):
        value = tuple(map(value.at, range(min(value.start, 1), max(value.end, 2))))
    return Term("tuple", map(as_term, value)) if isinstance(value, tuple) else lift(value)


def _listed(items: Iterable[Sentence], last: str = ", ") -> Sentence:
    first, *rest = items
    joints = [", "] * (len(rest) - 1) + [last] * bool(rest)
    return (*first, *chain.from_iterable((j, *item) for j, item in zip(joints, rest, strict=True)))


def _terms(values: Iterable[Value], last: str = ", ") -> Sentence:
    items: list[Sentence] = [(as_term(value),) for value in values]
    if len(items) > _MOST_LISTED:
        items[8:-1] = [(f"... ({len(items) - 9:,} more)",)]
    return _listed(items, last)


def text_of(sentence: Sentence) -> str:
    return "".join(map(_written, sentence))


def _written(part: Cell) -> str:
    if isinstance(part, Term) and part.op == "eq":
        return " = ".join(map(short, part.args))
    return part if isinstance(part, str) else short(part)


class ModelDescription:
    """The names of a model, sorted into parameters, laws of sequences and columns of outcomes."""

    def __init__(self, values: Mapping[str, Value]) -> None:
        self.values = values
        self.laws = Laws(Reals(), Budget(inf))
        self.columns: Columns = []
        self.notes: list[Sentence] = []
        for name, value in values.items():
            if isinstance(value, Random):
                self.columns.append((var(name), value))
            elif isinstance(value, Vector) and coords_of(value.parts):
                self._add_sequence(var(name), value)
        read = coords_of(value for _, value in self.columns)
        for name, value in values.items():
            if isinstance(value, Process):  # its entries that are tied to the other columns
                shared = [c for c in read if c.source is value.source]
                self.columns += [(var(name)[c.time], Local((c,), value.values)) for c in shared]

    def _add_sequence(self, name: Term, vector: Vector) -> None:
        if len(set(vector.parts)) == 1:
            self.columns.append((name[_EACH], vector.before))
            self.notes.append((name[_EACH], " is one variable, repeated for every ", _EACH, "."))
            return
        self.columns += [(name[k], vector.at(k)) for k in range(vector.start, vector.end)]
        self.notes.append(_continuation(name, vector))

    def groups(self) -> list[Columns]:
        """Columns in independent groups. The first is the table, and takes in all that fit."""
        groups: list[Columns] = []
        for column in self.columns:
            read = set(coords_of([column[1]]))
            linked = [g for g in groups if not read.isdisjoint(coords_of(v for _, v in g))]
            groups = [g for g in groups if g not in linked] + [[*chain(*linked), column]]
        groups.sort(key=lambda group: self.columns.index(group[0]))
        table, rest = groups[0] if groups else [], []
        for group in groups[1:]:
            coords = coords_of(value for _, value in table + group)
            if fits(coords, _MOST_ROWS) or not coords_of(value for _, value in group):
                table = table + group
            else:
                rest.append(group)
        return [sorted(group, key=self.columns.index) for group in (table, *rest) if group]

    def outcomes(self, columns: Columns) -> list[tuple[Fraction, tuple[Value, ...]]]:
        law = self.laws.joint([value for _, value in columns])
        return [(Fraction(weight, sum(law.values())), row) for row, weight in law.items()]

    def table(self) -> tuple[list[Cell], list[list[Cell]]]:
        for columns in self.groups()[:1]:
            rows: list[list[Cell]] = [
                [num(p), *map(as_term, row)] for p, row in self.outcomes(columns)
            ]
            if max(len(rows), len(columns)) <= _MOST_LISTED:
                return ["probability", *(head for head, _ in columns)], rows
        return [], []

    def processes(self) -> list[Columns]:
        by_source: dict[Source, Columns] = {}
        for name, value in self.values.items():
            if isinstance(value, Process):
                by_source.setdefault(value.source, []).append((var(name)[_EACH], value))
        return list(by_source.values())

    def sentences(self) -> list[Sentence]:
        found = list(self.notes)
        tabled = bool(self.table()[0])
        for k, columns in list(enumerate(self.groups()))[tabled:]:
            head = bundle([head for head, _ in columns])
            law = _law(self.outcomes(columns))
            found.append(("Independently, " if k else "", head, " is ", *law, "."))
        found += map(self._process, self.processes())
        parameters: list[Sentence] = []
        for name, value in self.values.items():
            if isinstance(value, Table):
                found.append(_function(var(name), value))
            elif isinstance(value, Recursion):
                found.append(_recursion(var(name), value))
            elif isinstance(value, Vector) and not coords_of(value.parts):
                found.append(_sequence(var(name), value))
            elif not isinstance(value, Random | Process | Vector):
                parameters.append((Term("eq", (var(name), as_term(value))),))
        return [*found, (*_listed(parameters), ".")] if parameters else found

    def _process(self, members: Columns) -> Sentence:
        source = members[0][1].source
        head = bundle([head for head, _ in members])
        if source.matrix is None:
            draws = [(name, Local((Coordinate(source),), p.values)) for name, p in members]
            return ("The ", head, " are independent draws, each ", *_law(self.outcomes(draws)), ".")
        states = [
            bundle(list(map(as_term, row)))
            for row in zip(*(p.values for _, p in members), strict=True)
        ]
        start = "its stationary law " if source.stationary else "the law "
        return (
            *(head, " is a Markov chain on the states ", *_terms(states)),
            *(", with transition rows ", *_terms(source.matrix)),
            *(", started from ", start, as_term(source.start), "."),
        )

    def text(self, more: Sequence[Sentence] = ()) -> str:
        header, rows = self.table()
        cells = [[str(cell) for cell in row] for row in (header, *rows) if row]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in cells]
        return "\n".join([*lines, *map(text_of, [*self.sentences(), *more])])

    def to_json(self) -> dict[str, object]:
        spaces = [
            [
                {
                    "probability": str(p),
                    "values": {str(h): _json(v) for (h, _), v in zip(columns, row, strict=True)},
                }
                for p, row in self.outcomes(columns)
            ]
            for columns in self.groups()
        ]
        processes = [
            {
                "states": {str(head): _json(process.values) for head, process in members},
                "start": _json(members[0][1].source.start),
                "transitions": _json(members[0][1].source.matrix),
            }
            for members in self.processes()
        ]
        parameters = {
            name: _json(value)
            for name, value in self.values.items()
            if not isinstance(value, Random | Process)
            and not (isinstance(value, Vector) and coords_of(value.parts))
        }
        return {
            "outcomes": spaces[0] if spaces else [],
            "independent_outcomes": spaces[1:],
            "processes": processes,
            "parameters": parameters,
            "notes": list(map(text_of, self.notes)),
        }


def _json(value: Value) -> object:
    if isinstance(value, Table):
        rows = [{"arguments": _json(key), "value": _json(v)} for key, v in _rows(value)]
        return {"table": rows, "otherwise": _json(value.default)}
    if isinstance(value, Recursion):
        listed = value.listed
        before, after = value.earlier or listed.before, value.later or listed.after
        value = Vector(listed.entries, listed.start, before, after)
    if isinstance(value, Vector):
        ends = {"before": _json(value.before), "after": _json(value.after)}
        return {"start": value.start, "entries": _json(value.entries), **ends}
    if isinstance(value, tuple):
        return list(map(_json, value))
    return None if value is None else str(lift(value))


def _law(outcomes: Sequence[tuple[Fraction, tuple[Value, ...]]]) -> Sentence:
    values = _terms([row[0] if len(row) == 1 else row for _, row in outcomes], " or ")
    weights = [p for p, _ in outcomes]
    if len(set(weights)) == 1:
        return (*values, " with equal probability") if weights[1:] else values
    return (*values, " with probabilities ", *_terms(weights))


def _continuation(name: Term, vector: Vector) -> Sentence:
    first, last = vector.start, vector.end - 1
    if (vector.before, vector.after) == (vector.at(first), vector.at(last)):
        return (name, " repeats its first and last entries outwards.")
    before, after = (
        name[k] if isinstance(end, Random) else as_term(end)
        for k, end in ((first, vector.before), (last, vector.after))
    )
    if before is after:
        return ("The other entries of ", name, " are ", before, ".")
    return ("Earlier entries of ", name, " are ", before, ", and later ones ", after, ".")


def _sequence(name: Term, vector: Vector) -> Sentence:
    if len(set(vector.parts)) == 1:
        return (Term("eq", (name[_EACH], as_term(vector.before))), " for every ", _EACH, ".")
    entries = [
        Term("eq", (name[k], as_term(vector.at(k)))) for k in range(vector.start, vector.end)
    ]
    return (*_terms(entries), ". ", *_continuation(name, vector))


def _recursion(name: Term, sequence: Recursion) -> Sentence:
    listed = sequence.listed
    entries = [
        Term("eq", (name[k], as_term(listed.at(k)))) for k in range(listed.start, listed.end)
    ]
    before, after = (
        (Term("eq", (name[rule.args[1]], rule.args[0])),) if rule else ("it is ", as_term(end))
        for rule, end in ((sequence.earlier, listed.before), (sequence.later, listed.after))
    )
    return (*_terms(entries), ". Earlier ", *before, ", and later ", *after, ".")


def _rows(table: Table) -> list[tuple[tuple[Value, ...], Value]]:
    """Without the rows that repeat another's arguments as one tuple or one sequence."""
    packed = {((one,), v) for key, v in table.rows.items() for one in (key, Vector(key))}
    return [row for row in table.rows.items() if row not in packed]


def _function(name: Term, table: Table) -> Sentence:
    rows = [
        Term("eq", (Term("call", (name, *map(as_term, key))), as_term(value)))
        for key, value in _rows(table)
        if value != table.default
    ]
    if not rows:
        return (name, " is ", as_term(table.default), " everywhere.")
    return (*_terms(rows), "; elsewhere ", name, " is ", as_term(table.default), ".")
