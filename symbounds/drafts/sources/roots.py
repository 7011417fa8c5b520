"""Find the main file that gives a chapter its macros."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from symbounds.drafts.reading.scan import scan
from symbounds.drafts.sources.document import Document, Part
from symbounds.errors import InputError
from symbounds.syntax import formats
from symbounds.syntax.latex.read.files import Files
from symbounds.syntax.latex.read.source import DraftWarning, Source

MAX_LEVELS = 3  # folders above a chapter's own that are searched
MAX_NEIGHBOURS = 500  # LaTeX files of one folder that are looked at
MAX_CANDIDATES = 20  # main files that are read through
_COMMENT = re.compile(r"(?<!\\)%.*")
_MAIN = re.compile(r"\\document(class|style)\b|\\begin\s*\{document\}")
_SUBFILE = re.compile(r"\\documentclass\s*\[([^]]*)\]\s*\{\s*subfiles\s*\}")
_NAMED = re.compile(
    r"^[ \t]*%+[ \t]*(?:![ \t]*TEX[ \t]+root[ \t]*=|TeX-master:(?= *\"))(.*)", re.I | re.M
)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_DEFINED = re.compile(r"\\(?:\w*command|def|let|DeclareMathOperator)\*?\s*\{?(\\[A-Za-z]+)")
_INCLUDES = re.compile(r"\\(sub)?(input|include(?!graphics)|import|file)", re.I)


class Roots:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.warnings: list[DraftWarning] = []
        self._texts: dict[str, str] = {}
        self._listings: dict[Path, list[Path]] = {}
        self._documents: dict[str, Document] = {}

    def document(self, path: Path, root: Path | None = None) -> Document:
        """The file as a chapter of ``root``, or of the one that is found; or else on its own."""
        name = self.files.name(path)
        if root:
            self.files.read(root)  # for its error
        elif path.suffix.lower() in formats.LATEX and self._text(path) and not self.is_main(path):
            root = self._named(path) or self._including(path)
            if root is None and (lender := self._lending(path)):
                return Document(path, self.files, lender, Part.MACROS)
        if root is None or self.files.name(root) == name:
            return Document(path, self.files)
        if name not in (whole := self._read(root)).opened:
            return Document(path, self.files, root, Part.PREAMBLE)
        if whole.path != root or not {path.suffix.lower(), root.suffix.lower()} <= {*formats.LATEX}:
            return Document(path, self.files, root)
        chapter = replace(whole, path=path, root=root)  # a book is slow to scan twice
        whole.scanned = None
        return chapter

    def is_main(self, path: Path) -> bool:
        code = _COMMENT.sub("", self._text(path))
        return bool(_MAIN.search(code)) and not _SUBFILE.search(code)

    def outermost_first(self, drafts: list[Path]) -> list[Path]:
        """Main files; then other files that include some, so that no part precedes its whole."""

        def rank(path: Path) -> tuple[bool, bool]:
            text = self._text(path) if path.suffix.lower() in formats.LATEX else ""
            return not (text and self.is_main(path)), not _INCLUDES.search(_COMMENT.sub("", text))

        return sorted(drafts, key=rank)

    def _text(self, path: Path) -> str:
        """Nothing for a file that cannot be read: that is an error only where it is checked."""
        name = self.files.name(path)
        if name not in self._texts:
            self._texts[name] = ""
            with suppress(InputError):
                self._texts[name] = Source(self.files.read(path)).text
        return self._texts[name]

    def _read(self, main: Path) -> Document:
        """With its files and macros; with none if it cannot be read to its end."""
        name = self.files.name(main)
        if name not in self._documents:
            self._documents[name] = Document(main, self.files)
            with suppress(InputError, RecursionError):
                document = Document(main, self.files)
                document.scanned = scan(document)
                self._documents[name] = document
        return self._documents[name]

    def _named(self, chapter: Path) -> Path | None:
        """The root that the chapter names. That may be a part, which names its own."""
        path, seen = chapter, {self.files.name(chapter)}
        while not self.is_main(path) and (parent := self._parent(path)):
            if self.files.name(parent) in seen:
                break
            seen.add(self.files.name(path := parent))
        if path is chapter:
            return None
        return path if self.is_main(path) else self._including(path) or path

    def _parent(self, path: Path) -> Path | None:
        text = self._text(path)
        code = _COMMENT.sub("", text)
        for found in filter(None, (_NAMED.search(text), _SUBFILE.search(code))):
            name = found[1].strip(' \t"{}').replace("\\", "/")
            for suffix in (".tex", ""):
                if self.files.has(root := path.parent / (name + suffix)):
                    return root
            line = found.string.count("\n", 0, found.start()) + 1
            message = f"cannot find the main file {name}"
            self.warnings.append(DraftWarning(self.files.name(path), line, message, False))
        return None

    def _including(self, chapter: Path) -> Path | None:
        """The nearest main file that includes it, or else one that tries to, or did."""
        name, stem = self.files.name(chapter), re.escape(chapter.stem)
        inclusion = re.compile(
            r"\\(?:input|include|subfile|(?:sub)?import\*?\{[^{}]*\})\s*\{\s*"
            rf"((?:[^{{}}]*/)?{stem})(?:\.tex)?\s*\}}"
        )
        tried = []
        for main in islice(self._mains(chapter), MAX_CANDIDATES):
            if name in self._read(main).opened:
                return main
            tried.append(main)
        for main in tried:
            for found in inclusion.finditer(self._text(main)):
                if self.files.name(main.parent / (found[1] + chapter.suffix)) == name:
                    return main
        return None

    def _lending(self, chapter: Path) -> Path | None:
        """For a new chapter: a main file that includes its neighbours and has macros it uses."""
        text, folder = _COMMENT.sub("", self._text(chapter)), chapter.parent
        used = set(_COMMAND.findall(text)) - set(_DEFINED.findall(text))
        for main in islice(self._mains(chapter), MAX_CANDIDATES):
            document = self._read(main)
            parts = [s.path for s in document.opened.values() if not s.package][1:]
            has_sibling = any(part and part.parent.samefile(folder) for part in parts)
            if has_sibling and not used.isdisjoint(document.macros):
                return main
        return None

    def _mains(self, chapter: Path) -> Iterator[Path]:
        folder = chapter.parent
        for _ in range(MAX_LEVELS + 1):
            mains = self._mains_in(folder)
            yield from sorted(mains, key=lambda main: chapter.stem not in self._text(main))
            real = Path(os.path.realpath(folder))
            if real in (real.parent, self.files.fence) or os.path.exists(folder / ".git"):
                return
            folder /= os.pardir

    def _mains_in(self, folder: Path) -> list[Path]:
        if folder not in self._listings:
            self._listings[folder] = []
            with suppress(OSError):
                paths = (p for p in folder.iterdir() if p.suffix.lower() in formats.LATEX)
                near = sorted(paths, key=precedence)[:MAX_NEIGHBOURS]
                including = (p for p in near if _INCLUDES.search(self._text(p)))
                self._listings[folder] = list(filter(self.is_main, including))
        return self._listings[folder]


def precedence(path: Path) -> tuple[int, bool, Path]:
    """Of two main files with the same chapter, the first in this order has it."""
    return len(path.parts), path.stem.lower() not in ("main", "master"), path
