"""Series, integrals, limits, derivatives, vectors and matrices, to sympy and back."""

import pytest
import sympy
from sympy import Derivative, Integral, Limit, MatrixSymbol, Sum, Trace, oo

from symbounds.errors import InputError
from symbounds.syntax.sympy_bridge import from_sympy
from symbounds.syntax.text.reader import parse

t, a, d = sympy.symbols("t a d")
x, y, A = MatrixSymbol("x", d, 1), MatrixSymbol("y", d, 1), MatrixSymbol("A", d, d)
PAIRS = [
    (Sum(a**t, (t, 0, oo)), "Sum(a**t, (t, 0, oo))"),
    (Integral(sympy.exp(t), (t, -oo, a)), "Integral(exp(t), (t, -oo, a))"),
    (Limit(1 / t, t, oo), "Limit(1/t, t, oo)"),
    (Limit(a * t, t, 0, "+-"), "Limit(a*t, t, 0)"),
    (Derivative(t**3, t, 2), "Derivative(Derivative(t**3, t), t)"),
    (Trace(x.T * A * y), "dot(x, A@y)"),
    (Trace(A.T * A), "trace(transpose(A)@A)"),
    (A * x * y.T, "A@outer(x, y)"),
    (Trace(sympy.Identity(d)), "dim()"),
    (A * x + a * y, "a*y + A@x"),
    (sympy.Function("norm")(x, oo), "norm(x, oo)"),
]


def read(text):
    return parse(text, vectors=["x", "y"], matrices=["A"])


@pytest.mark.parametrize(("expression", "text"), PAIRS, ids=str)
def test_both_ways(expression, text):
    term = from_sympy(expression)[0]
    assert term.to_sympy().doit(deep=False) == read(text).to_sympy().doit(deep=False)
    assert from_sympy(term.to_sympy())[0] is term


def test_a_limit_from_one_side_stays_so():
    assert str(from_sympy(Limit(abs(t) / t, t, a, "-"))[0]) == (
        "Limit(abs(a - 1/t)/(a - 1/t), t, oo)"
    )


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        (Integral(t, t), "range of Integral"),
        (Sum(t, (t, -oo, 0)), "infinity"),
        (Derivative(t, (t, a)), "order of a Derivative"),
        (x.T, "is a row"),
        (Trace(MatrixSymbol("B", 3, 3)), "every dimension"),
        (Trace(A) + Trace(MatrixSymbol("B", a, a)), "one symbol"),
        (d * Trace(A), "dimension d"),
        (Trace(A**-1), "Inverse"),
    ],
    ids=str,
)
def test_what_has_no_meaning_here_is_named(expression, cause):
    with pytest.raises(InputError, match=cause):
        from_sympy(expression)
