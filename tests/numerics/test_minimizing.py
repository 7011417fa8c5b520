import json
import math
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.certified.minima import Minimisation
from symbounds.kernel.terms import var
from symbounds.numerics.algebra import Algebra
from symbounds.numerics.enclosure import enclose_minimum
from symbounds.numerics.stationary import Stationary

CORPUS = Path(__file__).parents[1] / "benchmarks" / "corpus" / "values.jsonl"
CASES = {c["id"]: c for c in map(json.loads, CORPUS.read_text(encoding="utf-8").splitlines())}
ALAMO = CASES["alamo.mu_star.1"]["formula"]
BLOCKS = "2/sqrt(mu) + sqrt(log(2/(delta - 2*(mu - 1)*beta_a))/(2*mu))"
SLOW = {"timeout": 200}


def enclosed(objective, *assume):
    return enclose_minimum(
        Minimisation(sb.parse(objective), (var("x"),), tuple(map(sb.parse, assume))), Budget(100)
    )


def test_beta_is_derived_and_proved():
    found = sb.minimize("-beta*t + beta**2*c**2/8", "beta", ["t > 0", "c > 0", "beta > 0"], **SLOW)
    t, c = sympy.symbols("t c")
    assert (found.argmin, found.value, found.status) == (4 * t / c**2, -2 * t**2 / c**2, "proved")


def test_a_negative_minimum_has_no_loss_factor():
    found = sb.minimize("x**2 - a*x", "x", ["a > 0"], **SLOW)
    assert "above the minimum by" in found.loss_line("The choice", 0)
    with pytest.raises(sb.InputError, match="not positive"):
        found.loss(0)


def test_the_answer_is_in_the_users_symbols():
    x, a = sympy.symbols("x a", positive=True)
    found = sb.minimize(x + a**2 / x, x, **SLOW)
    assert (found.argmin, found.value, found.status) == (a, 2 * a, "proved")


def test_mu_star_and_the_loss_of_five():
    found = sb.minimize(ALAMO, "mu", ["mu > 1", "0 < eps < 1", "0 < delta < 1", "d >= 1"], **SLOW)
    assert found.status == "proved"
    at = {"eps": 0.01, "delta": 1e-6, "d": 7, "K": "log(8/eps) + log(4/delta)/d"}
    assert str(sb.evaluate(found.argmin, at)) == str(sb.evaluate("-lambertw(-exp(-1 - K), -1)", at))
    assert found.check_loss(5, "5/4", **SLOW).status == "proved"
    assert found.check_loss(5, "1.1", **SLOW).status == "refuted"


def test_corpus_minimiser():
    case = CASES["alamo.mu_star.1"]
    found = sb.minimize(ALAMO, "mu", ["mu > 1"], case["at"], **SLOW)
    assert (found.status, str(sb.evaluate(found.argmin, digits=40))) == ("proved", case["value"])
    assert float(found.loss(5)) == pytest.approx(518.674559089 / 490.852717333)
    with pytest.raises(sb.InputError, match="mu > 1"):
        found.loss("1/2")


def test_the_wrong_branch_is_not_proved_global():
    objective, facts, x = sb.parse("x/(x - 1)*(3 + log(x))"), [sb.parse("x > 1")], var("x")
    algebra = Algebra(x, facts)
    equation = algebra.x - sympy.log(algebra.x) - 4
    statuses = [
        Stationary(algebra, objective, facts, equation, sb.parse(place))
        .is_least(x, Budget(s))
        .status
        for place, s in (("-lambertw(-exp(-4), -1)", 100), ("-lambertw(-exp(-4))", 2), ("6", 2))
    ]
    assert statuses == ["proved", "unknown", "unknown"]


@pytest.mark.parametrize(
    ("objective", "assume", "place"),
    [
        ("log(N)/x + x*T/8", ["x > 0", "T > 0", "N > 1"], "sqrt(8*log(N)/T)"),
        ("a*(exp(x) - 1) - x*t", ["a > 0", "t > a", "x > 0"], "log(t/a)"),
        ("max(a/x, b*x)", ["x > 0", "a > 0", "b > 0"], "sqrt(a/b)"),
        ("(x - a)**2", ["0 <= x <= 1"], "min(max(a, 0), 1)"),
        ("x**2", ["x >= n"], "max(0, n)"),
        ("x**2", ["x >= 1 or x <= -2"], "1"),
        ("x*log(x) + (1 - x)*log(1 - x)", [], "1/2"),
        ("a/x**2 + x**r", ["x > 0", "a > 0", "r > 0"], "(2*a/r)**(1/(r + 2))"),
        ("x*log(x)", [], "exp(-1)"),
        ("exp(x)", ["x >= 0.1"], "0.1"),
    ],
)
def test_closed_forms(objective, assume, place):
    found = sb.minimize(objective, "x", assume, **SLOW)
    assert (found.status, str(found.place[0])) == ("proved", place)


def test_a_local_minimum_is_not_called_global():
    found = sb.minimize("x**3 - 3*a**2*x", "x", ["a > 0"], **SLOW)
    assert found.status == "refuted"
    assert sb.minimize("x**2", "x", ["x > 1", "x < 0"], **SLOW).status == "vacuous"


def test_no_closed_form_gives_an_enclosure():
    found = sb.minimize("x**4 - 3*x**2 + x", "x", **SLOW)
    low, high = found.enclosure
    assert found.status in ("proved", "certified") and high - low < Fraction(1, 10**40)
    assert 4 * low**3 - 6 * low + 1 < 0 < 4 * high**3 - 6 * high + 1 and high < -1
    assert found.value_enclosure[0] <= low**4 - 3 * low**2 + low <= found.value_enclosure[1]
    assert float(found.argmin) == pytest.approx(-1.3008395659415771)


def test_a_narrow_far_dip_is_found():
    found = enclosed("1/(1 + x**2) + log(1 + x**2)/100 - exp(-(x - 5000)**2)")
    assert found.status == "certified" and float(found.enclosure[0]) == pytest.approx(5000)


@pytest.mark.parametrize(
    "problem",
    [("x", "x > 0"), ("1/x", "x > 0"), ("x**2 + 1/x",), ("abs(x - floor(x))", "0 < x < 1")],
)
def test_no_minimum_is_certified_where_there_is_none(problem):
    assert enclosed(*problem).status == "unknown"


@pytest.mark.parametrize(("id", "mixing"), [("blocks.1", "lam**a/2"), ("blocks.4", "a**(-r)")])
def test_corpus_blocks(id, mixing):
    at = dict(CASES[id]["at"])
    pair = int(at.pop("a")), int(at.pop("mu"))
    found = sb.best_blocks(BLOCKS, at.pop("n"), mixing, at, **SLOW)
    assert (found.argmin, found.status) == (pair, "certified")
    assert str(sb.evaluate(found.value, digits=40)) == CASES[id]["value"]


@pytest.mark.parametrize(("n", "r"), [(2, 1), (300, 1), (777, 2), (2000, 3)])
def test_blocks_agree_with_a_sweep(n, r):
    heights = {
        (a, mu): 2 / mu**0.5 + (math.log(2 / left) / (2 * mu)) ** 0.5
        for a in range(1, n)
        for mu in range(1, n // (2 * a) + 1)
        if (left := 0.05 - 2 * (mu - 1) * a**-r) > 1e-15
    }
    found = sb.best_blocks(BLOCKS, n, "a**(-r)", {"r": r, "delta": 0.05}, **SLOW)
    assert heights[found.argmin] == min(heights.values())


def test_blocks_for_a_billion_points_and_the_slides_choice():
    found = sb.best_blocks(BLOCKS, "1e9", "a**(-r)", {"r": 4, "delta": 0.05}, **SLOW)
    assert (found.argmin, found.status) == ((124, 4032258), "certified")
    assert "The slides' choice a = 177, mu = 2811706 loses a factor 1.13874." in repr(found)
    slow = sb.best_blocks(BLOCKS, "1e9", "a**(-r)", {"r": 2, "delta": 0.05}, **SLOW)
    assert slow.argmin == (2928, 170765) and "cannot be compared" in repr(slow)


def test_one_integer():
    assert sb.minimize("k + 1000/k", "k", "k >= 1", integers="k", **SLOW).argmin == 32
    assert sb.minimize("(k + 7.4)**2", "k", integers="k", **SLOW).argmin == -7
    assert sb.minimize("1/k", "k", "k >= 1", integers="k", **SLOW).status == "unknown"
    assert sb.minimize("k", "k", "0.2 < k < 0.8", integers="k", **SLOW).status == "vacuous"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x**2", "y"), "does not depend on y"),
        (("x*y", ["x", "y"], "integer(x)"), "only if all or none are integers"),
        (("x**2", "x", [], {"x": 1}), "unknown here"),
        (("t*x**2", "x", ["t > 0"], {"t": -1}), "t > 0 fails"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(sb.InputError, match=message):
        sb.minimize(*arguments)


def test_only_a_global_minimum_is_true():
    assert sb.minimize("x + 1/x", "x", "x > 0", **SLOW)
    assert sb.minimize("k + 10/k", "k", "k >= 1", integers="k", **SLOW)
    assert not sb.minimize("1/x", "x", "x > 0", **SLOW)
    assert not sb.minimize("x", "x", ["x > 1", "x < 0"], **SLOW)
    beaten = sb.minimize("a/x + x", "x", "a > 0", **SLOW)
    assert not beaten and "minimum =" not in repr(beaten)


@pytest.mark.parametrize(
    ("objective", "assume", "said"),
    [
        ("b + a/x", ["x > 0", "a > 0"], "above b, and tends to that infimum as x tends to +inf"),
        ("x**2", ["1 < x < 2"], "above 1, and tends to that infimum as x falls to 1"),
        ("log(1 - x)", [], "without bound as x rises to 1"),
        ("a/x + x", ["a > 0"], "without bound as x tends to -infinity"),
    ],
)
def test_an_infimum_that_is_not_attained(objective, assume, said):
    found = sb.minimize(objective, "x", assume, **SLOW)
    assert not found and said in found.reason


def test_a_minimum_on_a_boundary_with_no_closed_form():
    found = sb.minimize("x", "x", "x*exp(x) + log(x) >= 2", **SLOW)
    assert found.status == "certified"
    low, high = (sb.evaluate("x*exp(x) + log(x) - 2", {"x": end}) for end in found.enclosure)
    assert low < 0 < high
    assert not sb.minimize("x", "x", "x*exp(x) + log(x) > 2", **SLOW)


def test_a_minimum_at_a_jump():
    found = sb.minimize("ceil(x) + 10/x", "x", "x > 0", **SLOW)
    assert (found.status, found.argmin, found.value) == ("proved", 3, sympy.Rational(19, 3))


def test_sympy_is_not_left_to_round():
    assert sb.minimize("floor(tanh(k)) + k", "k", "k >= 324", integers="k", **SLOW).value == 324


def test_chernoff_for_a_binomial():
    found = sb.minimize("exp(-50*s)*(0.7 + 0.3*exp(s))**100", "s", "s > 0", **SLOW)
    assert found and found.argmin == sympy.log(sympy.Rational(7, 3))


def test_two_real_parameters():
    found = sb.minimize("a/(x*y) + x + y", ["x", "y"], ["a > 0", "x > 0", "y > 0"], **SLOW)
    assert (found.status, str(found.value)) == ("proved", "3*a**(1/3)")
    assert str(found.argmin) == "(a**(1/3), a**(1/3))"
    # The best y for the wider problem leaves no allowed x.
    assert not sb.minimize("(x - y)**2 + y**2", ["x", "y"], ["x >= 1", "x < y"], **SLOW)


def test_a_flat_minimum_among_large_integers():
    found = sb.minimize("1e30/k + k", "k", "k >= 1", integers="k", **SLOW)
    assert (found.status, found.argmin) == ("certified", 10**15)


@pytest.mark.parametrize(
    ("objective", "assume", "place"),
    [
        ("exp(s) - s*(1 + d)", ["d > 0"], "log(d + 1)"),
        ("log(cosh(s)) - s*t", ["0 < t < 1"], "log((t + 1)/(1 - t))/2"),
        ("p*exp(-s) + (1 - p)*exp(s)", ["0 < p < 1"], "log(p/(1 - p))/2"),
    ],
)
def test_forms_read_as_in_papers(objective, assume, place):
    assert str(sb.minimize(objective, "s", assume, **SLOW).argmin) == place


def test_a_factor_means_nothing_for_a_negative_minimum():
    with pytest.raises(sb.InputError, match="not positive"):
        sb.minimize("x**2 - 1", "x", **SLOW).check_loss(2, 2)
