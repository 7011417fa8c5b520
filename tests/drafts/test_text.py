"""Drafts with no comments: what their text proves, what it must not, and what is a finding."""

import pytest

import symbounds as sb

SQUARE = r"\[ x^2 \ge x \]"
JENSEN = r"\[ f(tu + (1-t)v) \le t f(u) + (1-t) f(v) \]"
PRODUCT = r"\[ \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y] \]"
LEMMA = r"\begin{lemma}\label{a} For $x > 1$, \[ g(x) \ge x \] \end{lemma}"
PROOF = r"\begin{proof} Omitted. \end{proof}"


@pytest.fixture
def check(tmp_path):
    def check(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1).steps

    return check


@pytest.mark.parametrize(
    "text",
    [
        rf"Let $x \ge 1$. Then {SQUARE}",
        rf"{SQUARE} for all $x \ge 1$.",
        rf"Let $x$ be at least one. Then {SQUARE}",
        rf"Fix an integer $x$. Then {SQUARE}",
        r"\[ x^2 \ge x \footnote{Here $x \ge 1$.} \]",
        rf"\begin{{lemma}} If $x > 1$, it is so. \end{{lemma}} \begin{{proof}} {SQUARE}",
        r"Let $p$ be between 0 and 1, and $k$ a positive integer. \[ p^2 k \le p k^2 \]",
        rf"Let $f$ be convex and $t \in [0, 1]$. {JENSEN}",
        r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be convex and $L$-smooth. "
        r"\[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2 \]",
        rf"Let $X$ and $Y$ be independent random variables. {PRODUCT}",
        rf"Suppose that $X$ is independent of $Y$. {PRODUCT}",
        r"Let $Z_1, \dots, Z_n$ be i.i.d. Then \[ \mathbb{E}[Z_1 Z_2] = \mathbb{E}[Z_1]^2 \]",
        r"Let $X \sim N(0, 1)$. \[ \mathbb{E}[(X + 1)^2] = 2 \]",
        r"Let $(\mathcal F_t)$ be a filtration. \[ \mathbb{E}[\mathbb{E}[Y \mid \mathcal F_t] "
        r"\mid \mathcal F_{t-1}] = \mathbb{E}[Y \mid \mathcal F_{t-1}] \]",
        r"Let $X_t$ be $\mathcal F_t$-measurable. "
        r"\[ \mathbb{E}[X_t Y \mid \mathcal F_t] = X_t \mathbb{E}[Y \mid \mathcal F_t] \]",
        r"Let $h(x) = x^2 + 1$. \[ h(a + b) - h(a - b) = 4ab \]",
        r"Define $u_{t+1} = u_t - c_t$. \[ 2u_{s+2} = 2(u_s - c_s - c_{s+1}) \]",
        r"Suppose $a_t \le 1$ for all $t$. \[ a_{s+1} + a_s \le 2 \]",
        r"Assume $L(h) \le 1$ for all $h \in \mathcal H$. \[ \sup_{h \in \mathcal H} L(h) \le 1 \]",
        r"Assume that, for every $u > 0$, \[ p \le 1/u. \] Then \[ 2p \le 2/u \] for all $u > 0$.",
        r"\[ \max_{x \sim x'} |(x + 1) - (x' + 1)| = \max_{x \sim x'} |x - x'| \]",
        r"\[ \sum_{(i,j) \in E} (v_i - v_j)^2 \le \sum_{(i,j) \in E} 2(v_i^2 + v_j^2) \]",
        r"Let $\hat h = \arg\min_{h \in H} L(h)$ and $g \in H$. \[ L(\hat h) - L(g) \le 0 \]",
        r"Let $g \in H$. \[ \inf_{h \in H} L(h) \le L(g) \]",
        r"\[ \langle g, x - y \rangle \le \|g\|_* \|y - x\| \]",
        r"\[ \|Ax\|_2 \le \|A\|_2 \|x\|_2 \]",
        r"\[ \|A - C\|_2 \le \|A - B\|_2 + \|B - C\|_2 \]",
        r"Let $x^+ = x - c g$. \[ \|x^+ - x\|^2 = c^2 \|g\|^2 \]",
        r"Let $n \ge 1$. \[ (1 + 1/n)^2 = 1 + O(1/n) \]",
        r"Let $n \ge 1$. \[ n^2 + n = \Omega(n^2) \]",
        r"Let $x, y \in \mathbb{R}^d$. \[ \|x - y\|_2^2 = \sum_{i=1}^d (x_i - y_i)^2 \]",
        r"Let $n \ge 1$, and take $\sum_{i=1}^n a_i$. \[ \sum_i (a_i + 1) = n + \sum_i a_i \]",
        r"\begin{lemma}\label{l:a} Let $x \ge 1$. \end{lemma} \begin{lemma} B. \end{lemma}"
        rf"\begin{{proof}}[Of \lemmaref{{a}}] {SQUARE}",
        r"Let $R(F) = \sup_{f \in F} g(f)$. \[ 2 \sup_{h \in H} g(h) = 2 R(H) \]",
        r"Let $p \in \Delta_n$. \[ \sum_{j=1}^n c p_j = c \]",
        r"Let $\ell_t \in [0, 1]^N$. \[ \sum_{i=1}^N \ell_{t,i}^2 \le \sum_{i=1}^N \ell_{t,i} \]",
        r"Let $y \in \{\pm 1\}$. \[ y^2 + 1 = 2 \]",
        rf"Assume a function $f$ that is convex, and $t \in [0, 1]$. {JENSEN}",
        r"Let $f$ be $m$-strongly convex and $L$-Lipschitz. \[ \|\nabla f(x)\|^2 \le L^2 \]",
        r"\[ 1 - \Pr(\exists s > 0 : Y(s) > 1) = \Pr(\forall s > 0 : Y(s) \le 1) \]",
        r"\[ \Pr(\exists h \in H : Y(h) > 1) \le \sum_{h \in H} \Pr(Y(h) > 1) \]",
        r"Let $a_i \le X_i \le b_i$. \[ \mathbb{E}[X_i - a_i] \le b_i - a_i \]",
        r"\[ \mathbb{E}_{x \sim P}[g(x) + 1] - \mathbb{E}_{y \sim P}[g(y)] = 1 \]",
        r"\[ \sup_\theta \sum_{j=1}^m w_j u_j \le \sup_\theta \sum_{j=1}^m |w_j| |u_j| \]",
        r"Let $b = 1/a$. \[ \frac{2a}{a} = 2 \]",
        r"Let $y_1, \dots, y_n$ be reals. \[ \frac1n \sum_{i=1}^n c = c \]",
        r"\[ \sup_{|w| \le 1} (aw) - \sup_{|w| \le 1} (aw) = 0 \]",
        r"Let $n \ge 1$. \[ 5\sqrt{2/n} \lesssim \sqrt{1/n} \]",
    ],
)
def test_what_the_text_gives_is_used(check, text):
    assert check(text)[-1].status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"It is known that \[ g(a) \le b. \] Hence \[ 2g(a) \le 2b + 1 \]",
        rf"{LEMMA} {PROOF} By Lemma \ref{{a}}, \[ g(2) + 1 \ge 3 \]",
        r"Each round has \[ g(x_t) \le c_t. \] So \[ \sum_{t=1}^T g(x_t) \le \sum_{t=1}^T c_t \]",
        rf"Since $x \ge 1$, {SQUARE}",
        r"Since $x_0 = 0$, \[ \|x_0 - y\| = \|y\| \]",
        r"\[ g(a) \le b \label{a} \] By \eqref{a}, \[ g(a) \le b \]",
        r"For all $x, y$, \[ g(x) \le g(y) + |x - y| \] So \[ g(a) - g(0) \le |a - 0| \]",
        r"Let $f$ be $L$-smooth, and let $x^*$ be a minimizer of $f$. "
        r"\[ \|\nabla f(x)\| \le L \|x - x^*\| \]",
        r"\[ 2u_{t+1} \le u_t \] So \[ 4u_{t+1} \le u_{t-1} \]",
        r"\[ b \le 1/a \] Also \[ \frac{2a}{a} = 2 \]",
        r"\begin{lemma} \[ b \le \log(1/c) \] \end{lemma} \begin{proof} \[ \log(1/c) = -\log c \]",
        r"\[ b \le \frac1n \sum_{i=1}^n a_i \] Also \[ \frac1n \sum_{i=1}^n c = c \]",
    ],
)
def test_what_is_only_claimed_makes_a_step_conditional(check, text):
    step = check(text)[-1]
    assert step.status == "conditional"
    assert step.relies_on


@pytest.mark.parametrize(
    "text",
    [
        rf"Suppose $x \ge 1$. Now let $x$ be any real number. {SQUARE}",
        rf"Let $x \ge 1$. Next, for all $x > 0$, {SQUARE}",
        rf"If $x \ge 1$ we are done. So {SQUARE}",
        rf"We do not assume that $x \ge 1$. Then {SQUARE}",
        rf"Let $x \ge 1$ or $x \le 1/2$. {SQUARE}",
        rf"Let $x > 1$ and $x < 0$. {SQUARE}",
        rf"Let $x \ge 1$. \section{{Another}} {SQUARE}",
        rf"\begin{{proof}} Let $x \ge 1$. \end{{proof}} {SQUARE}",
        rf"Case 1: $x \ge 1$. Fine. Case 2: $x < 1$. Fine. In both cases {SQUARE}",
        rf"\begin{{lemma}} If $x \ge 1$, A. If $x < 1$, B. \end{{lemma}} \begin{{proof}} {SQUARE}",
        r"Let $\lambda$ be an eigenvalue of a positive matrix. \[ \lambda + 1 > 1 \]",
        rf"Let $f$ be a non-convex function and $t \in [0, 1]$. {JENSEN}",
        rf"Let $X, Y$ be independent of $Z$. {PRODUCT}",
        rf"Let $X, Y$ be independent given $Z$. {PRODUCT}",
        r"Assume by induction that $a_t \le 1$. Then \[ a_{t+1} \le 1 \]",
        r"The base case $t = 0$ is clear. For $t \ge 1$, \[ 2t = t \]",
        r"Suppose that $f(x) = x$. Then \[ 2f(y) = 2y \]",
        r"Define $h(x) = 2x$ for $x < 0$. \[ h(y) + 1 = 2y + 1 \]",
        r"Update $w = w - c$. Then \[ 2c = 0 \]",
        r"Assume $L(h) \le 1$ for all $h \in \mathcal H$. \[ \sup_{h \in \mathcal G} L(h) \le 1 \]",
        r"\[ \log(x^2) = 2 \log x \]",
        r"\[ \sup_\theta (AB) = A \sup_\theta (B) \]",
        r"\[ \max_{x \sim x'} (x - x') = \max_{x \sim x'} (x) - x' \]",
        r"Let $\hat h = \arg\min_{h \in H} L(h)$. \[ L(\hat h) - L(g) \le 0 \]",
        r"Let $g \in G$. \[ \inf_{h \in H} L(h) \le L(g) \]",
        r"\[ \langle g, x \rangle \le \|g\|_* \|x\|_* \]",
        r"\[ \|A - C\|_2 \le \|A - B\|_2 + \|B + C\|_2 \]",
        r"Let $n \ge 1$. \[ (1 + 1/n)^2 = 1 + O(1/n^2) \]",
        r"Let $n \ge 1$. \[ O(n) \le O(1) \]",
        r"Let $x \in \mathbb{R}^d$. \[ \|x\|_2^2 = \sum_{i=1}^k x_i^2 \]",
        r"Let $x > y$. \[ g(x) \le g(y) + 1 \] So \[ g(a) - g(0) \le 1 \]",
        r"\begin{lemma} Let $a > 0$. Then $a$ satisfies \[ g(a) \le b \] \end{lemma}"
        r"\begin{proof} \[ 2g(a) \le 2b \]",
        r"Let $t$ be the first bad round. \[ 2u_{t+1} \le u_t \] So \[ 4u_{t+1} \le u_{t-1} \]",
        r"Let $R(F) = \sup_{f \in F} g(f)$. \[ 2 \sup_{h \in G} g(h) = 2 R(H) \]",
        r"Let $a = c/r$. Now let $r = 2/a$. \[ c + 1 = 3 \]",
        r"\[ \Pr(\exists s > 0 : Y(s) > 1) = \Pr(\forall s > 0 : Y(s) \le 1) \]",
        r"\[ 1 - \Pr(\exists s > 0 : Y(s) > 1) = \Pr(\forall s > 0 : Y(s) < 1) \]",
        r"\[ \mathbb{E}_{x \sim P}[g(x)] = \mathbb{E}_{x \sim Q}[g(x)] \]",
        r"\[ c \sup_\theta \sum_{j=1}^m w_j u_j \le c \sup_\theta \sum_{j=1}^m |w_j| |u_j| \]",
        r"\[ \sup_{x \in (0, 1)} \frac1x \cdot \inf_{x \in (0, 1)} x \ge 1/2 \]",
        r"Suppose $x_t > 0$. \[ \log x_t \le x_t \] So \[ |x_{t-1}| = x_{t-1} \]",
        r"Define $g_t(w) = \langle \nabla f_t(w_t), w \rangle$. "
        r"\[ g_t(w_t) - g_t(w) = 2 \langle \nabla f_t(w_t), w_t - w \rangle \]",
        r"\[ \frac{dg}{dx}(2x) = 2 \frac{dg}{dx}(x) \]",
        r"Let $h(a) = 1/a$. \[ \frac{2a}{a} = 2 \]",
        r"If $a > 0$, \[ b \le 1/a. \] In general \[ \frac{2a}{a} = 2 \]",
        r"Define $u_t = 1$ for $t \ge 5$. For all $t \ge 1$, \[ u_t + 1 = 2 \]",
        r"\[ \inf_{x > 0} x \cdot \sup_{x > 0} 1/x \ge 1/2 \]",
        r"\[ \sup_{x > 0} (x) - \sup_{x > 0} (x) = 0 \]",
        # nothing follows from itself
        r"\[ g(a) \le b \] Again, \[ b \ge g(a) \]",
        r"We claim that \[ g(a) \le b. \] Indeed, \[ 2g(a) \le 2b \]",
        rf"{LEMMA} \begin{{proof}} By Lemma \ref{{a}}, \[ 2g(x) \ge 2x \] \end{{proof}}",
        r"\begin{lemma} \[ g(a) \le b \] \begin{proof} \[ 2g(a) \le 2b \] \end{proof} \end{lemma}",
        rf"{LEMMA} {PROOF} By Lemma \ref{{a}}, \[ g(1/2) + 1 \ge 3/2 \]",
        r"Let $a > 0$. \[ (a + 1)^2 = a^2 + 1 \] Hence \[ 2(a + 1)^2 = 2a^2 + 2 \]",
        # a comment overrides the text
        "% symbounds real: $x$\n" rf"Let $x \ge 1$. {SQUARE}",
    ],
)
def test_what_the_text_does_not_give_proves_nothing(check, text):
    assert not check(text)[-1].status.holds


def test_a_condition_that_the_draft_does_not_give_is_asked_for(check):
    [step] = check(r"\[ \frac{x}{x} = 1 \]")
    assert step.status == "unknown"
    assert step.tested
    assert "proved given x != 0" in step.reason
    assert check(step.wants[0] + "\n" r"\[ \frac{x}{x} = 1 \]")[0].status == "proved"


def test_a_small_letter_that_is_averaged_alone_stays_random(check):
    [step] = check(r"\[ \mathbb{E}[Xv] + \mathbb{E}[v^2] = \mathbb{E}[X] \mathbb{E}[v] + 1 \]")
    assert step.read


def test_a_proof_lists_only_the_facts_that_it_used(check):
    [step] = check(
        "Let $y > 0$.\nLet $x \\ge 1$.\nAlso assume $x \\le 9$.\n\\[ x^2 + y \\ge x + y \\]"
    )
    assert [(fact.line, fact.text) for fact in step.relies_on] == [(2, r"x\ge1")]


def test_a_step_drawn_from_a_proved_one_is_proved(check):
    first, second = check(
        r"Let $f$ be convex. \[ f(a/2 + b/2) \le f(a)/2 + f(b)/2 \]"
        r" So \[ 2f(a/2 + b/2) \le f(a) + f(b) \]"
    )
    assert first.status == second.status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        rf"For all $x > 0$, {SQUARE}",
        r"Let $Y$ be a random variable. For all $s \in \mathbb{R}$, \[ \Pr(Y^2 \ge s) \le e^{s} \]",
        r"Let $q > 1$ and $s > 0$. \[ \frac{qs}{q - 1} - s = \frac{q}{(q - 1)s} \]",
        r"Let $S_k = a_k - b$. \[ S_{k+1} + S_k - a_k = a_{k+1} - b \]",
        r"Let $u, v \in \mathbb{R}^d$. \[ \|u + v\|^2 \le \|u\|^2 + \|v\|^2 \]",
        r"Let $0 < \delta < 1$. \[ \mathbb{P}(M \le 1) \ge \frac{1}{\delta} \]",
    ],
)
def test_a_failure_in_all_that_the_text_says_is_a_finding(check, text):
    [step] = check(text)
    assert step.slip
    assert step.witness is not None
    assert step.status == "unknown"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $a \le X \le b$. \[ \log \mathbb{E}[e^{\lambda (b - a)}] = \lambda (b - a) \]",
        rf"Let $x > 0$ be the largest root. {SQUARE}",
        rf"Let $x \ge 0$ be an integer. That is no hardship. Then {SQUARE}",
        rf"Let $x > 0$ with $x \in \mystery \cap A$. {SQUARE}",
        r"Let $X \sim \mathrm{Exp}(1)$. \[ \mathbb{E}[X^2] = 2\mathbb{E}[X]^2 \]",
        r"Let $f(x) = x^2$. Now we turn to \[ f(x) = 2x^2 \]",
        r"Let $c_1, \dots, c_n$ satisfy $\sum_{j=1}^n c_j^2 = 1$. \[ \sum_{j=1}^n c_j^4 \le 1 \]",
        r"\[ L(f) \le \hat L(f) + \epsilon \]",
        r"Let $X \sim N(0, 1)$. \[ \mathbb{E}[X^4] = 3\mathbb{E}[X^2] \]",
        r"\[ \frac{b - a}{a + 2b} \le \frac{b - a}{b} \]",
        r"Let $x \in \mathbb{R}^d$ and $n \ge 1$. \[ \|x^*\|^2 = n + 1 \]",
        r"\[ \mathbb{E}[u z^2] + 1 = u \mathbb{E}[z^2] + 1 \]",
    ],
)
def test_a_finding_is_withheld_where_the_text_may_excuse_it(check, text):
    assert [step.slip for step in check(text)] == [None]


def test_a_step_that_needs_only_signs_is_tested_and_asks_for_them(check):
    [step] = check(r"\[ \frac{a + b}{2} \ge \frac{2ab}{a + b} \]")
    assert (step.status, step.slip) == ("unknown", None)
    assert step.tested > 10
    assert check("\n".join([*step.wants, step.source]))[0].status.holds
