"""A symbol that the text changes by its name, or by "it", is no longer what it was."""

import pytest

import symbounds as sb

# Each with words that leave its ground standing, and words that take it away.
TWINS = [
    (
        r"Let $\sigma > 0$ denote the noise level. %s Hence \[ \sigma^2 > 0. \]",
        "The bias vanishes.",
        "The noise vanishes.",
    ),
    (
        r"Let $\eta > 0$ be the step size. %s Her factor is \[ 1 + \eta > 1. \]",
        "The second player squares it.",
        "The second player negates it.",
    ),
    (
        r"Define the residual $r = y - p$. %s We obtain \[ r + p = y. \]",
        "We compute the residual of the coin flips.",
        "Boosting overwrites the residual.",
    ),
    (
        r"Let $\rho \ge 0$ be the correlation of the estimates. %s Then \[ 1 + \rho \ge 1. \]",
        "The estimates are correlated.",
        "The estimates are anticorrelated.",
    ),
    (
        r"Short steps obey \begin{equation}\label{d} \eta L \le 1. \end{equation} "
        r"%s \eqref{d}, we get \[ 2\eta L \le 2. \]",
        "By",
        "In contrast to",
    ),
    (
        r"\begin{lemma} Suppose $\eta \le 1$. Then the method is stable. \end{lemma} "
        r"\begin{proof}[Proof of the main %s] We get \[ \eta^3 \le 1. \] \end{proof}",
        "lemma",
        "theorem",
    ),
]


@pytest.mark.parametrize("k", range(len(TWINS)))
def test_a_step_holds_only_while_its_ground_stands(tmp_path, k):
    text, *words = TWINS[k]
    held = []
    for each in words:
        (tmp_path / "draft.tex").write_text(text % each, encoding="utf-8")
        held.append(sb.check_draft(tmp_path / "draft.tex", jobs=1).steps[-1].status.holds)
    assert held == [True, False]
