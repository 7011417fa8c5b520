"""Use equations between vectors, such as an update rule, by writing one side for the other."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce

from symbounds.kernel.binding import replace
from symbounds.kernel.core import Theorem
from symbounds.kernel.linear.normal import factors_of, summands
from symbounds.kernel.probability import laws
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.sorts import LINEAR, MATRIX
from symbounds.kernel.terms import RELATIONS, ZEROS, Term, node
from symbounds.search.prove.linear.lemma import Lemma
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.prover import Prover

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
    """Each is solved for one atom, after the earlier ones have been put into it."""

    def __init__(self, prover: Prover, equations: Iterable[Lemma] = ()) -> None:
        self.prover = prover
        self.solved: list[Lemma] = []
        for equation in equations:
            self.add(equation)

    def add(self, equation: Lemma) -> None:
        equation = self.forwards(equation)
        left, right = equation.formula.args
        gap = atoms(self.prover, left - right)
        written = [self.prover.normal(s) for s in (left, right) if s.op not in _COMBINATIONS]
        for atom in [*written, *sorted(gap, key=lambda a: (-a.size, str(a)))]:
            factor = poly.as_constant(gap.get(atom, {}))
            if factor and atom.op != "identity":
                value = self.prover.normal(atom - (left - right) / factor)
                if atom not in value.walk():
                    formula = node("eq", atom, value)
                    self.solved.append(equation.giving(formula, partial(self._same, formula)))
                    return

    def _same(self, formula: Term, theorem: Theorem) -> Theorem | None:
        return self.prover.rearranged(formula, [theorem])

    def _steps(self, formula: Term) -> Iterator[tuple[Term, Term, Lemma | None]]:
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
        for equation in self.solved:
            left, right = equation.formula.args
            if (
                left.free <= formula.free
                and (new := replace(formula, {left: right})) is not formula
            ):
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
        steps = list(self._steps(node("eq", term, ZEROS.get(term.sort, 0))))
        return steps[-1][1].args[0] if steps else term

    def forwards(self, lemma: Lemma) -> Lemma:
        for _, after, equation in self._steps(lemma.formula):
            lemma = lemma.giving(after, partial(self._across, wanted=after, equation=equation))
        return lemma

    def rewritten(self, claim: Term) -> Term:
        return [claim, *(after for _, after, _ in self._steps(claim))][-1]

    def backwards(self, claim: Term, theorem: Theorem | None) -> Theorem | None:
        """The claim, from a theorem of its rewritten form."""
        for before, _, equation in reversed(list(self._steps(claim))):
            theorem = theorem and self._across(theorem, before, equation)
        return theorem
