"""What the searches over ranges share: domains, cuts and simple numbers."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import Interval, holds
from symbounds.kernel.defined import conditions
from symbounds.kernel.terms import MIRRORED, Term, all_of, conjuncts, fact, node

End = Fraction | None  # None for no bound
MOST_PIECES = 16


def defined_parts(*terms: Term) -> list[Term]:
    """What must hold for the terms to have a meaning, as formulas."""
    found = [part for term in terms for c in conditions(term) for part in conjuncts(c.formula)]
    return list(dict.fromkeys(found))


def with_meaning(formulas: Iterable[Term], *terms: Term) -> Term:
    """True where the formulas hold, and they and the terms are defined; false elsewhere."""
    formulas = list(formulas)
    parts = dict.fromkeys([*defined_parts(*formulas, *terms), *formulas])
    return all_of(part for part in parts if part.free or not exact.truth(part))


def with_signs(term: Term) -> Term:
    """The same where it is defined, but log(2/x) says that x is positive.

    On a box where x changes sign, intervals would otherwise learn nothing from 2/x.
    """
    args = [with_signs(a) for a in term.args]
    if term.op in ("log", "sqrt") and args[0].op == "div":
        top, bottom = args[0].args
        if not top.free and exact.sign(top) == 1:
            args[0] = top / node("max", bottom, 0)
    return term.with_args(args)


def pieces(term: Term) -> Iterator[Term]:
    """The smooth formulas of which the term is one at each point."""
    if term.op in ("min", "max"):
        for operand in term.args:
            yield from pieces(operand)
    elif term.op == "abs":
        for piece in pieces(term.args[0]):
            yield from (piece, -piece)
    else:
        choices = [list(islice(pieces(a), MOST_PIECES)) for a in term.args]
        yield from map(term.with_args, product(*choices))


def without_steps(term: Term) -> Term:
    """With the floors, ceilings and kinks of numbers worked out."""
    if term.op in ("floor", "ceil", "min", "max", "abs") and not term.free and exact.defined(term):
        return exact.simplify(term)
    return term.with_args(map(without_steps, term.args))


def edges(formulas: Iterable[Term], variable: Term) -> list[tuple[str, Term]]:
    """The formulas that compare the variable with something free of it, as (relation, other)."""
    found = []
    for formula in formulas:
        if formula.op in MIRRORED:
            left, right = formula.args
            if left is variable and variable not in right.free:
                found.append((formula.op, right))
            elif right is variable and variable not in left.free:
                found.append((MIRRORED[formula.op], left))
    return found


def span(formulas: Iterable[Term], variable: Term) -> tuple[End, End]:
    """A closed range outside which one of the formulas fails."""
    lows, highs = [], []
    for op, other in edges(formulas, variable):
        if other.free or not exact.defined(other):
            continue
        value = exact.rational(other)
        low, high = (value, value) if value is not None else exact.enclose(other, 256).fractions()
        lows += [low] if op in ("ge", "gt", "eq") and low is not None else []
        highs += [high] if op in ("le", "lt", "eq") and high is not None else []
    return max(lows, default=None), min(highs, default=None)


def magnitude(value: Fraction | int) -> int:
    """About log2 of the size."""
    return value.numerator.bit_length() - value.denominator.bit_length()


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
    chance, parts = random.Random(0), conjuncts(domain)
    spans = {leaf: span(parts, leaf) for leaf in leaves}
    found: list[dict[Term, Fraction]] = []
    for _ in range(tries if leaves else 1):
        point = {}
        for leaf, (low, high) in spans.items():
            step = Fraction(chance.randint(1, 999), 1000)
            if low is not None and high is not None:
                value = low + (high - low) * step ** chance.choice((1, 1, 4))
            else:
                step *= Fraction(10) ** chance.choice((-2, -1, 0, 0, 1, 1, 1, 2, 3, 5))
                side = 1 if low is not None else -1 if high is not None else chance.choice((1, -1))
                value = (low or high or 0) + side * step
            point[leaf] = Fraction(round(value)) if fact("integer", leaf) in parts else value
        if holds(domain, {leaf: Interval.point(value) for leaf, value in point.items()}):
            found.append(point)
            if len(found) == count:
                break
    return found
