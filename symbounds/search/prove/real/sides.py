"""Moves that treat the two sides of a claim alike: logarithms, squares, term by term."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, permutations

import numpy as np

from symbounds.kernel.core import Goal, Inference
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.real.algebra import STRICT, gap, rearrange, sides
from symbounds.kernel.real.logic import both_sides, cases, compare_inside
from symbounds.kernel.real.products import Powers, Product
from symbounds.kernel.terms import ONE, Term, add_all, node
from symbounds.search.floats import Array
from symbounds.search.prove.real.context import Context, difficulty
from symbounds.search.prove.real.direct import grade
from symbounds.search.prove.real.plans import Move, Open, Plan, apply, step
from symbounds.syntax.text.tidy import signed_summands


def _after(inference: Inference) -> Plan:
    return step(inference, Open(inference.subgoals[0], derived=True))


def _apply(
    context: Context, goal: Goal, small: Term, large: Term, function: str, weight: Term = ONE
) -> Plan:
    """Bring the claim to small <= large, and apply the function where small is positive."""
    op = "eq" if goal.claim.op == "eq" else "lt" if goal.claim.op in STRICT else "le"
    claim = node(op, small, large)
    inner = goal.to_show(claim)
    plan = _after(both_sides(inner, function))
    needs_case = (
        function != "exp"
        and op != "eq"
        and not context.algebra.holds("gt" if function == "log" else "ge", small)
    )
    if needs_case and (function == "log" or context.points.refute(node("le", small**2, large**2))):
        split = cases(inner, node("gt", small, 0), node("le", small, 0))
        plan = step(split, _after(both_sides(split.subgoals[0], function)))
    if claim is goal.claim:
        return plan
    return step(rearrange(goal, context.algebra, [(weight, claim)]), plan)


def as_written(context: Context, goal: Goal) -> Iterator[Move]:
    """Strip what the two sides share, before the normal form hides it."""
    small, large = sides(goal.claim)
    if small.op == large.op and small.op in OPERATORS and OPERATORS[small.op].trend:
        yield Move(-0.1, 0, lambda: step(compare_inside(goal)))
    guess = difficulty(gap(goal.claim))
    if "add" not in (small.op, large.op) and context.points.sign(small) == 1:
        has_powers = any(t.op in ("pow", "exp") for side in (small, large) for t in side.walk())
        if has_powers:
            yield Move(0.6, guess, partial(_apply, context, goal, small, large, "log"))
    if "sqrt" in (small.op, large.op) and small.op != large.op and context.points.sign(large) == 1:
        yield Move(0.1, 0.8 * guess, partial(_apply, context, goal, small, large, "square"))
    elif _has_root_factor(small) != _has_root_factor(large) and context.points.sign(large) == 1:
        yield Move(0.5, 0.9 * guess, partial(_apply, context, goal, small, large, "square"))
    if goal.claim.op != "eq":
        parts = [p if sign > 0 else -p for p, sign in signed_summands(gap(goal.claim), 1)]
        yield Move(0.3, guess, partial(_in_two, context, goal, parts))


def _has_root_factor(side: Term) -> bool:
    """Of something that is not algebraic: its normal form would be a product of several roots."""
    if side.op in ("mul", "div"):
        return any(map(_has_root_factor, side.args))
    return side.op == "sqrt" and bool(side.free) and side.args[0].op == "add" and grade(side) == 2


def _as_relation(parts: Sequence[Term], op: str) -> Term:
    small = [part.args[0] for part in parts if part.op == "neg"]
    return node(op, add_all(small), add_all(part for part in parts if part.op != "neg"))


def _in_two(context: Context, goal: Goal, parts: Sequence[Term]) -> Iterator[Move]:
    """Split a sum into two, neither of which is negative."""
    points, strict = context.points, goal.claim.op in STRICT
    if not 3 <= len(parts) <= 9 or not points.count:
        return
    values, errors = zip(*[(points.value(p), points.pair(p)[1]) for p in parts], strict=True)
    slack = 8 * sum(errors) + 1e-14 * sum(map(abs, values))
    total, found = sum(values), []
    for size in range(1, len(parts) // 2 + 1):
        for chosen in combinations(range(len(parts)), size):
            some: Array = sum(values[k] for k in chosen)
            if not np.any((some < -slack) | (total - some < -slack)):
                halves = [
                    [p for k, p in enumerate(parts) if (k in chosen) == side]
                    for side in (True, False)
                ]
                if all(points.nonnegative(add_all(half)) for half in halves):
                    found.append((max(difficulty(add_all(half)) for half in halves), halves))
    for guess, halves in sorted(found, key=lambda pair: pair[0])[:3]:
        for first, second in permutations(halves) if strict else [halves]:
            pairs = [
                (ONE, _as_relation(first, "lt" if strict else "le")),
                (ONE, _as_relation(second, "le")),
            ]
            yield Move(0.5, guess, partial(apply, rearrange, goal, context.algebra, pairs))


def term_by_term(context: Context, goal: Goal) -> Iterator[Move]:
    parts = [context.algebra.write(part) for part in context.summands(gap(goal.claim))]
    return _in_two(context, goal, parts)


def transformed(context: Context, goal: Goal) -> Iterator[Move]:
    """Isolate exponentials and take logarithms; likewise for roots, and for logarithms."""
    algebra, points = context.algebra, context.points
    summands = context.summands(gap(goal.claim))
    guess = context.hardness(algebra.form(gap(goal.claim)))

    def isolating(groups: dict[Powers, Product], function: str) -> Iterator[Move]:
        parts = [algebra.times(c, Product(1, key)) for key, c in groups.items()]
        ways = [[part] for part in parts] if len(parts) <= 4 else []
        ways.append([part for part in parts if points.sign(algebra.write(part)) == 1])
        seen = set()
        for way in ways:
            one, other = algebra.add(way), algebra.add(part for part in parts if part not in way)
            if points.sign(algebra.write(one)) != 1:
                one, other = other, one
            small, large = algebra.write(algebra.times(Product(-1), other)), algebra.write(one)
            if (small, large) in seen or points.sign(large) != 1 or points.sign(small) in (0, -1):
                continue
            seen.add((small, large))
            after = 0.6 * guess if len(parts) == 2 else guess + 0.1
            yield Move(0.2, after, partial(_apply, context, goal, small, large, function))

    groups = context.groups(
        summands, lambda base, _: (base in algebra.exps or base.op == "Gamma") and bool(base.free)
    )
    if len(groups) > 1:
        yield from isolating(groups, "log")
    groups = context.groups(
        summands,
        lambda base, power: power % 1 != 0 and base not in algebra.exps and bool(base.free),
    )
    if len(groups) > 1:
        halves = all(power.denominator == 2 for key in groups for _, power in key)
        yield from isolating(groups, "square" if halves else "log")
    groups = context.groups(summands, lambda base, _: base in algebra.logs)
    logs = {key: c for key, c in groups.items() if key and key[0][0].free}
    if logs and all(len(key) == 1 and key[0][1] == 1 for key in logs):
        scale = next(iter(logs.values()))
        sign = points.sign(algebra.write(scale))
        if sign and not any(context.quotient(c, scale).powers for c in logs.values()):
            scale = Product(1 if sign * scale.number > 0 else -1, scale.powers)
            parts = [
                context.quotient(algebra.times(c, Product(1, key)), scale)
                for key, c in groups.items()
            ]
            small = algebra.write_sum(Product(-p.number, p.powers) for p in parts if p.number < 0)
            large = algebra.write_sum(p for p in parts if p.number > 0)
            rest = context.quotient(groups.get((), Product(0)), scale)
            gain = 0.9 if algebra.write(rest).free else -1.0
            make = partial(_apply, context, goal, small, large, "exp", algebra.write(scale))
            yield Move(0.2, guess + gain, make)
