"""Integrals as weighted sums, Hilbert spaces, tensor squares, and signs that go without saying."""

import pytest

import symbounds as sb
from symbounds.drafts.reading.steps import find_steps


def written(tmp_path, formula):
    path = tmp_path / "draft.tex"
    path.write_text(f"We have\n\\[ {formula} \\]\n")
    return path


def checked(tmp_path, formula):
    [step] = sb.check_draft(written(tmp_path, formula), jobs=1).steps
    return step


@pytest.mark.parametrize(
    "formula",
    [
        r"\int f\,d\mu + a^2 \ge \int f\,d\mu",
        r"\langle f, g\rangle_{\mathcal H} \le \|f\|_{\mathcal H} \|g\|_{\mathcal H}",
        r"(K_x \otimes K_x) g = \langle K_x, g\rangle K_x",
        r"\sum_i \sum_j a_i a_j = (\sum_k a_k)^2",
        r"\sum_{(u,c)} 2 a_{u,c} = 2 \sum_{(u,c)} a_{u,c}",
    ],
)
def test_a_true_step_is_proved(tmp_path, formula):
    assert checked(tmp_path, formula).status.holds


@pytest.mark.parametrize(
    "formula",
    [
        r"\int f g\,d\mu = f \int g\,d\mu",
        r"(\int f\,d\mu)^2 \le \int f^2 d\mu",
        r"\int w\,d\mu = \int y\,d\mu",
        r"\int_{\mathbb{R}^d} f(x)\,dx = \int_{\mathbb{R}^n} f(x)\,dx",
        r"\langle v, v\rangle_H \ge 0",
        r"\langle f, g\rangle_{H^{-1}, H^1} = \langle g, f\rangle_{H^{-1}, H^1}",
        r"\min_{1 \le t \le 2} (2t - 3)^2 \ge 1",
        r"\int_A f\,dx = \int f\,dx",
        r"\int_1^0 |f| d\mu \ge 0",
        r"|\int_0^t f(s) dB_s| \le \int_0^t |f(s)| dB_s",
        r"|\int_\gamma f(z) dz| \le \int_\gamma |f(z)| dz",
        r"\int \|\nabla \log p\|^2 dx = \int \|\nabla p\|^2 dx",
        r"\langle f, g\rangle_{\mathcal H} \le \|f\|_2 \|g\|_{\mathcal H}",
        r"\|f\|_{\mathcal H} \le \|f\|_2",
        r"(A \otimes A)(A \otimes A) = \|A\|^2 A \otimes A",
        r"\sum_i (a_i + 1) - \sum_i a_i = \sum_j (b_j + 1) - \sum_j b_j",
        r"\sum_{(i,j)} a_i b_j = \sum_i a_i \sum_j b_j",
        r"\sum_{t=1}^{T(n)} a_t = T(n) a_1",
        r"\|A^t x\|_2 \le \|A\|_2 \|x\|_2",
    ],
)
def test_a_step_that_need_not_hold_stays_open(tmp_path, formula):
    step = checked(tmp_path, formula)
    assert not (step.status.holds or step.tested)


@pytest.mark.parametrize(
    "formula",
    [
        r"\int |p - q| dx \le \int |p - r| dx + \int_{\mathbb{R}^d} |r - q| dx",
        r"\int c f(x)\,d\rho(x) = c \int f(y)\,\rho(dy)",
        r"(\int f\,dP)^2 \le \int f^2 dP",
        r"\int 1_A |f| d\mu \le \int |f| d\mu",
        r"\|\int_0^t v_s ds\|_2^2 \le t \int_0^t \|v_s\|_2^2 ds",
    ],
)
def test_what_holds_of_weighted_sums_is_tested_and_not_proved(tmp_path, formula):
    step = checked(tmp_path, formula)
    assert step.status == "unknown" and step.tested


def test_a_substitution_is_no_finding(tmp_path):
    formula = r"\int_{\mathbb{R}^d} f(y - x) dx = \int_{\mathbb{R}^d} f(y + x) dx"
    assert not checked(tmp_path, formula).slip


@pytest.mark.parametrize(
    "formula",
    [
        r"\sum_{i=1}^{\dim(J)} 2i = \dim(J) (\dim(J) + 1)",
        r"\|(I - A) \sum_{k=0}^{t-1} A^k x\| = \|x - A^t x\|",
        r"\frac{a^2}{n_t(a) + 1} \le \frac{a^2}{n_t(a)}",
        r"\int \nabla \log \frac{p}{q} \cdot g\,dx = -\int \nabla \log \frac{q}{p} \cdot g\,dx",
    ],
)
def test_a_true_step_passes_its_trials(tmp_path, formula):
    step = checked(tmp_path, formula)
    assert (step.tested or step.status.holds) and not step.slip


@pytest.mark.parametrize(
    ("term", "part"),
    [
        (r"\sum_{1 \le i, j \le n, i \ne j} a_i a_j", "If(i != j, a[i]*a[j], 0), (j, 1, n))"),
        (r"\sup_{0 \le x, y \le 1} f(x, y)", r'(y_index, 1, "|0\le y\le1|")'),
        (r"\frac{\partial}{\partial x_1} (x_1 x_2)", "Derivative(u*x[2], (u, x[1]))"),
        (r"\frac{\partial}{\partial x_1} (x_1 f(x))", r'"\frac{\partial}'),
        (r"\frac{\partial^2}{\partial x \partial y} (x y)", "Derivative(Derivative(x*y, y), x)"),
        (r"(\log f(x))'", "Derivative(log(f(x)), x)"),
        (r"(A(x) B(x))'", '"(A(x)B(x))'),
        (r"\Pr(G, |X| > t)", "!= 0 and abs(X) > t"),
        (r"\Pr(A, B > t)", '"event {A,B>t}"'),
        (r"\int_0^1 \frac{d}{dt} f(x_t) dt", "Integral(Derivative("),
        (r"\bold{x}^\top y", "dot(xbold, y)"),
        (r"\sum_{j \in \mathbb{N}} a_j", r'(j, "\min\mathbb{N}", oo)'),
        (r"1_A(x)", 'Indicator("1_A"(x) > 0)'),
        (r"x \otimes x \otimes x", r'"x\otimes x\otimes x"'),
    ],
)
def test_what_is_read(tmp_path, term, part):
    [step] = find_steps(written(tmp_path, f"c = {term} + c"))[0]
    assert part in str(step.readings[0])
