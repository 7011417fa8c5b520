"""Turn a step and its scope into a problem, and note what we had to guess for it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from symbounds.drafts.displays import Step
from symbounds.drafts.scope import Scope
from symbounds.errors import InputError
from symbounds.kernel.binding import mark_random, substitute
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import AVERAGES, FALSE, Term, all_of, fact, implies, node, var
from symbounds.search.traits import ROUNDINGS
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.inputs.counts import counting_names, implied_integers, scoped
from symbounds.syntax.inputs.indices import each_entry
from symbounds.syntax.inputs.usage import sequence_depths
from symbounds.syntax.latex.read.context import Findings, is_opaque
from symbounds.syntax.latex.read.names import (
    Family,
    entry,
    families,
    flat_name,
    sequences,
    settle_entries,
)
from symbounds.syntax.latex.read.nodes import Unread
from symbounds.syntax.text.limits import check_limits

_GENERIC = frozenset("ijktn")  # an assumption on a_i is one on a_1 and a_j too
_USUALLY_RANDOM = re.compile("[UVWXYZ]")
_POSITIONS = _GENERIC | set("mKNT")
_MAX_SIZE = 20_000
_MAX_INSTANCES = 200


@dataclass(frozen=True)
class Case:
    """One reading of a step, ready to be decided."""

    shown: Term
    problem: Problem
    undeclared: tuple[str, ...]
    guessed_random: tuple[str, ...]
    opaque: tuple[str, ...]
    premises: tuple[Term, ...]
    with_premises: Problem | None
    likely: Problem  # with the premises, and with only capital letters guessed to be random
    hedges: tuple[str, ...]
    remarks: tuple[str, ...]  # what a proof takes for granted
    spellings: tuple[tuple[str, str], ...]
    has_givens: bool
    proof_counts: bool
    has_root: bool


def _stems(terms: Iterable[Term]) -> set[str]:
    return {name for term in terms for name in term.names}


@lru_cache(maxsize=256)
def components(assumptions: tuple[Term, ...]) -> list[tuple[frozenset[str], tuple[Term, ...]]]:
    """The assumptions in groups that share no name."""
    members = {k: [k] for k in range(len(assumptions))}
    group_of: dict[str, int] = {}
    for k, assumption in enumerate(assumptions):
        for other in {group_of[name] for name in assumption.names if name in group_of}:
            members[k] += members.pop(other)
        group_of |= dict.fromkeys(_stems(assumptions[j] for j in members[k]), k)
    groups = [tuple(assumptions[j] for j in sorted(group)) for group in members.values()]
    return [(frozenset(_stems(group)), group) for group in groups]


def likely_random(guessed: Sequence[str]) -> list[str]:
    """Of the names that might be random, those that an author would take to be."""
    return [name for name in guessed if name[0].isupper() or is_opaque(name)] or list(guessed)


def _has_chance(term: Term) -> bool:
    return not term.is_real and any(part.reads_law for part in term.walk())


def _entries(terms: Iterable[Term]) -> list[Term]:
    return [
        part for term in terms if not term.is_real for part in term.walk() if part.op == "index"
    ]


def _free_indices(assumption: Term, parameters: set[str]) -> list[Term]:
    inside = {p for term in _entries([assumption]) for p in entry(term)[1] if p.value in _GENERIC}
    return sorted(
        (p for p in inside if p.value not in parameters and p in assumption.free), key=str
    )


def _for_each_index(assumptions: list[Term], claims: list[Term]) -> tuple[list[Term], set[Family]]:
    """Apply what is assumed of a_i to a_1 and a_j. Also gives the letters that are sequences."""
    counted = sequences([*assumptions, *claims])
    wholes = {a.value for t in assumptions if t.op == "fact" and t.reads_law for a in t.args}
    if wholes:
        used_as = families([*assumptions, *claims])
        counted |= {(stem, n) for stem, n in used_as if stem in wholes and (stem, 0) not in used_as}
    if not _entries(assumptions):
        return assumptions, counted
    parameters = _outside_subscripts(claims)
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
        stands_alone = not _outside_subscripts([term]).isdisjoint(_stems(indices))
        allowed = [p for p in used if not stands_alone or (p.op == "num" and p.value >= 1)]
        choices = list(product(allowed, repeat=len(indices)))
        if len(choices) > _MAX_INSTANCES:
            raise Unread("it has too many subscripts to apply the assumptions to each")
        stated += [substitute(term, dict(zip(indices, c, strict=True))) for c in choices]
        stated += [term] if stands_alone else []
    return list(dict.fromkeys(stated)), counted


def _expanded(term: Term, definitions: dict[Term, Term], used: dict[Term, Term]) -> Term:
    for _ in range(len(definitions) + 1):
        values = {leaf: definitions[leaf] for leaf in term.free if leaf in definitions}
        if not values:
            return check_limits(term)
        bound = {leaf.value for part in term.walk() for leaf in part.bound}
        if not bound.isdisjoint(_stems(values.values())):
            raise Unread("a symbol that the draft defines depends on the index of a sum here")
        used |= values
        term = substitute(term, values)
        if term.size > _MAX_SIZE:
            break
    raise Unread("the definitions of its symbols are circular or too long to write out")


def _reached(scope: Scope, terms: list[Term]) -> tuple[list[Term], dict[Term, Term | None]]:
    """The assumptions and definitions that have a bearing on the terms."""
    names = _stems(terms)
    while True:
        groups = [g for g in components(scope.assumptions) if not g[0].isdisjoint(names)]
        assumptions = [term for _, group in groups for term in group]
        defined = {s: v for s, v in scope.definitions.items() if entry(s)[0].value in names}
        more = _stems([*assumptions, *filter(None, defined.values())])
        if more <= names:
            return assumptions, defined
        names |= more


def side_problems(scope: Scope) -> list[Problem]:
    """For each group of assumptions, the problem whose refutation shows that it can be met."""
    integers = frozenset(scope.of_kind("integer"))
    found = (_side_problem(group, integers) for _, group in components(scope.assumptions))
    return [problem for problem in found if problem]


@lru_cache(maxsize=10_000)
def _side_problem(group: tuple[Term, ...], integers: frozenset[Term]) -> Problem | None:
    settled, origins = settle_entries(group)
    if not all(term.is_real for term in settled):
        return None
    kinds = _Kinds(dict.fromkeys(integers, frozenset({"integer"})), origins)
    whole = [var(name) for name in sorted(_stems(settled)) if kinds.has(name, "integer")]
    return Problem(FALSE, (*settled, *(fact("integer", leaf) for leaf in whole)))


class _Kinds:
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


def _bearing(step: Step, own: list[Term], near: set[str]) -> list[Term]:
    """What the running text says of the step's own symbols, or sets one of them to."""
    kept = []
    entries = set(_entries(own))
    for term in step.said:
        numbered = [part for part in _entries([term]) if part.args[1].op == "num"]
        if numbered and entries.isdisjoint(numbered):  # of x_1, where the step has x_2
            continue
        names = term.names - (_stems([term]) - _outside_subscripts([term]))
        is_set = term.op == "eq" and any(
            entry(side)[0].op == "var" and entry(side)[0].value in near for side in term.args
        )
        is_hidden = any(map(is_opaque, names - near))
        if names and term not in own and (names <= near or (is_set and not is_hidden)):
            kept.append(term)
    return kept


def make_case(step: Step, reading: Term, findings: Findings) -> Case:
    scope = step.scope
    own = [reading, *step.givens]
    assumptions, defined = _reached(scope, own)
    if step.has_measure:  # what is assumed of E need not hold of E with a subscript
        assumptions = [term for term in assumptions if not _has_chance(term)]
    labels = {s.value for kind in ("real", "random") for s in scope.of_kind(kind) if not s.args}
    labels -= {s.value for s in scope.of_kind("integer")}
    values = [value for value in defined.values() if value is not None]
    stated, counted = _for_each_index(assumptions, [*own, *values])
    near = _stems([*own, *stated, *values])
    premises = [p for p in (*step.premises, *scope.premises) if not near.isdisjoint(p.names)]
    premises = list(dict.fromkeys([*premises, *_bearing(step, own, near)]))
    unused = []
    if all(term.is_real for term in settle_entries([*own, *stated], counted)[0]):
        unused = [p for p in premises if not settle_entries([p])[0][0].is_real]  # it stays real
        premises = [p for p in premises if p not in unused]
    if premises:  # a witness gives their symbols values too, which must be allowed ones
        wider = _reached(scope, [*own, *premises])[0]
        stated = [*stated, *(term for term in wider if term.is_real and term not in assumptions)]
    equations = [node("eq", symbol, value or symbol) for symbol, value in defined.items()]
    groups = [own, stated, premises, equations]
    flat, origins = settle_entries([term for group in groups for term in group], counted, labels)
    pieces = iter(flat)
    (claim, *givens), stated, premises, equations = ([next(pieces) for _ in g] for g in groups)
    builder = _Builder(step, findings, origins)
    about = [p for p in unused if any(not side.args and side.value in near for side in p.args)]
    builder.hedges += [f"the draft also says {premise}" for premise in about]
    return builder.case(claim, givens, stated, premises, equations)


class _Builder:
    def __init__(self, step: Step, findings: Findings, origins: dict[str, Term]) -> None:
        self.step, self.findings, self.origins = step, findings, origins
        self.kinds = _Kinds(step.scope.kinds, origins)
        self.hedges = list(step.hedges)
        self.remarks: list[str] = []

    def case(
        self,
        claim: Term,
        givens: list[Term],
        stated: list[Term],
        premises: list[Term],
        equations: list[Term],
    ) -> Case:
        if _has_chance(claim):  # a side condition may name a random variable that we take for fixed
            random = {n for n in _stems(givens) if self.kinds.has(n, "random") or n[0].isupper()}
            premises += [term for term in givens if not random.isdisjoint(term.names)]
            givens = [term for term in givens if random.isdisjoint(term.names)]
        shown, mentioned = implies(all_of(givens), claim), _stems(stated)
        definitions = {
            symbol: value
            for symbol, value in (equation.args for equation in equations)
            if symbol.op == "var" and symbol is not value
        }
        used: dict[Term, Term] = {}
        claim, *givens = (_expanded(term, definitions, used) for term in (claim, *givens))
        stated = [_expanded(term, definitions, used) for term in stated]
        premises = [_expanded(term, definitions, {}) for term in premises]
        self.remarks += [
            f"{symbol} = {value}, as the draft defines it" for symbol, value in used.items()
        ]
        names = _stems([shown, claim])
        for equation in equations:
            head = entry(equation.args[0])[0]
            if head not in definitions and head.value in names:
                self.hedges.append(f"the draft defines {head.value} in a way that was not used")
        opaque = sorted(filter(is_opaque, names))
        behind = sorted(filter(is_opaque, _stems([*stated, *givens]) - names))
        self.hedges += [f"the assumptions speak of {name}, which is opaque" for name in behind]
        facts = (self.findings.facts.get(var(name), ()) for name in (*opaque, *behind))
        notes = [note for known in facts for note in sorted(known, key=str)]
        whole = [name for name in claim.names if self.kinds.has(name, "integer")]
        counts = [str(implied.args[0]) for implied in implied_integers(claim, whole)]
        self.remarks += [f"{count} as an integer" for count in counts if not is_opaque(count)]
        subscripts = names - _outside_subscripts([shown, claim])
        undeclared = [
            name
            for name in sorted(names - mentioned - subscripts - set(opaque))
            if not self.kinds.has(name, "real", "integer", "random")
        ]
        assumptions = [*stated, *givens, *notes]
        problem, guessed = self.problem([claim, *assumptions], mentioned)
        stricter = None
        if premises and not any(map(is_opaque, _stems(premises) - names)):
            with suppress(InputError):
                stricter = self.problem([claim, *assumptions, *premises], mentioned)[0]
        likely = stricter or problem
        if fixed := set(guessed) - set(likely_random(guessed)):
            with suppress(InputError):
                told = premises if stricter else []
                likely = self.problem([claim, *assumptions, *told], mentioned, fixed)[0]
        if guessed and self.step.speaks_of_laws:
            self.hedges.append("the text speaks of independence or symmetry")
        if self.step.has_measure:
            self.hedges.append("we took its subscripted E and P to be over all that is random")
        spellings = {name: self.spelling(name) for name in names | _stems(premises)}
        return Case(
            shown,
            problem,
            tuple(name for name in undeclared if name not in guessed),
            tuple(name for name in guessed if not is_opaque(name)),
            tuple(opaque),
            tuple(premises),
            stricter,
            likely,
            tuple(self.hedges),
            tuple(self.remarks + self.finite_sets(claim)),
            tuple(sorted(spellings.items())),
            bool(givens or used),
            self.survives_infinite_sets(claim),
            self.step.has_root,
        )

    def problem(
        self, terms: list[Term], assumed: set[str], fixed: Iterable[str] = ()
    ) -> tuple[Problem, list[str]]:
        """The claim is the first term. Also gives the names that we took for random."""
        random, guessed = self.random_names(terms, assumed)
        random = random.difference(fixed)
        depths = sequence_depths(terms)
        whole = [
            each_entry(var(name), depths.get(name, 0), lambda x: fact("integer", x))
            for name in sorted(_stems(terms))
            if self.kinds.has(name, "integer")
        ]
        claim, *assumptions = (mark_random(term, random) for term in (*terms, *whole))
        return make_problem(claim, assumptions), guessed

    def random_names(self, terms: list[Term], assumed: set[str]) -> tuple[set[str], list[str]]:
        """A constant is a special random variable, so random is the safe guess for a name."""
        if not any(map(_has_chance, terms)):
            return set(), []
        names = _stems(terms)
        declared = {name for name in names if self.kinds.has(name, "random")}
        letters = {entry(s)[0].value for s in self.step.scope.of_kind("random")}
        guessed = {n for n in names if not letters.isdisjoint(self.findings.opaque.get(n, ()))}
        counts = {name for term in terms for name in counting_names(term)} - {"tau", "N"}
        for tie in (term for term in terms[1:] if term.op == "eq" and term.is_real):
            if not declared.isdisjoint(tie.names):  # as S in S = X + Y
                sides = {side.value for side in tie.args if side.op == "var"}
                guessed |= set(filter(self.is_open, sides - declared))
        for part, bound in (place for term in terms for place in scoped(term)):
            if not part.reads_law:
                continue
            inside = _outside_subscripts(part.args) - {leaf.value for leaf in bound}
            inside = {name for name in inside if var(name) not in self.findings.finite}
            has_chance = not (declared | set(filter(is_opaque, inside))).isdisjoint(inside)
            for name in (inside - counts or inside) - declared:
                is_fixed = self.kinds.has(name, "real", "integer") or (
                    name in assumed and not is_opaque(name) and not _USUALLY_RANDOM.match(name)
                )
                if not (is_fixed and has_chance and declared) or self.is_averaged(name):
                    guessed.add(name)
        return declared | guessed, sorted(guessed)

    def is_open(self, name: str) -> bool:
        return not self.kinds.has(name, "real", "integer")

    def is_averaged(self, name: str) -> bool:
        return name.partition("_")[0] in self.step.averaged

    def finite_sets(self, claim: Term) -> list[str]:
        found = [self.findings.finite[leaf] for leaf in claim.free if leaf in self.findings.finite]
        return [f"{span} to range over a finite set" for span in sorted(found)]

    def survives_infinite_sets(self, claim: Term) -> bool:
        """A supremum over an infinite set need not be attained, which only a jump can notice."""
        jumps = {"lt", "gt", "ne", "prob", "indicator", "if", "implies", *ROUNDINGS}
        return not any(
            inner.op in ("sup", "inf") and inner.args[-1] in self.findings.finite
            for part in claim.walk()
            if part.op in jumps and not part.is_real
            for inner in part.walk()
        )

    def spelling(self, name: str) -> str:
        if is_opaque(name):
            return name.strip('"')
        head, positions = entry(self.origins.get(name, var(name)))
        stem = self.findings.spellings.get(head.value, head.value)
        if not positions:
            return stem
        if name == flat_name(self.origins[name]):
            below = ",".join(self.findings.spellings.get(str(p), str(p)) for p in positions)
        else:
            below = ",".join("ijk"[: len(positions)])
        return f"{stem}_{below}" if len(below) == 1 else f"{stem}_{{{below}}}"


def _outside_subscripts(terms: Iterable[Term]) -> set[str]:
    names: set[str] = set()
    for term in terms:
        if term.is_real:
            names |= term.names
        elif term.op == "index":
            names |= entry(term)[0].names
        elif term.op in AVERAGES or not term.bound:
            names |= _outside_subscripts(term.args) if term.args else term.names
        else:
            names |= _outside_subscripts(term.args) - {leaf.value for leaf in term.bound}
    return names
