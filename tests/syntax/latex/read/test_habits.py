import random
import re

import pytest
import sympy

import symbounds as sb
from symbounds.syntax.latex.read import vocabulary
from symbounds.syntax.latex.read.formula import read_chain, read_term


def meaning(term):
    return sympy.expand(term.to_sympy())


PLAIN = [
    (r"\frac123", "3/2"),
    (r"\nicefrac{a}{b} + \cfrac{1}{1+\cfrac{1}{x}}", "a/b + 1/(1 + 1/x)"),
    (r"\sqrt[3]{m} + \sqrt2m", "m**(1/3) + sqrt(2)*m"),
    (r"2.5\times10^{-3} + 1{,}000 + 0{,}5 + 5\%", "0.0025 + 1000 + 0.5 + 0.05"),
    (r"\max(1,100)", "100"),
    (r"\exp\{-2m\epsilon^2\} \exp{(-x)}", "exp(-2*m*epsilon**2 - x)"),
    (r"\log^2 m + \log_2 k + \log n^2", "log(m)**2 + log(k, 2) + log(n**2)"),
    (r"\log m / \log k", "log(m)/log(k)"),
    (r"\operatorname{log}(x) + \text{max}(a,b) + exp(y)", "log(x) + max(a, b) + exp(y)"),
    (r"(u \wedge v) + (2u \vee 1)", "min(u, v) + max(2*u, 1)"),
    (r"\lfloor m/2 \rfloor + \left\lceil x \right\rceil", "floor(m/2) + ceil(x)"),
    (r"\hat{L}_n + \delta' + {\mu^*}^2 + \bar R^2", "Lhat_n + deltaprime + mustar**2 + Rbar**2"),
    (r"x'^2 + \mu^{\star}_1 + T_{\text{mix}}", "xprime**2 + mustar_1 + T_mix"),
    (r"x_{t+1} - x_t", "x[t + 1] - x[t]"),
    (r"||u|-|v||", "abs(abs(u) - abs(v))"),
    (r"\left( a + b \right. \\ & \left. + c \right)^2", "(a + b + c)**2"),
    (r"\overbrace{a+b}^{x} - {\color{red} c + d}", "a + b - c + d"),
    (r"\sum_{i=1}^n a_i^2 + b", "Sum(a[i]**2, (i, 1, n)) + b"),
    (r"\sum_{i \in [n]} a_i + b_i", "Sum(a[i] + b[i], (i, 1, n))"),
    (r"\sum_{i=1}^n a_i / \sum_{i=1}^n b_i", "Sum(a[i], (i, 1, n))/Sum(b[i], (i, 1, n))"),
    (r"\max_{0 \le i < n} a_i", "Sup(a[i], (i, 0, n - 1))"),
    (r"\mathbb{E}[X^2] - (\mathbb{E} X)^2", "E[X**2] - E[X]**2"),
    (r"\mathbb{E}\frac1n\sum_{i=1}^n X_i", "E[1/n*Sum(X[i], (i, 1, n))]"),
    (r"\mathbb E[|X| | Y]", "E[abs(X) | Y]"),
    (r"\Pr(X \ge t, Y < 1) + \operatorname{Var}(X)", "P[X >= t and Y < 1] + Var[X]"),
    (r"\mathbf{1}\{x>0\} + \mathbb{1}_{x \le 2}", "Indicator(x > 0) + Indicator(x <= 2)"),
    (r"\begin{cases} 1 & \text{if } x>0 \\ y & \text{otherwise}\end{cases}", "If(x > 0, 1, y)"),
    ("α + β² − √x ⋅ ½", "alpha + beta**2 - sqrt(x)/2"),
    (r"$$ a \cdot -b $$", "-a*b"),
]


@pytest.mark.parametrize(("latex", "means"), PLAIN)
def test_habits_of_typing(latex, means):
    assert meaning(sb.parse_latex(latex)) == meaning(sb.parse(means))


AMBIGUOUS = [
    (r"\ln 2m", "log(2*m)", "log(2)*m"),
    (r"\log\frac1\delta n", "log(n/delta)", "log(1/delta)*n"),
    (r"\log 2\cosh x", "log(2*cosh(x))", "log(2)*cosh(x)"),
    (r"e^{-t^2/2\sigma^2}", "exp(-t**2/(2*sigma**2))", "exp(-t**2*sigma**2/2)"),
    (r"u \wedge v + 1", "min(u, v + 1)", "min(u, v) + 1"),
    (r"2\underbrace{a+b}_{c}", "2*(a + b)", "2*a + b"),
    (r"{a+b}^2", "(a + b)**2", "a + b**2"),
    (r"\mathbb{E}(X-m)^2", "E[X - m]**2", "E[(X - m)**2]"),
    (r"|2|x|-1|", "2*x", "abs(2*abs(x) - 1)"),
    (r"1e-3", "0.001", "e - 3"),
    (r"\lg m", "log(m, 2)", "log(m, 10)"),
]


@pytest.mark.parametrize(("latex", "first", "second"), AMBIGUOUS)
def test_two_meanings_are_both_given(latex, first, second):
    with pytest.raises(sb.AmbiguousInput) as caught:
        sb.parse_latex(latex)
    wanted = [meaning(sb.parse(text)) for text in (first, second)]
    assert [meaning(reading) for reading in caught.value.readings] == wanted


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\foo x", r"\foo is not known"),
        (r"a -", "missing"),
        (r"(a + b", "no partner"),
        (r"\frac{a}{b", "closing }"),
        (r"x^2^3", "double script"),
        (r"\sec x", "not among the terms"),
        (r"1 + 2 + 4 + \dots", "dots"),
        (r"x = O(n)", "out of scope"),
        (r"x \lesssim n", "out of scope"),
        (r"\tanh^{-1} x", "inverse"),
        (r"a \le b, \quad \forall x > 0", "condition"),
        (r"a \le b \quad c", "stands apart"),
        (r"a \le b \text{ (why) } + c", "stand apart"),
        ("\frac{1}{2}", "raw string"),
        ("", "no formula"),
        ("(" * 300 + "x" + ")" * 300, "nested"),
        ("10^{10^{10}}", "too large"),
        ("+".join(f"1/2x_{{{k}}}" for k in range(9)), "more than 16 ways"),
        (None, "must be text"),
    ],
)
def test_what_cannot_be_read_in_full_is_refused(latex, cause):
    with pytest.raises(sb.InputError, match=re.escape(cause)):
        sb.parse_latex(latex)


@pytest.mark.parametrize(
    ("preamble", "latex", "means"),
    [
        (r"\DeclareMathOperator{\Exp}{exp}", r"\Exp(x)", "exp(x)"),
        (r"\let\old\frac\renewcommand{\frac}[2]{\old{#2}{#1}}", r"\frac ab", "b/a"),
        (r"\def\ratio#1/#2.{\frac{#1}{#2}}", r"\ratio a+b/c.", "(a + b)/c"),
        (r"\newcommand\a{x}\providecommand\a{y}", r"\a", "x"),
        (r"\def\a{x}{\def\a{y}}", r"\a", "x"),
        (r"\newif\iflong\longtrue\iflong\def\a{x}\else\def\a{y}\fi", r"\a", "x"),
        (r"\NewDocumentCommand{\r}{O{2}m}{#2^{#1}}", r"\r{x} + \r[3]{y}", "x**2 + y**3"),
        (
            r"\newcommandx\g[3][usedefault, addprefix=\global, 1=a, 3={2}]{(#1 - #2)^{#3}}",
            r"\g{b} + \g[c]{b}[3] + \g[]{c}",
            "(a - b)**2 + (c - b)**3 + (a - c)**2",
        ),
        (r"\newcommandx\a{x}\providecommandx\a{y}", r"\a", "x"),
        (r"\def\[{\left[}\def\]{\right]}", r"2\[x + 1\]", "2*x + 2"),
        (
            r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
            r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}\each AB\each",
            r"\cA + \cB",
            "Acal + Bcal",
        ),
        (r"\usepackage{physics}", r"\abs{x}", "abs(x)"),
        ("\\def\\a{x} % \\def\\a{y}\n", r"\a", "x"),
    ],
)
def test_macros(preamble, latex, means):
    assert meaning(sb.parse_latex(latex, preamble)) == meaning(sb.parse(means))


@pytest.mark.parametrize(
    ("preamble", "cause"),
    [
        (r"\def\a{\a}", "does not stop"),
        (r"\def\a{\b x}\def\b#1{\b{#1#1}}", "does not stop"),
        (r"\ifnum\pdfoutput>0 \def\a{x}\else\def\a{y}\fi", "running TeX"),
        (r"\newcommand{\a}{\ifthenelse{1=1}{x}{y}}", "running TeX"),
    ],
)
def test_macros_that_cannot_be_followed(preamble, cause):
    with pytest.raises(sb.InputError, match=cause):
        sb.parse_latex(r"\a", preamble)


def test_a_relation_is_left_unevaluated():
    assert sb.parse_latex(r"1 \le 2") == sympy.Le(1, 2, evaluate=False)
    assert sb.parse_latex("x = x") == sympy.Eq(*sympy.symbols("x x"), evaluate=False)
    assert len(sb.parse_latex(r"0 < 1 \le 2").args) == 2


def test_a_chain_gives_its_steps():
    text = r"\begin{align} a &\le b && \text{(Jensen)} \\ &= c \\ &\quad + d. \end{align}"
    assert read_chain(text)[0] == [sb.parse("a <= b"), sb.parse("b == c + d")]


def test_a_term_is_kept_as_written():
    assert read_term(r"\frac{x}{x}") is sb.parse("x/x")


def test_any_text_gives_a_term_or_an_input_error():
    rare = [*vocabulary.RELATIONS, *vocabulary.SIGNS, *vocabulary.FONTS, *vocabulary.WRAPPERS]
    rare += sorted("\\" + name for name in vocabulary.OPERATORS)
    rare += [r"\frac", r"\sqrt", r"\left", r"\def", r"\begin{cases}", r"\text", "²", r"\mathbb E"]
    common = [*"xyinefEd012{}()[]|^_+-/,.=<&'!$#", "\\\\", r"\quad"]
    rng, read = random.Random(7), 0
    for _ in range(3000):
        pieces = [
            rng.choice(rare if rng.random() < 0.3 else common) for _ in range(rng.randint(1, 7))
        ]
        try:
            sb.parse_latex(" ".join(pieces))
            read += 1
        except sb.InputError:
            pass
    assert read > 50


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (r"a - \\ &\quad - b", "a - b"),
        (r"a \times \\ & \times (b + \\ + c)", "a*(b + c)"),
        (r"2\hspace{1pt}a\phantom{.}b", "2*a*b"),
        (r"\llbracket x > 0 \rrbracket", "Indicator(x > 0)"),
    ],
)
def test_repeated_signs_and_narrow_spaces_change_nothing(text, wanted):
    assert str(read_term(text)) == str(sb.parse(wanted))


def test_a_relation_may_end_one_row_and_start_the_next():
    assert list(map(str, read_chain(r"a &= b \le \\ &\le c")[0])) == ["a == b", "b <= c"]


@pytest.mark.parametrize(
    "preamble",
    [
        r"\newcommand{\f}[2][]{\ifthenelse{\equal{#1}{}}{#2}{#1#2}}",
        r"\newcommand{\f}[2][]{\ifstrempty{#1}{}{#1}#2}",
        r"\NewDocumentCommand{\f}{s o m}{\IfBooleanT{#1}{9}\IfValueT{#2}{#2}#3}",
        r"\makeatletter\def\f{\@ifnextchar[{\@f}{\@g}}\def\@f[#1]#2{#1#2}\def\@g#1{#1}",
        r"\makeatletter\newcommand{\g}[2][]{#1#2}\def\f{\@ifstar{9}{\g}}",
    ],
)
def test_macros_that_look_at_their_arguments(preamble):
    assert str(read_term(r"\f{x} + \f[2]{y}", preamble)) == "x + 2*y"
