"""Textbook claims about vectors, matrices and convex functions, with false twins.

``claims.jsonl`` is model-written and model-labelled.
"""

import json
from pathlib import Path

import pytest

from symbounds.budget import Budget
from symbounds.kernel.replay import derivation_of, replay
from symbounds.search.decide import decide
from symbounds.search.prove.probability.session import prover_for, search
from symbounds.search.prove.vacuity import find_contradiction
from symbounds.syntax.inputs import make_problem

LINES = (Path(__file__).parent / "claims.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case.pop("id"): case for case in map(json.loads, LINES)}


@pytest.mark.parametrize("name", CASES)
def test_a_claim_gets_its_status_and_its_proof_replays(name):
    arguments = dict(CASES[name])
    status = arguments.pop("status")
    problem = make_problem(**arguments)
    verdict = decide(problem, Budget(30))
    assert verdict.status == status
    for theorem in verdict.proofs[-1:]:
        assert replay(derivation_of(theorem), theorem.goal).goal == theorem.goal


@pytest.mark.parametrize(
    ("claim", "rule"),
    [("dot(x, y) <= norm(x)*norm(y)", "cauchy-schwarz"), ("f(E[X]) <= E[f(X)]", "jensen")],
)
def test_a_step_about_vectors_may_name_its_rule(claim, rule):
    problem = make_problem(claim, "convex(f)", random="X", functions="f", vectors="x y X")
    assert search(prover_for(problem.facts, Budget(30)), problem.claim, rule)


@pytest.mark.parametrize(
    "assume",
    [
        ["strongly_convex(f, mu)", "smooth(f, L)", "mu > L"],
        ["norm(x) <= 1", "norm(y) <= 1", "dot(x, y) > 2"],
    ],
)
def test_assumptions_that_no_dimension_meets_are_found_out(assume):
    problem = make_problem("f(x) <= 0", assume, functions="f", vectors="x y")
    assert find_contradiction(problem, Budget(30)).goal.claim is problem.contradiction.claim


def test_a_written_mean_makes_those_of_its_parts_finite():
    claim = "E[norm(G - m)**2] == E[norm(G)**2] - norm(m)**2"
    problem = make_problem(claim, "E[G] == m", random="G", vectors="G m")
    verdict = decide(problem, Budget(30))
    assert (verdict.status, verdict.provided) == ("proved", ())
