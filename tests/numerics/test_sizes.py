import math
import pickle
import random

import pytest
import sympy

import symbounds as sb

ALAMO = "4*(2*e*n/d)**d*exp(-n*eps/4) <= delta"
HOEFFDING = "2*exp(-2*n*t**2) <= delta"
SLOW = {"timeout": 200}


def test_corpus_size_and_its_lambert_form():
    at = {"eps": "0.1", "delta": "0.05", "d": "1"}
    size = sb.sample_size(ALAMO, "n", at, **SLOW)
    assert isinstance(size, int) and size == 491
    (w,) = size.closed_form.atoms(sympy.LambertW)
    assert w.args[1] == -1
    values = {sympy.Symbol(name): sympy.Rational(value) for name, value in at.items()}
    assert float(size.closed_form.subs(values)) == pytest.approx(490.852717333)
    assert "fails at n = 490" in size.explain()
    assert pickle.loads(pickle.dumps(size)) == 491


def test_a_condition_that_also_holds_at_tiny_n():
    at = {"eps": "0.05", "delta": "0.05", "d": 100}
    assert sb.evaluate(ALAMO.split("<=")[0], at | {"n": 1}) < 0.05
    size = sb.sample_size(ALAMO, "n", at, **SLOW)

    def log_excess(n):
        return math.log(4 / 0.05) + 100 * math.log(2 * math.e * n / 100) - n * 0.05 / 4

    assert size > 10**4 and log_excess(size) <= 0 < log_excess(size - 1)


@pytest.mark.parametrize(
    ("condition", "size"),
    [
        ("1/n <= 0.01", 100),
        ("1/n < 0.01", 101),
        ("log(n, 2) >= 10", 1024),
        ("n > 0", 1),
        ("(n - 1e12)**2 >= 1/2", 10**12 + 1),
        ("1/(n - 50)**2 >= 0", 51),
        ("sqrt(n - 70) >= 0 or n > 0", 70),
        ("1/sqrt(n) <= 1e-30", 10**60),
        ("sqrt(n + 1) - sqrt(n) <= 0.001", 250_000),
        ("floor(n/7)*exp(-floor(n/7)/10) <= 0.01", 644),
    ],
)
def test_sizes(condition, size):
    assert sb.sample_size(condition, **SLOW) == size


def test_sizes_agree_with_a_sweep():
    chance = random.Random(0)
    for _ in range(25):
        d, c, level = chance.randint(1, 9), chance.randint(2, 30), chance.randint(-40, 12)
        size = sb.sample_size(f"(n/{c})**{d}*exp(-n/{c}) <= exp({level} + 1/pi)", **SLOW)
        failing = [n for n in range(1, 5000) if d * math.log(n / c) - n / c > level + 1 / math.pi]
        assert size == max(failing, default=0) + 1


def test_a_bound_with_a_target_and_side_conditions():
    assert sb.sample_size("1/m", "m", target="0.1", **SLOW) == 10
    size = sb.sample_size("1/n", at={"d": 100}, target="0.1", assume="d <= 2*n", **SLOW)
    assert size == 50 and "d <= 2*n" not in str(size) and "does not hold" in size.explain()
    with pytest.raises(sb.InputError, match="give a target"):
        sb.sample_size("1/n")
    with pytest.raises(sb.InputError, match="unknown here"):
        sb.sample_size(HOEFFDING, at={"n": 1, "t": 1, "delta": 1})


@pytest.mark.parametrize(
    ("condition", "status"),
    [
        ("n <= 1e30", "refuted"),
        ("0.1 + 1/n <= 0.05", "refuted"),
        ("sqrt(1e9 - n) >= 0", "refuted"),
        ("(-1)**n > 0", "unknown"),
    ],
)
def test_no_size(condition, status):
    with pytest.raises(sb.NoAnswer) as caught:
        sb.sample_size(condition, **SLOW)
    assert caught.value.status == status


def test_solving_for_eps_and_delta():
    at = {"n": 491, "d": 1}
    eps = sb.solve_for(ALAMO, "eps", at | {"delta": 0.05}, **SLOW)
    assert str(eps.value) == str(sb.evaluate("4*(log(80) + log(2*e*491))/491"))
    assert (eps.side, eps.status) == ("above", "certified")
    assert sb.evaluate(eps.closed_form, at | {"delta": 0.05}) == pytest.approx(float(eps.value))
    delta = sb.solve_for("sqrt(log(1/delta)/(2*n)) <= 1", "delta", {"n": 400}, **SLOW)
    assert str(delta.value) == str(sb.evaluate("exp(-800)"))
    root = sb.solve_for("t**2 <= 4", "t", digits=5, **SLOW)
    assert (root.side, str(root.value)) == ("below", "2.0000")
    assert root.enclosure[0] <= 2 <= root.enclosure[1]


@pytest.mark.parametrize("condition", ["t >= -1", "(t - 2)**2 <= 1", "t < 0"])
def test_no_threshold(condition):
    with pytest.raises(sb.NoAnswer, match="no threshold"):
        sb.solve_for(condition, "t", **SLOW)


def test_the_lambert_sample_size_is_proved_sufficient():
    found = sb.solve_for(ALAMO, "n", assume=["0 < eps < 1", "0 < delta < 1", "d >= 1"], **SLOW)
    assert found.status == "proved"
    assert str(sb.evaluate(found.closed_form, {"eps": 0.1, "delta": 0.05, "d": 1}, 6)) == "490.853"


def test_a_symbolic_threshold_is_proved():
    found = sb.solve_for(HOEFFDING, "t", assume=["n >= 1", "0 < delta < 1"], **SLOW)
    assert (found.status, str(found.form)) == ("proved", "sqrt(log(2/delta)/(2*n))")


@pytest.mark.parametrize(
    ("condition", "size"),
    [
        ("n*(1 - 2*log(n)/n)**n <= 1e-3", 902),
        ("(1 - 1/log(n))**n <= 1e-3", 15),
        ("7*floor(n/7) >= 0.999*n", 5999),
        ("log(log(log(n))) >= 1", 3814280),
        ("log(T)/T <= 0.35", 4),
    ],
)
def test_slow_growth_powers_near_one_and_steps(condition, size):
    assert sb.sample_size(condition, **SLOW) == size


@pytest.mark.parametrize(
    "condition",
    ["n >= 100*log(n)**2", "min(1, sqrt(log(n)/n)) <= 0.1", "1/sqrt(n) + 3/n <= 0.01"],
)
def test_more_closed_forms(condition):
    size = sb.sample_size(condition, **SLOW)
    assert size - 1 <= size.closed_form.evalf(30) <= size


def test_none_says_from_where_it_fails():
    with pytest.raises(sb.NoAnswer, match=r"fails for every n >= 101$"):
        sb.sample_size("1/n >= 0.01", **SLOW)


def test_an_equation_is_not_a_condition():
    with pytest.raises(sb.InputError, match="which side"):
        sb.solve_for("exp(-eps) == 0.05", "eps")


def test_a_wrong_variable_is_named_before_missing_values():
    with pytest.raises(sb.InputError, match="does not depend on n; its variables are: k"):
        sb.sample_size("1/k <= 0.1")


def test_a_gap_in_the_domain_does_not_hide_where_the_condition_holds():
    """It fails up to the gap and holds after it, so it does not fail towards both ends."""
    found = sb.solve_for("x >= 1.5", "x", assume="x <= 1 or x >= 2", timeout=100)
    assert found and found.side == "above" and 1 <= found.value <= 2
