"""The kernel's matrices are square and of one size. A draft's need not be.

Products, inner products and inverses obey the same laws in any shape. But the size itself enters
through the trace of an identity, a determinant or an eigenvalue, and then
X (X'X)^-1 X' = I would follow.
"""

from collections.abc import Iterable
from itertools import count

from symbounds.drafts.judging.instances import head_of
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import IDENTITY, Term

Shape = tuple[int, ...]  # the space of a vector, or those of a matrix's rows and columns
_SIZED = ("identity", "inverse", "det", "eigmin", "eigmax", "sqrtm")
_COUNTING = ("trace", "det", "eigmin", "eigmax")


class _Spaces:
    """Which spaces the formulas force to be the same."""

    def __init__(self) -> None:
        self.numbers = count()
        self.same: dict[int, int] = {}
        self.named: dict[str, Shape] = {}
        self.sized: list[int] = []

    def find(self, space: int) -> int:
        while space in self.same:
            space = self.same[space]
        return space

    def join(self, first: int, second: int) -> None:
        if self.find(first) != self.find(second):
            self.same[self.find(first)] = self.find(second)

    def shape(self, term: Term) -> Shape:
        own = tuple(next(self.numbers) for _ in range({VECTOR: 1, MATRIX: 2}.get(term.sort, 0)))
        parts = [] if term.is_real else list(filter(None, map(self.shape, term.args)))
        if term.op in ("var", "random", "index", "call"):
            return own and self.named.setdefault(f"{head_of(term)} {len(own)}", own)
        if term.op == "matmul":
            self.join(parts[0][1], parts[1][0])
            return parts[0][0], *parts[1][1:]
        if term.op in ("outer", "transpose"):
            return sum(parts, ()) if parts[1:] else parts[0][::-1]
        alike = [shape for shape in (*parts, own) if shape]
        if term.op in (*_SIZED, "trace") or (term.value == "symmetric" and parts):
            self.join(*alike[0])
            self.sized += alike[0][:1] if term.op in _SIZED else ()
        for shape in (shape for shape in alike[1:] if len(shape) == len(alike[0])):
            for pair in zip(alike[0], shape, strict=True):
                self.join(*pair)
        return own


def _has_bare_identity(term: Term) -> bool:
    return term is IDENTITY or (term.op != "matmul" and any(map(_has_bare_identity, term.args)))


def may_mix_sizes(claim: Term, said: Iterable[Term]) -> bool:
    """Whether a proof could have taken two spaces, as those of X'X and XX', to be of one size."""
    if not (_has_bare_identity(claim) or any(part.op in _COUNTING for part in claim.walk())):
        return False
    spaces = _Spaces()
    for term in (claim, *said):
        spaces.shape(term)
    ties = [set(map(spaces.find, shape)) for shape in spaces.named.values()]
    sized = set(map(spaces.find, spaces.sized))
    return len(sized) > 1 and any(len(tie) > 1 and tie & sized for tie in ties)
