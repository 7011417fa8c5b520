"""Plain text as LaTeX that prints it, whatever it holds."""

import re
import unicodedata
from functools import cache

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
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
                    "`'^~=u.\"rHvc", strict=True))  # fmt: skip
_LONGEST_WORD = 30
_PIECE = re.compile(r"[ -~]{1,19}?[._/-](?=\D)|[ -~]{1,20}|.")  # an id breaks after a dot


@cache
def _character(character: str) -> str:
    if character in _MATH:
        return rf"\ensuremath{{{_MATH[character]}}}"
    if " " <= character <= "~" or character in _TEXT:
        return _ASCII.get(character) or _TEXT.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"(U+{ord(character):04X})"  # pdflatex has no glyph for it


def escape(text: str) -> str:
    """One paragraph. Overlong words, such as the digits of a large number, may be broken."""
    words = re.sub(r"\s+", " ", unicodedata.normalize("NFC", text)).split(" ")
    escaped = " ".join(map(_word, words))
    return "{[}" + escaped[1:] if escaped.startswith("[") else escaped  # or \item would take it


def bracketed(tex: str) -> str:
    """As an optional argument, which a ] of its own must not end."""
    return f"[{{{tex}}}]" if "]" in tex else f"[{tex}]"


def _word(word: str) -> str:
    word = word.replace("<=", "≤").replace(">=", "≥")
    long = len(word) > _LONGEST_WORD or any(_character(c).startswith("(U+") for c in word)
    pieces = _PIECE.findall(word) if long else [word]
    return r"\allowbreak ".join("".join(map(_character, piece)) for piece in pieces)
