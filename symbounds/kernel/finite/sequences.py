"""Sequences without end, read as a window of entries and one entry for each tail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbounds.kernel.finite import quantifiers
from symbounds.kernel.finite.interpretation import Interpretation
from symbounds.kernel.finite.laws import Given, reveals
from symbounds.kernel.finite.space import Deferred, Local, Process, Random, Source, coords_of
from symbounds.kernel.finite.symbols import Symbol
from symbounds.kernel.finite.values import (
    Closure,
    Stretch,
    Undecided,
    Value,
    Vector,
    is_closed,
    parts,
)
from symbounds.kernel.terms import QUANTIFIERS, Term

_ENDLESS = "a sequence that never becomes constant is used as a whole"


@dataclass
class Tail:
    """The entry at a symbol that stands for all integers from ``edge`` outwards."""

    entry: Value
    symbol: Term
    edge: int | None  # None if the entry is right for every integer
    closed: bool  # the index appears only as the time of coordinates

    @property
    def moving(self) -> set[Source]:
        return {c.source for c in coords_of(leaves(self.entry)) if c.far is self.symbol}

    @property
    def is_constant(self) -> bool:
        return self.closed and not self.moving


def tail(model: Interpretation, sequence: Value, direction: int) -> Tail:
    symbol = Symbol(integer=True, far=direction)
    leaf = model.reals.symbols.new(symbol)
    entry = finite(model, model.index(sequence, leaf))
    values = []
    for part in _flattened(entry):
        if isinstance(part, Deferred):  # its comparisons must be made before the edge is read
            values += model.laws.support(part)
        elif not isinstance(part, Random) or isinstance(part, Local):
            values += part.values if isinstance(part, Local) else [part]
    return Tail(entry, leaf, symbol.edge, all(map(is_closed, values)))


def outline(model: Interpretation, sequence: Value) -> tuple[Tail, dict[int, Value], Tail]:
    """Both tails, and a window from index 1 to 3 or wider that takes in two entries of each."""
    below, above = tail(model, sequence, -1), tail(model, sequence, 1)
    places = quantifiers.span(min((below.edge or 0) - 1, 1), max((above.edge or 0) + 1, 3))
    return below, {k: finite(model, model.index(sequence, k)) for k in places}, above


def finite(model: Interpretation, value: Value) -> Value:
    """The same value with each sequence in it written as a vector, if its tails are constant."""
    inside = parts(value)
    if inside is not None:
        inside = tuple(finite(model, part) for part in inside)
        return value.with_parts(*inside) if isinstance(value, Vector) else inside
    if not isinstance(value, Closure | Process | Stretch):
        return value
    if not isinstance(value, Stretch):
        below, window, above = outline(model, value)
        if below.is_constant and above.is_constant:
            return Vector(tuple(window.values()), min(window), below.entry, above.entry)
    raise Undecided(_ENDLESS)


def _flattened(value: Value) -> Iterator[Value]:
    inside = parts(value)
    if inside is None:
        yield value
    for part in inside or ():
        yield from _flattened(part)


def leaves(value: Value) -> list[Random]:
    """The random parts of a finite value."""
    return list({part: None for part in _flattened(value) if isinstance(part, Random)})


@dataclass
class Information:
    """What a value tells: finitely many random values, and sequences that keep drawing more."""

    known: list[Random]
    streams: list[tuple[Value, Tail]]
    sources: set[Source]


def information(model: Interpretation, value: Value) -> Information:
    found = Information([], [], set())
    for part in _flattened(value):
        if not model.varies(part):
            continue
        if isinstance(part, Random):
            found.known.append(part)
            continue
        below, window, above = outline(model, part.entries if isinstance(part, Stretch) else part)
        tails = [below, above]
        if isinstance(part, Stretch):
            last = max(*window, part.low)
            if model.apply("ge", part.high, last) is not True:
                raise Undecided(_ENDLESS)
            places = quantifiers.span(part.low, last)
            window, tails = (
                {k: finite(model, model.index(part.entries, k)) for k in places},
                [above],
            )
        entries = leaves(tuple(window.values()))
        found.sources.update(
            c.source for c in coords_of(entries + leaves((below.entry, above.entry)))
        )
        if all(end.is_constant or not leaves(end.entry) for end in tails):
            found.known += entries
        else:
            found.streams.append((part, above))
    found.sources.update(c.source for c in coords_of(found.known))
    return found


def given(model: Interpretation, condition: Value, *targets: Value) -> Given:
    """Finitely many values that tell as much about the targets as the condition does."""
    told = information(model, condition)
    read = coords_of([*targets, *told.known])
    if len(told.streams) > 1 and any(isinstance(stream, Stretch) for stream, _ in told.streams):
        raise Undecided(_ENDLESS)
    moving = {source for _, end in told.streams for source in end.moving}
    times = [
        c.time if c.far is None else model.apply("add", c.far, c.time)
        for c in read
        if c.source in moving
    ]
    for stream, end in told.streams:
        # Each entry reads its own time alone, and gives away the state of any source with memory.
        # So only the entries at the times that are read matter, or the nearest ones to them.
        shown = {part.coords[0] for part in leaves(end.entry) if reveals(part)}
        if (
            end.edge is not None
            or not end.closed
            or not all(
                c.far is end.symbol and c.time == 0 and (c in shown or not c.source.matrix)
                for c in coords_of(leaves(end.entry))
            )
        ):
            raise Undecided(_ENDLESS)
        for time in times:
            if isinstance(stream, Stretch) and model.reals.surely(
                model.apply("lt", time, stream.low)
            ):
                time = stream.low
            elif isinstance(stream, Stretch) and model.reals.surely(
                model.apply("gt", time, stream.high)
            ):
                time = stream.high
            told.known += leaves(finite(model, model.index(stream, time)))
    return Given(told.known)


def to_far_limit(
    model: Interpretation, op: str, entries: Closure, low: Value, high: Value
) -> Value:
    """A binder whose range grows with a quantified index."""
    if model.connect("and", [model.apply("integer", end) for end in (low, high)]) is not True:
        raise Undecided("a limit is not known to be an integer")
    if op in QUANTIFIERS:
        flip = (
            (lambda truth: model.apply("not", truth)) if op == "exists" else (lambda truth: truth)
        )

        def body(k: Value) -> Value:
            outside: Sequence[Value] = [model.apply("lt", k, low), model.apply("gt", k, high)]
            return model.connect("or", [*outside, flip(model.truth(model.call, entries, [k]))])

        return flip(quantifiers.each_integer(model, body))
    if type(low) is int and op == "seq":
        return Stretch(entries, low, high)
    if type(low) is int and op == "sum":
        end = tail(model, entries, 1)
        edge = low if end.edge is None else max(end.edge, low)
        if end.is_constant and model.apply("ge", high, edge) is True:
            head = [model.whole(model.index(entries, k)) for k in quantifiers.span(low, edge - 1)]
            count = model.apply("add", high, 1 - edge)
            return model.apply("add", *head, model.apply("mul", count, model.whole(end.entry)))
    raise Undecided("a range grows with a quantified index")
