import json
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.core import Refusal, settles
from symbounds.search.prove.probability import prove
from symbounds.syntax.inputs import make_problem

CORPUS = Path(__file__).parents[3] / "benchmarks" / "corpus"
CASES, FRESH = (
    [json.loads(line) for line in (CORPUS / name).read_text().splitlines()]
    for name in ("probability.jsonl", "fresh_probability.jsonl")
)
BEYOND_THE_SEARCH = {"mgf-softmax"}


def problem_of(case):
    return make_problem(case["claim"], case["assume"], case["integers"], case["random"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_corpus_through_plain_check(case):
    verdict = sb.check(case["claim"], case["assume"], case["integers"], case["random"], timeout=60)
    assert verdict.status == ("proved" if case["truth"] else "refuted")


@pytest.mark.parametrize(
    "case",
    [c for c in FRESH if c["truth"] and c["id"] not in BEYOND_THE_SEARCH],
    ids=lambda case: case["id"],
)
def test_textbook_steps_are_proved(case):
    for goal in problem_of(case).goals:
        assert settles(prove(goal, Budget(120)), goal)


@pytest.mark.parametrize(
    "case", [c for c in CASES + FRESH[1::8] if not c["truth"]], ids=lambda case: case["id"]
)
def test_the_prover_alone_refuses_the_false_steps(case):
    with pytest.raises(Refusal):
        for goal in problem_of(case).goals:
            prove(goal, Budget(0.7))


@pytest.mark.parametrize(
    ("claim", "assume", "missing"),
    [
        ("P[X >= t] <= E[X]/t", ["t > 0"], "X >= 0"),
        ("E[X*Y] == E[X]*E[Y]", [], "X and Y independent"),
        ("P[X > t] == P[Y > t]", [], "X and Y to have the same law"),
        (
            "E[Product(X[i], (i, 1, n))] == Product(E[X[i]], (i, 1, n))",
            ["n >= 1"],
            r"X\[1\], X\[2\], ... independent",
        ),
    ],
)
def test_a_failure_names_what_is_missing(claim, assume, missing):
    with pytest.raises(Refusal, match=f"needs {missing}"):
        prove(make_problem(claim, assume, random="X, Y").goals[-1], Budget(120))


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("E[E[X | Y]] == E[X]", []),
        ("E[Y*X | Y] == Y*E[X | Y]", []),
        ("E[X*Y]**2 <= E[X**2]*E[Y**2]", []),
        ("Sum(i, (i, 1, n)) == n*(n + 1)/2", ["n >= 0"]),
        ("Sum(a[i + 1] - a[i], (i, 1, n)) == a[n + 1] - a[1]", ["n >= 1"]),
        ("Sup(a[i] + b[i], (i, 1, n)) <= Sup(a[i], (i, 1, n)) + Sup(b[i], (i, 1, n))", ["n >= 1"]),
        ("Sup(E[X[i]], (i, 1, n)) <= E[Sup(X[i], (i, 1, n))]", ["n >= 1"]),
        ("Sum(a[i]*b[i], (i, 1, n)) <= Norm(a[i], (i, 1, n))*Norm(b[i], (i, 1, n))", []),
        ("P[Exists(X[i] > t, (i, 1, n))] <= n*P[X[1] > t]", ["same_law(X)", "n >= 1"]),
        ("E[X[n]] == 0", ["centred(X, Y)"]),
        ("E[X[2]*X[3]] == E[X[1]*X[2]]", ["stationary(X)"]),
        ("E[Sum(X[i]*a[i], (i, 1, n))**2] == Sum(a[i]**2, (i, 1, n))", ["rademacher(X)", "n >= 1"]),
        ("Sum(q**i, (i, 0, n)) <= 1/(1 - q)", ["0 < q < 1", "n >= 0"]),
        (
            "2*Product(E[exp(X[i])], (i, 1, n)) <= exp(1 + n*q)",
            ["E[exp(X[i])] <= exp(q)", "n >= 1"],
        ),
        ("Var[X] <= (b - a)**2/4", ["bounded(X, a, b)"]),
    ],
)
def test_one_idea_steps_need_no_hint(claim, assume):
    assert sb.check(claim, assume, random="X, Y", timeout=40).status == "proved"
