"""The Rademacher entries on finite models: hypotheses can be met, and the statements then hold."""

from fractions import Fraction
from itertools import product

import pytest

import symbounds as sb
from symbounds.catalog.lauer import (
    deviation,
    linear,
    margins,
    pseudolinear,
    quantization,
    rademacher,
)
from symbounds.catalog.shared import with_ghost
from symbounds.catalog.textbook import complexity
from symbounds.kernel.binding import body_at, replace
from symbounds.kernel.terms import Term, var
from symbounds.syntax.inputs import to_term

SKEWED = {-1: "1/3", 1: "2/3"}
COMMON = {"n": 3, "K": 2, "delta": "9/10"}
LOSSES = COMMON | {"B": 1, "loss": {(1, 1): 1, (2, -1): "1/2"}}
FEATURES = COMMON | {
    "d": 2,
    "x": {(-1, 1): "3/5", (-1, 2): "-4/5", (1, 2): 1},
    "y": {-1: -1, ...: 1},
    "Lamda": 1,
}
LINEAR = FEATURES | {"w": [[1, 0], ["3/5", "4/5"]], "M": 1, "R": 1, "gamma": "1/2"}
CODEBOOKS = FEATURES | {"C": 2, "B": 4, "w": [[[1, 0], [0, 1]], [["3/5", "-4/5"], [0, 0]]]}
PROGRAM = COMMON | {
    "C": 2,
    "d": [1, 2],
    "gamma": 1,
    "eps": "1/2",
    "tau": [1, 1],
    "Lamda": [1, 1],
    "phi": [[[-1], [1]], [[0, 1], [1, 0]]],
    "psi": {(1, 1, 1): 1, (2, -1, 2): 1},
    "eta": {(1, 1): "-1/2", ...: -2},
    "khat": "If(Exists(Z[i] == 1, (i, 1, n)), 1, 2)",
}
ARRAYS = COMMON | {"a": [[1, -2, 0], [0, 1, 3]], "b": [[2, 0, -1], [-1, 2, 1]]}

INDEPENDENT = [
    (complexity.linear_class, LINEAR | {"x": [[1, 0], [2, -1], [0, 3]]}),
    (complexity.same_values, ARRAYS | {"b": ARRAYS["a"]}),
    (complexity.sum_of_two, ARRAYS),
    (complexity.larger_of_two, ARRAYS),
    (complexity.largest_of_many, COMMON | {"C": 3, "a": "Lambda((c - 2)*(k - i), c, k, i)"}),
    (deviation.small_differences, LOSSES | {"m": [0, "1/4"]}),
    (deviation.mean_deviation, LOSSES),
    (rademacher.rademacher_bound, LOSSES),
    (rademacher.worst_case_bound, LOSSES),
    (rademacher.marginal_bound, LOSSES | {"Rbar": "1/4"}),
    (linear.regression_at_points, LINEAR | {"v": [1, -1, 1]}),
    (linear.worst_case_regression, LINEAR),
    (linear.regression_bound, LINEAR),
    (margins.margin_bound, LINEAR),
    (quantization.quantization_bound, CODEBOOKS),
    (pseudolinear.enough_scenarios, {"T": 1, "eps": "1/2", "delta": "1/20", "n": 56}),
    (pseudolinear.program_bound, PROGRAM),
]
ANY_DEPENDENCE = [
    (deviation.from_worst_case, LOSSES | {"Rbar": "1/2"}),
    (deviation.from_marginals, LOSSES | {"a": "1/2", "b": "1/4", "q": {1: 1}}),
    (linear.regression_complexity, LINEAR),
    (margins.margin_complexity, LINEAR),
    (quantization.quantization_complexity, CODEBOOKS),
    (pseudolinear.program_complexity, PROGRAM),
]


def ids(cases):
    return [result.statement.id for result, _ in cases]


def over_listed_samples(formula):
    """The formula with 'all samples v' spelt out. The tables tell only -1, 1 and the rest apart."""
    samples = [
        to_term(f"Lambda(If(i == 1, {a}, If(i == 2, {b}, {c})), i)")
        for a, b, c in product((-1, 0, 1), repeat=3)
    ]
    listed = {
        part: Term({"sup": "max", "forall": "and"}[part.op], [body_at(part, v) for v in samples])
        for part in formula.walk()
        if part.op in ("sup", "forall") and part.args[1:] == (var("v"),)
    }
    return replace(formula, listed)


def assert_holds(result, model):
    problem = result._script.problem()
    for formula in (*problem.assumptions, problem.claim):
        assert model.value(over_listed_samples(formula)) is True, formula


@pytest.mark.parametrize(("result", "values"), INDEPENDENT, ids=ids(INDEPENDENT))
def test_holds_on_independent_data(result, values):
    assert_holds(result, with_ghost(sb.iid(SKEWED), SKEWED, **values))


@pytest.mark.parametrize(("result", "values"), ANY_DEPENDENCE, ids=ids(ANY_DEPENDENCE))
def test_complexity_bound_holds_on_a_repeated_point(result, values):
    assert_holds(result, with_ghost(sb.repeated(SKEWED), SKEWED, **values))


def test_three_labels_break_symmetrization_alone():
    model = rademacher.printed_rademacher_bound._script.models[-1]
    setting = rademacher.rademacher_bound._script.setting
    found = [
        model.value(setting.expand(setting.read(text, "")))
        for text in ("E[G]", "Var[G]", "R", "Rprime")
    ]
    assert found == [Fraction(2, 3), 0, Fraction(1, 4), Fraction(1, 3)]


def test_the_programs_that_refute_theorem_9_are_always_strictly_feasible():
    script = pseudolinear.printed_program_bound._script
    setting = script.setting
    for model, text in product(
        script.models,
        ("ForAll(f(z, 1) < -gamma, z)", "ForAll(f(Z[i], khat) < -gamma, (i, 1, n))"),
    ):
        assert model.value(setting.expand(setting.read(text, ""))) is True
