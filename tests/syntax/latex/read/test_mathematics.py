"""The field's notations, each beside the term that it means."""

import pytest

import symbounds as sb
from symbounds.kernel.binding import canonical
from symbounds.syntax.latex.read.formula import read_term
from symbounds.syntax.latex.write import formula

REAL = {
    r"\binom{n}{k} + {n \choose 2}": "binomial(n, k) + binomial(n, 2)",
    r"\frac{n!}{(n-k)!\,2k!}": "factorial(n)/(factorial(n - k)*2*factorial(k))",
    r"\Gamma(x+1) + \Phi(-t)": "Gamma(x + 1) + Phi(-t)",
    r"\mathrm{kl}(q \| p) + \operatorname{kl}(q, p)": "kl(q, p) + kl(q, p)",
    r"\sin^2 x + \tan^{-1}(y) + \mathrm{erfc}\,z": "sin(x)**2 + atan(y) + erfc(z)",
    r"\sum_{t=1}^\infty t^{-2}": "Sum(t**(-2), (t, 1, oo))",
    r"\sum_{t > 0} q^t": "Sum(q**t, (t, 0 + 1, oo))",
    r"\int_0^1 x + 1 \,dx + 2": "Integral(x + 1, (x, 0, 1)) + 2",
    r"\int_{\mathbb{R}} e^{-x^2} \mathrm{d}x": "Integral(exp(-x**2), (x, -oo, oo))",
    r"\int_1^{+\infty} \frac{dx}{x^2}": "Integral(1/x**2, (x, 1, oo))",
    r"\int_0^1 \int_0^x y \,dy\,dx": "Integral(Integral(y, (y, 0, x)), (x, 0, 1))",
    r"\lim_{n\to\infty} \frac1n": "Limit(1/n, n, oo)",
    r"\frac{\partial}{\partial x} x^2": "Derivative(x**2, x)",
    r"\frac{\mathrm{d}^2 e^x}{\mathrm{d}x^2}": "Derivative(Derivative(exp(x), x), x)",
    r"\sum_{i,j=1}^n a_{ij}": "Sum(Sum(a[i, j], (j, 1, n)), (i, 1, n))",
    r"\sum_{1\le i<j\le n} a_j": "Sum(Sum(If(i < j, a[j], 0), (j, 1, n)), (i, 1, n))",
    r"\max_{r\in\{-1,1\}} xr": "max(x*-1, x*1)",
    r"a_1 + a_2 + \dots + a_n": "Sum(a[i], (i, 1, n))",
    r"b - a_n - \cdots - a_1": "b + Sum(-a[i], (i, 1, n))",
    r"1 + x + \dots + x^{n-1}": "1 + Sum(x**i, (i, 1, n - 1))",
    r"(Z_n - Z_{n-1}) + \dots + (Z_1 - Z_0)": "Sum(Z[i] - Z[i - 1], (i, 1, n))",
    r"n(n-1)\cdots(n-k+1)": "n*Product(i, (i, n - k + 1, n - 1))",
    r"q + q^2 + q^3 + \dots": "Sum(q**i, (i, 1, oo))",
    r"\Pr(\exists i \in [n] : X_i > t)": "P[Exists(X[i] > t, (i, 1, n))]",
    r"\Pr(\bigcap_{i=1}^n \{X_i > t\})": "P[ForAll(X[i] > t, (i, 1, n))]",
    r"\Pr(X \notin [0, 1])": "P[not (0 <= X <= 1)]",
    r"\mathbb{E}[Y \mid X_1, \dots, X_n]": "E[Y | Seq(X[i], (i, 1, n))]",
    r"\operatorname{Cov}(X, Y)": "E[X*Y] - E[X]*E[Y]",
}
LINEAR = {
    r"\|x - \eta g\|_2^2": "norm(x - eta*g)**2",
    r"\lVert x\rVert_1 + ||y||_\infty": "norm(x, 1) + norm(y, oo)",
    r"\langle \nabla f(x), y - x\rangle": "dot(grad(f, x), y - x)",
    r"\nabla f(x)^\top (y - x)": "dot(grad(f, x), y - x)",
    r"\frac12 x^\top A x": "1/2*dot(x, A@x)",
    r"\|x^\top y \, g - y\|": "norm(dot(x, y)*g - y)",
    r"\|(A - B) y\|": "norm((A - B)@y)",
    r"\|(I - xx^\top) y\|": "norm((eye() - outer(x, x))@y)",
    r"\operatorname{tr}(A^\top B)": "trace(transpose(A)@B)",
    r"\|A\|_F": "sqrt(trace(transpose(A)@A))",
    r"\|\sum_{i=1}^n \sigma_i x_i\|": "norm(Sum(sigma[i]*x[i], (i, 1, n)))",
}


def parsed(text, vectors="x y g"):
    return sb.parse(text, functions="f", vectors=vectors, matrices="A B")


@pytest.mark.parametrize("latex", REAL)
def test_real_notation(latex):
    assert canonical(read_term(latex)) is canonical(sb.parse(REAL[latex]))


@pytest.mark.parametrize("latex", LINEAR)
def test_sorts_follow_from_use(latex):
    term = parsed(LINEAR[latex])
    assert read_term(latex) is term
    assert read_term(formula(term)) is term


def test_a_norm_is_an_unspecified_function_unless_something_shows_vectors():
    assert str(sb.parse_latex(r"\|x\| + \|A\|_2").to_sympy()) == "norm(x) + norm_2(A)"
    assert sb.parse_latex(r"\|x\|", vectors="x").op == "vector_norm"
    assert sb.parse_latex(r"\|x\| x^\top y").args[0].op == "vector_norm"


def test_another_use_decides_which_factor_is_the_vector():
    assert read_term(r"\|gy\| \le g^2") is parsed("norm(g*y) <= g**2", "y")
    assert read_term(r"\|gy\| \le y^2") is parsed("norm(y*g) <= y**2", "g")


@pytest.mark.parametrize(
    ("latex", "means"),
    [(r"x \cdot 2y", "2*dot(x, y)"), ("x^T A y", "dot(x, A@y)"), ("A(x + y)", "A@(x + y)")],
)
def test_declared_sorts(latex, means):
    assert sb.parse_latex(latex, vectors="x y", matrices=["A"]) is parsed(means)


def test_a_plain_t_stays_a_power_where_nothing_is_declared():
    assert read_term("a^T b") is sb.parse("a**T*b")


@pytest.mark.parametrize(
    "latex",
    [
        r"a_1 + a_3 + \dots + a_n", r"a_1 - a_2 + \dots + a_n", r"1 + 2 + 4 + \dots + n",
        r"a_1 b_1 \cdots a_n b_n", r"a + \dots + b", r"\dots + a_n", r"\int x \, dx",
        r"\int_0^1 x", r"\lim_{x \to 0^+} x", r"\sum_{i=1}^n \infty", r"\|A\|_2 x^\top y", "n!!",
        r"\|x\| + x", r"\|x \odot y\|", r"\nabla^2 f(x)",
    ],
)  # fmt: skip
def test_what_has_no_term_is_refused(latex):
    with pytest.raises(sb.InputError):
        sb.parse_latex(latex, vectors="x" * ("+ x" in latex))


@pytest.mark.parametrize("sorts", [{"vectors": 3}, {"vectors": "x", "matrices": "x"}])
def test_bad_declarations(sorts):
    with pytest.raises(sb.InputError):
        sb.parse_latex("x", **sorts)
