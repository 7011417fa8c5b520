"""One draft, opened as a stream of LaTeX."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from symbounds.drafts.sources import markdown, notebook
from symbounds.errors import InputError
from symbounds.syntax import formats
from symbounds.syntax.latex.read.expand import Expander
from symbounds.syntax.latex.read.files import Files
from symbounds.syntax.latex.read.macros import Macro
from symbounds.syntax.latex.read.source import DraftWarning, Source, Token

if TYPE_CHECKING:
    from symbounds.drafts.reading.scan import Event

_BEGINNING = re.compile(r"^(?:[^%\\\n]|\\.)*?\\begin\s*\{document\}", re.M)
_AFTER_PERCENT = re.compile(r"(?<!\\)%(?!\s*symbounds).*(?:\$\$|\\\[|\\begin\b|[<=>]|\\[lg]eq?\b)")


class Part(Enum):
    """How much of its root a chapter takes."""

    WHOLE = auto()  # the root includes it
    PREAMBLE = auto()  # one of them names the other
    MACROS = auto()  # the root is our guess, so none of its assumptions may reach the chapter


class EmptyDraft(InputError):
    pass


@dataclass(eq=False)
class Document:
    """A file, or a chapter of the main file ``root``."""

    path: Path
    files: Files = field(default_factory=Files)
    root: Path | None = None
    takes: Part = Part.WHOLE
    macros: dict[str, Macro] = field(default_factory=dict)
    opened: dict[str, Source] = field(default_factory=dict)  # by name, as far as it has been read
    cells: dict[int, notebook.Place] = field(default_factory=dict)  # by line of a notebook's LaTeX
    scanned: "tuple[list[Event], list[DraftWarning]] | None" = None  # ahead, for the next ``scan``

    def __str__(self) -> str:
        return self.files.name(self.path)

    def open(self) -> Expander:
        main, suffix = self.root or self.path, self.path.suffix.lower()
        if suffix in formats.NOT_READ:
            raise InputError(f"{self}: {formats.refusal(self.path.suffix)}")
        stream = Expander(main.parent, self.files)
        stream.macros[r"\jobname"] = Macro(tuple(map(Token, main.stem)))
        self.opened, self.macros = stream.opened, stream.macros
        source = stream.open(main)
        if not source.text.strip():
            raise EmptyDraft(f"{source.file} is empty")
        if self.root and self.takes is not Part.WHOLE:
            if beginning := _BEGINNING.search(source.text):
                source.text = source.text[: beginning.end()] + "\n\n"
            while self.takes is Part.MACROS and stream.next():
                pass
            preamble, stream.inputs = stream.inputs, []
            stream.open(self.path).imported = (self.path.parent,)
            stream.inputs += preamble
        elif suffix in formats.MARKDOWN:
            source.text, stream.warnings = markdown.as_latex(source)
        elif suffix == formats.NOTEBOOK:
            source.text, stream.warnings, self.cells = notebook.as_latex(source)
        elif suffix not in formats.LATEX:
            stream.warnings += _hidden_by_percent(source)
        if suffix in (*formats.MARKDOWN, formats.NOTEBOOK):
            stream.macros |= markdown.usual_macros()
        return stream

    def own_files(self, others: Iterable[str] = ()) -> set[str]:
        """The file, those of ``others`` that were read with it, and all that they include."""
        if not self.root:
            return set(self.opened)
        own = {str(self), *(self.opened.keys() & others if self.takes is Part.WHOLE else ())}
        while more := {name for name in own for name in self._included_by(name)} - own:
            own |= more
        return own

    def _included_by(self, name: str) -> set[str]:
        return self.opened[name].included if name in self.opened else set()


def _hidden_by_percent(source: Source) -> list[DraftWarning]:
    """A file with another ending is read as LaTeX, though its author may mean 50% as a number."""
    message = "this file is read as LaTeX, where % hides the rest of the line; write \\%"
    return [
        DraftWarning(source.file, number, message, True)
        for number, line in enumerate(source.text.split("\n"), start=1)
        if not line.lstrip().startswith("%") and _AFTER_PERCENT.search(line)
    ]
