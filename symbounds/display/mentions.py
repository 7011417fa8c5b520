"""The catalogue's prose writes its formulas as text, as in c[i] <= eps/2. Here they become LaTeX.

Signs are respelled one by one and never regrouped, so a misreading cannot change the meaning.
Only a long formula, or one with a binder, is parsed: the checker wrote it, in the exact syntax.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from symbounds.errors import InputError
from symbounds.syntax.latex.write.boxes import braced
from symbounds.syntax.latex.write.lines import break_lines
from symbounds.syntax.latex.write.names import Notation, is_symbol
from symbounds.syntax.latex.write.printer import Printer
from symbounds.syntax.latex.write.prose import TeX, escape
from symbounds.syntax.latex.write.shapes import Style
from symbounds.syntax.text.reader import parse

_TOKEN = re.compile(
    r"(?P<prose>[A-Za-z]\w*(?:\.[a-z]\w*)+\.?|(?<!\w)\([0-9]+\)"
    r"|(?<=\w)['’]s\b|(?<=\w)-(?=[A-Za-z]{2})-?\w+)"
    r"|(?P<name>[A-Za-z]\w*)|(?P<number>\d+(?:\.\d+)?(?:e-?\d+)?)|(?P<dots>\.\.\.?)"
    r"|(?P<sign>\*\*|[<>=!]=|[-+*/^<>=])|(?P<space> +)|(?P<other>.)",
    re.S,
)
_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "*": ""}
_FUNCTIONS = {
    "log": r"\log", "exp": r"\exp", "min": r"\min", "max": r"\max", "E": r"\mathbb{E}",
    "P": r"\mathbb{P}", "Var": r"\operatorname{Var}",
}  # fmt: skip
_ARTICLES = ("a", "A", "I")
_NO_NOUNS = (".", ",", ";", "and", "apart", "is")  # before these, "a" is no article
_LONG, _PIECE = 40, 13  # in characters, and in ems
_CLOSING = {"(": ")", "[": "]"}


def typeset(words: str, notation: Notation) -> str:
    """As ``TeX``, unless it is that already or mentions no formula."""
    if isinstance(words, TeX):
        return words
    pieces = list(_Reader(words, notation).pieces())
    if not any(is_maths for is_maths, _ in pieces):
        return words
    runs = ((key, "".join(s for _, s in run)) for key, run in groupby(pieces, lambda p: p[0]))
    return TeX.written("".join(f"${run}$" if is_maths else escape(run) for is_maths, run in runs))


_Read = tuple[str, int] | None  # LaTeX, and the place after it


class _Reader:
    def __init__(self, words: str, notation: Notation) -> None:
        self.notation = notation
        self.tokens: Sequence[tuple[str, str]] = [
            *((token.lastgroup or "", token[0]) for token in _TOKEN.finditer(words)),
            *[("end", "")] * 4,
        ]

    def pieces(self) -> Iterator[tuple[bool, str]]:
        k = 0
        while self.tokens[k][0] != "end":
            word = self.tokens[k][1]
            before = self.tokens[k - 2][1] if k > 1 else ""
            is_label = before in ("Appendix", "Theorem", "Lemma", "Example", "step", "Step")
            found = None if is_label else self._formula(k)
            spelled = "".join(text for _, text in self.tokens[k : found[1]]) if found else ""
            if found and not re.fullmatch(r"[\d.()]+|[aAI]", spelled):
                first, *rest = self._printed(spelled) or [found[0]]
                yield True, first
                yield from (piece for line in rest for piece in ((False, " "), (True, line)))
                k = found[1]
            elif word in ("<=", ">="):
                yield True, _SIGNS[word]
                k += 1
            else:
                yield word == "a" and self.tokens[self._skip(k + 1)][1] in _NO_NOUNS, word
                k += 1

    def _printed(self, spelled: str) -> list[str]:
        """In pieces between which a line may break; none if it is better respelled."""
        if len(spelled) < _LONG and not re.search(r"\b[A-Z][a-z]{2,}\w*\(.*,", spelled):
            return []
        try:
            box = Printer(self.notation).box(
                parse(spelled, functions=self.notation.called), Style.TEXT
            )
        except InputError:
            return []
        return [line.tex for line in break_lines(box, _PIECE)]

    def _skip(self, k: int) -> int:
        return k + (self.tokens[k][0] == "space")

    def _formula(self, k: int, inside: bool = False) -> _Read:
        minus = self.tokens[k][1] == "-" and (inside or not k or self.tokens[k - 1][0] == "space")
        first = self._operand(k + minus, inside or minus)
        if first is None:
            return None
        tex, k = "-" * minus + first[0], first[1]
        while True:
            after = self._skip(k)
            kind, sign = self.tokens[after]
            if kind in ("sign", "dots") or (inside and sign in (",", "|")):
                start = self._skip(after + 1)
                minus = self.tokens[start][1] == "-"
                if not (found := self._operand(start + minus, True)):
                    return tex, k
                if sign in ("**", "^"):
                    bare = re.sub(r"^\((.*)\)$", r"\1", found[0])
                    tex += "^" + braced("-" * minus + bare)
                else:
                    spelled = r", \ldots," if kind == "dots" else _SIGNS.get(sign, sign)
                    joint = {"/": "/", ",": ", ", "*": r" \cdot "}.get(sign, f" {spelled} ")
                    is_silent = sign == "*" and not found[0][0].isdigit() and not minus
                    tex += (" " if is_silent else joint) + "-" * minus + found[0]
            elif tex in _ARTICLES and not inside:
                return tex, k
            elif kind != "number" and (found := self._operand(after, inside, is_factor=True)):
                tex += " " + found[0]  # a product with no sign, as in 2 mu
            else:
                return tex, k
            k = found[1]

    def _operand(self, k: int, inside: bool, is_factor: bool = False) -> _Read:
        """``inside`` a formula a bare word is a name; in prose it has to look like one."""
        kind, word = self.tokens[k]
        follower = self.tokens[k + 1][1]
        if kind == "number":
            digits, _, power = word.partition("e")
            return digits + rf" \cdot 10^{{{power}}}" * bool(power), k + 1
        if word in _CLOSING:
            group = self._group(k)
            return group and (f"{word}{group[0]}{_CLOSING[word]}", group[1])
        if kind != "name":
            return None
        group = self._group(k + 1) if follower in _CLOSING else None
        if group and word == "sqrt":
            return rf"\sqrt{{{group[0]}}}", group[1]
        if group and word in _FUNCTIONS and (word.islower() or follower == "["):
            return f"{_FUNCTIONS[word]}{follower}{group[0]}{_CLOSING[follower]}", group[1]
        is_known = inside and word in self.notation
        if not (group or is_known or is_symbol(word, word in self.notation)):
            return None
        if word in _ARTICLES and is_factor and not (group or inside):
            return None
        symbol = self.notation.peek(word)
        if group and follower == "[":
            below = ",".join([*symbol.subscripts, group[0].replace(", ", ",")])
            base = f"{{{symbol.base}}}" if symbol.is_macro else symbol.base + symbol.mark
            return f"{base}_{braced(below)}", group[1]
        return (f"{symbol.tex}({group[0]})", group[1]) if group else (symbol.tex, k + 1)

    def _group(self, k: int) -> _Read:
        found = self._formula(k + 1, inside=True)
        if found and self.tokens[found[1]][1] == _CLOSING[self.tokens[k][1]]:
            return found[0], found[1] + 1
        return None
