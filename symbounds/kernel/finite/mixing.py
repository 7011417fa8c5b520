"""The beta-mixing coefficient of a sequence in a model.

At distance a, it is the supremum over t of the total variation distance between the joint law of
the entries up to t and from t + a on, and the product of the laws of these two parts.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from symbounds.kernel.finite.interpretation import Interpretation
from symbounds.kernel.finite.sequences import Tail, finite, leaves, outline
from symbounds.kernel.finite.space import Coordinate, Local, coords_of
from symbounds.kernel.finite.values import Undecided, Value, reduced


def is_mixing(model: Interpretation, sequence: Value, distance: Value, bound: Value) -> Value:
    """Whether the coefficient at this distance is at most the bound."""
    apart = model.integer(model.whole(distance))
    if apart < 1:
        raise Undecided("a mixing coefficient needs a distance of at least 1")
    below, window, above = outline(model, sequence)

    def allows(coefficient: Fraction) -> Value:
        truth = model.apply("le", reduced(coefficient), model.whole(bound))
        return model.connect("and", model.laws.support(truth))

    if below.is_constant and above.is_constant:
        # The window holds all that is random, so only the cuts that touch it can be the worst.
        def across(cut: int) -> Fraction:
            past = [below.entry, *(x for k, x in window.items() if k <= cut)]
            future = [above.entry, *(x for k, x in window.items() if k >= cut + apart)]
            return _dependence(model, past, future)

        return allows(max(map(across, {*window, *(k - apart for k in window)})))
    if allows(_ceiling(model, above, apart)) is True:
        return True
    for width in (1, 2):
        ends = range(2 - width, 2), range(1 + apart, 1 + apart + width)
        past, future = ([finite(model, model.index(sequence, k)) for k in end] for end in ends)
        if allows(_dependence(model, past, future)) is False:
            return False
    raise Undecided("the mixing coefficient could not be worked out exactly")


def _dependence(model: Interpretation, first: Iterable[Value], second: Iterable[Value]) -> Fraction:
    """The total variation distance between their joint law and the product of their laws."""
    law = model.laws.grouped([leaves(tuple(first)), leaves(tuple(second))])
    left: Counter[Value] = Counter()
    right: Counter[Value] = Counter()
    for (x, y), weight in law.items():
        left[x] += weight
        right[y] += weight
    mass = sum(law.values())
    excess = sum(max(weight * mass - left[x] * right[y], 0) for (x, y), weight in law.items())
    return Fraction(excess, mass**2)


def _ceiling(model: Interpretation, rule: Tail, distance: int) -> Fraction:
    """An upper bound: if one rule gives each entry from stationary sources, theirs add up."""
    coords = coords_of(leaves(rule.entry))
    steady = all(c.far is rule.symbol and c.source.stationary for c in coords)
    if rule.edge is not None or not rule.closed or not steady:
        return Fraction(1)
    found = Fraction(0)
    for source in rule.moving:
        times = [c.time for c in coords if c.source is source]
        gap = distance - (max(times) - min(times))
        if gap < 1:
            return Fraction(1)
        if source.matrix:  # by the Markov property, only the two nearest states matter
            states = tuple(range(source.size))
            now, later = (Local((Coordinate(source, time),), states) for time in (0, gap))
            found += _dependence(model, [now], [later])
    return min(found, Fraction(1))
