"""A letter has one sort in a step, in its comments and in the text around it."""

import pytest

import symbounds as sb


@pytest.fixture
def step(tmp_path):
    def step(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1).steps[-1]

    return step


def assuming(conditions, formula):
    return f"% symbounds assume: {conditions}\n\\[ {formula} \\]"


def test_what_holds_only_on_the_line_is_not_proved(step):
    triangle = r"$\|x - y\| = 1$, $\|x - z\| = 1$, $\|y - z\| \le 1$"
    found = step(assuming(triangle, r"\|y - z\| = 0"))
    assert (found.claim, found.status) == ("norm(y - z) == 0", "refuted")
    assert "In dimension 2" in found.reason


@pytest.mark.parametrize(
    ("conditions", "formula", "claim"),
    [
        ("$Ax = b$", r"\langle Ax, y\rangle = \langle b, y\rangle", "dot(A@x, y) == dot(b, y)"),
        ("$u = v + w$", r"\|u - v\| = \|w\|", "norm(u - v) == norm(w)"),
        (r"$f(p) \le \|p - q\|$", r"f(p) - \|p - q\| \le 0", "f(p) - norm(p - q) <= 0"),
        ("$a > 0$, $b > 0$", r"\|a + b\| = a + b", "abs(a + b) == a + b"),
        ("$a = 2b$", "a(b + 1) = 2b^2 + 2b", "a*(b + 1) == 2*b**2 + 2*b"),
    ],
)
def test_a_comment_is_about_what_the_step_is(step, conditions, formula, claim):
    found = step(assuming(conditions, formula))
    assert (found.claim, found.status) == (claim, "proved")


def test_no_witness_passes_over_a_comment_on_the_entries(step):
    assert not step(assuming(r"$x_i \ge 0$, $y_i \ge 0$", r"\langle x, y\rangle \ge 0")).is_finding


def test_no_witness_passes_over_the_signs_of_a_vector(step):
    text = r"Let $x, y \in \mathbb{R}^d$%s. Then \[ \|x\|^2 + \|y\|^2 \le \|x + y\|^2 \]"
    assert step(text % "").slip
    assert not step(text % r" with $x \ge 0$ and $y \ge 0$").slip
    assert not step(text % r" with $x_i \ge 0$ and $y_i \ge 0$ for all $i$").slip
