"""The primitive laws of sums, suprema, expectation and independence.

A law takes terms and gives premises and a conclusion: if the premises hold almost surely, so does
the conclusion. It refuses terms of the wrong shape.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbounds.kernel.chance.logic import same
from symbounds.kernel.chance.meaning import expect, for_each, plain, within
from symbounds.kernel.chance.support import bundle, masked, reads, support
from symbounds.kernel.core import Goal, Reduction, Refusal, rule
from symbounds.terms.binding import binds_function, body_at, fresh, substitute
from symbounds.terms.tree import (
    ZERO,
    Term,
    all_of,
    any_of,
    conjuncts,
    fact,
    implies,
    literal,
    negate,
    node,
)


class Instance(NamedTuple):
    premises: list[Term]
    conclusion: Term


LAWS: dict[str, tuple[str, Callable[..., Instance]]] = {}


def _law(title: str) -> Callable[[Callable[..., Instance]], Callable[..., Instance]]:
    def register(law: Callable[..., Instance]) -> Callable[..., Instance]:
        LAWS[law.__name__] = (title, law)
        return law

    return register


def instance_of(name: str, terms: Sequence[Term]) -> Instance:
    return LAWS[name][1](*map(plain, terms))


@rule
def by_law(goal: Goal, name: str, terms: Sequence[Term]) -> Reduction:
    premises, conclusion = instance_of(name, terms)
    if not same(goal.claim, conclusion):
        raise Refusal(f"the claim is not an instance of the law {name}")
    title = LAWS[name][0]
    says = (f"by {title}: ", conclusion) if title else ()
    return Reduction([goal.everywhere(premise) for premise in premises], says, title or name)


def _shape(term: Term, *ops: str, size: int | None = None) -> tuple[Term, ...]:
    if term.op not in ops or size not in (None, len(term.args)):
        raise Refusal(f"the law does not apply to {term}")
    return term.args


def _fixed(*terms: Term) -> None:
    for term in terms:
        if term.is_random:
            raise Refusal(f"the law needs {term} not to be random")


def _each(binder: Term, formula: Term) -> Term:
    """The formula for each value of the binder's variable."""
    if binder.op == "lambda":
        return for_each(_shape(binder, "lambda", size=2)[1], formula)
    return node("forall", formula, *binder.args[1 : 2 if binder.op == "let" else None])


def _apply(function: Term, values: Sequence[Term]) -> Term:
    _shape(function, "lambda", size=len(values) + 1)
    return substitute(function.args[0], dict(zip(function.bound, values, strict=True)), False)


def _sign(relation: Term, op: str) -> tuple[str, Term]:
    operand, zero = _shape(relation, "ge", "gt", "eq")
    if zero is not ZERO:
        raise Refusal(f"the law needs 0 on the right of {relation}")
    _shape(operand, op)
    return relation.op, operand


def _limits(binder: Term) -> list[Term]:
    """That the limits are integers, with at least one index between them."""
    low, high = binder.args[2:]
    return [fact("integer", low), fact("integer", high), node("le", low, high)]


# Sums, products and suprema


@_law("comparing sums term by term")
def sum_sign(relation: Term) -> Instance:
    sign, total = _sign(relation, "sum")
    termwise = _each(total, node(sign, total.args[0], 0))
    return Instance(
        [], implies(all_of([termwise, *_limits(total)]) if sign == "gt" else termwise, relation)
    )


@_law("dropping nonnegative terms")
def one_term(total: Term, position: Term) -> Instance:
    body, _, low, high = _shape(total, "sum")
    guard = all_of([_each(total, node("ge", body, 0)), within(position, low, high)])
    return Instance([], implies(guard, node("le", body_at(total, position), total)))


@_law("splitting a sum")
def split_sum(total: Term, middle: Term) -> Instance:
    body, index, low, high = _shape(total, "sum")
    j = fresh(index.value, [total, middle])
    parts = node("sum", body, index, low, middle) + node(
        "sum", body_at(total, middle + j), j, 1, high - middle
    )
    guard = all_of([*_limits(total)[:2], within(middle, low - 1, high)])
    return Instance([], implies(guard, node("eq", total, parts)))


@_law("exchanging two sums")
def swap_sums(total: Term) -> Instance:
    inner, index, *limits = _shape(total, "sum")
    body, other, *inner_limits = _shape(inner, "sum")
    if (
        other is index
        or any(index in t.free for t in inner_limits)
        or any(other in t.free for t in limits)
    ):
        raise Refusal("the ranges of the two sums must not depend on each other")
    swapped = node("sum", node("sum", body, index, *limits), other, *inner_limits)
    return Instance([], node("eq", total, swapped))


@_law("a sum of integers")
def integer_sum(total: Term) -> Instance:
    body = _shape(total, "sum", "product")[0]
    return Instance([], implies(_each(total, fact("integer", body)), fact("integer", total)))


@_law("the logarithm of a product")
def positive_product(product: Term) -> Instance:
    body, *scope = _shape(product, "product")
    value = node("exp", node("sum", node("log", body), *scope))
    return Instance([], implies(_each(product, node("gt", body, 0)), node("eq", product, value)))


@_law("comparing products factor by factor")
def product_order(small: Term, large: Term) -> Instance:
    index = fresh("i", [small, large])
    if _shape(small, "product")[2:] != _shape(large, "product")[2:]:
        raise Refusal("the two products need the same range")
    low, high = body_at(small, index), body_at(large, index)
    guard = node(
        "forall", all_of([node("le", 0, low), node("le", low, high)]), index, *small.args[2:]
    )
    return Instance([], implies(guard, all_of([node("le", 0, small), node("le", small, large)])))


@_law("the definition of a supremum")
def sup_bounds(supremum: Term) -> Instance:
    """Over a range, the supremum is above each term, and is attained first at ArgMax."""
    body, index, low, high = _shape(supremum, "sup", size=4)
    best = node("argmax", *supremum.args)
    j = fresh(index.value, [supremum])
    parts = [
        within(best, low, high),
        node("eq", supremum, body_at(supremum, best)),
        node("forall", node("le", body_at(supremum, j), supremum), j, low, high),
        node("forall", node("lt", body_at(supremum, j), supremum), j, low, best - 1),
    ]
    return Instance([], implies(all_of(_limits(supremum)), all_of(parts)))


@_law("completeness of the reals")
def least_bound(supremum: Term, bound: Term) -> Instance:
    """Over all values, a supremum with an upper bound is the least one."""
    z = fresh(_shape(supremum, "sup", size=2)[1].value, [supremum, bound])
    below = [node("forall", node("le", body_at(supremum, z), top), z) for top in (bound, supremum)]
    return Instance([], implies(below[0], all_of([node("le", supremum, bound), below[1]])))


@_law("")
def exception(universal: Term) -> Instance:
    """A claim for each index fails only at some index."""
    body, index, low, high = _shape(universal, "forall", size=4)
    worst = node("argmax", node("indicator", negate(body)), index, low, high)
    fails = all_of([within(worst, low, high), negate(body_at(universal, worst))])
    return Instance([], implies(all_of(_limits(universal)[:2]), any_of([universal, fails])))


def _agree(first: Term, second: Term) -> Term:
    if first.is_formula:
        return all_of([node("implies", first, second), node("implies", second, first)])
    return node("eq", first, second)


@_law("congruence")
def congruence(first: Term, second: Term) -> Instance:
    """The same operator gives equal values on equal operands."""
    _shape(second, first.op, size=len(first.args))
    if first.value != second.value or len(first.bound) > 1:
        raise Refusal("congruence needs the same operator on both sides")
    if first.op == "call" and first.args[0] is not second.args[0]:
        raise Refusal("congruence needs the same function on both sides")
    if first.value == "bounded_differences" or binds_function(first) or binds_function(second):
        raise Refusal("lambdas are compared as sequences, so not where they are called")
    skipped = 2 if first.bound else 0
    pairs = zip(first.args[skipped:], second.args[skipped:], strict=True)
    equal = [_agree(a, b) for a, b in pairs if not same(a, b)]
    if first.bound:
        leaf = fresh(first.args[1].value, [first, second])
        scope = first.with_args([ZERO, leaf, *first.args[2:]])
        equal.append(_each(scope, _agree(body_at(first, leaf), body_at(second, leaf))))
    if first.reads_law:
        return Instance(equal, _agree(first, second))
    return Instance([], implies(all_of(equal), _agree(first, second)))


# Expectation


@_law("monotonicity of expectation")
def mean_sign(relation: Term) -> Instance:
    sign, mean = _sign(relation, "expect")
    return Instance([node(sign, mean.args[0], 0)], relation)


@_law("the Cauchy-Schwarz inequality")
def cauchy_schwarz(mean: Term) -> Instance:
    """For an expectation or a sum of a product of two factors."""
    a, b = _shape(_shape(mean, "expect", "sum")[0], "mul", size=2)
    squares = [mean.with_args([factor**2, *mean.args[1:]]) for factor in (a, b)]
    return Instance([], node("le", mean**2, squares[0] * squares[1]))


@_law("Jensen's inequality")
def jensen(mean: Term, function: Term, slope: Term, domain: Term, weight: Term) -> Instance:
    """f(mean of X) <= mean of f(X), where X stays in an interval on which f has supporting lines.

    ``mean`` is E[X] or Sum(X); a sum is averaged with ``weight``, a term in its index.
    """
    body = _shape(mean, "expect", "sum")[0]
    _fixed(function, slope, domain)
    x, m = fresh("x", [function, slope, domain]), fresh("m", [function, slope, domain])
    ends = conjuncts(_apply(domain, [x]))
    if not all(
        e.op in ("le", "lt") and x in e.args and sum(x in a.free for a in e.args) == 1 for e in ends
    ):
        raise Refusal("Jensen's inequality needs an interval, written with < and <=")
    interior = [node("lt", *substitute(end, {x: m}).args) for end in ends]
    line = _apply(function, [m]) + _apply(slope, [m]) * (x - m)
    supported = implies(all_of([*ends, *interior]), node("le", line, _apply(function, [x])))
    premises = [node("forall", node("forall", supported, x), m)]
    if mean.op == "expect":
        value = expect(_apply(function, [body]), *mean.args[1:])
        return Instance(
            [*premises, _apply(domain, [body])], node("le", _apply(function, [mean]), value)
        )
    if any(mean.args[1] in part.free for part in (function, domain)):
        raise Refusal("Jensen's inequality needs the same function for every term")
    mass, moment, value = (
        node("sum", part, *mean.args[1:])
        for part in (weight, weight * body, weight * _apply(function, [body]))
    )
    inside = _each(mean, all_of([_apply(domain, [body]), node("ge", weight, 0)]))
    conclusion = node("le", _apply(function, [moment / mass]), value / mass)
    return Instance([*premises, inside, node("gt", mass, 0)], conclusion)


def _terms_independent(binder: Term) -> Term:
    _fixed(*binder.args[2:])
    return fact("independent", node("seq", *binder.args))


@_law("the variance of a sum of independent terms")
def variance_of_sum(total: Term) -> Instance:
    body, *scope = _shape(total, "sum")
    spread = node("sum", node("variance", body), *scope)
    return Instance([_terms_independent(total)], node("eq", node("variance", total), spread))


@_law("factorisation under independence")
def mean_of_product(product: Term) -> Instance:
    body, *scope = _shape(product, "product")
    means = node("product", expect(body), *scope)
    return Instance([_terms_independent(product)], node("eq", expect(product), means))


@_law("holding fixed what is conditioned on")
def freeze(frozen: Term, given: Term) -> Instance:
    """E[f(S, T) | G] is E[f(x, T)] at x = S, if S is known from G and T is independent of G."""
    values: dict[Term, Term] = {}
    core = frozen
    while core.op == "let" and core.args[2].free.isdisjoint(values):
        leaf = fresh(core.args[1].value, [frozen, given, *values])
        values[leaf], core = core.args[2], body_at(core, leaf)
    body = _shape(core, "expect", size=1)[0]
    if any(part.reads_law and part.is_random for part in body.walk()):
        raise Refusal("the law does not apply around a conditional expectation")
    premises = [fact("measurable", value, given) for value in values.values()]
    premises.append(fact("independent", support(body, frozenset(values)), given))
    return Instance(premises, node("eq", expect(substitute(body, values, False), given), frozen))


# Measurability


@_law("")
def function_of(term: Term, given: Term) -> Instance:
    """A term is known from ``given`` if its operands are."""
    known = fact("measurable", term, given)
    seen = {given, *(given.args if given.op == "tuple" else ())}
    if term in seen or seen.issuperset(reads(term, fresh("j", [term]))):
        return Instance([], known)
    if term.op == "random":
        raise Refusal(f"needs {term} to be a function of {given}")

    def part(operand: Term) -> Term:
        return fact(
            "measurable", node("indicator", operand) if operand.is_formula else operand, given
        )

    args = term.args
    if term.reads_law:
        return Instance([part(args[1])], known)
    if term.op == "if" and not args[0].is_random:
        return Instance(
            [implies(args[0], part(args[1])), implies(negate(args[0]), part(args[2]))], known
        )
    if term.op == "indicator":
        return Instance(function_of(args[0], given).premises, known)
    if not term.bound:
        return Instance([part(operand) for operand in args if operand.is_random], known)
    if len(term.bound) > 1 or (len(args) < 4 and term.op != "lambda" and args[0].is_random):
        return Instance([part(support(term))], known)  # null sets could add up over all values
    leaf = fresh(args[1].value, [term, given])
    outside = [part(operand) for operand in args[2:] if operand.is_random]
    body = part(body_at(term, leaf))
    scope = term.with_args([ZERO, leaf, *args[2:]])
    return Instance(
        [*outside, for_each(leaf, body) if outside and len(args) == 4 else _each(scope, body)],
        known,
    )


@_law("")
def known_through(term: Term, middle: Term, given: Term) -> Instance:
    premises = [fact("measurable", term, middle), fact("measurable", middle, given)]
    return Instance(premises, fact("measurable", term, given))


# Independence


@_law("")
def independent_constant(term: Term, constant: Term) -> Instance:
    _fixed(constant)
    return Instance([], fact("independent", term, constant))


@_law("")
def independent_functions(whole: Term, first: Term, second: Term, *sides: Term) -> Instance:
    """Functions of disjoint groups of independent values; ``sides`` is 0 or 1 for each value."""
    values = _shape(whole, "fact", size=len(sides))
    if whole.value != "independent" or len(values) < 2:
        raise Refusal("needs the independence of two or more values")
    groups = [
        bundle([v for v, side in zip(values, sides, strict=True) if literal(side) == k])
        for k in (0, 1)
    ]
    premises = [whole, fact("measurable", first, groups[0]), fact("measurable", second, groups[1])]
    return Instance(premises, fact("independent", first, second))


@_law("")
def independent_one_more(*values: Term) -> Instance:
    *earlier, last = values
    if len(earlier) < 2:
        raise Refusal("needs three or more values")
    premises = [fact("independent", *earlier), fact("independent", bundle(earlier), last)]
    return Instance(premises, fact("independent", *values))


@_law("")
def independent_entries(sequence: Term, kept: Term) -> Instance:
    """The entries at some indices are independent of all the others."""
    test, index = _shape(kept, "lambda", size=2)
    _fixed(kept)
    j = fresh(index.value, [sequence, kept])
    test = body_at(kept, j)
    halves = [masked(sequence, j, condition) for condition in (test, negate(test))]
    return Instance([fact("independent", sequence)], fact("independent", *halves))


@_law("")
def independent_rows(*sequences: Term) -> Instance:
    """Independent sequences with independent entries, read side by side."""
    i = fresh("i", sequences)
    if len(sequences) < 2:
        raise Refusal("needs two or more sequences")
    premises = [fact("independent", *sequences), *(fact("independent", s) for s in sequences)]
    rows = node("lambda", Term("tuple", [sequence[i] for sequence in sequences]), i)
    return Instance(premises, fact("independent", rows))


@_law("")
def independent_images(image: Term, sequence: Term, place: Term) -> Instance:
    """Entry i is a function of entry place(i) of an independent sequence, each used once."""
    _fixed(place)
    i = fresh("i", [image, sequence, place])
    j = fresh("j", [image, sequence, place])
    here, there = _apply(place, [i]), _apply(place, [j])
    premises = [
        fact("independent", sequence),
        for_each(i, all_of([fact("integer", here), fact("measurable", image[i], sequence[here])])),
        for_each(i, for_each(j, implies(node("eq", here, there), node("eq", i, j)))),
    ]
    return Instance(premises, fact("independent", image))


# Equality in law


@_law("")
def law_chain(*values: Term) -> Instance:
    """Reflexivity for one value, symmetry for two, transitivity for three."""
    if not 1 <= len(values) <= 3:
        raise Refusal("needs one, two or three values")
    links = [fact("same_law", b, a) for a, b in zip(values, values[1:], strict=False)]
    return Instance(links, fact("same_law", values[0], values[-1]))


@_law("")
def law_of_image(function: Term, first: Term, second: Term) -> Instance:
    _fixed(function)
    many = len(function.bound) > 1
    images = [_apply(function, _shape(v, "tuple") if many else [v]) for v in (first, second)]
    return Instance([fact("same_law", first, second)], fact("same_law", *images))


@_law("equality in law")
def mean_of_law(first: Term, second: Term) -> Instance:
    return Instance([fact("same_law", first, second)], node("eq", expect(first), expect(second)))


@_law("")
def law_of_tuple(first: Term, second: Term) -> Instance:
    """Tuples whose first parts have the same law, as have the rests, independently."""
    a, *a_rest = _shape(first, "tuple")
    b, *b_rest = _shape(second, "tuple", size=len(first.args))
    rests = bundle(a_rest), bundle(b_rest)
    premises = [fact("same_law", a, b), fact("same_law", *rests)]
    premises += [fact("independent", a, rests[0]), fact("independent", b, rests[1])]
    return Instance(premises, fact("same_law", first, second))


@_law("")
def law_of_sequence(first: Term, second: Term) -> Instance:
    i = fresh("i", [first, second])
    premises = [for_each(i, fact("same_law", first[i], second[i]))]
    premises += [fact("independent", first), fact("independent", second)]
    return Instance(premises, fact("same_law", first, second))


@_law("the law of a fair sign")
def fair_signs(first: Term, second: Term) -> Instance:
    premises = []
    for sign in (first, second):
        premises += [
            any_of([node("eq", sign, 1), node("eq", sign, -1)]),
            node("eq", expect(sign), 0),
        ]
    return Instance(premises, fact("same_law", first, second))


@_law("exchanging independent copies")
def exchange(first: Term, second: Term, signs: Term) -> Instance:
    """Swap the two sequences at each index where the sign is not 1."""
    i = fresh("i", [first, second, signs])
    kept = node("eq", signs[i], 1)
    swapped = [
        node("lambda", node("if", kept, a[i], b[i]), i)
        for a, b in ((first, second), (second, first))
    ]
    pair = node("tuple", first, second)
    premises = [
        fact("independent", first),
        fact("independent", second),
        fact("independent", first, second),
        for_each(i, fact("same_law", first[i], second[i])),
        fact("independent", signs, pair),
    ]
    return Instance(premises, fact("same_law", pair, Term("tuple", swapped)))
