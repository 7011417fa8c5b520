"""One outcome for a step that has several readings."""

from dataclasses import replace

from symbounds.drafts.outcome import Outcome
from symbounds.kernel.verdict import Status

FAILS = (Status.REFUTED, Status.UNDEFINED)
_WEAKER = (Status.UNDEFINED, Status.CONDITIONAL)


def together(outcomes: list[Outcome], doubt: str) -> Outcome:
    if len(outcomes) == 1:
        return outcomes[0]
    statuses = {outcome.status for outcome in outcomes}
    first = max(outcomes, key=lambda o: (bool(o.repair), o.status in _WEAKER))
    each = " ".join(f"Read as {o.claim}, it is {o.status}: {o.reason}" for o in outcomes)
    if len(statuses) == 1 and len({outcome.reason for outcome in outcomes}) == 1:
        each = f"Each is {first.status}: {first.reason}"
    reason = f"It is ambiguous: {doubt}. Each of its {len(outcomes)} readings was checked. {each}"
    claim = "; or ".join(outcome.claim for outcome in outcomes)
    counts = [o.tested or 0 for o in outcomes if not o.status.holds]
    tested = min(counts, default=0) or None
    if all(status.holds for status in statuses):
        sources = frozenset().union(*(outcome.sources for outcome in outcomes))

        first = max(outcomes, key=lambda o: o.status == Status.CONDITIONAL)
        return replace(first, reason=reason, claim=claim, sources=sources)
    is_failing = all(o.counterexample for o in outcomes) and any(o.slip for o in outcomes)
    if statuses <= set(FAILS) or (is_failing and (first.repair or all(o.slip for o in outcomes))):
        return replace(first, reason=reason, claim=claim)
    wants = tuple(dict.fromkeys(want for outcome in outcomes for want in outcome.wants))
    is_enough = all(outcome.wants or outcome.status.holds for outcome in outcomes)
    return Outcome(Status.UNKNOWN, reason, claim=claim, tested=tested, wants=wants * is_enough)
