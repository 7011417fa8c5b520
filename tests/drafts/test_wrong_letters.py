"""A step that fails for one letter is a finding only where the letter is plainly mistyped."""

import pytest

import symbounds as sb

CONVEX = r"Let $f$ be convex, and let $u, v \in \mathbb{R}^d$. "
TANGENT = r"Then \[ f(u) - f(v) \le \langle \nabla f(u), u - r \rangle. \]"


@pytest.fixture
def findings(tmp_path):
    def findings(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1).findings

    return findings


def test_a_letter_that_the_text_never_has_is_repaired(findings):
    [step] = findings(CONVEX + TANGENT)
    assert step.repair == "a wrong letter: f(u) - f(v) <= dot(grad(f, u), u - v) is proved"


@pytest.mark.parametrize(
    "text",
    [
        CONVEX + r"We shall come to $r$ soon. " + TANGENT,
        CONVEX + TANGENT + r" We shall come to $r$ soon.",
        CONVEX + r"\[ \|r\| \ge 0. \]" + TANGENT,
        r"Let $a > 0$ and $b > 0$. Then \[ ab \le Ca. \]",
        r"Let $a > 0$ and $b > 0$. Then \[ ab \le aB. \]",
    ],
)
def test_a_letter_that_may_be_meant_is_no_finding(findings, text):
    assert not findings(text)


def test_one_letter_that_breaks_two_links_is_repaired(findings):
    found = findings(
        r"Take the weights $a$, $b$ and $c$ from before. "
        r"\[ a(b + c) + b = ab + bc + b = (a + 1)b + ac. \]"
    )
    assert found[0].repair == "a wrong letter: a*(b + c) + b == a*b + a*c + b is proved"
