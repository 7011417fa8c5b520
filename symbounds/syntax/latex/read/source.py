"""Cut LaTeX text into tokens that remember their file and line."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

MAX_BYTES = 20_000_000


class Token(NamedTuple):
    """One character, a command with its backslash, or a whole ``% symbounds`` comment."""

    text: str
    file: str = ""
    line: int = 1
    frozen: bool = False  # keeps its built-in meaning, whatever is defined later

    @property
    def is_comment(self) -> bool:
        return self.text[0] == "%"

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file else f"line {self.line}"


class DraftWarning(NamedTuple):
    """A part of a draft that was not read: a missing file, or text that is never closed."""

    file: str
    line: int
    message: str
    may_hide_steps: bool


PARAGRAPH = r"\par"
_COMMAND = re.compile(r"\\([A-Za-z]+|.|$)", re.S)
_COMMAND_WITH_AT = re.compile(r"\\([A-Za-z@]+|.|$)", re.S)
_SPACE = re.compile(r"\s*")
_PROSE = re.compile(r"[^\\$%{}]+")
_DIRECTIVE = re.compile(r"%+\s*symbounds\b", re.I)
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060-\u2064\u00ad]")


class Source:
    def __init__(self, text: str, file: str = "", *, package: bool = False) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        self.typed = self.text  # stays as it is, where the text is converted or cut short
        self.included: set[str] = set()
        self.file, self.package = file, package
        self.path: Path | None = None  # where it was read; ``file`` is its name in a report
        self.at_is_letter = package
        self.imported: tuple[Path, ...] = ()  # where \import has its own inputs looked for
        self.at, self.line = 0, 1

    def advance(self, end: int) -> str:
        passed = self.text[self.at : end]
        self.line += passed.count("\n")
        self.at = end
        return passed

    def match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        return self.advance(found.end()) if found else ""

    def prose(self) -> str:
        """All up to the next character that means something to TeX, in one go."""
        return self.match(_PROSE)

    def skip_past(self, marker: str) -> bool:
        """Go past the first match of a pattern. False, at the end of the file, if it has none."""
        found = re.compile(marker).search(self.text, self.at)
        self.advance(found.end() if found else len(self.text))
        return found is not None

    def end_with_line(self) -> None:
        self.text = self.text[: self.at] + self.text[self.at :].partition("\n")[0]

    def next(self) -> Token | None:
        while self.at < len(self.text):
            first, line = self.text[self.at], self.line
            if first == "%":
                end = self.text.find("\n", self.at)
                comment = self.advance(len(self.text) if end < 0 else end)
                if _DIRECTIVE.match(comment):
                    return Token(comment, self.file, line)
                if self.match(_SPACE).count("\n") > 1:
                    return Token(PARAGRAPH, self.file, line)
            elif first == "\\":
                name = self.match(_COMMAND_WITH_AT if self.at_is_letter else _COMMAND)
                return Token(name if name[1:].strip() else "\\ ", self.file, line)
            elif first.isspace():
                blank = self.match(_SPACE).count("\n") > 1
                return Token(PARAGRAPH if blank else " ", self.file, line)
            else:
                self.at += 1
                return Token(first, self.file, line)
        return None


def tokens_of(text: str, file: str = "", line: int = 1) -> list[Token]:
    source = Source(text, file)
    source.line = line
    return list(iter(source.next, None))


def spelled(tokens: list[Token] | tuple[Token, ...]) -> str:
    return "".join(token.text for token in tokens)
