"""A recursion meets its own equation at every index, and only rules that define it are taken."""

import pytest

from symbounds.budget import Budget
from symbounds.kernel.core import Refusal
from symbounds.kernel.finite.certify import FiniteModel
from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.kernel.finite.recursions import Recursion
from symbounds.kernel.finite.space import Coordinate, Local, Source
from symbounds.kernel.finite.values import Vector
from symbounds.kernel.terms import node, var
from symbounds.syntax.models import ModelDescription
from symbounds.syntax.text.reader import parse

COIN = Local((Coordinate(Source([parse("0.5").value] * 2)),), (0, 1))


def recursion(later, earlier=None, entries=(1, 1), start=1):
    rules = [rule and node("lambda", parse(rule), var("t")) for rule in (earlier, later)]
    return Recursion(Vector(entries, start), *rules)


def holds(values, formula):
    return Evaluator(FiniteModel(values)._values, Budget(10)).holds(parse(formula))


def for_each(formula):
    return f"ForAll(implies(integer(i), {formula}), i)"


FIBONACCI = {"F": recursion("F[t - 1] + F[t - 2]", "F[t + 2] - F[t + 1]")}


def test_the_entries_are_those_of_the_rule():
    assert holds(FIBONACCI, "F[10] == 55 and F[0] == 0 and F[-6] == -8") is True
    assert holds(FIBONACCI, "F[1000] > 0") is None
    assert "later F[t] = F[t - 1] + F[t - 2]" in ModelDescription(FIBONACCI).text()


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("F[i + 2] == F[i + 1] + F[i]", True),
        ("F[i - 1] + F[i] == F[i + 1]", True),
        ("F[i + 2] == F[i + 1] + 2*F[i]", False),
        ("F[i] >= 0", False),
        ("F[i] <= 10**9", None),  # false, but not at any entry that is worked out
        ("F[i + 1] != F[i] + 10**9", None),
    ],
)
def test_a_statement_about_all_indices(formula, truth):
    assert holds(FIBONACCI, for_each(formula)) is truth


def test_two_recursions_read_each_other():
    values = {"x": recursion("x[t - 1] - v[t]"), "v": recursion("v[t - 1]/2 + x[t - 1]")}
    both = "x[i + 1] == x[i] - v[i + 1] and v[i + 1] == v[i]/2 + x[i]"
    assert holds(values, for_each(f"implies(i >= 2, {both})")) is True
    assert holds(values, for_each(f"implies(i >= 1, {both})")) is False


@pytest.mark.parametrize(
    "values",
    [
        {"x": recursion("x[t] + 1")},
        {"x": recursion("x[t + 1] + 1")},
        {"x": recursion(None, "x[t - 1] + 1")},
        {"x": recursion("x[t - 3]", "x[t + 3] + 1")},
        {"x": recursion("x[5] + 1")},
        {"x": recursion("x[2*t] + 1")},
        {"x": recursion("x[t - 1/2]")},
        {"x": recursion("Sum(x[t - 1], (t, 1, 9)) + 1")},
        {"x": recursion("y[t] + 1"), "y": recursion("x[t]")},
        {"x": recursion("y[t - 1] + 1"), "y": parse("Lambda(x[s + 1], s)")},
        {"x": recursion("y[t - 1]"), "y": recursion("x[t - 1]", start=9)},
        {"x": recursion("x[t - 1] + y"), "y": parse("x[t]"), "t": 7},
        {"x": recursion("x[t - 1] + missing")},
        {"x": recursion("x[t - 1] + Z"), "Z": COIN},
        {"x": recursion("x[t - 1]", entries=(1, COIN))},
        {"x": Vector((recursion("x[1][t] + 1"),))},
    ],
)
def test_rules_that_may_define_no_fixed_sequence_are_refused(values):
    with pytest.raises(Refusal):
        FiniteModel(values)
