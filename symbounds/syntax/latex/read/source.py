"""Cut LaTeX text into tokens that remember their file and line."""

import codecs
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from symbounds.errors import InputError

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
        self.file, self.package = file, package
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


def read_file(path: Path, allowance: int = MAX_BYTES) -> str:
    """The text of a file, in whichever common encoding it was saved."""
    try:
        if not path.is_file():
            cause = "is not a regular file" if path.exists() else "does not exist"
            raise InputError(f"{path} {cause}")
        with path.open("rb") as stream:
            data = stream.read(allowance + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > allowance:
        limit = MAX_BYTES // 1_000_000
        raise InputError(f"{path} takes the draft over the limit of {limit} MB")
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    for zeros, encoding in ((data[1:200:2], "utf-16-le"), (data[0:200:2], "utf-16-be")):
        if len(zeros) > 3 and zeros.count(0) > 0.7 * len(zeros):
            return data.decode(encoding, "replace")
    if b"\0" in data.rstrip(b"\0") or data.startswith(b"%PDF-"):
        raise InputError(f"{path} is not a text file; give the LaTeX source")
    # Byte by byte, so that one Latin-1 name pasted into a UTF-8 file spoils nothing else.
    text = data.rstrip(b"\0\x1a").decode("utf-8", "surrogateescape")
    return text.translate(_STRAY_BYTES)


_STRAY_BYTES = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)}
