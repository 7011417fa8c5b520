"""Functions of a small matrix, in its entries. Each is undefined just where the function is."""

from collections.abc import Sequence

from symbounds.kernel.core import Refusal
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, node

Rows = Sequence[Sequence[Term]]
_MOST_ROWS = 3


def _minor(rows: Rows, j: int, k: int) -> Term:
    rest = [[*row[:k], *row[k + 1 :]] for row in (*rows[:j], *rows[j + 1 :])]
    return -determinant(rest) if (j + k) % 2 else determinant(rest)


def determinant(rows: Rows) -> Term:
    if len(rows) > _MOST_ROWS:
        raise Refusal("a determinant is too long to write out")
    if len(rows) < 2:
        return rows[0][0] if rows else ONE
    return add_all(node("mul", entry, _minor(rows, 0, k)) for k, entry in enumerate(rows[0]))


def inverse(rows: Rows) -> list[Term]:
    whole, places = determinant(rows), range(len(rows))
    return [node("div", _minor(rows, k, j), whole) for j in places for k in places]


def _entries(rows: Rows) -> tuple[Term, ...]:
    if len(rows) != 2:
        raise Refusal("eigenvalues are written out in at most two dimensions")
    return (*rows[0], *rows[1])


def _length(first: Term, second: Term) -> Term:
    return node("sqrt", first**2 + second**2)


def operator_norm(rows: Rows) -> Term:
    if len(rows) == 1:
        return node("abs", rows[0][0])
    a, b, c, d = _entries(rows)
    return (_length(a + d, b - c) + _length(a - d, b + c)) / 2


def extremes(rows: Rows) -> tuple[Term, Term]:
    """The least and the greatest eigenvalue of the symmetric part."""
    if len(rows) == 1:
        return rows[0][0], rows[0][0]
    a, b, c, d = _entries(rows)
    gap = _length(a - d, b + c)
    return (a + d - gap) / 2, (a + d + gap) / 2


def root(rows: Rows) -> list[Term]:
    """Of the symmetric part, by the Cayley-Hamilton theorem."""
    low, high = (node("sqrt", value) for value in extremes(rows))
    if len(rows) == 1:
        return [low]
    a, b, c, d = _entries(rows)
    entries = [a + low * high, (b + c) / 2, (b + c) / 2, d + low * high]
    return [node("if", node("eq", low + high, 0), ZERO, x / (low + high)) for x in entries]
