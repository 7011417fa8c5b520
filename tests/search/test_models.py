import json
import pickle
from fractions import Fraction

import pytest
import sympy

import symbounds as sb
from symbounds.budget import Budget
from symbounds.search.refute.models import refute_with
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.witnesses import describe, to_json

BIT = {0: "1/2", 1: "1/2"}


def test_values_are_exact():
    model = sb.Model(X=sb.variable({0: 0.9, 10: "1/10"}), t=0.1, u="2*t", Y="X + u")
    assert model.value("E[Y]") == Fraction(6, 5)
    assert model.value("Y") == {Fraction(1, 5): Fraction(9, 10), Fraction(51, 5): Fraction(1, 10)}
    assert model.value("E[exp(X)]") == sympy.Rational(9, 10) + sympy.exp(10) / 10
    assert model.value("(t, Seq(j, (j, 1, 2)))") == (Fraction(1, 10), (1, 2))
    assert model.value("X <= 10") is True
    assert model.value("X == 0") is False


def test_one_law_given_to_two_names_makes_independent_copies():
    law = sb.repeated(BIT)
    assert sb.Model(X=law, Y=law).value("independent(X, Y) and same_law(X, Y)")


def test_states_may_be_tuples():
    model = sb.Model(Z=sb.iid({(0, 1): "1/3", (1, 1): "2/3"}), f={(0, 1): 3}, δ=2)
    assert model.value("E[f(Z[1])] + E[Z[2, 1]] + delta") == Fraction(11, 3)


def test_mixing_coefficients():
    law = sb.markov([["19/20", "1/20"], ["9/20", "11/20"]])
    assert law.stationary == (Fraction(9, 10), Fraction(1, 10))
    assert (law.beta(1), law.dobrushin) == (Fraction(9, 100), Fraction(1, 2))
    assert law.beta(11) == Fraction(9, 100) / 2**10
    memoryless = sb.markov([[0.5, 0.5], [0.5, 0.5]])
    assert (memoryless.beta(1), memoryless.dobrushin) == (0, 0)
    assert sb.markov([[1, 0], [0, 1]], start=["1/2", "1/2"]).beta(50) == Fraction(1, 2)


def test_correlation_of_a_chain_on_signs():
    law = sb.markov([["7/8", "1/8"], ["1/8", "7/8"]], states=[1, -1])
    assert (sb.Model(Z=law).value("E[Z[1]*Z[3]]"), law.beta(1)) == (Fraction(9, 16), Fraction(3, 8))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: sb.iid({0: 1 / 3, 1: 2 / 3}), "add up to .* not 1"),
        (lambda: sb.iid({0: 2, 1: -1}), "-1 is not a rational probability"),
        (lambda: sb.iid({0: "1/e", 1: "1 - 1/e"}), "not a rational probability"),
        (lambda: sb.iid({"x": 1}), "x is not a number"),
        (lambda: sb.iid([0, 1]), "takes a dict"),
        (lambda: sb.repeated({}), "takes a dict"),
        (lambda: sb.markov([]), "not empty"),
        (lambda: sb.markov([[1, 0]]), "1 rows"),
        (lambda: sb.markov([[1, 0], [1, 1]]), "row 2 of the matrix"),
        (lambda: sb.markov([[1, 0], [0, 1]]), "more than one stationary law"),
        (lambda: sb.markov([[0, 1], [1, 0]], states=[1]), "need that many entries"),
        (lambda: sb.markov([[0, 1], [1, 0]]).beta(0), "from 1 to"),
        (lambda: sb.Model(x="y"), "gives y no value"),
        (lambda: sb.Model(x="y", y="x + 1"), "in terms of itself"),
        (lambda: sb.Model(x="1/0"), "the value of x: 1/0 is undefined"),
        (lambda: sb.Model(x="1 +"), "the value of x: column"),
        (lambda: sb.Model(x="1 < 2"), "is a relation"),
        (lambda: sb.Model(x=[]), "not empty"),
        (lambda: sb.Model(x=None), "not NoneType"),
        (lambda: sb.Model(x=float("nan")), "not a real number"),
        (lambda: sb.Model(f=abs), "write a function as text"),
        (lambda: sb.Model(f={"pi": 1}), "must be rational"),
        (lambda: sb.Model(f={1: 1, "2/2": 2}), "two values"),
        (lambda: sb.Model(e=1), "is a constant"),
        (lambda: sb.Model(**{"δ": 1, "delta": 2}), "twice"),
        (lambda: sb.Model([(1, {"X": 0})], X=1), "twice"),
        (lambda: sb.Model({"X": 1}), "the outcomes must be a list"),
        (lambda: sb.Model([(1, 2)]), "outcome 1 must be a pair"),
        (lambda: sb.Model([(0.5, {"X": 0}), (0.5, {"Y": 0})]), "same names"),
        (lambda: sb.Model([(0.5, {"X": [0]}), (0.5, {"X": [0, 1]})]), "same length"),
        (lambda: sb.Model().value("x + y"), "no value for x, y"),
        (lambda: sb.Model(X=sb.variable(BIT)).value("E[1/X]"), "1/X is undefined"),
        (lambda: sb.Model(f={1: 1}).value("f"), "a function"),
        (lambda: sb.Model(Z=sb.iid(BIT)).value("Z"), "never becomes constant"),
        (lambda: sb.Model(Z=sb.iid(BIT)).value("E[Z]"), "never becomes constant"),
        (lambda: sb.Model(Z=sb.iid(BIT)).value("Seq(Z[j], (j, 1, 99))"), "too many outcomes"),
        (lambda: sb.Model().value("Sum(i, (i, 1, 10**12))"), "more than 200,000"),
        (lambda: sb.Model().value("Sum(i*j, (i, 1, 9999), (j, 1, 9999))", timeout=0.05), "0.05 s"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(sb.InputError, match=cause):
        make()


def verdict(model, claim="Var[X + Y] <= Var[X] + Var[Y]", *assume):
    return refute_with(make_problem(claim, assume, (), ["X", "Y", "Z"], ["f"]), model, Budget(100))


TWINS = sb.Model(X=sb.variable(BIT), Y="X", t="X", f={0: 1})


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (("E[X] <= 0", "X >= 0", "independent(X, Y)"), "hypothesis independent(X, Y) fails"),
        (("E[X] <= 0", "E[1/X] >= 0 or X >= 0"), "hypothesis X != 0 fails"),
        (("E[X] <= 0", "ForAll(f(z**2 - 2) == 0, z)"), "== 0, z) could not be decided"),
        (("E[X] <= 1",), "the claim holds in the model: the left side is 1/2"),
        (("E[X] <= u + v",), "no value for u, v"),
        (("E[t*X] <= t*E[X]",), "t is random in the model, but it is not declared random"),
    ],
)
def test_a_model_that_refutes_nothing_says_why(step, cause):
    found = verdict(TWINS, *step)
    assert found.status == "unknown"
    assert cause in found.reason


def test_only_a_model_is_taken_as_a_model():
    with pytest.raises(sb.InputError, match=r"must be a symbounds\.Model, not dict"):
        verdict({"X": 1})


def test_the_counterexample_as_text_and_as_json():
    chain = sb.markov([["1/2", "1/2"], [1, 0]], states=[5, 7])
    rows = [("1/3", {"X": 0, "Y": 1}), ("2/3", {"X": 1, "Y": 3})]
    model = sb.Model(rows, Z=chain, f={(1, 2): 3}, a=[1, 2], t="1/2")
    found = pickle.loads(pickle.dumps(verdict(model))).counterexample
    assert describe(found).splitlines() == [
        "probability  X  Y",
        "        1/3  0  1",
        "        2/3  1  3",
        "Z[i] is a Markov chain on the states 5, 7, with transition rows (1/2, 1/2), (1, 0), "
        "started from its stationary law (2/3, 1/3).",
        "f(1, 2) = 3; elsewhere f is 0.",
        "a[1] = 1, a[2] = 2. a repeats its first and last entries outwards.",
        "t = 1/2.",
        "Here the left side is 2 and the right side is 10/9.",
    ]
    data = json.loads(json.dumps(to_json(found)))
    assert data["outcomes"][0] == {"probability": "1/3", "values": {"X": "0", "Y": "1"}}
    assert data["processes"][0]["transitions"] == [["1/2", "1/2"], ["1", "0"]]
    assert data["parameters"]["t"] == "1/2"
    assert data["parameters"]["f"] == {
        "table": [{"arguments": ["1", "2"], "value": "3"}],
        "otherwise": "0",
    }
    assert [side["value"] for side in data["sides"]] == ["2", "10/9"]


def test_a_large_law_is_summed_up():
    model = sb.Model(X=sb.variable(dict.fromkeys(range(500), "1/500")), a=list(range(5000)))
    assert len(repr(model)) < 400
    assert "with equal probability" in repr(model)


def test_check_takes_a_model_and_hands_one_back():
    found = sb.check("Var[X + Y] <= Var[X] + Var[Y]", random=["X", "Y"], model=TWINS, timeout=100)
    assert found.status == "refuted"
    assert found.witness.value("Var[X + Y]") == 1


def lazy_walk(size):
    """On a circle, staying put with a chance that has a long denominator."""
    stay = Fraction(1, 10**9 + 7)
    return [
        [stay * (j == i) + (1 - stay) * (j == (i + 1) % size) for j in range(size)]
        for i in range(size)
    ]


def test_a_coefficient_that_is_too_large_is_refused_unseen():
    chain = sb.markov(lazy_walk(40))
    with pytest.raises(sb.InputError, match="k may be at most 41,666"):
        chain.beta(100_000)
    with pytest.raises(sb.InputError, match="too far apart"):
        sb.Model(Z=chain).value("E[Z[1]*Z[100000]]")


def test_a_large_chain_has_a_hard_time_limit():
    chain = sb.markov(lazy_walk(40))
    assert (chain.dobrushin, chain.beta(1)) == (1, Fraction(39, 40) - Fraction(1, 10**9 + 7))
    with pytest.raises(sb.InputError, match=r"beta\(40000\) was not worked out in 0.01 s"):
        chain.beta(40_000, timeout=0.01)
    with pytest.raises(sb.InputError, match=r"not worked out in 0\.01 s"):
        sb.Model(Z=chain).value("E[Z[1]*Z[40000]]", timeout=0.01)
