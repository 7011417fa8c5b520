"""One reading of a step, as written and with its definitions written out, and its trials."""

import dataclasses
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from symbounds.budget import Budget
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Question
from symbounds.drafts.judging.agreement import FAILS
from symbounds.drafts.judging.derivatives import moves_on_a_path, second_derivatives
from symbounds.drafts.judging.gathering import Grounds
from symbounds.drafts.judging.grounds import Ground, Version
from symbounds.drafts.judging.instances import head_of
from symbounds.drafts.judging.plans import Plan
from symbounds.drafts.judging.problems import Case, has_no_finite_model, is_range
from symbounds.drafts.judging.recalling import recalled
from symbounds.drafts.linear.hilbert import with_inner_products
from symbounds.drafts.means.closed_forms import in_closed_form, is_closed_form
from symbounds.drafts.means.draws import with_draws
from symbounds.drafts.means.quotients import with_quotients
from symbounds.drafts.means.rounds import with_all_rounds
from symbounds.errors import InputError
from symbounds.kernel.binding import replace
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import ANALYTIC, Term
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.decide import decide, establish
from symbounds.search.refute.screening import screening
from symbounds.search.refute.trials import Trials, try_out
from symbounds.search.store.transcript import transcribed
from symbounds.syntax.latex.read.context import is_length

HIDDEN = re.compile(r' no\. \d+"$')  # the constant of an O(.), of which a test says nothing
# Shares of a step's time limit, for a step whose symbols no comment declares.
TRIAL, SEARCH, LONGER, REPAIR = 0.025, 0.06, 0.08, 0.16
FEW = 3  # instances, where it was never seen to fail
ENOUGH = 10  # instances, after which no failure is looked for under the rest of the context


def _with_closed_forms(budget: Budget, case: Case) -> Case | None:
    """With the suprema of inner products and quadratics worked out, if it has any."""
    version, question = case.version, case.question
    with suppress(InputError):
        if (claim := in_closed_form(version.claim, question)) is not version.claim:
            grounds = [g._replace(term=in_closed_form(g.term, question)) for g in version.grounds]
            remark = "a supremum on a ball, a half-line or the whole space at its closed form"
            question = dataclasses.replace(question, remarks=(*question.remarks, remark))
            case = Case(question, version._replace(claim=claim, grounds=grounds))
            return _without_fallbacks(case, budget)
    return None


def _without_fallbacks(case: Case, budget: Budget) -> Case:
    """A closed form stands alone where the ranges of the text meet its condition."""
    version = case.version
    ranges = [g for g in case.grounds if g.grade < Grade.POSSIBLE and is_range(g.term)]
    for part in [part for part in version.claim.walk() if is_closed_form(part)]:
        condition, value, _ = part.args
        own = [g for g in ranges if g.term.names <= condition.names]
        verdict = establish_ground(Problem(condition, tuple(g.term for g in own)), budget)
        if verdict and verdict.status == Status.PROVED:
            version = version._replace(claim=replace(version.claim, {part: value}))
            for ground in own:
                version = version.resting_on(ground.sources, ground.grade)
    return case if version is case.version else Case(case.question, version)


def _by(rewrite: Callable[[Version, Question], Version | None], case: Case) -> Case | None:
    with suppress(InputError):
        if version := rewrite(case.version, case.question):
            return Case(case.question, version)
    return None


@transcribed(lambda _: None)
def establish_ground(problem: Problem, budget: Budget) -> Verdict | None:
    """Under a name of its own, since such a proof is never reported."""
    return establish(problem, budget)


def _has_other_facts(written_out: Case, before: Case) -> bool:
    """As after "taking t = 1/n in (3)", where t is in that display and not in the step."""
    known = {ground.term for ground in before.grounds}
    return any(
        g.grade < Grade.POSSIBLE and len(g.sources) > 1 and g.term not in known
        for g in written_out.grounds
        if g.term.op != "fact" and not is_range(g.term)
    )


class Versions:
    def __init__(self, question: Question, reading: Term, budget: Budget, seconds: float) -> None:
        self.question, self.budget, self.seconds = question, budget, seconds
        self.reading = self.unfolded = reading
        finder = Grounds(question, reading, budget)
        self.plain = Case(question, finder.as_written())
        self.cases = [self.plain]  # the versions that a proof may use
        self.whole = self.plain  # and the one that a witness must meet
        self.add_abbreviations(finder)
        grades = sorted({premise.grade for premise in finder.premises if premise.defines})
        lengths = {note.args[0]: note.args[1] for _, note in question.notes if is_length(note)}
        moves = moves_on_a_path(reading)
        for grade in grades or [Grade.GIVEN] * bool(moves or second_derivatives(reading)):
            with suppress(InputError):
                version = finder.written_out(grade)
                version = version._replace(claim=replace(version.claim, lengths))
                self.whole, self.unfolded = Case(question, version), version.claim
                is_new = (
                    moves or self.whole.needed.sources
                ) and self.whole.claim is not self.cases[-1].claim
                is_new = is_new or _has_other_facts(self.whole, self.cases[-1])
                self.cases += [self.whole] if is_new and grade < Grade.POSSIBLE else []
        self.add_recalled()
        for rewritten in (
            partial(_with_closed_forms, self.share(TRIAL)),
            partial(_by, with_draws),
            partial(_by, with_all_rounds),
            partial(_by, with_inner_products),
        ):
            if solved := rewritten(self.cases[-1]):
                is_whole = self.whole is self.cases[-1]
                self.whole = solved if is_whole else rewritten(self.whole) or self.whole
                self.cases.append(solved)
        self.cases += filter(None, [_by(with_quotients, self.plain)])
        if finder.is_captured:
            raise InputError("a symbol that the draft defines depends on the index of a sum here")

    def add_abbreviations(self, finder: Grounds) -> None:
        """With the iterates left as they are: a sum telescopes only if x_{t+1} is still that."""
        sure = [p for p in finder.premises if p.defines and p.grade < Grade.POSSIBLE]
        rules = [p for p in sure if head_of(p.term.args[0]) in p.term.args[1].names]
        others = [p for p in sure if p not in rules]
        has_sum = any(part.op == "sum" for part in self.reading.walk())
        if has_sum and others and any(head_of(p.term.args[0]) in self.reading.names for p in rules):
            with suppress(InputError):
                case = Case(self.question, finder.written_out(Grade.CLAIMED, others))
                is_new = case.claim is not self.plain.claim or _has_other_facts(case, self.plain)
                self.cases += [case] * is_new

    def add_recalled(self) -> None:
        """With just the definitions that the step spells out, and with all from afar as well."""
        question, shown = self.question, recalled(self.question, self.reading)
        if not (shown or any(premise.is_distant for premise in question.premises)):
            return
        widest = shown[-1] if shown else []
        for only in (*shown, []):
            with suppress(InputError):
                finder = Grounds(question, self.reading, self.budget, True, only or widest)
                version = finder.written_out(Grade.CLAIMED, only)
                is_new = all(version.claim is not case.version.claim for case in self.cases)
                if is_new and not finder.is_captured:
                    self.cases.append(Case(question, version))

    def share(self, fraction: float) -> Budget:
        return self.budget.share(0.8, fraction * self.seconds)

    def trial(self, context: Sequence[Ground], length: float = 1) -> Trials:
        plan = Plan(self.whole, tuple(context), True)
        problem = (plan.is_faithful and plan.problem()) or self.whole.under(context)
        if not any(part.op in ANALYTIC for part in problem.claim.walk()):
            return try_out(problem, self.share(length * TRIAL), length**0.5)
        trials = try_out(problem, self.share(max(2, length) * TRIAL), length**0.5)
        if trials.passed or trials.failure or length > 1:
            return trials
        verdict = decide(problem, self.share(LONGER))
        return Trials(failure=verdict) if verdict.status in FAILS else trials

    def topped_up(self, context: Sequence[Ground], trials: Trials, wanted: int) -> Trials:
        """Longer trials, where the instances were dear and all of them passed."""
        if trials.failure or not 0 < trials.passed < wanted:
            return trials
        with screening():
            return self.trial(context, 4)

    def sources(self, context: Sequence[Ground]) -> frozenset[int]:
        return self.whole.needed.sources.union(*(g.sources for g in context if not g.is_implied))

    def restricts(self, g: Ground) -> bool:
        """An identity, or a bound with a hidden constant, rules no witness out."""
        case = self.whole
        if any(map(HIDDEN.search, g.term.names)) or has_no_finite_model(g.term):
            return False
        if not g.grade or is_range(g.term):
            return True
        ranges = [g for g in case.grounds if not g.grade and is_range(g.term)]
        plan = Plan(case, (*ranges, *case.tacit), True, g.term)
        problem = plan.problem()
        verdict = problem and establish_ground(problem, self.share(TRIAL / 5))
        return not (verdict and verdict.status == Status.PROVED)
