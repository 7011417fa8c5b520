"""Build points that meet the facts, one variable after another.

Each variable is placed between bounds in the earlier ones by a logit: the logarithm of its
distance from a bound, or of its odds between two. So a sample covers many scales, and a point on a
boundary stays on it when the earlier variables move.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from random import Random
from typing import NamedTuple

import numpy as np

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.terms import Term, conjuncts, fact, literal, node, var
from symbounds.search.floats import Array, Value
from symbounds.search.refute.points.algebra import Signs
from symbounds.search.refute.points.arithmetic import BETWEEN, Arithmetic, BallArray, Batch
from symbounds.search.refute.points.solving import Bound, Solver

EDGE = 700.0  # a logit of this size puts its variable exactly on the bound
SMALL = 1e-9  # an unbounded variable is on a linear scale below this size
_MAX_SIZE = 3000  # of a fact after an equation has been put into it
_HALF = node("div", 1, 2)


@dataclass
class Step:
    leaf: Term
    integer: bool = False
    low: Term | None = None
    high: Term | None = None
    equal: Term | None = None
    strict: tuple[bool, bool] = (False, False)  # whether each end is left out
    met: list[Term] = field(default_factory=list)  # the facts that gave the bounds
    open: list[Term] = field(default_factory=list)  # the others in this and earlier variables

    def __post_init__(self) -> None:
        self.knobs = var(f"{self.leaf.value} away"), var(f"{self.leaf.value} side")
        self.value = self._value()

    @property
    def ends(self) -> list[Term]:
        return [end for end in (self.equal, self.low, self.high) if end is not None]

    def _value(self) -> Term:
        (away, side), low, high = self.knobs, self.low, self.high
        if self.equal is not None:
            return self.equal
        if low is not None and high is not None:
            # Measured from the nearer end, so that both ends can be approached closely.
            value = node(BETWEEN, low, high, away, side)
        elif low is not None:
            value = away if literal(low) == 0 else low + away * (1 + node("abs", low))
        elif high is not None:
            value = high - away * (1 + node("abs", high))
        else:
            value = away
        return node("floor", value + _HALF) if self.integer else value

    def place(self, batch: Batch, logits: Array) -> Value | BallArray:
        """The values that the logits give."""
        if self.equal is not None:
            return batch.value(self.equal)
        distance, side = self.knobs
        if self.low is None and self.high is None:
            away = SMALL * np.sinh(logits)
        elif self.low is None or self.high is None:
            outward = logits if self.high is None else -logits
            away = np.exp(outward) * (outward > -EDGE)
        else:
            away = np.exp(-np.abs(logits)) * (np.abs(logits) < EDGE)
            batch.values[side] = logits > 0
        batch.values[distance] = batch.arithmetic.distance(away)
        return batch.value(self.value)

    def logits_for(self, batch: Batch, wanted: Array) -> Array:
        """The logits that give these values; nan for a value out of bounds."""
        if self.low is None and self.high is None:
            return np.arcsinh(wanted / SMALL)
        low, high = (None if end is None else batch.floats(end) for end in (self.low, self.high))
        above = 1 + np.abs(high) if low is None else wanted - low
        below = 1 + np.abs(low) if high is None else high - wanted
        return np.clip(np.log(above) - np.log(below), -EDGE, EDGE)


class Sample(NamedTuple):
    batch: Batch
    inside: Array  # whether all facts seem to hold
    shortfall: Array  # how far they are from that


class Plan:
    """The same facts and seed give the same plan. Seed 0 gives the one most likely to work."""

    def __init__(
        self, leaves: Sequence[Term], facts: Sequence[Term], signs: Signs, seed: int, budget: Budget
    ) -> None:
        self.random, self.seed = Random(seed), seed
        self.solver = Solver(signs, lambda: not seed or self.random.random() < 0.5)
        self.solved: dict[tuple[Term, Term], list[Bound]] = {}
        self.steps: list[Step] = []
        left = [part for formula in facts for part in self._chosen(formula)]
        self.integers = {leaf for leaf in leaves if fact("integer", leaf) in left}
        uses: dict[Term, list[Term]] = {leaf: [] for leaf in reversed(leaves)}
        costs: dict[Term, float] = {}
        self.is_empty = False
        while True:  # from the last variable to the first
            for formula in left:
                self.is_empty |= not formula.free and exact.truth(formula) is False
                for leaf in formula.free:
                    uses[leaf].append(formula)
            if not uses:
                break
            for leaf in [leaf for leaf in uses if leaf not in costs]:
                budget.check()
                costs[leaf] = self._cost(leaf, uses[leaf])
            last = min(uses, key=costs.__getitem__)
            step, left = self._step(last, uses[last])
            self.steps.insert(0, step)
            for formula in uses.pop(last):
                for leaf in formula.free - {last}:
                    uses[leaf].remove(formula)
                    costs.pop(leaf, None)
        self.moving = [k for k, step in enumerate(self.steps) if step.equal is None]

    def _chosen(self, formula: Term) -> list[Term]:
        """The conjuncts; a later plan also commits itself to one case of a disjunction."""
        parts = []
        for part in conjuncts(formula):
            commits = part.op == "or" and part.args and self.seed
            parts += self._chosen(self.random.choice(part.args)) if commits else [part]
        return parts

    def _bounds(self, formula: Term, leaf: Term) -> list[Bound]:
        if (formula, leaf) not in self.solved:
            bounds = self.solver.solve(formula, leaf)
            if any(not b.term.free and not exact.defined(b.term) for b in bounds):
                bounds = []
            if self.seed % 3 == 2 and formula.op != "eq" and any(b.depth for b in bounds):
                bounds = []  # solving may have lost a branch, so some plans do without
            self.solved[formula, leaf] = bounds
        return self.solved[formula, leaf]

    def _cost(self, leaf: Term, facts: Sequence[Term]) -> float:
        """How bad a choice the variable is for the last place."""
        cost = 3 * self.random.random() if self.seed else 0.0
        equations = [
            b for f in facts if f.op == "eq" for b in self._bounds(f, leaf) if b.op == "eq"
        ]
        if equations:
            return cost - 100 + min(b.depth for b in equations) + 20 * (leaf in self.integers)
        sides = set()
        for formula in facts:
            bounds = self._bounds(formula, leaf)
            sides |= {bound.op[0] for bound in bounds}
            if len(formula.free) > 1:
                cost += bounds[0].depth / 4 - 1 if bounds else 4
        return cost + (len(sides) > 1) / 2  # two bounds may leave no room between them

    def _step(self, leaf: Term, facts: Sequence[Term]) -> tuple[Step, list[Term]]:
        """The step, and what its facts ask of the earlier variables."""
        solved = [(formula, bound) for formula in facts for bound in self._bounds(formula, leaf)]
        equations = [(formula, bound) for formula, bound in solved if bound.op == "eq"]
        if equations:
            equation, bound = min(equations, key=lambda pair: pair[1].depth)
            others = [formula for formula in facts if formula is not equation]
            if any(formula.size * bound.term.size > _MAX_SIZE for formula in others):
                return Step(leaf, equal=bound.term, met=[equation], open=others), []
            passed_on = [substitute(formula, {leaf: bound.term}) for formula in others]
            return Step(leaf, equal=bound.term, met=[equation]), passed_on
        integer = leaf in self.integers
        met = list(dict.fromkeys(formula for formula, _ in solved))
        low, high = ([b for _, b in solved if b.op[0] == side] for side in "gl")
        strict = [not integer and any(b.op[1] == "t" for b in side) for side in (low, high)]
        return Step(
            leaf, integer, _end(low, "max", integer), _end(high, "min", integer), None,
            (strict[0], strict[1]), met, [formula for formula in facts if formula not in met],
        ), []  # fmt: skip

    def build(
        self,
        arithmetic: Arithmetic,
        logits: Array,
        wishes: Array | None = None,
        pins: Mapping[Term, Sequence[Term]] | None = None,
        repeats: int = 1,
    ) -> Sample:
        """The points of the logits, which have a row for each step and a column for each point.

        ``wishes`` has values to take where the bounds allow (infinity for that of the variable
        before); the logits are changed to match. ``pins`` has closed terms that a variable must
        take: one for all points, or several, each for ``repeats`` points in turn.
        """
        rows = logits.shape[1]
        batch = Batch(arithmetic, rows)
        inside, shortfall = np.full(rows, not self.is_empty), np.zeros(rows)
        for k, step in enumerate(self.steps):
            pinned = [batch.value(term) for term in (pins or {}).get(step.leaf, ())]
            if len(pinned) == 1 and k < len(pins or ()) - 1:
                batch.values[step.leaf] = pinned[0]
                continue
            if wishes is not None and step.equal is None:
                before = batch.floats(self.steps[k - 1].leaf) if k else 1.0
                wished = step.logits_for(batch, np.where(np.isinf(wishes[k]), before, wishes[k]))
                logits[k] = np.where(np.isnan(wished), logits[k], wished)
            value = step.place(batch, logits[k])
            batch.values[step.leaf] = (
                arithmetic.overlay(value, rows, pinned, repeats) if pinned else value
            )
            for formula in (*filterfalse(batch.plainly_holds, step.met), *step.open):
                margin = batch.margin(formula)
                holds = margin.loose
                inside &= holds
                shortfall += np.where(holds, 0, np.abs(margin.score) + 0.01)
        return Sample(batch, inside, shortfall)


def _end(bounds: Sequence[Bound], join: str, integer: bool) -> Term | None:
    ends = list(dict.fromkeys(_whole_end(bound) if integer else bound.term for bound in bounds))
    end = Term(join, ends) if len(ends) > 1 else ends[0] if ends else None
    return end if end is None or end.free or not exact.defined(end) else exact.simplify(end)


def _whole_end(bound: Bound) -> Term:
    rounded = node("ceil" if bound.op in ("ge", "lt") else "floor", bound.term)
    return rounded + 1 if bound.op == "gt" else rounded - 1 if bound.op == "lt" else rounded
