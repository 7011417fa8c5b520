"""Moves that put a standard elementary bound in the place of a special function."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.core import Goal
from symbounds.kernel.real.algebra import ORDER, STRICT, gap, sides
from symbounds.kernel.real.logic import cases, have, replaced, specialise
from symbounds.kernel.terms import ONE, Term, all_of, node, var
from symbounds.search.prove.real.bounding import Prover
from symbounds.search.prove.real.context import Context, context_of, difficulty
from symbounds.search.prove.real.direct import directly
from symbounds.search.prove.real.plans import Move, Open, Plan, step
from symbounds.search.prove.real.samples import sample, subterms, variables
from symbounds.syntax.text.reader import parse

_COUNTS = ("integer(y)", "integer(z)", "z > 0")
_MEANS = ("y >= 0", "y <= 1", "z > 0", "z < 1")
_DENSITY = "exp(-y**2/2)/sqrt(2*pi)"
# Not trusted: the search proves each one when it is first used. The simplest come first.
ESTIMATES: dict[str, list[tuple[str, ...]]] = {
    "binomial": [
        ("binomial(y, z) <= y**z/factorial(z)", *_COUNTS, "z <= y"),
        ("binomial(y, z) <= (e*y/z)**z", *_COUNTS, "z <= y"),
        ("binomial(y, z) <= y**y/(z**z*(y - z)**(y - z))", *_COUNTS, "z < y"),
        ("(y/z)**z <= binomial(y, z)", *_COUNTS, "z <= y"),
    ],
    "factorial": [
        ("(y/e)**y <= factorial(y)", "integer(y)", "y > 0"),
        ("factorial(y) <= y**y", "integer(y)", "y > 0"),
    ],
    "pow": [("y**z <= exp((y - 1)*z)", "y >= 0", "z >= 0")],
    "kl": [
        ("2*(y - z)**2 <= kl(y, z)", *_MEANS),
        ("(z - y)**2/(2*z) <= kl(y, z)", *_MEANS, "y <= z"),
        ("(y - z)**2/(2*y) <= kl(y, z)", *_MEANS, "z <= y"),
        ("kl(y, z) <= (y - z)**2/(z*(1 - z))", *_MEANS),
    ],
    "Phi": [
        ("1 - exp(-y**2/2)/2 <= Phi(y)", "y >= 0"),
        ("Phi(y) <= exp(-y**2/2)/2", "y <= 0"),
        (f"1 - {_DENSITY}/y <= Phi(y)", "y > 0"),
        (f"Phi(y) <= -{_DENSITY}/y", "y < 0"),
        ("Phi(y) <= 1/2 + y/sqrt(2*pi)", "y >= 0"),
        ("1/2 + y/sqrt(2*pi) <= Phi(y)", "y <= 0"),
        (f"Phi(y) <= 1 - y*{_DENSITY}/(1 + y**2)", "y >= 0"),
        (f"-y*{_DENSITY}/(1 + y**2) <= Phi(y)", "y <= 0"),
    ],
    "erf": [
        ("erf(y) <= 2*y/sqrt(pi)", "y >= 0"),
        ("1 - exp(-y**2) <= erf(y)", "y >= 0"),
        ("1 - exp(-y**2)/(y*sqrt(pi)) <= erf(y)", "y > 0"),
    ],
    "erfc": [
        ("erfc(y) <= exp(-y**2)", "y >= 0"),
        ("erfc(y) <= exp(-y**2)/(y*sqrt(pi))", "y > 0"),
    ],
    "sin": [
        ("sin(y) <= y", "y >= 0"),
        ("y <= sin(y)", "y <= 0"),
        ("2*y/pi <= sin(y)", "y >= 0", "y <= pi/2"),
        ("y - y**3/6 <= sin(y)", "y >= 0"),
        ("sin(y) <= y - y**3/6", "y <= 0"),
        ("sin(y) <= y - y**3/6 + y**5/120", "y >= 0"),
        ("y - y**3/6 + y**5/120 <= sin(y)", "y <= 0"),
    ],
    "cos": [
        ("1 - y**2/2 <= cos(y)",),
        ("cos(y) <= 1 - y**2/2 + y**4/24",),
        ("1 - y**2/2 + y**4/24 - y**6/720 <= cos(y)",),
    ],
    "atan": [
        ("atan(y) <= y", "y >= 0"),
        ("y/(1 + y**2) <= atan(y)", "y >= 0"),
        ("y - y**3/3 <= atan(y)", "y >= 0"),
        ("pi/2 - 1/y <= atan(y)", "y > 0"),
    ],
}
_LETTERS = (var("y"), var("z"))
_MOST_TERMS, _MOST_BOUNDS = 4, 2


@cache
def estimates(function: str) -> list[Goal]:
    return [Goal(tuple(map(parse, facts)), parse(claim)) for claim, *facts in ESTIMATES[function]]


def targets(goal: Goal) -> list[Term]:
    parts = [term for term in subterms(*goal.terms) if term.free]
    has_exp = any(term.op == "exp" for term in parts)
    return [t for t in parts if t.op in ESTIMATES and (t.op != "pow" or (has_exp and _is_rate(t)))]


def _is_rate(power: Term) -> bool:
    """As (1 - a/b)**t."""
    base, exponent = power.args
    return base.op == "add" and base.args[0] is ONE and bool(exponent.free)


def by_estimates(prove: Prover, context: Context, goal: Goal) -> Iterator[Move]:
    points = context.points
    for term in targets(goal)[-_MOST_TERMS:] if points.count else ():
        values, found = dict(zip(_LETTERS, term.args, strict=False)), 0
        for lemma in estimates(term.op):
            context.budget.check()
            needs = [substitute(formula, values) for formula in lemma.facts]
            weak = [node(f.op[0] + "e", *f.args) if f.op in STRICT else f for f in needs]
            used = substitute(lemma.claim, values)
            bound = next(side for side in used.args if side is not term)
            if points.refute(all_of(weak)) or not _may_serve(context, goal, term, bound):
                continue
            edges = [
                f for f in needs if f.op in STRICT and not context.algebra.holds(f.op, *f.args)
            ]
            make = partial(_off_the_edges, prove, context, goal, lemma, term, used, edges)
            guess = difficulty(gap(replaced(goal.claim, term, bound))) - 1.5
            is_given = any(term in subterms(formula) for formula in goal.facts)
            yield Move(0.5 + 0.2 * found, max(guess, 0.5), make, frees=is_given)
            if (found := found + 1) == _MOST_BOUNDS:
                break


def _weakened(context: Context, term: Term, bound: Term) -> dict[Term, Term]:
    """Each fact that seems still to hold with the bound for the term, and what it becomes."""
    pairs = [(old, replaced(old, term, bound)) for old in context.facts]
    return {
        old: new
        for old, new in pairs
        if old is new or (old.op in ORDER and context.points.nonnegative(gap(new) - gap(old)))
    }


def _may_serve(context: Context, goal: Goal, term: Term, bound: Term) -> bool:
    """Whether the bound seems to leave a stronger claim, which still holds."""
    claim = replaced(goal.claim, term, bound)
    if not context.points.nonnegative(gap(goal.claim) - gap(claim)):
        return False
    facts = tuple(_weakened(context, term, bound).values())
    points = sample(facts, tuple(variables(*goal.terms)))
    return not points.refute(claim) and bool(np.isfinite(points.value(gap(claim))).any())


def _off_the_edges(
    prove: Prover,
    context: Context,
    goal: Goal,
    lemma: Goal,
    term: Term,
    used: Term,
    edges: list[Term],
) -> Plan | None:
    """Where the lemma needs a strict inequality, the case of equality is a goal of its own."""
    if not edges:
        return _estimated(prove, context, goal, lemma, term, used)
    split = cases(goal, edges[0], node("eq", *edges[0].args))
    inside = split.subgoals[0]
    narrower = context_of(inside, context.budget)
    plan = _off_the_edges(prove, narrower, inside, lemma, term, used, edges[1:])
    return None if plan is None else step(split, plan)


def _estimated(
    prove: Prover, context: Context, goal: Goal, lemma: Goal, term: Term, used: Term
) -> Plan | None:
    theorem = prove(lemma)
    if theorem is None:
        return None
    bound = next(side for side in used.args if side is not term)
    claim, facts = replaced(goal.claim, term, bound), _weakened(context, term, bound)
    changed = [(old, new) for old, new in facts.items() if old is not new]
    told = have(goal, used)
    values = dict(zip(_LETTERS, term.args, strict=False))
    known = step(specialise(told.subgoals[0], lemma, values), theorem)
    weakened = have(told.subgoals[1], *(new for _, new in changed))
    plans = [
        _carried(context, part, old, old, term, used)
        for part, (old, _) in zip(weakened.subgoals, changed, strict=False)
    ]
    last: Plan = Open(Goal(tuple(dict.fromkeys(facts.values())), claim), derived=True)
    if claim is not goal.claim:
        shown = have(weakened.subgoals[-1], claim)
        last = step(
            shown, last, _carried(context, shown.subgoals[1], claim, goal.claim, term, used)
        )
    return step(told, known, step(weakened, *plans, last))


def _carried(
    context: Context, goal: Goal, given: Term, written: Term, term: Term, used: Term
) -> Plan:
    """From ``written`` with one side of the estimate for the term, to the same with the other.

    That is shown for any two numbers in this order.
    """
    small = fresh("u", goal.terms)
    large = fresh("v", [*goal.terms, small])
    values = dict(zip((small, large), sides(used), strict=True))
    own, other = (small, large) if values[small] is term else (large, small)
    before, after = (own, other) if given is written else (other, own)
    facts = [formula for formula in context.facts if term not in subterms(formula)]
    general = Goal(tuple(facts), replaced(written, term, after))
    general = general.assuming(node("le", small, large), replaced(written, term, before))
    options = [general, *(general.assuming(node(op, small, 0)) for op in ("ge", "gt"))]
    options = options if context.points.sign(values[small]) == 1 else options[:1]
    chosen = next((way for way in options if directly(way, context.budget)), options[-1])
    inference = specialise(goal, chosen, values)
    plans = [
        Open(part if part.claim in goal.facts else context.goal(part.claim))
        for part in inference.subgoals[1:]
    ]
    return step(inference, None, *plans)
