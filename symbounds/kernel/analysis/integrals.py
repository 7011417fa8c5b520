"""The laws of integrals.

Where a law takes ``closed``, that is a tuple of the finite ends up to which a function is
continuous. At any other end it is looked at through a limit or an expansion.
"""

from collections.abc import Callable, Iterator

from symbounds.kernel.analysis.expansions import Expander
from symbounds.kernel.analysis.limits import expansion_order
from symbounds.kernel.analysis.meaning import (
    before,
    converges,
    for_all,
    is_infinite,
    near,
    tends,
)
from symbounds.kernel.analysis.registry import law, require_free_of
from symbounds.kernel.analysis.totals import has_value, proper
from symbounds.kernel.binding import body_at, fresh, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.operators.notation import times
from symbounds.kernel.probability.laws.registry import Instance, operands
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.terms import (
    ONE,
    OO,
    ZERO,
    Term,
    node,
)


def is_finite_near(
    integral: Term, point: Term, side: int, order: int, oracle: Callable[[Term], bool]
) -> bool:
    """Whether the integral converges absolutely on that side of the point, or surely does not."""
    y = fresh("y", [integral, point])
    body = body_at(integral, near(point, side, y))
    expander = Expander(y, order, oracle, whole=False)
    if not is_infinite(point):
        return expander.has_finite_integral(body / y**2)
    # A wave of fixed length is bounded away from 0 on a fixed share of each period, and on the
    # orders of growth that diverge it is enough to look at those that are monotone.
    for wave, rest in _waves(body):
        rate = derivative(wave.args[0], y)
        is_steady = y not in rate.free and not smoothness(wave.args[0], y) and expander.sign(rate)
        if is_steady and not expander.has_finite_integral(rest):
            return False
    return expander.has_finite_integral(body)


def _waves(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each factor that is periodic, as a sine is, with the term less that factor."""
    if term.op in OPERATORS and OPERATORS[term.op].period is not None:
        yield term, ONE
    for k, factor in enumerate(term.args if term.op == "mul" else term.args[:1]):
        for wave, rest in _waves(factor) if term.op in ("mul", "div", "neg", "abs") else ():
            yield wave, term.with_args([*term.args[:k], rest, *term.args[k + 1 :]])


def continuity(integral: Term, function: Term, closed: Term) -> list[Term]:
    needs = smoothness(function, integral.args[1], ends=True)
    return [for_all(integral, need, operands(closed, "tuple")) for need in needs]


def _open_ends(integral: Term, closed: Term) -> list[tuple[Term, int]]:
    ends = zip(operands(integral, "integral")[2:], (1, -1), strict=True)
    return [(end, side) for end, side in ends if is_infinite(end) or end not in closed.args]


@law("continuity and the growth at the ends")
def integrability(integral: Term, closed: Term, order: Term, *signs: Term) -> Instance:
    for end, side in _open_ends(integral, closed):
        if not is_finite_near(integral, end, side, expansion_order(order), signs.__contains__):
            raise Refusal(f"the integral diverges at {end}")
    premises = [*proper(integral), *signs, *continuity(integral, integral.args[0], closed)]
    return Instance(premises, converges(integral))


@law("the growth near a point")
def divergence(integral: Term, point: Term, side: Term, order: Term, *signs: Term) -> Instance:
    """From above the point (side 1), or else from below it."""
    low, high = operands(integral, "integral")[2:]
    way = 1 if side is ONE else -1
    if is_finite_near(integral, point, way, expansion_order(order), signs.__contains__):
        raise Refusal(f"the integral converges near {point}")
    if point is (low if way > 0 else high):
        within = before(low, high)
    else:
        within = [*before(low, point), *before(point, high)]
    return Instance([*within, *signs], node("not", converges(integral)))


def _end_values(integral: Term, function: Term, closed: Term, *values: Term) -> list[Term]:
    """That a function of the variable is smooth inside, and has these values at the ends."""
    x, *ends = integral.args[1:]
    y = fresh("y", [integral, function, x, *values])
    premises = [for_all(integral, need) for need in smoothness(function, x)]
    premises += continuity(integral, function, closed)
    for end, side, value in zip(ends, (1, -1), values, strict=True):
        if (end, side) not in _open_ends(integral, closed):
            premises.append(node("eq", substitute(function, {x: end}, False), value))
            continue
        there = substitute(function, {x: near(end, side, y)}, False)
        if is_infinite(value):  # its sign settles, and its inverse tends to 0
            sign = node("gt" if value is OO else "lt", there, 0)
            premises += [node("eventually", sign, y, OO), tends(1 / there, y, ZERO)]
        else:
            premises.append(tends(there, y, value))
    return premises


@law("the fundamental theorem of calculus")
def antiderivative(integral: Term, function: Term, closed: Term, *values: Term) -> Instance:
    """``function`` is in the variable of the integral, and has the two values at its ends."""
    body, x = operands(integral, "integral")[:2]
    first, last = values
    premises = [*proper(integral, "le" if len(closed.args) == 2 else "lt"), converges(integral)]
    if len(closed.args) == 2 and _open_ends(integral, closed):
        raise Refusal("only the ends can be closed")
    premises += [for_all(integral, node("eq", derivative(function, x), body))]
    premises += _end_values(integral, function, closed, first, last)
    return Instance(premises, node("eq", integral, last - first))


@law("a substitution")
def substitution(integral: Term, change: Term, closed: Term, trend: Term) -> Instance:
    """``change`` is written as an integral: the old variable in a new one, over the new range.

    It rises from end to end (trend 1), or else it falls.
    """
    low, high = operands(integral, "integral")[2:]
    function, u, *ends = operands(change, "integral")
    require_free_of(u, integral)
    slope = derivative(function, u) if trend is ONE else -derivative(function, u)
    new = node("integral", body_at(integral, function) * slope, u, *ends)
    premises = [*proper(change, "lt"), converges(new), for_all(change, node("gt", slope, 0))]
    values = (low, high) if trend is ONE else (high, low)
    premises += _end_values(change, function, closed, *values)
    return Instance(premises, has_value(integral, new))


@law("splitting the range")
def split_integral(integral: Term, middle: Term) -> Instance:
    body, x, low, high = operands(integral, "integral")
    parts = node("integral", body, x, low, middle), node("integral", body, x, middle, high)
    premises = [*before(low, middle, "le"), *before(middle, high, "le"), *map(converges, parts)]
    return Instance(premises, has_value(integral, parts[0] + parts[1]))


@law("exchanging the ends")
def reversal(term: Term) -> Instance:
    body, x, low, high = operands(term, "integral", "almost_all")
    other = node(term.op, body, x, high, low)
    if term.op == "almost_all":
        return Instance([other], term)
    return Instance([converges(other)], has_value(term, -other))


@law("an empty range")
def empty_range(integral: Term) -> Instance:
    return Instance([node("eq", *operands(integral, "integral")[2:])], has_value(integral, ZERO))


@law("the Gamma integral")
def gamma_integral(x: Term, power: Term, rate: Term, degree: Term) -> Instance:
    require_free_of(x, power, rate, degree)
    integral = node("integral", x**power * node("exp", -rate * x**degree), x, 0, OO)
    shape = power + 1 if degree is ONE else (power + 1) / degree
    value = node("Gamma", shape) / times(degree, ONE if rate is ONE else rate**shape)
    premises = [node("gt", power, -1), node("gt", rate, 0), node("gt", degree, 0)]
    return Instance(premises, has_value(integral, value))


@law("the Beta integral")
def beta_integral(x: Term, first: Term, second: Term) -> Instance:
    require_free_of(x, first, second)
    integral = node("integral", x**first * (1 - x) ** second, x, 0, 1)
    value = node("Gamma", first + 1) * node("Gamma", second + 1) / node("Gamma", first + second + 2)
    return Instance([node("gt", first, -1), node("gt", second, -1)], has_value(integral, value))
