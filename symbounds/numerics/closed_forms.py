"""Numbers from formulas with series, integrals, limits or derivatives.

A value can come from quadrature. A search over a variable needs a closed form that is proved.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace as changed

from symbounds.budget import Budget, CpuSeconds, OutOfTime
from symbounds.kernel.analysis.meaning import has_analysis
from symbounds.kernel.binding import replace, substitute
from symbounds.kernel.certified.digits import Rounding
from symbounds.kernel.certified.domains import is_proof
from symbounds.kernel.certified.unrolling import Obstacle
from symbounds.kernel.certified.values import Digits, Unsettled
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.meaning import plain
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, all_of, node
from symbounds.kernel.verdict import Status, Verdict
from symbounds.numerics.points import NoAnswer, Outside, Point, decided, in_worker, worded
from symbounds.numerics.subject import Subject
from symbounds.syntax.text.tidy import tidy

_SECONDS = CpuSeconds(20)


def _closed_forms(term: Term, facts: Sequence[Term], budget: Budget) -> dict[Term, Term]:
    from symbounds.search.prove.analysis.values import analytic_parts, value_of
    from symbounds.search.prove.probability.session import prover_for

    prover, found = prover_for(facts, budget), {}
    with suppress(OutOfTime):
        for part in analytic_parts(term):
            if value := value_of(prover, plain(part)):
                found[part] = tidy(prover.normal(value.term))
    return found


def _proved(problem: Problem, budget: Budget) -> Verdict:
    verdict = decided(problem, budget)
    if verdict.status == Status.UNDEFINED:
        raise Outside(f"the formula is undefined. {verdict.reason}", ("Here it is undefined",))
    if not is_proof(verdict, problem):
        raise NoAnswer(f"cannot tell whether the formula is defined. {verdict.reason}")
    return verdict


def analytic_digits(closed: Term, digits: int, rounding: Rounding) -> Digits:
    """Run it in a worker."""
    from symbounds.kernel.analysis.numbers import digits_of

    budget = Budget(_SECONDS)
    verdict = _proved(Problem(node("eq", closed, closed)), budget.share(0.4))
    failure: Exception | None = None
    for is_numeric in (True, False):  # quadrature is the quicker, but settles no tie
        plainer = closed
        if not is_numeric:
            plainer = replace(closed, _closed_forms(closed, (), budget.share(0.5)))
            if plainer is closed:
                break
            verdict = _proved(Problem(node("eq", closed, plainer)), budget)
        try:
            return digits_of(closed, plainer, verdict, digits, rounding)
        except (Refusal, Obstacle) as error:
            failure = error
    if isinstance(failure, Obstacle):
        raise worded(failure)
    if isinstance(failure, Unsettled) and failure.interval.is_finite:
        low, high = failure.interval
        known = low.union(high).str(digits)
        raise NoAnswer(f"{closed} is known only as {known}; ask for fewer digits")
    raise NoAnswer(f"{closed} has no closed form that was found, and {failure}")


def _rewritten(formula: Term, conditions: tuple[Term, ...]) -> Term:
    from symbounds.kernel.analysis.numbers import equalities, with_forms

    budget = Budget(_SECONDS)
    forms = _closed_forms(formula, Problem(formula, conditions).facts, budget.share(0.4))
    where = f" for {all_of(conditions)}" if conditions else ""
    if has_analysis(replace(formula, forms)):
        raise NoAnswer(
            f"no closed form was found for {formula}{where}, and a search needs one; "
            "if it has one only on a smaller range, give that in assume"
        )
    return with_forms(formula, forms, conditions, _proved(equalities(forms, conditions), budget))


def in_closed_form(subject: Subject, point: Point, *known: Term) -> Subject:
    """With a formula that, at the point, is proved equal wherever the conditions hold."""
    if not has_analysis(subject.formula):
        return subject
    conditions = tuple(substitute(f, point) for f in (*subject.conditions, *known))
    formula, lost = substitute(subject.formula, point), "no closed form was found."
    found = in_worker(
        _rewritten, formula, tuple(f for f in conditions if f.free), seconds=_SECONDS, lost=lost
    )
    return changed(subject, formula=found)
