"""The hypotheses of the level-set entries can be met, and the cited dimensions hold."""

import random
from itertools import product

import pytest
import z3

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


def labellings(result, points, weights, offsets, **values):
    """The count in the result's own statement, on these points (the inputs, then the output)."""
    d = len(weights[0])
    model = sb.Model(
        x={(z, m): point[m - 1] for z, point in enumerate(points, 1) for m in range(1, d + 1)},
        y={z: point[d] for z, point in enumerate(points, 1)},
        weight={(k, m): a for k, row in enumerate(weights, 1) for m, a in enumerate(row, 1)},
        w="Lambda(Lambda(weight(k, m), m), k)",
        b=list(offsets),
        v="Lambda(i, i)",
        **{"d": d, "K": len(weights)} | values,
    )
    setting = result._script.setting
    return model.value(setting.expand(setting.read(f"labellings(v, {len(points)})", "the test")))


def test_halfspaces_on_a_line_shatter_two_points_but_not_three():
    weights, offsets = zip(*product([(-1,), (1,)], range(-5, 6, 2)), strict=True)
    points = [(-2, 1), (0, -1), (2, 1)]
    assert labellings(linear_vc.halfspaces, points[:2], weights, offsets) == 4
    assert labellings(linear_vc.halfspaces, points, weights, offsets) == 6


def test_level_sets_on_a_line_are_counted_as_written():
    weights, levels = zip(*product([(-1,), (0,), (1,), (2,)], [1, 2, 5, 9]), strict=True)
    points = [(1, 0), (1, 2), (2, -1), (-1, 1)]
    patterns = {
        tuple((w * x - y) ** 2 >= level for x, y in points)
        for (w,), level in zip(weights, levels, strict=True)
    }
    assert labellings(linear_vc.quadratics, points, weights, levels, B=9) == len(patterns) < 16


def shatters(rows, fixed):
    """Whether the signs of fixed + rows @ u take every pattern, over all real u."""
    u = z3.RealVector("u", len(rows[0]))
    above = [
        a + z3.Sum(*map(z3.ArithRef.__mul__, u, row)) >= 0
        for a, row in zip(fixed, rows, strict=True)
    ]
    solver = z3.Solver()
    return all(
        solver.check(*(f if sign else z3.Not(f) for f, sign in zip(above, signs, strict=True)))
        == z3.sat
        for signs in product((True, False), repeat=len(rows))
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("d", [1, 2])
def test_no_weights_at_all_shatter_the_cited_number_of_points(d, seed):
    draw = random.Random(seed)
    inputs = [[draw.randint(-4, 4) for _ in range(d)] for _ in range(d * d + d + 2)]
    outputs = [draw.randint(-4, 4) for _ in inputs]
    assert not shatters([[*x, 1] for x in inputs[: d + 2]], [0] * (d + 2))
    lifted = [
        [*(a * b for a, b in product(x, x)), *(a * y for a in x), 1]
        for x, y in zip(inputs, outputs, strict=True)
    ]
    assert not shatters(lifted, [y * y for y in outputs])


def test_one_point_fewer_can_be_shattered():
    assert shatters([[0, 0, 1], [1, 0, 1], [0, 1, 1]], [0, 0, 0])
    assert shatters([[x * x, x * y, 1] for x, y in [(0, 1), (1, 0), (1, 2)]], [1, 0, 4])
