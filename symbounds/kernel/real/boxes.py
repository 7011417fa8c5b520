"""Proofs by computing with intervals."""

from collections.abc import Mapping
from fractions import Fraction

from symbounds.budget import Budget
from symbounds.kernel.binding import fresh
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose, holds
from symbounds.kernel.certified.taylor import analytic_parts, taylor_range
from symbounds.kernel.certified.unrolling import Obstacle, unrolled
from symbounds.kernel.core import Goal, Reduction, Refusal, real_rule, rule
from symbounds.kernel.defined import conditions
from symbounds.kernel.real.algebra import ORDER, gap
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.terms import ZERO, Term, all_of, node

Box = Mapping[Term, tuple[Fraction, Fraction]]


@real_rule
def compute(goal: Goal) -> Reduction:
    """The claim has no variable, and is true."""
    if goal.claim.free or exact.truth(goal.claim) is not True:
        raise Refusal("it cannot be shown by computing")
    return Reduction()


@rule
def write_out(goal: Goal) -> Reduction:
    """The claim with its known sums and products written out, or put as binomial tails."""
    try:
        written = unrolled(goal.claim)
    except Obstacle:
        raise Refusal("the claim cannot be written in real variables") from None
    needs = [need.formula for need in conditions(written)]
    return Reduction([goal.to_show(formula) for formula in (written, *needs)])


def _intervals(box: Box) -> dict[Term, Interval]:
    return {x: Interval.between(*ends) for x, ends in box.items()}


def _by_mean_value(claim: Term, box: Box) -> bool:
    """The gap is its value at one point of the box, plus slopes times steps from there."""
    function, wide = gap(claim), _intervals(box)
    try:
        slopes = {x: enclose(derivative(function, x), wide) for x in box}
        if not holds(all_of(need for x in box for need in smoothness(function, x)), wide):
            return False
        centre = {
            x: low if slopes[x].low >= 0 else high if slopes[x].high <= 0 else (low + high) / 2
            for x, (low, high) in box.items()
        }
        total = fresh("value", [])
        parts = {total: enclose(function, {x: Interval.point(at) for x, at in centre.items()})}
    except (MaybeUndefined, Refusal):
        return False
    for x, (low, high) in box.items():
        slope = fresh("slope", parts)
        parts[slope] = slopes[x]
        step = fresh("step", parts)
        parts[step] = Interval.between(low - centre[x], high - centre[x])
        total += slope * step
    return bool(holds(node("gt" if claim.op in ("lt", "gt") else "ge", total, ZERO), parts))


def _by_taylor(claim: Term, box: Box) -> bool:
    if len(box) != 1:
        return False
    [(x, ends)], function = box.items(), gap(claim)
    try:
        parts = {part: taylor_range(part, x, *ends) for part in analytic_parts(function)}
    except MaybeUndefined:
        return False
    sign = node("gt" if claim.op in ("lt", "gt") else "ge", function, ZERO)
    return bool(holds(sign, parts | _intervals(box)))


def in_box(goal: Goal, box: Box) -> list[Goal]:
    """That the variables of the claim lie in it."""
    if set(box) != goal.claim.free or not box or any(low >= high for low, high in box.values()):
        raise Refusal("the box must give each variable of the claim a proper interval")
    ends = [(node("le", low, x), node("le", x, high)) for x, (low, high) in box.items()]
    return [goal.to_show(end) for pair in ends for end in pair]


@real_rule
def subdivide(goal: Goal, box: Box, most: int, budget: Budget) -> Reduction:
    """The variables lie in a box, and on each piece of it the claim holds or a fact fails."""
    claim, facts = goal.claim, all_of(goal.facts)
    subgoals = in_box(goal, box)
    pending, pieces = [dict(box)], 0
    while pending:
        budget.check()
        piece = pending.pop()
        wide = _intervals(piece)
        verdict = holds(facts, wide) is False or holds(claim, wide)
        if verdict is None and claim.op in ORDER:
            verdict = _by_mean_value(claim, piece) or _by_taylor(claim, piece)
        if verdict:
            pieces += 1
            continue
        if pieces + len(pending) >= most or len(pending) > 60:
            raise Refusal("the intervals stay too wide")
        x = max(piece, key=lambda y: (piece[y][1] - piece[y][0]) / (box[y][1] - box[y][0]))
        low, high = piece[x]
        pending += [{**piece, x: (low, (low + high) / 2)}, {**piece, x: ((low + high) / 2, high)}]
    return Reduction(subgoals, arguments=(box, pieces, None))
