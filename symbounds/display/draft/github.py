"""Findings as the workflow commands that GitHub Actions shows beside a line."""

import os
from collections.abc import Iterator
from pathlib import Path

from symbounds.display.draft import wording
from symbounds.drafts.outcome import DraftReport

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(report: DraftReport, findings_fail: bool, archive: str = "") -> Iterator[str]:
    """A finding is an error if it fails the job. The files of an archive have no line to mark."""

    def command(level: str, file: str, line: int, title: str, message: str) -> str:
        where = {"file": _in_workspace(archive or file), "line": "1" if archive else str(line)}
        pairs = {**where, "title": f"symbounds: {title}"}.items()
        properties = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in pairs)
        message = f"{file}:{line}\n{message}" if archive else message
        return f"::{level} {properties}::{message.translate(_IN_MESSAGE)}"

    for step in report.findings:
        kind = wording.kind(step)
        parts = [f"{label}: {text}" for label, text in wording.evidence(step)]
        parts += [f"Relies on: {fact}" for fact in wording.grounds(step)]
        level = "error" if findings_fail or kind != "finding" else "warning"
        yield command(level, step.file, step.line, kind + wording.cell(step), "\n".join(parts))
    for file, line, message in report.misprints:
        yield command("warning", file, line, "likely misprint", message)
    for file, line, message, may_hide_steps in report.warnings:
        yield command("warning" if may_hide_steps else "notice", file, line, "not read", message)
    yield "::notice title=symbounds::" + " ".join(wording.summary(report)).translate(_IN_MESSAGE)


def _in_workspace(file: str) -> str:
    """GitHub takes paths from the top of the checkout, wherever the job step runs."""
    path, top = Path(file).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    return (path.relative_to(top) if path.is_relative_to(top) else Path(file)).as_posix()
