"""The laws that series and integrals share, and those that link the two."""

from symbounds.kernel.analysis.meaning import before, converges, for_all, inside
from symbounds.kernel.analysis.registry import law, require_free_of
from symbounds.kernel.binding import body_at, fresh
from symbounds.kernel.core import Refusal
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.probability.laws.registry import Instance, operands
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.terms import (
    CONNECTIVES,
    ONE,
    OO,
    RELATIONS,
    ZERO,
    Term,
    add_all,
    all_of,
    fact,
    node,
)

_MEASURABLE = {"indicator", "if", "expect", *RELATIONS, *CONNECTIVES}


def has_value(total: Term, value: Term) -> Term:
    return all_of([converges(total), node("eq", total, value)])


def proper(total: Term, relation: str = "le") -> list[Term]:
    """That a series starts at an integer, or that the ends of an integral are in order."""
    _, _, low, *rest = operands(total, "series", "integral")
    return before(low, rest[0], relation) if rest else [fact("integer", low)]


def _body_of(other: Term, total: Term) -> Term:
    """The body of another total over the same range, in the variable of this one."""
    if operands(other, total.op)[2:] != total.args[2:]:
        raise Refusal("the two ranges differ")
    require_free_of(
        total.args[1], other.with_args([*other.args[:2], *[ZERO] * len(other.args[2:])])
    )
    return body_at(other, total.args[1])


@law("linearity")
def linearity(total: Term, *weights_and_totals: Term) -> Instance:
    """All over the range, the body is a combination of those of some totals that converge."""
    pairs = list(zip(weights_and_totals[::2], weights_and_totals[1::2], strict=True))
    premises = proper(total)
    require_free_of(total.args[1], *weights_and_totals[::2])
    body = add_all(weight * _body_of(other, total) for weight, other in pairs)
    premises += [for_all(total, node("eq", total.args[0], body))]
    premises += [converges(other) for _, other in pairs]
    return Instance(premises, has_value(total, add_all(weight * other for weight, other in pairs)))


@law("comparing term by term")
def total_sign(relation: Term) -> Instance:
    total, zero = operands(relation, "ge", "gt")
    if zero is not ZERO:
        raise Refusal("the law needs 0 on the right")
    premises = proper(total, "lt" if relation.op == "gt" else "le")
    termwise = for_all(total, node(relation.op, total.args[0], 0))
    return Instance([*premises, termwise, converges(total)], relation)


def is_measurable(term: Term, x: Term) -> bool:
    """Whether it is a Borel function of x by its form. An unspecified function need not be."""
    if x not in term.free or term is x:
        return True
    is_known = term.op in OPERATORS or term.op in _MEASURABLE
    return is_known and all(is_measurable(operand, x) for operand in term.args)


@law("the comparison test")
def domination(total: Term, bound: Term) -> Instance:
    premises, (body, x) = proper(total), total.args[:2]
    if total.op == "integral" and not is_measurable(body, x):
        raise Refusal(f"{body} may not be measurable")
    below = for_all(total, node("le", node("abs", body), _body_of(bound, total)))
    return Instance([*premises, below, converges(bound)], converges(total))


@law("the integral test")
def integral_test(total: Term, lag: Term, trend: Term) -> Instance:
    """Each term against the integral over the unit step after it (lag 0) or before it (lag 1).

    The terms rise (trend 1), or else they fall. ``total`` is a series or a finite sum.
    """
    _, index, low, *rest = operands(total, "series", "sum")
    if lag not in (ZERO, ONE):
        raise Refusal("the lag is 0 or 1")
    x = fresh(index.value, [total])
    function = body_at(total, x)
    start = low - 1 if lag is ONE else low
    end = OO if not rest else rest[0] if lag is ONE else rest[0] + 1
    area = node("integral", function, x, start, end)
    slope = node("ge" if trend is ONE else "le", derivative(function, x), 0)
    premises = [fact("integer", limit) for limit in total.args[2:]]
    premises += [*proper(area), converges(area), *([] if rest else [converges(total)])]
    premises += [for_all(area, need) for need in (*smoothness(function, x), slope)]
    closed = [end if lag is ONE else start]
    premises += [for_all(area, need, closed) for need in smoothness(function, x, ends=True)]
    return Instance(premises, node("ge" if (lag is ONE) == (trend is ONE) else "le", total, area))


@law("")
def almost_everywhere(formula: Term, *exceptions: Term) -> Instance:
    body, x, low, high = operands(formula, "almost_all")
    require_free_of(x, *exceptions)
    either = node("or", *(node("eq", x, point) for point in exceptions), body)
    found = for_all(formula, either if exceptions else body)
    return Instance([*before(low, high, "le"), found], formula)


@law("")
def fails_on_an_interval(formula: Term, low: Term, high: Term) -> Instance:
    body, x = operands(formula, "almost_all")[:2]
    part = formula.with_args([body, x, low, high])
    premises = [node("lt", low, high), inside(low, formula), inside(high, formula)]
    return Instance([*premises, for_all(part, node("not", body))], node("not", formula))
