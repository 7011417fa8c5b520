"""The laws of limits and derivatives, and those that read convergence off an expansion."""

from collections.abc import Callable

from symbounds.kernel.analysis.expansions import Expander
from symbounds.kernel.analysis.meaning import approaches, converges, tends
from symbounds.kernel.analysis.registry import law, require_free_of
from symbounds.kernel.binding import body_at, fresh, replace, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.probability.laws.registry import Instance, operands
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.terms import OO, Term, all_of, fact, implies, literal, node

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
            return tends(*formula.args[:2], value)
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


@law("the definition of a derivative")
def difference_quotient(formula: Term) -> Instance:
    y, sides = approaches(Term("derivative", operands(formula, "differentiable")), ())
    (_, above), (_, below) = sides
    agree = all_of([node("convergent", above, y, OO), tends(below, y, node("limit", above, y, OO))])
    return Instance([], all_of([implies(agree, formula), implies(formula, agree)]))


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
    # Several of the table's sets of continuity are closed, and a part may stay just outside one.
    needs = [n for x in function.bound for n in _open_continuity(body, x)]
    premises = [tends(part, y, value) for part, value in zip(parts, values, strict=True)]
    premises += [substitute(need, at_values, False) for need in needs]
    whole = substitute(body, dict(zip(function.bound, parts, strict=True)), False)
    return Instance(premises, tends(whole, y, substitute(body, at_values, False)))


def _open_continuity(body: Term, x: Term) -> list[Term]:
    return smoothness(body, x) if smoothness(body, x, ends=True) else []


@law("a squeeze")
def squeeze(formula: Term, low: Term, high: Term, value: Term) -> Instance:
    body, y, _ = operands(formula, "convergent")
    require_free_of(y, value)
    between = node("eventually", all_of([node("le", low, body), node("le", body, high)]), y, OO)
    return Instance([tends(low, y, value), tends(high, y, value), between], tends(body, y, value))


def written_out(term: Term, outer: tuple[Term, ...] = ()) -> tuple[Term, list[Term]]:
    """The term with its derivatives worked out, and what makes the two equal and defined.

    That is so not just at the present values of the ``outer`` variables, but all around them.
    """
    if term.op == "derivative":
        _, x, point = term.args
        inner = fresh(x.value, [term, *outer])
        function, needs = written_out(body_at(term, inner), (*outer, inner))
        needs += [
            *needs_of(function),
            *(n for v in (*outer, inner) for n in smoothness(function, v)),
        ]
        place, further = written_out(point, outer)
        further += [*needs_of(place), *(n for v in outer for n in smoothness(place, v))]
        slope, *needs = (
            substitute(part, {inner: place}, False)
            for part in (derivative(function, inner), *needs)
        )
        return slope, list(dict.fromkeys([*further, *needs]))
    if term.is_real or term.bound or term.reads_law or term.op == "if":
        return term, []
    parts = [written_out(operand, outer) for operand in term.args]
    return term.with_args(p for p, _ in parts), [need for _, needs in parts for need in needs]


@law("the rules of differentiation")
def differentiation(term: Term) -> Instance:
    operands(term, "derivative")
    slope, needs = written_out(term)
    return Instance(needs, all_of([node("eq", term, slope), *needs_of(term)]))
