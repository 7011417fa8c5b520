"""Every term has a sort, and an ill-sorted one cannot be built."""

import pickle

import pytest
import sympy

import symbounds as sb
from symbounds.budget import Budget
from symbounds.errors import IllSorted
from symbounds.kernel import sorts
from symbounds.kernel.binding import canonical, mark_random, substitute
from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.probability import logic
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.problem import Problem
from symbounds.kernel.real.signs import evident
from symbounds.kernel.sorts import FORMULA, MATRIX, POINT, REAL, UNKNOWN, VECTOR
from symbounds.kernel.terms import FALSE, ONE, TRUE, Term, fact, node, var
from symbounds.search import decide

X, V, W, A, Z = var("x"), var("v", VECTOR), var("w", VECTOR), var("A", MATRIX), var("z", POINT)
SQUARE, PAIR = sb.parse("Lambda(i**2, i)"), sb.parse("(1, x)")


@pytest.mark.parametrize(
    ("text", "sort"),
    [
        ("x", UNKNOWN),
        ("a[i, j]", UNKNOWN),
        ("f(x) + 1", REAL),
        ("E[X | G]", REAL),
        ("Let(y > 0, (y, 2))", FORMULA),
        ("iid(X)", FORMULA),
        ("(1, x)", sorts.tuple_of(REAL, UNKNOWN)),
        ("Seq((i, 1), (i, 1, n))", sorts.sequence_of(sorts.tuple_of(UNKNOWN, REAL))),
        ("Lambda(x*y, x, y)", sorts.function_of(UNKNOWN, UNKNOWN, REAL)),
        ("Lambda(2*i, i)[3]", REAL),
        ("If(x > 0, (1, x), 0)", PAIR.sort),
    ],
)
def test_the_sort_of_a_term(text, sort):
    assert sb.parse(text, functions="f").sort is sort


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: TRUE + 1, "no number"),
        (lambda: node("exp", SQUARE), "no number"),
        (lambda: node("le", PAIR, 1), "no number"),
        (lambda: node("not", ONE), "no relation"),
        (lambda: node("and", X, TRUE), "no relation"),
        (lambda: node("eq", TRUE, TRUE), "no value"),
        (lambda: node("eq", SQUARE, 1), "cannot join"),
        (lambda: ONE[X], "no sequence"),
        (lambda: X[PAIR], "no number"),
        (lambda: node("call", X + 1, X), "no function"),
        (lambda: node("call", SQUARE, X, X), "no function of these 2"),
        (lambda: node("exp", X, X), "cannot take 2"),
        (lambda: node("sum", X, X), "cannot take 2"),
        (lambda: node("sum", X, 1, 1, 2), "can bind only"),
        (lambda: node("no such operator", 5, 2), "no operator"),
        (lambda: fact("le", X, X), "not the name of a fact"),
        (lambda: node("integer", X), "is the name of a fact"),
        (lambda: fact("iid", ONE), "no sequence"),
        (lambda: Term("num", (), 0.123), "no num"),
        (lambda: var("p", FORMULA), "only to be a value"),
        (lambda: V * V, "cannot join"),
        (lambda: Z + 1, "no number"),
        (lambda: Z[1], "no sequence"),
        (lambda: node("eq", V, X), "cannot join"),
        (lambda: node("if", TRUE, V, 1), "cannot join"),
        (lambda: substitute(X + X, {X: V}), "another sort"),
    ],
)
def test_what_is_ill_sorted_is_refused(build, cause):
    for _ in range(2):  # a refused term is not remembered as built
        with pytest.raises(IllSorted, match=cause):
            build()


@pytest.fixture
def linear_algebra(monkeypatch):
    monkeypatch.setattr(sorts, "SIGNATURES", {k: list(v) for k, v in sorts.SIGNATURES.items()})
    sorts.declare("trial_dot", [VECTOR, VECTOR], REAL)
    sorts.declare("trial_times", [MATRIX, VECTOR], VECTOR)
    sorts.declare("trial_times", [MATRIX, MATRIX], MATRIX)
    yield
    sorts.result.cache_clear()


def test_vectors_and_matrices_need_only_signatures(linear_algebra):
    form = node("trial_dot", V, node("trial_times", node("trial_times", A, A), W))
    assert form.sort is REAL
    for wrong in ((X, X), (V, 1), (A, V), (V,)):
        with pytest.raises(IllSorted):
            node("trial_dot", *wrong)
    claim = node("forall", node("ge", form, 0), V)
    assert canonical(claim).bound[0].sort is VECTOR
    assert substitute(claim, {W: V}).free == {A, V}
    assert {leaf.sort for leaf in mark_random(claim, ["w"]).free} == {MATRIX, VECTOR}
    assert pickle.loads(pickle.dumps(claim)) is claim


@pytest.mark.parametrize("leaf", [V, A, Z])
def test_no_rule_for_reals_sees_a_declared_name(leaf):
    assert leaf is not var(leaf.value)
    assert node("call", var("f"), leaf).sort is UNKNOWN
    with pytest.raises(Refusal, match="real variables alone"):
        evident(Goal((), node("eq", leaf, leaf)))


def test_values_that_are_no_numbers_can_be_equal():
    normal = Normaliser(lambda _: False).normal
    assert normal(sb.parse("Lambda(i + i, i) == Lambda(2*j, j)")) is TRUE
    assert normal(sb.parse("(x, 1) == (1, x)")) is normal(sb.parse("(1, x) == (x, 1)")) is not TRUE
    assert normal(sb.parse("(x, 1) != (x, 2 - 1)")) is FALSE


def test_a_result_about_numbers_is_not_used_at_a_sequence():
    problem = Problem(sb.parse("x**2 >= 0"))
    with pytest.raises(Refusal, match="no number"):
        logic.by_result(Goal((logic.valid(problem),), TRUE), problem, {X: SQUARE}, "the lemma")


def test_an_ill_sorted_guess_costs_a_search_its_turn_alone(monkeypatch):
    monkeypatch.setattr(decide, "prove_outright", lambda *task: SQUARE + 1)
    assert decide.decide(Problem(sb.parse("x**2 >= 0")), Budget(60)).status == "proved"


@pytest.mark.parametrize(
    ("claim", "assume", "message"),
    [
        ("1 + Lambda(i, i) > 0", [], r"the claim: column \d+ .*Lambda\(i, i\) is a function"),
        ("x > 0", ["iid(2*x)"], r"assumption 1: column \d+ .*2\*x is a number, no sequence"),
        (sympy.Lambda(sympy.Symbol("i"), 1) + 1 > 0, [], "the claim: .*no number"),
        ("Let(s[1], (s, 2)) > 0", [], r"Let\(s\[1\], \(s, 2\)\): 2 is a number, no sequence"),
        ("a[b] > b[1]", [], r"b is a sequence in b\[1\] but a number in a\[b\]"),
        ("f(1) == Indicator(f > 0)", [], "f is a function"),
    ],
)
def test_a_user_is_told_the_place(claim, assume, message):
    with pytest.raises(sb.InputError, match=message):
        sb.check(claim, assume=assume, functions="f")
