"""A step's own LaTeX as MathML, in pieces between which a narrow page may break the line."""

import re
from collections.abc import Iterator

from symbounds.display.authored import ACTIVE
from symbounds.display.html import text
from symbounds.display.mathml import mathml
from symbounds.syntax.latex.read import vocabulary as words

_LONGEST = 4_000  # characters that are typeset
_PIECE = 40  # and that stay together before a line may break at + or -
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.S)
_OPENING = {"{", r"\begin", r"\left"}
_CLOSING = {"}", r"\end", r"\right"}
_BRACKETS = {"(": 1, "[": 1, r"\{": 1, r"\langle": 1, r"\lfloor": 1, r"\lceil": 1}
_BRACKETS |= dict.fromkeys((")", "]", r"\}", r"\rangle", r"\rfloor", r"\rceil"), -1)
_TALL = re.compile(r"\\([dc]?frac|binom|sum|prod|int|begin)(?![A-Za-z])")
_SIZED = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)|[_^]")
_TEXT = re.compile(r"\\text\{([^{}]*\$[^{}]*)\}")
_SPELLINGS = {":=": r"\;≔\;", "=:": r"\;≕\;", r"\arg": r"\operatorname{arg}"}
_RESPELLED = re.compile(r":=|=:|\\arg(?![A-Za-z])")


def typeset(latex: str) -> str:
    """The LaTeX itself, as text, where it cannot be typeset."""
    if len(latex) <= _LONGEST and not ACTIVE.search(latex):
        try:
            return "<wbr>".join(mathml(_grown(piece), True) for piece in _pieces(_respelled(latex)))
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


def _respelled(latex: str) -> str:
    def with_maths(found: re.Match[str]) -> str:
        parts = enumerate(found[1].split("$"))
        return "".join(f"{{{part}}}" if k % 2 else rf"\text{{{part}}}" for k, part in parts if part)

    latex = _RESPELLED.sub(lambda found: _SPELLINGS[found[0]], _TEXT.sub(with_maths, latex))
    return latex if r"\begin" in latex else re.sub(r"(?<!\\)&|\\\\", " ", latex)


def _grown(latex: str) -> str:
    """A step has lost the sizes of its brackets, so those around something tall are made to fit."""
    tokens = _TOKEN.findall(latex)
    groups: list[list[int]] = [[]]  # in each open brace, where its open brackets are
    for k, token in enumerate(tokens):
        if token == "{":
            groups.append([])
        elif token == "}":
            groups = groups[:-1] or [[]]
        elif token not in _BRACKETS or (k and _SIZED.fullmatch(tokens[k - 1])):
            continue
        elif _BRACKETS[token] > 0:
            groups[-1].append(k)
        elif groups[-1] and _TALL.search("".join(tokens[(start := groups[-1].pop()) : k])):
            tokens[start], tokens[k] = r"\left" + tokens[start], r"\right" + token
    return "".join(tokens)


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
