"""Enclose the global minimum of a function of one real variable, by branch and bound."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import WHOLE, Interval, MaybeUndefined, enclose, holds
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, Term, conjuncts, node, num
from symbounds.kernel.verdict import Status
from symbounds.numerics.boxes import End, cut, simplest, span, with_meaning, with_signs
from symbounds.numerics.digits import Rounded, Rounding, bits_for, round_fraction, shared_digits
from symbounds.numerics.growth import LEAST_START, Tail
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.slopes import smooth
from symbounds.search.decide import decide

DIGITS = 45
_BITS = bits_for(2 * DIGITS + 20)  # near a minimum, heights differ by the square of the distance
_NARROW = Fraction(1, 10 ** (DIGITS + 3))
_FAR, _NEAR = 2**4096, Fraction(1, 2**500)
_MOST_BOXES = 4_000
_JUMPS = ("floor", "ceil")
Box = tuple[End, End]


def enclose_minimum(
    objective: Term, x: Term, assumptions: Sequence[Term], budget: Budget
) -> Minimum:
    """The place and the value are decimals, and the status is at best certified."""
    answer = Minimum(objective, (x,), tuple(assumptions))
    search = _Search(objective, x, with_meaning(assumptions, objective))
    left = search.run(budget)
    if search.best is None:
        if not left:
            return replace(answer, status="vacuous", reason=f"No {x} meets the conditions.")
        return replace(answer, reason=f"No {x} that meets the conditions was found.")
    near = [box for box in left if _is_narrow(box) and _close(box, search.best)]
    low = min([search.best, *(a for a, _ in near if a is not None)])
    high = max([search.best, *(b for _, b in near if b is not None)])
    low, high = _outward(low, "down"), _outward(high, "up")
    whole = Interval.between(low, high, _BITS)
    continuous = _is_continuous(objective)
    if not continuous and (found := _at_jump(answer, search.best, budget)):
        return found
    escapes = any(None in box for box in left) and (
        abs(search.best) > 2**60 or (abs(search.best) > 2**10 and not near)
    )
    is_closed = all(_is_closed(part, {x: whole}) for part in conjuncts(search.domain))
    if escapes or not (near and continuous and is_closed and _is_defined(objective, {x: whole})):
        return replace(answer, reason=_no_minimum(x, search.best, continuous, escapes))
    floor, _ = enclose(objective, {x: whole}, _BITS).fractions()
    ceiling = Interval(search.ceiling, search.ceiling).fractions()[1]
    if floor is None or ceiling is None:
        return replace(answer, reason="The least value is too large or too small to write down.")
    answer = replace(
        answer,
        place=(_decimal(low, high).term,),
        least=_decimal(floor, ceiling).term,
        is_decimal=True,
        ranges=(
            (low, high),
            (_outward(floor, "down"), _outward(ceiling, "up")),
        ),
    )
    others = [box for box in left if box not in near]
    if others:
        ends = dict.fromkeys(_text(end, side) for end, side in zip(others[0], "-+", strict=True))
        where = f"{'between' if len(ends) > 1 else 'near'} {' and '.join(ends)}"
        reason = f"This is the best point found, but one as good {where} is not ruled out."
        return replace(answer, reason=reason)
    reason = "No closed form was found; interval arithmetic encloses the global minimum."
    return replace(answer, status="certified", reason=reason)


def _is_continuous(term: Term) -> bool:
    return not any(part.op in _JUMPS and part.free for part in term.walk())


def _is_defined(term: Term, box: dict[Term, Interval]) -> bool:
    with suppress(MaybeUndefined):
        enclose(term, box, _BITS)
        return True
    return False


def _is_closed(condition: Term, box: dict[Term, Interval]) -> bool:
    """Whether the points of the box that meet it are a closed set, where a minimum is attained."""
    if holds(condition, box, _BITS):
        return True
    is_weak = condition.op in ("le", "ge") and _is_continuous(condition)
    return is_weak and all(_is_defined(side, box) for side in condition.args)


def _at_jump(answer: Minimum, best: Fraction, budget: Budget) -> Minimum | None:
    """Intervals cannot close in on a jump, but the kernel may prove a plain point beside it."""
    (x,), objective, facts = answer.variables, answer.objective, answer.assumptions
    place = num(best.limit_denominator(10_000))
    height = substitute(objective, {x: place})
    if not exact.truth(substitute(with_meaning(facts, objective), {x: place})):
        return None
    number = exact.rational(height)
    least = height if number is None else num(number)
    verdict = decide(Problem(node("ge", objective, least), facts), budget)
    if verdict.status != Status.PROVED:
        return None
    found = replace(answer, place=(place,), least=least, verdicts=(verdict,))
    return replace(found, status="proved", reason="The minimum is global.")


def prove_enclosure(answer: Minimum, budget: Budget) -> Minimum:
    """Ask the kernel to show that no point on either side beats that end of the enclosure."""
    if answer.ranges is None:
        return answer
    (x,), objective, facts = answer.variables, answer.objective, answer.assumptions
    whole = Interval.between(*answer.ranges[0], _BITS)
    if not holds(with_meaning(facts, objective), {x: whole}, _BITS):
        return answer  # an end that is out of range says nothing about the points beyond it
    verdicts = []
    for op, end in zip(("le", "ge"), map(num, answer.ranges[0]), strict=True):
        claim = node("ge", objective, substitute(objective, {x: end}))
        verdicts.append(decide(Problem(claim, (*facts, node(op, x, end))), budget.share(0.6)))
        if verdicts[-1].status != Status.PROVED:
            return answer
    reason = "No closed form was found; a global minimiser lies in the enclosure."
    return replace(answer, status="proved", reason=reason, verdicts=tuple(verdicts))


def _outward(value: Fraction, rounding: Rounding) -> Fraction:
    return round_fraction(value, DIGITS, rounding).fraction


def _decimal(low: Fraction, high: Fraction) -> Rounded:
    """As many digits as the two ends share."""
    return shared_digits(low, high, DIGITS - 3) or round_fraction(simplest(low, high), DIGITS)


def _text(end: End, side: str = "") -> str:
    return f"{side}infinity" if end is None else str(round_fraction(end, 6).term)


def _no_minimum(x: Term, best: Fraction, continuous: bool, escapes: bool) -> str:
    edge = "0" if abs(best) < 2**-400 else _text(None if escapes else best, "+-"[best < 0])
    if not continuous:
        return f"The objective jumps, so no minimum was certified; the best {x} is near {edge}."
    return (
        f"No minimum was found: the least values seen lie towards {x} = {edge}. "
        f"Is a condition on {x} missing?"
    )


def _is_narrow(box: Box) -> bool:
    low, high = box
    return low is not None and high is not None and high - low <= _NARROW * max(-low, high, _NEAR)


def _close(box: Box, point: Fraction) -> bool:
    return box[0] is not None and abs(box[0] - point) <= 100 * _NARROW * max(abs(point), _NEAR)


class _Search:
    def __init__(self, objective: Term, x: Term, domain: Term) -> None:
        self.objective, self.x, self.domain = objective, x, domain
        self.excludes_zero = holds(domain, {x: Interval.point(0)}) is False
        self.best: Fraction | None = None
        self.ceiling = WHOLE.high  # the objective at ``best`` is at most this
        self.signed = with_signs(objective)
        self.smooth = smooth(objective, [x])
        self.slope = self.smooth and smooth(self.smooth.slopes[0], [x])

    def run(self, budget: Budget) -> list[Box]:
        """The boxes that may hold a point as good as the best."""
        low, high = span(conjuncts(self.domain), self.x)
        if low is not None and high is not None and low > high:
            return []
        order, kept = count(), []
        queue = [(0, WHOLE.low, next(order), (low, high))]
        for _ in range(_MOST_BOXES):
            if not queue or not budget.left:
                break
            depth, floor, _, box = heapq.heappop(queue)
            if floor > self.ceiling:
                continue
            if _is_narrow(box) or any(end and abs(end) > _FAR for end in box):
                kept.append((floor, box))
                continue
            middle = cut(*box)
            self.visit(middle)
            for half in ((box[0], middle), (middle, box[1])):
                if (found := self.examine(half)) is not None:
                    heapq.heappush(queue, (depth + 1, found[0], next(order), found[1]))
        kept += [(floor, box) for _, floor, _, box in queue]
        return [box for floor, box in kept if not floor > self.ceiling]

    def visit(self, point: Fraction) -> None:
        box = {self.x: Interval.point(point, _BITS)}
        with suppress(MaybeUndefined):
            if holds(self.domain, box, _BITS):
                height = enclose(self.objective, box, _BITS).high
                if height < self.ceiling:
                    self.best, self.ceiling = point, height

    def examine(self, ends: Box) -> tuple[object, Box] | None:
        """A floor for the objective, and the part of the box where it can be least."""
        box = {self.x: Interval.between(*ends, _BITS)}
        inside = holds(self.domain, box, _BITS)
        if inside is False or (inside is None and self.is_outside(box)):
            return None
        if inside and ends[0] != ends[1]:
            sign = self.trend(ends, box)
            end = ends[sign < 0] if sign else None
            if end is not None:
                self.visit(end)
                return self.examine((end, end))
        try:
            floor = enclose(self.signed, box, _BITS, where_defined=True).low
        except MaybeUndefined:
            return None
        return max(floor, self.range(self.objective, ends, everywhere=False).low), ends

    def is_outside(self, box: dict[Term, Interval]) -> bool:
        """Whether a condition fails wherever it is defined, as log(x) >= 0 does next to 0."""
        parts = [part for part in conjuncts(self.domain) if part.op in RELATIONS]
        return any(holds(part, box, _BITS, where_defined=True) is False for part in parts)

    def trend(self, ends: Box, box: dict[Term, Interval]) -> int | None:
        """The sign of the derivative, if it has one on all of the box."""
        if not (self.smooth and self.slope and holds(self.smooth.needs, box, _BITS)):
            return None
        (low, high), sign = ends, self.range(self.slope.term, ends, everywhere=True).sign
        if sign or low is None or high is None:
            return sign
        closer = self.slope.enclose(box, {self.x: (low + high) / 2}, _BITS)
        return closer.sign if closer else None

    def range(self, term: Term, ends: Box, everywhere: bool) -> Interval:
        """From the term's growth, if the box reaches infinity or zero; 0 itself may be left out
        unless the answer is wanted ``everywhere``, or 0 is in the domain."""
        (low, high), x = ends, self.x
        if everywhere:
            with suppress(MaybeUndefined):
                plain = enclose(term, {x: Interval.between(low, high, _BITS)}, _BITS)
                if plain.sign or None not in ends:
                    return plain
        if high is not None and high <= 0:
            term, low, high = substitute(term, {x: -x}), -high, None if low is None else -low
        start = int(low) if high is None and low else 0
        if low == 0 and high and not everywhere and self.excludes_zero:
            term, start = substitute(term, {x: 1 / x}), int(1 / high)
        with suppress(MaybeUndefined):
            if start >= LEAST_START:
                return Tail(x, start).enclose(term)
        return WHOLE
