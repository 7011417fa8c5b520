"""In a draft, what has no term is opaque, and a reading says what it takes for granted."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.syntax.inputs.usage import check_usage
from symbounds.syntax.latex.read.context import Findings, Setting, is_opaque
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.marks import has_marks
from symbounds.syntax.latex.read.names import settle_entries
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Unread
from symbounds.syntax.latex.read.source import tokens_of

CASES = 1500
DRAFT = Setting(opaque=True)


def nodes_of(latex):
    return nest(tokens_of(latex, "draft.tex", 1))


def read(latex, findings=None, **known):
    [statement] = lay_out(nodes_of(latex)).statements
    how = Reader.formula if statement.signs else Reader.expression
    [term], _ = readings(
        how, tuple(statement.nodes), replace(DRAFT, **known), findings or Findings()
    )
    return term


@pytest.mark.parametrize(
    ("latex", "means"),
    [
        (r"\ell(h, z) - f(x + y)", "ell(h, z) - f(x + y)"),
        (r"\sum_{t=1}^T f_t(x_t) - f_t(u)", "Sum(f(t, x[t]) - f(t, u), (t, 1, T))"),
        (r"f_t(x)", "f_t(x)"),
        (r"f'(x)^2", "grad(f, x)**2"),
        (r"\sum_{i=1}^n w^T x^{(i)}", "Sum(dot(w, xAt[i]), (i, 1, n))"),
        (r"(1 - \eta)^T D", "(1 - eta)**T*D"),
        (r"v^\top L v", "dot(v, L@v)"),
        (r"\eta(x - y)", "eta*(x - y)"),
        (r"r_D^t - r_D^0", "rRound_tD - rRound_0_D"),
        (r"L(x) \le L", "L_of(x) <= L"),
        (r"\sum_i a_i = \sum_{i=1}^n b_i", "Sum(a[i], (i, 1, n)) == Sum(b[i], (i, 1, n))"),
        (r"\Phi(x) + \Gamma(x)", "Phi(x) + Gamma(x)"),
        (r"(\sum a_i) / \sum_{i=1}^n c_i", "Sum(a[i], (i, 1, n))/Sum(c[i], (i, 1, n))"),
        (r"\texttt{d\_in} + 1", "d_intt + 1"),
        (r"a \le \dots \le b", "a <= b"),
        (r"\log 2 \approx 0.69", "abs(log(2) - 0.69) <= 1/100"),
    ],
)
def test_readings(latex, means):
    [term], _ = settle_entries([read(latex)])
    check_usage([term])
    assert str(term) == means


def test_the_law_in_a_subscript_is_no_probability():
    assert str(read(r"\mathbb{E}_{x \sim P}[f(x)]")) == "E[f(x)]"


def test_any_formula_gives_terms_or_is_unread():
    pieces = r"""x y A f t T 1 0 + - / = \le ( ) ( ) \| \| | ^T ^\top _t _i ^2 ^{(t)} ' ! ,
        \cdot \dots \nabla \langle \rangle \sum_{t=1}^T \sum \sup_x \max_{i<j} \int_0^1 dx O
        \lim_{t\to0} \frac{d}{dx} \mathbb{E}_t \mathbb{1} \mathrm{tr} \mathbf{v} \preceq
        \odot \Delta \infty"""
    rng, count = random.Random(3), 0
    for _ in range(CASES):
        latex = " ".join(rng.choices(pieces.split(), k=rng.randint(2, 8)))
        with suppress(Unread):
            how = Reader.formula if "=" in latex.split() or r"\le" in latex else Reader.expression
            terms, _ = readings(how, nodes_of(latex), replace(DRAFT, vectors={"x"}), Findings())
            assert not any(map(has_marks, settle_entries(terms[:1])[0])), latex
            count += 1
    assert count > CASES / 20


def test_a_sum_may_reach_over_the_best_value():
    nodes = nodes_of(r"\sum_{t=1}^T f(x_t) - f(x^*)")
    assert [term.op for term in readings(Reader.expression, nodes, DRAFT, Findings())[0]] == [
        "add",
        "sum",
    ]


def test_phi_is_the_authors_own_unless_the_text_says_otherwise():
    assert read(r"\Phi(x)").op == "call"
    assert read(r"\Phi(x)", special={"Phi"}).op == "Phi"


def test_the_setting_gives_sorts_that_the_formula_does_not_show():
    term = read(r"x_{t+1} = x_t - \eta A g_t", vectors={"x_"})
    assert {leaf.value for leaf in term.free if leaf.declared} == {"x", "A", "g"}
    assert read(r"\log(1 + x) \le x", vectors={"x"}).is_real


@pytest.mark.parametrize(
    ("latex", "known"),
    [
        (r"\|A\|", {}),
        (r"\|x\|_*", {}),
        (r"\|x\|_p + \|x\|_H", {}),
        (r"\langle g, x\rangle \le \|g\|_* \|x\|", {}),
        (r"\|x\|", {"euclidean": False}),
    ],
)
def test_other_norms_are_not_euclidean(latex, known):
    assert all(part.op != "vector_norm" for part in read(latex, **known).walk())


@pytest.mark.parametrize(
    ("latex", "said"),
    [
        (r"\|x\| \ge 0", "Euclidean"),
        (r"\Gamma(x) \ge 0", "Gamma function"),
        (r"\int_0^1 x y \,dx = 0", "y not to depend on x"),
    ],
)
def test_remarks(latex, said):
    findings = Findings()
    assert said in " ".join(findings.granted(read(latex, findings)))


@pytest.mark.parametrize("latex", [r"\|x\|_2^2 = \sum_{i=1}^d x_i^2", r"\|e_1\|_2 = 1", "x = O(n)"])
def test_hedges(latex):
    findings = Findings()
    assert findings.doubted(read(latex, findings))


@pytest.mark.parametrize(
    "latex",
    [
        r"O(n) = O(n)", r"a + \text{lower order terms} = a + \text{lower order terms}",
        r"\mathbb{E}_t[X] = \mathbb{E}_{t+1}[X]",
        r"\|\mathbf{a} \times \mathbf{b}\| = \|\mathbf{a} \cdot \mathbf{b}\|",
    ],
)  # fmt: skip
def test_sides_that_may_differ_do(latex):
    left, right = read(latex).args
    assert left is not right


@pytest.mark.parametrize(
    "body",
    [
        r"O(1)", r"\|x\|_{A_t}", r"\arg\min_x f_t(x)", r"\nabla^2 f(x_t)", r"\mathbb{E}_t[X]",
        r"\int g_t \, d\mu", r"\#\{t\}", r"\Delta x_t", r"\|x_t \otimes y\|",
    ],
)  # fmt: skip
def test_an_opaque_part_depends_on_the_index(body):
    summand, index, *_ = read(rf"\sum_{{t=1}}^T ({body} + 0)").args
    assert any(map(is_opaque, summand.names))
    assert index in summand.free


@pytest.mark.parametrize("latex", [r"\delta x", "y\\,dx", "D_x y", r"\Delta x"])
def test_a_prefix_is_no_factor(latex):
    assert any(map(is_opaque, read(latex).names))


@pytest.mark.parametrize("latex", [r"\delta x + \delta", "2dn", r"\delta T"])
def test_a_number_is_no_prefix(latex):
    assert read(latex).is_real


def test_the_sorts_are_chosen_together():
    term = read(r"\nabla h(y) = \frac{d}{r} h(y + rV) V", numbers={"V"}, functions={"h"})
    assert not any(map(is_opaque, term.names))


def test_what_has_no_term_keeps_its_sort():
    [product] = read(r"\|\nabla^2 f(x)^{-1} \Pi(x)\|").args
    assert [part.sort for part in product.args] == [MATRIX, VECTOR]


def test_the_members_of_a_set_meet_its_condition():
    findings = Findings()
    supremum = read(r"\sup_{\|w\|_2 \le B} \langle w, v\rangle", findings)
    assert any(
        fact.op == "forall" and "B" in fact.names for fact in findings.facts[supremum.args[3]]
    )


def test_a_fault_in_one_row_leaves_the_other_steps_alone():
    [chain] = lay_out(nodes_of(r"a &= b \\ &= c + \text{for all} \\ &= d"), "align").statements[:1]
    assert not chain.fault
    assert set(chain.cut_sides) == {2}
