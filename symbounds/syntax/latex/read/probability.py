"""Expectations, probabilities, variances and indicators."""

from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING

from symbounds.kernel.terms import Term, node
from symbounds.syntax.latex.read import functions, logic, names
from symbounds.syntax.latex.read.grouping import grouped, is_sum
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    Unread,
    by_commas,
    letters,
    runs,
    solid,
    split,
    tex,
    walk,
)

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

_FONTS = ("bb", "bold", "bm", "rm", "sf")
_LETTERS = {
    **{"E" + font: "expect" for font in _FONTS},
    **{"P" + font: "prob" for font in _FONTS},
    "Vbb": "variance", "1bb": "indicator", "Ibb": "indicator",
}  # fmt: skip
_WORDS = {"E": "expect", "P": "prob", "Pr": "prob", "Prob": "prob", "Var": "variance"}
_WORDS |= {"var": "variance"}
_PLAIN = {"E": "expect", "P": "prob", "I": "indicator", "1": "indicator", "Ibold": "indicator"}
_PLAIN |= {"chi": "indicator"}
_OF_EVENTS = (r"\cup", r"\cap", r"\neg", r"\mid")
_BRACKETS = ("(", "[", r"\{", "{")


def kind_of(part: Node) -> str | None:
    if part.kind == "letter":
        return _LETTERS.get(part.text)
    return _WORDS.get(part.text) if part.kind in ("word", "op") else None


def needs_argument(part: Node) -> bool:
    return part.kind == "op" or kind_of(part) not in (None, "indicator")


def in_several_fonts(nodes: Nodes) -> set[str]:
    """The operators that stand in two fonts, which may mean two measures."""
    found = {
        (kind_of(head) or _PLAIN[head.text], head.text)
        for run in runs(nodes)
        for head, following in pairwise(run)
        if head.kind == "letter"
        if kind_of(head) or (head.text in ("E", "P") and following.is_bracket(*_BRACKETS))
    }
    return {kind for kind, count in Counter(kind for kind, _ in found).items() if count > 1}


def common_measure(nodes: Nodes) -> Nodes | None:
    """The subscript of every E and P, if they all have the same. Others stay opaque."""
    operators = [part for part in walk(nodes) if (kind_of(part) or "indicator") != "indicator"]
    plain = any(part.kind == "letter" and part.text in ("E", "P") for part in walk(nodes))
    scripts = {part.sub for part in operators}
    return scripts.pop() if len(scripts) == 1 and not plain else None


def _has_relation(nodes: Nodes) -> bool:
    return any(
        part.kind == "relation" or (part.is_bracket(*_BRACKETS) and _has_relation(part.inside))
        for part in nodes
    )


def _is_event(nodes: Nodes) -> bool:
    """Whether they can only be an event, or are one name."""
    parts = solid(nodes)
    return all(part.kind in ("letter", "word", "bracket") for part in parts) or any(
        part.kind in ("relation", "text", "logic", "bar") or part.is_sign(*_OF_EVENTS)
        for part in walk(parts)
    )


def _plain_kind(reader: "Reader", head: Node, following: Node | None) -> str | None:
    """A plain E, P, I or 1 is an operator only where what follows shows it."""
    kind = _PLAIN.get(head.text) if head.kind in ("letter", "digit") else None
    if kind == "indicator" and head.sub and _has_relation(head.sub):
        return kind
    if not kind or not following or not following.is_bracket(*_BRACKETS):
        return None
    if kind == "prob" and following.text == r"\{" and head.text not in reader.setting.numbers:
        return kind
    if kind != "expect":
        return kind if _has_relation(following.inside) else None
    is_random = not letters(following.inside).isdisjoint(reader.setting.random)
    is_number = head.text in reader.setting.numbers
    return kind if not is_number and (following.text == "[" or is_random) else None


def operator(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    head = nodes[at]
    following = nodes[at + 1] if at + 1 < len(nodes) else None
    kind = kind_of(head) or _plain_kind(reader, head, following)
    if kind is None:
        return None
    if kind == "indicator" and following and following.is_bracket(*_BRACKETS):
        is_applied = head.sub and following.text == "(" and not _has_relation(head.sub)
        if is_applied:  # 1_A(x) is no product
            value = reader.opaque((head, following.bare))
            return reader.scripted(value, following), at + 2
        if not (head.sub or _is_event(following.inside)):  # as the information I(X; Y)
            return reader.opaque((head, following)), at + 2
    if kind == "indicator" and head.sub:
        return reader.raised(_indicator(reader, head, head.sub), solid(head.sup or ())), at + 1
    if following is None:
        raise Unread(f"{tex([head])} has no argument")
    if not following.is_bracket(*_BRACKETS):
        if kind in ("prob", "indicator"):
            raise Unread(f"{tex([head])} needs its event in brackets")
        return _unbracketed(reader, nodes, at, kind)
    if kind in ("expect", "variance") and _reaches_past(reader, nodes, at):
        return _unbracketed(reader, nodes, at, kind)
    if kind == "indicator":
        term = reader.raised(_indicator(reader, head, following.inside), solid(head.sup or ()))
    else:
        term = _bracketed(reader, kind, head, following.bare)
    return reader.scripted(term, following), at + 2


def _indicator(reader: "Reader", head: Node, event: Nodes) -> Term:
    try:
        return node("indicator", logic.formula(reader, event, events=True))
    except Unread:
        if not reader.setting.opaque:
            raise
        return node("indicator", logic.event(reader, event))


def _reaches_past(reader: "Reader", nodes: Nodes, at: int) -> bool:
    """E(X - m)^2 and E(X - m)(Y - m) may mean the mean of the whole."""
    bracket, after = nodes[at + 1], nodes[at + 2 : at + 3]
    inside = solid(bracket.inside)
    if any(part.is_sign(r"\mid") for part in grouped(inside, reader.choices, is_list=True)):
        return False
    continued = bracket.text == "(" and is_sum(inside) and after and after[0].starts_operand
    continued = continued and after[0].kind != "op" and not kind_of(after[0])
    raised = bracket.has_scripts and (bracket.text == "(" or is_sum(inside))
    doubt = f"it is unclear what {tex(nodes[at : at + 1])} covers in {tex(nodes[at : at + 3])}"
    return bool(raised or continued) and bool(reader.choose(doubt))


def _is_plain(reader: "Reader", head: Node) -> bool:
    """Whether the operator is over all the randomness of this formula."""
    kind = kind_of(head) or _PLAIN[head.text]
    if kind in reader.doubled or (head.sup and (kind == "prob" or tex(head.sup) != "2")):
        return False
    bound = not letters(head.sub or ()).isdisjoint(reader.bound)
    return head.sub == reader.measure and not bound


def _unbracketed(reader: "Reader", nodes: Nodes, at: int, kind: str) -> "Factor":
    head = nodes[at]
    if not _is_plain(reader, head):
        return reader.rest_of_term(nodes, at)
    power = solid(head.sup or ())
    return functions.bare_argument(reader, nodes, at, lambda x: reader.raised(node(kind, x), power))


def _bracketed(reader: "Reader", kind: str, head: Node, bracket: Node) -> Term:
    cause = Unread(f"{tex([head])} is not over all of the chance here")
    if _is_plain(reader, head):
        try:
            return reader.raised(Term(kind, _operands(reader, kind, bracket)), head.sup or ())
        except Unread as error:
            cause = error
    if not reader.setting.opaque:
        raise cause
    is_probability = kind == "prob" and (head.kind != "letter" or _is_event(bracket.inside))
    term = reader.opaque((head, bracket), nonnegative=is_probability or kind == "variance")
    if is_probability and term.op == "var":
        reader.findings.note(term, node("le", term, 1))
    return term


def _operands(reader: "Reader", kind: str, bracket: Node) -> list[Term]:
    inside = grouped(bracket.inside, reader.choices, is_list=True)
    body, *given = split(inside, lambda part: part.is_sign(r"\mid"))
    term = logic.formula(reader, body, events=True) if kind == "prob" else reader.expression(body)
    if not given:
        return [term]
    parts = [_condition(reader, part) for part in by_commas(given[0])]
    if len(given) > 1:
        raise Unread(f"{tex([bracket])} has two conditions")
    return [term, parts[0] if len(parts) == 1 else Term("tuple", parts)]


def _condition(reader: "Reader", nodes: Nodes) -> Term:
    """A variable or a sigma-algebra. An event obeys other laws, and a letter may be an event."""
    if len(nodes) == 1 and nodes[0].kind == "letter" and not names.marks(nodes[0])[1]:
        text = nodes[0].text
        is_algebra = text[0] in "FGH" and text.endswith(("cal", "scr"))
        is_algebra |= text.endswith(("cal", "scr")) and text[0] != "E" and bool(nodes[0].sub)
        if is_algebra or text in reader.setting.random or not reader.setting.opaque:
            return reader.letter(nodes[0])
    raise Unread(f"conditioning on {tex(nodes)} is not supported")
