import pickle

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.core import settles
from symbounds.search.prove.real import left_open, prove_real
from symbounds.syntax.text.reader import parse
from tests.kernel.real.reference import goal


def proof(task, *hints):
    theorem = prove_real(task, Budget(30), hints=hints)
    assert settles(theorem, task)
    return theorem


def test_a_lemma_is_proved_and_then_used():
    theorem = proof(goal("log(s) < s", "s > 0"), sb.lemma("log(s) <= s - 1"))
    assert theorem.premises[0].goal.claim is parse("log(s) <= s - 1")


def test_a_false_lemma_proves_nothing_and_is_named():
    task = goal("s <= 1", "s > 0")
    assert prove_real(task, Budget(30), hints=[sb.lemma("s <= 1/2")]) is None
    assert left_open(task) is parse("s <= 1/2")


def test_a_false_lemma_does_not_spoil_a_true_claim():
    proof(goal("s + 1 > 0", "s > 0"), sb.lemma("s <= 1/2"))


def test_cases_are_completed():
    theorem = proof(goal("s**2 + 1 > s"), sb.cases("s < 0", "s > 1"))
    assert theorem.rule == "cases"
    assert {parse("s >= 0"), parse("s <= 1")} <= set(theorem.application.arguments[-1].args)


def test_cases_that_leave_out_the_failure_prove_nothing():
    assert prove_real(goal("s**2 >= s"), Budget(30), hints=[sb.cases("s < 0", "s > 1")]) is None


@pytest.mark.parametrize(
    ("task", "hint"),
    [
        (goal("log(1 + s/v) <= s/v", "s > 0", "v > 0"), sb.substitution(u="s/v")),
        (goal("log(1 + 1/s) <= 1/s", "s > 0"), sb.substitution(s="1/u")),
        (goal("log(s) <= s/2", "s > 0"), sb.substitution(s="exp(u)")),
        (goal("exp(s + log(s)) >= 1 + (s + log(s))", "s > 0"), sb.substitution(u="s + log(s)")),
    ],
)
def test_a_substitution_is_made(task, hint):
    theorem = proof(task, hint)
    assert theorem.rule == "define"
    assert any(step.goal.claim.names == {"u"} for step in theorem.walk())


def test_a_substitution_that_misses_part_of_the_domain_proves_nothing():
    assert prove_real(goal("s > 0"), Budget(30), hints=[sb.substitution(s="exp(u)")]) is None


def test_a_hint_reaches_the_worker():
    kl = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"
    assume = ["0 < p < 1", "0 < q < 1", "eps > 0", f"{kl} <= eps"]
    hints = [sb.lemma(f"implies(q > p, {kl} >= (q - p)**2/(2*q))")]
    verdict = sb.check("q <= p + sqrt(2*p*eps) + 2*eps", assume, hints=hints, timeout=40)
    assert verdict.status == "proved"


@pytest.mark.parametrize(
    "make",
    [
        lambda: sb.lemma("x + 1"),
        lambda: sb.lemma("E[X] <= 1"),
        lambda: sb.cases(),
        lambda: sb.cases("x"),
        lambda: sb.substitution(),
        lambda: sb.substitution(u="u + 1"),
        lambda: sb.substitution(u="x > 0"),
        lambda: sb.substitution(pi="x"),
        lambda: sb.check("x <= x + 1", hints=["x > 0"]),
    ],
)
def test_a_bad_hint_is_an_input_error(make):
    with pytest.raises(sb.InputError):
        make()


def test_hints_print_as_typed_and_survive_pickling():
    hints = [sb.lemma("x > 0"), sb.substitution(u="x/y"), sb.cases("x < 1")]
    assert repr(hints) == "[lemma('x > 0'), substitution(u='x/y'), cases('x < 1')]"
    assert pickle.loads(pickle.dumps(hints)) == hints
