"""The order in which the ways of analysis are tried on a claim."""

from collections.abc import Iterator, Sequence

from symbounds.kernel.analysis.meaning import has_analysis, total_of
from symbounds.kernel.binding import replace
from symbounds.kernel.core import Theorem
from symbounds.kernel.terms import CONVERGENCE, Term, node
from symbounds.search.prove.analysis import estimates
from symbounds.search.prove.analysis.estimates import Lemmas
from symbounds.search.prove.analysis.steps import (
    case_for,
    follows,
    law,
    limited,
    notes,
    part_of,
    show,
)
from symbounds.search.prove.analysis.values import analytic_parts, settled, value_of
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import Force
from symbounds.search.prove.probability.lemma_selection import settle_harder
from symbounds.search.prove.probability.prover import LEAF, Effort, Prover
from symbounds.search.prove.probability.shapes import (
    ORDER,
    as_sign,
    outer_terms,
    parts_of,
    polarities,
)

_MOST_CASES = 4
_MANY_DIGITS = 20  # Arb cannot be interrupted, and a true equation would always come to this
_REWRITTEN = Effort(3, True)


def by_analysis(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """For a claim with a series, an integral or a limit. More effort changes nothing here."""
    record = notes(prover)
    if claim in record.tried and prover is prover.sure:
        return None
    before = len(record.unsettled)
    theorem = _in_this_case(prover, claim)
    wanted = [term for term in record.unsettled[before:] if term.free <= claim.free and term.free]
    if theorem is None and wanted and _depth(prover) < _MOST_CASES:
        theorem = prover.by_cases(claim, case_for(prover, wanted[0]), effort)
    if theorem is None:
        record.tried.add(claim)
    return theorem


def _depth(prover: Prover) -> int:
    return 0 if prover.parent is None else 1 + _depth(prover.parent)


def _in_this_case(prover: Prover, claim: Term) -> Theorem | None:
    if claim.op == "eq" and claim.args[0] is claim.args[1]:  # no closed form is needed
        return follows(prover, claim, [])
    formulas = parts_of([claim], *CONVERGENCE)
    for lemma in _derivatives(prover, claim):
        if theorem := part_of(lemma, claim):
            return theorem
    lemmas = [theorem for formula in formulas if (theorem := settled(prover, formula))]
    if len(lemmas) == 1 and (theorem := part_of(lemmas[0], claim)):
        return theorem
    if theorem := _through_means(prover, claim):
        return theorem
    if not analytic_parts(claim):
        return follows(prover, claim, lemmas) if lemmas and formulas != [claim] else None
    for more in _lemmas(prover, claim):
        if all(more) and (theorem := _attempt(prover, claim, [*lemmas, *filter(None, more)])):
            return theorem
    return _rewritten(prover, claim, lemmas)


def _through_means(prover: Prover, claim: Term) -> Theorem | None:
    """With the series of means or probabilities in the place of a mean."""
    for mean in parts_of([claim], "expect") if claim.op in (*ORDER, "eq") else ():
        for lemma, value in estimates.through_means(prover, mean):
            if lemma is None:
                continue
            theorem = follows(prover, claim, [lemma])
            other = None if theorem else show(prover, replace(claim, {mean: value}))
            if theorem := theorem or (other and follows(prover, claim, [lemma, other])):
                return theorem
    return None


def _derivatives(prover: Prover, claim: Term) -> list[Theorem]:
    """The rules of differentiation give all the conditions of a derivative at once."""
    said = [claim, *(theorem.goal.claim for theorem in prover.facts)]
    wanted = [total_of(f) for f in said if f.op == "differentiable" and claim.op in CONVERGENCE]
    return [theorem for term in wanted if (theorem := law(prover, "differentiation", term))]


def _attempt(prover: Prover, claim: Term, lemmas: Sequence[Theorem]) -> Theorem | None:
    with limited(prover, 0.4, 3):
        theorem = follows(prover, claim, lemmas, Force.THOROUGH)
        if theorem or all(formula.goal.claim.is_real for formula in prover.facts):
            return theorem
        return settle_harder(prover, claim, LEAF[False], lemmas)
    return None


def _lemmas(prover: Prover, claim: Term) -> Iterator[Lemmas]:
    """Sets of lemmas from which the claim may follow by algebra, the likeliest first."""
    parts = analytic_parts(claim)
    numbers = {} if claim.op == "eq" else {p: estimates.computed(prover, p) for p in parts}
    if numbers and all(numbers.values()):
        yield list(numbers.values())
    values = {part: value_of(prover, part) for part in parts}
    spoken_of = set(claim.walk())  # a value in other sums or means may not be the way
    known: Lemmas = [value.theorem for value in values.values() if value]
    left = [p for p in parts if not (v := values[p]) or set(parts_of([v.term])) - spoken_of]
    is_special = any(
        _is_special(value.term) for value in values.values() if value and value.term.free
    )
    if not left and not is_special:
        yield known
        return
    if not left and (theorem := follows(prover, claim, known)):
        yield [theorem]
    if claim.op in (*ORDER, "eq"):
        sign, gap = as_sign(claim)
        yield from estimates.against_the_claim(prover, gap, sign)
    if not left:
        yield known
        return
    known += [theorem for part in left if (theorem := numbers.get(part))]
    yield known
    sides = list(polarities(claim)) if claim.op in ORDER else []
    sizes = [part.args[0] for part in outer_terms(claim) if part.op == "abs"]
    sides += [(part, -side) for part, side in sides if part in parts_of(sizes)]
    wanted = [
        (p, s) for p, s in dict.fromkeys(sides) if p in left and p.op in ("series", "integral")
    ]
    for part, side in wanted:
        for more in estimates.bounds_on(prover, part, side):
            yield [*known, *more]
            known += more if all(more) and len(wanted) > 1 else []
    if numbers and all(numbers[part] for part in left):
        yield [*known, *(estimates.computed(prover, part, _MANY_DIGITS) for part in left)]


def _is_special(value: Term) -> bool:
    """A comparison of integrands is then likelier to work than the closed form."""
    return any(part.op in ("erf", "erfc", "Phi", "Gamma") for part in value.walk())


def _rewritten(prover: Prover, claim: Term, lemmas: Sequence[Theorem]) -> Theorem | None:
    """With its closed forms put in, by the whole search."""
    values = {part: value for part in analytic_parts(claim) if (value := value_of(prover, part))}
    simpler = replace(claim, {part: value.term for part, value in values.items()})
    if has_analysis(simpler):
        return None
    theorem = prover.prove(simpler, _REWRITTEN)
    return theorem and follows(prover, claim, [theorem, *(v.theorem for v in values.values())])


def by_area_or_series(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Bound a finite sum by its series or an integral, and an endless union by a series."""
    if theorem := _through_means(prover, claim):
        return theorem
    for total, side in dict.fromkeys(polarities(claim)) if claim.op in ORDER else ():
        if total.op != "sum" or total.args[1] not in total.args[0].free:
            continue
        said = (claim, *(theorem.goal.claim for theorem in prover.facts))
        if not (total.args[0].is_real or any(map(has_analysis, said))):
            continue
        with limited(prover, 0.5, 4):
            for lemmas in _for_a_sum(prover, total, side):
                if all(lemmas) and (found := _attempt(prover, claim, list(filter(None, lemmas)))):
                    return found
    return None


def _for_a_sum(prover: Prover, total: Term, side: int) -> Iterator[Lemmas]:
    if side < 0:
        yield from estimates.by_its_series(prover, total)
    yield from estimates.by_areas(prover, total, side)


def denied(prover: Prover, universal: Term, places: Sequence[Term]) -> Theorem | None:
    """That a claim for all values is false, since it fails at one of these."""
    for place in places:
        instance = forward.discharged(
            universal, forward.specialised(forward.supposed(universal), place)
        )
        if theorem := follows(prover, node("not", universal), [instance]):
            return theorem
    return None
