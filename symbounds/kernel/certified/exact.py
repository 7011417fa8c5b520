"""Values and truth of closed real terms: in fractions where possible, else in Arb.

A comparison raises the precision until it is decided; an exact tie is shown by ``identities``.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from symbounds.kernel.certified import intervals
from symbounds.kernel.certified.identities import Forms, TooLarge
from symbounds.kernel.certified.intervals import Interval, connect, precision
from symbounds.kernel.operators import OPERATORS, domain
from symbounds.kernel.operators.entry import Exact
from symbounds.kernel.terms import (
    CONNECTIVES,
    ZERO,
    Term,
    num,
)

_CHEAP_BITS = (64, 256)
_DEAR_BITS = (1024, 4096, 32_768)
_SIGNS = {"le": (-1, 0), "lt": (-1,), "ge": (0, 1), "gt": (1,), "eq": (0,), "ne": (-1, 1)}


class Undefined(ArithmeticError):
    """``term``, a part of the term that was asked about, has no meaning."""

    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.term = term


class Undecided(ArithmeticError):
    """A sign could be settled neither by precision nor by the normal form."""


def truth(formula: Term) -> bool | None:
    """Whether a closed formula holds; None if that is undecided or rests on an undefined term."""
    if formula.op in CONNECTIVES:
        return connect(formula.op, map(truth, formula.args))
    if not (formula.is_real and formula.is_formula):
        raise TypeError(f"{formula} is not a formula in real numbers")
    try:
        return _decide(formula.with_args(map(simplify, formula.args)))
    except (Undefined, Undecided):
        return None


def defined(term: Term) -> bool | None:
    """Whether a closed term or formula has a meaning; None if that is undecided."""
    if term.op == "implies":
        premise = defined(term.args[0])
        reached = truth(term.args[0])
        if not premise or reached is False:
            return premise
        conclusion = defined(term.args[1])
        return conclusion if conclusion or reached else None
    if term.is_formula:
        return connect("and", map(defined, term.args))
    try:
        simplify(term)
    except Undefined:
        return False
    except Undecided:
        return None
    return True


def sign(term: Term) -> int | None:
    """-1, 0 or 1; None if the term is undefined or its sign undecided."""
    try:
        return _sign(simplify(term))
    except (Undefined, Undecided):
        return None


def rational(term: Term) -> Fraction | None:
    """The value of a closed term, if it is defined and can be shown to be rational."""
    try:
        return _rational(simplify(term))
    except (Undefined, Undecided):
        return None


def enclose(term: Term, bits: int = 64) -> Interval:
    """An interval around the value, worked out at this precision. Raises as ``simplify`` does."""
    return _enclose(simplify(term), bits)


@lru_cache(maxsize=20_000)
def simplify(term: Term) -> Term:
    """An equal term that is surely defined, with rational parts, kinks and jumps worked out.

    Raises ``Undefined`` or ``Undecided``.
    """
    if term.free or not term.is_real or term.is_formula:
        raise TypeError(f"{term} is not a closed real term")
    if not term.args:
        return num(term.value) if term.op == "num" else term
    entry, plain = OPERATORS[term.op], term.with_args(map(simplify, term.args))
    needs = domain(plain)
    inside = None if needs is None else connect("and", (_meets(need, plain) for need in needs))
    if not inside:
        raise Undecided(term) if inside is None else Undefined(term)
    try:
        return (entry.exact and entry.exact(_EXACT, *plain.args)) or plain
    except Undecided:
        return plain


# From here on, every term is one that simplify has returned, or is built from such.


def _decide(formula: Term) -> bool | None:
    if formula.op in CONNECTIVES:
        return connect(formula.op, map(_decide, formula.args))
    try:
        if formula.op == "fact":
            return _compare(formula.args[0], num(_floor(formula.args[0]))) == 0
        return _compare(*formula.args) in _SIGNS[formula.op]
    except Undecided:
        return None


def _meets(need: Term, term: Term) -> bool | None:
    """A need may bring in a term of its own that has a special value, as cos(pi/2) for tan."""
    is_new = need.op not in CONNECTIVES and need.args[0] not in term.args
    return truth(need) if is_new else _decide(need)


def _enclose(term: Term, bits: int) -> Interval:
    return intervals.enclose(term, {}, bits, where_defined=True)


def _compare(left: Term, right: Term) -> int:
    if left.op == right.op == "num":
        return (left.value > right.value) - (left.value < right.value)
    return 0 if left is right else _sign(left if right is ZERO else left - right)


def _attempts(term: Term) -> Iterator[int | None]:
    yield from (_enclose(term, bits).sign for bits in _CHEAP_BITS)
    yield _formal_sign(term)
    yield from (_enclose(term, bits).sign for bits in _DEAR_BITS)


@lru_cache(maxsize=20_000)
def _sign_if_known(term: Term) -> int | None:
    return next((found for found in _attempts(term) if found is not None), None)


def _sign(term: Term) -> int:
    found = _compare(term, ZERO) if term.op == "num" else _sign_if_known(term)
    if found is None:
        raise Undecided(term)
    return found


def _formal_sign(term: Term) -> int | None:
    try:
        return Forms(_sign).sign(term)
    except (TooLarge, Undecided):
        return None


def _is_tie(difference: Term) -> bool:
    return not _enclose(difference, 128).sign and _formal_sign(difference) == 0


def _floor(term: Term) -> int:
    if term.op == "num":
        return floor(term.value)
    for bits in (*_CHEAP_BITS, *_DEAR_BITS):
        low, high = _enclose(term, bits).fractions()
        if low is not None and high is not None and high - low < 1:
            whole = floor(high)
            return whole if whole <= low or _compare(term, num(whole)) >= 0 else whole - 1
    raise Undecided(term)


def _nearby(term: Term) -> Fraction | None:
    """A simple fraction that the value may equal."""
    around = _enclose(term, 256)
    with precision(64):
        if not abs(around.high) < 2**200:
            return None
    low, high = around.fractions()
    if low is None or high is None:
        return None
    guess = Fraction(ceil(low)) if ceil(low) <= high else low.limit_denominator(10**20)
    return guess if low <= guess <= high else None


def _rational(term: Term) -> Fraction | None:
    if term.op == "num":
        return Fraction(term.value)
    guess = _nearby(term)
    if guess is not None and _is_tie(term - guess):
        return guess
    try:
        return Forms(_sign).rational(term)
    except TooLarge:
        return None


_EXACT = Exact(_compare, _floor, _is_tie, _nearby)
