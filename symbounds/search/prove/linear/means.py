"""What holds of sums and expectations of vectors."""

from collections.abc import Iterator, Sequence
from functools import partial

from symbounds.kernel.core import Theorem
from symbounds.kernel.probability import laws
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import ONE, Term, node
from symbounds.search.prove.linear.equations import Equations
from symbounds.search.prove.linear.facts import free_parts
from symbounds.search.prove.linear.functions import weighings
from symbounds.search.prove.linear.lemma import Lemma, by_law, known
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.lemma_selection import sign_of
from symbounds.search.prove.probability.prover import ROUTINE, Prover
from symbounds.search.prove.probability.shapes import ORDER, as_sign


def about_means(prover: Prover, formulas: Sequence[Term]) -> Iterator[Lemma]:
    """For each sum or expectation in these formulas."""
    for mean in free_parts(*formulas):
        if mean.op not in ("sum", "expect"):
            continue
        if mean.sort is VECTOR:
            readings = [(mean, ONE), *weighings(prover, prover.normal(mean), ())]
            found = [prover.law("square_of_mean", *pair) for pair in dict.fromkeys(readings)]
            if mean.op == "sum" and mean.is_random:
                found.append(prover.law("variance_of_vector_sum", mean, effort=ROUTINE))
        elif mean.sort.kind == "number":
            found = [sign_of(prover, mean)]
            yield from by_law(prover, "mean_of_inner", mean)
        else:
            continue
        for theorem in filter(None, found):
            yield from known(theorem).parts()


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
