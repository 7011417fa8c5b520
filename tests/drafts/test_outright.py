"""What loose prose states outright serves the next display. Each twin must not give the same."""

import pytest

import symbounds as sb

TWINS = [
    (
        r"We set each wobble at a threshold $C > 1$. The damage is then \[ C^2 \ge C. \]",
        r"We shun each wobble at a threshold $C > 1$. The damage is then \[ C^2 \ge C. \]",
    ),
    (
        r"Let $q \in (0, 1)$ be the level. Each false lead costs that much, so \[ q^2 \le q. \]",
        r"Let $q \in (0, 1)$ be the level. That range is not needed here, so \[ q^2 \le q. \]",
    ),
    (
        r"The wobbles of the walk obey $|d_i| \le c$ for all $i$. The clutter is then "
        r"\[ \sum_{i=1}^n d_i^2 \le nc^2. \]",
        r"The wobbles of the walk obey $|d_i| \le c$ for most $i$. The clutter is then "
        r"\[ \sum_{i=1}^n d_i^2 \le nc^2. \]",
    ),
    (
        r"If the learner blunders, its margin satisfies $z \le 0$, whence \[ 1 - z \ge 1. \]",
        r"If the learner blunders, its margin satisfies $z \le 0$. Whence \[ 1 - z \ge 1. \]",
    ),
    (
        r"Juggling the estimates, we arrive at the quaint bound \begin{equation}\label{a} R \le "
        r"R/2 + b. \end{equation} Nobody likes it. By \eqref{a}, \[ R \le 2b. \]",
        r"Juggling the estimates, we hope for the quaint bound \begin{equation}\label{a} R \le "
        r"R/2 + b. \end{equation} Nobody likes it. By \eqref{a}, \[ R \le 2b. \]",
    ),
    (
        r"\begin{lemma} If the wobble satisfies $0 \le w \le 1$, then a nudge shrinks it. "
        r"\end{lemma} \begin{proof} Squaring tames it to \[ w^2 \le w. \] \end{proof}",
        r"\begin{lemma} A nudge tames the wobble so well that $0 \le w \le 1$. "
        r"\end{lemma} \begin{proof} Squaring tames it to \[ w^2 \le w. \] \end{proof}",
    ),
    (
        r"It wobbles by $\eta s$, where $\eta > 0$. The clutter is \[ \eta^3 > 0. \]",
        r"We dispense with a stride $\eta > 0$. The clutter is \[ \eta^3 > 0. \]",
    ),
    (
        r"Suppose that $uv \ge 2$. The label does not flip, because \[ uv - 1 > 0. \]",
        r"Suppose that $uv \ge 2$. That does not matter, because \[ uv - 1 > 0. \]",
    ),
    (
        r"The knobs are chosen so that $g \ge 2c$. Then \[ g - c \ge c. \]",
        r"We want to turn the knobs so that $g \ge 2c$. Then \[ g - c \ge c. \]",
    ),
    (
        r"The learner picks among the $K$ arms. So \[ K^2 \ge K. \]",
        r"We know that $K$ arms the trap. So \[ K^2 \ge K. \]",
    ),
    (
        r"Suppose that $|f(a) - g(a)| \le r$ and $|f(b) - g(b)| \le r$. Since $g(a) \le g(b)$, "
        r"\[ f(a) - f(b) \le 2r. \]",
        r"Suppose that $|f(a) - g(a)| \le r$ and $|f(b) - g(b)| \le r$. Since $g(a) \ge g(b)$, "
        r"\[ f(a) - f(b) \le 2r. \]",
    ),
    (
        r"Let $X$ and $Y$ be independent, with variances $v$ and $2b$. Then "
        r"\[ \mathrm{Var}(X + Y) = v + 2b. \]",
        r"Let $X$ and $Y$ be independent, with variances $v$ and $2b$. Then "
        r"\[ \mathrm{Var}(X) = 2b. \]",
    ),
    (
        r"For $t \ge 0$ define $A_t = t^2$. Then \[ A_{t+1} - A_t = 2t + 1. \]",
        r"For $t \ge 0$ define $A_t = t^2$. Then \[ A_t - A_{t-1} = 2t - 1. \]",
    ),
    (
        r"Suppose that $\Pr(X > u) \le e^{-u}$ for all $u \ge 0$. Then "
        r"\[ \int_0^\infty \Pr(X > u) du \le \int_0^\infty e^{-u} du. \]",
        r"Suppose that $\Pr(X > u) \le 0$ for all $u \ge 0$. Then "
        r"\[ \int_0^1 \Pr(X > u) du + \Pr(X > -1) \le 0. \]",
    ),
]
NOT_GRANTED = [
    r"Feasible points satisfy $g \le 0$. The method visits the boundary. Thus \[ 2g \le 0. \]",
    r"The left endpoint satisfies $u \le 0$. Similarly the right endpoint gives \[ u < 1. \]",
    r"When the arm has been pulled, $n \ge 1$. The bonus is \[ n^2 \ge 1. \]",
    r"Let $q \in (0, 1)$ be the level. \[ q > 0. \] Things change at the top. So \[ q^2 < 1. \]",
    r"Let $s > 0$ be the scale. Take a walk, whose random signs $s$ satisfy \[ s^3 > 0. \]",
    r"The winner of the wobble satisfies $u \ge v$. Thus the loser satisfies \[ u - v \ge 0. \]",
    r"\begin{lemma} Every such game has a value $V > 0$. \end{lemma} "
    r"\begin{proof} We get \[ V^3 > 0. \] \end{proof}",
    r"Light wobbles obey $w \le 1$. Heavy wobbles obey \[ w^3 \le 1. \]",
    r"It remains to tune the knob so that $a \le b$. We have \[ a - b \le 0. \]",
    r"The bad event reads \[ X \ge m + t. \] Always, \[ X - m \ge t. \]",
    r"Our target reads \[ a \le b. \] Rearranging gives \[ a - b \le 0. \]",
    r"Let $k \ge 0$. It succeeds after a total of $k$ restarts. Then \[ 2^k \ge 2. \]",
    r"The kernel has a bandwidth $h \le 1$. The tree has depth $h$, and \[ 2^h \le 2. \]",
    r"With confidence $1 - \delta$, the risk obeys $Z \le c$. Hence \[ \mathbb{E}[Z] \le c. \]",
    r"The risk obeys $Z \le c$. This holds with probability $p$. Hence \[ \mathbb{E}[Z] \le c. \]",
    r"\begin{lemma} If $x \le 1$, then it wobbles. \end{lemma} We get \[ x^5 \le 1. \]",
    r"\begin{theorem} If $B > 0$, the walk halts with a count $M \le B^2$. \end{theorem} "
    r"\begin{proof} We get \[ M - B^2 \le 0. \] \end{proof}",
]
# A slip, and a step in like words that is none.
SLIPS = [
    (
        r"Write $h(p) = p^3$. Then \[ h'(p) = 2p^2. \]",
        r"Let $h$ and $h'$ be classifiers. Then \[ h'(p) = 2p^2. \]",
    ),
    (
        r"Let $m \ge 1$. They double, so that the length is \[ \sum_{j=0}^m 2^j = 2^m - 1. \]",
        r"Let $m \ge 1$. Choose it so that the total length is \[ \sum_{j=0}^m 2^j = 2^m - 1. \]",
    ),
    (
        r"Let $R > 0$ and $b > 0$. Then \[ R \le R/2 + b. \]",
        r"Juggling the estimates, we arrive at \[ R \le R/2 + b. \]",
    ),
    (
        r"We get \[ \sum_{i=1}^N w_i(\ell_i + c) = c + \sum_{i=1}^N w_i \ell_i. \]",
        r"Let $w$ be the mixed strategy. "
        r"\[ \sum_{i=1}^N w_i(\ell_i + c) = c + \sum_{i=1}^N w_i \ell_i. \]",
    ),
    (
        r"We split the sample. \[ \sqrt{s/(n/2)} = \sqrt{s/n}. \]",
        r"We ignore all constants. We split the sample. \[ \sqrt{s/(n/2)} = \sqrt{s/n}. \]",
    ),
    (
        r"Let the gaps $d_k$ be real. Then \[ d_k + 2 d_{k+1} \ge d_k + d_{k+1}. \]",
        r"Let the gaps $d_k$ be positive. Then \[ d_k + 2 d_{k+1} \ge d_k + d_{k+1}. \]",
    ),
    (
        r"Two steps shrink it by \[ (1 - ab)^2 = 1 - 2ab. \]",
        r"Neglecting terms of second order, two steps shrink it by \[ (1 - ab)^2 = 1 - 2ab. \]",
    ),
    (
        r"We have \[ \|x_{k+1} - x_k\| \le \|x_k\|/2. \]",
        r"We iterate until \[ \|x_{k+1} - x_k\| \le \|x_k\|/2. \]",
    ),
    (
        r"The second moment is \[ \frac1n \sum_{i=1}^n y_i^2 = \frac1n \sum_{i=1}^n y_i. \]",
        r"These are indicators: \[ \frac1n \sum_{i=1}^n y_i^2 = \frac1n \sum_{i=1}^n y_i. \]",
    ),
    (
        r"We have \[ \sqrt{d/n} + d/n \le 2\sqrt{d/n}. \]",
        r"There are at least as many samples $n$ as dimensions $d$. So "
        r"\[ \sqrt{d/n} + d/n \le 2\sqrt{d/n}. \]",
    ),
]


def last_step(tmp_path, text):
    (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
    return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1).steps[-1]


@pytest.mark.parametrize("k", range(len(TWINS)))
def test_it_holds_only_where_the_text_states_its_ground(tmp_path, k):
    assert [last_step(tmp_path, text).status.holds for text in TWINS[k]] == [True, False]


@pytest.mark.parametrize("k", range(len(NOT_GRANTED)))
def test_what_is_said_of_something_else_is_no_ground(tmp_path, k):
    assert not last_step(tmp_path, NOT_GRANTED[k]).status.holds


@pytest.mark.parametrize("k", range(len(SLIPS)))
def test_a_slip_is_found_unless_the_words_excuse_it(tmp_path, k):
    assert [bool(last_step(tmp_path, text).slip) for text in SLIPS[k]] == [True, False]


def test_what_rests_on_loose_prose_is_only_conditional(tmp_path):
    step = last_step(tmp_path, TWINS[0][0])
    assert (step.status, [fact.text for fact in step.relies_on]) == ("conditional", ["C>1"])
