"""The joint law of sums over many coordinates, by dynamic programming.

Time passes in steps. The state between two steps holds the coordinates that are still needed. A
step is a matrix over states whose entries are polynomials: a coefficient is an integer weight, and
its exponents are what the step adds to the sums. The product of all steps is the joint law.
Only sums that are affinely independent get a variable; the others are read off at the end.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby, product
from math import gcd, lcm, prod

from flint import fmpz_mat, fmpz_mpoly, fmpz_mpoly_ctx

from symbounds.budget import Budget
from symbounds.kernel.finite.space import (
    Coordinate,
    Local,
    Total,
    coords_of,
    earlier,
    fits,
    transition_weights,
)
from symbounds.kernel.finite.values import Undecided, Value, reduced

States = tuple[int, ...]
Step = tuple[tuple[States, States, tuple[int, ...], int], ...]  # from, to, increments, weight
Matrix = dict[States, dict[States, fmpz_mpoly]]
MOST_OUTCOMES = 300_000
_TOO_LARGE = "the joint law has too many outcomes to work out"


def joint_sums(sums: Sequence[Total], budget: Budget) -> dict[tuple[Value, ...], int]:
    """The weight of each vector of values of the sums, in proportion to its probability."""
    if len(sums) > 200:
        raise Undecided(_TOO_LARGE)
    scales = [lcm(*{v.denominator for part in s.parts for v in part.values}) for s in sums]
    offset = [s.constant * scale for s, scale in zip(sums, scales, strict=True)]
    steps = []
    for step in _steps(sums, scales, budget):
        base = step[0][2]
        offset = [a + b for a, b in zip(offset, base, strict=True)]
        steps.append(
            tuple((a, b, tuple(map(int.__sub__, gain, base)), w) for a, b, gain, w in step)
        )
    gains = list({move[2] for step in set(steps) for move in step})
    echelon, divisor, rank = fmpz_mat(gains).rref()
    basis = [list(map(int, row)) for row in echelon.tolist()[:rank]]
    pivots = [next(k for k, entry in enumerate(row) if entry) for row in basis]
    units = [gcd(*(gain[k] for gain in gains)) for k in pivots]
    if rank > 20:
        raise Undecided(_TOO_LARGE)

    ring = fmpz_mpoly_ctx.get(("x", max(rank, 1)), "lex")
    forms: dict[Step, tuple[Matrix, list[int]]] = {}
    for step in set(steps):
        least = [min(move[2][k] for move in step) for k in pivots]
        terms: dict[tuple[States, States], dict[tuple[int, ...], int]] = defaultdict(
            lambda: defaultdict(int)
        )
        for a, b, gain, weight in step:
            powers = [(gain[k] - m) // u for k, m, u in zip(pivots, least, units, strict=True)]
            terms[a, b][tuple(powers) or (0,)] += weight
        matrix: Matrix = defaultdict(dict)
        for (a, b), coefficients in terms.items():
            matrix[a][b] = ring.from_dict(dict(coefficients))
        forms[step] = matrix, least
    lows = [sum(column) for column in zip(*(forms[step][1] for step in steps), strict=True)]

    law = {}
    whole = _product([forms[step][0] for step in steps], budget)[()][()]
    for powers, weight in whole.to_dict().items():
        budget.check()
        shift = [int(p) * u + low for p, u, low in zip(powers, units, lows, strict=False)]
        moved = [
            sum(g * row[k] for g, row in zip(shift, basis, strict=True)) for k in range(len(sums))
        ]
        values = zip(offset, moved, scales, strict=True)
        law[tuple(reduced((a + Fraction(b, int(divisor))) / s) for a, b, s in values)] = int(weight)
    return law


def _steps(sums: Sequence[Total], scales: Sequence[int], budget: Budget) -> Iterator[Step]:
    order = earlier(coords_of(sums))
    due: dict[int, list[tuple[int, Local]]] = defaultdict(list)
    needed = {coord: coord.time for coord in order}  # until when
    for k, whole in enumerate(sums):
        for part in whole.parts:
            time = max(coord.time for coord in part.coords)
            due[time].append((k, part))
            needed.update((coord, max(needed[coord], time)) for coord in part.coords)
    for coord, before in order.items():
        if before:
            needed[before] = max(needed[before], coord.time)

    held: list[Coordinate] = []
    for time, group in groupby(order, key=lambda coord: coord.time):
        budget.check()
        drawn = list(group)
        coords = held + drawn
        if not fits(coords, 4096):
            raise Undecided(_TOO_LARGE)
        place = {coord: k for k, coord in enumerate(coords)}
        draws = [(place[c], place.get(order[c]), transition_weights(c, order[c])) for c in drawn]  # type: ignore[arg-type]
        kept = [k for k, coord in enumerate(coords) if needed[coord] > time]
        moves = []
        for states in product(*(range(coord.source.size) for coord in coords)):
            weight = prod(rows[0 if j is None else states[j]][states[k]] for k, j, rows in draws)
            if weight:
                gain = [0] * len(sums)
                for k, part in due[time]:
                    row = 0
                    for coord in part.coords:
                        row = row * coord.source.size + states[place[coord]]
                    value = part.values[row]
                    gain[k] += value.numerator * (scales[k] // value.denominator)
                after = tuple(states[k] for k in kept)
                moves.append((states[: len(held)], after, tuple(gain), weight))
        yield tuple(moves)
        held = [coords[k] for k in kept]


def _product(matrices: list[Matrix], budget: Budget) -> Matrix:
    """Multiplied in a balanced tree, each distinct pair once: like steps cost as a power does."""
    while len(matrices) > 1:
        pairs = list(zip(matrices[::2], matrices[1::2], strict=False))
        distinct = {(id(a), id(b)): (a, b) for a, b in pairs}
        done = {key: _times(a, b, budget) for key, (a, b) in distinct.items()}
        matrices = [done[id(a), id(b)] for a, b in pairs] + matrices[2 * len(pairs) :]
    return matrices[0]


def _times(left: Matrix, right: Matrix, budget: Budget) -> Matrix:
    found: Matrix = {}
    for a, row in left.items():
        out = found.setdefault(a, {})
        for b, first in row.items():
            for c, second in right.get(b, {}).items():
                budget.check()
                box = prod(
                    p + q + 1 for p, q in zip(first.degrees(), second.degrees(), strict=True)
                )
                if min(box, len(first) * len(second)) > MOST_OUTCOMES:
                    raise Undecided(_TOO_LARGE)
                out[c] = out[c] + first * second if c in out else first * second
    return found
