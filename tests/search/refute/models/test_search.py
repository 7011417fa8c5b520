import json
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

from symbounds.budget import Budget
from symbounds.kernel.core import Refusal
from symbounds.kernel.finite.certify import FiniteModel
from symbounds.kernel.finite.space import Process, Source
from symbounds.kernel.terms import var
from symbounds.search.refute.models import find_example, find_model, refute_with
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.witnesses import describe, exhibit, to_json

CORPUS = Path(__file__).parents[3] / "benchmarks" / "corpus"
CASES = [
    json.loads(line)
    for name in ("probability", "fresh_probability")
    for line in (CORPUS / f"{name}.jsonl").read_text().splitlines()
]


def problem(claim, *assume):
    random = ["X", "Y", "Z", "Zp", "W", "L", "A", "sigma"]
    return make_problem(claim, assume, ["n", "K"], random, ["g", "loss", "f"])


def of_corpus(truth):
    return [
        pytest.param(make_problem(c["claim"], c["assume"], c["integers"], c["random"]), id=c["id"])
        for c in CASES
        if c["truth"] == truth
    ]


@pytest.mark.parametrize("step", of_corpus(False))
def test_false_steps_are_refuted(step):
    verdict = find_model(step, Budget(200))
    assert verdict.status == "refuted"
    assert json.loads(json.dumps(to_json(verdict.counterexample)))["sides"]
    assert "side" in describe(verdict.counterexample)


@pytest.mark.parametrize("step", of_corpus(True))
def test_true_steps_have_an_example_and_no_counterexample(step):
    assert find_model(step, Budget(200), quick=True) is None
    assert (
        "the claim holds"
        in refute_with(step, find_example(step, Budget(200)).model, Budget(200)).reason
    )


SAMPLE = "g(Seq(Z[j], (j, 1, n)))"
SQUARES = "Sum(c[i]**2, (i, 1, n))"
MCDIARMID = f"P[{SAMPLE} - E[{SAMPLE}] > eps] <= exp(-2*eps**2/{SQUARES})"
DIFFERENCES = ["bounded_differences(g, c, n)", "c[i] > 0", "n >= 1"]
HOEFFDING = (
    "P[Sum(W[i] - E[W[i]], (i, 1, n))/n > t] <= exp(-2*n**2*t**2/Sum((b[i] - a[i])**2, (i, 1, n)))"
)
RANGES = ["a[i] <= W[i] <= b[i]", "a[i] < b[i]", "t > 0", "n >= 1"]
GAP = "Sup(Sum({}(loss(k, Zp[i]) - loss(k, Z[i])), (i, 1, n))/n, (k, 1, K))"
PLAIN, SIGNED = GAP.format(""), GAP.format("sigma[i]*")
GHOSTS = ["ghost(Zp, Z)", "rademacher(sigma)", "independent(Z, Zp, sigma)", "n >= 1", "K >= 1"]
LOSSES = [*GHOSTS, "stationary(Z)", "ForAll(0 <= loss(k, z) <= 1, k, z)", "t > 0"]
FIXED = "E[g(Seq(If(j == i, z, Z[j]), (j, 1, n))) | Seq(Z[j], (j, 1, {}))]"
PREDICTABLE = f"measurable({FIXED.format('i')}, Seq(Z[j], (j, 1, i - 1)))"
SAME = f"{FIXED.format('i')} == {FIXED.format('i - 1')}"
AZUMA = f"P[Sum(W[i], (i, 1, n)) >= t] <= exp(-2*t**2/{SQUARES})"
MARTINGALE = {
    "adapted": "adapted(W, A)",
    "centred": "centred(W, A)",
    "predictable": "predictable(L, A)",
    "range": "L[i] <= W[i] <= L[i] + c[i]",
}
SIZES = ["c[i] > 0", "t > 0", "n >= 1"]
FALSE = {
    "hoeffding": (HOEFFDING, *RANGES),
    "hoeffding, one law": (HOEFFDING, *RANGES, "same_law(W)"),
    "mcdiarmid": (MCDIARMID, *DIFFERENCES, "eps > 0"),
    "mcdiarmid, stationary": (MCDIARMID, *DIFFERENCES, "eps > 0", "stationary(Z)"),
    "flip": (f"P[{PLAIN} >= t] == P[{SIGNED} >= t]", *GHOSTS),
    "flip, at most": (f"P[{PLAIN} >= t] <= P[{SIGNED} >= t]", *GHOSTS),
    "flip, bounded loss": (f"P[{PLAIN} >= t] <= P[{SIGNED} >= t]", *LOSSES),
    "flip in the mean": (f"E[{PLAIN}] == E[{SIGNED}]", *GHOSTS),
    "flip in the mean, at most": (f"E[{PLAIN}] <= E[{SIGNED}]", *GHOSTS),
    "flip in the mean, bounded loss": (f"E[{PLAIN}] <= E[{SIGNED}]", *LOSSES),
    "predictable": (PREDICTABLE, *DIFFERENCES, "1 <= i <= n"),
    "predictable, any g": (PREDICTABLE, "1 <= i <= n"),
    "predictable, for all": (f"ForAll({PREDICTABLE}, z, (i, 1, n))", *DIFFERENCES),
    "predictable, for all, any g": (f"ForAll({PREDICTABLE}, z, (i, 1, n))", "n >= 1"),
    "one condition fewer": (SAME, *DIFFERENCES, "1 <= i <= n"),
    "one condition fewer, for all": (f"ForAll({SAME}, (i, 1, n), z)", *DIFFERENCES),
    "martingale, sharper": (AZUMA.replace("-2*", "-3*"), *MARTINGALE.values(), *SIZES),
    **{
        f"martingale without {name}": (
            AZUMA,
            *SIZES,
            *(v for k, v in MARTINGALE.items() if k != name),
        )
        for name in MARTINGALE
    },
    "a written number as a value": ("P[X >= 1000] <= E[X]/1001", "X >= 0"),
    "a long sum": ("Sum(1/i, (i, 1, n)) <= 3 + log(n)/2", "n >= 1"),
    "a large sample": ("Var[Sum(X[i], (i, 1, n))] <= n", "0 <= X[i] <= 1", "n >= 100"),
    "not convex": ("f(E[X]) <= E[f(X)]", "ForAll(f(x) >= 0, x)"),
    "monotone": ("E[f(X)] <= f(E[X])", "ForAll(implies(x <= y, f(x) <= f(y)), x, y)"),
    "known": ("E[X*Y | Z] == X*E[Y]", "measurable(X, Z)"),
    "two subscripts": (
        "E[Sup(Sum(X[i, k], (i, 1, n)), (k, 1, K))] <= Sup(Sum(E[X[i, k]], (i, 1, n)), (k, 1, K))",
        *("independent(X)", "0 <= X[i, k] <= 1", "K >= 1"),
    ),
    "irrational parameter": ("P[X > s] <= 1/4", "E[X] == 0", "Var[X] == 2*s**2", "s > 0"),
}


@pytest.mark.parametrize("name", FALSE)
def test_steps_that_need_independence_or_another_hypothesis(name):
    step = problem(*FALSE[name])
    verdict = find_model(step, Budget(200))
    assert verdict.status == "refuted"
    sent = pickle.loads(pickle.dumps(verdict))
    assert describe(sent.counterexample) == describe(verdict.counterexample)
    assert refute_with(step, sent.witness, Budget(200)).status == "refuted"


@pytest.mark.parametrize(
    "step",
    [
        (HOEFFDING, *RANGES, "independent(W)"),
        (MCDIARMID, *DIFFERENCES, "eps > 0", "independent(Z)"),
        (f"E[{PLAIN}] == E[{SIGNED}]", *GHOSTS, "independent(Z)"),
        (f"ForAll({PREDICTABLE}, z, (i, 1, n))", *DIFFERENCES, "independent(Z)"),
        (AZUMA, *MARTINGALE.values(), *SIZES),
    ],
)
def test_they_stand_with_all_their_hypotheses(step):
    assert find_model(problem(*step), Budget(200), quick=True) is None
    assert find_example(problem(*step), Budget(200)) is not None


def test_undefined_wins_over_refuted():
    verdict = find_model(problem("E[log(X)] >= 1", "X >= 0"), Budget(200))
    assert verdict.status == "undefined"
    assert "log(X) is undefined; it needs an assumption such as X > 0" in verdict.reason


def test_an_empty_class_is_undefined():
    assert find_model(problem("Sup(a[k]**2, (k, 1, K)) >= 0"), Budget(200)).status == "undefined"


def test_contradictory_assumptions_have_no_example():
    assert find_example(problem("E[X] >= 0", "X >= 1", "E[X] <= 0"), Budget(200)) is None


def test_each_run_gives_the_same_small_witness():
    step = problem("P[X - Y > t] == P[Y - X > t]", "same_law(X, Y)")
    first, second = (find_model(step, Budget(200)).counterexample for _ in range(2))
    assert describe(first) == describe(second)
    assert len(exhibit(first, lambda term: term).rows) == 3


def test_a_spent_budget_gives_no_answer():
    assert find_model(problem("E[X] <= 0"), Budget(0)) is None


def test_a_value_that_the_search_could_not_settle_is_not_offered():
    step = problem("E[X] < 0", "X >= sqrt(Y)", "X <= sqrt(Y)")
    assert find_model(step, Budget(200), quick=True).status == "refuted"
    with pytest.raises(Refusal, match="meaningless or not settled"):
        FiniteModel({"X": Process(Source([Fraction(1, 2)] * 2), (1, var("#0")))})
