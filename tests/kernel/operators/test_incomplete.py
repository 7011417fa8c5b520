"""From an entry that has a name and an arity alone, nothing follows."""

import pytest

from symbounds.budget import Budget
from symbounds.kernel import defined, terms
from symbounds.kernel.certified import exact, intervals, witness
from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.finite.reals import Reals
from symbounds.kernel.finite.values import Undecided
from symbounds.kernel.operators import OPERATORS, Operator, domain, register
from symbounds.kernel.operators.entry import everywhere
from symbounds.kernel.probability.moments import sized_operands
from symbounds.kernel.problem import Problem
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.real.logic import compare_inside
from symbounds.kernel.real.signs import is_evident
from symbounds.kernel.terms import FALSE, fact, node, num, random_var, var
from symbounds.search.decide import decide

X, Y = var("x"), var("y")


@pytest.fixture
def unheard(request):
    """Registers the entry, with any further fields that the test gives."""
    register(Operator("unheard", (1, 2), **getattr(request, "param", {})))
    yield lambda *operands: node("unheard", *operands)
    del OPERATORS["unheard"], terms.FUNCTIONS["unheard"]
    terms._REAL.discard("unheard")
    domain.cache_clear()
    defined._conditions.cache_clear()
    exact.simplify.cache_clear()


def status(claim, *assumptions):
    return decide(Problem(claim, assumptions), Budget(0.5)).status


@pytest.mark.parametrize("unheard", [{}, {"domain": everywhere}], indirect=True)
def test_no_value_is_guessed(unheard):
    for guess in (num(5) / 2, num(10), num(5)):
        claim = node("eq", unheard(5, 2), guess)
        assert exact.truth(claim) is None
        assert intervals.holds(claim, {}) is intervals.holds(claim, {}, where_defined=True) is None
        with pytest.raises(Refusal):
            witness.counterexample(Problem(claim), {})
    assert status(node("eq", unheard(5, 2), num(5) / 2)) == "unknown"


def test_it_is_called_neither_defined_nor_undefined(unheard):
    same = node("eq", unheard(X, Y), unheard(X, Y))
    assert exact.defined(unheard(5, 2)) is None
    assert status(same) == status(node("gt", X, 0), same) == "unknown"
    with pytest.raises(Refusal):
        conditions(same)
    with pytest.raises(intervals.MaybeUndefined):
        intervals.enclose(unheard(5, 2), {})
    with pytest.raises(Undecided):
        Reals().apply("unheard", 5, 2)


def test_no_rule_knows_anything_of_it(unheard):
    assert smoothness(unheard(X), X) == smoothness(unheard(X), X, ends=True) == [FALSE]
    assert not is_evident(node("ge", unheard(5, 2), 0), ())
    assert not is_evident(fact("integer", unheard(5, 2)), ())
    with pytest.raises(Refusal):
        derivative(unheard(X), X)
    with pytest.raises(Refusal):
        compare_inside(Goal((), node("le", unheard(X), unheard(Y))))
    with pytest.raises(Refusal):
        sized_operands(unheard(random_var("X")))


@pytest.mark.parametrize(
    "unheard",
    [{"domain": lambda u: [node("gt", u, 0), node("lt", u, 1)], "trend": -1}],
    indirect=True,
)
def test_a_falling_function_reverses_the_order_within_its_domain(unheard):
    needs = compare_inside(Goal((), node("le", unheard(X), unheard(Y)))).subgoals
    assert [str(need.claim) for need in needs] == ["x >= y", "y > 0", "y < 1", "x < 1"]
    with pytest.raises(Refusal):
        compare_inside(Goal((), node("lt", unheard(X), unheard(Y))))


def test_a_name_has_one_entry():
    with pytest.raises(ValueError, match="has an entry"):
        register(Operator("exp", (1, 1)))
