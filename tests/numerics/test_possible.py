"""Conditions that no values meet, on names that the answer does not mention."""

import math

import pytest

import symbounds as sb

SLOW = {"timeout": 100}
NOTHING = [
    (["b > 1", "b < 0"], {}),
    (["b > c", "c > 5"], {"b": 1}),
    (["b**2 + c**2 < 0"], {}),
    (["b > log(-c**2)"], {}),
]


@pytest.mark.parametrize(("assume", "at"), NOTHING)
def test_no_answer_is_about_nothing(assume, at):
    options = {"assume": assume, "at": at, **SLOW}
    for found in (
        sb.minimize("x**2", "x", **options),
        sb.minimize("x**2", "x", integers="x", **options),
        sb.minimize("x**2 + y**2", ["x", "y"], **options),
        sb.best_blocks("1/mu + 1/a", 100, **options),
        sb.best_constant("-x**2 <= C", "C", **options),
    ):
        assert found.status == "vacuous"
    with pytest.raises(sb.InputError, match="no values meet"):
        sb.sample_size("1/n <= 0.1", **options)
    with pytest.raises(sb.InputError, match="no values meet"):
        sb.solve_for("1/x <= 0.1", "x", **options)
    assert math.isnan(sb.curve("x", "x", [1], at, assume=assume)[0])


def test_conditions_that_can_hold_are_no_obstacle():
    assume = ["b**2 == 2", "b < c < 0"]
    assert sb.minimize("x**2", "x", assume, **SLOW).status == "proved"
    assert sb.sample_size("1/n <= 0.1", assume=assume, **SLOW) == 10


def test_a_curve_leaves_out_points_that_no_other_value_allows():
    low, high = sb.curve("x", "x", [1, 9], assume=["x > k", "k > 5"])
    assert math.isnan(low) and high == 9


def test_the_hypotheses_of_a_result_on_other_names():
    result = sb.Result("r", "k <= 2*t", hypotheses=["0 < k", "k < t"])
    result.chain("k").le("2*t")
    result.bound("2*t", kind="value")
    assert sb.evaluate(result, {"t": 1}) == 2
    for at in ({"t": -1}, {"t": 1, "k": 3}):
        with pytest.raises(sb.InputError, match=r"no values meet .*k < t"):
            sb.evaluate(result, at)
    assert sb.table(result, {"t": [-1, 1]}).rows == [["-1", None], ["1", "2.000"]]


def test_an_answer_that_those_hypotheses_rule_out():
    result = sb.Result("r", "1/n <= 1/n + (t + 1)**2", hypotheses=["50 < k", "k < n", "k < t"])
    result.chain("1/n").le("1/n + (t + 1)**2")
    result.bound("1/n + (t + 1)**2", kind="value")
    for ask in (
        lambda: sb.minimize(result, "t", at={"n": 99}, **SLOW),
        lambda: sb.sample_size(result, "n", {"t": 99}, target="1e4 + 0.1", **SLOW),
        lambda: sb.solve_for(result, "t", {"n": 99}, target=9, **SLOW),
    ):
        with pytest.raises(sb.NoAnswer, match="which is the answer found"):
            ask()


def test_a_best_constant_heeds_integers_and_conditions_on_itself():
    with pytest.raises(sb.InputError, match=r"integer\(n\) fails"):
        sb.best_constant("n - x**2 <= C", "C", at={"n": "1/2"}, integers="n")
    assert sb.best_constant("-x**2 <= C", "C", ["C > 1", "C < 0"], **SLOW).status == "vacuous"


def test_blocks_meet_each_count_of_points():
    found = sb.best_blocks("1/mu + 1/a", 100, assume=["n >= 4*a*mu", "n >= a*mu"], **SLOW)
    assert found.argmin == (5, 5)
