"""Upper bounds from a moment generating function: on tails, moments and maxima."""

from collections.abc import Iterator

from symbounds.kernel.binding import body_at
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import expect, within
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, literal, negate, node, num
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.compare import summed
from symbounds.search.prove.probability.distributions.generating import (
    Profile,
    as_law,
    over_a_sum,
    profile_of,
    scaled,
    tilted,
)
from symbounds.search.prove.probability.distributions.stated import combination, laws_of
from symbounds.search.prove.probability.distributions.values import exact_value
from symbounds.search.prove.probability.forward import in_a_row
from symbounds.search.prove.probability.moments import lemma_at
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, SIDE, Effort, Prover
from symbounds.search.prove.probability.series import one_term
from symbounds.search.prove.probability.shapes import ORDER, as_sign, in_parts
from symbounds.syntax.text.reader import parse

_TANGENT = parse("ForAll(implies(s > 0 and exp(s*(y - c)) <= w, y <= c + (w - 1)/s), y, w, c, s)")
_POWER = "ForAll(implies(s > 0, abs(y)**{0} <= ({0}/(e*s))**{0}*(exp(s*y) + exp(-s*y))), y, s)"
_ABOVE_ITS_TANGENT = parse("ForAll(1 + x <= exp(x), x)")
_PLAINLY = Effort(1, level=3)


def probability(event: Term) -> Term:
    return expect(node("indicator", event))


def _averaged(prover: Prover, pointwise: Theorem | None, claim: Term) -> Theorem | None:
    """The claim, if it is the mean of a relation that holds at each outcome."""
    if pointwise is None:
        return None
    gap = expect(as_sign(pointwise.goal.claim)[1])
    lemma = prover.knowing([pointwise], True).law("mean_sign", node("ge", gap, 0))
    return lemma and (prover.rearranged(claim, [lemma]) or from_lemmas(prover, claim, [lemma]))


def _chernoff(prover: Prover, tail: Term, gap: Term) -> Theorem | None:
    """For the event that the gap is at least 0."""
    profile = profile_of(prover, gap)
    if profile is None:
        return None
    distance, variance = prover.normal(-profile.mean), profile.variance
    signs = prover.all([node("ge", distance, 0), node("gt", variance, 0)], SIDE)
    if signs is None:
        return None
    rate, context = distance / variance, prover.knowing(signs, pinned=True)
    context = context.knowing(context.all([node("ge", rate, 0)], SIDE) or [], pinned=True)
    above = context.prove(node("le", tail.args[0], node("exp", rate * gap)), LEAF[False])
    best = node("eq", profile.value(rate), node("exp", -(distance**2) / (2 * variance)))
    return in_a_row(
        _averaged(context, above, node("le", tail, tilted(rate, gap))),
        profile.at(rate),
        from_lemmas(context, best, signs),
    )


def _relative(prover: Prover, tail: Term) -> Theorem | None:
    """The Chernoff bound for a sum of Bernoulli values, in the ratio of its level to its mean."""
    event = tail.args[0].args[0]
    parts, shift = combination(prover, as_sign(event)[1]) if event.op in ORDER else ({}, ZERO)
    if [part.op for part in parts] != ["sum"]:
        return None
    [(total, slope)] = parts.items()
    scope = (prover.fresh(total.args[1], tail), *total.args[2:])
    inside, bit = prover.supposing(within(*scope)), body_at(total, scope[0])
    law = next(
        (m.law for m in laws_of(inside, bit, "bernoulli") if m.law.goal.claim.args[0] is bit), None
    )
    if law is None:
        return None
    success, level = law.goal.claim.args[1], prover.normal(-shift / slope)
    mean = prover.normal(node("sum", success, *scope))
    rate, signs = (
        node("log", level / mean),
        prover.all([node("gt", x, 0) for x in (level, mean)], SIDE),
    )
    is_upper = bool(prover.prove(node("gt", slope, 0), ROUTINE))
    direction = signs and prover.knowing(signs).prove(
        node("ge" if is_upper else "le", rate, 0), LEAF[True]
    )
    exact = direction and exact_value(inside, tilted(rate, bit))
    if not (signs and direction and exact):
        return None
    context, growth = prover.knowing([*signs, direction], pinned=True), node("exp", rate) - 1
    line = lemma_at(inside, _ABOVE_ITS_TANGENT, success * growth)
    each = line and from_lemmas(
        inside, node("le", tilted(rate, bit), line.goal.claim.args[1]), [exact, line]
    )
    whole = scaled(prover, node("exp", -rate * level), over_a_sum(prover, total, scope[0], each))
    if whole is None:
        return None
    above = context.prove(
        node("le", tail.args[0], node("exp", rate * (total - level))), LEAF[False]
    )
    top = node("exp", mean * growth - rate * level)
    simplest = node("eq", top, node("exp", level - mean - rate * level))
    return in_a_row(
        _averaged(context, above, node("le", tail, whole.goal.claim.args[0])),
        whole,
        prover.rearranged(node("eq", whole.goal.claim.args[1], top)),
        from_lemmas(context, simplest, signs),
    )


def _union(prover: Prover, tail: Term, events: list[Term]) -> Theorem | None:
    bounds = [tail_bound(prover, probability(event)) for event in events]
    found = list(filter(None, bounds))
    if len(found) < len(events):
        return None
    apart, total = (add_all(bound.goal.claim.args[k] for bound in found) for k in (0, 1))
    union = prover.prove(node("le", tail, apart), _PLAINLY)
    return in_a_row(union, from_lemmas(prover, node("le", apart, total), found))


def _union_over(prover: Prover, tail: Term, binder: Term) -> Theorem | None:
    """The body of the binder is an event, of which one must happen."""
    scope = (prover.fresh(binder.args[1], tail), *binder.args[2:])
    each = tail_bound(prover.supposing(within(*scope)), probability(body_at(binder, scope[0])))
    total = summed(prover, scope, each)
    union = total and prover.prove(node("le", tail, total.goal.claim.args[0]), Effort(3, level=3))
    return in_a_row(union, total)


def tail_bound(prover: Prover, tail: Term) -> Theorem | None:
    event = in_parts(tail.args[0].args[0])
    inner = event.args[0] if event.op == "not" else event
    if event.op == "not" and inner.op == "forall" and inner.args[2:]:
        return _union_over(prover, tail, inner.with_args([negate(inner.args[0]), *inner.args[1:]]))
    if event.op == "not" and inner.op == "and":
        return _union(prover, tail, list(map(negate, inner.args)))
    if event.op == "or":
        return _union(prover, tail, list(event.args))
    if event.op not in ORDER:
        return None
    above = event.op.replace("l", "g")
    value, level = event.args if event.op == above else event.args[::-1]
    if value.op == "abs":
        return _union(
            prover, tail, [node(above, v, level) for v in (value.args[0], -value.args[0])]
        )
    if value.op == "sup" and value.args[2:]:
        index = prover.fresh(value.args[1], tail)
        each = node(above, body_at(value, index), level)
        return _union_over(prover, tail, node("forall", each, index, *value.args[2:]))
    return _chernoff(prover, tail, value - level)


def _sides(term: Term) -> list[Term]:
    """Values of which the term is the greatest."""
    if term.op in ("abs", "max"):
        parts = (*term.args, -term.args[0]) if term.op == "abs" else term.args
        return [side for part in parts for side in _sides(part)]
    return [term]


def _maximum(prover: Prover, mean: Term) -> Theorem | None:
    """At each outcome the maximum is below a tangent of log(Sum(exp(rate*value)))."""
    top = mean.args[0]
    is_ranged = top.op == "sup"
    scope = (prover.fresh(top.args[1], mean), *top.args[2:]) if is_ranged else ()
    inside = prover.supposing(within(*scope)) if is_ranged else prover
    member = body_at(top, scope[0]) if is_ranged else top
    values = _sides(member)
    profiles = list(filter(None, (profile_of(inside, value) for value in values)))
    if len(profiles) < len(values) or len({profile[1:3] for profile in profiles}) > 1:
        return None
    centre, variance = profiles[0].mean, profiles[0].variance
    count = prover.normal(len(values) * (scope[2] - scope[1] + 1 if is_ranged else ONE))
    if is_ranged and scope[0] in centre.free | variance.free:
        return None
    signs = prover.all([node("gt", variance, 0), node("ge", count, 1)], SIDE)
    if signs is None:
        return None
    bound = centre + node("sqrt", 2 * variance * node("log", count))
    claim, context = node("le", mean, bound), prover.knowing(signs, pinned=True)

    def at_rate(context: Prover, rate: Term, level: Term) -> Theorem | None:
        """E[top] <= level, for a level at which the exponentials have a mean sum of 1 or less."""
        inside = context.supposing(within(*scope)) if is_ranged else context
        weights = add_all(node("exp", rate * (value - level)) for value in values)
        lemmas = [profile.at(rate) for profile in profiles]
        each = len(values) * node("exp", -rate * level) * profiles[0].value(rate)
        means = from_lemmas(inside, node("le", expect(weights), each), list(filter(None, lemmas)))
        chosen, total, known = top, weights, []
        if is_ranged:
            means, total = summed(context, scope, means), node("sum", weights, *scope)
            best = node("argmax", *top.args)
            bounds = context.detach(context.law("sup_bounds", top), ROUTINE)
            if bounds is None:
                return None
            known = [forward.restated(bounds, part) for part in bounds.goal.claim.args[:2]]
            known += filter(None, [one_term(context.knowing(known), total, best)])
            chosen = body_at(top, best)
        each_below = [node("le", node("exp", rate * (v - level)), total) for v in _sides(chosen)]
        above = context.knowing(
            list(filter(None, (from_lemmas(context, b, known) for b in each_below)))
        )
        tangents = [lemma_at(above, _TANGENT, rate, level, total, v) for v in _sides(chosen)]
        pointwise = node("le", top, level + (total - 1) / rate)
        below = from_lemmas(context, pointwise, [*known[:2], *filter(None, tangents)])
        if means is None:
            return None
        small, large = means.goal.claim.args
        averaged = _averaged(context, below, node("le", mean, level + (small - 1) / rate))
        is_small = from_lemmas(context, node("le", large, 1), [], Force.THOROUGH)
        found = [averaged, in_a_row(means, is_small)]
        return from_lemmas(context, node("le", mean, level), list(filter(None, found)))

    def of_several(context: Prover) -> Theorem | None:
        rate = node("sqrt", 2 * node("log", count) / variance)
        sign = context.prove(node("gt", rate, 0), LEAF[True])
        return sign and at_rate(context.knowing([sign], pinned=True), rate, bound)

    several = node("gt", count, 1)
    if context.prove(several, ROUTINE):
        return of_several(context)
    # A single value has no best rate. If its mean were above the centre, that gap would give one.
    excess = node("gt", mean, centre)
    single, rate = context.supposing(negate(several)).supposing(excess), (mean - centre) / variance
    sign = single.prove(node("gt", rate, 0), LEAF[False])
    alone = sign and at_rate(single.knowing([sign], pinned=True), rate, (mean + centre) / 2)
    lemma = alone and of_several(context.supposing(several))
    if lemma is None or alone is None:
        return None
    alone = forward.discharged(negate(several), forward.discharged(excess, alone))
    cases = [forward.discharged(several, lemma), alone]
    return from_lemmas(context, claim, cases)


def _absolute_moment(prover: Prover, mean: Term) -> Theorem | None:
    """A power is below a multiple of cosh."""
    base, power = mean.args[0].args
    value, order = base.args[0] if base.op == "abs" else base, literal(power)
    profile = profile_of(prover, value) if order in range(3, 9) else None
    if profile is None or profile.mean is not ZERO:
        return None
    sign = prover.prove(node("gt", profile.variance, 0), SIDE)
    if sign is None:
        return None
    rate, context = node("sqrt", power / profile.variance), prover.knowing([sign], pinned=True)
    lemma = lemma_at(context, parse(_POWER.format(order)), rate, value)
    if lemma is None:
        return None
    factor, top = lemma.goal.claim.args[1].args[0], lemma.goal.claim.args[1]
    below = from_lemmas(context, node("le", mean.args[0], top), [lemma])
    middle = factor * (tilted(rate, value) + tilted(-rate, value))
    last = node("le", middle, 2 * factor * node("exp", power / 2))
    lemmas = list(filter(None, [profile.at(rate), profile.at(-rate)]))
    return in_a_row(
        _averaged(context, below, node("le", mean, middle)), from_lemmas(context, last, lemmas)
    )


def two_moments(prover: Prover, value: Term, profile: Profile) -> list[Theorem]:
    """Its mean, and a bound on its variance."""
    law = as_law(prover, value, profile) if profile.op == "le" else None
    found = law and prover.knowing([law]).law("subgaussian_moments", law.goal.claim)
    return [forward.restated(found, part) for part in found.goal.claim.args] if found else []


def upper_bounds(prover: Prover, mean: Term) -> Iterator[Theorem | None]:
    body = mean.args[0]
    if body.op == "indicator":
        yield _relative(prover, mean)
        yield tail_bound(prover, mean)
    elif body.op == "exp" and (profile := profile_of(prover, body.args[0])):
        lemma = profile.at(num(1))
        yield lemma and in_a_row(
            prover.rearranged(node("eq", mean, lemma.goal.claim.args[0])), lemma
        )
    elif body.op == "max" or (body.op == "sup" and body.args[2:]):
        yield _maximum(prover, mean)
    elif body.op == "pow":
        yield _absolute_moment(prover, mean)
