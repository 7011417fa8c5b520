"""Plain text as LaTeX that prints it, whatever it holds; and ``TeX``, which is LaTeX already."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from symbounds.errors import InputError, quoted

_ASCII = {sign: "\\" + sign for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\`{}",
    '"': "''",
    # The text dollar needs a bitmap font in a small TeX installation.
    "$": r"\ensuremath{\$}",
}  # fmt: skip
_TEXT = {
    "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\ldots{}",
    "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}",
    "Æ": r"\AE{}", "œ": r"\oe{}", "ı": r"\i{}",
}  # fmt: skip
_MATH = {
    "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "−": "-", "×": r"\times",
    "·": r"\cdot", "±": r"\pm", "∞": r"\infty", "√": r"\surd", "→": r"\to", "⇒": r"\Rightarrow",
    "∈": r"\in", "∑": r"\Sigma", "ℓ": r"\ell", "′": "'", "²": "^2", "³": "^3", "§": r"\S",
    "ε": r"\varepsilon", "λ": r"\lambda", "Λ": r"\Lambda", "µ": r"\mu",
}  # fmt: skip
_MATH |= {
    letter: "\\" + (name.lower() if letter.islower() else name.title())
    for letter in "αβγδζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"
    for name in unicodedata.name(letter).split()[-1:]
}
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
                   "`'^~=u.\"rHvc", strict=True))  # fmt: skip
_LONGEST_WORD = 30
_PIECE = re.compile(r"[ -~]{1,19}?[._/-](?=\D)|[ -~]{1,20}|.")  # an id breaks after a dot


class TeX(str):
    r"""Your own LaTeX for a reason, a title or a note, as in ``TeX(r"concavity of $\log$")``.

    It goes into ``latex`` as it is. A plain string is text, also when it is added to this one.
    """

    __slots__ = ()

    def __init__(self, source: str) -> None:
        if not isinstance(source, str):
            raise InputError(f"TeX takes text, not {type(source).__name__}")
        if fault := _fault(source):
            raise InputError(f"TeX: {quoted(str(source))} {fault}")

    @classmethod
    def written(cls, source: str) -> TeX:
        """For LaTeX that is known to be whole."""
        return str.__new__(cls, source)

    def __add__(self, other: str) -> TeX:
        return TeX.written(f"{self}{escape(other)}")

    def __radd__(self, other: str) -> TeX:
        return TeX.written(f"{escape(other)}{self}")

    def strip(self, characters: str | None = None, /) -> TeX:
        return TeX.written(super().lstrip(characters)).rstrip(characters)

    def rstrip(self, characters: str | None = None, /) -> TeX:
        kept = super().rstrip(characters)
        is_cut = re.sub(r"(?s)\\.", "", kept).endswith("\\")  # as in a control space
        return TeX.written(self[: len(kept) + is_cut])

    def __repr__(self) -> str:
        return f"TeX({super().__repr__()})"


def _fault(source: str) -> str:
    """What would break the passage around it."""
    if any(unicodedata.category(c) == "Cc" and c != "\n" for c in source):
        return "has a control character; use r'...'"
    bare, depth = re.sub(r"(?s)\\[^()]", "", source), 0
    if bare.count("$") % 2 or bare.count(r"\(") != bare.count(r"\)"):
        return "opens a formula and does not close it"
    for character in bare:
        depth += (character == "{") - (character == "}")
        if depth < 0:
            break
    if depth:
        return "needs paired braces"
    if bare.endswith("\\"):
        return "ends in a backslash"
    return next((rf"has a bare {sign}; write \{sign}" for sign in "%#" if sign in bare), "")


@cache
def _character(character: str) -> str:
    if character in _MATH:
        return rf"\ensuremath{{{_MATH[character]}}}"
    if " " <= character <= "~" or character in _TEXT:
        return _ASCII.get(character) or _TEXT.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    return f"(U+{ord(character):04X})"  # pdflatex has no glyph for it


def escape(text: str) -> str:
    """One paragraph. Overlong words, such as the digits of a large number, may be broken."""
    escaped = re.sub(r"\s+", " ", unicodedata.normalize("NFC", str(text)))
    if not isinstance(text, TeX):
        escaped = " ".join(map(_word, escaped.split(" ")))
    return "{[}" + escaped[1:] if escaped.startswith("[") else escaped  # or \item would take it


def bracketed(tex: str) -> str:
    """As an optional argument, which a ] of its own must not end."""
    return f"[{{{tex}}}]" if "]" in tex else f"[{tex}]"


def _word(word: str) -> str:
    word = word.replace("<=", "≤").replace(">=", "≥")
    long = len(word) > _LONGEST_WORD or any(_character(c).startswith("(U+") for c in word)
    pieces = _PIECE.findall(word) if long else [word]
    return r"\allowbreak ".join("".join(map(_character, piece)) for piece in pieces)
