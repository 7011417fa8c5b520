"""The norms to which a draft gives a meaning of its own, by their subscripts."""

import re
from collections.abc import Collection, Iterable

from symbounds.drafts.reading.explanations import Explanation

BARE = ""
_BARE_NORM = r"\| \cdot \| "
_SETUP = 4  # the front matter and three sections, which set the norm of a whole paper
_OF_COORDINATES = frozenset({"1", r"\infty"})
_ANY = re.compile(r"\b(dual|arbitrary|any|general|some|a) norm\b|Banach|normed", re.I)
_OF_ENTRIES = re.compile(r"frobenius|entry|entries|nuclear|trace norm|schatten", re.I)
_OWN = re.compile(r"\\\| (?:\\cdot \\\| $|\w\\\| :?=\\(?:max|sup|sum) )")
_CHOOSES = re.compile(
    r"\b(equip|endow|all norms|norms are|writ(e|ing) \S+ for|short(hand)? for|stands for|means)",
    re.I,
)
_NOT_EUCLID = re.compile(r"(\\ell |L|\\\| )[_^]\{?(1|p|\\infty)")
_BARE = re.compile(r"\\\| [^|]*\\\| ")
_EUCLIDEAN = re.compile(r"euclid|\\ell _\{?2|\b2\$?-norm", re.I)
_FOR_GOOD = re.compile(r"throughout|this (paper|work|article)|unless|always|all norms", re.I)
_HEAD = re.compile(
    r"\{?\\\| \{?(?P<of>\\cdot |(?:\\\w+ \{)?(?:\w|\\[A-Za-z]+ )\}?)\}?\\\| \}?(?:\^\{?[2p]\}?)?"
    r"(?:_\{?(?P<order>[12p]|\\infty) ?\}?)?(?:\^\{?[2p]\}?)?"
)
_INDEX = r"(?:_\w|_\{[^{}]*(?:\{\w\}[^{}]*)?\})?(?:\^\w|\^\{\w+\})?"
_ENTRY = r"\|?@(?:_\w|_\{[\w,]+\}|\([\w,]+\))\|?"
_SPACE = r"(\[\w\]|\\math\w+ \{\w\}(\^\w|\^\{\w?\})?|\\times |[A-Z])+"
_ALL = rf"_\w|_\{{([\w,]+(\\in {_SPACE})?|1\\leq? \w\\leq? \w|\w=1,[^{{}}]*)\}}"
# The usual formulas, with @ for the operand.
_USUAL = {
    "1": re.compile(rf"\\sum {_INDEX}{_ENTRY}"),
    "2": re.compile(
        rf"(\\sqrt )?[{{(]*(\\sum {_INDEX}{_ENTRY}\^\{{?2|\\langle @,@\\rangle |@\\cdot @"
        r"|@\^\{?(\\top |T)\}?@|\\\| @\\\| _\{?2|\\(lambda|sigma) _.*)"
        r"[})]*(\^\{(1/2|\\frac \{?1\}?\{?2\}?)\})?"
    ),
    "p": re.compile(rf"\(?\\sum {_INDEX}{_ENTRY}\^.*"),
    r"\infty": re.compile(rf"\\(max|sup) ({_ALL})?{_ENTRY}"),
}
_OF_A_MATRIX = re.compile(r"[^=]*[A-Z]\}?=\\(sup|max) _.*\\(\||langle) ")
_OVER_A_MEASURE = re.compile(r"\\int |\\mathbb \{?E|\bL[_^]\{?[12p]\}?\(")
_ALTERED = re.compile(
    r"weighted|empirical|essential|normali[sz]ed|scaled|mahalanobis|semi-?norm|energy|\bspan\b"
    r"|total variation|local norm|sobolev|\bL[_^]\{?(1|\\infty ?)\}?\(",
    re.I,
)


class OwnNorms:
    """A subscript keeps its meaning to the end. A bare norm may be for one section."""

    def __init__(self) -> None:
        self.sections: list[set[str]] = [set()]
        self.lasting: set[str] = set()

    def new_section(self) -> None:
        self.sections.append(set(self.lasting))

    def hear(self, clause: str, formulas: Collection[str], said: Iterable[Explanation]) -> None:
        found = {order for explanation in said for order in _explained(explanation)}
        found |= {BARE} if _leaves_bare_open(clause, formulas) else set()
        self.lasting |= found if found and _FOR_GOOD.search(clause) else found - {BARE}
        if _BARE_NORM in formulas and any(map(_EUCLIDEAN.search, [clause, *formulas])):
            self.lasting.discard(BARE)
        elif _BARE_NORM in formulas and len(self.sections) <= _SETUP and _ANY.search(clause):
            self.lasting.add(BARE)
        self.sections[-1] |= found | ({BARE} if _ANY.search(clause) else set())


def _leaves_bare_open(clause: str, formulas: Collection[str]) -> bool:
    has_bare = any(map(_BARE.fullmatch, formulas))
    if any(map(_OWN.match, formulas)) and not any(map(_EUCLIDEAN.search, [clause, *formulas])):
        return True
    if has_bare and _OF_ENTRIES.search(clause) and re.search(r"\b(denot|writ|means)", clause):
        return True
    is_other = _CHOOSES.search(clause) and any(map(_NOT_EUCLID.search, formulas))
    return bool(is_other) and ("norm" in clause or has_bare)


def _explained(said: Explanation) -> set[str]:
    """The norms that are not the usual ones, if that is the meaning of this one."""
    if not (head := _HEAD.fullmatch(said.head)):
        return set()
    order = head["order"] or BARE
    if said.is_formula:
        symbols = rf"({re.escape(head['of'])})|\\[A-Za-z]+ "
        value = re.sub(symbols, lambda found: "@" if found[1] else found[0], said.meaning)
        is_induced = order in (BARE, "2") and _OF_A_MATRIX.match(f"{head['of']}={value}")
        if is_induced or _USUAL[order or "2"].fullmatch(value) or not _is_of_its_operand(value):
            return set()
        is_a_mean = _OVER_A_MEASURE.search(value) and (order == "p" or "^2" in value)
        is_altered = order in _OF_COORDINATES or not is_a_mean
    else:
        words = re.split(r",| and ", said.meaning)[0]
        if not ((is_altered := bool(_ALTERED.search(words))) or _OVER_A_MEASURE.search(words)):
            return set()
    if not is_altered:  # that of L^2 has an inner product, but is not between the other two
        return set(_OF_COORDINATES)
    return {"2", *_OF_COORDINATES} if order == "p" else {order}


def _is_of_its_operand(value: str) -> bool:
    """Not the R of |x| = R, nor a step such as |x| = |x - y|."""
    is_built = re.search(r"\\(sum|max|sup|int|mathbb|top|langle) |\^T", value)
    return "@" in value and bool(is_built)
