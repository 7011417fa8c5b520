"""Moves that get rid of a term by subtracting a fact, or a standard inequality, from the claim."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import permutations
from typing import NamedTuple

from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Goal, Theorem
from symbounds.kernel.real.algebra import STRICT, gap, rearrange, sides
from symbounds.kernel.real.logic import specialise
from symbounds.kernel.real.products import Product, atom
from symbounds.kernel.terms import ONE, Term, all_of, node, var
from symbounds.search.prove.real.context import Context, Sum, difficulty
from symbounds.search.prove.real.plans import Move, Plan, given, step
from symbounds.search.traits import ROUNDINGS
from symbounds.syntax.text.reader import parse

_KL = "y*log(y/z) + (1 - y)*log((1 - y)/(1 - z))"
_PROBABILITIES = ("y > 0", "y < 1", "z > 0", "z < 1")
# Not trusted: the search proves each one when it is first used. The best guesses come first.
_STANDARD = {
    "log": [
        ("log(y) <= y - 1", "y > 0"),
        ("1 - 1/y <= log(y)", "y > 0"),
        ("log(y) <= y/e", "y > 0"),
        ("-1/(e*y) <= log(y)", "y > 0"),
        ("2*(y - 1)/(y + 1) <= log(y)", "y >= 1"),
        ("log(y) <= 2*(y - 1)/(y + 1)", "y > 0", "y <= 1"),
        ("log(y) <= (y - 1/y)/2", "y >= 1"),
        ("(y - 1/y)/2 <= log(y)", "y > 0", "y <= 1"),
        ("log(y) <= 2*sqrt(y) - 2", "y > 0"),
        ("2 - 2/sqrt(y) <= log(y)", "y > 0"),
        ("log(y) <= (y - 1)/sqrt(y)", "y >= 1"),
        ("(y - 1)/sqrt(y) <= log(y)", "y > 0", "y <= 1"),
        ("0 <= log(y)", "y >= 1"),
        ("log(y) <= 0", "y > 0", "y <= 1"),
    ],
    "exp": [
        ("1 + y <= exp(y)",),
        ("1 <= exp(y)", "y >= 0"),
        ("exp(y) <= 1", "y <= 0"),
        ("e*y <= exp(y)",),
        ("exp(y) <= 1/(1 - y)", "y < 1"),
        ("1 + y + y**2/2 <= exp(y)", "y >= 0"),
        ("exp(y) <= 1 + y + y**2/2", "y <= 0"),
        ("exp(y) <= 1 + y + y**2", "y <= 1"),
        ("1 + y + y**2/2 + y**3/6 <= exp(y)",),
    ],
    "kl": [
        (f"2*(y - z)**2 <= {_KL}", *_PROBABILITIES),
        (f"(z - y)**2/(2*z) <= {_KL}", *_PROBABILITIES, "y <= z"),
        (f"(y - z)**2/(2*y) <= {_KL}", *_PROBABILITIES, "z <= y"),
    ],
    "floor": [("floor(y) <= y",), ("y - 1 < floor(y)",), ("y/2 < floor(y)", "y >= 1")],
    "ceil": [("y <= ceil(y)",), ("ceil(y) < y + 1",), ("ceil(y) < 2*y", "y >= 1")],
}
_LETTERS = (var("y"), var("z"))
_MOST_BOUNDS = 8
Prover = Callable[[Goal], Theorem | None]


@cache
def standard(function: str) -> list[Goal]:
    return [Goal(tuple(map(parse, facts)), parse(claim)) for claim, *facts in _STANDARD[function]]


def _subtracting(
    context: Context,
    goal: Goal,
    weight: Term,
    used: Term,
    plan: Callable[[], Plan | None],
    cost: float,
) -> Iterator[Move]:
    """The claim is weight * (the relation used) and a rest, if the points agree."""
    algebra, points = context.algebra, context.points
    context.budget.check()
    if not points.count:
        return
    rest = gap(goal.claim) - weight * gap(used)
    if not (points.nonnegative(weight) and points.nonnegative(rest) and points.mostly_finite(rest)):
        return
    product = algebra.form(rest)
    left = algebra.write(product)
    guess = max(context.hardness(product), context.hardness(algebra.form(weight)) - 1, 0.5)
    strict = goal.claim.op in STRICT
    gone = goal.claim.free - left.free
    frees = bool(gone) and all(
        gone & formula.free for formula in goal.facts if difficulty(formula) > 3
    )

    def make(used_is_strict: bool) -> Plan | None:
        proof = plan()
        if proof is None:
            return None
        if strict and not used_is_strict:
            parts = [(ONE, node("gt", left, 0)), (weight, used)]
        else:
            parts = [(weight, used), *([(ONE, node("ge", left, 0))] if product.number else [])]
        inference = rearrange(goal, algebra, parts)
        return step(inference, *[proof if g.claim is used else None for g in inference.subgoals])

    if strict and used.op in STRICT:
        yield Move(cost, guess, partial(make, True), frees)
    if product.number or not strict:
        yield Move(cost + 0.1 * strict, guess, partial(make, False), frees)


def _bases(summands: Sum) -> list[Term]:
    return list(dict.fromkeys(base for part in summands for base, _ in part.powers if base.free))


def by_facts(context: Context, goal: Goal) -> Iterator[Move]:
    algebra, summands = context.algebra, context.summands(gap(goal.claim))
    tables = {base: context.in_powers_of(summands, base) for base in _bases(summands)}
    for known in context.known:
        weights: dict[Term, None] = {}
        for base in _bases(known.summands):
            ours, theirs = tables.get(base, {}), context.in_powers_of(known.summands, base)
            if len(ours) == 2 and max(ours) >= max(theirs):
                top = algebra.times(ours[max(ours)], atom(base, max(ours) - max(theirs)))
                weights[algebra.write(context.quotient(top, theirs[max(theirs)]))] = None
        cost = 0.2 if len(known.summands) > 2 or known.formula.size > 7 else 0.5
        for weight in weights:
            yield from _subtracting(context, goal, weight, known.formula, given(known.plan), cost)


class _Target(NamedTuple):
    """The claim's gap holds coefficient * function(*arguments)."""

    function: str
    arguments: tuple[Term, ...]
    coefficient: Term
    cost: float


def _log_targets(context: Context, summands: Sum) -> Iterator[_Target]:
    algebra = context.algebra
    groups = context.groups(summands, lambda base, _: base in algebra.logs)
    logs = {key[0][0]: c for key, c in groups.items() if len(key) == 1 and key[0][1] == 1}
    elsewhere = [b for known in context.known for b in _bases(known.summands) if b in algebra.logs]
    free = algebra.expand(groups.get((), Product(0)))
    for log in _bases(summands):
        if log not in algebra.logs:
            continue
        table = context.in_powers_of(summands, log)
        coefficient = algebra.times(table[max(table)], atom(log, max(table) - 1))
        inner = algebra.times(atom(algebra.logs[log]))
        ratios = {other: context.quotient(c, coefficient) for other, c in logs.items()}
        mates = [atom(algebra.logs[b], r.number) for b, r in ratios.items() if not r.powers]
        together = algebra.times(*mates) if log in logs else inner
        varying = (
            algebra.times(*[m for m in mates if m.powers[0][0].free]) if log in logs else inner
        )
        arguments = {together: 0.0, varying: 0.1, inner: 0.1}
        for other in dict.fromkeys([*_bases(summands), *elsewhere]):
            if other in algebra.logs and other is not log:
                for power, number in ((-1, 1), (1, 1), (-1, 2), (-1, Fraction(1, 2))):
                    pair = algebra.times(inner, atom(algebra.logs[other], power), Product(number))
                    arguments.setdefault(pair, 0.2)
        for part in free[:6]:  # the tangent that cancels this summand, or half of it
            if any(base is algebra.logs[log] and power == 1 for base, power in part.powers):
                for number in (-1, Fraction(-1, 2)):
                    balance = algebra.times(Product(number), context.quotient(part, coefficient))
                    arguments.setdefault(balance, 0.2)
        for argument, cost in arguments.items():
            yield _Target("log", (algebra.write(argument),), algebra.write(coefficient), cost)


def _other_targets(context: Context, summands: Sum) -> Iterator[_Target]:
    algebra = context.algebra
    groups = context.groups(summands, lambda base, _: base in algebra.exps and bool(base.free))
    for one, other in permutations(groups, 2) if len(groups) <= 4 else ():
        ratio = algebra.log(context.quotient(Product(1, one), Product(1, other)))
        if ratio is not None:
            coefficient = algebra.write(algebra.times(groups[one], Product(1, other)))
            yield _Target("exp", (algebra.write(ratio),), coefficient, 0.1)
    for base in _bases(summands):
        if base.op in ROUNDINGS and base.op in _STANDARD:
            table = context.in_powers_of(summands, base)
            if max(table) == 1:
                yield _Target(base.op, base.args, algebra.write(table[1]), -0.3)


def _entropy_targets(context: Context, summands: Sum) -> Iterator[_Target]:
    algebra, bases = context.algebra, _bases(summands)
    logs = {algebra.logs[base]: base for base in bases if base in algebra.logs}
    probabilities = [
        p for p in logs if p.op == "var" and algebra.write(algebra.form(1 - p)) in logs
    ]
    for p, q in permutations(probabilities, 2):
        scale = context.quotient(
            context.in_powers_of(summands, logs[p]).get(1, Product(0)), atom(p)
        )
        if scale.number and p not in algebra.write(scale).free:
            yield _Target("kl", (p, q), algebra.write(scale), -0.3)


def _use_standard(goal: Goal, lemma: Goal, values: dict[Term, Term], prove: Prover) -> Plan | None:
    theorem = prove(lemma)
    claim = substitute(lemma.claim, values)
    return theorem and step(specialise(goal.to_show(claim), lemma, values), theorem)


def by_standard_bounds(prove: Prover, context: Context, goal: Goal) -> Iterator[Move]:
    points, summands = context.points, context.summands(gap(goal.claim))
    found = 0
    targets = dict.fromkeys(
        target
        for find in (_log_targets, _other_targets, _entropy_targets)
        for target in find(context, summands)
    )
    for target in sorted(targets, key=lambda target: target.cost):
        sign = points.sign(target.coefficient)
        if not sign or not points.count:
            continue
        context.budget.check()
        weight, taken = target.coefficient if sign > 0 else -target.coefficient, 0
        for position, lemma in enumerate(standard(target.function)):
            if (sides(lemma.claim)[0].op == target.function) == (sign > 0):
                continue
            values = dict(zip(_LETTERS, target.arguments, strict=False))
            if taken == 2 or points.refute(substitute(all_of(lemma.facts), values)):
                continue
            used = substitute(lemma.claim, values)
            plan = partial(_use_standard, goal, lemma, values, prove)
            cost = 0.45 + target.cost + 0.01 * position
            moves = list(_subtracting(context, goal, weight, used, plan, cost))
            yield from moves
            taken, found = taken + bool(moves), found + bool(moves)
            if found == _MOST_BOUNDS:
                return
