r"""From L(w) = E[g(z, w)], the gradient and the Hessian of L as means of those of g.

It works on the formula as it is spelled, since g is often opaque, as \log p(y | x; w) is.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    is_symbol,
    key,
    sides_of,
    stating,
    symbols_in,
    typed,
)
from symbounds.drafts.english.described import may_depend, name_of, ties_in
from symbounds.syntax.latex.read.nodes import Node, Nodes, runs, solid, split, tex, walk
from symbounds.syntax.latex.read.probability import kind_of


def differentiated(nodes: Nodes, facts: Sequence[Fact]) -> list[Fact]:
    """For each gradient or Hessian of a named function, a value in the step's own symbols."""
    found, own = {}, symbols_in(nodes)
    for sign, head, point in _derivatives(nodes):
        left = (sign, head, point)
        values = [
            (inside, grade)
            for variable, value, grade in _values(head, facts)
            if not _moves_a_law(variable, facts)
            if (inside := _passed(sign, value, variable, point)) and symbols_in(inside) <= own
            if not may_depend(_data_in(inside), [variable.text], ties_in(facts))
        ]
        for inside, grade in values[:1]:
            whole = (*left, *typed("=", sign.token), *inside)
            said = stating(
                whole, f"{tex(whole)} (by custom)", sign.token, max(grade, Grade.CLAIMED)
            )
            found[tex(left)] = replace(said, defines=True, subjects=frozenset({key(head)}))
    return list(found.values())


def _moves_a_law(variable: Node, facts: Sequence[Fact]) -> bool:
    """As w does after z ~ p_w; the true parameter w^* is another symbol."""
    own = re.compile(rf"\\sim.*[_(;|]\{{?{re.escape(tex([variable]))}(?![\w^])")
    return any(own.search(said.text) for said in facts if not said.steps)


def _data_in(nodes: Nodes) -> set[str]:
    """The arguments of its functions."""
    return {name_of(s) for p in walk(nodes) if p.is_bracket("(") for s in symbols_in(p.inside)}


def _derivatives(nodes: Nodes) -> Iterator[tuple[Node, Node, Node]]:
    for run in runs(nodes):
        for sign, head, point in zip(run, run[1:], run[2:], strict=False):
            is_plain = sign.is_sign(r"\nabla") and not sign.sub and tex(sign.sup or ()) in ("", "2")
            if is_plain and head.kind == "letter" and point.is_bracket("("):
                yield from [(sign, head, point.bare)] * is_symbol(solid(point.inside))


def _values(head: Node, facts: Sequence[Fact]) -> Iterator[tuple[Node, Nodes, Grade]]:
    """What the function is said to equal at a plain letter, also further along a chain."""
    known: dict[str, tuple[Node, Grade]] = {}
    for said in facts:
        signs = [part.text for part in said.nodes if part.kind == "relation"]
        if signs not in (["eq"], ["defines"]) or said.guards:
            continue
        left, right = sides_of(said.nodes)
        inside = solid(left[-1].inside) if len(left) == 2 and left[1].is_bracket("(") else ()
        if len(inside) == 1 and key(inside[0]) == inside[0].text and tex(left[:1]) == tex([head]):
            known.setdefault(tex(left), (inside[0], Grade.GIVEN))
        if tex(left) in known and not left[-1].has_scripts:
            variable, grade = known[tex(left)]
            known[tex(right)] = variable, max(grade, said.grade)
            yield variable, right, max(grade, said.grade)


def _passed(
    sign: Node, nodes: Nodes, variable: Node, point: Node, is_inside: bool = False
) -> Nodes:
    """The derivative, put behind signs, fractions, sums and means. None if it passes no mean."""
    if not nodes:
        return ()
    first, rest = nodes[0], nodes[1:]
    is_mean = kind_of(first) == "expect" or (first.kind, first.text) == ("op", "sum")
    if (is_mean or first.is_sign("-") or first.text == r"\frac") and not _has(first, variable):
        inner = _passed(sign, rest, variable, point, is_inside or is_mean)
        return inner and (first, *inner)
    if not rest and first.is_bracket("[", "(") and not first.has_scripts:
        inner = _passed(sign, solid(first.inside), variable, point, is_inside)
        return inner and (replace(first, parts=(inner,)),)
    call = rest if first.text == "log" and not first.has_scripts else nodes
    is_call = len(call) == 2 and call[0].kind == "letter" and call[1].is_bracket("(")
    if not (is_inside and is_call and any(_has(part, variable) for part in call)) or call[1].sup:
        return ()
    items = split(solid(call[1].inside), lambda p: p.is_sign(",", ";", r"\mid") or p.kind == "bar")
    if any(len(item) > 1 and any(_has(p, variable) for p in item) for item in items):
        return ()  # the gradient of g(2w) has an inner derivative
    return sign, *_at(nodes, variable, solid(point.inside)[0])


def _has(part: Node, variable: Node) -> bool:
    return any(p.kind == "letter" and key(p) == variable.text for p in walk([part]))


def _at(nodes: Nodes, variable: Node, point: Node) -> Nodes:
    def put(part: Node) -> Node:
        if tex([part]) == tex([variable]):
            return point
        parts = tuple(_at(inner, variable, point) for inner in part.parts)
        return replace(part, parts=parts, sub=part.sub and _at(part.sub, variable, point))

    return tuple(map(put, nodes))
