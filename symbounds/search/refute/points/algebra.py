"""Just enough algebra to steer a search: normal forms of formulas, and signs of terms.

A wrong answer here only wastes samples.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import product

from symbounds.kernel.certified import exact, intervals
from symbounds.kernel.certified.intervals import Interval
from symbounds.kernel.terms import (
    MIRRORED,
    NEGATED,
    ONE,
    ZERO,
    Term,
    add_all,
    any_of,
    literal,
    node,
)

_ANY = frozenset({-1, 0, 1})
_WANTED = {"gt": {1}, "ge": {0, 1}, "eq": {0}, "ne": {-1, 1}}


@lru_cache(maxsize=10_000)
def normal(formula: Term, positive: bool = True) -> Term:
    """The formula or its negation, from and, or, >, >=, ==, !=, integer and its negation alone."""
    op, args = formula.op, formula.args
    if op == "not":
        return normal(args[0], not positive)
    if op == "implies":
        return normal(node("or", node("not", args[0]), args[1]), positive)
    if op in ("and", "or"):
        return Term(
            "and" if (op == "and") == positive else "or", [normal(a, positive) for a in args]
        )
    if op == "fact":
        return formula if positive else node("not", formula)
    op = op if positive else NEGATED[op]
    return Term(MIRRORED[op], args[::-1]) if op in ("le", "lt") else Term(op, args)


def zeros(term: Term) -> list[Term]:
    """Simpler equations, one of which holds where the term is zero."""
    if term.op in ("exp", "cosh") or (not term.free and exact.sign(term)):
        return []
    if term.op == "mul":
        return [equation for factor in term.args for equation in zeros(factor)]
    if term.op in ("neg", "abs", "sqrt", "pow", "div", "sinh", "tanh", "lambertw"):
        return zeros(term.args[0])
    return [node("eq", term.args[0], 1) if term.op == "log" else node("eq", term, 0)]


def with_plain_ties(formula: Term) -> Term:
    """A formula in normal form, with t == 0 put as ``zeros``, which floats can tell better."""
    if formula.op in ("and", "or"):
        return formula.with_args(map(with_plain_ties, formula.args))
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
            if fact.op in _WANTED:
                left, right = fact.args
                self._note(left, right, frozenset(_WANTED[fact.op]))
                self._note(right, left, frozenset(-s for s in _WANTED[fact.op]))

    def _note(self, term: Term, other: Term, sides: frozenset[int]) -> None:
        value = literal(other)
        if value is None or literal(term) is not None:
            difference = node("add", term, -other)
            self.stated[difference] = self.stated.get(difference, _ANY) & sides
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
            sides = _ANY if -side in sides else frozenset([side])
        self.stated[term] = self.stated.get(term, _ANY) & sides

    def shows(self, formula: Term) -> bool:
        """Whether a formula in normal form plainly holds."""
        if formula in self.facts:
            return True
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self.shows, formula.args))
        if formula.op not in _WANTED:
            return False
        left, right = formula.args
        return self.of(left if right is ZERO else left - right) <= _WANTED[formula.op]

    def of(self, term: Term) -> frozenset[int]:
        if term not in self.known:
            signs = self.stated.get(term, _ANY) & self._by_shape(term)
            if len(signs) > 1 and term.op in ("add", "log", "floor", "ceil"):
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
            return _ANY
        first, second = term.args
        if first is ONE and second.op == "neg":
            return frozenset(-s for s in self._by_monotony(node("add", second.args[0], -ONE)))
        if second is not -ONE:
            return _ANY
        if first.op == "exp":
            return self.of(first.args[0])
        if first.op == "div":
            return self.of(node("add", first.args[0], -first.args[1]) * first.args[1])
        if first.op == "add" and ONE in first.args:
            rest = list(first.args)
            rest.remove(ONE)
            return self.of(add_all(rest))
        return _ANY

    def _by_range(self, term: Term) -> set[int]:
        try:
            low, high = intervals.enclose(term, self.box, 32, where_defined=True)
        except intervals.MaybeUndefined:
            return {-1, 0, 1}
        return {s for s, can in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if can}

    def _by_shape(self, term: Term) -> set[int]:
        op = term.op
        if op == "num":
            return {(term.value > 0) - (term.value < 0)}
        if op in ("const", "exp", "cosh"):
            return {1}
        if op in ("var", "log", "floor", "ceil", "lambertw"):
            return {-1, 0, 1}
        parts = [set(self.of(a)) for a in term.args]
        if op in ("mul", "div", "min", "max"):
            join = {"min": min, "max": max}.get(op, lambda a, b: a * b)
            parts[-1] -= {0} if op == "div" else set()
            return reduce(lambda xs, ys: {join(a, b) for a, b in product(xs, ys)}, parts)
        if op == "add":
            seen = set().union(*parts)
            return (
                {-1, 0, 1}
                if {-1, 1} <= seen
                else seen
                if all(0 in p for p in parts)
                else seen - {0}
            )
        if op == "pow":
            power = literal(term.args[1])
            if power is None or power == 0:
                return {1} if parts[0] == {1} else {-1, 0, 1}
            op = "pow" if power.denominator == 1 and power % 2 else "abs"
        return {-s if op == "neg" else abs(s) if op in ("abs", "sqrt") else s for s in parts[0]}
