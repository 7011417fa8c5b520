"""Certified numbers with binomial tails and special functions, against mpmath."""

import math

import mpmath
import pytest

import symbounds as sb

MASS = "binomial(n, i)*p**i*(1 - p)**(n - i)"
AT_MOST, AT_LEAST = f"Sum({MASS}, (i, 0, k))", f"Sum({MASS}, (i, k, n))"


@pytest.mark.parametrize(("d", "size"), [(10, 643), (50, 1801), (200, 5453)])
def test_scenario_sizes(d, size):
    assert sb.sample_size(AT_MOST, "n", {"k": d - 1, "p": "0.05"}, target="1e-6") == size


def test_a_majority_whose_limit_moves_with_the_size():
    def fails(n):
        wins = sum(math.comb(n, i) * 2**i * 3 ** (n - i) for i in range((n + 1) // 2, n + 1))
        return 1000 * wins > 5**n

    size = sb.sample_size(AT_LEAST, "n", {"k": "ceil(n/2)", "p": "0.4"}, target="0.001")
    assert fails(size - 1) and not any(map(fails, range(size, size + 20)))


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        (
            "binomial(n, 10)*0.95**(n - 10) <= 1e-6",
            lambda n: math.comb(n, 10) * 0.95 ** (n - 10) <= 1e-6,
        ),
        ("10**n/factorial(n) <= 1e-9", lambda n: 10 ** (n + 9) <= math.factorial(n)),
        ("n*Phi(-sqrt(n)/10) <= 1e-9", lambda n: n * mpmath.ncdf(-math.sqrt(n) / 10) <= 1e-9),
    ],
)
def test_sizes_where_one_factor_outgrows_another(condition, holds):
    size = int(sb.sample_size(condition))
    assert holds(size) and not holds(size - 1)


def test_ten_million_trials():
    n = 10**7
    half = sb.evaluate(AT_MOST, {"n": n, "k": n // 2, "p": "1/2"}, digits=25)
    with mpmath.workdps(40):
        assert abs(half - (1 + mpmath.binomial(n, n // 2) / mpmath.mpf(2) ** n) / 2) < 1e-24
        last = sb.evaluate(AT_LEAST, {"n": n, "k": n - 1, "p": "1/2"}, digits=25)
        assert abs(last * mpmath.mpf(2) ** n / (n + 1) - 1) < 1e-24


@pytest.mark.parametrize(
    ("tail", "a", "b", "level"), [(AT_MOST, 6, 94, 0.975), (AT_LEAST, 5, 95, 0.025)]
)
def test_clopper_pearson_limits_are_quantiles_of_a_beta_law(tail, a, b, level):
    limit = sb.solve_for(tail, "p", {"n": 99, "k": 5}, target="0.025")
    assert limit.status == "certified" and "p <= 1" in limit.reason
    assert mpmath.betainc(a, b, 0, limit.value, regularized=True) == pytest.approx(level, 1e-12)


def test_the_inverse_of_kl():
    p = float(sb.solve_for("kl(0.1, p) <= 0.003", "p", assume="p >= 0.1").value)
    assert 0.1 * math.log(0.1 / p) + 0.9 * math.log(0.9 / (1 - p)) == pytest.approx(0.003, 1e-10)


def test_the_best_whole_size():
    best = sb.minimize(f"n/1000 + {AT_MOST}", "n", "n >= 10", {"k": 9, "p": "0.05"}, integers="n")
    costs = {
        n: n / 1000 + sum(math.comb(n, i) * 0.05**i * 0.95 ** (n - i) for i in range(10))
        for n in range(10, 1100)
    }
    assert (best.argmin, best.status) == (min(costs, key=costs.get), "certified")


def test_a_plot_against_a_count_has_no_gaps():
    [line] = sb.plot.bound(AT_MOST, "n", (10, 1000), {"k": 9, "p": "0.05"}, points=7).lines
    assert all(0 < y < 1 for y in line.get_ydata())


@pytest.mark.parametrize("ask", [sb.evaluate, lambda tail: sb.check(f"{tail} <= 1")])
def test_a_tail_past_the_limit_is_refused(ask):
    with pytest.raises(sb.InputError, match="at most 10,000,000"):
        ask("Sum(binomial(10**9, i)*0.5**i*0.5**(10**9 - i), (i, 0, 10**8))")


def test_an_undefined_value_names_the_domain():
    with pytest.raises(sb.InputError, match="factorial needs a whole number >= 0"):
        sb.evaluate("factorial(n)", {"n": 2.5})
