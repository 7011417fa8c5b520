"""Recursions, finite sums, binomial sums and named laws, each with no hint."""

import json

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.replay import derivation_of, replay
from symbounds.search.decide import decide
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.witnesses import to_json

STEP = "a[t+1] <= (1 - c)*a[t] + b ; 0 < c < 1 ; b >= 0 ; n >= 0"
SAMPLE = "independent(X) ; n >= 1"
TRUE = {
    "a[n] <= (1 - c)**n*a[0] + b/c": STEP,
    "a[n] <= eps": "a[t+1] <= a[t]/2 ; a[0] <= eps*2**n ; n >= 0",
    "a[n] <= a[m]": "a[t+1] <= a[t] ; m <= n",
    "a[n] <= 2**n": "ForAll(a[t+2] <= a[t+1] + a[t], (t, 0, n)) ; a[0] <= 1 ; a[1] <= 1 ; n >= 0",
    "a[n] <= 2**n*a[0] + Sum(2**(n-1-t)*b[t], (t, 0, n-1))": "a[t+1] <= 2*a[t] + b[t] ; n >= 1",
    "(1 + x)**n >= 1 + n*x": "x >= -1 ; n >= 1",
    "Sum(t/2**t, (t, 1, n)) == 2 - (n + 2)/2**n": "n >= 1",
    "Sum(a[n-t], (t, 0, n)) == Sum(a[t], (t, 0, n))": "n >= 0",
    "Sum(a[t], (t, 2, m)) <= Sum(a[t], (t, 1, n))": "a[t] >= 0 ; 2 <= m <= n",
    "Sum(binomial(n, i), (i, 0, d)) <= (e*n/d)**d": "1 <= d <= n",
    "Sum(binomial(n, i)*x**i, (i, 1, n)) == (1 + x)**n - 1": "n >= 1 ; x > 0",
    "Sum(i*binomial(n, i)*p**i*(1 - p)**(n - i), (i, 0, n)) == n*p": "n >= 1 ; 0 < p < 1",
    "P[X >= t] == 1 - Phi((t - u)/sqrt(v))": "normal(X, u, v) ; v > 0",
    "Var[X**2] == 2": "normal(X, 0, 1)",
    "normal(Sum(X[i], (i, 1, n))/n, u, v/n)": f"normal(X[i], u, v) ; v > 0 ; {SAMPLE}",
    "subgaussian(X + Y, v + w)": "subgaussian(X, v) ; subgaussian(Y, w) ; independent(X, Y)",
    "P[abs(X) >= t] <= 2*exp(-t**2/(2*v))": "subgaussian(X, v) ; v > 0 ; t > 0",
    "E[Sup(abs(X[k]), (k, 1, n))] <= sqrt(2*v*log(2*n))": "subgaussian(X[k], v) ; v > 0 ; n >= 1",
    "E[abs(X - p)] == 2*p*(1 - p)": "bernoulli(X, p)",
    "E[cosh(s*X)] <= exp(s**2*v/2)": "subgaussian(X, v)",
    "P[Sum(X[i], (i, 1, n)) >= 2*n*p] <= exp(-n*p/3)": f"bernoulli(X[i], p) ; p > 0 ; {SAMPLE}",
    "Var[X] <= v": "subgaussian(X, v)",
    "Var[Sum(X[i], (i, 1, n))] == n*p*(1 - p)": f"bernoulli(X[i], p) ; {SAMPLE}",
    "E[exp(s*Sum(X[i], (i, 1, n)))] == (1 - p + p*exp(s))**n": f"bernoulli(X[i], p) ; {SAMPLE}",
}
FALSE = {
    "a[n] <= (1 - c)**n*a[0] + b": STEP,
    "Sum(binomial(n, i), (i, 0, d)) <= (n/d)**d": "1 <= d <= n",
    "E[X**4] <= 2*v**2": "normal(X, 0, v) ; v > 0",
    "normal(X + Y, 0, 2)": "normal(X, 0, 1) ; normal(Y, 0, 1)",
    "subgaussian(X + Y, v + w)": "subgaussian(X, v) ; subgaussian(Y, w)",
    "subgaussian(X, 1/4)": "0 <= X <= 1",
    "Var[X] <= 1/5": "bernoulli(X, p)",
    "a[n] <= q**n*a[0]": "a[t+1] <= q*a[t] ; 0 < q < 1",
    "normal(Sum(X[i], (i, 1, n)), 0, n)": "normal(X[i], 0, 1) ; independent(X)",
}


def verdict_on(claim, assume):
    problem = make_problem(claim, assume.split(" ; "), integers="n m d", random="X Y")
    return decide(problem, Budget(60))


@pytest.mark.parametrize("claim", TRUE)
def test_a_true_claim_is_proved_with_no_proviso(claim):
    verdict = verdict_on(claim, TRUE[claim])
    assert (verdict.status, verdict.provided) == ("proved", ())
    theorem = verdict.proofs[-1]
    assert replay(derivation_of(theorem), theorem.goal).goal == theorem.goal


@pytest.mark.parametrize("claim", FALSE)
def test_its_false_twin_is_refuted(claim):
    assert verdict_on(claim, FALSE[claim]).status == "refuted"


def test_a_normal_counterexample_gives_each_name_its_value():
    verdict = verdict_on("E[X**2] <= v", "normal(X, 1, v) ; v == 4")
    assert {name: str(value) for name, value in verdict.witness.items()} == {
        "X": "2*Z + 1",
        "v": "4",
    }
    assert "standard normal Z" in verdict.reason
    assert "standard normal Z" in verdict.explain()
    assert json.loads(json.dumps(to_json(verdict.counterexample)))["standard_normal"] == ["Z"]


def test_a_proof_that_a_mean_is_finite_can_be_typeset():
    assert "finite" in verdict_on("subgaussian(2*X, 4)", "subgaussian(X, 1)")._repr_html_()


def test_the_logarithm_of_a_normal_value_is_undefined():
    assert verdict_on("E[log(X)] <= 0", "normal(X, 1, 1)").status == "undefined"


def test_a_chain_unrolls_a_recursion_with_or_without_the_hint():
    for hint in ({}, {"by": "induction"}):
        chain = sb.Chain("a[n]", assume=STEP.split(" ; "), integers="n")
        assert chain.le("(1 - c)**n*a[0] + b/c", **hint).check(timeout=60).status == "proved"


@pytest.mark.parametrize(
    ("assumption", "random", "cause"),
    [("normal(X, Y, 1)", "X Y", "must not be random"), ("normal(X, 0, 1)", "", "declared random")],
)
def test_a_law_needs_a_random_value_and_fixed_parameters(assumption, random, cause):
    with pytest.raises(sb.InputError, match=cause):
        sb.check("X <= X + 1", assumption, random=random)


def test_a_function_that_is_applied_to_itself_is_bad_input():
    with pytest.raises(sb.InputError, match="calls its argument"):
        sb.Chain("Let(f(f), (f, Lambda(g(g), g)))", functions="f g").le("1").check()


def test_a_chance_above_one_is_a_contradiction():
    assert verdict_on("E[X] == 1", "bernoulli(X, 2)").status == "vacuous"


@pytest.mark.parametrize(
    ("more", "status", "remark"),
    [([], "vacuous", "assumed at negative t too"), (["t >= 0"], "refuted", "at one t only")],
)
def test_a_verdict_says_where_a_recursion_was_taken_to_hold(more, status, remark):
    assume = ["a[t+1] == a[t]**2 + 1", "a[0] == 0", "n >= 1", *more]
    verdict = sb.check("a[n] >= 1", assume, integers="n", timeout=60)
    assert verdict.status == status
    assert remark in verdict.reason
