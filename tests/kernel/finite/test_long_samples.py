"""Statements of learning theory on dependent samples, against figures worked out separately."""

from fractions import Fraction

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.search.refute.models import refute_with
from symbounds.syntax.inputs import make_problem

BIT = {0: "1/2", 1: "1/2"}
SIGNS = sb.iid({1: "1/2", -1: "1/2"})
LOSS = {(1, 0): 0, (1, 1): 1, (2, 0): 1, (2, 1): 0}
RISK = "Sum(E[loss(k, Z[i])], (i, 1, n))/n"
EMPIRICAL = "Sum(loss(k, Z[i]), (i, 1, n))/n"
GAP = f"Sup({RISK} - {EMPIRICAL}, (k, 1, K))"
SIGNED = "Sup(Sum(sigma[i]*loss(k, {}[i]), (i, 1, n))/n, (k, 1, K))"
PATTERNS = (
    "Sum(Indicator(ForAll(Exists(loss(k, v[i]) != loss(l, v[i]), (i, 1, 2*n)), (l, 1, k - 1))),"
    " (k, 1, K))"
)
LEARNING = ["stationary(Z)", "ForAll(0 <= loss(k, z) <= B, k, z)", "0 < delta < 1"]


def chain(flip):
    q = Fraction(flip)
    return sb.markov([[1 - q, q], [q, 1 - q]])


def refuted(claim, assume, **names):
    random = ["Z", "Zp", "sigma"]
    problem = make_problem(claim, assume, ["n", "K"], random, ["loss", "g", "f"])
    verdict = refute_with(problem, sb.Model(**names), Budget(300))
    assert verdict.status == "refuted", verdict.reason
    return [float(value.to_sympy()) for _, value in verdict.counterexample.sides]


@pytest.mark.parametrize(
    ("law", "n", "eps", "sides"),
    [
        (sb.repeated(BIT), 2, "9/10", (0.5, 0.444858066222941)),
        (chain("1/4"), 3, "149/100", (9 / 32, 0.227622513043771)),
        (chain("2/5"), 20, "799/100", (0.00172463852342477, 0.00168833912424151)),
    ],
)
def test_bounded_differences_without_independence(law, n, eps, sides):
    value = "g(Seq(Z[j], (j, 1, n)))"
    claim = f"P[{value} - E[{value}] > eps] <= exp(-2*eps**2/Sum(c[i]**2, (i, 1, n)))"
    g = "Lambda(Sum(min(1, max(0, v[j])), (j, 1, n)), v)"
    assume = ["stationary(Z)", "bounded_differences(g, c, n)", "eps > 0", "c[i] > 0"]
    assert refuted(claim, assume, Z=law, n=n, eps=eps, g=g, c=[1]) == pytest.approx(sides)


@pytest.mark.parametrize(
    ("law", "n", "classes", "failure"),
    [
        (sb.repeated(BIT), 17, 2, 1),
        (chain("1/4"), 100, 1, 0.0736523093740651),
        (chain("1/50"), 300, 2, None),
    ],
)
@pytest.mark.parametrize("empirical", [False, True])
def test_rademacher_bound(law, n, classes, failure, empirical):
    complexity = f"E[{SIGNED.format('Z')}{' | Seq(Z[j], (j, 1, n))' * empirical}]"
    slack = "B*sqrt(log(1/delta)/(2*n))"
    claim = f"P[{GAP} > {complexity} + E[{SIGNED.format('Zp')}] + {slack}] <= delta"
    assume = [*LEARNING, "ghost(Zp, Z)", "rademacher(sigma)", "independent(Z, Zp, sigma)"]
    names = {"Zp": sb.iid(BIT), "sigma": SIGNS, "loss": LOSS, "B": 1, "delta": "1/20"}
    left, _ = refuted(claim, assume, Z=law, n=n, K=classes, **names)
    assert failure is None or left == pytest.approx(failure)


@pytest.mark.parametrize(
    ("law", "n", "failure"),
    [
        (sb.repeated(BIT), 41, 1),
        (sb.repeated(BIT), 10**9, 1),
        (chain("1/50"), 1000, 0.322599420307153),
    ],
)
def test_relative_deviations(law, n, failure):
    cost = "log(4*Pi/delta)"
    bound = f"{EMPIRICAL} + 2*sqrt({EMPIRICAL}*{cost}/n) + 4*{cost}/n"
    claim = f"P[not ForAll({RISK} <= {bound}, (k, 1, K))] <= delta"
    assume = [*LEARNING, f"ForAll({PATTERNS} <= Pi, v)"]
    left, _ = refuted(claim, assume, Z=law, n=n, K=2, Pi=2, B=1, loss=LOSS, delta="1/20")
    assert left == pytest.approx(failure)


def test_scenario_programme():
    feasible = "ForAll(f(Z[i], theta) <= 0, (i, 1, n))"
    chosen = f"ArgMax(Indicator({feasible}), (theta, 0, 1))"
    claim = f"P[Let(P[f(Z[1], t) > 0], (t, {chosen})) > eps] <= delta"
    names = {"f": "Lambda(x - theta, x, theta)", "eps": "49/100", "delta": "1e-9"}
    left, _ = refuted(claim, ["stationary(Z)"], Z=chain("1/20"), n=271, **names)
    assert left == pytest.approx(4.83440947395646e-7)


def test_sign_flips_change_the_law_of_a_repeated_bit():
    model = sb.Model(Z=sb.repeated(BIT), Zp=sb.iid(BIT), sigma=SIGNS)
    assert model.value("P[Sum(Zp[i] - Z[i], (i, 1, 2)) == 2]") == Fraction(1, 8)
    assert model.value("P[Sum(sigma[i]*(Zp[i] - Z[i]), (i, 1, 2)) == 2]") == Fraction(1, 16)


def test_symmetrization_in_expectation_on_three_labels():
    thirds = dict.fromkeys((1, 2, 3), "1/3")
    loss = "Lambda(Indicator(k != z), k, z)"
    model = sb.Model(Z=sb.repeated(thirds), Zp=sb.iid(thirds), sigma=SIGNS, loss=loss, n=2, K=3)
    values = [model.value(f"E[{x}]") for x in (GAP, SIGNED.format("Z"), SIGNED.format("Zp"))]
    assert values == [Fraction(2, 3), Fraction(1, 4), Fraction(1, 3)]


def test_a_tail_of_signs():
    assert sb.Model(s=SIGNS).value("P[Sum(s[i], (i, 1, 16))/16 > 1/2]") == Fraction(697, 65536)
