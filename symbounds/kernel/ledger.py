"""What a proof in several steps has established, and what each part rests on.

A step is proved from the hypotheses and from earlier lines taken as facts. The ledger lets it
stand only if each of those facts is a hypothesis, a line that stands, or a citation.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symbounds.kernel.chance.logic import valid
from symbounds.kernel.core import Goal, Refusal, Theorem, settles
from symbounds.kernel.problem import Problem
from symbounds.kernel.verdict import Status, Verdict, _issue
from symbounds.terms.tree import Term


class Ground(NamedTuple):
    hypotheses: frozenset[Term] = frozenset()
    cites: frozenset[str] = frozenset()


class Unsupported(Refusal):
    def __init__(self, formula: Term) -> None:
        super().__init__("the proof rests on a formula that does not stand")
        self.formula = formula


class Ledger:
    def __init__(self, assumptions: Sequence[Term]) -> None:
        self.assumptions = tuple(assumptions)
        facts = Problem(Term("and"), self.assumptions).facts
        self._standing = {formula: Ground(frozenset([formula])) for formula in facts}

    def admit(self, verdict: Verdict) -> None:
        """Let steps use another result, if it holds."""
        if verdict.status.holds:
            self._standing[valid(verdict.problem)] = Ground(cites=frozenset(verdict.cites))

    def ground(self, formulas: Iterable[Term]) -> Ground:
        hypotheses: set[Term] = set()
        cites: set[str] = set()
        for formula in formulas:
            if formula not in self._standing:
                raise Unsupported(formula)
            hypotheses |= self._standing[formula].hypotheses
            cites |= self._standing[formula].cites
        return Ground(frozenset(hypotheses), frozenset(cites))

    def enter(self, claim: Term, theorems: Sequence[Theorem], source: str = "") -> Verdict:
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
        ground = self.ground(extra)
        if source:
            ground = ground._replace(cites=ground.cites | {source})
        self._standing.setdefault(claim, ground)
        cites = sorted(ground.cites)
        if source:
            return _issue(Status.CITED, f"Taken from {source}.", problem, theorems, cites=cites)
        if cites:
            reason = f"Proved, given {'; '.join(cites)}."
            return _issue(Status.CONDITIONAL, reason, problem, theorems, cites=cites)
        reason = "The claim is defined and true wherever the hypotheses hold."
        return _issue(Status.PROVED, reason, problem, theorems)
