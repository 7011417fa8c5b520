"""An assumption as one statement under its quantifiers and guards."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from symbounds.kernel.binding import substitute
from symbounds.kernel.finite.recursions import shift
from symbounds.kernel.terms import Term, fact, node
from symbounds.syntax.inputs.counts import is_whole


class Clause(NamedTuple):
    core: Term
    variables: frozenset[Term]
    guards: tuple[Term, ...]


def _body(formula: Term) -> int | None:
    """Which operand is said for each value, or under a guard."""
    if formula.op == "forall":
        return 0
    return 1 if formula.op == "implies" and not formula.args[0].is_random else None


def _with_operand(formula: Term, k: int, operand: Term) -> Term:
    return formula.with_args((*formula.args[:k], operand, *formula.args[k + 1 :]))


def split(formula: Term) -> Iterator[Term]:
    """Formulas that say the same together, each with a core that is no conjunction."""
    if formula.op == "and":
        yield from (piece for part in formula.args for piece in split(part))
    elif (
        formula.op == "implies" and formula.args[0].op == "forall" and only_counts(formula.args[0])
    ):
        yield from split(formula.args[1])
    elif (k := _body(formula)) is not None:
        yield from (_with_operand(formula, k, piece) for piece in split(formula.args[k]))
    else:
        yield formula


def clause(formula: Term) -> Clause:
    if (k := _body(formula)) is None:
        return Clause(formula, frozenset(), ())
    core, variables, guards = clause(formula.args[k])
    if formula.op == "implies":
        return Clause(core, variables, (*split(formula.args[0]), *guards))
    _, leaf, *ends = formula.args
    if ends:
        inside = (fact("integer", leaf), node("le", ends[0], leaf), node("le", leaf, ends[1]))
        guards = (*inside, *guards)
    return Clause(core, variables | {leaf}, guards)


def only_counts(formula: Term) -> bool:
    """Whether it just asks that subscripts such as t + 1 be integers, under a quantifier."""
    core, variables, _ = clause(formula)
    is_integer = core.op == "fact" and core.value == "integer"
    return bool(variables) and is_integer and is_whole(core.args[0], core.names - _heads(core))


def _heads(term: Term) -> set[str]:
    return {name for part in term.walk() if part.op == "index" for name in part.args[0].names}


def with_core(formula: Term, core: Term) -> Term:
    k = _body(formula)
    return core if k is None else _with_operand(formula, k, with_core(formula.args[k], core))


@lru_cache(maxsize=4096)
def running(place: Term, variables: frozenset[Term]) -> tuple[Term, int] | None:
    """(t, c) for the subscript t + c, where t is one of the variables."""
    shifts = ((leaf, shift(place, leaf)) for leaf in place.free & variables)
    return next(((leaf, c) for leaf, c in shifts if c is not None), None)


def moved(term: Term, index: Term, by: int) -> Term:
    """The term at index + by, with x[t] in the place of x[t - 1 + 1]."""
    if index not in term.free or not by:
        return term
    if (c := shift(term, index)) is not None:
        return index if c == -by else index + (c + by) if c > -by else index - (-c - by)
    if index in term.bound:
        return substitute(term, {index: index + by})
    return term.with_args(moved(part, index, by) for part in term.args)
