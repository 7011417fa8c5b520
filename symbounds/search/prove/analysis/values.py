"""Whether a series, an integral or a limit converges, and what it equals."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from symbounds.kernel.analysis.meaning import converges, has_analysis, inside, is_infinite, total_of
from symbounds.kernel.binding import canonical, replace
from symbounds.kernel.certified import exact, intervals
from symbounds.kernel.core import Theorem
from symbounds.kernel.terms import ANALYTIC, ONE, Term, add_all, mul_all, node, num
from symbounds.search.prove.analysis import integrals, limits, series
from symbounds.search.prove.analysis.integrals import with_body
from symbounds.search.prove.analysis.majorants import stand_ins
from symbounds.search.prove.analysis.steps import (
    Value,
    equal_to,
    follows,
    law,
    notes,
    part_of,
    show,
    stated_value,
)
from symbounds.search.prove.probability.prover import Prover
from symbounds.search.prove.probability.shapes import parts_of

_DEEPEST = 5


def analytic_parts(term: Term) -> list[Term]:
    return parts_of([term], *ANALYTIC)


def value_of(prover: Prover, term: Term, depth: int = 0) -> Value | None:
    """An equal term with no series, integral, limit or derivative in it."""
    known = notes(prover).values
    if term not in known and depth < _DEEPEST:
        known[term] = None
        try:
            steps = filter(None, _steps(prover, term))
            found = (_completed(prover, term, step, depth + 1) for step in steps)
            known[term] = next(filter(None, found), None)
        except BaseException:
            del known[term]
            raise
    return known.get(term)


def _completed(prover: Prover, term: Term, step: Value, depth: int) -> Value | None:
    values = {}
    for part in analytic_parts(step.term):
        if (value := value_of(prover, part, depth)) is None:
            return None
        values[part] = value
    whole = replace(step.term, {part: value.term for part, value in values.items()})
    if not values or has_analysis(whole):
        return None if has_analysis(whole) else step
    return equal_to(prover, term, whole, [step.theorem, *(v.theorem for v in values.values())])


def _steps(prover: Prover, term: Term) -> Iterator[Value | None]:
    if term.op in ("limit", "derivative"):
        yield limits.step_of_limit(prover, term)
        return
    yield from integrals.layers(prover, term)
    yield from_inside(prover, term)
    if term.op == "series":
        yield from series.steps_of_series(prover, term)
    else:
        yield from integrals.steps_of_integral(prover, term)
    yield in_parts(prover, term)


def from_inside(prover: Prover, total: Term) -> Value | None:
    """With closed forms for the series and integrals in its body."""
    body, x = total.args[:2]
    inner_kinds = ("sum", "expect", *ANALYTIC)
    if not parts_of([body], *inner_kinds) or x in prover.leaves or x in total.free:
        return None
    within = prover.supposing(inside(x, total))
    values = {part: value_of(within, part) for part in analytic_parts(body)}
    inner = replace(body, {part: value.term for part, value in values.items() if value})
    if inner is body and not parts_of([normal := within.normal(body)], *inner_kinds):
        inner = normal
    if inner is body:
        return None
    return stated_value(law(prover, "linearity", total, ONE, with_body(total, inner)))


def _weighted(term: Term, x: Term) -> list[tuple[Term, Term]]:
    """Pairs of a fixed weight and a part, which add up to the term."""
    if term.op == "add":
        return [pair for part in term.args for pair in _weighted(part, x)]
    if term.op == "neg":
        return [(-weight, part) for weight, part in _weighted(term.args[0], x)]
    if term.op == "div" and x not in term.args[1].free:
        return [(weight / term.args[1], part) for weight, part in _weighted(term.args[0], x)]
    if term.op == "mul" and (fixed := [a for a in term.args if x not in a.free]):
        rest = _weighted(mul_all(a for a in term.args if x in a.free), x)
        return [(mul_all([*fixed, weight]), part) for weight, part in rest]
    return [(ONE, term)]


def in_parts(prover: Prover, total: Term) -> Value | None:
    """By linearity, as the body is written."""
    pairs = _weighted(*total.args[:2])
    if pairs == [(ONE, total.args[0])]:
        return None
    terms = [term for weight, part in pairs for term in (weight, with_body(total, part))]
    return stated_value(law(prover, "linearity", total, *terms))


def settled(prover: Prover, formula: Term) -> Theorem | None:
    """A formula of convergence, or else its denial."""
    denial = node("not", formula)
    for theorem in _about(prover, formula):
        found = part_of(theorem, formula) or part_of(theorem, denial)
        if found := found or prover.recall(canonical(formula)):
            return found
    return None


def _about(prover: Prover, formula: Term) -> Iterator[Theorem | None]:
    """Theorems that may settle it; None after work that may have settled it in passing."""
    if formula.op == "eventually":
        yield limits.eventually(prover, formula)
    elif formula.op == "convergent":
        yield limits.by_expansion(prover, formula) or limits.convergence(prover, formula)
        yield limits.oscillating(prover, formula) if formula.args[0].is_real else None
    elif formula.op == "differentiable":
        yield law(prover, "differentiation", total_of(formula))
        if same := limits.with_means_apart(prover, formula):
            yield follows(prover, formula, [same, show(prover, same.goal.claim.args[0].args[1])])
        yield _by_ways(prover, formula, law(prover, "difference_quotient", formula))
    elif formula.op == "almost_all":
        yield from _almost_all(prover, formula)
    else:
        yield from _convergence(prover, total_of(formula))


def _convergence(prover: Prover, total: Term) -> Iterator[Theorem | None]:
    body, x = total.args[:2]
    if total.op == "series":
        yield limits.by_expansion(prover, converges(total))
        if any(part.op == "pow" and _is_negative(part.args[0]) for part in body.walk()):
            yield _by_ways(prover, converges(total), law(prover, "in_pairs", total))
    else:
        if integrals.direction(prover, total) == 1:
            yield integrals.by_continuity(prover, total)
            yield integrals.divergent(prover, total)
        yield from (None for _ in integrals.plainer_ranges(prover, total))
    sizes = [node("abs", other) for other in stand_ins(prover, body, x)]
    for bound in _known_bounds(prover, total):
        yield law(prover, "domination", total, bound)
    for size in [*stand_ins(prover, body, x), *([add_all(sizes)] if sizes else [])]:
        yield law(prover, "domination", total, with_body(total, size))
    if not body.is_real:
        yield from (None for _ in _steps(prover, total))
        for other in _known_tails(prover, total):
            split = law(prover, "split_series", other, total.args[2])
            yield follows(prover, converges(total), [split, show(prover, converges(other))])


def _is_negative(term: Term) -> bool:
    return term.is_real and not term.free and exact.sign(term) == -1


def _stated(prover: Prover, total: Term) -> list[Term]:
    """The totals of the same kind that are known to converge."""
    facts = (theorem.goal.claim for theorem in prover.facts)
    return [total_of(formula) for formula in facts if formula.op == converges(total).op]


def _known_bounds(prover: Prover, total: Term) -> list[Term]:
    return [other for other in _stated(prover, total) if other.args[2:] == total.args[2:]]


def _known_tails(prover: Prover, total: Term) -> list[Term]:
    others = _stated(prover, total) if total.op == "series" else []
    return [
        o
        for o in others
        if canonical(o.with_args([*o.args[:2], total.args[2]])) is canonical(total)
    ]


def _by_ways(prover: Prover, claim: Term, ways: Theorem | None) -> Theorem | None:
    """The claim or its denial, from a law that makes it equivalent to some expansions."""
    if ways is None:
        return None
    parts = parts_of([ways.goal.claim.args[0].args[0]], "convergent", "summable")
    lemmas = [ways, *(limits.by_expansion(prover, part) for part in parts)]
    return follows(prover, claim, lemmas) or follows(prover, node("not", claim), lemmas)


def _almost_all(prover: Prover, formula: Term) -> Iterator[Theorem | None]:
    way = integrals.direction(prover, formula)
    if way == -1:
        yield law(prover, "reversal", formula)
    elif way is not None:
        yield from _on_an_interval(prover, formula)
        yield law(prover, "almost_everywhere", formula)
        if points := integrals.special_points(prover, formula):
            yield law(prover, "almost_everywhere", formula, *points)


def _on_an_interval(prover: Prover, formula: Term) -> Iterator[Theorem | None]:
    """That it fails between two numbers."""
    body, x, *ends = formula.args
    if formula.free or not body.is_real or not all(e.is_real or is_infinite(e) for e in ends):
        return
    low, high = (None if is_infinite(e) else exact.enclose(e).fractions()[0] for e in ends)
    start = low if low is not None else min(high or Fraction(0), Fraction(0)) - 100
    stop = high if high is not None else max(start, Fraction(0)) + 100
    marks = [Fraction(1, 10**k) for k in (6, 5, 4, 3, 2)] + [Fraction(k, 16) for k in range(1, 16)]
    marks += [1 - mark for mark in marks[4::-1]]
    places = [(start + mark * (stop - start)).limit_denominator(10**12) for mark in marks]
    for a, b in pairwise(places):
        if a < b and intervals.holds(body, {x: intervals.Interval.between(a, b)}) is False:
            yield law(prover, "fails_on_an_interval", formula, num(a), num(b))
            return
