import random

import pytest

from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.real.signs import evident
from symbounds.kernel.real.solver import arithmetic
from symbounds.kernel.terms import node
from symbounds.syntax.text.reader import parse
from tests.kernel.real.reference import X, failure, goal, random_facts, random_term

ENGINES = ["linear", "cells", "solve", "integers"]


def z3(task, engine, laws=()):
    return arithmetic(task, laws, engine, 200_000, 20).close()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "task",
    [
        goal("x < z + 1", "x <= y", "y <= z"),
        goal("abs(x) >= max(x, min(-x, y))"),
        goal("x/y == 0", "y == 0"),
        goal("x**0 == 1"),
        goal("sqrt(x) >= 0", "x >= 0"),
        goal("x < log(3)", "x < 1"),
        goal("implies(x > 1, not x < 0)"),
    ],
)
def test_arithmetic_proves(task, engine):
    assert z3(task, engine).goal == task


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "task",
    [
        goal("x/x == 1"),
        goal("sqrt(x) >= 0"),
        goal("x >= 0", "sqrt(x) <= 1"),
        goal("sqrt(x)**2 == x"),
        goal("x**(1/3) == -2", "x == -8"),
        goal("x**(-1) == 0", "x == 0"),
        goal("x**(-1/2) >= 0", "x >= 0"),
        goal("1/n == 0", "integer(n)", "n > 1"),
        goal("x >= 1", "x > 0"),
        goal("integer(n/2)", "integer(n)"),
        goal("log(2) <= 0.693147"),
        goal("log(-1) <= 100"),
    ],
)
def test_arithmetic_refuses(task, engine):
    with pytest.raises(Refusal):
        z3(task, engine)


def test_a_function_is_known_only_through_laws():
    task = goal("exp(x) >= 1 + x")
    with pytest.raises(Refusal):
        z3(task, "cells")
    assert z3(task, "cells", [("exp sign", (X,)), ("exp tangent", (X,))]).goal == task


def test_integers_are_discrete():
    task = goal("n >= 1", "n > 0", "integer(n)")
    assert z3(task, "integers").goal == task


@pytest.mark.parametrize("engine", ENGINES)
def test_a_question_leaves_nothing_behind_for_the_next(engine):
    long = " + ".join(f"{k}*x" for k in range(1, 40))  # long enough to get a name of its own
    z3(goal(f"{long} >= 0", "x >= 0"), engine)
    z3(goal("x < 0", "x > 1", "x < 1"), engine)
    z3(goal("floor(x) >= 1", "floor(x) > 0"), "integers")
    for task in (goal(f"{long} >= 0"), goal(f"{long} - 800*x >= 0", "x >= 0"), goal("x < 0")):
        with pytest.raises(Refusal, match="does not follow"):
            z3(task, engine)
    with pytest.raises(Refusal, match="does not follow"):
        z3(goal("x >= 1", "x > 0"), engine)


def test_a_law_takes_no_indexed_term():
    with pytest.raises(Refusal):
        z3(goal("x <= x"), "cells", [("exp sign", (parse("a[1]"),))])


@pytest.mark.parametrize(
    "task",
    [
        goal("x*y/exp(z) > 0", "x >= 1", "0 < y"),
        goal("x**2 + abs(y) + 1 > 0"),
        goal("y > x", "x < y"),
        goal("integer(n**2 - floor(x))", "integer(n)"),
    ],
)
def test_evident_proves(task):
    assert evident(task).close().goal == task


@pytest.mark.parametrize(
    "task",
    [
        goal("1/x > 0", "x >= 0"),
        goal("sqrt(x) >= 0"),
        goal("x**(-2) >= 0"),
        goal("x**y >= 0", "x >= 0"),
        goal("x - y >= 0", "x > 0", "y > 0"),
        goal("x < x"),
        goal("integer(n**(-1))", "integer(n)"),
        goal("integer(n**(1/2))", "integer(n)"),
    ],
)
def test_evident_refuses(task):
    with pytest.raises(Refusal):
        evident(task)


def test_random_evident_signs_are_true():
    draw, accepted = random.Random(1), 0
    for _ in range(500):
        claim = node(draw.choice(["gt", "ge", "le", "ne"]), random_term(draw, 3), 0)
        task = Goal(random_facts(draw), claim)
        try:
            evident(task)
        except Refusal:
            continue
        accepted += 1
        assert failure(task) is None, task
    assert accepted > 60
