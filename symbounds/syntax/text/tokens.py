"""Split formula text into tokens, reading the Unicode that people type."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from symbounds.errors import error_at


class Token(NamedTuple):
    kind: str  # number, name, sign, power (a superscript) or end
    text: str
    position: int


_GREEK = {
    chr(code): name if small else name.capitalize()
    for code in [*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x3B1, 0x3CA)]
    for name in [unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")]
    for small in [code >= 0x3B1]
} | {"ϵ": "epsilon", "ϕ": "phi", "ϑ": "theta", "µ": "mu", "ℓ": "ell"}
_SIGNS = {
    "^": "**", "=": "==", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=",
    "≠": "!=", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "∕": "/",
}  # fmt: skip
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_TOKEN = re.compile(
    r"(?P<space>[\s\ufeff\u200b]+)"
    r"|(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<name>(?:[A-Za-z][A-Za-z0-9_]*|[{''.join(_GREEK)}][0-9]*(?:_[A-Za-z0-9_]+)?)"
    r"[₀-₉]*['′]*|∞)"
    r"|(?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    rf"|(?P<sign>\*\*|[<>=!]=|[-+*/@<>()\[\],|√{re.escape(''.join(_SIGNS))}])"
)
_ADVICE = {
    "\\": "this looks like LaTeX; use parse_latex, or check a .tex file",
    "{": "use round brackets; for LaTeX use parse_latex, or check a .tex file",
    "!": "write factorial(n); 'not equal' is !=",
    "%": "write a percentage as a fraction; remainders are not supported",
    "&": "write 'and'",
}


def tokenize(text: str) -> list[Token]:
    tokens, position = [], 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            found = text[position]
            advice = f" ({_ADVICE[found]})" if found in _ADVICE else ""
            raise error_at(text, position, f"cannot read the character {found!r}{advice}")
        kind, word = str(match.lastgroup), match.group()
        if kind != "space":
            tokens.append(Token(kind, _plain(kind, word), position))
        position = match.end()
    return [*tokens, Token("end", "", len(text))]


@lru_cache(maxsize=10_000)
def spelled_as(name: str) -> str:
    """The name that text would give to a symbol called δ, x' or \\delta."""
    match = _TOKEN.fullmatch(name.removeprefix("\\"))
    return _plain("name", match.group()) if match and match.lastgroup == "name" else name


@lru_cache(maxsize=10_000)
def _plain(kind: str, word: str) -> str:
    if word == "∞":
        return "oo"
    if kind == "name":
        word = _GREEK.get(word[0], word[0]) + word[1:]
        word = re.sub("[₀-₉]+", lambda digits: "_" + digits.group().translate(_SUBSCRIPTS), word)
        stem, bar, subscript = re.sub("['′]", "", word).partition("_")
        return stem + "prime" * len(re.findall("['′]", word)) + bar + subscript
    if kind == "power":
        return word.translate(_SUPERSCRIPTS)
    return _SIGNS.get(word, word.replace("−", "-"))
