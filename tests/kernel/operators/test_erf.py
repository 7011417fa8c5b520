"""One function, from text to verdict and number. Only its rows in the three tables name it."""

import mpmath
import pytest
import sympy

import symbounds as sb


@pytest.mark.parametrize(
    ("claim", "assume", "status"),
    [
        ("erf(x) <= 2*x/sqrt(pi)", "x >= 0", "proved"),
        ("erf(x) <= 2*x/sqrt(pi)", (), "refuted"),
        ("erf(x) <= x", "x >= 0", "refuted"),
        ("erf(x - y) == -erf(y - x)", (), "proved"),
        ("erf(-x) == erf(x)", (), "refuted"),
        ("erf(x) < erf(y) < 1", "x < y", "proved"),
        ("erf(1) + erf(-1) == 0", (), "proved"),
        ("erf(100) == 1", (), "refuted"),
        ("erf(log(x)) < 1", (), "undefined"),
    ],
)
def test_verdicts(claim, assume, status):
    assert sb.check(claim, assume, timeout=60).status == status


def test_it_is_read_and_written():
    term, x = sb.parse("erf(x)"), sympy.Symbol("x")
    assert sb.latex("erf(x)") == r"\operatorname{erf}(x)"
    assert sb.parse_latex(r"\operatorname{erf}(x)") is term
    assert term.to_sympy().func is sympy.erf
    assert sb.check(sympy.erf(x) < 1, timeout=60).status == "proved"


def test_its_value():
    assert float(sb.evaluate("erf(x)", {"x": 1})) == pytest.approx(float(mpmath.erf(1)), rel=1e-14)


def test_the_name_is_not_reserved():
    assert sb.check("erf**2 >= 2*erf - 1", timeout=60).status == "proved"
    assert sb.check("erf(x) < 1", functions="erf", timeout=60).status == "refuted"
