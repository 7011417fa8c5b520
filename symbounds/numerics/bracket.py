"""The search behind ``best_constant``: estimate the constant, then have both sides certified."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import balls, exact, witness
from symbounds.kernel.certified.constants import ill_posed, with_constant
from symbounds.kernel.certified.digits import round_fraction
from symbounds.kernel.certified.domains import span
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, Term, conjuncts, num
from symbounds.kernel.verdict import Status, Verdict
from symbounds.numerics.algebra import SYMPY_GIVES_UP, Algebra
from symbounds.numerics.boxes import simplest, without_steps
from symbounds.numerics.constants import BestConstant, Failure, between
from symbounds.numerics.naming import closed_form, is_just_past, near, plain_number
from symbounds.numerics.sharpness import failing_near, just_inside
from symbounds.numerics.worst import HUGE, Climber, Worst
from symbounds.search import worker
from symbounds.search.decide import decide, doubt

_RESTARTS = 4
_TINY = 1e-6
_MOST_NODES = 20  # of a form that deserves the name


class Bracketing:
    def __init__(self, problem: Problem, constant: Term, tolerance: Fraction, seconds: float):
        self.problem, self.constant, self.tolerance = problem, constant, tolerance
        self.budget = Budget(seconds)
        self.found = BestConstant(constant)
        self.last: Verdict | None = None
        self.last_value = constant
        self.refuted: list[Term] = []
        self.is_simple = False  # the constant that is proved
        self.peaks: list[tuple[Climber, Worst]] = []

    def at(self, value: Term) -> Problem:
        return with_constant(self.problem, self.constant, value)

    def record(self, value: Term, verdict: Verdict, named: bool = False) -> Status:
        if verdict.status == Status.VACUOUS and self.is_constrained:
            return Status.UNKNOWN  # that is about this value, not about the assumptions
        self.last, self.last_value = verdict, value
        if verdict.status == Status.PROVED:
            self.found = replace(self.found, holding=value, proof=verdict)
            self.is_simple = named
        elif verdict.status == Status.REFUTED:
            self.found = replace(self.found, failing=value, refutation=verdict)
            self.refuted.append(value)
        worker.report(self.found)
        return verdict.status

    @property
    def is_constrained(self) -> bool:
        return any(self.constant in formula.free for formula in self.problem.assumptions)

    def check(self, value: Term, share: float, named: bool = False) -> Status:
        return self.record(value, decide(self.at(value), self.budget.share(share)), named)

    def run(self, if_large: Callable[[], BestConstant | None] = lambda: None) -> BestConstant:
        """``if_large`` may give a better answer, where the constant seems to have no bound."""
        verdict = doubt(self.problem, self.budget.share(0.05)) if self.is_constrained else None
        if verdict is not None and verdict.status == Status.VACUOUS:
            return self.ill_posed(self.constant, verdict)
        terms = (self.problem.claim, *self.problem.assumptions)
        climber = (
            Climber(terms[0], self.constant, terms[1:]) if all(map(balls.can_run, terms)) else None
        )
        starts = climber.starts() if climber else []
        if climber and starts:
            used, worst = self.further(climber, self.highest(climber, starts))
            if abs(worst.constant) > 1 / _TINY and (other := if_large()):
                return other
            self.by_estimate(climber, used, worst)
            self.try_between()
        else:
            self.by_bisection()
        found = self.concluded()
        worker.report(found)
        return replace(found, just_past=self.failure_just_past() if self.is_simple else None)

    def failure_just_past(self) -> Failure | None:
        if self.found.holding is None or self.found.failing is None:
            return None
        problem = self.at(just_inside(self.found.holding, self.found.failing))
        for climber, worst in reversed(self.peaks):
            point = failing_near(problem, worst.point, climber.solved, self.budget.share(0.3, 5))
            if point is not None:
                return tuple(point.items())
        verdict = decide(problem, self.budget.share(0.5, 5))
        return verdict if verdict.status == Status.REFUTED else None

    def ill_posed(self, value: Term, verdict: Verdict) -> BestConstant:
        certificate = ill_posed(self.problem, self.constant, value, verdict)
        return replace(self.found, certificate=certificate, reason=verdict.reason)

    def concluded(self) -> BestConstant:
        found, last = self.found, self.last
        if found.holding and found.proof and found.failing and found.refutation:
            ends = (found.holding, found.proof), (found.failing, found.refutation)
            return between(self.problem, self.constant, *ends, self.tolerance)
        if last is not None and last.status in (Status.VACUOUS, Status.UNDEFINED):
            return self.ill_posed(self.last_value, last)
        missing = "is proved" if found.holding is None else "is refuted"
        reason = f"No value of {self.constant} was found at which the claim {missing}."
        if found.holding is None and last is not None and last.status == Status.REFUTED:
            values = [near(value) for value in self.refuted]
            low, high = (round_fraction(v, 3).term for v in (min(values), max(values)))
            tried = f"at {low}" if low is high else f"at each value tried, from {low} to {high}"
            reason += f" It is refuted {tried}; perhaps no constant works."
        return replace(found, reason=reason)

    def highest(self, climber: Climber, starts: list[Worst]) -> Worst:
        def safest(worst: Worst) -> float:
            return climber.direction * worst.constant

        picks = dict.fromkeys([0, len(starts) // 8, len(starts) // 3])
        return max((climber.climb(starts[k], self.budget.share(0.07)) for k in picks), key=safest)

    def by_estimate(self, climber: Climber, used: Climber, worst: Worst) -> None:
        for restart in range(_RESTARTS):
            if restart:
                used, worst = self.further(climber, worst)
            self.peaks.append((used, worst))
            self.refute(used, worst)
            if abs(worst.constant) >= HUGE:
                return
            status = self.prove(used, worst)
            if status != Status.REFUTED or self.last is None or self.last.counterexample is None:
                return
            # The climb ended on a lesser peak: go on from the counterexample.
            values = dict(self.last.counterexample.values)  # type: ignore[attr-defined]
            point = {leaf: near(values[leaf]) for leaf in climber.leaves}
            start = climber.push(point, float(near(self.refuted[-1])))
            worst = climber.climb(start, self.budget.share(0.1))

    def try_between(self) -> None:
        """A plain fraction inside a wide bracket may be the limit that the climb fell short of."""
        holding, failing = self.found.holding, self.found.failing
        if holding is not None and failing is not None and not self.concluded():
            low, high = sorted((near(holding), near(failing)))
            plain = _simplest_fraction(low, high)
            if low < plain < high:
                self.check(num(plain), 0.1)

    def further(self, climber: Climber, worst: Worst) -> tuple[Climber, Worst]:
        """Follow a worst point that runs off, if the constant is still moving."""
        if 1 / HUGE < abs(worst.constant) < HUGE and (found := climber.stretched(worst)):
            better = found[0].climb(found[1], self.budget.share(0.1))
            gain = climber.direction * (better.constant - worst.constant)
            if gain > 1e-9 * abs(worst.constant):
                return found[0], better
        return climber, worst

    def prove(self, climber: Climber, worst: Worst) -> Status:
        estimate, share = worst.constant, 0.35
        is_shrinking = climber.direction * estimate < 0
        if abs(estimate) <= 1 / HUGE:
            if (status := self.check(num(0), share, named=True)) != Status.UNKNOWN:
                return status
        elif is_shrinking and abs(estimate) < _TINY:
            # It may be on its way to 0, or be a tiny constant which then replaces 0.
            is_safe = self.found.holding or self.check(num(0), share, named=True) == Status.PROVED
            share = 0.05 if is_safe else share
        for value, named in self.proposals(climber, worst):
            if (status := self.check(value, share, named)) != Status.UNKNOWN:
                break
        return status

    def refute(self, climber: Climber, worst: Worst) -> None:
        estimate = Fraction(worst.constant)
        if abs(estimate) >= HUGE:  # there is no sharp constant to be near, so a plain one will do
            estimate = Fraction(10**30 if estimate > 0 else -(10**30))
        step = (
            -climber.direction * self.tolerance * (abs(estimate) if abs(estimate) > 1 / HUGE else 1)
        )
        value = _decimal(simplest(*sorted((estimate + step / 100, estimate + step * 2 / 5))))
        problem = self.at(value)
        for digits in (1, 2, 3, 4, 6, 9, 14, 40, 200):  # the plainest witness that will do
            point = {x: num(round_fraction(v, digits).fraction) for x, v in worst.point.items()}
            point |= {x: substitute(term, point) for x, term in climber.solved.items()}
            with suppress(Refusal):
                if self.record(value, witness.counterexample(problem, point)) == Status.REFUTED:
                    return
        self.check(value, 0.1)

    def proposals(self, climber: Climber, worst: Worst) -> Iterator[tuple[Term, bool]]:
        """Constants to try to prove: a closed form, a decimal just past it, then looser ones."""
        estimate, direction = Fraction(worst.constant), climber.direction
        if abs(estimate) > 1 / HUGE:
            # Short of its limit, a decimal just past the estimate is neither proved nor refuted.
            slack = 1.0 if climber.is_cut_short(worst.point) else float(self.tolerance) / 2
            form = closed_form(worst.constant, direction, slack)
            if form := form or _from_point(climber, worst):
                yield form, True
        step = direction * (abs(estimate) if abs(estimate) > 1 / HUGE else 1)
        for width in (self.tolerance / 2, Fraction(1, 100), Fraction(1, 2)):
            ends = (estimate + step * width / 2, estimate + step * width)
            yield _decimal(simplest(*sorted(ends))), False

    def by_bisection(self) -> None:
        """For claims with sums or expectations: nothing but verdicts."""
        usual: tuple[int | Fraction, ...] = (
            1,
            4,
            Fraction(1, 4),
            64,
            Fraction(1, 64),
            10**6,
            Fraction(1, 10**6),
            0,
            -1,
        )
        stated = [part for formula in self.problem.assumptions for part in conjuncts(formula)]
        ends = [end for end in span(stated, self.constant) if end is not None]
        for guess in (*usual, *(end * Fraction(k, 16) for end in ends for k in (15, 16, 17))):
            if self.found.holding and self.found.failing:
                break
            if self.check(num(guess), 0.06) == Status.VACUOUS:
                return
        is_open = False
        while self.found.holding and self.found.failing and self.budget.left:
            holding, failing = near(self.found.holding), near(self.found.failing)
            low, high = sorted((holding, failing))
            if self.concluded():
                return
            # The simplest fraction that is proved may be sharp, so look just beside it too.
            beside = holding + (1 if failing > holding else -1) * self.tolerance / 2 * (
                abs(holding) or 1
            )
            if not is_open and low < beside < high:
                is_open = True
                verdict = decide(self.at(_decimal(beside)), self.budget.share(0.1))
                if verdict.status == Status.REFUTED:
                    self.record(_decimal(beside), verdict)
                    self.is_simple = holding.denominator <= 100
                continue
            margin = (high - low) / 64
            status = self.check(num(_simplest_fraction(low + margin, high - margin)), 0.1)
            if status not in (Status.PROVED, Status.REFUTED):
                return
            is_open = status == Status.REFUTED


def _from_point(climber: Climber, worst: Worst) -> Term | None:
    """The constant that makes the claim an equality at a plain point beside the worst one."""
    point = {x: plain for x, v in worst.point.items() if (plain := plain_number(v)) is not None}
    if len(point) < len(worst.point) or climber.claim.op not in RELATIONS:
        return None
    left, right = map(without_steps, substitute(climber.claim, point).args)
    algebra = Algebra(climber.constant, [climber.claim])
    with suppress(InputError, *SYMPY_GIVES_UP):
        for form in algebra.roots(algebra.load(left - right)):
            is_plain = form.size <= _MOST_NODES and exact.defined(form)
            if is_plain and is_just_past(form, worst.constant, climber.direction, 1e-6):
                return form
    return None


def _simplest_fraction(low: Fraction, high: Fraction) -> Fraction:
    if low <= 0:
        return Fraction(0) if high >= 0 else -_simplest_fraction(-high, -low)
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / _simplest_fraction(1 / (high - whole), 1 / (low - whole))


def _decimal(value: Fraction) -> Term:
    return round_fraction(value, 20).term
