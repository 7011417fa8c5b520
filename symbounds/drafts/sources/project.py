"""Check a file or all the drafts of a folder, and say where each step stands in its source."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from symbounds.drafts.checking import Progress, check_document, unread_step
from symbounds.drafts.outcome import Checked, DraftReport, DraftStep
from symbounds.drafts.sources.document import Document, EmptyDraft
from symbounds.drafts.sources.folder import drafts_in
from symbounds.drafts.sources.roots import Roots
from symbounds.errors import InputError
from symbounds.syntax.latex.read.files import Files
from symbounds.syntax.latex.read.source import DraftWarning

_LONGEST_LINE = 2_000  # each step keeps a copy of its line


class Project:
    def __init__(self, files: Files, seconds: float, jobs: int | None, progress: Progress) -> None:
        self.files, self.roots = files, Roots(files)
        self.seconds, self.jobs, self.progress = seconds, jobs, progress
        self.done: set[str] = set()  # the files whose steps have been checked
        self.reports: list[DraftReport] = []

    def file(self, path: Path, root: Path | None) -> DraftReport:
        self._check(self.roots.document(path, root))
        return self._report([])

    def folder(self, path: Path, label: str, warnings: Sequence[DraftWarning] = ()) -> DraftReport:
        """Main files go first, and take their chapters with them."""
        drafts, faults = drafts_in(path, self.files, label)
        errors, names = [], [self.files.name(draft) for draft in drafts]
        for draft in self.roots.outermost_first(drafts):
            if (name := self.files.name(draft)) in self.done:
                continue
            try:
                self._check(self.roots.document(draft), names)
            except EmptyDraft:
                continue
            except InputError as error:  # one document must not cost the others their answers
                errors.append(error)
                faults.append(DraftWarning(name, 1, f"it was not checked: {error}", True))
        if not self.reports:
            raise errors[0] if errors else InputError(f"the drafts in {label} are empty")
        return self._report([*warnings, *faults])

    def _check(self, document: Document, others: Sequence[str] = ()) -> None:
        """Chapters of one main file are checked in one reading of it."""
        new = cache(lambda: document.own_files(others) - self.done)  # known once it is read
        report = check_document(
            document, self.seconds, self.jobs, self.progress, lambda file: file in new()
        )
        self.done |= new()
        root = self.files.name(document.root) if document.root else None
        checked = Checked(str(document), root, tuple(document.opened))
        self.reports.append(replace(_placed(report, document), documents=(checked,)))

    def _report(self, faults: list[DraftWarning]) -> DraftReport:
        reports, unread = self.reports, [unread_step(f) for f in faults if f.may_hide_steps]
        warnings = [*self.roots.warnings, *(w for r in reports for w in r.warnings), *faults]
        return DraftReport(
            (*(step for report in reports for step in report.steps), *unread),
            tuple(relation for report in reports for relation in report.passed_over),
            tuple(dict.fromkeys(warnings)),
            tuple(document for report in reports for document in report.documents),
            tuple(misprint for report in reports for misprint in report.misprints),
        )


def _as_shown(line: str) -> str:
    return line[:_LONGEST_LINE].strip()


def _placed(report: DraftReport, document: Document) -> DraftReport:
    """With the source line of each step; in a notebook, with its cell and its line in the file."""
    name, cells = str(document), document.cells
    lines = {file: source.typed.split("\n") for file, source in document.opened.items()}

    def in_file(file: str, line: int) -> int:
        return cells[line].line if file == name and line in cells else line

    def placed(step: DraftStep) -> DraftStep:
        facts = tuple(fact._replace(line=in_file(fact.file, fact.line)) for fact in step.relies_on)
        step = replace(step, relies_on=facts)
        if step.file == name and step.line in cells:
            line, cell, cell_line, text = cells[step.line]
            return replace(step, line=line, cell=cell, cell_line=cell_line, source=_as_shown(text))
        text = "".join(lines.get(step.file, [])[step.line - 1 : step.line])
        return replace(step, source=_as_shown(text))

    return DraftReport(
        tuple(map(placed, report.steps)),
        tuple(p._replace(line=in_file(p.file, p.line)) for p in report.passed_over),
        tuple(w._replace(line=in_file(w.file, w.line)) for w in report.warnings),
        misprints=tuple(m._replace(line=in_file(m.file, m.line)) for m in report.misprints),
    )
