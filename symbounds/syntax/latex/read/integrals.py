"""An integral that no law of calculus reaches, as a finite sum with weights.

Finitely many integrals under one measure are those under some measure on finitely many points
(Richter's theorem). That the measure is positive, and which letters vary, is only a guess. So the
sums serve for tests, and a proof may carry them along but not open them.
"""

import re
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from symbounds.kernel.binding import called_names
from symbounds.kernel.terms import ONE, Term, literal, node, var
from symbounds.syntax.latex.read import operators, probability
from symbounds.syntax.latex.read.bound import bound_letters
from symbounds.syntax.latex.read.context import INTERVAL, WEIGHTS, plain_letter
from symbounds.syntax.latex.read.integrands import Integrand
from symbounds.syntax.latex.read.marks import IS_NUMBER, marked
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    Unread,
    by_commas,
    letters,
    runs,
    solid,
    tex,
    walk,
)
from symbounds.syntax.latex.read.vocabulary import DIFFERENTIALS

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

_MEASURE = re.compile("([PQ]|mu|nu|pi|rho|lambda)(bb|hat|tilde|bar)*")
_POINT = re.compile("([p-z]|theta|omega|xi|mu|lambda|tau|sigma|gamma|phi|alpha|beta)(bold|bm)?")
_SPACE = re.compile(r"(\\mathbb\{R\}\^[a-zA-Z])?")
_CONTOUR = re.compile(r"\\[gG]amma|C(?![a-z])|\\partial|.*\|=")


class _Integral(NamedTuple):
    body: Nodes
    point: Node | None  # the variable, if the differential names it
    measure: Node | None  # None for that of lengths and volumes
    end: int


def _parsed(nodes: Nodes, at: int) -> _Integral | None:
    r"""By its differential: dx, d\mu, d\mu(x) or \mu(dx)."""
    inner = 0
    for k in range(at + 1, len(nodes)):
        part, after = nodes[k], nodes[k + 1 : k + 3]
        inner += part.is_sign(r"\int")
        if part.kind != "letter" or not after:
            continue
        inside = solid(after[0].inside) if after[0].is_bracket("(") else ()
        if _MEASURE.fullmatch(part.text) and len(inside) == 2 and inside[0].text in DIFFERENTIALS:
            found = _Integral(nodes[at + 1 : k], inside[1], part, k + 2)
        elif part.text not in DIFFERENTIALS or part.has_scripts or after[0].kind != "letter":
            continue
        elif after[1:] and after[1].is_bracket("(") and len(solid(after[1].inside)) == 1:
            found = _Integral(nodes[at + 1 : k], solid(after[1].inside)[0], after[0], k + 3)
        elif _MEASURE.fullmatch(after[0].text) and not _is_used(after[0], nodes[at + 1 : k]):
            found = _Integral(nodes[at + 1 : k], None, after[0], k + 2)
        else:
            found = _Integral(nodes[at + 1 : k], after[0], None, k + 2)
        if not inner:
            return found if _is_plain(found, nodes) else None
        inner -= 1
    return None


def _is_used(letter: Node, body: Nodes) -> bool:
    r"""Outside a density such as \frac{dP}{d\mu}."""
    pairs = (pair for run in runs(body) for pair in pairwise(run))
    below = sum(a.text in DIFFERENTIALS and b.text == letter.text for a, b in pairs)
    return sum(part.text == letter.text for part in walk(body)) > below


def _is_plain(found: _Integral, nodes: Nodes) -> bool:
    """Not as dB_s, dW(t) or dF(x), whose increments may have either sign."""
    point, measure, after = found.point, found.measure, nodes[found.end : found.end + 1]
    if not found.body or nodes[found.end - 1].sup or any(p.is_bracket("(") for p in after):
        return False
    if point and (point.has_scripts or not _POINT.fullmatch(point.text)):
        return False
    return not measure or bool(_MEASURE.fullmatch(measure.text))


def _all_in(whole: Nodes) -> list[tuple[Node, _Integral]]:
    places = ((run, k) for run in runs(whole) for k in range(len(run)) if run[k].is_sign(r"\int"))
    return [(run[k], found) for run, k in places if (found := _parsed(run, k))]


def _outside(nodes: Nodes) -> list[Node]:
    """The letters that stand in no integral."""
    found, at, nodes = [], 0, solid(nodes)
    while at < len(nodes):
        part = nodes[at]
        if part.is_sign(r"\int") and (integral := _parsed(nodes, at)):
            at = integral.end
            continue
        found += [part] * (part.kind == "letter")
        found += [own for inner in (*part.parts, part.sup or ()) for own in _outside(inner)]
        at += 1
    return found


def as_a_sum(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    sign, found = nodes[at], _parsed(nodes, at)
    if not (found and reader.setting.opaque) or sign.spelling or reader.varying:
        return None
    with suppress(Unread):
        if sign.sup and not found.measure:
            return _along_an_interval(reader, sign, found), found.end
        return _under_a_measure(reader, sign, found), found.end
    return None


def _under_a_measure(reader: "Reader", sign: Node, found: _Integral) -> Term:
    domain, measure = tex(sign.sub or ()), found.measure
    around = (*(sign.sub or ()), *(sign.sup or ()), *([measure] if measure else ()))
    point = _variable(reader, found)
    if domain == r"\mathbb{R}" and not measure and point.text in letters(found.body):
        raise Unread("it is left to calculus")
    if _CONTOUR.match(domain) or not letters(around).isdisjoint(reader.bound):
        raise Unread("its weights may be complex, or change with an index")
    top = tex(sign.sup or ()).lstrip("+")
    if top not in ("", r"\infty") and (domain, top) != ("0", "1"):
        raise Unread("it may run backwards")
    if point.text in {part.text for part in _outside(reader.whole)} and not (domain or measure):
        raise Unread("it may be an antiderivative")
    spaces = {tex(own.sub or ()) for own, _ in _all_in(reader.whole)} - {""}
    is_whole = _SPACE.fullmatch(domain) and sum(map(bool, map(_SPACE.fullmatch, spaces))) < 2
    domain = "" if is_whole or domain == tex([point]) else tex([sign])
    name = f"{domain} d{tex([measure]) if measure else plain_letter(point.text)}".strip()
    points = reader.symbol(f"points of {name}", letters(around))
    reader.letters[points.value] = point.text, False
    is_law = measure is not None and measure.text[0] in "PQ" and not domain
    counter = var(f"{point.text}_index")
    reader.points.append(tex([point]))
    try:
        with reader.binding(point.text, points[counter]):
            value = reader.expression(_in_full(reader, found.body, point))
    finally:
        reader.points.pop()
    if counter not in value.free:
        raise Unread("nothing changes with its variable")
    return _weighted(reader, value, counter, name, letters(around), is_law)


def _variable(reader: "Reader", found: _Integral) -> Node:
    r"""The x of \int f(x) d\mu, the bold w beside dw, or a new letter."""
    inside = [part for part in walk(found.body) if part.kind == "letter" and not part.sub]
    point, own = found.point, letters(found.body)
    if point:
        bold = (p.bare for p in inside if p.text in (point.text + "bold", point.text + "bm"))
        point = point if point.text in own else next(bold, point)
    else:
        outside = {part.text for part in _outside(reader.whole)}
        bodies = [each.body for _, each in _all_in(reader.whole) if not each.point]
        pairs = (pair for body in bodies for run in runs(body) for pair in pairwise(run))
        lists = (b.inside for a, b in pairs if a.kind == "letter" and b.is_bracket("("))
        alone = {item for each in lists for item in by_commas(solid(each)) if len(item) == 1}
        taken = {*outside, *reader.bound}
        named = {p for [p] in alone if p.text not in taken and _POINT.fullmatch(p.text)}
        if len(named) > 1 or any(part.has_scripts for part in named):
            raise Unread("it is unclear which letter varies")
        new = Node("letter", "point", found.body[0].token, spelling=r"\omega")
        point = named.pop() if named else new
    if point.text in reader.bound or point.text in bound_letters(found.body):
        raise Unread("its variable is taken")
    return point


def _in_full(reader: "Reader", body: Nodes, point: Node) -> Nodes:
    variables = {each.point.text for _, each in _all_in(reader.whole) if each.point}
    is_nested = len(variables) > 1 and any(part.is_sign(r"\int") for part in walk(body))
    has_means = any(probability.kind_of(part) in ("expect", "prob") for part in walk(body))
    if point.text not in letters(body) and (is_nested or has_means):
        raise Unread("it is unclear what its terms depend on")
    outside = set(map(operators.symbol, _outside(reader.whole)))
    fixed = {*variables, *bound_letters(body), *reader.bound, *reader.setting.numbers}
    return Integrand(body, point, reader.whole, outside, fixed).in_full(body)


def _along_an_interval(reader: "Reader", sign: Node, found: _Integral) -> Term:
    """As its length times a mean, where the step has an integral that calculus cannot take."""
    point = found.point
    is_finite = sign.sub and not any(p.is_sign(r"\infty") or p.text == "eq" for p in sign.below)
    if not (point and is_finite and _is_beyond_calculus(reader.whole)):
        raise Unread("it is left to calculus")
    if point.text in reader.bound or point.text not in letters(found.body):
        raise Unread("it is unclear what its terms depend on")
    low, high = (reader.expression(end or ()) for end in (sign.sub, sign.sup))
    length = high if literal(low) == 0 else high - low
    name, counter = INTERVAL, var(f"{point.text}_index")
    shares, index = reader.symbol(f"points of {name}"), var("k")
    way = shares[counter] if length is ONE else length * shares[counter]
    with reader.binding(point.text, way if literal(low) == 0 else low + way):
        value = reader.expression(found.body)
    if any(part.op == "derivative" for part in value.walk()):
        raise Unread("it is left to calculus")
    mean = _weighted(reader, value, counter, name, set(), is_law=True)
    size = mean.args[-1]
    for bound in (node("ge", shares[index], 0), node("le", shares[index], 1)):
        reader.findings.note(shares, node("forall", bound, index, ONE, size))
    return mean if length is ONE else marked(IS_NUMBER, length) * mean


def _is_beyond_calculus(whole: Nodes) -> bool:
    r"""As an integral in a norm, which is one of vectors, or that of a v_s over s."""
    for run in runs(whole):
        is_in_a_norm = False
        for part in run:
            is_in_a_norm ^= part.kind == "bar" and part.text == r"\|"
            is_enclosed = is_in_a_norm or part.is_bracket(r"\|", r"\langle")
            if is_enclosed and any(own.is_sign(r"\int") for own in walk([part])):
                return True
    return any(
        each.point and sign.sup and each.point.text in letters(part.sub or ())
        for sign, each in _all_in(whole)
        for part in walk(each.body)
        if part.kind == "letter"
    )


def _weighted(
    reader: "Reader", value: Term, counter: Term, name: str, mentions: set[str], is_law: bool
) -> Term:
    weights = reader.symbol(f"{WEIGHTS}{name}", mentions)
    size, index = reader.symbol(f"|points of {name}|", mentions), var("k")
    reader.findings.note(size, node("ge", size, 1))
    reader.findings.note(size, node("forall", node("ge", weights[index], 0), index, ONE, size))
    if is_law:
        reader.findings.note(size, node("eq", node("sum", weights[index], index, ONE, size), 1))
    reader.findings.finite[size] = "the variable of an integral"
    reader.remarks.add("each integral as absolutely convergent")
    constants = value.free - called_names(value) - {*reader.bound.values(), counter}
    if named := sorted(leaf.value for leaf in constants if leaf.value.isidentifier()):
        reader.remarks.add(f"{', '.join(named)} not to depend on the variable of an integral")
    return node("sum", weights[counter] * value, counter, ONE, size)
