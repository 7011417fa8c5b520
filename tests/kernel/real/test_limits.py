"""The anchor at infinity, and induction: where each applies, and where it must not."""

import pytest

from symbounds.kernel.analysis.rays import limit_of, towards_infinity
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.core import Refusal
from symbounds.kernel.real.logic import induct
from symbounds.kernel.terms import ONE, ZERO, node, num
from symbounds.syntax.text.reader import parse
from tests.kernel.real.reference import X, Y, failure, goal


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("1 - erf(x/sqrt(2)) - exp(-x**2/2)/x", 1),
        ("Phi(x) + erfc(x*y) + tanh(-x)", -1),
        ("atan(x**3) + atan(x**2) + atan(1/x)", -1),
        ("x**2*exp(-x)/(1 + x) + erf(x - log(x))", 1),
        ("erf(x/y)/(2 + 1/x) + y**(1/x)", 1),
        ("erf(x - x) + x*(1/x) + exp(-x)**(1/x) + floor(-1/x)", 1),
        ("x**2*exp(-x*y) + Phi(x*y) + erfc(x) + tanh(x)", 1),
    ],
)
def test_limits_that_evident_signs_show(text, direction):
    term = parse(text)
    limit = limit_of(term, X, direction, [parse("y > 0")])
    far = substitute(term - limit, {X: num(direction * 10**6), Y: num(3)})
    assert exact.truth(node("lt", node("abs", far) * 10**5, 1))


@pytest.mark.parametrize(
    "text",
    [
        "sin(x)",
        "erf(x*y)",
        "(-1)**(1/x)",
        "sqrt(-1/x)",
        "(1/x)/(1/x**2)",
        "erf(sqrt(-x))",
        "atan(x*sin(x))",
    ],
)
def test_no_limit_is_guessed(text):
    assert limit_of(parse(text), X, 1, []) is None


def test_a_fact_about_the_variable_says_nothing_of_the_limit():
    assert limit_of(parse("erf(x*y)"), X, 1, [parse("y > x"), parse("x > 0")]) is None
    with pytest.raises(Refusal):
        towards_infinity(goal("cos(x) >= -1"), X, 1, [], False)


def is_sound(inference):
    return all(failure(subgoal) is None for subgoal in inference.subgoals)


@pytest.mark.parametrize(
    ("claim", "fact", "direction", "region", "strictly", "holds"),
    [
        ("atan(x) < pi/2", "x > 0", 1, [], True, True),
        ("pi/2 - atan(x) <= 1/x", "x > 0", 1, ["x > 0"], False, True),
        ("atan(x) <= 1", "x > 0", 1, [], False, False),  # the limit is negative
        ("atan(x) >= pi/2", "x > 0", 1, [], False, False),  # the gap rises
        ("1/x >= 0", "x < 0", 1, ["x != 0"], False, False),  # a pole on the way
        ("1/(1 + x**2) >= 0", "x > 0", 1, ["x <= 7", "x < 2"], False, False),  # the region ends
        ("0*atan(x) > 0", "x > 0", 1, [], False, False),
        ("0*atan(x) > 0", "x > 0", 1, [], True, False),
        ("atan(x) > -pi/2", "x < 0", -1, [], True, True),
    ],
)
def test_the_anchor_at_infinity(claim, fact, direction, region, strictly, holds):
    inference = towards_infinity(goal(claim, fact), X, direction, [*map(parse, region)], strictly)
    assert is_sound(inference) is holds


@pytest.mark.parametrize(
    ("claim", "facts", "start", "region", "holds"),
    [
        ("2**x > x", ["integer(x)", "x >= 0"], ZERO, [], True),
        ("x <= y", ["integer(x)", "x >= 0", "x <= y"], ZERO, ["x <= y"], True),
        ("floor(x) == x", ["x >= 0"], ZERO, [], False),  # x is not whole
        ("x >= 1", ["integer(x)", "x >= 0"], ONE, [], False),  # it lies below the start
        ("x <= 1", ["integer(x)", "x >= 0", "x != 1"], ZERO, ["x != 1"], False),  # a gap
        ("x < 0", ["integer(x)", "x >= 0", "x >= 1"], ZERO, [], False),
    ],
)
def test_induction(claim, facts, start, region, holds):
    assert is_sound(induct(goal(claim, *facts), X, start, [*map(parse, region)])) is holds


def test_induction_needs_a_variable_and_a_fixed_start():
    for n, start in ((X, X), (X + 1, Y)):
        with pytest.raises(Refusal):
            induct(goal("x >= 0", "integer(x)"), n, start, [])
