"""In floats: which multiples of some rows, taken off the first, leave a sum of squares."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from symbounds.budget import Budget
from symbounds.search.floats import Array

Pivot = tuple[int, int]  # a lemma, and the column that its multiple cancels
_DEEPEST, _MOST_NODES, _ROUNDING = 6, 1_500, 1e-9


def eliminations(
    table: Array, equations: Sequence[bool], gram: Mapping[int, tuple[int, int]], budget: Budget
) -> Iterator[tuple[Pivot, ...]]:
    """Shortest first. ``table`` is by row, column and sample; the lemmas follow the first row.

    ``gram`` places some columns in a symmetric matrix, which must be left positive semidefinite.
    The others must be cancelled. Only an equation may have a negative multiple.
    """
    rows, is_free = table[1:], np.array(equations, dtype=bool)
    is_loose = np.array([k not in gram for k in range(table.shape[1])])
    brings = (rows != 0).any(axis=2) & is_loose
    level: list[tuple[tuple[Pivot, ...], Array]] = [((), table[0])]
    seen, nodes = set(), 0
    for depth in range(_DEEPEST + 1):
        level.sort(key=lambda item: int(item[1].any(axis=1) @ (1 + 3 * is_loose)))
        open_ones = []
        for pivots, rest in level:
            present = rest.any(axis=1)
            if not (present & is_loose).any() and _is_semidefinite(rest, gram):
                yield pivots
            else:
                open_ones.append((pivots, rest, present))
        level = []
        for pivots, rest, present in open_ones if depth < _DEEPEST else ():
            budget.check()
            if nodes > _MOST_NODES * (depth + 1) / (_DEEPEST + 1):
                break
            fits = (rest * rows > 0) | (is_free[:, None, None] & (rows != 0)) | (rest == 0)
            usable = fits.all(axis=2) & present
            usable[[number for number, _ in pivots]] = False
            if (loose := present & is_loose).any():
                usable &= loose & usable[:, loose].any(axis=0).all()
            elif pivots:  # far from the claim, only lemmas that leave nothing more to cancel
                usable &= ~brings.any(axis=1)[:, None] | (depth < 2)
            for number, column in zip(*np.nonzero(usable), strict=True):
                after = _less(rest, rows[number], column)
                if (key := after[:, 0].astype(np.float32).tobytes()) not in seen:
                    seen.add(key)
                    nodes += 1
                    level.append(((*pivots, (int(number), int(column))), after))


def _less(rest: Array, row: Array, column: int) -> Array:
    taken = row * (rest[column] / np.where(row[column] == 0, 1, row[column]))
    after = rest - taken
    return np.where(np.abs(after) > _ROUNDING * np.abs(taken), after, 0.0)


def _is_semidefinite(rest: Array, gram: Mapping[int, tuple[int, int]]) -> bool:
    size = 1 + max((max(place) for place in gram.values()), default=0)
    matrix = np.zeros((rest.shape[1], size, size))
    for column, (j, k) in gram.items():
        matrix[:, j, k] = matrix[:, k, j] = rest[column] if j == k else rest[column] / 2
    diagonal = matrix.diagonal(axis1=1, axis2=2)
    if (diagonal < 0).any() or (matrix.any(axis=2) & (diagonal == 0)).any():
        return False
    scale = 1 / np.sqrt(np.where(diagonal == 0, 1, diagonal))
    scaled = matrix * scale[:, :, None] * scale[:, None, :]
    return bool(np.isfinite(scaled).all() and np.linalg.eigvalsh(scaled).min() > -1e-7)
