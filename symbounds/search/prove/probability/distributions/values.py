"""Equations for the means of functions of normal and Bernoulli values."""

from collections.abc import Iterator

from symbounds.kernel.binding import body_at
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import expect, within
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, node
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.compare import summed
from symbounds.search.prove.probability.distributions.generating import (
    as_law,
    over_a_sum,
    profile_of,
    scaled,
)
from symbounds.search.prove.probability.distributions.stated import combination, laws_of
from symbounds.search.prove.probability.forward import as_changes, in_a_row, restated
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, SIDE, Prover
from symbounds.search.prove.probability.series import variance_equation
from symbounds.search.prove.probability.shapes import opaque_parts, parts_of, swap_parts


def arguments(term: Term) -> Iterator[Term]:
    """The random parts of which the term is a function, innermost first."""
    varying = list(dict.fromkeys(operand for operand in term.args if operand.is_random))
    if opaque_parts(term) != (term,):
        common = [list(arguments(operand)) for operand in varying]
        yield from (part for part in common[0] if all(part in other for other in common))
    if not term.is_formula:
        yield term


def _of_normal(prover: Prover, mean: Term) -> Iterator[Theorem | None]:
    for value in arguments(mean.args[0]):
        if any(
            part.op in ("indicator", "exp", "pow", "abs") for part in combination(prover, value)[0]
        ):
            return
        profile = profile_of(prover, value)
        if profile and profile.op == "eq" and (law := as_law(prover, value, profile)):
            context = prover.knowing([law])
            sign = context.law("normal_variance", law.goal.claim)
            context = context.knowing([sign] if sign else [])
            yield context.law("normal_mean", mean, law.goal.claim)


def _of_bernoulli(prover: Prover, mean: Term) -> Iterator[Theorem | None]:
    """A function of a bit is a line."""
    body = mean.args[0]
    for value in arguments(body):
        for multiple in laws_of(prover, value, "bernoulli"):
            bit, success = multiple.law.goal.claim.args
            if bit is not value:
                continue
            low, high = (swap_parts(body, {bit: end}) for end in (ZERO, ONE))
            context, gap = prover.knowing([multiple.law], True), body - low - bit * (high - low)
            line = context.law("mean_sign", node("eq", expect(gap), 0), effort=LEAF[True])
            known = context.prove(node("eq", expect(bit), success), SIDE)
            claim = node("eq", mean, (1 - success) * low + success * high)
            yield line and known and from_lemmas(prover, claim, [line, known])


def _of_product(prover: Prover, mean: Term) -> Theorem | None:
    """The exponential of a sum of independent terms."""
    parts, shift = combination(prover, mean.args[0].args[0])
    if len(parts) != 1 or (total := next(iter(parts))).op != "sum":
        return None
    index = prover.fresh(total.args[1], mean)
    factor = expect(node("exp", parts[total] * body_at(total, index)))
    each = exact_value(prover.supposing(within(index, *total.args[2:])), factor)
    lemma = scaled(prover, node("exp", shift), over_a_sum(prover, total, index, each))
    return lemma and in_a_row(prover.rearranged(node("eq", mean, lemma.goal.claim.args[0])), lemma)


def _of_square(prover: Prover, mean: Term) -> Theorem | None:
    """Of a sum of independent terms."""
    totals = [part for part in opaque_parts(mean.args[0]) if part.is_random]
    if [part.op for part in totals] != ["sum"]:
        return None
    equation = variance_equation(prover, mean, totals[0])
    return equation if equation and equation.goal.claim.args[0] is mean else None


def _of_extreme(prover: Prover, mean: Term) -> Theorem | None:
    """The greater or the lesser of two values, by the size of their difference."""
    first, second = mean.args[0].args
    size = node("abs", first - second)
    halves = [first, second, size if mean.args[0].op == "max" else -size]
    if not (first.is_random and second.is_random and exact_value(prover, expect(size))):
        return None
    return _as_halves(prover, mean, halves)


def _of_cosh(prover: Prover, mean: Term) -> Theorem | None:
    halves = [node("exp", side) for side in (mean.args[0].args[0], -mean.args[0].args[0])]
    return _as_halves(prover, mean, halves)


def _as_halves(prover: Prover, mean: Term, halves: list[Term]) -> Theorem | None:
    gap = node("eq", expect(2 * mean.args[0] - add_all(halves)), 0)
    same = prover.law("mean_sign", gap, effort=LEAF[False])
    return same and prover.rearranged(node("eq", mean, add_all(map(expect, halves)) / 2), [same])


def parameter_ranges(prover: Prover) -> Iterator[Theorem | None]:
    """That a variance is not negative, and that a probability lies between 0 and 1."""
    laws = [t for t in prover.facts if t.goal.claim in prover.laws]
    for rule in prover.universals:
        if rule.pattern in prover.laws and rule.pattern.args[-1].free.isdisjoint(rule.variables):
            laws += filter(None, [prover.instance(rule, dict.fromkeys(rule.variables, ONE))])
    for theorem in (law for law in laws if law.goal.claim.op == "fact"):
        law, context = theorem.goal.claim, prover.knowing([theorem])
        wanted = [node("ge", law.args[-1], 0), node("le", law.args[-1], 1)]
        if prover.all(wanted if law.value == "bernoulli" else wanted[:1], ROUTINE):
            continue
        if law.value == "bernoulli":
            gaps = [expect(law.args[0]), expect(1 - law.args[0])]
            known = [context.law("mean_sign", node("ge", gap, 0), effort=ROUTINE) for gap in gaps]
            known.append(context.prove(node("eq", gaps[0], law.args[1]), ROUTINE))
            yield from (from_lemmas(context, w, list(filter(None, known))) for w in wanted)
        else:
            found = context.law(
                "normal_variance" if law.value == "normal" else "subgaussian_moments", law
            )
            yield found and restated(found, wanted[0])


def _of_terms(prover: Prover, total: Term) -> Theorem | None:
    """A sum of means."""
    scope = (prover.fresh(total.args[1], total), *total.args[2:])
    inside, term = prover.supposing(within(*scope)), body_at(total, scope[0])
    value, equations = term, []
    while found := list(
        filter(None, (exact_value(inside, m) for m in parts_of([value], "expect")))
    ):
        value = swap_parts(value, as_changes(found))
        equations += found
    each = from_lemmas(inside, node("eq", term, value), equations) if equations else None
    lemma = summed(prover, scope, each)
    return lemma and restated(lemma, node("eq", total, lemma.goal.claim.args[1]))


def exact_value(prover: Prover, mean: Term) -> Theorem | None:
    """For an expectation, or a sum of terms with expectations."""
    if mean.op == "sum":
        return None if mean.is_random else _of_terms(prover, mean)
    if len(mean.args) > 1 or not mean.args[0].is_random:
        return None
    found = next(filter(None, _of_bernoulli(prover, mean)), None)
    found = found or next(filter(None, _of_normal(prover, mean)), None)
    found = found or (_of_square(prover, mean) if mean.args[0].op == "pow" else None)
    if not found and mean.args[0].op == "cosh":
        return _of_cosh(prover, mean)
    if not found and mean.args[0].op in ("max", "min") and len(mean.args[0].args) == 2:
        return _of_extreme(prover, mean)
    return found or (_of_product(prover, mean) if mean.args[0].op == "exp" else None)
