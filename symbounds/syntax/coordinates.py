"""A counterexample with vectors, in the names that the user wrote."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.core import Sentence
from symbounds.kernel.linear.lowering import InDimension
from symbounds.kernel.terms import ZERO, Term, free_in, node, var
from symbounds.syntax.decimals import spelled
from symbounds.syntax.text.tidy import tidy

if TYPE_CHECKING:
    import sympy


def values_of(found: InDimension) -> list[tuple[Term, Term]]:
    """Each name with its value; for a finite model, with the model's names for its coordinates."""
    if not isinstance(found.lowered, Point):
        return list(found.meanings)
    point = dict(found.lowered.values)
    parts = free_in(meaning for _, meaning in found.meanings)
    point |= dict.fromkeys(parts - point.keys(), ZERO)  # the problem does not read these
    named = [(leaf, _plain(substitute(meaning, point))) for leaf, meaning in found.meanings]
    named += [pair for pair in point.items() if pair[0] not in parts]
    return sorted(named, key=lambda pair: pair[0].value)


def _plain(term: Term) -> Term:
    if term.op == "lambda":
        return term.with_args([tidy(_plain(term.args[0])), *term.bound])
    if term.is_real and not term.free:
        with suppress(exact.Undecided):
            return exact.simplify(term)
    return term.with_args(map(_plain, term.args))


def equations(found: InDimension) -> list[Term]:
    """As x == (1, 0), or f(u, v) == u**2/2."""
    return [_equation(var(leaf.value), value) for leaf, value in values_of(found)]


def _equation(name: Term, value: Term) -> Term:
    if value.op == "lambda":
        return node("eq", node("call", name, *value.bound), value.args[0])
    is_single = value.op == "tuple" and len(value.args) == 1
    return _equation(name, value.args[0]) if is_single else node("eq", name, spelled(value))


def setting(found: InDimension) -> Sentence:
    """The start of a sentence."""
    named = [part for equation in equations(found) for part in (", ", equation)]
    return (f"In dimension {found.dimension}", *([", with ", *named[1:]] if named else []))


def as_python(found: InDimension) -> object:
    """A dict of sympy objects, or the model of the coordinates."""
    if not isinstance(found.lowered, Point):
        return found.lowered.witness
    values: dict[str, object] = {leaf.value: _as_sympy(value) for leaf, value in values_of(found)}
    values.setdefault("dimension", found.dimension)
    return values


def _as_sympy(value: Term) -> sympy.Basic:
    import sympy

    if value.op == "lambda":
        return sympy.Lambda(tuple(map(_as_sympy, value.bound)), _as_sympy(value.args[0]))
    if value.op != "tuple":
        return value.to_sympy()
    rows = [row.args if row.op == "tuple" else (row,) for row in value.args]
    return sympy.ImmutableMatrix([[entry.to_sympy() for entry in row] for row in rows])
