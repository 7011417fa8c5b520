"""What the text denies, takes back, leaves to chance or has still to prove is no premise."""

import pytest

import symbounds as sb

MACROS = r"\newcommand{\E}{\mathbb{E}} \newcommand{\R}{\mathbb{R}} "


@pytest.fixture
def check(tmp_path):
    def check(text, name="draft.tex"):
        (tmp_path / name).write_text(MACROS + text, encoding="utf-8")
        return sb.check_draft(tmp_path / name, timeout=30, jobs=1)

    return check


FALSE_AT_THE_END = [
    r"Suppose for contradiction that $a > b$. Then \[ a - b > 0, \] which is absurd. Therefore "
    r"\[ 2a > 2b . \]",
    r"Assume first that $x \ge 0$. Then \[ |x| = x. \] Now assume the opposite. Then \[ |x| + "
    r"x = 2x . \]",
    r"Suppose $x \ge 1$. Then \[ x^2 \ge x. \] We now drop this assumption. Still, \[ x^3 \ge "
    r"x . \]",
    r"Without assuming $x > 0$, we have \[ |x| = x. \]",
    r"It is tempting to assume $x \ge 1$, but we can't. We have \[ x^2 \ge x. \]",
    r"Prior work assumes that $x \ge 1$. Our bound holds without it: \[ x^2 \ge x. \]",
    r"We don't assume $x \ge 1$. Then \[ x^2 \ge x. \]",
    r"Let $f$ be locally convex. Then \[ f((x+y)/2) \le (f(x) + f(y))/2. \]",
    r"Let $X$ and $Y$ be nearly independent random variables. Then \[ \E[XY] = \E[X]\E[Y]. \]",
    r"Let $X$ be a random variable. Assume that $X \le 1$ with probability at least $1 - "
    r"\delta$. Then \[ \E[X] \le 1. \]",
    r"Let $X$ be a random variable. Assume that, with probability $1-\delta$, \[ X \le 1 . \] "
    r"Then \[ \E[X] \le 1. \]",
    r"Let $X$ be a random variable. We have \[ X \le 1 \] with probability $0.9$. Hence \[ "
    r"\E[X] \le 1. \]",
    r"Let $X$ be a random variable, and let $\eta > 0$ be a step size that depends on $X$. "
    r"Then \[ \E[\eta X] = \eta \E[X]. \]",
    r"Let $X_1, X_2, \dots$ be i.i.d. with mean $\mu$, and let $n$ be a stopping time. Then \[ "
    r"\E[\sum_{i=1}^n X_i] = n \mu. \]",
    r"Let $A$ and $B$ be bounded linear operators. Then \[ (A+B)(A-B) = A^2 - B^2. \]",
    r"Let $H$ be the Hessian and $\Sigma$ the covariance. Then \[ H \Sigma H = H^2 \Sigma. \]",
    r"Let $z \in \mathbb{C}$. Then \[ |z|^2 = z^2. \]",
    r"Let $z$ be a complex number. Then \[ z^2 \ge 0. \]",
    r"We work in $\mathbb{F}_2$. Let $x \in \mathbb{F}_2$. Then \[ x + 1 + 1 > x. \]",
    r"Let $\|\cdot\|$ denote the $\ell_\infty$ norm. Then \[ \langle x, y\rangle \le \|x\| "
    r"\|y\|. \]",
    r"Let $f$ be $L$-Lipschitz with respect to the $\ell_1$ norm. Then \[ f(x) - f(y) \le L "
    r"\|x - y\|_2 . \]",
    r"Define $\|x\| = \max_i |x_i|$. Then \[ \langle x, y\rangle \le \|x\| \|y\|. \]",
    r"Let $c = 2$. Then \[ c^2 = 4. \] In what follows $c$ denotes an arbitrary constant. Then "
    r"\[ c^3 = 8. \]",
    r"Let $n \ge 5$. \[ n^2 \ge 25. \] Replacing $n$ by $n - 5$, the new $n$ satisfies \[ n^3 "
    r"\ge 125. \]",
    r"Suppose $a_t \le 1$ for some $t$. Then \[ \sum_{t=1}^T a_t \le T. \]",
    r"\begin{itemize} \item Suppose $x \ge 1$. Then \[ x^2 \ge x. \] \item In the remaining "
    r"range, \[ x^3 \ge x. \] \end{itemize}",
    r"\begin{theorem} Let $x>0$. Then the output $y$ satisfies \[ y \le x. \] \end{theorem} "
    r"\begin{proof} We have \[ y - 1 < x. \] \end{proof}",
    r"\begin{theorem} If $x>0$, the output $y$ satisfies \[ y \le x. \] \end{theorem} "
    r"\begin{proof} We have \[ y - 1 < x. \] \end{proof}",
    r"\begin{theorem} Let $x>0$. Then there exists $y$ such that \[ g(y) \le x. \] "
    r"\end{theorem} \begin{proof} We have \[ g(y) - 1 < x. \] \end{proof}",
    r"\begin{theorem} Let $x>0$. The algorithm returns $y$ such that \[ g(y) \le x. \] "
    r"\end{theorem} \begin{proof} We have \[ g(y) - 1 < x. \] \end{proof}",
    r"\begin{theorem} Let $x>0$. There exists $y$ with $g(y) \le x$. \end{theorem} "
    r"\begin{proof} We have \[ g(y) - 1 < x. \] \end{proof}",
    r"\begin{theorem} For $x>0$, $g(x) \le x$. \end{theorem} \begin{proof} We have \[ g(x) - 1 "
    r"< x. \] \end{proof}",
    r"\begin{theorem} The function $f$ is convex. \end{theorem} \begin{proof} We have \[ "
    r"f((x+y)/2) \le (f(x)+f(y))/2. \] \end{proof}",
]

STILL_GIVEN = [
    r"\begin{theorem} Let $y$ be a number that satisfies \[ y \le x. \] Then it is small. "
    r"\end{theorem} \begin{proof} We have \[ y - 1 < x. \] \end{proof}",
    r"Without loss of generality assume $x \ge 1$. Then \[ x^2 \ge x. \]",
    r"Let $X$ be a random variable. Assume that $X \le 1$ with probability $1$. Then \[ \E[X] "
    r"\le 1. \]",
    r"Suppose for contradiction that $a > b$. Then \[ a - b > 0. \]",
    r"Let $\|\cdot\|$ denote the Euclidean norm. Then \[ \langle x, y\rangle \le \|x\| \|y\|. "
    r"\]",
]


@pytest.mark.parametrize("text", FALSE_AT_THE_END)
def test_the_last_step_does_not_hold(check, text):
    assert check(text).steps[-1].status == "unknown"


@pytest.mark.parametrize("text", STILL_GIVEN)
def test_a_hypothesis_in_like_words_is_used(check, text):
    assert check(text).steps[-1].status == "proved"


def test_a_step_in_the_other_case_is_no_finding(check):
    report = check(
        r"Assume first that $x > 0$. Now assume the opposite. Then \[ |x| + x = x - x. \]"
    )
    assert not report.findings
