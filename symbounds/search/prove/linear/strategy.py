"""Gather the lemmas that bear on a claim about vectors, and combine them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, product

import numpy as np

from symbounds.kernel.binding import canonical, function_of_call
from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.linear.normal import factors_of
from symbounds.kernel.linear.shapes import (
    SPECTRAL,
    compares_vectors,
    inner,
    is_curvature,
    is_linear,
)
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import DIMENSION, RELATIONS, Term, add_all, node
from symbounds.search.prove.linear import functions, means, norms, spectral
from symbounds.search.prove.linear.combination import Combination
from symbounds.search.prove.linear.equations import PRODUCTS, atoms
from symbounds.search.prove.linear.facts import Facts, free_parts
from symbounds.search.prove.linear.lemma import Lemma, by_law, known, proved, signs
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.lemma_selection import atoms_of
from symbounds.search.prove.probability.prover import ROUTINE, Prover
from symbounds.search.prove.probability.shapes import ORDER, as_sign, parts_of

_FEW_FACTS = 2
_MOST_BASIS, _MOST_SUMS, _MOST_FOR_SOLVER = 10, 6, 24


def prove_fact(prover: Prover, claim: Term) -> Theorem | None:
    """A matrix is symmetric, or a function has a curvature that is weaker than a known one."""
    if claim.value == "symmetric":
        return prover.law("own_transpose", *claim.args, effort=ROUTINE)
    stated = Facts(prover, claim).curvatures if is_curvature(claim) else []
    if claim in stated:
        return prover.recall(canonical(claim))
    found = (prover.law("weaker_curvature", fact, claim) for fact in stated)
    return next(filter(None, found), None)


def by_linear_algebra(prover: Prover, claim: Term) -> Theorem | None:
    """Its work does not grow with the effort, so it is tried once in each context."""
    if claim.op not in RELATIONS or claim in prover.beyond_linear_algebra:
        return None
    with suppress(Refusal), np.errstate(all="ignore"):
        if theorem := next(filter(None, _attempts(prover, claim)), None):
            return theorem
    prover.beyond_linear_algebra.add(claim)
    return None


def _attempts(prover: Prover, claim: Term) -> Iterator[Theorem | None]:
    facts = Facts(prover, claim)
    if claim.op in ORDER and len(facts.relations) + len(prover.universals) > _FEW_FACTS:
        yield _rewriting(facts, claim, lambda form: _Pool(facts, form, briefly=True).combined(form))
    yield _rewriting(facts, claim, partial(_relation, facts))
    if any(each.formula.args[0].op in PRODUCTS for each in facts.equations.solved):
        facts = Facts(prover, claim, for_products=False)
        yield _rewriting(facts, claim, partial(_relation, facts))


def _rewriting(
    facts: Facts, claim: Term, prove: Callable[[Term], Theorem | None]
) -> Theorem | None:
    steps = list(facts.equations.steps(claim))
    rewritten = steps[-1][1] if steps else claim
    return facts.equations.backwards(steps, facts.prover.rearranged(rewritten) or prove(rewritten))


def _relation(facts: Facts, claim: Term) -> Theorem | None:
    prover = facts.prover
    if compares_vectors(claim):
        left, right = claim.args
        size = node("le" if claim.op == "eq" else "gt", inner(left - right, left - right), 0)
        theorem = _rewriting(facts, size, partial(_relation, facts))
        definite = proved(by_law(prover, "definite", left, right))
        return theorem and from_lemmas(prover, claim, [theorem, *definite], Force.DIRECT)
    pool = _Pool(facts, claim)
    if claim.op not in ORDER:
        halves = [node(op, *claim.args) for op in ("le", "ge")]
        return pool.by_parts(halves) or pool.by_squaring() or pool.by_solver()
    small, large = claim.args[:: -1 if claim.op in ("ge", "gt") else 1]
    if small.op == "abs":
        op = "lt" if claim.op in ("lt", "gt") else "le"
        halves = [node(op, side, large) for side in (small.args[0], -small.args[0])]
        return pool.by_parts(halves) or pool.by_solver()
    theorem = pool.combined(claim) or pool.by_squaring()
    if not theorem and claim.op == "le":
        theorem = spectral.by_operator_norm(prover, small, large, partial(_relation, facts))
    return theorem or pool.by_solver()


class _Pool:
    """``briefly`` keeps to the claim's own points and norms, as most steps of a proof do."""

    def __init__(self, facts: Facts, claim: Term, briefly: bool = False) -> None:
        self.briefly = briefly
        self.facts, self.prover, self.claim = facts, facts.prover, claim
        self.lemmas: dict[Term, Lemma] = {}
        self.heads = {curvature.args[0] for curvature in facts.curvatures}
        self.add(facts.relations)
        if briefly:
            own = atoms_of(self.prover, claim)
            self.lemmas = {
                formula: lemma
                for formula, lemma in self.lemmas.items()
                if all(
                    a in own or not self.is_unknown(a) for a in self._atoms([self._inside(formula)])
                )
            }
        self.subjects = [claim, *self.lemmas]  # what the user wrote
        self.add(facts.constants())
        self.add(self._of_functions())
        self.add(self._of_all_vectors())
        self.add(self._of_matrices())
        self.add(self._of_norms())
        self.add(self._of_means())
        self.add(self._of_sums())
        if facts.rewrite_sums([f for f in self.lemmas if parts_of([f], "expect")]):
            self.add([*self.lemmas.values(), *facts.relations])
        self.add(facts.equations.tested(self._basis([claim])))

    def add(self, lemmas: Iterable[Lemma]) -> None:
        for lemma in list(lemmas):
            self.prover.run.budget.check()
            if lemma.formula.op == "ne" and compares_vectors(lemma.formula):
                self.add([self._apart(lemma)])
            elif not compares_vectors(lemma.formula):
                for part in self._without_abs(self.facts.equations.forwards(lemma)):
                    self.lemmas.setdefault(part.formula, part)

    def _inside(self, formula: Term) -> Term:
        """A bound on a norm bears on the inner products that its square has."""
        return (formula.op in ORDER and norms.squared(self.prover, formula)) or formula

    def _apart(self, lemma: Lemma) -> Lemma:
        left, right = lemma.formula.args
        size = node("gt", inner(left - right, left - right), 0)
        definite = proved(by_law(self.prover, "definite", left, right))
        return lemma.giving(size, lambda t: from_lemmas(self.prover, size, [t, *definite]))

    def _without_abs(self, lemma: Lemma) -> Iterator[Lemma]:
        """With abs(a) <= b, also a <= b, -a <= b and the square of it."""
        yield lemma
        small, large = lemma.formula.args[:2] if lemma.formula.op in ("le", "lt") else (None, None)
        if small and large and small.op == "abs":
            inside = small.args[0]
            for pair in ((inside, large), (-inside, large), (inside**2, large**2)):
                each = node("le", *pair)
                yield lemma.giving(each, partial(self._from, each))

    def _from(self, wanted: Term, theorem: Theorem) -> Theorem | None:
        return from_lemmas(self.prover, wanted, [theorem])

    def is_unknown(self, atom: Term) -> bool:
        calls = any(function_of_call(part) in self.heads for part in atom.walk())
        return atom is not DIMENSION and (is_linear(atom) or calls)

    def _of_functions(self) -> Iterator[Lemma]:
        prover, facts = self.prover, self.facts
        stated = [] if self.briefly else [equation.formula for equation in facts.equations.solved]
        for f in dict.fromkeys(curvature.args[0] for curvature in facts.curvatures):
            own = [curvature for curvature in facts.curvatures if curvature.args[0] is f]
            points = functions.points_of(prover, f, [*self.subjects, *stated])
            is_bounded = any(
                rule.variables and f in rule.pattern.free for rule in prover.universals
            )
            if is_bounded and not self.briefly:
                for smooth in (c for c in own if c.value == "smooth"):  # a bound may be met there
                    for x in [x for x, has_gradient in points.items() if has_gradient][:1]:
                        step = x - node("grad", f, x) / smooth.args[1]
                        points.setdefault(prover.normal(step), False)
            yield from facts.at(list(points), ())
            yield from functions.between_points(prover, own, points)
            for x in points:
                yield from functions.jensen(prover, f, x, self.subjects)

    def _written(self) -> list[Term]:
        """The vectors and matrices whose norms or inner products are taken."""
        found: list[Term] = []
        for part in free_parts(*self.subjects):
            if part.op in ("dot", "vector_norm"):
                found += [operand for operand in part.args if operand.sort is VECTOR]
            elif part.op == "trace" and part.args[0].op == "matmul":
                left, right = part.args[0].args
                found += [node("transpose", left), right]
        return list(dict.fromkeys(map(self.prover.normal, found)))

    def _of_all_vectors(self) -> Iterator[Lemma]:
        if any(rule.variables for rule in self.prover.universals):
            parts = free_parts(self.claim)
            points = [a for part in parts if function_of_call(part) for a in part.args[1:]]
            plain = [part for part in parts if part.sort is VECTOR and part.op != "matmul"]
            leaves = [part for part in plain if part.op in ("var", "random", "index")]
            pairs = [w for u, v in combinations(leaves[:3], 2) for w in (u - v, u + v)]
            yield from self.facts.at(list(dict.fromkeys(points)), [*plain, *pairs])
        vectors = self._written()
        if any(each.formula.args[0].sort is MATRIX for each in self.facts.equations.solved):
            alike = combinations([a for a in self._basis([self.claim]) if a.sort is VECTOR][:4], 2)
            vectors += [w for u, v in alike for w in (u - v, u + v)]
        if any(p.op == "pow" and p.args[0].op == "dot" for p in self.claim.walk()):
            basis = [a for a in self._basis([self.claim]) if a.sort is VECTOR][:4]
            for x in basis:  # what is left of x beside the others, if they are orthonormal
                shadows = [node("dot", x, u) * u for u in basis if u is not x]
                vectors += [x - add_all(shadows)] if shadows[1:] else []
        for vector in vectors:
            yield from by_law(self.prover, "square_sign", vector)
        for part in free_parts(*self.subjects):
            if part.op == "unit" and (theorem := self.prover.law("unit_length", *part.args)):
                yield from known(theorem).parts()

    def _of_matrices(self) -> Iterator[Lemma]:
        if any(part.op in (*SPECTRAL, "hadamard") for f in self.subjects for part in f.walk()):
            vectors = [
                v for v in (*self._written(), *self._basis([self.claim])) if v.sort is VECTOR
            ]
            yield from spectral.of_matrices(self.prover, self.subjects, [*dict.fromkeys(vectors)])
            yield from spectral.of_entries(self.prover, self.subjects)

    def _of_means(self) -> Iterator[Lemma]:
        prover = self.prover
        averages = [a for a in self._atoms([self.claim, *self.lemmas]) if a.op == "expect"]
        found: list[Lemma] = []
        for given in dict.fromkeys(mean.args[1:] for mean in averages):
            found += filter(None, (means.averaged(prover, x, given) for x in self.lemmas.values()))
        yield from found
        formulas = [*self.subjects, *(lemma.formula for lemma in found)]
        averages = [a for a in self._atoms(formulas) if a.op == "expect"]
        yield from means.by_tower(prover, self.facts.equations, averages)
        normal = [a for a in self._atoms([self.claim]) if a.op in ("sum", "expect")]
        yield from means.about_means(prover, [*self.subjects, *normal])

    def _of_sums(self) -> Iterator[Lemma]:
        totals = [a for a in self._atoms([self.claim, *self.lemmas]) if a.op == "sum"]
        for total in totals[:_MOST_SUMS]:
            yield from means.summed_facts(self.prover, total)
        for total in parts_of(self.subjects, "sum"):
            curvatures = self.facts.curvatures
            yield from means.summed_curvatures(self.prover, total, curvatures, self.subjects)
            if any(part.op == "unit" for part in total.walk()):
                for pair in product(self._written()[:3], repeat=2):
                    yield from by_law(self.prover, "coordinates", *pair)
                for trace in parts_of(self.subjects, "trace"):
                    yield from by_law(self.prover, "diagonal", *trace.args)

    def _atoms(self, formulas: Sequence[Term]) -> list[Term]:
        return sorted({a for formula in formulas for a in atoms_of(self.prover, formula)}, key=str)

    def _of_norms(self) -> Iterator[Lemma]:
        prover, formulas = self.prover, [self.claim, *self.lemmas]
        sizes = norms.norms_in(prover, formulas)
        yield from (
            x for lemma in self.lemmas.values() for x in norms.consequences(prover, lemma, sizes)
        )
        dots = [a for a in self._atoms(formulas) if a.op == "dot"]
        yield from norms.between_norms(prover, sizes, dots)
        for part in parts_of(self.subjects, "dot", "trace"):
            pair = part.args
            if part.op == "trace" and part.args[0].op == "matmul":
                pair = (node("transpose", part.args[0].args[0]), part.args[0].args[1])
            if len(set(pair)) == 2:
                yield from by_law(prover, "inner_square", *pair)
        if parts_of(self.subjects, "trace"):
            for image in self._written():
                yield from by_law(prover, "frobenius", image)
        if any(DIMENSION in formula.walk() for formula in formulas) or sizes:
            yield from signs(prover, DIMENSION)

    def _basis(self, formulas: Sequence[Term]) -> list[Term]:
        found = [atom for vector in self._written() for atom in atoms(self.prover, vector)]
        for atom in self._atoms(formulas):
            found += atom.args if atom.op == "dot" else [atom] * (atom.op == "grad")
        for word in list(found):  # dot(x, transpose(A)@A@x) is the square of A@x
            while word.op == "matmul":
                found.append(word := word.args[1])
        return sorted(dict.fromkeys(found), key=lambda a: len(factors_of(a)))[:_MOST_BASIS]

    def _expanded(self, formula: Term) -> Term:
        """A product of norms may hide a square."""
        if formula.op not in (*ORDER, "eq") or not parts_of([formula], "vector_norm"):
            return formula
        sign, gap = as_sign(formula)
        return node(sign, self.prover.normal(gap), 0)

    def combined(self, claim: Term) -> Theorem | None:
        prover, lemmas = self.prover, []
        for lemma in self.lemmas.values():
            form = self._expanded(lemma.formula)
            lemmas.append(
                lemma if form is lemma.formula else lemma.giving(form, partial(self._same, form))
            )
        target = self._expanded(claim)
        if not any(map(self.is_unknown, atoms_of(prover, target))) and not self.facts.relations:
            return None
        basis = self._basis([target, *self.lemmas])
        theorem = Combination(prover, target, lemmas, basis, self.is_unknown).prove()
        return theorem and self._same(claim, theorem)

    def _same(self, wanted: Term, theorem: Theorem) -> Theorem | None:
        return self.prover.rearranged(wanted, [theorem])

    def by_parts(self, parts: Sequence[Term]) -> Theorem | None:
        if self.claim.op == "ne":
            strict = (self.combined(node(op, *self.claim.args)) for op in ("gt", "lt"))
            theorems = [next(filter(None, strict), None)]
        else:
            first = self.combined(parts[0])
            theorems = [first, first and self.combined(parts[1])]
        found = list(filter(None, theorems))
        return from_lemmas(self.prover, self.claim, found) if all(theorems) else None

    def by_squaring(self) -> Theorem | None:
        square = norms.squared(self.prover, self.claim)
        theorem = _rewriting(self.facts, square, self.combined) if square else None
        if theorem is None:
            return None
        side = [
            x
            for x in self.lemmas.values()
            if not any(map(self.is_unknown, self._atoms([x.formula])))
        ]
        return norms.by_squares(self.prover, self.claim, theorem, proved(side))

    def by_solver(self) -> Theorem | None:
        """For what is not linear in the unknowns: Z3, with the lemmas that are nearest."""
        prover = self.prover
        own = set(self._atoms([self.claim]))
        wider = own.union(*(a for f in self.lemmas if (a := atoms_of(prover, f)) & own))
        tried = set()
        for reach in (own, set(self._atoms(self.subjects)), wider):
            near = [x for f, x in self.lemmas.items() if atoms_of(prover, f) <= reach]
            sizes = [a for a in sorted(reach, key=str) if a.op == "vector_norm"]
            squares = [x for size in sizes for x in by_law(prover, "norm_sign", size)[1:]]
            squares += [x for a in sorted(reach, key=str) for x in signs(prover, a)]
            for lemmas in (near, [*near, *squares]):
                key = frozenset(lemma.formula for lemma in lemmas)
                if key not in tried and 0 < len(key) <= _MOST_FOR_SOLVER:
                    tried.add(key)
                    if theorem := from_lemmas(prover, self.claim, proved(lemmas), Force.DIRECT):
                        return theorem
        return None
