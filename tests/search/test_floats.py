"""Walks the rows of the float evaluator against the kernel's enclosures."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from symbounds.kernel.certified.intervals import MaybeUndefined, enclose
from symbounds.kernel.terms import FUNCTIONS, node, num, var
from symbounds.search import floats

POINTS = [
    Fraction(text)
    for text in ["-7/3", "-1", "-1/10", "0", "1e-9", "1/3", "3/4", "2", "3", "301/10"]
]


def value(term, rows=floats.ROWS):
    with np.errstate(all="ignore"):
        return floats.apply(term, [value(a, rows) for a in term.args], rows)


def test_each_function_has_a_row():
    assert set(FUNCTIONS) <= set(floats.ROWS)


@pytest.mark.parametrize("op", floats.ROWS)
def test_the_true_value_is_within_the_error(op):
    fewest, most = FUNCTIONS.get(op, (1, 1) if op == "neg" else (2, 2))
    compared = 0
    for count in range(fewest, min(most, max(fewest, 2)) + 1):
        for args in product(POINTS, *[[0, -1] if op == "lambertw" else POINTS] * (count - 1)):
            term = node(op, *args)
            near, error = map(float, value(term))
            try:
                low, high = map(float, enclose(term, {}, 128))
            except MaybeUndefined:
                continue
            if fewest == 3 and not (args[1].denominator == 1 and args[1] >= 0):
                continue  # an empty binomial tail, of which floats know nothing
            assert low - error <= near <= high + error, term
            assert error <= 1e-11 * max(1, abs(near)), term
            compared += 1
    assert compared >= (3 if op == "factorial" else 5)


def test_an_underflow_is_not_taken_for_zero_but_a_zero_stays_exact():
    small = num(Fraction(1, 10**200))
    assert value(small * small)[1] > 0
    assert value(num(0) * num(3)) == (0, 0)


def test_only_the_snapping_rows_round_a_near_integer():
    term = node("floor", 1 - node("exp", -num(100)))
    assert value(term)[1] >= 1
    assert value(term, floats.SNAPPING_ROWS) == (1, 0)


def test_a_function_without_a_row_has_no_value():
    assert np.isnan(value(node("exp", 1), rows={})).all()
    assert np.isnan(value(var("x"))).all()
