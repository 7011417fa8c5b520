"""How wide a space is: a wide one sets two formulas apart."""

import re

from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.source import Token, spelled

LENGTH = re.compile(r" *(-?) *(\d{0,5}\.?\d{1,5}) *(pt|mm|cm|in|em|ex|mu) *")
_WIDTHS = {r"\;": 5, "~": 6, "\\ ": 6, r"\enspace": 9, r"\enskip": 9}
ROW_SPACE = re.compile(r"[-+\d. ]*(pt|e[mx]|[mc]m|in|\\[a-z]*(skip|jot|height|sep|amount)) *")
_POINTS = {"pt": 1, "mm": 2.85, "cm": 28.5, "in": 72, "em": 10, "ex": 4.3, "mu": 0.56}


def width(space: Token) -> int:
    """In eighteenths of an em."""
    return 18 if space.text in words.GAPS else _WIDTHS.get(space.text, 3)


def is_narrow(command: str, argument: list[Token]) -> bool:
    """Whether a space is too small to set two formulas apart."""
    if command != r"\hspace":
        return len(argument) == 1 and argument[0].text not in words.RELATIONS
    found = LENGTH.fullmatch(spelled(argument))
    return found is not None and (bool(found[1]) or float(found[2]) * _POINTS[found[3]] < 5)
