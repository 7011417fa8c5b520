"""What to make of a step that fails in its context: a finding, or a range left unsaid."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cache, partial

from symbounds.budget import Budget, OutOfTime
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.findings import suspicion
from symbounds.drafts.findings.cancelling import idle_doubts
from symbounds.drafts.findings.copying import identities
from symbounds.drafts.findings.indices import may_mean_its_index, misindexed
from symbounds.drafts.findings.slips import Mending, Neighbours, mend
from symbounds.drafts.judging import conclusions, offers, proving, usual
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.problems import is_range
from symbounds.drafts.judging.versions import ENOUGH, FEW, REPAIR, SEARCH, TRIAL, Versions
from symbounds.drafts.outcome import Outcome
from symbounds.errors import InputError
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, Term
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search import worker
from symbounds.search.refute.screening import screening
from symbounds.search.refute.trials import Trials
from symbounds.search.store.transcript import transcribed


def failed(step: Versions, failure: Verdict, context: list[Ground]) -> Outcome:
    """It fails in its context. Authors leave signs unsaid, so the usual ones are tried."""
    case = step.whole
    idle = suspicion.idle_at(failure)
    doubts = suspicion.excuses(case, idle)
    is_excused = bool(
        doubts and suspicion.excuses(case, [*idle, *idle_doubts(step.plain, step.share(TRIAL))])
    )
    is_in_full = suspicion.is_stated_in_full(case)
    guesses: list[Ground] = []
    rungs = usual.rungs(case, failure.status == Status.UNDEFINED)
    # A witness within the narrowest of the usual ranges lies in the wider ones too.
    narrowest = rungs[usual.USUAL_RUNGS - 1]
    last = step.trial([*context, *narrowest]) if narrowest else None
    if last and last.failure:
        failure, guesses = last.failure, narrowest
    for rung, more in enumerate(rungs):
        if rung >= usual.USUAL_RUNGS and not case.claim.is_real and is_in_full:
            break
        if all(g in guesses for g in more):
            continue
        with nullcontext() if rung < usual.USUAL_RUNGS else screening():
            trials = last if last and more == narrowest else step.trial([*context, *more])
        if not trials.failure:
            if trials.passed < (FEW if rung >= usual.USUAL_RUNGS else 1):
                continue  # one lucky instance shows nothing of a range that is a mere guess
            return _holds_with(step, failure, context, more, trials, rung)
        if rung < usual.USUAL_RUNGS:
            failure, guesses = trials.failure, more
        elif is_excused:
            break
    says_nothing = suspicion.has_a_changing_constant(case) or suspicion.has_a_stand_in(case)
    if failure.status != Status.REFUTED or says_nothing:
        return conclusions.withheld(step, failure, doubts)
    mending = Mending()
    is_finding = suspicion.never_holds(case, guesses, step.share(TRIAL))
    is_retried = step.question.takes_all_near  # then only a pass or a proof is of use
    if case.claim.op in RELATIONS and not (is_retried or suspicion.may_define(case)):
        is_finding |= not doubts and suspicion.is_self_contained(case, step.plain)
        mending = _telling_edit(step, failure, doubts, is_excused, is_finding)
    is_finding |= mending.is_slip
    if not (is_finding and mending.repair) and (found := misindexed(step, failure, context)):
        return found
    if is_finding and may_mean_its_index(step, bool(mending.repair)):
        return conclusions.withheld(step, failure, ["its loose index may be meant"])
    if not is_finding:
        return conclusions.withheld(step, failure, [*doubts, *step.question.descriptions])
    reason = " ".join([failure.reason, *usual.missing(case)])
    found = Outcome(Status.UNKNOWN, reason, failure.counterexample, failure.reason)
    unsaid = tuple(
        conclusions.left_unsaid(
            case, [g for g in guesses if is_range(g.term) and not g.term.names <= case.ranged]
        )
    )
    return replace(found, repair=told(mending), sources=step.sources(context), unsaid=unsaid)


def _telling_edit(
    step: Versions, failure: Verdict, doubts: list[str], is_excused: bool, is_finding: bool
) -> Mending:
    """The more that stands unread near a step, the more an edit must show."""
    case, attempt = step.whole, cache(partial(mended, step, failure))
    mending = Mending()
    if not doubts:
        mending = attempt(not (is_finding or suspicion.is_worth_mending(case)))
    elif not is_excused:
        mending = attempt(True)
    elif suspicion.are_of_context(case, doubts):
        found = attempt(not suspicion.may_be_algebra(case))
        mending = found if found.is_decisive else mending
    if mending.is_slip or not suspicion.are_beside_the_point(case, doubts):
        return mending
    if not (found := attempt(False)).is_sharp:
        return mending
    # The edit shows a slip, but what was meant may lie in what was not read.
    return found if case.claim.op == "eq" and found.is_decisive else found._replace(repair=None)


def _holds_with(
    step: Versions,
    failure: Verdict,
    context: list[Ground],
    guesses: list[Ground],
    trials: Trials,
    rung: int,
) -> Outcome:
    """It fails as written, and not in the ranges that we guessed."""
    case = step.whole
    found = conclusions.withheld(step, failure, [])
    is_special = any(g.grade == Grade.POSSIBLE and g.term.op == "eq" for g in context)
    if rung < usual.USUAL_RUNGS and not is_special:
        trials = step.topped_up([*context, *guesses], trials, ENOUGH)
    is_enough = trials.passed >= ENOUGH and case.claim.size > usual.BARE
    if rung < usual.USUAL_RUNGS and is_enough and not is_special:
        tested = conclusions.tested(step, case, trials.passed, [*context, *guesses])
        reason = f"{found.reason} With the usual signs it held on {trials.passed} instances."
        found = replace(tested, reason=reason, counterexample=found.counterexample)
    worker.report(found)
    usable = [g for g in (*context, *guesses) if g.grade < Grade.POSSIBLE]
    proof = proving.prove_from(case, usable, step.budget, SEARCH * step.seconds)
    wanted = [g.term for g in proof.grounds if not g.sources] if proof else []
    if not (comments := offers.assuming(case, wanted)):
        return found
    parts = ["that"] * bool(case.guessed_random) + [offers.quoted(comments)]
    wants = offers.wants(case, wanted)
    reason = f"{found.reason} It is proved with {' and '.join(parts)}."
    return replace(found, reason=reason, wants=wants)


def mended(step: Versions, failure: Verdict, sifted: bool = False) -> Mending:
    claim = failure.problem.claim
    is_relation = claim.op in RELATIONS and not suspicion.picks_a_branch(claim)
    if failure.status == Status.REFUTED and is_relation:
        with suppress(OutOfTime, InputError):
            claims = (Problem(each, ()) for each in dict.fromkeys([step.plain.claim, claim]))
            if sifted and not any(_is_near_identity(each, step.share(TRIAL)) for each in claims):
                return Mending()
            ranges = list(filter(is_range, failure.problem.assumptions))
            links = [
                _link(step, link, ranges) if link else None for link in step.question.neighbours
            ]
            return mend(failure, step.plain.claim, Neighbours(*links), step.share(REPAIR), sifted)
    return Mending()


@transcribed(lambda _: False)
def _is_near_identity(problem: Problem, budget: Budget) -> bool:
    return bool(identities(problem.claim, budget))


def _link(step: Versions, reading: Term, ranges: list[Term]) -> Problem:
    """A neighbour in the chain, in the ranges where this step fails."""
    case = Versions(step.question, reading, step.budget, step.seconds).whole
    problem = case.under([*(g for g in case.grounds if not g.is_earlier), *case.tacit])
    shared = [term for term in ranges if term.free <= case.claim.free]
    return Problem(problem.claim, (*problem.assumptions, *shared))


def told(mending: Mending) -> str | None:
    return mending.repair and f"{mending.repair.kind}: {mending.repair.term} is proved"
