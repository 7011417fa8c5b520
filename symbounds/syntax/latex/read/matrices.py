r"""Operator norms, eigenvalues, determinants and entrywise products, as marks."""

import re
from typing import TYPE_CHECKING

from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read import marks
from symbounds.syntax.latex.read.marks import marked
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, letters, solid, tex, walk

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
    k = next((k for k, part in enumerate(nodes) if part.is_sign(r"\odot")), 0)
    if not 0 < k < len(nodes) - 1 or nodes[k].has_scripts:
        return None
    if not (reader.setting.may_have_matrices or reader.setting.vectors):
        return None
    signs = (r"\int", r"\circ", r"\otimes", r"\dots", r"\partial")
    if any(part.kind == "op" for part in nodes[:k]) or any(p.is_sign(*signs) for p in nodes):
        return None
    try:
        return marked(marks.ENTRYWISE, reader.product(nodes[:k]), reader.product(nodes[k + 1 :]))
    except Unread:
        return None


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
