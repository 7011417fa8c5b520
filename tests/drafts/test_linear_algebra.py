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
]


def last_step(folder, text):
    (folder / "draft.tex").write_text(text)
    return sb.check_draft(folder / "draft.tex", timeout=30, jobs=1).steps[-1]


@pytest.mark.parametrize(("text", "right", "wrong"), TWINS)
def test_it_holds_and_its_twin_does_not(tmp_path, text, right, wrong):
    assert last_step(tmp_path, text.replace("?", right)).status in ("proved", "conditional")
    twin = last_step(tmp_path, text.replace("?", wrong))
    assert (twin.read, twin.status, twin.tested) == (True, "unknown", None)
