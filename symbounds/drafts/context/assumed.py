"""What the comments assume of a step's symbols."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

from symbounds.kernel.binding import substitute
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import AVERAGES, FALSE, Term, fact, var
from symbounds.syntax.latex.read.names import (
    Family,
    entry,
    families,
    flat_name,
    sequences,
    settle_entries,
)
from symbounds.syntax.latex.read.nodes import Unread

if TYPE_CHECKING:  # a worker loads this module, and has no use for the reader
    from symbounds.drafts.reading.scope import Scope

_GENERIC = frozenset("ijktn")  # an assumption on a_i is one on a_1 and a_j too
_POSITIONS = _GENERIC | set("mKNT")
_MAX_INSTANCES = 200


def stems(terms: Iterable[Term]) -> set[str]:
    return {name for term in terms for name in term.names}


@lru_cache(maxsize=256)
def components(assumptions: tuple[Term, ...]) -> list[tuple[frozenset[str], tuple[Term, ...]]]:
    """The assumptions in groups that share no name."""
    members = {k: [k] for k in range(len(assumptions))}
    group_of: dict[str, int] = {}
    for k, assumption in enumerate(assumptions):
        for other in {group_of[name] for name in assumption.names if name in group_of}:
            members[k] += members.pop(other)
        group_of |= dict.fromkeys(stems(assumptions[j] for j in members[k]), k)
    groups = [tuple(assumptions[j] for j in sorted(group)) for group in members.values()]
    return [(frozenset(stems(group)), group) for group in groups]


def _entries(terms: Iterable[Term]) -> list[Term]:
    return [
        part for term in terms if not term.is_real for part in term.walk() if part.op == "index"
    ]


def _free_indices(assumption: Term, parameters: set[str]) -> list[Term]:
    inside = {p for term in _entries([assumption]) for p in entry(term)[1] if p.value in _GENERIC}
    return sorted(
        (p for p in inside if p.value not in parameters and p in assumption.free), key=str
    )


def for_each_index(assumptions: list[Term], claims: list[Term]) -> tuple[list[Term], set[Family]]:
    """Apply what is assumed of a_i to a_1 and a_j. Also gives the letters that are sequences."""
    counted = sequences([*assumptions, *claims])
    wholes = {a.value for t in assumptions if t.op == "fact" and t.reads_law for a in t.args}
    if wholes:
        used_as = families([*assumptions, *claims])
        counted |= {(stem, n) for stem, n in used_as if stem in wholes and (stem, 0) not in used_as}
    if not _entries(assumptions):
        return assumptions, counted
    parameters = outside_subscripts(claims)
    generic = {term: found for term in assumptions if (found := _free_indices(term, parameters))}
    for _ in generic:  # in a_i <= b_i, both are sequences or neither is
        for term in generic:
            own = {family for family in families([term]) if family[1]}
            counted |= set() if counted.isdisjoint(own) else own
    positions = {p for term in _entries([*claims, *assumptions]) for p in entry(term)[1]}
    used = sorted((p for p in positions if p.op == "num" or p.value in _POSITIONS), key=str)
    stated = []
    for term in assumptions:
        indices = generic.get(term, [])
        if not indices or len(indices) > 2 or not counted.isdisjoint(families([term])):
            stated.append(term)
            continue
        stands_alone = not outside_subscripts([term]).isdisjoint(stems(indices))
        allowed = [p for p in used if not stands_alone or (p.op == "num" and p.value >= 1)]
        choices = list(product(allowed, repeat=len(indices)))
        if len(choices) > _MAX_INSTANCES:
            raise Unread("it has too many subscripts to apply the assumptions to each")
        stated += [substitute(term, dict(zip(indices, c, strict=True))) for c in choices]
        stated += [term] if stands_alone else []
    return list(dict.fromkeys(stated)), counted


def reached(assumptions: tuple[Term, ...], terms: list[Term]) -> list[Term]:
    """The assumptions that have a bearing on the terms."""
    names = stems(terms)
    return [t for own, group in components(assumptions) if not own.isdisjoint(names) for t in group]


def side_problems(scope: "Scope") -> list[Problem]:
    """For each group of assumptions, the problem whose refutation shows that it can be met."""
    integers = frozenset(scope.of_kind("integer"))
    found = (_side_problem(group, integers) for _, group in components(scope.assumptions))
    return [problem for problem in found if problem]


@lru_cache(maxsize=10_000)
def _side_problem(group: tuple[Term, ...], integers: frozenset[Term]) -> Problem | None:
    settled, origins = settle_entries(group)
    if not all(term.is_real for term in settled):
        return None
    kinds = Kinds(dict.fromkeys(integers, frozenset({"integer"})), origins)
    whole = [var(name) for name in sorted(stems(settled)) if kinds.has(name, "integer")]
    return Problem(FALSE, (*settled, *(fact("integer", leaf) for leaf in whole)))


class Kinds:
    """What the comments say of each settled name."""

    def __init__(self, kinds: Mapping[Term, frozenset[str]], origins: dict[str, Term]) -> None:
        self.kinds, self.origins = kinds, origins

    def _spellings(self, name: str) -> list[Term]:
        origin = self.origins.get(name, var(name))
        head, positions = entry(origin)
        if not positions:
            return [origin]
        generic = [head[var(letter)] for letter in sorted(_GENERIC)] if len(positions) == 1 else [
            symbol for symbol in self.kinds
            if entry(symbol)[0] is head and len(entry(symbol)[1]) == len(positions)
            and all(p.value in _GENERIC for p in entry(symbol)[1])
        ]  # fmt: skip
        is_sequence = name != flat_name(origin) and name == head.value
        return [origin, *generic, *([head] if is_sequence else [])]

    def has(self, name: str, *kinds: str) -> bool:
        declared = (self.kinds.get(symbol, frozenset()) for symbol in self._spellings(name))
        head, positions = entry(self.origins.get(name, var(name)))
        is_family = bool(positions) and "random" in self.kinds.get(head, ())
        return any(not found.isdisjoint(kinds) for found in declared) or (
            is_family and "random" in kinds and not self.has(name, "real", "integer")
        )


def outside_subscripts(terms: Iterable[Term]) -> set[str]:
    names: set[str] = set()
    for term in terms:
        if term.is_real:
            names |= term.names
        elif term.op == "index":
            names |= entry(term)[0].names
        elif term.op in AVERAGES or not term.bound:
            names |= outside_subscripts(term.args) if term.args else term.names
        else:
            names |= outside_subscripts(term.args) - {leaf.value for leaf in term.bound}
    return names
