"""Decide a step in a worker, and say no more than the draft's declarations allow."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbounds import worker
from symbounds.budget import Budget, OutOfTime
from symbounds.decide import decide
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.verdict import Status, Verdict
from symbounds.kernel.witness import Point
from symbounds.refute.points import find_counterexample
from symbounds.terms.binding import substitute
from symbounds.terms.tree import RELATIONS, Term, conjuncts, node, var
from symbounds.tex.draft.outcome import Outcome
from symbounds.tex.draft.problems import Case
from symbounds.tex.draft.slips import mend
from symbounds.tex.write import formula

ADVICE_SECONDS = 3.0  # for the guesses and edits of one failing step
FAILS = (Status.REFUTED, Status.UNDEFINED)
_COUNTS = re.compile(r"[nmdkNKT](prime)?(_.*)?")
_SMALL = re.compile(r"(delta|epsilon|varepsilon|eps|p|q|eta|alpha|rho|gamma)(prime)?(_.*)?")


def can_be_met(problem: Problem, seconds: float) -> Outcome:
    verdict = decide(problem, Budget(seconds))
    return Outcome(verdict.status, verdict.reason, verdict.counterexample)


def judge(cases: Sequence[Case], doubt: str, seconds: float) -> Outcome:
    """The readings share the time. A status stands only if every reading has it."""
    budget = Budget(seconds)
    verdicts = [decide(c.problem, budget.share(1 / (len(cases) - k))) for k, c in enumerate(cases)]
    outcomes = [_Judge(c, v, budget).outcome() for c, v in zip(cases, verdicts, strict=True)]
    worker.report(_together(cases, outcomes, doubt))  # stands if the advice is cut short
    if all(verdict.status in FAILS for verdict in verdicts):
        budget = budget.share(0.9, ADVICE_SECONDS)
        for k in range(len(cases)):
            outcomes[k] = _Judge(cases[k], verdicts[k], budget).advised(outcomes[k])
            if outcomes[k].slip:
                break
    return _together(cases, outcomes, doubt)


def _together(cases: Sequence[Case], outcomes: list[Outcome], doubt: str) -> Outcome:
    if len(outcomes) == 1:
        return outcomes[0]
    statuses = {outcome.status for outcome in outcomes}
    first = max(outcomes, key=lambda o: (bool(o.slip), o.status == Status.UNDEFINED))
    each = " ".join(
        f"Read as {case.shown}, it is {outcome.status}: {outcome.reason}"
        for case, outcome in zip(cases, outcomes, strict=True)
    )
    if len(statuses) == 1 and len({outcome.reason for outcome in outcomes}) == 1:
        each = f"Each is {first.status}: {first.reason}"
    reason = f"It is ambiguous: {doubt}. Each of its {len(cases)} readings was checked. {each}"
    if len(statuses) == 1 or statuses <= set(FAILS):
        return replace(first, reason=reason)
    return Outcome(Status.UNKNOWN, reason)


def _listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


class _Judge:
    def __init__(self, case: Case, verdict: Verdict, budget: Budget) -> None:
        self.case, self.verdict, self.budget = case, verdict, budget
        self.spellings = dict(case.spellings)

    def outcome(self) -> Outcome:
        case, verdict = self.case, self.verdict
        if verdict.status == Status.PROVED:
            if not case.proof_counts:
                reason = "It holds for a finite set, but a supremum need not be attained."
                return Outcome(Status.UNKNOWN, reason)
            return Outcome(Status.PROVED, " ".join([verdict.reason, *self.granted()]))
        if verdict.status == Status.VACUOUS:
            if case.has_givens:
                reason = "The assumptions contradict the step's own conditions or definitions."
                return Outcome(Status.UNKNOWN, reason)
            return Outcome(Status.VACUOUS, verdict.reason)
        if case.opaque:
            reason = f"It needs a fact about {_listed(case.opaque)}, which we cannot look inside."
            is_open = verdict.status == Status.UNKNOWN  # then the fact may not be all it lacks
            return Outcome(Status.UNKNOWN, f"{reason} {verdict.reason}" if is_open else reason)
        if verdict.status == Status.UNKNOWN:
            return Outcome(Status.UNKNOWN, " ".join([verdict.reason, *self.missing()]))
        return self.failure()

    def granted(self) -> list[str]:
        case = self.case
        real = [name for name in case.undeclared if name in case.problem.claim.names]
        real = [name for name in real if f"{name} as an integer" not in case.remarks]
        taken = [f"{_listed(real)} as real"] if real else []
        taken += [f"{_listed(case.guessed_random)} as random"] if case.guessed_random else []
        taken += [f"{_listed(case.opaque)} as opaque"] if case.opaque else []
        taken += case.remarks
        return [f"This takes {'; '.join(taken)}."] if taken else []

    def comments(self) -> list[str]:
        guessed = self.case.guessed_random
        random = [name for name in guessed if name[0].isupper()] or list(guessed)
        real = [*self.case.undeclared, *(name for name in guessed if name not in random)]
        kinds = (("real", real), ("random", random))
        return [
            f"% symbounds {kind}: {_listed([f'${self.spellings.get(n, n)}$' for n in names])}"
            for kind, names in kinds
            if names
        ]

    def missing(self) -> list[str]:
        names = [*self.case.undeclared, *self.case.guessed_random]
        if not names:
            return []
        comments = " and ".join(f"'{comment}'" for comment in self.comments())
        return [f"No comment declares {_listed(names)}; if any value is allowed, add {comments}."]

    def failure(self) -> Outcome:
        case, verdict = self.case, self.verdict
        unmet = ""
        if case.premises:
            second = case.with_premises and decide(case.with_premises, self.budget.share(0.5))
            if second and second.status in FAILS:
                verdict = verdict if case.undeclared else second
            else:
                unmet = f"the draft also says {_listed(case.premises)}"
        doubts = [*case.hedges, *([unmet] if unmet else [])]
        if verdict.status == Status.UNDEFINED and case.has_root:
            doubts.append("it may mean an odd root of a negative number")
        if not (doubts or case.undeclared or case.guessed_random):
            reason = " ".join([verdict.reason, *self.granted()])
            return Outcome(verdict.status, reason, verdict.counterexample)
        sentences = [verdict.reason, *self.missing()]
        if doubts:
            sentences.append(f"That may be no error: {'; '.join(doubts)}.")
        if unmet:
            sentences.append(f"To rely on that, add '{self.assuming(case.premises)}'.")
        return Outcome(
            Status.UNKNOWN, " ".join(sentences), verdict.counterexample, is_excused=bool(doubts)
        )

    def assuming(self, formulas: Sequence[Term]) -> str:
        names = sorted({name for term in formulas for name in term.names if name in self.spellings})
        plain = {name: f"s{k}" for k, name in enumerate(names) if not name.isidentifier()}
        macros = {plain.get(name, name): self.spellings[name] for name in names}
        renamed = {var(name): var(other) for name, other in plain.items()}
        texts = [formula(substitute(t, renamed), macros if t.is_real else None) for t in formulas]
        return "% symbounds assume: " + _listed([f"${text}$" for text in texts])

    def advised(self, outcome: Outcome) -> Outcome:
        """Add the assumptions that would make the step hold, or else the edit that would."""
        if outcome.is_excused or self.case.hedges or self.is_one_sided():
            return outcome
        try:
            return self.advice(outcome)
        except OutOfTime:
            return outcome

    def is_one_sided(self) -> bool:
        """Whether it compares different opaque terms, which no edit of ours could mend."""
        claim, opaque = self.case.problem.claim, set(self.case.opaque)
        return len({side.names & opaque for side in claim.args}) > 1

    def advice(self, outcome: Outcome) -> Outcome:
        case, failing = self.case, self.verdict
        problem, usual = case.problem, []
        for rung, guesses in enumerate(self.guesses()):
            stricter = Problem(problem.claim, (*problem.assumptions, *guesses))
            found = find_counterexample(stricter, self.budget.share(0.3), quick=True)
            needed = guesses if found else self.fewest(guesses)
            if not found:
                trial = Problem(problem.claim, (*problem.assumptions, *needed))
                verdict = decide(trial, self.budget.share(0.4))
                if verdict.status in FAILS and needed != guesses:
                    needed, verdict = guesses, decide(stricter, self.budget.share(0.4))
                if verdict.status == Status.PROVED:
                    advice = f"It is proved with '{self.assuming(needed)}'."
                    return replace(outcome, reason=f"{outcome.reason} {advice}")
                found = verdict if verdict.status in FAILS else None
            if found and rung < 3:
                failing, usual = found, guesses
        if failing.status == Status.UNDEFINED or problem.claim.op not in RELATIONS:
            return outcome
        example = failing.counterexample
        point = dict(example.values) if isinstance(example, Point) else None
        mended = mend(problem, usual, point, self.budget)
        if mended is None:
            return outcome
        given = f", given {_listed(needs)}" if (needs := self.fewest(usual, mended[0])) else ""
        slip = f"{mended[1]}: {mended[0]} is proved{given}"
        if usual and not case.opaque:  # a point where the letters have their usual ranges
            outcome = _Judge(replace(case, premises=()), failing, self.budget).failure()
        return replace(outcome, slip=slip)

    def guesses(self) -> list[list[Term]]:
        """Ever narrower ranges for the undeclared symbols, from those that authors leave unsaid."""
        problem = self.case.problem
        free = [
            var(n)
            for n in (*self.case.undeclared, *self.case.opaque)
            if var(n) in problem.claim.free
        ]
        if not free or not problem.is_real:
            return []
        needs = [part for c in conditions(problem.claim) for part in conjuncts(c.formula)]
        needs = [term for term in needs if not term.free.isdisjoint(free)]
        counts = [leaf for leaf in free if _COUNTS.fullmatch(leaf.value)]
        positive = [*(node("gt", leaf, 0) for leaf in free), *needs]
        usual = [*positive, *(node("ge", leaf, 1) for leaf in counts)]
        usual += [node("lt", leaf, 1) for leaf in free if _SMALL.fullmatch(leaf.value)]
        small = [*usual, *(node("lt", leaf, 1) for leaf in free if leaf not in counts)]
        return [list(dict.fromkeys(rung)) for rung in (needs, positive, usual, small)]

    def fewest(self, guesses: list[Term], claim: Term | None = None) -> list[Term]:
        """Drop each guess without which no counterexample turns up."""
        problem, kept = self.case.problem, list(guesses)
        for guess in reversed(guesses):
            rest = [term for term in kept if term is not guess]
            trial = Problem(claim or problem.claim, (*problem.assumptions, *rest))
            if (
                not find_counterexample(trial, self.budget.share(0.2), quick=True)
                and self.budget.left
            ):
                kept = rest
        if claim is not None and kept != guesses:
            trial = Problem(claim, (*problem.assumptions, *kept))
            return (
                kept if decide(trial, self.budget.share(0.5)).status == Status.PROVED else guesses
            )
        return kept
