"""Norms, inner products, transposes and gradients, as marks in a term without sorts."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from symbounds.errors import IllSorted
from symbounds.kernel.binding import fresh
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import Term, literal, node, var
from symbounds.syntax.latex.read import dots, marks, matrices, names
from symbounds.syntax.latex.read.grouping import grouped
from symbounds.syntax.latex.read.marks import marked
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    Unread,
    by_commas,
    emptied,
    letters,
    runs,
    solid,
    tex,
    walk,
)

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Factor, Reader

TRANSPOSES = (r"\top", r"\mathsf{T}", r"\mathrm{T}", r"\mathtt{T}")
_FROBENIUS = ("F", r"\mathrm{F}", r"\mathsf{F}", r"\mathrm{Fro}", r"\mathrm{fro}")
ORDERS_OF_FORMS = dict.fromkeys((r"\preceq", r"\preccurlyeq", "⪯"), "le")
ORDERS_OF_FORMS |= dict.fromkeys((r"\succeq", r"\succcurlyeq", "⪰"), "ge")
ORDERS_OF_FORMS |= {r"\prec": "lt", r"\succ": "gt"}
_OTHER_PRODUCTS = (r"\circ", r"\otimes", r"\odot")


def has_dual_norm(nodes: Nodes) -> bool:
    """Then a norm with no subscript is any norm."""
    return any(
        part.text == r"\|"
        and any(p.is_sign("*", r"\star") for p in (*(part.sub or ()), *(part.sup or ())))
        for part in walk(nodes)
    )


def shows_vectors(nodes: Nodes) -> bool:
    """Whether it has an inner product, a transpose or a gradient."""
    return any(
        part.text in (r"\langle", r"\nabla") or tex(part.sup or ()) in TRANSPOSES
        for part in walk(nodes)
    )


def norm(reader: "Reader", part: Node) -> Term:
    above = solid(part.sup or ())
    star = above[:1] if above and above[0].is_sign("*", r"\star") else ()
    kind = tex(part.sub or ()).removeprefix(r"\ell_")
    mark = marks.FROBENIUS if kind in _FROBENIUS else marks.ORDERS.get(kind) if kind else marks.NORM
    if matrices.word_of(part.sub) in ("op", "spec") and reader.setting.may_have_matrices:
        mark = marks.OPERATOR_NORM
    try:
        inside = reader.expression(part.inside)
    except Unread:
        if not reader.setting.opaque:
            raise
        value = reader.opaque((replace(part, sup=star or None),), nonnegative=True)
        return reader.raised(value, above[len(star) :])
    if mark and not (star or reader.setting.has_named_norms or kind in reader.setting.own_norms):
        value = marked(mark, inside)
    elif not star and (weight := matrices.weight_of(reader, part)):
        value = marked(marks.WEIGHTED_NORM, inside, weight)
    elif reader.setting.opaque:
        head = emptied(replace(part, sup=star or None))
        value = node("abs", reader.unspecified((head,), [marked(marks.IS_ARRAY, inside)]))
    elif not (star or part.sub):
        value = node("call", var("norm"), inside)
    elif star or (word := names.as_word(solid(part.sub or ()))) is None:
        raise Unread(f"cannot tell what the script of {tex([part])} means")
    else:
        value = node("call", var(f"norm_{word}"), inside)
    return reader.raised(value, above[len(star) :])


def note_length(reader: "Reader", listed: Node, whole: Term) -> None:
    r"""The Euclidean norm of (a_1, \dots, a_n), in case that is a vector of numbers."""
    items = by_commas(listed.inside)
    if whole.args or listed.has_scripts or len(items) != 3 or tex(items[1]) != r"\dots":
        return
    with suppress(Unread, IllSorted):
        body, *span = dots.listed(*map(reader.expression, items[::2])).args
        if not marks.has_marks(body):
            length = node("vector_norm", var(whole.value, VECTOR))
            reader.findings.note(
                whole, node("eq", length, node("sqrt", node("sum", body**2, *span)))
            )


def inner_product(reader: "Reader", part: Node) -> Term:
    items = by_commas(grouped(part.inside, reader.choices, is_list=True))
    try:
        if len(items) != 2 or (part.sub and not reader.setting.opaque):
            raise Unread(f"{tex([part])} is not the usual inner product of two vectors")
        sides = list(map(reader.expression, items))
        value = marked(marks.DOT, *sides)
        if part.sub:
            arrays = [marked(marks.IS_ARRAY, side) for side in sides]
            value = reader.unspecified((emptied(replace(part, sup=None)),), arrays)
    except Unread:
        if not reader.setting.opaque:
            raise
        value = reader.opaque((replace(part, sup=None),))
    return reader.raised(value, solid(part.sup or ()))


def may_transpose(reader: "Reader", exponent: Nodes) -> bool:
    """Whether it is a plain T, which may also be a power."""
    setting = reader.setting
    has_arrays = setting.opaque or setting.vectors or setting.matrices
    return tex(exponent) == "T" and "T" not in reader.bound and bool(has_arrays)


def is_transposed(part: Node) -> bool:
    return tex(part.sup or ()) in (*TRANSPOSES, "T")


def in_forms(nodes: Nodes) -> set[str]:
    r"""The A of each x^\top A y, and of each \|x\|_{A^{-1}}."""
    scripts = (part for norm in walk(nodes) if norm.text == r"\|" for part in norm.sub or ())
    return {part.text for part in scripts if tex(part.sup or ()) == "-1"} | {
        after.text
        for run in runs(nodes)
        for before, after, _ in zip(run, run[1:], run[2:], strict=False)
        if is_transposed(before) and after.kind == "letter" and after.text[0].isupper()
    }


def other_product(reader: "Reader", nodes: Nodes, at: int) -> "Factor | None":
    """A composition, or a product of entries or tensors, takes all of its factors with it."""
    for k, part in enumerate(nodes[at : at + 50], start=at):
        if part.kind == "op" and part.sub:
            break
        is_cross = part.spelling == r"\times" and k > at and k + 1 < len(nodes)
        is_cross = is_cross and reader.is_array(nodes[k - 1]) and reader.is_array(nodes[k + 1])
        is_cross |= part.is_sign(r"\star") and at < k < len(nodes) - 1  # a convolution
        if is_cross or part.is_sign(*_OTHER_PRODUCTS):
            value, end = reader.rest_of_term(nodes, at)
            return value if part.is_sign(r"\circ", r"\star") else marked(marks.IS_ARRAY, value), end
    return None


def with_gradients(nodes: Nodes) -> set[str]:
    r"""The f of each \nabla f(x), which is then a function throughout."""
    return {
        name.text
        for run in runs(nodes)
        for sign, name, bracket in zip(run, run[1:], run[2:], strict=False)
        if sign.is_sign(r"\nabla") and name.kind == "letter" and bracket.is_bracket("(")
    }


def nabla(reader: "Reader", nodes: Nodes, at: int) -> "Factor":
    r"""\nabla or \partial, with the function and the point after it."""
    sign, rest = nodes[at], nodes[at + 1 : at + 3]
    order = tex(sign.sup or ())
    mark = marks.IS_MATRIX if order == "2" else marks.IS_VECTOR
    is_named = bool(rest) and rest[0].kind in ("letter", "word")
    is_named = is_named and rest[0].text not in ("tr", "Tr", "trace")
    if not (is_named and rest[1:] and rest[1].is_bracket("(") and not rest[1].sub):
        value, end = reader.rest_of_term(nodes, at)
        note_gradient(reader, value, sign, nodes[at + 1 : end])
        is_single = is_named and end == at + 2 and not rest[0].sup and sign.text == r"\nabla"
        return marked(mark, value) if is_single else value, end
    head, bracket = rest
    try:
        items = by_commas(grouped(bracket.inside, reader.choices, is_list=True))
        points = [reader.expression(item) for item in items]
    except Unread:
        value = reader.opaque((sign, head, bracket.bare))
    else:
        suffix, exponent = names.marks(head)
        function = names.named(reader, head, suffix)
        is_whole = len(items[0]) == 1 and tex(sign.sub or ()) == tex([items[0][0].bare])
        is_plain = sign.text == r"\nabla" and not (
            order or exponent or head.text in (*reader.bound, *reader.varying)
        )
        is_plain = is_plain and len(points) == 1 and (is_whole or not sign.sub)
        if is_plain and marks.entry(function)[0].op == "var":
            return reader.scripted(marked(marks.GRADIENT, function, *points), bracket), at + 3
        if order == "2" and len(points) == 1 and not sign.sub:
            points = [marked(marks.IS_VECTOR, *points)]
        value = reader.unspecified((sign, head), points)
    if (
        order.isdigit()
        and int(order) > 2
        and nodes[at + 3 : at + 4]
        and nodes[at + 3].is_bracket("[")
    ):
        return reader.opaque(nodes[at : at + 4]), at + 4  # a tensor at its arguments
    value = marked(mark, value) if sign.text == r"\nabla" else value
    return reader.scripted(value, bracket), at + 3


def note_gradient(reader: "Reader", whole: Term, sign: Node, body: Nodes) -> None:
    """An opaque gradient, with the one factor that it acts on, and any variable that it names."""
    below = solid(sign.sub or ())
    is_one = len(body) == 1 or (
        len(body) == 2 and body[0].kind in ("op", "word") and not body[0].sub
    )
    is_one |= len(body) == 3 and body[0].text == "log" and body[2].is_bracket("(")
    is_one |= len(body) > 1 and bool(below) and body[0].text == r"\frac" and len(body) == 2
    if whole.args or sign.sup or sign.text != r"\nabla" or not is_one or below[1:]:
        return
    scripts = (letters(part.sub or ()) for part in walk(body))
    own = [part for part in walk(body) if part.text in letters(below)]
    if (
        any(letters(below) & script for script in scripts)
        or len({tex(p.sub or ()) for p in own}) > 1
    ):
        return  # the variable may be in a name, as in f_w, or have entries
    with suppress(Unread):
        parts = [marked(marks.IS_NUMBER, reader.expression(body))]
        if below:
            parts = [marked(marks.SAME, whole, point := reader.expression(below)), *parts, point]
        reader.notes.append((whole, Term("tuple", parts if below else [whole, *parts])))


def semidefinite(reader: "Reader", left: Nodes, sign: Node, right: Nodes) -> Term | None:
    r"""A \preceq B, as a relation between their quadratic forms."""
    op = ORDERS_OF_FORMS.get(sign.spelling)
    if (
        not (op and matrices.has_matrix((*left, *right)) and reader.setting.opaque)
        or sign.has_scripts
    ):
        return None
    is_plain = not any(tex(side) == "0" or "I" in letters(side) for side in (left, right))
    if op in ("lt", "gt") and is_plain:  # it may be a preference, or any other order
        return None
    sides = [marked(marks.IS_MATRIX, reader.expression(side)) for side in (left, right)]
    vector = fresh("v", sides)
    reader.remarks.add(f"{sign.spelling} as the order of quadratic forms")
    if op in ("lt", "gt"):
        small, large = sides[:: 1 if op == "lt" else -1]
        is_zero = literal(small.args[1]) == 0
        return node("gt", marked(marks.EIGMIN, large if is_zero else large - small), 0)
    forms = (marked(marks.DOT, vector, node("mul", side, vector)) for side in sides)
    return node("forall", node(op, *forms), vector)
