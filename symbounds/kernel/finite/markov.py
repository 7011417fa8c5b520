"""Whether the entries from index 1 on are a Markov chain with a given contraction coefficient.

That coefficient is the largest total variation distance between two rows of one of its kernels.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations

from symbounds.kernel.finite.interpretation import Interpretation
from symbounds.kernel.finite.sequences import finite, leaves, outline
from symbounds.kernel.finite.space import Process
from symbounds.kernel.finite.values import RATIONAL, Undecided, Value, reduced

Row = dict[Value, Fraction]
_GLIMPSE = 4


def is_markov(
    model: Interpretation, sequence: Value, bound: Value, is_independent: Callable[[Value], bool]
) -> Value:
    def allows(coefficient: Fraction | None) -> Value:
        if coefficient is None:
            return False
        truth = model.apply("le", reduced(coefficient), model.whole(bound))
        return model.connect("and", model.laws.support(truth))

    if isinstance(sequence, Process) and _are_distinct(sequence.values):
        rows = (dict(enumerate(row)) for row in sequence.source.matrix or ())
        if allows(_diameter(rows)) is True:
            return True
    start = [finite(model, model.index(sequence, k + 1)) for k in range(_GLIMPSE)]
    if allows(_coefficient(model, start)) is False:
        return False
    _, window, above = outline(model, sequence)
    if above.is_constant:  # the window ends with a repeat, and each later step is the same
        return allows(_coefficient(model, [entry for k, entry in window.items() if k >= 1]))
    if is_independent(sequence):
        return allows(Fraction(0))
    raise Undecided("the sequence is not known to be a Markov chain with that coefficient")


def _are_distinct(states: Sequence[Value]) -> bool:
    """Only rationals, and tuples of them, are sure to differ when they are written differently."""
    numbers = (x for state in states for x in (state if type(state) is tuple else [state]))
    return RATIONAL.issuperset(map(type, numbers)) and len(set(states)) == len(states)


def _diameter(rows: Iterable[Row]) -> Fraction:
    gaps = (
        sum(p - b.get(x, 0) for x, p in a.items() if p > b.get(x, 0))
        for a, b in combinations(rows, 2)
    )
    return Fraction(max(gaps, default=0))


def _coefficient(model: Interpretation, entries: Sequence[Value]) -> Fraction | None:
    """That of finitely many entries, or None if they lack the Markov property."""
    paths = model.laws.grouped([leaves(entry) for entry in entries])
    found = Fraction(0)
    for time in range(1, len(entries)):
        after: dict[Value, Counter[Value]] = defaultdict(Counter)
        for path, weight in paths.items():
            if weight:
                after[path[:time]][path[time]] += weight
        kernel: dict[Value, Row] = {}
        for past, weights in after.items():
            row = {state: Fraction(weight, weights.total()) for state, weight in weights.items()}
            if kernel.setdefault(past[-1], row) != row:
                return None
        found = max(found, _diameter(kernel.values()))
    return found
