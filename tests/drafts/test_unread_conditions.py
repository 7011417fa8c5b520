"""Beside text that was not read, a finding needs an edit that is proved with nothing to spare."""

import re

import pytest

import symbounds as sb

CONVEX = r"Let $f$ be convex, and let $x$ be the solution of the last stage. "
GRADIENT = r"\langle \nabla f(y), x - y \rangle"

# The step is right with the first choice, and a finding with the second.
TWINS = [
    r"Let $Q_s$ be <<the indicator that we query|a real number>>. "
    r"Then \[ Q_s^2 c^2 / p^2 = Q_s c^2 / p^2. \]",
    r"Let $u, v > 0$. <<In the other case, where $u$ exceeds $2v$, the cap binds, and|Then>> "
    r"\[ \min\{u^2, 2uv\} = 2uv. \]",
    CONVEX + rf"Then \[ f(x) \ge f(y) + <<|2>>{GRADIENT}. \]",
    r"Let $a > 0$ be the smallest root. Then \[ 2ab \le a^2 + <<b^2|\frac{b^2}{2}>>. \]",
    r"Let $u$ be the largest margin. Then \[ (u + v)^2 = u^2 + 2uv + v<<^2|>>. \]",
    r"Let $u$ be the largest margin. We have \[ u \le |u| <<\le|\ge>> |u| + v^2 \le |u| + 2v^2. \]",
    r"Let $Z > 0$ be a random variable with $\mathbb{E}[Z] < \infty$. "
    r"Then \[ \mathbb{E}[\log Z] <<\le|\ge>> \log \mathbb{E}[Z]. \]",
    r"Let $A, B \in \mathbb{R}^{d \times d}$ be invertible. "
    r"Then \[ (AB)^{-1} y = <<B^{-1} A^{-1}|A^{-1} B^{-1}>> y. \]",
    r"Let $v \in \mathbb{R}^d$. For the constraint we use \[ \|v\|_2 <<\le|\ge>> \|v\|_1. \]",
    r"Let $M$ be a matrix. Then \[ \mathrm{tr}(M^\top M) = \|M\|_F<<^2|>>. \]",
]

TRUE_BY_THE_WORDS = [
    r"The errors shrink, so \[ \frac{|a_{k+1} - b|}{m} \le \frac{|a_k - b|}{m}. \]",
    r"Let $r_k > 0$ be the least residuals. Suppose $a \le 3 r_k$. Then \[ a^2 \le 9 r_{k-1}^2. \]",
    r"Let $c$ be the smallest eigenvalue. Then \[ a + \frac{b - c}{2} \le a + \frac{b}{2} - c. \]",
    r"Let $u$ be the largest margin. We have \[ |u| + v^2 \le u + v^2. \]",
    r"The masses $q_1, \dots, q_m$ form a probability vector. "
    r"So \[ \sum_{j=1}^m q_j (r_j - b) = \sum_{j=1}^m q_j r_j - b. \]",
    r"Let $u, u' \in \mathbb{R}^m$ be two tables that differ in the first row only. "
    r"So \[ \sum_{j=1}^m u_j - \sum_{j=1}^m u'_j = u_1 - u'_1. \]",
    r"In what follows $K$ stands for a constant whose value may vary. "
    r"For $a \ge 1$, \[ Ka + K \le Ka. \]",
    r"Each stage halves the radius by running \[ r = r/2 \] on its output.",
    r"All arithmetic is done in the field with two elements. So \[ (a + b) + b = a. \]",
    r"Let $J$ indicate whether the arm is pulled. Then \[ \mathbb{E}[J^2] = \mathbb{E}[J]. \]",
    r"We have \[ \frac{c}{m} \le \sqrt{\frac{c}{m}}. \] Here the sample is larger than the cost.",
    r"Then \[ e^{y} \le 1 + y + y^2 \quad \text{(the exponent is at most one)} \]",
    r"Let $u, v \in \mathbb{R}^d$ be perpendicular. Then \[ \|u + v\|^2 = \|u - v\|^2. \]",
    r"Let $X$ and $Y$ be uncorrelated random variables. "
    r"Then \[ \mathbb{E}[(X - Y)^2] - (\mathbb{E}[X - Y])^2 = \mathrm{Var}(X + Y). \]",
    r"Let $x$ be the minimizer of $f$, and let $f$ be convex. "
    r"Then \[ f(y) \ge f(x) - \langle \nabla f(x), y - x \rangle. \]",
    r"Let $Q_s$ be the indicator that we query. Then \[ Q_s^2 c^2 / p^2 = Q_s c^2 / p^2. \]",
    r"Let $u, v > 0$. In the other case, where $u$ exceeds $2v$, the cap binds, and "
    r"\[ \min\{u^2, 2uv\} = 2uv. \]",
    r"Let $g$ be an even function. Then \[ g(a - b) + c = g(b - a) + c. \]",
    r"Let $a, b, c$ be real numbers. On the clean event \[ a \le b \] and \[ b \le c + 2a. \]",
]

# The last step holds with the first choice, and not with the second.
READ = [
    r"Let $g : X \to <<[0, 1]|[-1, 1]>>$. Then \[ g(a) - g(b) \le 1. \]",
    r"Let $c : X \times Y \to <<\mathbb{R}_+|\mathbb{R}>>$. Then \[ c(a, b) + c(b, a) \ge 0. \]",
    r"Let $g$ be a convex function that attains its <<minimum|maximum>> at $x^*$. "
    r"Then \[ g(x^*) \le g(y). \]",
    r"Let $w^*$ be the minimizer of the <<empirical risk|distance to>> $R$. "
    r"Then \[ R(w^*) \le R(v). \]",
    r"Let $w^*$ be the minimizer of $R$<<| plus a penalty>>. Then \[ R(w^*) \le R(v). \]",
    r"Suppose $g$ attains its minimum at $x^*$<<| along the line>>. Then \[ g(x^*) \le g(y). \]",
    r"Let $g : <<\mathbb{R}^d|K>> \to \mathbb{R}$ be a convex function that attains its minimum "
    r"at $x^*$. Then \[ \langle \nabla g(x^*), y - x^* \rangle = 0. \]",
    r"Let $H$ be the Hessian of $f$<<| times $B$>>. Then \[ u^\top H v = v^\top H u. \]",
    r"We first work in the regime $s \le 1$. <<|We turn to the other regime. >>Then \[ s \le 2. \]",
    r"Let $s \ge 1$ be the condition <<number|that we drop>>. Then \[ s + a \ge a. \]",
    r"Let $<<0|-1>> < s < \infty$. Then \[ s + 1 \ge 1. \]",
    r"Let $H$ be the <<Hessian|Jacobian>> of the map. Then \[ u^\top H v = v^\top H u. \]",
    r"<<After|Before>> $k \ge 4$ rounds the gap is \[ \frac1k \le \frac14. \]",
    r"We work in the <<low-noise regime|complement of>> $0 \le s \le 1$, in which \[ s^2 \le s. \]",
    r"The payoff of a coin <<of bias|excludes>> $0 < p < 1$, in nats, obeys \[ p^2 \le p. \]",
    r"Let $s \ge 0$ be the <<total|event>> so far and $a$ the new gadget. Then \[ s + a \ge a. \]",
    r"We have \[ \frac{1}{<<n|m>>} \sum_{i=1}^n c = c. \]",
]


@pytest.fixture
def check(tmp_path):
    def run(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", jobs=1)

    return run


def choices(text):
    return (re.sub(r"<<(.*?)\|(.*?)>>", side, text) for side in (r"\1", r"\2"))


@pytest.mark.parametrize("text", TWINS)
def test_only_the_wrong_twin_is_a_finding(check, text):
    right, wrong = choices(text)
    assert not check(right).findings
    assert len(check(wrong).findings) == 1


@pytest.mark.parametrize("text", TRUE_BY_THE_WORDS)
def test_what_the_words_make_true_is_no_finding(check, text):
    report = check(text)
    assert not (report.steps[-1].status.holds or report.findings)


@pytest.mark.parametrize("text", READ)
def test_only_what_the_words_give_is_used(check, text):
    assert [check(each).steps[-1].status.holds for each in choices(text)] == [True, False]


def test_a_bound_beside_unread_text_gets_no_repair(check):
    [step] = check(CONVEX + rf"Then \[ f(x) \ge f(y) + 2{GRADIENT}. \]").findings
    assert step.repair is None
