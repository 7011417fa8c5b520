"""Look for a proof of a step from as few of its grounds as will do."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from symbounds.budget import Budget
from symbounds.drafts.facts import Grade
from symbounds.drafts.grounds import Ground
from symbounds.drafts.problems import Case
from symbounds.errors import InputError, Refusal
from symbounds.kernel.binding import canonical
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import REAL, fits
from symbounds.kernel.terms import CONNECTIVES, FUNCTIONS, RELATIONS, Term, all_of, node, var
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.decide import establish
from symbounds.search.refute.trials import try_out

_OF_NUMBERS = {"add", "neg", "mul", "div", "pow", *RELATIONS, *CONNECTIVES}
_NOT_NEGATIVE = ("vector_norm", "prob", "variance", "indicator")
_TRIAL = 0.08  # seconds


class Proof(NamedTuple):
    case: Case
    grounds: list[Ground]
    verdict: Verdict
    is_outline: bool  # sums, means and function values were taken for numbers

    @property
    def used(self) -> list[Ground]:
        return [self.case.needed, *self.grounds]

    @property
    def hidden(self) -> list[Term]:
        """What an outline has not shown: that the terms it did not look into are defined."""
        if not self.is_outline:
            return []
        parts = _Outline().parts_of(self.case.claim)
        with suppress(Refusal):
            needs = [c for part in parts for c in conditions(part)]
            return list(dict.fromkeys(c.term for c in needs if c.term.op not in ("index", "sum")))
        return parts


class _Outline:
    """A problem in real variables, with a new one for each term that is more than arithmetic."""

    def __init__(self) -> None:
        self.names: dict[Term, Term] = {}

    def parts_of(self, claim: Term) -> list[Term]:
        self.formula(claim)
        return list(self.names)

    def formula(self, term: Term) -> Term | None:
        if term.is_real:
            return term
        is_open = term.op in _OF_NUMBERS or term.op in FUNCTIONS or term.value == "integer"
        if is_open and all(a.is_formula or fits(a.sort, REAL) for a in term.args):
            args = [self.formula(operand) for operand in term.args]
            return None if None in args else term.with_args(filter(None, args))
        if term.is_formula:
            return None
        return self.names.setdefault(canonical(term), var(f'"{len(self.names)}"'))

    def problem(self, problem: Problem) -> Problem | None:
        claim = self.formula(problem.claim)
        stated = [self.formula(term) for term in problem.assumptions]
        signs = [node("ge", name, 0) for t, name in self.names.items() if t.op in _NOT_NEGATIVE]
        signs += [node("le", name, 1) for t, name in self.names.items() if t.op == "prob"]
        return claim and Problem(claim, (*filter(None, stated), *signs))


def _attempt(
    case: Case, grounds: Sequence[Ground], is_outline: bool, budget: Budget
) -> Proof | None:
    problem: Problem | None = case.under(grounds)
    if problem and is_outline:
        problem = _Outline().problem(problem)
    if problem is None or not budget.left:
        return None
    with suppress(InputError):
        if try_out(problem, budget.share(0.3, _TRIAL)).failure:
            return None
        verdict = establish(problem, budget)
        if verdict and verdict.status == Status.PROVED:
            return Proof(case, list(grounds), verdict, is_outline)
    return None


def _plans(case: Case) -> list[tuple[list[Ground], bool]]:
    """Ever more grounds, since each one more makes it harder to show that they can all hold."""
    usable = [ground for ground in case.grounds if ground.grade < Grade.POSSIBLE]
    plain = [g for g in usable if g.term.value not in ("normal", "subgaussian")]
    ranges = [g for g in plain if g.term.is_real and not g.is_earlier]
    supposed = [g for g in plain if not g.is_earlier]
    plans = [(ranges, False), (plain, True), (supposed, False), (plain, False), (usable, False)]
    found = {}
    for grounds, is_outline in plans:
        grounds = [*grounds, *case.tacit]
        if not is_outline or not case.under(grounds).is_real:
            found[tuple(grounds), is_outline] = grounds, is_outline
    return list(found.values())


def prove(cases: Sequence[Case], budget: Budget, seconds: float) -> Proof | None:
    """``seconds`` are for the search; making a proof lean may take as long again."""
    search = budget.share(0.7, seconds)
    plans = [(k, case, *plan) for case in cases for k, plan in enumerate(_plans(case))]
    plans.sort(key=lambda plan: plan[0])
    for k, (_, case, grounds, is_outline) in enumerate(plans):
        before = search.left
        share = search.share(0.6 if k + 1 < len(plans) else 1)
        if proof := _attempt(case, grounds, is_outline, share):
            return _lean(proof, budget.share(0.9, 2 * seconds), 3 * (before - search.left) + 0.1)
    return None


def prove_from(case: Case, grounds: list[Ground], budget: Budget, seconds: float) -> Proof | None:
    proof = _attempt(case, grounds, False, budget.share(0.5, seconds))
    return proof and _lean(proof, budget.share(0.9, seconds), seconds)


def _lean(proof: Proof, budget: Budget, each: float) -> Proof:
    """Drop the grounds that it can do without, the least sure first."""
    case = proof.case

    def without(dropped: Sequence[Ground]) -> Proof | None:
        rest = [ground for ground in proof.grounds if ground not in dropped]
        return _attempt(case, rest, proof.is_outline, budget.share(0.6, each))

    unsure = [ground for ground in proof.grounds if ground.grade]
    used = {fact for theorem in proof.verdict.proofs for fact in theorem.goal.facts}
    idle = [] if proof.is_outline else [g for g in proof.grounds if g.term not in used]
    for group in dict.fromkeys(map(tuple, (proof.grounds, idle, unsure))):
        if len(group) > 1 and not set(group).isdisjoint(proof.grounds):
            proof = without(group) or proof
    order = sorted(proof.grounds, key=lambda g: (not g.is_earlier, bool(g.sources), -g.grade))
    for ground in order:
        proof = without([ground]) or proof
    if proof.hidden:
        proof = _attempt(case, proof.grounds, False, budget.share(0.6, each)) or proof
    return proof


def is_contradicted(proof: Proof, budget: Budget) -> bool:
    """Whether the ranges in force contradict each other, though those that it used do not."""
    case = proof.case
    given = [g for g in case.grounds if g.term.is_real and g.grade == Grade.GIVEN]
    stated = (*(t for t in case.problem.assumptions if t.is_real), *(g.term for g in given))
    if not proof.grounds or set(given) <= set(proof.grounds):
        return False
    verdict = establish(Problem(all_of([]), stated), budget.share(0.5, 0.3))
    return verdict is not None and verdict.status == Status.VACUOUS
