"""Exact arithmetic on factored expressions: a number times rational powers of bases.

A base is any term. ``Ring`` remembers which bases stand for sums, so that it can multiply them
out. It relies on one promise, which ``algebra`` keeps: a base gets a negative exponent only if it
is not zero, and a fractional one only if it is not negative. The laws of exponents then hold.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb, floor, gcd, lcm, trunc
from typing import NamedTuple, TypeVar

from flint import fmpq, fmpq_mpoly_ctx

from symbounds.budget import cost, meter
from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.terms import ONE, Term, add_all, mul_all, node, num

Number = int | Fraction
Powers = tuple[tuple[Term, Number], ...]
Answers = dict[
    Theorem | Term, None
]  # the signs that were proved, and the sums that looked negative
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
_MAX_TERMS, _MAX_FACTORED, _MAX_DEGREE, _MAX_BITS = 1_500, 150, 40, 20_000
_MAX_DIVIDED = 6  # the degree above the line


class TooLarge(Refusal):
    """Multiplying out would take too long."""


class Product(NamedTuple):
    number: Number
    powers: Powers = ()


@lru_cache(maxsize=100_000)
def rank(base: Term) -> tuple[bool, int, str]:
    return base.op != "num", base.size, str(base)


def atom(base: Term, exponent: Number = 1) -> Product:
    return Product(1, ((base, exponent),))


def _plain(value: Number) -> Number:
    return value.numerator if value.denominator == 1 else value  # int is much the faster


class Ring:
    def __init__(self, looks_negative: Callable[[Term], bool]) -> None:
        self.looks_negative = looks_negative  # only picks between the bases s and -s
        self.sums: dict[Term, tuple[Product, ...]] = {}
        self.wrapped: dict[Term, Product] = {}  # a base that holds a product together under a root
        self.exps: dict[Term, Product] = {}  # a base exp(u), with its u
        self.answers: Answers = {}  # those that the present computation has used
        self._added: dict[tuple[Product, ...], tuple[Product, Answers]] = {}
        self._named: dict[tuple[Product, ...], tuple[Product, Answers]] = {}

    def remembered(
        self, table: dict[_Key, tuple[_Value, Answers]], key: _Key, work: Callable[[_Key], _Value]
    ) -> _Value:
        """``work(key)``, done once. Whoever uses it uses the answers that it rests on."""
        found = table.get(key)
        if found is None:
            outer, self.answers = self.answers, {}
            try:
                found = table[key] = work(key), self.answers
            finally:
                self.answers = outer
        self.answers.update(found[1])
        return found[0]

    def times(self, *parts: Product) -> Product:
        number: Number = 1
        exponents: dict[Term, Number] = {}
        for part in parts:
            if part.number != 1:  # a product of fractions is slow, even by 1
                number = part.number if number == 1 else number * part.number
            for base, exponent in part.powers:
                exponents[base] = exponents[base] + exponent if base in exponents else exponent
        meter.work += cost.factor * (len(parts) + len(exponents))
        if not number:
            return Product(0)
        released = []
        for base in [base for base in exponents if base in self.wrapped]:
            if whole := (floor if base.op == "num" else trunc)(exponents[base]):
                exponents[base] -= whole
                released.append(self.power(self.wrapped[base], whole))
        bases = sorted(exponents, key=rank) if len(exponents) > 1 else exponents
        powers = tuple([(base, _plain(exponents[base])) for base in bases if exponents[base]])
        result = Product(_plain(number), powers)
        return self.times(result, *released) if released else result

    def power(self, product: Product, exponent: int) -> Product:
        number = Fraction(product.number) if exponent < 0 else product.number
        if (max(abs(number.numerator), number.denominator).bit_length() - 1) * abs(
            exponent
        ) > _MAX_BITS:
            raise TooLarge("a power of a number is too large")
        powers = tuple((base, old * exponent) for base, old in product.powers)
        return self.times(Product(number**exponent, powers))

    def expand(self, product: Product) -> list[Product]:
        """Summands with the same total, in which no sum has an exponent of 1 or more."""
        for base, exponent in product.powers:
            if exponent >= 1 and base in self.sums:
                whole = floor(exponent)
                if (
                    whole > _MAX_DEGREE
                    or comb(len(self.sums[base]) + whole - 1, whole) > _MAX_TERMS // 3
                ):
                    raise TooLarge("a power of a sum is too high to multiply out")
                rest = self.expand(self.times(product, atom(base, -1)))
                if len(rest) * len(self.sums[base]) > _MAX_TERMS:
                    raise TooLarge("there are too many terms")
                pairs = [self.times(a, b) for a in rest for b in self.sums[base]]
                return _collected(part for pair in pairs for part in self.expand(pair))
        return [product] if product.number else []

    def divided(self, part: Product) -> list[Product]:
        """Summands with the same total, by long division: s/(s + 1) is 1 - 1/(s + 1)."""
        exponents = dict(part.powers)
        for base, exponent in part.powers if _degree(part)[0] <= _MAX_DIVIDED else ():
            summands = self.sums.get(base, ()) if exponent <= -1 else ()
            if summands and all(e > 0 and e % 1 == 0 for s in summands for _, e in s.powers):
                lead = max(summands, key=_degree)
                if all(exponents.get(b, 0) >= e for b, e in lead.powers):
                    ratio = self.times(part, self.power(lead, -1))
                    pieces = [self.times(Product(-1), ratio, s) for s in summands if s != lead]
                    pieces.append(self.times(ratio, atom(base)))
                    return _collected(q for piece in pieces for q in self.divided(piece))
        return [part]

    def add(self, parts: Iterable[Product]) -> Product:
        """The sum, over a common denominator and factored."""
        return self.remembered(self._added, tuple(parts), self._add)

    def _add(self, summands: Iterable[Product]) -> Product:
        parts, outside = _collected(summands), Product(1)
        while len(parts) > 1:
            tables = [dict(part.powers) for part in parts]
            bases = dict.fromkeys(base for table in tables for base in table)
            least = [(base, min([table.get(base, 0) for table in tables])) for base in bases]
            common = tuple((base, exponent) for base, exponent in least if exponent)
            without = Product(1, tuple((base, -exponent) for base, exponent in common))
            shifted = [self.times(part, without) for part in parts] if common else parts
            inside = _collected(q for part in shifted for q in self.expand(part))
            if not common and inside == parts:
                return self.times(outside, *self._factors(parts, sorted(bases, key=rank)))
            parts, outside = inside, self.times(outside, Product(1, common))
        return self.times(outside, *parts) if parts else Product(0)

    def _factors(self, parts: Sequence[Product], bases: Sequence[Term]) -> list[Product]:
        uses = Counter(base for part in parts for base, _ in part.powers)
        if len(parts) > _MAX_FACTORED or len(bases) > _MAX_DEGREE:
            return [self._name(parts)]
        if any(uses[b] == 1 and e.numerator == 1 for part in parts for b, e in part.powers):
            return [self._name(parts)]  # linear in that base, so there is nothing to find
        tables = [dict(part.powers) for part in parts]
        units = [Fraction(1, lcm(*[t.get(base, 0).denominator for t in tables])) for base in bases]
        scaled = list(zip(bases, [unit.denominator for unit in units], strict=True))
        rows = [tuple([int(t.get(base, 0) * scale) for base, scale in scaled]) for t in tables]
        if max(map(max, rows)) > _MAX_DEGREE:
            return [self._name(parts)]
        numbers = [fmpq(part.number.numerator, part.number.denominator) for part in parts]
        ring = fmpq_mpoly_ctx.get(("x", len(bases)), "lex")
        content, factors = ring.from_dict(dict(zip(rows, numbers, strict=True))).factor()
        if len(factors) == 1 and factors[0][1] == 1:
            return [self._name(parts)]
        found = [Product(Fraction(int(content.p), int(content.q)))]
        for factor, count in factors:
            summands = []
            for row, value in factor.terms():
                powers = tuple((b, int(k) * u) for b, k, u in zip(bases, row, units, strict=True))
                summands.append(self.times(Product(Fraction(int(value.p), int(value.q)), powers)))
            found.append(self.power(self._name(summands), int(count)))
        return found

    def _name(self, parts: Sequence[Product]) -> Product:
        """A sum as a multiple of one base, the same base for all its multiples."""
        parts = sorted(parts, key=lambda part: [(rank(b), e) for b, e in part.powers])
        top, bottom = (
            gcd(*[p.number.numerator for p in parts]),
            lcm(*[p.number.denominator for p in parts]),
        )
        top = top if parts[0].number > 0 else -top
        key = tuple(
            Product(number.numerator // top * (bottom // number.denominator), powers)
            for number, powers in parts
        )
        base = self.remembered(self._named, key, self._new_base)
        return self.times(Product(Fraction(top, bottom)), base)

    def _new_base(self, summands: tuple[Product, ...]) -> Product:
        base, sign = self.write_sum(summands), 1
        if self.looks_negative(base):
            self.answers[base] = None
            summands = tuple(Product(-part.number, part.powers) for part in summands)
            base, sign = self.write_sum(summands), -1
        self.sums[base] = summands
        return Product(sign, ((base, 1),))

    def write_sum(self, parts: Iterable[Product], merge: bool = True) -> Term:
        ordered = sorted(parts, key=lambda part: part.number < 0)
        return add_all([self.write(part, merge) for part in ordered])

    def write(self, product: Product, merge: bool = True) -> Term:
        """The product as a term. With ``merge`` its exponentials become a single one."""
        number = product.number
        if number < 0:
            return -self.write(Product(-number, product.powers), merge)
        above = [num(number.numerator)] if number.numerator != 1 else []
        below = [num(number.denominator)] if number.denominator != 1 else []
        exponents = []
        for base, exponent in product.powers:
            if merge and base in self.exps and self.exps[base].powers:
                exponents.append(self.times(Product(exponent), self.exps[base]))
                continue
            if not merge and base in self.sums:
                base = self.write_sum(self.sums[base], merge)
            size = max(exponent, -exponent)
            raised = base if size == 1 else node("sqrt", base) if 2 * size == 1 else base**size
            (above if exponent > 0 else below).append(raised)
        if exponents:
            above.append(node("exp", self.write_sum(exponents)))
        return mul_all(above or [ONE]) / mul_all(below) if below else mul_all(above)


def _degree(product: Product) -> tuple[Number, list[object]]:
    """An order on what stands above the line, which multiplying keeps; so division ends."""
    above = [(rank(base), exponent) for base, exponent in product.powers if exponent > 0]
    return sum(exponent for _, exponent in above), [*reversed(above)]


def _collected(parts: Iterable[Product]) -> list[Product]:
    totals: dict[Powers, Number] = {}
    for number, powers in parts:
        totals[powers] = number if (before := totals.get(powers)) is None else before + number
    return [Product(_plain(number), powers) for powers, number in totals.items() if number]
