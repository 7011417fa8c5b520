import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.certified.consistency import Case, at_point, in_model, no_values, side_by_side
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import node, num, random_var, var
from symbounds.kernel.verdict import proved
from symbounds.search.decide import decide
from symbounds.syntax.inputs import make_problem

x, y, i = map(var, "xyi")


def assumed(*formulas):
    return make_problem("0 <= 1", formulas, random="X").assumptions


def test_a_point_or_a_model_must_meet_the_assumptions():
    assert at_point(assumed("x > 0"), {x: num(1)}).status == "certified"
    with pytest.raises(Refusal):
        at_point(assumed("x > 0"), {x: num(0)})
    coin = sb.Model(X=sb.variable({0: "1/2", 1: "1/2"}))
    assert in_model(assumed("E[X] > 0"), coin, Budget(60)).model is coin
    with pytest.raises(Refusal):
        in_model(assumed("E[X] > 1"), coin, Budget(60))


def test_groups_must_share_no_name_and_leave_nothing_out():
    above, below = at_point(assumed("x > 0"), {x: num(1)}), at_point(assumed("x < 0"), {x: num(-1)})
    other = at_point(assumed("y < 0"), {y: num(-1)})
    assert side_by_side(assumed("x > 0", "y < 0"), [above, other])
    for examples in ([above, below], [above, other], [above, None]):
        with pytest.raises(Refusal):
            side_by_side(assumed("x > 0", "x < 0"), examples)


def test_a_case_takes_only_its_own_example():
    general = assumed("X > 0")
    case = Case(general).substituted({random_var("X"): x})
    assert case.generalised(at_point(case.assumptions, {x: num(1)})).assumptions == general
    with pytest.raises(Refusal):
        case.generalised(at_point(assumed("x < 0"), {x: num(-1)}))


@pytest.mark.parametrize("values", [{x: random_var("X")}, {x + 1: y}, {x: node("le", y, 0)}])
def test_what_is_no_special_case(values):
    with pytest.raises(Refusal):
        Case(assumed("x + 1 > 0")).substituted(values)


def test_a_sequence_that_is_written_out_still_needs_integer_subscripts():
    general = (node("gt", var("a")[x], 0), node("eq", 2 * x, 1))
    case = Case(general).substituted({var("a"): node("lambda", 1, i)})
    with pytest.raises(Refusal, match="integer"):
        at_point(case.assumptions, {x: num(1) / 2})


def test_outcomes_have_positive_weights_that_add_up_to_one():
    case = Case(assumed("E[X] == 1")).on_outcomes(2)
    point = {var("#X@0"): num(0), var("#X@1"): num(2), var("#weight1"): num(1) / 2}
    assert case.generalised(at_point(case.assumptions, point))
    with pytest.raises(Refusal):
        at_point(case.assumptions, point | {var("#X@1"): num(1) / 2, var("#weight1"): num(2)})


@pytest.mark.parametrize(
    "assume", [["iid(X)"], ["Sum(a[i], (i, 1, 50)) > 0"], ["a[n] > 0"], ["a == b", "a[1] > b[1]"]]
)
def test_what_cannot_be_written_out(assume):
    with pytest.raises(Refusal):
        Case(assumed(*assume)).on_outcomes(2)


def test_a_proof_needs_an_example_of_its_own_assumptions():
    problem = make_problem("x >= 0", "x >= 1")
    theorems = decide(problem, Budget(60)).proofs
    assert proved(problem, theorems, at_point(problem.assumptions, {x: num(1)})).status == "proved"
    for example in (None, at_point(assumed("x >= 0"), {x: num(1)})):
        with pytest.raises(Refusal, match="example"):
            proved(problem, theorems, example)


def test_no_values_needs_a_contradiction_in_these_conditions():
    clash = assumed("x > 1", "x < 0")
    vacuous = decide(Problem(sb.parse("y > 0"), clash), Budget(60))
    assert no_values(clash, vacuous).status == no_values(assumed("1 < 0")).status == "vacuous"
    for conditions, verdict in ((clash[:1], vacuous), (clash[:1], None)):
        with pytest.raises(Refusal):
            no_values(conditions, verdict)
