"""A letter is no fixed real where the text makes it of chance, of an index or of matrices.

Each text has one gap. With the first filling the step holds, and with the second it must not.
"""

from dataclasses import replace

import pytest

from symbounds.drafts.context.formulas import FactReader
from symbounds.drafts.context.premises import Asking
from symbounds.drafts.judging.judge import judge
from symbounds.drafts.reading.steps import find_steps

MACROS = r"\newcommand{\E}{\mathbb{E}} \newcommand{\R}{\mathbb{R}} "
PULLED_OUT = r"Then \[ \E[cX] = c\E[X]. \]"
SUMMED_UP = r"Then \[ \E[\sum_{t=1}^T X_t] = \sum_{t=1}^T \E[X_t]. \]"
COMMUTED = r"Then \[ AB = BA. \]"
ALL_ROUNDS = r"\[ \sum_{t=1}^T a_t \le T. \]"


def question(folder, text):
    (folder / "draft.tex").write_text(MACROS + text, encoding="utf-8")
    steps, findings, _ = find_steps(folder / "draft.tex")
    return Asking(steps[-1], FactReader(findings), set()).question()


def holds(folder, text):
    return judge(replace(question(folder, text), seeks_proof=True), 10).status.holds


CHANCE = [
    (rf"Let $c = b^2$, where $b = ?$. {PULLED_OUT}", "n + 1", "Y + 1"),
    (rf"Let $c = \E[Y ?]$. {PULLED_OUT}", "", r"\mid Z"),
    (rf"Let $c^2 = ?$. {PULLED_OUT}", r"\E Y^2", r"\hat\sigma"),
    (rf"Let $c$ be the ?. {PULLED_OUT}", "mean of $X$", "median of the sample"),
    (rf"Choose $c$ so that $c \ge ?$. {PULLED_OUT}", "B^2", "X^2"),
    (rf"Let $(x, y) \sim D$ and $c = ?^2$. {PULLED_OUT}", "b", "y"),
    (rf"Denote by $T$ the number of rounds?. {SUMMED_UP}", "", " in which we err"),
    (rf"Let $T = ?$. {SUMMED_UP}", "n", r"\min\{t : S_t \ge 1\}"),
    (rf"Let $T = \sum_{{s=1}}^n ?$. {SUMMED_UP}", "1", r"\mathbf{1}\{A_s = a\}"),
    (rf"We stop at a ? time $T$. {SUMMED_UP}", "given", "random"),
    (r"Assume $\E[X_i] = 0$. Let $j = ?$. Then \[ \E[X_j] = 0. \]", "n", r"\arg\max_i X_i"),
    (r"Assume $\E[X_a] = \mu_a$ for all $a$. Then \[ \E[X_{?}] = \mu_{?}. \]", "k", "A_t"),
    (r"Suppose that $X \le ?$. Then \[ \E[X] \le ?. \]", "B", "Y"),
    (r"Let $F(t) = \Pr(X \le t)$. Then \[ F(?) = \Pr(X \le ?). \]", "s", "X"),
    (r"Let $L(h) = \E[\ell(h, Z)]$. Then \[ \E[L(?)] = L(?). \]", "h^*", r"\hat h"),
    (r"Let $X \sim N(?, 1)$. Then \[ \mathrm{Var}(X) = 1. \]", "m", "Y"),
    (r"Let $\E[X] = 0$. Conditionally on $? > 0$, \[ 2\E[X] = 0. \]", "b", "X"),
]  # fmt: skip
INDICES = [
    (rf"Assume $a_t \le 1$ for all $t \ge ?$. Fix $t \ge ?$. Then {ALL_ROUNDS}", "1", "2"),
    (rf"Fix $t \ge ?$. We have \[ a_t \le 1. \] Summing, {ALL_ROUNDS}", "1", "2"),
    (rf"Suppose that $?$ is even. Then \[ a_t \le 1. \] Hence {ALL_ROUNDS}", "d", "t"),
    (rf"Take a round $t$ ?. Then \[ a_t \le 1. \] Hence {ALL_ROUNDS}", "", "with $y_t < 0$"),
    (rf"Assume ? that $a_k \le 1$. Then {ALL_ROUNDS}", "", "inductively"),
    (rf"Suppose ? that $a_k \le 1$. Then {ALL_ROUNDS}", "", "for contradiction"),
    (r"If $a_t \ge 1$, then \[ \sum_{s=1}^? a_s \ge ?. \]", "T", "t"),
    (
        r"? there is a constant $C$ such that $a_i \le C$. Then \[ \sum_{i=1}^n a_i \le nC. \]",
        "Here", "For each $i$",
    ),
    (r"Let $d$ be the degree of ?. Then \[ \sum_i d x_i = d \sum_i x_i. \]", "$v$", "$i$"),
    (r"Let $V(s) = r(s) + V(?)$. Then \[ V(u) - V(s) = r(u) - r(s). \]", "0", "s'"),
    (r"Suppose $?^2 + y^2 = 1$. Then \[ \frac{d}{dx} (xy) = y. \]", "z", "x"),
]  # fmt: skip
SORTS = [
    (rf"Let $A = ?$ and $B = 2A$. {COMMUTED}", r"u^\top u", r"uu^\top"),
    (rf"Let $A = ?$ and $B = 2A$. {COMMUTED}", r"\|\nabla^2 f(x)\|", r"\nabla^2 f(x)"),
    (rf"Let $A, B \in ?$. {COMMUTED}", r"\R", "O(d)"),
    (r"Let $x \in \R^d$, $a = ?$ and $b = 2a$. Then \[ |a \cdot b| = |a| |b|. \]", r"\|x\|", "-x"),
    (r"Let $z \in \mathbb{C}$ and $w = ?$. Then \[ w^2 \ge 0. \]", "|z|", "z + 1"),
    (r"Let $z = a + ?b$. Then \[ z^2 \ge 0. \]", "c", "i"),
]
STALE = [
    (r"Let $x = 1$. Next set $(?, y) = (0, 0)$. Then \[ 2x = 2. \]", "z", "x"),
    (r"Let $x = 1$. Define \[ (?, y) := (0, 0). \] Then \[ 2x = 2. \]", "z", "x"),
    (r"Let $p \in \Delta_d$. Let $? = q - r$. Then \[ p_i \ge 0. \]", "u", "p"),
    (r"Let $f$ be convex. Let $?(x) = -x^2$. Then \[ 2f(0) \le f(1) + f(-1). \]", "g", "f"),
    (r"Suppose $x \ge 1$. Now suppose ? $y \ge 1$. Then \[ x^3 \ge 1. \]", "also", ""),
    (r"Suppose that $?\theta$ is positive. Then \[ \theta^3 > 0. \]", "", "X$ with parameter $"),
    (
        r"\begin{lemma} Let $\eta = 1/L$. Then \[ f(x_1) \le f(x_0) - c. \label{a} \] \end{lemma}"
        r" Let $\eta = ?/L$. By \eqref{a}, \[ f(x_1) - f(x_0) \le -c. \]", "1", "3",
    ),
    (
        r"Let $x \ge 1$. We have \[ x^2 \ge x. \label{a} \] \section{Next} Let $x ?$."
        r" By \eqref{a}, \[ x^3 \ge x^2. \]", r"\ge 1", "> 0",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("text", "fixed", "varying"), [*CHANCE, *INDICES, *SORTS, *STALE])
def test_a_proof_takes_for_fixed_only_what_is(tmp_path, text, fixed, varying):
    assert holds(tmp_path, text.replace("?", fixed))
    assert not holds(tmp_path, text.replace("?", varying))


def test_a_guess_that_a_limit_is_random_makes_no_finding(tmp_path):
    outcome = judge(question(tmp_path, rf"Let $T$ be the deadline. {SUMMED_UP}"), 10)
    assert not (outcome.slip or outcome.status.holds)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"Denote \[ (a_t, -b_t) = v^\top A^t. \] Then \[ a_t^2 \ge b_t^2. \]", "(a_t,-b_t)"),
        (r"Here $|x_s - c|$ is decreasing. So \[ |x_s - c| \le |x_1 - c|. \]", "is decreasing"),
    ],
)
def test_a_condition_with_no_formula_is_a_doubt(tmp_path, text, said):
    assert any(said in doubt for doubt in question(tmp_path, text).doubts)


@pytest.mark.parametrize(
    ("text", "premise"),
    [
        (
            r"Assume $T_{ab} = T_{ba}$ for all $a, b$. Then \[ \sum_a \sum_b T_{ab} c_a = 0. \]",
            "T[a, b] == T[b, a]",
        ),
        (
            r"Suppose that $X$ with finite mean $\mu$ is nonnegative. Then \[ \E[X] \le \mu^2. \]",
            "X >= 0",
        ),
    ],
)
def test_a_condition_is_read_of_the_symbol_that_the_step_has(tmp_path, text, premise):
    assert premise in [str(p.term) for p in question(tmp_path, text).premises if not p.defines]


@pytest.mark.parametrize(("term", "is_finding"), [("T_{ij}", False), ("x_i x_j^2", True)])
def test_a_table_that_is_halved_may_be_symmetric(tmp_path, term, is_finding):
    step = rf"\[ 2\sum_{{i, j \in [n] : i < j}} {term} = \sum_{{i, j \in [n] : i \ne j}} {term}. \]"
    assert bool(judge(question(tmp_path, step), 10).slip) == is_finding
