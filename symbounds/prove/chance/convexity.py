"""Jensen's inequality and the Cauchy-Schwarz inequality."""

from collections.abc import Iterator
from itertools import combinations

from symbounds.kernel.chance.meaning import within
from symbounds.kernel.core import Theorem
from symbounds.prove.chance.ground import atoms_of, settle_harder
from symbounds.prove.chance.prover import ROUTINE, SIDE, Effort, Prover
from symbounds.prove.chance.shapes import as_sign, parts_of, polarities
from symbounds.prove.chance.tails import ends_of
from symbounds.terms.binding import body_at, fresh, replace, substitute
from symbounds.terms.tree import (
    ONE,
    ZERO,
    Term,
    add_all,
    all_of,
    literal,
    mul_all,
    node,
)


def _slope(term: Term, x: Term) -> Term:
    """A derivative, or a one-sided one at a kink. The kernel checks that it supports the graph."""
    if x not in term.free or term is x:
        return ONE if term is x else ZERO
    args = term.args
    rates = [_slope(a, x) for a in args]
    a = args[0]
    match term.op:
        case "add" | "neg":
            return term.with_args(rates)
        case "mul":
            return add_all(
                mul_all([*args[:k], r, *args[k + 1 :]])
                for k, r in enumerate(rates)
                if r is not ZERO
            )
        case "div":
            return rates[0] / args[1] - (ZERO if rates[1] is ZERO else a * rates[1] / args[1] ** 2)
        case "pow" if rates[1] is ZERO:
            whole = literal(args[1])
            return args[1] * a ** (args[1] - 1 if whole is None else whole - 1) * rates[0]
        case "pow":
            return term * (rates[1] * node("log", a) + args[1] * rates[0] / a)
        case "log" if len(args) == 2:
            return rates[0] / (a * node("log", args[1]))
        case "abs":
            return node("if", node("ge", a, 0), rates[0], -rates[0])
        case "max" | "min" if len(args) == 2:
            return node("if", node("ge" if term.op == "max" else "le", *args), *rates)
    outer = {"exp": term, "log": 1 / a, "sqrt": 1 / (2 * term), "cosh": node("sinh", a)}
    outer |= {"sinh": node("cosh", a), "tanh": 1 - term**2}
    return outer.get(term.op, ZERO) * rates[0]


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
    if body.op in ("exp", "log", "sqrt", "pow"):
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
    for mean, sign in dict.fromkeys(polarities(claim)):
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
            if x not in prover.normal(_slope(shape, x)).free:
                continue
            curved = shape if sign > 0 else -shape
            functions = [curved, _slope(curved, x), _domain(inside.sure, inner, x)]
            plain_mean = mean.with_args([inner, *mean.args[1:]])
            lemma = prover.law(
                "jensen",
                plain_mean,
                *(node("lambda", f, x) for f in functions),
                weight,
                effort=Effort(1, True, 3),
            )
            if lemma and (theorem := settle_harder(prover, claim, effort, [lemma])):
                return theorem
    return None


def _root(body: Term) -> Term | None:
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
