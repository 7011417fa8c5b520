"""The two tails of a binomial law, as functions of (k, n, p).

With t(i) = binomial(n, i)*p**i*(1 - p)**(n - i), ``binomial_cdf`` is the sum of t(i) from 0 to k,
and ``binomial_sf`` that from k + 1 to n. Like those sums, they are defined for every real p.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from math import comb

from flint import arb, arb_poly, ctx

from symbounds.kernel import interval_arithmetic as ia
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.operators.entry import Envelope, Exact, Operator, Rational, register
from symbounds.kernel.operators.gamma import binomial, is_count, whole_members
from symbounds.kernel.operators.notation import (
    both,
    either,
    eq,
    exp,
    ge,
    given,
    gt,
    le,
    lt,
    times,
    whole,
)
from symbounds.kernel.terms import FALSE, ONE, ZERO, Term, all_of, literal, node, num

TAILS = ("binomial_cdf", "binomial_sf")
MOST_TERMS = 10**7  # in the shorter tail. Past that, an enclosure may be wide
_MOST_EXACT_BITS = 20_000
_MOST_TABLE_BITS = 2**30
_MOST_MULTIPLIED_OUT = 64
_FAR = 2**256
_UNIT = Interval(arb(0), arb(1))
Tails = tuple[Interval, Interval]  # up to k, and after it


@lru_cache(maxsize=32)
def _ratios(k: int, n: int, count: int, bits: int) -> arb_poly:
    """binomial(n, k - j)/binomial(n, k) for j up to count. They serve for every p."""
    with ia.precision(bits):
        found = [arb(1)]
        for i in range(k, k - count, -1):
            found.append(found[-1] * i / (n - i + 1))
        return arb_poly(found)


def _lower_tail(k: int, n: int, p: arb, q: arb, wanted: int) -> Interval:
    """From t(k) down. The ratio of neighbours keeps falling, so a geometric series ends it."""
    odds, count = q / p, 32
    most = _MOST_TABLE_BITS // ctx.prec if min(k, n - k) <= MOST_TERMS else 1000
    while True:
        count = min(count, k)
        ratios = _ratios(k, n, count, ctx.prec)
        total, ratio = ratios(odds), odds * (k - count) / (n - k + count + 1)
        rest = ratios[count] * odds**count * ratio / (1 - ratio) if ratio < 1 else arb.pos_inf()
        if count == k or 2 * count > most or rest < total * arb(2) ** -wanted:
            break
        count *= 2
    logs = [arb(m + 1).lgamma() for m in (n, k, n - k)]
    first = ia.exp(ia.around(logs[0] - logs[1] - logs[2] + k * p.log() + (n - k) * q.log()))
    low, high = ia.times(first, Interval(ia.down(total), ia.up(total + rest)))
    return Interval(max(low, arb(0)), min(high, arb(1)))


def _tails_at(k: int, n: int, p: arb) -> Tails:
    """For an exact p from 0 to 1. The tail without the mean is summed; the other is the rest."""
    if k < 0 or k >= n or p == 0 or p == 1:
        is_within = k >= 0 and (k >= n or p == 0)
        return ia.number(int(is_within)), ia.number(int(not is_within))
    wanted = ctx.prec
    with ia.precision((wanted + 2 * n.bit_length()) // 128 * 128 + 192):
        is_lower = bool(k + 1 < (n + 1) * p)
        terms = (k, n, p, 1 - p) if is_lower else (n - k - 1, n, 1 - p, p)
        short = _lower_tail(*terms, wanted)
    short, other = ia.plus(ia.number(0), short), ia.plus(ia.number(1), ia.negative(short))
    return (short, other) if is_lower else (other, short)


def _count(end: arb, beyond: int | None) -> int | None:
    """A whole end, of at least -1; ``beyond`` if it is too far up."""
    return -1 if end < 0 else int(end.unique_fmpz()) if end <= _FAR else beyond


def _tails(k: Interval, n: Interval, p: Interval) -> Tails:
    """For p from 0 to 1. The lower tail rises with k, and falls with n and with p."""
    corners = [
        (_count(k.low, _FAR), _count(n.high, None), p.high),
        (_count(k.high, None), _count(n.low, _FAR), p.low),
    ]
    least, most = (
        (_UNIT, _UNIT) if count is None or size is None else _tails_at(count, max(size, 0), success)
        for count, size, success in corners
    )
    return Interval(least[0].low, most[0].high), Interval(most[1].low, least[1].high)


def _outside(k: Interval, n: Interval, p: Interval) -> Tails:
    """For p <= 0 or p >= 1, where the terms alternate in sign."""
    if k.high < 0 or k.low >= n.high:  # all the terms are on one side
        return _tails(k, n, _UNIT)
    q = ia.plus(ia.number(1), ia.negative(p))
    if k.low == k.high and n.low == n.high and 0 <= n.low <= _MOST_MULTIPLIED_OUT:
        size = int(n.low.unique_fmpz())
        sums = [ia.number(0), ia.number(0)]
        for i in range(size + 1):
            factors = ia.number(comb(size, i)), ia.whole_power(p, i), ia.whole_power(q, size - i)
            sums[k.low < i] = ia.plus(sums[k.low < i], reduce(ia.times, factors))
        return sums[0], sums[1]
    # With s = |p| + |q|, the sizes of the terms are s**n times the terms at |p|/s.
    spread = ia.plus(ia.absolute(p), ia.absolute(q))
    low, high = ia.quotient(ia.absolute(p), spread)
    is_above = bool(p.low > 0)
    small = _tails(k, n, Interval(max(low, arb(0)), min(high, arb(1))))[not is_above]
    bound = ia.times(ia.real_power(spread, ia.absolute(n)), small)
    near = ia.hull(bound, ia.negative(bound))
    other = ia.plus(ia.number(1), near)
    return (near, other) if is_above else (other, near)


def _enclose(is_upper: bool, k: Interval, n: Interval, p: Interval) -> Interval:
    k, n, zero, one = whole_members(k), whole_members(n), arb(0), arb(1)
    if n.high < 0 or n.low > n.high:  # only an empty sum is defined
        return ia.number(0)
    parts = []
    if p.high >= 0 and p.low <= 1:
        parts.append(_tails(k, n, Interval(max(p.low, zero), min(p.high, one))))
    if p.low < 0:
        parts.append(_outside(k, n, Interval(p.low, min(p.high, zero))))
    if p.high > 1:
        parts.append(_outside(k, n, Interval(max(p.low, one), p.high)))
    empty = [ia.number(0)] if n.low < 0 else []
    return ia.hull(*(tails[is_upper] for tails in parts), *empty)


def _domain(is_upper: bool, k: Term, n: Term, _: Term) -> list[Term]:
    """An empty sum asks nothing of its terms."""
    needs, is_empty = is_count(n), both(*whole(n), le(n, k)) if is_upper else lt(k, 0)
    if not needs or (not is_upper and (count := literal(k)) is not None and count >= 0):
        return [*whole(k), *needs]
    return [*whole(k), either(all_of(needs), is_empty)]


def _on_rationals(is_upper: bool, k: Rational, n: Rational, p: Rational) -> Rational | None:
    if k.denominator != 1 or n.denominator != 1 or n < 0:
        return None
    if k < 0 or k >= n:
        return int((k < 0) == is_upper)
    top, bottom, size = p.numerator, p.denominator, int(n)
    if size * max(abs(top), bottom).bit_length() > _MOST_EXACT_BITS or min(k, n - k) > 300:
        return None
    is_lower = 2 * k < n
    places = range(int(k) + 1) if is_lower else range(int(k) + 1, size + 1)
    total = sum(comb(size, i) * top**i * (bottom - top) ** (size - i) for i in places)
    short = Fraction(total, bottom**size)
    return 1 - short if is_lower == is_upper else short


def _exact(is_upper: bool, exact: Exact, k: Term, n: Term, p: Term) -> Term | None:
    count, size = exact.floor(k), exact.floor(n)
    if (count >= size) if is_upper else (count < 0):
        return ZERO
    if count < 0 or count >= size:
        return ONE
    value = _on_rationals(is_upper, count, size, p.value) if p.op == "num" else None
    return None if value is None else num(value)


def _slope(is_upper: bool, term: Term, slopes: Sequence[Term]) -> Term:
    k, n, p = term.args
    density = times(n, binomial(n - 1, k), p**k, (1 - p) ** (n - k - 1), slopes[2])
    return density if is_upper else -density


def _is_polynomial(is_upper: bool, k: Term, n: Term, p: Term) -> list[Term]:
    return [FALSE] if k.free or n.free else _domain(is_upper, k, n, p)


def _differentiable(is_upper: bool, k: Term, n: Term, p: Term) -> list[Term]:
    return [*_is_polynomial(is_upper, k, n, p), le(0, k), lt(k, n)]


def _hoeffding(is_upper: bool, k: Term, n: Term, p: Term) -> Iterator[Envelope]:
    distance = k / n - p if is_upper else p - k / n
    needs = [gt(n, 0), ge(p, 0), le(p, 1), gt(distance, 0)]
    yield Envelope(needs, Fraction(0), Fraction(1), exp(-2 * n * distance**2))


def _laws(is_upper: bool, a: Term, b: Term, c: Term) -> dict[str, Term]:
    name = TAILS[is_upper]
    value = node(name, a, b, c)
    known = both(
        given(both(le(0, c), le(c, 1)), both(le(0, value), le(value, 1))),
        given(lt(a, 0), eq(value, int(is_upper))),
        given(ge(a, b), eq(value, int(not is_upper))),
        *[eq(value, 1 - node("binomial_cdf", a, b, c))] * is_upper,
    )
    return {name: given(both(*whole(a), *is_count(b)), known)}


for _name, _is_upper in zip(TAILS, (False, True), strict=True):
    register(
        Operator(
            _name,
            arity=(3, 3),
            domain=partial(_domain, _is_upper),
            on_rationals=partial(_on_rationals, _is_upper),
            exact=partial(_exact, _is_upper),
            enclosure=partial(_enclose, _is_upper),
            envelopes=partial(_hoeffding, _is_upper),
            derivative=partial(_slope, _is_upper),
            differentiable=partial(_differentiable, _is_upper),
            continuous=partial(_is_polynomial, _is_upper),
            laws=partial(_laws, _is_upper),
        )
    )
