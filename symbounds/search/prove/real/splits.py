"""Moves that split the domain: at kinks, at signs, and into pieces for interval arithmetic."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import floor

import numpy as np

from symbounds.kernel.certified.intervals import Interval, holds
from symbounds.kernel.core import Goal
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.real.algebra import ORDER, STRICT, gap
from symbounds.kernel.real.bernstein import bernstein, relations_of
from symbounds.kernel.real.boxes import subdivide
from symbounds.kernel.real.calculus import derivative
from symbounds.kernel.real.logic import cases, contrapose, have, replace, replaced
from symbounds.kernel.real.signs import is_whole
from symbounds.kernel.terms import (
    MIRRORED,
    ONE,
    PI,
    ZERO,
    Term,
    all_of,
    any_of,
    fact,
    literal,
    negate,
    node,
    num,
)
from symbounds.search.prove.real.boxed import Range, bounded, ranges_of
from symbounds.search.prove.real.context import Context, context_of, difficulty
from symbounds.search.prove.real.direct import ask, directly, grade
from symbounds.search.prove.real.plans import Move, Open, Plan, apply, step
from symbounds.search.prove.real.samples import Points, subterms, variables
from symbounds.search.prove.real.tidy import from_formulas
from symbounds.search.traits import BY_CASES, PIECEWISE, ROUNDINGS, WAVES

_NICE = ("0", "1", "1/2", "-1", "2", "-1/2", "1/3", "1/4", "3", "4")
_TURNS = [Fraction(sign, k) for k in (1, 2, 4, 3, 6) for sign in (1, -1)]
_REMAINDER_WORK, _MOST_BOXES, _MOST_DOUBLINGS = 100_000, 5_000, 8


def _kink(context: Context, term: Term) -> tuple[Term, ...]:
    """The cases in each of which the normal form can look inside this term."""
    algebra, args = context.algebra, term.args
    if not term.free or not any(base.op == term.op for base, _ in algebra.form(term).powers):
        return ()
    if pieces := OPERATORS[term.op].pieces:
        for side in (side for sides, _ in pieces(*args) for side in sides):
            if not any(algebra.holds(op, *side.args) for op in (side.op, MIRRORED[side.op])):
                return side, negate(side)
    if branches := OPERATORS[term.op].cases:
        return _undecided(context, next(iter(branches(*args)))[0])
    if term.op == "pow" and literal(args[1]) is None:
        operand = args[1] if algebra.holds("eq", args[0]) else args[0]
    elif term.op == "div" and not algebra.holds("ne", args[1]):
        operand = args[1]
    elif term.op in ("log", "sqrt") and algebra.form(term).powers[0][0] not in algebra.logs:
        operand = args[0]
    else:
        return ()
    if any(algebra.holds(relation, operand) for relation in ("gt", "lt", "eq")):
        return ()
    possible = {"gt": "le", "lt": "ge", "eq": "ne"}
    return tuple(
        node(r, operand, 0) for r, other in possible.items() if not algebra.holds(other, operand)
    )


def _undecided(context: Context, conditions: Sequence[Term]) -> tuple[Term, ...]:
    """The first condition that may fail, and what holds then."""
    is_known = context.algebra.holds
    for side in conditions:
        if not any(is_known(way.op, *way.args) for way in (side, negate(side))):
            is_edge = side.op in STRICT and is_known(side.op[0] + "e", *side.args)
            return side, node("eq", *side.args) if is_edge else negate(side)
    return ()


def into_cases(context: Context, goal: Goal) -> Plan | None:
    """Little is known of a binomial, or of kl, until it is known which of its cases applies."""
    for term in subterms(goal.claim):
        if term.op in BY_CASES and (split := _kink(context, term)):
            return apply(cases, goal, *split)
    return None


def at_kinks(context: Context, goal: Goal) -> Iterator[Move]:
    hardness = context.hardness(context.algebra.form(gap(goal.claim)))
    for cost, formula in ((0.05, goal.claim), (0.7, all_of(goal.facts))):
        for term in formula.walk():
            if term.op in (*PIECEWISE, *BY_CASES, "pow", "div", "log", "sqrt") and (
                split := _kink(context, term)
            ):
                yield Move(cost, 0.7 * hardness, partial(apply, cases, goal, *split))
                break
    for term in subterms(goal.claim):
        if term.op in ("min", "max") and len(term.args) <= 4:
            either = any_of(replaced(goal.claim, term, part) for part in term.args)
            both = all_of(either.args)
            if not context.points.refute(both):
                yield Move(0.0, 0.6 * hardness, partial(from_formulas, goal, context.budget, both))
            elif not context.points.refute(either):
                yield Move(
                    0.1, 0.7 * hardness, partial(from_formulas, goal, context.budget, either)
                )
    for formula in goal.facts:
        if formula.op == "or":
            rest = Goal(tuple(f for f in goal.facts if f is not formula), goal.claim)
            plans = [Open(rest.assuming(part)) for part in formula.args]
            yield Move(0.4, hardness, partial(step, cases(goal, *formula.args), *plans))
        elif formula.op == "ne" and context.points.sign(formula.args[0] - formula.args[1]) is None:
            yield Move(
                0.7,
                hardness,
                partial(apply, cases, goal, *(Term(r, formula.args) for r in ("lt", "gt"))),
            )


def at_signs(context: Context, goal: Goal) -> Iterator[Move]:
    """Splits with no particular cause: signs of coefficients and variables, small integers."""
    algebra, points = context.algebra, context.points
    summands = context.summands(gap(goal.claim))
    hardness = context.hardness(algebra.form(gap(goal.claim)))
    names = variables(goal.claim)
    groups = context.groups(summands, lambda base, _: grade(base) == 2)
    terms = [(0.0, base, ZERO) for c in groups.values() for base, _ in c.powers if base.size < 12]
    terms += [
        (0.1, t.args[0], ONE if t.op == "log" else ZERO)
        for t in subterms(goal.claim)
        if t.op in ("log", "exp") and t.size < 8
    ]
    terms += [(0.2, x, level) for x in names for level in (ZERO, ONE)]
    terms += [(0.3, x, y) for x, y in combinations(names[:6], 2)]
    seen: set[bytes] = set()
    for cost, left, right in terms:
        pattern = points.signs(left - right)
        if points.sign(left - right) is None and pattern.tobytes() not in seen and len(seen) < 10:
            seen |= {pattern.tobytes(), (0 - pattern).tobytes()}
            split = node("ge", left, right)
            yield Move(1.0 + cost, hardness, partial(apply, cases, goal, split, negate(split)))


def at_small_integers(context: Context, goal: Goal) -> Iterator[Move]:
    """Where a claim needs its integers, take out the least value; sharpen strict bounds too."""
    hardness = context.hardness(context.algebra.form(gap(goal.claim)))
    for x in variables(goal.claim):
        if fact("integer", x) in goal.facts and context.points.count:
            least = int(context.points.value(x).min())
            if context.algebra.holds("ge", x, num(least)):
                real = context_of(
                    Goal(tuple(f for f in goal.facts if f.op != "fact"), goal.claim), context.budget
                )
                cost = -0.1 if real.points.refute(goal.claim) else 0.9
                split = (node("eq", x, least), node("ge", x, least + 1))
                yield Move(cost, hardness, partial(apply, cases, goal, *split))


def by_remainder(context: Context, goal: Goal) -> Iterator[Move]:
    """Where an integer is divided by a small one and rounded, take each remainder in turn."""
    rounded = [term for term in subterms(goal.claim) if term.op in ROUNDINGS]
    for ratio in dict.fromkeys(term.args[0] for term in rounded):
        count = literal(ratio.args[1]) if ratio.op == "div" else None
        if count in (2, 3, 4) and is_whole(ratio.args[0], goal.facts):
            yield Move(0.1, 0.5, partial(_each_remainder, context, goal, ratio, int(count or 0)))


def _each_remainder(context: Context, goal: Goal, ratio: Term, count: int) -> Plan | None:
    low, high = node("floor", ratio), node("ceil", ratio)
    options = [node("eq", ratio.args[0], count * low + k) for k in range(count)]
    split = cases(goal, *options)
    whole = tuple(formula for formula in goal.facts if formula.op == "fact")
    covered = ask(Goal(whole, any_of(options)), "integers", _REMAINDER_WORK, context.budget)
    plans = []
    for k, case in enumerate(split.subgoals[:count]):
        first = replace(case, high, low + int(k > 0))
        second = replace(first.subgoals[1], low, ratio - Fraction(k, count))
        plans.append(step(first, None, step(second)))
    return covered and step(split, *plans, covered)


def by_contraposition(context: Context, goal: Goal) -> Iterator[Move]:
    for known in context.known:
        if known.source.free & goal.claim.free and grade(known.source) and len(known.summands) > 1:
            guess = max(
                difficulty(gap(known.formula)),
                context.hardness(context.algebra.form(gap(goal.claim))),
            )
            yield Move(0.5, guess, partial(apply, contrapose, goal, known.source))


def by_intervals(context: Context, goal: Goal) -> Iterator[Move]:
    names = variables(goal.claim)
    if not 1 <= len(names) <= 3 or goal.claim.op not in ORDER:
        return
    hardness = context.hardness(context.algebra.form(gap(goal.claim)))
    ranges = ranges_of(context, names)
    box = bounded(ranges)
    cuts = list(_cuts(context, goal, names[0], ranges[names[0]])) if len(names) == 1 else []
    if len(names) == 1 and (angle := _touching_angle(context, goal, names[0])):
        split = node("le", names[0], angle), node("ge", names[0], angle)
        yield Move(0.4, hardness - 0.1, partial(apply, cases, goal, *split))
    for position, cut in enumerate(cuts):
        split = node("le", names[0], cut), node("ge", names[0], cut)
        yield Move(0.5 + 0.3 * position, hardness - 0.1, partial(apply, cases, goal, *split))
    if len(box) == len(names) and _has_room(goal, box):
        make = partial(subdivide, goal, box, budget=context.budget)
        yield Move(0.1 if len(names) == 1 else 0.6, hardness, lambda: step(make(most=60)))
        yield Move(0.8 if len(names) == 1 else 1.8, hardness, lambda: step(make(most=600)))


def by_bernstein(context: Context, goal: Goal) -> Plan | None:
    """For polynomials in more variables than plain intervals can take."""
    names = variables(goal.claim)
    if len(names) < 3 or not _is_polynomial(goal.claim):
        return None
    box = bounded(ranges_of(context, names))
    if len(box) < len(names):
        return None
    used = [f for f in goal.facts if len(f.free) > 1 and f.free <= set(box) and _is_polynomial(f)]
    return step(bernstein(goal, box, used, _MOST_BOXES, context.budget))


def _is_polynomial(formula: Term) -> bool:
    def is_plain(term: Term) -> bool:
        if term.op in ("pow", "div"):
            last = literal(term.args[1])
            return last is not None and (term.op == "div" or (last > 0 and last.denominator == 1))
        return term.op in ("num", "var", "add", "mul", "neg")

    relations = relations_of(formula)
    return all(r.op in ORDER and all(map(is_plain, subterms(*r.args))) for r in relations)


def _has_room(goal: Goal, box: dict[Term, tuple[Fraction, Fraction]]) -> bool:
    """Whether the gap stays clear of zero on a grid, without which intervals cannot succeed."""
    count = (0, 241, 25, 9)[len(box)]
    axes = np.meshgrid(*[np.linspace(float(a), float(b), count) for a, b in box.values()])
    grid = Points({x: (a.ravel(), 0.0) for x, a in zip(box, axes, strict=True)}, axes[0].size)
    return bool(((grid.signs(gap(goal.claim)) > 0) | (grid.truth(all_of(goal.facts)) < 0)).all())


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """A number from low to high that is short to write."""
    denominator = 1
    while Fraction(floor(high * denominator), denominator) < low:
        denominator *= 2
    middle = Fraction(round((low + high) / 2 * denominator), denominator)
    return middle if low <= middle <= high else Fraction(floor(high * denominator), denominator)


def _touching_angle(context: Context, goal: Goal, x: Term) -> Term | None:
    """A simple multiple of pi, inside the range of x, at which the two sides meet."""
    if not any(term.op in WAVES and x in term.free for term in subterms(goal.claim)):
        return None
    angles = np.array([float(share) * np.pi for share in _TURNS])
    signs = Points({x: (angles, np.abs(angles) * 1e-15)}, len(angles)).signs(gap(goal.claim))
    for share, sign in zip(_TURNS, signs, strict=True):
        angle = PI if share == 1 else num(share) * PI
        if sign == 0 and context.points.sign(x - angle) is None:
            return angle
    return None


def _cuts(context: Context, goal: Goal, x: Term, ends: Range) -> Iterator[Fraction]:
    """Where to cut a line so that each piece has at most one end at which intervals fail."""
    function, (low, high) = gap(goal.claim), ends

    def line(values: object) -> Points:
        array = np.asarray(values, dtype=float)
        return Points({x: (array, np.abs(array) * 1e-16)}, len(array))

    def inside(value: Fraction) -> bool:
        return (low is None or low < value) and (high is None or value < high)

    nice = [v for v in map(Fraction, _NICE) if inside(v)]
    touching = [v for v, s in zip(nice, line(nice).signs(function), strict=True) if s == 0]
    if touching or (low is None and high is None):
        yield touching[0] if touching else Fraction(0)
        return
    slope = derivative(function, x)
    ratios = 2.0 ** np.arange(-12, 24, 0.25)
    for end, other, sign in ((low, high, 1), (high, low, -1)):
        if end is not None and line([_meant(end)]).signs(function)[0] > 0:
            continue
        if end is None:
            assert other is not None
            if (far := _past_the_waves(goal.claim, x, other, -sign)) is not None:
                yield far
                continue
            values = (float(other) - sign * ratios)[::-1]
        else:
            reach = ratios if other is None else float(abs(other - end)) * ratios / (1 + ratios)
            values = float(end) + sign * reach
        signs = line(values).signs(slope)
        sure = np.flatnonzero(signs)
        turns = sure[signs[sure] != signs[sure[0]]] if len(sure) else sure
        if len(turns) and turns[0] >= 5:
            a, b = sorted(map(Fraction, (values[turns[0] - 5], values[turns[0] - 2])))
            yield _simplest(a, b)
        elif inside(Fraction(1)) and end is None:
            yield Fraction(1)


def _meant(end: Fraction) -> float:
    """The end of a range may be a multiple of pi, rounded outward."""
    near = (float(share) * np.pi for share in _TURNS)
    is_rounded = end.denominator.bit_count() == 1
    return next((a for a in near if is_rounded and abs(a - end) < 1e-3), float(end))


def _past_the_waves(claim: Term, x: Term, start: Fraction, direction: int) -> Fraction | None:
    """A slope that waves never stops turning, but far enough out the size of a wave is enough."""
    if any(term.op in WAVES and x in term.free for term in subterms(claim)):
        for k in range(_MOST_DOUBLINGS):
            cut = Fraction(round(start) + direction * 2**k)
            beyond = Interval.between(cut, None) if direction > 0 else Interval.between(None, cut)
            if holds(claim, {x: beyond}):
                return cut
    return None


def past_rounding(context: Context, goal: Goal) -> Plan | None:
    """Weaken a fact with a floor or a ceiling to one without, where the claim has none."""
    own = set(subterms(goal.claim))
    for formula in goal.facts:
        for term in formula.walk() if formula.op in ORDER else ():
            if term.op in ROUNDINGS and term not in own:
                inner = term.args[0]
                for value in (inner, inner - 1 if term.op == "floor" else inner + 1):
                    weaker = replaced(formula, term, value)
                    if theorem := directly(goal.to_show(weaker), context.budget):
                        rest = Goal(tuple(f for f in goal.facts if f is not formula), goal.claim)
                        return step(have(goal, weaker), theorem, Open(rest.assuming(weaker)))
    return None
