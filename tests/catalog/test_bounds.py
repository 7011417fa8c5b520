"""The bounds of the catalogue as formulas: where they apply, and their best blocks."""

import math

import pytest

import symbounds as sb
from symbounds import catalog
from symbounds.budget import Budget
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import node
from symbounds.search.prove.real import prove_real

BOUNDED = [id for id in catalog.ids() if catalog.get(id).statement.bound is not None]


@pytest.mark.parametrize("id", BOUNDED)
def test_the_conditions_rule_out_every_negative_value(id):
    bound = catalog.get(id).statement.bound
    for leaf in bound.formula.free:
        for goal in Problem(node("ge", leaf, 0), bound.conditions).goals:
            assert prove_real(goal, Budget(20)) is not None, leaf


def test_an_empirical_risk_above_the_largest_loss_is_refused():
    at = {"Lhat": 3, "B": 2, "R": 0, "n": 100, "delta": "0.05"}
    with pytest.raises(sb.InputError, match="the condition Lhat <= B of"):
        sb.evaluate("lauer.cor1.repaired", at)


def test_the_best_blocks_of_the_margin_bound_are_those_of_a_sweep():
    def slides_formula(a, mu):
        spare = 0.05 / 2 - 2 * (mu - 1) / a**4
        if spare <= 0:
            return math.inf
        return 4 / mu * math.sqrt(2 * a * mu) + 3 * math.sqrt(math.log(2 / spare) / (2 * mu))

    pairs = [(a, mu) for a in range(1, 5001) for mu in range(1, 5000 // a + 1)]
    at = {"r": 4, "delta": "0.05", "Lhat": 0, "rho": 1, "trace": "m"}
    found = sb.best_blocks("mr.margin_bound", 10000, "a**(-r)", at, timeout=200)
    assert tuple(map(int, found.argmin)) == min(pairs, key=lambda pair: slides_formula(*pair))


@pytest.mark.parametrize("other", [{"n": 10}, {"delta": "1e-9"}])
def test_example_1_is_only_for_its_own_sample_size_and_confidence(other):
    assert str(sb.evaluate("lauer.ex1.repaired", {"d": 3}, 3)) == "0.0770"
    with pytest.raises(sb.InputError, match="the condition"):
        sb.evaluate("lauer.ex1.repaired", {"d": 3} | other)


def test_mixing_scenarios_need_no_second_half_of_blocks():
    at = {"Pi": "2*mu", "eps": "0.01"}
    a, mu = map(int, sb.best_blocks("mixing.scenario", 10**5, "a**(-4)", at, timeout=200).argmin)
    assert (mu - 1) * a + 1 <= 10**5 < mu * a + 1
