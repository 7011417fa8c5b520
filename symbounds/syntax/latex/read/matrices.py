r"""Operator norms, eigenvalues, determinants and entrywise products, as marks."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read import marks
from symbounds.syntax.latex.read.marks import marked
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, letters, solid, split, tex, walk

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

_OF_MATRICES = {
    ("lambda", "max"): marks.EIGMAX,
    ("lambda", "min"): marks.EIGMIN,
    ("sigma", "max"): marks.OPERATOR_NORM,
    ("det", ""): marks.DET,
}
_FONT = re.compile(r"\\(?:math\w+|text\w*|operatorname)|[\\{} ]")


def word_of(script: Nodes | None) -> str:
    r"""max, for \max and \mathrm{max} alike."""
    return _FONT.sub("", tex(script or ()))


def has_matrix(nodes: Nodes) -> bool:
    return any(
        p.is_sign(r"\nabla") or (p.kind == "letter" and p.text[0].isupper()) for p in walk(nodes)
    )


def of_a_matrix(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    r"""\lambda_{\max}(A), \lambda_{\min}(A), \sigma_{\max}(A), \det(A) and \det A."""
    head, rest = nodes[at], nodes[at + 1 : at + 3]
    if (
        head.text not in ("lambda", "sigma", "det")
        or not rest
        or not reader.setting.may_have_matrices
    ):
        return None
    mark, operand = _OF_MATRICES.get((head.text, word_of(head.sub))), rest[0]
    is_bare = mark == marks.DET and operand.kind == "letter"
    is_bare = is_bare and not any(part.starts_operand for part in rest[1:])
    is_applied = operand.is_bracket("(", "[") and not operand.sub
    is_applied = is_applied and (not operand.sup or (mark != marks.DET and not head.sup))
    if not (mark and (is_bare or is_applied) and has_matrix((operand,))):
        return None
    if head.sup and not tex(head.sup).isdigit():
        return None
    try:
        value = marked(mark, reader.expression((operand,) if is_bare else operand.inside))
        value = value if is_bare else reader.scripted(value, operand)
    except Unread:
        return None
    return reader.raised(value, solid(head.sup or ())), at + 2


def entrywise(reader: "Reader", nodes: Nodes) -> Term | None:
    r"""A product with \odot in it, which binds less tightly than the others do."""
    k = next((k for k in range(len(nodes)) if _is_entrywise(reader, nodes, k)), 0)
    if not 0 < k < len(nodes) - 1 or nodes[k].has_scripts:
        return None
    if not (reader.setting.may_have_matrices or reader.setting.vectors):
        return None
    signs = (r"\int", r"\circ", r"\otimes", r"\dots", r"\partial")
    others = (*nodes[:k], *nodes[k + 1 :])
    if any(part.kind == "op" for part in nodes[:k]) or any(p.is_sign(*signs) for p in others):
        return None
    try:
        return marked(marks.ENTRYWISE, reader.product(nodes[:k]), reader.product(nodes[k + 1 :]))
    except Unread:
        return None


def _is_entrywise(reader: "Reader", nodes: Nodes, at: int) -> bool:
    r"""So is \circ between two vectors, which cannot be composed."""
    if not (nodes[at].is_sign(r"\circ") and reader.setting.opaque and 0 < at < len(nodes) - 1):
        return nodes[at].is_sign(r"\odot")
    return all(
        reader.is_array(part) and part.text[0].islower() and part.text[0] not in "fgh"
        for part in (nodes[at - 1], nodes[at + 1])
    ) and not any(part.is_bracket("(") for part in nodes[at + 2 : at + 3])


def bulleted(reader: "Reader", nodes: Nodes) -> Term | None:
    r"""A \bullet B is the inner product of two matrices."""
    sides = split(nodes, lambda part: part.is_sign(r"\bullet") and not part.has_scripts)
    if len(sides) != 2 or not (reader.setting.opaque and all(sides) and has_matrix(nodes)):
        return None
    if any((p.kind == "op" and p.sub) or p.is_sign(r"\int") for p in sides[0]):
        return None  # the product is inside a sum
    reader.remarks.add(r"\bullet as the inner product")
    return marked(marks.DOT, *(marked(marks.IS_MATRIX, reader.product(side)) for side in sides))


def shows_ones(nodes: Nodes) -> bool:
    """Whether a 1 with a subscript is a vector here, and no indicator of an event."""
    parts = list(walk(nodes))
    ones = [p for p in parts if p.text in ("1", "1bb") and p.sub]
    if not ones or any(part.text in ("Ebb", "Pbb", "Pr", "E", r"\int") for part in parts):
        return any(tex(one.sup or ()) in (r"\top", "T") for one in ones)
    return any(p.text in (r"\|", r"\langle") or tex(p.sup or ()) in (r"\top", "T") for p in parts)


def is_filled(reader: "Reader", one: Node) -> bool:
    """As 1_n or 0_d, or the 1_S that has ones at the places of S."""
    below = solid(one.sub or ())
    if not below or any(part.kind in ("relation", "text", "logic") for part in walk(below)):
        return False
    is_size = bool(re.fullmatch(r"[dkmnp](\\times ?[dkmnp])?", tex(below)))
    return reader.setting.opaque and (is_size or reader.has_ones or one.text == "0")


def filled(reader: "Reader", one: Node) -> Term:
    if not is_filled(reader, one):  # an indicator function, or that of an event
        return reader.opaque((one,), nonnegative=one.text == "1")
    whole = marked(marks.IS_ARRAY, reader.opaque((replace(one, sup=None),)))
    return reader.raised(whole, solid(one.sup or ()))


def entrywise_square(reader: "Reader", base: Term, exponent: Nodes) -> Term | None:
    r"""x^{\odot 2}."""
    is_square = tex(exponent) == r"\odot2" and reader.setting.opaque
    return marked(marks.ENTRYWISE, base, base) if is_square else None


def entry_of(reader: "Reader", part: Node) -> Term | None:
    """(Ax)_i or [AB]_{ij}. Where nothing shows an array, it may be a rising factorial."""
    places = [p for p in solid(part.sub or ()) if not p.is_sign(",")]
    is_place = all(p.text in ("i", "j", "k") and not p.has_scripts for p in places)
    if not (part.is_bracket("(", "[") and is_place and 0 < len(places) < 3) or part.sup:
        return None
    inside = list(walk(part.inside))
    is_shown = any(reader.is_array(p) or p.is_sign(r"\nabla", r"\odot") for p in inside)
    is_listed = any(p.is_sign(",") for p in part.inside) or letters(places) & letters(inside)
    try:
        operands = [reader.expression(nodes) for nodes in (part.inside, *((p,) for p in places))]
    except Unread:
        return None
    return marked(marks.ENTRY, *operands) if is_shown and not is_listed else None


def weight_of(reader: "Reader", norm: Node) -> Term | None:
    r"""The A of \|x\|_A, if it is shown to be a matrix and no space."""
    script = solid(norm.sub or ())
    if not (script and reader.setting.opaque and has_matrix(script)):
        return None
    first = script[0]
    is_shown = any(tex(part.sup or ()) == "-1" for part in script) or first.is_sign(r"\nabla")
    is_shown |= first.text + "_" * bool(first.sub) in reader.setting.matrices
    is_shown |= len(script) == 1 and first.text in reader.in_forms
    seen = reader.findings.shapes.get((first.text, int(bool(first.sub)), 0, 0))
    is_shown |= len(script) == 1 and seen == ("matrix", reader.setting.section)
    try:
        return reader.expression(script) if is_shown else None
    except Unread:
        return None
