"""The cited VC dimensions hold in finite cases."""

import random
from itertools import product

import pytest
import z3

import symbounds as sb
from symbounds.catalog.textbook import dimensions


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
    assert labellings(dimensions.halfspaces, points[:2], weights, offsets) == 4
    assert labellings(dimensions.halfspaces, points, weights, offsets) == 6


def test_level_sets_on_a_line_are_counted_as_written():
    weights, levels = zip(*product([(-1,), (0,), (1,), (2,)], [1, 2, 5, 9]), strict=True)
    points = [(1, 0), (1, 2), (2, -1), (-1, 1)]
    patterns = {
        tuple((w * x - y) ** 2 >= level for x, y in points)
        for (w,), level in zip(weights, levels, strict=True)
    }
    assert labellings(dimensions.quadratics, points, weights, levels, B=9) == len(patterns) < 16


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
