"""A hypothesis reaches a step in whatever shape it has the letter, or it holds a finding back."""

import pytest

import symbounds as sb

SQUARES = r"f(u)^2 + f(v)^2 \le (f(u) + f(v))^2"
PYTHAGORAS = r"\|u_1 + u_2\|^2 = \|u_1\|^2 + \|u_2\|^2"
SORTED = r"Let $a_1 \ge \dots \ge a_n > 0$."


@pytest.fixture
def step(tmp_path):
    def step(text, formula):
        (tmp_path / "draft.tex").write_text(rf"{text} Then \[ {formula} \]", encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1).steps[-1]

    return step


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (r"Suppose $f \ge 0$.", SQUARES),
        (r"Suppose $\|f\|_\infty \le 1$.", r"f(u)^2 \le |f(u)|"),
        (r"Suppose $\sup_x |f(x)| \le 1$.", r"f(u)^2 \le |f(u)|"),
        (r"Suppose $x_n = 0$ for all $n$.", r"\sum_{i=1}^n x_i = 0"),
        (r"Let $a_1 = \dots = a_n$.", r"\sum_{i=1}^n a_i = n a_1"),
        (
            "% symbounds assume: $a_1 \\ge \\dots \\ge a_n$, $n \\ge 1$\n",
            r"n a_n \le \sum_{i=1}^n a_i",
        ),
        (r"Suppose $f \le g$.", r"f(u) + 2g(u) \le 3g(u)"),
        (r"Let $K = [0, 1]$ and $x \in K$.", r"x^2 \le x"),
        (r"Let $S = \{i : a_i \ge 0\}$ and $j \in S$.", r"|a_j| = a_j"),
        (r"Let $F = \{f : |f| \le 1\}$ and $f \in F$.", r"f(u)^2 \le |f(u)|"),
        (SORTED, r"\sum_{i=1}^n a_i^2 \le a_1 \sum_{i=1}^n a_i"),
        (SORTED, r"\sum_{i=1}^{n-1} |a_i - a_{i+1}| = \sum_{i=1}^{n-1} (a_i - a_{i+1})"),
    ],
)
def test_it_is_put_at_the_terms_of_the_step(step, text, formula):
    assert step(text, formula).status.holds
    assert not step("", formula).status.holds


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (SORTED, r"\sum_{i=1}^{n+1} a_i \ge 0"),
        (SORTED, r"\sum_{i=1}^n a_i^2 \le a_n \sum_{i=1}^n a_i"),
        (r"Let $a_1 \ge \dots \ge a_n$ and $a_1 > 0$.", r"a_n > 0"),
        (r"Let $0 < a_1 \ge \dots \ge a_n$.", r"\sum_{i=1}^n a_i \ge 0"),
        (r"Let $h > 0$ be a length, and $h(\cdot)$ a function.", r"2h(u) > 0"),
        (r"Suppose $L > 0$, and let $L(\cdot)$ be the loss.", r"2L(u) > 0"),
        (r"Suppose $\sup_{x \in K} f(x) \le 1$.", r"2f(u) \le 2"),
        (r"Suppose $\sup_x f(x) \ge 1$.", r"2f(u) \ge 2"),
        (r"Let $K = [0, 1]$ and $x \notin K$.", r"x^2 \le x"),
        (r"Let $K \supset [0, 1]$ and $x \in K$.", r"x^2 \le x"),
        (r"Let $S = \{i : a_i \ge a_j\}$ and $k \in S$.", r"a_k \le a_j"),
        (r"Suppose $x_n = 0$.", r"\sum_{i=1}^n x_i = 0"),
        (r"Let $w$ be a vector.", r"|w \cdot x| = |w| |x|"),
        (r"Let $n \ge 3$ and $a_1 \ge a_3 \ge \dots \ge a_{2n-1}$.", r"a_1 \ge a_2"),
        (r"Suppose $\sup_n f(n) \le 1$.", r"f(1/2) \le 1"),
        ("", r"\max_{x \in \mathcal{X}} x y \le 1"),
        (r"Suppose $f \ne 0$.", r"f(u)^2 > 0"),
    ],
)
def test_it_reaches_no_further(step, text, formula):
    assert not step(text, formula).status.holds


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (r"Let $f(x) = \|x\|^2$.", "x_t"),
        (r"Suppose $f(x) \ge 0$ for all $x$.", "x_t"),
        (r"Let $x_{t+1} = x_t - g_t$.", "x"),
    ],
)
def test_an_argument_or_an_iterate_is_no_condition_on_a_vector(step, text, first):
    assert step(text, rf"\|{first} + y\|^2 \le \|{first}\|^2 + \|y\|^2").slip


@pytest.mark.parametrize(
    ("brought_in", "supposed", "formula"),
    [
        ("", r"$w \ge 0$", r"\sum_{i=1}^n w_i^2 \le (\sum_{i=1}^n w_i)^2"),
        ("Let $A$ be a matrix.", "$A_{ij} = A_{ji}$ for all $i, j$", r"x^\top A y = y^\top A x"),
        ("", r"$x(i) y(i) \ge 0$ for all $i$", r"\|x\|^2 + \|y\|^2 \le \|x + y\|^2"),
        ("", r"$|a_1| \ge \dots \ge |a_n|$", r"n a_n^2 \le \sum_{i=1}^n a_i^2"),
        ("", r"$f(x) \ge 0$ for all $x \in K$", SQUARES),
        ("", r"$\inf_{x \in K} f(x) \ge 0$", SQUARES),
        ("", r"$a_{t+1}^2 = a_t^2$ for all $t$", r"a_s^2 + a_k^2 = 2a_s^2"),
        ("", r"$\langle u_i, u_j\rangle = 0$ whenever $i \ne j$", PYTHAGORAS),
        ("", r"$X \overset{d}{=} -X$", r"\mathbb{E}[(X + 1)^2] = \mathbb{E}[(X - 1)^2]"),
        (r"Let $H \subseteq \{0,1\}^X$.", r"$h, g \in H$", r"|h(u) - g(u)| = (h(u) - g(u))^2"),
    ],
)
def test_a_witness_that_is_not_held_to_it_makes_no_finding(step, brought_in, supposed, formula):
    found = step(f"{brought_in} Suppose {supposed}.", formula)
    assert not found.slip and "That may be no error" in found.reason
    assert "That may be no error" not in step(brought_in, formula).reason
