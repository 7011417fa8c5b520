"""Sums, products and suprema, and how far their bodies reach."""

import re
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING

from symbounds.kernel.binding import replace as with_parts
from symbounds.kernel.binding import substitute
from symbounds.kernel.terms import ONE, OO, Term, all_of, fact, implies, node, var
from symbounds.syntax.latex.read import calculus, linear, names, ranges
from symbounds.syntax.latex.read.bound import binds, bound_letters, own_letters, variables_of
from symbounds.syntax.latex.read.clauses import clauses, is_letter
from symbounds.syntax.latex.read.marks import entry, has_marks
from symbounds.syntax.latex.read.nodes import (
    AT,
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
from symbounds.syntax.latex.read.probability import kind_of, needs_argument
from symbounds.syntax.latex.read.vertices import vertex
from symbounds.syntax.latex.read.vocabulary import DIFFERENTIALS

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

_OPS = {"sum": "sum", "prod": "product", "sup": "sup", "max": "sup", "inf": "inf", "min": "inf"}
_OF_A_LIST = {"sum": "add", "product": "mul", "sup": "max", "inf": "min"}
_COUNTS = frozenset("dijklmnKMNT")
_PARAMETER = re.compile("alpha|delta|(var)?epsilon|eta|gamma")
_MASS = re.compile(r"([pqw]|\\pi)_(\w|\{[\w,]+\})")
_MAX_REACH = 100
_MAX_BINDERS = 20


def _mentions(nodes: Nodes, head: Node, loose: Collection[str]) -> list[Node]:
    """Where the binder's variables stand. If x is one, x^* is none, nor an x_t that is loose."""
    variables = variables_of(head) - bound_letters(nodes)
    is_bare = not any(letter.has_scripts for letter in own_letters(head))
    return [
        part
        for part in walk(nodes)
        if part.kind == "letter" and part.text in variables
        if not (is_bare and (names.marks(part)[0] == "star" or names.is_iterate(part, loose)))
    ]


def _has_differential(nodes: Nodes) -> bool:
    inner = (part for whole in nodes for part in walk(sum(whole.parts, ())))
    return any(part.text in DIFFERENTIALS for part in (*nodes[:-1], *inner))


def summands(reader: "Reader", nodes: Nodes) -> list[Nodes]:
    """Cut at + and -, but for those that a sum, a supremum or an integral reaches over."""
    cuts = [k for k in range(1, len(nodes)) if nodes[k].is_sign("+", "-")]
    cuts = [0, *(k for k in cuts if nodes[k - 1].ends_operand), len(nodes)]
    pieces = [_with_indices(reader, nodes[start:end]) for start, end in pairwise(cuts)]
    result, k = [], 0
    while k < len(pieces):
        last = _reach(reader, pieces[k : k + _MAX_REACH])
        result.append(sum(pieces[k : k + last + 1], ()))
        k += last + 1
    return result


def _with_indices(reader: "Reader", term: Nodes) -> Nodes:
    r"""A bare \sum is over the i, j or k that its body has in its subscripts."""
    for k, head in enumerate(term):
        if head.kind == "op" and head.text in ("sum", "prod") and not head.has_scripts:
            body = term[k + 1 :]
            below = (p for whole in walk(body) for p in walk(whole.sub or ()) if p.kind == "letter")
            free = {p.text: p.bare for p in below if p.text in "ijk" and p.text not in reader.bound}
            if len(free) == 1 and not any(map(binds, walk(body))) and reader.setting.opaque:
                reader.remarks.add(f"a sum with no subscript to be over {min(free)}")
                return (*term[:k], replace(head, sub=tuple(free.values())), *body)
    return term


def _is_gap(head: Node, pieces: list[Nodes]) -> bool:
    r"""Whether it is like \sum_t f(x_t) - f(x^*), where authors often sum the difference."""
    if head.text != "sum" or not pieces[1:] or pieces[0][-3:-2] != (head,) or len(pieces[1]) != 3:
        return False
    (function, point), (sign, again, other) = pieces[0][-2:], pieces[1]
    return sign.is_sign("-") and again == function and point.text == other.text == "("


def _starts_anew(piece: Nodes, head: Node) -> bool:
    r"""In \sup_h a(h) + \sup_h b(h) - c(h), the last h is not that of the first supremum."""
    return any(binds(part) and part.text == head.text and part.sub == head.sub for part in piece)


def _reach(reader: "Reader", pieces: list[Nodes]) -> int:
    if any(part.is_sign(r"\int") for part in pieces[0]):
        ends = [k for k, piece in enumerate(pieces) if _has_differential(piece)]
        if not ends and len(pieces) > 1:
            raise Unread("it is unclear where an integral ends")
        return ends[0] if ends else 0
    end = pieces[0][-1]
    for bar in (part for piece in pieces[1:] for part in piece if part.is_sign(AT)):
        if calculus.may_reach(bar, pieces[0]):
            raise Unread(f"it is unclear how far back {tex([bar])} reaches")
    if is_function(end) and not end.has_scripts and pieces[1:] and pieces[1][0].is_sign("-"):
        raise Unread(f"{tex([end])} may apply to the negative term after it")
    heads = list(filter(binds, pieces[0]))
    if len(heads) > _MAX_BINDERS:
        raise Unread(f"one term has more than {_MAX_BINDERS} sums or suprema")
    reaches = [0]
    for part in heads:
        anew = (k for k in range(1, len(pieces)) if _starts_anew(pieces[k], part))
        stop = next(anew, len(pieces))
        uses = {k: _mentions(pieces[k], part, reader.loose) for k in range(1, stop)}
        last = max((k for k, found in uses.items() if found), default=0)
        if not last and reader.setting.opaque and _is_gap(part, pieces):
            whole = tex(sum(pieces[:2], ()))
            last = reader.choose(f"it is unclear how far {tex([part])} reaches in {whole}")
        if last <= max(reaches):
            continue
        # A letter that has no meaning outside the binder is inside it.
        is_bare = any(not use.sub and not names.marks(use)[0] for use in uses[last])
        is_repeated = tex(pieces[0]).endswith(tex(pieces[last][1:]))
        is_sure = is_bare and not is_repeated and variables_of(part).isdisjoint(reader.loose)
        doubt = f"it is unclear how far {tex([part])} reaches in {tex(sum(pieces[: last + 1], ()))}"
        if part.text == "sum" or (is_sure and reader.setting.opaque) or not reader.choose(doubt):
            reaches.append(last)
    return max(reaches)


def binder(reader: "Reader", nodes: Nodes, at: int) -> "Factor":
    head, end = nodes[at], len(nodes)
    if at + 1 == end:
        raise Unread(f"{tex([head])} has nothing after it")
    if needs_argument(nodes[-1]):
        raise Unread(f"{tex(nodes[-1:])} has no argument")
    for k in range(at, end) if reader.setting.opaque else ():
        if binds(nodes[k]) and (renamed := _without_primes(nodes[k:])):
            return binder(reader, (*nodes[:k], *renamed), at)
    variables = variables_of(head)
    used = [k + 1 for k in range(at + 1, end) if _mentions(nodes[k : k + 1], head, ())]
    rest = range(used[0] if used else end, end)
    again = [k for k in rest if binds(nodes[k]) and variables_of(nodes[k]) == variables]
    again = [k for k in again if nodes[k - 1].ends_operand or nodes[k - 1].is_sign("*", "/")]
    stop = min(again[:1] + used[-1:], default=end)
    while stop < end and nodes[stop].is_bracket("(") and nodes[stop - 1].kind == "letter":
        stop += 1
    while stop < end and needs_argument(nodes[stop - 1]) and not again:
        stop += 1
    stop -= nodes[stop - 1].is_sign("*", "/")
    whole = not any(part.is_sign("+", "-") for part in nodes[at:end])
    is_open = any(map(binds, nodes[at + 1 : stop])) or linear.is_transposed(nodes[stop - 1])
    whole &= bool(again) or not (is_open and reader.setting.opaque)
    if stop < end and whole and (again or head.text != "sum"):
        doubt = f"it is unclear how far {tex([head])} reaches in {tex(nodes[at:])}"
        end = stop if again or reader.choose(doubt) else end
    body = nodes[at + 1 : end]
    # Nobody takes the supremum of a constant: in \sup_h A, A depends on h without saying so.
    is_implicit = head.text not in ("sum", "prod") and not variables <= _shown(body)
    is_implicit = is_implicit and not _is_plainly_constant(reader, head, body)
    if head.text not in (*_OPS, "lim"):
        return reader.opaque(nodes[at:end]), end
    try:
        if not (reader.setting.opaque and (is_implicit or _is_by_rows(head, body))):
            read = calculus.limit if head.text == "lim" else _ranged
            return read(reader, head, body), end
    except Unread:
        if not reader.setting.opaque:
            raise
    with suppress(Unread):
        return _over_any_set(reader, head, body, is_implicit), end
    return reader.opaque(nodes[at:end]), end


def _is_by_rows(head: Node, body: Nodes) -> bool:
    is_extreme = head.text in _OPS and head.text not in ("sum", "prod")
    return is_extreme and bool((variables_of(head) - letters(body)) & _shown(body))


def _shown(body: Nodes) -> set[str]:
    """Its letters, and the U whose rows or entries u_j it has."""
    rows = (p.text for p in walk(body) if p.kind == "letter" and p.sub and len(p.text) == 1)
    return letters(body) | {letter.upper() for letter in rows}


def _is_plainly_constant(reader: "Reader", head: Node, body: Nodes) -> bool:
    r"""As \max_i |\alpha|, or a supremum over the ball around g of what depends on g alone."""
    used = letters(body)
    if used & letters(head.sub or ()) & reader.bound.keys():
        return all(name.islower() for name in used) and used.isdisjoint(variables_of(head))
    return variables_of(head) <= set("ijk") and all(map(_PARAMETER.fullmatch, used))


def _without_primes(term: Nodes) -> Nodes | None:
    r"""The u' of \sup_{u'} becomes a letter of its own, as the u of \sup_u is."""
    own = own_letters(term[0])
    if len(own) != 1 or own[0].sub or names.marks(own[0]) != ("prime", ()):
        return None
    [variable] = own
    if tex(solid(term[0].sub or ())[:1]) != tex(own):
        return None

    def renamed(part: Node) -> Node:
        if part.kind == "letter" and part.text == variable.text:
            suffix, power = names.marks(part)
            if suffix == "prime":
                spelling = tex([variable])
                part = replace(part, text=part.text + "Prime", spelling=spelling, sup=power or None)
        below, above = (script and tuple(map(renamed, script)) for script in (part.sub, part.sup))
        parts = tuple(tuple(map(renamed, inner)) for inner in part.parts)
        return replace(part, parts=parts, sub=below, sup=above)

    return tuple(map(renamed, term))


def _over_any_set(reader: "Reader", head: Node, body: Nodes, is_implicit: bool) -> Term:
    r"""As \max_{x \sim x'}: each letter that may change with the member has a value for each."""
    script, taken = solid(head.sub or ()), {*reader.bound, *reader.varying}
    members, *sets = split(script, lambda part: part.text == "in")
    name, own = (
        tex(script),
        letters(members if len(sets) == 1 and not _goes_on(sets[0]) else script),
    )
    is_sum = head.text in ("sum", "prod")
    is_endless = is_sum and (r"\mathbb" in name or r"\infty" in name or not _names_a_set(script))
    is_known = ranges.is_spelled_out(script)
    if head.text not in _OPS or head.sup or is_endless or not (own and is_known):
        raise Unread(f"cannot tell what {tex([head])} ranges over")
    if letters(script) & taken:
        raise Unread(f"cannot tell what {tex([head])} ranges over")
    main, *guard = split(script, lambda part: part.is_sign(":", r"\mid"))
    if len(guard) == 1 and all(map(is_letter, by_commas(main))):
        own = letters(main)  # the other letters of its condition are fixed
    own |= {letter.lower() for letter in variables_of(head) & _shown(body) - letters(body)}
    limits = letters(p for inner in walk(body) if binds(inner) for p in inner.sup or ())
    limits |= {name for name in reader.loose if _PARAMETER.fullmatch(name)}
    others = letters(body) - limits - taken - _COUNTS - {"e", "pi"} if is_implicit else set()
    if not any(kind_of(part) for part in walk(body)):  # a mean around it is taken over these
        others -= letters(reader.measure or ())
    counter, size = var(f'"each {name}"'), reader.symbol(f"|{name}|", letters(script))
    with reader.varied(own | others, counter):
        term = reader.expression(body)
        if counter not in term.free:
            raise Unread(f"nothing changes with the members of {name}")
        if len(guard) == 1 and not (taken or is_sum) and own <= letters(script) | letters(body):
            with suppress(Unread):
                met = _for_each_row(reader, guard[0], body)
                reader.notes.append((size, node("forall", met, counter, ONE, size)))
    reader.findings.finite[size] = name
    if not is_sum:
        reader.findings.note(size, node("le", ONE, size))
    return node(_OPS[head.text], term, counter, ONE, size)


def _for_each_row(reader: "Reader", condition: Nodes, body: Nodes) -> Term:
    r"""The j of \|u_j\| \le B stands for each index, if the body counts with it too."""
    if len([part for part in condition if part.kind == "relation"]) != 1:
        raise Unread(f"{tex(condition)} is not one condition")
    below = letters(p for part in walk(condition) for p in part.sub or ()) & set("ijk")
    if len(below) != 1 or not below <= bound_letters(body):
        return reader.formula(condition)
    with reader.binding(min(below), index := var(min(below))):
        return node("forall", implies(fact("integer", index), reader.formula(condition)), index)


def _goes_on(members: Nodes) -> bool:
    """Whether more than a set follows the sign of membership."""
    return any(part.kind in ("relation", "text") or part.is_sign(",", ":") for part in members)


def _names_a_set(script: Nodes) -> bool:
    return any(part.text == "in" or part.spelling == r"\sim" for part in script)


def _ranged(reader: "Reader", head: Node, body: Nodes) -> Term:
    op = _OPS[head.text]
    if op == "sum" and (found := re.fullmatch(r"([a-z])\\in\\mathbb\{Z\}", tex(head.sub or ()))):
        with reader.binding(found[1], index := var(found[1])):
            term = reader.expression(body)
        return node("series", term, index, 0) + node(
            "series", substitute(term, {index: -index}), index, 1
        )
    if listed := ranges.listed_values(reader, head):
        letter, values = listed
        with reader.binding(letter, var(letter)):
            term = reader.expression(body)
        return Term(_OF_A_LIST[op], [substitute(term, {var(letter): value}) for value in values])
    span = ranges.span(reader, head, body)
    with ExitStack() as stack:
        for each in span.ranges:
            stack.enter_context(reader.binding(each.letter, each.value))
        term = reader.expression(body)
        if span.guard and op == "sum" and _MASS.fullmatch(tex(body)):
            reader.hedges.add(f"the {tex(body)} may add up to 1")
        if span.guard:
            term = node("if", _guard(reader, span.guard), term, int(op == "product"))
    for each in span.ranges:
        if each.value in reader.labels and each.value in _subscripts(term):
            _note_as_whole(reader, each)
    for each in reversed([each for each in span.ranges if not each.rides_along]):
        low, high = each.limits
        if each.is_present and op == "sum":  # a supremum may list a member twice
            term = node("indicator", each.is_present) * term
        elif each.is_present and op == "product":
            term = node("if", each.is_present, term, 1)
        if high is OO:
            term = node("series", term, each.counter, low)
            continue
        term = node(op, term, each.counter, low, high)
        if high.value in reader.findings.opaque:
            reader.findings.finite[high] = tex(head.sub or ())
            if op in ("sup", "inf"):
                reader.findings.note(high, node("le", low, high))
        if each.condition and not letters(each.condition) & {*reader.bound, *reader.varying}:
            with suppress(Unread):
                met = _condition(reader, each)
                if each.counter in met.free:
                    reader.notes.append((high, node("forall", met, each.counter, low, high)))
                if op in ("sup", "inf") and not (reader.bound or span.ranges[1:]):
                    _note_the_vertex(reader, term, each, met)
    return term


def _subscripts(term: Term) -> set[Term]:
    return {part for own in term.walk() if own.op == "index" for part in own.args[1].walk()}


def _note_as_whole(reader: "Reader", each: ranges.Range) -> None:
    """Members that serve as subscripts are numbered."""
    members, places = entry(each.value)
    indices = [var(name) for name in "kjl"[: len(places)]]
    whole = fact("integer", reduce(Term.__getitem__, indices, members))
    for index in indices:
        whole = node("forall", implies(fact("integer", index), whole), index)
    reader.findings.note(members, whole)
    reader.findings.numberings.add(whole)


def _guard(reader: "Reader", guard: Nodes) -> Term:
    """A clause that cannot be read holds or fails by the letters in it."""
    parts = []
    for clause in clauses(guard):
        try:
            parts.append(reader.formula(clause))
        except Unread:
            whole = Node("command", "is ", clause[0].token, (clause,))
            parts.append(node("ne", reader.opaque((whole,)), 0))
    return all_of(parts)


def _condition(reader: "Reader", each: ranges.Range) -> Term:
    r"""The B_w of \|w\| \le B_w is a constant, and no function of w."""
    *member, bound = each.condition
    is_labelled = bound.kind == "letter" and tex(bound.sub or ()) == each.letter
    if is_labelled and bound.text.isupper() and member[-1].text in ("le", "lt"):
        with reader.binding(each.letter, each.value):
            size = reader.expression(tuple(member[:-1]))
        return node(member[-1].text, size, reader.letter(bound))
    with reader.binding(each.letter, each.value):
        return reader.formula(each.condition)


def _note_the_vertex(reader: "Reader", extreme: Term, each: ranges.Range, condition: Term) -> None:
    """An infimum is at most the value at any point that meets its condition."""
    body, size = extreme.args[0], extreme.args[3]
    is_plain = not has_marks(body) and not any(part.reads_law for part in body.walk())
    if found := is_plain and each.letter not in _COUNTS and vertex(body, each.value):
        reader.remarks.add(f"{each.letter} to take real values, and not only whole ones")
        point, divisor = found
        value, met = (with_parts(part, {each.value: point}) for part in (body, condition))
        bound = node("le" if extreme.op == "inf" else "ge", extreme, value)
        reader.notes.append((size, implies(node("ne", divisor, 0), implies(met, bound))))
