"""Just enough algebra to steer a search: normal forms, signs, and solving for one variable.

A wrong answer here only wastes samples.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product, zip_longest
from typing import NamedTuple

from symbounds import intervals
from symbounds.intervals import Interval
from symbounds.terms.tree import (
    MIRRORED,
    NEGATED,
    ONE,
    ZERO,
    Term,
    add_all,
    literal,
    mul_all,
    node,
    num,
)

Polynomial = list[Term]  # coefficients, from the constant one up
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
    if not term.free or term.op in ("exp", "cosh"):
        return []
    if term.op == "mul":
        return [equation for factor in term.args for equation in zeros(factor)]
    if term.op in ("neg", "abs", "sqrt", "pow", "div", "sinh", "tanh"):
        return zeros(term.args[0])
    return [node("eq", term.args[0], 1) if term.op == "log" else node("eq", term, 0)]


class Signs:
    """The signs that terms can have where some facts, in normal form, hold."""

    def __init__(self, facts: Sequence[Term]) -> None:
        self.facts = set(facts)
        self.known: dict[Term, frozenset[int]] = {}
        self.box: dict[Term, Interval] = {}
        self.stated: dict[Term, frozenset[int]] = {}
        for fact in facts:
            if fact.op in _WANTED:
                self._note(*fact.args, frozenset(_WANTED[fact.op]))
                self._note(*fact.args[::-1], frozenset(-s for s in _WANTED[fact.op]))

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
            self.known[term] = signs
        return self.known[term]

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


class Bound(NamedTuple):
    op: str  # how the variable stands to the term: gt, ge, lt, le or eq
    term: Term
    depth: int  # how many operations were undone


def _times(*factors: Term) -> Term:
    values = [literal(factor) for factor in factors]
    size = reduce(Fraction.__mul__, [v for v in values if v is not None], Fraction(1))
    rest = [factor for factor, v in zip(factors, values, strict=True) if v is None]
    return ZERO if not size else mul_all(rest if size == 1 else [num(size), *rest])


def _plus(*parts: Term) -> Term:
    values = [literal(part) for part in parts]
    size = sum(v for v in values if v is not None)
    rest = [part for part, v in zip(parts, values, strict=True) if v is None]
    return add_all([num(size), *rest] if size else rest)


def _minus(term: Term) -> Term:
    value = literal(term)
    return num(-value) if value is not None else term.args[0] if term.op == "neg" else -term


def _over(top: Term, bottom: Term) -> Term:
    value = literal(bottom)
    return _times(top, num(1 / value)) if value else ZERO if top is ZERO else top / bottom


def _add(p: Polynomial, q: Polynomial) -> Polynomial:
    return [_plus(a, b) for a, b in zip_longest(p, q, fillvalue=ZERO)]


def _multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) + len(q) > 4:
        raise _TooHard
    return reduce(_add, [[ZERO] * k + [_times(a, b) for b in q] for k, a in enumerate(p)])


class _TooHard(Exception):
    pass


def _ratio(term: Term, leaf: Term) -> tuple[Polynomial, Polynomial]:
    """The term as a quotient of two polynomials in the leaf, of degree two at the most."""
    if leaf not in term.free:
        return [term], [ONE]
    if term is leaf:
        return [ZERO, ONE], [ONE]
    op = term.op
    if op == "pow" and literal(term.args[1]) == 2:
        return _ratio(node("mul", term.args[0], term.args[0]), leaf)
    if op not in ("add", "neg", "mul", "div") or len(term.args) > 50:
        raise _TooHard
    top, bottom = _ratio(term.args[0], leaf)
    for operand in term.args[1:]:
        p, q = _ratio(operand, leaf)
        if op == "add":
            top, bottom = _add(_multiply(top, q), _multiply(p, bottom)), _multiply(bottom, q)
        elif op == "div" and leaf not in operand.free:
            top = [_over(c, operand) for c in top]
        else:
            p, q = (p, q) if op == "mul" else (q, p)
            top, bottom = _multiply(top, p), _multiply(bottom, q)
    return (list(map(_minus, top)) if op == "neg" else top), bottom


class Solver:
    """Turns a relation into bounds on one variable. ``toss`` picks a sign or branch that is open."""

    def __init__(self, signs: Signs, toss: Callable[[], bool]) -> None:
        self.signs, self.toss = signs, toss

    def solve(self, relation: Term, leaf: Term) -> list[Bound]:
        """No bounds means no success."""
        op = relation.op
        if op not in ("gt", "ge", "eq"):
            return []
        left, right = relation.args
        if leaf not in left.free:
            op, left, right = MIRRORED[op], right, left
        elif leaf in right.free:
            left, right = node("add", left, _minus(right)), ZERO
        try:
            return list(self._undo(left, op, right, leaf, 0))
        except _TooHard:
            return []

    def _turned(self, op: str, factor: Term) -> str:
        """The relation after both sides are divided by the factor."""
        signs = self.signs.of(factor)
        positive = self.toss() if {-1, 1} <= signs else -1 not in signs
        return op if positive else MIRRORED[op]

    def _undo(self, left: Term, op: str, right: Term, leaf: Term, depth: int) -> Iterator[Bound]:
        if left is leaf:
            yield Bound(op, right, depth)
            return
        inner = [a for a in left.args if leaf in a.free]
        if len(inner) > 1:
            yield self._collect(left, op, right, leaf, depth)
            return
        for relation, other in self._peel(left, inner[0], op, right):
            yield from self._undo(inner[0], relation, other, leaf, depth + 1)

    def _peel(self, left: Term, inner: Term, op: str, right: Term) -> list[tuple[str, Term]]:
        """What ``left op right`` says of the operand ``inner``."""
        rest = [a for a in left.args if a is not inner]
        first, mirrored = inner is left.args[0], MIRRORED[op]
        match left.op:
            case "neg":
                return [(mirrored, _minus(right))]
            case "add":
                return [(op, _plus(right, *map(_minus, rest)))]
            case "mul":
                return [(self._turned(op, mul_all(rest)), _over(right, mul_all(rest)))]
            case "div" if first:
                return [(self._turned(op, rest[0]), _times(right, rest[0]))]
            case "div" if right is ZERO and op != "eq":
                return [(self._turned({"ge": "gt", "le": "lt"}.get(op, op), rest[0]), ZERO)]
            case "div" if right is not ZERO:
                return [(self._turned(mirrored, rest[0]), _over(rest[0], right))]
            case "exp" if 1 in self.signs.of(right):
                return [(op, node("log", right))]
            case "log" if not rest:
                return [(op, ONE if right is ZERO else node("exp", right))]
            case "log" if first:
                return [(self._turned(op, node("log", rest[0])), rest[0] ** right)]
            case "sqrt":
                return [(op, _times(right, right))]
            case "lambertw":
                lower = rest and literal(rest[0]) == -1
                return [(mirrored if lower else op, right * node("exp", right))]
            case "abs":
                return self._both_ways(inner, op, right)
            case "pow" if first:
                power = literal(rest[0])
                root = right ** (1 / power if power else 1 / rest[0]) if right is not ZERO else ZERO
                op = self._turned(op, rest[0])
                return (
                    self._both_ways(inner, op, root) if power and power % 2 == 0 else [(op, root)]
                )
            case "pow" if right is not ZERO:
                base = node("log", rest[0])
                return [(self._turned(op, base), node("log", right) / base)]
            case "floor" | "ceil" if op == "eq":
                down = left.op == "floor"
                return (
                    [("ge", right), ("lt", right + 1)]
                    if down
                    else [("gt", right - 1), ("le", right)]
                )
            case "min" | "max" if op in (
                "eq",
                *(("ge", "gt") if left.op == "min" else ("le", "lt")),
            ):
                return [(op, right)]
        raise _TooHard

    def _both_ways(self, inner: Term, op: str, size: Term) -> list[tuple[str, Term]]:
        above, below = (op, size), (MIRRORED[op], _minus(size))
        if op in ("le", "lt"):
            return [above, below]
        return [above if self._turned("gt", inner) == "gt" else below]

    def _collect(self, left: Term, op: str, right: Term, leaf: Term, depth: int) -> Bound:
        top, bottom = _ratio(node("add", left, _minus(right)), leaf)
        while top and top[-1] is ZERO:
            top.pop()
        if len(top) == 2 and (op == "eq" or bottom == [ONE]):
            return Bound(self._turned(op, top[1]), _over(_minus(top[0]), top[1]), depth + 3)
        if len(top) < 3 or op != "eq":
            raise _TooHard
        c, b, a = top
        root = node("sqrt", _plus(_times(b, b), _times(num(-4), a, c)))
        value = _over(_plus(_minus(b), root if self.toss() else -root), _times(num(2), a))
        return Bound("eq", value, depth + 6)
