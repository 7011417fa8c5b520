"""Claims with series, integrals, limits and derivatives, from the text to the verdict."""

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.analysis import witness
from symbounds.kernel.core import Refusal
from symbounds.kernel.terms import num, var
from symbounds.search.decide import decide
from symbounds.syntax.inputs import make_problem

PROVED = [
    ("Integral(exp(-t**2/2), (t, x, oo)) <= exp(-x**2/2)/x", "x > 0"),
    ("Integral(t**2*exp(-t**2/(2*v)), (t, -oo, oo)) == v*sqrt(2*pi*v)", "v > 0"),
    ("Integral(x**(a - 1)*exp(-x), (x, 0, oo)) == Gamma(a)", "a > 0"),
    ("Integral(p**(a - 1)*(1 - p), (p, 0, 1)) == 1/(a*(a + 1))", "a > 0"),
    ("Integral(1/(pi*sqrt(p*(1 - p))), (p, 0, 1)) == 1",),
    ("Integral(sqrt(log(1/u)), (u, 0, 1)) <= 1",),
    ("Integral(abs(x), (x, -1, 2)) == 5/2",),
    ("Integral(1/sqrt(x), (x, 0, T)) == 2*sqrt(T)", "T >= 0"),
    ("Integral(Integral(x*y, (x, 0, y)), (y, 0, 1)) == 1/8",),
    ("E[X**2] == Integral(2*t*P[abs(X) > t], (t, 0, oo))",),
    ("Sum(t*g**t, (t, 0, oo)) == g/(1 - g)**2", "0 < g < 1"),
    ("Sum(g**t, (t, 0, oo)) == 1/(1 - g)", "-1 < g < 1"),
    ("Sum(x**k/factorial(k), (k, 2, oo)) == exp(x) - 1 - x",),
    ("Sum(1/t**2, (t, n + 1, oo)) <= 1/n", "n >= 1"),
    ("Sum(2/t**2, (t, 1, n)) <= pi**2/3", "n >= 1"),
    ("Sum(log(t), (t, 1, n)) >= n*log(n) - n", "n >= 1"),
    ("P[ForAll(X[t] <= 1, (t, 1, oo))] >= 1 - delta", "P[X[t] > 1] <= delta/2**t", "delta > 0"),
    ("Sum(exp(-u*2**k), (k, 0, oo)) <= exp(-u)/(1 - exp(-u))", "u >= 1"),
    ("Limit((1 + x/n)**n, n, oo) == exp(x)",),
    ("Limit(x*log(x), x, 0) == 0",),
    ("Limit(Sum(1/2**t, (t, 1, n)), n, oo) == 1",),
    ("Derivative(Derivative(log(1 + exp(x)), x), x) <= 1/4",),
    ("Derivative(Sum((y[i] - w)**2, (i, 1, n)), w) == -2*Sum(y[i] - w, (i, 1, n))",),
]
REFUTED = [
    ("Integral(x**2, (x, 0, 1)) == Integral(x, (x, 0, 1))",),
    ("Integral(sqrt(log(3/u)), (u, 0, 1)) <= 1",),
    ("E[X] == Integral(P[X > t], (t, 0, oo))",),
    ("Sum(g**t, (t, 1, oo)) == 1/(1 - g)", "0 < g < 1"),
    ("Sum(1/t**(3/2), (t, 1, oo)) <= 2.6",),
    ("Sum(1/(t*log(t + 1)**2), (t, 1, oo)) <= 2",),
    ("Derivative((y - a*b)**2, b) == 2*a*(y - a*b)",),
]
UNDEFINED = [
    ("Integral(1/x, (x, -1, 1)) == 0",),
    ("Integral(x/(1 + x**2), (x, -oo, oo)) == 0",),
    ("Integral(sin(x)/x, (x, 0, oo)) == pi/2",),
    ("Integral(log(x), (x, -1, 1)) <= 0",),
    ("Sum(1/t, (t, 1, oo)) == Sum(1/t, (t, 1, oo))",),
    ("0*Sum(1/(t*log(t)), (t, 2, oo)) == 0",),
    ("Sum(1/t**2, (t, 0, oo)) >= 0",),
    ("Sum((-1)**t, (t, 0, oo)) == 1/2",),
    ("Sum(1/t**p, (t, 1, oo)) >= 1", "p >= 1"),
    ("Sum(a[t], (t, 1, oo)) >= 0", "a[t] >= 0"),
    ("Limit(abs(x)/x, x, 0) == 1",),
    ("Limit(sin(pi*x), x, oo) == 0",),
    ("Derivative(max(0, x), x) >= 0",),
    ("Limit(floor(x), x, 1) == 1",),
]
CASES = {"proved": PROVED, "refuted": REFUTED, "undefined": UNDEFINED}


def problem_of(claim, *assumptions):
    return make_problem(claim, assumptions, random="X" if "X" in claim else ())


@pytest.mark.parametrize(
    ("status", "case"), [(status, case) for status in CASES for case in CASES[status]], ids=str
)
def test_the_status(status, case):
    verdict = decide(problem_of(*case), Budget(60))
    assert verdict.status == status and not verdict.provided
    assert case[0][:4] in str(verdict.explain())


def test_a_total_of_tails_converges_only_if_the_mean_is_finite():
    verdict = decide(problem_of("Integral(P[X > t], (t, 0, oo)) >= 0", "X >= 0"), Budget(60))
    assert (verdict.status, verdict.provided) == ("proved", ("E[X]",))


def test_a_pole_of_measure_zero_does_not_make_an_assumption_vacuous():
    problem = problem_of("c > 0", "Integral(1/sqrt(abs(x)), (x, 0, 1)) <= c", "c >= 1")
    assert decide(problem, Budget(60)).status == "proved"


def test_a_limit_in_a_name_that_is_called_an_integer_is_along_the_integers():
    problem = make_problem("Limit(cos(2*pi*n) + n - floor(n), n, oo) == 1", integers="n")
    assert decide(problem, Budget(60)).status == "proved"


def test_a_witness_needs_its_theorems():
    problem = problem_of("Sum(g**t, (t, 0, oo)) <= 1", "g > 0")
    with pytest.raises(Refusal, match="meet the assumption"):
        witness.counterexample(problem, {var("g"): num(2)}, [])
    with pytest.raises(Refusal, match="not shown to fail"):
        witness.counterexample(problem_of("Sum(g**t, (t, 0, oo)) <= 1"), {var("g"): num(2)}, [])


def test_a_chain_names_the_laws():
    tail = "ForAll(implies(t > 0, P[X > t] <= exp(-t)), t)"
    chain = sb.Chain("E[X]", assume=["X >= 0", tail], random="X")
    chain = chain.eq("Integral(P[X > t], (t, 0, oo))").le("Integral(exp(-t), (t, 0, oo))").eq("1")
    checked = chain.check(timeout=120)
    assert checked.status == "proved"
    assert checked.steps[0].rule == "the layer-cake formula"


def test_a_step_that_diverges_is_undefined():
    chain = sb.Chain("Sum(1/t, (t, 1, oo))").le("Sum(2/t, (t, 1, oo))")
    assert chain.check(timeout=120).steps[0].status == "undefined"


def test_an_endless_union_is_typeset_in_words():
    written = sb.latex("Exists(a[t] > 1, (t, 1, oo))")
    assert written.endswith(r"\text{ for some integer } t \ge 1") and "not" not in written
