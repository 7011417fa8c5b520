"""A custom gives way where the text or the formula shows that it is not meant."""

from dataclasses import replace

import pytest

import symbounds as sb
from symbounds.drafts.context.formulas import FactReader
from symbounds.drafts.context.premises import Asking
from symbounds.drafts.judging.judge import judge
from symbounds.drafts.reading.foreign import leave_out_if_not_real
from symbounds.drafts.reading.steps import find_steps

HAT = r"X (X^\top X)^{-1} X^\top"
NEARER = r"and $y \in K$. Then \[ \|\Pi_K(x) - y\| \le \|x - y\|. \]"
TANGENT = r"\[ f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle. \]"
SIGNED = r"\[ \mathbb{E}_\sigma[\sum_{i=1}^n \sigma_i ?(z_i)] = 0. \]"

# Each text, with the words that make its last step true, and those that make it false.
TWINS = [
    (r"Let $X \in \mathbb{R}^{n \times d}$. \[ ? = I. \]", r"(X^\top X)^{-1} X^\top X", HAT),
    (r"Let $A, B$ be symmetric matrices. \[ x^\top ? x \ge \lambda_{\min}(?) \|x\|^2. \]",
     "ABA", "AB"),
    (r"\[ u^\top \nabla_{?}^2 f(x,y) v = v^\top \nabla_{?}^2 f(x,y) u. \]", "xx", "xy"),
    (r"Let $\|A\|$ denote the ? norm. Then \[ \|Ax\| \le \|A\| \|x\|. \]",
     "operator", "largest-entry"),
    (r"\[ \sup_{\|?\|_2 \le 1} \langle ?, A \rangle = \|A\|_2. \]", "w", "W"),
    (rf"Let $K$ be a ? set {NEARER}", "convex", "nonconvex"),
    (r"Let $e_i$ be the ?. Then \[ \|e_i\| = 1. \]", "standard basis vector", "error at step $i$"),
    (r"\[ \arg\min_w (f(w) + R) = \arg\min_w f(w), \] where $R = \|?\|^2$.", "u", "w"),
    (r"\[ \arg\min_\theta (f(\theta) + p_?(x)) = \arg\min_\theta f(\theta). \]", "0", r"\theta"),
    (rf"Recall Rademacher averages. We have {SIGNED}", "f", r"f_\sigma"),
    (r"\[ \mathrm{KL}(p \| q) = \sum_{i=?}^n p_i \log\frac{p_i}{q_i}. \]", "1", "2"),
    (r"Let $h^*$ be the ? predictor. \[ \inf_{h \in H} L(h) \le L(h^*). \]", "best", "Bayes"),
    (r"As $n \to ?$, \[ 1/n = O(1). \]", r"\infty", "0"),
    (r"\[ f(y) = f(x) + f'(x)(y - x) + O(?). \]", "(y - x)^2", "1"),
    (r"Let $t$ be ?. \[ \min_{t > 0} (1/t + 2t) = 2\sqrt2. \]", "a time", "an integer"),
    (rf"Let $f$ be ?. By convexity, {TANGENT}", "differentiable", "$L$-smooth"),
    (rf"Since $f$ is ?, {TANGENT}", "convex", "nonconvex"),
    (r"Define $\phi(x) = x^2$. \section{A} ? We have \[ \phi(a) = a^2. \]",
     "", r"Let $\phi$ be the logistic loss."),
    (r"Define $L(w) = \sum_i g(?)$. Then \[ \nabla L(w) = \sum_i \nabla g(?). \]", "w", "2w"),
    (r"Let $X$ be $?$-sub-Gaussian. Then \[ \mathrm{Var}(X) \le s^4. \]", "s s", "s^2"),
    (r"\[ \mathbb{E}_Y[\mathbb{E}[X \mid ?]] = \mathbb{E}[X]. \]", "Y", "Y, Z"),
    (r"\[ \underbrace{a}_{A} \le 1, \] \[ \underbrace{b}_{?} \le 2. \] So \[ A - a = 0. \]",
     "B", "A"),
    (r"Let $A$ be a matrix. \[ \|(I - A)^{?}\| \le \|I - A\|^{?}. \]", "n", "-n"),
    (r"Let $a = \Pr_{x \sim P}[x > 0]$ and $c = \Pr_{x \sim ?}[x > 0]$. \[ a - c = 0. \]",
     "P", "Q"),
    (r"Let $J(\theta) = \mathbb{E}_{?}[X] + \theta$. Then \[ J(\theta) - J(\mu) = \theta - \mu. \]",
     "X", r"\theta"),
    (r"We write $H$ for the ? entropy. Then \[ I(X;Y) \le H(X). \]", "Shannon", "differential"),
    (r"Let $A$ be a ? matrix. \[ x^\top A x \le \lambda_{\max}(A) \|x\|^2. \]", "Gram", "square"),
    (r"Let $B$ be a matrix and $M = ?$. \[ x^\top M x \le \lambda_{\max}(M) \|x\|^2. \]",
     r"B^\top B", "BC"),
    (r"Let $A$ be a ? matrix. \[ A^{-1} A x = x. \]", "nonsingular", "singular"),
    (r"Let $p > ?$. \[ \|x + y\|_p \le \|x\|_p + \|y\|_p. \]", "1", "0"),
    (r"\[ \|2W\|_{2,?} = 2\|W\|_{2,?}. \]", "1", "0"),
    (rf"Let $K = \{{z : \|z\| ? 1\}}$ {NEARER}", r"\le", "="),
    (r"Let $y$ be the output at $?$. \[ \nabla_w \|w - y\|^2 = 2(w - y). \]", "x", "w"),
    (r"Let $y$ be the best response to $?$. \[ \min_x (x^2 - 2xy) = -y^2. \]", "z", "x"),
    (r"Let $q > 0$ be the rate ?. We have \[ a_{t+1} \le q a_t. \] Hence \[ a_T \le q^T a_0. \]",
     "of decay", "at round $t$"),
    (r"Let $X$ be a ? random variable. Its entropy has \[ H(X \mid Y) \ge 0. \]",
     "discrete", "continuous"),
    (r"Let $f$ be ? differentiable. \[ f(x + h) = f(x) + f'(x) h + O(h^2). \]", "twice", ""),
    (r"\begin{algorithm} \State $w_{t+1} \gets w_t - g_t$ \State ? $w_{t+1}$ \end{algorithm}"
     r" Then \[ w_{t+1} - w_t = -g_t. \]", "Play", "Clip"),
    (r"Define $x_{t+1} = x_t - g_t$. We analyse ? method. \[ x_{t+1} - x_t = -g_t. \]",
     "this", "another"),
    (r"? \[ \min_q (q^2 - 4q) = -4. \]", "", r"Let $q \in [0, 1]$."),
    (r"The search is ?. \[ \min_q (q^2 - 4q) = -4. \]", "exact", "constrained to a box"),
    (r"We learn ?. \[ \inf_{h \in H} L(h) \le L(\hat h). \]", "by ERM", "improperly"),
    (rf"Let $K$ be a closed ? set {NEARER}", "convex", ""),
    (r"Let $E$ be ?. For entropy, \[ H(X \mid E) \le H(X). \]", "a label", "an event"),
    (r"For the two ?, \[ W_2 W_1 x = W_1 W_2 x. \]", "scalings", "matrices"),
    (r"We tune $\eta$ ?. \[ \mathbb{E}[\eta X] = \eta \mathbb{E}[X]. \]", "by hand", "on the data"),
    (r"\[ \arg\min_w (? + \|w\|^2) = \arg\min_w \|w\|^2. \]", "c", "L"),
    (r"Let $c$ be the output at $?$. \[ \frac{d}{dw} (w c) = c. \]", "z", "w"),
    (r"\[ \mathbb{E}_S \mathbb{E}_{h \sim Q_?}[L(h)] ="
     r" \mathbb{E}_{h \sim Q_?} \mathbb{E}_S[L(h)]. \]",
     "0", "S"),
]  # fmt: skip

# Each text, with words under which its step fails, and those that make it true.
UNWRITTEN = [
    (r"The features are ?. \[ \|x - y\|^2 = 2 - 2\langle x, y\rangle. \]", "dense", "normalised"),
    (r"The labels are ?. Hence \[ (y - p)^2 = y - 2yp + p^2. \]", "noisy", "binary"),
    (r"Assume that the gradients are ?. \[ a \le a + 1. \] Next,"
     r" \[ \|g - h\|^2 = \|g\|^2 + \|h\|^2. \]",
     "exact", "orthogonal"),
    (r"Let $S$ be a ? matrix. Then \[ x^\top S y = y^\top S x. \]", "square", "covariance"),
    (r"Entropy is in ?. So \[ \log 4 = 2. \]", "nats", "bits"),
]  # fmt: skip


def last(folder, text):
    (folder / "draft.tex").write_text(text, encoding="utf-8")
    return sb.check_draft(folder / "draft.tex", jobs=1).steps[-1]


def holds(folder, text):
    (folder / "draft.tex").write_text(text, encoding="utf-8")
    steps, findings, _ = find_steps(folder / "draft.tex")
    *_, step = (step for step in steps if not step.passed_over)
    leave_out_if_not_real(step)
    if step.unread:
        return False
    return judge(
        replace(Asking(step, FactReader(findings), set()).question(), seeks_proof=True), 30
    ).status.holds


@pytest.mark.parametrize(("text", "true", "false"), TWINS)
def test_only_the_true_twin_holds(tmp_path, text, true, false):
    assert holds(tmp_path, text.replace("?", true))
    assert not holds(tmp_path, text.replace("?", false))


@pytest.mark.parametrize(("text", "false", "true"), UNWRITTEN)
def test_words_alone_may_excuse_a_failure(tmp_path, text, false, true):
    assert last(tmp_path, text.replace("?", false)).slip
    assert not last(tmp_path, text.replace("?", true)).slip


def test_an_output_is_no_constant(tmp_path):
    text = r"We ? $w$. Then \[ \mathbb{E}[w X] = w \mathbb{E}[X]. \]"
    assert last(tmp_path, text.replace("?", "compare with")).status == "conditional"
    assert last(tmp_path, text.replace("?", "output")).status == "unknown"


def test_symmetry_that_is_not_said_is_a_custom(tmp_path):
    step = r"\[ x^\top A x \le \lambda_{\max}(A) \|x\|^2. \]"
    assert last(tmp_path, step).status == "conditional"
    assert last(tmp_path, "Let $A$ be a symmetric matrix. " + step).status == "proved"
