"""A definition serves a step that spells it out, unless the text has turned against it."""

import pytest

import symbounds as sb

SPELLED = r"We have \[ g(y) + 1 = y^2 + 1. \]"
COST = r"Define \[ \mathrm{Cost}_t = \sum_{i=1}^t a_i. \]"
RECALLED = r"We have \[ 2 \mathrm{Cost}_T = 2 \sum_{t=1}^T a_t. \]"
FILLER = "".join(rf"\section{{S}} Let $u_{{{k}}}(x) = x + {k}$. " for k in range(70))
DOUBLING = r"For all $t$, \[ a_t \le 2^t. \]"
CHAIN = r"\[ a \le b \le c + 1. \]"
MOVE = r"We have \[ x_{s+1} - x_s = -\eta g_s. \]"


def algorithm(lines):
    return rf"\begin{{algorithmic}} {lines} \end{{algorithmic}} {MOVE}"


def lemma(statement, step):
    return (
        rf"\begin{{lemma}} {statement} \end{{lemma}} \begin{{proof}} We have {step} \end{{proof}}"
    )


# Each with a twin, in which the last step is false or rests on nothing.
PAIRS = [
    (
        lemma(DOUBLING, r"by induction \[ a_{t+1} = 2 a_t \le 2^{t+1}. \]"),
        lemma(DOUBLING, r"by induction \[ a_t = a_t + 0 \le 2^t. \]"),
    ),
    (
        lemma(DOUBLING, r"by induction \[ a_t = 2 a_{t-1} \le 2^t. \]"),
        lemma(DOUBLING, r"by backward induction \[ a_t = 2 a_{t-1} \le 2^t. \]"),
    ),
    (
        r"Let $G$ be an upper bound on $|a + b|$. Then \[ a + b \le G. \]",
        r"Let $G$ be a lower bound on $|a + b|$. Then \[ a + b \le G. \]",
    ),
    (
        r"It is not hard to see that \[ a \le b. \] So \[ 2a \le 2b. \]",
        r"It is not true that \[ a \le b. \] So \[ 2a \le 2b. \]",
    ),
    (
        rf"We have {CHAIN} The first step is Jensen. Step (b) holds since $b \le c$.",
        rf"We have {CHAIN} The first step is Jensen. Step (b) holds unless $b \le c$.",
    ),
    (
        lemma(r"Assume $n$ is large, i.e., $n \ge 4$.", r"by our choice of $n$ \[ n^2 \ge 9. \]"),
        lemma(r"Then $n$ is large, i.e., $n \ge 4$.", r"by our choice of $n$ \[ n^2 \ge 9. \]"),
    ),
    (
        r"Assume $|g_t| \le G$ for all $t$. The adversary is sly. We have \[ g_1 \le G. \]",
        r"Assume $|g_t| \le G$ for all $t$. We shed this assumption. We have \[ g_1 \le G. \]",
    ),
    (
        rf"Let $g(x) = x^2$. We can picture $g$ as a bowl. {SPELLED}",
        rf"Let $g(x) = x^2$. We now perturb $g$ a little. {SPELLED}",
    ),
    (
        rf"Our story hinges on $g(x) = x^2$ and its cousins. {SPELLED}",
        rf"Our story does not hinge on $g(x) = x^2$ and its cousins. {SPELLED}",
    ),
    (
        rf"Let $g(x) = x^2$. \section{{More}} {SPELLED}",
        rf"Let $g(x) = x^2$. \section{{More}} Let $g(x) = x^3$. {SPELLED}",
    ),
    (
        r"We ponder the gap $r = a - b$ at length. Then \[ 2(a - b) = 2r. \]",
        r"We ponder the gap $r = a - b$ if it is tiny. Then \[ 2(a - b) = 2r. \]",
    ),
    (
        COST + FILLER + RECALLED,
        COST + FILLER + r"Let $\mathrm{Cost}_t$ be any number. " + RECALLED,
    ),
    (
        algorithm(r"\For{$t = 1, \dots, T$} \State $x_{t+1} \gets x_t - \eta g_t$ \EndFor"),
        algorithm(r"\If{$g_t > 0$} \State $x_{t+1} \gets x_t - \eta g_t$ \EndIf"),
    ),
    (
        algorithm(r"\If{$t = 1$} \State rest \EndIf \STATE{Set $x_{t+1} = x_t - \eta g_t$}"),
        algorithm(r"\For{$t \in S$} \State $x_{t+1} = x_t - \eta g_t$ \EndFor"),
    ),
    (
        algorithm(r"$x_{t+1} \leftarrow x_t - \eta g_t$ \; $y \gets 1$ \;"),
        algorithm(r"$x_{t+1} \leftarrow x_t - \eta g_t$ \; $x_{t+1} \gets 2 x_{t+1}$ \;"),
    ),
    (
        lemma(r"The function $F$, \[ F(x) = x^2 \] is even.", r"\[ F(-y) = y^2. \]"),
        lemma(r"The maximum is \[ F(x) = x^2. \]", r"\[ F(-y) = y^2. \]"),
    ),
    (
        lemma(r"Let $a, b$ be reals. Then $S = a + b$ is bounded.", r"\[ S - a = b. \]"),
        lemma(r"Let $a, b$ be reals. Then $S = a + b$ is the optimum.", r"\[ S - a = b. \]"),
    ),
    (
        r"Let $R_n(x) = nx$. Let $R_S(x) = x^2$. Then \[ R_m(y) + R_S(y) = my + y^2. \]",
        r"Let $R_S(x) = x^2$. Let $R_n(x) = nx$. Then \[ R_S(y) = Sy. \]",
    ),
    (
        r"Fix $\epsilon > 0$. \[ a \le b. \] That was painless. Then \[ \epsilon \ge 0. \]",
        r"Fix $\epsilon > 0$. \[ a \le b. \] Negatives are painless. So \[ \epsilon \ge 0. \]",
    ),
    (
        "\\begin{align} a &\\le b \\\\ &\\le c\n \\tag{since $b \\le c$} \\end{align}",
        "\\begin{align} a &\\le b\n \\tag{since $b \\le c$} \\\\\n &\\le c \\end{align}",
    ),
    (
        lemma(r"If $x = y$, then $a \le 1$.", r"\[ a \le 1. \]")
        + lemma(r"If $x \ge 1$, then $a \le 2$.", r"\[ x^2 \ge x. \]"),
        lemma(r"If $x = y$, then $a \le 1$. If $x \ge 1$, then $a \le 2$.", r"\[ x^2 \ge x. \]"),
    ),
    (
        r"Proceeding by induction, we assume that $a_t \le 1$ and we show the claim for $t + 1$."
        r" We have \[ a_t / 2 \le 1. \]",
        r"Proceeding by induction, we assume that $a_t \le 1$ and we show the claim for $t + 1$."
        r" We have \[ a_{t+1} \le 1. \]",
    ),
]


def holds(folder, text):
    (folder / "draft.tex").write_text(text, encoding="utf-8")
    return sb.check_draft(folder / "draft.tex", timeout=30, jobs=1).steps[-1].status.holds


@pytest.mark.parametrize(("text", "twin"), PAIRS, ids=range(len(PAIRS)))
def test_the_step_holds_and_its_twin_does_not(tmp_path, text, twin):
    assert holds(tmp_path, text)
    assert not holds(tmp_path, twin)
