"""One draft, opened as a stream of LaTeX."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from symbounds.drafts import markdown
from symbounds.drafts.sources import notebook
from symbounds.errors import InputError
from symbounds.syntax import formats
from symbounds.syntax.latex.read.expand import Expander
from symbounds.syntax.latex.read.files import Files
from symbounds.syntax.latex.read.macros import Macro
from symbounds.syntax.latex.read.source import Source, Token

_BEGINNING = re.compile(r"^(?:[^%\\\n]|\\.)*?\\begin\s*\{document\}", re.M)


class EmptyDraft(InputError):
    pass


@dataclass(eq=False)
class Document:
    """A file, or a chapter of the main file ``root``.

    A root that includes the chapter is read in full. Of any other, only the preamble is read.
    """

    path: Path
    files: Files = field(default_factory=Files)
    root: Path | None = None
    is_included: bool = False
    opened: dict[str, Source] = field(default_factory=dict)  # by name, as far as it has been read
    cells: dict[int, notebook.Place] = field(default_factory=dict)  # by line of a notebook's LaTeX

    def __str__(self) -> str:
        return self.files.name(self.path)

    def open(self) -> Expander:
        main, suffix = self.root or self.path, self.path.suffix.lower()
        if suffix in formats.NOT_READ:
            raise InputError(f"{self}: {formats.refusal(self.path.suffix)}")
        stream = Expander(main.parent, self.files)
        stream.macros[r"\jobname"] = Macro(tuple(map(Token, main.stem)))
        self.opened = stream.opened
        source = stream.open(main)
        if not source.text.strip():
            raise EmptyDraft(f"{source.file} is empty")
        if self.root and not self.is_included:
            if beginning := _BEGINNING.search(source.text):
                source.text = source.text[: beginning.end()] + "\n\n"
            stream.inputs.clear()
            stream.open(self.path).imported = (self.path.parent,)
            stream.inputs.append(source)
        elif suffix in formats.MARKDOWN:
            source.text, stream.warnings = markdown.as_latex(source)
        elif suffix == formats.NOTEBOOK:
            source.text, stream.warnings, self.cells = notebook.as_latex(source)
        return stream

    def own_files(self) -> set[str]:
        """The file, and those that it includes. Ask once it has been read."""
        if not self.root:
            return set(self.opened)
        own = {str(self)}
        while more := {name for name in own for name in self._included_by(name)} - own:
            own |= more
        return own

    def _included_by(self, name: str) -> set[str]:
        return self.opened[name].included if name in self.opened else set()
