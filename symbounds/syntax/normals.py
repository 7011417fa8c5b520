"""A counterexample that is built from standard normal values, in the names that the user wrote."""

from __future__ import annotations

from contextlib import suppress

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.gaussian import WithNormals
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import ONE, Term, free_in, node
from symbounds.syntax.decimals import spelled
from symbounds.syntax.text.tidy import tidy


def values_of(found: WithNormals) -> list[tuple[Term, Term]]:
    """Each name with its value; beside a finite model, in terms of the names of that."""
    if not isinstance(found.rest, Point):
        return [(leaf, _plain(meaning)) for leaf, meaning in found.meanings]
    point = dict(found.rest.values)
    unread = free_in(meaning for _, meaning in found.meanings) - {*point, *found.sources}
    point |= dict.fromkeys(sorted(unread, key=str), ONE)
    named = [(leaf, _plain(substitute(meaning, point))) for leaf, meaning in found.meanings]
    return sorted([*named, *point.items()], key=lambda pair: (not pair[0].is_random, pair[0].value))


def _plain(term: Term) -> Term:
    if term.is_real and not term.free:
        with suppress(exact.Undecided):
            return exact.simplify(term)
    inner = term.with_args(map(_plain, term.args))
    return tidy(inner) if inner.op in ("add", "mul") else inner


def setting(found: WithNormals) -> Sentence:
    """The start of a sentence."""
    words: list[str | Term] = []
    for leaf, value in values_of(found):
        sides = (leaf[value.args[1]], value.args[0]) if value.op == "lambda" else (leaf, value)
        words += [", " if words else "With ", node("eq", sides[0], spelled(sides[1]))]
    entries = {p.args[0]: p for _, v in found.meanings for p in v.walk() if p.op == "index"}
    for k, source in enumerate(found.sources):
        words += [", " if k else ", for independent standard normal ", entries.get(source, source)]
    if len(found.sources) == 1 and found.sources[0] not in entries:
        words[-2] = ", for a standard normal "
    return tuple(words)


def sentence(found: WithNormals) -> Sentence:
    return (*setting(found), ": ", *found.finding, ".")


def as_python(found: WithNormals) -> object:
    """A dict of sympy objects; or the finite model of the other names, if they need one."""
    if not isinstance(found.rest, Point):
        return found.rest.witness
    return {leaf.value: _as_sympy(value) for leaf, value in values_of(found)}


def _as_sympy(value: Term) -> object:
    import sympy

    if value.op == "lambda":
        return sympy.Lambda(value.args[1].to_sympy(), value.args[0].to_sympy())
    return value.to_sympy()
