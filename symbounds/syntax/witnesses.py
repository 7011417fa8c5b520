"""A point or a finite model as sentences, a table, text and JSON."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbounds.errors import short
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.core import Sentence
from symbounds.kernel.finite.certify import ModelWitness
from symbounds.kernel.terms import E, Term, node
from symbounds.kernel.verdict import Witness
from symbounds.syntax.decimals import spelled
from symbounds.syntax.models import Cell, ModelDescription


class Exhibit(NamedTuple):
    """A counterexample, ready to be typeset."""

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    sentences: Sequence[Sentence]


def exhibit(found: Witness, abbreviate: Callable[[Term], Term]) -> Exhibit:
    if not isinstance(found, Point):
        model = _description(found)
        sentences = [
            tuple(abbreviate(part) if isinstance(part, Term) else part for part in sentence)
            for sentence in [*model.sentences(), _here(found)]
        ]
        return Exhibit(*model.table(), sentences)
    if not found.values:
        return Exhibit((), (), [_here(found)])
    leaves, values = zip(*found.values, strict=True)
    return Exhibit(leaves, [[*map(spelled, values)]], [("At this point ", *found.finding, ".")])


def describe(found: Witness) -> str:
    """The witness and both sides' values, for a person."""
    if not isinstance(found, Point):
        return _description(found).text([_here(found)])
    place = "".join(f"{leaf} = {short(spelled(value))}, " for leaf, value in found.values)
    return f"{'At' if place else 'Here'} {place}{''.join(map(short, found.finding))}."


def to_json(found: Witness) -> dict[str, object]:
    if isinstance(found, Point):
        return {leaf.value: str(_without_e(value)) for leaf, value in found.values}
    sides = [{"term": str(side), "value": str(value)} for side, value in found.sides]
    return {**_description(found).to_json(), "sides": sides}


def _description(found: Witness) -> ModelDescription:
    assert isinstance(found, ModelWitness)
    return ModelDescription(found.model._values)


def _here(found: Witness) -> Sentence:
    return ("Here ", *found.finding, ".")


def _without_e(term: Term) -> Term:
    """With exp(1) for e, which other programs would take for a variable."""
    return node("exp", 1) if term is E else term.with_args(map(_without_e, term.args))
