"""A fact serves a proof only while the words after it are known to leave it standing."""

import pytest

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.formulas import FactReader
from symbounds.drafts.context.premises import Asking
from symbounds.drafts.reading.steps import find_steps

FIRST, LAST = r"\[ x^2 \ge x. \]", r"\[ x^3 \ge x. \]"
BOUND, DRAWN = r"\[ g(a) \le b. \]", r"\[ 2g(a) \le 2b. \]"
RATE = r"\[ \eta L \le 1. \]"
SQUARE = r"\[ g(2) + 1 = 5. \]"


def read(folder, text):
    (folder / "draft.tex").write_text(text, encoding="utf-8")
    return find_steps(folder / "draft.tex")[:2]


def premises(folder, text):
    """What a proof of the last step may use."""
    steps, findings = read(folder, text)
    question = Asking(steps[-1], FactReader(findings), set()).question()
    return [p for p in question.premises if p.grade < Grade.POSSIBLE and not p.is_implied]


def in_proof(hypotheses):
    statement = rf"\begin{{theorem}} {hypotheses} \[ a \le b. \] \end{{theorem}}"
    return rf"{statement} \begin{{proof}} We have {LAST} \end{{proof}}"


def after_lemma(hypotheses):
    first = r"\begin{lemma}\label{a} Let $x \ge 1$. Then \[ g(x) \le b. \] \end{lemma}"
    return rf"{first} \begin{{lemma}} {hypotheses} {LAST} \end{{lemma}}"


ENDED = [
    rf"Let $x \ge 1$. {FIRST} Note that the same trick handles fractions, giving {LAST}",
    r"Textbooks often define the schedule as $a_t = 2t$. In our work \[ a_3 = 6. \]",
    in_proof(r"Smith's result, for $x \ge 1$, extends everywhere:"),
    rf"Let $N$ count the inputs satisfying $x \ge 1$. We have {LAST}",
    rf"Let $x \ge 1$. {FIRST} We apply the substitution $x \mapsto 1/x$. We have {LAST}",
    rf"We have {BOUND} We see that this is nonsense. We have {DRAWN}",
    in_proof(r"Let $y > 0$; the method guarantees $x \ge 1$. Then"),
    rf"Let $x \ge 1$. {FIRST} We have exhausted this range. We have {LAST}",
    rf"Assume $x \ge 1$. {FIRST} This uses the cap, which we now lift. We have {LAST}",
    rf"The old proof relies on the fact that $x \ge 1$; the new one gives {LAST}",
    rf"Beyond the textbook range, where $x \ge 1$, we establish {LAST}",
    in_proof(r"Assume the sampler rejects draws with $x \ge 1$. Then"),
    rf"To first order, we have {BOUND} Hence {DRAWN}",
    rf"Up to constants, we have {BOUND} Hence {DRAWN}",
    rf"To leading order, $x \ge 1$. Hence {LAST}",
    rf"The algorithm computes $x \ge 1$. We have {LAST}",
    rf"Let $x \ge 1$. {FIRST} We now tackle tiny inputs, and get {LAST}",
    rf"Let $x \ge 1$. {FIRST} Applying this to $1/x$ and renaming, we get {LAST}",
    rf"We get rid of the assumption that $x \ge 1$, and obtain {LAST}",
    rf"Smith treats it, for $x \ge 1$, and we treat everything: {LAST}",
    rf"Large inputs (i.e., $x \ge 1$) are rare. We have {LAST}",
    rf"Let $y$ be fixed (otherwise we have $x \ge 1$). Then {LAST}",
    rf"Define the good set by $x \ge 1$. We have {LAST}",
    rf"We pretend that the noise vanishes, and we get {BOUND} We also have {DRAWN}",
    rf"We have {BOUND} This follows the literature and is bogus. We have {DRAWN}",
    r"We shun the schedule $a_t = 2t$. We have \[ a_3 = 6. \]",
    r"We allow a negative step size $\eta$ here. Then \[ \eta \ge 0. \]",
    in_proof(r"Assume it is unlikely that $x \ge 1$. Then"),
    after_lemma(r"Under the conditions of Lemma \ref{a} except the first,"),
    after_lemma(r"Let $z$ be as in Lemma \ref{a}. Then"),
    rf"Assume $x \ge 1$. {FIRST} Below the threshold, we get {LAST}",
    rf"Let $x \ge 1$. {FIRST} Set $x \leftarrow x/10$. Then {LAST}",
    rf"Let $x \ge 1$. {FIRST} We write $x$ for the weight. Then {LAST}",
    rf"The first algorithm uses $\eta = 1/L$. The second algorithm satisfies {RATE}",
    rf"We have the following bound: {BOUND} We prove it in two steps. First, {DRAWN}",
    rf"Let $A$ denote the event that $x \ge 1$. Then {LAST}",
    rf"Let $A$ be the set where $x \ge 1$. Then {LAST}",
    rf"Let $y$ be the indicator of $x \ge 1$. Then {LAST}",
    rf"The loss is zero where $x \ge 1$. Then {LAST}",
    rf"Let $x \ge 1$. {FIRST} We divide $x$ by $10$. Then {LAST}",
    rf"Let $x \ge 1$. {FIRST} Taking the limit $x \to 0$, we get {LAST}",
    rf"Initialize $x = 2$. After training, {LAST}",
    rf"We have {BOUND[:-4]} \] up to logarithmic factors. Hence {DRAWN}",
    rf"The proof reduces to {BOUND} We have {DRAWN}",
    r"\begin{lemma} Then $a \le 1$. Moreover, if $x \ge 1$, then $a \le 0$. \end{lemma}"
    rf"\begin{{proof}} We have {LAST} \end{{proof}}",
    rf"We will see that {BOUND} First, {DRAWN}",
    rf"The lemma says that {BOUND} To see this, note that {DRAWN}",
    rf"We have {BOUND} Wrong! We have {DRAWN}",
    rf"The hypothesis $x \ge 1$ is useful. We have {LAST}",
    rf"``Assume $x \ge 1$'' is how the proof starts. We have {LAST}",
    rf"Suppose $x \ge 1$. Then the result is trivial. Thus we have {LAST}",
    rf"\textbf{{Step 1.}} Assume $x \ge 1$. {FIRST} \textbf{{Step 2.}} We have {LAST}",
    rf"\subsection{{Descent}} Set $\eta = 1/L$. \subsection{{Mirror descent}} We have {RATE}",
    rf"Define \[ g(x) = x^2. \] Let $g$ be a function. Then {SQUARE}",
    rf"Let $x \ge 1$. We waive that restriction. We have {LAST}",
    rf"Let $x \ge 1$. {FIRST} Cutting the cord, {LAST}",
    rf"Suppose $x \ge 1$. {FIRST} We bound the negative values. {LAST}",
    rf"Suppose $x \ge 1$. {FIRST} On the left of the interval, {LAST}",
    rf"Suppose $x \ge 1$. {FIRST} On the other hand, {LAST}",
    rf"Suppose $x \ge 1$. {FIRST} We prove the unrestricted bound. {LAST}",
    rf"Suppose $x \ge 1$. {FIRST} We prove the general bound. {LAST}",
    rf"Suppose $x \ge 1$. {FIRST} Therefore $x < 1$. Then {LAST}",
    rf"Suppose that \[ x \ge 1. \] So much for that. We have {LAST}",
    rf"Sometimes, we assume $x \ge 1$. We have {LAST}",
    rf"We need to show that $x \ge 1$. We have {LAST}",
    rf"Let $\eta = 1/L$. For a general step size, {RATE}",
    rf"Set \[ \eta = 1/L. \] With any other tuning, {RATE}",
    rf"By Lemma 2 with $\eta = 1/L$, \[ a \le b. \] We also have {RATE}",
    rf"Heuristically, we have {BOUND} The exact computation gives {DRAWN}",
    rf"Heuristically, we have {BOUND} So \[ g(a) \le b + 1. \] We have {DRAWN}",
    rf"It is a myth that {BOUND} Hence {DRAWN}",
    rf"\begin{{example}} Let $g(x) = x^2$. \end{{example}} We have {SQUARE}",
    rf"Let $g(x) = x^2$. \section{{More}} We have {SQUARE}",
    rf"We want {BOUND} A favourite is \[ g(x) = x^2. \] We have {SQUARE}",
    r"\begin{lemma} For lucky runs, we have \[ g(a) \le b. \] \end{lemma}"
    rf"\begin{{proof}} Clear. \end{{proof}} Hence {DRAWN}",
]
STANDING = [
    in_proof(r"Assuming $x \ge 1$, the recipe in the figure delivers"),
    in_proof(r"Assume the inputs are hefty: $x \ge 1$. Then"),
    after_lemma(r"Under the conditions of Lemma \ref{a},"),
    after_lemma(r"Let $x$ be as in Lemma \ref{a}. Then"),
    rf"Let $x$ and $y$ be such that $x \ge 1$. Then {LAST}",
    rf"Assume $x \ge 1$ (otherwise we are done at a stroke). Then {LAST}",
    rf"Let $x \ge 1$. {FIRST} We bound the cube with a handy gadget: {LAST}",
    rf"Assume $x \ge 1$. {FIRST} The last step follows from a tedious check. Then {LAST}",
    r"\[ x^3 \ge x, \] where the first step is tedious; the last uses the fact that $x \ge 1$.",
    rf"We have {BOUND} This tells us that the error shrinks. We have {DRAWN}",
    r"The tally after $t$ rounds is $a_t = 2t$. We have \[ a_3 = 6. \]",
    r"Descent wanders about for learning rate $\eta$, and \[ \eta \ge 0. \]",
    rf"Let $x \ge 1$. Cutting a long story short, {LAST}",
    rf"Suppose $x \ge 1$. {FIRST} We use the trigamma function. Then {LAST}",
    rf"Suppose $x \ge 1$. In this section we prove the main theorem. We have {LAST}",
    rf"If $x \ge 1$ and $a, b$ are reals such that $a + b = x$, then {LAST}",
    rf"Tiny inputs pose a different puzzle, so we assume $x \ge 1$. We have {LAST}",
    rf"Let $\eta = 1/L$. That deserves a moment's thought. We have {RATE}",
    rf"By Lemma 2 with $\eta = 1/L$, {RATE}",
    rf"Massaging the recursion, we get {BOUND} Hence {DRAWN}",
    rf"Our workhorse will be \[ g(x) = x^2. \] We have {SQUARE}",
    r"\begin{theorem} Gradient descent with step size $\eta = 1/L$ satisfies \[ a \le b. \]"
    rf"\end{{theorem}} \begin{{proof}} We have {RATE} \end{{proof}}",
]


@pytest.mark.parametrize("text", ENDED)
def test_what_may_have_ended_is_no_premise(tmp_path, text):
    assert not [p for p in premises(tmp_path, text) if not p.guards and str(p.term) != "x < 1"]


@pytest.mark.parametrize("text", STANDING)
def test_harmless_words_end_nothing(tmp_path, text):
    assert any(not p.guards for p in premises(tmp_path, text))


def test_a_display_under_unknown_words_is_not_summed(tmp_path):
    text = r" we have \[ a_t \le 1. \] Hence \[ \sum_{t=1}^T a_t \le T. \]"
    assert any(p.indices for p in premises(tmp_path, "Then" + text))
    assert not any(p.indices for p in premises(tmp_path, "Late in the run," + text))


@pytest.mark.parametrize(
    ("text", "role"),
    [
        (r"Consider the quadratic function \[ f(x) = x^2. \]", "definition"),
        (r"We define the matrix $M \in \mathbb{R}^{n \times n}$ as \[ M = 2A. \]", "definition"),
        (r"This gives the following update rule, \[ x_{t+1} = x_t - g_t. \]", "definition"),
        (r"Let $f(x) = x^2$. Its derivative is given by \[ f'(x) = 3x. \]", ""),
        (r"Let $S = a + a$. Hence $S$ is given by \[ S = 3a. \]", ""),
        (r"The update becomes clear: \[ u = v. \] So the first derivative is \[ h(x) = x. \]", ""),
    ],
)
def test_only_a_definition_is_passed_over_as_one(tmp_path, text, role):
    assert read(tmp_path, text)[0][-1].passed_over == role


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        (r"\[ \forall x, |f(x)| \le 1 \]", [""]),
        (r"\[ f(x) \le f(y) \quad \forall x, y > 0 \]", ["", "condition"]),
        (r"\[ s = a + b = \dots, = 2a \]", ["", ""]),
        (r"Hence \[ 2a \le b \implies a \le b/2 \]", ["", ""]),
        (r"We have \begin{gather} 2a \le b \\ \implies a \le b/2 \end{gather}", ["", ""]),
        (r"We have \[ 2a \le b \implies a \le b/2 \]", ["premise", ""]),
        (r"Hence \[ a \ge 1 \implies a^2 \ge a \]", ["premise", ""]),
    ],
)
def test_what_a_display_asserts_is_not_passed_over(tmp_path, text, roles):
    assert [step.passed_over for step in read(tmp_path, text)[0]] == roles
