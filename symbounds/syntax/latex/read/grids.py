"""Small vectors and matrices that are written out, by their entries or their blocks."""

from dataclasses import replace
from itertools import pairwise, permutations
from typing import TYPE_CHECKING

from symbounds.kernel.terms import ZERO, Term, add_all, all_of, literal, mul_all, node
from symbounds.syntax.latex.read import linear, marks
from symbounds.syntax.latex.read.context import plain_letter
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, letters, solid, split, tex, walk

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Reader

Grid = list[list[Term]]
_MATRICES = ("pmatrix", "bmatrix", "smallmatrix", "psmallmatrix", "bsmallmatrix", "matrix", "array")
_MOST_ROWS = 4
_MOST_FACTORS = 4  # each multiplies the size of an entry


def has_grid(nodes: Nodes) -> bool:
    return any(part.kind == "environment" and part.text in _MATRICES for part in walk(nodes))


def equation(reader: "Reader", left: Nodes, right: Nodes) -> Term | None:
    """Two of one shape are equal entry by entry."""
    if not (reader.setting.opaque and has_grid(left) and has_grid(right)):
        return None
    try:
        pairs = _paired(_total(reader, solid(left)), _total(reader, solid(right)))
    except Unread:
        return None
    _note_blocks(reader, (*left, *right))
    equations = [node("eq", a, b) for row in pairs for a, b in row]
    return all_of([own for own in equations if own.args[0] is not own.args[1]] or equations)


def single(reader: "Reader", nodes: Nodes) -> Term | None:
    """A product such as a row times a column, which has one entry."""
    if not (reader.setting.opaque and nodes[1:] and has_grid(nodes[-1:])):
        return None
    try:
        [first, *others] = _product(reader, nodes)
    except Unread:
        return None
    if others or first[1:]:
        return None
    _note_blocks(reader, nodes)
    return first[0]


def determinant(reader: "Reader", matrix: Node) -> Term | None:
    """That of blocks has no such formula."""
    if not (reader.setting.opaque and has_grid((matrix,))) or _has_arrays(reader, (matrix,)):
        return None
    try:
        grid = _factor(reader, matrix)
    except Unread:
        return None
    if not len(grid) == len(grid[0]) < _MOST_ROWS:
        return None
    terms = []
    for order in permutations(range(len(grid))):
        swaps = sum(a > b for k, a in enumerate(order) for b in order[k:])
        term = _times([row[k] for row, k in zip(grid, order, strict=True)])
        terms.append(-term if swaps % 2 and term is not ZERO else term)
    return _plus(terms)


def length(reader: "Reader", inside: Nodes) -> Term | None:
    """The Euclidean norm of a column, from those of its parts."""
    if not (reader.setting.opaque and has_grid(inside)):
        return None
    try:
        grid = _total(reader, solid(inside))
    except Unread:
        return None
    if grid[0][1:] or _capitals(reader, inside):
        return None
    return node("sqrt", _plus([marks.marked(marks.ORDERS["2"], own) ** 2 for [own] in grid]))


def _capitals(reader: "Reader", nodes: Nodes) -> set[str]:
    """The letters that may be blocks."""
    parts = (part for part in walk(nodes) if part.kind == "letter" and part.text[0].isupper())
    marks_of_turns = {"T"} if any(map(linear.is_transposed, walk(nodes))) else set()
    keys = {part.text + "_" * bool(part.sub) for part in parts}
    return keys - {*reader.setting.scalars, *marks_of_turns}


def _has_arrays(reader: "Reader", nodes: Nodes) -> bool:
    is_shown = any(reader.is_array(part) or part.is_sign(r"\nabla") for part in walk(nodes))
    return is_shown or bool(_capitals(reader, nodes))


def _note_blocks(reader: "Reader", nodes: Nodes) -> None:
    """Blocks need not commute, so a capital is a matrix."""
    if capitals := _capitals(reader, nodes):
        reader.setting = replace(reader.setting, matrices={*reader.setting.matrices, *capitals})
        names = ", ".join(sorted({plain_letter(key.rstrip("_")) for key in capitals}))
        reader.hedges.add(f"{names} may be numbers, and no blocks")


def _paired(first: Grid, second: Grid) -> list[list[tuple[Term, Term]]]:
    if (len(first), len(first[0])) != (len(second), len(second[0])):
        raise Unread("the matrices differ in shape")
    return [list(zip(a, b, strict=True)) for a, b in zip(first, second, strict=True)]


def _plus(terms: list[Term]) -> Term:
    return add_all([term for term in terms if literal(term) != 0] or [ZERO])


def _times(factors: list[Term]) -> Term:
    if any(literal(factor) == 0 for factor in factors):
        return ZERO
    return mul_all([factor for factor in factors if literal(factor) != 1] or factors[:1])


def _total(reader: "Reader", nodes: Nodes) -> Grid:
    signs = (k for k in range(1, len(nodes)) if nodes[k].is_sign("+", "-"))
    cuts = [0, *(k for k in signs if nodes[k - 1].ends_operand), len(nodes)]
    total, *others = (_product(reader, nodes[start:end]) for start, end in pairwise(cuts))
    for other in others:
        total = [[_plus([a, b]) for a, b in row] for row in _paired(total, other)]
    return total


def _product(reader: "Reader", nodes: Nodes) -> Grid:
    """A number, and then matrices that are all written out."""
    start = next((k for k, part in enumerate(nodes) if has_grid((part,))), len(nodes))
    factors = [part for part in nodes[start:] if not part.is_sign("*")]
    before = nodes[: start - (start > 0 and nodes[start - 1].is_sign("*"))]
    is_operator = any(p.kind in ("op", "word", "unknown") or p.is_sign("/") for p in before)
    is_applied = bool(before) and before[-1].text in reader.setting.functions
    is_applied = is_applied and nodes[start : start + 1] != () and nodes[start].kind == "bracket"
    if not 0 < len(factors) <= _MOST_FACTORS or is_operator or is_applied:
        raise Unread(f"{tex(nodes)} is not written out")
    if _has_arrays(reader, before) or any(p.is_sign(r"\int", r"\partial") for p in walk(before)):
        raise Unread(f"{tex(before)} may be no number")
    grid, *others = (_factor(reader, part) for part in factors)
    for other in others:
        grid = _multiplied(grid, other)
    if tex(before) in ("", "+", "-"):
        is_negated = tex(before) == "-"
        return [[-own if is_negated and own is not ZERO else own for own in row] for row in grid]
    scale = reader.expression(before)
    return [[_times([scale, own]) for own in row] for row in grid]


def _multiplied(first: Grid, second: Grid) -> Grid:
    if len(first[0]) != len(second):
        raise Unread("the matrices do not fit together")
    columns = list(zip(*second, strict=True))
    return [
        [_plus([_times([a, b]) for a, b in zip(row, column, strict=True)]) for column in columns]
        for row in first
    ]


def _factor(reader: "Reader", part: Node) -> Grid:
    if part.sub or not (part.is_bracket("(", "[") or part.kind in ("environment", "group")):
        raise Unread(f"{tex([part])} is not written out")
    is_listed = part.kind == "environment"
    grid = _entries(reader, part) if is_listed else _total(reader, solid(part.inside))
    if linear.is_transposed(part):
        if _has_arrays(reader, part.inside):
            grid = [[_turned(own) for own in row] for row in grid]
        return [list(column) for column in zip(*grid, strict=True)]
    if part.sup and (tex(part.sup) != "2" or not is_listed):
        raise Unread(f"the power of {tex([part])} is not written out")
    return _multiplied(grid, grid) if part.sup else grid


def _turned(block: Term) -> Term:
    return marks.marked(marks.TRANSPOSE, block) if block.names else block


def _has_counts(matrix: Node) -> bool:
    own = letters(matrix.inside)
    return own <= set("dijklmnrtKMNT") and not own.isdisjoint("kmnN")


def _entries(reader: "Reader", matrix: Node) -> Grid:
    rows = [row for row in split(matrix.inside, lambda part: part.kind == "row") if solid(row)]
    cells = [split(row, lambda part: part.kind == "tab") for row in rows]
    widths = {len(row) for row in cells}
    is_whole = not any(part.is_sign(r"\dots", ",") for part in matrix.inside)
    if matrix.text not in _MATRICES or len(widths) != 1 or not is_whole or has_grid(matrix.inside):
        raise Unread(f"{tex([matrix])} is not written out")
    if max(*widths, len(rows)) > _MOST_ROWS:
        raise Unread(f"{tex([matrix])} is too large to write out")
    if matrix.text == "pmatrix" and (len(rows), *widths) == (2, 1) and _has_counts(matrix):
        raise Unread(f"{tex([matrix])} may be a binomial coefficient")
    return [[reader.expression(cell) for cell in row] for row in cells]
