"""Turn a hit into exact coordinates, each as simple as it can be."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import TypeVar

import numpy as np

from symbounds.budget import Budget
from symbounds.kernel import exact
from symbounds.kernel.core import Refusal
from symbounds.refute.points.arithmetic import Arithmetic, Batch
from symbounds.refute.points.descent import Hit, draw
from symbounds.refute.points.plan import EDGE, Plan, Step
from symbounds.terms.binding import substitute
from symbounds.terms.tree import E, Term, num

Found = TypeVar("Found")
Certify = Callable[[Mapping[Term, Term]], Found]

FAVOURITES = [
    num(Fraction(text))
    for text in ["1", "0", "2", "1/2", "-1", "3", "4", "1/4", "3/4", "-2", "-1/2", "5", "10", "1/10", "100", "1/100"]
]  # fmt: skip
_CLOSED_FORM = 12.0  # the cost of an irrational coordinate: that of about five digits
_TRIES = 4


def _cost(value: Fraction) -> float:
    """Roughly how many characters it takes to write the number, as a fraction or a decimal."""
    top, bottom = abs(value.numerator), value.denominator
    if not top:
        return 0.0
    plain = 1.3 * math.log10(top * bottom) + math.log10(bottom)
    places = bottom.bit_length()
    digits, left = divmod(top * 10**places, bottom)
    if left:
        return plain
    while digits % 10 == 0:
        digits, places = digits // 10, places - 1
    return min(plain, 2 * math.log10(digits) + 1.5 + math.log1p(abs(places)))


def _roundings(value: Fraction, most: int) -> Iterator[Fraction]:
    """Powers of ten on the way to 1, then the decimals on either side with ever more digits."""
    if not value:
        return
    exponent = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))
    for share in (0.25, 0.5, 0.75, 0.9) if abs(exponent) > 2 else ():
        yield (1 if value > 0 else -1) * Fraction(10) ** round(exponent * share)
    for digits in (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 60):
        if digits <= most:
            unit = Fraction(10) ** (exponent + 1 - digits)
            below = value // unit * unit
            yield from (below, below + unit)


def closed(term: Term, values: Mapping[Term, Term]) -> Term | None:
    """The term at these values, simplified; None if that is not a number."""
    try:
        value = exact.simplify(substitute(term, values))
    except (exact.Undefined, exact.Undecided):
        return None
    rational = None if value.op == "num" else exact.rational(value)
    return value if rational is None else num(rational)


def _candidates(step: Step, batch: Batch, values: Mapping[Term, Term], is_tie: bool) -> list[Term]:
    """Exact values to try for the step's variable, simplest first."""
    ends = [end for end in (closed(end, values) for end in step.ends) if end is not None]
    near = batch.arithmetic.fraction(batch.value(step.leaf), 0)
    if step.equal is not None or near is None:
        return ends
    most = int(batch.arithmetic.bits * 0.3)
    numbers = {*_roundings(near, most), *(near.limit_denominator(q) for q in (12, 100, 10_000))}
    for end in ends:  # a point very near a bound is best told by its distance from it
        if end.op == "num" and abs(near - end.value) * 1000 < abs(end.value):
            numbers.update(end.value + offset for offset in _roundings(near - end.value, 6))
    others = [*ends, *list(values.values())[-3:], *([E, 1 / E] if is_tie else [])]
    numbers.update(term.value for term in others if term.op == "num")
    numbers.difference_update(term.value for term in FAVOURITES)
    ranked = [(_cost(value), value, None) for value in numbers]
    ranked += [(_CLOSED_FORM, k, term) for k, term in enumerate(others) if term.op != "num"]
    ranked.sort(key=lambda entry: entry[:2])
    terms = [*FAVOURITES, *(term or num(value) for _, value, term in ranked)]
    return [t for t in terms if not step.integer or (t.op == "num" and t.value.denominator == 1)]


def meets(step: Step, values: Mapping[Term, Term]) -> bool:
    return all(exact.truth(substitute(formula, values)) for formula in (*step.met, *step.open))


def settle(
    plan: Plan, arithmetic: Arithmetic, hit: Hit, certify: Certify[Found], budget: Budget
) -> Found | None:
    """Fix the variables in turn. The later ones may move to make room for a simpler value."""
    random = np.random.default_rng(0)
    genes, values = hit.genes, dict[Term, Term]()
    batch = plan.build(arithmetic, genes[:, None]).batch
    for k, step in enumerate(plan.steps):
        budget.check()
        options = _candidates(step, batch, values, hit.is_tie)
        if not options:
            return None
        repeats = (
            1 if not plan.moving or k >= plan.moving[-1] else 16 if arithmetic.bits == 53 else 3
        )
        trial = _variations(plan, genes, len(options), repeats, random)
        pins = {leaf: [value] for leaf, value in values.items()} | {step.leaf: options}
        sample = plan.build(arithmetic, trial, pins=pins, repeats=repeats)
        margin = sample.batch.margin(hit.target)
        passed = sample.inside & (margin.loose if hit.is_tie else margin.firm)
        passed = passed.reshape(len(options), repeats)
        for choice in np.flatnonzero(passed.any(axis=1))[: 4 * _TRIES]:
            budget.check()
            values[step.leaf] = options[choice]
            if not meets(step, values):
                continue
            if k < len(plan.steps) - 1:
                genes = trial[:, choice * repeats + passed[choice].argmax()]
                break
            try:
                return certify(values)
            except Refusal:
                continue
        else:
            return None
        batch = _single(plan, arithmetic, genes, values, k + 1)
    return None


def _single(
    plan: Plan, arithmetic: Arithmetic, genes: np.ndarray, values: Mapping[Term, Term], k: int
) -> Batch:
    """A batch of one point, which holds the value that the genes give to step k."""
    batch = Batch(arithmetic, 1)
    for leaf, value in values.items():
        batch.values[leaf] = batch.value(value)
    batch.values[plan.steps[k].leaf] = plan.steps[k].place(batch, genes[k : k + 1])
    return batch


def _variations(
    plan: Plan, genes: np.ndarray, options: int, repeats: int, random: np.random.Generator
) -> np.ndarray:
    """For each option: the genes as they are, then with some shifted or drawn anew."""
    block = np.repeat(genes[:, None], repeats, axis=1)
    if repeats > 1:
        shifted = block + random.standard_normal(block.shape) * np.geomspace(0.01, 3, repeats)
        luck = random.random(block.shape)
        block = np.where(
            luck < 0.3, draw(plan, random, repeats), np.clip(shifted, -EDGE + 1, EDGE - 1)
        )
        block = np.where(luck > 0.7, genes[:, None], block)
        block[:, 0] = genes
    return np.tile(block, options)
