"""The hypotheses of the level-set entries can be met."""

import pytest

import symbounds as sb
from symbounds.catalog.lauer import linear_vc, regression
from symbounds.catalog.shared import FAIR_BIT, sticky_bit

SIGNS = sb.iid({-1: "1/2", 1: "1/2"})
LOSSES = {"loss": {(1, 1): 2, (1, 0): "1/2", (2, 0): 1}, "B": 2, "K": 2, "n": 2}


def test_level_sets_under_dependence(holds_in):
    values = LOSSES | {"Z": sticky_bit("1/4")}
    assert holds_in(regression.level_class, sb.Model(**values, M=4, t="1/16", eps="5/8"))
    assert holds_in(regression.all_levels, sb.Model(**values, k=1, v=[0], t=1))


@pytest.mark.parametrize("eps", ["0", "1/4", "1/2"])
def test_the_levels_that_the_loss_takes_are_enough_for_equation_5(eps):
    """Models cannot search all real levels, so the right side is cut down to three of them."""
    setting = regression.level_sets._script.setting
    left = "P[Sup(L(k) - Lhat(k), (k, 1, K)) > eps]"
    right = "P[Exists(gaptilde(k, j/2, Z) > eps/B, (j, 1, 3), (k, 1, K))]"
    claim = setting.expand(setting.read(f"0 < {left} <= {right}", "the test"))
    assert sb.Model(**LOSSES, Z=sticky_bit("1/4"), eps=eps).value(claim) is True


def test_the_lemmas_can_be_met(holds_in):
    assert holds_in(regression.staircase, sb.Model(x="7/4", h="1/2", M=5))
    model = sb.Model(X=sb.iid(FAIR_BIT), Y="X", K=2, Q=3, a=0, B=1, t=0, eps=0)
    assert holds_in(regression.dominated, model)
    assert holds_in(linear_vc.wider, sb.Model(d=1, D=2, n=1, delta="1/2"))
    assert holds_in(linear_vc.constants, sb.Model(d=3, n=100000, delta="1/20"))
    assert holds_in(linear_vc.few_patterns, sb.Model(**LOSSES))


def test_the_examples_can_be_met(holds_in):
    bits = sb.iid(FAIR_BIT)
    usual = {"Z": bits, "Zprime": bits, "sigma": SIGNS, "K": 1, "x": "Lambda(0, z, m)"}
    usual["w"] = "Lambda(Lambda(1, m), k)"
    model = sb.Model(**usual, y="Lambda(z, z)", n=20, d=1, B=1, delta="1/20")
    assert holds_in(linear_vc.linear_regression, model)
    model = sb.Model(**usual, y="Lambda(1, z)", b=[1], n=100000, d=3)
    assert holds_in(linear_vc.linear_classifiers, model)
