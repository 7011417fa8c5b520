"""What a problem asks of each name, read off its text once, before any candidate is built."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import permutations
from typing import NamedTuple

from symbounds.kernel.binding import body_at, fresh
from symbounds.kernel.defined import conditions
from symbounds.kernel.finite.values import reduced
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import (
    AVERAGES,
    MIRRORED,
    RANGED,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    conjuncts,
    fact,
    free_in,
    literal,
    node,
)
from symbounds.search.refute.models.choices import NUMBERS
from symbounds.syntax.inputs.indices import scoped
from symbounds.syntax.inputs.usage import sequence_depths

FEW_TERMS = (1, 2, 3, 4, 2, 3, 0)


class Limit(NamedTuple):
    """``name[places] op bound``. A place is a quantified variable, or a term for one index."""

    places: tuple[Term, ...]
    op: str
    bound: Term
    quantified: frozenset[Term]


class Total(NamedTuple):
    """``side op bound``, where the side is a sum or a mean."""

    side: Term
    op: str
    bound: Term
    quantified: frozenset[Term]


@dataclass
class Role:
    leaf: Term
    depth: int = 0  # subscripts
    arity: int = 0  # arguments
    integer: bool = False
    counts: bool = False  # it is in the limit of a range
    traits: set[str] = field(default_factory=set)  # the facts about it alone
    apart: set[str] = field(default_factory=set)  # the names that it is independent of
    twin: str = ""  # a name with the same law, built earlier
    ghost_of: str = ""
    past: str = ""  # its filtration
    success: tuple[Term, frozenset[Term]] | None = None  # the p of a Bernoulli law
    known_from: Term | None = None  # it is a function of this
    differences: tuple[Term, ...] = ()  # the bounds and length of bounded_differences
    limits: list[Limit] = field(default_factory=list)
    totals: list[tuple[Term, Term, frozenset[Term]]] = field(default_factory=list)
    among: list[int | Fraction] = field(default_factory=list)  # the only values that it takes
    sizes: list[Total] = field(default_factory=list)  # bounds on its sums and means
    thresholds: list[tuple[Term, frozenset[Term]]] = field(default_factory=list)

    @cached_property
    def name(self) -> str:
        return str(self.leaf.value)

    @cached_property
    def plain_first(self) -> list[tuple[Limit, frozenset[str]]]:
        """Once the shape is read: its limits, each with the names that its bound waits for."""
        limits = sorted(self.limits, key=lambda limit: bool(limit.bound.free))
        return [(x, frozenset(v.value for v in x.bound.free - x.quantified)) for x in limits]

    @property
    def is_loose(self) -> bool:
        """Whether nothing is asked of it but limits, one of them set by another random name."""
        asked = self.traits or self.apart or self.totals
        return not asked and any(limit.bound.is_random for limit in self.limits)

    @property
    def is_random(self) -> bool:
        return self.leaf.op == "random"


def entry(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """a[i, j] as (a, (i, j)), and g(x) as (g, (x,))."""
    places: tuple[Term, ...] = ()
    while term.op in ("index", "call"):
        term, places = term.args[0], (*term.args[1:], *places)
    return term, places


class Shape:
    def __init__(self, problem: Problem) -> None:
        self.claim, self.assumptions = opened(problem)
        formulas = [self.claim, *self.assumptions]
        leaves = sorted(all_of(formulas).free, key=str)
        self.roles = {leaf.value: Role(leaf) for leaf in leaves}
        for name, depth in sequence_depths(formulas).items():
            self.roles[name].depth = depth
        written = {
            term.value for formula in formulas for term in formula.walk() if term.op == "num"
        }
        self.unusual = sorted(map(reduced, written.difference(NUMBERS)))  # worth trying as values
        self.is_random = any(leaf.op == "random" for leaf in leaves)
        self.ends: list[Term] = []  # indices that the window of a sequence must reach
        self.shifts = False
        for formula in formulas:
            for term, bound in scoped(formula):
                self._read_use(term, bound)
        for formula in self.assumptions:
            self._read_hypothesis(formula, frozenset())
        for term, bound in scoped(self.claim):
            if term.op in RELATIONS and term is not self.claim:
                self._read_tie(term, bound)
        self.partial = [
            condition.formula
            for condition in conditions(self.claim)
            if not (
                condition.formula.op == "fact"
                and condition.formula.args == condition.term.args[-1:]
            )
            and condition.term.op != "index"
            and not (condition.term.op in RANGED and condition.formula.op == "fact")
        ]

    @cached_property
    def later_ends(self) -> list[int]:
        """How far a window must reach for the limits that are values of functions."""
        are_counts = (r.integer and r.arity and r.counts for r in self.roles.values())
        return [max(FEW_TERMS)] * any(are_counts)

    def role(self, term: Term) -> Role | None:
        head = entry(term)[0]
        role = self.roles.get(head.value) if not head.args else None
        return role if role and role.leaf is head else None

    def _read_use(self, term: Term, bound: frozenset[Term]) -> None:
        if term.op == "call" and term.args[0] not in bound and (role := self.role(term.args[0])):
            role.arity = len(term.args) - 1
        elif term.op == "index":
            position = term.args[1]
            if position.free.isdisjoint(bound) and not position.is_random:
                self.ends.append(position)
            self.shifts |= bool(position.args) and not position.free.isdisjoint(bound)
        elif term.op in RANGED and len(term.args) == 4:
            ends = [end for end in term.args[2:] if end.free.isdisjoint(bound)]
            self.ends += [end for end in ends if not end.is_random]
            for leaf in free_in(ends):
                self.roles[leaf.value].counts = True
        elif term.op in AVERAGES and len(term.args) == 2:
            role = self.role(term.args[1])
            if role and role.depth and term.args[1].op == "index":
                role.traits.add("condition")

    def _read_hypothesis(self, formula: Term, quantified: frozenset[Term]) -> None:
        if formula.op == "and":
            for part in formula.args:
                self._read_hypothesis(part, quantified)
        elif formula.op == "forall":
            self._read_hypothesis(formula.args[0], quantified | {formula.args[1]})
        elif formula.op == "implies" and not formula.args[0].is_random and quantified:
            self._read_hypothesis(formula.args[1], quantified)
        elif formula.op in RELATIONS:
            self._read_relation(formula, quantified)
        elif formula.op == "fact":
            self._read_fact(formula, quantified)
        elif formula.op == "or" and all(part.op == "eq" for part in formula.args):
            sides, values = (
                {p.args[0] for p in formula.args},
                [literal(p.args[1]) for p in formula.args],
            )
            if len(sides) == 1 and None not in values and (role := self.role(*sides)):
                role.among = [reduced(value or 0) for value in values]

    def _read_relation(self, relation: Term, quantified: frozenset[Term]) -> None:
        for side, op, bound in _solved(relation, exactly=False):
            role, places = self.role(side), entry(side)[1]
            if role and role.leaf not in quantified and len(places) == role.depth + role.arity:
                role.limits.append(Limit(places, op, bound, quantified))
            elif side.op in ("expect", "variance", "sum", "norm") and not side.is_random:
                for leaf in side.free - quantified - bound.free:
                    role = self.roles[leaf.value]
                    if op == "eq" and (role.is_random or role.depth):
                        role.totals.append((side, bound, quantified))
                    if op != "ne" and (role.is_random or role.depth) and not role.integer:
                        role.sizes.append(Total(side, op, bound, quantified))
            elif side.op == "expect" and op == "eq" and literal(bound) == 0:
                role, past = (self.role(a) for a in side.args)
                if role and past and role is not past and role.depth and past.depth:
                    self._read_fact(fact("centred", role.leaf, past.leaf), quantified)

    def _read_tie(self, relation: Term, bound: frozenset[Term]) -> None:
        for side, _, root in _solved(relation, exactly=True):
            role = self.role(side)
            if role and not side.args and not role.is_random and side not in bound:
                role.thresholds.append((root, bound))

    def _read_fact(self, formula: Term, quantified: frozenset[Term]) -> None:
        name, args = formula.value, formula.args
        roles = [self.role(a) for a in args]
        first = roles[0]
        if name == "bounded":
            self._read_relation(node("le", args[1], args[0]), quantified)
            self._read_relation(node("le", args[0], args[2]), quantified)
        elif name == "subgaussian":
            self._read_relation(node("eq", node("expect", args[0]), 0), quantified)
            self._read_relation(node("le", args[0] ** 2, args[1]), quantified)
        elif name == "bernoulli":
            for value in args:
                self._read_fact(fact("bounded", value, 0, 1), quantified)
            if first and first.leaf not in quantified:
                first.integer, first.success = True, (args[1], quantified)
        elif name == "independent" and len(args) > 1:
            sides = [{leaf.value for leaf in a.free if leaf.op == "random"} for a in args]
            for members, others in permutations(sides, 2):
                for member in members:
                    self.roles[member].apart |= others - {member}
                    if member in others:
                        self.roles[member].traits.add("independent")
        elif first is None or first.leaf in quantified:
            return
        elif name == "integer":
            first.integer = True
        elif name == "centred" and len(args) == 1:
            self._read_relation(node("eq", node("expect", args[0]), 0), quantified)
        elif len(args) == 1:
            first.traits |= {"independent", "same_law"} if name == "iid" else {name}
        elif name == "same_law":
            for other in roles[1:]:
                if other is first:
                    first.traits.add("same_law")
                elif other and other.is_random and other.depth == first.depth and not first.twin:
                    other.twin = first.name
        elif name == "measurable":
            if first.leaf not in args[1].free and not quantified:
                first.known_from = args[1]
            elif roles[1] and roles[1].depth and first.depth and roles[1] is not first:
                earlier = args[0].args[1:] != args[1].args[1:]
                tied = fact("predictable" if earlier else "adapted", first.leaf, roles[1].leaf)
                self._read_fact(tied, quantified)
        elif name == "bounded_differences":
            first.arity, first.differences = 1, args[1:]
            self.ends.append(args[2])
            if roles[1] and args[1] is roles[1].leaf:
                roles[1].depth = 1
                roles[1].limits.append(Limit(args[:1], "ge", ZERO, frozenset(args[:1])))
        elif roles[1] and name == "ghost":
            first.ghost_of = roles[1].name
            roles[1].traits.add("haunted")
        elif roles[1] and roles[1] is not first:
            first.traits.add(name)
            first.past = roles[1].name
            roles[1].traits.add("filtration")


def opened(problem: Problem) -> tuple[Term, list[Term]]:
    """The claim with its outer quantifiers as further names, and their guards as assumptions."""
    claim = problem.claim
    assumptions = [part for formula in problem.assumptions for part in conjuncts(formula)]
    while claim.op == "forall" or (claim.op == "implies" and not claim.args[0].is_random):
        if claim.op == "implies":
            assumptions += conjuncts(claim.args[0])
            claim = claim.args[1]
            continue
        leaf = fresh(claim.args[1].value, [claim, *assumptions])
        if len(claim.args) == 4:
            low, high = claim.args[2:]
            assumptions += [fact("integer", leaf), node("le", low, leaf), node("le", leaf, high)]
        claim = body_at(claim, leaf)
    return claim, assumptions


def _solved(relation: Term, exactly: bool) -> Iterator[tuple[Term, str, Term]]:
    """The relation solved for each part that can be isolated. Unknown signs count as positive."""
    for side, op, other in isolated(relation, exactly):
        if not entry(side)[0].free & other.free or side.op in (*AVERAGES, "sum"):
            yield side, op, other


@lru_cache(maxsize=1024)
def isolated(relation: Term, exactly: bool) -> tuple[tuple[Term, str, Term], ...]:
    """As ``_solved``, but the part may have its name on the other side too."""
    left, right = relation.args
    mirrored = _peeled(right, MIRRORED[relation.op], left, exactly)
    return (*_peeled(left, relation.op, right, exactly), *mirrored)


def _is_size(term: Term) -> bool:
    return term.op == "abs" or (term.op == "pow" and literal(term.args[1]) == 2)


def _peeled(side: Term, op: str, other: Term, exactly: bool) -> Iterator[tuple[Term, str, Term]]:
    yield side, op, other
    args, flipped = side.args, MIRRORED[op]
    steps: list[tuple[Term, str, Term]] = []
    match side.op:
        case "add" | "mul" if len(args) <= 8:
            for k, part in enumerate(args):
                others = (*args[:k], *args[k + 1 :])
                rest = others[0] if len(others) == 1 else Term(side.op, others)
                negative = side.op == "mul" and (literal(rest) or 0) < 0
                moved = other - rest if side.op == "add" else other / rest
                steps.append((part, flipped if negative else op, moved))
                if side.op == "add" and op in ("le", "lt", "eq") and all(map(_is_size, args)):
                    steps += [] if exactly else [(part, "le", other)]  # room for the others
        case "neg":
            steps = [(args[0], flipped, -other)]
        case "div":
            steps = [(args[0], op, other * args[1]), (args[1], flipped, args[0] / other)]
        case "abs" if op in ("le", "lt") or exactly:
            steps = [(args[0], op, other), (args[0], flipped, -other)]
        case "pow" if literal(args[1]) == 2:
            steps = [
                (node("abs", args[0]) if op in ("le", "lt") else args[0], op, node("sqrt", other))
            ]
        case "sqrt":
            steps = [(args[0], op, other**2)]
        case "log" | "exp" if len(args) == 1:
            steps = [(args[0], op, node("exp" if side.op == "log" else "log", other))]
    for step in steps:
        if step[0].free:
            yield from _peeled(*step, exactly)
