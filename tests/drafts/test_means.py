"""Steps with means and suprema, each beside a false neighbour that must not hold."""

from dataclasses import replace
from typing import NamedTuple

import pytest

import symbounds as sb
from symbounds.drafts.context.formulas import FactReader
from symbounds.drafts.context.premises import Asking
from symbounds.drafts.judging.judge import judge
from symbounds.drafts.reading.steps import find_steps
from symbounds.kernel.verdict import Status
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.source import tokens_of
from symbounds.syntax.latex.read.total_means import are_total

SIGNS = "We study the Rademacher complexity. "
LABELS = SIGNS + r"The labels are $y \in \{\pm 1\}$. "
SUM = r"\sum_{i=1}^n"
SUP = rf"\mathbb{{E}}_\sigma \sup_{{f \in F}} {SUM}"


class Judged(NamedTuple):
    status: Status
    relies_on: list[str]


@pytest.fixture
def last(tmp_path):
    """The status of the last step and the texts that it relies on, with no search for a slip."""

    def last(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        steps, findings, _ = find_steps(tmp_path / "draft.tex")
        asking = Asking(steps[-1], FactReader(findings), set())
        outcome = judge(replace(asking.question(), seeks_proof=True), 10)
        return Judged(outcome.status, [asking.facts[k].text for k in outcome.sources])

    return last


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (r"\[ \sup_{\|w\|_2 \le B} \langle w, 2v \rangle = @\|v\|_2 \]", "2B", "B"),
        (r"\[ \sup_{\|w\|_1 \le B} \langle w, v \rangle = B\|v\|_@ \]", r"\infty", "1"),
        (r"\[ \inf_{\|w\|_2 \le B_w} (c + w^\top v) = c @ B_w\|v\|_2 \]", "-", "+"),
        (r"\[ \sup_{w : \|w\|_2 \le 1 @} \langle w, v \rangle = \|v\|_2 \]", "", r", w \ge 0"),
        (r"\[ \sup_u (a(u) + b(u)) @ \sup_u a(u) + \sup_{u'} b(u') \]", r"\le", "="),
        (r"Let $c @ 0$. \[ \inf_{\lambda \ge 0} (\lambda^2 - 2c\lambda) = -c^2 \]", ">", "<"),
        (r"\[ \@_{y \in \mathbb{R}^d} (g^\top y + \|y\|_2^2) = -\|g\|_2^2/4 \]", "min", "max"),
        (r"\[ \inf_{\eta > 0} (4/\eta @ \eta) = 4 \]", "+", "-"),
        (r"\[ \mathbb{E}_{a \sim p}[g(a)] = \sum_{a \in @} p(a) g(a) \]", "[K]", "S"),
        (r"\[ \Pr[A \mid @] \Pr[B] = \Pr[A \cap B] \]", "B", "B, X"),
        (r"\[ \Pr[X > 1, E] + \Pr[X > 1, @] = \Pr[X > 1] \]", r"\bar E", "E"),
        (r"\[ \mathbb{E}^\pi[2X] = 2\mathbb{E}^@[X] \]", r"\pi", r"\mu"),
        (r"\[ \sum_{v \sim u} x_u y_v = x_u \sum_{v \sim @} y_v \]", "u", "w"),
        (r"Let $c(e) > 0$ for all $e \in E$. \[ \sum_{e \in @} c(e) \ge 0 \]", "E", "F"),
        (r"\[ \Pr[\sup_{v \in V} X_v \ge 1] \le \sum_{v \in @} \Pr[X_v \ge 1] \]", "V", "S"),
        (r"Let $f(y) \ge 0$ for all $y \in K$. Let $@ \in K$. \[ f(x') \ge 0 \]", "x'", "x"),
        (
            r"Let $x_{t+1} = \arg\min_{x \in K} F_t(x)$ and $u \in K$."
            r" \[ F_{t-1}(@) \le F_{t-1}(u) \]",
            "x_t",
            "x_{t+1}",
        ),
        (r"\[ ax^* - e^{|x^*|} \le \@_x (ax - e^{|x|}) \]", "sup", "inf"),
        (r"\[ \max_i |2\alpha| = 2|@| \]", r"\alpha", r"\eta"),
        (r"\[ \max_{p \in \Delta_n} \|p\|_@ = 1 \]", "1", "2"),
        (
            r"\[ \sup_{g \in C} \sup_{f \in B(g)} (1 + @(z)) = 1 + \sup_{g \in C} g(z) \]",
            "g",
            "f",
        ),
    ],
)
def test_what_the_notation_means(last, text, true, false):
    assert last(text.replace("@", true)).status == "proved"
    assert not last(text.replace("@", false)).status.holds


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (rf"@ \[ \mathbb{{E}}_\sigma [{SUM} \sigma_i x_i] = 0 \]", SIGNS, ""),
        (
            rf"{SIGNS} @ \[ \mathbb{{E}}_\sigma [{SUM} \sigma_i^4] = {SUM} 1 \]",
            "",
            r"Let $\sigma_i \sim N(0, 1)$.",
        ),
        (rf"{SIGNS} \[ \mathbb{{E}}_\sigma [{SUM} \sigma_i @(z_i)] = 0 \]", "f", r"\hat f"),
        (
            rf"{SIGNS} Let $x_i = @$. \[ \mathbb{{E}}_\sigma [{SUM} \sigma_i x_i] = 0 \]",
            "2 z_i",
            r"2 \sigma_i",
        ),
        (rf"@ \[ {SUP} \sigma_i y_i f(x_i) = {SUP} \sigma_i f(x_i) \]", LABELS, SIGNS),
        (
            r"Let $x_{t+1} = x_t - g_t$. \[ \mathbb{E}_t[x_t g_t] = @ \]",
            r"x_t \mathbb{E}_t[g_t]",
            r"g_t \mathbb{E}_t[x_t]",
        ),
        (
            r"Let $@$. \[ \sup_{f \in G} L(f) \le \sup_{f \in F} L(f) \]",
            r"G \subset F",
            r"F \subset G",
        ),
        (r"\[ \sum_{v \in V \setminus S} a_v^@ \le \sum_{v \in V} a_v^@ \]", "2", "3"),
        (r"\[ \sum_{a=1}^@ g(a) \mathbb{1}\{a_t = a\} = g(a_t) \]", "K", "{K-1}"),
        (r"\[ \Pr[X > 1]^k = (1 @ \Pr[X \le 1])^k \]", "-", "+"),
        (rf"{SIGNS} \[ \mathbb{{E}}_{{\sigma_@}} [{SUM} \sigma_i x_i] = 0 \]", "i", "n"),
        (
            rf"{SIGNS} The $\sigma_i$ are @. \[ \mathbb{{E}}_\sigma [{SUM} \sigma_i] = 0 \]",
            "fair signs",
            "biased signs",
        ),
        (r"Let $x' = \Pi_@(x)$. \[ \min_{d \in W} \|y - d\| \le \|y - x'\| \]", "W", "V"),
        (r"Let $0 \le b \le @$. \[ \max_{c \in [0, 1]} h(c) \ge h(b) \]", "1", "2"),
        (r"\[ \min_j \sum_{t=1}^T g_{t,j} \le \sum_{t=1}^T g_{t,@} \]", "a^*", "0"),
        (
            r"Let $f(y) \ge 0$ for all $y \in K$. Let $x_1 \in K$@."
            r" \[ f(x^*) + f(x_{t+1}) \ge 0 \]",
            "",
            " and $x_{t+1} = x_t - g_t$",
        ),
        (r"Let $w_t \in \Delta_K$. \[ \sum_{i=1}^@ 2w_{t,i} = 2 \]", "K", "k"),
        (r"Let $w_t \in \Delta_K$. \[ \sum_{i=1}^K w_{t,i}^2 @ 1 \]", r"\le", "="),
        (
            r"Let $w_{t+1,i} = w_{t,i} @$ and $p_{t,i} = w_{t,i} / \sum_{j=1}^K w_{t,j}$."
            r" \[ \sum_{i=1}^K p_{t,i} a_i^2 \ge 0 \]",
            "e^{-g_{t,i}}",
            "(1 - g_{t,i})",
        ),
        (
            r"Let $p_i = e^{a_i} / \sum_{j=1}^K e^{@a_j}$. \[ \sum_{i=1}^K p_i^2 \le 1 \]",
            "",
            "2",
        ),
        (r"\[ \sum_{s'} P(@) (V(s') + 1) = 1 + \sum_{s'} P(@) V(s') \]", "s'|s", "s|s'"),
        (
            r"\[ \mathbb{E}_{I_t \sim p_t}[@_t(I_t)] = \sum_{i=1}^K p_t(i) @_t(i) \]",
            r"\ell",
            r"\hat\ell",
        ),
        (
            r"Draw $I_t \sim p_t$. \[ \mathbb{E}_t[@_t(I_t)] = \sum_{i=1}^K p_t(i) @_t(i) \]",
            r"\ell",
            "r",
        ),
        (
            r"Draw $I_t \sim p_t$."
            r" \[ \mathbb{E}[g_{t,I_t} \mid \mathcal F_@] = \sum_{i=1}^K p_{t,i} g_{t,i} \]",
            "{t-1}",
            "t",
        ),
        (
            r"Let $D_\psi$ be the Bregman divergence, $u \in K$ and"
            r" $x_{t+1} = \arg\min_{x \in K} \langle g_t, x \rangle + D_\psi(x, x_t)$. \[ \langle"
            r" g_t + \nabla\psi(x_{t+1}) - \nabla\psi(x_t), x_{t+1} - u \rangle @ 0 \]",
            r"\le",
            r"\ge",
        ),
        (
            r"Let $p$ and $@$ be distributions. \[ \sum_x (p(x) - q(x) + 2p(x)) = 2 \]",
            "q",
            "r",
        ),
        (r"\[ |Q(s, a) - R(s, @)| \le \|Q - R\|_\infty \]", "a", "b"),
        (r"Let $p$ be a distribution over $[K]$. \[ \sum_{i=1}^k @(i) \le 1 \]", "p", "q"),
        (r"Let $c_t \in [@,1]^K$. \[ \sum_{j=1}^K c_t(j) \ge 0 \]", "0", "-1"),
        (r"\[ \sum_{j=1}^K g_j \mathbb{1}\{j = i\} = g_@ \]", "i", "1"),
        (r"\[ F(\sum_{i=1}^{t-1} g_i + g_t) = F(\sum_{i=@}^t g_i) \]", "1", "0"),
        (
            r"Let $F$ be $b$-strongly convex, $x^* = \arg\min_{x \in K} F(x)$ and $y \in K$."
            r" \[ F(x^*) \le F(y) - @ \|x^* - y\|^2 \]",
            r"\frac{b}{2}",
            "b",
        ),
        (r"\[ \Pr[A^c \mid B] = 1 - \Pr[A \mid @] \]", "B", "C"),
        (r"\[ L(@) \le \sup_{h \in \mathcal{H}} L(h) \]", r"\hat h", "g"),
        (
            r"Let $n \ge 1$, and suppose that $\mathbb{E}[x^2] \le 3$."
            rf" \[ {SUM} \mathbb{{E}}[@_i^2] \le 3n \]",
            "x",
            "z",
        ),
        (r"Suppose that $f(z) \le 1$. \[ \sup_{@ \in F} @(z_1) \le 1 \]", "f", "g"),
        (r"@ that $f(z) \le 1$. \[ \sup_{f \in F} f(z) \le 1 \]", "Assume", r"Fix $f \in F$ such"),
    ],
)
def test_a_convention_is_only_claimed_and_shows(last, text, true, false):
    step = last(text.replace("@", true))
    assert step.status == "conditional"
    assert any(text.endswith("(by custom)") for text in step.relies_on)
    assert not last(text.replace("@", false)).status.holds


def test_what_a_subscript_holds_fixed_keeps_no_law(last):
    text = SIGNS + r"Let $\mathbb{E}[x_i] = 0$."
    text += rf" \[ \mathbb{{E}}_\sigma [{SUM} \sigma_i^2 x_i] = 0 \]"
    assert not last(text).status.holds


@pytest.mark.parametrize(
    ("formula", "is_total"),
    [
        (rf"E_z[{SUM} f(z_i)] = E_{{\sigma, z}}[{SUM} \sigma_i f(z_i)]", True),
        (rf"E_z[{SUM} \sigma_i f(z_i)] = E_{{\sigma, z}}[{SUM} \sigma_i f(z_i)]", False),
        (rf"E_{{z_1, \dots, z_n}}[{SUM} z_i] = {SUM} E_{{z_i}}[z_i]", True),
        (rf"E_{{z_2, \dots, z_n}}[{SUM} z_i] = {SUM} E_{{z_i}}[z_i]", False),
        (rf"E_z[{SUM} z_i z_1] = {SUM} E_{{z_i}}[z_i z_1]", False),
        (r"E_x[x y] = E[x y]", False),
        (r"E_{x \sim Q}[f(x)] = E[f(x)]", False),
        (r"E_x[E_y[x y]] = E_{x, y}[x y]", True),
        (r"E_x[E_y[x y]^2] = E_{x, y}[x y]", False),
        (r"E_x[E_y y + x y] = E_{x, y}[y + x y]", False),
        (r"E[X] = E_Y[E[X \mid Y]]", True),
        (r"E[X] = E_Z[E[X \mid Y]]", False),
        (r"E[X Y] = E_Y[X E[Y \mid Y]]", False),
        (r"\sup_f E_P[f] = \sup_f E_Q[f]", False),
    ],
)
def test_subscripts_that_only_list_the_letters_below_them(formula, is_total):
    nodes = nest(tokens_of(formula.replace("E", r"\mathbb{E}"), "draft.tex", 1))
    assert are_total(nodes) == is_total


def test_a_slip_under_a_mean_over_signs_is_a_finding(tmp_path):
    text = rf"{SIGNS} Let $n \ge 1$. \[ {SUP} \sigma_i (2f(x_i) - 1) = {SUP} \sigma_i f(x_i) \]"
    (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
    assert sb.check_draft(tmp_path / "draft.tex", timeout=10, jobs=1).steps[0].slip


def test_a_sum_with_an_indicator_has_one_term():
    claim, inside = "Sum(P[V == i], (i, 1, n)) == 1", "1 <= V <= n"
    assert sb.check(claim, inside, integers="V n", random="V").status == "proved"
    assert sb.check(claim, "1 <= V", integers="V n", random="V").status == "refuted"


@pytest.mark.parametrize(
    ("lead", "status"), [("", "conditional"), ("Let $a$ be a random variable.", "unknown")]
)
def test_a_parameter_is_fixed_unless_the_text_says_otherwise(tmp_path, lead, status):
    text = lead + r" \[ \mathbb{E}[aX] = a\mathbb{E}[X] \]"
    (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
    assert sb.check_draft(tmp_path / "draft.tex", timeout=10, jobs=1).steps[0].status == status


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (r"Let $x, @ \in K$. \[ \min_{y \in K} f(y) \le f(x') \]", "x'", "z"),
        (
            r"Let $x_t \in K$ for all $t$. \[ @ \le \sum_{t=1}^T f_t(x_t) \]",
            r"\sum_{t=1}^T \min_{x \in K} f_t(x)",
            r"\min_{x \in K} \sum_{t=1}^T f_t(x)",
        ),
    ],
)
def test_an_extremum_is_bounded_only_at_points_that_are_put_in_its_set(last, text, true, false):
    step = last(text.replace("@", true))
    assert step.status.holds and [r"\in K" in text for text in step.relies_on] == [True]
    assert not last(text.replace("@", false)).status.holds


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (r"Let $S \subseteq [@]$. \[ \sum_{t \in S} a_t^2 \le \sum_{t=1}^T a_t^2 \]", "T", "N"),
        (r"\[ \sum_{t \in [T] \setminus S} a_t^@ \le \sum_{t=1}^T a_t^@ \]", "2", "3"),
    ],
)
def test_a_sum_over_some_rounds_is_a_part_of_that_over_all(last, text, true, false):
    assert last(text.replace("@", true)).status.holds
    assert not last(text.replace("@", false)).status.holds


LEAST = r" \[ \min_{x \in K} f(x) \le f(x_{t+1}) \]"
TOTAL = r" \[ \sum_{i=1}^K p_{t,i} = 1 \]"
DRAW = r" \[ \mathbb{E}_{I_t \sim @_t}[g_{t,I_t}] = \sum_{i=1}^K p_{t,i} g_{t,i} \]"
GIVEN_THE_PAST = r" \[ \mathbb{E}_t[c_t g_{t,I_t}] = c_t \sum_{i=1}^K p_{t,i} g_{t,i} \]"
RULE = r"Let $w_{t+1,i} = w_{t,i} e^{-g_{t,i}}$"


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (r"Let $x_t \in K_t$. \[ \min_{x \in K_t} f(x) \le f(x_@) \]", "t", "{t+1}"),
        (r"Let $x_t \in K$. \[ \min_{x \in K} f(x) \le f(x_{t+@}) \]", "1", "1/2"),
        (r"Let $x_1 \in K$, $x_{t+1} = x_t + @$." + LEAST, "c(v_t - x_t)", "g_t/L"),
        (r"Let $x_1 \in K$, $x_{t+1} = (1 - c)x_t @ c v_t$." + LEAST, "+", "-"),
        (r"Let $x_1 \in K$, $x_{t+1} = \Pi_@(y_t)$." + LEAST, "K", "L"),
        (
            r"Let $x_{t+1} = \arg\min_{x \in @} F_t(x)$, $u \in @$."
            r" \[ F_{t-1}(x_t) \le F_{t-1}(u) \]",
            "K",
            "K_t",
        ),
        (r"Let $@ \ge 1$. \[ \inf_{n \ge 1} h(n) \le h(@) \]", "k", "u"),
        (r"Let $a^* \in [K]$. \[ \max_{1 \le j \le @} g_j \ge g_{a^*} \]", "K", "m"),
        (r"The arms are $@, \dots, K$. Draw $I_t \sim p_t$." + TOTAL, "1", "0"),
        (r"There are $K$ arms and $@$ experts. Draw $I_t \sim p_t$." + TOTAL, "K", "N"),
        (r"Let $p \in \Delta_K$. \[ \sum_{@} p_i = 1 \]", "i", "i > j"),
        (r"Let $p_t \in \Delta_K$. \[ \sum_@ \le 1 \]", "{i=1}^k p_{t,i}", "{t=1}^T p_{i,t}"),
        (
            r"Let $\Delta_K$ be the @, and $p_t \in \Delta_K$. \[ \|p_t\|_1 = 1 \]",
            "simplex",
            "ball",
        ),
        (r"Let $p_i = e^{a_i} / \sum_{j=1}^K e^{a_j}$. \[ \sum_{i=@}^K p_i \le 1 \]", "2", "0"),
        (RULE + r" and $w_{1,i} = @$. \[ w_{t+1,i} > 0 \]", "1", "-1"),
        (r"Let $@_{t+1} = @_t e^{-1}$. \[ @_{t+1} \le @_t \]", "W", "x"),
        (r"Draw $I_t \sim p_t$." + DRAW, "p", "q"),
        (r"Draw $I_t \sim p_t$. Now draw $I_t \sim @_t$." + GIVEN_THE_PAST, "p", "q"),
        (
            r"Draw $I_t \sim p_t$. Let $c_t$ be the cost of the @."
            + GIVEN_THE_PAST.replace("E}_t", r"E}_{I_t \sim p_t}"),
            "day",
            "arm played",
        ),
        (r"\[ \sum_{i=1}^n p(@|y) \le n \]", "i", "x_i"),
        (r"The kernel is @stochastic. \[ \sum_{s'} P(s'|s,a) = 1 \]", "", "sub-"),
        (r"Let $\hat @(s'|s) = N(s,s')/c$. \[ \sum_{s'} \hat P(s'|s) = 1 \]", "R", "P"),
        (
            r"Let $\mathcal A$ be the set of @ actions. \[ \sum_{a \in \mathcal A} \pi(a|s) = 1 \]",
            "all",
            "optimal",
        ),
    ],
)
def test_a_convention_gives_way_to_the_text(last, text, true, false):
    assert last(text.replace("@", true)).status.holds
    assert not last(text.replace("@", false)).status.holds


def test_only_custom_takes_a_start_for_all_rounds(last):
    assert last(r"Let $x_1 \in K$." + LEAST).status == "conditional"


def test_an_open_norm_is_not_tested_as_the_largest_one(tmp_path):
    (tmp_path / "draft.tex").write_text(r"\[ \langle x, y \rangle \le \|x\|_\Omega \|y\|_\Omega \]")
    assert not sb.check_draft(tmp_path / "draft.tex", jobs=1).steps[0].tested
