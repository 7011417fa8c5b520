from fractions import Fraction
from random import Random

import pytest
from flint import ctx

import symbounds as sb
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose
from symbounds.kernel.certified.taylor import analytic_parts, taylor_range
from symbounds.kernel.terms import var
from symbounds.syntax.text.reader import parse

X = var("x")
CLOSE = "abs(log(1 + x) - 3*x*(2 + x)/(6 + 6*x + x**2)) <= {}"


@pytest.mark.parametrize(
    "text",
    [
        "x**9",
        "exp(3*x) - 1/(2 + x)**3",
        "sin(5*x)*atan(x) - cos(x**2)",
        "log(3 + x)/sqrt(2 + x) - pi*x",
        "(x + 2)**(-2) - (-x)**3",
    ],
)
def test_the_range_holds_every_value(text):
    term, random = parse(text), Random(text)
    for _ in range(30):
        low, width = Fraction(random.randint(-80, 40), 100), Fraction(1, random.choice((2, 9, 300)))
        found = taylor_range(term, X, low, low + width)
        for k in range(5):
            value = enclose(term, {X: Interval.point(low + width * k / 4, 300)}, 300)
            assert found.low <= value.high and value.low <= found.high


@pytest.mark.parametrize("text", ["x/x", "x**(-2)", "log(x + 1)", "sqrt(x + 1)", "x + y", "abs(x)"])
def test_it_refuses_what_is_not_analytic_there(text):
    with pytest.raises(MaybeUndefined):
        taylor_range(parse(text), X, Fraction(-1), Fraction(1))


def test_it_refuses_when_arb_cuts_series_short(monkeypatch):
    monkeypatch.setattr(ctx, "cap", 4)
    with pytest.raises(MaybeUndefined):
        taylor_range(parse("exp(x)"), X, Fraction(-1), Fraction(1))


def test_a_kink_is_left_to_intervals():
    parts = analytic_parts(parse("1 - abs(exp(x) - x) + x**(1/3)"))
    assert list(map(str, parts)) == ["exp(x) - x", "x"]


@pytest.mark.parametrize(("error", "status"), [("6e-13", "proved"), ("5e-13", "refuted")])
def test_the_error_of_a_close_approximation(error, status):
    assert sb.check(CLOSE.format(error), assume=["abs(x) <= 1/100"], timeout=30).status == status
