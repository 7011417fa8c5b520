import pytest

import symbounds as sb
from symbounds.display.explain.abbreviations import Abbreviations
from symbounds.kernel.binding import mark_random
from symbounds.syntax.text.reader import parse


def read(text):
    return mark_random(parse(text, functions=["loss", "L", "gap"]), ["Z", "K"])


DEFINITIONS = {"L(k)": "E[loss(k, Z[1])]", "mean": "Sum(a[i], (i, 1, n))/n", "u": "2*x"}
DEFINITIONS["gap(k)"] = "L(k) - Sum(loss(k, Z[i]), (i, 1, n))/n"
SHORT = Abbreviations((read(head), read(meaning)) for head, meaning in DEFINITIONS.items())


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("1 + Sum(a[j], (j, 1, n))/n", "1 + mean"),
        ("Sup(E[loss(i, Z[1])] - Sum(loss(i, Z[j]), (j, 1, n))/n, i)", "Sup(gap(i), i)"),
        ("Let(E[loss(k, Z[1])], (k, K))", "L(K)"),
    ],
)
def test_meanings_are_abbreviated(written, shown):
    assert SHORT.restore(read(written)) is read(shown)


@pytest.mark.parametrize(
    "written",
    [
        "E[loss(K, Z[1])]",  # this averages over K too
        "Sum(Sum(a[i], (i, 1, n))/n, (n, 1, 5))",  # another n
        "Sum(a[j], (i, 1, n))/n",
        "2*x",  # too short to gain from it
    ],
)
def test_what_only_looks_alike_is_left(written):
    assert SHORT.restore(read(written)) is read(written)


def test_a_steps_proof_uses_the_authors_names():
    result = sb.Result("r", "w >= 0", define={"w": "sqrt(1 + x**2 + y**4)"})
    result.chain("w").ge("1").ge("0")
    checked = result.check(timeout=60)
    short = Abbreviations(checked.statement.definitions)
    verdict = checked.steps[0].verdict
    assert short.restore(verdict.problem.claim) is parse("w >= 1")
    assert short.in_text("So sqrt(1 + x**2 + y**4) >= 1.", verdict.problem.claim) == "So w >= 1."
    assert "sqrt" not in verdict.explain(full=True)
