"""In a check the refuter goes first, and would hide an unsound prover. Here each is alone."""

import random
from functools import partial

import pytest

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Refusal
from symbounds.search.prove.probability.session import prover_for, search
from symbounds.search.prove.real import prove_real
from symbounds.search.refute import models, points
from symbounds.syntax.inputs import make_problem
from tests.searching import to_its_end

TEMPTING = [
    "sqrt(A*B) == sqrt(A)*sqrt(B)", "log(A*B) == log(A) + log(B)", "(A**B)**2 == A**(2*B)",
    "(A**2)**B == A**(2*B)", "sqrt(A**2) == A", "A*B/B == A", "exp(log(A)) == A", "A**B > 0",
    "floor(A + B) == floor(A) + B", "0**A == 0", "(-1)**(2*A) == 1", "A**n <= A**(n + 1)",
]  # fmt: skip
PARTS = ["x", "y", "n", "(x - y)", "(-x)", "(1/x)", "(x*y)", "abs(x)", "(n/2)"]
SIGNS = ["x > 0", "x >= 0", "x < 0", "y >= 0", "y != 0", "x < y", "n >= 0"]
# The prover takes long to give up on these, so it gets only a brief try.
ENDLESS = {
    "abs(x)**y > 0",
    "0**(x - y) == 0",
    "n**n <= n**(n + 1)",
    "(x**(x - y))**2 == x**(2*(x - y))",
}


def problem_of(claim, assume):
    return make_problem(claim, assume, integers="n, N", random="X, Y, Z, N")


def refuted(problem, budget):
    find = points.find_counterexample if problem.is_real else models.find_model
    return find(problem, budget, quick=True) is not None


def is_proved(problem, budget):
    try:
        return all(
            prove_real(goal, budget)
            if goal.is_real
            else search(prover_alone(goal, budget), goal.claim)
            for goal in problem.goals
        )
    except (Refusal, OutOfTime):
        return False


def prover_alone(goal, budget):
    prover = prover_for(goal.facts, budget)
    prover.run.is_lone = True
    return prover


def test_no_tempting_law_is_both_refuted_and_proved():
    chance, failing = random.Random(0), 0
    for law in TEMPTING * 4:
        claim = law.replace("A", chance.choice(PARTS)).replace("B", chance.choice(PARTS))
        problem = problem_of(claim, chance.sample(SIGNS, 2))
        if not to_its_end(partial(refuted, problem)):
            continue
        if claim in ENDLESS:
            assert not is_proved(problem, Budget(0.1)), problem
        else:
            failing += 1
            assert not to_its_end(partial(is_proved, problem)), problem
    assert failing > 20


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("E[Sum(Z[i], (i, 1, N))] == E[N]*E[Z[1]]", ["iid(Z)", "N >= 1"]),
        ("E[Z[N]] == E[Z[1]]", ["iid(Z)"]),
        ("implies(X > 0, E[X] > 0)", []),
        ("Let(E[x*Y], (x, X)) == E[X*Y]", []),
        ("E[E[X | Y] | Z] == E[X | Z]", []),
        ("E[X*Y | Z] == E[X | Z]*E[Y | Z]", ["independent(X, Y)"]),
        ("E[X*Y*Z] == E[X]*E[Y]*E[Z]", ["independent(X, Y)", "independent(X, Z)"]),
        ("E[Z[1]*Z[n]] == E[Z[1]]*E[Z[n]]", ["independent(Z)", "n >= 1"]),
        ("E[X*Z] == E[Y*Z]", ["same_law(X, Y)"]),
        ("Sum(1, (i, 1, n)) == n", []),
        ("Sum(a[i], (i, 1, n)) > 0", ["a[i] > 0", "n >= 0"]),
        ("Sum(a[i], (i, 1, n + 1)) == Sum(a[i], (i, 1, n)) + a[n + 1]", []),
        ("Sum(a[i]*i, (i, 1, n)) == i*Sum(a[i], (i, 1, n))", ["n >= 1"]),
    ],
)
def test_the_prover_alone_refuses(claim, assume):
    assert not to_its_end(partial(is_proved, problem_of(claim, assume)))


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("x**0 == 1", []),
        ("(-2)**n*(-2)**(-n) == 1", []),
        ("floor(log(10**n)/log(10)) == n", []),
        ("(x + 1e-30) - x == 1e-30", []),
        ("implies(x > 0, log(x) < x)", []),
        ("If(x == 0, 1, x/x) == 1", []),
        ("Product(0, (i, 1, n)) == 1", ["n <= 0"]),
        ("Sum(i, (i, 1, n)) >= 0", []),
        ("E[Let(E[x*Y], (x, X))] == E[X]*E[Y]", []),
        ("E[Z[N]] == E[Z[1]]", ["same_law(Z)", "independent(N, Z)"]),
        ("Var[X] == E[Var[X | Y]] + Var[E[X | Y]]", []),
        ("P[X < Y] == P[Y < X]", ["independent(X, Y)", "same_law(X, Y)"]),
        ("X == E[X]", ["independent(X, X)"]),
        ("P[Z[1] < Z[2]] == P[Z[n] < Z[n + 1]]", ["stationary(Z)"]),
        ("a[-3] >= 0", ["a[i] >= 0"]),
    ],
)
def test_the_refuter_alone_finds_nothing(claim, assume):
    assert not to_its_end(partial(refuted, problem_of(claim, assume)))
