"""A slip is found, and the same step without it is quiet."""

import re

import pytest

import symbounds as sb
from symbounds.drafts.context.formulas import FactReader
from symbounds.drafts.context.premises import Asking
from symbounds.drafts.judging.judge import judge
from symbounds.drafts.judging.versions import Versions
from symbounds.drafts.reading.steps import find_steps
from symbounds.search.refute.screening import is_screening
from symbounds.search.refute.trials import Trials

MACROS = r"\newcommand{\E}{\mathbb{E}} \newcommand{\R}{\mathbb{R}} "


@pytest.fixture
def check(tmp_path):
    def check(text, name="draft.tex"):
        (tmp_path / name).write_text(MACROS + text, encoding="utf-8")
        return sb.check_draft(tmp_path / name, timeout=30, jobs=1)

    return check


# Each has <<right|wrong>>.
TWINS = [
    r"Let $x_{t+1} = x_t - g_t$, and let $g_t$ be the last eigenvalue. \[ \sum_{s=1}^T (x_s^2 - "
    r"x_{s+1}^2) = x_1^2 - x_{<<T+1|T>>}^2 \]",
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
    r"\section{A} We use $c$, where $\Gamma(x) = \int_0^\infty t^{x-1} e^{-t} dt$. \section{B} Let "
    r"$a > 0$ and $u \in [-1, 1]$. Then \[ \Gamma(a) (1 + u)(1 <<-|+>> u) \le \Gamma(a) . \]",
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
    r"Let $u$ be the last eigenvalue. Then \[ (u + v)^3 = u^3 + <<3|4>> u^2 v + 3 u v^2 + v^3. \]",
    r"Let $b$ be the last eigenvalue. \[ \sum_{i=1}^n \frac{a_i + b}{n} = b + <<\frac{1}{n}|>> "
    r"\sum_{i=1}^n a_i . \]",
    r"Let $a_t$ be the last eigenvalue. \[ \sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{<<T+1|T>>} . \]",
    r"Let $c$ be the last eigenvalue. Then \[ \frac{c + a^2 - b^2}{2} \le \frac{c}{2} + "
    r"\frac{a^2}{2} - <<\frac{b^2}{2}|b^2>> . \]",
    r"Let $v = (x_1^2, \dots, x_n^2)$. Then \[ \|v\|_2^2 = \sum_{i=1}^n x_i^{<<4|2>>} . \]",
    r"Let $g^{(j)}(x) = x^j$ for $j \ge 1$ and $x > 0$. For $k \ge 2$, \[ g^{(k-1)}(x) \cdot x = "
    r"x^{<<k|k+1>>} . \]",
    r"Let $Y$ be a random variable. Then \[ \frac{d}{dt} \E[(t - Y)^2] = <<|->> \E[2(t - Y)]. \]",
]

RESTING_ON_WORDS = [
    r"Let $u, v, w$ be real numbers. By duality, \[ u + 1 = v \quad \text{if } w > 0 . \]",
    r"\[ \mathbf{I} - \mathbf{U} \mathbf{D} \mathbf{U}^\top = \mathbf{U} (\mathbf{I} - \mathbf{D}) "
    r"\mathbf{U}^\top \]",
    r"Let $W$ be a random variable with values in the reals, and let $j \ge 0$ be an integer. "
    r"\[ \Pr(\lfloor W \rfloor = j) = \Pr(j \le W < j + 1) \]",
    r"Let $X$ have a continuous distribution. Then \[ \Pr(X \ge t) = 1 - \Pr(X \le t). \]",
    r"Let $X$ have a symmetric distribution. Then \[ \E[(X + 1)^2] = \E[X^2] - 2\E[X] + 1. \]",
    r"Let $X$ be a Poisson random variable. Then \[ \E[X^2] = \E[X]^2 + \E[X]. \]",
    r"Let $n \ge 1$ be an integer. Then \[ (1 + 1/n)^n \approx 2.718 . \]",
    r"We have \[ 0.693 \cdot 144 \approx 99.81 . \]",
    r"Let $X \sim \mathrm{Exp}(\beta)$. Then \[ \E[X^2] = 2\beta^2. \]",
    r"Let $p$ be the chance of the likelier side. Then \[ \max(\frac{p}{1-p}, \frac{1-p}{p}) = "
    r"\frac{p}{1-p} . \]",
    r"Let $X$ be a random variable. \[ \Pr(|X| \ge t) = \Pr(|X - \E[X]| \ge t) . \]",
    r"\[ h(0, S^{1/2} S^{-1} S^{1/2}) = h(0, I) \]",
    r"\[ w_t - (1 - w_t)(1 + w_t) w_t \le w_t - (1 - w_t) w_t \]",
    r"Let $b$ be the last eigenvalue. \[ \frac{c + a - b}{2} \le \frac{c}{2} + \frac{a}{2} - b. \]",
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


def test_a_list_is_not_edited_in_a_repair(check):
    text = r"Let $v = (x_1^2, \dots, x_n^2)$. Then \[ \|v\|_2^2 = \sum_{i=1}^n x_i^2 . \]"
    [step] = check(text).findings
    assert not step.repair or "norm(v)" in step.repair


def test_a_second_derivative_is_tested(check):
    text = r"Let $F(x) = \Gamma(2+x) \Gamma(2-x)$. For $0 \le x < 2$, \[ x F''(x) \ge F'(x) . \]"
    assert check(text).steps[0].tested


def test_sides_that_are_both_zero_test_no_equation(check):
    text = (
        r"Let $a_j$ be reals. Then \[ \sum_{j=1}^\infty b\, a_j = \sum_{j=1}^\infty -b\, a_j . \]"
    )
    assert not check(text).steps[0].tested


def test_integrals_with_a_removable_singularity_are_compared(check):
    text = r"\[ \int_0^\infty \frac{u}{e^u - 1} du = \int_0^\infty \frac{u^2}{e^u - 1} du \]"
    [step] = check(text).findings
    assert "1.6449340668" in step.reason


def test_a_zero_that_was_mentioned_hides_no_slip_in_a_chain(check):
    report = check(
        r"Equality holds in $s = 0$, so it is enough to see the slope. We have \[ (s + 1)^2 - 1 "
        r"= s^2 + 2s = s (s + 2) = s (s + 3) . \]"
    )
    assert [step.claim for step in report.findings] == ["s*(s + 2) == s*(s + 3)"]


@pytest.mark.parametrize("pairs", [r"x, y \in K", r"x - y \in K"])
def test_points_may_lie_in_the_set_whose_diameter_bounds_them(check, pairs):
    report = check(
        r"Let $f$ be convex and $\beta$-smooth, with a minimum at $x^* \in K$. The diameter is "
        rf"$D = \max_{{{pairs}}} \|x - y\|$. So \[ f(x_1) - f(x^*) \le (1 - 1)(f(x_0) - f(x^*)) + "
        r"\frac{\beta}{2} \|x_1 - x^*\|^2 \le \frac{\beta D^2}{2} \le \frac{2 \beta D^2}{3} . \]"
    )
    assert len(report.steps) == 3 and not report.findings


@pytest.mark.parametrize(("passed", "is_slip"), [(1, True), (10, False)])
def test_a_lucky_instance_in_a_guessed_range_hides_nothing(tmp_path, monkeypatch, passed, is_slip):
    trial = Versions.trial

    def lucky(step, context, length=1):
        return Trials(passed=passed) if is_screening.get() else trial(step, context, length)

    monkeypatch.setattr(Versions, "trial", lucky)
    path = tmp_path / "draft.tex"
    path.write_text(r"\[ s \le \frac{1}{2}(c^2 + a^2 - b^2) \le \frac{c^2}{2} + a^2 - b^2 \]")
    steps, findings, _ = find_steps(path)
    question = Asking(steps[-1], FactReader(findings), set()).question()
    assert bool(judge(question, 10).slip) == is_slip
