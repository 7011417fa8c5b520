import random

import pytest

from symbounds.budget import Budget
from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.real.algebra import TRIVIAL, Algebra, rearrange
from symbounds.kernel.real.signs import evident
from symbounds.kernel.terms import ONE, node
from symbounds.search.prove.real.direct import directly
from symbounds.syntax.text.reader import parse
from tests.kernel.real.reference import failure, goal, random_facts, random_term


def algebra_for(facts):
    return Algebra(facts, lambda task: directly(task, Budget(60)))


def identical(task):
    return rearrange(task, algebra_for(task.facts), []).close()


# An identity, and the facts without any one of which it fails.
GUARDED = [
    ("x/x == 1", "x != 0"),
    ("(x**2 - 1)/(x - 1) == x + 1", "x != 1"),
    ("log(x*y) == log(x) + log(y)", "x > 0", "y > 0"),
    ("log(x*y) == log(-x) + log(-y)", "x < 0", "y < 0"),
    ("log(x**2) == 2*log(abs(x))", "x != 0"),
    ("exp(log(x)) == x", "x > 0"),
    ("sqrt(x**2) == x", "x >= 0"),
    ("sqrt(x)**2 == x", "x >= 0"),
    ("sqrt(8*x*y) == 2*sqrt(2*x)*sqrt(y)", "x >= 0", "y >= 0"),
    ("x**a*x**b == x**(a + b)", "x > 0"),
    ("(x**a)**b == x**(a*b)", "x > 0"),
    ("x**(y**2/(1 + y**2))*x**(1/(1 + y**2)) == x", "x > 0"),
    ("x**(y/(y + 1))*x**(1/(y + 1)) == x", "x > 0", "y > 0"),
    ("0**y == 0", "y > 0"),
    ("log(x, b)*log(b) == log(x)", "x > 0", "b > 1"),
    ("max(x, y) == y", "x <= y"),
    ("abs(x - 1) == 1 - x", "x <= 1"),
    ("exp(log(x) + 1/(1 + y**2)) == x*exp(1/(1 + y**2))", "x > 0"),
]


@pytest.mark.parametrize("texts", GUARDED, ids=lambda texts: texts[0])
def test_an_identity_needs_each_of_its_conditions(texts):
    claim, *facts = texts
    assert identical(goal(*texts)).goal.claim is parse(claim)
    for dropped in facts:
        with pytest.raises(Refusal):
            identical(goal(claim, *(fact for fact in facts if fact != dropped)))


@pytest.mark.parametrize(
    "claim",
    [
        "cosh(x)**2 - sinh(x)**2 == 1",
        "tanh(x)*cosh(x) == sinh(x)",
        "log(12) == 2*log(2) + log(3)",
        "exp(x/2)**2*e == exp(x + 1)",
        "(1 + sqrt(2))**2 == 3 + sqrt(8)",
        "x**0 == 1",
        "0*log(x) == 0",
        "floor(x + x) == floor(2*x)",
    ],
)
def test_identities_that_hold_everywhere(claim):
    assert identical(goal(claim)).goal == goal(claim)


def test_a_theorem_about_something_else_is_no_sign():
    liar = Algebra((), lambda task: evident(goal("1 > 0")).close())
    with pytest.raises(Refusal):
        rearrange(goal("x/x == 1"), liar, [])


def test_a_normal_form_does_not_outlive_its_facts():
    with pytest.raises(Refusal, match="other facts"):
        rearrange(goal("x/x == 1"), algebra_for((parse("x > 0"),)), [])


def test_a_weight_of_unknown_sign_becomes_a_subgoal():
    pairs = [(parse("c"), parse("x <= y"))]
    left = rearrange(goal("c*x <= c*y"), algebra_for(()), pairs).subgoals
    assert [str(task.claim) for task in left] == ["x <= y", "c >= 0"]


def test_a_strict_claim_needs_a_positive_weight():
    task = goal("x**2 > 0")
    left = rearrange(task, algebra_for(()), [(parse("x**2"), TRIVIAL)]).subgoals
    assert [subgoal.claim for subgoal in left] == [task.claim]


@pytest.mark.parametrize(
    ("claim", "used"),
    [("x < y", "x <= y"), ("x == y", "x <= y"), ("x <= y", "y <= x"), ("x <= y", "x != y")],
)
def test_rearrange_refuses(claim, used):
    with pytest.raises(Refusal):
        rearrange(goal(claim), algebra_for(()), [(ONE, parse(used))])


def test_a_huge_power_stays_whole():
    algebra = algebra_for(())
    term = parse("(a + b + c + d)**500 + 1")
    assert algebra.write(algebra.form(term)) is term


def test_random_normal_forms_keep_their_values():
    draw, changed = random.Random(2), 0
    for _ in range(300):
        facts, term = random_facts(draw), random_term(draw, 3)
        algebra = algebra_for(facts)
        form = algebra.write(algebra.form(term), merge=draw.random() < 0.5)
        changed += form is not term
        assert failure(Goal(facts, node("eq", term, form)), most=50) is None, (facts, term, form)
    assert changed > 120


def test_dividing_out_an_exponent_keeps_its_value():
    draw = random.Random(3)
    facts = goal("x > 0", "x > 0", "y > 0", "z > 0").facts
    monomials = ["1", "y", "z", "y*z", "y**2", "2*z**2", "y**2*z/3", "sqrt(y)", "exp(z/100)"]
    for _ in range(40):
        top, first, second = (" + ".join(draw.sample(monomials, k)) for k in (2, 2, 3))
        term = parse(f"x**(({top})/(({first})*({second})**{draw.randrange(3)}))")
        algebra = algebra_for(facts)
        form = algebra.write(algebra.form(term))
        assert failure(Goal(facts, node("eq", term, form)), most=20) is None, (term, form)
