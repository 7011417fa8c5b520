"""The tails of a binomial law against exact fractions, and the sums that are taken for them."""

import random
from fractions import Fraction
from math import comb

import pytest

import symbounds as sb
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.binomial_sums import as_tail
from symbounds.kernel.certified.intervals import Interval, enclose
from symbounds.kernel.certified.tails import truth_from
from symbounds.kernel.operators import LETTERS
from symbounds.kernel.operators.binomial_law import TAILS
from symbounds.kernel.terms import node, var

MASS = "binomial(n, i)*p**i*(1 - p)**(n - i)"


def mass(n, p, places):
    top, bottom = p.numerator, p.denominator
    terms = (comb(n, i) * top**i * (bottom - top) ** (n - i) for i in places if 0 <= i <= n)
    return Fraction(sum(terms), bottom**n)


def tails(k, n, p):
    lower = mass(n, p, range(k + 1))
    return zip(TAILS, (lower, 1 - lower), strict=True)


@pytest.mark.parametrize("k", [0, 5, 250, 299, 300, 350, 999])
def test_both_tails_keep_their_digits(k):
    for op, value in tails(k, 1000, Fraction(3, 10)):
        low, high = enclose(node(op, k, 1000, Fraction(3, 10)), {}, 100).fractions()
        assert low <= value <= high <= low * (1 + Fraction(1, 10**25))


def test_a_box_holds_each_value_in_it_also_where_p_is_no_chance():
    draw = random.Random(0)
    for _ in range(300):
        n = draw.choice([0, 1, 7, 70, 120])
        point = draw.randint(-2, n + 1), n, Fraction(draw.randint(-10, 30), 20)
        widths = [draw.choice(choices) for choices in ([0, 0, 3], [0, 0, 5], [0, Fraction(1, 8)])]
        ends = [Interval.between(x - w, x + w) for x, w in zip(point, widths, strict=True)]
        box = dict(zip(LETTERS, ends, strict=True))
        for op, value in tails(*point):
            low, high = enclose(node(op, *LETTERS), box, where_defined=True).fractions()
            assert (low is None or low <= value) and (high is None or value <= high), (op, point)


@pytest.mark.parametrize(("low", "high"), [(0, 3), (0, 40), (4, 30), (2, 5), (20, 25), (-2, 30)])
def test_a_sum_is_its_tail(low, high):
    total = sb.parse(f"Sum(0.75**(30 - i)*binomial(30, i)*(1/4)**i/3, (i, {low}, {high}))")
    assert exact.rational(as_tail(total)) == mass(30, Fraction(1, 4), range(low, high + 1)) / 3


@pytest.mark.parametrize("n", ["-3", "5/2"])
@pytest.mark.parametrize("ends", ["0, 2", "2, 5"])
def test_a_sum_of_undefined_terms_stays_undefined(n, ends):
    total = sb.parse(f"Sum(binomial({n}, i)*0.5**i*0.5**({n} - i), (i, {ends}))")
    assert exact.defined(as_tail(total)) is False


def test_a_long_sum_of_binomials_is_a_tail_of_the_fair_coin():
    tail = as_tail(sb.parse("Sum(binomial(3000, i), (i, 0, 2900))"))
    assert exact.rational(tail) == sum(comb(3000, i) for i in range(2901))


@pytest.mark.parametrize(
    "text",
    [
        f"Sum(i*{MASS}, (i, 0, n))",
        f"Sum(p**i*{MASS}, (i, 0, n))",
        f"Sum({MASS}, (i, 0, k))",  # undefined at p = 1 if k > n
        f"Sum({MASS}, (i, k, n))",  # undefined at p = 0 if k < 0
        f"Sum({MASS}, (i, 1, n - 1))",
        f"Sum(log(x)*{MASS}, (i, 0, n))",  # defined for each x if n < 0
        "Sum(binomial(n, i)*p**i*(1 - p)**(n - i - 1), (i, 0, n))",
        "Sum(binomial(n, i)*p**i*(1 - q)**(n - i), (i, 0, n))",
        "Sum(binomial(n + i, i)*0.5**i*0.5**(n - i), (i, 0, n))",
        "Sum(binomial(n, i)*p**i*(1 - p + log(x) - log(x))**(n - i), (i, 0, n))",
        "Sum(binomial(n, i)*(-1)**i, (i, 0, n))",
    ],
)
def test_other_sums_are_left_alone(text):
    assert as_tail(sb.parse(text)) is None


def test_a_variable_is_whole_only_where_that_is_said():
    formula, n = sb.parse("integer(n) and binomial(n, 2) >= n"), var("n")
    assert truth_from(64, formula, n, whole=True) is True
    assert truth_from(64, formula, n) is None
    assert truth_from(64, sb.parse("integer(n/2)"), n, whole=True) is None
