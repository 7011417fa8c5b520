"""The inequalities that a function's curvature gives, at the points that occur."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from symbounds.kernel.binding import body_at
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import ONE, Term, all_of, fact, node
from symbounds.search.prove.linear.facts import free_parts
from symbounds.search.prove.linear.lemma import Lemma, by_law, known
from symbounds.search.prove.probability.prover import SIDE, Effort, Prover

_MOST_POINTS = 5


def points_of(prover: Prover, f: Term, formulas: Sequence[Term]) -> dict[Term, bool]:
    """Where the function is taken, each with whether its gradient is."""
    head = prover.normal(f)
    found: dict[Term, bool] = {}
    written: dict[Term, Term] = {}  # a mean is known to be finite only as it was written
    for part in free_parts(*formulas):
        if part.op in ("call", "grad") and prover.normal(part.args[0]) is head:
            x = written.setdefault(prover.normal(part.args[1]), part.args[1])
            if x in found or len(found) < _MOST_POINTS:
                found[x] = found.get(x, False) or part.op == "grad"
    return found


def between_points(
    prover: Prover, curvatures: Sequence[Term], points: dict[Term, bool]
) -> Iterator[Lemma]:
    """For the facts about one function."""
    lowers = [c for c in curvatures if c.value in ("strongly_convex", "convex")]
    smooths = [c for c in curvatures if c.value == "smooth"]
    bounds = [c for c in curvatures if c.value == "lipschitz"]
    for lipschitz, x in product(bounds, points):
        yield from by_law(prover, "gradient_size", lipschitz, x)
    for x, y in permutations(points, 2):
        is_first = poly.order(x) < poly.order(y)
        for lipschitz in bounds if is_first else ():
            yield from by_law(prover, "value_change", lipschitz, x, y)
        if points[x] or len(points) <= 3 or not any(points.values()):
            for lower in lowers or smooths:
                yield from by_law(prover, "above_tangent", lower, x, y)
            for smooth in smooths:
                yield from by_law(prover, "descent", smooth, x, y)
        for smooth in smooths if points[x] and points[y] else ():
            yield from by_law(prover, "gradient_change", smooth, x, y) if is_first else ()
            for lower in [*lowers, *weakened(prover, lowers)]:
                yield from by_law(prover, "cocoercive", lower, smooth, x, y)[: 1 + is_first]


def weakened(prover: Prover, lowers: Sequence[Term]) -> list[Term]:
    """convex(f), where it follows but is not stated."""
    if not lowers or any(lower.value == "convex" for lower in lowers):
        return []
    convex = fact("convex", lowers[0].args[0])
    return [convex] if prover.prove(convex, SIDE) else []


def weighings(prover: Prover, point: Term, members: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """The point as a mean and a weight. ``members`` are sums of what may be averaged."""
    value = Normaliser(prover.oracle).value(point)
    means = [f for monomial in value for f, power in monomial if f.op in ("sum", "expect")]
    if (mean := prover.normal(point)).op == "expect":
        yield mean, ONE
    for total in means if len(value) == 1 else ():
        if total.op != "sum" or (point.sort is VECTOR and total.sort is not VECTOR):
            continue
        i = prover.fresh(total.args[1], point, *members)
        scale = poly.render(poly.times(value, poly.atom(total, -1)))
        term = Normaliser(prover.oracle).value(scale * body_at(total, i))
        factors = [f for monomial in term for f, power in monomial if power == 1]
        wanted = [prover.normal(body_at(member, i)) for member in members]
        for x in factors:
            if x.sort is VECTOR or (point.sort is not VECTOR and x in wanted):
                weight = poly.render(poly.times(term, poly.atom(x, -1)))
                yield node("sum", x, i, *total.args[2:]), weight


def jensen(prover: Prover, f: Term, point: Term, formulas: Sequence[Term]) -> Iterator[Lemma]:
    sums = [part for part in all_of(formulas).walk() if part.op == "sum"]
    members = [
        total.with_args([part.args[1], *total.args[1:]])
        for total in sums
        for part in total.args[0].walk()
        if part.op == "call" and part.args[0] is f and part.free <= total.args[0].free
    ]
    for mean, weight in weighings(prover, point, members):
        terms = (fact("convex", f), mean, weight)
        theorem = prover.law("convex_mean", *terms)
        theorem = theorem or prover.law("convex_mean", *terms, effort=Effort(2, True))
        if theorem:
            yield known(theorem)
