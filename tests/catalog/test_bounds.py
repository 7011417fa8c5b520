"""No bound of the catalogue gives a number for values that its quantities cannot have."""

import pytest

from symbounds import catalog
from symbounds.budget import Budget
from symbounds.kernel.problem import Problem
from symbounds.prove.real import prove_real
from symbounds.terms.tree import node

BOUNDED = [id for id in catalog.ids() if catalog.get(id).statement.bound is not None]


@pytest.mark.parametrize("id", BOUNDED)
def test_the_conditions_rule_out_every_negative_value(id):
    bound = catalog.get(id).statement.bound
    for leaf in bound.formula.free:
        goal = Problem(node("ge", leaf, 0), bound.conditions).goal
        assert prove_real(goal, Budget(20)) is not None, leaf
