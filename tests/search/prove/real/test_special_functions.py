"""One or two claims for each method, each beside a false twin."""

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.replay import derivation_of, replay
from symbounds.search.decide import decide
from symbounds.search.prove.real.estimates import ESTIMATES, estimates
from symbounds.syntax.inputs import make_problem
from tests.kernel.real.reference import failure, goal

STIRLING = "sqrt(2*pi*n)*(n/e)**n*exp(1/({}))"
TAIL = "Sum(binomial({0}, i)*0.05**i*0.95**({0} - i), (i, 0, 9)) <= 1e-6"
# The claim with a hole, what makes it true, what makes it false, and its assumptions.
TWINS = [
    ("binomial(n + 1, k + 1) == binomial(n, k) + binomial({}, k + 1)", "n", "n + 1", "n >= 0"),
    ("binomial(n, 2) == n*(n {} 1)/2", "-", "+", "n >= 0"),
    ("Gamma(x + 2) == x*(x + {})*Gamma(x)", "1", "2", "x > 0"),
    ("digamma(x + 1) <= log(x + {})", "1", "1/2", "x > 0"),
    ("factorial(n) >= 2*3**(n - {})", "2", "1", "n >= 2"),
    ("binomial(n, k) <= n**k/factorial({})", "k", "k + 1", "1 <= k <= n"),
    ("factorial(n) <= " + STIRLING, "12*n", "13*n", "n >= 1"),
    ("binomial(2*n, n) <= 4**n/sqrt({}*n)", "pi", "3.15", "n >= 1"),
    ("x**(2*n)/factorial(2*n) <= cosh(x)/{}", "1", "1.01", "n >= 0"),
    ("x**(2*n + 1)/factorial(2*n + 1) <= sinh({})", "x", "x/2", "n >= 0", "x >= 0"),
    ("1 - Phi(x) <= exp(-x**2/2)/{}", "2", "2.01", "x > 0"),
    ("1 - Phi(sqrt({}*log(1/x))) <= x", "2", "1", "0 < x < 1"),
    ("abs(x - y) <= sqrt(kl(x, y)/{})", "2", "2.01", "0 <= x <= 1", "0 < y < 1"),
    ("sin(2*x) == {}*sin(x)*cos(x)", "2", "1"),
    ("atan(x) + atan(1/x) == pi/{}", "2", "4", "x > 0"),
    ("x*2/{} <= sin(x)", "pi", "3.14", "0 <= x <= pi/2"),
    ("tan(x) >= 1 + {}*(x - pi/4)", "2", "2.1", "0 < x < pi/2"),
    (TAIL, "643", "642"),
    ("Sum(binomial(9, i)*x**i*(1 - x)**(9 - i), (i, 0, 1)) <= {}", "0.2", "0.19", "0.3 <= x <= 1"),
]


def verdict(claim, *facts):
    return decide(make_problem(claim, facts, integers="n k"), Budget(15))


@pytest.mark.parametrize("twins", TWINS, ids=lambda twins: twins[0][:40])
def test_a_claim_is_proved_and_its_twin_refuted(twins):
    claim, right, wrong, *facts = twins
    found = verdict(claim.format(right), *facts)
    assert found.status == "proved"
    theorem = found.proofs[-1]
    assert replay(derivation_of(theorem), theorem.goal).goal == theorem.goal
    assert found.explain()
    assert verdict(claim.format(wrong), *facts).status == "refuted"


@pytest.mark.parametrize(
    "case",
    [
        ("factorial(x) >= 1", "x >= 0"),
        ("binomial(n, k) >= 0",),
        ("Gamma(x)**2 >= 0", "x > -2"),
        ("kl(x, y) >= 0", "0 <= x <= 1", "0 <= y < 1"),
        ("asin(x) <= 2",),
        ("tan(x)**2 >= 0", "0 <= x <= 2"),
    ],
)
def test_outside_the_domain(case):
    assert verdict(*case).status == "undefined"


@pytest.mark.parametrize("function", ESTIMATES)
def test_no_estimate_is_false(function):
    assert [lemma for lemma in estimates(function) if failure(lemma)] == []
    assert failure(goal("sin(y) <= y")) is not None


def test_a_name_serves_as_a_variable_and_as_the_users_function():
    assert sb.check("gamma(gamma + 1) == gamma*Gamma(gamma)", "gamma > 0").status == "proved"
    assert sb.check("kl(1/2, 1/2) == 0", functions="kl").status == "refuted"
