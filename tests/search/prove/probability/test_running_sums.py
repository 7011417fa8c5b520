"""Sums that tie one round to the last, each beside a false neighbour."""

import pytest

import symbounds as sb

STEPS = ["T >= 1", "d[i] >= 0", "d[i] <= D", "h[i] > 0", "h[i + 1] <= h[i]"]
RATE = ["T >= 1", "0 < r", "r < 1", "a[i] >= 0"]
TOTAL = "1 + Sum(a[i]**2, (i, 1, {}))"


@pytest.mark.parametrize(
    ("claim", "true", "false", "assumptions"),
    [
        ("Sum((d[t] - d[t + 1])/h[t], (t, 1, T)) <= D/h[@]", "T", "1", STEPS),
        (
            "Sum(Sum(r**(t - s)*a[s], (s, 1, t)), (t, 1, T)) <= Sum(a[t], (t, 1, T))/(1 @ r)",
            "-",
            "+",
            RATE,
        ),
        (
            f"Sum(a[t]**2/({TOTAL.format('@')}), (t, 1, T)) <= log({TOTAL.format('T')})",
            "t",
            "t - 1",
            ["T >= 1"],
        ),
    ],
)
def test_only_the_true_bound_is_proved(claim, true, false, assumptions):
    assert sb.check(claim.replace("@", true), assumptions).status == "proved"
    assert sb.check(claim.replace("@", false), assumptions).status == "refuted"
