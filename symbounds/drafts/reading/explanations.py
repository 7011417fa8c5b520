"""The notation that a clause or a display explains, whatever the grammar makes of its sentence.

Each formula is text with no spaces, but for one after each command.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

_BARS = re.compile(r"\\[lr]?Vert |\|\|")
_SIZES = re.compile(r"\\(left|right|[bB]igg?[lr]?|limits|[,;!]) |&")
_MARK = re.compile(r"\$(\d+)\$")
_EQUATION = re.compile(r"([^=<>]{1,60}?)(:=|\\(?:coloneqq|triangleq) |=)(.+)")
_GOES_ON = re.compile(r"=(?![^{}]*\})|,?\\q?quad ")
_DEFINES = re.compile(r"\b(defin|denot|writ|let\b|where\b|norm\b|use\b|throughout)", re.I)
_DEFINES_AT_ONCE = re.compile(r"\b(define|let)\W*$", re.I)
_BRINGS_IN = re.compile(r"\b(let|denote by|write|use) (\$\d+\$(,| and|, and) )*$", re.I)
_NAMES = re.compile(
    r"(?:(?:,| and|, and) \$\d+\$)*,? (?:(?P<verb>denotes?|stands? for|means|refers to|to denote)"
    r"|be|for|is|(?=the ))\b ?(?P<words>.*)"
)
_MOST = 200  # characters of words that are looked at


class Explanation(NamedTuple):
    head: str
    meaning: str
    is_formula: bool  # or it is in words
    is_new: bool  # as after "let", unlike a remark with "is"


def formulas_of(clause: str, formulas: Sequence[str]) -> dict[int, str]:
    """The clause has $k$ for the formula at that place."""
    return {int(k): _plain(formulas[int(k)]) for k in _MARK.findall(clause)}


def in_clause(clause: str, formulas: Mapping[int, str]) -> Iterator[Explanation]:
    for mark in _MARK.finditer(clause):
        before, formula = clause[max(0, mark.start() - 60) : mark.start()], formulas[int(mark[1])]
        if "=" in formula or _EQUATION.match(formula):
            yield from in_display(before, formula)
        elif named := _NAMES.match(clause, mark.end(), mark.end() + _MOST):
            words = _MARK.sub(lambda other: formulas[int(other[1])], named["words"])
            is_new = bool(named["verb"] or _BRINGS_IN.search(before))
            yield Explanation(formula, words, False, is_new)


def in_display(lead_in: str, formula: str) -> Iterator[Explanation]:
    found = _EQUATION.fullmatch(_plain(formula))
    words = lead_in[-60:].rpartition(". ")[2]
    if found and (found[2] != "=" or _DEFINES.search(words)):
        is_new = found[2] != "=" or bool(_DEFINES_AT_ONCE.search(words))
        yield Explanation(found[1], _GOES_ON.split(found[3])[0], True, is_new)


def _plain(formula: str) -> str:
    return _SIZES.sub("", _BARS.sub(r"\\| ", formula)).rstrip(".,")
