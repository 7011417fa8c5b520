"""Try a failing step in the ranges that authors leave unsaid: positive, n >= 1, delta < 1."""

import re

from symbounds.budget import Budget
from symbounds.drafts.problems import Case
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import ONE, Term, conjuncts, node, var
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.decide import decide
from symbounds.search.refute.points import find_counterexample
from symbounds.syntax.inputs.usage import sequence_depths

FAILS = (Status.REFUTED, Status.UNDEFINED)
_LARGE = (2, 4, 8)  # a step that holds for such n, and for epsilon below 1/n, is no slip
_COUNTS = re.compile(r'[nmdkNKT](prime)?(_.*)?|"\|.*\|"')
_SMALL = re.compile(r"(delta|epsilon|varepsilon|eps|p|q|eta|alpha|rho|gamma)(prime)?(_.*)?")
_CONSTANTS = re.compile(r"([A-Z]|kappa)(prime)?(_.*)?")


def _far_out(leaves: list[Term], size: int) -> list[Term]:
    """Large counts, small errors, and constants of at least 1."""
    found = []
    for leaf in leaves:
        if _COUNTS.fullmatch(leaf.value):
            found.append(node("ge", leaf, size))
        elif _SMALL.fullmatch(leaf.value) and leaf.value[0] not in "pq":  # these span (0, 1)
            found.append(node("le", leaf, ONE / size))
        elif _CONSTANTS.fullmatch(leaf.value):
            found.append(node("ge", leaf, 1))
    return found


class Ranges:
    """``told`` is what the draft says outside its comments; each guess comes on top of that."""

    def __init__(self, case: Case, budget: Budget) -> None:
        self.case, self.budget = case, budget
        stated = set(map(str, case.problem.assumptions))
        self.told = [term for term in case.likely.assumptions if str(term) not in stated]
        own = tuple(term for term in case.likely.assumptions if term not in self.told)
        self.problem = Problem(case.likely.claim, own)

    def under(self, guesses: list[Term], claim: Term | None = None) -> Problem:
        return Problem(claim or self.problem.claim, (*self.problem.assumptions, *guesses))

    def search(self, verdict: Verdict) -> tuple[list[Term] | None, Verdict | None, list[Term]]:
        """The guesses that prove the step; or else how it fails, and under which guesses."""
        wide, narrow = self.guesses()
        failing, usual = None, self.told
        if not wide:
            is_same = not self.told and self.problem.claim is self.case.problem.claim
            failing = verdict if is_same else decide(self.under(usual), self.budget.share(0.4))
            if failing.status == Status.PROVED:
                return usual, None, usual
        for guesses in (*wide, *narrow):
            needed, found = self.attempt(guesses)
            if found.status == Status.PROVED:
                return needed, None, usual
            if guesses in wide:
                failing, usual = found, guesses
            elif found.status not in FAILS and guesses is not narrow[0]:
                return None, None, usual  # it may well hold far out
        return None, failing, usual

    def attempt(self, guesses: list[Term]) -> tuple[list[Term], Verdict]:
        stricter = self.under(guesses)
        if not stricter.is_real:
            return guesses, decide(stricter, self.budget.share(0.5))
        if found := find_counterexample(stricter, self.budget.share(0.3), quick=True):
            return guesses, found
        needed = self.fewest(guesses)
        verdict = decide(self.under(needed), self.budget.share(0.4))
        if verdict.status in FAILS and needed != guesses:
            return guesses, decide(stricter, self.budget.share(0.4))
        return needed, verdict

    def guesses(self) -> tuple[list[list[Term]], list[list[Term]]]:
        """Ever narrower ranges: those in which a slip must fail, and those that excuse it."""
        case, claim = self.case, self.problem.claim
        is_real = self.under(self.told).is_real
        names = [*case.undeclared, *case.guessed_random, *(case.opaque if is_real else ())]
        depths = sequence_depths([claim])
        free = [var(name) for name in names if var(name) in claim.free and not depths.get(name)]
        if not free:
            return [], []
        if is_real:
            others = {leaf for term in self.told for leaf in term.free} - claim.free
            free += sorted(others.difference(*(t.free for t in self.problem.assumptions)), key=str)
        needs = [part for c in conditions(claim) for part in conjuncts(c.formula)]
        needs = [term for term in needs if not term.free.isdisjoint(free)]
        counts = [leaf for leaf in free if _COUNTS.fullmatch(leaf.value)]
        positive = [*(node("gt", leaf, 0) for leaf in free), *(needs if is_real else ())]
        usual = [*positive, *(node("ge", leaf, 1) for leaf in counts)]
        usual += [node("lt", leaf, 1) for leaf in free if _SMALL.fullmatch(leaf.value)]
        if not is_real:  # each attempt is slow, so there is one
            implied = [node("gt", leaf, 0) for leaf in counts]
            return [[*self.told, *(term for term in usual if term not in implied)]], []
        small = [*usual, *(node("lt", leaf, 1) for leaf in free if leaf not in counts)]
        extreme = [[*usual, *found] for k in _LARGE if (found := _far_out(free, k))]
        rungs = [needs, positive, usual, small, *extreme]
        rungs = [list(dict.fromkeys([*self.told, *rung])) for rung in rungs]
        return rungs[:3], [rung for k, rung in enumerate(rungs) if k > 2 and rung not in rungs[3:k]]

    def fewest(self, guesses: list[Term], claim: Term | None = None) -> list[Term]:
        """Drop each guess without which no counterexample turns up."""
        kept = list(guesses)
        if not self.under(guesses, claim).is_real:
            return kept
        for guess in reversed(guesses):
            rest = [term for term in kept if term is not guess]
            found = find_counterexample(self.under(rest, claim), self.budget.share(0.2), quick=True)
            if not found and self.budget.left:
                kept = rest
        if claim is not None and kept != guesses:
            verdict = decide(self.under(kept, claim), self.budget.share(0.5))
            return kept if verdict.status == Status.PROVED else guesses
        return kept
