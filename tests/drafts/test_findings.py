"""A slip is found, and the same step without it is quiet."""

import re

import pytest

import symbounds as sb

MACROS = r"\newcommand{\E}{\mathbb{E}} \newcommand{\R}{\mathbb{R}} "


@pytest.fixture
def check(tmp_path):
    def check(text, name="draft.tex"):
        (tmp_path / name).write_text(MACROS + text, encoding="utf-8")
        return sb.check_draft(tmp_path / name, timeout=30, jobs=1)

    return check


# Each has <<right|wrong>>.
TWINS = [
    r"Let $X$ have density $f(x) = 2x$ on $[0,1]$. Then \[ \E[X] = \frac{<<2|1>>}{3} . \]",
    r"Let $0<q<1$. Suppose $N$ takes each positive integer $j$ with probability $(1-q)q^{j-1}$. "
    r"Then for each integer $k \ge 0$, \[ \Pr(N > k) = q^{<<k|k+1>>} . \]",
    r"Let $a, n \ge 9$. Then \[ e^{-900 n - \log(an)} = e^{-900 n - \log a <<-|+>> \log n} . \]",
    r"Let $\sigma(z) = 1/(1+e^{-z})$. Then \[ \sigma'(z) = \sigma(z)(1 <<-|+>> \sigma(z)). \]",
    r"Let $f(x) = x \log x$ for $x > 0$. Then \[ f''(x) = \frac{1}{<<x|x^2>>} . \]",
    r"Let $X$ be a Bernoulli random variable with parameter $p$. Then \[ \mathrm{Var}(X) = "
    r"p(1<<-|+>>p). \]",
    r"Let $u$ be the largest eigenvalue, and let $v > 0$ and $r = u/v$. Then \[ \frac{u - v}{u "
    r"+ v} = \frac{<<r - 1|r + 1>>}{<<r + 1|r - 1>>}. \]",
    r"Let $X$ be a geometric random variable. Then \[ \Pr(X > t) = 1 - \Pr(X <<\le|\gt>> t). "
    r"\]",
    r"With probability $1-\delta$, \[ R \le \sqrt{c/n} + \sqrt{c/n} = \sqrt{<<4|2>>c/n} . \]",
    r"Let $X$ be a random variable. Then \[ \E[(X + b)^2] = \E[X^2] + <<2|>> b \E[X] + b^2. \]",
    r"We have \[ \ln 2 \approx <<0.693|0.639>> . \]",
    r"With $n = 100$, the bound is \[ \sqrt{2/n} \approx <<0.14|0.41>> . \]",
    r"Let $X$ be exponential with rate $\lambda$. For $t \ge 0$, \[ \Pr(X > t) = <<|1 ->> "
    r"e^{-\lambda t}. \]",
    r"Let $U$ be uniform on $[a, b]$. Then \[ \mathrm{Var}(U) = \frac{(b-a)^2}{<<12|6>>}. \]",
    r"Let $Z$ be a standard normal random variable. For $t > 0$, \[ \Pr(|Z| \ge t) \le "
    r"<<2e^{-t^2/2}|e^{-t^2}>>. \]",
    r"Let $N \sim \mathrm{Poisson}(\lambda)$. Then \[ \E[N^2] = \lambda^2 <<+ \lambda|>>. \]",
    r"Let $S \sim \mathrm{Bin}(n,p)$. Then \[ \Pr(S \ge 1) = 1 - <<(1-p)|p>>^n. \]",
    r"\begin{align} c &\le 1 && \text{since } (a + b)^2 = a^2 + <<2|>>ab + b^2 \end{align}",
]

RESTING_ON_WORDS = [
    r"Let $X$ have a continuous distribution. Then \[ \Pr(X \ge t) = 1 - \Pr(X \le t). \]",
    r"Let $X$ have a symmetric distribution. Then \[ \E[(X + 1)^2] = \E[X^2] - 2\E[X] + 1. \]",
    r"Let $X$ be a Poisson random variable. Then \[ \E[X^2] = \E[X]^2 + \E[X]. \]",
    r"Let $n \ge 1$ be an integer. Then \[ (1 + 1/n)^n \approx 2.718 . \]",
    r"We have \[ 0.693 \cdot 144 \approx 99.81 . \]",
    r"Let $X \sim \mathrm{Exp}(\beta)$. Then \[ \E[X^2] = 2\beta^2. \]",
]


@pytest.mark.parametrize("text", TWINS)
def test_only_the_wrong_twin_is_a_finding(check, text):
    right, wrong = (re.sub(r"<<(.*?)\|(.*?)>>", side, text) for side in (r"\1", r"\2"))
    assert not check(right).findings
    assert [step.status for step in check(wrong).findings] == ["unknown"]


@pytest.mark.parametrize("text", RESTING_ON_WORDS)
def test_what_unread_words_may_make_true_is_no_finding(check, text):
    assert not check(text).findings


def test_a_density_tests_a_step_and_does_not_prove_it(check):
    [step] = check(r"Let $X$ be uniform on $[0, b]$. Then \[ \E[X^2] = b^2/3 . \]").steps
    assert (step.status, bool(step.tested)) == ("unknown", True)


def test_a_guessed_range_gives_way_to_a_stated_one(check):
    text = r"Let $T \ge 1$ and $0 \le x \le T$. Then \[ 0 \le x^2 + T^2 \le x + T^2 . \]"
    assert len(check(text).findings) == 1


def test_a_comment_is_offered_for_a_fact_that_may_not_be_meant(check):
    [step] = check(r"It may or may not be that $x \ge 1$. We have \[ x^2 \ge x . \]").steps
    assert step.wants == (r"% symbounds assume: $x \ge 1$",)


def test_a_refuted_step_is_among_the_findings(check):
    assert check("% symbounds real: $x$\n" + r"\[ x^2 \ge x \]").findings
    assert not check(r"\[ x^2 \ge 0 \] \[ a \le b \]").findings


def test_a_percent_sign_hides_no_step_in_a_file_that_may_not_be_latex(check):
    text = "\\[ 1 < 2 \\]\nIn 50% of runs \\[ 2 < 1 \\]\n% a < b\n"
    report = check(text, "notes.txt")
    assert [(w.line, w.may_hide_steps) for w in report.warnings] == [(2, True)]
    assert not check(text).warnings


def test_a_proviso_reaches_the_steps_that_use_its_step(check):
    *_, first, second = check(
        "\n% symbounds random: $X$, $Y$\n% symbounds assume: same_law(X, Y)\n"
        r"Let $f$ be a function. \[ \E[X - Y] = 0 \] Hence \[ f(\E[X - Y]) + 1 = f(0) + 1 \]"
    ).steps
    assert set(first.provided) == {"E[X]", "E[Y]"}
    assert (second.status, set(second.provided)) == ("proved", {"E[X]", "E[Y]"})


def test_a_sequence_stays_independent_beside_its_bare_letter(check):
    report = check(
        r"Let $X \ge 0$. Let $X_1, \dots, X_n$ be independent. Then"
        r"\[ \E[\prod_{i=1}^n X_i] + \E[X] = \prod_{i=1}^n \E[X_i] + \E[X] . \]"
    )
    assert not report.findings
    assert report.steps[0].status == "proved" or report.steps[0].tested
