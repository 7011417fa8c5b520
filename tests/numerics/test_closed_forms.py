"""Numbers from formulas with series and integrals."""

import math

import mpmath
import pytest

import symbounds as sb
from symbounds.kernel.terms import var
from symbounds.numerics.subject import resolve_bound
from symbounds.numerics.values import curve_of


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("Sum(1/t**(a + 1), (t, 1, oo))", lambda: mpmath.zeta(3)),
        ("Sum(1/factorial(k)**a, (k, 0, oo))", lambda: mpmath.besseli(0, 2)),
        ("Integral(exp(-t**3), (t, 0, oo))*a", lambda: 2 * mpmath.gamma(mpmath.mpf(4) / 3)),
        ("Limit((1 + a/n)**n, n, oo)", lambda: mpmath.exp(2)),
        ("Derivative(a**3, a)", lambda: 12),
        ("Integral(t, (t, -a, a))", lambda: 0),
    ],
)
def test_a_value(formula, expected):
    found = sb.evaluate(formula, at={"a": 2}, digits=12, timeout=120)
    with mpmath.workdps(30):
        assert mpmath.mpf(str(found)) == mpmath.mpf(mpmath.nstr(expected(), 12))


def test_a_divergent_series_has_no_value():
    with pytest.raises(sb.InputError, match="does not converge"):
        sb.evaluate("Sum(1/t**p, (t, 1, oo))", at={"p": 1}, timeout=120)


def test_searches_go_through_a_closed_form():
    assert sb.sample_size("Sum(g**t, (t, n, oo)) <= 0.01", at={"g": "0.99"}, timeout=120) == 917
    least = sb.minimize("4*a + Integral(1/u, (u, a, 1))", "a", ["0 < a < 1"], timeout=120)
    assert (least.status, 4 * least.argmin) == ("proved", 1)
    found = sb.solve_for("Integral(exp(-t), (t, x, oo)) <= 0.01", "x", timeout=120)
    assert float(found.value) == pytest.approx(math.log(100))


def test_a_search_is_refused_where_the_series_may_diverge():
    with pytest.raises(sb.InputError, match="closed form"):
        sb.solve_for("Sum(g**t, (t, 0, oo)) <= 10", "g", timeout=120)


def test_a_curve_is_nan_where_the_series_diverges():
    inside, outside = sb.curve("Sum(g**t, (t, 0, oo))", "g", [0.5, 2])
    assert inside == 2 and math.isnan(outside)


def test_a_series_with_no_closed_form_is_drawn_from_six_digits():
    subject = resolve_bound("Sum(1/(t + a)**3, (t, 1, oo))", ())
    assert curve_of(subject, var("a"), [0.5], {}) == [round(float(mpmath.zeta(3, 1.5)), 6)]
