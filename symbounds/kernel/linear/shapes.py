"""Which terms are about vectors, matrices or the curvature of a function."""

from functools import lru_cache

from symbounds.kernel.sorts import CURVATURES, MATRIX, VECTOR, linear_part
from symbounds.kernel.terms import DIMENSION, ONE, OO, Term, literal, node, num

TWO = num(2)
DUAL = {ONE: OO, TWO: TWO, OO: ONE}  # the orders of norms
MULTILINEAR = frozenset({"dot", "matmul", "outer", "trace", "transpose", "hadamard"})
SPECTRAL = frozenset({"opnorm", "eigmin", "eigmax", "det", "inverse", "sqrtm"})
OPS = MULTILINEAR | SPECTRAL | {"vector_norm", "grad", "unit", "dimension"}
OPS |= {"zero_vector", "zero_matrix", "identity"}


def is_curvature(term: Term) -> bool:
    return term.op == "fact" and term.value in CURVATURES


@lru_cache(maxsize=100_000)
def is_linear(term: Term) -> bool:
    """Whether the term or any part of it is."""
    if term.is_real:
        return False
    is_own = term.op == "grad" or term is DIMENSION or is_curvature(term)
    return is_own or linear_part(term.sort) is not None or any(map(is_linear, term.args))


def compares_vectors(term: Term) -> bool:
    return term.op in ("eq", "ne") and linear_part(term.args[0].sort) is not None


def order_of(norm: Term) -> Term | None:
    """ONE, TWO or OO; None for a norm that the kernel does not know."""
    order = norm.args[1] if norm.args[1:] else TWO
    return order if order in DUAL else None


def norm(vector: Term, order: Term = TWO) -> Term:
    """Of a number too."""
    if vector.sort is not VECTOR:
        return node("abs", vector)
    return node("vector_norm", vector) if order is TWO else node("vector_norm", vector, order)


def is_squared_norm(term: Term) -> bool:
    """An even power of a Euclidean norm, which is a polynomial in inner products."""
    if term.op != "pow" or term.args[0].op != "vector_norm":
        return False
    return order_of(term.args[0]) is TWO and literal(term.args[1]) in (2, 4)


def inner(left: Term, right: Term) -> Term:
    """Of two numbers, two vectors or two matrices."""
    if left.sort is MATRIX:
        return node("trace", node("matmul", node("transpose", left), right))
    return node("dot" if left.sort is VECTOR else "mul", left, right)


def square(term: Term) -> Term:
    return norm(term) ** 2 if term.sort is VECTOR else inner(term, term)


def function_name(head: Term) -> Term | None:
    """f, for the function f or f[t]; None for one that is given by a formula."""
    while head.op == "index":
        head = head.args[0]
    return head if head.op in ("var", "random") else None
