"""Bound a tail probability or a mean by the textbook method, then go on from that bound."""

from collections.abc import Iterable, Iterator

from symbounds.kernel.binding import body_at
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.terms import ZERO, Term, add_all, negate, node
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.facts import about_means
from symbounds.search.prove.probability.lemma_selection import settle_harder
from symbounds.search.prove.probability.moments import (
    BoundedSum,
    as_linear,
    by_chord,
    ends_of,
    upper_bounds,
)
from symbounds.search.prove.probability.prover import LEAF, ONE_IDEA, ROUTINE, SIDE, Effort, Prover
from symbounds.search.prove.probability.screening import fails_on_a_model
from symbounds.search.prove.probability.shapes import (
    ORDER,
    in_parts,
    parts_of,
    polarities,
    swap_parts,
)


def _probability(event: Term) -> Term:
    return expect(node("indicator", event))


def _chernoff(prover: Prover, tail: Term, gap: Term) -> Theorem | None:
    """For the event gap >= 0, where the gap is linear in a sum of bounded independent terms."""
    shape = as_linear(prover, gap)
    terms = BoundedSum.of(prover, shape[1]) if shape and shape[1].op == "sum" else None
    if shape is None or terms is None:
        return None
    slope, _, rest = shape
    known = terms.known_centre(prover)
    centre = known.goal.claim.args[1] if known else terms.centre
    distance = prover.normal(-(rest + slope * centre))
    spread = prover.normal(slope**2 * terms.spread)
    rate = 4 * distance / spread
    signs = prover.all([node("ge", distance, 0), node("gt", spread, 0)], SIDE)
    moment = signs and terms.moment(prover, rate * slope)
    if not (signs and moment):
        return None
    context = prover.knowing(signs, pinned=True)
    context = context.knowing(context.all([node("ge", rate, 0)], SIDE) or [], pinned=True)
    weight = node("exp", rate * gap)
    markov = context.law(
        "mean_sign", node("ge", expect(weight - tail.args[0]), 0), effort=LEAF[False]
    )
    if markov is None:
        return None
    scale = node("exp", -rate * distance)
    joint, top = (scale * side for side in moment.goal.claim.args)
    links = [
        prover.rearranged(node("le", tail, expect(weight)), [markov]),
        from_lemmas(prover, node("eq", expect(weight), joint), [known] if known else []),
        from_lemmas(prover, node("le", joint, top), [moment]),
        from_lemmas(prover, node("eq", top, node("exp", -2 * distance**2 / spread)), signs),
    ]
    return forward.chained(list(filter(None, links))) if all(links) else None


def _two_sided(prover: Prover, tail: Term, op: str, value: Term, level: Term) -> Theorem | None:
    halves = [_probability(node(op, side, level)) for side in (value, -value)]
    return prover.prove(node("le", tail, halves[0] + halves[1]), Effort(1, level=3))


def _union(prover: Prover, tail: Term, binder: Term, each: Term) -> Theorem | None:
    """``each`` is an event, in the variable of the binder, of which one must happen."""
    total = node("sum", _probability(each), *binder.args[1:])
    return prover.prove(node("le", tail, total), Effort(3, level=3))


def _markov(
    prover: Prover, tail: Term, value: Term, level: Term, means: list[Term]
) -> Iterator[Theorem | None]:
    """Markov's inequality, for each function of the value whose mean is mentioned."""
    edges = [{value: level}, *([{value.args[0]: level}] if value.op == "abs" else [])]
    if shape := as_linear(prover, value - level):
        edges.append({shape[1]: prover.normal(-shape[2] / shape[0])})
    for mean in means:
        heights = (swap_parts(mean.args[0], edge) for edge in edges)
        height = next((height for height in heights if not height.is_random), None)
        if height and prover.prove(node("gt", height, 0), SIDE):
            yield prover.prove(node("le", tail, mean / height), ONE_IDEA)


def _tail_bounds(prover: Prover, tail: Term, claim: Term) -> Iterator[Theorem | None]:
    """Upper bounds on the probability that a random value is above a fixed one."""
    event = tail.args[0].args[0]
    if event.op == "not" and event.args[0].op == "forall" and event.args[0].args[2:]:
        yield _union(prover, tail, event.args[0], negate(event.args[0].args[0]))
    if (either := in_parts(event)).op == "or":
        total = add_all(map(_probability, either.args))
        yield prover.prove(node("le", tail, total), Effort(1, level=3))
    if event.op not in ORDER:
        return
    above = event.op.replace("l", "g")
    value, level = event.args if event.op == above else event.args[::-1]
    if level.is_random:
        value, level = (value - level, ZERO) if value.is_random else (-level, -value)

    def below(bound: Term) -> Theorem | None:
        return prover.prove(node("le", tail, bound), Effort(1, level=3))

    if value.op == "sup" and value.args[2:]:
        index = prover.fresh(value.args[1], claim)
        value = node("sup", body_at(value, index), index, *value.args[2:])
        yield _union(prover, tail, value, node(above, value.args[0], level))
        return
    is_exponential = any(part.op in ("exp", "log") for part in claim.walk())
    if is_exponential:
        yield _chernoff(prover, tail, value - level)
    means = parts_of([claim, *(t.goal.claim for t in about_means(prover))], "expect")
    means = [m for m in means if len(m.args) == 1 and m.args[0].op != "indicator"]
    yield from _markov(prover, tail, value, level, means)
    low = ends_of(prover, value)[0]
    if (
        low
        and prover.normal(low) is not ZERO
        and (gap := prover.prove(node("gt", level, low), SIDE))
    ):
        shifted = node("le", tail, (expect(value) - low) / (level - low))
        yield prover.knowing([gap], pinned=True).prove(shifted, Effort(1, level=3))
    if prover.prove(node("gt", level, 0), SIDE):
        if value.op == "abs" and parts_of(value.args, "sum") and is_exponential:
            yield _two_sided(prover, tail, above, value.args[0], level)
            return
        if value.op != "abs" and (sign := prover.prove(node("ge", value, 0), SIDE)):
            markov = node("le", tail, expect(value) / level)
            yield prover.knowing([sign], pinned=True).prove(markov, Effort(1, level=3))
        inner = value.args[0] if value.op == "abs" else value
        yield below(expect(inner**2) / level**2)
        if value.op == "abs":
            yield below(expect(value) / level)
            yield _two_sided(prover, tail, above, inner, level)
        elif not parts_of([value], "sum"):  # Cantelli's shift
            shift = expect(value**2) / level
            if prover.prove(node("ge", shift, 0), SIDE):
                yield below(expect((value + shift) ** 2) / (level + shift) ** 2)


def _second_moment(prover: Prover, tail: Term, claim: Term) -> Theorem | None:
    """The lower bound of Paley and Zygmund, if the claim has the mean square."""
    event = tail.args[0].args[0]
    if event.op not in ("ge", "gt") or event.args[1].is_random:
        return None
    value, level = event.args
    square = expect(value**2)
    if square not in parts_of([claim]):
        return None
    rate = (expect(value) - level) / square
    signs = prover.all([node("gt", square, 0), node("ge", level, 0), node("ge", rate, 0)], SIDE)
    if signs is None:
        return None
    context = prover.knowing(signs, pinned=True)
    gap = tail.args[0] - 2 * rate * (value - level) + rate**2 * value**2
    lemma = context.law("mean_sign", node("ge", expect(gap), 0), effort=LEAF[True])
    bound = (expect(value) - level) ** 2 / square
    return lemma and from_lemmas(context, node("ge", tail, bound), [lemma, *signs])


def _bounds(prover: Prover, mean: Term, sign: int, claim: Term) -> Iterator[tuple[Theorem, Term]]:
    """Lemmas, each with a term that may stand for the mean on its side of the claim."""
    is_probability = mean.args[0].op == "indicator"
    lemmas: Iterable[Theorem | None]
    if sign < 0:
        lemmas = _tail_bounds(prover, mean, claim) if is_probability else upper_bounds(prover, mean)
    else:
        lemmas = [
            _second_moment(prover, mean, claim) if is_probability else by_chord(prover, mean, "ge")
        ]
    yield from ((lemma, lemma.goal.claim.args[1]) for lemma in lemmas if lemma)
    if sign > 0 and is_probability:
        others = _tail_bounds(prover, _probability(negate(mean.args[0].args[0])), claim)
        yield from ((lemma, 1 - lemma.goal.claim.args[1]) for lemma in others if lemma)


def _go_on(prover: Prover, rest: Term, bound: Term) -> Theorem | None:
    """What is left of the claim, with an effort that suits the bound that was put in."""
    if fails_on_a_model(prover, rest):
        return None
    efforts = [Effort(4 if any(part.op == "sum" for part in bound.walk()) else 3), ONE_IDEA]
    if parts_of([bound], "product"):
        efforts = [Effort(2, True)]
    elif any(mean.args[0].op == "indicator" for mean in parts_of([rest], "expect")):
        efforts = [Effort(2, True, 1)]
    return next(filter(None, (prover.prove(rest, e) for e in (ROUTINE, *efforts))), None)


def by_known_bounds(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    if claim.op not in ORDER or not prover.is_due(effort):
        return None
    means = [(p, sign) for p, sign in polarities(claim) if p.op == "expect" and not p.args[1:]]
    for mean, sign in sorted(dict.fromkeys(means), key=lambda item: item[1]):
        for lemma, bound in _bounds(prover.sure, mean, sign, claim):
            theorem = _go_on(prover, swap_parts(claim, {mean: bound}), bound)
            if theorem and (
                found := from_lemmas(prover, claim, [theorem, lemma])
                or settle_harder(prover, claim, LEAF[True], [theorem, lemma])
            ):
                return found
    return None


def for_a_sum(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """As ``by_known_bounds``, but at once, for a lone claim about one mean of a sum."""
    bodies = [mean.args[0] for mean in parts_of([claim], "expect")]
    is_about_sum = len(bodies) == 1 and parts_of(bodies, "sum", "sup", "forall")
    if is_about_sum and prover.parent is None and effort == Effort(1):
        return by_known_bounds(prover, claim, Effort(1, thorough=True))
    return None
