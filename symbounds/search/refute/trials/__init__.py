"""Test a claim that has no proof on random instances of its assumptions.

on_points    problems in real variables
in_models    all others: it draws instances, counts passes, and has failures certified
instances    one instance, built by ``definitions``, ``steps`` and ``filling``
sampler      the evaluator that looks at it, with ``calculus`` for series and integrals
evidence     whether a pass there counts
fingerprints values at one generic point, to sift edits for identities
"""

from itertools import accumulate

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import TRUE, all_of
from symbounds.kernel.verdict import Status
from symbounds.search.refute import linear, normals
from symbounds.search.refute.screening import screening
from symbounds.search.refute.trials import record
from symbounds.search.refute.trials.idle import without_idle
from symbounds.search.refute.trials.in_models import in_models
from symbounds.search.refute.trials.on_points import on_points, without_exp
from symbounds.search.refute.trials.record import Trials
from symbounds.search.store.transcript import transcribed

__all__ = ["Trials", "glance", "screen", "try_out"]

_MOST_SIZE = 2500  # of the problems in coordinates together, beyond the first two
_MOST_NORMAL_CASES = 6


@transcribed(lambda _: Trials(obstacle=record.OUT_OF_TIME))
def try_out(problem: Problem, budget: Budget, effort: float = 1) -> Trials:
    """Seeded, with its work counted in evaluations: the budget only cuts a dear problem short."""
    try:
        problem.goals  # noqa: B018  (the kernel refuses an operator that it does not know)
        if (lean := without_idle(problem)) is not problem:
            trials = _try_out(lean, budget, effort)
            if not trials.failure:  # or else its witness must give those names values too
                return trials
        return _try_out(problem, budget, effort)
    except Refusal as refusal:
        return Trials(obstacle=str(refusal))
    except OutOfTime:
        return Trials(obstacle=record.OUT_OF_TIME)


@transcribed(lambda _: Trials(obstacle=record.OUT_OF_TIME))
def screen(problem: Problem, budget: Budget, effort: float = 1) -> Trials:
    """As ``try_out``, where nobody will read the witness."""
    with screening():
        return try_out(problem, budget, effort)


def glance(problem: Problem, budget: Budget) -> Trials:
    """Samples alone, to sift many claims: a failure may be missed, or left ``UNCERTIFIED``."""
    return screen(problem, budget, 0)


def _try_out(problem: Problem, budget: Budget, effort: float) -> Trials:
    if linear.has_vectors(problem):
        return _in_each_dimension(problem, budget, effort)
    if normals.needs_normals(problem.assumptions):
        return _with_normal_values(problem, budget, effort)
    if problem.is_real:
        return on_points(problem, budget, effort)
    trials, exponents = in_models(problem, budget, effort), without_exp(problem.claim)
    if trials.passed and exponents is not problem.claim:
        sharper = in_models(Problem(exponents, problem.assumptions), budget, 0)
        return Trials(obstacle=record.UNCERTIFIED) if sharper.failure else sharper
    return trials


def _in_each_dimension(problem: Problem, budget: Budget, effort: float) -> Trials:
    """Much is true on the line alone, so passes there count only beside others."""
    every = linear.lowerings(problem)[: None if effort else 2]
    sizes = accumulate(all_of([c.problem.claim, *c.problem.assumptions]).size for c in every)
    cases = [
        c
        for k, (c, size) in enumerate(zip(every, sizes, strict=True))
        if k < 2 or size < _MOST_SIZE
    ]
    passes, undefined, obstacles = dict.fromkeys(cases, 0), None, []
    for k, case in enumerate(cases):
        share = budget.share(1 if k + 1 == len(cases) else 0.7 if k else 0.35)
        passes[case], failure, obstacle = try_out(
            case.problem, share, effort * (0.4 if k < 2 else 0.15)
        )
        failure = failure and linear.lift(case, failure)
        if failure and failure.status == Status.REFUTED:
            return Trials(failure=failure)
        if obstacle == record.UNCERTIFIED and not effort:
            return Trials(obstacle=obstacle)
        undefined = undefined or failure
        obstacles += [obstacle] * bool(obstacle)
    if record.UNCERTIFIED in obstacles:
        return Trials(0, undefined, "" if undefined else record.UNCERTIFIED)
    wider = [case for case in cases if case.dimension > 1] or cases
    passed = sum(passes.values()) if any(map(passes.get, wider)) else 0
    obstacle = "" if passed or undefined else [*obstacles, record.NO_COORDINATES][0]
    return Trials(passed, undefined, obstacle)


def _with_normal_values(problem: Problem, budget: Budget, effort: float) -> Trials:
    """No finite model has a normal law, so its means are worked out, and the rest is tried."""
    cases = normals.cases(problem)[: _MOST_NORMAL_CASES if effort else 2]
    passed, obstacles = 0, []
    for k, case in enumerate(cases):
        if case.problem.claim is TRUE or normals.needs_normals(case.problem.assumptions):
            continue
        share = budget.share(min(1, 2 / (len(cases) - k + 1)))
        passes, failure, obstacle = try_out(case.problem, share, effort / len(cases))
        if failure and failure.status == Status.REFUTED:
            return Trials(failure=normals.lift(case, failure))
        if obstacle == record.UNCERTIFIED:
            return Trials(obstacle=obstacle)
        passed += passes if case.status == Status.REFUTED else 0
        obstacles += [obstacle] * bool(obstacle)
    return Trials(passed, None, "" if passed else [*obstacles, record.NO_CLOSED_FORM][0])
