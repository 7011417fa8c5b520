"""Proofs about a stationary point that use nothing of it but the equation which it solves.

A closed form such as a Lambert W is too tangled to reason with. So the claim is shown for any point
m where the equation E(m) = 0 holds, and the kernel then puts the closed form for m. Adding a
multiple of E(m) to the claim gives one that holds for every m, which the prover can handle.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

import sympy

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.certified.certificate import Example
from symbounds.kernel.certified.domains import defined_parts
from symbounds.kernel.core import Goal, Inference, Refusal, Theorem
from symbounds.kernel.problem import Problem
from symbounds.kernel.real.algebra import rearrange
from symbounds.kernel.real.logic import have, replaced, specialise
from symbounds.kernel.terms import ONE, Term, literal, node
from symbounds.kernel.terms import var as variable
from symbounds.kernel.verdict import Verdict, proved, unknown
from symbounds.numerics.algebra import SYMPY_GIVES_UP, Algebra
from symbounds.search.prove.real import prove_real
from symbounds.search.prove.real.context import context_of
from symbounds.search.refute.consistency import find_example

Parts = list[tuple[Term, Term]]


def lambert_in(term: Term) -> Term | None:
    return next((part for part in term.walk() if part.op == "lambertw"), None)


class Stationary:
    def __init__(
        self,
        algebra: Algebra,
        objective: Term,
        facts: Sequence[Term],
        equation: sympy.Expr,
        place: Term,
    ) -> None:
        self.algebra, self.objective, self.facts = algebra, objective, tuple(facts)
        self.x, self.place = variable(algebra.x.name), place
        self.star = fresh(f"{self.x.value}star", [objective, *facts, *algebra.held])
        self.m = sympy.Symbol(self.star.value, **algebra.x.assumptions0)
        self.equation = equation.xreplace({algebra.x: self.m})
        self.vanishes = node("eq", algebra.store(sympy.powsimp(self.equation)), 0)
        inside = [f for f in facts if self.x in f.free]
        self.there = tuple(dict.fromkeys([*facts, *(self.at_star(f) for f in inside)]))
        self.lambert = lambert_in(place)
        self.known: dict[Term, Theorem] = {}  # facts of the closed form
        self.examples: dict[tuple[Term, ...], Example | None] = {}

    def example(self, budget: Budget) -> Example | None:
        if self.facts not in self.examples:
            self.examples[self.facts] = find_example(self.facts, budget)
        return self.examples[self.facts]

    def at_star(self, term: Term) -> Term:
        return substitute(term, {self.x: self.star})

    def load(self, term: Term) -> sympy.Expr:
        algebra = self.algebra
        return algebra.hold(algebra.split_logs(algebra.load(term)))

    def shows(self, claim: Term, budget: Budget) -> Verdict | None:
        """A proof of a plain claim about the closed form, such as that it is in range."""
        problem = Problem(claim, self.facts)
        with suppress(Refusal):
            theorems = [self.of_place(goal.claim, budget) for goal in problem.goals]
            return proved(problem, theorems, self.example(budget))
        return None

    def is_least(self, low: Term, budget: Budget) -> Verdict:
        """The objective is at least ``low``, which is written with the variable for the place."""
        claim = node("ge", self.objective, self.at_star(low))
        return self.verdict(claim, self.floors(low), budget)

    def attains(self, low: Term, budget: Budget) -> Verdict:
        claim = node("eq", self.at_star(self.objective), self.at_star(low))
        return self.verdict(claim, self.excess(low), budget)

    def suffices(self, budget: Budget) -> Verdict:
        """Here the objective is a condition. It holds where E(x) >= 0, and E grows past m."""
        x, store = self.algebra.x, self.algebra.store
        at_x = self.equation.xreplace({self.m: x})
        rising = node("ge", store(self.equation.diff(self.m)), 0)
        self.there += (node("ge", self.x, self.star), rising)
        self.facts += (node("ge", self.x, self.place), *defined_parts(self.place))
        grown = node("ge", store(at_x), store(self.equation))
        ways = self.either_sign([(ONE, grown)], self.equation)
        return self.verdict(self.objective, ways, budget, via=node("ge", store(at_x), 0))

    def excess(self, low: Term) -> Iterator[Parts]:
        gap = (self.load(self.objective) - self.load(low)).xreplace({self.algebra.x: self.m})
        yield from self.either_sign([], gap)

    def either_sign(self, parts: Parts, multiple: sympy.Expr) -> Iterator[Parts]:
        weight = self.algebra.store(sympy.factor(multiple / self.equation))
        yield from ([*parts, (sign, self.vanishes)] for sign in (weight, -weight))

    def floors(self, low: Term) -> Iterator[Parts]:
        """Ways to write objective - low as a gap that may be >= 0, plus a multiple of E(m)."""
        x, m, equation = self.algebra.x, self.m, self.equation
        height, floor = self.load(self.objective), self.load(low).xreplace({x: m})
        gaps = []
        weights = [
            sympy.expand(e, log=False).coeff(sympy.log(v)) for e, v in ((height, x), (equation, m))
        ]
        if all(weights):  # so that log(x) comes only as log(x) - log(m)
            gaps.append((sympy.factor(height - weights[0] / weights[1] * equation), floor))
        for name in sorted(
            equation.free_symbols - {m}, key=lambda s: (s.name[:4] != "held", s.name)
        ):
            slope = equation.diff(name)
            if not slope.has(name) and not height.diff(name, 2) and not gaps:
                solved = {name: sympy.expand(name - equation / slope, log=False)}
                gaps.append((height.xreplace(solved), floor.xreplace(solved)))
        at_m, slope = height.xreplace({x: m}), height.diff(x).xreplace({x: m})
        gaps.append((height, at_m + slope * (x - m)))
        if x.is_positive:
            gaps.append((height, at_m + slope * m * (sympy.log(x) - sympy.log(m))))
        for left, right in gaps:
            lemma = node("ge", *(self.algebra.store(sympy.factor_terms(s)) for s in (left, right)))
            yield from self.either_sign([(ONE, lemma)], height - floor - (left - right))

    def verdict(
        self, claim: Term, ways: Iterator[Parts], budget: Budget, via: Term | None = None
    ) -> Verdict:
        problem = Problem(substitute(claim, {self.star: self.place}), self.facts)
        general = Goal((*self.there, self.vanishes), claim)
        with suppress(Refusal, InputError, *SYMPY_GIVES_UP):
            if via is None:
                theorem = self.for_any(general, ways, budget)
            else:
                lemma = self.for_any(general.to_show(via), ways, budget)
                rest = _shown(Goal((*self.there, via), claim), budget)
                theorem = have(general, via).close(lemma, rest)
            *needs, goal = problem.goals
            step = specialise(goal, general, {self.star: self.place})
            premises = [self.of_place(need.claim, budget) for need in step.subgoals[1:]]
            defined = [self.of_place(need.claim, budget) for need in needs]
            return proved(problem, [*defined, step.close(theorem, *premises)], self.example(budget))
        return unknown(problem, "No proof was found.")

    def for_any(self, general: Goal, ways: Iterator[Parts], budget: Budget) -> Theorem:
        normal_forms = context_of(general, budget).algebra
        for parts in ways:
            with suppress(Refusal):
                step = rearrange(general, normal_forms, parts)
                return step.close(
                    *(self.without_equation(g, budget.share(0.4)) for g in step.subgoals)
                )
        return _shown(general, budget.share(0.5))

    def without_equation(self, goal: Goal, budget: Budget) -> Theorem:
        return _shown(goal if goal.claim is self.vanishes else Goal(self.there, goal.claim), budget)

    def of_place(self, claim: Term, budget: Budget) -> Theorem:
        if claim not in self.known:
            goal = Goal(self.facts, claim)
            is_equation = claim is substitute(self.vanishes, {self.star: self.place})
            found = self.by_lambert(goal, budget.share(0.5)) if is_equation else None
            found = found or self.by_branch(goal, budget)
            self.known[claim] = found or self.from_known(goal, budget)
        return self.known[claim]

    def by_branch(self, goal: Goal, budget: Budget) -> Theorem | None:
        """From nothing of the Lambert W but the side of -1 that its branch lies on."""
        w, claim = self.lambert, goal.claim
        if w is None or w not in claim.walk() or claim.op == "eq" or claim in self.facts:
            return None
        name, z = (fresh(stem, goal.terms) for stem in "wz")
        lower, plain = bool(w.args[1:]) and literal(w.args[1]) == -1, w.with_args((z, *w.args[1:]))
        facts = [f for f in goal.facts if self.x not in f.free]
        for op, inside in (("le" if lower else "ge", "ge"), ("lt" if lower else "gt", "gt")):
            general = Goal((*facts, node(op, name, -1)), replaced(claim, w, name))
            domain = (node(inside, z, -node("exp", -1)), *[node("lt", z, 0)] * lower)
            with suppress(Refusal):
                step = specialise(goal, general, {name: w})
                *needs, side = step.subgoals
                theorems = [_shown(need, budget.share(0.3)) for need in needs]
                law = specialise(side, Goal(domain, node(op, plain, -1)), {z: w.args[0]})
                return step.close(*theorems, _closed(law, budget.share(0.6)))
        return None

    def from_known(self, goal: Goal, budget: Budget) -> Theorem:
        if goal.claim in self.facts:
            return _shown(goal, budget)
        known = [
            t for claim, t in self.known.items() if claim.op != "eq" and claim not in self.facts
        ]
        step = have(goal, *(theorem.goal.claim for theorem in known))
        return step.close(*known, _shown(step.subgoals[-1], budget))

    def by_lambert(self, goal: Goal, budget: Budget) -> Theorem | None:
        """For W = lambertw(z), z = q*exp(y), the equation is a multiple of log(W/q) + W = y."""
        w, algebra = self.lambert, self.algebra
        power = w and next((p for p in reversed([*w.args[0].walk()]) if p.op == "exp"), None)
        if w is None or power is None:
            return None
        z, q = (fresh(name, goal.terms) for name in "zq")
        gap = algebra.load(replaced(goal.claim.args[0], w, z))
        gap = gap.replace(sympy.log, lambda _: sympy.S.Zero)
        weight = algebra.store(gap.diff(algebra.symbol(z)))
        plain = w.with_args((z, *w.args[1:]))
        values = {z: w.args[0], q: replaced(w.args[0], power, ONE)}
        general = node("eq", node("log", plain / q) + plain, node("log", z / q))
        law = substitute(general, values)
        for side, sign in product(("lt", "gt"), (weight, -weight)):
            facts = (node(side, z, 0), node(side, q, 0), *defined_parts(plain))
            with suppress(Refusal):
                step = rearrange(goal, context_of(goal, budget).algebra, [(sign, law)])
                case = specialise(goal.to_show(law), Goal(facts, general), values)
                return step.close(_closed(case, budget))
        return None


def _closed(step: Inference, budget: Budget) -> Theorem:
    return step.close(*(_shown(goal, budget) for goal in step.subgoals))


def _shown(goal: Goal, budget: Budget) -> Theorem:
    theorem = None
    with suppress(ArithmeticError):  # a search that fails in any way has merely found no proof
        theorem = prove_real(goal, budget)
    if theorem is None:
        raise Refusal(f"{goal.claim} was not proved")
    return theorem
