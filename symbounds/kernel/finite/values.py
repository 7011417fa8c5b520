"""What a term can stand for in a model.

A number is an int, a Fraction or a real ``Term``. A truth value is a bool, or a real formula where
it is undecided. Beside these there are tuples, the classes below, and those of ``space``.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from symbounds.kernel.terms import Term

Value = Any
Scope = Mapping[Term, Value]  # the values of bound variables
RATIONAL = frozenset({int, Fraction})


class Undecided(Exception):
    """The evaluator cannot give this value. The message says why."""


@dataclass(frozen=True, eq=False)
class Vector:
    """A sequence over all the integers that is constant before and after its listed entries."""

    entries: tuple[Value, ...]
    start: int = 1
    before: Value = 0
    after: Value = 0

    @staticmethod
    def padded(entries: tuple[Value, ...]) -> Vector:
        """The entries from index 1, with the first and the last repeated outwards."""
        return Vector(entries, 1, entries[0], entries[-1])

    @property
    def end(self) -> int:
        return self.start + len(self.entries)

    @property
    def parts(self) -> tuple[Value, ...]:
        return (self.before, *self.entries, self.after)

    def at(self, index: int) -> Value:
        if index < self.start:
            return self.before
        return self.entries[index - self.start] if index < self.end else self.after

    def with_parts(self, *parts: Value) -> Vector:
        return Vector(parts[1:-1], self.start, parts[0], parts[-1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vector) and self._shortest == other._shortest

    def __hash__(self) -> int:
        return hash(self._shortest)

    @cached_property
    def _shortest(self) -> tuple[Value, ...]:
        """One listing for all vectors that are the same sequence of rationals."""
        first, last = 0, len(self.entries)
        while first < last and self.entries[first] == self.before:
            first += 1
        while first < last and self.entries[last - 1] == self.after:
            last -= 1
        start = 1 if first == last and self.before == self.after else self.start + first
        return self.entries[first:last], start, self.before, self.after


@dataclass(eq=False)
class Table:
    """A function given by its values at listed tuples of arguments, and one value elsewhere."""

    rows: dict[tuple[Value, ...], Value]
    default: Value = 0

    def at(self, arguments: tuple[Value, ...]) -> Value:
        return self.rows.get(arguments, self.default)


@dataclass
class Closure:
    """A function, or with one variable a sequence: a body, and the values of its other names."""

    body: Term
    variables: tuple[Term, ...]
    scope: Scope


@dataclass
class Stretch:
    """``Seq(entries[j], (j, low, high))`` where ``high`` stands for every large integer."""

    entries: Closure
    low: int
    high: Term


def parts(value: Value) -> tuple[Value, ...] | None:
    """The components of a tuple or a vector; None for any other value."""
    return value if type(value) is tuple else value.parts if type(value) is Vector else None


def is_plain(value: Value) -> bool:
    """Whether it is made of rationals alone, so that Python's == decides equality."""
    if type(value) in RATIONAL:
        return True
    inside = parts(value)
    return inside is not None and all(map(is_plain, inside))


def is_closed(value: Value) -> bool:
    """Whether a value at one outcome mentions no symbol."""
    return not value.free if isinstance(value, Term) else all(map(is_closed, parts(value) or ()))


def reduced(value: int | Fraction) -> int | Fraction:
    """An int where possible: they are many times quicker."""
    return value.numerator if value.denominator == 1 else value
