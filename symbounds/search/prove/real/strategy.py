"""Which moves are offered for a goal, and how soon."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.real.algebra import ORDER, gap
from symbounds.kernel.real.boxes import compute
from symbounds.kernel.terms import FALSE
from symbounds.search.prove.real import (
    bounding,
    boxed,
    changes,
    counting,
    estimates,
    premises,
    sides,
    slopes,
    splits,
    tidy,
)
from symbounds.search.prove.real.algebraic import Prover, is_algebraic
from symbounds.search.prove.real.context import Context, context_of, difficulty
from symbounds.search.prove.real.direct import (
    ask,
    by_signs,
    connected,
    directly,
    grade,
    if_easy,
    is_hopeless,
)
from symbounds.search.prove.real.plans import Move, Open, Plan
from symbounds.search.prove.real.samples import subterms
from symbounds.search.prove.real.search import Search
from symbounds.search.traits import BY_CASES

Tactic = Callable[[Context, Goal], Plan | Iterable[Move] | None]
_SIDE_ROUNDS, _LEMMA_ROUNDS, _ESTIMATE_ROUNDS = 100, 400, 2000


@cache
def _lemmas() -> dict[Goal, Theorem | None]:
    return {}


class Strategy:
    def __init__(self, budget: Budget, quick: bool, lemmas: bool = True) -> None:
        self.budget, self.quick, self.lemmas = budget, quick, lemmas
        self.search = Search(
            self.moves, lambda goal, guess: self.context(goal).burdened(guess), budget
        )

    def context(self, goal: Goal) -> Context:
        return context_of(goal, self.budget)

    def lemma(self, goal: Goal, rounds: int = _LEMMA_ROUNDS) -> Theorem | None:
        if goal not in (known := _lemmas()):
            search = Strategy(self.budget, quick=False, lemmas=False).search
            known[goal] = search.run(goal, rounds)
        return known[goal]

    def algebraic(self, goal: Goal, share: float) -> Theorem | None:
        budget = self.budget.share(share)
        lemma = partial(Strategy(budget, quick=False).lemma, rounds=_SIDE_ROUNDS)
        with suppress(OutOfTime):
            return Prover(lemma).prove(goal, budget)
        return None

    def moves(self, task: Open) -> Iterable[Move]:
        if task.reduced:
            return self._for_reduced(task.goal)
        plan = self._forced(task.goal)
        return (
            self._for_written(task.goal, task.derived)
            if plan is None
            else [Move(0, 0, lambda: plan)]
        )

    def _forced(self, goal: Goal) -> Plan | None:
        budget, claim = self.budget, goal.claim
        if theorem := by_signs(goal):
            return theorem
        if not claim.free and claim is not FALSE:
            try:
                return compute(goal).close()
            except Refusal:
                pass
        if theorem := if_easy(goal, budget):
            return theorem
        if is_hopeless(Goal(connected(goal.facts, claim), claim)):
            raise Refusal("Z3 has a counterexample")
        if plan := tidy.without_connectives(goal, budget) or premises.without_kinks(goal, budget):
            return plan
        if plan := premises.by_one_equation(goal, budget) or premises.without_equations(goal):
            return plan
        if plan := premises.sharpened(goal, budget) or premises.with_unit_gaps(goal, budget):
            return plan
        smaller = premises.essential(goal, budget, thorough=False)
        if not self.context(smaller).points.refute(claim):
            if plan := premises.with_signs(goal, budget):
                return plan
            smaller = premises.essential(smaller, budget, thorough=not self.quick)
        if len(smaller.facts) < len(goal.facts):
            return Open(smaller)
        context = self.context(goal)
        if context.points.refute(claim):
            raise Refusal("the claim fails at a point")
        return (
            changes.without_lambert(context, goal)
            or premises.solved_equation(context, goal)
            or premises.chosen_case(context, goal)
            or premises.without_outsiders(context, goal)
            or (splits.into_cases(context, goal) if claim.op == "eq" else None)
        )

    def _for_written(self, goal: Goal, derived: bool) -> Iterator[Move]:
        if is_hopeless(goal):
            return
        lighter = premises.without_heavy_facts(goal) if goal.claim.op in ORDER else None
        if lighter:
            yield Move(0.001, 0, lambda: lighter)
        for move in self._as_it_stands(goal, derived):
            if lighter:
                yield Move(move.cost + 0.8, max(move.guess, difficulty(goal.claim)), move.make)
            else:
                yield move

    def _as_it_stands(self, goal: Goal, derived: bool) -> Iterator[Move]:
        context, budget, claim = self.context(goal), self.budget, goal.claim
        hardness, is_relation = difficulty(claim), claim.op in (*ORDER, "eq")
        if not (derived and is_relation) or (claim.size < 12 and grade(claim) < 2):
            yield Move(0, 0 if claim.size < 25 else hardness, lambda: directly(goal, budget))
        if is_relation:
            yield Move(0, 0, partial(tidy.normal_form, context, goal))
        if is_relation and not derived:
            yield Move(-0.01, 0, partial(sides.as_written, context, goal))
        yield from tidy.by_shape(context, goal)
        if self.quick:
            return
        if not context.points.count and claim is not FALSE:
            yield Move(0.2, 0.6 * hardness, partial(tidy.from_formulas, goal, budget, FALSE))
        yield Move(-0.02, 0, partial(splits.past_rounding, context, goal))
        if self.lemmas and claim.op in ORDER and estimates.targets(goal):
            prove = partial(self.lemma, rounds=_ESTIMATE_ROUNDS)
            yield Move(-0.015, 0, partial(estimates.by_estimates, prove, context, goal))
        if not derived and claim.op in ORDER and len(claim.free) == 1 and grade(claim) == 2:
            yield Move(0.3, hardness - 0.7, partial(boxed.along_a_line, context, goal))
        if not derived:
            yield Move(0.4, hardness, partial(changes.by_generalising, context, goal))
        if not (derived and is_relation):
            yield Move(1.5, hardness, partial(ask, goal, "solve", 30_000, budget, curved=True))

    def _for_reduced(self, goal: Goal) -> Iterator[Move]:
        context = self.context(goal)
        hardness = context.hardness(context.algebra.form(gap(goal.claim)))
        algebraic = all(grade(term) < 2 for term in goal.terms)
        tactics: list[tuple[float, Tactic]] = [
            (-0.2, partial(tidy.with_known, work=10_000)),
            (-0.1, splits.at_kinks),
            (0.0, sides.transformed),
        ]
        if goal.claim.op != "eq":
            tactics.append((0.1, bounding.by_facts))
        if goal.claim.op != "eq" and not self.quick:
            tactics += [
                (0.15, slopes.by_derivative),
                (0.3, splits.at_small_integers),
                (0.3, splits.by_remainder),
                (0.3, splits.by_intervals),
                (0.4, changes.by_substitution),
                (0.5, sides.term_by_term),
                (0.6, changes.by_generalising),
                (0.5, splits.by_contraposition),
                (0.3 if algebraic else 1.2, partial(tidy.with_known, work=60_000, engine="solve")),
                (1.0, splits.at_signs),
                (2.5, partial(tidy.with_known, work=600_000, engine="solve")),
            ]
            if any(term.op in BY_CASES for term in subterms(goal.claim)):
                tactics.append((-0.6, splits.into_cases))
            if len(goal.claim.free) > 1:
                tactics.append((0.95, partial(boxed.by_models, briefly=True)))
            if counting.is_for(goal.claim):
                tactics += [(-0.15, counting.by_induction), (-0.05, counting.by_stirling)]
            if self.lemmas and len(goal.claim.free) > 2 and is_algebraic(goal.claim):
                tactics.append((0.28, lambda _, goal: self.algebraic(goal, 0.15)))
            if self.lemmas:
                tactics.append((0.35, partial(bounding.by_standard_bounds, self.lemma)))
        for cost, tactic in tactics:
            guess = (
                min(hardness, 2.0) if cost <= 0.1 else hardness
            )  # these may simplify a great deal
            yield Move(cost, guess, partial(tactic, context, goal))
