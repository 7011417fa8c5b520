"""Moves that change variables: a name for a subterm, a ratio, a reciprocal."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from symbounds.kernel.core import Goal
from symbounds.kernel.real.algebra import gap
from symbounds.kernel.real.calculus import derivative
from symbounds.kernel.real.logic import define, have, replace, replaced
from symbounds.kernel.real.products import Product
from symbounds.prove.real.context import Context, context_of, difficulty
from symbounds.prove.real.direct import is_transcendental
from symbounds.prove.real.floats import variables
from symbounds.prove.real.plans import Move, Open, Plan, step
from symbounds.terms.binding import fresh, substitute
from symbounds.terms.tree import ONE, Term, node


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
    rest = Goal(tuple(f for f in after.facts if f is not stale), after.claim)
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


def new_name(goal: Goal) -> Term:
    taken = {x.value for x in variables(*goal.terms)}
    return fresh(next((stem for stem in "uvwzys" if stem not in taken), "u"), goal.terms)


def _absorbs(context: Context, goal: Goal, value: Term, x: Term, y: Term) -> bool:
    """Whether the gap changes only by a power when x and y move so as to keep the value fixed."""
    slopes = [[derivative(f, v) for v in (x, y)] for f in (gap(goal.claim), value)]
    points = context.points
    along = slopes[0][1] - slopes[0][0] * slopes[1][1] / slopes[1][0]
    if not points.mostly_finite(along):
        return False
    for measure in (y * along / gap(goal.claim), along / gap(goal.claim)):
        values, errors = points.value(measure), points.pair(measure)[1]
        sure = values[errors + 0 * values < 1e-6]
        if len(sure) > 5 and sure.max() - sure.min() < 1e-4:
            return True
    return False


def by_substitution(context: Context, goal: Goal) -> Iterator[Move]:
    """Fewer variables, where the claim depends on some only through one combination."""
    algebra, names, name = context.algebra, variables(goal.claim), new_name(goal)
    hardness = context.hardness(algebra.form(gap(goal.claim)))
    values: list[Term] = []
    for term in goal.claim.walk():
        if term.op in ("exp", "log", "sqrt") and len(term.free) > 1:
            parts = context.summands(term.args[0])
            values.append(term.args[0])
            values += [algebra.write(Product(1, part.powers)) for part in parts[:3]]
            if len(parts) == 2:
                values.append(algebra.write(Product(1, context.quotient(*parts).powers)))
    for x, y in combinations(names[:4], 2):
        values += [x / y, x * y, x - y]
    found = 0
    for value in sorted(dict.fromkeys(values), key=lambda value: value.size):
        pairs = combinations(variables(value), 2)
        if (
            found < 2
            and len(value.free) > 1
            and any(_absorbs(context, goal, value, *p) for p in pairs)
        ):
            if all(algebra.holds("ne", t.args[1]) for t in value.walk() if t.op == "div"):
                found += 1
                yield Move(
                    0.3, hardness - 0.4, partial(change_variable, context, goal, name, value)
                )
    for x in names:  # brings a limit at infinity to 0, where a derivative can start from it
        if algebra.holds("gt", x) and not any(bound.side < 0 for bound in context.bounds(x)):
            cost = 0.5 if len(names) == 1 else 1.4
            yield Move(cost, hardness, partial(change_variable, context, goal, name, ONE / x))


def by_generalising(context: Context, goal: Goal) -> Iterator[Move]:
    """Name a subterm that holds every occurrence of some variable of the claim."""
    name, found = new_name(goal), []
    for term in goal.claim.walk():
        if (
            term.free
            and not term.is_formula
            and (
                len(term.free) > 1
                or is_transcendental(term)
                or term.op in ("floor", "ceil", "sqrt")
            )
        ):
            claim = replaced(goal.claim, term, name)
            if claim.free < goal.claim.free | {name} and name not in claim.args:
                found.append((difficulty(claim), term))
    for guess, term in sorted(found, key=lambda pair: pair[0])[:3]:
        yield Move(0.6, guess, partial(generalise, context, goal, name, term))
        yield Move(0.9, guess, partial(change_variable, context, goal, name, term))
