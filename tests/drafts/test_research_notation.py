"""The notation of research papers: each form beside the one that must not be read like it."""

import pytest

import symbounds as sb
from symbounds.drafts.reading.steps import find_steps


def written(tmp_path, formula, before=""):
    path = tmp_path / "draft.tex"
    path.write_text(f"{before} We have\n\\[ {formula} \\]\n")
    return path


def reading(tmp_path, term, before=""):
    """All the readings of the term, or the cause for which it has none."""
    *_, step = find_steps(written(tmp_path, f"0 \\le {term}", before))[0]
    return step.unread or "; or ".join(str(found.args[1]) for found in step.readings)


def matrix(*rows):
    return r"\begin{pmatrix}" + r"\\".join(rows) + r"\end{pmatrix}"


EMPTY = r"\newcommand{\ex}[2]{\ifx&#1& \mathbb{E} \else \max_{#1} \fi [#2]}"
GIVEN = r"\newcommand{\f}[1][]{a\ifthenelse{\not\equal{}{#1}}{^{#1}}{}}"


@pytest.mark.parametrize(
    ("before", "term", "means"),
    [
        (EMPTY, r"\ex{}{X} + \ex{i \in [n]}{a_i}", "E[X] + Sup(a[i], (i, 1, n))"),
        (GIVEN, r"\f + \f[2]", "a + a**2"),
        (r"\DeclareBoldMathCommand{\w}{w}", r"\|\w\|", "norm(wbm)"),
        (r"\DeclareMathAlphabet{\pz}{U}{a}{m}{n}", r"\pz M + M", "Mpz + M"),
        (r"\usepackage{upgreek}", r"\upmu + \mu", "muupgreek + mu"),
        ("", r"\mbox{\bf E}[X] + \text{\rm Val}", "E[X] + Val"),
        ("", r"\frac{a}{b} \cdot", "a/b"),
        ("", r"\exp^{-x} + 1", "exp(-x) + 1"),
        ("", r"\nabla_t^\top x + \|\nabla_t\|", "dot(nabla[t], x) + norm(nabla[t])"),
        ("", r"\hat\nabla P(x)", r'"\hat{\nabla}P(x)"'),
        ("", r"2 A \bullet B", "trace(transpose(2*A)@B)"),
        ("", r"\|\mathbb{1}_S\|", r'norm("\mathbb{1}_S")'),
        ("", r"E \mathbb{1}(X > 0)", "E[Indicator(X > 0)]"),
        ("For a random variable,", "E(X + Y)", "E[X + Y]"),
        (r"For a random variable, $\mathbb{E} X$", "E(X)", "E(X)"),
        (r"$\mathbb{E}$", r"\|\mathbf{E} v\|", "norm(Ebold@v)"),
        ("", "dist(x, A) + OPT", "dist(x, A) + OPT"),
        ("", r"r^3(\kappa^*)^2 + r", "r**3*kappastar**2 + r"),
        (r"Let $p \in [0, 1]$.", "p_1^n(x)", r'"p_1^n(\cdot)"(x)'),
        ("", "(f - g)(x) + (a - b)(x)", "(f(x) - g(x)) + (a - b)*x"),
        ("", r"(f \circ g)(x)", r'"(f\circ g)"(x)'),
        ("", r"\frac{\partial f}{\partial h}(a)", r'"\frac{\partial f}{\partial h}(a)"'),
        ("", r"x^2 \big|_1^a - [t^3]_0^1", "(a**2 - 1**2) - (1**3 - 0**3)"),
        ("We clip.", r"[t^3]_0^1 + 1", '"[t^3]_0^1" + 1'),
        ("", r"[2z]_0^1 + 1", '"[2z]_0^1" + 1'),
        ("", r"x \ln x \big|_0^1", r'"x\ln x|_0^1"'),
        ("", r"x + x^2 \big|_0^1", "it is unclear how far back |_0^1 reaches"),
        ("", r"\Delta x^\top A \Delta x", r'dot("\Delta x", A@"\Delta x")'),
        ("", r"\Delta f(x) y", r'"\Delta f(x)y"'),
        (r"$x, s \in \mathbb{R}^d$", r"\|x \circ s\|", "norm(hadamard(x, s))"),
        ("", r"\|f \circ g\|", r'norm("f\circ g")'),
        ("$f' : A \\to B$", "f'(x)", "fprime(x)"),
        ("", r"\Pr[B = \top]", r'P[B == "\top"]'),
        ("", "(f/g)'(x) + (a * b)(0)", r'"(f/g)^{\prime}"(x) + "(a*b)"(0)'),
        ("", "W_{(n-i)j}", '"{W_{(n-i)j}}"'),
        ("", "g_{1:t+1} + x_{(2)}", '"g_{#:#}"(1, t + 1) + "x_{(#)}"(2)'),
        ("", r"\mathbb{E}[1_A]", 'E[Indicator("event {A}" != 0)]'),
        ("", r"\langle f, 2g \rangle_H", r'"\langle\cdot\rangle_H"(f, 2*g)'),
        ("", r"(\star) + 1", r'"(\star)" + 1'),
        ("$a_i^t$, $a_j^t$, $a_i^s$", "a_i^{t+1}", "aRound[t + 1, i]"),
        ("$a_i^t$, $a_j^t$, $a_i^s$, $a_i$", "a_i^{t+1}", "a[i]**(t + 1)"),
        ("$f^t(x)$", r"x_i^t + \rho^t", "xRound[t, i] + rho**t"),
        ("$G^2 x$", "G(a + b)", "G*(a + b)"),
        ("$G^2 x$, $G(x)$", "G(a + b)", "G(a + b)"),
        (r"$\mathrm{Bern}(p)$", r"\mathrm{Bern}(p/2)", "Bern(p/2)"),
        (r"$\mathcal{E} \le 1$", r"\mathcal{E} x", "Ecal*x"),
        ("", r"\mathcal{E} x", r'"\mathcal{E}x"'),
        ("", "A_{1j} + a_{2j} + x_{i^*}", "A[1, j] + a[2*j] + x[istar]"),
        ("", r"\sum_{i=1}^n a_{i_t}", "Sum(a[i[t]], (i_count, 1, n))"),
        (
            "",
            r"\sum_{i,j \in [n], i \ne j} a_{ij}",
            "Sum(Sum(If(i != j, a[i, j], 0), (j, 1, n)), (i, 1, n))",
        ),
        ("", r"\sum_{i \in [n] \atop a_i > 0} a_i", "Sum(If(a[i] > 0, a[i], 0), (i, 1, n))"),
        ("", r"\sum_{1 \le i, j \le n} a_i b_j", "Sum(Sum(a[i]*b[j], (j, 1, n)), (i, 1, n))"),
        ("", r"\sum_{k \le i, j \le n} a_i b_j", "Sum(Sum(a[i]*b[j], (j, k, n)), (i, k, n))"),
        ("", r"\sum_{0 < s, t \le T} a_s", "Sum(Sum(a[s], (t, 0 + 1, T)), (s, 0 + 1, T))"),
        (
            "",
            r"\sum_{s \le t, j \le n} a_s b_j",
            'Sum(Sum(a[s]*b[j], (j, "first j", n)), (s, "first s", t))',
        ),
        (
            "",
            r"\sum_{k \le i, j \le n} a_k b_j",
            'Sum(Sum(a[k]*b[j], (j, "first j", n)), (k, "first k", i))',
        ),
        ("", r"\sum_{k \le i, j \le n} a_{ik} b_j", r'"\sum_{k\le i,j\le n}a_{ik}b_j"'),
        ("", r"\sum_{j \in S} x_j", 'Sum(x["S"[j_index]], (j_index, 1, "|S|"))'),
        (
            "",
            r"\sum_{a \in S} a p_a",
            'Sum("S"[a_index]*"p_#"("S"[a_index]), (a_index, 1, "|S|"))',
        ),
        (
            "",
            r"\sum_{y \in \mathbb{Z}^d} f(y)",
            r'Sum(f("\mathbb{Z}^d"[y_index]), (y_index, 1, oo))',
        ),
        (
            "",
            r"\min_{x \in S} \|x - x_0\|",
            'Inf(norm("S"[x_index] - x[0]), (x_index, 1, "|S|"))',
        ),
        ("", r"\min_{x \in S} x_1", 'Inf("#1_#2"("S"[x_index], 1), (x_index, 1, "|S|"))'),
        ("", matrix("a & b") + matrix("c", "d"), "a*c + b*d"),
        ("", r"\det" + matrix("a & b", "c & d"), "a*d - b*c"),
        ("", r"\det" + matrix("A & B", "C & D"), '"\\det' + matrix("A&B", "C&D") + '"'),
    ],
)
def test_reading(tmp_path, before, term, means):
    assert reading(tmp_path, term, before) == means


def test_a_column_of_two_counts_may_be_a_binomial_coefficient(tmp_path):
    path = written(tmp_path, "2" + matrix("n", "k") + "=" + matrix("2n", "2k"))
    assert not sb.check_draft(path, jobs=1).steps[0].status.holds


def test_a_letter_of_a_pair_that_stands_outside_is_fixed(tmp_path):
    assert "w(u, " in reading(tmp_path, r"d_u - \sum_{(u,v) \in E} w(u,v)")


def test_only_the_rows_change_under_a_supremum_over_a_matrix(tmp_path):
    found = reading(tmp_path, r"\sup_{U : \|u_j\| \le B} \sum_{j=1}^m \langle u_j, x\rangle")
    assert "j], x)" in found


def test_masses_that_may_add_up_to_one_make_no_finding(tmp_path):
    path = written(tmp_path, r"1 - w_k + \sum_{i \in [n], i \ne k} w_i = 2 (1 - w_k)")
    assert "the w_i may add up to 1" in find_steps(path)[0][-1].hedges


def test_markdown_has_the_usual_macros_unless_it_defines_them(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text("$$ \\E[X] \\le 1 $$\n\n$$ \\newcommand{\\E}{c} \\E \\le 1 $$\n")
    assert [str(step.readings[0]) for step in find_steps(path)[0]] == ["E[X] <= 1", "c <= 1"]


def test_a_derivation_before_an_arrow_is_checked(tmp_path):
    path = tmp_path / "draft.tex"
    path.write_text(r"\begin{align} a &\le b \\ &\le c \\ \implies a &\le d \end{align}")
    assert [step.passed_over for step in find_steps(path)[0]] == ["", "", ""]


BLOCKS = matrix("K & 0", "0 & I") + matrix("L & C", "0 & D") + "=" + matrix("@ & KC", "0 & D")


@pytest.mark.parametrize(
    ("before", "formula", "true", "false"),
    [
        ("", BLOCKS, "KL", "LK"),
        (r"Let $w_{ij} \ge 0$ for all $i, j$.", r"\sum_{(i,j) \in E} @_{ij} \ge 0", "w", "v"),
        ("", r"\sum_{(u,v) \in E} (x_u + x_@) = 2 \sum_{(u,v) \in E} x_u", "u", "v"),
        ("", r"\sum_{@ \in A} p_@^2 + \sum_{@ \in A} @^2 \ge \sum_{@ \in A} @", "k", "a"),
    ],
)
def test_it_is_proved_only_if_true(tmp_path, before, formula, true, false):
    def holds(part):
        path = written(tmp_path, formula.replace("@", part), before)
        return sb.check_draft(path, jobs=1).steps[0].status == "proved"

    assert holds(true)
    assert not holds(false)
