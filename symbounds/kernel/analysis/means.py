"""The laws that link series and integrals to expectations."""

from symbounds.kernel.analysis.integrals import continuity
from symbounds.kernel.analysis.meaning import converges, for_all, is_infinite
from symbounds.kernel.analysis.registry import law, require_free_of
from symbounds.kernel.analysis.totals import has_value, proper
from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.laws.registry import Instance, operands, require_fixed
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.terms import MINUS_OO, MIRRORED, OO, Term, all_of, fact, implies, negate, node


def clipped(value: Term, low: Term, high: Term) -> Term:
    value = value if high is OO else node("min", value, high)
    return value if low is MINUS_OO else node("max", value, low)


@law("the layer-cake formula", finite_means=True)
def layer_cake(total: Term, event: Term, function: Term, value: Term, mean: Term) -> Instance:
    """The total of function'(t)*P[X > t] is E[function(value)], less the function at the low end.

    ``event`` is X > t or X >= t, and ``value`` is X clipped to the range. The function must not
    fall; in a series it is t itself, and X is whole. ``mean`` is function(value), in any form.
    """
    body, t, low, *rest = operands(total, "integral", "series")
    left, right = operands(event, "lt", "le", "gt", "ge")
    relation, level, place = (
        (MIRRORED[event.op], right, left) if left is t else (event.op, left, right)
    )
    if is_infinite(low) or place is not t or relation not in ("gt", "ge"):
        raise Refusal("the law needs an upper tail, from a finite end on")
    require_free_of(t, level)
    require_fixed(function, *total.args[2:])
    if rest:
        ends = Term("tuple", [end for end in (low, *rest) if not is_infinite(end)])
        needs = [*smoothness(function, t), node("ge", derivative(function, t), 0)]
        premises = [*(for_all(total, need) for need in needs), *continuity(total, function, ends)]
        premises += [node("eq", value, clipped(level, low, *rest))]
    elif function is t:
        count = level if relation == "gt" else level + 1
        premises = [fact("integer", level), node("eq", value, clipped(count, low, OO))]
    else:
        raise Refusal("in a series the law takes no weight")
    layer = derivative(function, t) * expect(node("indicator", event))
    premises += [*proper(total), for_all(total, node("eq", body, layer))]
    premises += [node("eq", mean, substitute(function, {t: value}, False))]
    start = substitute(function, {t: low}, False)
    return Instance(premises, has_value(total, expect(mean) - start))


@law("Fubini's theorem", finite_means=True)
def mean_of_series(series: Term) -> Instance:
    body, t, low = operands(series, "series")
    require_fixed(low)
    sizes, means = (node("series", expect(part), t, low) for part in (node("abs", body), body))
    conclusion = [converges(series), converges(means), node("eq", expect(series), means)]
    return Instance([*proper(series), converges(sizes)], all_of(conclusion))


@law("the union bound")
def union_bound(series: Term, event: Term) -> Instance:
    """The series is one of probabilities, and the event implies one of their events."""
    probability, _, low = operands(series, "series")
    [each] = operands(operands(probability, "expect", size=1)[0], "indicator")
    require_fixed(low)
    covered = implies(for_all(series, negate(each)), negate(event))
    bound = node("le", expect(node("indicator", event)), series)
    return Instance([*proper(series), converges(series), covered], bound)
