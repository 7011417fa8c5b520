"""Write the gap of a claim as a sum of known gaps and of squares, with weights that have a sign.

The unknowns are the inner products, norms and values of functions; the weights are terms in the
other names. Floats pick the lemmas and the columns to cancel, and completing squares does the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement, islice

import numpy as np

from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.linear.shapes import inner
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.probability.pointwise import Abstraction, pointwise
from symbounds.kernel.real.algebra import ORDER, STRICT, TRIVIAL, Algebra, gap, rearrange
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, node
from symbounds.search.floats import Array
from symbounds.search.prove.linear.elimination import Pivot, eliminations
from symbounds.search.prove.linear.lemma import Lemma, by_law, proved
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.prover import Prover, answers_of
from symbounds.search.prove.real import prove_real
from symbounds.search.prove.real.direct import connected, grade
from symbounds.search.prove.real.samples import Points, sample, variables

Row = dict[poly.Monomial, Term]  # the coefficient of each product of unknowns
_SAMPLES, _TRIES = 14, 3


class _Guess(Algebra):
    """Simplifies as if whatever holds at the samples were proved."""

    def __init__(self, points: Points) -> None:
        super().__init__((), lambda goal: None, lambda term: points.sign(term) == -1)
        self.points = points

    def holds(self, relation: str, left: Term, right: Term = ZERO) -> bool:
        return relation == "ne" or not self.points.refute(node(relation, left, right))

    def plain(self, term: Term) -> Term:
        """A power or a logarithm is left alone: its rewriting may need a strict sign."""
        form = self.form(term)
        written = self.write(form) if form.number else ZERO
        return term if grade(written) == 2 else written


class Combination:
    """``basis`` has the vectors, matrices and numbers from which squares may be made."""

    def __init__(
        self,
        prover: Prover,
        claim: Term,
        lemmas: Sequence[Lemma],
        basis: Sequence[Term],
        is_unknown: Callable[[Term], bool],
    ) -> None:
        self.prover, self.claim = prover, claim
        formulas = [lemma.formula for lemma in lemmas]
        abstraction = Abstraction(claim, formulas, prover.oracle, {})
        self.names = abstraction.variables
        self.unknowns = frozenset(leaf for term, leaf in self.names.items() if is_unknown(term))
        self.lemmas: list[Lemma] = []
        self.side: list[Lemma] = []  # those about the other names alone
        self.rows = [self._row(abstraction.goal.claim)]
        facts = [theorem.goal.claim for theorem in prover.real_facts]
        for lemma, form in zip(lemmas, abstraction.lemmas, strict=True):
            if form.free.isdisjoint(self.unknowns):
                self.side.append(lemma)
                facts.append(form)
            elif form.op in (*ORDER, "eq") and (row := self._row(form)) not in self.rows[1:]:
                self.lemmas.append(lemma)
                self.rows.append(row)
        coefficients = Term("tuple", [c for row in self.rows for c in row.values()])
        near = connected(facts, coefficients) if coefficients.free else ()
        self.points = sample(near, tuple(variables(coefficients, *near)))
        self.guess = _Guess(self.points)
        self.basis = [ONE, *basis]
        self.entries = self._gram()

    def _row(self, relation: Term) -> Row:
        parts: dict[poly.Monomial, poly.Polynomial] = {}
        for monomial, c in Normaliser(lambda _: False).value(gap(relation)).items():
            key = frozenset(item for item in monomial if not item[0].free.isdisjoint(self.unknowns))
            parts.setdefault(key, {})[monomial - key] = c
        return {key: poly.render(coefficient) for key, coefficient in parts.items()}

    def _gram(self) -> dict[poly.Monomial, tuple[int, int]]:
        """Where each column stands in the Gram matrix of the basis."""
        entries: dict[poly.Monomial, tuple[int, int]] = {}
        pairs = combinations_with_replacement(enumerate(self.basis), 2)
        # dot(x, transpose(A)@A@y) is best read as the entry of A@x and A@y.
        for (j, left), (k, right) in sorted(pairs, key=lambda p: max(a.size for _, a in p)):
            if left.sort is right.sort or not {left.sort, right.sort}.intersection(LINEAR):
                value = Normaliser(self.prover.oracle).value(inner(left, right))
                for monomial in value if list(value.values()) == [1] else ():
                    key = frozenset((self.names.get(a, a), power) for a, power in monomial)
                    entries.setdefault(key, (j, k))
        return entries

    def prove(self) -> Theorem | None:
        columns = list(dict.fromkeys(key for row in self.rows for key in row))
        table = self._table(columns)
        if table is None:
            return None
        places = {k: self.entries[key] for k, key in enumerate(columns) if key in self.entries}
        equations = [lemma.formula.op == "eq" for lemma in self.lemmas]
        found = eliminations(table, equations, places, self.prover.run.budget)
        for pivots in islice(found, _TRIES):
            with suppress(Refusal):
                if theorem := self._follow(pivots, columns):
                    return theorem
        return None

    def _table(self, columns: Sequence[poly.Monomial]) -> Array | None:
        """By row, column and sample. Samples of extreme size would lose too many digits."""
        if not self.points.count or not columns:
            return None
        distinct = {c: None for row in self.rows for c in row.values()}
        values = {c: np.where(self.points.signs(c), self.points.value(c), 0) for c in distinct}
        sizes = np.abs([*values.values()])
        spread = np.abs(np.log(np.where(sizes == 0, 1, sizes))).max(axis=0)
        best = np.argsort(spread, kind="stable")[: 6 * _SAMPLES : 6]
        table = np.zeros((len(self.rows), len(columns), len(best)))
        place = {key: k for k, key in enumerate(columns)}
        for j, row in enumerate(self.rows):
            for key, coefficient in row.items():
                table[j, place[key]] = values[coefficient][best]
        return table

    def _follow(self, pivots: Sequence[Pivot], columns: Sequence[poly.Monomial]) -> Theorem | None:
        """The same steps with terms for floats."""
        plain, rest = self.guess.plain, dict(self.rows[0])
        parts: list[tuple[Term, Lemma]] = []
        for number, column in pivots:
            row, key = self.rows[number + 1], columns[column]
            weight = plain(rest[key] / row[key])
            parts.append((weight, self.lemmas[number]))
            rest |= {k: plain(rest.get(k, ZERO) - weight * c) for k, c in row.items()}
        matrix: dict[tuple[int, int], Term] = {}
        for key, coefficient in rest.items():
            if key in self.entries:
                j, k = self.entries[key]
                matrix[j, k] = matrix[k, j] = plain(coefficient if j == k else coefficient / 2)
        meanings = {leaf: term for term, leaf in self.names.items()}
        constant = ZERO
        for weight, shares in self._squares(matrix):
            if list(shares) == [0]:
                constant = weight
                continue
            root = add_all(substitute(c, meanings) * self.basis[k] for k, c in shares.items())
            parts += [(weight, lemma) for lemma in by_law(self.prover, "square_sign", root)]
        theorems, side = proved(lemma for _, lemma in parts), proved(self.side)
        if len(theorems) < len(parts):
            return None
        weights = [weight for weight, _ in parts]
        return self._added(constant, weights, theorems, side) or from_lemmas(
            self.prover, self.claim, [*theorems, *side]
        )

    def _squares(
        self, matrix: dict[tuple[int, int], Term]
    ) -> Iterator[tuple[Term, dict[int, Term]]]:
        """Weights and coefficients of the squares that add up to a quadratic form."""
        plain = self.guess.plain
        while diagonal := [j for (j, k), c in matrix.items() if j == k and self.points.sign(c)]:
            pivot = min(diagonal, key=lambda j: (j == 0, matrix[j, j].size, j))
            weight = matrix[pivot, pivot]
            row = {k: c for (j, k), c in matrix.items() if j == pivot and c is not ZERO}
            shares = {k: plain(c / weight) for k, c in row.items()}
            yield weight, shares
            for j in row:
                for k, share in shares.items():
                    matrix[j, k] = plain(matrix.get((j, k), ZERO) - row[j] * share)
            matrix = {place: c for place, c in matrix.items() if pivot not in place}

    def _added(
        self,
        constant: Term,
        weights: Sequence[Term],
        theorems: Sequence[Theorem],
        side: Sequence[Theorem],
    ) -> Theorem | None:
        prover, budget = self.prover, self.prover.run.budget
        premises = [*theorems, *side, *prover.real_facts]
        claims = [theorem.goal.claim for theorem in premises]
        final = Abstraction(self.claim, claims, prover.oracle, self.names)
        facts = tuple(final.lemmas[len(theorems) :])
        parts = list(zip(weights, final.lemmas, strict=False))
        parts += [] if constant is ZERO else [(constant, TRIVIAL)]
        parts.sort(key=lambda part: part[1].op not in STRICT)

        def sign(goal: Goal) -> Theorem | None:
            is_false = goal.claim.free <= self.points.given.keys() and self.points.refute(
                goal.claim
            )
            return None if is_false else prove_real(goal, budget, quick=True)

        try:
            algebra = Algebra(facts, sign, self.guess.looks_negative)
            step = rearrange(final.goal, algebra, parts)
        except Refusal:
            return None
        closing = []
        for goal in step.subgoals:
            given = (goal.claim,) if goal.claim in goal.facts else facts
            theorem = prove_real(Goal(given, goal.claim), budget, quick=True)
            theorem = theorem or prove_real(Goal(given, goal.claim), budget.share(0.3, 1))
            if theorem is None:
                return None
            closing.append(theorem)
        premises += prover.side_theorems(final.normaliser)
        arguments = (claims, answers_of(final.normaliser), self.names)
        return forward.infer(pointwise, self.claim, premises, *arguments, last=step.close(*closing))
