"""The mean value theorem along a ray, with the limit at its far end as the anchor."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from symbounds.kernel.analysis.expansions import Expander
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.core import Goal, Reduction, Refusal, real_rule
from symbounds.kernel.real.algebra import STRICT
from symbounds.kernel.real.calculus import derivative, elsewhere, moving_gap, smoothness
from symbounds.kernel.real.signs import is_evident
from symbounds.kernel.terms import Term, node

_ORDERS = (1, 3)


@real_rule
def towards_infinity(
    goal: Goal, x: Term, direction: int, region: Sequence[Term], strictly: bool
) -> Reduction:
    """The gap only falls as x moves on to oo (direction 1) or -oo, and its limit is not negative.

    The formulas of ``region`` hold all the way. ``strictly`` is as for ``monotone``.
    """
    function = moving_gap(goal, x)
    limit = limit_of(function, x, direction, goal.facts)
    if limit is None:
        raise Refusal("the limit of the gap is not evident")
    beyond, against = ("gt", "lt") if direction > 0 else ("lt", "gt")
    slope = node(against if strictly else against[0] + "e", derivative(function, x), 0)
    end = node("gt" if goal.claim.op in STRICT and not strictly else "ge", limit, 0)
    t = fresh("t", [*goal.terms, *region])
    at_ends = smoothness(function, x, ends=True)
    within = [need for need in (*smoothness(function, x), *region) if need not in at_ends]
    routine = [
        goal.assuming(node(relation, t, x)).to_show(substitute(need, {x: t}))
        for relation, needs in ((beyond[0] + "e", at_ends), (beyond, within))
        for need in dict.fromkeys(needs)
    ]
    return Reduction([goal.to_show(end), elsewhere(goal, x, slope, *region), *routine])


def limit_of(function: Term, x: Term, direction: int, facts: Sequence[Term]) -> Term | None:
    """As x tends to oo (direction 1) or to -oo, if that is a number and evident signs show it."""
    seen = function if direction > 0 else substitute(function, {x: -x})
    oracle = partial(is_evident, facts=tuple(formula for formula in facts if x not in formula.free))
    for order in _ORDERS:
        with suppress(Refusal):
            found = Expander(x, order, oracle, whole=False).limit(seen)
            return found if isinstance(found, Term) else None
    return None
