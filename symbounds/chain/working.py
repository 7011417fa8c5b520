"""In the worker: search for a proof of each line of a plan, or for a counterexample to it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from time import process_time
from typing import Protocol, TypeVar

from symbounds.budget import Budget, OutOfTime
from symbounds.chain import advice
from symbounds.chain.findings import Context, Finding, Lasting, Optimum, Task
from symbounds.chain.plan import Line, Plan, SideCheck, UseResult
from symbounds.chain.proving import prove_line
from symbounds.errors import IllSorted, InputError
from symbounds.hooks import Hook
from symbounds.kernel.certified.certificate import Example
from symbounds.kernel.certified.consistency import in_model
from symbounds.kernel.certified.minima import Minimisation
from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.problem import Problem
from symbounds.kernel.provisos import Needs, Provisos, written_means
from symbounds.kernel.terms import FALSE, Term
from symbounds.kernel.verdict import Status, Verdict, unknown, vacuous
from symbounds.search import worker
from symbounds.search.decide import consistency_of, decide
from symbounds.search.models import Model
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.finiteness import prove_finite
from symbounds.search.prove.probability.prover import Prover
from symbounds.search.prove.probability.session import prover_for
from symbounds.search.prove.real import prove_real
from symbounds.search.refute import analysis, models, points
from symbounds.search.refute.models.search import prover_within
from symbounds.search.store.recalling import had_little_of
from symbounds.search.worker.process import debugging, describe_error

Found = TypeVar("Found")
# The theorems of each line, and those that settle its needs.
_Shared = tuple[dict[Line, tuple[Theorem, ...]], dict[Needs, tuple[Theorem, ...]]]
_FIRST_TRY_SECONDS = 3
_FINITE_SECONDS = 2  # to show that the means of one line are finite
_SEARCH_SECONDS = 4  # for a counterexample; nearly all that are ever found take a tenth of this


def work(
    plans: Sequence[Plan],
    done: Mapping[Task, Finding],
    offers: Mapping[Task, Finding],
    seconds: float,
) -> None:
    """Report a finding for each task. Plans that share a proof share its theorems.

    ``offers`` were found for the same tasks in other plans.
    """
    shared: _Shared = ({}, {})
    for place, plan in enumerate(plans):
        worker.report(None, renew=seconds)  # the last task's timeout may be up
        job = _Job(plan, seconds, shared)
        for kind, k in plan.tasks:
            if (place, kind, k) not in done:
                worker.report(((place, kind, k), None), renew=seconds)
                job.budget = Budget(seconds)
                finding = job.answer(kind, k, offers.get((place, kind, k)))
                worker.report(((place, kind, k), finding), frozen=True)
            elif kind == "line":
                job.take_over(plan.lines[k], done[place, kind, k])
            if kind == "line" and plan.lines[k].is_kept:
                job.keep(plan.lines[k])


@cache
def _examples() -> dict[tuple[Term, ...], Example]:
    """A variant mostly has the hypotheses of its origin."""
    return {}


def finite_means(
    facts: Sequence[Term], needs: Sequence[Term], written: Sequence[Term], seconds: float
) -> list[Theorem]:
    budget = Budget(seconds).share(0.8, _FINITE_SECONDS)
    return prove_finite(prover_for(facts, budget), needs, written, sparing=True)


class _Job:
    def __init__(self, plan: Plan, seconds: float, shared: _Shared) -> None:
        self.plan, self.seconds, self.budget = plan, seconds, Budget(seconds)
        self.shared, self.finite = shared
        self.examples = _examples()
        self.prover: Prover = prover_for(plan.problem.facts, self.budget)
        self.prover.run.is_lone = plan.is_bare_chain
        self.available = set(plan.problem.facts)
        self.is_incomplete = False
        self.fallen: set[Term] = set()  # the lines that were not proved, and what rests on them
        self.borrowed: set[Term] = set()  # likewise those that cite a source or use a result
        self.kept: list[Term] = []
        self.upright = self.prover  # it knows the other lines alone
        self.written = written_means([*plan.problem.assumptions, *plan.formulas])

    def keep(self, line: Line) -> None:
        self.kept.append(line.formula)
        known, was_whole = [forward.assumed(line.formula)], self.upright is self.prover
        self.prover = self.prover.knowing(known)
        if line.formula not in self.fallen:
            self.upright = self.prover if was_whole else self.upright.knowing(known)

    def _leans(self, theorems: Sequence[Theorem]) -> bool:
        return any(not self.fallen.isdisjoint(theorem.goal.facts) for theorem in theorems)

    def answer(self, kind: str, k: int, offer: Finding | None) -> Finding:
        context = self._context(kind, k)
        if offer is not None and not self._is_free(kind, offer) and offer.context != context:
            offer = None
        if offer is None or offer.theorems is not None:
            finding = self.guarded(kind, k, offer)
            return finding if self._is_free(kind, finding) else replace(finding, context=context)
        if kind == "line":
            self.take_over(self.plan.lines[k], offer)
        return offer

    def _context(self, kind: str, k: int) -> Context:
        if kind == "line":
            links = (step.formula for step, _ in self.plan.lines[k].links)
            known = (*self.kept, *links)
            flawed = (tuple(f for f in known if f in some) for some in (self.fallen, self.borrowed))
            return known, *flawed
        if kind == "statement":
            return ((FALSE,) * self.is_incomplete,)
        return ((self.plan.problem.claim,),) if kind == "hypotheses" else ()

    def _is_free(self, kind: str, finding: Finding) -> bool:
        """Whether no other lines could give a search a better answer."""
        if kind != "line" or finding.theorems is None:
            return kind == "hypotheses" and finding.example is not None
        facts = {fact for theorem in finding.theorems for fact in theorem.goal.facts}
        return facts.isdisjoint(self.fallen) and facts.isdisjoint(self.borrowed)

    def _finding(self, kind: str, k: int, offer: Finding | None) -> Finding:
        if kind == "line":
            return self.line(self.plan.lines[k], offer.theorems if offer else None)
        if kind == "side":
            return self.side(self.plan.side_checks[k])
        return self.hypotheses() if kind == "hypotheses" else self.statement()

    def guarded(self, kind: str, k: int, offer: Finding | None) -> Finding:
        try:
            start = process_time()
            finding = self._finding(kind, k, offer)
            is_spoilt = self.budget.is_cut_off and had_little_of(self.seconds, start)
            is_spoilt &= finding.lasting != Lasting.FOR_GOOD
            return replace(finding, lasting=Lasting.NOT) if is_spoilt else finding
        except IllSorted as refusal:
            reason = f"Not proved: {refusal}."
        except (InputError, MemoryError):
            raise
        except OutOfTime:
            reason = "The time limit was reached."
        except Exception as error:  # a search is untrusted, and may fail in any way
            if debugging():
                raise
            reason = f"The search hit an internal error ({describe_error(error)})."
        self.is_incomplete = True
        return Finding(verdicts=(unknown(self.plan.problem, reason),))

    def hypotheses(self) -> Finding:
        """Contradictory hypotheses prove anything, so they are looked at first."""
        stated = (*self.plan.problem.assumptions, *self.plan.supposed)
        if stated in self.examples:
            return Finding(example=self.examples[stated], lasting=Lasting.FOR_GOOD)
        for model in self.plan.examples:
            budget = self.budget.share(0.3)
            with suppress(Refusal, InputError, OutOfTime):
                example = in_model(stated, model, budget, prover_within(budget))
                self.examples[stated] = example
                return Finding(example=example, lasting=Lasting.FOR_GOOD)
        found = consistency_of(Problem(self.plan.problem.claim, stated), self.budget.share(0.9))
        if isinstance(found, Example):
            self.examples[stated] = found
            return Finding(example=found, lasting=Lasting.FOR_GOOD)
        return Finding(verdicts=(found,), lasting=_lasting([found]))

    def line(self, line: Line, proof: tuple[Theorem, ...] | None = None) -> Finding:
        """Even with a proof, what must be shown finite depends on what the other lines write."""
        finding = self._line(line) if proof is None else self._adopted(line, proof)
        if line.links and (finding.theorems is None or self._leans(finding.theorems)):
            finding = self._against_ends(line) or finding
        self._note(line, finding)
        if finding.theorems is None:
            return replace(finding, lasting=_lasting(finding.verdicts))
        is_final = not self._leans(finding.theorems)
        if needs := Provisos().needs(finding.theorems):
            finding = replace(finding, finiteness=self._finiteness(needs))
            left = Provisos().left_open(needs, finding.finiteness)[0]
            is_final &= all(need in self.written for need in left)
        return replace(finding, lasting=Lasting.FOR_GOOD if is_final else Lasting.FOR_NOW)

    def take_over(self, line: Line, finding: Finding) -> None:
        """A line that was stored, or that an earlier worker reached."""
        self._note(line, finding)
        if finding.theorems is not None:
            self._adopted(line, finding.theorems)

    def _adopted(self, line: Line, theorems: tuple[Theorem, ...]) -> Finding:
        self.shared.setdefault(line, theorems)
        for condition in theorems[: None if line.source else -1]:
            self.prover.remember(condition)
        return Finding(theorems)

    def _note(self, line: Line, finding: Finding) -> None:
        self.available.add(line.formula)
        if finding.theorems is None or self._leans(finding.theorems):
            self.fallen.add(line.formula)
        facts = (fact for theorem in finding.theorems or () for fact in theorem.goal.facts)
        if line.source or any(fact in self.borrowed or fact.op == "result" for fact in facts):
            self.borrowed.add(line.formula)
        self.is_incomplete |= finding.theorems is None or _is_doubted(line)

    def _finiteness(self, needs: Needs) -> tuple[Theorem, ...]:
        before = self.finite.get(needs)
        at_hand = (self.available - self.fallen).union(self.written)
        if before is None or not all(at_hand.issuperset(t.goal.facts) for t in before):
            self.upright.run.budget = self.budget.share(0.8, _FINITE_SECONDS)
            stated = written_means([*self.plan.problem.assumptions, self.plan.problem.claim])
            self.finite[needs] = tuple(
                prove_finite(self.upright, needs, self.written, True, stated)
            )
        return self.finite[needs]

    def _against_ends(self, line: Line) -> Finding | None:
        """A broken step says nothing of the ends of its chain: they need a witness of their own."""
        problem = line.opened(self.plan.problem.assumptions)
        verdict = self._by_models(Problem(line.formula, self.plan.problem.assumptions))
        if verdict is None and not self.plan.models and problem != self.plan.problem:
            verdict = _within(_finder(problem), problem, self.budget.share(0.5, 2))
        return Finding(verdicts=(verdict,)) if verdict else None

    def _line(self, line: Line) -> Finding:
        problem = line.opened(self.plan.problem.assumptions)
        before = self.shared.get(line)
        fits = before is not None and all(
            f in self.available or f.op == "result" for t in before for f in t.goal.facts
        )
        if (line.source or _is_doubted(line)) and (verdict := self._by_models(problem)):
            return Finding(verdicts=(verdict,))
        if line.written is not None and (verdict := self._contradiction(line, problem)):
            return Finding(verdicts=(verdict,))
        if before is not None and fits and not line.source:
            for condition in before[:-1]:  # as a proof of the line would, for the lines to come
                self.prover.remember(condition)
            return Finding(before)
        if line.claim is self.plan.problem.claim and (verdict := self._by_models(problem)):
            return Finding(verdicts=(verdict,))
        glance = partial(_finder(problem), quick=True)
        is_worth_a_glance = line.written is not None and (problem.is_real or line.source)
        if is_worth_a_glance and (verdict := _within(glance, problem, self.budget.share(0.1, 2))):
            return Finding(verdicts=(verdict,))
        # Where the shared proof needed a hypothesis that is gone, a long search is seldom repaid.
        is_likely_false = before is not None and bool(self.plan.models)
        first = self.budget.share(0.3, _FIRST_TRY_SECONDS)
        theorems = self._proof(line, first, is_likely_false)
        if isinstance(theorems, str) and not first.left:  # before going on, see whether it is false
            if verdict := _within(_finder(problem), problem, self.budget.share(0.2, 1)):
                return Finding(verdicts=(verdict,))
            theorems = self._proof(line, self.budget.share(0.6), is_likely_false)
            # Little time is left, so the advice goes before another search for a counterexample.
            if isinstance(theorems, str) and (hint := self._advice(line, self.budget.share(0.6))):
                whole = Problem(line.formula, self.plan.problem.assumptions)
                verdict = unknown(whole, f"Not proved: {theorems}. {hint}")
                return Finding(verdicts=(verdict,), words=theorems)
        if isinstance(theorems, str):
            return Finding(verdicts=(self._refuted(line, problem, theorems),), words=theorems)
        if self._leans(theorems) and not line.links:  # the search takes whatever is at hand
            self.prover.run.budget = self.budget.share(0.3, 1)
            with suppress(Refusal):
                theorems = prove_line(self.upright, line, self.plan.problem, briefly=False)
        self.shared.setdefault(line, theorems)
        return Finding(theorems)

    def _proof(self, line: Line, budget: Budget, briefly: bool) -> tuple[Theorem, ...] | str:
        """The theorems, or what is missing."""
        self.prover.run.budget = budget
        try:
            return prove_line(self.prover, line, self.plan.problem, briefly)
        except Refusal as refusal:
            return str(refusal)

    def _contradiction(self, line: Line, problem: Problem) -> Verdict | None:
        """A line's own assumptions may contradict each other, or the hypotheses."""
        if not line.frame.assume or problem.claim is not line.claim:
            return None
        theorem = prove_real(problem.contradiction, self.budget.share(0.1), quick=True)
        return vacuous(problem, theorem) if theorem else None

    def _by_models(self, problem: Problem) -> Verdict | None:
        for model in self.plan.models:
            verdict = _within(partial(_try_model, model), problem, self.budget.share(0.4))
            if verdict and verdict.status != Status.UNKNOWN:
                return verdict
        return None

    def _refuted(self, line: Line, problem: Problem, missing: str) -> Verdict:
        whole = Problem(line.formula, self.plan.problem.assumptions)
        if line.links:
            return unknown(whole, f"Not proved: {missing}.")
        verdict = self._by_models(whole)
        if verdict is None:
            verdict = _within(_finder(problem), problem, self.budget.share(0.7, _SEARCH_SECONDS))
        reason = f"Not proved: {missing}."
        if verdict is None and problem.claim.is_real and not problem.is_real:
            part = Problem(problem.claim, tuple(f for f in problem.facts if f.is_real))
            if near := _within(points.find_counterexample, part, self.budget.share(0.7, 2)):
                reason += f" On the real hypotheses alone it is {near.status}: {near.reason}"
        return verdict or unknown(whole, f"{reason} {self._advice(line, self.budget)}".strip())

    def _advice(self, line: Line, budget: Budget) -> str:
        if line.written is None or line.source or line.links:
            return ""
        return advice.for_line(self.upright, line, self.plan.problem, budget)

    def statement(self) -> Finding:
        """Counterexamples to the statement itself."""
        problem = self.plan.problem
        share = 0.9 / max(len(self.plan.models), 1)
        seconds = self.budget.left * share
        found = [
            _within(partial(_try_model, m), problem, Budget(seconds)) for m in self.plan.models
        ]
        if not self.plan.models and self.is_incomplete:
            found = [_within(_finder(problem), problem, self.budget.share(0.9, _SEARCH_SECONDS))]
        return Finding(verdicts=tuple(filter(None, found)), lasting=_lasting(found))

    def side(self, check: SideCheck) -> Finding:
        if check.variable is not None:
            return _optimum(check.problem, check.variable, self.budget)
        verdict = decide(check.problem, self.budget, (), check.model)
        return Finding(verdicts=(verdict,), lasting=_lasting([verdict]))


def _lasting(found: Sequence[Verdict | None]) -> Lasting:
    is_final = all(v and v.status != Status.UNKNOWN and not v.provisos for v in found)
    return Lasting.FOR_GOOD if is_final else Lasting.FOR_NOW


class _Minimum(Protocol):
    status: str
    reason: str
    place: tuple[Term, ...] | None
    least: Term | None
    verdicts: tuple[Verdict, ...]

    @property
    def task(self) -> Minimisation: ...


_derive: Hook[[Term, Term, Sequence[Term], Budget], _Minimum] = Hook("derive_minimum")


def _optimum(problem: Problem, variable: Term, budget: Budget) -> Finding:
    minimum = _derive(problem.claim, variable, problem.assumptions, budget)
    if minimum.status != Status.PROVED or minimum.place is None or minimum.least is None:
        verdict = unknown(Problem(FALSE), minimum.reason)
        return Finding(verdicts=(verdict,), lasting=Lasting.FOR_NOW)
    found = Optimum(minimum.task.assumptions, minimum.place[0], minimum.least, minimum.verdicts)
    return found.finding(variable)


def _finder(problem: Problem) -> Callable[..., Verdict | None]:
    if analysis.is_analytic(problem):
        return analysis.find_counterexample
    return points.find_counterexample if problem.is_real else models.find_model


def _is_doubted(line: Line) -> bool:
    return any(isinstance(hint, UseResult) and hint.is_doubted for hint in line.hints)


def _try_model(model: Model, problem: Problem, budget: Budget) -> Verdict:
    try:
        return models.refute_with(problem, model, budget)
    except InputError as error:
        return unknown(problem, str(error))


def _within(
    search: Callable[[Problem, Budget], Found], problem: Problem, budget: Budget
) -> Found | None:
    try:
        return search(problem, budget)
    except (OutOfTime, IllSorted):
        return None
