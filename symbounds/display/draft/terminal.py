"""A draft's report in a terminal. All but the findings is cut to fit on two screens."""

from rich.console import Console

from symbounds.display.draft import wording
from symbounds.display.draft.wording import clipped, counted, kind
from symbounds.display.terminal import status_text, write, write_line
from symbounds.drafts.outcome import DraftReport, DraftStep

_FINDING_ROWS = 56  # past these, a finding has one row
_ALWAYS_IN_FULL = 3
_FEW_STEPS = 5  # so few unsettled steps are listed unasked
_MOST_WARNINGS = 3
_MOST_MISPRINTS = 5
_MOST_FACTS = 3
_LONGEST = 300  # characters of a source line or a formula
_LABEL = len("Relies on: ")


def write_report(out: Console, report: DraftReport, *, everything: bool = False) -> None:
    findings = report.findings
    unsettled = [step for step in report.steps if not (step.status.holds or step.is_finding)]
    is_short = len(unsettled) + len(findings) <= _FEW_STEPS
    listed = report.steps if everything else unsettled if is_short else ()
    if findings:
        taken = min(len(report.misprints), _MOST_MISPRINTS + 1) + 2 * bool(report.misprints)
        _write_findings(out, findings, _FINDING_ROWS - taken, everything)
    if report.misprints:
        _write_misprints(out, report, everything)
    if listed:
        write(out, "All steps" if everything else "Not settled", style="bold")
        for step in listed:
            _write_step(out, step)
        out.print()
    _write_summary(out, report, everything)
    groups = {wording.WANTS: wording.wants(report), wording.UNREAD: wording.causes(report)}
    for title, found in groups.items():
        if found:
            out.print()
            write(out, f"{title}:", style="bold")
        for group in found:
            write_line(out, f"    {group.text}  ({group.extent})")
    if not (everything or is_short):
        out.print()
        write(out, "--all lists every step, and --html FILE typesets them.", style="dim")


def _write_findings(
    out: Console, findings: tuple[DraftStep, ...], rows: int, everything: bool
) -> None:
    write(out, "Findings", style="bold")
    spare = rows - len(findings)
    for k, step in enumerate(findings):
        if not everything:
            with out.capture() as trial:
                _write_finding(out, step, everything)
            spare -= trial.get().count("\n") - 1
        if everything or k < _ALWAYS_IN_FULL or spare >= 0:
            _write_finding(out, step, everything)
        else:
            _write_heading(out, step, with_source=True)
    if not everything and len(findings) > _ALWAYS_IN_FULL and spare < 0:
        out.print()


def _write_misprints(out: Console, report: DraftReport, everything: bool) -> None:
    write(out, wording.MISPRINTS, style="bold")
    shown = report.misprints[: None if everything else _MOST_MISPRINTS]
    for file, line, message in shown:
        write_line(out, f"{file}:{line}: {message}")
    if more := len(report.misprints) - len(shown):
        write(out, f"And {more} more, which --all lists.")
    out.print()


def _write_heading(out: Console, step: DraftStep, *, with_source: bool = False) -> None:
    place, status = f"{step.file}:{step.line}: ", status_text(kind(step))
    rest = wording.cell(step)
    if with_source:
        rest += ": " + clipped(
            step.source, max(out.width - len(place + rest) - len(status) - 2, 20)
        )
    write_line(out, place, status, rest)


def _write_finding(out: Console, step: DraftStep, everything: bool) -> None:
    _write_heading(out, step)
    write_line(out, f"  | {step.source if everything else clipped(step.source, _LONGEST)}")
    for label, text in wording.evidence(step):
        is_whole = everything or label != "Read as"
        write(out, text if is_whole else clipped(text, _LONGEST), 4, f"{label}:".ljust(_LABEL))
    _write_facts(out, step, None if everything else _MOST_FACTS)
    out.print()


def _write_step(out: Console, step: DraftStep) -> None:
    _write_heading(out, step)
    write(out, step.claim, 4)
    if step.status != "proved" or step.reason.count(". "):  # more than that it is proved
        write(out, step.reason, 4, style="dim" if step.status.holds else "")
    if model := step.model.rpartition("Here ")[0].strip("\n"):  # the reason has said the rest
        write(out, model, 4)
    _write_facts(out, step)


def _write_facts(out: Console, step: DraftStep, most: int | None = None) -> None:
    facts = wording.grounds(step)[:most]
    facts += [f"and {more} more"] if (more := len(step.relies_on) - len(facts)) else []
    if facts:
        write(out, ("; " if most else "\n").join(facts), 4, "Relies on: ")


def _write_summary(out: Console, report: DraftReport, everything: bool) -> None:
    warnings = sorted(report.warnings, key=lambda warning: not warning.may_hide_steps)
    shown = warnings[: None if everything else _MOST_WARNINGS]
    for warning in shown:
        write_line(out, f"{warning.file}:{warning.line}: warning: {warning.message}")
    if more := len(warnings) - len(shown):
        write(out, f"And {counted(more, 'more warning')}, which --all lists.")
    for k, line in enumerate(wording.summary(report)):
        write(out, line, style="" if k else "bold")
