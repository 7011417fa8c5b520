"""Decide a step in a worker, and say no more than the draft allows."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from symbounds.budget import Budget, OutOfTime
from symbounds.drafts import constants, proving, suspicion, usual
from symbounds.drafts.agreement import FAILS, together
from symbounds.drafts.densities import worked_out
from symbounds.drafts.derivatives import second_derivatives
from symbounds.drafts.facts import Grade
from symbounds.drafts.grounds import Ground, Grounds
from symbounds.drafts.outcome import Outcome
from symbounds.drafts.problems import Case, has_no_finite_model, is_range
from symbounds.drafts.proving import Plan, Proof, Search
from symbounds.drafts.question import Premise, Question
from symbounds.drafts.rounding import after_approx, to_its_digits
from symbounds.drafts.slips import Mending, Neighbours, mend
from symbounds.errors import InputError, Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import ANALYTIC, RELATIONS, Term, conjuncts
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search import worker
from symbounds.search.decide import decide, establish
from symbounds.search.refute.trials import Trials, try_out

_HIDDEN = re.compile(r' no\. \d+"$')  # the constant of an O(.), of which a test says nothing
# Shares of a step's time limit, for a step whose symbols no comment declares.
_TRIAL, _SEARCH, _LONGER, _REPAIR = 0.025, 0.06, 0.08, 0.08
_FEW = 3  # where it was never seen to fail
_BARE = 5  # a claim of this size, such as n > 0, says no more than the signs that we guess
_ENOUGH = 10  # instances, after which no failure is looked for under the rest of the context


def can_be_met(problem: Problem, seconds: float) -> Outcome:
    verdict = decide(problem, Budget(seconds))
    return Outcome(verdict.status, verdict.reason, verdict.counterexample)


def judge(question: Question, seconds: float) -> Outcome:
    """The readings share the time. A status stands only if every reading has it."""
    _load(question)
    budget, count = Budget(seconds), len(question.readings)
    outcomes = []
    for k, reading in enumerate(question.readings):
        try:
            share = budget.share(1 / (count - k))
            outcomes.append(_to_its_digits(question, reading, share, seconds / count**0.5))
        except InputError as error:
            return Outcome(Status.UNKNOWN, f"Not read: {error}.", is_read=False)
    return together(outcomes, question.doubt)


def _to_its_digits(question: Question, reading: Term, budget: Budget, seconds: float) -> Outcome:
    """An equation with a rounded decimal fails only if it does so beyond the digits shown."""
    outcome = _Judge(question, reading, budget, seconds).outcome()
    if not outcome.counterexample or (claim := to_its_digits(reading)) is None:
        return outcome
    rounded = _Judge(question, claim, budget, seconds).outcome()
    if rounded.counterexample:
        return outcome
    tested = rounded.tested or (1 if rounded.status.holds else None)
    reason = f"It is not exact, {'but it holds' if tested else 'and may hold'} to the digits shown."
    found = Outcome(Status.UNKNOWN, reason, claim=outcome.claim, sources=rounded.sources)
    return replace(found, tested=tested, is_rounded=True)


def _load(question: Question) -> None:
    """The time of a step is short, and must not go to importing the searches that it needs."""
    parts = [part for reading in question.readings for part in reading.walk()]
    if any(part.op in ANALYTIC for part in parts):
        import_module("symbounds.search.prove.analysis.strategy")
        import_module("symbounds.search.prove.analysis.guesses")


def _unsaid(case: Case, grounds: Sequence[Ground]) -> list[str]:
    """A condition with several cases is named by the term that needs it."""
    needs = {}
    with suppress(Refusal):
        needs = {c.formula: c.term for c in conditions(case.claim) if c.formula.op not in RELATIONS}
    terms = (ground.term for ground in grounds if not ground.sources)
    return list(dict.fromkeys(f"{needs[t]} is defined" if t in needs else str(t) for t in terms))


class _Judge:
    def __init__(self, question: Question, reading: Term, budget: Budget, seconds: float) -> None:
        self.question, self.budget, self.seconds = question, budget, seconds
        self.reading = self.unfolded = reading
        grounds = Grounds(question, reading, budget)
        self.plain = Case(question, grounds.as_written())
        self.cases = [self.plain]  # the versions that a proof may use
        self.whole = self.plain  # and the one that a witness must meet
        grades = sorted({premise.grade for premise in grounds.premises if premise.defines})
        for grade in grades or [Grade.GIVEN] * bool(second_derivatives(reading)):
            with suppress(InputError):
                version = grounds.written_out(grade)
                self.whole, self.unfolded = Case(question, version), version.claim
                is_new = self.whole.needed.sources and self.whole.claim is not self.cases[-1].claim
                self.cases += [self.whole] if is_new and grade < Grade.POSSIBLE else []
        if any(premise.is_distant for premise in question.premises):
            with suppress(InputError):
                far = Case(
                    question, Grounds(question, reading, budget, True).written_out(Grade.CLAIMED)
                )
                self.cases += [far] * all(far.claim is not case.claim for case in self.cases)
        if grounds.is_captured:
            raise InputError("a symbol that the draft defines depends on the index of a sum here")

    def share(self, fraction: float) -> Budget:
        return self.budget.share(0.8, fraction * self.seconds)

    def outcome(self) -> Outcome:
        try:
            found = self.with_constant() or (self.whole.is_declared and self.as_declared())
            found = after_approx(self.whole, found or self.from_the_text())
        except OutOfTime:
            found = Outcome(Status.UNKNOWN, "The time limit was reached.")
        return replace(found, claim=str(self.plain.shown))

    def with_constant(self) -> Outcome | None:
        """Samples could say nothing of a hidden constant."""
        found = [constants.with_constants(case.claim) for case in self.cases]
        if not found[0]:
            return None
        for case, (claim, names) in ((c, f) for c, f in zip(self.cases, found, strict=True) if f):
            case.claim = claim
            case.remarks.append(f"{constants.LARGE} for the hidden constant")
            case.opaque = tuple(name for name in case.opaque if name not in names)
        proof = Search(self.cases, self.budget).run(_SEARCH * self.seconds)
        return self.proved(proof) if proof else self.open("No constant was shown to be enough.")

    def as_declared(self) -> Outcome | None:
        """Where comments declare every symbol, a failure is a refutation."""
        case = self.whole
        is_drawn = self.question.follows
        grounds = [g for g in case.grounds if is_drawn or not g.is_earlier]
        verdict = decide(case.problem, self.budget.share(0.5 if grounds else 0.9))
        if verdict.status == Status.PROVED and case.needed.grade < Grade.POSSIBLE:
            proof = Search(self.cases[:-1], self.budget).run(_SEARCH * self.seconds)
            return self.proved(proof or Proof(case, [], verdict, False))
        if verdict.status == Status.VACUOUS:
            if case.has_givens or case.needed.sources:
                reason = "The assumptions contradict the step's own conditions or definitions."
                return Outcome(Status.UNKNOWN, reason)
            return Outcome(Status.VACUOUS, verdict.reason)
        if verdict.status in FAILS and grounds:
            second = decide(case.under(grounds), self.budget.share(0.4))
            if second.status == Status.VACUOUS:  # the comments override the text
                grounds = []
            elif second.status not in FAILS:
                return self.excused(verdict, grounds, second)
            verdict = second if second.status in FAILS else verdict
        if verdict.status not in FAILS:
            return None if case.grounds or self.cases[1:] else self.open(verdict.reason)
        doubts = suspicion.excuses(case)
        if verdict.status == Status.UNDEFINED and self.question.has_root:
            doubts.append("it may mean an odd root of a negative number")
        if doubts or self.question.may_define:
            return self.withheld(verdict, doubts)
        reason = " ".join([verdict.reason, *usual.granted(case)])
        found = Outcome(verdict.status, reason, verdict.counterexample, verdict.reason)
        worker.report(found)  # it stands if the search for a repair is cut short
        return replace(found, repair=_told(self.mending(verdict)), sources=self.sources(grounds))

    def excused(self, verdict: Verdict, grounds: list[Ground], second: Verdict) -> Outcome:
        """It fails under the comments alone, and the text says more."""
        if proof := Search(self.cases, self.budget).run(self.seconds / 2):
            return self.proved(proof)
        said = [ground.term for ground in grounds]
        comment = usual.assuming(self.whole, said)
        lead = "It is proved with" if second.status == Status.PROVED else "To rely on that, add"
        found = self.withheld(verdict, [f"the draft also says {usual.listed(said)}"])
        return replace(found, reason=f"{found.reason} {lead} '{comment}'.", wants=(comment,))

    def from_the_text(self) -> Outcome:
        search = Search(self.cases, self.budget)
        if proof := search.run(_SEARCH * self.seconds, _LONGER * self.seconds):
            if proving.is_contradicted(proof, self.budget):
                return self.open("What the text says of its symbols is contradictory.")
            return self.proved(proof)
        return self.by_its_law() or self.without_proof(search)

    def without_proof(self, search: Search) -> Outcome:
        passed, plan = search.tested or (0, None)
        if plan and passed >= _ENOUGH:
            return self.tested(plan.case, passed, plan.grounds)
        case = self.whole
        grounds = [*filter(self.restricts, case.grounds), *case.tacit]
        trials = self.trial(grounds)
        if trials.failure:
            found = self.failed(trials.failure, grounds)
            return found if found.slip else self.with_fixed_letters(found)
        unsure = [ground.term for ground in grounds if ground.grade == Grade.POSSIBLE]
        is_special = any(is_range(term) and term.op == "eq" for term in unsure)
        if trials.passed and unsure and not plan:
            is_tested = trials.passed >= _ENOUGH and not is_special
            found = self.tested(case, trials.passed, grounds) if is_tested else self.open("")
            return self.unsure(found, grounds)
        if trials.passed >= _ENOUGH and not unsure:
            return self.tested(case, trials.passed, grounds)
        if plan and (passed >= _FEW or not plan.case.claim.free):
            return self.tested(plan.case, passed, plan.grounds)
        cause = f" It could not be tested: {trials.obstacle[:200]}." if trials.obstacle else ""
        return self.open(f"No proof was found.{cause}")

    def unsure(self, found: Outcome, grounds: list[Ground]) -> Outcome:
        """It held under facts that may not be meant here. A comment could say that they are."""
        proof = proving.prove_from(self.whole, grounds, self.budget, _SEARCH * self.seconds)
        used = proof.grounds if proof else grounds
        said = [g.term for g in used if g.grade == Grade.POSSIBLE or (proof and not g.sources)]
        wants = usual.wants(self.whole, said) if proof else ()
        reason = f"It may rest on {usual.listed(said)}, which may not be meant here." * bool(said)
        reason += f" It is proved with '{usual.joined(wants)}'." * bool(wants)
        return replace(found, reason=f"{found.reason} {reason}".strip(), wants=wants)

    def by_its_law(self) -> Outcome | None:
        """Where one variable is all that is random, and the text names its law."""
        question, case = self.question, self.whole
        random = {n for n in case.random if n[0].isupper() or case.is_random(n) or n[0] == '"'}
        for law in question.laws:
            with suppress(InputError):
                if (claim := worked_out(self.unfolded, law, random)) is None:
                    continue
                premises = [p for p in question.premises if random.isdisjoint(p.term.names)]
                premises += [Premise(law.source, need, Grade.GIVEN) for need in law.needs]
                plain = replace(
                    question,
                    premises=tuple(premises),
                    doubts=tuple(doubt for doubt in question.doubts if doubt != law.doubt),
                    laws=(),
                    is_link=True,
                )
                inner = _Judge(plain, claim, self.budget, self.seconds)
                found = inner.without_proof(Search([], self.budget))
                if found.slip or found.tested:
                    sources = found.sources | case.needed.sources | {law.source}
                    return replace(found, sources=sources, wants=())
        return None

    def with_fixed_letters(self, found: Outcome) -> Outcome:
        """Small letters were taken for random, which is safe in a proof. They are mostly not."""
        small = suspicion.small_random(self.whole)
        small = [name for name in small if name.partition("_")[0] not in self.question.averaged]
        others = self.whole.random.difference(small)
        is_shown = any(n[0].isupper() or "hat" in n or self.whole.is_random(n) for n in others)
        if self.question.fixed or not (small and is_shown):
            return found
        question = replace(self.question, fixed=frozenset(small))
        try:
            fixed = _Judge(question, self.reading, self.budget, self.seconds / 2).from_the_text()
        except InputError:  # one of them stands alone under an expectation
            return found
        if fixed.slip:
            return replace(fixed, unsaid=(*fixed.unsaid, f"{usual.listed(small)} not random"))
        if not fixed.status.holds:
            return found
        comment = usual.declaring(self.whole, "real", small)
        reason = f"{found.reason} It is proved with '{comment}'."
        return replace(found, reason=reason, wants=(comment,))

    def restricts(self, ground: Ground) -> bool:
        """An identity, or a bound with a hidden constant, rules no witness out."""
        case = self.whole
        if any(map(_HIDDEN.search, ground.term.names)) or has_no_finite_model(ground.term):
            return False
        if not ground.grade or is_range(ground.term):
            return True
        ranges = [g for g in case.grounds if not g.grade and is_range(g.term)]
        plan = Plan(case, (*ranges, *case.tacit), True, ground.term)
        problem = plan.problem()
        verdict = problem and establish(problem, self.share(_TRIAL / 5))
        return not (verdict and verdict.status == Status.PROVED)

    def trial(self, grounds: Sequence[Ground]) -> Trials:
        plan = Plan(self.whole, tuple(grounds), True)
        problem = (plan.is_faithful and plan.problem()) or self.whole.under(grounds)
        if not any(part.op in ANALYTIC for part in problem.claim.walk()):
            return try_out(problem, self.share(_TRIAL))
        trials = try_out(problem, self.share(2 * _TRIAL))
        if trials.passed or trials.failure:
            return trials
        verdict = decide(problem, self.share(_LONGER))
        return Trials(failure=verdict) if verdict.status in FAILS else trials

    def sources(self, grounds: Sequence[Ground]) -> frozenset[int]:
        return self.whole.needed.sources.union(*(g.sources for g in grounds if not g.is_implied))

    def proved(self, proof: Proof) -> Outcome:
        case = proof.case
        if not case.proof_counts:
            reason = "It holds for a finite set, but a supremum need not be finite or attained."
            return Outcome(Status.UNKNOWN, reason)
        unsaid = _unsaid(case, proof.grounds)
        unsaid += [str(case.needed.term)] * bool(case.needed.term.args)
        unsaid += [f"{term} is defined" for term in proof.hidden]
        if unsaid:
            return self.provided_that(proof, unsaid)
        if reason_given := proving.false_reason(proof, self.budget):
            return self.open(f"It rests on {reason_given}, which fails in the ranges of the text.")
        is_sure = not any(ground.grade for ground in proof.used)
        return Outcome(
            Status.PROVED if is_sure else Status.CONDITIONAL,
            " ".join([proof.verdict.reason, *usual.granted(case)]),
            provided=proof.verdict.provided,
            sources=frozenset().union(*(ground.sources for ground in proof.used)),
        )

    def provided_that(self, proof: Proof, unsaid: list[str]) -> Outcome:
        """It has a proof, but only under a condition that the draft does not give."""
        case = proof.case
        wanted = [g.term for g in proof.grounds if not g.sources] + conjuncts(case.needed.term)
        wants = () if proof.hidden else usual.wants(case, wanted)
        reason = f"It is proved given {usual.listed(unsaid)}, which the draft does not say."
        reason += f" Add '{usual.joined(wants)}'." if wants else ""
        plan = Plan(case, tuple(proof.grounds), proof.is_outline)
        trials = try_out(plan.problem() or case.under(proof.grounds), self.share(_TRIAL))
        return Outcome(
            Status.UNKNOWN,
            reason,
            sources=frozenset().union(*(ground.sources for ground in proof.used)),
            unsaid=tuple(unsaid),
            tested=(not trials.failure and trials.passed) or None,
            wants=wants,
        )

    def open(self, reason: str) -> Outcome:
        if opaque := self.whole.opaque:
            terms = usual.listed(opaque)
            reason = f"It needs a fact about {terms}, which we cannot look inside. {reason}"
        return Outcome(Status.UNKNOWN, reason)

    def tested(self, case: Case, passed: int, grounds: Sequence[Ground]) -> Outcome:
        if any(_HIDDEN.search(name) for name in case.opaque):
            return self.open("")
        return Outcome(
            Status.UNKNOWN,
            f"It held on {passed} random instances of its context, which is no proof.",
            tested=passed,
            sources=case.needed.sources.union(*(g.sources for g in grounds if not g.is_implied)),
            unsaid=tuple(_unsaid(case, grounds)),
        )

    def withheld(self, failure: Verdict, doubts: Sequence[str]) -> Outcome:
        case = self.whole
        if case.opaque:
            return self.open("")
        sentences = [failure.reason, *usual.missing(case)]
        sentences += [f"That may be no error: {'; '.join(doubts[:3])}."] if doubts else []
        return Outcome(Status.UNKNOWN, " ".join(sentences), failure.counterexample)

    def failed(self, failure: Verdict, grounds: list[Ground]) -> Outcome:
        """It fails in its context. Authors leave signs unsaid, so the usual ones are tried."""
        case = self.whole
        doubts = suspicion.excuses(case)
        is_in_full = suspicion.is_stated_in_full(case)
        guesses: list[Ground] = []
        for rung, more in enumerate(usual.rungs(case, failure)):
            if rung >= usual.USUAL_RUNGS and not case.claim.is_real and is_in_full:
                break
            if all(ground in guesses for ground in more):
                continue
            trials = self.trial([*grounds, *more])
            if not trials.failure:
                if not trials.passed:
                    continue
                return self.holds_with(failure, grounds, more, trials, rung)
            if rung < usual.USUAL_RUNGS:
                failure, guesses = trials.failure, more
            elif doubts:
                break
        if failure.status != Status.REFUTED:
            return self.withheld(failure, doubts)
        mending = Mending()
        is_finding = suspicion.never_holds(case, guesses, self.share(_TRIAL))
        is_claim = case.claim.op in RELATIONS and not suspicion.may_define(case)
        if doubts and is_claim and suspicion.may_be_algebra(case, doubts):
            mending = self.mending(failure)
            mending = mending if mending.is_decisive else Mending()
        elif is_claim and not doubts:
            is_finding = is_finding or suspicion.is_self_contained(case, self.plain)
            if is_finding or suspicion.is_worth_mending(case):
                mending = self.mending(failure)
        if not (is_finding or mending.is_slip):
            return self.withheld(failure, [*doubts, *self.question.descriptions])
        reason = " ".join([failure.reason, *usual.missing(case)])
        found = Outcome(Status.UNKNOWN, reason, failure.counterexample, failure.reason)
        unsaid = tuple(
            _unsaid(
                case, [g for g in guesses if is_range(g.term) and not g.term.names <= case.ranged]
            )
        )
        return replace(found, repair=_told(mending), sources=self.sources(grounds), unsaid=unsaid)

    def holds_with(
        self,
        failure: Verdict,
        grounds: list[Ground],
        guesses: list[Ground],
        trials: Trials,
        rung: int,
    ) -> Outcome:
        """It fails as written, and not in the ranges that we guessed."""
        case = self.whole
        found = self.withheld(failure, [])
        is_sure = all(ground.grade < Grade.POSSIBLE for ground in grounds)
        if (
            rung < usual.USUAL_RUNGS
            and is_sure
            and case.claim.size > _BARE
            and trials.passed >= _ENOUGH
        ):
            tested = self.tested(case, trials.passed, [*grounds, *guesses])
            reason = f"{found.reason} With the usual signs it held on {trials.passed} instances."
            found = replace(tested, reason=reason, counterexample=found.counterexample)
        worker.report(found)
        usable = [g for g in (*grounds, *guesses) if g.grade < Grade.POSSIBLE]
        proof = proving.prove_from(case, usable, self.budget, _SEARCH * self.seconds)
        wanted = [g.term for g in proof.grounds if not g.sources] if proof else []
        if not wanted:
            return found
        comment = usual.assuming(case, wanted)
        parts = ["that"] * bool(case.guessed_random) + [f"'{comment}'"]
        wants = usual.wants(case, wanted)
        reason = f"{found.reason} It is proved with {' and '.join(parts)}."
        return replace(found, reason=reason, wants=wants)

    def mending(self, failure: Verdict) -> Mending:
        if failure.status == Status.REFUTED and failure.problem.claim.op in RELATIONS:
            with suppress(OutOfTime, InputError):
                ranges = list(filter(is_range, failure.problem.assumptions))
                links = [
                    self.link(link, ranges) if link else None for link in self.question.neighbours
                ]
                return mend(failure, self.plain.claim, Neighbours(*links), self.share(_REPAIR))
        return Mending()

    def link(self, reading: Term, ranges: list[Term]) -> Problem:
        """A neighbour in the chain, in the ranges where this step fails."""
        case = _Judge(self.question, reading, self.budget, self.seconds).whole
        problem = case.under([*(g for g in case.grounds if not g.is_earlier), *case.tacit])
        shared = [term for term in ranges if term.free <= case.claim.free]
        return Problem(problem.claim, (*problem.assumptions, *shared))


def _told(mending: Mending) -> str | None:
    return mending.repair and f"{mending.repair.kind}: {mending.repair.term} is proved"
