"""Read a fact of the text as a formula, with the sorts that a step gives its letters."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from symbounds.drafts.context.facts import Fact, listed_symbols, read_condition
from symbounds.drafts.english import qualities
from symbounds.drafts.english.described import letter_of
from symbounds.drafts.reading.ranges import without_dots
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import (
    FUNCTIONS,
    TRUE,
    Term,
    all_of,
    conjuncts,
    fact,
    node,
    var,
)
from symbounds.syntax.latex.read.context import Findings, Setting
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.names import entry
from symbounds.syntax.latex.read.nodes import Nodes, by_commas, solid
from symbounds.syntax.text.reader import parse

INDICES = frozenset("ijklmnst")
_SORTS = ("numbers", "random", "functions", "vectors", "matrices", "scalars", "iterates")


def _place(said: Fact, setting: Setting) -> tuple[object, ...]:
    """All that the reading of a fact may depend on."""
    keys = said.letters.union([f"{letter}_" for letter in said.letters])
    sorts = [keys.intersection(getattr(setting, sort)) for sort in _SORTS]
    return said.origin, setting.euclidean, setting.own_norms, *sorts


class FactReader:
    """Reads a fact once for each way in which its letters are sorted."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.done: dict[tuple[object, ...], Term | None] = {}
        self.ambiguous: dict[tuple[object, ...], list[Term]] = {}

    def read(self, said: Fact, setting: Setting) -> Term | None:
        if said.term is not None or said.quality == "true":
            return said.term or TRUE
        place = _place(said, setting)
        if place not in self.done:
            self.done[place] = None
            with suppress(InputError, ValueError, RecursionError):
                self.done[place] = self.term(said, setting) if said.nodes else None
        return self.done[place]

    def read_like(self, said: Fact, setting: Setting, step: Term) -> Term | None:
        r"""Of the readings of \ln N/T, the one whose function values the step has too.

        Of W_t(1 - g), the product, if the step has W_t for a number.
        """
        if not said.nodes or said.quality:
            return None
        if (found := self.ambiguous.get(place := _place(said, setting))) is None:
            found = self.ambiguous[place] = []
            with suppress(InputError, ValueError, RecursionError):
                found += readings(read_condition, said.nodes, setting, self.findings)[0]
        values = step.names - _called(step)
        if len(fitting := [term for term in found if values.isdisjoint(_called(term))]) == 1:
            return fitting[0] if found[1:] else None
        own = {part for part in step.walk() if part.op in FUNCTIONS}
        shared = [own.intersection(term.walk()) for term in found]
        every = set[Term]().union(*shared)
        best = [term for term, parts in zip(found, shared, strict=True) if parts == every]
        return best[0] if len(best) == 1 < len(found) else None

    def one(self, nodes: Nodes, setting: Setting, is_formula: bool = False) -> Term:
        read = read_condition if is_formula else Reader.expression
        [term] = readings(read, nodes, setting, self.findings)[0]
        return term

    def term(self, said: Fact, setting: Setting) -> Term:
        if said.quality in qualities.OF_SEQUENCES:
            return self.jointly(said, setting)
        nodes, span = without_dots(solid(said.nodes))
        if not span:
            nodes = _without_end(said.nodes)
        if said.quality:
            term = self.quality(said, nodes, setting)
        else:
            term = self.one(nodes, setting, is_formula=True)
        if not span or var(span[0].text) not in term.free:
            return term
        limits = conjuncts(self.one(span, setting, is_formula=True))
        low, high = limits[1].args[0], limits[2].args[1]
        return all_of(
            node("forall", part, var(span[0].text), low, high) for part in conjuncts(term)
        )

    def jointly(self, said: Fact, setting: Setting) -> Term:
        """Of the entries of each sequence, and of the sequences and single variables together."""
        is_listed = any(part.is_sign(r"\dots") for part in said.nodes)
        subjects = [self.one((symbol,), setting) for symbol in listed_symbols(said.nodes)]
        sequences = {
            entry(s)[0]: None for s in subjects if s.args and (is_listed or _is_generic(s))
        }
        if said.quality == qualities.FILTRATION:
            return all_of(fact(said.quality, entry(subject)[0]) for subject in subjects)
        wholes = [*sequences, *(s for s in subjects if entry(s)[0] not in sequences)]
        if not (sequences or wholes[1:]):
            raise InputError("one variable is independent of something that we have not read")
        together = [fact(said.quality, *wholes)] if wholes[1:] else []
        return all_of([*(fact(said.quality, sequence) for sequence in sequences), *together])

    def quality(self, said: Fact, nodes: Nodes, setting: Setting) -> Term:
        subjects = [self.one(solid(item), setting) for item in by_commas(nodes) if solid(item)]
        if said.quality == qualities.RANDOM:
            return all_of(node("eq", subject, subject) for subject in subjects)
        values = dict(
            zip(map(var, "ab"), (self.one(p, setting) for p in said.parameters), strict=False)
        )
        return all_of(
            substitute(_template(said.quality, s), {**values, _slot(s): s}) for s in subjects
        )


def _called(term: Term) -> set[str]:
    return {entry(part.args[0])[0].value for part in term.walk() if part.op in ("call", "grad")}


def _slot(subject: Term) -> Term:
    return var("x", subject.sort if subject.sort in (VECTOR, MATRIX) else None)


def _template(formula: str, subject: Term) -> Term:
    return _parsed(formula, subject.sort is VECTOR, subject.sort is MATRIX)


@lru_cache(maxsize=256)
def _parsed(formula: str, is_vector: bool, is_matrix: bool) -> Term:
    return parse(
        formula,
        functions=["x"] * ("x(" in formula),
        vectors=["x"] * is_vector,
        matrices=["x"] * is_matrix,
    )


def _is_generic(subject: Term) -> bool:
    return any(position.value in INDICES for position in entry(subject)[1])


def _without_end(nodes: Nodes) -> Nodes:
    r"""x_1, x_2, \dots says of x_i what follows."""
    parts = solid(nodes)
    end = next((k for k in (4, 6) if parts[k:] and parts[k].is_sign(r"\dots")), 0)
    if not (end and parts[0].sub and all(p.text == parts[0].text for p in parts[:end:2])):
        return nodes
    index = replace(parts[0], text="i", spelling="i", sub=None, sup=None)
    return replace(parts[0], sub=(index,)), *parts[end + 1 :]


def sorted_as(setting: Setting, claim: Term) -> Setting:
    """The facts are read with the sorts that the step's own formula has shown."""
    found: dict[object, set[str]] = {VECTOR: set(), MATRIX: set()}
    for leaf in claim.free:
        is_entry = leaf.sort.kind == "sequence"
        sort = leaf.sort.parts[-1] if is_entry else leaf.sort
        found.get(sort, set()).add(letter_of(leaf.value) + "_" * is_entry)
    vectors, matrices = found.values()
    if not (vectors or matrices):
        return setting
    return replace(
        setting,
        vectors={*setting.vectors, *vectors} - matrices,
        matrices={*setting.matrices, *matrices},
    )
