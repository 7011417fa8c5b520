import pytest
import sympy

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.core import Refusal
from symbounds.search import checking, decide, worker
from symbounds.syntax.inputs import make_problem

LONG = 60


def decided(*problem, seconds=LONG):
    return decide.decide(make_problem(*problem), Budget(seconds))


def nothing(*args, **kwargs):
    return None


def broken(*args, **kwargs):
    raise ZeroDivisionError("a fault")


def endless(subject, budget, **kwargs):
    while budget.left:
        pass


@pytest.mark.parametrize(
    ("claim", "assume", "status"),
    [
        ("log(1 + x) <= x", ["x > -1"], "proved"),
        ("x >= 1", ["x**2 == 2", "x > 0"], "proved"),
        ("x**2 >= x", [], "refuted"),
        ("log(x) >= 5", [], "undefined"),  # it is false at x = 1 too
        ("1/(x - 7/3) >= 100", [], "undefined"),
        ("x <= 0", ["x > 1", "x < 1/2"], "vacuous"),
        ("x <= x", ["exp(x) < x"], "vacuous"),
        ("1 <= 0", ["log(x) > 0", "x < 0"], "vacuous"),
        ("a[1] <= 0", ["t > 1", "t < 0"], "vacuous"),
        ("a[1] >= 5", ["a[i] > 0", "a[i] < 0"], "vacuous"),
        ("Sum(a[i], (i, 1, n)) >= 5*n", ["a[i] > 1", "a[i] < 1/i", "n >= 1"], "vacuous"),
        ("a[k] >= 5", ["a[i] > i", "a[i] < 3"], "vacuous"),
        ("a[0] + a[1] <= 1", ["a[i] <= 1/i"], "refuted"),  # it says nothing of a[0]
    ],
)
def test_statuses(claim, assume, status):
    assert sb.check(claim, assume, timeout=LONG).status == status


def test_sympy_in_and_out():
    x = sympy.Symbol("x", positive=True)
    assert sb.check(sympy.log(x) <= x - 1, timeout=LONG).status == "proved"
    assert sb.check(sympy.Ne(2 * x, 1), timeout=LONG).witness == {"x": sympy.Rational(1, 2)}


def test_a_proof_without_an_example_is_not_called_proved(monkeypatch):
    monkeypatch.setattr(decide.points, "find_example", nothing)
    verdict = decided("x >= 0", "x >= 1")
    assert verdict.status == "unknown" and "may contradict" in verdict.reason


def test_vacuous_is_found_when_the_claim_is_not_proved(monkeypatch):
    prove = decide.prove_real
    problem = make_problem("y >= 0", ["x > 1", "x < 0"])
    monkeypatch.setattr(
        decide,
        "prove_real",
        lambda goal, *args, **kwargs: (
            prove(goal, *args, **kwargs) if goal == problem.contradiction else None
        ),
    )
    assert decide.decide(problem, Budget(LONG)).status == "vacuous"


def test_unknown_names_an_open_condition(monkeypatch):
    monkeypatch.setattr(decide, "prove_real", nothing)
    reason = decided("log(x) <= x", "x >= 1").reason
    assert reason.startswith("log(x) is defined only if x > 0")


def test_unknown_passes_on_what_a_rule_lacked(monkeypatch):
    def refuse(*args, **kwargs):
        raise Refusal("needs X and Y independent")

    monkeypatch.setattr(decide, "prove_probability", refuse)
    monkeypatch.setattr(decide.models, "find_model", nothing)
    monkeypatch.setattr(decide._Decision, "refute_by_trials", nothing)
    assert "needs X and Y independent" in decided("E[X*Y] == E[X]*E[Y]", (), (), "X Y").reason


def test_an_endless_proof_search_leaves_time_to_refute(monkeypatch):
    find = decide.points.find_counterexample
    monkeypatch.setattr(decide, "prove_real", endless)
    monkeypatch.setattr(
        decide.points,
        "find_counterexample",
        lambda problem, budget, quick: (
            None if quick or not budget.left else find(problem, Budget(LONG))
        ),
    )
    assert decided("x <= 0", seconds=3).status == "refuted"


def test_an_endless_refutation_leaves_time_to_prove(monkeypatch):
    prove = decide.prove_real
    monkeypatch.setattr(decide.points, "find_counterexample", endless)
    monkeypatch.setattr(
        decide,
        "prove_real",
        lambda goal, budget, quick, hints: (
            None if quick or not budget.left else prove(goal, Budget(LONG))
        ),
    )
    assert decided("exp(x) > x", seconds=3).status == "proved"


def test_a_fault_in_a_search_costs_an_unknown(monkeypatch):
    monkeypatch.setattr(decide, "prove_real", broken)
    with pytest.raises(ZeroDivisionError):
        decided("exp(x) > x")
    monkeypatch.delenv("SYMBOUNDS_DEBUG")
    verdict = decided("exp(x) > x")
    assert verdict.status == "unknown" and verdict.reason.count("ZeroDivisionError: a fault") == 1


def test_a_fault_in_one_search_does_not_stop_the_other(monkeypatch):
    monkeypatch.delenv("SYMBOUNDS_DEBUG")
    monkeypatch.setattr(decide.points, "find_counterexample", broken)
    assert decided("exp(x) > x").status == "proved"


@pytest.mark.parametrize("error", [worker.Stopped("It was killed."), RecursionError("killed")])
def test_a_lost_worker_costs_an_unknown(monkeypatch, error):
    def lost(*args, **kwargs):
        raise error

    monkeypatch.delenv("SYMBOUNDS_DEBUG")
    monkeypatch.setattr(checking.worker, "run", lost)
    verdict = sb.check("x <= x")
    assert verdict.status == "unknown" and "killed" in verdict.reason


def test_hints_are_checked_and_not_trusted():
    verdict = sb.check("exp(x) >= 6", hints=sb.lemma("x >= 5"), timeout=LONG)
    assert verdict.status == "refuted"
    claim = "(x + y)**p <= x**p + y**p", ["x > 0", "y > 0", "0 < p < 1"]
    assert "u == x/y" in sb.check(*claim, hints=sb.substitution(u="x/y"), timeout=LONG).explain()
    with pytest.raises(sb.InputError, match="a hint comes from"):
        sb.check("x <= x", hints="x >= 5")
    with pytest.raises(sb.InputError, match="real variables"):
        sb.check("a[1] <= a[1]", hints=sb.lemma("x >= 5"))


def test_a_given_model_is_tried_first():
    model = sb.Model(X=sb.variable({0: "1/2", 14: "1/2"}))
    verdict = sb.check("E[X**2] <= E[X]", random="X", model=model, timeout=LONG)
    assert verdict.status == "refuted" and "98" in verdict.explain()
    with pytest.raises(sb.InputError, match="Model"):
        sb.check("E[X] <= 1", random="X", model={"X": 1})


def test_the_same_input_gives_the_same_witness():
    witnesses = []
    for _ in range(2):
        verdict = sb.check("a*b + c <= exp(a) + b*c", ["a > 1", "b > c"], timeout=LONG)
        witnesses.append(verdict.witness)
        worker.process.kill_idle()
    assert witnesses[0] and witnesses[0] == witnesses[1]
