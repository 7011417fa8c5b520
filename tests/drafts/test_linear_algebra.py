"""Steps about matrices, gradients and convex functions, each beside a false twin."""

import pytest

import symbounds as sb

# The text, with ? in its last display; what makes that true; and what makes it false.
TWINS = [
    (r"\[ \|Ax - Ay\| \le ? \|x - y\| \]", r"\|A\|_{\mathrm{op}}", r"\lambda_{\max}(A)"),
    (r"\[ x^\top A x \ge \lambda_{?}(A) \|x\|^2 \]", r"\min", r"\max"),
    (r"\[ \|A^{?} x\|^2 = x^\top A x \]", "1/2", "-1/2"),
    (r"Let $A$ be a matrix. \[ x^\top y \le \|x\|_A \|y\|_{?} \]", "A^{-1}", "A"),
    (r"\[ (A + cI)^{-1} A x = x ? c (A + cI)^{-1} x \]", "-", "+"),
    (r"\[ \|x \odot y\|_2 \le \|x\|_\infty \|y\|_{?} \]", "2", r"\infty"),
    (
        r"Let $u \in K$ and $w = \Pi_K(y)$. \[ \|w - ?\| \le \|y - ?\| \]",
        "u",
        "z",
    ),
    (r"\[ \|\Pi_K(x) - \Pi_{?}(y)\| \le \|x - y\| \]", "K", "S"),
    (
        r"Let $u \in K$ and $w = \arg\min_{z \in K} F(z)$."
        r"\[ \langle \nabla F(w), u - w\rangle ? 0 \]",
        r"\ge",
        r"\le",
    ),
    (
        r"Let $q > 0$. We have \[ \|x_{t+1}\| \le q \|x_t\| \le q^{?} \|x_1\| \]",
        "t",
        "t+1",
    ),
    (
        r"Let $0 < q < 1$. We have \[ a_{t+1} \le q a_t + b_t . \] Hence"
        r"\[ a_T \le q^T a_0 + \sum_{s=0}^{T-1} q^{?} b_s \]",
        "T-1-s",
        "T-s",
    ),
    (
        r"Let $x, y \in \mathbb{R}^d$. \[ \langle x - y, e_1\rangle \le \|x - ?\|_\infty \]",
        "y",
        "2y",
    ),
    (r"Let $x \in \mathbb{R}^d$. \[ \|x\|_1 \le \sqrt{?} \|x\|_2 \]", "d", "n"),
    (
        r"Let $x \in \mathbb{R}^d$. \[ \sum_{i=1}^{?} \partial_i f(x)^2 = \|\nabla f(x)\|^2 \]",
        "d",
        "k",
    ),
    (r"Let $p, q \in \mathbb{R}^n$. \[ \langle p, q\rangle = \sum_{j=1}^n p(j) ?(j) \]", "q", "p"),
    (r"Let $A$ be a ? matrix. \[ x^\top A x \ge 0 \]", "positive semidefinite", "symmetric"),
    (r"Let $U$ be an ? matrix. \[ \|Ux\| = \|x\| \]", "orthogonal", "invertible"),
    (
        r"Let $f$ be $a$-strongly convex and $?$-smooth, and let $t > 0$. \[ a t \le b t \]",
        "b",
        "c",
    ),
    (r"Let $f(x) = \|Ax - b\|^2$. \[ \nabla^2 f(x) = 2 ? \]", r"A^\top A", r"A A^\top"),
    (
        r"Let $g(x) = \|xx^\top\|_F^2$."
        r"\[ v^\top \nabla^2 g(x) v = 4\|x\|^2\|v\|^2 + ? (x^\top v)^2 \]",
        "8",
        "4",
    ),
    (r"Let $g(x) = \|x \odot x\|^2$. \[ \nabla g(x) = ? x \odot x \odot x \]", "4", "2"),
    (r"\[ \frac{d}{dt} \|w(t)\|^2 = ? \langle w(t), \dot w(t)\rangle \]", "2", "3"),
    (
        r"Let $c > 0$. \[ \arg\min_{w \in K} \|w\|^2 + 2c \langle a, w\rangle = \Pi_K(?) \]",
        "-c a",
        "c a",
    ),
    (
        r"Let $h$ be ? and $s \in \partial h(x)$. \[ h(x) - h(y) \le \langle s, x - y\rangle \]",
        "convex",
        "concave",
    ),
    (
        r"Let $F$ be $1$-strongly convex with respect to $\|\cdot\|_{?}$."
        r"\[ F(p) - F(q) \ge \langle \nabla F(q), p - q\rangle + \frac12 \|p - q\|_1^2 \]",
        "1",
        r"\infty",
    ),
    (r"Let $F$ be ?$L$-smooth. \[ \|\nabla^2 F(w) v\| \le L \|v\| \]", "", "not "),
    (r"Let $B_h$ be the Bregman divergence. \[ B_h(x, ?) = 0 \]", "x", "y"),
    (r"Let $h^*$ be the convex conjugate. \[ \langle v, x\rangle \le h(x) ? h^*(v) \]", "+", "-"),
    (r"Define $z = ?$. \[ \nabla_w (\|w\|^2 + z) = 2w \]", r"\|a\|", r"\|w\|"),
    (r"\[ \nabla_w (\|w\|^2 + f_{?}(x)) = 2w \]", "v", "w"),
    (r"\[ \det(V + x x^\top) = \det(V) (1 ? x^\top V^{-1} x) \]", "+", "-"),
    (r"? convexity, \[ f(x) - f(y) \le \langle \nabla f(x), x - y\rangle \]", "By", "Without"),
    (
        r"Define $L(w) = \mathbb{E}_{z \sim ?}[\ell(z, w)]$."
        r"\[ \nabla^2 L(w) = \mathbb{E}_{z \sim ?}[\nabla^2 \ell(z, w)] \]",
        "P",
        "P_w",
    ),
    (
        r"Let $\ell(?)$ be $G$-Lipschitz. \[ \ell(w, z) - \ell(v, z) \le G\|w - v\| \]",
        r"\cdot, z",
        r"w, \cdot",
    ),
    (r"Let $H ? LI$. \[ x^\top H x \le L\|x\|^2 \]", r"\preceq", r"\succeq"),
    (
        r"Let $g$ be ?. \[ \|\mathrm{prox}_g(a) - \mathrm{prox}_g(b)\| \le \|a - b\| \]",
        "convex",
        "a function",
    ),
    (r"\[ \langle x, y\rangle \le \|x\|_3 \|y\|_{?} \]", "3/2", "3"),
]


def last_step(folder, text):
    (folder / "draft.tex").write_text(text)
    return sb.check_draft(folder / "draft.tex", timeout=10, jobs=1).steps[-1]


@pytest.mark.parametrize(("text", "right", "wrong"), TWINS)
def test_it_holds_and_its_twin_does_not(tmp_path, text, right, wrong):
    assert last_step(tmp_path, text.replace("?", right)).status in ("proved", "conditional")
    twin = last_step(tmp_path, text.replace("?", wrong))
    assert (twin.read, twin.status, twin.tested) == (True, "unknown", None)


@pytest.mark.parametrize(
    "text",
    [
        r"Define $L(w) = \mathbb{E}[-\log p(z; w)]$."
        r"\[ \nabla^2 L(w) = \mathbb{E}[\nabla^2 \log p(z; w)] \]",
        r"\[ \langle g, x\rangle \le \|g\|_* \|x\|^2 \]",
    ],
)
def test_a_slip_is_found(tmp_path, text):
    assert last_step(tmp_path, text).slip


@pytest.mark.parametrize(
    "text", ["opnorm(inverse(A + B))", "eigmin(sqrtm(A))*det(B)", "dot(hadamard(x, y), y)"]
)
def test_what_is_typeset_is_read_back(text):
    names = {"vectors": "x y", "matrices": "A B"}
    assert str(sb.parse_latex(sb.latex(text, **names), **names)) == text
