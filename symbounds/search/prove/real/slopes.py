"""Moves that follow the gap along one variable: from an anchor, or between two ends."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from math import ceil
from typing import NamedTuple

from symbounds.kernel.analysis.rays import limit_of, towards_infinity
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.core import Goal, Inference
from symbounds.kernel.real.algebra import STRICT, gap, rearrange
from symbounds.kernel.real.calculus import concave, derivative, monotone, smoothness
from symbounds.kernel.real.logic import cases
from symbounds.kernel.real.products import Product, atom
from symbounds.kernel.terms import MIRRORED, ONE, ZERO, Term, all_of, node, num
from symbounds.search.floats import Array
from symbounds.search.prove.real.context import Context, Sum
from symbounds.search.prove.real.direct import directly, grade
from symbounds.search.prove.real.plans import Move, Plan, apply, step
from symbounds.search.prove.real.samples import Points, shares, subterms, variables
from symbounds.search.traits import ANTIDERIVATIVES, LEVELLING

_MOST_VARIABLES = 12


class _Curve(NamedTuple):
    """The gap over a positive scale, as a function of x."""

    x: Term
    scale: Product
    function: Term
    slope: Product


def _scales(context: Context, summands: Sum, x: Term) -> list[Product]:
    """Divisors that leave a logarithm, or what stands beside an exponential, on its own."""
    algebra = context.algebra
    bases = dict.fromkeys(base for part in summands for base, _ in part.powers if x in base.free)
    found = [Product(1)]
    for base in bases:
        is_alone = base in algebra.logs or base.op in ANTIDERIVATIVES
        if is_alone or (base is x and any(grade(b) == 2 for b in bases)):
            table = context.in_powers_of(summands, base)
            found.append(table[max(table)])
    groups = context.groups(summands, lambda base, _: base in algebra.exps and x in base.free)
    if 1 < len(groups) <= 4:
        for key, coefficient in groups.items():
            found += [algebra.times(coefficient, Product(1, key)), Product(1, key)]
    elif len(found) > 1:
        free = context.groups(summands, lambda base, _: base in algebra.logs and x in base.free)
        found += [free[()]] if () in free and len(free) > 2 else []
    varying = [Product(1, tuple(p for p in scale.powers if x in p[0].free)) for scale in found]
    return list(dict.fromkeys(varying))[:7]


def scaled(context: Context, summands: Sum, x: Term, scale: Product) -> Term:
    """The sum over the scale, with one summand for each logarithm or exponential."""
    algebra = context.algebra

    def grouped(picks: Callable[[Term], bool]) -> Term:
        groups = context.groups(summands, lambda base, _: picks(base))
        parts = [algebra.times(c, Product(1, key)) for key, c in groups.items()]
        return algebra.write_sum(context.quotient(part, scale) for part in parts)

    function = grouped(lambda base: x in base.free and grade(base) == 2)
    if any(term.op == "log" and x in term.free for term in subterms(function)):
        return function
    return min(function, grouped(lambda base: base is x), key=lambda term: term.size)


def between(points: Points, x: Term, low: Term, high: Term) -> Points:
    start = points.value(low)
    return points.moved(x, start + shares(points.count) * (points.value(high) - start))


def _region(
    context: Context, goal: Goal, curve: _Curve, segments: list[tuple[Term, Term]]
) -> list[Term]:
    """The facts about x that are easily seen to hold along the segments, and smoothness."""
    x, t = curve.x, fresh("t", goal.terms)
    region = smoothness(curve.function, x)
    along = [between(context.points, x, *segment) for segment in segments]
    for formula in goal.facts:
        if x in formula.free and formula.op != "fact" and not any(p.refute(formula) for p in along):
            moved = goal.to_show(substitute(formula, {x: t}))
            parts = [moved.assuming(node("lt", a, t), node("lt", t, b)) for a, b in segments]
            if all(directly(part, context.budget) for part in parts):
                region.append(formula)
    return region


def _over_scale(
    context: Context, goal: Goal, curve: _Curve, rule: Callable[[Goal], Inference]
) -> Plan:
    algebra = context.algebra
    claim = node("gt" if goal.claim.op in STRICT else "ge", curve.function, 0)
    if not curve.scale.powers and not any(t.op == "log" for t in claim.walk()):
        return step(rule(goal))
    inference = rearrange(goal, algebra, [(algebra.write(curve.scale), claim)])
    return step(inference, step(rule(inference.subgoals[0])))


def _from_anchor(
    context: Context, goal: Goal, curve: _Curve, anchor: Term, strictly: bool, is_root: bool
) -> Plan:
    x = curve.x
    direction = context.points.sign(x - anchor) or 0
    if (
        is_root
        and direction
        and not context.algebra.holds("ge" if direction > 0 else "le", x, anchor)
    ):
        direction = 0
    segments = [(anchor, x)] * (direction >= 0) + [(x, anchor)] * (direction <= 0)
    region = _region(context, goal, curve, segments)
    return _over_scale(
        context, goal, curve, lambda g: monotone(g, x, anchor, direction, region, strictly)
    )


def _start(context: Context, curve: _Curve, anchor: Term) -> int | None:
    """The function's sign at the anchor, as ``Points.sign`` gives it; None if it has no value."""
    points = context.points
    there = points.moved(curve.x, points.value(anchor), points.pair(anchor)[1])
    for need in smoothness(curve.function, curve.x, ends=True):
        truth = there.truth(need)
        if (truth < 0).any() or (need.op in ("gt", "ne") and not truth.any()):
            return None
    if there.mostly_finite(curve.function):
        return there.sign(curve.function)
    value = substitute(curve.function, {curve.x: anchor})  # 0*log(0) is nan in floats
    value = context.algebra.write(context.algebra.form(value))
    return points.sign(value) if points.mostly_finite(value) else None


def _anchored(context: Context, goal: Goal, curve: _Curve, hardness: float) -> Iterator[Move]:
    points, x = context.points, curve.x
    slope = context.algebra.write(curve.slope)
    roots = context.zeros(curve.slope, x)
    bounds = context.bounds(x)
    anchors = [*roots, *(bound.value for bound in bounds), ZERO, ONE]
    anchors += [y for y in variables(goal.claim) if y is not x]
    anchors += context.zeros(
        Product(1, tuple((b, 1) for b in context.algebra.logs if b in set(curve.function.walk()))),
        x,
    )
    for bound in bounds:  # the bounds of a bound
        if bound.value.op == "var":
            anchors += [b.value for b in context.bounds(bound.value) if b.side == bound.side]
    taken: list[Term] = []
    for anchor in dict.fromkeys(anchors):
        if x in anchor.free or not points.mostly_finite(anchor):
            continue
        away = points.signs(x - anchor)
        if (points.signs(slope) * away < 0).any():
            continue
        if any(points.sign(anchor - other) == 0 for other in taken):
            continue
        start = _start(context, curve, anchor)
        along = between(points, x, anchor, x)
        if start == 0 and x not in slope.free and curve.slope.number:
            continue  # that x is on the right side of the anchor would be the claim itself
        if start in (None, -1) or (along.signs(slope) * away < 0).any():
            continue
        if along.refute(all_of(smoothness(curve.function, x))):
            continue
        taken.append(anchor)
        guess = context.hardness(curve.slope)
        if start:
            guess = max(guess, hardness - 0.9 + 0.02 * anchor.size)
        cost = 0.35 + 0.05 * bool(curve.scale.powers)
        strict = goal.claim.op in STRICT
        make = partial(_from_anchor, context, goal, curve, anchor, is_root=anchor in roots)
        yield Move(cost, guess, partial(make, strictly=strict and not start))
        if strict and start:
            yield Move(cost + 0.6, guess, partial(make, strictly=True))


def _from_far(context: Context, goal: Goal, curve: _Curve) -> Iterator[Move]:
    """The gap falls towards its limit, at least once x is past the last turn."""
    algebra, points, x = context.algebra, context.points, curve.x
    # Without its exponentials, the slope keeps its sign where they underflow.
    kept = tuple(power for power in curve.slope.powers if power[0] not in algebra.exps)
    slope, guess = algebra.write(Product(curve.slope.number, kept)), context.hardness(curve.slope)
    for direction in (1, -1):
        if any(bound.side == -direction for bound in context.bounds(x)):
            continue
        limit = limit_of(curve.function, x, direction, goal.facts)
        if limit is None or not points.nonnegative(limit):
            continue
        against = points.signs(slope) * direction > 0
        if not against.any():
            strictly = goal.claim.op in STRICT and points.sign(limit) == 0
            yield Move(0.3, guess, partial(_to_infinity, context, goal, curve, direction, strictly))
            continue
        onward = "ge" if direction > 0 else "le"
        for cut in [*context.zeros(curve.slope, x), *_past(points, x, against, direction)]:
            far = points.truth(node(onward, x, cut)) > 0
            if far.any() and not (far & against).any():
                split = node(onward, x, cut), node(MIRRORED[onward], x, cut)
                yield Move(0.3, guess, partial(apply, cases, goal, *split))
                break


def _past(points: Points, x: Term, chosen: Array, direction: int) -> list[Term]:
    """A short number a little beyond the chosen points, unless they go on and on."""
    last = float((direction * points.value(x)[chosen]).max())
    return [num(direction * Fraction(ceil(4 * (last + abs(last) / 8)), 4))] if last < 30 else []


def _to_infinity(
    context: Context, goal: Goal, curve: _Curve, direction: int, strictly: bool
) -> Plan:
    x = curve.x
    region = smoothness(curve.function, x)
    for bound in context.bounds(x):
        if bound.side == direction:
            region.append(node("gt" if direction > 0 else "lt", x, bound.value))
    return _over_scale(
        context, goal, curve, lambda g: towards_infinity(g, x, direction, region, strictly)
    )


def _between_ends(context: Context, goal: Goal, curve: _Curve, hardness: float) -> Iterator[Move]:
    algebra, points, x = context.algebra, context.points, curve.x
    ends = [b for b in context.bounds(x) if b.side and _start(context, curve, b.value) in (0, 1)]
    pairs = [(a.value, b.value) for a in ends for b in ends if (a.side, b.side) == (1, -1)]
    odd = [base for base, power in curve.slope.powers if power == 1 and x in base.free]
    if not pairs or not odd:
        return
    main = max(odd, key=lambda base: base.size)
    others = context.quotient(curve.slope, atom(main))
    scales = [algebra.times(others, s) for s in _scales(context, algebra.expand(atom(main)), x)]
    for low, high in pairs[:2]:
        along = between(points, x, low, high)
        for product in dict.fromkeys([Product(1), *scales[:4]]):
            product = Product(1, tuple(p for p in product.powers if x in p[0].free))
            sign = along.sign(algebra.write(product))
            if not sign:
                continue
            scale = algebra.write(Product(sign, product.powers))
            bend = derivative(
                algebra.write(context.quotient(curve.slope, Product(sign, product.powers))), x
            )
            if along.sign(bend) in (0, -1):
                guess = max(context.hardness(algebra.form(bend)), hardness - 1.2)
                yield Move(0.45, guess, partial(_concave, context, goal, curve, low, high, scale))


def _concave(
    context: Context, goal: Goal, curve: _Curve, low: Term, high: Term, scale: Term
) -> Plan:
    region = _region(context, goal, curve, [(low, high)])
    return _over_scale(
        context, goal, curve, lambda g: concave(g, curve.x, low, high, region, scale)
    )


def _along(
    context: Context, goal: Goal, summands: Sum, x: Term, scale: Product, hardness: float
) -> Iterator[Move]:
    algebra, points = context.algebra, context.points
    for base, _ in scale.powers:
        if points.sign(base) is None:
            signs = [node(relation, base, 0) for relation in ("gt", "lt", "eq")]
            if base.size < 12:
                yield Move(0.9, hardness, partial(apply, cases, goal, *signs))
            return
        if not algebra.holds("ne", base):  # the normal form cannot divide by it yet
            relation = "lt" if points.sign(base) == -1 else "gt"
            signs = [node(relation, base, 0)]
            signs += [node("eq", base, 0)] if algebra.holds(relation[0] + "e", base) else []
            yield Move(0.5, hardness, partial(apply, cases, goal, *signs))
            return
    scale = Product(points.sign(algebra.write(scale)) or 1, scale.powers)
    function = scaled(context, summands, x, scale)
    slope = derivative(function, x)
    curve = _Curve(x, scale, function, algebra.form(slope))
    moves = list(_anchored(context, goal, curve, hardness))
    if any(term.op in LEVELLING and x in term.free for term in subterms(function)):
        moves += _from_far(context, goal, curve)
    yield from moves
    if not moves and points.sign(slope) is None:
        yield from _between_ends(context, goal, curve, hardness)


def by_derivative(context: Context, goal: Goal) -> Iterator[Move]:
    summands = context.summands(gap(goal.claim))
    hardness = context.hardness(context.algebra.form(gap(goal.claim)))
    if not context.points.count:
        return
    for x in variables(goal.claim)[:_MOST_VARIABLES]:
        for position, scale in enumerate(_scales(context, summands, x)):
            make = partial(_along, context, goal, summands, x, scale, hardness)
            yield Move(0.2 + 0.01 * position, hardness, make)
