"""Answers that are close to right: a form near the threshold, a digit beside a tie."""

import math
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from flint import ctx

import symbounds as sb
from symbounds.kernel.certified.intervals import precision
from symbounds.kernel.certified.turning import is_least_at
from symbounds.kernel.terms import TRUE

SLOW = {"timeout": 100}


@pytest.mark.parametrize(
    ("condition", "a", "b", "form"),
    [
        ("max(a/n, b/n) <= 1", "10.2", "10.7", "b"),
        ("max(a/n, b/n) <= 1", "10.2", "10.2 + 1e-50", "b"),
        ("min(a/n, b/n) <= 1", "10.7", "10.2", "b"),
        ("a/n <= 1 and b/n <= 1", "10.2", "10.7", "b"),
        ("n >= a or n >= b", "10.7", "10.2", "b"),
        ("(n - a)*(n - b)*(n - 10.1) >= 0", "10.2", "10.7", "b"),
        ("abs(n - a) >= b and n > 10", "10.5", "0.1", "a + b"),
        ("(n - a)**3 >= 0*b", "10.5", "1", "a"),
    ],
)
def test_a_sample_size_has_the_form_of_its_own_turn(condition, a, b, form):
    size = sb.sample_size(condition, at={"a": a, "b": b}, **SLOW)
    assert (size, str(size.closed_form)) == (11, form)


def test_a_side_condition_that_turns_later_hides_the_form():
    size = sb.sample_size("a/n <= 1", at={"a": "10.2"}, assume="n >= 10.7", **SLOW)
    assert (size, size.closed_form) == (11, None)


@pytest.mark.parametrize("condition", ["max(a/x, b/x) <= 1", "min(x/a, x/b) <= 1"])
def test_a_threshold_has_the_form_of_its_own_turn(condition):
    found = sb.solve_for(condition, "x", {"a": 1, "b": "1 + 1e-40"}, digits=5, **SLOW)
    assert str(found.closed_form) == "b"


def test_a_form_that_only_suffices_is_not_the_threshold():
    with pytest.raises(sb.NoAnswer, match="no closed form"):
        sb.solve_for("x >= min(a, 1e9)", "x", assume="a > 0", **SLOW)


@pytest.mark.parametrize(
    ("objective", "place", "is_least"),
    [
        ("(x - 1)**2", "1", True),
        ("(x - 1 - 1e-60)**2", "1", False),
        ("abs(x - 1) + 2*abs(x - 1 - 1e-60)", "1", False),
        ("abs(x - 1) + 2*abs(x - 1 + 1e-60)", "1", False),
        ("2*abs(x - 1) + (x - 3)**2/4", "1", True),
    ],
)
def test_a_form_inside_the_enclosure_need_not_be_the_minimiser(objective, place, is_least):
    ends = 1 - Fraction(1, 10**45), 1 + Fraction(1, 10**45)
    objective, x, place = map(sb.parse, (objective, "x", place))
    assert is_least_at(objective, TRUE, x, place, ends) is is_least


@pytest.mark.parametrize(
    ("claim", "assume"),
    [("x <= C", "0 <= x <= 0.99999"), ("x*(1 - x) <= C + 1e-40", "0 <= x <= 1")],
)
def test_a_simple_constant_that_is_nearly_sharp_is_no_closed_form(claim, assume):
    found = sb.best_constant(claim, "C", assume, **SLOW)
    assert found and found.holds_at in (1, Fraction(1, 4)) and found.closed_form is None


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        ("x >= 0.15 - 1e-30", "0.1"),
        ("x <= 0.15 - 1e-30", "0.1"),
        ("x >= 0.15", "0.2"),
        ("x < 0.25", "0.3"),
        ("x <= 0.25 + 1e-300", "0.3"),
        ("x >= 0.95 - 1e-30", "0.9"),
        ("x + tanh(x)**3 >= 0.15 + tanh(0.15)**3", "0.2"),
        ("x + tanh(x)**3 <= 0.15 + tanh(0.15)**3 - 1e-30", "0.1"),
        ("x + tanh(x)**3 <= 0.15 + tanh(0.15)**3 + 1e-30", "0.2"),
        ("floor(100*x) >= 15", "0.2"),
        ("floor(100*x + 1e-30) >= 15", "0.1"),
    ],
)
def test_a_threshold_beside_a_tie(condition, value):
    assert str(sb.solve_for(condition, "x", digits=1, **SLOW).value) == value


@pytest.mark.parametrize(
    ("formula", "digits", "spec", "text"),
    [
        ("0.15 - 1e-40", 30, ".1f", "0.1"),
        ("0.25 + 1e-40", 30, ".1f", "0.3"),
        ("-0.25 - 1e-40", 30, ".1g", "-0.3"),
        ("1/3", 3, ".6f", "0.333333"),
        ("1/3", 3, ".8g", "0.33333333"),
        ("1/3", 3, ">7", "  0.333"),
    ],
)
def test_a_format_rounds_the_true_value(formula, digits, spec, text):
    assert format(sb.evaluate(formula, digits=digits), spec) == text


def test_a_format_invents_no_digits_of_a_threshold():
    value = sb.solve_for("x + tanh(x)**3 >= 1", "x", digits=3, **SLOW).value
    assert f"{value:.2f}" == "0.75"
    with pytest.raises(sb.NoAnswer, match="more than the 3 digits"):
        f"{value:.40f}"


def test_a_curve_beside_a_tie_of_floats():
    heights = sb.curve("1 + 2**-53 + x*1e-40", "x", [-1, 0, 1])
    assert heights == [1, 1, math.nextafter(1, 2)]


def test_the_sides_in_an_error_are_right():
    with pytest.raises(sb.InputError, match=r"sides are 5e-201 and 1$"):
        sb.evaluate("x", {"x": "1e-100"}, assume="exp(x) - 1 - x >= 1")


def test_a_minimum_too_near_zero_for_digits_is_given_as_a_range():
    found = sb.minimize(
        "x + 1e-300 + max(0, 2*(1 - x - tanh(x)**3)) + tanh(x)**3 - 1", "x", "0 <= x <= 2", **SLOW
    )
    low, high = found.value_enclosure
    assert low < 0 < high and "minimum is between" in str(found)


@pytest.mark.parametrize(
    ("condition", "assume", "line", "side"),
    [
        ("a*x <= 1", "a > 0", "x <= 1/a", "below"),
        ("a*x < 1", "a > 0", "x < 1/a", "below"),
        ("a*x >= 1", "a > 0", "x >= 1/a", "above"),
        ("x**2 <= 4", (), "x <= 2 = 2.0", "below"),
        ("sqrt(1/x + 1) - sqrt(1/x) <= 1/3", (), "x <= 9/16 = 0.56", "below"),
    ],
)
def test_a_threshold_names_its_side(condition, assume, line, side):
    found = sb.solve_for(condition, "x", assume=assume, digits=2, **SLOW)
    assert found and found.side == side and f"allowed x {side} this" in found.reason
    assert found.lines()[0].split()[:2] == line.split()[:2]
    assert found.lines()[0].split()[-1] == line.split()[-1]


def test_threads_keep_their_own_precision():
    def work(bits):
        seen = set()
        for _ in range(200):
            with precision(bits):
                sum(range(200))
                seen.add(ctx.prec)
        return seen, str(sb.evaluate("sqrt(2)", digits=bits))

    before, interval = ctx.prec, sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(3) as pool:
            found = list(pool.map(work, [10, 100, 1000]))
    finally:
        sys.setswitchinterval(interval)
    assert found == [work(bits) for bits in (10, 100, 1000)] and ctx.prec == before


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("Sum(Sum(i*j, (j, 1, 200)), (i, 1, 200))", 20100**2),
        ("Sum(Sum(1, (j, 1, i)), (i, 1, 250))", 31375),
        ("Sum(i*Product(2, (j, 1, i)), (i, 1, 3)) + Sum(i, (i, 1, 0))", 34),
        ("Sup(i*(30000 - i), (i, 1, 30000)) - Inf(i, (i, 5, 9))", 15000**2 - 5),
        ("Sum(1/3, (i, 1, 3)) - 1", 0),
        ("Sum(floor(0.1*i), (i, 1, 20001))", sum(i // 10 for i in range(20002))),
        ("floor(Sum(sqrt(0.1*i - 0.1), (i, 1, 20001))/1000)", 596),
    ],
)
def test_nested_and_long_sums(formula, value):
    assert Fraction(str(sb.evaluate(formula, **SLOW))) == value


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        ("Sum(i, (i, 1, 1e7 + 1))", "one formula is 10,000,000"),
        ("Sum(Sum(i, (j, 1, 1e4)), (i, 1, 1e4))", "one formula is 10,000,000"),
        ("Sum(Sum(i, (j, 1, i)), (i, 1, 1e5))", "one formula is 10,000,000"),
        ("Sum(Indicator(i > 3), (i, 1, 20001))", "20,000 terms .* beside If, Indicator"),
    ],
)
def test_a_sum_that_is_too_long_names_its_limit(formula, limit):
    with pytest.raises(sb.InputError, match=limit):
        sb.evaluate(formula, **SLOW)
