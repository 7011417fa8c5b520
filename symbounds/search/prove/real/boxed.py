"""The box that the facts give the variables, and the moves that model a claim on it."""

from contextlib import suppress
from fractions import Fraction

import numpy as np

from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose
from symbounds.kernel.core import Goal
from symbounds.kernel.real.algebra import ORDER, gap
from symbounds.kernel.real.boxes import Box
from symbounds.kernel.real.floors import branch_and_bound
from symbounds.kernel.real.logic import cases, have
from symbounds.kernel.real.shrinking import MOST_VARIABLES, alternatives, shrink
from symbounds.kernel.terms import Term, literal, negate, node
from symbounds.search.floats import Array
from symbounds.search.prove.real.context import Context
from symbounds.search.prove.real.direct import ask
from symbounds.search.prove.real.noise import picks
from symbounds.search.prove.real.plans import Plan, step
from symbounds.search.prove.real.samples import Points, plain_bounds, variables
from symbounds.search.prove.real.tidy import LOGIC_WORK

Range = tuple[Fraction | None, Fraction | None]
_COUNT, _LEVELS = 500, 12  # points at a time, and parts of each range on which they lie
_ZOOMS, _LEAST_ROOM = 12, 1e-7  # the least gap, as a share of the gap's usual size
_FAR = 1e6  # samples go beyond this where a variable has no bound
_MOST_PIECES, _FEW_PIECES, _MOST_DOUBLINGS = 100_000, 200, 20


def ranges_of(context: Context, names: list[Term]) -> dict[Term, Range]:
    found: dict[Term, Range] = dict.fromkeys(variables(*context.facts, *names), (None, None))
    for _ in range(2):
        for x in found:
            for bound in context.bounds(x):
                box = {y: Interval.between(*ends) for y, ends in found.items()}
                with suppress(MaybeUndefined):
                    exact = literal(bound.value)
                    least, most = enclose(bound.value, box, 16, where_defined=True).fractions()
                    least, most = (least, most) if exact is None else (exact, exact)
                    low, high = found[x]
                    if bound.side > 0 and least is not None:
                        low = least if low is None else max(low, least)
                    if bound.side < 0 and most is not None:
                        high = most if high is None else min(high, most)
                    if low is None or high is None or low < high:
                        found[x] = low, high
    return {x: found[x] for x in names}


def bounded(ranges: dict[Term, Range]) -> dict[Term, tuple[Fraction, Fraction]]:
    return {x: (a, b) for x, (a, b) in ranges.items() if a is not None and b is not None}


def _stated_range(goal: Goal, x: Term) -> Range:
    """Far quicker to find, and it may be one point."""
    ends = [(op, literal(bound)) for op, bound in plain_bounds(goal.facts, x)]
    lows = [end for op, end in ends if end is not None and op[0] != "l"]
    highs = [end for op, end in ends if end is not None and op[0] != "g"]
    return max(lows, default=None), min(highs, default=None)


def roomy_box(context: Context, goal: Goal) -> tuple[Box, list[Term]] | None:
    """A box, and the facts that cut it further, if the claim seems to hold there with room."""
    names, own = variables(goal.claim), alternatives(goal.claim)
    if not 2 <= len(names) <= MOST_VARIABLES or any(r.op not in ORDER for r in own):
        return None
    points = context.points
    if any((np.abs(points.value(x)) > _FAR).any() for x in names):
        return None
    if (points.truth(goal.claim) <= 0).any():
        return None
    box = bounded({x: _stated_range(goal, x) for x in names})
    if len(box) < len(names) and len(box := bounded(ranges_of(context, names))) < len(names):
        return None
    cuts = [f for f in goal.facts if f.op in ORDER and f.free and f.free <= set(box)]
    cuts = [f for f in cuts if len(f.free) > 1 or not _is_plain(f)]
    for used in ([], cuts) if cuts else ([],):
        if _has_room([*own, *map(negate, used)], box):
            return box, used
    return None


def _is_plain(bound: Term) -> bool:
    return any(a.op == "var" for a in bound.args) and any(
        literal(a) is not None for a in bound.args
    )


def by_models(context: Context, goal: Goal, *, briefly: bool = False) -> Plan | None:
    found, most = roomy_box(context, goal), _FEW_PIECES if briefly else _MOST_PIECES
    return found and step(shrink(goal, *found, most, context.budget))


def along_a_line(context: Context, goal: Goal) -> Plan | None:
    """For one variable: intervals far out, and models on what is left."""
    claim, budget = goal.claim, context.budget
    if (context.points.truth(claim) <= 0).any():
        return None
    [x] = claim.free
    low, high = ranges_of(context, [x])[x]
    tails: dict[int, tuple[Fraction, Fraction]] = {}
    for side, end in ((-1, low), (1, high)):
        if end is None:
            if (tail := _tail(claim, x, low or high or Fraction(0), side)) is None:
                return None
            tails[side] = tail
    box = {x: (tails[-1][0] if low is None else low, tails[1][0] if high is None else high)}
    if not _has_room([claim], box):
        return None

    def inside(part: Goal, sides: list[int]) -> Plan | None:
        if not sides:
            return step(shrink(part, box, [], _FEW_PIECES, budget))
        cut, margin = tails[sides[0]]
        beyond = node("ge" if sides[0] > 0 else "le", x, cut)
        inference = cases(part, beyond, negate(beyond))
        far, bound = inference.subgoals[0], node("ge", gap(claim), margin)
        floor = branch_and_bound(Goal((beyond,), bound), (x,), (cut,), (), (), budget)
        closing = ask(Goal((bound,), claim), "linear", LOGIC_WORK, budget)
        rest = closing and inside(inference.subgoals[1], sides[1:])
        return rest and step(inference, step(have(far, bound), step(floor), closing), rest)

    return inside(goal, list(tails))


def _tail(claim: Term, x: Term, start: Fraction, side: int) -> tuple[Fraction, Fraction] | None:
    """A place beyond which intervals keep the gap above a positive number, and that number."""
    for k in range(0, _MOST_DOUBLINGS, 2):
        cut = Fraction(round(start) + side * 2**k)
        beyond = Interval.between(cut, None) if side > 0 else Interval.between(None, cut)
        with suppress(MaybeUndefined):
            least = enclose(gap(claim), {x: beyond}, 16).fractions()[0]
            if least is not None and least > 0:
                return cut, min(least / 2, Fraction(1))
    return None


def _has_room(clause: list[Term], box: Box) -> bool:
    """Zoom in on where the largest gap is least. Near a tie no model can succeed."""
    ends = {x: (float(low), float(high)) for x, (low, high) in box.items()}
    near, usual = dict(ends), None
    for zoom in range(_ZOOMS):
        values: dict[Term, Array] = {}
        for x, (low, high) in near.items():
            level = np.clip(picks(x.value, _LEVELS + 5, _COUNT) - 2, 0, _LEVELS)  # often at an end
            values[x] = low + (high - low) * np.roll(level, zoom * len(values)) / _LEVELS
        points = Points({x: (value, np.abs(value) * 1e-16) for x, value in values.items()}, _COUNT)
        gaps = np.fmax.reduce([points.value(gap(relation)) for relation in clause])
        usual = np.median(gaps) if usual is None else usual
        if not (np.isfinite(gaps).all() and gaps.min() > _LEAST_ROOM * usual):
            return False
        best, reach = int(gaps.argmin()), 0.5 ** (zoom + 1)
        for x, (low, high) in ends.items():
            centre, radius = values[x][best], reach * (high - low)
            near[x] = max(low, centre - radius), min(high, centre + radius)
    return True
