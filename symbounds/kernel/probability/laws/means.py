"""The laws of expectation."""

from symbounds.kernel.binding import body_at, fresh, substitute
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.laws.registry import (
    Instance,
    applied,
    compared_with_zero,
    for_each_of,
    law,
    operands,
    require_fixed,
)
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.probability.support import support
from symbounds.kernel.terms import Term, all_of, conjuncts, fact, implies, node


@law("monotonicity of expectation", finite_means=True)
def mean_sign(relation: Term) -> Instance:
    sign, mean = compared_with_zero(relation, "expect")
    return Instance([node(sign, mean.args[0], 0)], relation)


@law("the Cauchy-Schwarz inequality", finite_means=True)
def cauchy_schwarz(mean: Term) -> Instance:
    """For an expectation or a sum of a product of two factors."""
    a, b = operands(operands(mean, "expect", "sum")[0], "mul", size=2)
    squares = [mean.with_args([factor**2, *mean.args[1:]]) for factor in (a, b)]
    return Instance([], node("le", mean**2, squares[0] * squares[1]))


@law("Jensen's inequality", finite_means=True)
def jensen(mean: Term, function: Term, slope: Term, domain: Term, weight: Term) -> Instance:
    """f(mean of X) <= mean of f(X), where X stays in an interval on which f has supporting lines.

    ``mean`` is E[X] or Sum(X); a sum is averaged with ``weight``, a term in its index.
    """
    body = operands(mean, "expect", "sum")[0]
    require_fixed(function, slope, domain)
    x, m = fresh("x", [function, slope, domain]), fresh("m", [function, slope, domain])
    ends = conjuncts(applied(domain, [x]))
    if not all(
        e.op in ("le", "lt") and x in e.args and sum(x in a.free for a in e.args) == 1 for e in ends
    ):
        raise Refusal("Jensen's inequality needs an interval, written with < and <=")
    interior = [node("lt", *substitute(end, {x: m}, False).args) for end in ends]
    line = applied(function, [m]) + applied(slope, [m]) * (x - m)
    supported = implies(all_of([*ends, *interior]), node("le", line, applied(function, [x])))
    premises = [node("forall", node("forall", supported, x), m)]
    if mean.op == "expect":
        value = expect(applied(function, [body]), *mean.args[1:])
        return Instance(
            [*premises, applied(domain, [body])], node("le", applied(function, [mean]), value)
        )
    if any(mean.args[1] in part.free for part in (function, domain)):
        raise Refusal("Jensen's inequality needs the same function for every term")
    mass, moment, value = (
        node("sum", part, *mean.args[1:])
        for part in (weight, weight * body, weight * applied(function, [body]))
    )
    inside = for_each_of(mean, all_of([applied(domain, [body]), node("ge", weight, 0)]))
    conclusion = node("le", applied(function, [moment / mass]), value / mass)
    return Instance([*premises, inside, node("gt", mass, 0)], conclusion)


def _terms_independent(binder: Term) -> Term:
    require_fixed(*binder.args[2:])
    return fact("independent", node("seq", *binder.args))


@law("the variance of a sum of independent terms", finite_means=True)
def variance_of_sum(total: Term) -> Instance:
    body, *scope = operands(total, "sum")
    spread = node("sum", node("variance", body), *scope)
    return Instance([_terms_independent(total)], node("eq", node("variance", total), spread))


@law("factorisation under independence")
def mean_of_product(product: Term) -> Instance:
    body, *scope = operands(product, "product")
    means = node("product", expect(body), *scope)
    return Instance([_terms_independent(product)], node("eq", expect(product), means))


@law("holding fixed what is conditioned on", finite_means=True)
def freeze(frozen: Term, given: Term) -> Instance:
    """E[f(S, T) | G] is E[f(x, T)] at x = S, if S is known from G and T is independent of G."""
    values: dict[Term, Term] = {}
    core = frozen
    while core.op == "let" and core.args[2].free.isdisjoint(values):
        leaf = fresh(core.args[1].value, [frozen, given, *values])
        values[leaf], core = core.args[2], body_at(core, leaf)
    body = operands(core, "expect", size=1)[0]
    if any(part.reads_law and part.is_random for part in body.walk()):
        raise Refusal("the law does not apply around a conditional expectation")
    premises = [fact("measurable", value, given) for value in values.values()]
    premises.append(fact("independent", support(body, frozenset(values)), given))
    return Instance(premises, node("eq", expect(substitute(body, values, False), given), frozen))
