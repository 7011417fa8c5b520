"""Sums, products and suprema: their ranges, and how far their bodies reach."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from symbounds.kernel.terms import ONE, Term, node, var
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    Unread,
    by_commas,
    letters,
    solid,
    split,
    tex,
    walk,
)
from symbounds.syntax.latex.read.operators import is_function
from symbounds.syntax.latex.read.probability import needs_argument

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

_OPS = {"sum": "sum", "prod": "product", "sup": "sup", "max": "sup", "inf": "inf", "min": "inf"}
_MAX_REACH = 100
_MAX_BINDERS = 20
Range = tuple[Term, Term, Term]  # what the letter stands for, and the limits of its counter


def binds(part: Node) -> bool:
    if part.kind != "op" or part.text not in words.BINDERS:
        return False
    return part.sub is not None or part.text not in ("max", "min")


def _variables(part: Node) -> set[str]:
    """The letters that a binder may bind: all but those of its limits."""
    script = solid(part.sub or ())
    sides = split(script, lambda piece: piece.kind == "relation")
    if len(sides) == 3 and not any(piece.is_sign(",") for piece in script):
        return letters(sides[1])
    return letters(item[0].bare for item in by_commas(script) if item)


def _mentions(nodes: Nodes, variables: set[str]) -> bool:
    rebound = {name for part in walk(nodes) if binds(part) for name in _variables(part)}
    return not (variables - rebound).isdisjoint(letters(nodes))


def _has_differential(nodes: Nodes) -> bool:
    return any(part.text in ("d", "drm") for part in nodes[:-1]) or any(
        part.text in ("d", "drm") for whole in nodes for part in walk(sum(whole.parts, ()))
    )


def summands(reader: "Reader", nodes: Nodes) -> list[Nodes]:
    """Cut at + and -, but for those that a sum, a supremum or an integral reaches over."""
    cuts = [k for k in range(1, len(nodes)) if nodes[k].is_sign("+", "-")]
    cuts = [0, *(k for k in cuts if nodes[k - 1].ends_operand), len(nodes)]
    pieces = [nodes[start:end] for start, end in pairwise(cuts)]
    result, k = [], 0
    while k < len(pieces):
        last = _reach(reader, pieces[k : k + _MAX_REACH])
        result.append(nodes[cuts[k] : cuts[k + last + 1]])
        k += last + 1
    return result


def _reach(reader: "Reader", pieces: list[Nodes]) -> int:
    if any(part.is_sign(r"\int") for part in pieces[0]):
        ends = [k for k, piece in enumerate(pieces) if _has_differential(piece)]
        if not ends and len(pieces) > 1:
            raise Unread("it is unclear where an integral ends")
        return ends[0] if ends else 0
    end = pieces[0][-1]
    if is_function(end) and not end.has_scripts and pieces[1:] and pieces[1][0].is_sign("-"):
        raise Unread(f"{tex([end])} may apply to the negative term after it")
    heads = list(filter(binds, pieces[0]))
    if len(heads) > _MAX_BINDERS:
        raise Unread(f"one term has more than {_MAX_BINDERS} sums or suprema")
    for part in heads:
        variables = _variables(part)
        last = max((k for k in range(1, len(pieces)) if _mentions(pieces[k], variables)), default=0)
        doubt = f"it is unclear how far {tex([part])} reaches in {tex(sum(pieces[: last + 1], ()))}"
        if last and (part.text == "sum" or not reader.choose(doubt)):
            return last
    return 0


def binder(reader: "Reader", nodes: Nodes, at: int) -> "Factor":
    head, end = nodes[at], len(nodes)
    if at + 1 == end:
        raise Unread(f"{tex([head])} has nothing after it")
    if needs_argument(nodes[-1]):
        raise Unread(f"{tex(nodes[-1:])} has no argument")
    variables = _variables(head)
    used = [k + 1 for k in range(at + 1, end) if _mentions(nodes[k : k + 1], variables)]
    rest = range(used[0] if used else end, end)
    again = [k for k in rest if binds(nodes[k]) and _variables(nodes[k]) == variables]
    again = [k for k in again if nodes[k - 1].ends_operand or nodes[k - 1].is_sign("*", "/")]
    stop = min(again[:1] + used[-1:], default=end)
    while stop < end and nodes[stop].is_bracket("(") and nodes[stop - 1].kind == "letter":
        stop += 1
    stop -= nodes[stop - 1].is_sign("*", "/")
    whole = not any(part.is_sign("+", "-") for part in nodes[at:end])
    if stop < end and whole and (again or head.text != "sum"):
        doubt = f"it is unclear how far {tex([head])} reaches in {tex(nodes[at:])}"
        end = stop if again or reader.choose(doubt) else end
    found = _range(reader, head) if head.text in _OPS else None
    # Nobody takes the supremum of a constant: in \sup_h A, A depends on h without saying so.
    is_implicit = found and _OPS[head.text] in ("sup", "inf") and reader.setting.opaque
    if found is None or (is_implicit and variables.isdisjoint(letters(nodes[at + 1 : end]))):
        return reader.opaque(nodes[at:end]), end
    letter, (value, low, high) = found
    try:
        with reader.binding(letter, value):
            body = reader.expression(nodes[at + 1 : end])
    except Unread:
        if not reader.setting.opaque or _is_broken(nodes[at + 1 : end]):
            raise
        return reader.opaque(nodes[at:end]), end
    term = Term(_OPS[head.text], (body, var(letter), low, high))
    if high.value in reader.findings.opaque:
        reader.findings.finite[high] = tex(head.sub or ())
        if term.op in ("sup", "inf"):
            reader.findings.note(high, node("le", low, high))
    return term, end


def _is_broken(nodes: Nodes) -> bool:
    """An unknown command may be a relation or an operator, so no opaque term may swallow it."""
    return any(part.kind in ("unknown", "sign", "text") for part in nodes)


def _is_letter(nodes: Nodes) -> bool:
    return len(nodes) == 1 and nodes[0].kind == "letter" and not nodes[0].has_scripts


def _range(reader: "Reader", head: Node) -> tuple[str, Range] | None:
    script = solid(head.sub or ())
    signs = [part.text for part in script if part.kind == "relation"]
    sides = split(script, lambda part: part.kind == "relation")
    chained = len(signs) == 2 and set(signs) <= {"le", "lt"}
    if not _is_letter(sides[chained]) or any(p.is_sign(r"\infty") for p in walk([head])):
        return None
    letter = sides[chained][0].text
    counts = head.text in ("sum", "prod") or bool(re.fullmatch("[ijk]", letter))
    if letter in reader.bound:
        return None
    try:
        if signs == ["eq"] and head.sup:
            limits = reader.expression(sides[1]), reader.expression(head.sup)
        elif head.sup:
            return None
        elif chained and counts:
            low, high = reader.expression(sides[0]), reader.expression(sides[2])
            limits = low + 1 if signs[0] == "lt" else low, high - 1 if signs[1] == "lt" else high
        elif signs in (["eq"], ["in"]) and (listed := listed_range(reader, sides[1])):
            limits = listed
        elif not signs and counts and len(letter) == 1:
            limits = reader.symbol(f"first {letter}"), reader.symbol(f"last {letter}")
        elif not signs or signs == ["in"]:
            return _members(reader, letter, sides[1] if signs else ())
        else:
            return None
    except Unread:
        return None
    return letter, (var(letter), *limits)


def listed_range(reader: "Reader", nodes: Nodes) -> tuple[Term, Term] | None:
    """The limits of [n], of \\{1, \\dots, n\\} and of 1, \\dots, n."""
    if len(nodes) == 1 and nodes[0].is_bracket("[", r"\{") and not nodes[0].has_scripts:
        inside = solid(nodes[0].inside)
        if nodes[0].text == "[":
            return (ONE, reader.expression(inside)) if len(by_commas(inside)) == 1 else None
        nodes = inside
    items = [item for item in by_commas(nodes) if item]
    texts = [tex(item) for item in items]
    counted_on = len(items) == 4 and texts[:2] in (["0", "1"], ["1", "2"])
    if (len(items) == 3 or counted_on) and texts[-2] == r"\dots":
        return reader.expression(items[0]), reader.expression(items[-1])
    return None


def _members(reader: "Reader", letter: str, members: Nodes) -> tuple[str, Range] | None:
    """A named set, as the finite sequence of its members."""
    is_named = len(members) == 1 and members[0].kind == "letter"
    if members and not (is_named and letters(members).isdisjoint(reader.bound)):
        return None
    if members and members[0].text.endswith("bb"):
        return None
    name = tex(members) or f"range of {letter}"
    mentions = letters(members)
    member = reader.symbol(name, mentions)[var(letter)]
    return letter, (member, ONE, reader.symbol(f"|{name}|", mentions))
