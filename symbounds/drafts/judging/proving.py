"""Look for a proof of a step from as few of its grounds as will do."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from symbounds.budget import Budget, OutOfTime, meter
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.instances import atoms
from symbounds.drafts.judging.peeling import OF_LAWS, peeled
from symbounds.drafts.judging.plans import Outline, Plan, plans_for
from symbounds.drafts.judging.problems import Case, has_chance
from symbounds.drafts.linear.norms import oriented
from symbounds.errors import InputError, Refusal
from symbounds.kernel.binding import canonical
from symbounds.kernel.core import settles
from symbounds.kernel.defined import Condition, conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import ONE, Term, all_of
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.decide import establish
from symbounds.search.refute.trials import screen
from symbounds.search.refute.trials.record import UNCERTIFIED
from symbounds.search.refute.trials.revisit import truth_at

_SOME = 3  # instances, after which a plan is tried at once
_LEAST, _TRIAL, _CONDITIONS, _MOST_LEAN = 0.05, 0.06, 0.15, 1.0  # seconds


class Proof(NamedTuple):
    case: Case
    grounds: list[Ground]
    verdict: Verdict
    is_outline: bool  # sums, means and function values were taken for numbers

    @property
    def used(self) -> list[Ground]:
        known = {canonical(term): ground for term, ground in self.case.implied.items()}
        implied = (known.get(canonical(need.formula)) for need in self.skipped)
        return [self.case.needed, *self.grounds, *filter(None, implied)]

    @property
    def skipped(self) -> list[Condition]:
        """What an outline has not shown: that the terms it did not look into are defined."""
        outline = Outline(self.case.under(self.grounds), self.case.is_flat)
        outline.of(self.case.claim)
        parts = [
            p
            for p in self.case.claim.walk()
            if self.is_outline
            and not outline.names.keys().isdisjoint(map(canonical, (p, oriented(p))))
        ]
        with suppress(Refusal):
            needs = [c for part in parts for c in conditions(part)]
            return [c for c in needs if c.term.op not in ("index", "sum", "product")]
        return [Condition(part, part) for part in parts]

    @property
    def hidden(self) -> list[Term]:
        """Those of them that no other formula of the draft has either."""
        known = {*map(canonical, (*self.case.implied, *self.case.problem.assumptions))}
        return list(
            dict.fromkeys(c.term for c in self.skipped if canonical(c.formula) not in known)
        )


class Search:
    """Each plan is tested first, so that no time goes to a proof that cannot exist."""

    def __init__(self, cases: Sequence[Case], budget: Budget) -> None:
        self.cases, self.budget = cases, budget
        self.tested: tuple[int, Plan] | None = None  # the leanest plan that held, and how often
        self.unfinished: list[Plan] = []  # those whose search ran out of work

    def run(self, seconds: float, more: float = 0) -> Proof | None:
        """If no plan had a proof, ``more`` seconds go to the smallest that was cut short."""
        search, seen = self.budget.share(0.6, seconds), set()
        has_passed, failures, untested = False, list[Verdict](), list[Plan]()
        for plan in plans_for(self.cases) if self.cases else ():
            problem = plan.problem()
            if problem is None or problem in seen or search.left < _LEAST / 5:
                continue
            seen.add(problem)
            if any(_still_fails(problem, failure, search) for failure in failures):
                continue
            trials = screen(problem, search.share(0.4, _TRIAL), 0.3)
            failures += [trials.failure] if trials.failure else []
            if trials.failure or trials.obstacle == UNCERTIFIED:
                if self.tested and not plan.is_outline and plan.case is self.tested[1].case:
                    self.tested = None  # the instances that passed were too few to show it
                continue
            if trials.passed:
                self.tested, has_passed = self.tested or (trials.passed, plan), True
            is_quick = plan.is_outline or (plan.case.is_in_numbers and trials.passed)
            if trials.passed < _SOME and not is_quick:  # a later plan may be surer
                untested.append(plan)
            elif proof := self.whole_or_in_part(plan, search, 0.5 if trials.passed else 0.3):
                return proof
        for plan in untested[:1] + untested[1:][-1:]:
            if proof := self.whole_or_in_part(plan, search, 0.5):
                return proof
        if not more:
            return None
        proof = self.tested and self.in_part(self.tested[1], self.budget.share(0.4, more / 2))
        promising = min(self.unfinished, key=_size, default=None) if has_passed else None
        if promising and promising.case.question.seeks_proof and not promising.has_earlier:
            return proof  # this long search has failed already, before its proof was read
        return proof or (promising and self.attempt(promising, self.budget.share(0.6, more)))

    def whole_or_in_part(self, plan: Plan, search: Budget, share: float) -> Proof | None:
        proof = None if plan.is_outline else self.in_part(plan, search.share(0.35))
        before, had_time = meter.shortfalls, search.left > _LEAST
        proof = proof or self.attempt(plan, search.share(share))
        self.unfinished += [plan] * (had_time and meter.shortfalls != before)
        return proof

    def in_part(self, plan: Plan, budget: Budget) -> Proof | None:
        said = [ground.term for ground in plan.grounds if not ground.is_implied and ground.sources]
        for claim in peeled(plan.case.claim, said) if plan.case.proof_counts else ():
            case = copy(plan.case)
            case.claim = claim
            is_pointwise = not has_chance(claim.args[0] if claim.op == "and" else claim)
            grounds = (g for g in plan.grounds if not (is_pointwise and g.term.value in OF_LAWS))
            part = Plan(case, tuple(grounds), False)
            problem = part.problem()
            if not problem or screen(problem, budget.share(0.2, _TRIAL), 0.2).failure:
                continue
            if proof := self.attempt(part, budget.share(0.7)):
                return proof
        return None

    def attempt(self, plan: Plan, budget: Budget) -> Proof | None:
        before = budget.left
        verdict = _verdict(plan, budget)
        each = 2 * (before - budget.left) + _LEAST
        proof = _as_proof(plan, verdict)
        if verdict and verdict.status == Status.UNKNOWN:
            proof = _with_an_example(plan, self.budget.share(0.5, _MOST_LEAN), each)
        proof = proof and _lean(proof, self.budget.share(0.9, min(6 * each, _MOST_LEAN)), each)
        return proof and _made_good(proof, self.budget.share(0.9, _MOST_LEAN / 2))


def _size(plan: Plan) -> int:
    problem = plan.problem()
    return sum(term.size for term in (problem.claim, *problem.assumptions)) if problem else 0


def _still_fails(problem: Problem, failure: Verdict, budget: Budget) -> bool:
    """Whether the witness against a leaner plan meets the further grounds too."""
    if failure.status != Status.REFUTED or failure.problem.claim is not problem.claim:
        return False
    truth = truth_at(failure, budget.share(0.2, _TRIAL / 4))
    more = (term for term in problem.assumptions if term not in failure.problem.assumptions)
    with suppress(OutOfTime):
        return all(term.free <= problem.claim.free and truth(term) for term in more)
    return False


def _verdict(plan: Plan, budget: Budget) -> Verdict | None:
    """It is unknown if the claim follows, but the grounds were not shown to hold together."""
    problem = plan.problem()
    with suppress(InputError):
        return establish(problem, budget) if problem else None
    return None


def _as_proof(plan: Plan, verdict: Verdict | None) -> Proof | None:
    if verdict is None or verdict.status != Status.PROVED:
        return None
    return Proof(plan.case, list(plan.grounds), verdict, plan.is_outline)


def _established(plan: Plan, budget: Budget) -> Proof | None:
    return _as_proof(plan, _verdict(plan, budget))


def _with_an_example(plan: Plan, budget: Budget, each: float) -> Proof | None:
    """Drop the grounds that it does not need, the hardest first, until the rest can be met."""
    hard = [g for g in plan.grounds if not g.term.is_real]
    general = [g for g in hard if g.term.op in ("fact", "forall") and not g.is_implied]
    hard.sort(key=lambda g: (g not in general, -g.term.size))
    for dropped in dict.fromkeys([tuple(general), *((g,) for g in hard)]):
        leaner = plan._replace(grounds=tuple(g for g in plan.grounds if g not in dropped))
        problem = leaner.problem()
        if leaner == plan or not (problem and budget.left):
            continue
        if screen(problem, budget.share(0.2, _TRIAL), 0.2).failure:
            continue
        verdict = _verdict(leaner, budget.share(0.5, each))
        if verdict and verdict.status != Status.UNKNOWN:
            return _as_proof(leaner, verdict)
        plan = leaner if verdict else plan
    return _established(plan, budget)


def _lean(proof: Proof, budget: Budget, each: float) -> Proof:
    """Drop the grounds that it can do without, the least sure first."""

    def without(dropped: Sequence[Ground], is_outline: bool = proof.is_outline) -> Proof | None:
        plan = Plan(proof.case, tuple(g for g in proof.grounds if g not in dropped), is_outline)
        problem = plan.problem()
        if not (problem and budget.left):
            return None
        is_quick = each < _LEAST + _TRIAL / 3  # a proof then costs less than a trial
        if is_quick and (found := _established(plan, budget.share(0.3, each - _LEAST + 0.005))):
            return found
        if screen(problem, budget.share(0.3, _TRIAL), 0.2).failure:
            return None
        return _established(plan, budget.share(0.6, each))

    if unsaid := [ground for ground in proof.grounds if not ground.sources]:
        rest = [ground for ground in unsaid if not is_a_horizon(ground.term, proof.case)]
        proof = without(unsaid) or (0 < len(rest) < len(unsaid) and without(rest)) or proof
    proof = _pruned(proof)
    unsure = [ground for ground in proof.grounds if ground.grade and ground.sources]
    said = [ground for ground in proof.grounds if ground.sources]
    for group in dict.fromkeys(map(tuple, (proof.grounds, said, unsure))):
        if len(group) > 1 and not set(group).isdisjoint(proof.grounds):
            proof = without(group) or proof
    for ground in _least_sure_first(proof.grounds):
        if ground in proof.grounds and (leaner := without([ground])):
            proof = _pruned_outline(leaner) if leaner.is_outline else leaner
    return proof


def is_a_horizon(term: Term, case: Case) -> bool:
    """Whether it says that a sum of the step, up to a T or an n, has a term."""
    ends = (part.args[3] for part in case.claim.walk() if part.op in ("sum", "product"))
    is_least = term.op == "ge" and term.args[0].op == "var" and term.args[1] is ONE
    return is_least and term.args[0] in ends and _is_a_count(term.args[0], case)


def _is_a_count(end: Term, case: Case) -> bool:
    return case.may_count(end) or (end.value in ("t", "k") and end.value not in case.ranged)


def _least_sure_first(grounds: Sequence[Ground]) -> list[Ground]:
    return sorted(grounds, key=lambda g: (bool(g.sources), not g.is_earlier, -g.grade))


def _pruned(proof: Proof) -> Proof:
    if proof.is_outline:
        return _pruned_outline(proof)
    used = {fact for theorem in proof.verdict.proofs for fact in theorem.goal.facts}
    needs = {g: {g.term, *Problem(g.term, (g.term,)).facts} for g in proof.grounds}
    return proof._replace(grounds=[g for g in proof.grounds if not used.isdisjoint(needs[g])])


def _pruned_outline(proof: Proof) -> Proof:
    """A ground goes if the same theorems settle the problem without it."""
    theorems = proof.verdict.proofs
    for ground in _least_sure_first(proof.grounds):
        grounds = [g for g in proof.grounds if g is not ground]
        problem = Plan(proof.case, tuple(grounds), True).problem()
        goals = problem.goals if problem else ()
        if goals and len(goals) == len(theorems) and all(map(settles, theorems, goals)):
            proof = proof._replace(grounds=grounds)
    return proof


def _made_good(proof: Proof, budget: Budget) -> Proof:
    """Prove from what the draft says the conditions that it took for granted."""
    case, hidden = proof.case, proof.hidden
    wanted = [ground.term for ground in proof.grounds if not ground.sources]
    wanted += [need.formula for need in proof.skipped if need.term in hidden]
    if not wanted or not all(term.is_formula for term in wanted):
        return proof
    claim, said = all_of(dict.fromkeys(wanted)), [g for g in proof.grounds if g.sources]
    near = [
        g
        for g in (*case.tacit, *case.grounds)
        if g.sources and g.grade < Grade.POSSIBLE and not claim.names.isdisjoint(g.term.names)
        if g.is_implied or g.term.is_real or g.term.op == "forall" or atoms(g.term) <= atoms(claim)
    ]

    own = {ground.term for ground in case.tacit} | {need.formula for need in proof.skipped}
    if own.issuperset(wanted):
        near += [g for g in case.presumed if not claim.names.isdisjoint(g.term.names)]

    def shown(grounds: Sequence[Ground]) -> Proof | None:
        plan = Plan(case, tuple(grounds), False, claim)
        problem = plan.problem()
        if not problem or screen(problem, budget.share(0.3, _TRIAL), 0.2).failure:
            return None
        found = _established(plan, budget.share(0.6, _CONDITIONS))
        return found and _pruned(found)

    found = shown(near)
    for ground in sorted(near, key=lambda g: -g.grade) if found else ():
        if found and ground in found.grounds and ground not in said:
            found = shown([g for g in found.grounds if g is not ground]) or found
    if not found:
        return proof
    return proof._replace(grounds=list(dict.fromkeys([*said, *found.grounds])), is_outline=False)


def prove_from(case: Case, grounds: list[Ground], budget: Budget, seconds: float) -> Proof | None:
    return Search([], budget).attempt(Plan(case, tuple(grounds), False), budget.share(0.5, seconds))


def false_reason(proof: Proof, budget: Budget) -> Term | None:
    """A remark that it rests on, and that fails within all else that is said of its symbols."""
    case, reasons = proof.case, proof.case.question.reasons
    if case.question.doubts:
        return None
    said = [g for g in (*case.grounds, *case.tacit) if g.term.is_real]
    given = {name for g in said if not (g.grade or g.is_implied) for name in g.term.names}
    given |= case.whole_line | case.mentioned
    for ground in proof.grounds:
        own = ground.sources & reasons
        if own and ground.term.is_real and ground.term.names <= given:
            problem = case.under([g for g in said if own.isdisjoint(g.sources)], ground.term)
            failure = screen(problem, budget.share(0.3, _CONDITIONS), 0.5).failure
            if failure and failure.status == Status.REFUTED:
                return ground.term
    return None


def is_contradicted(proof: Proof, budget: Budget) -> bool:
    """Whether the ranges in force contradict each other, though those that it used do not."""
    case = proof.case
    given = [g for g in case.grounds if g.term.is_real and g.grade == Grade.GIVEN]
    stated = (*(t for t in case.problem.assumptions if t.is_real), *(g.term for g in given))
    if not proof.grounds or set(given) <= set(proof.grounds):
        return False
    verdict = establish(Problem(all_of([]), stated), budget.share(0.5, 0.3))
    return verdict is not None and verdict.status == Status.VACUOUS
