"""What a proof in several steps has established, and what each part rests on.

A step is proved from the hypotheses and from earlier lines taken as facts. The ledger lets it
stand only if each of those facts is a hypothesis, a line that stands, or a citation.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symbounds.kernel.binding import canonical
from symbounds.kernel.core import Goal, Refusal, Theorem, settles
from symbounds.kernel.probability.logic import valid
from symbounds.kernel.problem import Problem
from symbounds.kernel.provisos import Needs, Provisos, means_in_all, written_means
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status, Verdict, _issue


class Basis(NamedTuple):
    hypotheses: frozenset[Term] = frozenset()
    cites: frozenset[str] = frozenset()
    finite: Needs = ()


class Unsupported(Refusal):
    def __init__(self, formula: Term) -> None:
        super().__init__("the proof rests on a formula that does not stand")
        self.formula = formula


class Ledger:
    """``lines`` are the formulas that the author wrote, whose means count as finite."""

    def __init__(self, assumptions: Sequence[Term], lines: Iterable[Term] = ()) -> None:
        self.assumptions = tuple(assumptions)
        self.written = written_means([*self.assumptions, *lines])
        self._lemmas: dict[Problem, Needs] = {}
        self._provisos = Provisos(lambda lemma: self._lemmas.get(lemma, ()))
        facts = Problem(Term("and"), self.assumptions).facts
        self._standing = {formula: Basis(frozenset([formula])) for formula in facts}
        self._standing |= {need: Basis(finite=(need,)) for need in self.written}

    def admit(self, verdict: Verdict) -> None:
        """Let steps use another result, if it holds."""
        if verdict.status.holds:
            self._standing[valid(verdict.problem)] = Basis(cites=frozenset(verdict.cites))
            self._lemmas[verdict.problem] = verdict.finite

    def open_needs(
        self, claim: Term, theorems: Sequence[Theorem], source: str, finiteness: Iterable[Theorem]
    ) -> tuple[Needs, list[Theorem]]:
        """The means that a line takes to be finite without proof, and the proofs of the others."""
        usable = [t for t in finiteness if all(f in self._standing for f in t.goal.facts)]
        needs = self._provisos.needs(theorems)
        if source:  # an outside result is stated for finite means
            needs += tuple(map(canonical, means_in_all([claim, *self.assumptions])))
        return self._provisos.left_open(needs, usable)

    def basis(self, formulas: Iterable[Term]) -> Basis:
        hypotheses: set[Term] = set()
        cites: set[str] = set()
        finite: list[Term] = []
        for formula in formulas:
            if formula not in self._standing:
                raise Unsupported(formula)
            hypotheses |= self._standing[formula].hypotheses
            cites |= self._standing[formula].cites
            finite += self._standing[formula].finite
        return Basis(frozenset(hypotheses), frozenset(cites), tuple(dict.fromkeys(finite)))

    def enter(
        self,
        claim: Term,
        theorems: Sequence[Theorem],
        source: str = "",
        finiteness: Iterable[Theorem] = (),
    ) -> Verdict:
        """The verdict on a line, from a theorem for each of its goals. From now on it stands.

        With a ``source`` the line itself is cited, and only its being defined is proved.
        """
        problem = Problem(claim, self.assumptions)
        goals = problem.goals[: -1 if source else None]
        if len(theorems) != len(goals):
            raise Refusal("the theorems are not those of this line")
        extra: list[Term] = []
        for theorem, goal in zip(theorems, goals, strict=True):
            if not settles(theorem, Goal(theorem.goal.facts, goal.claim)):
                raise Refusal("the theorems are not those of this line")
            # The conditions for being defined are proved here too, each before its first use.
            extra += [f for f in theorem.goal.facts if f in self._standing or f not in goal.facts]
        left, proofs = self.open_needs(claim, theorems, source, finiteness)
        basis = self.basis([*extra, *(f for proof in proofs for f in proof.goal.facts)])
        cites = sorted(basis.cites | {source} if source else basis.cites)
        finite = tuple(dict.fromkeys([*basis.finite, *left]))
        self._standing.setdefault(claim, Basis(basis.hypotheses, frozenset(cites), finite))
        status = Status.CITED if source else Status.CONDITIONAL if cites else Status.PROVED
        evidence = (theorems, None, cites, finite, self.written)
        return _issue(status, problem, *evidence, is_line=True, source=source)
