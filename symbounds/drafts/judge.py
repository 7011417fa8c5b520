"""Decide a step in a worker, and say no more than the draft's declarations allow."""

from collections.abc import Sequence
from dataclasses import replace

from symbounds.budget import Budget, OutOfTime
from symbounds.drafts.outcome import Outcome
from symbounds.drafts.problems import Case, likely_random
from symbounds.drafts.slips import mend
from symbounds.drafts.usual import FAILS, Ranges
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, Term, var
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search import worker
from symbounds.search.decide import decide
from symbounds.syntax.latex.write import formula

ADVICE_SECONDS = 3.0  # for the guesses and edits of one failing step


def can_be_met(problem: Problem, seconds: float) -> Outcome:
    verdict = decide(problem, Budget(seconds))
    return Outcome(verdict.status, verdict.reason, verdict.counterexample)


def judge(cases: Sequence[Case], doubt: str, seconds: float) -> Outcome:
    """The readings share the time. A status stands only if every reading has it."""
    budget = Budget(seconds)
    verdicts = [decide(c.problem, budget.share(1 / (len(cases) - k))) for k, c in enumerate(cases)]
    outcomes = [_Judge(c, v, budget).outcome() for c, v in zip(cases, verdicts, strict=True)]
    worker.report(_together(cases, outcomes, doubt))  # stands if the advice is cut short
    is_open = len(cases) == 1 and verdicts[0].status == Status.UNKNOWN
    lacks_ranges = is_open and cases[0].undeclared and not cases[0].opaque
    if lacks_ranges or all(verdict.status in FAILS for verdict in verdicts):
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
            reason = " ".join([verdict.reason, *self.granted()])
            return Outcome(Status.PROVED, reason, provided=verdict.provided)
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
        random = likely_random(guessed)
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
        unmet, lead, premises = "", "To rely on that, add", list(case.premises)
        if case.premises:
            second = case.with_premises and decide(case.with_premises, self.budget.share(0.5))
            if second and second.status in FAILS:
                is_wider = any(p.names - case.problem.claim.names for p in case.premises)
                verdict = verdict if case.undeclared and is_wider else second
            else:
                if second and second.status == Status.PROVED:
                    lead, premises = "It is proved with", self.needed(premises)
                unmet = f"the draft also says {_listed(premises)}"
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
            sentences.append(f"{lead} '{self.assuming(premises)}'.")
        return Outcome(
            Status.UNKNOWN, " ".join(sentences), verdict.counterexample, is_excused=bool(doubts)
        )

    def needed(self, premises: list[Term]) -> list[Term]:
        problem = self.case.problem
        if len(premises) == 1 or not all(term.is_real for term in (problem.claim, *premises)):
            return premises
        ranges = Ranges(self.case, self.budget.share(0.5, ADVICE_SECONDS))
        return ranges.fewest(premises, problem.claim) or premises

    def assuming(self, formulas: Sequence[Term]) -> str:
        names = sorted({name for term in formulas for name in term.names if name in self.spellings})
        plain = {name: f"s{k}" for k, name in enumerate(names) if not name.isidentifier()}
        macros = {plain.get(name, name): self.spellings[name] for name in names}
        macros = {name: tex for name, tex in macros.items() if tex != formula(var(name))}
        renamed = {var(name): var(other) for name, other in plain.items()}
        texts = [formula(substitute(t, renamed), macros if t.is_real else None) for t in formulas]
        return "% symbounds assume: " + _listed([f"${text}$" for text in texts])

    def advised(self, outcome: Outcome) -> Outcome:
        """Add the assumptions that would make the step hold, or else the edit that would."""
        case = self.case
        is_unread = case.premises and not case.with_premises
        if outcome.is_excused or case.hedges or is_unread or self.is_one_sided():
            return outcome
        try:
            return self.advice(outcome)
        except OutOfTime:
            return outcome

    def is_one_sided(self) -> bool:
        """Whether it compares different opaque terms, which no edit of ours could mend."""
        opaque = {name for name in self.case.opaque if not name.startswith('"|')}  # sizes cancel
        return len({side.names & opaque for side in self.case.problem.claim.args}) > 1

    def advice(self, outcome: Outcome) -> Outcome:
        case, ranges = self.case, Ranges(self.case, self.budget)
        needed, failing, usual = ranges.search(self.verdict)
        if needed is not None:
            parts = ["that"] * bool(case.guessed_random)  # the reason has just named the comments
            advice = " and ".join(parts + [f"'{self.assuming(needed)}'"] * bool(needed))
            return replace(outcome, reason=f"{outcome.reason} It is proved with {advice}.")
        problem = ranges.problem
        if not failing or failing.status != Status.REFUTED or problem.claim.op not in RELATIONS:
            return outcome
        example = failing.counterexample
        point = dict(example.values) if isinstance(example, Point) else None
        mended = mend(problem, usual, point, self.budget)
        if mended is None:
            return outcome
        given = f", given {_listed(needs)}" if (needs := ranges.fewest(usual, mended[0])) else ""
        slip = f"{mended[1]}: {mended[0]} is proved{given}"
        if usual != ranges.told and not case.opaque:  # a point in the letters' usual ranges
            outcome = _Judge(replace(case, premises=()), failing, self.budget).failure()
        return replace(outcome, slip=slip)
