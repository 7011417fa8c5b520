"""Formulas that could be proved. Most are never used, so the work is put off."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.linear.shapes import is_squared_norm
from symbounds.kernel.probability.laws import instance_of
from symbounds.kernel.terms import DIMENSION, Term, conjuncts
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.prover import ROUTINE, Prover


class Lemma(NamedTuple):
    formula: Term
    prove: Callable[[], Theorem | None]

    def giving(self, formula: Term, step: Callable[[Theorem], Theorem | None]) -> "Lemma":
        return Lemma(formula, cache(lambda: (theorem := self.prove()) and step(theorem)))

    def parts(self) -> list["Lemma"]:
        return [
            self.giving(part, partial(forward.restated, claim=part))
            for part in conjuncts(self.formula)
        ]


def known(theorem: Theorem) -> Lemma:
    return Lemma(theorem.goal.claim, lambda: theorem)


def by_law(prover: Prover, name: str, *terms: Term) -> list[Lemma]:
    """Each conjunct of a law whose premises are sure to be at hand."""
    try:
        conclusion = instance_of(name, terms).conclusion
    except Refusal:
        return []
    return Lemma(conclusion, cache(partial(prover.law, name, *terms, effort=ROUTINE))).parts()


def proved(lemmas: Iterable[Lemma]) -> list[Theorem]:
    return [theorem for lemma in lemmas if (theorem := lemma.prove())]


def signs(prover: Prover, part: Term) -> list[Lemma]:
    """That a norm, a square or the dimension is not negative."""
    if part is DIMENSION:
        return by_law(prover, "dimension")
    if part.op == "vector_norm":
        return by_law(prover, "norm_sign", part)[:1]
    if is_squared_norm(part):
        return by_law(prover, "square_sign", part.args[0].args[0])
    is_square = part.op == "dot" and part.args[0] is part.args[1]
    return by_law(prover, "square_sign", part.args[0]) if is_square else []
