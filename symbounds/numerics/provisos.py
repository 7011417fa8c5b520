"""Hypotheses about names that a bound has eliminated, such as block sizes that must be whole.

The formula has a value where they fail, but the result does not cover it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.real.signs import is_whole
from symbounds.kernel.terms import Term, conjuncts, fact, mul_all


class Proviso(NamedTuple):
    name: Term
    meaning: Term  # in the names of the bound; it must be a whole number
    written: Term  # the same, in terms of earlier provisos too

    def is_met(self, point: Mapping[Term, Term]) -> bool:
        closed = substitute(self.meaning, point)
        return closed.is_real and not closed.free and bool(exact.truth(fact("integer", closed)))


def provisos_of(assumptions: Iterable[Term], known: Collection[Term]) -> tuple[Proviso, ...]:
    """The integers that equations among the assumptions fix, given the ``known`` names."""
    facts = [part for formula in assumptions for part in conjuncts(formula) if part.is_real]
    fixed: dict[Term, Term] = {}
    written: dict[Term, Term] = {}
    for equation in [f for f in facts if f.op == "eq"] * 3:  # one may need a later one
        unknown = [leaf for leaf in equation.free if leaf not in known and leaf not in fixed]
        if len(unknown) == 1 and (meaning := _isolated(equation, unknown[0])) is not None:
            fixed[unknown[0]], written[unknown[0]] = substitute(meaning, fixed), meaning
    names = [
        name
        for name, meaning in fixed.items()
        if fact("integer", name) in facts and meaning.free and not is_whole(meaning, facts)
    ]
    unnamed = {name: meaning for name, meaning in fixed.items() if name not in names}
    return tuple(Proviso(name, fixed[name], substitute(written[name], unnamed)) for name in names)


def _isolated(equation: Term, name: Term) -> Term | None:
    """The name's value, if it is one side of the equation or a factor of one."""
    for side, other in (equation.args, equation.args[::-1]):
        factors = side.args if side.op == "mul" else (side,)
        rest = [factor for factor in factors if name not in factor.free]
        if name in factors and len(rest) == len(factors) - 1 and name not in other.free:
            return other / mul_all(rest) if rest else other
    return None
