"""Just enough algebra to steer a search: normal forms of formulas, and signs of terms.

A wrong answer here only wastes samples.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from symbounds.kernel.certified import exact, intervals
from symbounds.kernel.certified.intervals import Interval
from symbounds.kernel.operators import OPERATORS, domain
from symbounds.kernel.operators.entry import ANY
from symbounds.kernel.real.signs import ALLOWED
from symbounds.kernel.terms import (
    MIRRORED,
    ONE,
    PI,
    ZERO,
    Term,
    add_all,
    any_of,
    literal,
    node,
)
from symbounds.search.connectives import plain
from symbounds.search.traits import signs_at

_QUARTER_TURNS = {"sin": (0, 2, -2, 4), "cos": (1, -1, 3)}  # the zeros that lie nearest to 0


@lru_cache(maxsize=10_000)
def normal(formula: Term, positive: bool = True) -> Term:
    """The formula or its negation, from and, or, >, >=, ==, !=, integer and its negation alone."""
    formula = plain(formula, denied=not positive)
    if formula.op in ("and", "or"):
        return formula.with_args(map(normal, formula.args))
    return Term(MIRRORED[formula.op], formula.args[::-1]) if formula.op in ("le", "lt") else formula


def zeros(term: Term) -> list[Term]:
    """Simpler equations, one of which holds where the term is zero."""
    if 0 not in signs_at(term, -1, 0, 1) or (not term.free and exact.sign(term)):
        return []
    if term.op == "mul":
        return [equation for factor in term.args for equation in zeros(factor)]
    if term.op in _QUARTER_TURNS:
        return [node("eq", term.args[0], PI * Fraction(k, 2)) for k in _QUARTER_TURNS[term.op]]
    vanishes_with_operand = signs_at(term, 0) == {0} and 0 not in signs_at(term, 1)
    if vanishes_with_operand or term.op in ("pow", "div"):
        return zeros(term.args[0])
    return [node("eq", term.args[0], 1) if term.op == "log" else node("eq", term, 0)]


def with_plain_zeros(formula: Term) -> Term:
    """A formula in normal form, with t == 0 put as ``zeros``, which floats can tell better."""
    if formula.op in ("and", "or"):
        return formula.with_args(map(with_plain_zeros, formula.args))
    if formula.op not in ("eq", "ge") or ZERO not in formula.args:
        return formula
    left, right = formula.args
    term = right if left is ZERO else left
    strict = [node("gt", left, right)] if formula.op == "ge" else []
    return formula if term.op in ("add", "var") else any_of([*strict, *zeros(term)])


class Signs:
    """The signs that terms can have where some facts, in normal form, hold."""

    def __init__(self, facts: Sequence[Term]) -> None:
        self.facts = set(facts)
        self.known: dict[Term, frozenset[int]] = {}
        self.box: dict[Term, Interval] = {}
        self.stated: dict[Term, frozenset[int]] = {}
        for fact in facts:
            if fact.op in ALLOWED:
                left, right = fact.args
                self._note(left, right, ALLOWED[fact.op])
                self._note(right, left, frozenset(-s for s in ALLOWED[fact.op]))

    def _note(self, term: Term, other: Term, sides: frozenset[int]) -> None:
        value = literal(other)
        if value is None or literal(term) is not None:
            difference = node("add", term, -other)
            self.stated[difference] = self.stated.get(difference, ANY) & sides
            return
        low, high = self.box.get(term, intervals.WHOLE)
        at = Interval.point(value)
        low, high = (
            low if -1 in sides else max(low, at.low),
            high if 1 in sides else min(high, at.high),
        )
        if low <= high:
            self.box[term] = Interval(low, high)
        if value:
            self._note(node("add", term, -other), ZERO, sides)
            self._note(node("add", other, -term), ZERO, frozenset(-s for s in sides))
            side = 1 if value > 0 else -1
            sides = ANY if -side in sides else frozenset([side])
        self.stated[term] = self.stated.get(term, ANY) & sides

    def shows(self, formula: Term) -> bool:
        """Whether a formula in normal form plainly holds."""
        if formula in self.facts:
            return True
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self.shows, formula.args))
        if formula.op not in ALLOWED:
            return False
        left, right = formula.args
        return self.of(left if right is ZERO else left - right) <= ALLOWED[formula.op]

    def of(self, term: Term) -> frozenset[int]:
        if term not in self.known:
            signs = self.stated.get(term, ANY) & self._by_shape(term)
            has_no_rule = term.op in OPERATORS and not OPERATORS[term.op].signs
            if len(signs) > 1 and (term.op == "add" or has_no_rule):
                signs &= self._by_range(term)
            if len(signs) > 1:
                signs &= self._by_monotony(term)
            self.known[term] = signs
        return self.known[term]

    def _by_monotony(self, term: Term) -> frozenset[int]:
        """log(u) has the sign of u - 1, exp(u) - 1 that of u, and a/b - 1 that of (a - b)*b."""
        if term.op == "log" and len(term.args) == 1:
            return self.of(node("add", term.args[0], -ONE))
        if term.op != "add" or len(term.args) != 2:
            return ANY
        first, second = term.args
        if first is ONE and second.op == "neg":
            return frozenset(-s for s in self._by_monotony(node("add", second.args[0], -ONE)))
        if second is not -ONE:
            return ANY
        if first.op == "exp":
            return self.of(first.args[0])
        if first.op == "div":
            return self.of(node("add", first.args[0], -first.args[1]) * first.args[1])
        if first.op == "add" and ONE in first.args:
            rest = list(first.args)
            rest.remove(ONE)
            return self.of(add_all(rest))
        return ANY

    def _by_range(self, term: Term) -> set[int]:
        try:
            low, high = intervals.enclose(term, self.box, 32, where_defined=True)
        except intervals.MaybeUndefined:
            return {-1, 0, 1}
        return {s for s, can in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if can}

    def _by_shape(self, term: Term) -> frozenset[int]:
        if term.op in ("num", "const"):
            return frozenset({1 if term.op == "const" else (term.value > 0) - (term.value < 0)})
        entry = OPERATORS.get(term.op)
        if entry is None or entry.signs is None:
            return ANY
        parts = [self.of(a) for a in term.args]
        for need in domain(term) or ():  # only the points where it is defined count
            if need.op in ALLOWED and need.args[1] is ZERO and need.args[0] in term.args:
                parts[term.args.index(need.args[0])] &= ALLOWED[need.op]
        return entry.signs(term, *parts)
