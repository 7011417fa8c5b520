"""Moves for Gamma, and so for factorials and binomials: induction, and Stirling's bounds."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Goal
from symbounds.kernel.real.algebra import ORDER, STRICT, gap, rearrange, sides
from symbounds.kernel.real.laws import instance
from symbounds.kernel.real.logic import cases, have, induct
from symbounds.kernel.real.products import Product
from symbounds.kernel.real.signs import is_whole
from symbounds.kernel.real.solver import arithmetic
from symbounds.kernel.terms import ONE, Term, add_all, fact, literal, negate, node, num
from symbounds.search.prove.real.context import Context, context_of
from symbounds.search.prove.real.direct import directly
from symbounds.search.prove.real.plans import Move, Open, Plan, apply, given, step
from symbounds.search.prove.real.samples import Points, subterms, variables
from symbounds.search.prove.real.tidy import LOGIC_WORK
from symbounds.search.traits import RECURRENT

_MOST_APART = 8  # small values of a variable that are taken one by one
_SHIFTS = (-1, 0, 1, 2)  # Stirling's bounds are the sharper, the further up they are taken


def is_for(claim: Term) -> bool:
    return claim.op in ORDER and any(t.op in RECURRENT and t.free for t in subterms(claim))


def _recurs(term: Term, x: Term) -> bool:
    return any(part.op in RECURRENT and x in part.free for part in subterms(term))


def _sign_carrier(context: Context, rest: Product) -> Term:
    """The product without the factors that are plainly positive, which may overflow."""
    algebra = context.algebra
    kept = [p for p in rest.powers if p[0].op != "Gamma" and p[0] not in algebra.exps]
    return algebra.write(Product(rest.number, tuple(kept)))


def _past_small_values(
    context: Context, goal: Goal, points: Points, rest: Term, guess: float
) -> Iterator[Move]:
    """Where the rest is negative only for small values of one variable, set those apart."""
    failing = points.signs(rest) < 0
    for x in variables(rest):
        values = points.value(x)
        last = int(values[failing].max())
        if last > _MOST_APART or values.max() < 4 * _MOST_APART or x not in goal.claim.free:
            continue
        far = node("ge", x, last + 1)
        if fact("integer", x) in goal.facts:
            least = max(int(context.points.value(x).min()), -_MOST_APART)
            near = [node("eq", x, k) for k in range(least, last + 1)]
        else:
            near = [negate(far)]
        if near and context.points.refute(far):
            yield Move(0.3 + 0.03 * len(near), guess, partial(apply, cases, goal, far, *near))
            return


def _subtracted(goal: Goal, context: Context, rest: Product, *used: tuple[Term, Term]) -> Plan:
    """The gap is the rest plus the weighted relations, of which the first is at least as strict."""
    pairs = list(used)
    if rest.number:
        pairs.append((ONE, node("ge", context.algebra.write(rest), 0)))
    inference = rearrange(goal, context.algebra, pairs)
    relations = [relation for _, relation in used]
    plans = [
        Open(part if part.claim in relations else context.goal(part.claim))
        for part in inference.subgoals
    ]
    return step(inference, *plans)


def by_induction(context: Context, goal: Goal) -> Iterator[Move]:
    for n in variables(goal.claim):
        if fact("integer", n) in goal.facts and _recurs(goal.claim, n):
            starts = [
                bound.value + 1 if bound.source.op in STRICT else bound.value
                for bound in context.bounds(n)
                if bound.side > 0 and is_whole(bound.value, goal.facts)
            ]
            numbers = [value for start in starts if (value := literal(start)) is not None]
            starts = [s for s in starts if literal(s) in (None, max(numbers, default=None))]
            for start in dict.fromkeys(starts):
                yield Move(0.02, 0, partial(_from_start, context, goal, n, start))


def _from_start(context: Context, goal: Goal, n: Term, start: Term) -> Iterator[Move]:
    """Each step rests on a multiple of the hypothesis that cancels the values of Gamma."""
    lower = {bound.source for bound in context.bounds(n) if bound.side > 0}
    region = [f for f in goal.facts if n in f.free and f.op != "fact" and f not in lower]
    inference = induct(goal, n, start, region)
    first, following, *routine = inference.subgoals
    if context_of(first, context.budget).points.refute(first.claim):
        return
    if not all(directly(part, context.budget) for part in routine):
        return
    facts = tuple(formula for formula in following.facts if formula is not goal.claim)
    inner = context_of(Goal(facts, following.claim), context.budget)
    algebra = inner.algebra
    moves: list[Move] = []
    for weight in _ratios(inner, goal.claim, n):
        rest = algebra.form(gap(following.claim) - weight * gap(goal.claim))
        carrier, guess = _sign_carrier(inner, rest), max(0.5, inner.hardness(rest) - 1.5)
        if _recurs(carrier, n) or not inner.points.nonnegative(weight):
            continue
        if inner.points.nonnegative(carrier):
            plan = _subtracted(following, inner, rest, (weight, goal.claim))
            yield Move(0.1, guess, given(step(inference, None, plan)))
            return
        moves += _past_small_values(context, goal, inner.points, carrier, guess)
    yield from moves[:1]


def _ratios(context: Context, claim: Term, n: Term) -> list[Term]:
    """By how much each summand with Gamma as a factor grows in one step; else 1."""
    algebra = context.algebra
    groups = context.groups(
        context.summands(gap(claim)), lambda base, _: base.op == "Gamma" and n in base.free
    )
    found = []
    for key, coefficient in groups.items():
        if key:
            part = algebra.times(coefficient, Product(1, key))
            later = algebra.form(substitute(algebra.write(part), {n: n + 1}))
            found.append(algebra.write(context.quotient(later, part)))
    return sorted(found, key=lambda ratio: ratio.size) or [ONE]


def _stirling_bounds(function: str, place: Term, from_above: bool) -> list[Term]:
    """Those of the function's law that bound it from this side, the simplest first."""
    bounds = instance(f"{function} Stirling", place).args[1].args
    # The law bounds an error term, in which digamma has a minus sign.
    side = int(from_above == (function == "digamma"))
    return [b for b in bounds if any(t.op == function for t in sides(b)[side].walk())]


def by_stirling(context: Context, goal: Goal) -> Iterator[Move]:
    """For a gap that is linear in some values of log(Gamma) or digamma."""
    algebra, points = context.algebra, context.points
    groups = context.groups(
        context.summands(gap(goal.claim)),
        lambda base, _: bool(base.free) and algebra.logs.get(base, base).op in RECURRENT,
    )
    targets = []
    for key, coefficient in groups.items():
        if key:
            (base, power), *others = key
            value, weight = algebra.logs.get(base, base), algebra.write(coefficient)
            sign = points.sign(weight)
            if others or power != 1 or not sign or (value is base) == (value.op == "Gamma"):
                return
            targets.append((value, weight if sign > 0 else -weight, sign < 0))
    found = 0
    later: list[Move] = []
    for shift, choice in product(_SHIFTS, (0, -1)) if targets else ():
        used, places = [], []
        for value, weight, from_above in targets:
            place = algebra.write(algebra.form(value.args[0] + num(shift)))
            place = place if algebra.holds("gt", place) else value.args[0]
            used.append((weight, _stirling_bounds(value.op, place, from_above)[choice]))
            places.append((f"{value.op} Stirling", place))
        rest = algebra.form(gap(goal.claim) - add_all(weight * gap(b) for weight, b in used))
        left, guess = algebra.write(rest), max(0.5, context.hardness(rest) - 1)
        if is_for(node("ge", left, 0)):
            return
        if not points.nonnegative(left):
            later += _past_small_values(context, goal, points, left, guess)
            continue
        make = partial(_with_laws, context, goal, rest, used, places)
        yield Move(0.15 + 0.3 * found, guess, make)
        if (found := found + 1) == 2:
            break
    yield from sorted(later, key=lambda move: move.cost)[:1]


def _with_laws(
    context: Context,
    goal: Goal,
    rest: Product,
    used: Sequence[tuple[Term, Term]],
    places: Sequence[tuple[str, Term]],
) -> Plan:
    told = have(goal, *(bound for _, bound in used))
    plans = []
    for part, (law, place) in zip(told.subgoals, places, strict=False):
        positive = node("gt", place, 0)
        alone = Goal((positive,), part.claim)
        known = arithmetic(alone, [(law, (place,))], "linear", LOGIC_WORK, context.budget.left)
        plans.append(step(have(part, positive), None, known.close()))
    return step(told, *plans, _subtracted(told.subgoals[-1], context, rest, *used))
