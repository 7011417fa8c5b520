import pytest

from symbounds.kernel.core import Refusal
from symbounds.kernel.real import logic
from symbounds.syntax.text.reader import parse
from tests.kernel.real.reference import X, Y, failure, goal


def shown(inference):
    return [(str(task.claim), *map(str, task.facts)) for task in inference.subgoals]


def test_have_asks_for_the_formula_before_using_it():
    assert shown(logic.have(goal("y > 0"), parse("x > 0"))) == [("x > 0",), ("y > 0", "x > 0")]


def test_cases_must_cover_everything():
    task = goal("x != 0")
    assert len(logic.cases(task, parse("x > 0"), parse("x <= 0")).subgoals) == 2
    assert shown(logic.cases(task, parse("x > 0"), parse("x < 0")))[-1] == ("x > 0 or x < 0",)


def test_contraposition_swaps_a_fact_with_the_claim():
    task = goal("x <= 1", "x**2 <= 1", "y > 0")
    assert shown(logic.contrapose(task, parse("x**2 <= 1"))) == [("x**2 > 1", "y > 0", "x > 1")]
    with pytest.raises(Refusal):
        logic.contrapose(task, parse("x < 0"))


def test_define_needs_a_new_name():
    assert shown(logic.define(goal("x > 0"), Y, parse("2*x"))) == [("x > 0", "y == 2*x")]
    for task, value in [
        (goal("y > 0"), "1"),
        (goal("x > 0", "y > 0"), "-1"),
        (goal("x > 0"), "y + 1"),
    ]:
        with pytest.raises(Refusal):
            logic.define(task, Y, parse(value))


def test_replace_asks_for_the_equation():
    inference = logic.replace(goal("log(x) > 0", "log(x) > 1"), parse("log(x)"), Y)
    assert shown(inference) == [("log(x) == y", "log(x) > 1"), ("y > 0", "y > 1")]
    with pytest.raises(Refusal):
        logic.replace(goal("lambertw(x, -1) < 0"), parse("1"), Y)


def test_specialise_asks_for_the_general_facts():
    general = goal("log(y) <= y", "y > 0")
    inference = logic.specialise(goal("log(2*x) <= 2*x"), general, {Y: parse("2*x")})
    assert shown(inference) == [("log(y) <= y", "y > 0"), ("2*x > 0",)]
    with pytest.raises(Refusal):
        logic.specialise(goal("log(2*x) <= x"), general, {Y: X})


@pytest.mark.parametrize("function", ["log", "exp", "square"])
@pytest.mark.parametrize("relation", ["<=", "<", ">=", ">", "=="])
def test_both_sides_gives_the_claim_back(function, relation):
    task = goal(f"x {relation} y")
    needs = [subgoal.claim for subgoal in logic.both_sides(task, function).subgoals]
    assert failure(task.assuming(*needs)) is None


@pytest.mark.parametrize("function", ["exp", "log", "sqrt", "sinh", "tanh", "floor", "ceil"])
@pytest.mark.parametrize("relation", ["<=", ">", "=="])
def test_comparing_inside_gives_the_claim_back(function, relation):
    task = goal(f"{function}(x) {relation} {function}(y)")
    if function in ("floor", "ceil") and relation != "<=":
        with pytest.raises(Refusal):
            logic.compare_inside(task)
    else:
        needs = [subgoal.claim for subgoal in logic.compare_inside(task).subgoals]
        assert failure(task.assuming(*needs)) is None


@pytest.mark.parametrize(
    "claim",
    ["cosh(x) <= cosh(y)", "log(x, 1/2) <= log(y, 1/2)", "exp(x) <= sinh(y)", "exp(x) != exp(y)"],
)
def test_comparing_inside_refuses(claim):
    with pytest.raises(Refusal):
        logic.compare_inside(goal(claim))


def test_a_function_that_is_not_increasing_is_refused():
    with pytest.raises(Refusal):
        logic.both_sides(goal("x <= y"), "cosh")


def test_the_rules_are_for_real_variables_alone():
    with pytest.raises(Refusal):
        logic.have(goal("x > 0"), parse("a[1] > 0"))
