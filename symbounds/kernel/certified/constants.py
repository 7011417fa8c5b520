"""A best constant: the claim is proved with one value, and refuted with one close to it."""

from fractions import Fraction

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import _SEAL, Certificate
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, node
from symbounds.kernel.verdict import Status, Verdict


def with_constant(problem: Problem, constant: Term, value: Term) -> Problem:
    claim, *rest = (substitute(t, {constant: value}) for t in (problem.claim, *problem.assumptions))
    return Problem(claim, tuple(rest))


def distance(first: Term, second: Term) -> Term:
    """Relative to the smaller of two numbers; absolute if one is 0."""
    gap = node("abs", first - second)
    if exact.sign(first) == 0 or exact.sign(second) == 0:
        return gap
    return gap / node("min", node("abs", first), node("abs", second))


def bracketed(
    problem: Problem,
    constant: Term,
    holding: tuple[Term, Verdict],
    failing: tuple[Term, Verdict],
    tolerance: Fraction,
) -> Certificate:
    for (value, verdict), status in ((holding, Status.PROVED), (failing, Status.REFUTED)):
        is_about = not value.free and verdict.problem == with_constant(problem, constant, value)
        if not is_about or verdict.status != status:
            raise Refusal(f"the claim is not {status} with that constant")
    if not exact.truth(node("le", distance(holding[0], failing[0]), tolerance)):
        raise Refusal("the two constants are too far apart")
    return Certificate("proved", _seal=_SEAL)


def ill_posed(problem: Problem, constant: Term, value: Term, verdict: Verdict) -> Certificate:
    """``undefined`` with this value, or ``vacuous`` with all. The value may be the name itself."""
    is_about = verdict.problem == with_constant(problem, constant, value)
    is_general = verdict.problem.assumptions == problem.assumptions
    is_vacuous = verdict.status == Status.VACUOUS and is_general
    if not (is_about and (is_vacuous or verdict.status == Status.UNDEFINED)):
        raise Refusal("the verdict does not show the claim to be ill posed")
    return Certificate(str(verdict.status), _seal=_SEAL)
