"""Values and truth of closed real terms: in fractions where possible, else in Arb.

A comparison raises the precision until it is decided; an exact tie is shown by ``ties``.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, prod

from flint import fmpz

from symbounds.kernel.certified import intervals
from symbounds.kernel.certified.identities import MAX_BITS, Forms, TooLarge
from symbounds.kernel.certified.intervals import Interval, connect, precision
from symbounds.kernel.terms import (
    CONNECTIVES,
    ONE,
    ZERO,
    E,
    Term,
    add_all,
    literal,
    mul_all,
    node,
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
        sides = [simplify(side) for side in formula.args]
        if formula.op == "fact":
            return _is_whole(sides[0])
        return _compare(*sides) in _SIGNS[formula.op]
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
    args = [simplify(a) for a in term.args]
    x = args[0]
    match term.op:
        case "div":
            if _sign(args[1]) == 0:
                raise Undefined(term)
        case "sqrt":
            return _power(term, x, num(Fraction(1, 2)))
        case "pow":
            return _power(term, *args)
        case "log":
            if any(_sign(a) <= 0 for a in args) or (args[1:] and _compare(args[1], ONE) == 0):
                raise Undefined(term)
            top = ZERO if x is ONE else ONE if x is E else node("log", x)
            return _arithmetic("div", [top, node("log", args[1])]) if args[1:] else top
        case "lambertw":
            return _lambert(term, x, lower=len(args) == 2 and literal(term.args[1]) == -1)
        case "exp" | "cosh" | "sinh" | "tanh":
            return _exponential(term.op, x)
        case "abs" | "min" | "max" | "floor" | "ceil":
            try:
                return _piece(term.op, args)
            except Undecided:
                return term.with_args(args)
    return _arithmetic(term.op, args)


def _arithmetic(op: str, args: list[Term]) -> Term:
    if (op == "mul" and ZERO in args) or (op == "div" and args[0] is ZERO):
        return ZERO
    values = [a.value for a in args if a.op == "num"]
    rest = [a for a in args if a.op != "num"]
    if sum(map(_bits, values)) > 4 * MAX_BITS:
        return Term(op, args)
    if op == "add":
        return add_all([num(sum(values)), *rest] if sum(values) else rest)
    if op == "mul":
        return mul_all(rest if prod(values) == 1 else [num(prod(values)), *rest])
    if not rest:
        return num(-values[0] if op == "neg" else values[0] / values[1])
    return args[0] if op == "div" and args[1] is ONE else Term(op, args)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _exponential(op: str, x: Term) -> Term:
    if x is ZERO:
        return ONE if op in ("exp", "cosh") else ZERO
    if op == "exp" and (x is ONE or x.op == "log"):
        return E if x is ONE else x.args[0]
    return node(op, x)


def _power(written: Term, base: Term, exponent: Term) -> Term:
    if exponent.op == "num" and exponent.value.denominator == 1 and exponent.value >= 0:
        side = 1  # any base will do
    else:
        side = _sign(base)
    if side == 0:
        if _sign(exponent) < 0:
            raise Undefined(written)
        return ZERO if _sign(exponent) else ONE
    if side < 0:
        if not _is_whole(exponent):
            raise Undefined(written)
        exponent = num(_floor(exponent))
    if base is ONE or exponent is ZERO:
        return ONE
    if exponent is ONE:
        return base
    if base.op == exponent.op == "num":
        value, power = base.value, exponent.value
        if _bits(value) * abs(power.numerator) <= MAX_BITS and power.denominator <= 1000:
            degree = power.denominator
            top, bottom = value.numerator, value.denominator
            root = value if degree == 1 else Fraction(_root(top, degree), _root(bottom, degree))
            if root**degree == value:
                return num(root**power.numerator)
    return node("sqrt", base) if literal(exponent) == Fraction(1, 2) else base**exponent


def _root(n: int, degree: int) -> int:
    return int(fmpz(n).root(degree))


def _lambert(written: Term, x: Term, lower: bool) -> Term:
    side = _compare(x, -(1 / E))
    if side < 0 or (lower and _sign(x) >= 0):
        raise Undefined(written)
    if side == 0:
        return num(-1)
    term = node("lambertw", x, -1) if lower else node("lambertw", x)
    guess = _nearby(term)
    if guess is not None and (guess < -1) == lower and _is_tie(guess * node("exp", guess) - x):
        return num(guess)
    return term


def _piece(op: str, args: list[Term]) -> Term:
    best = args[0]
    if op == "abs":
        return _arithmetic("neg", args) if _sign(best) < 0 else best
    if op in ("floor", "ceil"):
        return num(_floor(best) if op == "floor" else -_floor(_arithmetic("neg", args)))
    for other in args[1:]:
        if _compare(other, best) == (1 if op == "max" else -1):
            best = other
    return best


# From here on, every term is one that simplify has returned, or is built from such.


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


def _is_whole(term: Term) -> bool:
    return _compare(term, num(_floor(term))) == 0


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
