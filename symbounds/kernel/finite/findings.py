"""What a model shows about a claim, in words. No verdict rests on this file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symbounds.kernel.core import Sentence
from symbounds.kernel.finite.portrait import Cell, Portrait, as_term, text_of
from symbounds.kernel.finite.reals import is_number
from symbounds.kernel.finite.values import Scope, Undecided, is_closed
from symbounds.kernel.readout import side_by_side
from symbounds.kernel.terms import RELATIONS, Term, lift, num

if TYPE_CHECKING:
    from symbounds.kernel.finite.certify import FiniteModel
    from symbounds.kernel.finite.evaluate import Evaluator


@dataclass(frozen=True)
class ModelCounterexample:
    witness: FiniteModel
    finding: Sentence  # what goes wrong, in words
    sides: tuple[tuple[Term, Term], ...] = ()  # each side of the failing relation, with its value

    @property
    def reason(self) -> str:
        return f"In a finite model that meets the assumptions, {text_of(self.finding)}."

    @property
    def portrait(self) -> Portrait:
        return Portrait(self.witness._values)

    def table(self) -> tuple[list[Cell], list[list[Cell]]]:
        return self.portrait.table()

    def sentences(self) -> list[Sentence]:
        return [*self.portrait.sentences(), ("Here ", *self.finding, ".")]

    def describe(self) -> str:
        return self.portrait.text([("Here ", *self.finding, ".")])

    def to_json(self) -> dict[str, Any]:
        sides = [{"term": str(side), "value": str(value)} for side, value in self.sides]
        return {**self.portrait.to_json(), "sides": sides}


def undefined(model: FiniteModel, term: Term, needed: Term) -> ModelCounterexample:
    while needed.op in ("forall", "implies", "or"):  # for a power, the usual case: a positive base
        needed = needed.args[needed.op == "implies"]
    return ModelCounterexample(
        model, (term, " is undefined; it needs an assumption such as ", needed)
    )


def refuted(model: FiniteModel, evaluator: Evaluator, claim: Term) -> ModelCounterexample:
    part, scope = _failing(evaluator, claim, {})
    named: Sentence = ("the claim" if part is claim and part.size > 20 else part, " fails")
    for k, (leaf, value) in enumerate(scope.items()):
        named += (", " if k else " at ", Term("eq", (leaf, as_term(value))))
    for chance, values in _sides(evaluator, part, scope, failing=True):
        finding = side_by_side(*values)
        if chance != 1:
            finding = ("with probability ", num(chance), ", ", *finding)
        finding = finding if part is claim else (*named, ": ", *finding)
        return ModelCounterexample(model, finding, tuple(zip(part.args, values, strict=True)))
    return ModelCounterexample(model, named)


def both_sides(evaluator: Evaluator, claim: Term) -> str:
    found = _sides(evaluator, claim, {}, failing=False)
    return next((text_of(side_by_side(*values)) for chance, values in found if chance == 1), "")


def _sides(
    evaluator: Evaluator, relation: Term, scope: Scope, failing: bool
) -> Iterator[tuple[Fraction, tuple[Term, ...]]]:
    if relation.op in RELATIONS:
        with suppress(Undecided):
            sides = [evaluator.whole(evaluator.value(side, scope)) for side in relation.args]
            law = evaluator.laws.joint(sides)
            for row, weight in law.items():
                numbers = all(is_number(value) and is_closed(value) for value in row)
                if numbers and evaluator.apply(relation.op, *row) is not failing:
                    yield Fraction(weight, sum(law.values())), tuple(map(lift, row))


def _failing(evaluator: Evaluator, formula: Term, scope: Scope) -> tuple[Term, Scope]:
    """The innermost part of a false formula that is to blame, with values for its variables."""
    trials: list[tuple[Term, Scope]] = []
    if formula.op == "and":
        trials = [(part, scope) for part in formula.args]
    elif formula.op == "implies" and evaluator.holds(formula.args[0], scope):
        trials = [(formula.args[1], scope)]
    elif formula.op == "forall":
        values = [v for v in evaluator.instances.get(formula, ()) if is_closed(v)]
        trials = [(formula.args[0], {**scope, formula.args[1]: v}) for v in values[::-1][:20]]
    for part, inner in trials:
        if evaluator.holds(part, inner) is False:
            return _failing(evaluator, part, inner)
    return formula, scope
