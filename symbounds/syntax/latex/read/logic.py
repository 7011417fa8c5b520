"""Relations, events and conditions."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from symbounds.kernel.terms import RELATIONS, Term, all_of, any_of, fact, node
from symbounds.syntax.latex.read import grids, linear, marks, ranges
from symbounds.syntax.latex.read.grouping import grouped
from symbounds.syntax.latex.read.minimisers import same_minimisers
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    OutOfScope,
    Unread,
    by_commas,
    solid,
    split,
    tex,
    walk,
)
from symbounds.syntax.latex.read.vocabulary import OF_EVENTS, ORDERS

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Reader

_TO_ITS_DIGITS = re.compile(r"-?(\d*\.\d{1,99}|\d{2,9}[1-46-9])")  # 250 may be a round figure
_UP_TO_A_CONSTANT = {
    **dict.fromkeys((r"\lesssim", "≲"), ("le",)),
    **dict.fromkeys((r"\gtrsim", "≳"), ("ge",)),
    **dict.fromkeys((r"\asymp", "≍"), ("le", "ge")),
}
_OTHERWISE = re.compile(r"\\text\{(otherwise|else|o\.w)[.,]?\}|\\mathrm\{o\.w\.?\}")
_SPELLINGS = {"le": r"\le", "lt": "<", "ge": r"\ge", "gt": ">"}
_OPPOSITES = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le"}
_SUCH_THAT = ("s.t.", "such that")
_NUMBER_SETS = re.compile(r"\\math(?:bb|bf)\{([NZR])\}(?:[_^]\{?(\+|\+\+|\*|>0|0|\\ge\d{1,9})\}?)?")


def refuse_orders(nodes: Nodes) -> None:
    """O(.) hides a constant, so no step with one can be checked."""
    for run in (
        nodes,
        *(part for whole in walk(nodes) for part in (*whole.parts, whole.sup or ())),
    ):
        run = solid(run)
        for head, following in pairwise(run):
            is_order = head.kind in ("letter", "word") and ORDERS.fullmatch(head.text)
            if is_order and following.is_bracket("(", "[") and not head.sup:
                raise OutOfScope(f"{tex([head])}(...) hides a constant")


def has_relation(nodes: Nodes) -> bool:
    return any(part.kind == "relation" for part in nodes)


def _is_claim(nodes: Nodes) -> bool:
    nodes = solid(nodes)
    nodes = nodes[1:] if nodes and _says(nodes[0], "not", r"\neg") else nodes
    if len(nodes) == 1 and nodes[0].is_bracket("(", "[", r"\{", "{"):
        return has_relation(nodes[0].inside) or any(_is_claim((part,)) for part in nodes[0].inside)
    return has_relation(nodes)


def _are_events(pieces: list[Nodes]) -> bool:
    """As in P(X > t, E), and not as in P(X, Y > t)."""
    names = [solid(piece) for piece in pieces if not _is_claim(piece)]
    is_named = all(len(name) == 1 and name[0].text[:1].isupper() for name in names)
    if not is_named or _is_claim(pieces[0]):
        return is_named
    side = solid(split(pieces[-1], lambda part: part.kind == "relation")[0])
    is_long = len(side) > 2 or any(part.is_bracket("|", r"\|") for part in side)
    is_formula = is_long and _is_claim(pieces[-1])  # which nobody lists after a name
    return all(name[0].text[0] in ("ABEFG" if is_formula else "E") for name in names)


def _says(part: Node, *texts: str) -> bool:
    said = part.text.strip(", ") if part.kind == "text" else part.text
    return part.kind in ("text", "word", "sign", "logic") and said in texts


def _split_at(nodes: Nodes, text: str) -> list[Nodes]:
    return split(nodes, lambda part: _says(part, text))


def formula(reader: "Reader", nodes: Nodes, *, events: bool = False) -> Term:
    """With ``events``, a letter may name an event, and \\cup and \\cap join events."""
    if events and solid(nodes) and solid(nodes)[0].text in ("exists", "forall"):
        return _quantified(reader, solid(nodes))
    for arrow in ("iff", "implies"):
        sides = _split_at(nodes, arrow)
        if len(sides) == 2:
            first, second = (formula(reader, side, events=events) for side in sides)
            forward = node("implies", first, second)
            return all_of([forward, node("implies", second, first)]) if arrow == "iff" else forward
    for join, word, signs in (
        (any_of, "or", (r"\cup", r"\vee")),
        (all_of, "and", (r"\cap", r"\wedge", ",", ";")),
    ):
        for sign in (word, *signs):
            pieces = _split_at(nodes, sign)
            certain = sign == word or (events and sign in (r"\cup", r"\cap"))
            certain |= events and sign == "," and _are_events(pieces)
            if len(pieces) > 1 and (certain or all(map(_is_claim, pieces))):
                return join(formula(reader, piece, events=events) for piece in pieces)
    parts = solid(nodes)
    if parts and _says(parts[0], "not", r"\neg"):
        return node("not", formula(reader, parts[1:], events=events))
    if len(parts) == 1 and parts[0].is_bracket("(", "[", r"\{", "{") and not parts[0].has_scripts:
        return formula(reader, parts[0].inside, events=events)
    if events and parts and parts[0].kind == "op" and parts[0].text in OF_EVENTS:
        return _for_a_range(
            reader, OF_EVENTS[parts[0].text], replace(parts[0], text="max"), parts[1:]
        )
    if has_relation(nodes):
        return chain(reader, nodes, lists=not events)
    if not events or not parts or parts[0].kind not in ("letter", "word"):
        raise Unread(f"{tex(nodes) or 'nothing'} stands where a relation should")
    if len(parts) == 1 and tex(parts[0].sup or ()) in ("c", r"\mathrm{c}", r"\mathsf{c}"):
        named = Node(
            "letter", parts[0].text, parts[0].token, (), parts[0].sub, None, parts[0].spelling
        )
        return node("not", event(reader, (named,)))
    plain = parts[0].text.removesuffix("bar")
    if len(parts) == 1 and plain != parts[0].text and plain in reader.unbound and not parts[0].sup:
        reader.remarks.add("a bar over an event for its complement")
        spelling = re.sub(r"^\\bar\{(.*)\}$", r"\1", parts[0].spelling)
        return node("not", event(reader, (replace(parts[0], text=plain, spelling=spelling),)))
    if len(parts) > 2 or (len(parts) == 2 and not parts[1].is_bracket("(")):
        raise Unread(f"{tex(nodes)} stands where a relation should")
    return event(reader, parts)


def _quantified(reader: "Reader", nodes: Nodes) -> Term:
    r"""An event such as \exists i \le n : X_i > t."""
    ends = [k for k, part in enumerate(nodes) if part.is_sign(":", ",") or _says(part, *_SUCH_THAT)]
    if not ends:
        raise Unread(f"it is unclear where the range ends in {tex(nodes)}")
    head = Node("op", "max", nodes[0].token, sub=nodes[1 : ends[0]])
    body = nodes[ends[0] + 1 :]
    try:
        return _for_a_range(reader, nodes[0].text, head, body)
    except Unread:
        signs = [part for part in body if part.kind == "relation"]
        is_plain = not any(part.kind in ("logic", "text") or part.is_sign(",") for part in body)
        if not (len(signs) == 1 and signs[0].text in _OPPOSITES and is_plain):
            raise
    # The event that all are at most 1 is named by its opposite, that one is above 1.
    sign = replace(signs[0], spelling=_SPELLINGS[signs[0].text])
    if nodes[0].text == "forall":
        sign = replace(sign, spelling=_SPELLINGS[_OPPOSITES[sign.text]])
    lead = replace(nodes[0], text="exists", spelling=r"\exists")
    colon = Node("sign", ":", lead.token)
    some = event(
        reader, (lead, *nodes[1 : ends[0]], colon, *(sign if p is signs[0] else p for p in body))
    )
    return some if nodes[0].text == "exists" else node("not", some)


def _for_a_range(reader: "Reader", quantifier: str, head: Node, body: Nodes) -> Term:
    [each, *others] = ranges.span(reader, head, body).ranges
    low, high = each.limits
    is_open = each.value is not each.counter or high.value in reader.findings.opaque
    if others or (is_open and str(high.value).strip('"|') not in reader.counted):
        raise Unread(f"{tex(head.sub or ())} may range over an infinite set")
    with reader.binding(each.letter, each.value):
        return node(quantifier, formula(reader, body, events=True), each.counter, low, high)


def event(reader: "Reader", nodes: Nodes) -> Term:
    """An event that we know only by name, through a variable that is not 0 just on it."""
    if not reader.setting.opaque:
        raise Unread(f"the event {tex(nodes)} is not given by a relation")
    term = reader.opaque((Node("command", "event ", nodes[0].token, (nodes,)),))
    reader.findings.events.update(name for name in term.names if name.startswith('"event'))
    return node("ne", term, 0)


def chain(reader: "Reader", nodes: Nodes, *, lists: bool = False) -> Term:
    """a < b <= c. With ``lists``, also a, b > 0."""
    signs = [part for part in nodes if part.kind == "relation"]
    sides = split(nodes, lambda part: part.kind == "relation")
    links = []
    for k, sign in enumerate(signs):
        for left in _items(reader, sides[k], lists):
            if sign.text == "in" or sign.spelling in (r"\notin", r"\not\in", "∉"):
                is_in = membership(reader, reader.expression(left), solid(sides[k + 1]))
                links.append(is_in if sign.text == "in" else node("not", is_in))
            elif sign.text != "independent" or solid(left):
                rights = _items(reader, sides[k + 1], lists)
                links += [
                    relation(reader, left, sign, right)
                    for right in rights
                    if right or k + 1 == len(signs)
                ]
    return all_of(links)


def _items(reader: "Reader", side: Nodes, lists: bool) -> list[Nodes]:
    return by_commas(grouped(side, reader.choices)) if lists else [side]


def relation(reader: "Reader", left: Nodes, sign: Node, right: Nodes) -> Term:
    if sign.spelling in _UP_TO_A_CONSTANT and reader.setting.opaque and not sign.has_scripts:
        constant = node("abs", reader.hidden_constant(r"\lesssim", sign))
        first, second = reader.expression(left), reader.expression(right)
        sides = {"le": (first, constant * second), "ge": (constant * first, second)}
        return all_of(node(op, *sides[op]) for op in _UP_TO_A_CONSTANT[sign.spelling])
    if sign.text == "order" and (ordered := linear.semidefinite(reader, left, sign, right)):
        return ordered
    if sign.spelling in (r"\approx", "≈") and _TO_ITS_DIGITS.fullmatch(tex(right)):
        value = reader.expression(left)
        if (value.args or not value.names) and value.is_real and reader.setting.opaque:
            reader.remarks.add(rf"{sign.spelling} to mean within one unit of the last digit")
            reader.hedges.add(f"{sign.spelling} may allow a larger error")
            unit = Fraction(1, 10 ** len(tex(right).partition(".")[2]))
            return node("le", node("abs", value - reader.expression(right)), unit)
    if (
        sign.text == "eq"
        and not sign.has_scripts
        and (same := same_minimisers(reader, left, right))
    ):
        return same
    if sign.text == "eq" and not sign.has_scripts and (same := grids.equation(reader, left, right)):
        return same
    if sign.text == "rough":
        raise OutOfScope(f"{sign.spelling} hides a constant or an error")
    if sign.text == "independent":
        return fact("independent", reader.expression(left), reader.expression(right))
    op = "eq" if sign.text in ("defines", "defined") else sign.text
    if op not in RELATIONS:
        raise OutOfScope(f"{sign.spelling} does not compare real numbers")
    if sign.has_scripts:
        raise OutOfScope(f"{tex([sign])} is not the usual relation")
    if not reader.setting.opaque:
        refuse_orders((*left, sign, *right))
    return node(op, reader.expression(left), reader.expression(right))


def membership(reader: "Reader", term: Term, members: Nodes) -> Term:
    if found := _NUMBER_SETS.fullmatch(tex(members).replace(" ", "")):
        kind, mark = found.groups()
        facts = [] if kind == "R" else [fact("integer", term)]
        if mark and mark.startswith(r"\ge"):
            facts.append(node("ge", term, int(mark[3:])))
        elif mark in ("++", ">0") or (mark and mark in "*+" and kind == "N"):
            facts.append(node("gt", term, 0))
        elif mark == "*":
            facts.append(node("ne", term, 0))
        elif mark or kind == "N":  # where conventions differ on 0, the weaker one
            facts.append(node("ge", term, 0))
        return all_of(facts)
    if len(members) != 1 or members[0].kind != "bracket" or members[0].has_scripts:
        raise Unread(f"the set {tex(members)} is not an interval or a list of numbers")
    bracket = members[0]
    items = [solid(item) for item in by_commas(bracket.inside)]
    texts = [tex(item) for item in items]
    if bracket.text == r"\{" and len(items) == 1 and items[0][1:] and items[0][0].is_sign(r"\pm"):
        size = reader.expression(items[0][1:])
        return any_of([node("eq", term, size), node("eq", term, -size)])
    if bracket.text == r"\{" and r"\dots" not in texts:
        return any_of(node("eq", term, reader.expression(item)) for item in items)
    if bracket.text == "[" and len(items) == 1:
        return all_of(
            [
                fact("integer", term),
                node("le", 1, term),
                node("le", term, reader.expression(items[0])),
            ]
        )
    counted = bracket.text == r"\{" and _counts_by_one(texts)
    if not counted and (
        len(items) != 2 or bracket.text not in "([" or bracket.spelling not in ")]"
    ):
        raise Unread(f"the set {tex(members)} is not an interval or a list of numbers")
    facts = [fact("integer", term)] if counted else []
    if texts[0] != r"-\infty":
        facts.append(node("lt" if bracket.text == "(" else "le", reader.expression(items[0]), term))
    if texts[-1] not in (r"\infty", r"+\infty", r"\dots"):
        upper = reader.expression(items[-1])
        facts.append(node("lt" if bracket.spelling == ")" else "le", term, upper))
    return all_of(facts)


def _counts_by_one(items: list[str]) -> bool:
    """Whether a list with dots is like 1, ..., n or like 2, 3, ..."""
    if r"\dots" not in items[-2:]:
        return False
    first = items[: items.index(r"\dots")]
    if not first or not all(re.fullmatch(r"\d{1,9}", item) for item in first):
        return False
    return all(int(after) == int(before) + 1 for before, after in pairwise(first))


def cases(reader: "Reader", environment: Node) -> Term:
    """Where no case applies, the value is opaque. So is any other environment."""
    if "matrix" in environment.text or environment.text == "array":
        if not reader.setting.opaque:
            raise OutOfScope(f"the {environment.text} is not a number")
        return marks.marked(marks.IS_ARRAY, reader.opaque((environment.bare,)))
    try:
        return _by_cases(reader, environment)
    except Unread:
        if not reader.setting.opaque:
            raise
        return reader.opaque((environment.bare,))


def _by_cases(reader: "Reader", environment: Node) -> Term:
    rows = [row for row in split(environment.inside, lambda part: part.kind == "row") if solid(row)]
    cells = [[_cell(cell) for cell in split(row, lambda part: part.kind == "tab")] for row in rows]
    if environment.text not in ("cases", "dcases") or {len(row) for row in cells} != {2}:
        raise Unread(f"the {environment.text} is not a list of values with their conditions")
    if _OTHERWISE.fullmatch(tex(cells[-1][1])):
        term = reader.expression(cells.pop()[0])
    else:
        term = reader.opaque((environment.bare,))
    for value, condition in reversed(cells):
        if condition and re.match(r"(if|for|when)( \$[^$]*\$)?[,.]?$", condition[0].text):
            condition = (*sum(condition[0].parts, ()), *condition[1:])
        term = node("if", formula(reader, condition), reader.expression(value), term)
    return term


def _cell(nodes: Nodes) -> Nodes:
    nodes = solid(nodes)
    return nodes[:-1] if nodes and nodes[-1].is_sign(",", ".", ";") else nodes
