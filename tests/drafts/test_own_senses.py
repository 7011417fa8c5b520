"""What the text singles out, or gives a sense of its own, is not taken in the usual way."""

from dataclasses import replace

import pytest

from symbounds.drafts.context.formulas import FactReader
from symbounds.drafts.context.premises import Asking
from symbounds.drafts.judging.judge import judge
from symbounds.drafts.reading.steps import find_steps

BEFORE = r" \[ x_k = x_{k-1} - g_{k-1} \]"
RULE = r"$x_{k+1} = x_k - g_k$."
SAME_G = r" \[ x_t = x_{t-1} - g \]"
SUMMED = r" \[ a_i \le c. \] Summing, \[ \sum_{i=1}^n a_i \le \sum_{i=1}^n c \]"
LEAST = r" \[ \min_{x \in K} f(x) \le f(x_{t+1}) \]"


@pytest.fixture
def last(tmp_path):
    def last(text, seeks_proof=True):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        steps, findings, _ = find_steps(tmp_path / "draft.tex")
        question = Asking(steps[-1], FactReader(findings), set()).question()
        return judge(replace(question, seeks_proof=seeks_proof), 10)

    return last


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        ("For @ $k$, let " + RULE + BEFORE, "each", "this one"),
        ("Let $k$ be the @. Define " + RULE + BEFORE, "number of rounds", "first bad round"),
        (r"Let $k = \arg\max_i a_i$. @efine " + RULE + BEFORE, "For all $k$, d", "D"),
        (r"Let $j$ be the best arm. Define \[ y_j = x_j \]@. \[ y_i = x_i \]", " for all $j$", ""),
        (r"Pick $k$ at random. @efine " + RULE + BEFORE, "Let $k$ be a round. D", "D"),
        ("Let $i$ be an @arm. Then" + SUMMED, "", "active "),
        ("Consider an arm $i$@. Then" + SUMMED, "", " that is active"),
        (r"For @ $t$ we set $x_{t+1} = x_t + 1$. \[ x_{t+2} = x_t + 2 \]", "all", "even"),
        ("Let $x_{t+1} = x_t - g$, where $g$ is the @." + SAME_G, "step size", "observed reward"),
        (r"Let $x_{t+1} = x_t - g$, where $g \in \partial f(@)$." + SAME_G, "u", "x_t"),
        (r"Let $x_{t+1} = x_t - g$, where $g @$." + SAME_G, "> 0", r"\sim N(0, 1)"),
        ("Let $x_{t+1} = x_t - g$, where $(@, y)$ is the example." + SAME_G, "u", "g"),
        ("The learner receives a loss $@$ and updates $x_{t+1} := x_t - g$." + SAME_G, "h", "g"),
        (
            r"\section{A} Define \[ x_{t+1} = x_t - g_t. \] \section{B} We analyse the @ method."
            r" \[ x_{t+1} + g_t = x_t \]",
            "gradient",
            "heavy ball",
        ),
        (r"Next we @ $a \le 1$: \[ 2a \le 2 \]", "assume", "verify"),
        ("@ we have" + SUMMED, "Now", "After the burn-in period"),
        (r"Let $x_1 \in K$, $x_{t+1} = (1 - c)x_t + @ v_t$." + LEAST, "c", "b"),
        (
            r"Let $\Delta_K = \{p@ : \sum_i p_i = 1\}$ and $p \in \Delta_K$. \[ p_i \ge 0 \]",
            r" \ge 0",
            "",
        ),
        (r"Let $\Delta_K$ be the @ simplex and $p \in \Delta_K$. \[ p_i \le 1 \]", "", "scaled"),
        (
            r"Draw $I_t \sim p_t$. Let $g_t$ be the @."
            r" \[ \mathbb{E}_t[g_{t,I_t}] = \sum_{i=1}^K p_{t,i} g_{t,i} \]",
            "gain vector",
            "loss estimate",
        ),
    ],
)
def test_what_is_said_of_one_value_is_not_said_of_all(last, text, true, false):
    assert last(text.replace("@", true)).status.holds
    assert not last(text.replace("@", false)).status.holds


@pytest.mark.parametrize(
    ("text", "usual", "own"),
    [
        (
            r"Define $\|f\|_\infty = \max_@$. \section{B} \[ |f(x)| \le \|f\|_\infty \]",
            "z |f(z)|",
            r"{i \le n} |f(z_i)|",
        ),
        (
            r"Define \[ \|x\|_2 = \sqrt{@\sum_{i=1}^n x_i^2}. \] \[ \|u\|_\infty \le \|u\|_2 \]",
            "",
            r"\frac1n",
        ),
        (r"We write $\|f\|_2$ for the $@$ norm. \[ \|f\|_2 \le \|f\|_1 \]", r"\ell_2", "L^2(P)"),
        (
            r"@ $\|x\|^2 = x^\top A x$. \section{B} \[ \langle u, v \rangle \le \|u\| \|v\| \]",
            "Let",
            "Throughout,",
        ),
        (
            r"Write $\log x$ for $@$. Let $a > 0$. \[ \log a^2 = 2\log a \]",
            r"\ln x",
            r"1 \vee \ln x",
        ),
        (r"Let $[n] = \{@, \dots, n\}$. \[ \sum_{i \in [n]} 1 = n \]", "1", "0"),
        (
            r"Write $\langle x, y\rangle = x^\top @ y$. \[ \langle u, u\rangle = \|u\|_2^2 \]",
            "",
            "A",
        ),
        (r"Let $|A|$ denote the @ of $A$. \[ |a + b| \le |a| + |b| \]", "modulus", "determinant"),
        (r"Let $I$ be the @ matrix. \[ x^\top I x = \|x\|^2 \]", "identity", "information"),
        (r"Define $[z]_a^b = @$. \[ [x^2]_{-1}^1 = 0 \]", "z(b) - z(a)", r"\min(b, \max(a, z))"),
        (r"Let $0 < q < 1$, and let $q^t$ be the @. \[ q^{t+1} \le q^t \]", "discount", "gap"),
        (r"Let $@$ be the first layer. \[ w^2 \ge 0 \]", "w", "w^1"),
        (r"Let $f(x) = x^2$, and let $f'$ be its @. \[ f'(x) - x = x \]", "derivative", "rival"),
        (r"Let $F(w) = w^2$. @ $F'(w) = 3w$. \[ F'(u) - u = u \]", "Is", "Define"),
        (
            r"\section{A} Let $\|\cdot\|$ be @ norm. \section{B}"
            r" \[ \|u + v\|^2 + \|u - v\|^2 = 2\|u\|^2 + 2\|v\|^2 \]",
            "the Euclidean",
            "an arbitrary",
        ),
        (r"Let $@ \in H$ and $h(x) = w x$. \[ h'(x) + 1 = w + 1 \]", "h", "h, h'"),
        (r"Let $e$ be the @. \[ e \le 3 \]", "base of the logarithm", "number of edges"),
    ],
)
def test_notation_has_the_sense_that_the_text_gives_it(last, text, usual, own):
    assert last(text.replace("@", usual)).status.holds
    assert not last(text.replace("@", own)).status.holds


BOUNDED, MIDPOINT = r"a_t \le 2", r"2 f((x + y)/2) \le f(x) + f(y)"


@pytest.mark.parametrize(
    ("supposed", "concluded", "step"),
    [
        (
            r"If $c > 0$, $a_t \le 1$, all is well.",
            r"If $c > 0$, $a_t \le 1$ for all $t$.",
            BOUNDED,
        ),
        (
            r"Assume that the iterates satisfy $a_t \le 1$.",
            r"For every $t$, the iterates satisfy $a_t \le 1$",
            BOUNDED,
        ),
        (r"For every $t$ let $a_t \le 1$.", r"For every $t$ it holds that $a_t \le 1$.", BOUNDED),
        (
            r"If the iterates satisfy $a_t \le 1$, \[ R \le T. \]",
            r"For any $t$ the iterates satisfy $a_t \le 1$ and \[ R \le T. \]",
            BOUNDED,
        ),
        (
            r"For $c > 0$, $a_t \le 1$, we have $R \le T$.",
            r"For $c > 0$, $a_t \le 1$, and hence $R \le T$.",
            BOUNDED,
        ),
        (
            r"Then \[ R \le 1 \] for all $t$, where $f$ is convex.",
            r"Then \[ R \le 1 \] for all $t$, and $f$ is convex.",
            MIDPOINT,
        ),
        (
            r"Let $c = 0$. Then \[ a \le 1. \]",
            r"Then \[ a \le 1, \] with equality when $c = 0$.",
            "2c + 1 = 1",
        ),
        (
            "Assume $Y_t$ has mean $0$.",
            "For every $t$, $Y_t$ has mean $0$.",
            r"2\mathbb{E}[Y_t] + 1 = 1",
        ),
        ("If $f$ is convex, then $R > 0$.", "If $c > 0$, the function $f$ is convex.", MIDPOINT),
        ("Let $f$ be convex, with $L = 2$.", "The function $f$ is convex, with $L = 2$.", MIDPOINT),
        (
            r"Then \[ f \le g + r, \] where $|r| \le c$.",
            r"Then \[ f = g + r, \] where $|r| \le c$.",
            r"r^2 \le c^2",
        ),
        (r"\[ u \le C a \] where $C \le 4$.", r"\[ u \le C a \] for some $C \le 4$.", r"C \le 5"),
        (
            r"Setting $c = 1$ gives \[ R \le 2. \]",
            r"We have \[ R \le 1/c + c. \] Setting $c = 1$ gives \[ R \le 2. \]",
            "c^2 + 1 = 2c",
        ),
        (
            r"For $c \le 1$, \[ R \le 2. \]",
            r"We have \[ R \le c, \] and for $c \le 1$, \[ R \le 2. \]",
            r"c \le 2",
        ),
    ],
)
def test_a_proof_does_not_suppose_what_its_lemma_concludes(last, supposed, concluded, step):
    text = rf"\begin{{lemma}} @ \end{{lemma}} \begin{{proof}} \[ {step} \] \end{{proof}}"
    assert last(text.replace("@", supposed)).status.holds
    assert not last(text.replace("@", concluded)).status.holds


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x_{t+1} = \arg\min_{x \in K_t} f(x)$. \[ f(x_{t+1}) \le f(x_t) \]",
        r"\[ \|g\|_* \le \|g\| \]",
        r"\[ \mathbb{E}[x_{1:t} y] = x_{1:t} \mathbb{E}[y] \]",
    ],
)
def test_a_false_step_meets_an_instance_that_fails_it(last, text):
    assert not last(text, seeks_proof=False).tested


SORTED = r" \[ \sum_{i=1}^n |x_{i+1} - x_i| + c = c + \sum_{i=1}^n (x_{i+1} - x_i) \]"
TO_P = r" \[ |x_p - y| + |y - x_k| + 1 = 1 + x_p - x_k + y - y \]"


@pytest.mark.parametrize(
    ("text", "idle", "needed"),
    [
        ("Assume the points are @." + SORTED, "given", "sorted"),
        (
            r"\begin{proof} We work for all $x_i \le x_{i+1}$. So in @ we have" + SORTED,
            "general",
            "all cases",
        ),
        (r"Let $@$ be such that \[ (Sx)_{(p)} = y. \] Then" + TO_P, "S", "p"),
    ],
)
def test_no_alarm_where_the_text_may_give_what_the_step_needs(last, text, idle, needed):
    assert last(text.replace("@", idle), seeks_proof=False).slip
    assert not last(text.replace("@", needed), seeks_proof=False).slip


def test_a_definition_that_we_keep_to_one_index_may_be_meant_for_all(last):
    text = r"Let $i$ be an active arm, and define $u_i = 2 v_i$."
    text += r" \[ A \le \sum_{i=1}^n (u_i + v_i)^2 = \sum_{i=1}^n (u_i^2 + 5 v_i^2) \]"
    outcome = last(text, seeks_proof=False)
    assert not outcome.slip and "says u_i=2v_i" in outcome.reason
