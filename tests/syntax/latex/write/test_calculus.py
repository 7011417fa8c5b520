import pytest

import symbounds as sb
from symbounds.syntax.latex.write import formula

CASES = {
    "Sum(1/t**2, (t, 1, oo))": r"\sum_{t=1}^{\infty} \frac{1}{t^2}",
    "Integral(exp(-t), (t, -oo, a))": r"\int_{-\infty}^{a} e^{-t}\,\mathrm{d}t",
    "Integral(t + 1, (t, 0, 1))**2": r"\left(\int_{0}^{1} (t + 1)\,\mathrm{d}t\right)^2",
    "Limit(1/n, n, oo)": r"\lim_{n \to \infty} \frac{1}{n}",
    "Derivative(t**2, t)": r"\frac{\mathrm{d}}{\mathrm{d}t}t^2",
    "Derivative(t**2, t)*t": r"\left(\frac{\mathrm{d}}{\mathrm{d}t}t^2\right)t",
    "norm(x - a*y)**2": r"\lVert x - ay\rVert_2^2",
    "norm(x, oo)": r"\lVert x\rVert_{\infty}",
    "dot(x, A@y)**2": r"\langle x, Ay\rangle^2",
    "trace(transpose(A)@(A + B))": r"\operatorname{tr}(A^\top(A + B))",
    "dot(grad(f, x), y)": r"\langle\nabla f(x), y\rangle",
    "grad(f, t)": "f'(t)",
    "x - x == 0": "x - x = 0",
    "smooth(f, L)": r"f \text{ smooth with constant } L",
    "normal(X, 0, v)": r"X \sim \mathcal{N}(0, v)",
}


@pytest.mark.parametrize("text", CASES)
def test_it_is_printed_as_an_author_would(text):
    term = sb.parse(text, functions="f", vectors="x y", matrices="A B")
    assert formula(term) == CASES[text]
