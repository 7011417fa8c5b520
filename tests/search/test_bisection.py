import math
from fractions import Fraction

import numpy as np

from symbounds.search.bisection import bisection


def test_whole_numbers_end_side_by_side_in_either_order():
    assert bisection(lambda n: n * n >= 10**40 + 1, 0, 10**30) == (10**20, 10**20 + 1)
    assert bisection(lambda n: n <= -7, 100, -100) == (-6, -7)


def test_floats_end_side_by_side():
    failing, holding = bisection(lambda x: x * x >= 2, 0.0, 2.0)
    assert failing * failing < 2 <= holding * holding and math.nextafter(failing, 2) == holding


def test_fractions_stop_when_narrow_or_after_their_steps():
    ends = Fraction(0), Fraction(1)
    assert bisection(lambda x: 3 * x > 1, *ends, steps=3) == (Fraction(1, 4), Fraction(3, 8))
    found = bisection(lambda x: 3 * x > 1, *ends, is_narrow=lambda a, b: b - a <= 0.25)
    assert found == (Fraction(1, 4), Fraction(1, 2))


def test_arrays_are_halved_entry_by_entry():
    squares = np.array([2.0, 9.0, 50.0])
    _, roots = bisection(lambda x: x * x >= squares, np.zeros(3), np.full(3, 8.0), steps=60)
    assert np.allclose(roots, np.sqrt(squares), rtol=1e-14)
