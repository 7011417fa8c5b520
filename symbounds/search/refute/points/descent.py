"""Sample a plan on many scales, then walk from the best samples towards a target formula."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from symbounds.budget import Budget
from symbounds.kernel.terms import Term
from symbounds.search.floats import Array
from symbounds.search.refute.points.arithmetic import Arithmetic
from symbounds.search.refute.points.plan import EDGE, SMALL, Plan, Sample

_SIMPLE = np.array(
    [0, 0, 1, 1, 1, 2, 2, 0.5, 0.5, -1, -1, 3, 4, 0.25, 0.75, 1 / 3, -2, -0.5, 10, np.inf, np.inf]
)
_PROPOSALS = 12
_LOST = -1e9
TOUCHING = -1e-9  # a walker with this score has come close enough to a tie to guess where it is


class Effort(NamedTuple):
    samples: int
    walkers: int = 0
    rounds: int = 0
    reach: float = 1.0  # stretches the scales that are sampled
    lines: bool = False  # walk from simple points, along one variable each


class Hit(NamedTuple):
    """Logits whose point seems to meet the target."""

    target: Term
    logits: Array
    is_tie: bool


def draw(plan: Plan, random: np.random.Generator, rows: int, reach: float = 1.0) -> Array:
    """Logits: most near 1, some far out, some on a bound."""
    shape = (len(plan.steps), rows)
    spread = np.array([1, 1, 2, 2, 3, 5, 9, 20])[random.integers(8, size=rows)] * reach
    logits = random.standard_normal(shape) * spread
    luck = random.random(shape)
    # Every tenth point has all its logits alike: a corner or a diagonal, which luck would miss.
    logits[:, 9::10], luck[:, 9::10] = logits[:1, 9::10], luck[:1, 9::10]
    for k, step in enumerate(plan.steps):
        if step.low is None and step.high is None:
            signed = np.where(luck[k] < 0.55, 1, -1) * np.exp(logits[k])
            logits[k] = np.arcsinh(signed / SMALL)
            continue
        logits[k] += step.integer * (step.high is None)
        for end, strict, side in zip((step.low, step.high), step.strict, (-1, 1), strict=True):
            if end is not None:
                # A bound that depends on other variables is usually what the claim turns on.
                share = (0.5 if end.free else 0.2) / len(step.ends)
                on_it = luck[k] < share if side < 0 else luck[k] > 1 - share
                logits[k] = np.where(
                    on_it, side * (6 + 3 * np.abs(logits[k]) if strict else EDGE), logits[k]
                )
    return np.clip(logits, -EDGE, EDGE)


def _wishes(random: np.random.Generator, shape: tuple[int, int], count: int) -> Array:
    """Simple values for the first points, since ties and poles lie at such."""
    wishes = np.full(shape, np.nan)
    wishes[:, :count] = _SIMPLE[random.integers(len(_SIMPLE), size=(shape[0], count))]
    return wishes


def _judge(sample: Sample, target: Term) -> tuple[Array, Array, Array]:
    margin = sample.batch.margin(target)
    score = np.where(sample.inside, np.maximum(margin.score, -3), -4 - sample.shortfall)
    return (
        np.where(np.isfinite(score), score, _LOST),
        sample.inside & margin.firm,
        sample.inside & margin.loose,
    )


def _wildness(logits: Array) -> Array:
    """How far each point is from one whose variables are all near 1 or on a bound."""
    sizes = np.abs(logits)
    unbounded = np.abs(sizes - np.arcsinh(1 / SMALL))
    return np.where(sizes == EDGE, 0, np.minimum(sizes, unbounded)).sum(axis=0)


def _hits(target: Term, logits: Array, firm: Array, loose: Array) -> Iterator[Hit]:
    """The tamest point that meets the target; failing that, the tamest that ties."""
    is_tie = not firm.any()
    chosen = loose if is_tie else firm
    if chosen.any():
        wildness = np.where(chosen, _wildness(logits), np.inf)
        # Far out, floats see a tie wherever they run out of digits.
        if not is_tie or wildness.min() < 8 + 2 * len(logits):
            yield Hit(target, logits[:, wildness.argmin()].copy(), is_tie)


class Descent:
    """One search, with its own seeded generator. ``best`` has the walkers' logits, best first."""

    def __init__(self, plan: Plan, arithmetic: Arithmetic, seed: int, budget: Budget) -> None:
        self.plan, self.arithmetic, self.budget = plan, arithmetic, budget
        self.random = np.random.default_rng(seed)
        self.best: Array | None = None

    def hits(self, targets: Sequence[Term], effort: Effort) -> Iterator[Hit]:
        """Try every target on one sample, then descend towards the last."""
        if self.plan.is_empty:
            return
        rows = effort.samples if self.plan.moving else 1
        logits = draw(self.plan, self.random, rows, effort.reach)
        wishes = _wishes(self.random, logits.shape, rows if effort.lines else rows // 3)
        sample = self.plan.build(self.arithmetic, logits, wishes)
        for target in targets:
            self.budget.check()
            score, firm, loose = _judge(sample, target)
            yield from _hits(target, logits, firm, loose)
        if effort.rounds and self.plan.moving:
            # The very best often sit where the claim is merely tight, so take lesser ones too.
            ranks = (np.linspace(0, 1, effort.walkers) ** 2.5 * rows / 3).astype(int)
            chosen = np.argsort(-score, kind="stable")[
                np.maximum(ranks, np.arange(len(ranks))) % rows
            ]
            yield from self._walk(targets[-1], logits[:, chosen], score[chosen], effort)

    def _walk(self, target: Term, logits: Array, score: Array, effort: Effort) -> Iterator[Hit]:
        walkers = len(score)
        stride, heading = np.ones(walkers), np.zeros_like(logits)
        # Some walkers keep a variable fixed, so that they cannot slide off to a trivial limit.
        free = self.random.random(logits.shape) < (0.8 if len(self.plan.moving) > 1 else 1)
        free[[k for k in range(len(logits)) if k not in self.plan.moving]] = False
        if effort.lines:
            free = self.random.choice(self.plan.moving, walkers) == np.arange(len(logits))[:, None]
        for _ in range(effort.rounds):
            self.budget.check()
            proposals, moves = self._proposals(logits, stride, heading, free)
            scores, firm, _ = _judge(self.plan.build(self.arithmetic, proposals), target)
            if firm.any():
                yield from _hits(target, proposals, firm, firm)
            pick = scores.reshape(walkers, -1).argmax(axis=1) + _PROPOSALS * np.arange(walkers)
            better = scores[pick] > score
            length = np.abs(moves[:, pick]).max(axis=0)
            stride = np.where(better, np.clip(length, stride / 30, 50), stride / 6)
            stride = np.where(stride < 1e-14, 1.0, stride)
            heading = np.where(better, heading * 0.6 + moves[:, pick], heading * 0.5)
            logits, score = (
                np.where(better, proposals[:, pick], logits),
                np.fmax(score, scores[pick]),
            )
            self.best = logits[:, np.argsort(-score, kind="stable")]
        touching = (score > TOUCHING) & effort.lines
        for row in np.argsort(_wildness(logits), kind="stable"):
            if touching[row]:
                yield Hit(target, logits[:, row], is_tie=True)

    def _proposals(
        self, logits: Array, stride: Array, heading: Array, free: Array
    ) -> tuple[Array, Array]:
        random, (count, walkers) = self.random, logits.shape
        shape = (count, walkers, _PROPOSALS)
        moves = random.standard_normal(shape) * (
            random.random(shape) < max(0.6, 1 / count) / (1 + count // 8)
        )
        moves *= stride[:, None] * np.exp(1.3 * random.standard_normal(shape[1:]))
        moves[:, :, 0] = heading * 0.5
        moves[:, :, 1] = heading * 2
        # Along a diagonal, products and quotients of two variables stay as they are.
        moves[:, :, 2] = random.integers(-1, 2, size=logits.shape) * np.maximum(stride, 0.5)
        moves *= free[:, :, None]
        proposals = logits[:, :, None] + moves
        # The last proposal draws one logit anew, which is the way onto a bound and off it.
        anew = (random.integers(count, size=walkers) == np.arange(count)[:, None]) & free
        proposals[:, :, -1] = np.where(anew, draw(self.plan, random, walkers), logits)
        moves[:, :, -1] = anew * 0.5
        return np.clip(proposals, -EDGE, EDGE).reshape(count, -1), moves.reshape(count, -1)
