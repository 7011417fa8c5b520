"""Notation that has a meaning by custom, or by its use elsewhere in the draft."""

import pytest

import symbounds as sb
from symbounds.drafts.reading.steps import find_steps

KL = r"We write $D$ for the relative entropy. Let $0 < p < 1$."
ENTROPY = "We write $H$ for the entropy."


def written(folder, text, formula):
    (folder / "draft.tex").write_text(rf"{text} \begin{{align}} {formula} \end{{align}}")
    return folder / "draft.tex"


def last_step(folder, text, formula):
    return sb.check_draft(written(folder, text, formula), timeout=30, jobs=1).steps[-1]


def readings(folder, text, formula):
    step = find_steps(written(folder, text, formula))[0][-1]
    return step.unread or "; or ".join(map(str, step.readings))


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (KL, r"D(p \| \frac12) \ge 2(p - \frac12)^2", r"D(p \| \frac12) \ge 3(p - \frac12)^2"),
        ("", r"I(X; Y, Z) = I(X; Y) + I(X; Z \mid Y)", r"I(X; Y, Z) = I(X; Y) + I(X; Z)"),
        (ENTROPY, r"H(X | Y) \le H(X)", r"H(X | Y) \le H(Y)"),
        ("", r"\mathrm{ReLU}(x) - \mathrm{ReLU}(-x) = x", r"2\mathrm{ReLU}(-x) = -2x"),
        (r"Let $n \ge 1$ be an integer.", r"\sum_j^n 2 = 2n", r"\sum_j^n 2 = 2n + 2"),
    ],
)
def test_a_custom_gives_a_conditional_proof(tmp_path, text, true, false):
    step = last_step(tmp_path, text, true)
    assert step.status == "conditional"
    assert any("by custom" in fact.text for fact in step.relies_on)
    step = last_step(tmp_path, text, false)
    assert step.status == "unknown" and not step.tested


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (r"Let $0 < p < 1$.", r"D(p \| \frac12) \ge 2(p - \frac12)^2"),
        (KL + r" Define $D(a \| b) = -|a - b|$.", r"D(p \| \frac12) \ge 0"),
        (KL, r"D_\alpha(p \| \frac12) \ge 2(p - \frac12)^2"),
        ("", r"H(X | Y) \le H(X)"),
        (ENTROPY, r"H(X | Y = y) \le H(X)"),
        (r"Define $\mathrm{sgn}(x) = x$.", r"\mathrm{sgn}(y) \le 1"),
    ],
)
def test_a_custom_needs_a_sign_of_it_and_yields_to_the_text(tmp_path, text, formula):
    step = last_step(tmp_path, text, formula)
    assert step.status == "unknown" and not step.tested


@pytest.mark.parametrize(
    ("text", "formula", "reading"),
    [
        ("", r"e^{(k)} \le e^{(k+1)} e^{x}", "eAt[k] <= eAt[k + 1]*exp(x)"),
        ("", r"e^{(k+1)} \le 2", "exp(k + 1) <= 2"),
        ("", r"0 \le a_i [w - 1]_+", "0 <= a[i]*max(w - 1, 0)"),
        ("", r"0 \le \sin a \cos b", "0 <= sin(a)*cos(b)"),
        ("", r"0 \le (a_1.b)", "0 <= a[1]*b"),
        ("", r"0 \le \mathtt{len(x + 1)}", "0 <= lentt(x + 1)"),
        ("", r"0 \le \mathrm{sd}(X)", "0 <= sqrt(Var[X])"),
        ("", r"0 \le \Sigma_{i=1}^n a_i", "0 <= Sum(a[i], (i, 1, n))"),
        ("", r"0 \le \Pi_{i=1}^n a_i", "0 <= Product(a[i], (i, 1, n))"),
        ("", r"0 \le \Sigma_k a_k", '0 <= Sum(a[k], (k, "first k", "last k"))'),
        (r"The variance is $\Sigma_k$.", r"0 \le \Sigma_k a_k", "0 <= Sigma[k]*a[k]"),
        ("", r"\lim_{x \downarrow 1} x = 1", "Limit(1 + 1/y, y, oo) == 1"),
        ("", r"\lim_{x \to 1^-} yx = y", "Limit(y*(1 - 1/y1), y1, oo) == y"),
        (r"Here $u_i \ln 2$.", r"0 \le u_i (a + b)", "0 <= u[i]*(a + b)"),
        (r"Here $u_i \ln 2$ at $u_i(x)$.", r"0 \le u_i (a + b)", "0 <= u[i](a + b)"),
        (
            r"Then $\operatorname{Wealth}_t \ge 1$.",
            r"0 \le \operatorname{Wealth}_t (1 + g) + \operatorname{Wealth}_t \frac{a}{b}",
            "0 <= Wealth[t]*(1 + g) + Wealth[t]*(a/b)",
        ),
        ("", r"0 \le \operatorname{Reward}_t (1 + g)", "0 <= Reward[t](1 + g)"),
        (
            "",
            r"0 \le \left\{ \begin{array}{ll} 1 & x > 0 \\ 2 & \text{else} \end{array} \right.",
            "0 <= If(x > 0, 1, 2)",
        ),
        ("", r"0 \le \max\{a_i : i \in [n]\} + b", "0 <= Sup(a[i], (i, 1, n)) + b"),
        ("", r"0 \le \min\{a_1, \dots, a_n\}^2", "0 <= Inf(a[i], (i, 1, n))**2"),
        ("", r"0 \le \sqrt d_i", "0 <= sqrt(d[i])"),
        ("", r"0 \le \ell((x, y), h)", r'0 <= ell("(\cdot)"(x, y), h)'),
        (
            "",
            r"0 \le \sum_{k \in \mathbb{Z}} a_k",
            "0 <= Sum(a[k], (k, 0, oo)) + Sum(a[-k], (k, 1, oo))",
        ),
        (r"Let $f' \in F$.", r"0 \le f'(x)", "0 <= fprime(x)"),
        (r"Take $A^\top$ and $u, x, y \in \mathbb{R}^d$.", r"Au = A(x + y)", "A@u == A@(x + y)"),
        (r"\usepackage{commath}", r"0 \le \del{x + 1}^2 \envert{y}", "0 <= (x + 1)**2*abs(y)"),
        (r"\usepackage{mathtools}", r"0 \le \frac{\splitfrac{a}{+ b}}{2}", "0 <= (a + b)/2"),
        (r"Take $w^+(x)$.", r"0 \le w^+(1 - p)", r'0 <= "w^+(\cdot)"(1 - p)'),
        ("", r"\forall x,~ |f(x)| \le 1", "abs(f(x)) <= 1"),
    ],
)
def test_it_is_read(tmp_path, text, formula, reading):
    assert readings(tmp_path, text, formula) == reading


def test_a_constraint_is_read_and_is_no_finding(tmp_path):
    step = last_step(tmp_path, "", r"\min_x x^2 : x^2 + 1 \le x")
    assert step.read and not step.slip and "subject to" in step.reason


def test_a_step_is_tested_in_the_one_reading_that_holds(tmp_path):
    step = last_step(tmp_path, "Let $x > 0$.", r"\log 2x = \log 2 + \log x")
    assert step.status == "unknown" and step.tested
    assert "if it means log(2*x) ==" in step.reason
    assert not last_step(tmp_path, "Let $x > 0$.", r"\log 2x = \log 3 + \log x").tested


def test_a_function_is_not_tested_as_a_product(tmp_path):
    step = last_step(tmp_path, "", r"\sigma(2x + 2y) = 2\sigma(x + y)")
    assert "ambiguous" in step.reason and not step.tested


@pytest.mark.parametrize(
    ("formula", "true", "false"),
    [
        (r"f(x + h) = f(x) + h f'(x) + O(h^@)", "2", "3"),
        (r"f(y) - f(x) = @ \langle \nabla f(x), y - x \rangle + o(\|y - x\|)", "", "2"),
        (r"f(x + h) = f(x) + h f'(x) + @ h^2 f''(x) + o(h^2)", r"\frac12", ""),
        (r"\nabla f(y) = \nabla f(x) @ \nabla^2 f(x) (y - x) + O(\|y - x\|^2)", "+", "-"),
        (r"\frac{3}{n} + \frac{1}{n^2} = O(\frac{1}{@})", "n", "n^2"),
    ],
)
def test_a_remainder_has_its_order(tmp_path, formula, true, false):
    assert last_step(tmp_path, "", formula.replace("@", true)).status == "conditional"
    step = last_step(tmp_path, "", formula.replace("@", false))
    assert step.status == "unknown" and not step.tested


@pytest.mark.parametrize(
    "formula", [r"O(x) = o(x)", r"x = o(x)", r"f(x + h) - f(x - h) = 2h f'(x) + 0 f(x) + O(h^4)"]
)
def test_a_remainder_is_no_smaller_than_is_known(tmp_path, formula):
    step = last_step(tmp_path, "", formula)
    assert step.status == "unknown" and not step.tested


@pytest.mark.parametrize(("rate", "holds"), [(r"\sqrt{k}", True), (r"k^{1/4}", False)])
def test_a_rate_is_tested_at_large_values(tmp_path, rate, holds):
    formula = rf"\sqrt{{k + s}} \lesssim {rate} + \sqrt{{s}}"
    step = last_step(tmp_path, "Let $k$ be an integer.", formula)
    assert step.status == "unknown" and bool(step.tested) == holds


@pytest.mark.parametrize(
    ("first", "then", "holds"),
    [
        (r"\underbrace{a^2 + 1}_{T_1} + b", r"T_1 \ge 1", True),
        (r"\underbrace{a^2 + 1}_{=: A} + b", r"A \ge 1", True),
        (r"\underbrace{a^2 + 1}_{\le A} + b", r"A \le a^2 + 1", False),
        (r"\underbrace{a^2 \cdots a^2}_{K} + b", r"K \ge 0", False),
        (r"\underbrace{a^2 + 1}_{d} + b", r"d \ge 1", False),
        (r"\sum_{i=1}^n \underbrace{a_i^2}_{A}", r"A = a_i^2", False),
    ],
)
def test_a_brace_names_its_part(tmp_path, first, then, holds):
    step = last_step(tmp_path, rf"We have \[ s \le {first} . \] Now", then)
    assert step.status == ("conditional" if holds else "unknown")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (r"The utility is $u_i \le 1$.", "u_i"),
        (r"\section{A} Take $p(x)$. \section{B} Take $p^2$.", "p"),
        (r"Let $g_i : \mathbb{R} \to \mathbb{R}$. Take $g_i y$.", "g_i"),
        (r"The map has $\|T\| \le 1$.", "T"),
    ],
)
def test_what_may_be_a_function_is_not_only_a_factor(tmp_path, text, name):
    assert last_step(tmp_path, text, rf"{name}(2a + 2b) = 2{name}(a + b)").status == "unknown"


@pytest.mark.parametrize(
    ("value", "status"), [(r"\sum_{i=1}^n g_i(x)", "conditional"), (r"g(x)^{3/2}", "unknown")]
)
def test_taylors_theorem_is_not_for_a_function_with_a_kink(tmp_path, value, status):
    formula = r"f(x + h) = f(x) + h f'(x) + O(h^2)"
    assert last_step(tmp_path, rf"Define $f(x) = {value}$.", formula).status == status
