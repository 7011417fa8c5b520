"""What every form of a draft's report says."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from symbounds.drafts.outcome import DraftReport, DraftStep, Reliance
from symbounds.kernel.verdict import Status

MISPRINTS = "Likely misprints"
WANTS = "These comments would unlock most steps, if they say what you mean"
UNREAD = "Most often not read"
_MOST_WANTS = 5
_MOST_CAUSES = 3


class Group(NamedTuple):
    """The steps that have a comment or a cause in common."""

    text: str
    steps: list[DraftStep]

    @property
    def extent(self) -> str:
        first = "at" if len(self.steps) == 1 else "from"
        return f"{counted(len(self.steps), 'step')}, {first} {place(self.steps[0])}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def kind(step: DraftStep) -> str:
    """Its status, with the unknown steps told apart."""
    if step.status != Status.UNKNOWN:
        return str(step.status)
    if step.slip:
        return "finding"
    return "tested" if step.tested else "open" if step.is_read else "unread"


def cell(step: DraftStep) -> str:
    return f" (cell {step.cell}, line {step.cell_line})" if step.cell else ""


def place(step: DraftStep) -> str:
    return f"{step.file}:{step.line}{cell(step)}"


def grounds(step: DraftStep) -> list[str]:
    """The facts that it relied on, each with its place unless that is the step's own."""

    def origin(fact: Reliance) -> str:
        if fact.file != step.file:
            return f" ({fact.file}:{fact.line})"
        return f" (line {fact.line})" if fact.line != step.line else ""

    return [fact.text + origin(fact) for fact in step.relies_on]


def evidence(step: DraftStep) -> list[tuple[str, str]]:
    """Of a finding, each part with its label."""
    failure = ("Witness", step.failure) if step.failure else ("Why", step.slip or step.reason)
    parts = [("Read as", step.claim), ("Cause", step.cause), failure, ("Repair", step.repair)]
    return [(label, text) for label, text in parts if text]


def summary(report: DraftReport) -> list[str]:
    """The counts first."""
    counts, findings = report.counts, len(report.findings)
    lines = [f"{report!r}." if report.steps else "No steps were found in display maths."]
    if report.steps:
        lines.append(f"{counted(findings, 'finding')}." if findings else "No findings.")
    if slips := sum(kind(step) == "finding" for step in report.steps):
        some = "" if slips == findings else f"{slips:,} of them "
        lines[-1] = f"{lines[-1][:-1]}, {some}among the open steps."
    if counts["tested"]:
        lines[-1] += f" Of the open steps, {counts['tested']:,} held in tests, which is no proof."
    if roles := Counter(relation.role for relation in report.passed_over):
        listed = ", ".join(f"{count} as {role}" for role, count in roles.most_common())
        lines.append(f"Passed over: {listed}.")
    if len(report.documents) > 1:
        lines.append(f"Read {counted(len(report.documents), 'document')}.")
    elif report.documents and (root := report.documents[0].root):
        lines.append(f"Read with the macros of {root}.")
    return lines


def wants(report: DraftReport) -> list[Group]:
    steps = [step for step in report.steps if step.status == Status.UNKNOWN and not step.slip]
    pairs = ((comment, step) for step in steps for comment in dict.fromkeys(step.wants))
    joined: dict[tuple[object, ...], Group] = {}  # one comment, where the same steps want several
    for group in _commonest(pairs):
        start, _, conditions = group.text.partition(": ")
        comma = "," if conditions.startswith("$") else ";"  # named facts stand apart from formulas
        key = start, comma, *map(id, group.steps)
        text = f"{joined[key].text}{comma} {conditions}" if key in joined else group.text
        joined[key] = group._replace(text=text)
    return list(joined.values())[:_MOST_WANTS]


def causes(report: DraftReport) -> list[Group]:
    """Why steps were not read, where several share the cause."""
    unread = [step for step in report.steps if kind(step) == "unread"]
    pairs = ((step.reason.removeprefix("Not read: ").removesuffix("."), step) for step in unread)
    groups = [group for group in _commonest(pairs) if len(group.steps) > 1][:_MOST_CAUSES]
    return [Group(textwrap.shorten(text, 150, placeholder="..."), steps) for text, steps in groups]


def _commonest(pairs: Iterable[tuple[str, DraftStep]]) -> list[Group]:
    groups: dict[str, list[DraftStep]] = defaultdict(list)
    for text, step in pairs:
        groups[text].append(step)
    return sorted((Group(*item) for item in groups.items()), key=lambda group: -len(group.steps))
