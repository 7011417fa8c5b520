"""``symbounds check FILE``."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from symbounds.cli.common import FAILS, HOLDS, OPEN, exit_status, print_json
from symbounds.display.files import require_writable, write_files
from symbounds.display.terminal import console, progress, write_line
from symbounds.drafts.opening import check_file
from symbounds.drafts.outcome import DraftReport
from symbounds.errors import InputError
from symbounds.syntax import formats
from symbounds.syntax.latex.read.files import Files

_MOST_LINES = 10  # of progress for a document, where it goes to a log


def run(arguments: Namespace) -> int:
    if arguments.github and (arguments.json or arguments.all):
        raise InputError("--github prints annotations alone; leave out --json and --all")
    report, archive = checked(arguments), _archive(arguments.file)
    if arguments.json:
        print_json(
            {
                "steps": [step.to_json() for step in report.steps],
                "passed_over": [relation._asdict() for relation in report.passed_over],
                "counts": report.counts,
                "warnings": [warning._asdict() for warning in report.warnings],
                "misprints": [misprint._asdict() for misprint in report.misprints],
            }
        )
    elif arguments.github:
        from symbounds.display.draft.github import annotations

        print(*annotations(report, arguments.fail_on_findings, archive), sep="\n")
    else:
        from symbounds.display.draft.terminal import write_report

        write_report(console(), report, everything=arguments.all)
    return _exit_status(report, arguments)


def checked(arguments: Namespace, files: Files | None = None) -> DraftReport:
    """The report, which is also written as a page if that is asked for."""
    if arguments.html is not None:
        _require_no_draft(arguments.html, [arguments.file])
        require_writable(Path(arguments.html))
    report = check_file(
        arguments.file, arguments.timeout, arguments.jobs, _progress, arguments.root, files
    )
    if arguments.html is not None:
        read = [file for each in report.documents for file in each.files]
        _require_no_draft(arguments.html, [] if _archive(arguments.file) else read)
        _write_page(report, arguments.file, Path(arguments.html))
    return report


def _archive(file: str) -> str:
    return file if file.lower().endswith(formats.ARCHIVES) and not os.path.isdir(file) else ""


def _exit_status(report: DraftReport, arguments: Namespace) -> int:
    status = exit_status(step.status for step in report.steps)
    if status == FAILS or (arguments.fail_on_findings and report.findings):
        return FAILS
    if any(warning.may_hide_steps for warning in report.warnings):
        return OPEN
    return HOLDS if status == OPEN and arguments.allow_unknown else status


def _require_no_draft(page: str, drafts: Iterable[str]) -> None:
    """Only an earlier page is replaced, so that a slip of the hand costs no source file."""
    suffix = Path(os.path.realpath(page)).suffix.lower()
    has_content = os.path.isfile(page) and os.path.getsize(page) > 0
    is_read = has_content and any(os.path.exists(d) and os.path.samefile(page, d) for d in drafts)
    if is_read or (suffix not in (".html", ".htm") and (has_content or suffix in formats.SUFFIXES)):
        raise InputError(f"--html will not write over {page}; give a name such as report.html")


def _write_page(report: DraftReport, draft: str, path: Path) -> None:
    from symbounds.display.draft.html import page

    title = os.path.basename(os.path.abspath(draft))
    write_files({path: page(report, title).encode("utf-8", "replace")})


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
            write_line(errors, f"[{done}/{total}] {place}")

    yield announce
