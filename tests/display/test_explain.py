import pickle
import random
from types import SimpleNamespace

import pytest

import symbounds as sb
from symbounds.display import explain
from symbounds.display.explain import sentences
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.core import Application, Goal, Theorem
from symbounds.kernel.verdict import Status, unknown
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.text.tidy import tidy


class Derivation:
    """Has the shape of a theorem, which only the kernel can make."""

    def __init__(self, claim, says, *premises, facts=()):
        self.goal = Goal(tuple(map(sb.parse, facts)), sb.parse(claim))
        self.rule = "made up"
        self.application, self.premises = Application("made up", (says,) if says else ()), premises

    walk = Theorem.walk


@pytest.fixture(autouse=True)
def made_up_rule(monkeypatch):
    monkeypatch.setitem(sentences._SENTENCES, "made up", lambda _, *words: words)


def told(*proofs, assume=(), full=False):
    problem = make_problem(proofs[-1].goal.claim, assume)
    verdict = SimpleNamespace(
        status=Status.PROVED, problem=problem, proofs=proofs, counterexample=None
    )
    return ["  " * depth + explain.text(line) for depth, line in explain.lines(verdict, full)]


def test_side_conditions_are_folded_and_given_facts_left_out():
    proof = Derivation(
        "x*a <= y*a",
        "Cancel.",
        Derivation("a > 0", "By signs."),
        Derivation("x <= y", "By arithmetic."),
        Derivation("b > 0", "By signs."),
        Derivation("c > 0", "By assumption."),
    )
    assert told(Derivation("n != 0", "By signs."), proof, assume="c > 0") == [
        "Every term is defined: n != 0.",
        "Cancel.",
        "  x <= y. By arithmetic.",
        "  Also a > 0, b > 0.",
    ]
    assert "  a > 0. By signs." in told(proof, full=True)


def test_hoeffdings_lemma_is_told_by_its_derivatives():
    verdict = sb.check("log(1 - p + p*exp(u)) - p*u <= u**2/8", "0 <= p <= 1", timeout=60)
    explanation = verdict.explain()
    assert "u == 0" in explanation and "derivative has the sign of u" in explanation
    assert explanation.count("\n") < 20 < verdict.explain(full=True).count("\n")
    assert "**1 " not in explanation and "exp(0)" not in explanation


def test_made_up_variables_are_not_shown():
    verdict = sb.check("P[X >= t] <= E[X]/t", ["X >= 0", "t > 0"], random="X", timeout=60)
    assert "monotonicity of expectation" in verdict.explain() and "u1" not in verdict.explain()


def test_tidying_keeps_the_value():
    generator = random.Random(0)

    def grown(depth):
        if not depth:
            return generator.choice(["x", "y", "0", "1", "2", "0.5"])
        shape = generator.choice(["{}+{}", "{}-{}", "{}*{}", "{}/{}", "-{}", "{}**1", "{}**2"])
        return f"({shape.format(grown(depth - 1), grown(generator.randrange(depth)))})"

    point = {sb.parse("x"): sb.parse("7/3"), sb.parse("y"): sb.parse("-5/11")}
    terms = [sb.parse(grown(4)) for _ in range(400)]
    defined = [term for term in terms if exact.defined(substitute(term, point))]
    assert len(defined) > 200
    for term in defined:
        before, after = (exact.rational(substitute(t, point)) for t in (term, tidy(term)))
        assert before == after, term
    assert str(tidy(sb.parse("-(-x) + 2*(3*y**1)*(1/y) + 0*x - (2*x*z)"))) == "x + 6 - 2*x*z"


def test_each_case_says_where_it_holds():
    cases = [Derivation("abs(x) >= x", "Plain.", facts=[case]) for case in ("x >= 0", "x < 0")]
    assert told(Derivation("abs(x) >= x", "By cases.", *cases)) == [
        "By cases.",
        "  Where x >= 0. Plain.",
        "  Where x < 0. Plain.",
    ]


def test_a_long_proof_loses_its_deepest_lines_and_says_so():
    branches = [
        Derivation(
            f"x <= y + {k}", "Outer.", *(Derivation(f"x <= z{k}{j}", "Inner.") for j in range(9))
        )
        for k in range(10)
    ]
    proof = Derivation("x <= y", "Top.", *branches)
    short = told(proof)
    assert len(short) == 30 and sum("Outer" in line for line in short) == 10
    assert short[-1] == "(72 inner steps are checked but not shown.)"
    assert len(told(proof, full=True)) == 101


def test_a_real_proof_is_text_that_typesets():
    verdict = sb.check("log(1 + x) < x + 1", "x > -1", timeout=60)
    explanation = verdict.explain()
    assert explanation.startswith("Claim: log(1 + x) < x + 1\nAssuming: x > -1\nProved.")
    page = pickle.loads(pickle.dumps(explanation))._repr_html_()
    assert r"\log" in page and "&lt;" in page
    assert "proved" in verdict._repr_html_()


def test_a_counterexample_is_given_once():
    explanation = sb.check("2*x != 1", timeout=60).explain()
    assert explanation.count("x = 1/2") == 1
    assert r"\frac{1}{2}" in explanation._repr_html_() or "1/2" in explanation._repr_html_()


def test_a_reason_stays_text():
    explanation = unknown(make_problem("x <= 1"), "<script>$x$").explain()
    assert explanation.endswith("Unknown. <script>$x$")
    assert "<script>" not in explanation._repr_html_() and "$x$" not in explanation._repr_html_()
