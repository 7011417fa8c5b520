"""Notation that has a fixed sense for the reader, and to which a draft gives another."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from symbounds.drafts.reading.explanations import Explanation
from symbounds.kernel.terms import IDENTITY, Term
from symbounds.syntax.latex.read.context import Setting


class Notation(NamedTuple):
    """Three patterns: of what is explained, of a meaning that is not ours, and of a step."""

    head: str
    other: str
    use: str
    op: str = ""  # that the reading must have too
    lasts: bool = True  # beyond its section


_X = r"(\w|\\[a-z]+ )"
# Another inner product obeys the same laws, but is not that of the entries.
_INNER_PRODUCT = Notation(
    r"\\langle ([^fgh]|\\cdot ),(\w|\\cdot )\\rangle ",
    r"\\frac |/|\\int |\\mathbb \{?E|(\\top \}?|\^T)[A-Z]\w|\\langle \w,[A-Z]\w|weighted",
    r"(?=.*\\langle).*(\\top|_[ij].*_[ij]|\\\|_)",
)
_NOTATIONS = {
    r"\log": Notation(rf"\\log (\({_X}\)|{_X})?", r"\\(max|vee) |\((1|e)\+", r"\\log(?!_)"),
    r"\ln": Notation(rf"\\ln (\({_X}\)|{_X})?", r"\\(max|vee) |\((1|e)\+", r"\\ln"),
    "[n]": Notation(r"\[\w\]", r"^[a-z ]*\\\{ ?0,", r"\\in\["),
    "(x)_+": Notation(rf"[(\[]{_X}[)\]]_\{{?\+\}}?", r"^(?!.*(0|positive|negative|\|))", r"_\+"),
    r"\wedge": Notation(rf"{_X}?\\wedge {_X}?", "wedge|exterior|common|gcd", r"\\wedge", "min"),
    "|x|": Notation(r"\|\w\|", "determinant|Hamming", r"(?<!\\)\|", "abs", lasts=False),
    "Var": Notation(
        r"\\\w+ \{Var\}(\(\w\))?", "^(the )?(empirical|sample|total)", "Var", "variance"
    ),
    "<x, y>": _INNER_PRODUCT,
    "<f, g>": _INNER_PRODUCT._replace(head=r"\\langle [fgh],\w\\rangle ", lasts=False),
    "I": Notation(
        "I", "^(?!.*(dentity|unit matrix)).*(matrix|operator)", "I", IDENTITY.op, lasts=False
    ),
    r"\Gamma": Notation(
        rf"\\Gamma (\({_X}\))?", r"^(?!.*([Gg]amma|Euler|!|-1\}))", r"\\Gamma", "Gamma", lasts=False
    ),
}
_CLIPPED = re.compile(r"\[.{1,8}\][_^].{1,20}")
_LONGEST = 1000  # characters of a step that are searched
_OWN = "own "
_LETTER = r"(?:\\(?:mathbf|boldsymbol|bm) )?\{?([A-Za-z]|\\[A-Za-z]+ )\}?"
_BELOW = r"(?:_(?:\w|\{[^{}]*\}))?"
_LABELLED = re.compile(rf"{_LETTER}{_BELOW}\^\{{?([ijkt1])\}}?{_BELOW}(?:,.*)?")
_NO_LABEL = re.compile(r"power|transpos|moment|discount|decay|factor|product|-fold|number|space")
_BASES = frozenset("deKmnN")
_PRIMED = re.compile(
    rf"(?:\w,)?([A-Za-z]|\\[a-z]+ ){_BELOW}(?:'|\^\{{?\\prime \}}?){_BELOW}(?:\([^()]*\))?"
)
_A_SLOPE = re.compile(r"deriv|gradient|slope|different|\\frac |\\partial |\\nabla |\\lim ")
_CONSTANTS = {"e": "e", r"\pi ": "pi"}
_A_CONSTANT = re.compile(r"Euler|base|constant|circle|Napier|exponential")


def with_own_notation(
    setting: Setting, earlier: Iterable[Explanation], own: Collection[Explanation]
) -> Setting:
    """With what the earlier sections and its own have explained."""
    changed = {name for said in earlier for name in _changed(said) if _lasts(name)}
    changed |= {name for said in own for name in _changed(said)}
    new = [said for said in own if said.is_new]
    return replace(
        setting,
        special=frozenset({*setting.special, *changed}),
        iterates=frozenset({*setting.iterates, *filter(None, map(_labelled, new))}),
        nouns=frozenset({*setting.nouns, *filter(None, map(_primed, new))}),
        variables=frozenset({*setting.variables, *filter(None, map(_variable, new))}),
    )


def redefined_in(text: str, claim: Term, setting: Setting) -> str:
    """The notation of a step that we would read in a sense that the draft does not mean."""
    for name in sorted(s.removeprefix(_OWN) for s in setting.special if s.startswith(_OWN)):
        square = rf"(?<![A-Za-z]){name.removesuffix('^2')}\}}?{_BELOW}\^2"
        notation = _NOTATIONS.get(name, Notation("", "", square))
        is_read_so = not notation.op or any(part.op == notation.op for part in claim.walk())
        if is_read_so and re.search(notation.use, text[:_LONGEST]):
            return name
    return ""


def is_of_note(said: Explanation) -> bool:
    return any(_changed(said)) or any(f(said) for f in (_labelled, _primed, _variable))


def _lasts(name: str) -> bool:
    return not name.startswith(_OWN) or any(
        name == _OWN + n and _NOTATIONS[n].lasts for n in _NOTATIONS
    )


def _changed(said: Explanation) -> Iterator[str]:
    if _CLIPPED.fullmatch(said.head) and re.search(r"\\(min|max) ", said.meaning):
        yield "clipping"
    for name, notation in _NOTATIONS.items() if said.is_new or said.is_formula else ():
        if re.fullmatch(notation.head, said.head) and re.search(notation.other, said.meaning):
            yield _OWN + name
    if said.is_new and re.search(r"\^\{?1", said.head) and (letter := _labelled(said)):
        yield f"{_OWN}{letter}^2"  # the reader takes that for a square, whatever x^1 is


def _labelled(said: Explanation) -> str:
    """Nobody brings in a power: after "let x^t be the iterate", that t is a label."""
    found = _LABELLED.fullmatch(said.head)
    if not found or found[1] in _BASES or _NO_LABEL.search(said.meaning):
        return ""
    is_a_value = said.is_formula and not re.search(rf"[_^]\{{?\(?{found[2]}\b", said.meaning)
    is_of_a_power = said.is_formula and found[1] in said.meaning
    return "" if is_a_value or is_of_a_power else found[1].strip("\\ ")


def _primed(said: Explanation) -> str:
    found = None if _A_SLOPE.search(said.meaning) else _PRIMED.fullmatch(said.head)
    return found[1].strip("\\ ") + "'" if found else ""


def _variable(said: Explanation) -> str:
    is_told = not (said.is_formula or _A_CONSTANT.search(said.meaning))
    return _CONSTANTS.get(said.head, "") if is_told else ""
