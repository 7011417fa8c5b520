"""Where comments declare a step's symbols, a range in the text only holds back an alarm."""

import pytest

import symbounds as sb

REAL = "% symbounds real: $x$, $y$\n"
STEP = r"\[ x^2 \ge x \]"


@pytest.fixture
def check(tmp_path):
    def check(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1).steps

    return check


def statuses(steps):
    return " ".join(step.status if step.is_read else "unread" for step in steps)


@pytest.mark.parametrize(
    "text",
    [
        rf"For all $x \ge 1$, {STEP}",
        rf"Assume $x \ge 1$. This is common. So is that. Then {STEP}",
        rf"{STEP} because $x \ge 1$.",
        rf"{STEP} The last step uses $x \ge 1$.",
        rf"\paragraph{{Case $x \ge 1$.}} Here {STEP}",
        rf"\begin{{lemma}} For $x \ge 1$ it is so. \end{{lemma}} \begin{{proof}} {STEP}",
        rf"\begin{{assumption}} We have $x \ge 1$. \end{{assumption}} Fine. Then {STEP}",
        r"\[ x^2 \stackrel{x \ge 1}{\ge} x \]",
        r"\[ x^2 \ge \underbrace{x}_{\le 0} \]",
        r"\begin{align} x^2 \intertext{and as $x \ge 1$} &\ge x \end{align}",
    ],
)
def test_a_condition_in_the_text_excuses_a_step_but_does_not_prove_it(check, text):
    [step] = check(REAL + text)
    assert (step.status, step.slip) == ("unknown", None)
    assert "It is proved with '% symbounds assume:" in step.reason


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (rf"We show that $x^2 \ge x$: {STEP}", "refuted"),
        (rf"{STEP} which gives $x \ge 1$.", "refuted"),
        (rf"For $x \ge 1$, {STEP} Next, {STEP}", "unknown refuted"),
        (rf"\begin{{proof}} Let $x \ge 1$. \end{{proof}} {STEP}", "refuted"),
        (rf"Let $x \ge 1$. \section{{More}} {STEP}", "refuted"),
        (rf"Case 1: $x \ge 1$. {STEP} Case 2: $x < 1$. {STEP}", "unknown refuted"),
        (rf"{STEP} whenever \[ x \ge 1. \]", "unknown unknown"),
        (rf"It is enough to have {STEP}", "unknown"),
        (rf"It is not true that {STEP}", "unknown"),
        (r"Setting this equal to $y$, we get \[ x^2 = 2y \]", "unknown"),
        (r"\[ x^2 \overset{?}{\ge} x \]", "unknown"),
        (r"\[ x^2 \ge x \quad w.p. \; 1/2 \] \[ x \le |x| \quad a.s. \]", "unknown proved"),
        # a definition ends where the text gives its symbol a new meaning
        (r"\[ c := 2 \] Now set $c = 3$. Then \[ 2c = 4 \]", "refuted"),
        (r"\[ c := 2 \] Now let $c > 0$ be arbitrary. Then \[ 2c = 4 \]", "unknown"),
        (r"\[ c := 2 \] Since $c > 0$, \[ 2c = 4 \]", "proved"),
        (r"Substituting $x = 1$ gives \[ x^2 = x \]", "proved"),
        # what letters are
        (r"Let $A, B$ be square matrices. \[ (A+B)^2 = A^2 + 2AB + B^2 \]", "unknown"),
        (r"Let $A, B \in \mathbb{R}^{d \times d}$. \[ AB = BA \]", "unknown"),
        (r"Let $u$ and $v$ be vectors. \[ |u \cdot v| = |u| |v| \]", "unknown"),
        (r"Let $u_t, v_t \in \mathbb{R}^d$. \[ (u_t \cdot v_t)^2 = u_t^2 v_t^2 \]", "unknown"),
        (r"\[ \sum_{h \in H} \delta = |H| \delta \]", "proved"),
        (r"Start at $w^0$. \[ w^{2k} = w^k w^k \quad \text{if } w > 0 \]", "unknown"),
        (r"\[ V^{2\pi} = V^\pi V^\pi \quad \text{if } V^\pi > 0 \]", "unknown"),
        (r"Weights $w_i(t)$. \[ w_i(t+1) - w_i(t-1) = 2w_i \]", "unknown"),
        (r"Means $\hat\mu(t)$. \[ \hat\mu(t+1) - \hat\mu(t-1) = 2\hat\mu \]", "unknown"),
        (r"Logarithms are to base $2$. \[ \log(1 + x^2) \le x^2 \]", "unknown"),
        (r"Logarithms are to base $2$. \[ \log(1 + x^2) \ge 0 \]", "proved"),
        (r"Let $\pi \in (0,1)$ be the prior. \[ \pi > 3 \]", "unknown"),
        ("% symbounds assume: $0 < \\pi < 1$\n\\[ \\pi^2 < \\pi \\]", "proved"),
        ("% symbounds assume: $x \\ge e$\n\\[ \\log x \\ge 1 \\]", "proved"),
        # spaces and words typed as maths
        (r"\[ x^2 \ge x \ \ \ x > 1 \] \[ x^2 \ge x \;\;\; (x > 1) \]", "proved proved"),
        (r"\[ x^2 \ge x \ for \ x > 1 \] \[ x \le |x| \ and \ y < y \]", "proved proved refuted"),
        (r"Update \[ x = x - y \]", ""),
        # a consequence of a cited step may lean on it
        ("\\[ x \\le y \\] % symbounds cite: A\n Hence \\[ 2x \\le 2y \\]", "cited conditional"),
        ("\\[ x \\le y \\] % symbounds cite: A\n Also \\[ 2x \\le 2y \\]", "cited refuted"),
        # conditionals
        (r"\def\full{0} \ifnum\full=1 \[ 1 < 0 \] \else \[ 0 < 1 \] \fi", "proved"),
        (r"\def\full{1} \if1\full \[ 0 < 1 \] \else \[ 1 < 0 \] \fi", "proved"),
        (r"\newtoggle{a}\toggletrue{a} \iftoggle{a}{\[ 0 < 1 \]}{\[ 1 < 0 \]}", "proved"),
        (r"\newboolean{a} \ifthenelse{\boolean{a}}{\[ 1 < 0 \]}{\[ 0 < 1 \]}", "proved"),
        (r"\[ 0 < \ifthenelse{\isodd{1}}{1}{0} \]", "unread"),
    ],
)
def test_statuses(check, text, wanted):
    assert statuses(check(REAL + text)) == wanted


@pytest.mark.parametrize(
    "text",
    [
        r"\[ a + c \le b + c \]",
        r"\[ \frac{\epsilon}{2} + 2\gamma \le \epsilon \]",
        r"\[ 1 + \log n \le 2 \log n \]",
        r"\[ \frac{\epsilon}{1 - \epsilon} \le 2\epsilon \]",
        r"\[ 1 + L \le 2L \]",
        r"\[ \frac{d}{m} + 1 \le 2 \]",
        r"By symmetry, \[ \mathbb{E}[e^{-X}] = \mathbb{E}[e^X] \]",
        r"For $x \ge 2$, \[ x + 2 \le x^2 \]",
        r"Assume $\epsilon \le B$. So \[ \frac{2B}{\epsilon} + 1 \le \frac{3B}{\epsilon} \]",
    ],
)
def test_a_step_that_holds_in_its_context_is_no_slip(check, text):
    assert [step.slip for step in check(text)] == [None]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (r"\[ \lambda t + \frac{\lambda^2}{2} \le \frac{t^2}{2} \]", "a sign"),
        (r"\[ e^a \le a \]", "the direction"),
        (r"\[ p(1 - p) \le \frac18 \]", "a factor 2"),
        (r"Let $u = 8/d^2$. Then \[ d u = \frac{4}{d} \]", "a factor 2"),
        (r"\[ |\mathcal H| \cdot \frac{\delta}{2|\mathcal H|} = \delta \]", "a factor 2"),
    ],
)
def test_slips_are_found_in_context(check, text, kind):
    [step] = check(text)
    assert step.slip.startswith(kind)


def test_the_advice_for_a_step_with_chance_settles_it(check):
    display = r"\[ \Pr(|X| \ge t) \le \frac{\mathbb{E}|X|}{t} \]"
    [step] = check(display)
    assert "It is proved with" in step.reason
    comments = [part for part in step.reason.split("'") if part.startswith("% symbounds")]
    assert statuses(check("\n".join([*comments, display]))) == "proved"


@pytest.mark.parametrize(
    "opening",
    [
        r"\begin{proofof}{Lemma~\ref{LABEL}}",
        r"\begin{proof}\textbf{of Lemma \ref{LABEL}.}",
        r"\section{Proof of \cref{LABEL}} \begin{proof}",
    ],
)
def test_a_proof_takes_the_theorem_that_it_names(check, opening):
    lemmas = (
        "\\begin{lemma}\\label{a}\n% symbounds assume: $x < 1$\n\\end{lemma}"
        "\\begin{lemma}\\label{b}\n% symbounds assume: $x > 1$\n\\end{lemma}"
    )
    found = [statuses(check(lemmas + opening.replace("LABEL", label) + STEP)) for label in "ab"]
    assert found == ["refuted", "proved"]


def test_environments_that_wrap_a_theorem_or_a_proof(check):
    preamble = (
        r"\newenvironment{thm}{\begin{theorem}}{\end{theorem}}\newenvironment{myproof}{}{}"
        "\\begin{thm}\n% symbounds assume: $x > 1$\n\\end{thm}"
    )
    assert statuses(check(preamble + r"\begin{myproof}" + STEP)) == "proved"
    assert statuses(check(preamble + r"\begin{proof}[Proof of Lemma 7]" + STEP)) == "unknown"


@pytest.mark.parametrize(
    ("comment", "claim", "wanted"),
    [
        ("assume: n >= 1, 0 < delta < 1", r"\log(n/\delta) > 0", "proved"),
        (r"assume: $x_i \ge 0$ for $i = 1, \dots, n$", r"\sum_{i=1}^n x_i \ge 0", "proved"),
        (r"assume: $x_i \ge 0 \ \forall i \in [n]$", r"\sum_{i=1}^n x_i \ge 0", "proved"),
        (r"assume: $x_1, \dots, x_n \ge 0$", r"\sum_{i=1}^n x_i \ge 0", "proved"),
        (r"assume: $x_1, \dots, x_n \ge 0$, $n \ge 1$", r"x_{n+1} \ge 0", "unknown"),
        (r"random: $X_1, \dots, X_n$", r"\mathbb{E}[X_1] \le \mathbb{E}[X_2]", "refuted"),
        (r"assume: $k \in \{2, 3, \dots\}$, $m \in \mathbb{N}_{\ge 2}$", r"km \ge 4", "proved"),
        (r"assume: $k \in \{2, 3, \dots\}$", r"k \ge 3", "refuted"),
        (r"integer: $|\mathcal H|$", r"|\mathcal H|^2 \ge |\mathcal H|", "proved"),
    ],
)
def test_comments_as_people_write_them(check, comment, claim, wanted):
    assert statuses(check(f"% symbounds {comment}\n\\[ {claim} \\]")) == wanted


def test_a_witness_keeps_to_what_is_assumed_of_the_symbols_of_a_condition(check):
    [step] = check(
        "% symbounds assume: $x > 0$, $K \\ge 2$\n"
        "Suppose that \\[ x K \\le 2 . \\] It follows that \\[ x^2 \\le x . \\]"
    )
    assert step.status == "proved"
