r"""The conditionals of LaTeX and its packages, which take their branches as arguments."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symbounds.syntax.latex.read.source import Token, spelled
from symbounds.syntax.latex.read.stream import Stream

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.expand import Expander

NO_VALUE, STARRED = "\\no value", "\\with star"  # what xparse passes for o and s
CHOOSERS = re.compile(
    r"\\(If(?:Value|NoValue|Boolean)(?:TF|T|F)|IfFileExists|@ifstar|@ifnextchar"
    r"|if(?:thenelse|strempty|blank|toggle|bool))"
)
_DECLARES = {r"\newtoggle", r"\newbool", r"\newboolean", r"\provideboolean"}
_SETS = {r"\settoggle", r"\setbool", r"\setboolean"}


def set_switch(stream: Expander, token: Token) -> bool:
    """Carry out a command that declares or sets a named switch, if this is one."""
    text, fixed = token.text, re.fullmatch(r"\\(?:toggle|bool)(true|false)", token.text)
    if not (fixed or text in _DECLARES or text in _SETS):
        return False
    name = "\\if" + stream.word(token)
    value = fixed[1] if fixed else stream.word(token) if text in _SETS else "false"
    stream.switches[name] = value.lower() == "true"
    return True


def choose(stream: Expander, token: Token) -> bool:
    """Put the chosen branch next. False, with the branches left in place, if we cannot tell."""
    name = token.text
    test = [] if name == r"\@ifstar" else stream.argument(token)
    answer = True if name.startswith(r"\@") else _answer(stream, token, test)
    if answer is None:
        return False
    only = re.search("[a-z]([TF])$", name)
    first = [] if only and only[1] == "F" else stream.argument(token)
    second = [] if only and only[1] == "T" else stream.argument(token)
    if name == r"\@ifstar":
        answer = stream.skip("*")
    elif name == r"\@ifnextchar":
        following = stream.solid()
        stream.push([following] if following else [])
        answer = following is not None and following.text == spelled(test)
    branch = first if answer else second
    if (
        name.startswith(r"\@")
        and branch
        and "@" in branch[0].text
        and branch[0].text in stream.macros
    ):
        stream.push(branch[1:])
        stream.use(stream.macros[branch[0].text], branch[0])
    else:
        stream.push(branch)
    return True


def _answer(stream: Expander, token: Token, test: list[Token]) -> bool | None:
    name, text = token.text, spelled(test)
    if name == r"\IfFileExists":
        return stream.has_file(test)
    if "Value" in name:
        return (text == NO_VALUE) == ("NoValue" in name)
    if "Boolean" in name:
        return text == STARRED
    if name in (r"\ifstrempty", r"\ifblank"):
        return not (text.strip() if name == r"\ifblank" else text)
    if name != r"\ifthenelse":
        return stream.switches.get("\\if" + text)
    parts = Stream()
    parts.push(test)
    head = parts.solid()
    if head and head.text in (r"\not", r"\NOT"):
        answer = _answer(stream, token, list(iter(parts.raw, None)))
        return None if answer is None else not answer
    if head is None or head.text not in (r"\equal", r"\isempty", r"\boolean"):
        return None
    operands = [parts.argument(head) for _ in range(2 if head.text == r"\equal" else 1)]
    if parts.solid():
        return None
    if head.text == r"\isempty":
        return not operands[0]
    first, *others = (spelled(stream.expansion(operand)) for operand in operands)
    return first == others[0] if others else stream.switches.get("\\if" + first)
