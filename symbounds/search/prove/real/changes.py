"""Moves that change variables: a name for a subterm, a ratio, a reciprocal."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np

from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.core import Goal
from symbounds.kernel.real.algebra import ORDER, gap
from symbounds.kernel.real.calculus import derivative
from symbounds.kernel.real.logic import define, have, replace, replaced
from symbounds.kernel.real.products import Product
from symbounds.kernel.terms import FUNCTIONS, ONE, Term, all_of, literal, node
from symbounds.search.floats import Array
from symbounds.search.prove.real.context import Context, context_of, difficulty
from symbounds.search.prove.real.direct import directly, grade
from symbounds.search.prove.real.plans import Move, Open, Plan, step
from symbounds.search.prove.real.samples import subterms, variables
from symbounds.search.traits import KINKS, ROUNDINGS, is_transcendental


def _signs_of(context: Context, term: Term, name: Term) -> list[Term]:
    for relation in ("gt", "ge", "lt", "le"):
        if context.algebra.holds(relation, term):
            return [node(relation, name, 0)]
    return []


def _changed(context: Context, goal: Goal, name: Term, value: Term, x: Term, root: Term) -> Plan:
    """Let name = value, which makes x = root, and be rid of x."""
    named = define(goal, name, value)
    signs = _signs_of(context, value, name)
    signed = have(named.subgoals[0], *signs)
    put = replace(signed.subgoals[-1], x, root)
    after, stale = put.subgoals[1], substitute(node("eq", name, value), {x: root})
    rest = Goal(
        tuple(f for f in after.facts if f is not stale and not (f.op == "fact" and name in f.free)),
        after.claim,
    )
    return step(named, step(signed, *[None] * len(signs), step(put, None, Open(rest))))


def change_variable(context: Context, goal: Goal, name: Term, value: Term) -> Plan | None:
    """Let name = value, and solve for one of the old variables."""
    widened = goal.assuming(*_signs_of(context, value, name)).to_show(node("eq", name, value))
    solver = context_of(widened, context.budget)
    equation = solver.algebra.form(value - name)
    beside = context.points.moved(name, *context.points.pair(value))
    roots = [(root, x) for x in variables(value) for root in solver.zeros(equation, x)]
    for root, x in sorted(roots, key=lambda pair: pair[0].size):
        if beside.sign(x - root) == 0 and beside.mostly_finite(root):
            return _changed(context, goal, name, value, x, root)
    return None


def change_back(context: Context, goal: Goal, x: Term, name: Term, root: Term) -> Plan | None:
    """Put x = root, where root holds a new variable, by solving for that."""
    for guess in ((), (node("gt", name, 0),)):
        solver = context_of(goal.assuming(*guess).to_show(node("eq", x, root)), context.budget)
        for value in solver.zeros(solver.algebra.form(root - x), name):
            beside = context.points.moved(name, *context.points.pair(value))
            if beside.sign(x - root) == 0 and beside.mostly_finite(root):
                return _changed(context, goal, name, value, x, root)
    return None


def generalise(context: Context, goal: Goal, name: Term, value: Term) -> Plan:
    """Let name = value, and forget all about the value but its sign."""
    named = define(goal, name, value)
    signs = _signs_of(context, value, name)
    signed = have(named.subgoals[0], *signs)
    put = replace(signed.subgoals[-1], value, name)
    return step(named, step(signed, *[None] * len(signs), step(put)))


def without_lambert(context: Context, goal: Goal) -> Plan | None:
    """Name a value w of Lambert's function, keeping its equation and which side of -1 it is on."""
    for term in subterms(*goal.terms):
        if term.op == "lambertw" and term.free:
            lower = len(term.args) == 2 and literal(term.args[1]) == -1
            known = [node("eq", term * node("exp", term), term.args[0])]
            known += [
                node("le" if lower else "ge", term, -1),
                node("ge", term.args[0], -node("exp", -1)),
            ]
            known += [node("lt", term.args[0], 0)] if lower else []
            needs = have(goal, *known[2:])
            laws = Goal(tuple(known[2:]), all_of(known[:2]))
            theorems = [directly(laws.to_show(formula), context.budget) for formula in known[:2]]
            told, name = have(needs.subgoals[-1], *known[:2]), fresh("w", goal.terms)
            named = define(told.subgoals[-1], name, term)
            rest = step(named, step(replace(named.subgoals[0], term, name)))
            domain = [_apart(need, term) for need in needs.subgoals[:-1]]
            return step(needs, *domain, step(told, *theorems, rest)) if all(theorems) else None
    return None


def _apart(goal: Goal, term: Term) -> Plan:
    return Open(Goal(tuple(f for f in goal.facts if term not in f.walk()), goal.claim))


def new_name(goal: Goal) -> Term:
    taken = {x.value for x in variables(*goal.terms)}
    return fresh(next((stem for stem in "uvwzys" if stem not in taken), "u"), goal.terms)


def _absorbs(context: Context, function: Term, value: Term, x: Term, y: Term) -> bool:
    """Whether the function keeps its sign when x and y move so as to keep the value fixed."""
    if x not in function.free and y not in function.free:
        return True
    points = context.points
    level = points.value(value)
    for factor in (1.7, 0.3):
        moved = points.moved(y, points.value(y) * factor)
        for _ in range(3):  # Newton's method; most values are linear in x
            change = (moved.value(value) - level) / moved.value(derivative(value, x))
            moved = moved.moved(x, moved.value(x) - change, 1e-12 * abs(moved.value(x)))
        kept = abs(moved.value(value) - level) <= 1e-12 * abs(level)
        sure = kept & (points.signs(function) != 0) & (moved.signs(function) != 0)
        ratios = (moved.value(function) / points.value(function))[sure]
        # A power of the factor, or an exponential in y, is all that may come out.
        logs = np.log(ratios)
        if len(logs) < 5 or not any(
            _is_steady(logs / scale) for scale in (1, points.value(y)[sure])
        ):
            return False
    return True


def _is_steady(values: Array) -> bool:
    return bool(np.mean(abs(values - np.median(values)) < 1e-5) > 0.7)


def by_substitution(context: Context, goal: Goal) -> Iterator[Move]:
    """Fewer variables, where the claim depends on some only through one combination."""
    algebra, names, name = context.algebra, variables(goal.claim), new_name(goal)
    hardness = context.hardness(algebra.form(gap(goal.claim)))
    values: list[Term] = []
    if any(term.op in KINKS and term.free for term in subterms(goal.claim)):
        return
    for term in subterms(goal.claim):
        if term.op in FUNCTIONS and term.op not in KINKS and len(term.free) > 1:
            parts = context.summands(term.args[0])
            values.append(term.args[0])
            values += [algebra.write(Product(1, part.powers)) for part in parts[:3]]
            if len(parts) == 2:
                values.append(algebra.write(Product(1, context.quotient(*parts).powers)))
    for x, y in combinations(names[:4], 2):
        values += [x / y, x * y, x - y]
    found = 0
    involved = [gap(goal.claim), *(gap(f) for f in goal.facts if f.size > 5 and f.op in ORDER)]
    for value in sorted(dict.fromkeys(values), key=lambda value: value.size):
        context.budget.check()
        if found == 2 or grade(goal.claim) == 0:
            break
        if any(
            all(_absorbs(context, function, value, *pair) for function in involved)
            for pair in combinations(variables(value)[:6], 2)
        ) and all(algebra.holds("ne", t.args[1]) for t in value.walk() if t.op == "div"):
            found += 1
            yield Move(0.3, hardness - 0.4, partial(change_variable, context, goal, name, value))
    for x in names:  # brings a limit at infinity to 0, where a derivative can start from it
        if algebra.holds("gt", x) and not any(bound.side < 0 for bound in context.bounds(x)):
            cost = 0.5 if len(names) == 1 else 1.4
            yield Move(cost, hardness, partial(change_variable, context, goal, name, ONE / x))


def by_generalising(context: Context, goal: Goal) -> Iterator[Move]:
    """Name a subterm that holds every occurrence of some variable, but for its plain bounds."""
    name, found = new_name(goal), []
    involved = all_of([goal.claim, *(f for f in goal.facts if f.size > 5)])
    for term in subterms(goal.claim):
        is_opaque = is_transcendental(term) or term.op in (*ROUNDINGS, "sqrt")
        if term.free and not term.is_formula and (len(term.free) > 1 or is_opaque):
            context.budget.check()
            claim = replaced(goal.claim, term, name)
            gone = involved.free - replaced(involved, term, name).free
            if gone and name not in claim.args:
                found.append((difficulty(claim), term))
    for guess, term in sorted(found, key=lambda pair: pair[0])[:2]:
        yield Move(0.6, guess, partial(generalise, context, goal, name, term))
        yield Move(1.2, guess, partial(change_variable, context, goal, name, term))
