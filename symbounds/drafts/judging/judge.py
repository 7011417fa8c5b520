"""Decide a step in a worker, and say no more than the draft allows."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module

from symbounds.budget import Budget, OutOfTime, meter
from symbounds.drafts.context.densities import TWO_VALUES, Law, worked_out
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise, Question
from symbounds.drafts.findings import failures, suspicion
from symbounds.drafts.findings.strangers import mistyped
from symbounds.drafts.judging import conclusions, offers, orders, proving, scarce, usual
from symbounds.drafts.judging.agreement import FAILS, together
from symbounds.drafts.judging.grounds import Ground, is_at_hand
from symbounds.drafts.judging.problems import Case, is_range
from symbounds.drafts.judging.proving import Proof, Search
from symbounds.drafts.judging.rounding import after_approx, to_its_digits
from symbounds.drafts.judging.versions import ENOUGH, FEW, LONGER, SEARCH, Versions
from symbounds.drafts.linear import norms
from symbounds.drafts.outcome import Outcome
from symbounds.errors import InputError
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import ANALYTIC, OO, RELATIONS, Term, var
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search import worker
from symbounds.search.decide import CUT_SHORT, decide

_USUAL_SECONDS = 10.0


def can_be_met(problem: Problem, seconds: float) -> Outcome:
    verdict = decide(problem, Budget(seconds))
    return Outcome(verdict.status, verdict.reason, verdict.counterexample)


def judge(question: Question, seconds: float) -> Outcome:
    """A longer timeout first does just what the usual one does, so that it loses nothing."""
    budget, first, before = Budget(seconds), min(seconds, _USUAL_SECONDS), meter.shortfalls
    found = _of_readings(question, budget.share(1, first), first)
    is_final = found.status.holds or found.repair or meter.shortfalls == before
    if seconds > first and not is_final:
        worker.report(found)
        found = max(_of_readings(question, budget, seconds), found, key=_worth)
    if budget.is_cut_off and found.status == Status.UNKNOWN and CUT_SHORT not in found.reason:
        return replace(found, reason=f"{found.reason} {CUT_SHORT}")
    return found


def _worth(outcome: Outcome) -> tuple[bool, ...]:
    is_decided = outcome.status != Status.UNKNOWN
    return is_decided, bool(outcome.repair), bool(outcome.counterexample), bool(outcome.tested)


def _of_readings(question: Question, budget: Budget, seconds: float) -> Outcome:
    """The readings share the time. A status stands only if every reading has it."""
    outcomes, count = [], len(question.readings)
    for k, reading in enumerate(question.readings):
        try:
            share = budget.share(1 / (count - k))
            outcomes.append(_to_its_digits(question, reading, share, seconds / count**0.5))
        except InputError as error:
            return Outcome(Status.UNKNOWN, f"Not read: {error}.", is_read=False)
    return together(outcomes, question.doubt, question.readings)


def _to_its_digits(question: Question, reading: Term, budget: Budget, seconds: float) -> Outcome:
    """An equation with a rounded decimal fails only if it does so beyond the digits shown."""
    outcome = _outcome(Versions(question, reading, budget, seconds))
    if not outcome.counterexample or (claim := to_its_digits(reading)) is None:
        return outcome
    rounded = _outcome(Versions(question, claim, budget, seconds))
    if rounded.counterexample:
        return outcome
    tested = rounded.tested or (1 if rounded.status.holds else None)
    reason = f"It is not exact, {'but it holds' if tested else 'and may hold'} to the digits shown."
    found = Outcome(Status.UNKNOWN, reason, claim=outcome.claim, sources=rounded.sources)
    return replace(found, tested=tested, is_rounded=True)


def load(question: Question) -> None:
    """The time of a step is short, and must not go to importing the searches that it needs."""
    parts = [part for reading in question.readings for part in reading.walk()]
    if any(part.op in ANALYTIC for part in parts):
        import_module("symbounds.search.prove.analysis.strategy")
        import_module("symbounds.search.prove.analysis.guesses")


def _outcome(step: Versions) -> Outcome:
    try:
        is_declared = step.whole.is_declared and not step.question.seeks_proof
        found = orders.with_constant(step) or (is_declared and _as_declared(step))
        found = after_approx(step.whole, found or _from_the_text(step))
        if found.status.holds and step.question.readings[1:]:  # the others may not hold
            used = [g for g in step.whole.grounds if g.sources <= found.sources]
            trials = step.trial([*used, *step.whole.tacit])
            found = replace(found, tested=(not trials.failure and trials.passed) or None)
    except OutOfTime:
        found = Outcome(Status.UNKNOWN, "The time limit was reached.")
    return replace(found, claim=str(step.plain.shown))


def _as_declared(step: Versions) -> Outcome | None:
    """Where comments declare every symbol, a failure is a refutation."""
    case = step.whole
    is_drawn = step.question.follows
    context = [g for g in case.grounds if is_drawn or not g.is_earlier]
    verdict = decide(case.problem, step.budget.share(0.5 if context else 0.9))
    if verdict.status == Status.PROVED and case.needed.grade < Grade.POSSIBLE:
        proof = Search(step.cases[:-1], step.budget).run(SEARCH * step.seconds)
        return conclusions.proved(step, proof or Proof(case, [], verdict, False))
    if verdict.status == Status.VACUOUS:
        if case.has_givens or case.needed.sources:
            reason = "The assumptions contradict the step's own conditions or definitions."
            return Outcome(Status.UNKNOWN, reason)
        return Outcome(Status.VACUOUS, verdict.reason)
    if verdict.status in FAILS and context:
        second = decide(case.under(context), step.budget.share(0.4))
        if second.status == Status.VACUOUS:  # the comments override the text
            context = []
        elif second.status not in FAILS:
            return _excused(step, verdict, context, second)
        verdict = second if second.status in FAILS else verdict
    if verdict.status not in FAILS:
        has_more = case.grounds or step.cases[1:] or case is not step.plain
        return None if has_more else conclusions.left_open(step, verdict.reason)
    doubts = suspicion.excuses(case)
    if verdict.status == Status.UNDEFINED and step.question.has_root:
        doubts.append("it may mean an odd root of a negative number")
    if doubts or step.question.may_define:
        return conclusions.withheld(step, verdict, doubts)
    reason = " ".join([verdict.reason, *usual.granted(case)])
    found = Outcome(verdict.status, reason, verdict.counterexample, verdict.reason)
    worker.report(found)  # it stands if the search for a repair is cut short
    return replace(
        found, repair=failures.told(failures.mended(step, verdict)), sources=step.sources(context)
    )


def _excused(step: Versions, verdict: Verdict, context: list[Ground], second: Verdict) -> Outcome:
    """It fails under the comments alone, and the text says more."""
    if proof := Search(step.cases, step.budget).run(step.seconds / 2):
        return conclusions.proved(step, proof)
    said = [g.term for g in context]
    comments = offers.assuming(step.whole, said)
    lead = "It is proved with" if second.status == Status.PROVED else "To rely on that, add"
    found = conclusions.withheld(step, verdict, [f"the draft also says {usual.listed(said)}"])
    offer = f" {lead} {offers.quoted(comments)}." * bool(comments)
    return replace(found, reason=found.reason + offer, wants=comments)


def _from_the_text(step: Versions) -> Outcome:
    search = Search(step.cases, step.budget)
    if proof := search.run(SEARCH * step.seconds, LONGER * step.seconds):
        if proving.is_contradicted(proof, step.budget):
            return conclusions.left_open(
                step, "What the text says of its symbols is contradictory."
            )
        return conclusions.proved(step, proof)
    if step.question.seeks_proof:
        return conclusions.left_open(step, "")
    found = _by_its_law(step) or _in_some_norms(step) or _without_proof(step, search)
    if not (found.tested or found.repair):
        found = _with_all_that_is_near(step, found)
    return (found.tested and not found.counterexample and _with_parameters(step)) or found


def _with_all_that_is_near(step: Versions, found: Outcome) -> Outcome:
    """A step may combine the last few facts, though none of them has its terms."""
    question, claim = step.question, step.reading
    used = frozenset().union(*(ground.sources for ground in step.whole.grounds))
    near = [premise for premise in question.premises if is_at_hand(premise)]
    if question.takes_all_near or claim.op not in RELATIONS or used >= {p.source for p in near}:
        return found
    said = (p.term.names for p in question.premises if p.defines or p.source in used or p in near)
    if not claim.args[0].names ^ claim.args[1].names <= frozenset().union(*said):
        return found
    question = replace(question, takes_all_near=True)
    with suppress(InputError):
        wider = Versions(question, claim, step.budget, step.seconds)
        known = {ground.term for ground in step.whole.grounds}
        if new := [ground for ground in wider.whole.grounds if ground.term not in known]:
            again = _from_the_text(wider)
            cited = {premise.source for premise in near if premise.is_quotable}
            is_of_the_prose = not all(ground.is_earlier for ground in new)  # a witness must meet it
            is_cleared = is_of_the_prose and (again.tested or not again.counterexample)
            is_cleared = is_cleared or (bool(again.tested) and any(g.sources & cited for g in new))
            is_better = is_cleared if found.slip else (again.tested or 0) >= ENOUGH
            return again if again.status.holds or is_better else found
    return found


def _without_proof(step: Versions, search: Search, narrows: bool = True) -> Outcome:
    passed, plan = search.tested or (0, None)
    if plan and passed >= ENOUGH:
        return conclusions.tested(step, plan.case, passed, plan.grounds)
    case = step.whole
    context = [*filter(step.restricts, case.grounds), *case.tacit]
    trials = step.trial(context)
    if scarce.is_scarce(trials) and passed < FEW:
        if found := _with_two_values(step):
            return found
        trials = scarce.at_length(step, context)
    if trials.failure:
        if found := _with_parameters(step):
            return found
        found = failures.failed(step, trials.failure, context)
        if not (found.repair or found.tested):
            found = mistyped(step, trials.failure, context) or found
        found = found if found.slip else _with_fixed_letters(step, found)
        return scarce.in_special_cases(step, context, found)
    if found := scarce.if_uncertified(step, context, trials):
        return found
    unsure = [g.term for g in context if g.grade == Grade.POSSIBLE]
    if trials.passed >= max(passed, FEW) and not unsure:
        return conclusions.tested(step, case, trials.passed, context)
    if plan and (passed >= FEW or not plan.case.claim.free):
        return conclusions.tested(step, plan.case, passed, plan.grounds)
    if scarce.is_scarce(trials) and (found := scarce.under_less(step, context)):
        return found
    if trials.passed:
        is_special = any(is_range(term) and term.op == "eq" for term in unsure)
        if trials.passed >= ENOUGH and not is_special:
            found = conclusions.tested(step, case, trials.passed, context)
        else:
            found = conclusions.left_open(step, "" if unsure else "No proof was found.")
        return conclusions.unsure(step, found, context) if unsure else found
    if narrows and (found := _within_reach(step, context)):
        return found
    cause = f" It could not be tested: {trials.obstacle[:200]}." if trials.obstacle else ""
    return conclusions.left_open(step, f"No proof was found.{cause}")


def _within_reach(step: Versions, context: list[Ground]) -> Outcome | None:
    """A pass or a finding, under as much of the context as an instance was found for."""
    if (question := scarce.within_reach(step, context)) is None:
        return None
    inner = Versions(question, step.reading, step.budget, step.seconds)
    found = _without_proof(inner, Search([], step.budget), narrows=False)
    return found if found.slip or found.tested else None


def _by_its_law(step: Versions) -> Outcome | None:
    """Where one variable is all that is random, and the text names its law."""
    for law in step.question.laws:
        if found := _under(law, step):
            return replace(found, sources=found.sources | {law.source})
    return None


def _in_some_norms(step: Versions) -> Outcome | None:
    """A step in any norm is tested in Euclid's, in a larger one and in a smaller one."""
    question, found = step.question, None
    said = [premise.term for premise in question.premises]
    for chosen in norms.examples(step.reading, said):
        named = partial(norms.with_orders, orders=chosen)
        premises = (
            p._replace(term=named(p.term), guards=tuple(map(named, p.guards)))
            for p in question.premises
        )
        with suppress(InputError):
            plain = replace(question, premises=tuple(premises))
            inner = Versions(plain, named(step.reading), step.budget, step.seconds)
            found = replace(_without_proof(inner, Search([], step.budget)), wants=(), repair=None)
        if not (found and (found.tested or found.counterexample)):
            return None
        if not found.tested:
            order = next(iter(chosen.values()))  # few would call the largest entry just "a norm"
            if order is OO or not norms.is_of_any_norm(step.reading, said):
                return None
            lead = f"Take the {order}-norm. "
            return replace(found, reason=lead + found.reason, slip=found.slip and lead + found.slip)
    return found


def _with_two_values(step: Versions) -> Outcome | None:
    """No model is drawn for a mean along an integral or a derivative, so it is written out."""
    case, random = step.whole, _plainly_random(step.whole)
    said = [*case.problem.assumptions, *(ground.term for ground in case.grounds)]
    is_analytic = any(part.op in ANALYTIC for part in case.claim.walk())
    if not is_analytic or len(random) != 1 or step.question.laws:
        return None
    [name] = random
    values = var(f"{name}_1"), var(f"{name}_2")
    if any(name in term.names for term in said) or any(v.value in case.names for v in values):
        return None
    found = _under(Law(name, TWO_VALUES, values, 0, ""), step)
    if not (found and found.slip):
        return found
    lead = f"Let {name} be {values[0]} with probability 1/3, and otherwise {values[1]}."
    return replace(found, reason=f"{lead} {found.reason}", slip=f"{lead} {found.slip}", repair=None)


def _plainly_random(case: Case) -> set[str]:
    return {n for n in case.random if n[0].isupper() or case.is_random(n) or n[0] == '"'}


def _under(law: Law, step: Versions) -> Outcome | None:
    """A finding or a pass, with the means worked out by that law."""
    question, random = step.question, _plainly_random(step.whole)
    with suppress(InputError):
        if (claim := worked_out(step.unfolded, law, random)) is None:
            return None
        premises = [p for p in question.premises if random.isdisjoint(p.term.names)]
        premises += [Premise(law.source, need, Grade.GIVEN) for need in law.needs]
        plain = replace(
            question,
            premises=tuple(premises),
            doubts=tuple(doubt for doubt in question.doubts if doubt != law.doubt),
            laws=(),
            is_link=True,
        )
        inner = Versions(plain, claim, step.budget, step.seconds)
        found = _without_proof(inner, Search([], step.budget))
        if found.slip or found.tested:
            return replace(found, sources=found.sources | step.whole.needed.sources, wants=())
    return None


def _with_parameters(step: Versions) -> Outcome | None:
    """A proof in which the letters that are constants by custom are not taken for random."""
    names, source = step.question.parameters or (frozenset(), 0)
    fixed = frozenset(n for n in step.whole.guessed_random if step.whole.stem(n) in names)
    if step.question.fixed or not fixed:
        return None
    question = replace(step.question, fixed=fixed, seeks_proof=True)
    with suppress(InputError):  # one of them stands alone under an expectation
        found = _from_the_text(Versions(question, step.reading, step.budget, step.seconds / 2))
        if found.status.holds:
            return replace(found, status=Status.CONDITIONAL, sources=found.sources | {source})
    return None


def _with_fixed_letters(step: Versions, found: Outcome) -> Outcome:
    """Small letters were taken for random, which is safe in a proof. They are mostly not."""
    small = suspicion.small_random(step.whole)
    small = [name for name in small if name.partition("_")[0] not in step.question.averaged]
    others = step.whole.random.difference(small)
    is_shown = any(n[0].isupper() or "hat" in n or step.whole.is_random(n) for n in others)
    is_shown = is_shown or bool(suspicion.evident(step.whole))
    if step.question.fixed or not (small and is_shown):
        return found
    question = replace(step.question, fixed=frozenset(small))
    try:
        fixed = _from_the_text(Versions(question, step.reading, step.budget, step.seconds / 2))
    except InputError:  # one of them stands alone under an expectation
        return found
    if fixed.slip:
        return replace(fixed, unsaid=(*fixed.unsaid, f"{usual.listed(small)} not random"))
    if not fixed.status.holds:
        return found
    comment = usual.declaring(step.whole, "real", small)
    reason = f"{found.reason} It is proved with '{comment}'."
    return replace(found, reason=reason, wants=(comment,))
