"""The grid may spare Z3 a false goal, and must never turn away a true one."""

import pytest

import symbounds as sb
from symbounds.search.prove.real.grid import fails_on_grid

INDEX = ["integer(n)", "integer(i)", "1 <= i <= n"]


def fails(claim, facts):
    return fails_on_grid([sb.parse(text) for text in facts], sb.parse(claim))


@pytest.mark.parametrize(
    ("claim", "facts"),
    [
        ("i < n", INDEX),
        ("i - n == 0", INDEX),
        ("i != j", [*INDEX, "integer(j)", "1 <= j <= n"]),
        ("integer(n/2)", INDEX),
        ("not (i > 1 and i < n)", INDEX),
        ("u <= 0", ["implies(x > 0, u == 1)", "x > 0 or u == 0"]),
        ("log(2/delta) <= 1", ["0 < delta < 1"]),
    ],
)
def test_finds_a_failure_at_small_values(claim, facts):
    assert fails(claim, facts)


@pytest.mark.parametrize(
    ("claim", "facts"),
    [
        ("i - 1 < n", INDEX),
        ("i < 2 or i >= 2", INDEX),
        ("implies(i < n, i + 1 <= n)", INDEX),
        ("x < x + 1/10**20", []),
        ("x < x + 0.000000000000000000001", []),
        ("x/3*3 == x", []),
        ("integer(49*(n/49))", INDEX),
        ("sqrt(x)**2 == x", ["x >= 0"]),
        ("exp(log(x)) == x", ["x > 0"]),
        ("1/x == 0", ["x == 0"]),  # as the kernel has it
        ("x**4*x**4*x**4*x**4*x**4 + 1 > x**4*x**4*x**4*x**4*x**4", []),
        ("Gamma(x) > 0", ["x > 0"]),
        ("x > 5", ["x > 1", "x < 0"]),
    ],
)
def test_rounding_is_not_taken_for_a_failure(claim, facts):
    assert not fails(claim, facts)
