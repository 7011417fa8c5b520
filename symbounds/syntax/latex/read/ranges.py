"""What the subscript of a sum or a supremum ranges over."""

import re
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TYPE_CHECKING

from symbounds.kernel.terms import ONE, OO, Term, literal, node, var
from symbounds.syntax.latex.read import calculus
from symbounds.syntax.latex.read.grouping import grouped
from symbounds.syntax.latex.read.marks import entry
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

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Reader

Limits = tuple[Term, Term]
_SIMPLEX = re.compile(r"\\Delta(_[dnKN]|\([dnKN]\))")
_ORDER = {"le", "lt", "ge", "gt"}


@dataclass(frozen=True)
class Range:
    letter: str
    value: Term  # what the letter stands for: the counter, or a member of a set
    counter: Term
    limits: Limits
    condition: Nodes = ()  # what each member of the set meets
    is_present: Term | None = None  # where the sets are rows of one length, which places count


@dataclass
class Span:
    ranges: list[Range] = field(default_factory=list)
    guard: Nodes = ()  # the terms of a sum where this fails are left out


def _is_letter(nodes: Nodes) -> bool:
    return len(nodes) == 1 and nodes[0].kind == "letter" and not nodes[0].has_scripts


def _sides(script: Nodes) -> tuple[list[Nodes], list[str]]:
    signs = [part.text for part in script if part.kind == "relation"]
    return split(script, lambda part: part.kind == "relation"), signs


def _counting(letter: str, limits: Limits) -> Range:
    return Range(letter, var(letter), var(letter), limits)


def span(reader: "Reader", head: Node, body: Nodes) -> Span:
    """Raises ``Unread`` if the subscript is none that we know."""
    script = grouped(head.sub or (), reader.choices, is_list=True)
    main, *guard = split(script, lambda part: part.is_sign(":", r"\mid"))
    is_sum = head.text in ("sum", "prod")
    items = by_commas(main)
    if is_sum and head.sup and len(items) == 2 and not guard and _sides(items[1])[1] == ["ne"]:
        main, guard, items = items[0], items[1:], items[:1]  # as j = 1, j \ne i
    found = None
    if guard and not is_sum and _is_letter(_sides(main)[0][0]):
        found = Span([_members(reader, main[0].text, tex(script), script, _both(main, guard[0]))])
    elif len(items) > 1 and all(_sides(item)[1] for item in items) and not head.sup:
        spans = [_plain(reader, head, item, body) for item in items]
        if all(own and not own.guard for own in spans):
            found = Span([each for own in spans if own for each in own.ranges])
    else:
        found = _plain(reader, head, main, body)
    bound = [each.letter for each in found.ranges] if found else []
    may_shadow = _sides(main)[1] == ["eq"]  # i \ne j may count j where i is taken
    is_new = len(set(bound)) == len(bound) and (may_shadow or reader.bound.keys().isdisjoint(bound))
    if not (found and is_new) or guard[1:] or (guard and (found.guard or not guard[0])):
        raise Unread(f"cannot tell what {tex([head])} ranges over")
    found.guard = guard[0] if guard and is_sum else found.guard
    for k, each in enumerate(found.ranges):
        if each.value is each.counter and each.letter + "_" in reader.loose:  # a is not that of a_t
            counter = var(each.letter + "_count")
            found.ranges[k] = replace(each, value=counter, counter=counter)
    return found


def _both(main: Nodes, guard: Nodes) -> Nodes:
    """All that x > 0 : x < c asks of x."""
    return guard if _is_letter(main) else (*main, Node("text", "and", main[0].token), *guard)


def _plain(reader: "Reader", head: Node, script: Nodes, body: Nodes) -> Span | None:
    sides, signs = _sides(script)
    is_sum = head.text in ("sum", "prod")
    if is_sum and signs in (["le", "lt", "le"], ["le", "le", "le"], ["le", "ne", "le"]):
        if head.sup or not (_is_letter(sides[1]) and _is_letter(sides[2])):
            return None
        limits = reader.expression(sides[0]), reader.expression(sides[3])
        pair = script[len(sides[0]) + 1 :][:3]
        return Span([_counting(part.text, limits) for part in pair[::2]], pair)
    is_chained = len(signs) == 2 and set(signs) <= {"le", "lt"}
    named = by_commas(sides[is_chained])
    if not all(map(_is_letter, named)):
        return None if is_sum or head.sup else _constrained(reader, script, body)
    if is_sum and signs in (["ne"], ["lt"], ["le"]) and _is_pair(reader, sides, body):
        limits = _implied(reader, sides[0][0].text, head)
        return Span([_counting(side[0].text, limits) for side in sides], script)
    if is_sum and signs == ["ne"] and len(named) == 1:
        return Span([_counting(script[0].text, _implied(reader, script[0].text, head))], script)
    ranges = [_range(reader, head, item[0].text, sides, signs) for item in named]
    if all(ranges):
        return Span(list(filter(None, ranges)))
    return None if is_sum or head.sup else _constrained(reader, script, body)


def _is_pair(reader: "Reader", sides: list[Nodes], body: Nodes) -> bool:
    r"""Whether both letters of i \ne j count, and not the first alone."""
    if not all(map(_is_letter, sides)):
        return False
    first, second = (side[0].text for side in sides)
    is_free = second in reader.bound or second in reader.loose
    return first + second in ("ij", "jk", "ik", "kl") and second in letters(body) and not is_free


def _range(
    reader: "Reader", head: Node, letter: str, sides: list[Nodes], signs: list[str]
) -> Range | None:
    is_sum = head.text in ("sum", "prod")
    counts = is_sum or bool(re.fullmatch("[ijk]", letter))
    counts |= head.text in ("max", "min") and letter in "stn" and tex(sides[0]) == "1"
    limits: Limits | None = None
    if signs == ["eq"] and head.sup:
        limits = reader.expression(sides[1]), calculus.end_point(reader, head.sup)
    elif head.sup:
        limits = None if signs else _implied(reader, letter, head)
    elif len(signs) == 2 and set(signs) <= {"le", "lt"} and counts:
        low, high = reader.expression(sides[0]), calculus.end_point(reader, sides[2])
        high = high - 1 if signs[1] == "lt" and high is not OO else high
        limits = low + 1 if signs[0] == "lt" else low, high
    elif signs in (["eq"], ["in"]) and (listed := listed_range(reader, sides[1])):
        limits = listed
    elif signs == ["in"] and is_sum and letter in "ijkst" and (ends := _interval(sides[1])):
        limits = reader.expression(ends[0]), reader.expression(ends[1])
    elif signs == ["eq"] and is_sum and not any(part.is_sign(",") for part in sides[1]):
        limits = reader.expression(sides[1]), _implied(reader, letter, head)[1]
    elif not signs and counts and len(letter) == 1 and letter not in "xyzwuvfgh":
        limits = _implied(reader, letter, head)
    elif not signs:
        return _members(reader, letter, f"range of {letter.removesuffix('Prime')}", ())
    elif signs == ["in"] and not (is_sum and sides[1] and sides[1][0].text.endswith("bb")):
        member = Node("letter", letter, head.token, spelling=letter)
        condition = (member, Node("relation", "in", head.token, spelling=r"\in"), *sides[1])
        if _SIMPLEX.fullmatch(tex(sides[1])):
            length = Node("bracket", r"\|", head.token, ((member,),), spelling=r"\|")
            one = Node("digit", "1", head.token)
            condition = (replace(length, sub=(one,)), replace(condition[1], text="eq"), one)
            reader.remarks.add(f"{tex(sides[1])} for a simplex")
        return _members(reader, letter, tex(sides[1]), sides[1], condition, is_row=True)
    elif signs == ["other"] and is_sum and (rest := _named_by_its_sign(reader, head)):
        return _members(reader, letter, tex(rest), rest, is_row=True)
    elif len(signs) == 1 and signs[0] in _ORDER and counts and re.fullmatch("[i-nst]", letter):
        limits = _half_open(reader, head, letter, signs[0], reader.expression(sides[1]))
    if limits is None or (limits[1] is OO and head.text != "sum"):
        return None
    return _counting(letter, limits)


def _named_by_its_sign(reader: "Reader", head: Node) -> Nodes:
    r"""The set of v \notin S, or that of v \sim u for a u that the formula has elsewhere."""
    _, *rest = solid(head.sub or ())
    if len(rest) != 2:
        return ()
    is_near = rest[0].spelling == r"\sim" and rest[1].text in (*reader.bound, *reader.loose)
    return tuple(rest) if is_near or rest[0].spelling == r"\notin" else ()


def _interval(nodes: Nodes) -> list[Nodes] | None:
    is_closed = len(nodes) == 1 and nodes[0].is_bracket("[") and nodes[0].spelling == "]"
    ends = by_commas(nodes[0].inside) if is_closed and not nodes[0].has_scripts else []
    return ends if len(ends) == 2 else None


def _half_open(reader: "Reader", head: Node, letter: str, sign: str, end: Term) -> Limits:
    if sign in ("le", "lt"):
        return _implied(reader, letter, head)[0], end - 1 if sign == "lt" else end
    high = OO if literal(end) is not None else _implied(reader, letter, head)[1]
    return end + 1 if sign == "gt" else end, high


def _implied(reader: "Reader", letter: str, head: Node) -> Limits:
    """The limits that another sum of the formula gives this letter, or else unknown ones."""
    given = {(part.sub, part.sup) for part in reader.explicit.get(letter, ())}
    if len(given) == 1 and not head.sup:
        [(below, above)] = given
        start = solid(below or ())[2:]
        if above and tex(above) != r"\infty" and letters((*start, *above)) <= reader.unbound:
            reader.remarks.add(f"{letter} to run from {tex(start)} to {tex(above)} in each sum")
            return reader.expression(start), reader.expression(above)
    if not given and (last := reader.setting.limits.get(letter)):
        if head.sup and tex(head.sup) == last:
            return ONE, reader.expression(head.sup)
        if not head.sup and last not in (*reader.bound, *reader.varying):
            reader.remarks.add(f"{letter} to run from 1 to {last}, as in the other sums")
            return ONE, var(last)
    others = [part for sums in reader.explicit.values() for part in sums]
    if head.sup and {(tex(p.sub or ())[1:], p.sup) for p in others} == {("=1", head.sup)}:
        reader.remarks.add(f"{letter} to run from 1, as the other indices do")
        return ONE, reader.expression(head.sup)
    high = reader.expression(head.sup) if head.sup else reader.symbol(f"last {letter}")
    return reader.symbol(f"first {letter}"), high


def _constrained(reader: "Reader", script: Nodes, body: Nodes) -> Span | None:
    r"""The one variable of \lambda > 0 or \|w\| \le B."""
    sides, signs = _sides(script)
    if not signs or not set(signs) <= {*_ORDER, "eq", "ne"} or len(signs) > 2:
        return None
    own = sides[len(signs) - 1]
    found = [part for part in walk(own) if part.kind == "letter"]
    others = letters(part.bare for side in sides if side is not own for part in side)
    if len(found) != 1 or found[0].has_scripts or found[0].text in others:
        return None
    if not (others & letters(body)).issubset(reader.loose) or (signs == ["eq"] and _is_letter(own)):
        return None
    return Span([_members(reader, found[0].text, tex(script), script, script)])


def listed_range(reader: "Reader", nodes: Nodes) -> Limits | None:
    """The limits of [n], of \\{1, \\dots, n\\} and of 1, \\dots, n."""
    if len(nodes) == 1 and nodes[0].is_bracket("[", r"\{") and not nodes[0].has_scripts:
        inside = solid(nodes[0].inside)
        if nodes[0].text == "[":
            return (ONE, reader.expression(inside)) if len(by_commas(inside)) == 1 else None
        nodes = inside
    items = [item for item in by_commas(nodes) if item]
    texts = [tex(item) for item in items]
    counted_on = len(items) == 4 and texts[:2] in (["0", "1"], ["1", "2"])
    if (len(items) == 3 or counted_on) and texts[-2] == r"\dots" and items[0][0].sub is None:
        return reader.expression(items[0]), reader.expression(items[-1])
    return None


def listed_values(reader: "Reader", head: Node) -> tuple[str, list[Term]] | None:
    r"""The letter and the numbers of r \in \{-1, 1\}."""
    sides, signs = _sides(solid(head.sub or ()))
    if signs != ["in"] or head.sup or not _is_letter(sides[0]) or len(sides[1]) != 1:
        return None
    [members], letter = sides[1], sides[0][0].text
    texts = [tex(item) for item in by_commas(members.inside)] if members.is_bracket(r"\{") else []
    are_numbers = all(re.fullmatch(r"[-+]?\d{1,2}", text) for text in texts)
    if not (are_numbers and 1 < len(texts) < 6) or members.has_scripts or letter in reader.bound:
        return None
    return letter, list(dict.fromkeys(map(reader.expression, by_commas(members.inside))))


def drawn(reader: "Reader", head: Node, body: Nodes) -> tuple[Range, Term] | None:
    r"""For x \sim P: the values of a finite law, and the weight of each."""
    script = solid(head.sub or ())
    if len(script) < 3 or script[1].spelling != r"\sim" or not _is_letter(script[:1]) or head.sup:
        return None
    letter, law = script[0].text, script[2:]
    uses = [part for part in walk(body) if part.kind == "letter" and part.text == letter]
    is_plain = bool(uses) and not any(part.sub for part in uses) and letter.islower()
    is_plain &= not any(part.kind == "relation" or part.is_sign(",") for part in law)
    if (
        not is_plain
        or letter in reader.bound
        or not letters(law).isdisjoint({*reader.bound, *reader.varying})
    ):
        return None
    each = _members(reader, letter, f"values of {tex(law)}", law)
    weights = reader.symbol(f"weights of {tex(law)}", letters(law))
    weight, size = weights[each.counter], each.limits[1]
    reader.findings.finite[size] = tex(script)
    index = var("k")
    reader.findings.note(size, node("ge", size, 1))
    reader.findings.note(size, node("forall", node("ge", weights[index], 0), index, ONE, size))
    reader.findings.note(size, node("eq", node("sum", weights[index], index, ONE, size), 1))
    return each, weight


def _members(
    reader: "Reader",
    letter: str,
    name: str,
    text: Nodes,
    condition: Nodes = (),
    is_row: bool = False,
) -> Range:
    """A set, as the finite sequence of its members.

    With ``is_row``, the sets B(g) for each g are rows of one length, which have spare places.
    """
    mentions = letters(text)
    outer = [value for own, value in reader.bound.items() if own in mentions]
    is_known = mentions.isdisjoint(reader.varying) and is_spelled_out(text)
    if not (name and is_known) or (outer and not is_row):
        raise Unread(f"the set {name} is not among the terms that can be checked")
    name += "".join(f" at {value}" for value in outer).replace('"', "")
    members, counter = reader.symbol(name, mentions), var(f"{letter}_index")
    reader.letters[members.value] = letter.removesuffix("Prime"), False
    size = reader.symbol(f"|{name}|", mentions)
    places = [*(p for value in outer for p in entry(value)[1] or [value]), counter]
    member = reduce(Term.__getitem__, places, members)
    if not outer:
        return Range(letter, member, counter, (ONE, size), condition)
    flag = reduce(Term.__getitem__, places, reader.symbol(f"is in {name}", mentions))
    return Range(letter, member, counter, (ONE, size), condition, node("ne", flag, 0))


def is_spelled_out(members: Nodes) -> bool:
    """An unknown command may hide a letter that the set depends on."""
    unknown = {part.text for part in walk(members) if part.kind == "unknown"}
    return unknown <= {r"\setminus", r"\backslash"}
