"""The rules for finite means. Heavy tails have no finite model, so each case is made by hand."""

from fractions import Fraction

import pytest

from symbounds.kernel.binding import mark_random
from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.probability import moments
from symbounds.kernel.probability.moments import moment
from symbounds.kernel.provisos import means_in
from symbounds.kernel.terms import ZERO
from symbounds.syntax.inputs import to_term

HALF = Fraction(1, 2)


def term(text):
    return mark_random(to_term(text, ["g", "h"]), ["X", "Y", "G", "F", "N"])


def subgoals(rule, text, growth, *arguments, given="0"):
    goal = Goal((), moment(term(text), growth, term(given)))
    return [str(subgoal.claim) for subgoal in rule(goal, *arguments).subgoals]


@pytest.mark.parametrize(
    ("text", "growths", "least"),
    [
        ("X + Y", [1, HALF], 1),
        ("X*Y", [HALF, HALF], 1),
        ("X/Y", [HALF, HALF], 1),
        ("X**2", [HALF, 0], 1),
        ("sqrt(X)", [1], HALF),
        ("max(X, Y)", [0, 1], 1),
        ("E[X | G]", [1], 1),
        ("Sum(X[i], (i, 1, n))", [1], 1),
        ("If(X > 0, X, Y)", [HALF, 1], 1),
    ],
)
def test_the_growth_of_a_term_is_sharp(text, growths, least):
    assert subgoals(moments.moment_from_operands, text, least, growths)
    with pytest.raises(Refusal):
        subgoals(moments.moment_from_operands, text, least * Fraction(99, 100), growths)


@pytest.mark.parametrize(
    ("text", "growths"),
    [
        ("exp(X)", [Fraction(1, 100)]),  # every moment, yet no generating function
        ("cosh(X)", [HALF]),
        ("2**X", [0, HALF]),
        ("1/X", [0]),  # uniform on [0, 1]
        ("log(X)", [0]),
        ("Product(X[i], (i, 1, n))", [HALF]),
        ("Sum(X[i], (i, 1, N))", [0]),
        ("Sup(X*z, z)", [0]),
        ("Let(E[Y*z], (z, X))", [0]),
        ("E[X | G]", [2]),
        ("X", []),
        ("X + Y", [1]),
        ("X*Y", [2, -1]),
    ],
)
def test_what_may_grow_faster_is_refused(text, growths):
    with pytest.raises(Refusal):
        subgoals(moments.moment_from_operands, text, 1, growths)


@pytest.mark.parametrize(
    ("rule", "text", "arguments", "given", "premise"),
    [
        (moments.moment_from_operands, "X**a", [[0, 0]], "0", "a >= 0"),
        (moments.moment_from_operands, "E[X | F]", [[1]], "G", "measurable(G, F)"),
        (moments.moment_of_known, "X", [], "G", "measurable(X, G)"),
        (moments.moment_between, "X", [term("0"), term("Y")], "0", "moment(Y, 1, 0)"),
        (moments.moment_between, "X", [term("0"), term("Y")], "0", "0 <= X"),
        (moments.moment_of_root, "X", [term("2")], "0", "moment(X**2, 2, 0)"),
        (moments.moment_of_root, "X", [term("1/2")], "0", "X >= 0"),
        (moments.moment_of_copy, "X", [term("Y")], "G", "moment(Y, 1, 0)"),
        (moments.moment_of_copy, "X", [term("Y")], "0", "same_law(X, Y)"),
        (moments.moment_of_independent_product, "X*Y", [], "G", "independent(X, Y)"),
        (moments.moment_of_independent_product, "X*Y", [], "G", "moment(Y, 1, 0)"),
    ],
)
def test_each_rule_asks_for_its_premise(rule, text, arguments, given, premise):
    assert premise in subgoals(rule, text, 1, *arguments, given=given)


@pytest.mark.parametrize(
    ("rule", "text", "arguments"),
    [
        (moments.weaker_moment, "X", [moment(term("X"), 2, ZERO)]),
        (moments.weaker_moment, "X", [moment(term("X"), 0, term("G"))]),
        (moments.weaker_moment, "X", [moment(term("Y"), 0, ZERO)]),
        (moments.moment_of_root, "X", [term("-1")]),
        (moments.moment_of_root, "X", [term("k")]),
        (moments.moment_of_independent_product, "X + Y", []),
        (moments.moment_of_independent_product, "Product(X[i], (i, 1, N))", []),
    ],
)
def test_a_rule_refuses_what_it_does_not_fit(rule, text, arguments):
    with pytest.raises(Refusal):
        subgoals(rule, text, 1, *arguments)


@pytest.mark.parametrize(
    ("text", "needs"),
    [
        ("P[X > 0] + E[tanh(X)]", []),
        ("Var[X]", ["moment(X, 1, 0)", "moment((X - E[X])**2, 1, 0)"]),
        ("Sum(E[X[i] | G], (i, 1, n))", ["ForAll(moment(X[i], 1, G), (i, 1, n))"]),
        ("If(a > 0, E[X/a], 0)", ["implies(a > 0, moment(X/a, 1, 0))"]),
        ("If(Y > a, E[X/a], 0)", ["implies(P[Y > a] > 0, moment(X/a, 1, 0))"]),
        ("If(Y > 0, E[X/a], 0)", ["moment(X/a, 1, 0)"]),
        ("Let(E[z*Y], (z, X))", ["Let(moment(z*Y, 1, 0), (z, X))"]),
    ],
)
def test_the_means_in_a_term(text, needs):
    assert list(map(str, means_in(term(text)))) == needs


@pytest.mark.parametrize(
    ("text", "operands"),
    [
        ("min(1, max(X, 0))", ["1", "0"]),
        ("max(min(M, X), -M)", ["-M", "M"]),
        ("min(1, min(0, X))", ["1", "min(0, X)"]),
        ("min(1, max(X, Y))", ["1", "max(X, Y)"]),
        ("exp(X - a**2*Y**2/8)", ["X"]),
        ("exp(X - a*Y**2)", ["X - a*Y**2"]),
        ("exp(X + Y**2)", ["X + Y**2"]),
        ("Lambda(X[i]**2, i)[n]", ["X[n]**2"]),
    ],
)
def test_only_what_cannot_matter_is_left_out(text, operands):
    assert list(map(str, moments.sized_operands(term(text)))) == operands


def test_a_random_index_must_lie_in_a_range():
    rule, choice = moments.moment_at_random_index, term("Let(a[k], (k, N))")
    assert subgoals(rule, "a[N]", 0, choice, term("1"), term("K")) == [
        "integer(N) and 1 <= N and N <= K",
        "ForAll(moment(a[k], 0, 0), (k, 1, K))",
    ]
    for text, high in (("a[N]", "N"), ("b[N]", "K")):
        with pytest.raises(Refusal):
            subgoals(rule, text, 0, choice, term("1"), term(high))


def test_a_partial_mean_is_tried_at_a_value_of_which_nothing_is_known():
    rule, text = moments.moment_of_partial_mean, "Let(E[z*Y], (z, X))"
    assert subgoals(rule, text, 1, term("N")) == ["moment(N*Y, 1, 0)"]
    for refused in ((text, 1, term("X")), (text, 2, term("N")), (text, 1, term("z"))):
        with pytest.raises(Refusal):
            subgoals(rule, *refused)
    with pytest.raises(Refusal):
        subgoals(rule, "Let(E[z*Y | G], (z, X))", 1, term("N"))


def test_bounded_differences_bound_vectors_of_their_own_length_only():
    rule, differences = moments.moment_from_differences, term("bounded_differences(g, c, n)")
    assert str(differences) in subgoals(rule, "g(Seq(X[j], (j, 1, n)))", 0, differences)
    for text in ("g(Seq(X[j], (j, 1, n + 1)))", "h(Seq(X[j], (j, 1, n)))", "g(X)"):
        with pytest.raises(Refusal):
            subgoals(rule, text, 0, differences)
