"""The laws of limits, and those that read convergence off an expansion."""

from collections.abc import Callable

from symbounds.kernel.analysis.expansions import Expander
from symbounds.kernel.analysis.meaning import approaches, converges, tends
from symbounds.kernel.analysis.registry import law, require_free_of
from symbounds.kernel.binding import body_at, fresh, replace, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.probability.laws.registry import Instance, operands
from symbounds.kernel.real.calculus import smoothness
from symbounds.kernel.real.signs import is_whole
from symbounds.kernel.terms import OO, ZERO, Term, all_of, fact, implies, literal, node

MOST_ORDER = 5


def expanded(formula: Term, order: int, oracle: Callable[[Term], bool]) -> Term:
    """What an expansion says of a formula ``convergent``, ``eventually`` or ``summable``.

    That is the formula or its denial, and for a finite limit its value as well.
    """
    body, y, end = operands(formula, "convergent", "eventually", "summable")
    whole = formula.op == "summable"
    if not 1 <= order <= MOST_ORDER or not (whole or end is OO):
        raise Refusal("an expansion is at infinity, and short")
    count = fresh(y.value, [formula, y])
    counted = replace(body, {node("floor", y): count})
    if y not in counted.free:
        body, y, whole = counted, count, True
        floors = [part.args[0] for part in body.walk() if part.op == "floor"]
        exact = [u for u in floors if u.free == {y} and is_whole(u, [fact("integer", y)])]
        body = replace(body, {node("floor", u): u for u in exact})
    expander = Expander(y, order, oracle, whole)
    if formula.op == "summable":
        holds = expander.has_finite_integral(body)
    elif formula.op == "eventually":
        holds = expander.holds(body)
        if not holds and not expander.holds(node("not", body)):
            raise Refusal("it is not settled from some value on")
    else:
        value = expander.limit(body)
        if isinstance(value, Term):
            return tends(formula.args[0], formula.args[1], value)
        holds = False
    return formula if holds else node("not", formula)


def expansion_order(order: Term) -> int:
    value = literal(order)
    if value is None or not 1 <= value <= MOST_ORDER:
        raise Refusal(f"an expansion has from 1 to {MOST_ORDER} terms")
    return int(value)


@law("an asymptotic expansion")
def expansion(formula: Term, order: Term, *signs: Term) -> Instance:
    """``signs`` are all that the expansion may take to be true of the other names."""
    whole = [fact("integer", formula.args[-1])] if formula.op == "summable" else []
    found = expanded(formula, expansion_order(order), frozenset(signs).__contains__)
    return Instance([*signs, *whole], found)


@law("")
def from_some_value_on(formula: Term, start: Term) -> Instance:
    _, y, end = operands(formula, "eventually")
    if end is not OO:
        raise Refusal("the law is about infinity")
    y = fresh(y.value, [formula, start])
    return Instance(
        [node("forall", implies(node("gt", y, start), body_at(formula, y)), y)], formula
    )


def needs_of(term: Term) -> list[Term]:
    return [condition.formula for condition in conditions(term)]


@law("")
def limit_at_infinity(term: Term) -> Instance:
    """The definition of the value of a limit or a derivative."""
    y, sides = approaches(term, needs_of(operands(term, "limit", "derivative")[0]))
    return Instance([], node("eq", term, node("limit", sides[0][1], y, OO)))


@law("the limit of the partial sums")
def partial_sums(series: Term, y: Term, end: Term) -> Instance:
    """``end`` is floor(y), or that plus a whole number."""
    operands(series, "series")
    require_free_of(y, series)
    shift = end.args[1] if end.op == "add" and len(end.args) == 2 else None
    if (end if shift is None else end.args[0]) is not node("floor", y):
        raise Refusal("the partial sums must end at a whole number that grows")
    whole = [series.args[2], *([] if shift is None else [shift])]
    require_free_of(y, *whole)
    premises = [converges(series), *(fact("integer", term) for term in whole)]
    return Instance(premises, tends(node("sum", *series.args, end), y, series))


@law("the limit of a continuous function")
def continuous_limit(function: Term, y: Term, *parts_and_values: Term) -> Instance:
    """A lambda, at parts that each tend to a value."""
    parts, values = parts_and_values[::2], parts_and_values[1::2]
    body = operands(function, "lambda", size=len(values) + 1)[0]
    require_free_of(y, function, *values)
    at_values = dict(zip(function.bound, values, strict=True))
    needs = [n for x in function.bound for n in open_continuity(body, x)]
    premises = [tends(part, y, value) for part, value in zip(parts, values, strict=True)]
    premises += [substitute(need, at_values, False) for need in needs]
    whole = substitute(body, dict(zip(function.bound, parts, strict=True)), False)
    return Instance(premises, tends(whole, y, substitute(body, at_values, False)))


def open_continuity(body: Term, x: Term) -> list[Term]:
    """What makes it continuous all around x. The table's sets of continuity may have an edge."""
    return smoothness(body, x) if smoothness(body, x, ends=True) else []


@law("a squeeze")
def squeeze(formula: Term, low: Term, high: Term, value: Term) -> Instance:
    body, y, _ = operands(formula, "convergent")
    require_free_of(y, value)
    between = node("eventually", all_of([node("le", low, body), node("le", body, high)]), y, OO)
    return Instance([tends(low, y, value), tends(high, y, value), between], tends(body, y, value))


@law("two ways to infinity with different limits")
def oscillation(formula: Term, first: Term, value: Term, second: Term, other: Term) -> Instance:
    """``first`` and ``second`` are terms in the variable that tend to infinity."""
    y = operands(formula, "convergent")[1]
    require_free_of(y, value, other)
    premises = [node("ne", value, other)]
    for place, limit in ((first, value), (second, other)):
        premises += [node("eventually", node("gt", place, 0), y, OO), tends(1 / place, y, ZERO)]
        premises.append(tends(body_at(formula, place), y, limit))
    return Instance(premises, node("not", node("convergent", *formula.args[:2], OO)))
