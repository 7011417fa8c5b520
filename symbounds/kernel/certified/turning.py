"""What holds on each side of one exact point, where plain intervals cannot tell.

A number close to a threshold is not the threshold. A term is shown to change sign exactly at a
point by its exact value there and the sign of its slope beside it.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.digits import magnitude
from symbounds.kernel.certified.domains import is_proof
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, connect, enclose, holds
from symbounds.kernel.certified.slopes import smooth
from symbounds.kernel.certified.thresholds import Turn
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import CONNECTIVES, RELATIONS, Term, all_of, negate, node, num
from symbounds.kernel.verdict import Verdict

_NEAR_BITS = 200
_MOST_RANGES = 2000
Decide = Callable[[Problem, Budget], Verdict]  # a search, whose answer is checked


class _Unsettled(Exception):
    """A sign may change within the range."""


class Side:
    """The points beyond ``place``, up to ``end``; without an end, all that are near enough."""

    def __init__(self, x: Term, place: Term, direction: int, end: Fraction | None = None) -> None:
        self.x, self.place, self.direction, self.is_local = x, place, direction, end is None
        low, high = _around(place, 64)
        self.bits = 2 * _NEAR_BITS + abs(magnitude(high)) + _length(end)
        low, high = _around(place, self.bits)
        if end is None:
            step = min(abs(high) or 1, 1) * Fraction(1, 2**_NEAR_BITS)
            end = high + step if direction > 0 else low - step
        self.box = {x: Interval.between(min(low, end), max(high, end), self.bits)}

    def truth(self, formula: Term) -> bool | None:
        """The formula must itself say where its terms are defined, as from ``with_meaning``."""
        if formula.op in CONNECTIVES:
            return connect(formula.op, map(self.truth, formula.args))
        if not formula.free:
            return exact.truth(formula)
        plain = holds(formula, self.box, self.bits, where_defined=True)
        if plain is None and formula.op in RELATIONS:
            with suppress(_Unsettled):
                return self.compare(formula.with_args(map(self.piece, formula.args)))
        return plain

    def compare(self, relation: Term) -> bool | None:
        """For sides without kinks and jumps."""
        left, right = relation.args
        return exact.truth(node(relation.op, self.sign(left - right), 0))

    def trend(self, term: Term) -> int | None:
        """The sign of the term's slope."""
        with suppress(_Unsettled):
            return self.sign(self.slope(self.piece(term)))
        return None

    def piece(self, term: Term) -> Term:
        """The formula without kinks and jumps that the term is here."""
        if not term.free:
            return term
        args = [self.piece(a) for a in term.args]
        if term.args and (cases := OPERATORS[term.op].pieces):
            for relations, value in cases(*args):
                if all(map(self.compare, relations)):
                    return value
            raise _Unsettled
        if term.op in ("floor", "ceil"):
            return num(self.floor(args[0]) if term.op == "floor" else -self.floor(-args[0]))
        return term.with_args(args)

    def floor(self, term: Term) -> int:
        there = exact.rational(node("floor", substitute(term, {self.x: self.place})))
        for whole in () if there is None else (int(there), int(there) - 1):
            if self.sign(term - whole) >= 0 and self.sign(term - (whole + 1)) < 0:
                return whole
        raise _Unsettled

    def slope(self, term: Term) -> Term:
        found = smooth(term, self.x) if term.free else None
        if term.free and not (found and holds(found.needs, self.box, self.bits)):
            raise _Unsettled
        return found.slope if found else num(0)

    def sign(self, term: Term) -> int:
        """Of a term without kinks and jumps."""
        if term.free and (plain := self.range_sign(term)) is not None:
            return plain
        there = exact.sign(substitute(term, {self.x: self.place}))
        if there is None:
            raise _Unsettled
        slope = self.slope(term)
        if there and self.is_local:
            return there
        rise = self.range_sign(slope) if slope.free else exact.sign(slope)
        if rise is None or there * rise * self.direction < 0:
            raise _Unsettled
        return there or rise * self.direction

    def range_sign(self, term: Term) -> int | None:
        try:
            return enclose(term, self.box, self.bits).sign
        except MaybeUndefined:
            raise _Unsettled from None


def _length(value: Fraction | None) -> int:
    return 0 if value is None else value.denominator.bit_length()


def _around(place: Term, bits: int) -> tuple[Fraction, Fraction]:
    low, high = (place.value,) * 2 if place.op == "num" else exact.enclose(place, bits).fractions()
    if low is None or high is None:
        raise _Unsettled
    return low, high


def turn_against(turn: Turn, place: Term, budget: Budget, decide: Decide) -> int | None:
    """The sign of the place where it turns minus this one; None if that cannot be told."""
    formula, x = turn.formula, turn.x
    if not exact.truth(all_of([node("le", turn.low, place), node("le", place, turn.high)])):
        return None
    if turn.relation == "ge":
        return _last_failure(formula, x, place, turn.high, budget, decide)
    side = _last_failure(substitute(formula, {x: -x}), x, -place, -turn.low, budget, decide)
    return side and -side


def _last_failure(
    formula: Term, x: Term, place: Term, end: Fraction, budget: Budget, decide: Decide
) -> int | None:
    """Where the formula last fails as x rises to ``end``: -1 below ``place``, 0 at it, 1 above.

    ``place`` is a defined number that is at most ``end``. None if that cannot be told.
    """
    with suppress(_Unsettled):
        after = _holds_after(formula, x, place, end, budget.share(0.5))
        if after is None:
            between = Problem(formula, (node("lt", place, x), node("le", x, end)))
            after = is_proof(decide(between, budget.share(0.5)), between) or None
        if not after:
            return None if after is None else 1
        there = exact.truth(substitute(formula, {x: place}))
        before = there and Side(x, place, -1).truth(formula)
        if before is not None:
            return -1 if before else 0
        near = node("lt", place - Fraction(1, 2**_NEAR_BITS), x), node("lt", x, place)
        fails = Problem(negate(formula), near)
        return 0 if is_proof(decide(fails, budget.share(0.5)), fails) else None
    return None


def _holds_after(formula: Term, x: Term, place: Term, end: Fraction, budget: Budget) -> bool | None:
    if exact.sign(end - place) == 0:
        return True
    if not (just_after := Side(x, place, 1).truth(formula)):
        return just_after
    ranges = [(place, end)]
    for _ in range(_MOST_RANGES):
        if not (ranges and budget.left):
            break
        start, stop = ranges.pop()
        side = Side(x, start, 1, stop)
        if (truth := side.truth(formula)) is None:
            middle = _halfway(_around(start, side.bits)[1], stop)
            if not (truth := exact.truth(substitute(formula, {x: num(middle)}))):
                return truth
            ranges += [(start, middle), (num(middle), stop)]
        elif not truth:
            return False
    return None if ranges else True


def _halfway(low: Fraction, high: Fraction) -> Fraction:
    """A short fraction near the middle, and strictly inside."""
    if low >= high:
        raise _Unsettled
    unit = Fraction(2) ** (magnitude(high - low) - 4)
    return (low + high) / 2 // unit * unit


def is_least_at(
    objective: Term, domain: Term, x: Term, place: Term, ends: tuple[Fraction, Fraction]
) -> bool:
    """Whether an objective that is continuous between the ends is least there exactly at place."""
    inside = all_of([node("le", ends[0], place), node("le", place, ends[1]), domain])
    if not exact.truth(substitute(inside, {x: place})):
        return False
    with suppress(_Unsettled):
        ways = zip((-1, 1), ends, strict=True)
        sides = [Side(x, place, way, end) for way, end in ways if exact.sign(place - end) != 0]
        return all(s.truth(domain) is False or s.trend(objective) == s.direction for s in sides)
    return False
