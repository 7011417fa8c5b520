"""Estimate a sharp constant, by climbing towards the point that asks the most of it.

Only a guide: what it finds is handed to the kernel. It works in Arb because the worst point is
often a limit such as x -> 0, where floats cancel to nothing.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.certified import balls
from symbounds.kernel.certified.domains import span, with_meaning
from symbounds.kernel.certified.intervals import precision
from symbounds.kernel.terms import Term, conjuncts, fact, node, num
from symbounds.numerics.algebra import Algebra
from symbounds.numerics.boxes import samples
from symbounds.search.bisection import bisection

HUGE = 1e150
_BITS = 512
_REACH = 60.0  # of a coordinate, so that points keep between about 1e-26 and 1e26 of their bounds
_POWERS = [10.0**k for k in range(-12, 13)]
_WIDE = [10.0**k for k in range(-144, 145, 6)]
_GRIDS = (_POWERS, *([*(-c for c in reversed(grid)), 0.0, *grid] for grid in (_POWERS, _WIDE)))
_FAR = 40.0  # a coordinate beyond this has run towards an end of its range
_MOST_EXPONENT = {False: 10**8, True: 60_000}  # of a stretched variable: real, or whole
Values = dict[Term, Fraction]


class Worst(NamedTuple):
    constant: float  # the claim fails with it at ``point``, and holds there with one just past it
    point: Values


class Climber:
    def __init__(self, claim: Term, constant: Term, assumptions: Sequence[Term]) -> None:
        self.solved: dict[Term, Term] = {}  # variables that an equation fixes
        facts = [part for formula in assumptions for part in conjuncts(formula)]
        while (solved := _solve_one(facts, constant)) is not None:
            equation, step = solved
            self.solved = {k: substitute(v, step) for k, v in self.solved.items()} | step
            facts = [substitute(f, step) for f in facts if f is not equation]
        claim = substitute(claim, self.solved)
        self.claim, self.constant, self.facts = claim, constant, facts
        self.domain = with_meaning(f for f in facts if constant not in f.free)
        self.leaves = sorted((claim.free | self.domain.free) - {constant}, key=str)
        self.spans = [span(conjuncts(self.domain), leaf) for leaf in self.leaves]
        self.whole = [fact("integer", leaf) in facts for leaf in self.leaves]
        self.program = balls.Program(claim, facts, constant.value)
        self.draws = random.Random(0)
        self.limits: dict[Term, int] = {}  # how far each stretched variable is followed
        self.direction = 0  # 1 if a larger constant is safer, -1 if a smaller one is

    def outcomes(self, point: Values, constants: Sequence[float]) -> list[bool | None]:
        found: list[bool | None] = [None] * len(constants)
        with precision(_BITS), suppress(balls.Doubt, balls.Outside):
            registers = self.program.start({leaf.value: value for leaf, value in point.items()})
            for k, constant in enumerate(constants):
                with suppress(balls.Doubt, balls.Outside):
                    found[k] = self.program.finish(registers, balls.arb(constant))
        return found

    def fails(self, point: Values, constant: float) -> bool:
        return self.outcomes(point, [constant])[0] is False

    def starts(self) -> list[Worst]:
        """Find the direction, and the samples that ask the most."""
        points = samples(self.domain, self.leaves, 60)
        for grid in map(self._allowed, _GRIDS):
            columns = zip(*(self.outcomes(point, grid) for point in points), strict=True)
            states = [
                (c, False not in seen)
                for c, seen in zip(grid, columns, strict=False)
                if seen != (None,) * len(seen)
            ]
            for (low, low_holds), (high, high_holds) in pairwise(states):
                if low_holds != high_holds:
                    self.direction = 1 if high_holds else -1
                    failing = [
                        c
                        for c in (grid if high_holds else grid[::-1])
                        if self.direction * (c - (low if high_holds else high)) <= 0
                    ]
                    return self._ranked(points, failing[::-1][:3])
        return []

    def _allowed(self, grid: list[float]) -> list[float]:
        """With more values near any ends that the assumptions set for the constant."""
        low, high = span(self.facts, self.constant)
        ends = [float(end) for end in (low, high) if end and 1 / HUGE < abs(end) < HUGE]
        shares = (0.5, 0.9, 0.999, 1, 1.001, 1.1, 2)
        return sorted({*grid, *(end * share for end in ends for share in shares)})

    def far(self, point: Values) -> dict[Term, bool]:
        """The variables that have run towards 0 or infinity, and whether it is upward."""
        return {
            leaf: coordinate > 0
            for leaf, coordinate, ends in zip(
                self.leaves, self.coordinates(point), self.spans, strict=True
            )
            if abs(coordinate) > _FAR
            and (ends[coordinate > 0] is None or ends[coordinate > 0] == 0)
        }

    def stretched(self, worst: Worst) -> tuple[Climber, Worst] | None:
        """A search over the logarithms of the far variables, where log(n) can run its course."""
        values, point, bounds, limits = {}, dict(worst.point), [], {}
        for leaf in self.far(worst.point):
            value, whole = point.pop(leaf), fact("integer", leaf) in self.facts
            if not value:
                return None
            y = fresh(f"log_{leaf}", [self.claim, *self.facts])
            size = abs(_log(abs(value))) / (math.log(2) if whole else 1)
            power = num(2) ** y if whole else node("exp", y if abs(value) > 1 else -y)
            values[leaf], point[y] = (
                power if value > 0 else -power,
                Fraction(round(size) if whole else size),
            )
            limits[y] = _MOST_EXPONENT[whole]
            bounds += [node("ge", y, 1), node("le", y, limits[y])]
            bounds += [fact("integer", y)] * whole
        if not values:
            return None
        facts = [
            substitute(f, values) for f in self.facts if f.op != "fact" or f.args[0] not in values
        ]
        other = Climber(substitute(self.claim, values), self.constant, [*facts, *bounds])
        other.solved = {k: substitute(v, values) for k, v in self.solved.items()} | values
        other.direction, other.limits = self.direction, limits
        start = worst.constant - self.direction * abs(worst.constant) / 100
        return (other, other.push(point, start)) if other.fails(point, start) else None

    def is_cut_short(self, point: Values) -> bool:
        """Whether it was followed as far as it may be, so that the constant is still moving."""
        return any(point[y] > 0.9 * limit for y, limit in self.limits.items())

    def _ranked(self, points: list[Values], failing: list[float]) -> list[Worst]:
        found = []
        for point in points:
            constant = next((c for c in failing if self.fails(point, c)), None)
            if constant is not None:
                found.append(self.push(point, constant))
        return sorted(found, key=lambda worst: -self.direction * worst.constant)

    def push(self, point: Values, failing: float, step: float = 1e-3) -> Worst:
        """Move the constant for as long as the claim still fails at the point."""
        step *= self.direction * (abs(failing) or 1e-10 / HUGE)
        while abs(failing) < HUGE:
            if failing * (failing + step) <= 0 and abs(failing) > 1e-10 / HUGE:
                step = -0.75 * failing  # across zero, a constant that divides changes its role
            if not self.fails(point, failing + step):
                break
            failing, step = failing + step, step * 8
        if abs(failing) < HUGE:
            failing, _ = bisection(
                lambda constant: not self.fails(point, constant),
                failing,
                failing + step,
                steps=700,
                is_narrow=lambda near, far: abs(far - near) < 2e-12 * abs(near),
            )
        return Worst(failing, point)

    def climb(self, worst: Worst, budget: Budget) -> Worst:
        coordinates, stride = self.coordinates(worst.point), 1.0
        heading, idle, gain = [0.0] * len(coordinates), 0, 1e-3
        while (
            coordinates
            and idle < 120 + 40 * len(coordinates)
            and budget.left
            and 1 / HUGE < abs(worst.constant) < HUGE
        ):
            move = self.move(heading, stride)
            trial = [
                max(-_REACH, min(_REACH, g + m)) for g, m in zip(coordinates, move, strict=True)
            ]
            point = self.point(trial)
            further = worst.constant + self.direction * 1e-11 * abs(worst.constant)
            idle += 1
            if self.fails(point, further):
                better = self.push(point, further, gain)
                gain = max(abs(better.constant / worst.constant - 1), 1e-11)
                worst, coordinates, stride = better, trial, min(2 * stride, 8)
                heading = [h / 2 + m for h, m in zip(heading, move, strict=True)]
                idle = 0 if gain > 1e-10 else idle
            else:
                stride = stride * 0.85 if stride > 1e-6 else 1.0
        return worst

    def move(self, heading: list[float], stride: float) -> list[float]:
        draws, luck = self.draws, self.draws.random()
        size = stride * math.exp(draws.gauss(0, 1.5))
        if luck < 0.15:
            scale = draws.choice((0.3, 1, 3))
            return [scale * h for h in heading]
        if luck < 0.5:  # along an axis or a diagonal, which keeps products and ratios
            size = draws.choice((size, size, 1.0))
            return [size * draws.choice((-1, 0, 1)) for _ in heading]
        return [size * draws.gauss(0, 1) for _ in heading]

    def coordinates(self, point: Values) -> list[float]:
        found = []
        for leaf, (low, high) in zip(self.leaves, self.spans, strict=True):
            if low is None and high is None:
                found.append(
                    math.asinh(1000 * float(max(Fraction(-HUGE), min(Fraction(HUGE), point[leaf]))))
                )
            else:
                above = 1 if low is None else point[leaf] - low
                below = 1 if high is None else high - point[leaf]
                found.append(_log(above) - _log(below))
        return found

    def point(self, coordinates: list[float]) -> Values:
        found = {}
        for leaf, coordinate, (low, high), whole in zip(
            self.leaves, coordinates, self.spans, self.whole, strict=True
        ):
            odds = Fraction(math.exp(coordinate))
            if low is None:
                value = Fraction(math.sinh(coordinate) / 1000) if high is None else high - 1 / odds
            else:
                value = low + odds if high is None else low + (high - low) * odds / (1 + odds)
            found[leaf] = Fraction(round(value)) if whole else value
        return found


def _log(value: Fraction | int) -> float:
    return math.log(value.numerator) - math.log(value.denominator) if value > 0 else -_REACH


def _solve_one(facts: list[Term], constant: Term) -> tuple[Term, dict[Term, Term]] | None:
    """An equation, and a variable that it fixes. Samples would never meet it by luck."""
    for equation in (f for f in facts if f.op == "eq" and constant not in f.free):
        for leaf in sorted(
            equation.free, key=lambda leaf: (fact("integer", leaf) in facts, str(leaf))
        ):
            algebra = Algebra(leaf, facts)
            with suppress(InputError):
                roots = algebra.roots(algebra.load(equation.args[0] - equation.args[1]))
                if roots:
                    return equation, {leaf: min(roots, key=lambda root: root.size)}
    return None
