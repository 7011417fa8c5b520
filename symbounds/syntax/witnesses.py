"""A point or a finite model as sentences, a table, text and JSON."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbounds.errors import short
from symbounds.kernel.certified.gaussian import WithNormals
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.core import Sentence
from symbounds.kernel.finite.certify import ModelWitness
from symbounds.kernel.linear.lowering import InDimension
from symbounds.kernel.terms import E, Term, node
from symbounds.kernel.verdict import Witness
from symbounds.syntax import normals
from symbounds.syntax.coordinates import setting, values_of
from symbounds.syntax.decimals import excess, spelled
from symbounds.syntax.models import Cell, ModelDescription, text_of


class Exhibit(NamedTuple):
    """A counterexample, ready to be typeset."""

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    sentences: Sequence[Sentence]


def exhibit(found: Witness, abbreviate: Callable[[Term], Term]) -> Exhibit:
    if isinstance(found, WithNormals):
        if isinstance(found.rest, Point):
            return Exhibit((), (), [normals.sentence(found)])
        inner = exhibit(found.rest, abbreviate)
        return inner._replace(sentences=[(*normals.setting(found), "."), *inner.sentences])
    if isinstance(found, InDimension):
        if isinstance(found.lowered, Point):
            return Exhibit((), (), [(*setting(found), ": ", *found.finding, ".")])
        inner = exhibit(found.lowered, abbreviate)
        return inner._replace(sentences=[(*setting(found), "."), *inner.sentences])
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
    if isinstance(found, WithNormals):
        if isinstance(found.rest, Point):
            return text_of(normals.sentence(found))
        return f"{text_of(normals.setting(found))}:\n{describe(found.rest)}"
    if isinstance(found, InDimension):
        is_point = isinstance(found.lowered, Point)
        return (
            summary(found) if is_point else f"{text_of(setting(found))}:\n{describe(found.lowered)}"
        )
    if not isinstance(found, Point):
        return _description(found).text([_here(found)])
    place = "".join(f"{leaf} = {short(spelled(value))}, " for leaf, value in found.values)
    return f"{'At' if place else 'Here'} {place}{''.join(map(short, found.finding))}."


def margin(found: Witness) -> Sentence:
    """Which side of the failing relation is larger, and by how much."""
    sides = found.lowered.sides if isinstance(found, InDimension) else found.sides
    return excess(*(value for _, value in sides)) if sides else ()


def summary(found: InDimension) -> str:
    """In one sentence, which leaves out the tables of a finite model."""
    if isinstance(found.lowered, Point):
        return text_of((*setting(found), ": ", *found.finding, "."))
    place = f"In dimension {found.dimension}, in a finite model that meets the assumptions, "
    return text_of((place, *found.finding, "."))


def to_json(found: Witness) -> dict[str, object]:
    if isinstance(found, WithNormals):
        values = {leaf.value: _nested(value) for leaf, value in normals.values_of(found)}
        model = {} if isinstance(found.rest, Point) else to_json(found.rest)
        return {"standard_normal": [z.value for z in found.sources], "values": values, **model}
    if isinstance(found, InDimension):
        values = {leaf.value: _nested(value) for leaf, value in values_of(found)}
        model = {} if isinstance(found.lowered, Point) else to_json(found.lowered)
        return {"dimension": found.dimension, "values": values, **model}
    if isinstance(found, Point):
        return {leaf.value: str(_without_e(value)) for leaf, value in found.values}
    sides = [{"term": str(side), "value": str(value)} for side, value in found.sides]
    return {**_description(found).to_json(), "sides": sides}


def _nested(value: Term) -> object:
    return list(map(_nested, value.args)) if value.op == "tuple" else str(_without_e(value))


def _description(found: Witness) -> ModelDescription:
    assert isinstance(found, ModelWitness)
    return ModelDescription(found.model._values)


def _here(found: Witness) -> Sentence:
    return ("Here ", *found.finding, ".")


def _without_e(term: Term) -> Term:
    """With exp(1) for e, which other programs would take for a variable."""
    return node("exp", 1) if term is E else term.with_args(map(_without_e, term.args))
