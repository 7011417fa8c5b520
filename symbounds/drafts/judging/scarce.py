"""Further trials of a step, where few instances of its context were found."""

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.findings.copying import identities
from symbounds.drafts.judging import conclusions, usual
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.problems import is_range
from symbounds.drafts.judging.versions import ENOUGH, TRIAL, Versions
from symbounds.drafts.outcome import Outcome
from symbounds.search.refute.trials import Trials
from symbounds.search.refute.trials.record import UNCERTIFIED

_MORE = 4  # times the work of a trial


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
