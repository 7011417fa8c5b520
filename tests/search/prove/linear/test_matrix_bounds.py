"""Bounds by operator norms and eigenvalues, each with a twin that is refuted."""

import pytest

import symbounds as sb

BETWEEN = ["symmetric(A)", "eigmin(A) >= 0", "eigmax(A) <= L", "c > 0"]


@pytest.mark.parametrize(
    ("claim", "assumed", "twin"),
    [
        ("norm(inverse(A)@x) <= norm(x)/a", ["a > 0", "eigmin(A) >= a"], "eigmin(A) >= a/2"),
        ("norm((eye() - c*A)@x) <= norm(x)", [*BETWEEN, "c*L <= 2"], "c*L <= 3"),
        ("eigmin(A) >= eigmin(B) - c", ["opnorm(A - B) <= c"], "eigmax(A - B) <= c"),
    ],
)
def test_a_bound_needs_its_last_assumption(claim, assumed, twin):
    names = {"vectors": "x", "matrices": "A B", "timeout": 30}
    assert sb.check(claim, assumed, **names).status == "proved"
    assert sb.check(claim, [*assumed[:-1], twin], **names).status == "refuted"
