import pickle
from fractions import Fraction

import pytest
import sympy

from symbounds import parse
from symbounds.kernel.certified import witness
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import num, var
from symbounds.search.refute.findings import at_point
from symbounds.syntax.decimals import spelled
from symbounds.syntax.witnesses import to_json


def problem(claim, *assumptions):
    return Problem(parse(claim), tuple(map(parse, assumptions)))


def at(**values):
    return {var(name): parse(text) for name, text in values.items()}


def test_a_refutation_gives_the_point_and_both_sides():
    verdict = at_point(problem("x <= log(y)", "y > 0"), at(x="2/4", y="1", z="7"))
    verdict = pickle.loads(pickle.dumps(verdict))
    assert verdict.status == "refuted"
    assert verdict.witness == {"x": sympy.Rational(1, 2), "y": 1}
    assert to_json(verdict.counterexample) == {"x": "1/2", "y": "1"}
    assert verdict.reason == "At x = 1/2, y = 1, the left side is 1/2 and the right side is 0."


def test_a_tie_at_a_closed_term():
    verdict = at_point(problem("log(x) < x/e", "x > 0"), at(x="exp(1)"))
    assert (verdict.status, verdict.witness) == ("refuted", {"x": sympy.E})
    assert "both sides are 1" in verdict.reason
    assert to_json(verdict.counterexample) == {"x": "exp(1)"}


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("pi <= 3.1415926535", "about 3.1415926536 and the right side is 3.1415926535"),
        ("exp(1e-50) <= 1", "left minus right is about 1.00e-50"),
        ("exp(-1e9) <= 0", "about exp(-1.00000e9)"),
        ("0 < 1 < 1/2", "1 < 1/2 fails"),
    ],
)
def test_the_sides_are_told_apart(claim, words):
    verdict = at_point(problem(claim), {})
    assert verdict.witness == {}
    assert words in verdict.reason


def test_undefined_names_the_term_and_what_is_missing():
    verdict = at_point(problem("1 + sqrt(1 - x) < 0"), at(x="2"))
    assert verdict.status == "undefined"
    assert "sqrt(1 - x) is undefined" in verdict.reason
    assert verdict.reason.endswith("1 - x >= 0.")


@pytest.mark.parametrize(
    ("texts", "value"),
    [
        (["x <= 1"], "1"),
        (["x < 0", "x > 1"], "1"),
        (["x < 0", "integer(x)"], "1/2"),
        (["x < 0", "x/x >= 0"], "0"),
        (["x < 0", "x == 0 or 1/x > 0"], "0"),
        (["x < 0", "not log(x) > 0"], "0"),
        (["x < 0"], "1/0"),
        (["x < 0"], "y"),
        (["x < y"], "1"),
        (["x < E[X]"], "1"),
        (["implies(x > 0, log(x) < 0)"], "0"),
        (["x != 1 + sqrt(2)"], "sqrt(3 + 2*sqrt(2))"),
        (["1/(x - 1) > 0"], "1 + 1e-3000"),
    ],
)
def test_refuses(texts, value):
    with pytest.raises(Refusal):
        witness.counterexample(problem(*texts), at(x=value))


def test_a_sign_change_shows_a_root():
    assumptions = problem("x > 0", "x + exp(x) == 2", "y == 2*x", "0 < y < 1", "integer(n)")
    found = witness.bracket(
        assumptions, at(x="x", y="2*x", n="1"), var("x"), Fraction(2, 5), Fraction(9, 20)
    )
    assert found.ends == (Fraction(2, 5), Fraction(9, 20))


@pytest.mark.parametrize(
    "assumptions",
    [
        ["1/x == 0"],
        ["floor(x) == -1/2"],
        ["0**max(x, 0) == 1/2"],
        ["exp(x) == 5"],
        ["x == 0", "x != 0"],
        ["x == 0", "x + 1/2 == 0"],
        ["x == 1/2", "integer(x)"],
        ["x == 0", "1/x == 1/x"],
        ["x*sqrt(x**2 - 1/4) == 1/10"],
        ["x == 0", "1 < 0"],
    ],
)
def test_a_bracket_refuses_jumps_gaps_and_unmet_assumptions(assumptions):
    with pytest.raises(Refusal):
        witness.bracket(
            problem("x > 0", *assumptions), at(x="x"), var("x"), Fraction(-1), Fraction(1)
        )


@pytest.mark.parametrize(
    "text", ["1/2", "-1/2", "1/3", "0.684", "-0.001", "1e-300", "2e15", "1234567", "2.719", "0"]
)
def test_numbers_are_spelled_shortly_and_exactly(text):
    assert str(spelled(num(Fraction(text)))) == text
