import numpy as np
import pytest
from flint import arb

import symbounds as sb
from symbounds.kernel.real.laws import instance
from symbounds.kernel.terms import FUNCTIONS, node, var
from symbounds.search.refute.points.algebra import Signs, zeros
from symbounds.search.refute.points.arithmetic import Balls
from symbounds.search.traits import laws_about

x, y = var("x"), var("y")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("tanh(x + 1)", ["tanh"]),
        ("floor(x)", ["floor"]),
        ("log(x, y)", ["log base"]),
        ("lambertw(x)", ["lambertw"]),
        ("lambertw(x, 0)", ["lambertw 0"]),
        ("lambertw(x, -1)", ["lambertw -1"]),
        ("abs(x)", []),
    ],
)
def test_a_term_calls_for_the_laws_that_speak_of_it(text, names):
    term = sb.parse(text)
    laws = list(laws_about(term))
    assert [name for name, _ in laws] == names
    assert all(term in instance(name, *values).walk() for name, values in laws)


def test_a_law_of_two_values_is_put_both_ways():
    laws = set(laws_about(node("exp", x), node("exp", y)))
    assert laws == {("exp order", (x, y)), ("exp order", (y, x))}


def test_signs_and_zeros_come_from_the_table():
    assert zeros(sb.parse("cosh(y)*tanh(x)")) == [node("eq", x, 0)]
    assert Signs([]).of(sb.parse("1/sqrt(x)")) == {1}
    assert Signs([]).of(sb.parse("sinh(x)")) == {-1, 0, 1}


def in_balls(op, *operands):
    term = node(op, *[x] * len(operands))
    return Balls(53).apply(term, [np.array([arb(a)], dtype=object) for a in operands])[0]


@pytest.mark.parametrize("op", FUNCTIONS)
def test_each_function_has_a_narrow_ball(op):
    operand = 3 if op.startswith(("factorial", "binomial")) else 0.75
    assert in_balls(op, *[operand] * FUNCTIONS[op][0]).rad() < 1e-12


def test_a_ball_outside_the_domain_has_no_value():
    assert not any(in_balls(op, -2).is_finite() for op in ("log", "sqrt"))
