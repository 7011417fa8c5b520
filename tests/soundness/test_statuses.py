"""Claims on which a status could say more than is so."""

import pickle

import pytest
import sympy

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.support import reads
from symbounds.kernel.terms import node, random_var, var
from symbounds.search.decide import decide
from symbounds.search.prove.probability import prove
from symbounds.search.refute.consistency import find_example
from symbounds.syntax.inputs import make_problem
from tests.searching import to_its_end

LONG = 60
RANDOM = "X, Y, N"


def status(claim, assume=(), timeout=LONG, **more):
    return sb.check(claim, assume, random=RANDOM, functions="f", timeout=timeout, **more).status


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("E[X] >= 1", ["E[X] > 1", "X <= 1"]),
        ("Var[X] <= 0", ["Var[X] < 0"]),
        ("P[X > 0] >= 1", ["P[X > 0] > 1"]),
        ("E[X] > 0", ["same_law(X, Y)", "E[X] > 0", "E[Y] < 0"]),
        ("f(2) <= 1", ["ForAll(f(x) <= 1/x, x)"]),
    ],
)
def test_plain_contradictions_are_vacuous(claim, assume):
    assert status(claim, assume) == "vacuous"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("a[2] <= a[1]", ["a[i + 1] <= a[i] - 1", "a[i] >= 0"]),
        ("a[1] >= 2", ["a[i + 1] == 2*a[i]", "a[i] >= 1"]),  # there is no first index
        ("E[X] == E[Y]", ["independent(X, Y)", "X == Y", "Var[X] > 0"]),
        ("P[X > 0] > 1/2", ["P[X > 0] > 1/2", "P[X < 0] > 1/2"]),
        ("a[1] > 0", ["a == b", "a[1] > 0", "b[1] < 0"]),
    ],
)
def test_hidden_contradictions_prove_nothing(claim, assume):
    """The claim follows, so all rests on the search for an example."""
    problem = make_problem(claim, assume, random=RANDOM)
    assert not to_its_end(lambda budget: find_example(problem.assumptions, budget, False))
    verdict = decide(problem, Budget(3))
    assert verdict.status == "vacuous" or "may contradict" in verdict.reason


@pytest.mark.parametrize(
    "assume",
    [
        ["a[i] >= i"],
        ["a[i + 1] == a[i] + d", "d > 0"],
        ["a[i + 1] <= r*a[i]", "0 < r < 1", "a[i] > 0"],
        ["0 < a[i] <= 1/i"],
        ["E[X[i]] == i"],
        ["E[exp(X)] == 2"],
        ["E[X] == 1/3", "0 <= X <= 1", "E[X**2] == 1/5"],
        ["Sum(a[i]*b[i], (i, 1, n)) == 0", "Norm(a[i], (i, 1, n)) == 1", "b[1] == 3"],
        ["x*exp(x) == 2", "X >= 0"],
        ["ForAll(integer(f(x, y)) and 1 <= f(x, y) <= n, x, y)", "f(Seq(X[i], (i, 1, n)), 1) > 0"],
        ["stationary(X)", "independent(Y)", "same_law(Y[i], Seq(X[j], (j, 1, a)))", "a >= 2"],
    ],
    ids=str,
)
def test_examples_beyond_small_models(assume):
    problem = make_problem("0 <= 1", assume, random=RANDOM, functions="f")
    assert find_example(problem.assumptions, Budget(120))


@pytest.mark.parametrize(
    ("claim", "assume", "expected"),
    [
        ("Sum(1, (i, 1, n*p)) <= n*p**2", ["0 <= p <= 1", "n >= 1"], ("undefined", "refuted")),
        ("a[n**p]*p == a[n**p]*p**2", ["0 <= p <= 1", "n >= 1"], ("undefined", "refuted")),
        ("Sum(1, (i, 1, n*p)) <= n", ["0 <= p <= 1", "n >= 1", "integer(n*p)"], ("proved",)),
        ("Sum(1, (i, 1, 2*n)) == 2*n", ["n >= 1"], ("proved",)),
        ("a[1] >= 1", ["ForAll(a[i] >= 0, i)"], ("refuted",)),
        ("a[1] >= 0", ["ForAll(a[i] >= 0, i)"], ("proved",)),
        ("ForAll(a[i]**2 >= 0, i)", [], ("proved",)),
    ],
)
def test_which_names_are_integers(claim, assume, expected):
    assert status(claim, assume) in expected


def test_exists_runs_over_the_integers():
    assert find_example(make_problem("0 <= 1", "Exists(a[i] > 0, i)").assumptions, Budget(LONG))


@pytest.mark.parametrize(
    ("claim", "assume", "expected"),
    [
        ("implies(X > 0, E[log(X)] <= E[log(X)])", [], "undefined"),
        ("If(X != 0, E[1/X]**2, 0) >= 0", [], "undefined"),
        ("Let(E[1/(x - X)], (x, Y))**2 >= 0", ["X != Y"], "undefined"),
        ("Sum(E[1/(X - i)]**2, (i, N, N)) >= 0", ["X != N"], "undefined"),
        ("implies(X > 0, E[log(Y)] <= E[log(Y)])", ["Y > 0"], "proved"),
        ("E[If(X > 0, log(X), 0)**2] >= 0", [], "proved"),
    ],
)
def test_an_expectation_is_defined_at_every_outcome_or_not_at_all(claim, assume, expected):
    assert status(claim, assume) == expected


@pytest.mark.parametrize(
    ("claim", "assume", "cause"),
    [
        ("(1, 2) + 1 > (1, 2)", [], "no number"),
        ("Seq(a[i], (i, 1, n)) >= 0", [], "no number"),
        ("Sum(a[i], (i, 1, n)) >= 0", ["a[i] >= 0", "1 <= i <= n"], "ForAll"),
        (sympy.Symbol("δ") ** 2 <= 1, ["0 < δ < 1"], "two variables"),
        (sympy.Symbol("x'") > 0, ["x' > 1"], "two variables"),
        (sympy.Symbol("e") > 1, ["e > 2"], "constant"),
    ],
    ids=str,
)
def test_what_could_be_misread_is_refused(claim, assume, cause):
    with pytest.raises(sb.InputError, match=cause):
        make_problem(claim, assume)


def test_an_idx_keeps_its_upper_limit():
    a, n = sympy.IndexedBase("a"), sympy.Symbol("n", integer=True, positive=True)
    i = sympy.Idx("i", (1, n))
    assert status(a[n] >= 0, [a[i] >= 0]) == "proved"
    beyond = make_problem(a[n + 1] >= 0, [a[i] >= 0]).goals[-1]
    with pytest.raises(Refusal, match=r"needs a\[i\] >= 0 for each i"):
        prove(beyond, Budget(LONG))


def test_sympy_declarations_are_kept():
    f, x, nu = sympy.Function("f", positive=True), sympy.Symbol("x"), sympy.Symbol("ν")
    assert status(sympy.Gt(f(x), 0, evaluate=False)) == "proved"
    assert status(nu**2 >= nu, integers=[nu]) == "proved"
    b, c = sympy.IndexedBase("b", positive=True), sympy.IndexedBase("c")
    assert status("c[i] > 0", [sympy.Eq(c[sympy.Symbol("j")], b[1])], integers="i") == "proved"


def test_a_bound_variable_is_not_the_free_one_of_its_name():
    X, i = random_var("X"), var("_0_")
    condition = reads(X[i] + node("sum", X[i], i, 1, var("n")), var("j"))[X]
    assert condition is None or var("n") in condition.free


@pytest.mark.parametrize(
    ("claim", "assume", "truth"),
    [
        ("x**2 >= 0", [], True),
        ("x**2 >= x", [], False),
        ("1/x**2 > 0", [], False),
        ("x > 0", ["x > 1", "x < 0"], False),
    ],
)
def test_a_verdict_is_true_only_if_the_claim_holds(claim, assume, truth):
    verdict = sb.check(claim, assume, timeout=LONG)
    assert bool(verdict) is truth is bool(pickle.loads(pickle.dumps(verdict)))
