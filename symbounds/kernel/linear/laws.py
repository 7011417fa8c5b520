"""The laws of inner products and norms, in every dimension."""

from symbounds.kernel.binding import fresh, replace
from symbounds.kernel.core import Refusal
from symbounds.kernel.linear.shapes import DUAL, TWO, inner, norm, order_of, square
from symbounds.kernel.probability.laws.registry import (
    Instance,
    for_each_of,
    law,
    operands,
    require_fixed,
)
from symbounds.kernel.probability.logic import same
from symbounds.kernel.probability.meaning import expect, within
from symbounds.kernel.sorts import LINEAR, VECTOR
from symbounds.kernel.terms import (
    DIMENSION,
    ONE,
    OO,
    ZERO_VECTOR,
    Term,
    add_all,
    all_of,
    fact,
    implies,
    node,
)


def _require_vectors(*terms: Term) -> None:
    if not terms or any(term.sort is not VECTOR for term in terms):
        raise Refusal("the law is about vectors")


def _require_order(order: Term | None) -> None:
    if order not in DUAL:
        raise Refusal("the order of a norm is 1, 2 or oo")


def between(term: Term, bound: Term) -> list[Term]:
    return [node("le", term, bound), node("le", -bound, term)]


@law("")
def equals_for_equals(known: Term, wanted: Term, equation: Term) -> Instance:
    """Two formulas that differ only in which side of an equation between vectors they name."""
    left, right = operands(equation, "eq")
    if left.sort not in LINEAR or not same(*(replace(f, {left: right}) for f in (known, wanted))):
        raise Refusal("the formulas do not differ by that equation")
    return Instance([equation], node("implies", known, wanted))


@law("the sign of a square")
def square_sign(term: Term) -> Instance:
    return Instance([], node("ge", square(term), 0))


@law("")
def definite(left: Term, right: Term) -> Instance:
    equal, vanishes = node("eq", left, right), node("le", square(left - right), 0)
    return Instance([], all_of([implies(vanishes, equal), implies(equal, vanishes)]))


@law("")
def own_transpose(matrix: Term) -> Instance:
    return Instance([node("eq", node("transpose", matrix), matrix)], fact("symmetric", matrix))


@law("")
def norm_sign(size: Term) -> Instance:
    vector = operands(size, "vector_norm")[0]
    _require_order(order_of(size))
    root = [node("eq", node("mul", size, size), square(vector))] if order_of(size) is TWO else []
    return Instance([], all_of([node("ge", size, 0), *root]))


@law("")
def dimension() -> Instance:
    return Instance([], all_of([fact("integer", DIMENSION), node("ge", DIMENSION, 1)]))


@law("the Cauchy-Schwarz inequality")
def inner_size(left: Term, right: Term) -> Instance:
    _require_vectors(left, right)
    return Instance([], all_of(between(inner(left, right), norm(left) * norm(right))))


@law("the Cauchy-Schwarz inequality")
def inner_square(left: Term, right: Term) -> Instance:
    return Instance([], node("le", inner(left, right) ** 2, square(left) * square(right)))


@law("Hölder's inequality")
def holder(left: Term, right: Term) -> Instance:
    _require_vectors(left, right)
    return Instance([], all_of(between(inner(left, right), norm(left, ONE) * norm(right, OO))))


@law("the triangle inequality")
def triangle(order: Term, *parts: Term) -> Instance:
    _require_vectors(*parts)
    _require_order(order)
    total = add_all(norm(part, order) for part in parts)
    return Instance([], node("le", norm(add_all(parts), order), total))


@law("comparing norms")
def norm_order(vector: Term) -> Instance:
    _require_vectors(vector)
    one, two, top = (norm(vector, order) for order in (ONE, TWO, OO))
    root = node("sqrt", DIMENSION)
    pairs = [(top, two), (two, one), (one, root * two), (two, root * top), (one, DIMENSION * top)]
    return Instance([], all_of(node("le", *pair) for pair in pairs))


@law("writing out coordinates")
def coordinates(left: Term, right: Term) -> Instance:
    _require_vectors(left, right)
    i = fresh("i", [left, right])
    a, b = (inner(vector, node("unit", i)) for vector in (left, right))
    equal = [
        (inner(left, right), "sum", node("mul", a, b)),
        (norm(left, ONE), "sum", node("abs", a)),
        (norm(left, OO), "sup", node("abs", a)),
    ]
    parts = [node("eq", term, node(op, body, i, 1, DIMENSION)) for term, op, body in equal]
    return Instance([], all_of(parts))


@law("")
def unit_length(position: Term) -> Instance:
    sizes = [norm(node("unit", position), order) for order in (TWO, ONE, OO)]
    lengths = all_of(node("eq", size, 1) for size in (sizes[0] ** 2, *sizes))
    return Instance([within(position, ONE, DIMENSION)], lengths)


def over(mean: Term, body: Term) -> Term:
    """The same sum or expectation, of another term."""
    return mean.with_args([body, *operands(mean, "sum", "expect")[1:]])


@law("the triangle inequality", finite_means=True)
def norm_of_mean(mean: Term, order: Term) -> Instance:
    _require_vectors(mean)
    _require_order(order)
    body = operands(mean, "sum", "expect")[0]
    return Instance([], node("le", norm(mean, order), over(mean, norm(body, order))))


@law("the Cauchy-Schwarz inequality", finite_means=True)
def mean_of_inner(mean: Term) -> Instance:
    left, right = operands(operands(mean, "sum", "expect")[0], "dot")
    first, second = (over(mean, square(side)) for side in (left, right))
    roots = between(mean, node("sqrt", first) * node("sqrt", second))
    return Instance([], all_of([node("le", mean**2, first * second), *roots]))


def weighed(mean: Term, weight: Term) -> tuple[list[Term], Term, Term]:
    """That no weight is negative, their total, and the weighted sum. For E the weight is 1."""
    body = operands(mean, "sum", "expect")[0]
    if mean.op == "expect":
        if weight is not ONE:
            raise Refusal("an expectation takes no weight")
        return [], ONE, mean
    signs = [for_each_of(mean, node("ge", weight, 0))]
    return signs, over(mean, weight), over(mean, weight * body)


@law("Jensen's inequality", finite_means=True)
def square_of_mean(mean: Term, weight: Term) -> Instance:
    _require_vectors(mean)
    signs, mass, total = weighed(mean, weight)
    squares = over(mean, weight * square(mean.args[0]))
    return Instance(signs, node("le", square(total), mass * squares))


@law("the variance of a sum of independent terms", finite_means=True)
def variance_of_vector_sum(total: Term) -> Instance:
    _require_vectors(total)
    body, *scope = operands(total, "sum")
    require_fixed(*scope)
    whole, each = (expect(square(term - expect(term))) for term in (total, body))
    independent = fact("independent", node("seq", *total.args))
    return Instance([independent], node("eq", whole, node("sum", each, *scope)))


@law("the variance of a sum of independent terms", finite_means=True)
def variance_of_centred_sum(total: Term) -> Instance:
    premises = variance_of_vector_sum(total).premises
    body = total.args[0]
    centred = for_each_of(total, node("eq", expect(body), ZERO_VECTOR))
    squares = over(total, expect(square(body)))
    return Instance([*premises, centred], node("eq", expect(square(total)), squares))


@law("linearity", finite_means=True)
def mean_of_form(mean: Term, left: Term, right: Term) -> Instance:
    """For a sum or an expectation of matrices."""
    body = operands(mean, "sum", "expect")[0]
    if mean.op == "expect":
        require_fixed(left, right)
    if not (left.free | right.free).isdisjoint(mean.bound):
        raise Refusal("the vectors must be the same for every term")
    whole, each = (node("dot", left, node("matmul", m, right)) for m in (mean, body))
    return Instance([], node("eq", whole, over(mean, each)))


@law("linearity", finite_means=True)
def mean_of_trace(mean: Term) -> Instance:
    each = node("trace", operands(mean, "sum", "expect")[0])
    return Instance([], node("eq", node("trace", mean), over(mean, each)))


@law("the Cauchy-Schwarz inequality")
def frobenius(image: Term) -> Instance:
    matrix, vector = operands(image, "matmul")
    return Instance([], node("le", square(image), square(matrix) * square(vector)))
