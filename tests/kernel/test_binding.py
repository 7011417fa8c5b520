import pytest

from symbounds import parse
from symbounds.kernel.binding import canonical, fresh, mark_random, substitute
from symbounds.kernel.terms import var


def read(text):
    return mark_random(parse(text, functions=["g"]), {"X", "Y"})


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("x - y", {"x": "y", "y": "x"}, "y - x"),
        ("Sum(i, (i, 1, i))", {"i": "3"}, "Sum(i, (i, 1, 3))"),
        ("Sum(x*i, (i, 1, n))", {"x": "i"}, "Sum(i*k, (k, 1, n))"),
        ("Sum(x*i*i1, (i, 1, n))", {"x": "i + i2"}, "Sum((i + i2)*k*i1, (k, 1, n))"),
        (
            "Sum(x*i*j, (i, 1, j), (j, 1, n))",
            {"x": "i + j"},
            "Sum((i + j)*k*m, (k, 1, m), (m, 1, n))",
        ),
        ("Lambda(x + y + z, x, y)", {"z": "x*y"}, "Lambda(u + v + x*y, u, v)"),
        ("Let(x + y, (x, x))", {"x": "1", "y": "x"}, "Let(u + x, (u, 1))"),
        (
            "a[i] + g(1, 2)",
            {"a": "Lambda(k + i, k)", "g": "Lambda(u - v, u, v)"},
            "(i + i) + (1 - 2)",
        ),
        ("E[x*Y]", {"x": "X"}, "Let(E[u*Y], (u, X))"),
        ("E[x*Y]", {"x": "E[X]"}, "E[E[X]*Y]"),
    ],
)
def test_substitution_captures_nothing(text, values, expected):
    result = substitute(read(text), {var(name): read(value) for name, value in values.items()})
    assert canonical(result) is canonical(read(expected))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Sum(i, (i, 1, n))", "Sum(i, (j, 1, n))"),
        ("Lambda(x - y, x, y)", "Lambda(x - y, y, x)"),
        ("Sum(a[i, j], (i, 1, n), (j, 1, n))", "Sum(a[i, i], (i, 1, n), (j, 1, n))"),
    ],
)
def test_different_terms_stay_different(first, second):
    assert canonical(read(first)) is not canonical(read(second))


def test_a_bound_name_is_not_marked_random():
    assert not read("Sum(X, (X, 1, n))").is_random
    assert read("Sum(X, (X, 1, X))").is_random


def test_fresh():
    assert fresh("i", [parse("i + i1")]) is var("i2")
    assert fresh("i", [parse("Sum(i, (i, 1, n))")]) is var("i")
