"""Judge a step that hides a constant: proved with a large one, or tested with a small one."""

from copy import copy
from dataclasses import replace
from math import ceil, prod

from symbounds.drafts.judging import conclusions, constants, usual
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.plans import Plan
from symbounds.drafts.judging.problems import Case
from symbounds.drafts.judging.proving import Search
from symbounds.drafts.judging.versions import ENOUGH, SEARCH, TRIAL, Versions
from symbounds.drafts.outcome import Outcome
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import ONE, Term, literal, node
from symbounds.search.refute.trials import Trials, try_out

_ROOM = 4


def with_constant(step: Versions) -> Outcome | None:
    """None if it hides no constant that we may choose."""
    found = [constants.with_constants(case.claim, case.usable) for case in step.cases]
    if not found[0]:
        return None
    tried = [copy(case) for case in dict.fromkeys([step.plain, step.whole])]
    for case, (claim, names) in ((c, f) for c, f in zip(step.cases, found, strict=True) if f):
        case.claim = claim
        case.remarks.append(f"{constants.LARGE} for the hidden constant")
        case.opaque = tuple(name for name in case.opaque if name not in names)
    if proof := Search(step.cases, step.budget).run(SEARCH * step.seconds):
        return conclusions.proved(step, proof)
    tests = () if step.question.seeks_proof else (_tested(step, case) for case in tried)
    left_open = conclusions.left_open(step, "No constant was shown to be enough.")
    return next(filter(None, tests), left_open)


def _tested(step: Versions, case: Case) -> Outcome | None:
    """Sums, means and counts are drawn as any reals, since a rate shows only at large values."""
    size = _modest(case.claim)
    if not (found := constants.with_constants(case.claim, case.usable, size)):
        return None
    case.claim, case.opaque = found[0], ()
    said = [g for g in (*case.grounds, *case.tacit) if g.term.value != "integer"]
    signs = usual.rungs(case, False)[: usual.USUAL_RUNGS] if case.claim.size > usual.BARE else [[]]
    for guesses in dict.fromkeys(map(tuple, signs)):
        trials = _trials(step, case, [*said, *guesses])
        if not trials.failure:
            break
    if trials.failure or trials.passed < ENOUGH:
        return None
    outcome = conclusions.tested(step, case, trials.passed, [*said, *guesses])
    taken = f"This takes {size} for the hidden constant, and about 1 for others."
    return replace(outcome, reason=f"{outcome.reason} {taken}")


def _modest(claim: Term) -> int:
    """A little more than its own coefficients: a large constant would hide a wrong rate."""
    factors = {literal(a) for part in claim.walk() if part.op == "mul" for a in part.args}
    return min(_ROOM * prod(ceil(abs(value)) for value in factors if value), constants.LARGE)


def _trials(step: Versions, case: Case, grounds: list[Ground]) -> Trials:
    if (problem := Plan(case, tuple(grounds), True).problem()) is None:
        return Trials()
    stated = [term for term in problem.assumptions if term.value != "integer"]
    others = {c: None for term in (problem.claim, *stated) for c in constants.constants_in(term)}
    sizes = map(constants.magnitude, others)
    bounds = [t for size in sizes for t in (node("le", ONE / 2, size), node("le", size, 1))]
    return try_out(Problem(problem.claim, (*stated, *bounds)), step.share(TRIAL))
