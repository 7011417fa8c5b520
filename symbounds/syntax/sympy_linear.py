"""Vectors and matrices to sympy and back. A vector is a column, and the size is a symbol."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import sympy
from sympy.matrices.expressions import DotProduct

from symbounds.errors import InputError
from symbounds.kernel.linear.shapes import SPECTRAL
from symbounds.kernel.sorts import MATRIX, VECTOR, Sort
from symbounds.kernel.terms import (
    DIMENSION,
    IDENTITY,
    ZERO_MATRIX,
    ZERO_VECTOR,
    Term,
    add_all,
    literal,
    mul_all,
    node,
)

SIZE = sympy.Symbol("dim", integer=True, positive=True)
_SHAPES = {VECTOR: (SIZE, 1), MATRIX: (SIZE, SIZE)}
_MOST_FACTORS = 20


def is_linear(term: Term) -> bool:
    return term.sort in _SHAPES or term.op in (
        "dot",
        "vector_norm",
        "trace",
        "dimension",
        *SPECTRAL,
    )


def sizes_in(expression: object) -> frozenset[str]:
    """The user's own symbols for the number of rows."""
    kinds = (sympy.MatrixSymbol, sympy.Identity, sympy.ZeroMatrix)
    leaves = expression.atoms(*kinds) if isinstance(expression, sympy.Basic) else ()
    return frozenset(str(leaf.rows) for leaf in leaves if leaf.rows != SIZE)


def outward(term: Term, args: Sequence[sympy.Basic]) -> sympy.Basic:
    match term.op:
        case "var" | "random":
            return sympy.MatrixSymbol(term.value, *_SHAPES[term.sort])
        case "zero_vector" | "zero_matrix":
            return sympy.ZeroMatrix(*_SHAPES[term.sort])
        case "identity":
            return sympy.Identity(SIZE)
        case "dimension":
            return sympy.Trace(sympy.Identity(SIZE))
        case "outer":
            return args[0] * args[1].T
        case "add":
            return sympy.MatAdd(*args)
        case "mul" | "matmul":
            return reduce(lambda first, second: first * second, args)
        case "neg":
            return -args[0]
        case "div":
            return args[0] / args[1]
        case "transpose":
            return sympy.Transpose(args[0])
        case "trace":
            return sympy.Trace(args[0])
        case "dot":
            return sympy.Trace(args[0].T * args[1])
        case "vector_norm" if len(args) == 1 or literal(term.args[1]) == 2:
            return sympy.sqrt(sympy.Trace(args[0].T * args[0]))
        case "vector_norm":
            return sympy.Function("norm")(*args)
    raise TypeError(f"it has no counterpart of {term.op} on vectors and matrices")


class _Part(NamedTuple):
    term: Term
    is_row: bool = False  # then the term is its transpose

    @property
    def transposed(self) -> "_Part":
        if self.term.sort is MATRIX:
            return _Part(node("transpose", self.term))
        return _Part(self.term, self.term.sort is VECTOR and not self.is_row)


class Inward:
    """``number`` reads a scalar, and ``name`` makes the leaf for a symbol of some sort."""

    KINDS = (sympy.MatrixExpr, sympy.Trace, DotProduct)

    def __init__(
        self, number: Callable[[sympy.Basic], Term], name: Callable[[sympy.Basic, Sort], Term]
    ) -> None:
        self._number, self._name = number, name
        self.size: sympy.Symbol | None = None

    def term(self, it: sympy.Basic) -> Term:
        term, is_row = self._part(it)
        if is_row:
            raise InputError(f"{it} is a row; write a vector as a column")
        return term

    def _sort(self, it: sympy.MatrixExpr) -> Sort:
        rows, columns = it.shape
        self.size = self.size or (rows if rows.is_Symbol else None)
        if rows != self.size or columns not in (rows, 1):
            raise InputError(
                f"{it} has the shape {it.shape}; a vector needs (d, 1) and a matrix (d, d), "
                "with one symbol d, since a claim is about every dimension"
            )
        return VECTOR if columns == 1 else MATRIX

    def _part(self, it: sympy.Basic) -> _Part:
        if isinstance(it, sympy.MatrixSymbol):
            return _Part(self._name(it, self._sort(it)))
        if isinstance(it, sympy.ZeroMatrix):
            return _Part(ZERO_VECTOR if self._sort(it) is VECTOR else ZERO_MATRIX)
        if isinstance(it, sympy.Identity) and self._sort(it) is MATRIX:
            return _Part(IDENTITY)
        if isinstance(it, sympy.Transpose):
            return self._part(it.arg).transposed
        if isinstance(it, sympy.Trace):
            inner = self.term(it.arg)
            if inner is IDENTITY:
                return _Part(DIMENSION)
            return _Part(node("trace", inner) if inner.sort is MATRIX else inner)
        if isinstance(it, DotProduct):
            return _Part(node("dot", *(self._part(side).term for side in it.args)))
        if isinstance(it, sympy.MatAdd):
            parts = list(map(self._part, it.args))
            return _Part(add_all(part.term for part in parts), parts[0].is_row)
        if isinstance(it, sympy.MatMul):
            return self._product(it, list(map(self._part, it.args)))
        if isinstance(it, sympy.MatPow) and it.exp.is_Integer and 0 < it.exp <= _MOST_FACTORS:
            return self._product(it, [self._part(it.base)] * int(it.exp))
        if isinstance(it, sympy.MatrixExpr):
            raise InputError(f"sympy's {type(it).__name__} is not supported, in {str(it)[:80]}")
        return _Part(self._number(it))

    def _product(self, it: sympy.Basic, factors: Sequence[_Part]) -> _Part:
        numbers: list[Term] = []
        right: _Part | None = None
        for left in reversed(factors):
            if left.term.sort not in _SHAPES:
                numbers.insert(0, left.term)
            elif right is None:
                right = left
            elif right.is_row:  # sympy has matched the shapes, so the left is a column
                right = _Part(node("outer", left.term, right.term))
            elif not left.is_row:
                right = _Part(node("matmul", left.term, right.term))
            elif right.term.sort is MATRIX:
                right = _Part(node("matmul", right.transposed.term, left.term), is_row=True)
            else:
                numbers, right = [node("dot", left.term, right.term), *numbers], None
        whole = mul_all([*numbers, *([right.term] if right else [])])
        return _Part(whole, right is not None and right.is_row)
