"""Use equations between vectors, such as an update rule, by writing one side for the other."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import product

from symbounds.kernel.binding import replace
from symbounds.kernel.core import Theorem
from symbounds.kernel.linear.normal import factors_of, summands
from symbounds.kernel.probability import laws
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.meaning import expect
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.sorts import LINEAR, MATRIX, VECTOR
from symbounds.kernel.terms import IDENTITY, RELATIONS, ZEROS, Term, node
from symbounds.search.prove.linear.lemma import Lemma
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.prover import Prover
from symbounds.search.prove.real.samples import subterms

Step = tuple[Term, Term, Lemma | None]
PRODUCTS = ("matmul", "transpose")
_MOST_STEPS = 12
_COMBINATIONS = ("add", "neg", "mul", "div")


def is_equation(formula: Term) -> bool:
    return formula.op == "eq" and formula.args[0].sort in LINEAR


def atoms(prover: Prover, vector: Term) -> dict[Term, poly.Polynomial]:
    """Those of a vector or a matrix, each with its coefficient."""
    found: dict[Term, poly.Polynomial] = {}
    for coefficient, atom in summands(Normaliser(prover.oracle).value(vector)):
        found[atom] = poly.total([found.get(atom, {}), coefficient])
    return found


class Equations:
    """Each is solved for one atom, after the earlier ones have been put into it.

    Solving for a product such as A@x may hide a square, so ``for_products`` can forbid it.
    """

    def __init__(self, prover: Prover, for_products: bool) -> None:
        self.prover, self.for_products = prover, for_products
        self.solved: list[Lemma] = []
        self.unsolved: list[Lemma] = []

    def add(self, equation: Lemma) -> None:
        equation = self.forwards(equation)
        left, right = equation.formula.args
        gap = atoms(self.prover, left - right)
        written = [self.prover.normal(s) for s in (left, right) if s.op not in _COMBINATIONS]
        for atom in [*written, *sorted(gap, key=lambda a: (-a.size, str(a)))]:
            factor = poly.as_constant(gap.get(atom, {}))
            if factor and atom is not IDENTITY and (self.for_products or atom.op not in PRODUCTS):
                value = self.prover.normal(atom - (left - right) / factor)
                if atom not in value.walk():
                    is_plain = self.prover.normal(right) is value and atom not in right.walk()
                    formula = node("eq", atom, right if is_plain else value)
                    self.solved.append(equation.giving(formula, partial(self._same, formula)))
                    self._add_mean(atom)
                    return
        self.unsolved += [equation] if gap else []

    def _add_mean(self, atom: Term) -> None:
        """What E[G | F] is says what E[G] is."""
        if atom.op == "expect" and atom.is_random:
            tower = node("eq", expect(atom.args[0]), expect(atom))
            self.add(Lemma(tower, partial(self.prover.rearranged, tower)))

    def tested(self, vectors: Sequence[Term]) -> Iterator[Lemma]:
        """The inner products of the unsolved equations with these."""
        for equation, v in product(self.unsolved, vectors):
            sides = equation.formula.args
            if v.sort is VECTOR:
                images = [node("matmul", s, v) if s.sort is MATRIX else s for s in sides]
                first, second = (node("dot", v, image) for image in images)
                same, wanted = node("eq", first, first), node("eq", first, second)
                plain = Lemma(same, partial(self.prover.rearranged, same))
                yield plain.giving(wanted, partial(self._across, wanted=wanted, equation=equation))

    def _same(self, formula: Term, theorem: Theorem) -> Theorem | None:
        return self.prover.rearranged(formula, [theorem])

    def steps(self, formula: Term) -> Iterator[Step]:
        """From and to, with the equation; with none for a mere rearrangement."""
        for _ in range(_MOST_STEPS if self.solved else 0):
            step = self._replaced(formula)
            if step is None and formula.op in RELATIONS:
                normal = self._regrouped(formula.with_args(map(self.prover.normal, formula.args)))
                if step := self._replaced(normal):
                    yield formula, normal, None
                    formula = normal
            if step is None:
                return
            yield formula, *step
            formula = step[0]

    def _replaced(self, formula: Term) -> tuple[Term, Lemma] | None:
        parts = subterms(formula)
        for equation in self.solved:
            left, right = equation.formula.args
            if left in parts and (new := replace(formula, {left: right})) is not formula:
                return new, equation
        return None

    def _regrouped(self, formula: Term) -> Term:
        """So that A@B can be found in A@(B@x)."""
        for word in (equation.formula.args[0] for equation in self.solved):
            start = factors_of(word)
            for part in formula.walk() if start[1:] and word.sort is MATRIX else ():
                factors = factors_of(part)
                if factors[: len(start)] == start and part is not word:
                    rest = reduce(lambda product, _: product.args[1], start, part)
                    return replace(formula, {part: node("matmul", word, rest)})
        return formula

    def _across(self, theorem: Theorem, wanted: Term, equation: Lemma | None) -> Theorem | None:
        if equation is None:
            return self._same(wanted, theorem)
        premise = equation.prove()
        if premise is None:
            return None
        terms = (theorem.goal.claim, wanted, equation.formula)
        law = forward.infer(
            laws.by_law, node("implies", *terms[:2]), [premise], "equals_for_equals", terms
        )
        return forward.detached(law, theorem)

    def term(self, term: Term) -> Term:
        steps = list(self.steps(node("eq", term, ZEROS.get(term.sort, 0))))
        return steps[-1][1].args[0] if steps else term

    def forwards(self, lemma: Lemma) -> Lemma:
        for _, after, equation in self.steps(lemma.formula):
            lemma = lemma.giving(after, partial(self._across, wanted=after, equation=equation))
        return lemma

    def backwards(self, steps: Sequence[Step], theorem: Theorem | None) -> Theorem | None:
        """A claim, from a theorem of what these steps made of it."""
        for before, _, equation in reversed(steps):
            theorem = theorem and self._across(theorem, before, equation)
        return theorem
