"""The ways to pose a step for a proof, each with some of its grounds."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.in_numbers import Sequences, has_sequences
from symbounds.drafts.judging.instances import atoms
from symbounds.drafts.judging.problems import Case, is_range
from symbounds.drafts.linear.norms import oriented
from symbounds.errors import InputError, Refusal
from symbounds.kernel.binding import canonical
from symbounds.kernel.linear.shapes import SPECTRAL, compares_vectors, is_linear
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import CONNECTIVES, FUNCTIONS, RELATIONS, Term, all_of, node, var

_KEPT = {"add", "neg", "mul", "div", "pow", "num", "const", *RELATIONS, *CONNECTIVES}
_KEPT |= {"dot", "vector_norm", "matmul", "trace", "transpose", "zero_vector", "zero_matrix"}
_KEPT |= {"hadamard", "outer", "unit", *SPECTRAL}
_OF_FUNCTIONS = ("convex", "strongly_convex", "smooth", "lipschitz")
_NOT_NEGATIVE = ("prob", "variance", "indicator", "vector_norm", "opnorm")
_MOST_CASES = 3


class Outline:
    """A problem in plain numbers and vectors, with a new name for each sum, mean and entry.

    What holds for all values of those names holds for the terms, and is far quicker to settle.
    """

    def __init__(self, problem: Problem, is_flat: bool) -> None:
        """If it ``is_flat``, each norm and inner product gets a name too."""
        self.whole, self.is_flat = problem, is_flat
        self.names: dict[Term, Term] = {}
        curved = (t for t in problem.assumptions if t.value in _OF_FUNCTIONS and not self.is_flat)
        self.functions = {t.args[0] for t in curved}

    def of(self, term: Term) -> Term | None:
        if term.is_real or (not term.args and term.op != "random"):
            return term
        term = oriented(term) if self.is_flat and term.op != "dot" else term
        is_known = term.op in ("call", "grad", "fact") and term.args[0] in self.functions
        is_closed = self.is_flat and any(part.sort in (VECTOR, MATRIX) for part in term.args)
        is_kept = term.op in _KEPT or term.op in FUNCTIONS or term.value in ("integer", "symmetric")
        if is_known or (is_kept and not is_closed):
            args = [self.of(operand) for operand in term.args[is_known:]]
            return (
                None
                if None in args
                else term.with_args([*term.args[:is_known], *filter(None, args)])
            )
        if term.is_formula:
            return None
        sort = term.sort if term.sort in (VECTOR, MATRIX) else None
        return self.names.setdefault(
            canonical(term), var(f'"{term} "' if term.size < 99 else f'"{len(self.names)} "', sort)
        )

    def problem(self) -> Problem | None:
        claim = self.of(self.whole.claim)
        stated = [self.of(term) for term in self.whole.assumptions]
        signs = [node("ge", name, 0) for t, name in self.names.items() if t.op in _NOT_NEGATIVE]
        signs += [node("le", name, 1) for t, name in self.names.items() if t.op == "prob"]
        return Problem(claim, (*filter(None, stated), *signs)) if claim else None


class Plan(NamedTuple):
    case: Case
    grounds: tuple[Ground, ...]
    is_outline: bool
    claim: Term | None = None  # if it is not the step's

    @property
    def is_faithful(self) -> bool:
        """Whether its outline changes nothing of the claim, and leaves no ground out."""
        outline = Outline(self.case.under(self.grounds), self.case.is_flat)
        return self.case.claim.is_real and all(map(outline.of, outline.whole.assumptions))

    @property
    def has_earlier(self) -> bool:
        return any(g.is_earlier and not g.is_implied for g in self.grounds)

    def problem(self) -> Problem | None:
        whole = self.case.under(self.grounds, self.claim)
        with suppress(InputError):
            return Outline(whole, self.case.is_flat).problem() if self.is_outline else whole
        return None


def plans_for(cases: Sequence[Case]) -> Iterator[Plan]:
    """Ever more grounds, since each one more makes it harder to show that they can all hold."""

    def plan(case: Case, richness: int, is_outline: bool) -> Plan:
        grounds = [g for g in case.grounds if g.grade < Grade.POSSIBLE and _richness(g) <= richness]
        return Plan(case, (*grounds, *case.tacit), is_outline)

    ranges = [g for g in cases[0].grounds if g.grade < Grade.POSSIBLE and is_range(g.term)]
    if any(g.term.value in _OF_FUNCTIONS for g in cases[0].grounds):
        yield Plan(cases[0], (*ranges, *cases[0].tacit), True)
    for case in filter(None, map(_in_numbers, cases[:_MOST_CASES])):
        yield from (plan(case, richness, False) for richness in (0, 1, 2))
    if is_linear(cases[0].claim):
        yield from filter(None, map(_flat, cases))
        yield Plan(cases[0], (*_on_its_terms(cases[0]), *cases[0].tacit), True)
    yield from (plan(cases[0], 0, is_outline) for is_outline in (True, False))
    for full in (plan(case, 2, True) for case in cases):  # a curvature makes an outline dear
        if full.has_earlier:
            flat = (g for g in full.grounds if g.term.value not in _OF_FUNCTIONS)
            yield full._replace(grounds=tuple(flat))
        yield full
    for richness in (0, 1):
        yield from (plan(case, richness, False) for case in cases)
    for case in cases:  # one earlier fact is mostly enough, and two may be hard to meet at once
        lean = plan(case, 0, True)
        for ground in _likeliest(case):
            yield from (Plan(case, (*lean.grounds, ground), outline) for outline in (True, False))
    for richness in (2, 3):
        yield from (plan(case, richness, False) for case in cases)


def _in_numbers(case: Case) -> Case | None:
    """The step as one about sequences of numbers, if it has vectors or masses under a sum."""
    if not has_sequences(case.claim):
        return None
    with suppress(InputError, Refusal):
        names = Sequences(all_of([case.claim, *case.usable]))
        if (claim := names.of(case.claim)) is None:
            return None

        def written(grounds: Iterable[Ground]) -> list[Ground]:
            plain = (g for g in grounds if g.term.value not in _OF_FUNCTIONS)
            return [g._replace(term=term) for g in plain if (term := names.of(g.term))]

        found = copy(case)
        found.is_in_numbers = True
        found.claim, found.implied, found.presumed = claim, {}, written(case.presumed)
        found.grounds, found.tacit = written(case.grounds), written(case.tacit)
        found.problem = Problem(claim, tuple(filter(None, map(names.of, case.problem.assumptions))))
        return found
    return None


def _flat(case: Case) -> Plan | None:
    """The step as one about numbers, if each of its norms is on both sides or in a ground."""
    if case.claim.op not in RELATIONS or compares_vectors(case.claim):
        return None
    usable = (g for g in case.grounds if g.grade < Grade.POSSIBLE)
    grounds = [g for g in usable if g.term.op != "fact" or g.term.is_real]
    left, right = (set(map(oriented, atoms(side))) for side in case.claim.args)
    said = {oriented(atom) for ground in grounds for atom in atoms(ground.term)}
    if any(is_linear(atom) and atom.op != "vector_norm" for atom in (left ^ right) - said):
        return None
    inside = (part for atom in left | right if is_linear(atom) for part in atom.walk())
    if any(part.op == "div" and part.args[1].free for part in inside):  # it must be shown defined
        return None
    flat = copy(case)
    flat.is_flat = True
    return Plan(flat, (*grounds, *case.tacit), True)


def _on_its_terms(case: Case) -> list[Ground]:
    """The grounds that bring in no other vector, as an update rule at another round does."""
    own = set(case.claim.walk())
    return [
        ground
        for ground in case.grounds
        if ground.grade < Grade.POSSIBLE and not any(part.bound for part in ground.term.walk())
        if all(
            p in own for p in ground.term.walk() if p.op in ("var", "index") and p.sort is VECTOR
        )
    ]


def _likeliest(case: Case) -> list[Ground]:
    """The facts that have most of what the two sides of the step differ in."""
    if case.claim.op not in RELATIONS:
        return []
    left, right = ({canonical(part) for part in side.walk()} for side in case.claim.args)
    changed = {part for part in left ^ right if part.free}
    usable = [g for g in case.grounds if g.grade < Grade.POSSIBLE and _richness(g) in (1, 2)]
    scores = {
        g: len(atoms(g.term) & changed) - len(atoms(g.term) - left - right) / 2 for g in usable
    }
    return sorted((g for g in reversed(usable) if scores[g] > 0), key=lambda g: -scores[g])[:2]


def _richness(ground: Ground) -> int:
    term = ground.term
    if term.value in ("normal", "subgaussian"):
        return 3
    while term.op == "forall" and term.args[2:] and not ground.is_earlier:
        term = term.args[0]
    is_simple = is_range(term) or term.op == "fact" or (ground.term.is_real and not ground.grade)
    return 2 if ground.is_earlier else 0 if is_simple else 1
