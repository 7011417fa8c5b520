"""The parts of a formula as TeX sees them, before any of them is given a meaning."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from symbounds.errors import InputError
from symbounds.syntax.latex.read.macros import UNFOLLOWED
from symbounds.syntax.latex.read.source import Token
from symbounds.syntax.latex.read.vocabulary import CLOSING, OPENING


class Unread(InputError):
    """A formula that we cannot read in full. The message is the cause."""


class OutOfScope(Unread):
    """A formula that is well typed, but says something that we do not check."""


@dataclass(frozen=True)
class Node:
    """By ``kind``, with what ``text`` holds:

    letter (a name, accents and font included), digit, word (an upright name), op (log, sum, ...),
    sign, relation (le, eq, ...), logic, bar (| or \\|), bracket (its opening sign), group ({...}),
    command (frac, sqrt, binom, or another with its parts), text (prose), environment (its name),
    thin and gap (spaces), row, tab, and unknown (a command that we have no meaning for).
    """

    kind: str
    text: str
    token: Token = field(compare=False)
    parts: tuple[Nodes, ...] = ()
    sub: Nodes | None = None
    sup: Nodes | None = None
    spelling: str = ""  # of a letter, sign or relation; a closing bracket; the side of a bar
    note: Nodes = field(default=(), compare=False)  # a relation set over it or under its brace
    label: Nodes = field(default=(), compare=False)  # words over a relation; all under a brace

    @property
    def inside(self) -> Nodes:
        return self.parts[0]

    @property
    def has_scripts(self) -> bool:
        return self.sub is not None or self.sup is not None

    @property
    def bare(self) -> Node:
        return replace(self, sub=None, sup=None) if self.has_scripts else self

    @cached_property
    def below(self) -> Nodes:
        """All the nodes of its parts and scripts. Each reading looks through them many times."""
        return tuple(
            walk([node for part in (*self.parts, self.sub, self.sup) for node in part or ()])
        )

    @cached_property
    def runs_below(self) -> tuple[Nodes, ...]:
        return tuple([run for part in (*self.parts, self.sup) if part for run in runs(part)])

    @cached_property
    def typed(self) -> str:
        return _tex(self, {})

    def is_sign(self, *texts: str) -> bool:
        return self.kind == "sign" and self.text in texts

    def is_bracket(self, *openings: str) -> bool:
        return self.kind == "bracket" and self.text in openings

    @property
    def starts_operand(self) -> bool:
        return (
            self.kind in _OPERANDS
            or self.kind == "op"
            or self.is_sign(r"\nabla", r"\partial", r"\int")
        )

    @property
    def ends_operand(self) -> bool:
        return self.kind in _OPERANDS or self.is_sign("!", r"\%", r"\infty", r"\dots", AT)


Nodes = tuple[Node, ...]
AT = "|"  # as a sign, the bar of f(x)|_{x=0}
OF_SETS = (r"\cap", r"\cup", r"\setminus")
_OPERANDS = {"letter", "digit", "word", "bracket", "group", "command", "environment", "unknown"}
_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")
SPACES = ("thin", "gap", "row", "tab")


def is_operator(token: Token) -> bool:
    """Whether the author has set the name that it starts as an operator."""
    return token.text in (r"\operatorname", r"\operatornamewithlimits", r"\mathop")


def solid(nodes: Iterable[Node]) -> Nodes:
    return tuple([node for node in nodes if node.kind not in SPACES]) if nodes else ()


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    found = []
    for node in nodes:
        found.append(node)
        if node.parts or node.sub or node.sup:
            found += node.below
    return iter(found)


def runs(nodes: Nodes) -> Iterator[Nodes]:
    """Each row of nodes that stand side by side, outside subscripts, without its spaces."""
    found = [solid(nodes)]
    for whole in nodes:
        if whole.parts or whole.sup:
            found += whole.runs_below
    return iter(found)


def letters(nodes: Iterable[Node]) -> set[str]:
    return {node.text for node in walk(nodes) if node.kind == "letter"}


def split(nodes: Iterable[Node], at: Callable[[Node], bool]) -> list[Nodes]:
    pieces: list[list[Node]] = [[]]
    for node in nodes:
        if at(node):
            pieces.append([])
        else:
            pieces[-1].append(node)
    return [tuple(piece) for piece in pieces]


def emptied(bracket: Node) -> Node:
    """The brackets around a dot, as the name of the function that they stand for."""
    return replace(bracket, parts=((Node("sign", r"\cdot", bracket.token),),))


def by_commas(nodes: Iterable[Node]) -> list[Nodes]:
    return split(nodes, lambda node: node.is_sign(","))


def tex(nodes: Iterable[Node], renamed: Mapping[str, str] | None = None) -> str:
    """One spelling for all the ways to type these nodes; different nodes get different ones."""
    if not nodes:
        return ""
    pieces = [_tex(node, renamed) if renamed else node.typed for node in nodes]
    return pieces[0] if len(pieces) == 1 else _joined(pieces)


def _joined(pieces: Iterable[str]) -> str:
    text: list[str] = []
    for piece in filter(None, pieces):
        needs_space = text and piece[0].isalpha() and _COMMAND_AT_END.search(text[-1])
        text.append(" " + piece if needs_space else piece)
    return "".join(text)


def _tex(node: Node, renamed: Mapping[str, str]) -> str:
    parts = [tex(part, renamed) for part in node.parts] if node.parts else []
    match node.kind:
        case "letter":
            text = renamed.get(node.text, node.spelling)
        case "relation" | "logic":
            text = node.spelling
        case "sign":
            text = node.spelling or node.text
        case "op":
            text = "\\" + node.text
        case "word":
            text = rf"\mathrm{{{node.text}}}"
        case "text":
            text = rf"\text{{{node.text}}}"
        case "bracket":
            text = _joined([node.text, parts[0], node.spelling])
        case "environment":
            rows = split(node.inside, lambda part: part.kind == "row")
            cells = [split(row, lambda part: part.kind == "tab") for row in rows]
            body = r"\\".join("&".join(tex(cell, renamed) for cell in row) for row in cells)
            text = rf"\begin{{{node.text}}}{body}\end{{{node.text}}}"
        case "thin" | "gap" | "row" | "tab":
            text = ""
        case _:
            text = node.text.removeprefix(UNFOLLOWED) + "".join(f"{{{part}}}" for part in parts)
    for mark, script in (("_", node.sub), ("^", node.sup)):
        if script is not None:
            inner = tex(script, renamed)
            text += mark + (inner if len(inner) == 1 else f"{{{inner}}}")
    return text


def describe(part: Node) -> str:
    """Why a node cannot stand where a term should."""
    if part.text.startswith(UNFOLLOWED):
        return f"the meaning of {part.text.removeprefix(UNFOLLOWED)} depends on running TeX"
    if part.kind == "unknown" and part.text in (*OPENING, *CLOSING, "}"):
        return f"the bracket {part.text} has no partner"
    if part.kind == "unknown":
        is_command = part.text.startswith("\\")
        return f"the command {part.text} is not known" if is_command else f"cannot read {part.text}"
    if part.is_sign(r"\dots"):
        return "dots leave terms out; write a sum or a product with its limits"
    if part.is_sign(r"\infty"):
        return "infinity is not a real number"
    return f"expected a term, found {tex([part])}"
