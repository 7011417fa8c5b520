"""Bounds on the sums, series and integrals that have no closed form, or none that helps."""

from collections.abc import Iterator, Sequence
from itertools import product

from symbounds.kernel.analysis.laws import instance_of
from symbounds.kernel.analysis.meaning import converges, for_all, is_infinite
from symbounds.kernel.binding import body_at, fresh, replace, substitute
from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.real.calculus import derivative
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, conjuncts, literal, negate, node, num
from symbounds.search.prove.analysis import integrals, series
from symbounds.search.prove.analysis.integrals import with_body
from symbounds.search.prove.analysis.majorants import stand_ins
from symbounds.search.prove.analysis.steps import follows, is_plain, law, show
from symbounds.search.prove.analysis.values import analytic_parts, from_inside, in_parts, value_of
from symbounds.search.prove.probability.prover import ROUTINE, Prover

Lemmas = list[Theorem | None]  # of use only if none is missing
_DIGITS = 10
_FIRST_TERMS = 4


def computed(prover: Prover, total: Term, digits: int = _DIGITS) -> Theorem | None:
    is_closed = total.op in ("series", "integral") and not total.free
    return law(prover, "quadrature", total, num(digits)) if is_closed else None


def known_about(prover: Prover, total: Term) -> Theorem | None:
    """Its value, or else an interval around it."""
    value = value_of(prover, total)
    return value.theorem if value else computed(prover, total)


def termwise(prover: Prover, pairs: Sequence[tuple[Term, Term]], sign: str = "ge") -> Lemmas:
    """The sign of a combination of totals over one range, from that of their bodies."""
    first = pairs[0][1]
    x = fresh(first.args[1].value, [term for pair in pairs for term in pair])
    body = add_all(weight * body_at(total, x) for weight, total in pairs)
    gap = first.with_args([body, x, *first.args[2:]])
    if not show(prover, for_all(gap, node(sign, body, 0))):
        return [None]
    whole = law(prover, "linearity", gap, *(term for pair in pairs for term in pair))
    if sign == "eq":
        return [whole, whole and law(prover, "linearity", gap)]
    return [whole, whole and law(prover, "total_sign", node(sign, gap, 0))]


def linear_form(prover: Prover, gap: Term) -> tuple[list[tuple[Term, Term]], Term] | None:
    """The gap as weights times series and integrals, and the rest; None if it is not linear."""
    totals = [part for part in analytic_parts(gap) if part.op in ("series", "integral")]
    names: dict[Term, Term] = {}
    for total in totals:
        names[total] = fresh("total", [gap, *names.values()])
    plain = replace(gap, names)
    try:
        slopes = [Normaliser(prover.oracle).value(derivative(plain, u)) for u in names.values()]
    except Refusal:
        return None
    weights = list(map(poly.render, slopes))
    if not totals or any(not weight.free.isdisjoint(names.values()) for weight in weights):
        return None
    rest = substitute(plain, dict.fromkeys(names.values(), ZERO))
    return list(zip(weights, totals, strict=True)), rest


def against_the_claim(prover: Prover, gap: Term, sign: str) -> Iterator[Lemmas]:
    """Compare the bodies, once the rest of the gap is written as a total over the same range."""
    form = linear_form(prover, gap)
    if form is None or len({(total.op, total.args[2:]) for _, total in form[0]}) > 1:
        return
    pairs, rest = form
    total = pairs[0][1]
    x = fresh(total.args[1].value, [gap])
    total = total.with_args([body_at(total, x), x, *total.args[2:]])
    signs = [sign, "ge"] if sign == "gt" else [sign]
    for each in signs if len(pairs) > 1 or prover.normal(rest) is ZERO else ():
        yield termwise(prover, pairs, each)
    for function in _primitives(prover, total, rest) if prover.normal(rest) is not ZERO else ():
        if total.op == "series":
            other = with_body(total, function - substitute(function, {x: x + 1}, False))
        else:
            try:
                other = with_body(total, derivative(function, x))
            except Refusal:
                continue
        closing = series.telescoped if total.op == "series" else integrals.integrated
        for each in signs:
            lemmas = termwise(prover, [*pairs, (ONE, other)], each)
            yield [*lemmas, closing(prover, other, function) if all(lemmas) else None]


def _primitives(prover: Prover, total: Term, rest: Term) -> Iterator[Term]:
    """Terms in the variable whose change over the range may be ``rest``."""
    x, low, *high = total.args[1:]
    for end, sign in zip((low, *high), (-1 if high else 1, 1), strict=False):
        moved = replace(rest, {end: x}) if end.free else rest
        if moved is rest and len(end.free) == 1:
            [leaf] = end.free
            offset = prover.normal(end - leaf)
            moved = rest if offset.free else substitute(rest, {leaf: x - offset})
        if moved is not rest:
            yield sign * moved
    if high and not is_infinite(low) and not is_infinite(high[0]):
        yield rest / (high[0] - low) * x


def bounds_on(prover: Prover, total: Term, side: int, depth: int = 0) -> Iterator[Lemmas]:
    """Bounds from below (side 1) or from above (-1)."""
    body, x = total.args[:2]
    if side > 0:
        yield [
            law(prover, "total_sign", node("gt", total, 0))
            or law(prover, "total_sign", node("ge", total, 0))
        ]
        if total.op == "series" and body.is_real:
            yield _first_terms(prover, total)
    yield from _without_names(prover, total)
    for simpler in stand_ins(prover, body, x):
        other = with_body(total, simpler)
        lemmas = termwise(prover, [(num(side), total), (num(-side), other)])
        if all(lemmas):
            yield [*lemmas, known_about(prover, other)] if simpler.is_real else lemmas
            for more in bounds_on(prover, other, side, 1) if not depth else ():
                yield [*lemmas, *more]
    if total.op == "series":
        yield from by_areas(prover, total, side)
        yield from _by_ratio(prover, total) if side < 0 else ()
    elif side < 0:
        yield from _by_tangent(prover, total)
    if not depth and (whole := from_inside(prover, total) or in_parts(prover, total)):
        parts = analytic_parts(whole.term)
        known = [known_about(prover, part) for part in parts]
        open_parts = [part for part, theorem in zip(parts, known, strict=True) if not theorem]
        lemmas = [whole.theorem, *filter(None, known)]
        yield lemmas
        for more in bounds_on(prover, open_parts[0], side, 1) if len(open_parts) == 1 else ():
            yield [*lemmas, *more]
    if total.op == "series" and not body.is_real:
        for theorem in prover.facts:  # a tail of a series that a hypothesis speaks of
            for other in analytic_parts(theorem.goal.claim):
                if other.op == "series" and other.args[2] is not total.args[2]:
                    yield _split(prover, other, total.args[2])


def _split(prover: Prover, whole: Term, start: Term) -> Lemmas:
    return [law(prover, "split_series", whole, start), show(prover, converges(whole))]


def _first_terms(prover: Prover, total: Term) -> Lemmas:
    """A series is at least its first terms, if no later one is negative."""
    start = prover.normal(total.args[2] + _FIRST_TERMS)
    sign = law(prover, "total_sign", node("ge", total.with_args([*total.args[:2], start]), 0))
    return [sign, *_split(prover, total, start)] if sign else [None]


def _without_names(prover: Prover, total: Term) -> Iterator[Lemmas]:
    """As a multiple of a closed total, perhaps after scaling the range."""
    from symbounds.search.prove.analysis import guesses

    body, x, low, *high = total.args
    if not total.free or not body.is_real:
        return
    lemmas: Lemmas = []
    if high and literal(low) == 0 and high[0].free:
        u = fresh("u", [total, x])
        scaled = integrals.substituted(prover, total, node("integral", high[0] * u, u, 0, 1), 1)
        if scaled is None:
            return
        total, lemmas = scaled.term, [scaled.theorem]
    is_positive = not is_infinite(low) and is_plain(prover, node("ge", low, 0))
    body, x = total.args[:2]
    for weight, rest in guesses.ask(prover, guesses.fixed_factor, body, x, is_positive):
        other = with_body(total, rest)
        if not other.free:
            yield [*lemmas, law(prover, "linearity", total, weight, other), computed(prover, other)]


def _by_ratio(prover: Prover, total: Term) -> Iterator[Lemmas]:
    """If the terms fall at least as fast as at the start, it is below a geometric series."""
    from symbounds.search.prove.analysis import guesses

    body, t, low = total.args
    for (ratio,) in guesses.ask(prover, guesses.ratio, body, t):
        first = prover.normal(substitute(ratio, {t: low}))
        if show(prover, node("lt", first, 1)):
            rest = body / (1 - first)
            other = with_body(total, rest - substitute(rest, {t: t + 1}))
            lemmas = termwise(prover, [(ONE, other), (num(-1), total)])
            yield [*lemmas, series.telescoped(prover, other, rest) if all(lemmas) else None]


def _by_tangent(prover: Prover, integral: Term) -> Iterator[Lemmas]:
    """Jensen, for a root or a logarithm: its tangent at the mean of what is under it."""
    body, x, low, high = integral.args
    if is_infinite(low) or is_infinite(high):
        return
    concave = [part for part in body.walk() if part.op in ("sqrt", "log") and x in part.free]
    for part in concave[-1:]:
        area = value_of(prover, with_body(integral, part.args[0]))
        if area is not None:
            mean, u = prover.normal(area.term / (high - low)), fresh("u", [integral, x])
            function = part.with_args([u, *part.args[1:]])
            height, slope = (substitute(f, {u: mean}) for f in (function, derivative(function, u)))
            line = replace(body, {part: height + slope * (part.args[0] - mean)})
            other = with_body(integral, line)
            lemmas = termwise(prover, [(ONE, other), (num(-1), integral)])
            yield [*lemmas, known_about(prover, other) if all(lemmas) else None]


def by_areas(prover: Prover, total: Term, side: int) -> Iterator[Lemmas]:
    """The integral test, for a series or a finite sum; perhaps with its first terms apart."""
    body, t, low, *high = total.args
    if not body.is_real or t not in body.free:
        return
    for skipped, trend in product((0, 1), (-1, 1) if high else (-1,)):
        lag = ONE if (side > 0) == (trend > 0) else ZERO
        if skipped and lag is ZERO:
            continue
        start = prover.normal(low + skipped)
        rest = total.with_args([body, t, start, *high]) if skipped else total
        test = _tested(prover, rest, lag, num(trend))
        if test is None:
            continue
        lemmas: Lemmas = [test, known_about(prover, test.goal.claim.args[1])]
        if skipped and high:
            lemmas += _first_term_apart(prover, total, rest)
        elif skipped:
            lemmas += [law(prover, "split_series", total, start), show(prover, converges(rest))]
        yield lemmas


def _tested(prover: Prover, total: Term, lag: Term, trend: Term) -> Theorem | None:
    """The slope comes first: it is what most often fails."""
    try:
        premises = instance_of("integral_test", [total, lag, trend]).premises
    except Refusal:
        return None
    is_monotone = all(show(prover, premise) for premise in premises if premise.op == "forall")
    return law(prover, "integral_test", total, lag, trend) if is_monotone else None


def _first_term_apart(prover: Prover, total: Term, rest: Term) -> Lemmas:
    whole, tail = (
        prover.detach(prover.law("split_sum", part, total.args[2]), ROUTINE)
        for part in (total, rest)
    )
    return [whole, tail]


def by_its_series(prover: Prover, total: Term) -> Iterator[Lemmas]:
    """A finite sum of terms that are not negative is at most their series."""
    whole = node("series", *total.args[:3])
    start = total.args[3] + 1
    tail = whole.with_args([*whole.args[:2], start])
    if not (
        show(prover, for_all(whole, node("ge", whole.args[0], 0)))
        and show(prover, converges(whole))
    ):
        return
    lemmas = [*_split(prover, whole, start)]
    exists = follows(prover, converges(tail), lemmas) if all(lemmas) else None
    if exists is not None:
        prover.sure.remember(exists)
        lemmas += [law(prover, "total_sign", node(sign, tail, 0)) for sign in ("gt", "ge")]
        lemmas = [lemma for lemma in lemmas if lemma]
        yield [*lemmas, known_about(prover, whole)] if whole.args[0].is_real else [*lemmas]


def through_means(prover: Prover, mean: Term) -> Iterator[tuple[Theorem | None, Term]]:
    """A lemma, with the term that it offers in the place of the mean.

    For the mean of a series, and the probability that one or all of endlessly many events occur.
    """
    inner = mean.args[0]
    if inner.op == "series":
        means = with_body(inner, expect(inner.args[0]))
        yield law(prover, "mean_of_series", inner), means
    elif inner.op == "indicator" and len(mean.args) == 1:
        event = inner.args[0]
        for total in _each_event(event):
            if event.op == "forall":
                yield law(prover, "union_bound", total, negate(event)), 1 - total
            else:
                yield law(prover, "union_bound", total, event), total


def _each_event(event: Term) -> Iterator[Term]:
    """The series of probabilities, for an event that says Exists(..., (t, low, oo))."""
    for part in event.walk():
        if part.op == "forall" and len(part.args) == 2:
            body, t = part.args
            while body.op == "not" and body.args[0].op == "not":
                body = body.args[0].args[0]
            guards = conjuncts(body.args[0]) if body.op == "implies" else []
            for guard in guards:
                if guard.op == "ge" and guard.args[0] is t:
                    probability = expect(node("indicator", negate(body.args[1])))
                    yield node("series", probability, t, guard.args[1])
