"""Patterns are counted as written, and Sauer's lemma holds in finite cases."""

import random
from itertools import combinations, product

import pytest

import symbounds as sb
from symbounds.catalog.textbook import growth


def expanded(result, text):
    setting = result._script.setting
    return setting.expand(setting.read(text, "the test"))


def classes(count, points):
    draw, rows = random.Random(3), list(product((0, 1), repeat=points))
    return [draw.choices(rows, k=draw.randint(1, 9)) for _ in range(count)]


def losses(rows):
    return {(k, z): bit for k, row in enumerate(rows, 1) for z, bit in enumerate(row)}


def distinct(rows, points):
    return len({tuple(row[z] for z in points) for row in rows})


@pytest.mark.parametrize("rows", classes(12, 4))
def test_patterns_are_counted_once_each(rows):
    v, w = [0, 2], [3, 2]
    model = sb.Model(loss=losses(rows), K=len(rows), n=2, v=v, w=w)
    assert model.value(expanded(growth.sauer, "patterns(v, w)")) == distinct(rows, v + w)
    assert model.value(expanded(growth.sauer, "labellings(v, 2)")) == distinct(rows, v)


@pytest.mark.parametrize("n, d", [(1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (3, 2)])
def test_sauer_holds_for_the_largest_classes_of_a_dimension(n, d):
    rows = [row for row in product((0, 1), repeat=2 * n) if sum(row) <= d]
    for points in combinations(range(2 * n), d + 1):
        assert distinct(rows, points) < 2 ** (d + 1)
    model = sb.Model(loss=losses(rows), K=len(rows), n=n, d=d, v=range(n), w=range(n, 2 * n))
    on_these_points = growth.sauer._script.problem().claim.args[0].args[0]
    assert model.value(expanded(growth.sauer, "patterns(v, w)")) == len(rows)
    assert model.value(on_these_points)


def test_a_class_that_shatters_two_points_fails_the_hypothesis_for_dimension_one():
    hypothesis = expanded(growth.sauer, "labellings(v, d + 1) < 2**(d + 1)")
    rows = list(product((0, 1), repeat=2))
    assert not sb.Model(loss=losses(rows), K=4, d=1, v=[0, 1]).value(hypothesis)
    assert sb.Model(loss=losses(rows[:3]), K=3, d=1, v=[0, 1]).value(hypothesis)
