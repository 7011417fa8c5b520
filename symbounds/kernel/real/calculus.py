"""The mean value theorem, in two forms.

Each follows one variable along a segment. Nothing that is assumed of the variable
is taken to hold on the segment unless it is shown there, so an integer stays no integer between
its values and a gap in the domain stays a gap.
"""

from collections.abc import Sequence
from functools import lru_cache

from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.core import Goal, Reduction, Refusal, real_rule
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.operators.entry import Derivative
from symbounds.kernel.real.algebra import ORDER, gap
from symbounds.kernel.terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    literal,
    mul_all,
    node,
)


@lru_cache(maxsize=50_000)
def derivative(term: Term, x: Term, guess: Derivative | None = None) -> Term:
    """The derivative in x, wherever ``smoothness`` holds.

    An operator with none in the table is refused, unless a search passes its own ``guess``.
    """
    if x not in term.free:
        return ZERO
    if term is x:
        return ONE
    entry = OPERATORS.get(term.op)
    formula = entry.derivative if entry and entry.derivative else guess
    if formula is None:
        raise Refusal(f"{term} may have no derivative in {x}")
    return formula(term, [derivative(part, x, guess) for part in term.args])


def _vanishes_with(term: Term, u: Term) -> bool:
    is_power = term.op == "sqrt" or (term.op == "pow" and (literal(term.args[1]) or 0) > 0)
    return term is u or (is_power and term.args[0] is u)


def smoothness(term: Term, x: Term, ends: bool = False) -> list[Term]:
    """What makes the term differentiable in x; with ``ends``, just continuous."""
    if x not in term.free or term is x:
        return []
    op, args = term.op, term.args
    if ends and op == "mul":
        # u*log(u) tends to 0, which is its value at u = 0 whatever log(0) is; so with powers of u.
        logs = [
            part for part in args if part.op == "log" and len(part.args) == 1 and x in part.free
        ]
        if len(logs) == 1 and any(_vanishes_with(part, logs[0].args[0]) for part in args):
            rest = mul_all(part for part in args if part is not logs[0])
            return [node("ge", logs[0].args[0], 0), *smoothness(rest, x, ends)]
    needs = [need for part in args for need in smoothness(part, x, ends)]
    if op != "div" or x in args[1].free:  # x/0 is 0, so a fixed divisor needs nothing
        entry = OPERATORS.get(op)
        conditions = entry and (entry.continuous if ends else entry.differentiable)
        needs += conditions(*args) if conditions else [FALSE]
    return list(dict.fromkeys(needs))


def moving_gap(goal: Goal, x: Term, *points: Term) -> Term:
    if goal.claim.op not in ORDER or x.op != "var":
        raise Refusal("the rule is for an inequality and a variable")
    if any(x in point.free or point.is_formula for point in points):
        raise Refusal(f"an end of the segment must be a value that does not depend on {x}")
    return gap(goal.claim)


def _segment(
    goal: Goal, x: Term, low: Term, high: Term, function: Term, inside: Sequence[Term]
) -> list[Goal]:
    """The function is continuous from low to high; between, it is smooth and ``inside`` holds."""
    t = fresh("t", [*goal.terms, low, high, *inside])
    closed = goal.assuming(node("lt", low, high), node("le", low, t), node("le", t, high))
    between = goal.assuming(node("lt", low, t), node("lt", t, high))
    at_ends = smoothness(function, x, ends=True)
    within = [need for need in (*smoothness(function, x), *inside) if need not in at_ends]
    return [
        context.to_show(substitute(need, {x: t}))
        for context, needs in ((closed, at_ends), (between, within))
        for need in dict.fromkeys(needs)
    ]


def elsewhere(goal: Goal, x: Term, claim: Term, *known: Term) -> Goal:
    """A goal about another value of x, of which only ``known`` is assumed."""
    return Goal(tuple(f for f in goal.facts if x not in f.free), claim).assuming(*known)


@real_rule
def monotone(
    goal: Goal, x: Term, anchor: Term, direction: int, region: Sequence[Term], strictly: bool
) -> Reduction:
    """The claim holds at x = anchor, and its gap grows as x moves away.

    x lies above the anchor (direction 1), below it (-1) or on either side (0). The formulas of
    ``region`` hold between the two. With ``strictly`` the gap may be 0 at the anchor even for a
    strict claim, but must then grow strictly.
    """
    function = moving_gap(goal, x, anchor)
    slope, start = derivative(function, x), substitute(goal.claim, {x: anchor})
    if strictly:
        start = Term(start.op[0] + "e", start.args)
    above, below = ("gt", "lt") if strictly else ("ge", "le")
    main, routine = [goal.to_show(start)], []
    if direction:
        routine.append(goal.to_show(node(above if direction > 0 else below, x, anchor)))
    elif strictly:
        routine.append(goal.to_show(node("ne", x, anchor)))
    if direction >= 0:
        main.append(elsewhere(goal, x, node(above, slope, 0), *region, node("gt", x, anchor)))
        routine += _segment(goal, x, anchor, x, function, region)
    if direction <= 0:
        main.append(elsewhere(goal, x, node(below, slope, 0), *region, node("lt", x, anchor)))
        routine += _segment(goal, x, x, anchor, function, region)
    return Reduction(main + routine)


@real_rule
def concave(
    goal: Goal, x: Term, low: Term, high: Term, region: Sequence[Term], scale: Term
) -> Reduction:
    """The claim holds at both ends, and in between its gap can only rise and then fall.

    That is so if the derivative, divided by a positive ``scale``, never increases.
    """
    function = moving_gap(goal, x, low, high)
    slope = derivative(function, x) if scale is ONE else derivative(function, x) / scale
    bend = node("le", derivative(slope, x), 0)
    inside = [*region, *smoothness(slope, x), node("gt", scale, 0)]
    subgoals = [
        *(goal.to_show(substitute(goal.claim, {x: end})) for end in (low, high)),
        elsewhere(goal, x, bend, *region, node("gt", x, low), node("lt", x, high)),
        goal.to_show(node("ge", x, low)),
        goal.to_show(node("le", x, high)),
        *_segment(goal, x, low, high, function, inside),
    ]
    return Reduction(subgoals)
