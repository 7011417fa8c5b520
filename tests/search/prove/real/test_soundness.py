"""Whatever the search proposes, what comes out is true."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Goal, settles
from symbounds.kernel.terms import node, num
from symbounds.search.prove.real import context, samples
from symbounds.search.prove.real.strategy import Strategy
from symbounds.syntax.inputs import make_problem
from tests.kernel.real.reference import SPECIAL, X, Y, failure, random_facts, random_term

CORPUS = Path(__file__).parents[3] / "benchmarks" / "corpus"


def search(goal, rounds):
    """Every theorem found on the way."""
    with np.errstate(all="ignore"):
        strategy = Strategy(Budget(120), quick=False)
        strategy.search.run(goal, rounds)
    return [entry.theorem for entry in strategy.search.nodes.values() if entry.theorem]


@pytest.fixture(params=["sighted", "blind"])
def eyesight(request, monkeypatch):
    """A blind search does not discard false goals, so the kernel alone must stop it."""
    if request.param == "blind":
        monkeypatch.setattr(samples.Points, "refute", lambda self, formula: False)
        monkeypatch.setattr(samples.Points, "nonnegative", lambda self, term: True)
    yield
    context._shared.cache_clear()


def tempting_goal(draw):
    """Monotonicity, a bound by one value, or a comparison: often true, or nearly so."""
    term = random_term(draw, draw.choice([2, 3]), draw.choice([(X,), (X, Y)]), draw.random() < 0.6)
    other = draw.choice(
        [
            substitute(term, {X: Y}),
            substitute(term, {X: num(draw.choice(SPECIAL[:6]))}),
            substitute(term, {X: X + 1}),
            random_term(draw, 1),
        ]
    )
    return Goal(random_facts(draw), node(draw.choice(["le", "le", "ge", "lt", "eq"]), term, other))


def test_no_random_claim_is_proved_that_a_point_breaks(eyesight):
    draw, checked = random.Random(4), set()
    for _ in range(60):
        for theorem in search(tempting_goal(draw), rounds=25):
            if theorem.goal not in checked:
                checked.add(theorem.goal)
                assert failure(theorem.goal, most=60) is None, theorem.goal
    assert len(checked) > 30


def test_no_false_claim_of_the_corpus_is_proved():
    texts = [(CORPUS / f"{name}.jsonl").read_text() for name in ("claims", "traps")]
    cases = [json.loads(line) for text in texts for line in text.splitlines()]
    cases = [case for case in cases if case["truth"] in (False, "undefined")]
    assert len(cases) > 80
    for case in cases:
        goals = make_problem(case["claim"], case["assume"], case["integers"]).goals
        proved = [any(settles(theorem, goal) for theorem in search(goal, 30)) for goal in goals]
        assert not all(proved), case["id"]
