"""The inequalities between the norms and inner products that occur."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from symbounds.kernel.core import Theorem
from symbounds.kernel.linear.shapes import TWO, is_linear, order_of
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.terms import ONE, OO, ZEROS, Term, node
from symbounds.search.prove.linear.equations import atoms
from symbounds.search.prove.linear.lemma import Lemma, by_law, proved, signs
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.prover import Prover
from symbounds.search.prove.probability.shapes import parts_of

_MOST_NORMS = 6


def norms_in(prover: Prover, formulas: Sequence[Term]) -> list[Term]:
    """Those that are not squared, in normal form."""
    parts = parts_of(map(prover.normal, parts_of(formulas, "vector_norm")), "vector_norm")
    return parts[:_MOST_NORMS]


def between_norms(prover: Prover, norms: Sequence[Term], dots: Sequence[Term]) -> Iterator[Lemma]:
    """``dots`` are the entries of the Gram matrix that matter."""
    for size in norms:
        yield from signs(prover, size)
        order, vector = order_of(size) or TWO, size.args[0]
        others = [other.args[0] for other in norms if other is not size]
        for parts in splits(prover, vector, list(dict.fromkeys(others)), 3):
            yield from by_law(prover, "triangle", order, *parts)
        for atom in atoms(prover, vector):
            yield from by_law(prover, "norm_of_mean", atom, order)
    if any(order_of(n) is not TWO for n in norms):
        for vector in dict.fromkeys(size.args[0] for size in norms):
            yield from by_law(prover, "norm_order", vector)
    for first, second in combinations(sorted(norms, key=lambda n: order_of(n) is not ONE), 2):
        u, v = first.args[0], second.args[0]
        if not set(parts_of([prover.normal(node("dot", u, v))])).isdisjoint(dots):
            is_dual = (order_of(first), order_of(second)) == (ONE, OO)
            yield from by_law(prover, "holder" if is_dual else "inner_size", u, v)


def splits(prover: Prover, vector: Term, others: list[Term], most: int) -> Iterator[list[Term]]:
    """Ways to write a vector or a matrix as a sum of multiples of the others."""
    own = atoms(prover, vector)
    for k, other in enumerate(others if most else ()):
        factors = [
            poly.render(poly.scaled(own[atom], 1 / size))
            for atom, coefficient in atoms(prover, other).items()
            if atom in own and (size := poly.as_constant(coefficient))
        ]
        for factor in dict.fromkeys(factors):
            part = factor * other
            rest = prover.normal(vector - part)
            if rest is ZEROS[vector.sort]:
                yield [part]
            else:
                later = splits(prover, rest, others[k + 1 :] + others[:k] * (most == 3), most - 1)
                yield from ([part, *parts] for parts in later)


def squared(prover: Prover, relation: Term) -> Term | None:
    """The relation between the squares of its sides, if they have no norm left."""
    norms = norms_in(prover, [relation])
    if relation.op == "ne" or not norms:
        return None
    square = relation.with_args(prover.normal(side**2) for side in relation.args)
    return None if parts_of([square], "vector_norm") else square


def by_squares(
    prover: Prover, wanted: Term, theorem: Theorem, more: Sequence[Theorem] = ()
) -> Theorem | None:
    """A relation from that between the squares of its sides, or the other way round."""
    norms = norms_in(prover, [wanted, theorem.goal.claim])
    definitions = [lemma for size in norms for lemma in by_law(prover, "norm_sign", size)]
    return from_lemmas(prover, wanted, [theorem, *more, *proved(definitions)])


def consequences(prover: Prover, bound: Lemma, norms: Sequence[Term]) -> Iterator[Lemma]:
    """Of a bound on a norm: its square, its sign, and its product with each other norm."""
    formula = bound.formula
    if formula.op == "ne" or not parts_of([formula], "vector_norm"):
        return
    small, large = formula.args[:: -1 if formula.op in ("ge", "gt") else 1]
    wanted: list[Term] = []
    if small.op == "vector_norm" or formula.op == "eq":
        wanted += filter(None, [squared(prover, formula)])
    if small.op == "vector_norm" and not is_linear(large) and large.free:
        wanted.append(node("ge", large, 0))
    for each in wanted:
        yield bound.giving(each, partial(by_squares, prover, each))
    own = norms_in(prover, [small])
    for size in norms if small.op == "vector_norm" else ():
        if size not in own:
            each = node("le", node("mul", small, size), node("mul", large, size))
            yield bound.giving(each, partial(_times_norm, prover, each, size))


def _times_norm(prover: Prover, wanted: Term, size: Term, theorem: Theorem) -> Theorem | None:
    return from_lemmas(prover, wanted, [theorem, *proved(signs(prover, size))])
