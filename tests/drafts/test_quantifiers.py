"""A fact proves a step only at the values, in the case and under the law that it was said for."""

import pytest

import symbounds as sb

MACROS = r"\newcommand{\E}{\mathbb{E}} \newcommand{\R}{\mathbb{R}} "
ABOVE_ONE, CUBE = r"Let $x \ge 1$. \[ x^2 \ge x. \]", r"\[ x^3 \ge x. \]"
BOUND, DRAWN = r"\[ g(a) \le b. \]", r"\[ 2g(a) \le 2b + 1. \]"
MIDPOINT = r"\[ f((x+y)/2) \le (f(x)+f(y))/2. \]"


def after_lemma(statement, then):
    return rf"\begin{{lemma}} {statement} \end{{lemma}} \begin{{proof}} Easy. \end{{proof}} {then}"


def in_proof(statement, proof):
    return rf"\begin{{theorem}} {statement} \end{{theorem}} \begin{{proof}} {proof} \end{{proof}}"


# Each text, with the words that make its last step true, and those that make it false.
TWINS = [
    (rf"{ABOVE_ONE} Also, \[ x^3 \ge x \quad \forall x ?. \]", "< 9", "> 0"),
    (rf"{ABOVE_ONE} Also, \[ x^3 \ge x \quad \forall x ?. \]", r"\ne 2", r"\in \R"),
    (rf"{ABOVE_ONE} Also, \[ x^3 \ge x \] for $x ?$.", "< 9", "> 0"),
    (in_proof(rf"Let $x \ge 1$. Then {BOUND}", rf"For all $x ?$ we have {CUBE}"), "< 9", "> 0"),
    (in_proof(rf"For any $x > 0$? for $x \ge 1$, we have {BOUND}", f"We have {CUBE}"),
     " and", ", and in particular"),
    (rf"Let $f$ be convex. \subsection{{The ? case}} We have {MIDPOINT}", "first", "nonconvex"),
    (rf"Suppose $c > 1$. Then {BOUND} ? {DRAWN}", "Hence", r"Now suppose $c \le 1$. Then"),
    (after_lemma(rf"? {BOUND}", f"Hence {DRAWN}"), "We have", "If $c > 1$, then"),
    (after_lemma(r"For ? $c > 0$, \[ p(c) \le 1. \]", r"Hence \[ p(3) \le 2. \]"), "all", "some"),
    (after_lemma(r"Let $x$ be ?. Then \[ p(x) \le 1. \]", r"Hence \[ p(a) \le 2. \]"),
     "a real number", "the output of the algorithm"),
    (r"We have \[ f(y) \le f(x). \] Hence \[ f(x) ? f(y) - 0. \]", r"\ge", "="),
    (r"We have \[ \E_P[X] \le 1. \] Hence \[ \E_?[X] \le 2. \]", "P", "Q"),
    (r"Let $\lambda = ?$. Then \[ \E[\lambda X] = \lambda \E[X]. \]", r"\E[X]", "1/X"),
    (r"Let $t$ be ?. Then \[ \E[t X] = t \E[X]. \]", "positive", "drawn uniformly from $[n]$"),
    (r"We have \[ a = c + ? \] and \[ b = c + ?. \] Hence \[ a - b = 0. \]", "d", r"\text{const}"),
    (r"Let $y = ?^2$. Then \[ \max_x (y - x) \ge \max_x (-x) + y. \]", "z", "x"),
    (rf"? We have \[ g(a) \le \sqrt{{x-1}}. \] Hence {CUBE}", "", "Let $x > 0$."),
    (rf"Let $y_1 = \sqrt{{x-1}}$. ? We have {CUBE}", "", r"\section{Next}"),
    (r"We have \[ ? \le |x - y|. \] Hence \[ f(x) \le f(y) + |x - y| + 1. \]",
     "|f(y) - f(x)|", "f(y) - f(x)"),
    (r"In ? round, \[ m_{t+1} = m_t + 1. \] Hence \[ m_{T+1} = m_1 + T. \]", "each", "a mistake"),
    (r"For $t = 1$?, we have \[ t^2 \le 2. \]", "", " to $T$"),
    (after_lemma(r"Descent has \[ R_T \le 1. \]", r"? We have \[ R_T \le 2. \]"),
     "", r"\section{A}"),
    (r"We ? the sequence $a_t = 2t$. Then \[ a_3 = 6. \]", "use", "rule out"),
    (rf"{ABOVE_ONE} We estimate the cube?. We have {CUBE}", "", " on the unit interval"),
]  # fmt: skip


def last_step(folder, text):
    (folder / "draft.tex").write_text(MACROS + text, encoding="utf-8")
    return sb.check_draft(folder / "draft.tex", timeout=30, jobs=1).steps[-1]


@pytest.mark.parametrize(("text", "true", "false"), TWINS)
def test_only_the_true_twin_holds(tmp_path, text, true, false):
    assert last_step(tmp_path, text.replace("?", true)).status in ("proved", "conditional")
    assert last_step(tmp_path, text.replace("?", false)).status == "unknown"


def test_a_link_does_not_hold_for_each_point_with_one_weight(tmp_path):
    text = r"""\begin{proof} We show that $p(x) \le 1$ for any $x \in [0,1]$. We can write any
    $x \in [0,1]$ as a convex combination, i.e., $x = 1 - \lambda$ for some $\lambda \in [0,1]$.
    Then \[ p(x) = p(1-\lambda) \ge \lambda p(0) + (1-\lambda) p(1). \] \end{proof}"""
    assert last_step(tmp_path, text).status == "unknown"


# The first words leave room for a condition that we have not read, and the second leave none.
EXCUSED = [
    (r"Let $u \ge 1/2$?. Then \[ (1-u)(1-u/3) \le (1-u)(1-1/6). \]", "", r" and $u \le 2$"),
    (r"? \[ \|x\|^2 + \|z\|^2 - x^\top z \le \|x\|^2 + 1 - x^\top z. \]",
     "We have", r"For all $x, z \in \R^d$,"),
    (r"Let $x, s \in \R^d$. ? \[ 0 \le \langle x, s \rangle. \]", "For feasible $(x, s)$,", "Then"),
    (r"? Let $X$ be a random variable. Then \[ \E[X^2] \le 1 + \E[X]^2. \]", "Assume $b = 1$.", ""),
]  # fmt: skip


@pytest.mark.parametrize(("text", "open_ended", "complete"), EXCUSED)
def test_a_finding_needs_a_complete_context(tmp_path, text, open_ended, complete):
    assert last_step(tmp_path, text.replace("?", complete)).slip
    assert not last_step(tmp_path, text.replace("?", open_ended)).slip
