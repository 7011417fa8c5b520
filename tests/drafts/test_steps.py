"""Each case is the body of a draft, and the statuses of its steps in order."""

from pathlib import Path

import pytest
import sympy

import symbounds as sb

EXAMPLE = Path(__file__).parents[2] / "docs" / "example-draft.tex"
REAL = "% symbounds real: $x$, $y$\n"
AVERAGES = "% symbounds random: $X$\n% symbounds assume: $X \\ge 0$, $t > 0$\n"
ENTRIES = "% symbounds assume: $a_i \\ge 0$, $a_i \\le b_i$\n% symbounds integer: $n$\n"


@pytest.fixture
def check(tmp_path):
    def check(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1)

    return check


def statuses(report):
    return " ".join(step.status if step.is_read else "unread" for step in report.steps)


LAYOUTS = [
    r"\begin{align*} (x+y)^2 &= x^2 + 2xy \\ &\quad + y^2 \\[2pt] &\le 2x^2 + 2y^2. \end{align*}",
    r"\begin{eqnarray} (x+y)^2 &=& x^2+2xy \\ && +y^2 \\ &\le& 2x^2+2y^2 \end{eqnarray}",
    r"\begin{multline} (x+y)^2 \\ = x^2 + \\ 2xy + y^2 \le 2(x^2+y^2) \end{multline}",
    r"\begin{gather} x \le |x| \\ y \le |y| \end{gather}",
    r"\begin{align} x &\le |x| & -y &\le |y| \end{align}",
    r"\begin{alignat}{2} x &\le |x| \\ -y &\le |y| \end{alignat}",
    r"\[ \begin{split} x &\le \Big( x \\ &+ 1 \Big) \intertext{so} &< x+2 \end{split} \]",
    r"$$ x \le |x|, \qquad y \le |y| \eqno(3) $$",
    r"\[ x \le x + 1 \] and, in turn, \[ \le x + 2 \]",
    r"\[ x \le x - 1 \]\[ + 1 \le x + 2 \]",
    r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be x \le x+1 \le x+2 \ee",
    r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{x &\le x+1 \\ &\le x+2}",
    r"\newenvironment{eq}{\[\begin{aligned}}{\end{aligned}\]} \begin{eq}x&<x+1\\&<x+2\end{eq}",
    r"\iffalse \[1<0\] \ifx ab \fi \[1<0\] \else \[0<1\] \fi $x<0$ \[0<2\] % \[1<0\]",
    r"\[0<1\] \begin{comment}\[1<0\]\end{comment} \verb|$$| \[0<2\] \end{document} \[1<0\]",
]


@pytest.mark.parametrize("body", LAYOUTS)
def test_layouts(check, body):
    assert statuses(check(REAL + body)) == "proved proved"


CASES = [
    (REAL + r"\[ x^2 \ge x \]", "refuted"),
    (REAL + r"\[ x/x \ge 1 \]", "undefined"),
    (r"\[ x^2 \ge x \]", "unknown"),
    (REAL + r"\[ x^2 \ge xz \]", "unknown"),
    ("% symbounds assume: $z > 1$, $z < 0$\n\\[ x \\le 1 \\]", "vacuous"),
    ("% symbounds assume: $n \\in \\mathbb{N}$\n\\[ n^2 \\ge n \\]", "proved"),
    ("% symbounds assume: $p \\in (0,1]$, $x, y > 0$\n\\[ px \\le x + y \\]", "proved"),
    # conditions, hypotheses and definitions are no claims
    (REAL + r"\[ x^2 \ge x \quad \text{for all } x \ge 1 \]", "proved"),
    (REAL + r"\[ \log x \le x - 1, \quad x > 0 \]", "proved"),
    (REAL + r"\[ \forall x > 0,\ \log x \le x - 1 \]", "proved"),
    (REAL + r"\[ x^2 \ge x \quad \text{(since $x \ge 1$)} \]", "unknown"),
    (REAL + r"\[ x^2 \ge x + 9 \quad \text{(since $x \ge 1$)} \]", "refuted"),
    (REAL + r"\[ x^2 \ge x \quad \text{for large } x \]", "unknown"),
    (REAL + r"\[ xy > 0 \text{ if } x > 0 \text{ or } y > 0 \]", "unknown"),
    (REAL + r"\[ x > 0 \land y > 0 \implies xy > 0 \]", "proved"),
    (REAL + r"\[ x > 1 \iff x^2 > 1 \]", "refuted"),
    (REAL + r"Suppose that \[ x \ge y. \] Then \[ 2x \ge 2y. \]", "proved"),
    (REAL + r"Suppose that $x > 0$. Then \[ x^2 \ge x. \]", "refuted"),
    (REAL + r"With probability $1/2$, \[ x^2 \le 1. \]", "unknown"),
    (REAL + r"\begin{assumption} \[ x \le 1 \] \end{assumption}", ""),
    (REAL + r"\[ y = 2x \]", "unknown"),
    (REAL + r"Let \[ y = 2x. \] Then \[ y^2 = 4x^2 = 2xy + 1. \]", "proved refuted"),
    (REAL + r"\[ y := 2x \] \section{Next} \[ y^2 = 4x^2 \]", "conditional"),
    (r"\[ c := 2i \] \[ \sum_{i=1}^n c = nc \]", "unread"),
    (REAL + r"\[ x \le y \] where \[ y = x + 1 \]", "proved"),
    (REAL + r"\section{Assume nothing} \[ x^2 \ge x \]", "refuted"),
    (REAL + r"\[ \text{Case 1: } x^2 \ge x \; (\text{AM-GM}) \quad \square \]", "refuted"),
    (REAL + r"\[ \left\{ \begin{array}{l} x \le 1 \\ y \le 2 \end{array} \right. \]", ""),
    # letters that may be random, functions or matrices
    (r"\[ \mathbb{E}[X^2] = (\mathbb{E}X)^2 \]", "unknown"),
    ("% symbounds assume: $X \\ge 0$\n\\[ \\mathbb{E}[X^2] \\le \\mathbb{E}[X]^2 \\]", "unknown"),
    (AVERAGES + r"\[ \mathbb{E}[aX] = a\mathbb{E}[X] \]", "unknown"),
    (AVERAGES + r"\[ \mathbb{E}[f(X)] = f(X) \]", "unknown"),
    (AVERAGES + r"\[ \mathbb{E}_S[X] = \mathbb{E}_T[X] \]", "unknown"),
    (AVERAGES + r"\[ \mathbb{E}[\mathbb{E}[X \mid A]] = \mathbb{E}[X] \]", "unknown"),
    (AVERAGES + r"\[ \Pr(X \ge t) \le \mathbb{E}[X]/t \le \mathbb{E}[X]/9 \]", "proved refuted"),
    (r"\[ \mathbb{E}\left[\sum_{i=1}^n X_i\right] = \sum_{i=1}^n \mathbb{E}X_i \]", "proved"),
    (r"\[ \sum_{i=1}^n f(i) = n f(i) \]", "unknown"),
    (r"\[ \sum_{i=1}^n \|x_i\| = n \|x_i\| \]", "unknown"),
    (REAL + r"\[ f(x+y) = fx + fy \]", "unknown"),
    (r"\[ \mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A} \]", "unknown"),
    (r"Take $A, C$, $A^\top$ and $B^\top$. \[ AB = BA \]", "unknown"),
    (REAL + r"\[ \sec x \le 1 \]", "unknown"),
    (r"\[ \|w\| + \binom 52 \ge \binom{5}{2} \]", "proved"),
    (REAL + r"\[ \sqrt[3]{x} \le |x| + 1 \]", "unknown"),
    # what is assumed of a_i holds for each index
    (ENTRIES + r"\[ b_1 + a_2 \ge 0 \ge a_1 - a_2 \]", "proved refuted"),
    (ENTRIES + r"\[ \sum_{i=1}^n a_i \ge 0 \]", "proved"),
    (ENTRIES + r"\[ a_{n+1} \le b_i \]", "refuted"),
    (AVERAGES + "% symbounds assume: independent(Z)\n% symbounds random: $Z$\n"
     r"\[ \mathbb{E}[Z_1 Z_2] = \mathbb{E}[Z_1] \mathbb{E}[Z_2] \]", "proved"),
    # each reading is checked
    (REAL + r"\[ x^2/2y^2 \ge -1 \text{ if } y > 0 \]", "proved"),
    ("% symbounds assume: $n \\ge 1$\n\\[ 1/2n \\le 1 \\]", "unknown"),
    ("% symbounds assume: $n \\ge 1$\n\\[ 1/2n \\le 0 \\]", "refuted"),
    # the rest of a file is still checked
    (r"\[x < \foo\] \[x < \frac{1}{ \] \[(x < y\] \[0 < 1\]", "unread unread unread proved"),
    (r"\[ x \le O(n) \le x \approx y \] \[ 0 < 1 \]", "unknown unknown unread proved"),
    (r"\[ 0 < 1 \begin{equation} 0 < 2 \end{equation}", "unread proved"),
    (REAL + r"\[ x \le x - 1 \quad \text{plus error} + 2 \]", "unread"),
    (REAL + r"\begin{align} x &\le |x| \\ \text{the cost} &\le x-1 \end{align}", "proved unread"),
]  # fmt: skip


@pytest.mark.parametrize(("body", "wanted"), CASES)
def test_statuses(check, body, wanted):
    assert statuses(check(body)) == wanted


def test_a_theorem_reaches_into_its_proof_and_no_further(check):
    report = check(
        REAL
        + r"""\newtheorem{bound}{Proposition}
        \begin{bound}\label{first}
        % symbounds assume: $x \ge 1$
        \[ x^2 \ge x \] \end{bound}
        \begin{remark} \[ x^2 \ge x \] \end{remark}
        \begin{proof} \[ x^2 \ge x \] \end{proof}
        \[ x^2 \ge x \]
        \begin{lemma} \end{lemma} \begin{proof} \[ x^2 \ge x \] \end{proof}
        \begin{proof}[Proof of \ref{first}] \[ x^2 \ge x \] \end{proof}"""
    )
    assert statuses(report) == "proved refuted proved refuted refuted proved"


def test_cite_and_skip_apply_to_their_line_or_the_next_display(check):
    report = check(
        r"""\begin{align}
        1 &< 0 \\ % symbounds cite: a lemma
          &< -1 \\ % symbounds skip
          &< -2
        \end{align}
        % symbounds skip
        \[ 3 < 2 < 1 \]
        \[ 5 < 4 \] % symbounds cite: another
        \[ 7 < 6 \]"""
    )
    found = [(step.line, step.status) for step in report.steps]
    assert found == [(2, "cited"), (4, "refuted"), (8, "cited"), (9, "refuted")]
    assert [relation.line for relation in report.passed_over] == [3, 7, 7]


@pytest.mark.parametrize(
    "comment",
    ["asume: $x > 0$", "assume:", "assume: $x > 0", "assume: $1/2n > 0$", "real: $x + y$"],
)
def test_a_comment_that_cannot_be_used_is_an_error_at_its_line(check, comment):
    with pytest.raises(sb.InputError, match=r"draft\.tex:2: "):
        check(f"\n% symbounds {comment}\n")


def test_the_advice_for_an_undeclared_step_settles_it(check):
    display = r"\[ \sqrt{\hat a + b_1} \le \sqrt{\hat a} + \sqrt{b_1} \]"
    [step] = check(display).steps
    assert step.status == "unknown"
    assert step.slip is None
    assert min(step.witness.values()) < 0
    real, assume = (
        f"% symbounds{part.split(chr(39))[0]}\n" for part in step.reason.split("% symbounds")[1:]
    )
    assert statuses(check(real + display)) == "undefined"
    assert statuses(check(assume + display)) == "proved"


def test_an_opaque_term_is_named(check):
    [step] = check(REAL + r"\[ \Pi(x; y) \le x \]").steps
    assert r"\Pi(\cdot;\cdot)" in step.reason
    assert step.witness is None


def test_a_witness_meets_the_assumptions_on_other_symbols_too(check):
    [step] = check("% symbounds assume: $x > 0$, $z > 5$\n\\[ x^2 \\ge x \\]").steps
    assert 0 < step.witness["x"] < 1
    assert step.witness["z"] > sympy.Integer(5)


@pytest.mark.parametrize(
    ("display", "kind"),
    [
        (r"(a-b)^2 = a^2 + 2ab + b^2", "a sign"),
        (r"ab \le \frac{a^2+b^2}{4}", "a factor 2"),
        (r"\log(n^3 m^3) = 3\log n + \log m", "a bracket"),
        (r"\log(1+x) \ge x", "the direction"),
        (r"x/2 \le x", None),
        (r"n \ge 8/\epsilon^2", None),
        (r"L(f) \le \hat L(f) + 1", None),
    ],
)
def test_likely_slips_in_a_draft_without_comments(check, display, kind):
    [step] = check(rf"\[ {display} \]").steps
    assert step.status == "unknown"
    assert (step.slip and step.slip.partition(":")[0]) == kind


def test_the_example_has_its_slips_found_at_their_lines():
    lines = EXAMPLE.read_text().splitlines()
    planted = {"&= e^{-t^2/c^2}": "a factor 2", r"\left(4d \log": "a bracket", "= e^{pn}": "a sign"}
    wanted = [
        (k, kind)
        for k, line in enumerate(lines, 1)
        for text, kind in planted.items()
        if text in line
    ]
    report = sb.check_draft(EXAMPLE, timeout=30, jobs=1)
    assert [(s.line, s.slip.partition(":")[0]) for s in report.steps if s.slip] == wanted
    assert repr(report) == "13 steps: 5 proved, 1 cited, 1 refuted, 6 open, 0 unread"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Choosing $x = 2y$ gives \[ x + y = 3y \]", "proved"),
        (r"Choosing $x = 2y$ gives \[ x + y = 4y \]", "refuted"),
        (r"Let $y = 1$ and $x = 2y$, so that \[ x + y = 3 \]", "proved"),
        (r"Taking $x = 1$, \[ x^2 = x \] and in general \[ x^2 = x \]", "proved refuted"),
        (r"We set $x = 1$ above. In general \[ x^2 = x \]", "refuted"),
        (r"Take $x = 1$ or $x = 2$ to get \[ x^2 = x \]", "refuted"),
        (r"Taking the limit at $x = 1$ we have \[ x^2 = x \]", "unknown"),
        (r"Choosing $x = \mystery$ gives \[ x^2 = x \]", "unknown"),
        (r"\[ x := 2 \] Taking $x = 1$, \[ x^2 = x \] Next, \[ 2x = 2 \]", "proved unknown"),
    ],
)
def test_a_value_chosen_in_the_sentence_holds_for_its_display_alone(check, text, expected):
    assert statuses(check(REAL + text)) == expected
