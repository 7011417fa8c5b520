"""What the searches over ranges share: pieces, cuts, simple numbers and samples."""

import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from symbounds.kernel.certified import exact
from symbounds.kernel.certified.digits import magnitude
from symbounds.kernel.certified.domains import End, span
from symbounds.kernel.certified.intervals import Interval, holds
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.terms import Term, conjuncts, fact

MOST_PIECES = 16


def pieces(term: Term) -> Iterator[Term]:
    """The smooth formulas of which the term is one at each point."""
    if (entry := OPERATORS.get(term.op)) and entry.pieces:
        for _, value in entry.pieces(*term.args):
            yield from pieces(value)
    else:
        choices = [list(islice(pieces(a), MOST_PIECES)) for a in term.args]
        yield from map(term.with_args, product(*choices))


def kinks(term: Term) -> Iterator[Term]:
    """Terms that vanish where it passes from one piece to another."""
    for part in term.walk():
        if (entry := OPERATORS.get(part.op)) and entry.pieces:
            cases = islice(entry.pieces(*part.args), MOST_PIECES)
            borders = {frozenset(f.args): f for relations, _ in cases for f in relations}
            yield from (f.args[0] - f.args[1] for f in islice(borders.values(), MOST_PIECES))


def is_step(term: Term) -> bool:
    """Whether its top operator has a kink or a jump."""
    entry = OPERATORS.get(term.op)
    return entry is not None and (entry.pieces is not None or entry.continuous is None)


def without_steps(term: Term) -> Term:
    """With the floors, ceilings and kinks of numbers worked out."""
    if is_step(term) and not term.free and exact.defined(term):
        return exact.simplify(term)
    return term.with_args(map(without_steps, term.args))


def cut(low: End, high: End) -> Fraction:
    """A point inside the range: halfway if it is narrow, and halfway in magnitude if it is wide."""
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if low is None or low < 0:
        return -cut(None if high is None else -high, None if low is None else -low)
    if high is None:
        return Fraction(2) ** max(0, 2 * magnitude(low) + 2) if low else Fraction(1)
    if low == 0:
        return Fraction(2) ** min(0, 2 * magnitude(high) - 2)
    if high > 16 * low:
        return Fraction(2) ** ((magnitude(low) + magnitude(high)) // 2)
    return (low + high) / 2


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The number with the fewest decimal digits from ``low`` to ``high``."""
    if low <= 0 <= high or low == high:
        return Fraction(0) if low <= 0 <= high else low
    unit = Fraction(10) ** (magnitude(max(-low, high)) * 30103 // 100000 + 2)
    while math.ceil(low / unit) * unit > high:
        unit /= 10
    return math.ceil(low / unit) * unit


def samples(
    domain: Term, leaves: Sequence[Term], count: int, tries: int = 2000
) -> list[dict[Term, Fraction]]:
    """Up to ``count`` points of the domain, of many magnitudes, and the same on every run."""
    draws, parts = random.Random(0), conjuncts(domain)
    spans = {leaf: span(parts, leaf) for leaf in leaves}
    found: list[dict[Term, Fraction]] = []
    for _ in range(tries if leaves else 1):
        point = {}
        for leaf, (low, high) in spans.items():
            step = Fraction(draws.randint(1, 999), 1000)
            if low is not None and high is not None:
                value = low + (high - low) * step ** draws.choice((1, 1, 4))
            else:
                step *= Fraction(10) ** draws.choice((-2, -1, 0, 0, 1, 1, 1, 2, 3, 5))
                side = 1 if low is not None else -1 if high is not None else draws.choice((1, -1))
                value = (low or high or 0) + side * step
            point[leaf] = Fraction(round(value)) if fact("integer", leaf) in parts else value
        if holds(domain, {leaf: Interval.point(value) for leaf, value in point.items()}):
            found.append(point)
            if len(found) == count:
                break
    return found
