"""The statements of a display, and the passes before and after it is cut into them."""

import re
from dataclasses import dataclass, field

from symbounds.syntax.latex.read.nodes import (
    SPACES,
    Node,
    Nodes,
    by_commas,
    letters,
    solid,
    split,
    tex,
)

LABEL = re.compile(r"\((\d+[a-z]?|\d+\.\d+|[ivx]+|[a-z]|\\star|\*+|\\dagger|\\mathrm\{\w+\})\)")
_NAME = re.compile(r"\((?:\\mathrm\{[-\w.]+\}|[A-Z][a-z]{3,}|[A-Z]\.?\d+)\)")  # as (Jensen)
_OPTIMISE = re.compile("(min|max)(imi[sz]e)?", re.I)
_SUBJECT_TO = re.compile(r"subject ?to|s\.t\.", re.I)


@dataclass
class Statement:
    """``role`` is claim, condition (of the claims around it) or reason (offered for them)."""

    nodes: list[Node] = field(default_factory=list)
    signs: list[Node] = field(default_factory=list)  # the relations among its nodes
    role: str = "claim"
    first_row: int = 0
    row: int = 0  # the last that it is on
    in_column: bool = False  # it stands in a column of its own, where reasons go
    is_listed: bool = False  # the word "and" leads to it
    link: str = ""  # implies, iff or if, when an arrow leads to it from the statement before
    is_spoken: bool = False  # the link is a word such as "hence": what precedes it is claimed
    fault: str = ""  # why the layout leaves its meaning open
    cut_sides: dict[int, str] = field(default_factory=dict)  # the same, of single sides
    follows: tuple["Statement", int] | None = None  # the open claim, and its side, at its start
    is_closed: bool = False  # punctuation ends it
    aligned: bool = False  # it has something to the left of an alignment mark

    @property
    def any_fault(self) -> str:
        return self.fault or next(iter(self.cut_sides.values()), "")

    def cut(self, fault: str) -> None:
        """Leave open the meaning of its latest side."""
        self.cut_sides.setdefault(len(self.signs), fault)

    @property
    def sides(self) -> list[Nodes]:
        return split(self.nodes, lambda part: part.kind == "relation")


@dataclass
class Layout:
    statements: list[Statement] = field(default_factory=list)
    hedges: list[str] = field(default_factory=list)  # words that limit what is claimed


def account_for_loose_terms(statements: list[Statement]) -> None:
    """A term outside every relation may belong to the one before it, or to the one after."""
    for k, term in enumerate(statements):
        nodes = solid(term.nodes)
        if term.signs or not nodes or LABEL.fullmatch(tex(nodes)) or _NAME.fullmatch(tex(nodes)):
            continue
        is_spoken_of = term.role != "claim" or (term.in_column and term.fault)
        if term.link or (is_spoken_of and not nodes[0].is_sign("-")):
            continue  # as the f of "by convexity of f"
        fault = f"{tex(nodes)} stands apart from the relation beside it"
        if term.follows:
            term.follows[0].cut_sides[term.follows[1]] = fault
        if k and (before := statements[k - 1]).role != "claim" and before.row == term.row:
            before.fault = fault
        after = next((s for s in statements[k + 1 : k + 9] if s.role == "claim"), None)
        if after and not after.link and after.first_row == term.row:
            after.cut_sides[0] = fault


def _bounded(statement: Statement) -> set[str]:
    """The symbols that a statement such as x >= 1 or n >= 8/t puts a bound on."""
    sides = [solid(side) for side in statement.sides]
    lone = [s for s in sides if s and all(p.kind == "letter" or p.is_sign(",") for p in s)]
    lone = [s for s in lone if all(len(item) == 1 and not item[0].sup for item in by_commas(s))]
    others = letters(part for side in sides if side not in lone for part in side)
    return letters(sum(lone, ())) - others if statement.signs else set()


def find_bare_conditions(statements: list[Statement]) -> None:
    """In "log x <= x - 1, x > 0" the second relation is the first one's condition."""
    claim: Statement | None = None
    for statement in statements:
        if statement.role != "claim" or not statement.signs:
            continue
        if claim and _qualifies(statement, claim):
            is_reason = statement.in_column and claim.first_row < claim.row
            statement.role = "reason" if is_reason else "condition"
        else:
            claim = statement


def _qualifies(statement: Statement, claim: Statement) -> bool:
    if statement.first_row > claim.row or statement.link or statement.is_listed:
        return False
    is_alike = all(len(solid(side)) < 4 for side in claim.sides) and bool(_bounded(claim))
    own, other = ([tex(solid(side)) for side in each.sides] for each in (statement, claim))
    is_alike |= own[1:] == other[1:] and len(_bounded(statement)) == 1 and bool(_bounded(claim))
    return not (is_alike or _bounded(statement).isdisjoint(letters(claim.nodes)))


def ungrouped(nodes: Nodes) -> Nodes:
    """Braces around a relation group nothing."""
    result: list[Node] = []
    for part in nodes:
        is_idle = part.kind == "group" and not part.has_scripts
        if is_idle and any(inner.kind == "relation" for inner in ungrouped(part.inside)):
            result += ungrouped(part.inside)
        else:
            result.append(part)
    return tuple(result)


def with_connectives(row: Nodes) -> Nodes:
    """Between relations, \\land and \\lor are words, where \\wedge may be a minimum."""
    signs = [k for k, part in enumerate(row) if part.kind == "relation"] or [0]
    said = {r"\land": "and", r"\lor": "or"}
    return tuple(
        Node("text", said[part.token.text], part.token)
        if part.token.text in said and signs[0] < k < signs[-1]
        else part
        for k, part in enumerate(row)
    )


def without_objective(nodes: Nodes) -> Nodes | None:
    """The constraints, if the display is an optimisation problem."""
    places = [k for k, part in enumerate(nodes) if part.kind not in SPACES]
    if not places or not _OPTIMISE.fullmatch(nodes[places[0]].text):
        return None
    for k in places[1:]:
        part = nodes[k]
        if part.kind == "relation":  # it names the objective, or the display is a chain
            return None if nodes[places[0]].kind == "op" else nodes[places[1] :]
        if part.is_sign(":") or _SUBJECT_TO.match(part.text):
            return nodes[k + (part.kind != "text") :]
    return None


def without_dots(row: Nodes) -> Nodes:
    r"""a \le \dots \le b says a \le b at the least."""
    places = [k for k, part in enumerate(row) if part.kind not in SPACES]
    for k in range(len(places) - 2):
        first, dots, second = (row[place] for place in places[k : k + 3])
        if first.kind == "relation" and dots.is_sign(r"\dots") and second.is_sign(","):
            after = places[k + 3 : k + 4]
            if after and row[after[0]].kind == "relation":
                return without_dots(row[: places[k + 2]] + row[after[0] :])
        is_order = first.kind == "relation" and first.text in ("le", "lt", "ge", "gt", "eq")
        if is_order and dots.is_sign(r"\dots") and second.text == first.text:
            return row[: places[k]] + without_dots(row[places[k + 2] :])
    return row
