"""Sums of binomial coefficients: whole ones by the binomial theorem, and tails by tilting it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import factorial
from typing import NamedTuple

from symbounds.kernel.binding import body_at, replace, substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability import laws
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, literal, mul_all, node, num
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.compare import summed
from symbounds.search.prove.probability.forward import in_a_row
from symbounds.search.prove.probability.induction import induct
from symbounds.search.prove.probability.moments import lemma_at
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, Effort, Prover
from symbounds.search.prove.probability.ranges import part_of, split
from symbounds.search.prove.probability.series import one_term, through_bound
from symbounds.search.prove.probability.shapes import ORDER, polarities, swap_parts
from symbounds.syntax.text.reader import parse

_HIGHEST_DEGREE = 4
_SAME_FACTOR = parse("ForAll(implies(a == b, c*a == c*b), b, a, c)")
_LARGER = parse("ForAll(implies(a <= b and b >= 0 and c >= 1, a <= c*b), c, b, a)")


def _applied(prover: Prover, lemma: Term, known: list[Theorem], *values: Term) -> Theorem | None:
    return lemma_at(prover.knowing(known), lemma, *values)


class Expansion(NamedTuple):
    """A term in i that is binomial(n, i)*x**i*y**(n - i) times a polynomial.

    That has the coefficient ``weights[r]`` for i*(i - 1)*...*(i - r + 1).
    """

    n: Term
    x: Term
    y: Term
    weights: list[Term]

    def _laws(self) -> Iterator[tuple[Term, tuple[Term, ...], Term]]:
        for order, weight in enumerate(self.weights):
            terms = (self.n, self.x, self.y, num(order))
            if weight is not ZERO:
                yield weight, terms, laws.instance_of("binomial_theorem", terms).conclusion.args[1]

    @property
    def value(self) -> Term:
        """Of the sum from 0 to n."""
        return add_all(weight * equation.args[1] for weight, _, equation in self._laws())

    def proof(self, prover: Prover, body: Term, index: Term) -> Theorem | None:
        scope = (index, ZERO, self.n)
        usual = add_all(w * body_at(equation.args[0], index) for w, _, equation in self._laws())
        inside, count = prover.supposing(within(*scope)), node("binomial", self.n, index)
        same = node("eq", body, usual)
        each = inside.rearranged(same)
        if each is None:  # the powers are compared without the count, which would only distract
            plain = from_lemmas(inside, replace(same, {count: ONE}), [], Force.THOROUGH)
            both = plain and _applied(inside, _SAME_FACTOR, [plain], count, *plain.goal.claim.args)
            each = both and inside.rearranged(same, [both])
        found = [
            prover.detach(prover.law("binomial_theorem", *t), ROUTINE) for _, t, _ in self._laws()
        ]
        apart = add_all(weight * equation.args[0] for weight, _, equation in self._laws())
        return in_a_row(
            summed(prover, scope, each),
            prover.rearranged(node("eq", node("sum", usual, *scope), apart)),
            from_lemmas(prover, node("eq", apart, self.value), list(filter(None, found))),
        )


def _expansion(prover: Prover, body: Term, i: Term) -> Expansion | None:
    form = Normaliser(prover.oracle).value(body)
    shapes = {frozenset(f for f in m if i in f[0].free and f[0] is not i) for m in form}
    if len(shapes) != 1:
        return None
    [shape] = shapes
    counts = [f for f, power in shape if f.op == "binomial" and f.args[1] is i and power == 1]
    if len(counts) != 1 or i in (n := counts[0].args[0]).free:
        return None
    sides: dict[bool, list[Term]] = {True: [], False: []}
    scales = []
    for factor, power in sorted(shape - {(counts[0], 1)}, key=lambda item: poly.order(item[0])):
        factor, power = (factor.args[1], -power) if factor.op == "div" else (factor, power)
        if factor.op not in ("pow", "exp") or any(i in base.free for base in factor.args[:-1]):
            return None
        exponent = factor.args[-1] * power
        slope = prover.normal(substitute(exponent, {i: i + 1}) - exponent)
        if i in slope.free:
            return None
        rises = factor.op == "exp" or (literal(slope) or 1) > 0
        sides[rises].append(_raised(factor, slope if rises else prover.normal(-slope)))
        scales.append(
            _raised(factor, prover.normal(substitute(exponent, {i: ZERO if rises else n})))
        )
    rest = poly.render({m - shape: c for m, c in form.items()})
    values = [substitute(rest, {i: num(k)}) for k in range(_HIGHEST_DEGREE + 1)]
    weights = []
    for order in range(_HIGHEST_DEGREE + 1):  # Newton's differences
        weights.append(prover.normal(mul_all([values[0], *scales]) / factorial(order)))
        values = [prover.normal(b - a) for a, b in pairwise(values)]
    return Expansion(n, mul_all(sides[True]), mul_all(sides[False]), weights)


def _raised(power: Term, exponent: Term) -> Term:
    if exponent is ZERO or (exponent is ONE and power.op == "pow"):
        return ONE if exponent is ZERO else power.args[0]
    return power.with_args([*power.args[:-1], exponent])


def _whole(prover: Prover, total: Term, index: Term, found: Expansion) -> Theorem | None:
    """For a range that differs from 0 to n by a few terms at its ends."""
    body, (low, high) = body_at(total, index), total.args[2:]
    first, missing = (literal(prover.normal(end)) for end in (low, found.n - high))
    if first is None or missing is None or not {first, missing} <= {0, 1, 2}:
        return None
    whole, front = (node("sum", body, index, ZERO, end) for end in (found.n, high))
    left_out = [*map(num, range(int(first))), *(high + k + 1 for k in range(int(missing)))]
    cuts = [split(prover, whole, high)] if missing else []
    cuts += [split(prover, front, low - 1), split(prover, total, low - 1)] if first else []
    lemmas = [found.proof(prover, body, index), *cuts]
    claim = node("eq", total, add_all([found.value, *(-body_at(total, k) for k in left_out)]))
    return from_lemmas(prover, claim, list(filter(None, lemmas))) if all(lemmas) else None


def _edge(tail: Term) -> Term:
    return tail.args[3] if literal(tail.args[2]) is not None else tail.args[2]


def _tilts(found: Expansion, total: Term) -> Iterator[tuple[Term, Term]]:
    """Each ratio with the end of the tail: none, the best, and two that give simpler bounds."""
    n, x, y, _ = found
    edge = _edge(total)
    yield ONE, edge
    if x is y:
        yield from ((edge / n, edge), (edge / (n - edge), edge))
    else:
        yield from ((edge * (x + y) / (n * x), edge), (edge * y / ((n - edge) * x), edge))


def _tail(
    prover: Prover, total: Term, index: Term, weight: Term, tilted: Expansion
) -> Theorem | None:
    """With a weight that is at least 1 on the tail, the whole sum is above it."""
    scope, body = (index, *total.args[2:]), body_at(total, index)
    inside, larger = prover.supposing(within(*scope)), weight * body
    signs = inside.all([node("ge", weight, 1), node("ge", body, 0)], LEAF[True])
    each = _applied(inside, _LARGER, signs, body, body, weight) if signs else None
    whole = node("sum", larger, index, ZERO, tilted.n)
    part = each and part_of(prover, node("sum", larger, *scope), whole)
    return part and in_a_row(summed(prover, scope, each), part, tilted.proof(prover, larger, index))


def _by_subsets(prover: Prover, total: Term, index: Term, n: Term) -> Theorem | None:
    """Sum(binomial(n, i), (i, 0, d)) <= (n + 1)**d, term by term."""
    scope, d = (index, *total.args[2:]), total.args[3]
    inside, larger = prover.supposing(within(*scope)), node("binomial", d, index) * n**index
    powers = node("forall", node("le", node("binomial", n, index), n**index), *scope)
    power = prover.prove(powers, LEAF[True]) or induct(prover, powers, Effort(1, True))
    power = power and inside.detach(forward.specialised(power, index), ROUTINE)
    count = inside.all([node("ge", larger.args[0], 1), node("ge", larger.args[1], 0)], LEAF[True])
    if power is None or count is None:
        return None
    each = _applied(inside, _LARGER, [power, *count], *power.goal.claim.args, larger.args[0])
    first = prover.rearranged(node("eq", total, node("sum", power.goal.claim.args[0], *scope)))
    return in_a_row(
        first, summed(prover, scope, each), Expansion(d, n, ONE, [ONE]).proof(prover, larger, index)
    )


def _for_one_sum(
    prover: Prover, claim: Term, total: Term, sign: int, effort: Effort
) -> Theorem | None:
    index = prover.fresh(total.args[1], claim)
    found = _expansion(prover, body_at(total, index), index)
    if found is None:
        return None

    def with_value(value: Term) -> Theorem | None:
        rest = swap_parts(claim, {total: value})
        return prover.prove(rest, effort._replace(thorough=True) if rest.is_real else effort)

    if equation := _whole(prover, total, index, found):
        rest = with_value(equation.goal.claim.args[1])
        return rest and from_lemmas(prover, claim, [rest, equation])
    if claim.op not in ORDER:
        return None
    if sign > 0:  # a tail is at least the term at its inner end
        edge = _edge(total)
        rest = with_value(body_at(total, edge))
        term = rest and one_term(prover, total, edge)
        return rest and term and from_lemmas(prover, claim, [rest, term])
    for ratio, edge in _tilts(found, total):
        weight = ONE if ratio is ONE else ratio ** (index - edge)
        tilted = _expansion(prover, weight * body_at(total, index), index)
        if tilted and prover.prove(node("gt", ratio, 0), LEAF[False]):
            rest = with_value(tilted.value)
            if rest and (bound := _tail(prover, total, index, weight, tilted)):
                return through_bound(prover, claim, bound, rest)
    subsets = Expansion(total.args[3], found.n, ONE, [ONE])
    if total.args[2] is ZERO and (rest := with_value(subsets.value)):
        bound = _by_subsets(prover, total, index, found.n)
        return bound and through_bound(prover, claim, bound, rest)
    return None


def by_counting(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    for total, sign in dict.fromkeys(polarities(claim)) if effort.level <= 1 else ():
        counts = total.op == "sum" and any(part.op == "binomial" for part in total.args[0].walk())
        if counts and (theorem := _for_one_sum(prover, claim, total, sign, effort)):
            return theorem
    return None
