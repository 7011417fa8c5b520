"""Expectations, probabilities, variances and indicators."""

import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from symbounds.kernel.binding import mark_random
from symbounds.kernel.terms import Term, all_of, node
from symbounds.syntax.latex.read import (
    dots,
    functions,
    linear,
    logic,
    marks,
    matrices,
    names,
    ranges,
)
from symbounds.syntax.latex.read.context import called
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
_MEASURES = re.compile("([PQDpq]|mu|nu|pi|rho|theta|beta)(cal|bb|hat|tilde)*")
_VARIABLES = re.compile("([p-zXYZ]|theta|xi|sigma)(hat|bar|tilde|bold|bm)*")
_CHANCY = re.compile("[U-Z]|xi|(var)?epsilon")
_JOINS = (r"\cup", r"\cap", "bigcup", "bigcap", "exists", "forall")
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


def has_plain_operator(nodes: Nodes) -> bool:
    """Whether some E or P has no subscript."""
    parts = (
        part for run in runs(nodes) for part in run if kind_of(part) not in (None, "indicator")
    )
    return any(not part.sub for part in (*parts, *plain_letters(nodes)))


def plain_letters(nodes: Nodes) -> list[Node]:
    """Each E or P in the usual font that may be an operator, as the P of W(P, Q) may not."""
    pairs = (pair for run in runs(nodes) for pair in pairwise(run))
    return [p for p, q in pairs if p.kind == "letter" and p.text in ("E", "P") and q.starts_operand]


def _has_relation(nodes: Nodes) -> bool:
    return any(
        part.kind == "relation" or (part.is_bracket(*_BRACKETS) and _has_relation(part.inside))
        for part in nodes
    )


def _is_event(nodes: Nodes) -> bool:
    """Whether they can only be an event, or are one name."""
    parts = solid(nodes)
    return all(part.kind in ("letter", "word", "bracket") for part in parts) or any(
        part.kind in ("relation", "text", "logic", "bar")
        or part.is_sign(*_OF_EVENTS)
        or part.text in _JOINS
        for part in walk(parts)
    )


def _plain_kind(reader: "Reader", head: Node, following: Node | None) -> str | None:
    """A plain E, P, I or 1 is an operator only where what follows shows it."""
    kind = _PLAIN.get(head.text) if head.kind in ("letter", "digit") else None
    if kind == "indicator" and head.sub and _has_relation(head.sub):
        return kind
    if head.text == "1" and head.sub and reader.setting.opaque:
        has_chance = any(kind_of(part) in ("expect", "prob") for part in walk(reader.whole))
        return kind if has_chance and not matrices.is_filled(reader, head) else None
    is_averaged = following is not None and kind_of(following) == "indicator"
    if following and "E" in reader.setting.special and following.kind in ("bracket", "op"):
        is_averaged |= following.kind == "op" or any(map(_CHANCY.match, letters([following])))
    if kind == "expect" and is_averaged and head.text not in reader.setting.numbers:
        return kind
    if not kind or not following or not following.is_bracket(*_BRACKETS):
        return None
    if kind == "prob" and following.text == r"\{" and head.text not in reader.setting.numbers:
        return kind
    is_joined = any(p.kind == "text" or p.text in _JOINS for p in following.inside)
    if kind == "prob" and is_joined and head.text not in reader.setting.numbers:
        return kind
    if kind == "indicator" and any(p.is_sign(";") for p in following.inside):
        return None  # an information
    if kind != "expect":
        return kind if _has_relation(following.inside) else None
    is_random = not letters(following.inside).isdisjoint(reader.setting.random)
    is_number = head.text in reader.setting.numbers
    return kind if not is_number and (following.text == "[" or is_random) else None


def operator(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    head = nodes[at]
    following = nodes[at + 1] if at + 1 < len(nodes) else None
    kind = kind_of(head) or _plain_kind(reader, head, following)
    is_matrix = head.text == "Pbold" and not (following and following.is_bracket(*_BRACKETS))
    if head.text == "Ebold" and "Ebb" in reader.setting.special and not head.sub:
        is_matrix = not (following and following.is_bracket(*_BRACKETS))
    if kind is None or is_matrix:
        return None
    if kind == "indicator" and following and following.is_bracket(*_BRACKETS):
        is_applied = head.sub and following.text == "(" and not _has_relation(head.sub)
        if is_applied:  # 1_A(x) is no product
            value = reader.opaque((head, following.bare))
            return reader.scripted(value, following), at + 2
        is_information = any(part.is_sign(";") for part in following.inside)
        if is_information or not (
            head.sub or _is_event(following.inside)
        ):  # as the information I(X; Y)
            return reader.opaque((head, following)), at + 2
    if head.text == "1bb" and matrices.is_filled(reader, head):
        return matrices.filled(reader, head), at + 1
    if kind == "indicator" and head.sub:
        return reader.raised(
            node("indicator", _event(reader, head.sub)), solid(head.sup or ())
        ), at + 1
    is_alone = following is None or not following.starts_operand or following.text == "1bb"
    if head.text == "1bb" and reader.setting.opaque and (is_alone or linear.is_transposed(head)):
        ones = marks.marked(marks.IS_VECTOR, reader.opaque((head.bare,)))
        return reader.raised(ones, solid(head.sup or ())), at + 1
    is_a_law = kind == "prob" and not (following and following.is_bracket(*_BRACKETS))
    if is_a_law and head.sub and reader.setting.opaque and is_alone:
        return reader.opaque((head,)), at + 1
    if following is None:
        raise Unread(f"{tex([head])} has no argument")
    if kind == "expect" and reader.setting.opaque and not _is_plain(reader, head):
        with suppress(Unread):
            if found := _under_a_law(reader, nodes, at):
                return found
    if not following.is_bracket(*_BRACKETS):
        if kind in ("prob", "indicator"):
            raise Unread(f"{tex([head])} needs its event in brackets")
        return _unbracketed(reader, nodes, at, kind)
    if kind in ("expect", "variance") and _reaches_past(reader, nodes, at):
        return _unbracketed(reader, nodes, at, kind)
    if kind == "indicator":
        term = reader.raised(
            node("indicator", _event(reader, following.inside)), solid(head.sup or ())
        )
    else:
        term = _bracketed(reader, kind, head, following.bare)
    return reader.scripted(term, following), at + 2


def _under_a_law(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    """Beside other means, that of x ~ P binds x: it is a sum with weights."""
    end = next((k for k in range(at + 1, len(nodes)) if kind_of(nodes[k]) != "expect"), None)
    if end is None or not nodes[end].is_bracket("["):
        return None
    if nodes[end].has_scripts and (end > at + 1 or is_sum(solid(nodes[end].inside))):
        return None
    body = (*nodes[at + 1 : end], nodes[end].bare)
    inside = grouped(body[-1].inside, reader.choices, is_list=True)
    is_conditional = any(part.is_sign(r"\mid") for part in inside)
    if is_conditional or not (found := ranges.drawn(reader, nodes[at], body)):
        return None
    each, weight = found
    with reader.binding(each.letter, each.value):
        term = reader.expression(body if body[1:] else body[0].inside)
    mean = node("sum", weight * term, each.counter, *each.limits)
    return reader.scripted(mean, nodes[end]), end + 1


def _event(reader: "Reader", nodes: Nodes) -> Term:
    try:
        return logic.formula(reader, nodes, events=True)
    except Unread:
        if not (reader.setting.opaque and nodes):
            raise
        return logic.event(reader, nodes)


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
    return reader.has_total_means or ((not head.sub) == (reader.measure is None) and not bound)


def is_round(script: Nodes) -> bool:
    """As that of E_t, which is conditional on the past."""
    return tex(script) in ("t", "t-1", "t+1")


def _held_fixed(reader: "Reader", head: Node) -> list[Term] | None:
    """What the operator is conditional on. An E_t or an E_X averages over a part of the chance."""
    if _is_plain(reader, head):
        return []
    is_other = (kind_of(head) or _PLAIN[head.text]) in reader.doubled or head.sup
    below = solid(head.sub or ())
    # Under a plain E, the tower rule would drop a mean that is for another law.
    is_measure = len(below) == 1 and bool(_MEASURES.fullmatch(below[0].text))
    is_measure |= any(part.kind == "relation" for part in below)
    if (
        is_other
        or not (head.sub and reader.setting.opaque)
        or (is_measure and reader.has_plain_mean)
    ):
        return None
    if is_round(below) and "t" not in reader.varying:
        rest = called(reader.symbol("fixed under E_{#1}"), [reader.expression(below)])
    else:
        rest = reader.opaque((Node("command", "fixed under E_", head.token, (head.sub,)),))
    return [mark_random(rest, {name for name in rest.names if name.startswith('"fixed')})]


def _unbracketed(reader: "Reader", nodes: Nodes, at: int, kind: str) -> "Factor":
    head = nodes[at]
    given = _held_fixed(reader, head)
    if given is None:
        return reader.rest_of_term(nodes, at)
    power = solid(head.sup or ())
    return functions.bare_argument(
        reader, nodes, at, lambda x: reader.raised(_mean(reader, kind, x, given), power)
    )


def _bracketed(reader: "Reader", kind: str, head: Node, bracket: Node) -> Term:
    """Its inside may be read twice, which would double at each level of nesting."""
    key = id(bracket.inside), (kind, *reader.bound)
    if key not in reader.done:
        reader.done[key] = bracket, _read_bracketed(reader, kind, head, bracket)
    return reader.done[key][1]


def _read_bracketed(reader: "Reader", kind: str, head: Node, bracket: Node) -> Term:
    cause = Unread(f"{tex([head])} is not over all of the chance here")
    given = _held_fixed(reader, head)
    if given is not None:
        try:
            return reader.raised(_average(reader, kind, bracket, given), head.sup or ())
        except Unread as error:
            cause = error
    if not reader.setting.opaque:
        raise cause
    is_probability = kind == "prob" and (head.kind != "letter" or _is_event(bracket.inside))
    term = reader.opaque((head, bracket), nonnegative=is_probability or kind == "variance")
    if is_probability and term.op == "var":
        reader.findings.note(term, node("le", term, 1))
    if given == [] and term.op == "var" and kind != "variance" and not head.sup:
        with suppress(Unread):
            reader.notes.append((term, _given_an_event(reader, kind, bracket, term)))
    return term


def _parts(reader: "Reader", kind: str, bracket: Node) -> tuple[Term, list[Nodes]]:
    """What is averaged, and what follows the bar."""
    inside = grouped(bracket.inside, reader.choices, is_list=True)
    body, *given = split(inside, lambda part: part.is_sign(r"\mid"))
    if len(given) > 1:
        raise Unread(f"{tex([bracket])} has two conditions")
    if kind == "prob" and not _is_event(body):
        raise Unread(f"{tex(body)} stands where a relation should")
    return _event(reader, body) if kind == "prob" else reader.expression(body), given


def _average(reader: "Reader", kind: str, bracket: Node, fixed: list[Term]) -> Term:
    term, given = _parts(reader, kind, bracket)
    parts = [*fixed, *(_conditions(reader, given[0]) if given else ())]
    return _mean(reader, kind, term, parts if len(parts) < 2 else [Term("tuple", parts)])


def _mean(reader: "Reader", kind: str, term: Term, given: list[Term]) -> Term:
    r"""Where E_z E_\sigma is over all that is random, it is one mean."""
    is_twice = kind == term.op == "expect" and not (given or term.args[1:])
    return term if is_twice and reader.measure else node(kind, term, *given)


def _given_an_event(reader: "Reader", kind: str, bracket: Node, value: Term) -> Term:
    """P(A | B) P(B) = P(A and B), which holds even where P(B) is 0.

    If B is no event, it stands for any one of its values.
    """
    term, given = _parts(reader, kind, bracket)
    condition = solid(given[0]) if given else ()
    is_listed = any(part.is_sign(",") for part in condition)  # a variable may be among them
    if not condition or (is_listed and not all(map(_has_relation, by_commas(condition)))):
        raise Unread(f"{tex([bracket])} is not conditional on an event alone")
    event = _event(reader, condition)
    joint = all_of([term, event]) if kind == "prob" else term * node("indicator", event)
    return node("eq", value * node("prob", event), node(kind, joint))


def _conditions(reader: "Reader", nodes: Nodes) -> list[Term]:
    items = by_commas(nodes)
    if len(items) == 3 and tex(items[1]) == r"\dots":
        return [dots.listed(_condition(reader, items[0]), _condition(reader, items[2]))]
    return [_condition(reader, item) for item in items]


def _condition(reader: "Reader", nodes: Nodes) -> Term:
    """A variable or a sigma-algebra. An event obeys other laws, and a letter may be an event."""
    if len(nodes) == 1 and nodes[0].kind == "letter":
        text, is_raised = nodes[0].text, tex(names.marks(nodes[0])[1])[:1] not in ("", "(")
        is_algebra = text[0] in "FGH" and text.endswith(("cal", "scr"))
        is_algebra |= text.endswith(("cal", "scr")) and text[0] != "E" and bool(nodes[0].sub)
        is_algebra |= text in ("f", "F", "H") and is_round(nodes[0].sub or ())  # a history
        is_variable = text in reader.setting.random or bool(_VARIABLES.fullmatch(text))
        if (is_algebra or is_variable or not reader.setting.opaque) and not is_raised:
            return reader.letter(nodes[0])
    raise Unread(f"conditioning on {tex(nodes)} is not supported")
