"""Bernstein's inequality, which is not in the catalogue, through the public names alone."""

import pytest

import symbounds as sb

BOUND = "exp(-n*t**2/(2*(v + b*t/3)))"
RATE = "s**2*v/(2*(1 - s*b/3))"
SMALL = ["s > 0", "s*b < 3"]
AT = {"t": "0.05", "v": "0.01", "b": 1}


def stated():
    return sb.Result(
        "bernstein",
        f"P[Sum(X[i], (i, 1, n))/n >= t] <= {BOUND}",
        random="X",
        integers="n",
        hypotheses={
            "independent": "independent(X)",
            "centred": "E[X[i]] == 0",
            "bounded": "abs(X[i]) <= b",
            "variance": "E[X[i]**2] <= v",
            "sizes": ["n >= 1", "t > 0", "b > 0", "v > 0"],
        },
    )


@pytest.fixture(scope="module")
def bernstein():
    result = stated()
    (
        result.chain("E[exp(s*X[i])]", each=["(i, 1, n)", "s"], assume=SMALL)
        .le("E[1 + s*X[i] + s**2*X[i]**2/(2*(1 - s*b/3))]", why="Against a geometric series.")
        .le(f"1 + {RATE}", why="The mean is 0.")
        .le(f"exp({RATE})")
    )
    (
        result.chain("P[Sum(X[i], (i, 1, n))/n >= t]", assume=SMALL)
        .le("exp(-s*n*t)*E[exp(s*Sum(X[i], (i, 1, n)))]")
        .eq("exp(-s*n*t)*Product(E[exp(s*X[i])], (i, 1, n))")
        .le(f"exp(-s*n*t)*Product(exp({RATE}), (i, 1, n))")
        .eq(f"exp(-s*n*t + n*{RATE})")
        .choose(s="t/(v + b*t/3)")
        .eq(BOUND)
    )
    result.bound(BOUND, kind="probability")
    return result.check(timeout=120)


def test_it_is_proved_and_gives_numbers_and_latex(bernstein):
    assert bernstein.status == "proved"
    assert str(sb.evaluate(bernstein, AT | {"n": 1000}, digits=6)) == "4.38981e-21"
    assert sb.sample_size(bernstein, "n", at=AT | {"delta": "0.01"}, timeout=60) == 99
    assert r"\frac{nt^2}{2(v + bt/3)}" in sb.latex(bernstein)


def test_a_result_with_no_bound_says_how_to_name_one():
    with pytest.raises(sb.InputError, match=r"\.bound\('exp\(.*kind='probability'\)"):
        sb.evaluate(stated(), AT | {"n": 1000})
