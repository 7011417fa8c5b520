"""What the text says just before a step reaches both its proof and its witness."""

import pytest

import symbounds as sb


@pytest.fixture
def check(tmp_path):
    def check(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1)

    return check


NORMALS = r"\mathrm{KL}(\mathcal{N}(a, s^2) \| \mathcal{N}(b, s^2))"
# Each with the right words, and with wrong ones.
TWINS = [
    (rf"Take $a, b \in \mathbb{{R}}$ and $s > 0$. \[ {NORMALS} = (a-b)^2/(%s s^2) \]", 2, 4),
    (r"Let $m > 0$ and $y \in \mathbb{R}$. \[ \sup_x (xy - m x^2) = y^2/(%s m) \]", 4, 2),
    (
        r"Let $n \ge 1$ and $0 < d < 1$. We take $r = \log(%s/d)/n$, so that the chance is"
        r"\[ 2\exp(-nr) \le d. \]",
        2,
        1,
    ),
    (
        r"Let $r_0, r_1, r_2, \dots$ be nonnegative reals and $n \ge 1$."
        r"\[ \sum_{i=1}^n i r_{i-1} = \sum_{i=0}^{n-1} (i + %s) r_i \]",
        1,
        2,
    ),
    (
        r"The treatment mean $A$ and the control mean $B$ are independent. Hence"
        r"\[ \mathrm{Var}(A - B) = \mathrm{Var}(A) %s \mathrm{Var}(B). \]",
        "+",
        "-",
    ),
    (
        r"Suppose $h$ is convex, and take $u, v \in \mathbb{R}$. Then"
        r"\[ h((u + v)/2) %s (h(u) + h(v))/2. \]",
        r"\le",
        r"\ge",
    ),
    (
        r"Let $b > 1$ be the ratio between the scales. Then \[ 1/(b - 1) \le %s/(b - b^{-1}). \]",
        2,
        1,
    ),
    (
        r"Let $c > 0$. Step 1 gives $R(F) \le S(F) + c$. Chaining, we get"
        r"\[ 2R(F) \le 2S(F) + %s c. \]",
        2,
        "",
    ),
    (r"Let $p \ge 2$. \[ \max_{2 \le l \le p} a_l %s \max_{1 \le l \le p} a_l \]", r"\le", r"\ge"),
]


@pytest.mark.parametrize("k", range(len(TWINS)))
def test_the_right_form_holds_and_the_wrong_one_is_a_finding(check, k):
    text, right, wrong = TWINS[k]
    assert check(text % right).steps[-1].status.holds
    assert check(text % wrong).steps[-1].slip


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose the numbers satisfy \begin{equation}\label{a} |p - u| \le c, \qquad |q - v| \le c"
        r"\end{equation} and that the rule favours the first, that is, \begin{equation}\label{b}"
        r"p \le q. \end{equation} Combining \eqref{a} and \eqref{b}, \[ u - v \le 2c. \]",
        r"Let $d_1, d_2$ come from Gram--Schmidt. \[ \|d_1 + d_2\|^2 = \|d_1\|^2 + \|d_2\|^2 \]",
        r"Each coordinate is plus or minus one. \[ |u_1 + u_2| - |u_1 - u_2| = 2u_1u_2 \]",
        r"Let $c > 0$ be a small constant. Then \[ (1 + c)^2 \le 1 + 2.1c. \]",
        r"Assume $\|h_{T_l}\|_2 \le \|h_{T_{l-1}}\|_1/2$ for each $l \ge 1$. Then"
        r"\[ 2\sum_{l=1}^J \|h_{T_l}\|_2 \le \sum_{l=1}^J \|h_{T_{l-1}}\|_1. \]",
        r"Suppose that $\mathbb{E}\|V\|^2 \le G$, and let $L > 0$. Then"
        r"\[ \mathbb{P}[\|V\| \ge 1/L] \le GL^2. \]",
    ],
)
def test_no_witness_goes_against_it(check, text):
    assert not check(text).findings


def test_two_equal_values_leave_a_function_as_it_was_defined(check):
    text = (
        r"Let $c > 0$ and put $G(u) = u - c\nabla h(u)$. %s Then"
        r"\[ \|G(u) + c\nabla h(u) - G(v) - c\nabla h(v)\| = c\|\nabla h(u) - \nabla h(v)\|. \]"
    )
    held = [check(text % said).steps[0].status.holds for said in ("Suppose $G(u) = G(v)$.", "")]
    assert held == [True, False]


def test_a_display_after_and_is_assumed_too(check):
    assumed = check(r"Assume that \[ a \le b \] and \[ b \le c. \] Then \[ a \le c. \]")
    assert [step.status for step in assumed.steps] == ["proved"]
    drawn = check(r"Assume that \[ a \le b \] and that this gives \[ a \le b - 1. \]")
    assert [step.status for step in drawn.steps] == ["unknown"]


def test_a_bold_capital_is_a_vector_if_the_text_says_so(check):
    text = r"Let $\mathbf{Z}$ be a %s. \[ \|\mathbf{Z}\|_2 \ge 0 \]"
    claims = [check(text % kind).steps[0].claim for kind in ("vector", "matrix")]
    assert claims == ["norm(Zbold) >= 0", "opnorm(Zbold) >= 0"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            r"On a mistake it looks at the label, where $y \in \{-1, 1\}$. Oddly,"
            r"\[ (w + yx)^2 = w^2 + 2ywx + x^2 . \]",
            r"$y = -1 \text{ or } y = 1$",
        ),
        (r"\[ r \sum_{i=1}^n r_i \le (r+1) \sum_{i=1}^n r_i \]", "$r_i > 0$"),
        (
            r"If $h$ is convex, fine. Oddly, \[ 2h((u + v)/2) \le h(u) + h(v). \]",
            "convex(h)",
        ),
    ],
)
def test_the_comment_that_a_reason_offers_proves_the_step(check, text, wanted):
    comment = f"% symbounds assume: {wanted}"
    assert comment in check(text).steps[0].reason
    assert check(f"{comment}\n{text}").steps[0].status.holds


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"\sum_{s \in S} a_s \le b", "It does not follow from what was read."),
        (r"\sum_{s \in S} a_s \le I(X; Y) + \Pi(x; y)", r'It needs a fact about "'),
    ],
)
def test_a_reason_has_no_name_of_ours_for_a_range(check, formula, reason):
    [step] = check(rf"\[ {formula} \]").steps
    assert step.reason.startswith(reason) and "|S|" not in step.reason
