"""An index that is out of place makes a finding, or without a witness a misprint."""

import json
import re

import pytest

import symbounds as sb
from symbounds.cli import main
from symbounds.display.draft.wording import evidence

UNREAD = r"Let $a_i$ and $g_t$ obey the Quillen condition. "


@pytest.fixture
def check(tmp_path):
    def check(text):
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return sb.check_draft(tmp_path / "draft.tex", timeout=30, jobs=1)

    return check


@pytest.mark.parametrize(
    ("step", "repair"),
    [
        (
            r"\sum_{j=1}^n (a_j + 1)^2 = n + \sum_{i=1}^n a_j (a_j + 2)",
            "an index: Sum((a[j] + 1)**2, (j, 1, n)) == n + Sum(a[i]*(a[i] + 2), (i, 1, n))",
        ),
        (
            r"\sum_{t=1}^T (g_t - g_{t-1}) = g_t - g_0",
            "an index: Sum(g[t] - g[t - 1], (t, 1, T)) == g[T] - g[0]",
        ),
        (
            r"\sum_{i=1}^n (a_i + 1)^2 = n + a_i (a_i + 2)",
            "an index: Sum((a[i] + 1)**2, (i, 1, n)) == Sum(a[i]*(a[i] + 2), (i, 1, n)) + n",
        ),
        (
            r"(g_t + 1)^2 - 1 = g_t^2 + 2g",
            "a lost subscript: (g_t + 1)**2 - 1 == g_t**2 + 2*g_t",
        ),
    ],
)
def test_an_index_is_put_back(check, step, repair):
    report = check(UNREAD + rf"Let $n, T \ge 1$ be integers. Then \[ {step}. \]")
    assert [found.repair for found in report.findings] == [f"{repair} is proved"]
    assert not report.misprints


def test_a_loose_index_is_within_its_sum_in_the_witness(check):
    [step] = check(r"\[ \sum_{j=1}^m 2 a_j b_j \le \sum_{i=1}^m (a_j^2 + b_j^2) \]").findings
    found = re.search(r"j = (\d+), m = (\d+)", step.failure)
    assert 1 <= int(found[1]) <= int(found[2])


def test_an_escaped_index_needs_no_repair(check):
    [step] = check(UNREAD + r"Then \[ \ln W_t = \ln c + \sum_{t=1}^T \ln(1 + g_t^2). \]").findings
    assert step.cause == "The left side has t outside the sum that binds it on the right."
    assert ("Cause", step.cause) in evidence(step)


@pytest.mark.parametrize(
    "text",
    [
        UNREAD + r"Then \[ \sum_{i=1}^n 2 a_i^2 = 2 n a_i^2. \]",
        UNREAD + r"Then \[ 2 g_t \le \sum_{t=1}^T g_t^3. \]",
        UNREAD + r"Then \[ \sum_{i=1}^n \mathbb{E}[a_i] = n \mathbb{E}[a_i]. \]",
        UNREAD + r"Let $i$ be the best arm. Then \[ \sum_{i=1}^n p_i a_i \le a_i. \]",
        r"The heaviest entry has its share: \[ x_i^2 \ge \frac1d \sum_{i=1}^d x_i^2. \]",
        r"By the summation convention, \[ a_i b_i = \sum_{i=1}^n a_i b_i. \]",
        r"Each part is as smooth as that, so \[ L_i^2 \le L L_i. \]",
        UNREAD + r"Then \[ \|g_t - g\|^2 \le 4 \|g_t\|^2. \]",
        UNREAD + r"Let $g$ be their common value. Then \[ (g_t + 1)^2 - 1 = g_t^2 + 2g. \]",
    ],
)
def test_a_letter_that_may_be_meant_is_no_finding(check, text):
    assert not check(text).findings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            r"Define \[ S := \sum_{i=1}^n a_j^2. \]",
            "A sum over i has j in its terms, and no i.",
        ),
        (
            r"Define \[ W_t := \prod_{t=1}^T (1 + g_t). \]",
            "The left side has t outside the product that binds it on the right.",
        ),
        (r"Then \[ (a + b))^2 \le 2(a^2 + b^2) = 2a^2 + 2b^2. \]", "The bracket ) has no partner."),
        (r"Let \[ c := \mathbb{E}[f(X]. \]", "The bracket ( has no partner."),
    ],
)
def test_a_misprint_needs_no_witness(check, text, message):
    assert [(each.line, each.message) for each in check(text).misprints] == [(1, message)]


@pytest.mark.parametrize(
    "text",
    [
        r"Define \[ W_t := \prod_{s=1}^t (1 + g_s). \]",
        r"Define \[ p_i := e^{a_i} / \sum_{i=1}^n e^{a_i}. \]",
        r"Then \[ \mu(]0, 1]) \le \mu([0, 1]). \]",
        r"Define \[ S_j := \sum_{i=1}^j a_j. \]",
        r"Define \[ I := \, ]0, 1[ \cup (2, 3]. \]",
        r"Let $n \ge 1$. \[ \sum_{i=1}^n \mathrm{Var}(X_i) = n \mathrm{Var}(X_i). \]",
        "\\[ (a + b))^2 \\ge 0 \\] % symbounds skip",
    ],
)
def test_what_is_well_formed_is_no_misprint(check, text):
    assert not check(text).misprints


def test_each_output_has_the_misprints(tmp_path, capsys):
    draft, page = tmp_path / "draft.tex", tmp_path / "report.html"
    draft.write_text("Define\n\\[ S := \\sum_{i=1}^n a_j^2. \\]", encoding="utf-8")
    message = "A sum over i has j in its terms, and no i."
    main(["check", str(draft), "--json", "--html", str(page)])
    [found] = json.loads(capsys.readouterr().out)["misprints"]
    assert found == {"file": str(draft), "line": 2, "message": message}
    assert message in page.read_text(encoding="utf-8")
    main(["check", str(draft)])
    assert f"Likely misprints\n{draft}:2: {message}" in capsys.readouterr().out
    main(["check", str(draft), "--github"])
    assert f"line=2,title=symbounds%3A likely misprint::{message}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("step", "claim"),
    [
        (
            r"\sum_{l=0}^k a_l \prod_{l'=0}^{l-1} (p - l') \ge 0",
            "Sum(a[l]*Product(p - lPrime, (lPrime, 0, l - 1)), (l, 0, k)) >= 0",
        ),
        (
            r"\sum_{k=1}^n z_k \ge z_l + \sum_{k \ne y, l} z_k z_l",
            "If(k != y and k != l, z[k]*z[l], 0), (k, 1, n))",
        ),
    ],
)
def test_a_letter_keeps_its_binder(check, step, claim):
    [found] = check(rf"\[ {step} \]").steps
    assert found.claim.endswith(claim)
