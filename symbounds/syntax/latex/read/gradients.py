r"""\nabla \log(p/q) and \nabla(u^3/v^2) under an integral, by the gradients of their factors."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from symbounds.kernel.terms import Term, add_all
from symbounds.syntax.latex.read import linear
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, letters, runs, solid, tex

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

_LOGARITHMS = ("log", "ln")


def differentiated(nodes: Nodes) -> set[str]:
    """The letters that a gradient acts on, which are therefore functions."""
    found: set[str] = set()
    for run in runs(nodes):
        for at in (k for k, part in enumerate(run) if _is_plain_nabla(part)):
            operand = [part for part in run[at + 1 : at + 3] if part.text not in _LOGARITHMS][:1]
            inside = (p for part in operand for own in part.parts for p in own)
            parts = inside if operand and operand[0].text == r"\frac" else operand
            found |= {part.text for part in parts if part.kind == "letter"}
    return found


def _is_plain_nabla(part: Node) -> bool:
    return part.is_sign(r"\nabla") and not part.has_scripts


def expanded(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    """None unless each factor is a value at the variable, and no further factor may belong."""
    if not (_is_plain_nabla(nodes[at]) and reader.points and nodes[at + 1 :]):
        return None
    is_logarithm = nodes[at + 1].text in _LOGARITHMS and not nodes[at + 1].has_scripts
    start = at + 1 + is_logarithm
    end = start + (2 if is_logarithm and nodes[start:] and nodes[start].kind == "letter" else 1)
    operand = nodes[start:end]
    if not operand or any(part.starts_operand for part in nodes[end : end + 1]):
        return None
    if not (is_logarithm or operand[0].text == r"\frac") or nodes[end - 1 : end] != operand[-1:]:
        return None
    if any(part.is_sign("/") for part in nodes[end : end + 1]) or operand[-1].sup:
        return None
    with suppress(Unread):
        slope = _of_logarithm(reader, nodes[at], operand)
        return slope if is_logarithm else reader.expression(operand) * slope, end
    return None


def _of_logarithm(reader: "Reader", sign: Node, product: Nodes) -> Term:
    if len(product) == 1 and product[0].text == r"\frac" and not product[0].has_scripts:
        above, below = (_of_logarithm(reader, sign, solid(own)) for own in product[0].parts)
        return above - below
    terms = []
    if not product or len(product) % 2:
        raise Unread(f"{tex(product)} is no product of values")
    for head, point in zip(product[::2], product[1::2], strict=True):
        is_value = head.kind == "letter" and point.is_bracket("(") and not point.sub
        if not is_value or tex(point.inside) != reader.points[-1] or letters(point.sup or ()):
            raise Unread(f"{tex(product)} is no product of values")
        bare = replace(point, sup=None)
        slope = linear.nabla(reader, (sign, head, bare), 0)[0] / reader.expression((head, bare))
        terms.append(reader.expression(point.sup) * slope if point.sup else slope)
    return add_all(terms)
