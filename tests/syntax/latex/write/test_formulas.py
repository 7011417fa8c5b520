import pytest
import sympy

import symbounds as sb
from symbounds.kernel.sorts import MATRIX
from symbounds.kernel.terms import FACTS, FALSE, TRUE, fact, num, var
from symbounds.syntax.latex.write import formula
from tests.display.latex.samples import compile_tex, needs_tex, term

CASES = {
    "B*sqrt(log(1/delta)/(2*n))": r"B\sqrt{\frac{\log(1/\delta)}{2n}}",
    # Order and signs
    "y*x + 1 - b": "yx + 1 - b",
    "a - (b - c)": "a - (b - c)",
    "a + -b*c": "a - bc",
    "a - -b": "a - (-b)",
    "a*-b": r"a \cdot (-b)",
    "-(a + b)": "-(a + b)",
    "-(a + b)/c": r"-\frac{a + b}{c}",
    "(-x)**2": "(-x)^2",
    "(a*b)*(c*d)": "abcd",
    # Numbers
    "2*3**x": r"2 \cdot 3^x",
    "x*2": r"x \cdot 2",
    "2*(1/3)": r"2 \cdot \frac{1}{3}",
    "0.05 + .5 + 1e-300 + 2.5e3": r"0.05 + 0.5 + 10^{-300} + 2.5 \cdot 10^3",
    "1e3**2": "(10^3)^2",
    # Quotients and powers
    "d/(d*m)": r"\frac{d}{d \cdot m}",
    "log(1/(2*n))": r"\log\left(\frac{1}{2n}\right)",
    "x**(1/(2*n))": "x^{1/(2n)}",
    "x**(a/b*c)": r"x^{\frac{a}{b}c}",
    "(e*n/d)**d": r"\left(\frac{en}{d}\right)^d",
    "(x**a)**b + x**a**b": "(x^a)^b + x^{a^b}",
    "exp(-2*n*t**2)": "e^{-2nt^2}",
    "exp(-t**2/(2*v))": r"\exp\left(-\frac{t^2}{2v}\right)",
    "exp(x)**2": "(e^x)^2",
    # Functions
    "log(n) + 1": r"\log n + 1",
    "log(n)*k": r"\log(n)\,k",
    "log(2*n)": r"\log(2n)",
    "log(n)**2": r"(\log n)^2",
    "log(n, 2)": r"\log_2 n",
    "m*(1 - p)": "m(1 - p)",
    "h*(u + v)": r"h \cdot (u + v)",
    "abs(a)*b*abs(c)": r"\lvert a\rvert b \cdot \lvert c\rvert",
    "abs(abs(x) - 1)": r"\bigl\lvert\lvert x\rvert - 1\bigr\rvert",
    "abs(abs(x))": r"\bigl\lvert(\lvert x\rvert)\bigr\rvert",
    "exp(rate)": r"\exp(\mathrm{rate})",
    "n*mustar**2": r"n \cdot (\mu^*)^2",
    "min(1, floor(x))": r"\min\{1, \lfloor x\rfloor\}",
    "lambertw(x, -1)": r"\operatorname{W}_{-1}(x)",
    # Names
    "Lhat_n + deltaprime + d_VC + eps": r"\hat{L}_n + \delta' + d_{\mathrm{VC}} + \varepsilon",
    "mustar**2 + Rbar + Stilde + Fcal": r"(\mu^*)^2 + \bar{R} + \tilde{S} + \mathcal{F}",
    "rate*n": r"\mathrm{rate}\,n",
    "Lhat(k) - loss(k, Zprime[i])": r"\hat{L}(k) - \ell(k, Z'_i)",
    "c_n[i, j + 1]": "c_{n,i,j+1}",
    # Binders and chance
    "Sum(a[i], (i, 1, n))/n": r"\frac{1}{n}\sum_{i=1}^{n} a_i",
    "Sum(a[i] + 1, (i, 1, n))": r"\sum_{i=1}^{n} (a_i + 1)",
    "Sum(a[i], (i, 1, n))*b": r"\left(\sum_{i=1}^{n} a_i\right)b",
    "Sum(a[i], (i, 1, n)) + i": r"\left(\sum_{i=1}^{n} a_i\right) + i",
    "Inf(g(z), z)": r"\inf_z g(z)",
    "ArgMax(a[k], (k, 1, K))": r"\operatorname*{arg\,max}_{1 \le k \le K} a_k",
    "Seq(Z[j], (j, 1, n))": "(Z_j)_{j=1}^{n}",
    "Norm(x[j], (j, 1, n))**2": r"\lVert(x_j)_{j=1}^{n}\rVert_2^2",
    "Lambda(x + y, x, y)": r"((x, y) \mapsto x + y)",
    "Let(E[x*Y], (x, X))": r"(\mathbb{E}[xY] \text{ at } x = X)",
    "Indicator(x > 0)": r"\mathbf{1}\{x > 0\}",
    "If(x > 0, 1, 0)": r"\begin{cases} 1 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}",
    "E[X | Acal[i-1]]": r"\mathbb{E}[X \mid \mathcal{A}_{i-1}]",
    "E[X]**2 + Var[X/2 | Y, Z]": (
        r"(\mathbb{E}[X])^2 + \operatorname{Var}\left[\frac{X}{2} \,\middle|\, Y, Z\right]"
    ),
    # Statements
    "0 < delta <= 1": r"0 < \delta \le 1",
    "a < 0 or b < 0 and c != 0": r"a < 0 \text{ or } (b < 0 \text{ and } c \ne 0)",
    "not a < 0": r"\text{not }(a < 0)",
    "implies(a > 0, integer(n))": r"a > 0 \implies n \in \mathbb{Z}",
    "ForAll(implies(integer(i), a[i] > 0), i)": r"a_i > 0 \text{ for each } i",
    "ForAll(implies(z > 0, g(z) > 0), z)": r"g(z) > 0 \text{ for all } z > 0",
    "ForAll(a[i] > 0, (i, 1, n))": r"a_i > 0 \text{ for } i = 1, \ldots, n",
    "ForAll(Exists(x < y, y), x)": r"(x < y \text{ for some } y) \text{ for all } x",
    "independent(Z)": r"Z_1, Z_2, \ldots \text{ independent}",
    "independent(X, Y)": r"X, Y \text{ independent}",
    "filtration(A)": r"\mathcal{A}_1, \mathcal{A}_2, \ldots \text{ a filtration}",
    "centred(X)": r"\mathbb{E}[X] = 0",
    "bounded(X, a, b)": r"a \le X \le b",
}
EVERY_FACT = [
    fact(name, *(var(x, MATRIX if name == "symmetric" else None) for x in "XYZ"[:count]))
    for name, (fewest, most) in FACTS.items()
    for count in range(fewest, min(most, 3) + 1)
]


@pytest.mark.parametrize("text", CASES)
def test_as_an_author_would_type_it(text):
    assert formula(term(text)) == CASES[text]


def test_no_two_facts_look_alike():
    printed = [formula(statement) for statement in [*EVERY_FACT, TRUE, FALSE]]
    assert len(set(printed)) == len(printed)


@needs_tex
def test_each_form_compiles(tmp_path):
    from symbounds.display.latex.documents import document

    formulas = [*CASES.values(), *map(formula, EVERY_FACT), formula(var("größe_1"))]
    compile_tex(tmp_path, document([rf"\[{tex}\]" for tex in formulas]))


@pytest.mark.parametrize(
    "names",
    ["eps epsilon varepsilon", "x1 x_1", "loss ell", "lam lambda", "x_n x[n]", "x_1 x[1] x1"],
)
def test_two_names_never_share_a_symbol(names):
    printed = sb.latex(names.replace(" ", " + ")).split(" + ")
    assert len(set(printed)) == len(names.split())


def test_a_variable_named_e_is_not_the_constant():
    assert formula(var("e") + term("e")) == r"\mathit{e} + e"


def test_numbers_made_by_the_library():
    from fractions import Fraction

    assert formula(var("x") + num(Fraction(-1, 2))) == r"x - \frac{1}{2}"
    assert formula(num(Fraction(1, 2)) ** num(-2)) == r"\left(\frac{1}{2}\right)^{-2}"


def test_sympy_and_python_numbers():
    x, n = sympy.symbols("x n", positive=True)
    assert sb.latex(sympy.Le(sympy.log(x) / n, 2)) == r"\frac{\log x}{n} \le 2"
    assert sb.latex(0.05) == "0.05"


def test_macros():
    macros = {"eps": r"\eps", "R": r"\risk", "Lhat": r"\hat L_n(f_{#1})"}
    printed = sb.latex("eps*n + R[i] + R**2 + Lhat(k + 1)", macros=macros, functions=["Lhat"])
    assert printed == r"\eps n + {\risk}_i + {\risk}^2 + \hat L_n(f_{k + 1})"


@pytest.mark.parametrize(
    "arguments",
    [
        {"macros": {"x": "{"}},
        {"macros": {"x": "\beta"}},
        {"macros": {"x": "$y$"}},
        {"macros": {"x y": "z"}},
        {"macros": {"x": 3}},
        {"macros": ["x"]},
        {"macros": {"x": r"\f{#1}"}},
        {"width": 10},
        {"width": "wide"},
        {"preamble": r"\def\a{b}"},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(sb.InputError):
        sb.latex("x", **arguments)


def test_the_deepest_formula_prints():
    for opening in ("sqrt(", "1/(", "exp(", "abs("):
        assert sb.latex(opening * 99 + "x" + ")" * 99, width=345).count("x") >= 1
