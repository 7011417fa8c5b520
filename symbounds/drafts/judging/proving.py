"""Look for a proof of a step from as few of its grounds as will do."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from symbounds.budget import Budget, OutOfTime, meter
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.in_numbers import Sequences, has_sequences
from symbounds.drafts.judging.instances import atoms
from symbounds.drafts.judging.peeling import OF_LAWS, peeled
from symbounds.drafts.judging.problems import Case, has_chance, is_range
from symbounds.drafts.linear.norms import oriented
from symbounds.errors import InputError, Refusal
from symbounds.kernel.binding import canonical
from symbounds.kernel.core import settles
from symbounds.kernel.defined import Condition, conditions
from symbounds.kernel.linear.shapes import SPECTRAL, compares_vectors, is_linear
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import CONNECTIVES, FUNCTIONS, ONE, RELATIONS, Term, all_of, node, var
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.decide import establish
from symbounds.search.refute.trials import screen
from symbounds.search.refute.trials.record import UNCERTIFIED
from symbounds.search.refute.trials.revisit import truth_at

_KEPT = {"add", "neg", "mul", "div", "pow", "num", "const", *RELATIONS, *CONNECTIVES}
_KEPT |= {"dot", "vector_norm", "matmul", "trace", "transpose", "zero_vector", "zero_matrix"}
_KEPT |= {"hadamard", "outer", "unit", *SPECTRAL}
_OF_FUNCTIONS = ("convex", "strongly_convex", "smooth", "lipschitz")
_NOT_NEGATIVE = ("prob", "variance", "indicator", "vector_norm", "opnorm")
_MOST_CASES = 3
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
        outline = _Outline(self.case.under(self.grounds), self.case.is_flat)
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


class _Outline:
    """A problem in plain numbers and vectors, with a new name for each sum, mean and entry.

    What holds for all values of those names holds for the terms, and is far quicker to settle.
    """

    def __init__(self, problem: Problem, is_flat: bool) -> None:
        """If it ``is_flat``, each norm and inner product gets a name too."""
        self.whole, self.is_flat = problem, is_flat
        self.names: dict[Term, Term] = {}
        curved = (t for t in problem.assumptions if t.value in _OF_FUNCTIONS and not self.is_flat)
        self.functions = {t.args[0] for t in curved}

    def of(self, term: Term) -> Term | None:
        if term.is_real or (not term.args and term.op != "random"):
            return term
        term = oriented(term) if self.is_flat and term.op != "dot" else term
        is_known = term.op in ("call", "grad", "fact") and term.args[0] in self.functions
        is_closed = self.is_flat and any(part.sort in (VECTOR, MATRIX) for part in term.args)
        is_kept = term.op in _KEPT or term.op in FUNCTIONS or term.value in ("integer", "symmetric")
        if is_known or (is_kept and not is_closed):
            args = [self.of(operand) for operand in term.args[is_known:]]
            return (
                None
                if None in args
                else term.with_args([*term.args[:is_known], *filter(None, args)])
            )
        if term.is_formula:
            return None
        sort = term.sort if term.sort in (VECTOR, MATRIX) else None
        return self.names.setdefault(
            canonical(term), var(f'"{term} "' if term.size < 99 else f'"{len(self.names)} "', sort)
        )

    def problem(self) -> Problem | None:
        claim = self.of(self.whole.claim)
        stated = [self.of(term) for term in self.whole.assumptions]
        signs = [node("ge", name, 0) for t, name in self.names.items() if t.op in _NOT_NEGATIVE]
        signs += [node("le", name, 1) for t, name in self.names.items() if t.op == "prob"]
        return Problem(claim, (*filter(None, stated), *signs)) if claim else None


class Plan(NamedTuple):
    case: Case
    grounds: tuple[Ground, ...]
    is_outline: bool
    claim: Term | None = None  # if it is not the step's

    @property
    def is_faithful(self) -> bool:
        """Whether its outline changes nothing of the claim, and leaves no ground out."""
        outline = _Outline(self.case.under(self.grounds), self.case.is_flat)
        return self.case.claim.is_real and all(map(outline.of, outline.whole.assumptions))

    @property
    def has_earlier(self) -> bool:
        return any(g.is_earlier and not g.is_implied for g in self.grounds)

    def problem(self) -> Problem | None:
        whole = self.case.under(self.grounds, self.claim)
        with suppress(InputError):
            return _Outline(whole, self.case.is_flat).problem() if self.is_outline else whole
        return None


def _plans(cases: Sequence[Case]) -> Iterator[Plan]:
    """Ever more grounds, since each one more makes it harder to show that they can all hold."""

    def plan(case: Case, richness: int, is_outline: bool) -> Plan:
        grounds = [g for g in case.grounds if g.grade < Grade.POSSIBLE and _richness(g) <= richness]
        return Plan(case, (*grounds, *case.tacit), is_outline)

    ranges = [g for g in cases[0].grounds if g.grade < Grade.POSSIBLE and is_range(g.term)]
    if any(g.term.value in _OF_FUNCTIONS for g in cases[0].grounds):
        yield Plan(cases[0], (*ranges, *cases[0].tacit), True)
    for case in filter(None, map(_in_numbers, cases[:_MOST_CASES])):
        yield from (plan(case, richness, False) for richness in (0, 1, 2))
    if is_linear(cases[0].claim):
        yield from filter(None, map(_flat, cases))
        yield Plan(cases[0], (*_on_its_terms(cases[0]), *cases[0].tacit), True)
    yield from (plan(cases[0], 0, is_outline) for is_outline in (True, False))
    for full in (plan(case, 2, True) for case in cases):  # a curvature makes an outline dear
        if full.has_earlier:
            flat = (g for g in full.grounds if g.term.value not in _OF_FUNCTIONS)
            yield full._replace(grounds=tuple(flat))
        yield full
    for richness in (0, 1):
        yield from (plan(case, richness, False) for case in cases)
    for case in cases:  # one earlier fact is mostly enough, and two may be hard to meet at once
        lean = plan(case, 0, True)
        for ground in _likeliest(case):
            yield from (Plan(case, (*lean.grounds, ground), outline) for outline in (True, False))
    for richness in (2, 3):
        yield from (plan(case, richness, False) for case in cases)


def _in_numbers(case: Case) -> Case | None:
    """The step as one about sequences of numbers, if it has vectors or masses under a sum."""
    if not has_sequences(case.claim):
        return None
    with suppress(InputError, Refusal):
        names = Sequences(all_of([case.claim, *case.usable]))
        if (claim := names.of(case.claim)) is None:
            return None

        def written(grounds: Iterable[Ground]) -> list[Ground]:
            plain = (g for g in grounds if g.term.value not in _OF_FUNCTIONS)
            return [g._replace(term=term) for g in plain if (term := names.of(g.term))]

        found = copy(case)
        found.is_in_numbers = True
        found.claim, found.implied, found.presumed = claim, {}, written(case.presumed)
        found.grounds, found.tacit = written(case.grounds), written(case.tacit)
        found.problem = Problem(claim, tuple(filter(None, map(names.of, case.problem.assumptions))))
        return found
    return None


def _flat(case: Case) -> Plan | None:
    """The step as one about numbers, if each of its norms is on both sides or in a ground."""
    if case.claim.op not in RELATIONS or compares_vectors(case.claim):
        return None
    usable = (g for g in case.grounds if g.grade < Grade.POSSIBLE)
    grounds = [g for g in usable if g.term.op != "fact" or g.term.is_real]
    left, right = (set(map(oriented, atoms(side))) for side in case.claim.args)
    said = {oriented(atom) for ground in grounds for atom in atoms(ground.term)}
    if any(is_linear(atom) and atom.op != "vector_norm" for atom in (left ^ right) - said):
        return None
    inside = (part for atom in left | right if is_linear(atom) for part in atom.walk())
    if any(part.op == "div" and part.args[1].free for part in inside):  # it must be shown defined
        return None
    flat = copy(case)
    flat.is_flat = True
    return Plan(flat, (*grounds, *case.tacit), True)


def _on_its_terms(case: Case) -> list[Ground]:
    """The grounds that bring in no other vector, as an update rule at another round does."""
    own = set(case.claim.walk())
    return [
        ground
        for ground in case.grounds
        if ground.grade < Grade.POSSIBLE and not any(part.bound for part in ground.term.walk())
        if all(
            p in own for p in ground.term.walk() if p.op in ("var", "index") and p.sort is VECTOR
        )
    ]


def _likeliest(case: Case) -> list[Ground]:
    """The facts that have most of what the two sides of the step differ in."""
    if case.claim.op not in RELATIONS:
        return []
    left, right = ({canonical(part) for part in side.walk()} for side in case.claim.args)
    changed = {part for part in left ^ right if part.free}
    usable = [g for g in case.grounds if g.grade < Grade.POSSIBLE and _richness(g) in (1, 2)]
    scores = {
        g: len(atoms(g.term) & changed) - len(atoms(g.term) - left - right) / 2 for g in usable
    }
    return sorted((g for g in reversed(usable) if scores[g] > 0), key=lambda g: -scores[g])[:2]


def _richness(ground: Ground) -> int:
    term = ground.term
    if term.value in ("normal", "subgaussian"):
        return 3
    while term.op == "forall" and term.args[2:] and not ground.is_earlier:
        term = term.args[0]
    is_simple = is_range(term) or term.op == "fact" or (ground.term.is_real and not ground.grade)
    return 2 if ground.is_earlier else 0 if is_simple else 1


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
        for plan in _plans(self.cases) if self.cases else ():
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
