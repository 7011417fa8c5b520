"""What the subscript of a sum or a supremum ranges over."""

import re
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TYPE_CHECKING

from symbounds.kernel.terms import ONE, OO, Term, fact, literal, node, var
from symbounds.syntax.latex.read import calculus
from symbounds.syntax.latex.read.bound import fellow_indices
from symbounds.syntax.latex.read.clauses import (
    clauses,
    is_a_number,
    is_letter,
    is_such_that,
    joined,
    sides_of,
    with_exclusions,
    with_shared_limits,
)
from symbounds.syntax.latex.read.grouping import grouped
from symbounds.syntax.latex.read.marks import entry
from symbounds.syntax.latex.read.names import is_iterate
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
_COUNTABLE = re.compile(r"\\mathbb\{[NZ]\}(\^[a-z2-9])?")
_INDICES = frozenset("ijk")
_LABELS = frozenset("abelstuv") | {"ell", "tau"}
_CONTINUOUS = re.compile(r"\\mathbb|\\in[\[(][^\]]*,|\\\|")
_SUBSETS = (r"\subset", r"\subseteq", r"\subsetneq")
_ORDER = {"le", "lt", "ge", "gt"}


@dataclass(frozen=True)
class Range:
    letter: str
    value: Term  # what the letter stands for: the counter, or a member of a set
    counter: Term
    limits: Limits
    condition: Nodes = ()  # what each member of the set meets
    is_present: Term | None = None  # where the sets are rows of one length, which places count
    rides_along: bool = False  # it has the counter of the range before it


@dataclass
class Span:
    ranges: list[Range] = field(default_factory=list)
    guard: Nodes = ()  # the terms of a sum where this fails are left out


def _counting(letter: str, limits: Limits) -> Range:
    return Range(letter, var(letter), var(letter), limits)


def span(reader: "Reader", head: Node, body: Nodes) -> Span:
    """Raises ``Unread`` if the subscript is none that we know."""
    script = grouped(head.sub or (), reader.choices, is_list=True)
    main, *guard = split(script, is_such_that)
    is_sum = head.text in ("sum", "prod")
    if guard[1:] or not main or not all(guard):
        raise Unread(f"cannot tell what {tex([head])} ranges over")
    if guard and not is_sum and is_letter(sides_of(main)[0][0]):
        found = Span([_members(reader, main[0].text, tex(script), script, _both(main, guard[0]))])
    else:
        found = _by_clauses(reader, head, main, body)
        found.guard = joined([found.guard, *guard])
    bound = [each.letter for each in found.ranges]
    may_shadow = sides_of(clauses(main)[0])[1] == ["eq"]  # i \ne j may count j where i is taken
    is_new = len(set(bound)) == len(bound) and (may_shadow or reader.bound.keys().isdisjoint(bound))
    if found.guard and not is_sum and len(bound) == 1:
        condition = _both(clauses(main)[0], found.guard)
        found = Span([_members(reader, bound[0], tex(script), script, condition)])
    if not (bound and is_new) or (found.guard and not is_sum):
        raise Unread(f"cannot tell what {tex([head])} ranges over")
    beside = {p.text for p in walk((*body, *found.guard)) if is_iterate(p, reader.loose)}
    for k, each in enumerate(found.ranges):
        if each.value is not each.counter:
            if _is_a_label(reader, head, each.letter):
                reader.labels.add(each.value)
        elif each.letter + "_" in reader.loose or each.letter in beside:  # a is not that of a_t
            counter = var(each.letter + "_count")
            found.ranges[k] = replace(each, value=counter, counter=counter)
    return found


def _is_a_label(reader: "Reader", head: Node, letter: str) -> bool:
    """Whether the members may be numbered, so that x_j is an entry of the sequence x."""
    plain, is_sum = letter.removesuffix("Prime"), head.text in ("sum", "prod")
    if plain in _INDICES or (plain == "t" and is_sum):
        return True
    is_point = plain in (*reader.setting.vectors, *reader.setting.matrices)
    if plain not in _LABELS or is_point or _CONTINUOUS.search(tex(head.sub or ())):
        return False
    rest = solid(head.sub or ())[1:]
    has_bounds = any(part.text in _ORDER for part in rest if part.kind == "relation")
    return not (has_bounds or is_a_number(plain, reader.whole))


def _by_clauses(reader: "Reader", head: Node, main: Nodes, body: Nodes) -> Span:
    """A clause on letters that already have a range is a condition."""
    found = Span()
    for clause in with_shared_limits(with_exclusions(clauses(main)), body):
        known = {each.letter for each in found.ranges}
        sides, signs = sides_of(clause)
        named = by_commas(sides[len(signs) == 2])
        new = letters(sum(named, ())) - known if all(map(is_letter, named)) else set()
        is_new = (
            bool(new) and new <= letters(body) and new.isdisjoint((*reader.bound, *reader.loose))
        )
        if known and not is_new and not known.isdisjoint(letters(clause)):
            found.guard = joined([found.guard, clause])
            continue
        if len(clause) > 1 and is_letter(clause[:1]) and _is_in_words(clause[1:]):  # as: k odd
            found.guard, clause = joined([found.guard, clause]), clause[:1]
        own = _tuples(reader, head, clause) or _plain(reader, head, clause, body)
        if own is None or (head.sup and known):
            raise Unread(f"cannot tell what {tex([head])} ranges over")
        found = Span(found.ranges + own.ranges, joined([found.guard, own.guard]))
    return found


def _is_in_words(nodes: Nodes) -> bool:
    return len(nodes) == 1 and nodes[0].kind in ("word", "text")


def _tuples(reader: "Reader", head: Node, script: Nodes) -> Span | None:
    r"""For (u, v) \in E, two sequences of one length; or a condition on v, if u is fixed."""
    sides, signs = sides_of(script)
    listed = sides[0][0] if len(sides[0]) == 1 else None
    if is_bare := not signs and head.text in ("sum", "prod"):  # they need not be all the pairs
        sides, signs = [*sides, *sides], ["in"]
    if signs != ["in"] or head.sup or not (listed and listed.is_bracket("(", r"\{")):
        return None
    items = by_commas(solid(listed.inside))
    if len(items) < 2 or not all(map(is_letter, items)) or listed.has_scripts:
        return None
    own = [item[0].text for item in items]
    free = [letter for letter in own if letter not in (*reader.bound, *reader.loose)]
    if len(free) < len(own):
        if is_bare:
            return None
        is_sum = head.text in ("sum", "prod") and len(free) == 1
        each = _range(reader, head, free[0], [], []) if is_sum else None
        return Span([each], script) if each else None
    if (head.text in ("sum", "prod") and _is_endless(sides[1])) or not sides[1]:
        return None
    name = tex(sides[1])
    if reader.pairs.setdefault(name, tex(sides[0])) != tex(sides[0]):
        reader.hedges.add(f"{name} may have each pair in both orders")
    first = _members(reader, own[0], name, sides[1])
    ranges = []
    for k, letter in enumerate(own):
        place = f"entry {k + 1} of {listed.text}...{listed.spelling} in {name}"
        sequence = reader.symbol(place, letters(sides[1]))
        reader.letters[sequence.value] = letter, False
        value = sequence[first.counter]
        ranges.append(replace(first, letter=letter, value=value, rides_along=k > 0))
    return Span(ranges)


def _is_endless(members: Nodes) -> bool:
    return bool(members) and members[0].text.endswith("bb")


def _both(main: Nodes, guard: Nodes) -> Nodes:
    """All that x > 0 : x < c asks of x."""
    return guard if is_letter(main) else (*main, Node("text", "and", main[0].token), *guard)


def _plain(reader: "Reader", head: Node, script: Nodes, body: Nodes) -> Span | None:
    sides, signs = sides_of(script)
    is_sum = head.text in ("sum", "prod")
    if is_sum and signs in (["le", "lt", "le"], ["le", "le", "le"], ["le", "ne", "le"]):
        if head.sup or not (is_letter(sides[1]) and is_letter(sides[2])):
            return None
        limits = reader.expression(sides[0]), reader.expression(sides[3])
        pair = script[len(sides[0]) + 1 :][:3]
        return Span([_counting(part.text, limits) for part in pair[::2]], pair)
    is_chained = len(signs) == 2 and set(signs) <= {"le", "lt"}
    named = by_commas(sides[is_chained])
    if not all(map(is_letter, named)):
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
    if not all(map(is_letter, sides)):
        return False
    first, second = (side[0].text for side in sides)
    is_free = second in reader.bound or second in reader.loose
    return first + second in ("ij", "jk", "ik", "kl") and second in letters(body) and not is_free


def _range(
    reader: "Reader", head: Node, letter: str, sides: list[Nodes], signs: list[str]
) -> Range | None:
    is_sum = head.text in ("sum", "prod")
    counts = is_sum or bool(re.fullmatch("[ijk]", letter))
    starts_low = bool(signs) and tex(sides[0]) in ("1", "2")  # from 0, it may be a time or a length
    starts_low &= letter not in "st" or not tex(sides[-1] if signs else ()).isdigit()
    counts |= head.text in ("max", "min") and letter in (*"stndlm", "ell") and starts_low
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
    elif signs == ["in"] and head.text == "sum" and tex(sides[1]) == r"\mathbb{N}":
        limits = _least_natural(reader), OO
    elif signs == ["in"] and is_sum and _is_endless(sides[1]):
        if head.text == "sum" and _COUNTABLE.fullmatch(tex(sides[1])):
            each = _members(reader, letter, tex(sides[1]), sides[1])
            reader.hedges.add(f"{tex(sides[1])} was read as any countable set")
            return replace(each, limits=(ONE, OO))
    elif signs == ["in"]:
        member = Node("letter", letter, head.token, spelling=letter)
        condition = (member, Node("relation", "in", head.token, spelling=r"\in"), *sides[1])
        if _SIMPLEX.fullmatch(tex(sides[1])):
            length = Node("bracket", r"\|", head.token, ((member,),), spelling=r"\|")
            one = Node("digit", "1", head.token)
            condition = (replace(length, sub=(one,)), replace(condition[1], text="eq"), one)
            reader.remarks.add(f"{tex(sides[1])} for a simplex")
        return _members(reader, letter, tex(sides[1]), sides[1], condition, is_row=True)
    elif (
        signs == ["other"]
        and len(by_commas(sides[0])) == 1
        and (rest := _named_by_its_sign(reader, head))
    ):
        return _members(reader, letter, tex(rest), rest, is_row=True)
    elif len(signs) == 1 and signs[0] in _ORDER and counts and re.fullmatch("[i-nst]", letter):
        limits = _half_open(reader, head, letter, signs[0], reader.expression(sides[1]))
    if limits is None or (limits[1] is OO and head.text != "sum"):
        return None
    return _counting(letter, limits)


def _least_natural(reader: "Reader") -> Term:
    least = reader.symbol(r"\min\mathbb{N}")
    for known in (fact("integer", least), node("ge", least, 0), node("le", least, 1)):
        reader.findings.note(least, known)
    reader.hedges.add("the natural numbers may start from 0 or from 1")
    return least


def _named_by_its_sign(reader: "Reader", head: Node) -> Nodes:
    r"""The set of v \notin S, of S \subseteq V, or of v \sim u for a u that stands elsewhere."""
    _, *rest = clauses(split(solid(head.sub or ()), is_such_that)[0])[0]
    if len(rest) != 2 or head.text not in ("sum", "prod"):
        return ()
    is_near = rest[0].spelling == r"\sim" and rest[1].text in (*reader.bound, *reader.loose)
    return tuple(rest) if is_near or rest[0].spelling in (r"\notin", *_SUBSETS) else ()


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
    kin = fellow_indices(letter, reader.whole) - {*reader.explicit, *reader.setting.limits}
    if not (given or head.sup) and (first := min({letter, *kin})) != letter:
        reader.remarks.add(f"{letter} to run over what {first} does")
        letter = first
    high = reader.expression(head.sup) if head.sup else reader.symbol(f"last {letter}")
    return reader.symbol(f"first {letter}"), high


def _constrained(reader: "Reader", script: Nodes, body: Nodes) -> Span | None:
    r"""The one variable of \lambda > 0 or \|w\| \le B."""
    sides, signs = sides_of(script)
    if not signs or not set(signs) <= {*_ORDER, "eq", "ne"} or len(signs) > 2:
        return None
    own = sides[len(signs) - 1]
    named = by_commas(own)
    if named[1:] and signs[1:] and all(map(is_letter, named)):  # 0 \le x, y \le 1
        start, end = script[: len(sides[0]) + 1], script[-len(sides[2]) - 1 :]
        spans = [_constrained(reader, (*start, *item, *end), body) for item in named]
        return Span([each.ranges[0] for each in spans if each]) if all(spans) else None
    found = [part for part in walk(own) if part.kind == "letter"]
    others = letters(part.bare for side in sides if side is not own for part in side)
    if len(found) != 1 or found[0].has_scripts or found[0].text in others:
        return None
    if not (others & letters(body)).issubset(reader.loose) or (signs == ["eq"] and is_letter(own)):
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
    sides, signs = sides_of(solid(head.sub or ()))
    if signs != ["in"] or head.sup or not is_letter(sides[0]) or len(sides[1]) != 1:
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
    if len(script) < 3 or script[1].spelling != r"\sim" or not is_letter(script[:1]) or head.sup:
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
    return all(part.kind != "unknown" for part in walk(members))
