"""Jensen's inequality and the Cauchy-Schwarz inequality."""

from collections.abc import Iterator
from itertools import combinations, permutations, product

from symbounds.kernel.binding import body_at, fresh, replace, substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import expect, within
from symbounds.kernel.terms import ONE, Term, add_all, all_of, literal, mul_all, node
from symbounds.search.prove.probability.compare import integrand
from symbounds.search.prove.probability.facts import about_means
from symbounds.search.prove.probability.lemma_selection import (
    atoms_of,
    settle,
    settle_harder,
    sign_of,
)
from symbounds.search.prove.probability.moments import ends_of
from symbounds.search.prove.probability.prover import ONE_IDEA, ROUTINE, SIDE, Effort, Prover
from symbounds.search.prove.probability.shapes import (
    as_sign,
    differences,
    outer_terms,
    parts_of,
    polarities,
    slope,
    swap_parts,
)


def _factors(term: Term) -> list[Term]:
    return list(term.args) if term.op == "mul" else [term]


def _readings(mean: Term, others: list[Term]) -> Iterator[tuple[Term, Term, Term]]:
    """Ways to see the body of a mean as weight * f(inner): (weight, f(inner), inner)."""
    body = mean.args[0]
    for other in others:
        if (
            other is mean
            or other.op != mean.op
            or other.args[len(mean.bound) + 1 :] != mean.args[len(mean.bound) + 1 :]
        ):
            continue
        inner = body_at(other, mean.args[1]) if mean.bound else other.args[0]
        yield ONE, body, inner
        for weight in _factors(inner) if mean.bound and inner.op == "mul" else ():
            if weight in _factors(body):
                value, rest = ([f for f in _factors(t) if f is not weight] for t in (body, inner))
                yield weight, mul_all(value), mul_all(rest)
    if body.op in ("exp", "log", "sqrt", "pow", "abs"):
        yield ONE, body, body.args[0]


def _domain(prover: Prover, inner: Term, x: Term) -> Term:
    """An interval that the values are known to stay in."""
    low, high = ends_of(prover, inner)
    pairs = [(low, x), (x, high)]
    strict = {True: "lt", False: "le"}
    ends = [
        node(strict[bool(prover.prove(replace(node("lt", a, b), {x: inner}), ROUTINE))], a, b)
        for a, b in pairs
        if a and b and not parts_of([a, b], "index")
    ]
    sign = next((op for op in ("lt", "le") if prover.prove(node(op, 0, inner), SIDE)), None)
    return all_of([node(sign, 0, x), *ends] if sign else ends)


def by_jensen(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    means = parts_of([claim, *(t.goal.claim for t in prover.pinned)], "expect", "sum")
    known = about_means(prover) if prover.run.is_lone else []
    signed = [*polarities(claim), *(pair for t in known for pair in polarities(t.goal.claim, -1))]
    for mean, sign in dict.fromkeys(signed):
        if mean.op not in ("expect", "sum"):
            continue
        if mean.bound:
            index = prover.fresh(mean.args[1], claim)
            mean = node("sum", body_at(mean, index), index, *mean.args[2:])
        inside = prover.supposing(within(*mean.args[1:])) if mean.bound else prover
        for weight, value, inner in dict.fromkeys(_readings(mean, means)):
            x = fresh("x", [claim, mean, *prover.leaves])
            shape = replace(value, {inner: x})
            if (
                shape is x
                or x not in shape.free
                or shape.is_random
                or not shape.free.isdisjoint(mean.bound)
            ):
                continue
            if x not in prover.normal(slope(shape, x)).free:
                continue
            curved = shape if sign > 0 else -shape
            functions = [curved, slope(curved, x), _domain(inside.sure, inner, x)]
            plain_mean = mean.with_args([inner, *mean.args[1:]])
            lemma = prover.law(
                "jensen",
                plain_mean,
                *(node("lambda", f, x) for f in functions),
                weight,
                effort=ONE_IDEA,
            )
            if lemma and (theorem := settle_harder(prover, claim, effort, [lemma])):
                return theorem
    return None


def by_tangent(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Jensen's inequality under a mean, where the tangent's term averages out."""
    means = dict.fromkeys((p, sign) for p, sign in polarities(claim) if p.op == "expect")
    sides = [[p for p, sign in means if sign == side and not p.args[1:]] for side in (-1, 1)]
    for small, large in product(*sides):
        pairs = set(differences(small.args[0], large.args[0]))
        if len(pairs) != 1 or (small.args[0], large.args[0]) in pairs:
            continue
        [(first, second)] = pairs
        x = fresh("x", [claim, *prover.leaves])
        rate = slope(swap_parts(large.args[0], {second: x}), x)
        for anchor in () if first.is_formula or second.is_formula else (first, second):
            line = replace(rate, {x: anchor}) * (second - first)
            cross = prover.prove(node("ge", expect(line), 0), SIDE)
            above = node("ge", expect(large.args[0] - small.args[0] - line), 0)
            lemma = cross and prover.law("mean_sign", above, effort=effort.less)
            if cross and lemma and (theorem := settle(prover, claim, [cross, lemma])):
                return theorem
    return None


def by_tangent_plane(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Jensen's inequality in several variables: expand the gap to first order in its means."""
    sign, gap = as_sign(claim)
    bodies = {mean: integrand(mean) for mean in parts_of([gap], "expect", "sum")}
    x, terms = fresh("x", [claim, *prover.leaves]), [gap]
    for mean, body in bodies.items():
        if body is not None:
            terms.append(replace(slope(swap_parts(gap, {mean: x}), x), {x: mean}) * (body - mean))
    is_curved = any(term.op in ("div", "log", "exp", "sqrt", "pow") for term in outer_terms(gap))
    if sign not in ("ge", "gt") or len(terms) < 3 or not is_curved:
        return None
    signs = [theorem for mean in bodies if (theorem := _sign(prover, mean))]
    above = node(sign, expect(add_all(terms)), 0)
    lemma = prover.knowing(signs, pinned=True).law("mean_sign", above, effort=Effort(1, True, 2))
    return lemma and settle(prover, claim, [lemma])


def _sign(prover: Prover, mean: Term) -> Theorem | None:
    return prover.prove(node("gt", mean, 0), SIDE) or sign_of(prover, mean)


def by_geometric_mean(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """The Cauchy-Schwarz inequality, where one body is the root of the product of two others."""
    for middle, first, second in permutations(parts_of([claim], "expect", "sum")[:4], 3):
        rest = middle.args[len(middle.bound) + 1 :]
        if any(m.op != middle.op or m.args[len(m.bound) + 1 :] != rest for m in (first, second)):
            continue
        index = [prover.fresh(leaf, claim) for leaf in middle.bound]
        c, a, b = (body_at(m, *index) if index else m.args[0] for m in (middle, first, second))
        inside = prover.supposing(within(*index, *rest)) if index else prover
        if str(a) > str(b) or inside.normal(c**2) is not inside.normal(a * b):
            continue
        roots = node(middle.op, node("mul", node("sqrt", a), node("sqrt", b)), *index, *rest)
        lemmas = prover.all([node("le", side, roots) for side in (middle, -middle)], ONE_IDEA)
        law = lemmas and prover.law("cauchy_schwarz", roots)
        if lemmas and law and (theorem := settle_harder(prover, claim, effort, [*lemmas, law])):
            return theorem
    return None


def _root(body: Term) -> Term | None:
    if body.op == "exp":
        return node("exp", body.args[0] / 2)
    if body.op == "pow" and (power := literal(body.args[1])) and power % 2 == 0:
        return body.args[0] if power == 2 else body.args[0] ** (power / 2)
    roots = [_root(factor) for factor in body.args] if body.op == "mul" else [None]
    return mul_all(filter(None, roots)) if all(roots) else None


def by_cauchy_schwarz(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    if not any(part.op in ("pow", "sqrt", "mul") for part in claim.walk()):
        return None
    atoms = atoms_of(prover, claim)
    means = parts_of([claim, prover.normal(as_sign(claim)[1])], "expect", "sum")
    lemmas: dict[Term, Theorem] = {}
    for model in {mean.args[len(mean.bound) + 1 :]: mean for mean in means}.values():
        scope = model.args[1:]
        if model.bound:
            scope = (prover.fresh(model.args[1], claim), *scope[1:])
        alike = [
            m
            for m in means
            if m.op == model.op and m.args[len(m.bound) + 1 :] == scope[len(m.bound) :]
        ]
        bodies = [substitute(m.args[0], dict(zip(m.bound, scope, strict=False))) for m in alike]
        roots = list(dict.fromkeys([*filter(None, map(_root, bodies)), ONE]))
        pairs = list(combinations(roots, 2))
        pairs += [(node("abs", a), node("abs", b)) for a, b in pairs]
        pairs += [(b.args[0], mul_all(b.args[1:])) for b in bodies if b.op == "mul"]
        pairs += [
            (r, node("indicator", b.args[0])) for b in bodies if b.op == "indicator" for r in roots
        ]
        pairs += [(node("sqrt", b), 1 / node("sqrt", b)) for b in bodies if 1 / b in bodies]
        for a, b in pairs[:16]:
            lemma = prover.law("cauchy_schwarz", node(model.op, node("mul", a, b), *scope))
            if lemma and atoms_of(prover, lemma.goal.claim) <= atoms:
                lemmas[prover.normal(lemma.goal.claim)] = lemma
    return settle_harder(prover, claim, effort, list(lemmas.values())) if lemmas else None
