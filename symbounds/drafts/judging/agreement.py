"""One outcome for a step that has several readings."""

from collections.abc import Sequence
from dataclasses import replace

from symbounds.drafts.outcome import Outcome
from symbounds.kernel.binding import called_names
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status
from symbounds.syntax.latex.read.marks import entry

FAILS = (Status.REFUTED, Status.UNDEFINED)
_WEAKER = (Status.UNDEFINED, Status.CONDITIONAL)


def together(outcomes: list[Outcome], doubt: str, readings: Sequence[Term]) -> Outcome:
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
        return replace(first, reason=reason, claim=claim, sources=sources, tested=None)
    is_failing = all(o.counterexample for o in outcomes) and any(o.slip for o in outcomes)
    if statuses <= set(FAILS) or (is_failing and (first.repair or all(o.slip for o in outcomes))):
        return replace(first, reason=reason, claim=claim)
    wants = tuple(dict.fromkeys(want for outcome in outcomes for want in outcome.wants))
    is_enough = all(outcome.wants or outcome.status.holds for outcome in outcomes)
    found = Outcome(Status.UNKNOWN, reason, claim=claim, tested=tested, wants=wants * is_enough)
    pairs = zip(outcomes, readings, strict=True)
    sensible = [o for o, reading in pairs if o.tested and _loses_no_function(reading, readings)]
    if tested or not sensible:
        return found
    best = max(sensible, key=lambda o: o.status.holds)
    reason = f"It held on {best.tested} random instances if it means {best.claim}. {reason}"
    return replace(found, reason=reason, tested=best.tested, sources=best.sources)


def _loses_no_function(reading: Term, readings: Sequence[Term]) -> bool:
    """f(a + b) = f(a) + f(b) holds as a product. So a letter must be a number in each reading."""
    for other in readings:
        operands = (p.args[p.op in ("call", "index") :] for p in other.walk())
        numbers = {entry(part)[0].value for own in operands for part in own}
        if not {f.value for f in called_names(other) - called_names(reading)} <= numbers:
            return False
    return True
