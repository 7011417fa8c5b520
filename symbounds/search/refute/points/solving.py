"""Solve a relation for one variable. A wrong or partial answer only wastes samples."""

from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from itertools import zip_longest
from math import prod
from typing import NamedTuple

from symbounds.kernel.finite.values import reduced
from symbounds.kernel.terms import (
    MIRRORED,
    ONE,
    ZERO,
    Term,
    add_all,
    literal,
    mul_all,
    node,
    num,
    var,
)
from symbounds.search.refute.points.algebra import Signs
from symbounds.search.traits import signs_at

Polynomial = list[Term]  # coefficients, from the constant one up


class Bound(NamedTuple):
    op: str  # how the variable stands to the term: gt, ge, lt, le or eq
    term: Term
    depth: int  # how many operations were undone


def _times(*factors: Term) -> Term:
    values = [literal(factor) for factor in factors]
    size = prod(reduced(v) for v in values if v is not None)
    rest = [factor for factor, v in zip(factors, values, strict=True) if v is None]
    return ZERO if not size else mul_all(rest if size == 1 else [num(size), *rest])


def _plus(*parts: Term) -> Term:
    values = [literal(part) for part in parts]
    size = sum(reduced(v) for v in values if v is not None)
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


@lru_cache(maxsize=4096)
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


def _line(term: Term, leaf: Term) -> tuple[Term, Term]:
    """The intercept and the slope of a term that is linear in the leaf."""
    top, bottom = _ratio(term, leaf)
    if len(top) > 2 or bottom != [ONE]:
        raise _TooHard
    return top[0], top[1] if top[1:] else ZERO


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if term is old or term.size <= old.size:
        return new if term is old else term
    return term.with_args([_replaced(a, old, new) for a in term.args])


class Solver:
    """Turns a relation into bounds on one variable. ``toss`` picks any sign that is open."""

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
            case _ if right is ZERO and all(signs_at(left, s) == {s} for s in (-1, 0, 1)):
                return [(op, ZERO)]
        raise _TooHard

    def _both_ways(self, inner: Term, op: str, size: Term) -> list[tuple[str, Term]]:
        above, below = (op, size), (MIRRORED[op], _minus(size))
        if op in ("le", "lt"):
            return [above, below]
        return [above if self._turned("gt", inner) == "gt" else below]

    def _collect(self, left: Term, op: str, right: Term, leaf: Term, depth: int) -> Bound:
        gap = node("add", left, _minus(right))
        curves = [part for part in gap.walk() if part.op in ("exp", "log") and leaf in part.free]
        if len(curves) == 1 and op == "eq":
            return Bound(op, self._by_lambert(gap, curves[0], leaf), depth + 9)
        top, bottom = _ratio(gap, leaf)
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

    def _by_lambert(self, gap: Term, curve: Term, leaf: Term) -> Term:
        """A root of a + b*x + c*u + d*x*u, where u is log(x) or exp(k*x + m)."""
        stand_in = var("the curve")
        without, slope = _line(_replaced(gap, curve, stand_in), stand_in)
        (a, b), (c, d), (m, k) = (_line(part, leaf) for part in (without, slope, curve.args[0]))
        branch = 0 if self.toss() else -1
        is_sum, is_product = d is ZERO and ZERO not in (b, c), b is c is ZERO and d is not ZERO
        if curve.op == "exp" and is_sum:
            return -(a / b) - node("lambertw", k * c / b * node("exp", m - k * a / b), branch) / k
        if curve.op == "exp" and is_product:
            return node("lambertw", -a * k * node("exp", -m) / d, branch) / k
        if curve.args == (leaf,) and is_sum:
            return c / b * node("lambertw", b / c * node("exp", -a / c), branch)
        if curve.args == (leaf,) and is_product:
            return node("exp", node("lambertw", -a / d, branch))
        raise _TooHard
