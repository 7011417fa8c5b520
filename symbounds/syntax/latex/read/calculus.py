"""Integrals, limits and derivatives."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from symbounds.errors import InputError
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.binding import replace as with_parts
from symbounds.kernel.terms import MINUS_OO, ONE, OO, Term, literal, node, var
from symbounds.syntax.latex.read import marks, names, operators
from symbounds.syntax.latex.read.context import is_opaque
from symbounds.syntax.latex.read.grouping import is_sum
from symbounds.syntax.latex.read.nodes import (
    AT,
    Node,
    Nodes,
    Unread,
    letters,
    runs,
    solid,
    split,
    tex,
    walk,
)
from symbounds.syntax.latex.read.vocabulary import DIFFERENTIALS

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

_INFINITIES = {r"\infty": OO, r"+\infty": OO, r"-\infty": MINUS_OO}
_LINES = {r"\mathbb{R}": (MINUS_OO, OO)}
_VARIABLES = frozenset("stuxyz")
_NO_ENDS = ("+", "-", *"ijkt")  # as in [x]_+^2 and [Ax]_i^2
_MEASURES = re.compile("([PQ]|mu|nu|pi|rho)(bb|hat|tilde|bar)*")
_TENDS = (r"\to", r"\rightarrow", r"\longrightarrow", "→")
_SIDES = {r"\downarrow": "+", r"\searrow": "+", r"\uparrow": "-", r"\nearrow": "-"}


def end_point(reader: "Reader", nodes: Nodes) -> Term:
    return _INFINITIES.get(tex(nodes)) or reader.expression(nodes)


def _is_differential(nodes: Nodes, at: int) -> bool:
    return (
        nodes[at].kind == "letter"
        and nodes[at].text in DIFFERENTIALS
        and nodes[at].sub is None
        and at + 1 < len(nodes)
        and nodes[at + 1].kind == "letter"
        and nodes[at + 1].text not in DIFFERENTIALS
    )


def _differentials(nodes: Nodes, at: int) -> Iterator[int]:
    """Where the differentials stand that may end the integral at ``at``, and no inner one."""
    inner = 0
    for k in range(at + 1, len(nodes)):
        if nodes[k].is_sign(r"\int"):
            inner += 1
        elif _is_differential(nodes, k):
            if inner <= 0:
                yield k
            inner -= 1


def integral(reader: "Reader", nodes: Nodes, at: int) -> "Factor":
    sign, places = nodes[at], list(_differentials(nodes, at))
    upright = [k for k in places if nodes[k].text == "drm"]
    if not places:
        body = _without_numerator(nodes[at + 1 : at + 2]) if at + 2 == len(nodes) else None
        return (
            (integral(reader, (sign, *body), 0)[0], at + 2)
            if body
            else reader.rest_of_term(nodes, at)
        )
    places = upright or places
    stop = places[0]
    is_measure = stop + 2 < len(nodes) and nodes[stop + 2].is_bracket("(")
    is_first = stop == at + 1 and stop + 2 < len(nodes)  # as physicists write it
    if places[1:] or is_measure or is_first:
        return reader.rest_of_term(nodes, at)
    try:
        return _definite(reader, sign, nodes[at + 1 : stop], nodes[stop : stop + 2]), stop + 2
    except Unread:
        if not reader.setting.opaque:
            raise
        return reader.opaque(nodes[at : stop + 2]), stop + 2


def _without_numerator(nodes: Nodes) -> Nodes | None:
    r"""\frac{g\,dx}{h} as \frac{g}{h}\,dx."""
    if nodes[0].text != r"\frac" or nodes[0].has_scripts:
        return None
    top = solid(nodes[0].inside)
    if len(top) < 2 or is_sum(top) or not _is_differential(top, len(top) - 2):
        return None
    above = top[:-2] or (Node("digit", "1", top[0].token),)
    return replace(nodes[0], parts=(above, nodes[0].parts[1])), *top[-2:]


def _definite(reader: "Reader", sign: Node, body: Nodes, differential: Nodes) -> Term:
    d, letter = differential
    if sign.spelling or d.has_scripts or letter.has_scripts:
        raise Unread(f"{tex([sign])} ... {tex(differential)} is no integral over one real variable")
    below = solid(sign.sub or ())
    if sign.sub and sign.sup:
        is_named = len(below) > 2 and below[0].text == letter.text and below[1].text == "eq"
        ends = end_point(reader, below[2:] if is_named else below), end_point(reader, sign.sup)
    elif tex(below) in _LINES and not sign.sup:
        ends = _LINES[tex(below)]
    else:
        raise Unread(f"{tex([sign])} needs both of its limits")
    return node("integral", _over(reader, letter, body) if body else ONE, var(letter.text), *ends)


def _over(reader: "Reader", letter: Node, body: Nodes) -> Term:
    """The body with the letter bound. In a draft, any of its symbols may hide that letter."""
    with reader.binding(letter.text, var(letter.text)):
        term = reader.expression(body)
    if reader.setting.opaque and term.names and letter.text not in letters(body):
        raise Unread(f"{tex(body)} may depend on {tex([letter])}")
    others = sorted(name for name in term.names - {letter.text} if name.isidentifier())
    if others:
        reader.remarks.add(f"{', '.join(others)} not to depend on {letter.text}")
    return term


def evaluated(reader: "Reader", nodes: Nodes) -> Term | None:
    """A product that has a bar, as f(x)|_{x=0} or F(x)|_a^b, or ends as [F(x)]_a^b does."""
    at = next((k for k, part in enumerate(nodes) if part.is_sign(AT)), len(nodes) - 1)
    if not (nodes and reader.setting.opaque):
        return None
    mark, body = nodes[at], nodes[:at]
    if not mark.is_sign(AT):
        # The ends of [x]_1^2 may be a place and a power.
        is_plain = tex(mark.sup or ()) != "2" or tex(mark.sub or ()) == "0"
        if not body and mark.is_bracket("[") and mark.sub and mark.sup and is_plain:
            with suppress(Unread):
                return _between(reader, mark, mark.inside)
        return None
    if nodes[at + 1 :]:
        if not nodes[at + 1].is_sign("*", "/"):  # the bar may be on an operator, as d/dx
            return reader.opaque(nodes)
        whole = Node("bracket", "(", mark.token, (nodes[: at + 1],), spelling=")")
        return reader.product((whole, *nodes[at + 1 :]))
    try:
        return _between(reader, mark, body)
    except Unread:
        return reader.opaque(nodes)


def may_reach(bar: Node, term: Nodes) -> bool:
    """Whether an earlier term of its sum may be under the bar too, and that would matter."""
    is_own = any(part.is_sign(AT) for part in term)
    has_variable = not letters(term).isdisjoint({*_VARIABLES, *letters((bar.sub or ())[:1])})
    return not is_own and (has_variable or bool(bar.sup))


def _between(reader: "Reader", mark: Node, body: Nodes) -> Term:
    below, above = solid(mark.sub or ()), solid(mark.sup or ())
    if is_named := below[2:] and below[1].text == "eq" and not below[0].has_scripts:
        letter, below = below[0], below[2:]
        above = above[2:] if tex(above[:2]) == tex([letter]) + "=" else above
    else:
        others = {*reader.bound, *letters((*below, *above))}
        own = {p.text: p.bare for p in walk(body) if p.text in _VARIABLES - others and not p.sub}
        if len(own) != 1 or not above or tex(below) in _NO_ENDS:
            raise Unread(f"cannot tell what the script of {tex([mark])} means")
        [letter] = own.values()
    if letter.kind != "letter" or reader.is_array(letter) or letter.text in reader.bound:
        raise Unread(f"{tex([letter])} is no real variable")
    term, x = _over(reader, letter, body), var(letter.text)
    if marks.has_marks(term) or any(p.op == "index" and x in p.free for p in term.walk()):
        raise Unread(f"{tex([letter])} is no real variable")
    may_be_clipped = "clipping" in reader.setting.special or _is_plain_in(term, x)
    if mark.kind == "bracket" and not is_named and may_be_clipped:
        raise Unread(f"{tex([mark])} may be clipped to its ends")
    ends = [reader.expression(end) for end in (below, above) if end]
    if above and any(_is_singular(term, x, end) for end in ends):
        raise Unread(f"{tex([mark])} has a limit at an end")
    low, *high = (substitute(term, {x: end}) for end in ends)
    return high[0] - low if high else low


def _is_plain_in(term: Term, x: Term) -> bool:
    """Whether x is under no power or known function, as it mostly is in an antiderivative."""
    plain = ("add", "neg", "mul", "div", "call")
    return all(part.op in plain for part in term.walk() if part.args and x in part.free)


def _is_singular(term: Term, x: Term, end: Term) -> bool:
    """As x log x is at 0, and (1 - x) log(1 - x) at 1."""
    zeros = (x, x**2) if literal(end) == 0 else (x - end, end - x)
    return any(part.op in ("log", "div") and part.args[-1] in zeros for part in term.walk())


def limit(reader: "Reader", head: Node, body: Nodes) -> Term:
    script = solid(head.sub or ())
    arrows = [part.spelling for part in script if part.kind == "relation"]
    variable, *point = split(script, lambda part: part.kind == "relation")
    is_letter = len(variable) == 1 and variable[0].kind == "letter" and not variable[0].has_scripts
    if is_letter and len(arrows) == 1 and not head.sup and not reader.is_array(variable[0]):
        edge, side = _approach(arrows[0], point[0])
        if side and reader.setting.opaque and tex(edge) not in _INFINITIES:
            x, term = var(variable[0].text), _over(reader, variable[0], body)
            far = fresh("y", [term, at := reader.expression(edge)])
            near = at + ONE / far if side == "+" else at - ONE / far
            return node("limit", substitute(term, {x: near}), far, OO)
    if not is_letter or len(arrows) != 1 or arrows[0] not in _TENDS or head.sup:
        raise Unread(f"{tex([head])} is not a two-sided limit in one variable")
    is_sided = any(tex(script or ()) in ("+", "-") for p in point[0] for script in (p.sub, p.sup))
    if is_sided or reader.is_array(variable[0]):
        raise Unread(f"{tex([head])} is not a two-sided limit in one real variable")
    end = end_point(reader, point[0])
    return node("limit", _over(reader, variable[0], body), var(variable[0].text), end)


def _approach(arrow: str, point: Nodes) -> tuple[Nodes, str]:
    """The point, with + if it is approached from above and - if from below."""
    mark = tex(point[-1].sup or point[-1].sub or ()) if point and arrow in _TENDS else ""
    if mark in ("+", "-") and not (point[-1].sup and point[-1].sub):
        return (*point[:-1], point[-1].bare), mark
    return point, _SIDES.get(arrow, "")


def derivative(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    """A fraction that is, or looks like, a derivative; None where it is taken as a fraction."""
    top, bottom = map(solid, nodes[at].parts)
    if not top or len(bottom) < 2 or top[0].text != bottom[0].text:
        return None
    is_certain = top[0].text in ("drm", r"\partial")
    is_of_laws = top[1:] and all(_MEASURES.fullmatch(side[1].text) for side in (top, bottom))
    if is_of_laws and top[0].text == "d" and reader.setting.opaque:
        is_certain = True  # the density of one under the other
    is_simple = bottom[1].kind == "letter" and len(bottom) == 2 and not bottom[0].has_scripts
    if not is_certain:
        is_product = is_sum(bottom) or bottom[0].has_scripts or top[0].sub
        if is_product or not bottom[1].starts_operand or top[0].text not in ("d", "delta", "D"):
            return None
        is_usual = is_simple and top[0].text == "d"
        is_number = operators.is_number(reader, top[0])
        if not is_usual and (not reader.setting.opaque or is_number):
            return None
        is_variable = len(top) == 1 or bottom[1].spelling in operators.VARIED
        is_certain = is_usual and reader.setting.opaque and is_variable and not is_number
        if not (
            is_certain or reader.choose(f"{tex(nodes[at : at + 1])} is a fraction or a derivative")
        ):
            return None
    is_operator = len(top) == 1
    end = len(nodes) if is_operator else at + 1
    if is_operator and at + 1 == end:
        raise Unread(f"{tex(nodes[at:])} has nothing after it")
    body = nodes[at + 1 :] if is_operator else top[1:]
    is_at_a_point = reader.setting.opaque and any(map(_is_a_point, nodes[end : end + 1]))
    is_mixed = tex(top[:1]) == r"\partial^2" and tex(bottom[::2]) == r"\partial\partial"
    is_mixed &= reader.setting.opaque and len(bottom) == 4
    try:
        if not (is_simple or is_mixed) or nodes[at].has_scripts or is_sum(body) or is_at_a_point:
            raise Unread(f"{tex(nodes[at : at + 1])} is no derivative in one real variable")
        if is_mixed:
            term = _mixed(reader, body, bottom[1], bottom[3])
        elif bottom[1].sub and reader.setting.opaque and top[0].is_sign(r"\partial"):
            term = _in_an_entry(reader, top[0], body, bottom[1])
        else:
            term = _differentiated(reader, top[0], body, bottom[1])
    except Unread:
        if not reader.setting.opaque:
            raise
        if is_operator:
            return reader.rest_of_term(nodes, at)
        point = nodes[end] if end < len(nodes) and nodes[end].is_bracket("(") else None
        is_applied = point is not None and not point.has_scripts and not is_sum(point.inside)
        return reader.opaque(nodes[at : end + is_applied]), end + is_applied
    return term if is_certain or reader.setting.opaque else _worked_out(term), end


def _is_a_point(part: Node) -> bool:
    return part.is_bracket("(") and not part.has_scripts and len(solid(part.inside)) == 1


def _differentiated(reader: "Reader", d: Node, body: Nodes, letter: Node) -> Term:
    order = tex(d.sup or ()) or "1"
    is_vector = reader.is_array(letter)
    if letter.sub or is_vector or order not in "1234" or order != (tex(letter.sup or ()) or "1"):
        raise Unread(
            f"the derivative in {tex([letter])} is not among the terms that can be checked"
        )
    is_product = len(body) > 1 and body[0].kind == "bracket"
    if is_product and reader.choose(f"it is unclear how far a derivative reaches in {tex(body)}"):
        raise Unread(f"it is unclear how far a derivative reaches in {tex(body)}")
    variable, point = var(letter.text), names.named(reader, letter.bare, "")
    term = _over(reader, letter, body)
    for k in reversed(range(int(order))):
        term = node("derivative", term, variable, variable if k else point)
    return term


def _mixed(reader: "Reader", body: Nodes, outer: Node, inner: Node) -> Term:
    is_plain = all(part.kind == "letter" and not part.has_scripts for part in (outer, inner))
    if not is_plain or reader.is_array(outer) or outer.text not in letters(body) - {*reader.bound}:
        raise Unread(f"{tex(body)} may depend on {tex([outer])}")
    x = var(outer.text)
    with reader.binding(outer.text, x):
        return node("derivative", _differentiated(reader, outer, body, inner), x, x)


def _in_an_entry(reader: "Reader", d: Node, body: Nodes, letter: Node) -> Term:
    """In x_1, of a formula that has only such numbered entries of x."""
    own = [part for part in (*walk(body), letter) if part.text == letter.text]
    is_numbered = all(tex(part.sub or ()).isdigit() for part in own)
    is_open = len(body) > 1 and body[0].kind == "bracket"
    if not is_numbered or is_open or d.sup or letter.sup or reader.is_array(letter):
        raise Unread(f"the derivative in {tex([letter])} is not among the terms that we check")
    term, point = reader.expression(body), names.named(reader, letter, "")
    if point not in term.walk() or marks.has_marks(term) or any(map(is_opaque, term.names)):
        raise Unread(f"{tex(body)} may depend on {tex([letter])}")
    reader.remarks.add(f"the other letters not to depend on {tex([letter])}")
    x = fresh("u", [term])
    return node("derivative", with_parts(term, {point: x}), x, point)


def of_a_bracket(reader: "Reader", part: Node) -> Term | None:
    r"""(f(x)/g(x))' and (\log f(x))', where each function has that one argument."""
    inside = solid(part.inside)
    if tex(part.sup or ()) != r"\prime" or part.sub or not part.is_bracket("("):
        return None
    if not inside or inside[0].text not in (r"\frac", "log", "ln"):  # it may be a transpose
        return None
    pairs = (pair for run in runs(inside) for pair in pairwise(run))
    lists = {tex(b.inside): b.inside for a, b in pairs if a.kind == "letter" and b.is_bracket("(")}
    points = solid(lists.popitem()[1]) if len(lists) == 1 else ()
    if len(points) != 1 or points[0].kind != "letter" or points[0].has_scripts:
        return None
    with suppress(Unread):
        term = _differentiated(reader, part.bare, inside, points[0])
        return None if marks.has_marks(term) else term
    return None


def _worked_out(term: Term) -> Term:
    """The derivative as a formula, where sympy finds one."""
    from symbounds.syntax.sympy_bridge import from_sympy

    body, variable, _ = term.args
    if body.is_real and body.size < 200:
        try:
            return from_sympy(body.to_sympy().diff(variable.to_sympy()))[0]
        except (InputError, ValueError):
            pass
    return term


def primed(reader: "Reader", head: Node, point: Term) -> Term | None:
    """f'(x), unless f' is a function of its own, as where f and f' range over a class."""
    suffix, exponent = names.marks(head)
    is_own = (
        head.text in (*reader.bound, *reader.varying) or operators.symbol(head) in reader.factors
    )
    is_own |= head.text + "'" in reader.setting.nouns
    if suffix != "prime" or is_own or head.kind != "letter" or head.text == "h":
        return None
    function = names.named(reader, head, "")
    if marks.entry(function)[0].op != "var" or (
        exponent and literal(reader.expression(exponent)) != 2
    ):
        return None
    return reader.raised(marks.marked(marks.PRIME, function, point), exponent)
