"""Kinds of steps that have a proof, each beside a false neighbour that must have none."""

import pytest

import symbounds as sb
from symbounds.drafts.judging.derivatives import gradient
from symbounds.drafts.judging.peeling import peeled
from symbounds.kernel.terms import var
from symbounds.syntax.text.reader import parse

SUM = r"\|\sum_{i=1}^n \sigma_i x_i\|_2"
SUP = r"\sup_{f \in F} \sum_{i=1}^n \sigma_i f(z_i)"


@pytest.fixture
def check(tmp_path):
    def check(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=10, jobs=1).steps

    return check


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (
            rf"Let $B > 0$. \[ B\,\mathbb{{E}}[{SUM}] @ B \sqrt{{\mathbb{{E}}[{SUM}^2]}} \]",
            r"\le",
            r"\ge",
        ),
        (
            r"Let $f(x) = \frac12 \|Ax-b\|^2$. Then \[ \nabla f(x) = @(Ax-b) \]",
            r"A^\top",
            "A",
        ),
        (
            r"Let $x \in \mathbb{R}^d$. Define $f(x) = \sum_{i=1}^n f_i(x) + \|x\|^2$."
            r" Then \[ \nabla f(x) = \sum_{i=1}^n \nabla f_i(x) + @ \]",
            "2x",
            "x",
        ),
        (r"Let $F(x) = \exp(g(2x))$. Then \[ F'(x) = @ g'(2x) F(x) \]", "2", ""),
        (r"\[ a + O(2\epsilon^2) + O(@) = a + O(\epsilon^2) \]", r"\epsilon^2", r"\epsilon"),
        (r"\[ @(n) = O(2n) \]", "O", r"\tilde{O}"),
        (
            r"Let $a, b, c > 0$. We have \[ a \lesssim b \] and \[ b \lesssim c . \]"
            r" Hence \[ a \lesssim @ \]",
            "c",
            "c^2",
        ),
        (
            rf"\[ \mathbb{{E}}_S [\mathbb{{E}}_\sigma [{SUP}]] = \mathbb{{E}}_{{@}} [{SUP}] \]",
            r"S, \sigma_1, \dots, \sigma_n",
            r"S, \sigma_1, \dots, \sigma_k",
        ),
        (
            rf"\[ \mathbb{{E}}_{{\sigma \sim P}}[{SUP}]=\mathbb{{E}}_{{\sigma_i\sim @}}[{SUP}] \]",
            "P",
            "Q",
        ),
        (
            rf"\[ \mathbb{{E}}_{{\sigma}} [{SUP}] = \mathbb{{E}}_{{\sigma_@}} [{SUP}] \]",
            "i",
            "j",
        ),
        (r"\[ \sum_{i=1}^n a_i \le b \] Hence \[ \sum_{i=1}^n 2 \ge @ \]", "2", "3"),
        (
            r"With high probability, \[ u \le v/c . \] Also, \[ @ \]",
            r"\frac{2x}{c} = \frac{x}{c} + \frac{x}{c}",
            r"c^2 > 0",
        ),
        (r"\[ \|x + y\|_p \le \|x\|_p @ \|y\|_p \]", "+", "-"),
        (r"\[ \langle x, y \rangle \le \|x\|_A^* \|y\|_@ \]", "A", "B"),
        (r"\[ \|Wx - Wy\|_2 \le \|W\|_{\mathrm{op}} \|x @ y\|_2 \]", "-", "+"),
        (r"Let $A$ be a matrix. \[ x^\top A @ y = x^\top y \]", "A^{-1}", "B^{-1}"),
        (r"\[ u^\top @ v = v^\top @ u \]", r"\nabla^2 f(x)", "A"),
        (r"Let $A$ be a @ matrix. \[ u^\top A v = v^\top A u \]", "positive definite", "square"),
        (r"Let $n \ge 2$. \[ \max_{i=1,\dots,n} (2 a_i) \ge 2 a_@ \]", "n", "{n+1}"),
        (r"\[ \pi^*(x) + \pi^*(x) = @ \]", r"2\pi^*(x)", r"\pi^*(2x)"),
        (r"\[ \mathbb{E}_S \mathbb{E}_T [X]@ = \mathbb{E}_{S,T}[X]@ \]", "", "^2"),
        (r"\[ (7 \cdot 2) // 4 = @ \]", "3", "4"),
    ],
)
def test_a_step_holds_and_its_false_neighbour_does_not(check, text, true, false):
    assert check(text.replace("@", true))[-1].status.holds
    assert not check(text.replace("@", false))[-1].status.holds


def test_a_remainder_is_another_quantity_at_another_point(check):
    steps = check(r"For all $h$, \[ f(h) = h + O(h^2) . \] Hence \[ f(a) - f(-a) = 2a \]")
    assert not steps[-1].status.holds


def theorem(claim, proof):
    return (
        rf"\begin{{lemma}} Let $a \le b$. Then \[ {claim} \] \end{{lemma}}"
        rf"\begin{{proof}} {proof} \end{{proof}}"
    )


CHAIN = r"\[ g(a) \le h(a) + a \le h(b) + b . \]"


@pytest.mark.parametrize(
    ("claim", "proof", "wanted"),
    [
        (r"g(a) \le h(b) + b", f"We have {CHAIN}", "conditional"),
        (r"g(a) \le h(b) + a", f"We have {CHAIN}", "unknown"),
        (r"g(a) \le h(b) + b", rf"Assume $a > 0$. Then {CHAIN}", "unknown"),
        (r"g(a) \le h(b) + b", f"With high probability, {CHAIN}", "unknown"),
        (r"g(a) \le h(b) + b", r"We have \[ g(a) \le h(b) + b . \]", "unknown"),
    ],
)
def test_a_statement_follows_from_the_displays_of_its_proof(check, claim, proof, wanted):
    assert check(theorem(claim, proof))[0].status == wanted


def test_dots_between_rows_stand_for_links_of_the_same_kind(check):
    rows = r"\begin{align} x &\le x + 1 \\ &\vdots \\ &@ x + 9 \end{align}"
    assert [step.status for step in check(rows.replace("@", r"\le"))] == ["proved"] * 2
    assert not check(rows.replace("@", "="))[-1].is_read


@pytest.mark.parametrize(
    "body",
    ["x**3/(1 + x**2)", "exp(-x*y)*sqrt(1 + x**2)", "log(2 + x**2) - y/(3 + x**4)**(3/2)"],
)
def test_a_derivative_agrees_with_the_kernels(body):
    found = gradient(parse(body), var("x"))
    assert sb.check(f"Derivative({body}, x) == {found}", timeout=30).status == "proved"


@pytest.mark.parametrize("body", ["abs(x)", "y**x", "max(x, y)"])
def test_a_part_with_no_rule_has_no_derivative(body):
    assert gradient(parse(body), var("x")) is None


@pytest.mark.parametrize(
    "claim",
    ["c*x <= c*(x + 1)", "x/c <= (x + 1)/c", "c/(x**2 + 2) <= c/(x**2 + 1)", "x**2 <= (x + 1)**2"],
)
def test_a_layer_comes_off_only_with_its_sign(claim):
    [part] = peeled(parse(claim))
    assert sb.check(part, assume=["c > 0", "x > 0"], timeout=30).status == "proved"
    assert sb.check(part, assume=["c < 0", "x < -1"], timeout=30).status == "refuted"
