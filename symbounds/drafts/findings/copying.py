"""Slips in copying one side of an equation to the other: a constant, a factor or a letter.

There are too many of these edits to try each on its context, so a fingerprint sifts them first.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice

from symbounds.budget import Budget, OutOfTime
from symbounds.drafts.findings.edits import Edit, Kind, edits, is_trivial
from symbounds.errors import IllSorted
from symbounds.kernel.binding import called_names
from symbounds.kernel.sorts import LINEAR, REAL, fits
from symbounds.kernel.terms import AVERAGES, ONE, RELATIONS, Term, mul_all, num
from symbounds.search.refute.trials.fingerprints import telling_apart
from symbounds.syntax.latex.read.context import is_opaque

_MAX_EDITS = 600
_Change = Callable[[Term, str], Iterator[Edit]]  # of a part, under the operator above it


def identities(
    written: Term, budget: Budget, meaning: Callable[[Term], Term] = lambda term: term
) -> list[Edit]:
    """The edits that seem to make the two sides always equal; the usual ones, if any do.

    ``meaning`` writes out the defined symbols. A bound may well have a constant to spare, so only
    an equation is looked at for slips in copying.
    """

    def is_identity(edit: Edit) -> bool:
        with suppress(IllSorted):
            if edit.term.op == written.op and all(p.agree(meaning(edit.term)) for p in prints):
                return not is_trivial(edit.term, written)
        return False

    with suppress(OutOfTime):
        if written.op in RELATIONS and (prints := telling_apart(meaning(written), budget)):
            usual = list(filter(is_identity, edits(written)))
            others = _miscopied(written) if written.op == "eq" else ()
            return usual or list(filter(is_identity, dict.fromkeys(others)))
    return []


def _miscopied(claim: Term) -> Iterator[Edit]:
    parts = list(claim.walk())
    numbers = [part.value for part in parts if part.op == "num"]
    heads = called_names(claim).union(part.args[0] for part in parts if part.op == "index")
    letters = sorted(claim.free - heads, key=str)
    scales = [x for x in letters if x.op == "var" and not (x.declared or is_opaque(x.value))]

    def constant(part: Term, above: str) -> Iterator[Edit]:
        if part.op == "num" and not part.spelling and above not in ("index", "pow", "sum"):
            yield from (Edit(num(value), Kind.CONSTANT) for value in _near(part.value, numbers))

    def factor(part: Term, above: str) -> Iterator[Edit]:
        for k, own in enumerate(part.args if part.op == "mul" else ()):
            if own in scales or own.op == "num":
                yield Edit(mul_all(part.args[:k] + part.args[k + 1 :]), Kind.LOST_FACTOR)
        if part.op == "div" and part.args[1] in scales:
            yield Edit(part.args[0], Kind.LOST_FACTOR)
        is_value = fits(part.sort, REAL) or part.sort in LINEAR
        if is_value and above not in ("mul", "pow", "index") and part.op != "neg":
            for lost in scales:
                yield Edit(lost if part is ONE else lost * part, Kind.LOST_FACTOR)
                if above != "div":
                    yield Edit(part / lost, Kind.LOST_FACTOR)

    def letter(part: Term, above: str) -> Iterator[Edit]:
        others = (x for x in letters if x is not part and x.sort is part.sort)
        return (Edit(x, Kind.LETTER) for x in others if part in letters)

    changes = (_everywhere(claim, change) for change in (constant, factor, letter))
    return islice(chain.from_iterable(changes), _MAX_EDITS)


def _everywhere(term: Term, change: _Change) -> Iterator[Edit]:
    """With one operand changed, at any depth; the right side comes first."""
    for k, part in reversed(list(enumerate(term.args))):
        is_name = 0 < k <= len(term.bound) or (k == 0 and term.op in ("index", "call", "grad"))
        if is_name or (k and term.op in (*AVERAGES, "vector_norm", "sum", "product")):
            continue
        own = () if part.is_formula else change(part, term.op)
        for edited, kind in chain(own, _everywhere(part, change)):
            with suppress(IllSorted):
                yield Edit(term.with_args((*term.args[:k], edited, *term.args[k + 1 :])), kind)


def _near(value: Fraction, others: list[Fraction]) -> list[Fraction]:
    near = [value + 1, value - 1, 2 * value, value / 2, 4 * value, value / 4, value**2, *others]
    near += [other * k for other in others for k in (2, other)]
    return [v for v in dict.fromkeys(near) if v > 0 and v.denominator == 1 and v != value]
