"""What the binders of analysis mean, and where they are defined.

A series runs over the integers from its lower limit on. An integral is Lebesgue's, and changes sign
with its ends. The value of a limit is taken along the integers n, at n, -n or point + 1/n; it is
defined only where the limit exists along the reals as well. Whatever does not converge is some
unspecified real, so convergence is a formula of its own:

summable(body, i, low), integrable(body, x, low, high), convergent(body, y, oo);
differentiable(body, x, point); almost_all(formula, x, low, high), eventually(formula, y, oo).

Each depends on the values of its body alone, never on how that is written.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from symbounds.kernel.binding import body_at, fresh, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.sorts import INFINITY
from symbounds.kernel.terms import (
    ANALYSIS,
    MINUS_OO,
    OO,
    Term,
    all_of,
    any_of,
    fact,
    implies,
    literal,
    node,
)

SUBJECTS = {
    "summable": "series", "integrable": "integral", "convergent": "limit",
    "differentiable": "derivative",
}  # fmt: skip
_STEADY = {"var", "add", "neg", "mul", "div", "pow", "sqrt", "exp", "log", "abs", "min", "max"}
_EXISTS = {"series": "summable", "integral": "integrable"}


@lru_cache(maxsize=100_000)
def has_analysis(term: Term) -> bool:
    return not term.is_real and (term.op in ANALYSIS or any(map(has_analysis, term.args)))


def is_infinite(end: Term) -> bool:
    return end.sort is INFINITY


def converges(total: Term) -> Term:
    """That a series converges, or an integral converges absolutely."""
    if total.op not in _EXISTS:
        raise Refusal(f"{total} is no series or integral")
    return Term(_EXISTS[total.op], total.args)


def total_of(formula: Term) -> Term:
    """The series, integral, limit or derivative that is said to exist."""
    return Term(SUBJECTS[formula.op], formula.args)


def tends(body: Term, y: Term, value: Term) -> Term:
    """That the body tends to the value as the real y grows."""
    limit = node("limit", body, y, OO)
    return all_of([node("convergent", body, y, OO), node("eq", limit, value)])


def before(low: Term, high: Term, relation: str = "lt") -> list[Term]:
    """That the one end lies before the other; nothing where infinity settles it."""
    if low is OO or high is MINUS_OO:
        raise Refusal("the ends are in the wrong order")
    return [] if low is MINUS_OO or high is OO else [node(relation, low, high)]


def inside(x: Term, total: Term, closed: Sequence[Term] = ()) -> Term:
    """That x is in the range of a series, or between the ends of an integral or on a closed one."""
    low, *rest = total.args[2:]
    if not rest:
        return all_of([fact("integer", x), node("ge", x, low)])
    first, second = ("le" if end in closed else "lt" for end in (low, rest[0]))
    return all_of([*before(low, x, first), *before(x, rest[0], second)])


def for_all(total: Term, formula: Term, closed: Sequence[Term] = ()) -> Term:
    """A formula in the variable of a series or an integral, all over its range."""
    x = fresh(total.args[1].value, [total, node("forall", formula, total.args[1])])
    said = substitute(formula, {total.args[1]: x}, False)
    return node("forall", implies(inside(x, total, closed), said), x)


def near(point: Term, side: int, y: Term) -> Term:
    """What nears the point as y grows: from above (side 1) or below (-1), if it is finite."""
    if is_infinite(point):
        return y if point is OO else -y
    return point + 1 / y if side > 0 else point - 1 / y


def approaches(term: Term, needs: Iterable[Term]) -> tuple[Term, list[tuple[Term, Term]]]:
    """For a limit or a derivative: a new y, and from each side a place and what must converge.

    ``needs`` are the conditions of the body. Where they count with the variable, it is an integer.
    """
    x, point = term.args[1:]
    y = fresh(x.value if is_infinite(point) else "y", [term])
    if is_infinite(point):
        counts = any(_counts_with(need, x) for need in needs) or _alternates(term.args[0], x)
        places = [near(point, 1, node("floor", y) if counts else y)]
    else:
        places = [near(point, side, y) for side in (1, -1)]
    bodies = [body_at(term, place) for place in places]
    if term.op == "derivative":
        bodies = [(bodies[0] - body_at(term, point)) * y, (body_at(term, point) - bodies[1]) * y]
    return y, list(zip(places, bodies, strict=True))


def _counts_with(need: Term, x: Term) -> bool:
    """A subscript such as floor(x) is whole at every real x, and so makes no integer of it."""
    return need.op == "fact" and _is_unrounded(need, x)


def _is_unrounded(term: Term, x: Term) -> bool:
    if term.op in ("floor", "ceil") or x not in term.free:
        return False
    return term is x or any(_is_unrounded(operand, x) for operand in term.args)


def _alternates(body: Term, x: Term) -> bool:
    """Whether it has a power such as (-1)**x, or one such as g**x and nothing that oscillates.

    For a positive g, the limit along the integers is then the one along the reals.
    """
    parts = [part for part in body.walk() if x in part.free]
    bases = [part.args[0] for part in parts if part.op == "pow" and x not in part.args[0].free]
    is_steady = all(part.op in _STEADY for part in parts)
    return any((literal(base) or 0) < 0 or (is_steady and base.free) for base in bases)


def requirements(term: Term, needs: Sequence[Term]) -> list[Term]:
    """Just where an analytic term is defined, from the conditions of its body."""
    body, x, *ends = term.args
    if term.op != "series" and any(
        part.reads_law and part.is_random and x in part.free for part in body.walk()
    ):
        raise Refusal("a conditional expectation is known only almost surely for each value")
    fixed = [need for need in needs if x not in need.free]
    varying = [need for need in needs if x in need.free]
    if term.op == "series":
        first = literal(ends[0])
        whole = [] if first is not None and first.denominator == 1 else [fact("integer", ends[0])]
        return [*whole, *fixed, *(for_all(term, need) for need in varying), converges(term)]
    if term.op == "integral":
        return [*fixed, *(node("almost_all", need, x, *ends) for need in varying), converges(term)]
    y, sides = approaches(term, needs)
    nearby = [
        [node("eventually", substitute(need, {x: place}, False), y, OO) for need in varying]
        for place, _ in sides
    ]
    if term.op == "derivative":
        at_point = [substitute(need, {x: ends[0]}, False) for need in varying]
        return [*fixed, *at_point, Term("differentiable", term.args), *nearby[0], *nearby[1]]
    found = [*fixed, *nearby[0], node("convergent", sides[0][1], y, OO)]
    for place, value in sides[1:]:  # it is enough to be defined from above, as x*log(x) is at 0
        ways = [all_of([*nearby[1], tends(value, y, node("limit", sides[0][1], y, OO))])]
        nowhere = node("not", substitute(all_of(varying), {x: place}, False))
        found.append(any_of([*ways, *([node("eventually", nowhere, y, OO)] if varying else [])]))
    return found
