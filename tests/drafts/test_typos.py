"""Slips that need no display, or no witness."""

import pytest

import symbounds as sb


@pytest.fixture
def check(tmp_path):
    def check(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1)

    return check


@pytest.mark.parametrize(
    ("typed", "meant", "message"),
    [
        (r"c := \frac{|a| - b|}{2}", r"c := \frac{|a - b|}{2} + P(A | B)", "A bar | has no"),
        (r"r := g(u) - \arg\min_v g(v)", r"r := u - \arg\min_v g(v)", "An argmin is subtracted"),
        (r"\hat u := \min_u g(u)", r"\hat g := \min_u g(u)", "A min over u is a value"),
        (r"c := \sum_{s=1}^s a_s", r"c := \sum_{s=1}^{s_0} a_s", "The index s is its own"),
        (r"c := \sup_\nu g(v)", r"c := \sup_\nu g(v, \nu)", r"An extremum over \nu has only v"),
        (r"c := a + + b", r"c := a_+ + b", "The signs + + have"),
        (r"c := \|u_k - u_k\|", r"c := \|u_k - u_{k+1}\|", "It has u_k-u_k, which is 0"),
        (r"c := \sqrt{a}_j", r"c := \sqrt{a_j}", r"The subscript of \sqrt{a}_j"),
    ],
)
def test_a_typo_is_a_misprint(check, typed, meant, message):
    [found] = check(rf"Define \[ {typed}. \]").misprints
    assert found.message.startswith(message)
    assert not check(rf"Define \[ {meant}. \]").misprints


@pytest.mark.parametrize(
    "formula",
    [r"u | v = m + sz", r"c(\mathrm{km}++) \le 8", r"g(u) - \arg\min_v |v - g(u)| = r"],
)
def test_what_is_well_formed_is_no_typo(check, formula):
    assert not check(rf"\[ {formula} \]").misprints


def test_an_inline_claim_is_a_step_only_if_it_is_wrong(check):
    text = "Let $q \\in [0,1]$.\nNote that $q(1-q) \\le 1/%d$."
    [step] = check(text % 8).steps
    assert (step.line, step.repair) == (2, "a factor 2: q*(1 - q) <= 1/4 is proved")
    report = check(text % 4)
    assert not (report.steps or report.passed_over)


@pytest.mark.parametrize(
    "text",
    [
        r"It is not true that $(a+b)^2 \le a^2+b^2$.",
        r"If $(a+b)^2 \le a^2+b^2$, we stop.",
        r"We ask whether $(a+b)^2 \le a^2+b^2$.",
        r"Let $a \le 0 \le b$. Then $(a+b)^2 \le a^2+b^2$.",
        r"Since $x^2 \le x$ for all $x \in [0, 1]$, we are done.",
        r"Since $y$ is a bit, $y^2 = y$.",
        r"Hence $(2) \le (1)$.",
        r"Hence it takes $2^{10} \cdot 1000 = 10^6$ operations.",
    ],
)
def test_an_inline_relation_that_may_be_right_is_left_alone(check, text):
    assert not check(text).steps


@pytest.mark.parametrize(("value", "is_wrong"), [(149, False), (158, True), (200, False)])
def test_an_integer_after_approx_is_compared_to_its_digits(check, value, is_wrong):
    assert bool(check(rf"\[ e^5 \approx {value} \]").findings) == is_wrong
