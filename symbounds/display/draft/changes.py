"""In a terminal: how a draft's report differs from the one before."""

from rich.console import Console

from symbounds.display.draft import wording
from symbounds.display.terminal import status_text, write, write_line
from symbounds.drafts.outcome import DraftReport, DraftStep
from symbounds.drafts.watching import changes

_MOST_CHANGES = 20  # beside the findings, which are all shown
_LONGEST = 300


def write_changes(out: Console, before: DraftReport, after: DraftReport, everything: bool) -> None:
    found = list(changes(before, after))
    findings = [(was, now) for was, now in found if now and now.is_finding]
    others = [(was, now) for was, now in found if not (now and now.is_finding)]
    shown = others[: None if everything else _MOST_CHANGES]
    for was, now in (*findings, *shown):
        if now:
            _write_step(out, now, f"was {wording.kind(was)}" if was else "new")
        elif was:
            write_line(out, f"{wording.place(was)}: removed (was {wording.kind(was)})")
            write(out, wording.clipped(was.claim, _LONGEST), 4)
    if more := len(others) - len(shown):
        write(out, f"And {wording.counted(more, 'more change')}, which --all lists.")
    known = {(warning.file, warning.message) for warning in before.warnings}
    for warning in after.warnings:
        if (warning.file, warning.message) not in known:
            write_line(out, f"{warning.file}:{warning.line}: warning: {warning.message}")
    known = {(misprint.file, misprint.message) for misprint in before.misprints}
    for file, line, message in after.misprints:
        if (file, message) not in known:
            write_line(out, f"{file}:{line}: likely misprint: {message}")
    if not found:
        write(out, "No step changed.")
    write(out, " ".join(wording.summary(after)[: 2 if after.steps else 1]), style="bold")


def _write_step(out: Console, step: DraftStep, history: str) -> None:
    write_line(out, f"{wording.place(step)}: ", status_text(wording.kind(step)), f" ({history})")
    if step.is_finding:
        for label, text in wording.evidence(step):
            write(out, text, 4, f"{label}: ")
        return
    write(out, wording.clipped(step.claim, _LONGEST), 4)
    if step.status != "proved" or step.provided:
        write(out, step.reason, 4)
