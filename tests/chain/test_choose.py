"""A choice keeps what was assumed, and assumes nothing more."""

import pytest
import sympy

import symbounds as sb


def alone(start, assume):
    return sb.Chain(start, assume=assume)


def in_a_result(start, assume):
    return sb.Result("r", "0 < 1").chain(start, each="beta", assume=assume)


@pytest.mark.parametrize("start", [alone, in_a_result])
@pytest.mark.parametrize(
    ("assume", "value", "step", "status"),
    [
        ("0 < beta <= t", "t", "proved", "proved"),
        (["beta > 0", "2*beta <= t"], "t/4", "proved", "proved"),
        ("beta > 0 and t > 0", "t", "proved", "proved"),
        ("0 < beta <= t", "2*t", "refuted", "unknown"),
        ("0 < beta <= t", "1", "refuted", "unknown"),
        ("0 < beta <= t", "-t", "refuted", "refuted"),
        ("beta > 0", "t", "refuted", "refuted"),
        ("t < beta < t - 1", "t", "vacuous", "vacuous"),
    ],
)
def test_what_the_assumptions_say_of_other_names_is_kept(start, assume, value, step, status):
    checked = start("0", assume).le("beta").choose(beta=value).check(timeout=60)
    assert (checked.steps[1].status, checked.status) == (step, status)


@pytest.mark.parametrize("start", [alone, in_a_result])
def test_later_steps_have_the_facts_and_the_chosen_value(start):
    chain = start("0", "0 < beta <= t").le("beta").choose(beta="t").lt("2*beta")
    assert (str(chain.conclusion), chain.status) == ("0 < 2*t", "proved")


def test_two_choices_in_turn():
    chain = sb.Chain("0", assume="0 < a <= b").lt("a + b").choose(a="b").lt("3*b")
    assert [chain.choose(b=b).status for b in (1, -1)] == ["proved", "refuted"]


@pytest.mark.parametrize(("hypotheses", "status"), [("t > 1", "proved"), ((), "refuted")])
def test_what_a_line_assumes_is_no_hypothesis_of_its_result(hypotheses, status):
    proof = sb.Result("r", "0 <= t", hypotheses=hypotheses)
    proof.chain("0", each="beta", assume="0 < beta <= t").le("beta").choose(beta="t")
    assert proof.status == status


def test_a_range_that_ends_at_the_chosen_name():
    proof = sb.Result("r", "0 < 1", hypotheses="n >= 3", integers="n")
    chain = proof.chain("j", each=["(k, 1, n)", "(j, 1, k)"]).le("k").choose(k="n")
    assert chain.status == "proved"


@pytest.mark.parametrize(("hypotheses", "status"), [("u > 0", "proved"), ((), "refuted")])
def test_such_a_chain_as_a_lemma(hypotheses, status):
    lemma = sb.Chain("g(t)", functions="g", assume=["0 < beta <= t", "g(t) <= 0"]).le("beta")
    user = sb.Result(
        "r", "g(u) <= u", functions="g", hypotheses={"g": "g(u) <= 0", "u": hypotheses}
    )
    user.conclude(by=lemma.choose(beta="t").at(t="u"))
    assert user.status == status


def test_a_tail_bound_with_a_parameter_in_a_range():
    proof = sb.Result(
        "r", "P[X >= t] <= exp(-t/c)*E[exp(X/c)]", random="X", hypotheses=["c > 0", "abs(X) <= c"]
    )
    chain = proof.chain("P[X >= t]", each="beta", assume="0 < beta <= 1/c")
    chain.le("exp(-beta*t)*E[exp(beta*X)]").choose(beta="1/c")
    assert proof.check(timeout=60).status == "proved"


@pytest.mark.parametrize(
    ("start", "end", "value", "more"),
    [
        ("Sum(1, (i, 1, b))", "b", 3, {"assume": "b >= 1"}),
        ("a[1] + a[2]", "2*b", "b0", {"assume": ["a[i] <= b", "a[i] <= b0"]}),
        ("0", "b*c**2", "1/c**2", {"assume": "0 < b <= 1/c**2"}),
        ("0", "b", sympy.Symbol("t", positive=True), {"assume": "b > 0"}),
    ],
)
def test_an_assumption_means_what_it_did_before_the_choice(start, end, value, more):
    chain = sb.Chain(start, **more).le(end)
    assert chain.check(timeout=60).status == "proved"
    assert chain.choose(b=value).check(timeout=60).status == "proved"


def test_a_random_assumption_still_holds_almost_surely():
    chain = sb.Chain("E[X]", assume="0 <= X <= b", random="X").le("b", by=sb.cite("a book"))
    assert chain.choose(b="2*c").check(timeout=3).steps[0].status == "cited"


def test_a_declared_integer_takes_no_other_value():
    chain = sb.Result("r", "0 < 1", integers="k").chain("k", each="k").le("k**2")
    assert [chain.choose(k=k).status for k in (2, "1/2")] == ["proved", "refuted"]


def test_the_direction_of_the_optimum_is_that_of_the_whole_chain():
    chain = sb.Chain("b + 1/b", assume="b > 0").eq("1/b + b").choose(b=1, optimal=True)
    assert chain.le("3").status == "proved"
