"""Steps in the notation of papers, from their LaTeX to a verdict."""

import pytest

import symbounds as sb


def draft(folder, formula):
    (folder / "draft.tex").write_text(rf"\[ {formula} \]")
    return folder / "draft.tex"


@pytest.mark.parametrize(
    "formula",
    [
        r"\|x - \eta g\|^2 = \|x\|^2 - 2\eta\langle g, x\rangle + \eta^2\|g\|^2",
        r"\sum_t \langle \nabla f_t(x_t), u\rangle = \langle \sum_t \nabla f_t(x_t), u\rangle",
        r"\sup_{\|w\|_2 \le B} \langle w, v\rangle \le B\|v\|_2",
        r"\mathbb{E}[\mathbb{E}_t[X]] = \mathbb{E}[X]",
        r"\Pr(X > 0 \mid Y > 0) \Pr(Y > 0) = \Pr(X > 0, Y > 0)",
        r"\sup_{s > 0} (2s - s^2) = 1",
        r"A^\top A \succeq 0",
    ],
)
def test_it_is_proved(tmp_path, formula):
    [step] = sb.check_draft(draft(tmp_path, formula), timeout=30, jobs=1).steps
    assert step.status == "proved"


# Each would be proved if an array were read as a number, or a dependence were lost.
@pytest.mark.parametrize(
    "formula",
    [
        r"\|ABx\| = \|BAx\|",
        r"x^\top H(w) y = y^\top H(w) x",
        r"\sum_{t=1}^T f_t(x) = T f_t(x)",
        r"\sup_{s > 2} (2s - s^2) = 1",
        r"\sup_{s \in \mathbb{Z} : s > 0} (s - s^2) = 1/4",
        r"\max_{n \ge 0} (n - n^2) = 1/4",
        r"\log \inf_{s > 0} s \le \inf_{s > 0} s",
        r"\sup_{x \in S} x_1 = x_1",
        r"\mathbb{E}[\mathbb{E}_{x \sim Q}[f(x)]] = \mathbb{E}[f(x)]",
    ],
)
def test_it_is_not_proved(tmp_path, formula):
    [step] = sb.check_draft(draft(tmp_path, formula), timeout=30, jobs=1).steps
    assert step.read
    assert step.status == "unknown"
    assert "time limit" not in step.reason


def test_a_bold_p_with_no_event_is_a_matrix():
    term = sb.parse_latex(r"\mathbf{P}\mathbf{A}", matrices="Pbold Abold")
    assert str(term) == "Pbold@Abold"
    assert str(sb.parse_latex(r"\mathbf{P}(X > 0)")) == "P[X > 0]"
