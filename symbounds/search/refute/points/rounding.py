"""Turn a hit into exact coordinates, each as simple as it can be."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

import numpy as np

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.core import Refusal
from symbounds.kernel.terms import E, Term, node, num
from symbounds.search.refute.points.arithmetic import Arithmetic, Batch
from symbounds.search.refute.points.descent import TOUCHING, Hit, draw
from symbounds.search.refute.points.plan import EDGE, Plan, Step
from symbounds.search.refute.screening import is_screening

Found = TypeVar("Found")
Certify = Callable[[Mapping[Term, Term], Term], Found]  # from a point and the target that it meets

_FAVOURITES = "1 0 2 1/2 -1 3 4 1/4 3/4 -2 -1/2 5 10 1/10 100 1/100"
FAVOURITES = [num(Fraction(text)) for text in _FAVOURITES.split()]
_FEW = 12  # more variables than this are first rounded all at once
_TRIES = 12  # exact checks for one variable


def _cost(value: Fraction) -> float:
    """Roughly how many characters it takes to write the number, as a fraction or a decimal."""
    top, bottom = abs(value.numerator), value.denominator
    if not top:
        return 0.0
    plain = 1.3 * math.log10(top * bottom) + math.log10(bottom)
    twos = (bottom & -bottom).bit_length() - 1
    places = max(twos, round(math.log(bottom >> twos, 5)))
    digits, left = divmod(top * 10**places, bottom)
    if left:
        return plain
    while digits % 10 == 0:
        digits, places = digits // 10, places - 1
    return min(plain, 2 * math.log10(digits) + 1.5 + math.log1p(abs(places)))


def _constants(near: Fraction) -> Iterator[Term]:
    """Closed forms, such as 1/e or log(2), that are close to the number."""
    if not 1e-3 < abs(near) < 100:
        return
    size = float(abs(near))
    shapes: list[tuple[float, Callable[[Term], Term]]] = [
        (math.log(size), lambda q: node("exp", q)),
        (math.exp(size), lambda q: node("log", q)),
        (size**2, lambda q: node("sqrt", q)),
        (size / math.e, lambda q: q * E),
        (size * math.e, lambda q: q / E),
        (math.log1p(size), lambda q: node("exp", q) - 1),
    ]
    for inner, shape in shapes:
        simple = Fraction(inner).limit_denominator(6)
        if simple and abs(simple) <= 20 and abs(simple - inner) < 1e-3:
            term = shape(num(simple))
            yield exact.simplify(term if near > 0 else -term)


def roundings(value: Fraction, most: int) -> Iterator[Fraction]:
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
    most = 3 if is_tie else int(batch.arithmetic.bits * 0.3)
    numbers = {*roundings(near, most), near.limit_denominator(12)}
    close = near.limit_denominator(100 if is_tie else 10_000)
    numbers.update([close] if is_tie or abs(close - near) * 10**13 < abs(near) else [])
    for end in ends:  # a point very near a bound is best told by its distance from it
        if end.op == "num" and abs(near - end.value) * 1000 < abs(end.value):
            numbers.update(end.value + offset for offset in roundings(near - end.value, 6))
    others = [*ends, *list(values.values())[-3:], *(_constants(near) if is_tie else [])]
    numbers.update(term.value for term in others if term.op == "num")
    numbers.difference_update(term.value for term in FAVOURITES)
    ranked = sorted(numbers, key=lambda value: (_cost(value), value))
    terms = [*FAVOURITES, *map(num, ranked), *(term for term in others if term.op != "num")]
    return [t for t in terms if not step.integer or (t.op == "num" and t.value.denominator == 1)]


def meets(step: Step, values: Mapping[Term, Term]) -> bool:
    return all(exact.truth(substitute(formula, values)) for formula in (*step.met, *step.open))


def settle(
    plan: Plan, arithmetic: Arithmetic, hit: Hit, certify: Certify[Found], budget: Budget
) -> Found | None:
    """Fix the variables in turn. The later ones may move to make room for a simpler value."""
    random = np.random.default_rng(0)
    logits, values = hit.logits, dict[Term, Term]()
    batch = plan.build(arithmetic, logits[:, None]).batch
    at_once = (2, 8) if is_screening.get() and not hit.is_tie else ()
    for digits in (0, 1, 2, 4, 8, 15) if len(plan.steps) > _FEW else at_once:
        budget.check()
        with suppress(Refusal):
            return certify(_all_at_once(plan, batch, digits), hit.target)
    for k, step in enumerate(plan.steps):
        budget.check()
        options = _candidates(step, batch, values, hit.is_tie)
        if not options:
            return None
        repeats = (
            1 if not plan.moving or k >= plan.moving[-1] else 16 if arithmetic.bits == 53 else 3
        )
        trial = _variations(plan, logits, len(options), repeats, random)
        pins = {leaf: [value] for leaf, value in values.items()} | {step.leaf: options}
        sample = plan.build(arithmetic, trial, pins=pins, repeats=repeats)
        margin = sample.batch.margin(hit.target)
        close = margin.loose | (margin.score > TOUCHING)
        passed = sample.inside & (close if hit.is_tie else margin.firm)
        passed = passed.reshape(len(options), repeats)
        for choice in np.flatnonzero(passed.any(axis=1))[:_TRIES]:
            budget.check()
            values[step.leaf] = options[choice]
            if not meets(step, values):
                continue
            if k < len(plan.steps) - 1:
                logits = trial[:, choice * repeats + passed[choice].argmax()]
                break
            try:
                return certify(values, hit.target)
            except Refusal:
                continue
        else:
            return None
        batch = _single(plan, arithmetic, logits, values, k + 1)
    return None


def _all_at_once(plan: Plan, batch: Batch, places: int) -> dict[Term, Term]:
    values: dict[Term, Term] = {}
    for step in plan.steps:
        near = batch.arithmetic.fraction(batch.value(step.leaf), 0) or Fraction(0)
        values[step.leaf] = substitute(step.equal or num(round(near, places)), values)
    return values


def _single(
    plan: Plan, arithmetic: Arithmetic, logits: np.ndarray, values: Mapping[Term, Term], k: int
) -> Batch:
    """A batch of one point, which holds the value that the logits give to step k."""
    batch = Batch(arithmetic, 1)
    for leaf, value in values.items():
        batch.values[leaf] = batch.value(value)
    batch.values[plan.steps[k].leaf] = plan.steps[k].place(batch, logits[k : k + 1])
    return batch


def _variations(
    plan: Plan, logits: np.ndarray, options: int, repeats: int, random: np.random.Generator
) -> np.ndarray:
    """For each option: the logits as they are, then with some shifted or drawn anew."""
    block = np.repeat(logits[:, None], repeats, axis=1)
    if repeats > 1:
        shifted = block + random.standard_normal(block.shape) * np.geomspace(0.01, 3, repeats)
        luck = random.random(block.shape)
        block = np.where(
            luck < 0.3, draw(plan, random, repeats), np.clip(shifted, -EDGE + 1, EDGE - 1)
        )
        block = np.where(luck > 0.7, logits[:, None], block)
        block[:, 0] = logits
    return np.tile(block, options)
