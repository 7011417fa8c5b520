import random
from fractions import Fraction

import pytest

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.real.boxes import compute, subdivide
from symbounds.kernel.real.calculus import concave, derivative, monotone, smoothness
from symbounds.kernel.terms import ONE, ZERO, all_of, node, num
from symbounds.search.prove.real import prove_real
from symbounds.syntax.text.reader import parse
from tests.kernel.real import reference
from tests.kernel.real.reference import X, Y, failure, goal


def follow(task, anchor, direction, *region, strictly=False):
    return monotone(task, X, parse(anchor), direction, list(map(parse, region)), strictly)


def closes(inference):
    return inference.close(*[prove_real(task, Budget(60)) for task in inference.subgoals])


def false_subgoals(inference):
    return [str(task.claim) for task in inference.subgoals if failure(task, most=3_000)]


@pytest.mark.parametrize(
    "inference",
    [
        follow(goal("exp(x) >= 1 + x"), "0", 0),
        follow(goal("log(1 + x) < x", "x > 0"), "0", 1, strictly=True),
        follow(goal("sqrt(x) >= x/2", "0 <= x <= 1"), "0", 1, "x <= 1"),
        follow(goal("x*log(x) <= 0", "0 < x <= 1/4"), "0", 1, "x <= 1/4"),
        concave(goal("exp(x) <= 1 + 2*x", "0 <= x <= 1"), X, ZERO, ONE, [], ONE),
    ],
)
def test_the_rules_apply(inference):
    assert closes(inference).goal == inference.goal


def test_a_pole_is_not_crossed():
    inference = follow(goal("-1/x >= 1", "x >= 1"), "-1", 1, "x != 0")
    assert false_subgoals(inference) == ["t != 0"]


def test_a_pole_at_the_anchor_is_no_start():
    assert false_subgoals(follow(goal("-1/x >= 0", "x > 0"), "0", 1)) == ["t != 0"]


@pytest.mark.parametrize("term", ["abs(x)", "min(x, 1)", "floor(x)", "x - ceil(x)", "lambertw(x)"])
def test_a_kink_or_a_jump_is_refused(term):
    with pytest.raises(Refusal):
        follow(goal(f"{term} >= 0"), "0", 1)


def test_a_kink_under_a_root_is_not_crossed():
    assert "t**2 > 0" in false_subgoals(follow(goal("sqrt(x**2) >= 1", "x >= 1"), "-1", 1))


def test_a_gap_in_the_domain_is_not_crossed():
    task = goal("log(x**2 - 1) >= 0", "x**2 > 1", "x >= -2")
    assert "t**2 - 1 > 0" in false_subgoals(follow(task, "-2", 1))


def test_a_hypothesis_is_not_taken_to_hold_along_the_way():
    task = goal("(x - 1)**2 >= 1", "x >= 1")  # the slope is right at x, but not from 0 to 1
    assert false_subgoals(follow(task, "0", 1))
    assert false_subgoals(follow(task, "0", 1, "x >= 1")) == ["t >= 1"]


def test_an_integer_is_no_integer_between_its_values():
    task = goal("2*x**3 - 3*x**2 >= 0", "integer(x)", "x >= 0")  # the slope is 6x(x - 1)
    assert false_subgoals(follow(task, "0", 1))
    assert false_subgoals(follow(task, "0", 1, "integer(x)")) == ["integer(t)"]


def test_a_strict_claim_must_leave_the_anchor():
    assert false_subgoals(follow(goal("x > 0", "x >= 0"), "0", 1, strictly=True)) == ["x > 0"]
    assert false_subgoals(follow(goal("x**2 > 0"), "0", 0, strictly=True)) == ["x != 0"]


def test_the_variable_must_lie_on_the_side_named():
    assert false_subgoals(follow(goal("x >= 0"), "0", 1)) == ["x >= 0"]


def test_a_logarithm_alone_is_not_continuous_at_zero():
    assert parse("x > 0") in smoothness(parse("x*log(x) + log(x)"), X, ends=True)
    assert smoothness(parse("x*log(x)"), X, ends=True) == [parse("x >= 0")]


@pytest.mark.parametrize(("claim", "anchor"), [("x >= 0", "x/2"), ("x == 0", "0"), ("x != 0", "1")])
def test_a_moving_anchor_or_an_equation_is_refused(claim, anchor):
    with pytest.raises(Refusal):
        follow(goal(claim), anchor, 1)


@pytest.mark.parametrize(
    ("task", "scale"),
    [
        (goal("x**2 >= x", "0 <= x <= 1"), "1"),
        (goal("x**2 >= x", "0 <= x <= 1"), "-1"),
        (goal("x >= x**2", "x >= 0"), "1"),
        (goal("-1/(2*x - 1)**2 >= -1", "0 <= x <= 1"), "1"),
    ],
)
def test_concavity_leaves_a_false_subgoal_for_a_false_claim(task, scale):
    assert false_subgoals(concave(task, X, ZERO, ONE, [], parse(scale)))


def test_random_derivatives_match_difference_quotients():
    draw, compared, step = random.Random(3), 0, Fraction(1, 10**9)
    for _ in range(400):
        term = reference.random_term(draw, 3, smooth=True)
        point = {X: Fraction(draw.randint(-20, 40), 13), Y: Fraction(draw.randint(-20, 40), 11)}
        try:
            if X not in term.free or not reference.truth(all_of(smoothness(term, X)), point):
                continue
            left, right = (reference.value(term, {**point, X: point[X] + h}) for h in (-step, step))
            slope = reference.value(derivative(term, X), point)
        except reference.Unclear:
            continue
        compared += 1
        assert abs((right - left) * 10**9 / 2 - slope) < 1e-6 * (1 + abs(slope)), (term, point)
    assert compared > 100


def boxed(task, low, high):
    return subdivide(task, {X: (Fraction(low), Fraction(high))}, 300, Budget(60))


def test_intervals_prove_a_claim_with_room():
    assert (
        closes(boxed(goal("exp(x) <= 1 + 2*x + 1/100", "0 <= x <= 1.25"), 0, "5/4")).rule
        == "subdivide"
    )


@pytest.mark.parametrize(
    ("claim", "low", "high"),
    [
        ("(x - 1/3)**2 >= 1e-12", 0, 1),
        ("1/x <= 100", -1, 1),
        ("sqrt(x) >= -1", -1, 1),
        ("x - floor(x) >= x/2", 0, 1),
        ("x > 0", 0, 1),
        ("x + y >= 0", 0, 1),
    ],
)
def test_intervals_refuse(claim, low, high):
    with pytest.raises(Refusal):
        boxed(goal(claim), low, high)


def test_the_box_must_be_shown_to_hold_the_variable():
    assert false_subgoals(boxed(goal("x < 2", "x >= 0"), 0, 1)) == ["x <= 1"]


def test_compute():
    assert compute(goal("floor((1 + sqrt(2))**40) == 2046573816377473")).close().rule == "compute"
    for claim in ("log(2) >= 0.6931471806", "log(-1) <= 9", "x <= x"):
        with pytest.raises(Refusal):
            compute(goal(claim))


def test_random_uses_of_the_rules_never_close_on_a_false_goal():
    """The anchors are arbitrary, so the rules' own side goals must keep them honest."""
    draw, closed = random.Random(5), 0
    for _ in range(250):
        term = reference.random_term(draw, 2, (X,), smooth=True)
        low, high = sorted(draw.sample(reference.SPECIAL[:7], 2))
        claim = node(draw.choice(["le", "ge"]), term, substitute(term, {X: num(low)}))
        task = Goal((node("ge", X, low), node("le", X, high)), claim)
        if X not in term.free:
            continue
        if draw.random() < 0.7:
            inference = monotone(task, X, num(low), 1, task.facts, False)
        else:
            inference = concave(task, X, num(low), num(high), [], ONE)
        if all(prove_real(subgoal, Budget(60), quick=True) for subgoal in inference.subgoals):
            closed += 1
            assert failure(task) is None, task
    assert closed > 25
