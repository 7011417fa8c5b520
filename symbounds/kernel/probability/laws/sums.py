"""The laws of sums, products, suprema and quantifiers."""

from symbounds.kernel.binding import binds_function, body_at, fresh, function_of_call
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.laws.registry import (
    Instance,
    compared_with_zero,
    for_each_of,
    law,
    operands,
)
from symbounds.kernel.probability.logic import same
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.terms import (
    Term,
    all_of,
    any_of,
    fact,
    implies,
    literal,
    mul_all,
    negate,
    node,
)

_HIGHEST_ORDER = 4


def _limits(binder: Term) -> list[Term]:
    """That the limits are integers, with at least one index between them."""
    low, high = binder.args[2:]
    return [fact("integer", low), fact("integer", high), node("le", low, high)]


@law("comparing sums term by term")
def sum_sign(relation: Term) -> Instance:
    sign, total = compared_with_zero(relation, "sum")
    termwise = for_each_of(total, node(sign, total.args[0], 0))
    return Instance(
        [], implies(all_of([termwise, *_limits(total)]) if sign == "gt" else termwise, relation)
    )


@law("dropping nonnegative terms")
def one_term(total: Term, position: Term) -> Instance:
    body, _, low, high = operands(total, "sum")
    guard = all_of([for_each_of(total, node("ge", body, 0)), within(position, low, high)])
    return Instance([], implies(guard, node("le", body_at(total, position), total)))


@law("splitting a sum")
def split_sum(total: Term, middle: Term) -> Instance:
    body, index, low, high = operands(total, "sum")
    j = fresh(index.value, [total, middle])
    parts = node("sum", body, index, low, middle) + node(
        "sum", body_at(total, middle + j), j, 1, high - middle
    )
    guard = all_of([*_limits(total)[:2], within(middle, low - 1, high)])
    return Instance([], implies(guard, node("eq", total, parts)))


@law("reversing a sum")
def reverse_sum(total: Term) -> Instance:
    _, index, low, high = operands(total, "sum")
    j = fresh(index.value, [total])
    backwards = node("sum", body_at(total, low + high - j), j, low, high)
    return Instance([], implies(fact("integer", low + high), node("eq", total, backwards)))


@law("the binomial theorem")
def binomial_theorem(n: Term, x: Term, y: Term, order: Term) -> Instance:
    """Differentiated ``order`` times in x, and multiplied by x as often."""
    times = literal(order)
    if times is None or times not in range(_HIGHEST_ORDER + 1):
        raise Refusal(f"the order of a derivative is one of 0 to {_HIGHEST_ORDER}")
    i = fresh("i", [n, x, y])

    def falling(top: Term) -> list[Term]:
        return [top - k if k else top for k in range(int(times))]

    total = node("sum", mul_all([*falling(i), node("binomial", n, i), x**i, y ** (n - i)]), i, 0, n)
    value = mul_all([*falling(n), x**order, (x + y) ** (n - order)]) if times else (x + y) ** n
    guard = all_of([fact("integer", n), node("ge", n, 0)])
    return Instance([], implies(guard, node("eq", total, value)))


@law("exchanging two sums")
def swap_sums(total: Term) -> Instance:
    inner, index, *limits = operands(total, "sum")
    body, other, *inner_limits = operands(inner, "sum")
    if (
        other is index
        or any(index in t.free for t in inner_limits)
        or any(other in t.free for t in limits)
    ):
        raise Refusal("the ranges of the two sums must not depend on each other")
    swapped = node("sum", node("sum", body, index, *limits), other, *inner_limits)
    return Instance([], node("eq", total, swapped))


@law("a sum of integers")
def integer_sum(total: Term) -> Instance:
    body = operands(total, "sum", "product")[0]
    return Instance([], implies(for_each_of(total, fact("integer", body)), fact("integer", total)))


@law("the logarithm of a product")
def positive_product(product: Term) -> Instance:
    body, *scope = operands(product, "product")
    value = node("exp", node("sum", node("log", body), *scope))
    return Instance(
        [], implies(for_each_of(product, node("gt", body, 0)), node("eq", product, value))
    )


@law("comparing products factor by factor")
def product_order(small: Term, large: Term) -> Instance:
    index = fresh("i", [small, large])
    if operands(small, "product")[2:] != operands(large, "product")[2:]:
        raise Refusal("the two products need the same range")
    low, high = body_at(small, index), body_at(large, index)
    guard = node(
        "forall", all_of([node("le", 0, low), node("le", low, high)]), index, *small.args[2:]
    )
    return Instance([], implies(guard, all_of([node("le", 0, small), node("le", small, large)])))


@law("the definition of a supremum")
def sup_bounds(supremum: Term) -> Instance:
    """Over a range, the supremum is above each term, and is attained first at ArgMax."""
    _, index, low, high = operands(supremum, "sup", size=4)
    best = node("argmax", *supremum.args)
    j = fresh(index.value, [supremum])
    parts = [
        within(best, low, high),
        node("eq", supremum, body_at(supremum, best)),
        node("forall", node("le", body_at(supremum, j), supremum), j, low, high),
        node("forall", node("lt", body_at(supremum, j), supremum), j, low, best - 1),
    ]
    return Instance([], implies(all_of(_limits(supremum)), all_of(parts)))


@law("completeness of the reals")
def least_bound(supremum: Term, bound: Term) -> Instance:
    """Over all values, a supremum with an upper bound is the least one."""
    leaf = operands(supremum, "sup", size=2)[1]
    z = fresh(leaf.value, [supremum, bound], leaf.declared)
    below = [node("forall", node("le", body_at(supremum, z), top), z) for top in (bound, supremum)]
    return Instance([], implies(below[0], all_of([node("le", supremum, bound), below[1]])))


@law("")
def exception(universal: Term) -> Instance:
    """A claim for each index fails only at some index."""
    body, index, low, high = operands(universal, "forall", size=4)
    worst = node("argmax", node("indicator", negate(body)), index, low, high)
    fails = all_of([within(worst, low, high), negate(body_at(universal, worst))])
    return Instance([], implies(all_of(_limits(universal)[:2]), any_of([universal, fails])))


def _agree(first: Term, second: Term) -> Term:
    if first.is_formula:
        return all_of([node("implies", first, second), node("implies", second, first)])
    return node("eq", first, second)


@law("congruence")
def congruence(first: Term, second: Term) -> Instance:
    """The same operator gives equal values on equal operands."""
    operands(second, first.op, size=len(first.args))
    if first.value != second.value or len(first.bound) > 1:
        raise Refusal("congruence needs the same operator on both sides")
    if function_of_call(first) is not function_of_call(second):
        raise Refusal("congruence needs the same function on both sides")
    if first.value == "bounded_differences" or binds_function(first) or binds_function(second):
        raise Refusal("lambdas are compared as sequences, so not where they are called")
    skipped = 2 if first.bound else 0
    pairs = zip(first.args[skipped:], second.args[skipped:], strict=True)
    equal = [_agree(a, b) for a, b in pairs if not same(a, b)]
    if first.bound:
        leaf = fresh(first.args[1].value, [first, second], first.args[1].declared)
        equal.append(for_each_of(first, _agree(body_at(first, leaf), body_at(second, leaf)), leaf))
    if first.reads_law:
        return Instance(equal, _agree(first, second))
    return Instance([], implies(all_of(equal), _agree(first, second)))
