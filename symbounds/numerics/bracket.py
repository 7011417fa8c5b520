"""The search behind ``best_constant``: estimate the constant, then have both sides certified."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symbounds import worker
from symbounds.budget import Budget
from symbounds.decide import decide
from symbounds.kernel import exact, witness
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.verdict import Status, Verdict
from symbounds.numerics import balls
from symbounds.numerics.boxes import simplest
from symbounds.numerics.constants import BestConstant
from symbounds.numerics.digits import round_fraction
from symbounds.numerics.worst import HUGE, Climber, Worst
from symbounds.terms.binding import substitute
from symbounds.terms.reader import parse
from symbounds.terms.tree import Term, mul_all, node, num

_KNOWN = ("e", "log(2)", "pi", "sqrt(2)", "sqrt(3)", "sqrt(e)", "e**2", "pi**2", "log(3)")
_RESTARTS = 4


class Bracketing:
    def __init__(self, problem: Problem, constant: Term, tolerance: Fraction, seconds: float):
        self.problem, self.constant, self.tolerance = problem, constant, tolerance
        self.budget = Budget(seconds)
        self.found = BestConstant(constant)
        self.last: Verdict | None = None

    def at(self, value: Term) -> Problem:
        claim, *rest = (
            substitute(t, {self.constant: value})
            for t in (self.problem.claim, *self.problem.assumptions)
        )
        return Problem(claim, tuple(rest))

    def record(self, value: Term, verdict: Verdict, named: bool = False) -> Status:
        self.last = verdict
        if verdict.status == Status.PROVED:
            self.found = replace(self.found, holding=value, proof=verdict, is_named=named)
        elif verdict.status == Status.REFUTED:
            self.found = replace(self.found, failing=value, refutation=verdict)
        worker.report(self.found)
        return verdict.status

    def check(self, value: Term, share: float, named: bool = False) -> Status:
        return self.record(value, decide(self.at(value), self.budget.share(share)), named)

    def run(self) -> BestConstant:
        terms = (self.problem.claim, *self.problem.assumptions)
        climber = (
            Climber(terms[0], self.constant, terms[1:]) if all(map(balls.can_run, terms)) else None
        )
        starts = climber.starts() if climber else []
        if climber and starts:
            self.by_estimate(climber, starts)
        else:
            self.by_bisection()
        return self.concluded()

    def concluded(self) -> BestConstant:
        found, last = self.found, self.last
        if found.holding is not None and found.failing is not None:
            ends = _near(found.holding), _near(found.failing)
            gap = (
                abs(ends[0] - ends[1]) / min(map(abs, ends))
                if all(ends)
                else abs(ends[0] - ends[1])
            )
            width = f"{'a relative ' * all(ends)}{round_fraction(gap, 2, 'up')}"
            if gap <= self.tolerance:
                return replace(found, status="proved", reason=f"The two ends differ by {width}.")
            return replace(
                found, reason=f"The ends differ by {width}; no closer ones were certified."
            )
        if last is not None and last.status in (Status.VACUOUS, Status.UNDEFINED):
            return replace(found, status=str(last.status), reason=last.reason)
        missing = "proved" if found.holding is None else "refuted"
        return replace(
            found, reason=f"No value of {self.constant} was found at which the claim is {missing}."
        )

    def by_estimate(self, climber: Climber, starts: list[Worst]) -> None:
        def safest(worst: Worst) -> float:
            return climber.direction * worst.constant

        picks = dict.fromkeys([0, len(starts) // 8, len(starts) // 3])
        worst = max((climber.climb(starts[k], self.budget.share(0.07)) for k in picks), key=safest)
        for _ in range(_RESTARTS):
            self.refute(climber, worst)
            if abs(worst.constant) >= HUGE:
                return
            for value, named in self.proposals(Fraction(worst.constant), climber.direction):
                status = self.check(value, 0.35, named)
                if status != Status.UNKNOWN:
                    break
            if status != Status.REFUTED or self.last is None or self.last.counterexample is None:
                return
            # The climb ended on a lesser peak: go on from the counterexample.
            values = dict(self.last.counterexample.values)  # type: ignore[attr-defined]
            point = {leaf: _near(values[leaf]) for leaf in climber.leaves}
            worst = climber.climb(climber.push(point, float(_near(value))), self.budget.share(0.1))

    def refute(self, climber: Climber, worst: Worst) -> None:
        estimate = Fraction(worst.constant)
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

    def proposals(self, estimate: Fraction, direction: int) -> Iterator[tuple[Term, bool]]:
        """Constants to try to prove: a closed form, a decimal just past it, then looser ones."""
        form = closed_form(float(estimate), direction, float(self.tolerance) / 2)
        if form is not None:
            yield form, True
        step = direction * (abs(estimate) if abs(estimate) > 1 / HUGE else 1)
        for width in (self.tolerance / 2, Fraction(1, 100), Fraction(1, 2)):
            ends = (estimate + step * width / 2, estimate + step * width)
            yield _decimal(simplest(*sorted(ends))), False

    def by_bisection(self) -> None:
        """For claims with sums or expectations: nothing but verdicts."""
        for guess in (1, 4, Fraction(1, 4), 64, Fraction(1, 64), 10**6, Fraction(1, 10**6), 0, -1):
            if self.found.holding and self.found.failing:
                break
            if self.check(num(guess), 0.06) == Status.VACUOUS:
                return
        is_open = False
        while self.found.holding and self.found.failing and self.budget.left:
            holding, failing = _near(self.found.holding), _near(self.found.failing)
            low, high = sorted((holding, failing))
            if self.concluded().status == "proved":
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
                    self.found = replace(self.found, is_named=holding.denominator <= 100)
                continue
            margin = (high - low) / 64
            status = self.check(num(_simplest_fraction(low + margin, high - margin)), 0.1)
            if status not in (Status.PROVED, Status.REFUTED):
                return
            is_open = status == Status.REFUTED


def _simplest_fraction(low: Fraction, high: Fraction) -> Fraction:
    if low <= 0:
        return Fraction(0) if high >= 0 else -_simplest_fraction(-high, -low)
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / _simplest_fraction(1 / (high - whole), 1 / (low - whole))


def _near(closed: Term) -> Fraction:
    value = exact.rational(closed)
    return value if value is not None else exact.enclose(closed, 256).fractions()[1] or Fraction(0)


def _decimal(value: Fraction) -> Term:
    return round_fraction(value, 20).term


def closed_form(estimate: float, direction: int, tolerance: float) -> Term | None:
    """The plainest familiar number just on the safe side of the estimate.

    The more there is to a form, the closer it must be, or something would always fit.
    """
    if abs(estimate) <= 1 / HUGE:
        return num(0)
    best = None
    for cost, form in _forms(abs(estimate)):
        form = form if estimate > 0 else -form
        past = direction * (float(_near(form)) - estimate) / abs(estimate)
        if -1e-13 <= past <= min(tolerance, 1e-3 / cost**2) and (best is None or cost < best[0]):
            best = cost, form
    return best and best[1]


def _forms(size: float) -> Iterator[tuple[int, Term]]:
    def ratios(value: float) -> Iterator[tuple[int, Term, Term]]:
        guess = Fraction(value).limit_denominator(2000 if value > 1e-3 else int(2 / value))
        for ratio in dict.fromkeys((Fraction(value).limit_denominator(32), guess)):
            if ratio and abs(ratio - value) < 1e-4 * value:
                yield (
                    min(ratio.numerator, ratio.denominator) + 2,
                    num(ratio.numerator),
                    num(ratio.denominator),
                )

    def quotient(top: list[Term], bottom: list[Term]) -> Term:
        above, below = ([t for t in side if t is not num(1)] for side in (top, bottom))
        return mul_all(above) / mul_all(below) if below else mul_all(above)

    for cost, p, q in ratios(size):
        yield cost, quotient([p], [q])
    for cost, p, q in ratios(size**2):
        yield 4 * cost, node("sqrt", quotient([p], [q]))
    for known in map(parse, _KNOWN):
        for shift, base in enumerate(
            (known, known - 1, known + 1, known - 2, 1 - known, 2 * known - 1, 1 - 1 / known)
        ):
            value, weight = float(_near(base)), 30 if shift else 10
            if value > 0:
                yield from (
                    (weight * c, quotient([p, base], [q])) for c, p, q in ratios(size / value)
                )
                yield from (
                    (weight * c, quotient([p], [q, base])) for c, p, q in ratios(size * value)
                )
        for cost, p, q in ratios(size**2 * float(_near(known))):
            yield 30 * cost, node("sqrt", quotient([p], [q, known]))
        for cost, p, q in ratios(size**2 / float(_near(known))):
            yield 30 * cost, node("sqrt", quotient([p, known], [q]))
