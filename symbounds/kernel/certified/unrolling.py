"""Write out the sums, products and cases of a term whose ranges and conditions are known."""

from collections.abc import Callable, Iterable
from enum import Enum, auto

from symbounds.kernel.binding import body_at
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.binomial_sums import as_tail
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, all_of, any_of, mul_all, node, num

MAX_TERMS = 20_000  # of the sums and products in one formula, once they are written out
MOST_RUN = 10**7  # of those that are run in Arb
JOINED: dict[str, Callable[[Iterable[Term]], Term]] = {
    "sum": add_all,
    "product": mul_all,
    "forall": all_of,
    "exists": any_of,
}
_EXTREMES = {"sup": "max", "inf": "min"}


class Cause(Enum):
    NOT_REAL = auto()
    OPEN_CASE = auto()
    OPEN_RANGE = auto()
    EMPTY_RANGE = auto()
    TOO_LONG_TO_WRITE = auto()
    TOO_LONG_TO_RUN = auto()
    UNDEFINED_TERM = auto()
    UNDEFINED_AT_TOTAL = auto()
    UNSETTLED_TOTAL = auto()


class Obstacle(Exception):
    """Why a term has no value here, and the parts of it that are at fault."""

    def __init__(self, cause: Cause, *terms: Term) -> None:
        super().__init__(cause, *terms)
        self.cause, self.terms = cause, terms


def unrolled(term: Term) -> Term:
    """An equal term in real variables. Raises ``Obstacle``."""
    return term if term.is_real else _Unroller().real(term)


def steps(binder: Term, *ends: Term) -> range:
    """The integers that a binder runs over, given its two ends as real terms."""
    low, high = (None if end.free else exact.rational(end) for end in ends)
    if low is None or high is None or not low.denominator == high.denominator == 1:
        raise Obstacle(Cause.OPEN_RANGE, binder, *ends)
    return range(int(low), int(high) + 1)


class _Unroller:
    def __init__(self) -> None:
        self.room = MAX_TERMS

    def real(self, term: Term) -> Term:
        if term.is_real:
            return term
        if term.op == "let":
            return self.real(body_at(term, self.real(term.args[2])))
        if term.op in ("if", "indicator"):
            test, branches = self.real(term.args[0]), term.args[1:] or (ONE, ZERO)
            truth = None if test.free else exact.truth(test)
            if truth is None:
                raise Obstacle(Cause.OPEN_CASE, test)
            return self.real(branches[0 if truth else 1])
        if term.op == "sum" and (tail := as_tail(term)):
            return tail
        if term.op in (*JOINED, *_EXTREMES, "norm") and term.args[2:]:
            return self.joined(term)
        if term.bound or term.op in ("index", "call", "tuple", "random") or term.reads_law:
            raise Obstacle(Cause.NOT_REAL, term)
        written = term.with_args(map(self.real, term.args))
        if not written.is_real:
            raise Obstacle(Cause.NOT_REAL, term)
        return written

    def joined(self, binder: Term) -> Term:
        places = steps(binder, *map(self.real, binder.args[2:]))
        self.room -= max(0, places.stop - places.start)
        if self.room < 0:
            raise Obstacle(Cause.TOO_LONG_TO_WRITE, binder)
        parts = [self.real(body_at(binder, num(k))) for k in places]
        if binder.op == "norm":
            return node("sqrt", add_all(part**2 for part in parts))
        if binder.op in JOINED:
            return JOINED[binder.op](parts)
        if not parts:
            raise Obstacle(Cause.EMPTY_RANGE, binder)
        return Term(_EXTREMES[binder.op], [parts[0], *parts])
