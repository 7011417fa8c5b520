import pytest
import sympy

import symbounds as sb
from symbounds.numerics.naming import closed_form

SLOW = {"timeout": 300}
KL = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"


@pytest.mark.parametrize(
    ("claim", "assume", "sharp", "side"),
    [
        ("-p*u + log(1 - p + p*exp(u)) <= C*u**2", ["0 <= p <= 1"], sympy.Rational(1, 8), 1),
        (f"{KL} >= C*(p - q)**2", ["0 < p < 1", "0 < q < 1"], 2, -1),
        ("log(cosh(x)) <= x**2/C", [], 2, -1),
        ("log(x) <= C*sqrt(x)", ["x > 0"], 2 / sympy.E, 1),
        ("x*y <= C", ["x + y == 1"], sympy.Rational(1, 4), 1),
        ("x**2 + x >= C", [], sympy.Rational(-1, 4), -1),
    ],
)
def test_sharp_constants(claim, assume, sharp, side):
    found = sb.best_constant(claim, "C", assume, **SLOW)
    assert (found.status, found.holds_at, found.closed_form) == ("proved", sharp, sharp)
    assert found.fails_at.is_Rational and 0 < side * (sharp - found.fails_at) <= abs(sharp) / 10**4
    assert (found.proof.status, found.refutation.status) == ("proved", "refuted")


def test_a_constant_with_no_closed_form():
    found = sb.best_constant("log(1 + x) <= C*sqrt(x)", "C", ["x >= 0"], tolerance="1e-5", **SLOW)
    assert (found.status, found.closed_form) == ("proved", None)
    assert found.fails_at < 0.80474234255 < found.holds_at < found.fails_at * (1 + 1e-5)


def test_a_constant_in_a_claim_with_expectations():
    found = sb.best_constant("E[X**2] <= C", "C", ["0 <= X <= 3"], random="X", **SLOW)
    assert (found.status, found.holds_at) == ("proved", 9)


def test_where_there_is_no_best_constant():
    never = sb.best_constant("x**2 <= C*x", "C", ["x > 0"], **SLOW)
    assert (never.status, never.holds_at) == ("unknown", None) and never.fails_at > 10**20
    always = sb.best_constant("x**2 + C**2 >= 0", "C", **SLOW)
    assert (always.status, always.fails_at) == ("unknown", None)
    assert sb.best_constant("x <= C", "C", ["x > 1", "x < 0"], **SLOW).status == "vacuous"


def test_a_closed_form_must_be_close_and_on_the_safe_side():
    assert str(closed_form(0.12499999999, 1, 1e-4)) == "1/8"
    assert closed_form(0.12500001, 1, 1e-4) is None
    assert closed_form(0.80474234255, 1, 1e-4) is None


def test_refusals():
    with pytest.raises(sb.InputError, match="does not depend on C"):
        sb.best_constant("x <= K", "C")
    with pytest.raises(sb.InputError, match="tolerance"):
        sb.best_constant("x <= C", "C", tolerance=0)
    with pytest.raises(sb.InputError, match="not a relation"):
        sb.best_constant("C*x", "C")


@pytest.mark.parametrize(
    ("claim", "assume", "sharp"),
    [
        ("x**2 + 1e-40 >= C", [], "1/10**40"),  # not 0
        ("exp(-100*x) >= C", ["0 <= x <= 1"], "exp(-100)"),
        ("x**50*exp(-x) <= C", ["x > 0"], "50**50*exp(-50)"),
        ("log(n) <= C*n**0.01", ["n >= 1"], "100/E"),  # at n = exp(100)
        ("log(n) - 5 <= C*log(n)", ["n >= 2"], "1"),  # approached like 1/log(n)
        ("1/log(n) >= C", ["n >= 2"], "0"),
        ("log(1 + x) <= C*log(x)", ["x >= 2"], "log(3)/log(2)"),
        ("x <= C", ["x <= sqrt(x) + 1"], "(3 + sqrt(5))/2"),
        ("exp(x) - 1 - x <= x**2/2/(1 - C*x)", ["0 <= x <= 1", "0 <= C < 1"], "1/3"),
    ],
)
def test_constants_that_are_extreme_far_out_or_constrained(claim, assume, sharp):
    found = sb.best_constant(claim, "C", assume, timeout=200)
    assert found and found.closed_form == sympy.sympify(sharp)


def test_a_condition_on_the_constant_is_not_a_contradiction():
    found = sb.best_constant(
        "Var[X] <= C", "C", ["0 <= X <= 1", "C < 1/2"], random="X", timeout=200
    )
    assert found.holds_at == sympy.Rational(1, 4)


def test_a_slow_limit_over_integers():
    found = sb.best_constant("log(n) + 3 >= C*log(n)", "C", "n >= 2", integers="n", timeout=25)
    assert found.holds_at == 1


def test_a_claim_that_no_constant_saves():
    found = sb.best_constant("x <= C*x**2", "C", "x > 0", timeout=200)
    assert not found and "perhaps no constant works" in found.reason
