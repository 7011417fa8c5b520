"""``symbounds check FILE``."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from symbounds.cli.common import FAILS, HOLDS, OPEN, exit_status, print_json
from symbounds.display.terminal import console, progress, status_text, write
from symbounds.drafts import check_file
from symbounds.drafts.outcome import DraftReport, DraftStep

_MOST_LINES = 20  # of progress, where it goes to a log


def run(arguments: Namespace) -> int:
    report = check_file(arguments.file, arguments.timeout, arguments.jobs, _progress)
    if arguments.json:
        print_json(
            {
                "steps": [step.to_json() for step in report.steps],
                "passed_over": [relation._asdict() for relation in report.passed_over],
                "counts": report.counts,
                "warnings": [warning._asdict() for warning in report.warnings],
            }
        )
    else:
        _write_report(console(), report)
    status = exit_status(step.status for step in report.steps)
    if status != FAILS and any(warning.may_hide_steps for warning in report.warnings):
        return OPEN
    return HOLDS if status == OPEN and arguments.allow_unknown else status


@contextmanager
def _progress(total: int) -> Iterator[Callable[[str], None]]:
    errors = console(stderr=True)
    if errors.is_interactive:
        with progress("checking", total) as advance:
            yield advance
        return
    done, stride = 0, max(10, total // _MOST_LINES)

    def announce(place: str) -> None:
        nonlocal done
        done += 1
        if done % stride == 0 or (done == total > stride):
            write(errors, f"[{done}/{total}] {place}")

    yield announce


def _heading(out: Console, step: DraftStep) -> None:
    place = Text.assemble(f"{step.file}:{step.line}: ", status_text(step.status))
    out.print(place, soft_wrap=True)
    write(out, step.claim, 4)


def _write_report(out: Console, report: DraftReport) -> None:
    slips = [step for step in report.steps if step.slip]
    if slips:
        write(out, "Likely slips", style="bold")
        for step in slips:
            _heading(out, step)
            write(out, f"Perhaps {step.slip}.", 4)
        out.print()
        write(out, "All steps", style="bold")
    for step in report.steps:
        _heading(out, step)
        if step.status != "proved" or step.reason.count(". "):  # more than that it is proved
            write(out, step.reason, 4, style="dim" if step.status.holds else "")
        if model := step.model.rpartition("Here ")[0].strip("\n"):  # the reason has said the rest
            write(out, model, 4)
    if report.steps:
        out.print()
    for warning in report.warnings:
        text = Text(f"{warning.file}:{warning.line}: warning: {warning.message}")
        out.print(text, soft_wrap=True)
    write(
        out,
        f"{report!r}." if report.steps else "No steps were found in display maths.",
        style="bold",
    )
    roles = Counter(relation.role for relation in report.passed_over)
    if roles:
        listed = ", ".join(f"{count} as {role}" for role, count in roles.items())
        write(out, f"Passed over: {listed}.")
