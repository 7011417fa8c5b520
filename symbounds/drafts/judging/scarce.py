"""Further trials of a step, where few instances of its context were found."""

from contextlib import suppress
from dataclasses import replace

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Question
from symbounds.drafts.findings import suspicion
from symbounds.drafts.findings.copying import identities
from symbounds.drafts.judging import conclusions, usual
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.positive import positive_values
from symbounds.drafts.judging.powers import has_powers, with_small_powers
from symbounds.drafts.judging.problems import is_range
from symbounds.drafts.judging.versions import ENOUGH, HIDDEN, TRIAL, Versions
from symbounds.drafts.outcome import Outcome
from symbounds.errors import InputError
from symbounds.kernel.verdict import Status
from symbounds.search.refute.screening import screening
from symbounds.search.refute.trials import Trials, try_out
from symbounds.search.refute.trials.record import UNCERTIFIED

_MORE, _PROBE = 4, 0.4  # times the work of a trial
_MOST_PROBES = 9
_MANY = 3 * ENOUGH  # instances, under signs that are a mere guess


def is_scarce(trials: Trials) -> bool:
    return not trials.failure and trials.obstacle != UNCERTIFIED and trials.passed < ENOUGH


def at_length(step: Versions, context: list[Ground]) -> Trials:
    """A step that is one edit from an identity is likely to fail, and is worth the most."""
    is_suspect = identities(step.plain.claim, step.share(TRIAL))
    return step.trial(context, _MORE**2 if is_suspect else _MORE)


def under_less(step: Versions, context: list[Ground]) -> Outcome | None:
    """What holds under less of the context holds under all of it. Usual signs are tried last."""
    sure = [g for g in context if g.grade < Grade.POSSIBLE]
    own = [g for g in sure if g.is_implied or not g.is_earlier]
    ranges = [g for g in own if g.is_implied or is_range(g.term) or g in step.whole.tacit]
    signed = [*ranges, *usual.signs(step.whole)]
    for grounds in dict.fromkeys(tuple(each) for each in (sure, own, signed) if each != context):
        trials = step.trial(grounds)
        if trials.passed >= ENOUGH and not trials.failure:
            return conclusions.tested(step, step.whole, trials.passed, grounds)
    return None


def in_special_cases(step: Versions, context: list[Ground], found: Outcome) -> Outcome:
    """A step that fails may only need the laws of powers, or positive step sizes and counts."""
    is_whole = found.slip and suspicion.is_stated_in_full(step.whole)
    if is_whole or found.tested or found.status != Status.UNKNOWN:
        return found
    if has_powers(step.whole.claim):
        return _with_powers(step, context) or found
    values = positive_values(step.whole)
    tested = values and _under_guesses(step, context, [*usual.signs(step.whole), *values])
    if not tested:
        return found
    reason = f"{found.reason} With the usual signs it held on {tested.tested} instances."
    return replace(tested, reason=reason, counterexample=found.counterexample, wants=found.wants)


def _with_powers(step: Versions, context: list[Ground]) -> Outcome | None:
    with suppress(InputError), screening():
        problem = with_small_powers(step.whole.under(context))
        trials = try_out(problem, step.share(_MORE * TRIAL), _MORE**0.5)
        if trials.passed >= ENOUGH and not trials.failure:
            return conclusions.tested(step, step.whole, trials.passed, context)
    return None


def if_uncertified(step: Versions, context: list[Ground], trials: Trials) -> Outcome | None:
    """What seems to fail is tried under the usual signs, as what does fail is."""
    if trials.obstacle != UNCERTIFIED:
        return None
    guesses = [*usual.signs(step.whole), *positive_values(step.whole)]
    return _under_guesses(step, context, guesses) if guesses else None


def _under_guesses(step: Versions, context: list[Ground], guesses: list[Ground]) -> Outcome | None:
    case = step.whole
    is_special = any(g.grade == Grade.POSSIBLE and g.term.op == "eq" for g in context)
    if is_special or case.claim.size <= usual.BARE or any(map(HIDDEN.search, case.opaque)):
        return None
    with screening():
        trials = step.trial([*context, *guesses])
    trials = step.topped_up([*context, *guesses], trials, _MANY)
    if trials.failure or trials.passed < _MANY:
        return None
    found = conclusions.tested(step, case, trials.passed, [*context, *guesses])
    return found if found.tested else None


def within_reach(step: Versions, context: list[Ground]) -> Question | None:
    """The step without the facts that no instance met, which then stand as unread text does.

    Such facts come from another case, or are equations that we cannot solve.
    """
    question, case = step.question, step.whole
    if not (question.is_link or case.claim.op == "eq") or any(map(HIDDEN.search, case.opaque)):
        return None  # it needs its facts, and would only fail without them
    kept = [g for g in context if not g.sources or g.is_implied or _is_firm(g)]
    rest = sorted((g for g in context if g not in kept), key=lambda g: (g.grade, g.term.size))
    if not 0 < len(rest) <= _MOST_PROBES or not _is_met(step, kept):
        return None
    unmet: list[Ground] = []
    for ground in rest:
        (kept if _is_met(step, [*kept, ground]) else unmet).append(ground)
    needed = case.needed.sources.union(*(g.sources for g in kept if not g.is_implied))
    sources = frozenset().union(*(g.sources for g in unmet)) - needed
    if not sources:
        return None
    premises = tuple(p for p in question.premises if p.source not in sources)
    hedges = (*question.hedges, *(f"the draft also says {g.term}" for g in unmet))
    return replace(question, premises=premises, hedges=hedges)


def _is_firm(ground: Ground) -> bool:
    return ground.grade == Grade.GIVEN and ground.term.op != "forall"


def _is_met(step: Versions, grounds: list[Ground]) -> bool:
    with screening():
        trials = step.trial(grounds, _PROBE)
    return bool(trials.passed or trials.failure)
