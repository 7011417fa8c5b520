"""Integrals, derivatives, and the operations on vectors and matrices."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import MINUS_OO, Term, node
from symbounds.syntax.latex.write.boxes import (
    Box,
    Height,
    atom,
    fenced,
    gap,
    limits,
    parenthesized,
    row,
    script,
)
from symbounds.syntax.latex.write.metrics import THIN
from symbounds.syntax.latex.write.shapes import Style, factors, is_name

if TYPE_CHECKING:
    from symbounds.syntax.latex.write.printer import Printer


def _integral(printer: Printer, term: Term, style: Style) -> Box:
    body, variable, *ends = term.args
    span = limits(*(printer.box(end, Style.SCRIPT) for end in ends))
    height = Height.OPERATOR if style < Style.TEXT else Height.NESTED
    sign = atom(r"\int" + span.tex, 1.0 + span.width + THIN, height)
    inside = printer.juxtaposed(factors(body), style, followed=True).with_break_cost(1)
    return row(sign, gap(9, " "), inside, r"\,\mathrm{d}", printer.box(variable, style))


def _derivative(printer: Printer, term: Term, style: Style) -> Box:
    body, variable, point = term.args
    below = printer.box(variable, Style.TEXT)
    height = Height.FRACTION if style < Style.TEXT else Height.SMALL_FRACTION
    sign = atom(rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{below.tex}}}", 0.8 + below.width, height)
    inside = printer.box(body, style)
    is_closed = not body.args or body.op in ("call", "index", "pow", "sqrt")
    whole = row(sign, inside if is_closed else parenthesized(inside))
    if point is variable:
        return whole
    place = script("_", printer.box(node("eq", variable, point), Style.SCRIPT))
    return row(fenced("[", "]", whole), place)


def _norm(printer: Printer, term: Term, style: Style) -> Box:
    order = printer.box(term.args[1], Style.SCRIPT) if term.args[1:] else atom("2")
    return row(fenced(r"\lVert", r"\rVert", printer.box(term.args[0], style)), script("_", order))


def _transpose(printer: Printer, term: Term, style: Style) -> Box:
    return row(_symbol(printer, term.args[0], style), r"^\top")


def _gradient(printer: Printer, term: Term, style: Style) -> Box:
    function, point = term.args
    inside = parenthesized(printer.box(point, max(style, Style.ARGUMENT)))
    if term.sort is VECTOR:
        return row(r"\nabla", printer.box(function, style), inside)
    return row(_symbol(printer, function, style), "'", inside)


def _symbol(printer: Printer, term: Term, style: Style) -> Box:
    """The term, in a form that can take a superscript."""
    head, box = term, printer.box(term, style)
    while head.op == "index":
        head = head.args[0]
    symbol = printer.notation[head.value] if is_name(head) else None
    is_free = term.op == "lambda" or (symbol and not (symbol.mark or symbol.is_macro))
    return box if is_free else parenthesized(box)


def _matrix_product(printer: Printer, term: Term, style: Style) -> Box:
    boxes = [printer.box(part, style) for part in term.args]
    left, right = (
        parenthesized(box) if part.op in ("add", "neg", "mul", "div", "sum") else box
        for part, box in zip(term.args, boxes, strict=True)
    )
    return row(left, gap(9, lead=r"\times "), right)


def _applied(name: str, printer: Printer, term: Term, style: Style) -> Box:
    return row(name, parenthesized(printer.box(term.args[0], style)))


def _entrywise(printer: Printer, term: Term, style: Style) -> Box:
    left, right = (_symbol(printer, part, style) for part in term.args)
    return parenthesized(row(left, r" \odot ", right))


FORMS: dict[str, Callable[[Printer, Term, Style], Box]] = {
    "infinity": lambda _, term, __: atom("-" * (term is MINUS_OO) + r"\infty"),
    "zero_vector": lambda *_: atom("0"),
    "zero_matrix": lambda *_: atom("0"),
    "identity": lambda *_: atom(r"\mathrm{Id}", 1.0),
    "dimension": lambda *_: atom(r"\mathrm{dim}", 1.7),
    "unit": lambda printer, term, _: row(
        atom(r"\mathbf{e}", 0.6), script("_", printer.box(term.args[0], Style.SCRIPT))
    ),
    "outer": lambda printer, term, style: row(
        _symbol(printer, term.args[0], style), " ", _symbol(printer, term.args[1], style), r"^\top"
    ),
    "integral": _integral,
    "derivative": _derivative,
    "dot": lambda printer, term, style: fenced(
        r"\langle", r"\rangle", printer.listed(term.args, style)
    ),
    "vector_norm": _norm,
    "matmul": _matrix_product,
    "trace": partial(_applied, r"\operatorname{tr}"),
    "det": partial(_applied, r"\det"),
    "eigmin": partial(_applied, r"\lambda_{\min}"),
    "eigmax": partial(_applied, r"\lambda_{\max}"),
    "opnorm": lambda printer, term, style: row(
        fenced(r"\lVert", r"\rVert", printer.box(term.args[0], style)), r"_{\mathrm{op}}"
    ),
    "inverse": lambda printer, term, style: row(_symbol(printer, term.args[0], style), "^{-1}"),
    "sqrtm": lambda printer, term, style: row(_symbol(printer, term.args[0], style), "^{1/2}"),
    "hadamard": _entrywise,
    "transpose": _transpose,
    "grad": _gradient,
}
