"""Sentences as authors write them, each beside one that must not give the same."""

import pytest

import symbounds as sb

HOLDS = [
    r"Suppose there are $K \ge 2$ arms. Then \[ K^2 \ge 2K. \]",
    r"Given $m \ge 1$ samples and a level $p \in (0, 1)$, set $c = p/m$. Then \[ c < 1. \]",
    r"Let $a > 1$, and run $n = 2a$ iterations. Then \[ n > 2. \]",
    r"Let $u \ge 1$. \[ u > 0. \] By the Cauchy--Schwarz inequality, \[ u^2 \ge u. \]",
    r"Let $G > 0$. Gradient descent with $\eta = 1/G$ has regret at most \[ \eta G^2 = G. \]",
    r"Let $s > 0$. With the choice $t = 2/s$ the bound becomes \[ st = 2. \]",
    r"The cover has $(2/r)^k$ balls at its heart, where $0 < r < 1$. Then \[ 2/r > 2. \]",
    r"Let $c > 0$. Suppose that the gap $d$ satisfies \[ d \ge 2c. \] Then \[ d > c. \]",
    r"Let $B > 0$. Suppose that for all $t > 0$ \[ R \le t + B^2/t. \] Taking $t = B$ we arrive "
    r"at \[ R \le 2B. \]",
    r"Let $n \ge 2$ and $T \ge 1$. Set $c = \ln n / T$. Then \[ cT = \ln n. \]",
    r"Let $g : \mathbb{R} \to \mathbb{R}$ be nondecreasing. Then \[ g(a) \le g(a + b^2). \]",
    r"Let $g : \mathbb{R} \to \mathbb{R}$ be a decreasing function. Then \[ g(a + 1) \le g(a). \]",
    r"The terms $U$ and $V$ are independent random variables with mean zero. "
    r"So \[ \mathbb{E}[UV] = 0. \]",
    r"The sign $s$ and the label $y$ belong to $\{-1, 1\}$. Then \[ s^2 y^2 = 1. \]",
    r"Let $q > 0$. As soon as $n \ge 1/q$, \[ nq \ge 1. \]",
    r"The condition number $K$ is at least one. Then \[ K^2 \ge K. \]",
    r"Assume inductively that $d_k \le 1/2$. Then \[ 2d_k \le 1. \]",
    r"Convexity gives \[ a \le b, \] while smoothness gives \[ b \le c. \] So \[ a \le c. \]",
    r"We have \[ \sum_{s=1}^n (u_s - u_{s-1}) = u_n - u_0. \]",
    r"Let $0 \le q \le 1$ and $Z \sim \mathrm{Bernoulli}(q)$. \[ \mathbb{E}[3^Z] = 1 + 2q. \]",
]
DOES_NOT_HOLD = [
    r"Suppose there are $K \ge 1$ arms. Then \[ K^2 \ge 2K. \]",
    r"Let $u \ge 1$. \[ u > 0. \] By symmetry -- the other sign -- \[ u^3 \ge u. \]",
    r"The curve $2/r$ is not tame, where $0 < r < 1$. Then \[ 2/r > 2. \]",
    r"The walk escapes on the right, where $r > 1$. Then \[ r^2 > r. \]",
    r"Let $c > 0$. Suppose that we stop if the gap $d$ satisfies \[ d \ge 2c. \] Then \[ d > c. \]",
    r"Let $B < 0$. Suppose that for all $t > 0$ \[ R \le t + B^2/t. \] Taking $t = B$ we arrive "
    r"at \[ R \le 2B. \]",
    r"Let $n \ge 2$ and $T \ge 1$. Set $c = \ln n / T$. Then \[ c > 0. \]",
    r"Let $g : \mathbb{R} \to \mathbb{R}$ be nondecreasing. Then \[ g(a) \le g(a + b). \]",
    r"Let $g$ be increasing on $[0, 1]$. Then \[ g(2) \le g(3). \]",
    r"Let $g$ be eventually increasing. Then \[ g(2) \le g(3). \]",
    r"Let $g$ be increasing in $t$. Then \[ g(2) \le g(3). \]",
    r"Let $x \in \mathbb{R}^k$ and $y \in \mathbb{R}^m$. Then \[ \|y\|_1^2 \le k \|y\|_2^2. \]",
    r"Let $X$ be a random variable. By Markov's inequality, \[ X \le 1. \] The failure "
    r"probability is $p$. Hence \[ \mathbb{E}[X] \le 1. \]",
    r"The method fixes $s$ and the weights $y$ are positive. Then \[ sy > 0. \]",
    r"We have \[ a \le b \] while the loop runs. So \[ a \le b + 1. \]",
    r"We have \[ \sum_{s=2}^n 1 \ge 1. \]",
]
# A slip, and a step in like words that is none.
TWINS = [
    (
        r"Let $a > 0$ and $b > 0$. Their mean satisfies \[ (a + b)/2 \le \sqrt{ab}. \]",
        r"Let $a > 0$ and $b > 0$. The optimal pair satisfies \[ (a + b)/2 \le \sqrt{ab}. \]",
    ),
    (
        r"Let $v > 0$. Then \[ e^{-v} + v \le e^{-2v} + v. \]",
        r"Let $v > 0$. Suppose that for all $s > 0$ \[ Q \le e^{-s^2} + s. \] Our heuristic "
        r"$s = \sqrt{v}$ would give \[ Q \le e^{-v} + \sqrt{v}. \]",
    ),
    (
        r"Every $z \in \mathbb{R}^k$ satisfies \[ \|z\|_1 \le \|z\|_2. \]",
        r"Every $z \in \mathbb{R}^k$ satisfies \[ \|z\|_1 \le \sqrt{k} \|z\|_2. \]",
    ),
    (
        r"For integers $1 \le j \le m$, \[ \binom{m}{j} \le (m/j)^j. \]",
        r"For integers $1 \le j \le m$, \[ \binom{m}{j} \ge (m/j)^j. \]",
    ),
    (
        r"Let $0 < q < 1$. Both fail with probability at most \[ q + q \le q^2. \]",
        r"Let $0 < q < 1$ and $a > 0$. With probability at least $q$, \[ a + q \le aq. \]",
    ),
    (
        r"Let $K > 0$ be a constant to be chosen later. For $t \ge 1$, \[ K/t + K/t^2 \le K/t. \]",
        r"Let $K > 0$ be a constant that may change from line to line. For $t \ge 1$, "
        r"\[ K/t + K/t^2 \le K/t. \]",
    ),
    (
        r"Let $a$ and $b$ be real. Then \[ (a + b)^2 = 2 + 2ab. \]",
        r"Let $a$ and $b$ be signs. Then \[ (a + b)^2 = 2 + 2ab. \]",
    ),
    (
        r"Let $c > 0$ and let $w$ be real. Here \[ w^2 \le c|w|. \]",
        r"Let $c > 0$ and let $w$ be real. The size of the weight never exceeds $c$. "
        r"Here \[ w^2 \le c|w|. \]",
    ),
]


@pytest.fixture
def last(tmp_path):
    def last(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1).steps[-1]

    return last


@pytest.mark.parametrize("text", HOLDS)
def test_the_sentence_is_used(last, text):
    assert last(text).status in ("proved", "conditional")


@pytest.mark.parametrize("text", DOES_NOT_HOLD)
def test_a_like_sentence_gives_less(last, text):
    assert last(text).status == "unknown"


@pytest.mark.parametrize(("wrong", "right"), TWINS)
def test_only_the_slip_is_a_finding(last, wrong, right):
    assert last(wrong).slip
    assert not last(right).slip


def test_a_step_is_not_tested_under_itself(last):
    step = last(r"Perhaps $g(x) \le h(x)$ for all $x$, as we would hope. Then \[ g(y) \le h(y). \]")
    assert (step.status, step.tested) == ("unknown", None)
