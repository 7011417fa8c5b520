"""A normal form for closed terms, which shows exact ties that no precision could.

A form is a sum of rational multiples of monomials, and a monomial is a product of rational powers
of atoms. Each step is an identity, so an empty form means zero. The converse may fail.

    ("whole", n)    an integer n > 1: a prime, or what trial division left
    ("exp", m)      the exponential of a monomial
    ("base", f)     a form whose value is positive
    ("pi", None)
    ("lambert", t)  the size of t, a nonzero value of Lambert's W
    ("log", a)      the logarithm of one of the atoms above, which are all positive
    ("other", t)    a term that is not looked into

Only positive atoms get fractional powers, and only nonzero ones get negative powers.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from math import floor
from typing import Literal, TypeAlias

from flint import fmpz

from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.operators.arithmetic import MAX_BITS, negated
from symbounds.kernel.terms import Term, node

Atom: TypeAlias = """(
    tuple[Literal["whole"], int]
    | tuple[Literal["exp"], Monomial]
    | tuple[Literal["base"], frozenset[tuple[Monomial, Fraction]]]
    | tuple[Literal["pi"], None]
    | tuple[Literal["lambert"], Term]
    | tuple[Literal["other"], Term]
    | tuple[Literal["log"], Atom]
)"""
Monomial: TypeAlias = frozenset[tuple["Atom", Fraction]]
Form = dict[Monomial, Fraction]

_MAX_WORK = 5_000  # products of two monomials
_UNIT: Monomial = frozenset()
_ONE = Fraction(1)
_PI: Atom = ("pi", None)
_PRIMES = [p for p in range(2, 1000) if fmpz(p).is_prime()]


class TooLarge(Exception):
    """The form has outgrown its limit."""


def _constant(value: Fraction) -> Form:
    return {_UNIT: value} if value else {}


def _single(atom: Atom) -> Form:
    return {frozenset([(atom, _ONE)]): _ONE}


def _scaled(form: Form, factor: Fraction) -> Form:
    return {monomial: c * factor for monomial, c in form.items()} if factor else {}


def _total(forms: Iterable[Form]) -> Form:
    total: Form = {}
    for form in forms:
        for monomial, c in form.items():
            total[monomial] = total.get(monomial, 0) + c
    return {monomial: c for monomial, c in total.items() if c}


def _is_positive(monomial: Monomial) -> bool:
    return all(
        atom[0] != "other" and (atom[0] != "log" or atom[1][0] in ("whole", "pi"))
        for atom, _ in monomial
    )


@lru_cache(maxsize=1024)
def _factors(n: int) -> dict[int, int]:
    found: dict[int, int] = {}
    if n.bit_length() > 20_000:
        return {n: 1}
    if n.bit_length() <= 64:
        return {int(p): int(k) for p, k in fmpz(n).factor()}
    for p in _PRIMES:
        while n % p == 0:
            n //= p
            found[p] = found.get(p, 0) + 1
    times = 1
    for p in _PRIMES[:6]:
        while n > 1 and (root := int(fmpz(n).root(p))) ** p == n:
            n, times = root, times * p
    return found | ({n: times} if n > 1 else {})


def _powers(size: Fraction, monomial: Monomial) -> list[tuple[Atom, Fraction]]:
    """A positive multiple of a monomial, as powers of atoms alone."""
    top, bottom = _factors(size.numerator), _factors(size.denominator)
    return [
        *monomial,
        *[(("whole", p), Fraction(k)) for p, k in top.items()],
        *[(("whole", p), Fraction(-k)) for p, k in bottom.items()],
    ]


class Forms:
    """Forms of closed terms that are known to be defined. ``sign`` must be right or raise."""

    def __init__(self, sign: Callable[[Term], int]) -> None:
        self._sign = sign
        self._known: dict[Term, Form] = {}
        self._work = 0

    def rational(self, term: Term) -> Fraction | None:
        form = self.of(term)
        return form.get(_UNIT, Fraction(0)) if set(form) <= {_UNIT} else None

    def sign(self, term: Term) -> int | None:
        """The sign, where all monomials cancel or all that remain agree."""
        form = self.of(term)
        while True:
            signs = {1 if c > 0 else -1 for c in form.values()}
            if len(signs) <= 1 and all(map(_is_positive, form)):
                return sum(signs)
            below = [(k, atom) for m in form for atom, k in m if atom[0] == "base" and k < 0]
            if not below:
                return None
            power, atom = min(below, key=lambda pair: pair[0])
            form = self._times(form, {frozenset([(atom, Fraction(-floor(power)))]): _ONE})

    def of(self, term: Term) -> Form:
        if term not in self._known:
            self._known[term] = self._form(term)
        return self._known[term]

    def _form(self, term: Term) -> Form:
        args = term.args
        match term.op:
            case "num":
                return _constant(term.value)
            case "const":
                return _single(("exp", _UNIT) if term.value == "e" else _PI)
            case "add":
                return _total(map(self.of, args))
            case "neg":
                return _scaled(self.of(args[0]), -_ONE)
            case "mul":
                return reduce(self._times, map(self.of, args))
            case "div":
                return self._times(self.of(args[0]), self._power(args[1], -_ONE))
            case "sqrt":
                return self._power(args[0], _ONE / 2)
            case "pow":
                if (power := self.rational(args[1])) is not None:
                    return self._power(args[0], power)
                if self._sign(args[0]) > 0:
                    return self._exp(self._times(self.of(args[1]), self._log(args[0])))
            case "exp":
                return self._exp(self.of(args[0]))
            case "lambertw":
                return _scaled(_single(("lambert", term)), Fraction(self._sign(term)))
            case "log" if len(args) == 1:
                return self._log(args[0])
        entry = OPERATORS[term.op]
        if entry.definition and (equal := entry.definition(*args)) is not None:
            return self.of(equal)
        if entry.parity and self._sign(args[0]) < 0:
            return _scaled(self.of(node(term.op, negated(args[0]))), Fraction(entry.parity))
        return _single(("other", term))

    def _times(self, left: Form, right: Form) -> Form:
        return _total(
            self._product(a * b, [*m, *n]) for m, a in left.items() for n, b in right.items()
        )

    def _product(self, factor: Fraction, powers: Iterable[tuple[Atom, Fraction]]) -> Form:
        """Collect equal atoms, then multiply out the whole powers of integers and of sums."""
        self._work += 1 + (factor.numerator.bit_length() + factor.denominator.bit_length()) // 500
        if self._work > _MAX_WORK:
            raise TooLarge
        collected: dict[Atom, Fraction] = {}
        for atom, power in powers:
            collected[atom] = collected.get(atom, 0) + power
        sums = []
        for atom, power in collected.items():
            whole = floor(power)
            if atom[0] == "whole" and abs(whole) * atom[1].bit_length() <= MAX_BITS:
                factor *= Fraction(atom[1]) ** whole
                collected[atom] -= whole
            elif atom[0] == "base" and 0 < whole <= 1000:
                sums.append(self._repeated(dict(atom[1]), whole))
                collected[atom] -= whole
        rest = frozenset(pair for pair in collected.items() if pair[1])
        return reduce(self._times, sums, {rest: factor})

    def _repeated(self, form: Form, times: int) -> Form:
        if times == 1:
            return form
        half = self._repeated(form, times // 2)
        square = self._times(half, half)
        return self._times(square, form) if times % 2 else square

    def _split(self, form: Form) -> list[tuple[Atom, Fraction]]:
        """A form with a positive value, as powers of positive atoms."""
        if len(form) == 1:
            [(monomial, size)] = form.items()
            if _is_positive(monomial):
                return _powers(size, monomial)
        size = max(map(abs, form.values()))
        return [*_powers(size, _UNIT), (("base", frozenset(_scaled(form, 1 / size).items())), _ONE)]

    def _power(self, base: Term, power: Fraction) -> Form:
        form = self.of(base)
        if power == 0:
            return _constant(_ONE)
        if power.denominator == 1 and 0 < power <= 8:
            return self._repeated(form, int(power))
        if power == -1 and len(form) == 1:
            [(monomial, size)] = form.items()
            return self._product(1 / size, [(atom, -k) for atom, k in monomial])
        sign = self._sign(base)
        if sign == 0:
            return {}
        # The term is defined, so a negative base has a whole power.
        parts = self._split(_scaled(form, Fraction(sign)))
        factor = Fraction(sign if power.numerator % 2 else 1)
        return self._product(factor, [(atom, k * power) for atom, k in parts])

    def _log(self, positive: Term) -> Form:
        parts = self._split(self.of(positive))
        return _total(_scaled(self._log_of_atom(atom), power) for atom, power in parts)

    def _log_of_atom(self, atom: Atom) -> Form:
        if atom[0] == "lambert":  # W(x) has the sign of x, and log|W(x)| = log|x| - W(x)
            return self.of(node("log", self._sign(atom[1]) * atom[1].args[0]) - atom[1])
        return {atom[1]: _ONE} if atom[0] == "exp" else _single(("log", atom))

    def _exp(self, form: Form) -> Form:
        powers: list[tuple[Atom, Fraction]] = []
        others = []
        for monomial, c in form.items():
            atom, power = next(iter(monomial), (_PI, _ONE))
            alone = len(monomial) == 1 and power == 1
            if alone and atom[0] == "log":
                powers.append((atom[1], c))
            elif alone and atom[0] == "lambert":  # exp(W(x)) = x/W(x)
                others.append(self._power(atom[1].args[0] / atom[1], c * self._sign(atom[1])))
            else:
                powers.append((("exp", monomial), c))
        return reduce(self._times, others, self._product(_ONE, powers))
