"""A step's own LaTeX as MathML, in pieces between which a narrow page may break the line."""

import re
from collections.abc import Iterator

from symbounds.display.html import text
from symbounds.display.report.mathml import mathml
from symbounds.syntax.latex.read import vocabulary as words

_LONGEST = 4_000  # characters that are typeset
_PIECE = 40  # and that stay together before a line may break at + or -
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.S)
_OPENING = {"{", r"\begin", r"\left"}
_CLOSING = {"}", r"\end", r"\right"}
_BRACKETS = {"(": 1, "[": 1, r"\{": 1, ")": -1, "]": -1, r"\}": -1}
# These would act, not stand for something.
_ACTIVE = re.compile(r"\\(def|let|(re)?new[a-z]+|DeclareMathOperator|href|url|includegraphics)\b")


def typeset(latex: str) -> str:
    """The LaTeX itself, as text, where it cannot be typeset."""
    if len(latex) <= _LONGEST and not _ACTIVE.search(latex):
        try:
            return "<wbr>".join(mathml(piece, True) for piece in _pieces(latex))
        except Exception:  # latex2mathml's errors have no common class
            pass
    return f"<code>{text(latex)}</code>"


def continuation(previous: str, latex: str) -> str | None:
    """From its sign on, if its left side is the right side of the step before."""
    for _, end in _signs(previous):
        right = previous[end:].strip()
        rest = latex.removeprefix(right).lstrip()
        if right and latex.startswith(right) and next(_signs(rest), (1,))[0] == 0:
            return rest
    return None


def _outer(latex: str) -> Iterator[tuple[re.Match[str], int]]:
    """The tokens outside braces and environments, each with its depth in brackets."""
    groups = brackets = 0
    previous = ""
    for token in _TOKEN.finditer(latex):
        groups += (token[0] in _OPENING) - (token[0] in _CLOSING)
        brackets += _BRACKETS.get(token[0], 0)
        if not groups and previous not in ("^", "_"):
            yield token, brackets
        previous = token[0]


def _signs(latex: str) -> Iterator[tuple[int, int]]:
    return (t.span() for t, depth in _outer(latex) if depth <= 0 and t[0] in words.RELATIONS)


def _pieces(latex: str) -> Iterator[str]:
    start = 0
    for token, depth in _outer(latex):
        is_sign = token[0] in words.RELATIONS and latex[token.start() - 1] == " "
        is_term = token[0] in ("+", "-") and token.start() - start > _PIECE
        if depth <= 0 and token.start() > start and (is_sign or is_term):
            yield "{}" * bool(start) + latex[start : token.start()]
            start = token.start()
    yield "{}" * bool(start) + latex[start:]
