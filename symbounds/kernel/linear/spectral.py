"""The laws of operator norms, extreme eigenvalues, inverses, roots and entrywise products."""

from symbounds.kernel.binding import fresh
from symbounds.kernel.core import Refusal
from symbounds.kernel.linear.laws import between
from symbounds.kernel.linear.shapes import TWO, norm, square
from symbounds.kernel.probability.laws.registry import Instance, law, operands, require_fixed
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import (
    DIMENSION,
    IDENTITY,
    ONE,
    OO,
    Term,
    add_all,
    all_of,
    fact,
    implies,
    node,
)


def _require_matrices(*terms: Term) -> None:
    if not terms or any(term.sort is not MATRIX for term in terms):
        raise Refusal("the law is about matrices")


def _require_vectors(*terms: Term) -> None:
    if any(term.sort is not VECTOR for term in terms):
        raise Refusal("the law is about vectors")


def _sizes(matrix: Term) -> tuple[Term, Term, Term]:
    _require_matrices(matrix)
    return node("eigmin", matrix), node("eigmax", matrix), node("opnorm", matrix)


def _form(left: Term, matrix: Term, right: Term) -> Term:
    _require_matrices(matrix)
    _require_vectors(left, right)
    return node("dot", left, node("matmul", matrix, right))


@law("the bound of an operator norm")
def image_size(matrix: Term, vector: Term) -> Instance:
    _require_vectors(vector)
    size = _sizes(matrix)[2]
    image = node("matmul", matrix, vector)
    bounds = [(norm(image), size * norm(vector)), (square(image), size**2 * square(vector))]
    return Instance([], all_of(node("le", *pair) for pair in bounds))


@law("the bound of an operator norm")
def form_size(left: Term, matrix: Term, right: Term) -> Instance:
    form = _form(left, matrix, right)
    return Instance([], all_of(between(form, node("opnorm", matrix) * norm(left) * norm(right))))


@law("the Rayleigh quotient")
def rayleigh(matrix: Term, vector: Term) -> Instance:
    form, (low, high, _) = _form(vector, matrix, vector), _sizes(matrix)
    bounds = [(low * square(vector), form), (form, high * square(vector))]
    return Instance([], all_of(node("le", *pair) for pair in bounds))


@law("the Rayleigh quotient")
def semidefinite(matrix: Term) -> Instance:
    low = _sizes(matrix)[0]
    require_fixed(matrix)
    v = fresh("v", [matrix], VECTOR)
    return Instance([node("forall", node("ge", _form(v, matrix, v), 0), v)], node("ge", low, 0))


@law("comparing norms")
def spectrum(matrix: Term) -> Instance:
    low, high, size = _sizes(matrix)
    pairs = [(-size, low), (low, high), (high, size), (size**2, square(matrix))]
    return Instance([], all_of([node("ge", size, 0), *(node("le", *pair) for pair in pairs)]))


@law("the spectral theorem")
def symmetric_size(matrix: Term) -> Instance:
    low, high, size = _sizes(matrix)
    return Instance([fact("symmetric", matrix)], node("eq", size, node("max", high, -low)))


@law("the triangle inequality")
def operator_triangle(*parts: Term) -> Instance:
    _require_matrices(*parts)
    total = add_all(node("opnorm", part) for part in parts)
    return Instance([], node("le", node("opnorm", add_all(parts)), total))


@law("Weyl's inequality")
def weyl(first: Term, second: Term) -> Instance:
    _require_matrices(first, second)
    total = node("eigmax", first) + node("eigmax", second)
    return Instance([], node("le", node("eigmax", first + second), total))


@law("the bound of an operator norm")
def product_size(first: Term, second: Term) -> Instance:
    _require_matrices(first, second)
    whole, size = node("matmul", first, second), node("opnorm", first)
    bounds = [(node("opnorm", whole), size * node("opnorm", second))]
    bounds.append((square(whole), size**2 * square(second)))
    return Instance([], all_of(node("le", *pair) for pair in bounds))


@law("")
def inverse_undoes(inverse: Term) -> Instance:
    [matrix] = operands(inverse, "inverse")
    products = node("matmul", matrix, inverse), node("matmul", inverse, matrix)
    undone = all_of(node("eq", product, IDENTITY) for product in products)
    return Instance([node("ne", node("det", matrix), 0)], undone)


@law("the spectral theorem")
def inverse_size(inverse: Term) -> Instance:
    """The first premise alone gives norm(A@x) >= eigmin(A)*norm(x)."""
    [matrix] = operands(inverse, "inverse")
    low = node("eigmin", matrix)
    bounds = [node("le", node("opnorm", inverse), 1 / low), node("gt", node("eigmin", inverse), 0)]
    return Instance([node("gt", low, 0)], all_of([node("gt", node("det", matrix), 0), *bounds]))


@law("the Sherman-Morrison formula")
def rank_one_update(matrix: Term, left: Term, right: Term) -> Instance:
    """With the matrix determinant lemma."""
    _require_matrices(matrix)
    _require_vectors(left, right)
    inverse, whole = node("inverse", matrix), matrix + node("outer", left, right)
    ratio = 1 + _form(right, inverse, left)
    size = node("eq", node("det", whole), node("det", matrix) * ratio)
    change = node("matmul", inverse, node("matmul", node("outer", left, right), inverse)) / ratio
    formula = implies(node("ne", ratio, 0), node("eq", node("inverse", whole), inverse - change))
    return Instance([node("ne", node("det", matrix), 0)], all_of([size, formula]))


@law("the spectral theorem")
def trace_size(matrix: Term) -> Instance:
    (low, high, _), whole = _sizes(matrix), node("trace", matrix)
    rest = DIMENSION - ONE
    return Instance(
        [], all_of(node("le", *p) for p in [(high + rest * low, whole), (whole, low + rest * high)])
    )


@law("writing out coordinates")
def diagonal(matrix: Term) -> Instance:
    i = fresh("i", [matrix])
    entry = _form(node("unit", i), matrix, node("unit", i))
    return Instance([], node("eq", node("trace", matrix), node("sum", entry, i, 1, DIMENSION)))


@law("Hölder's inequality")
def entrywise_size(left: Term, right: Term) -> Instance:
    _require_vectors(left, right)
    whole = node("hadamard", left, right)
    pairs = [(norm(whole, p), norm(left, OO) * norm(right, p)) for p in (ONE, TWO, OO)]
    pairs.append((norm(whole, ONE), norm(left) * norm(right)))
    return Instance([], all_of(node("le", *pair) for pair in pairs))


@law("writing out coordinates")
def entrywise_square(vector: Term) -> Instance:
    _require_vectors(vector)
    whole = node("hadamard", vector, vector)
    pairs = [(norm(whole, ONE), square(vector)), (norm(whole, OO), norm(vector, OO) ** 2)]
    return Instance([], all_of(node("eq", *pair) for pair in pairs))
