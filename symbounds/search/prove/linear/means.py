"""What holds of sums and expectations of vectors."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from symbounds.kernel.binding import body_at, substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.linear.laws import over
from symbounds.kernel.linear.shapes import compares_vectors
from symbounds.kernel.probability import laws
from symbounds.kernel.probability.meaning import expect, within
from symbounds.kernel.sorts import REAL, VECTOR
from symbounds.kernel.terms import ONE, Term, node
from symbounds.search.prove.linear.equations import Equations
from symbounds.search.prove.linear.facts import free_parts
from symbounds.search.prove.linear.functions import between_points, points_of, weighings
from symbounds.search.prove.linear.lemma import Lemma, by_law, known
from symbounds.search.prove.linear.norms import squared
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.compare import term_by_term
from symbounds.search.prove.probability.lemma_selection import atoms_of, sign_of
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, SIDE, Prover
from symbounds.search.prove.probability.shapes import ORDER, as_sign, parts_of


def about_means(prover: Prover, formulas: Sequence[Term]) -> Iterator[Lemma]:
    """For each sum or expectation in these formulas."""
    for mean in free_parts(*formulas):
        if mean.op not in ("sum", "expect"):
            continue
        if mean.sort is VECTOR:
            readings = [(mean, ONE), *weighings(prover, prover.normal(mean), ())]
            found = [prover.law("square_of_mean", *pair) for pair in dict.fromkeys(readings)]
            if mean.op == "sum" and mean.is_random:
                found += _variances(prover, mean, formulas)
        elif mean.sort is REAL:
            found = [sign_of(prover, mean)]
            if mean.op == "expect" and mean.args[0].op == "vector_norm":
                times_one = over(mean, node("mul", mean.args[0], ONE))
                found.append(prover.law("cauchy_schwarz", times_one))
            if len(set(mean.args[0].args)) == 2:
                yield from by_law(prover, "mean_of_inner", mean)
        else:
            found = []
            yield from by_law(prover, "mean_of_trace", mean)
            vectors = [p for p in free_parts(*formulas) if p.sort is VECTOR and not p.args]
            for pair in product(vectors[:3], repeat=2):
                for lemma in by_law(prover, "mean_of_form", mean, *pair):
                    found += [sign_of(prover, lemma.formula.args[1])] if len(set(pair)) == 1 else []
                    yield lemma
        for theorem in filter(None, found):
            yield from known(theorem).parts()


def _variances(prover: Prover, total: Term, formulas: Sequence[Term]) -> list[Theorem | None]:
    """Of a sum of independent vectors, and how its terms compare with those of the other sums."""
    general = prover.law("variance_of_vector_sum", total, effort=ROUTINE)
    centred = general and prover.law("variance_of_centred_sum", total)
    if not centred:
        return [general]
    squares = centred.goal.claim.args[1]
    others = [p for p in parts_of(formulas, "sum") if not p.is_random]
    wanted = [
        node("eq", squares, p) for p in others if prover.normal(p) is not prover.normal(squares)
    ]
    return [centred, *(term_by_term(prover, equal, SIDE) for equal in wanted[:2])]


def averaged(prover: Prover, lemma: Lemma, given: tuple[Term, ...]) -> Lemma | None:
    """The mean of what holds at every outcome."""
    if lemma.formula.op not in (*ORDER, "eq") or not lemma.formula.is_random:
        return None
    sign, gap = as_sign(lemma.formula)
    relation = node("eq" if sign == "eq" else "ge", expect(gap, *given), 0)
    return lemma.giving(relation, partial(_mean_of, prover, relation))


def _mean_of(prover: Prover, relation: Term, theorem: Theorem) -> Theorem | None:
    each = node(relation.op, relation.args[0].args[0], 0)
    premise = prover.rearranged(each, [theorem])
    premise = premise or from_lemmas(prover, each, [theorem], Force.DIRECT)
    if premise is None or premise.goal.local:
        return None
    return forward.infer(laws.by_law, relation, [premise], "mean_sign", [relation])


def by_tower(prover: Prover, equations: Equations, means: Sequence[Term]) -> Iterator[Lemma]:
    """E[dot(G, X)] is E[dot(E[G | F], X)], where an equation says what E[G | F] is."""
    solved = [equation.formula.args[0] for equation in equations.solved]
    conditions = [left.args[1] for left in solved if left.op == "expect" and left.args[1:]]
    for given in dict.fromkeys(conditions):
        for mean in means:
            inside = prover.normal(expect(mean.args[0], given))
            if mean.args[1:] != (given,) and equations.term(inside) is not inside:
                formula = node("eq", mean, expect(inside, *mean.args[1:]))
                yield Lemma(formula, partial(prover.rearranged, formula))


def summed_facts(prover: Prover, total: Term) -> Iterator[Lemma]:
    """What is known at each index about the parts of the summand, added up."""
    i = prover.fresh(total.args[1], total)
    inside = prover.supposing(within(i, *total.args[2:]))
    wanted = atoms_of(inside, body_at(total, i))
    for rule in prover.universals:
        if len(rule.variables) == 1 and rule.indices and rule.pattern.op in (*ORDER, "eq"):
            each = substitute(rule.pattern, {rule.variables[0]: i})
            for form in [] if compares_vectors(each) else [each, squared(inside, each)]:
                if form and atoms_of(inside, form) & wanted:
                    sign, gap = as_sign(form)
                    sum_of = node("sum", gap, i, *total.args[2:])
                    relation = node("eq" if sign == "eq" else "ge", sum_of, 0)
                    if theorem := _termwise(prover, relation):
                        yield known(theorem)


def summed_curvatures(
    prover: Prover, total: Term, curvatures: Sequence[Term], subjects: Sequence[Term]
) -> Iterator[Lemma]:
    """The inequalities between the point of each term and the fixed points, added up.

    Only beside Jensen's inequality: alone, they are found by comparing the sums term by term.
    """
    i = prover.fresh(total.args[1], total, *subjects)
    for f in dict.fromkeys(curvature.args[0] for curvature in curvatures):
        moving = {x: True for x in points_of(prover, f, [body_at(total, i)]) if i in x.free}
        points = points_of(prover, f, subjects)
        fixed = [x for x in points if not x.args]
        has_mean = any(part.op == "sum" for part in free_parts(*points))
        own = [curvature for curvature in curvatures if curvature.args[0] is f]
        for x, y in product(moving, fixed[:2] if has_mean else ()):
            for lemma in between_points(prover, own, {x: True, y: False}):
                relation = node("ge", node("sum", as_sign(lemma.formula)[1], i, *total.args[2:]), 0)
                yield Lemma(relation, partial(_termwise, prover, relation))


def _termwise(prover: Prover, relation: Term) -> Theorem | None:
    return prover.detach(prover.law("sum_sign", relation), LEAF[False])
