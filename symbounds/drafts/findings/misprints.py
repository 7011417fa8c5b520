"""Relations that are ill-formed as typed. That takes no witness, so a definition may be one."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial

from symbounds.drafts.context.unused import explained_in
from symbounds.drafts.findings import loose
from symbounds.drafts.findings.typos import typos_in
from symbounds.drafts.outcome import Misprint
from symbounds.drafts.reading.step import Step
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.logic import chain
from symbounds.syntax.latex.read.nodes import Unread

_STATED = ("definition", "hypothesis")
_HAS_A_TOTAL = re.compile(r"\\(sum|prod|int)")


def misprints_in(
    steps: Sequence[Step], findings: Findings, settled: Collection[Step]
) -> tuple[Misprint, ...]:
    """The first of each display, since links copy each other, unless that step is ``settled``."""
    first: dict[int, tuple[Step, str]] = {}
    for step in steps:
        if step.display not in first and (cause := _cause(step, findings)):
            first[step.display] = step, cause
    return tuple(
        Misprint(step.sign.file, step.sign.line, cause)
        for step, cause in first.values()
        if step not in settled
    )


def _cause(step: Step, findings: Findings) -> str | None:
    if step.cited or step.passed_over not in ("", *_STATED):
        return None
    if bracket := _unpaired(step):
        return f"The bracket {bracket} has no partner."
    if typo := next(typos_in(step), None):
        return typo
    if not _HAS_A_TOTAL.search(step.text):
        return None
    own = step.readings
    if step.passed_over:
        with suppress(Unread, RecursionError):
            findings = Findings()  # so that the reading of the steps stays as it was
            own = readings(partial(chain, lists=True), step.nodes, step.scope.setting, findings)[0]
    causes = [next(_causes(reading, step, findings), None) for reading in own]
    return causes[0] if causes and all(causes) else None


def _unpaired(step: Step) -> str | None:
    """As many open as close in (0, 1] and in ]0, 1[, and a row may close what another opens."""
    surplus = _surplus(step.text)
    is_french = re.search(r"(^|[(=]|\\in ?)\]", step.text)
    if step.readings or is_french or not (step.nodes and surplus and _surplus(step.typed)):
        return None
    pairs = ("()", "[]") if surplus > 0 else (")(", "][")
    return max(pairs, key=lambda pair: step.text.count(pair[0]) - step.text.count(pair[1]))[0]


def _surplus(text: str) -> int:
    return sum(map(text.count, "([")) - sum(map(text.count, ")]"))


def _causes(claim: Term, step: Step, findings: Findings) -> Iterator[str]:
    def spelled(leaf: Term) -> str:
        return findings.spellings.get(leaf.value, str(leaf.value))

    explained = explained_in(step)
    for idle in loose.idle_sums(claim, explained):
        yield idle.told(spelled(idle.total.args[1]), spelled(idle.letter))
    for escape in loose.escapes(claim, explained):
        yield escape.told(spelled(escape.letter))
