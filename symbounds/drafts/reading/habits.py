"""What a draft always or never does with a symbol, which settles notation that has two meanings.

Each formula is text with no spaces, but for one after each command.
"""

import re
from collections.abc import Collection

from symbounds.syntax.latex.read.context import pattern_of

_OFTEN = 4  # formulas
_SCRIPT = r"\w|\\[A-Za-z]+ |\{(?:[^{}]|\{[^{}]{0,40}\}){1,40}\}"
_LETTER = r"(?<![_^\\])(?<![_^]\{)(\\[A-Za-z]+ |[A-Za-z])"
_WITH_SCRIPTS = re.compile(rf"{_LETTER}(?:\^({_SCRIPT}))?_(?:{_SCRIPT})(?:\^({_SCRIPT}))?")
_COUNT = re.compile(r"\{?([ijkmnst]|\\ell |\\(?:boldsymbol|mathbf) \{[a-z]\})([-+]1)?\}?")
_NOW = r"_(?:[tk]|\{[tk](?:[-+]1)?\})"
_LOCAL = re.compile(rf"{_LETTER}(?:{_NOW}\^\{{?[ijm]|\^\{{?[ijm]\}}?{_NOW})")
_OF_A_MACHINE = re.compile(  # x_{t+1}^i = ..., or the argument of f_i: nobody means a power
    r"(?:_\{[tk]\+1\}\^\{?[ijm]\}?|\^\{?[ijm]\}?_\{[tk]\+1\}):?="
    r"|[fF]_\{?([ijm])\}?(?:\\left )?\(\w(?:_[tk]\^\1|\^\1_[tk])"
)
_OF_A_ROUND = re.compile(r"(?<![\\\w])(?:f|\\ell )\^\{?([st])\}?(?:\\left )?\(")
_SYMBOL = re.compile(rf"{_LETTER}(?:\^({_SCRIPT}))?(_(?:{_SCRIPT}))?(?:\^({_SCRIPT}))?")
_NAMED = re.compile(r"\\(?:text|math(?!b)|operator|label|tag|begin|end|\w*ref)\w* \*?\{[^{}]*\}")
_OPENING = r"(?:\\(?:left|[bB]igg?l?) )?"
_BRACKET = re.compile(rf"\}}*{_OPENING}[(\[]")
_ARGUMENTS = re.compile(rf"\}}*{_OPENING}[(\[]([^-+()]*)[),\]](?!\^)")
_FACTOR = re.compile(r"[A-Za-z]|\\(?:cdot|frac|sqrt|sum|ln|log|exp|eta|alpha|delta|sigma) ")
_FUNCTION = re.compile(r"[fghF]|\\(ell|(var)?[pP]hi|[pP]si|Gamma) ")
_CURLY = r"\\math(cal|scr) \{?([A-Z])\}*"
_WORD = re.compile(
    rf"(?:\\(?:mathrm|text|textrm|operatorname) \*?\{{([A-Za-z]{{3,}})\}}+|{_CURLY})"
    rf"(?:[_^](?:{_SCRIPT})){{0,2}}({_OPENING}\()?"
)
_CURLY_ALONE = rf"\{{?{_CURLY}(_(?:{_SCRIPT}))?"
_CURLY_NUMBERS = [
    re.compile(pattern)
    for pattern in (
        rf"^&?{_CURLY_ALONE}&?(?:\\[gl]eq? |:?=\\(?:sqrt|log|ln) )",
        rf"\\[gl]eq? &?{_CURLY_ALONE}[.,]?$",
        r"(?:\\sqrt |\\frac \{[^{}]*\})\{\d*\\math(cal|scr) \{([A-Z])\}(_\w)?\}",
    )
]
_OTHER_MEAN = re.compile(r"\\(math(bb|bf|sf|rm)|operatorname|text|rm|bf|Bbb) \{?E\b")
_OTHER_E = re.compile(r"^E$|\\in E|^E\([a-z]\):?=|,E\)")


def labelled(formulas: Collection[str]) -> set[str]:
    """A power has a base that stands alone somewhere. An x_i^t that never does is no power."""
    uses: dict[str, list[bool]] = {}
    for text in formulas:
        found = [match.groups() for match in _WITH_SCRIPTS.finditer(text)]
        for letter in {letter for letter, *_ in found}:
            scripts = (first or last or "" for own, first, last in found if own == letter)
            uses.setdefault(letter, []).append(all(map(_COUNT.fullmatch, scripts)))
    often = {x for x, counted in uses.items() if len(counted) >= _OFTEN and all(counted)}
    updates = (text for text in formulas if _OF_A_MACHINE.search(text))
    local = {found[1] for text in updates for found in _LOCAL.finditer(text)}
    return {letter.strip("\\ ") + "_" for letter in often | local if letter != "e"}


def rounds(formulas: Collection[str]) -> set[str]:
    return {letter for text in formulas for letter in _OF_A_ROUND.findall(text)}


def multiplied(formulas: Collection[str]) -> set[str]:
    """The symbols that are squared or have a factor after them, and no bracket."""
    return {
        pattern_of(found[1] + (found[3] or ""))
        for text in (_NAMED.sub("#", formula) for formula in formulas)
        for found in _SYMBOL.finditer(text)
        if not (_FUNCTION.fullmatch(found[1]) or _BRACKET.match(text, found.end()))
        if (found[2] or found[4]) in ("2", "{2}")
        or (_FACTOR.match(text, found.end()) and not (found[2] or found[4]))
    }


def applied(formulas: Collection[str]) -> set[str]:
    """The symbols that somewhere have a bracket which no product would need."""
    return {
        pattern_of(found[1] + (found[3] or ""))
        for text in formulas
        for found in _SYMBOL.finditer(text)
        if _ARGUMENTS.match(text, found.end())
    }


def always_applied(formulas: Collection[str]) -> set[str]:
    """The words and curly capitals that come more than once, each time with a bracket."""
    uses: dict[str, list[bool]] = {}
    for word, font, capital, bracket in (m.groups() for f in formulas for m in _WORD.finditer(f)):
        uses.setdefault(word or capital + font, []).append(bool(bracket))
    return {name for name, found in uses.items() if len(found) > 1 and all(found)}


def curly_numbers(formulas: Collection[str]) -> set[str]:
    """The curly capitals that are bounded, or stand alone under a root or in a denominator."""
    found = (m.groups() for text in formulas for use in _CURLY_NUMBERS for m in use.finditer(text))
    return {capital + font + "_" * bool(below) for font, capital, below in found}


def has_plain_means(formulas: Collection[str]) -> bool:
    """Whether no other letter is the mean, and E is nothing else."""
    return not any(_OTHER_MEAN.search(text) or _OTHER_E.search(text) for text in formulas)
