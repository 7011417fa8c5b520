"""The VC entries can be met, the cited binomial bound holds, and each model breaks each line."""

from fractions import Fraction
from itertools import product

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.catalog.lauer import fast_rate, relative, scenario, vc
from symbounds.catalog.shared import FAIR_BIT
from symbounds.catalog.textbook import growth
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import conjuncts
from symbounds.search.refute.models import refute_with

SIGNS = sb.iid({-1: "1/2", 1: "1/2"})
RARE_ONE = {0: "3/4", 1: "1/4"}


def independent_bits(**values):
    return growth.bits(sb.iid(RARE_ONE), RARE_ONE, K=2, **values)


@pytest.mark.parametrize("m", [2, 3, 5, 12])
def test_the_binomial_bound_holds_just_above_each_jump(holds_in, m):
    # The probability drops as m*p passes an integer, and rises in between.
    for p in [Fraction(k, m) + Fraction(1, 10**6) for k in range(1, m)]:
        assert holds_in(relative.binomial, sb.Model(W=sb.iid({0: 1 - p, 1: p}), m=m, p=p))
    assert holds_in(relative.binomial, sb.Model(W=sb.iid({1: 1}), m=m, p=1))


def program(sample):
    return sb.Model(Z=sample, **scenario._PROGRAM)


EXAMPLES = [
    (growth.sauer, lambda: independent_bits(n=3, d=1)),
    (growth.weighted_signs, lambda: sb.Model(sigma=SIGNS, n=3, c=[1, -2, 0], V=5, t=3)),
    (
        growth.record_union,
        lambda: sb.Model(X=sb.repeated(FAIR_BIT), K=3, c=[1, 0, 0], t=1, p="1/2"),
    ),
    (
        growth.distinct_patterns,
        lambda: independent_bits(n=4, v=[0], w=[1], scale="Lambda(x, x)", V="1/4", t=1),
    ),
    (vc.vc_tail, lambda: independent_bits(n=60, eps="1/2")),
    (vc.vc_bound, lambda: independent_bits(n=60, d=1, delta="1/2")),
    (relative.common_risk, lambda: independent_bits(n=3)),
    (relative.relative_symmetrization, lambda: independent_bits(n=5, eps="1/2")),
    (fast_rate.relative_tail, lambda: independent_bits(n=40, eps="1/2")),
    (fast_rate.quadratic_inversion, lambda: independent_bits(n=8, u="1/4")),
    (fast_rate.fast_rate, lambda: independent_bits(n=30, d=1, delta="1/2")),
    (scenario.scenario_tail, lambda: independent_bits(n=50, eps="1/5")),
    (
        scenario.no_training_error,
        lambda: sb.Model(Z=sb.repeated(FAIR_BIT), loss={(1, 1): 1}, khat="1 + Z[1]", K=2, n=9, u=1),
    ),
    (scenario.scenario_bound, lambda: program(sb.iid(FAIR_BIT))),
]


@pytest.mark.parametrize("result, model", EXAMPLES, ids=[r.statement.id for r, _ in EXAMPLES])
def test_the_hypotheses_can_be_met(holds_in, result, model):
    assert holds_in(result, model())


@pytest.mark.parametrize(
    "printed, repaired, lines",
    [
        (vc.printed_vc_bound, vc.vc_bound, 2),
        (fast_rate.printed_fast_rate, fast_rate.fast_rate, 2),
        (scenario.printed_scenario_bound, scenario.scenario_bound, 3),
    ],
    ids=["thm3", "thm4", "thm8"],
)
def test_each_model_breaks_each_line_for_want_of_independence_alone(printed, repaired, lines):
    hypotheses = printed._script.problem().assumptions
    claims = conjuncts(repaired._script.problem().claim)
    assert len(claims) == lines and len(printed._script.models) == 2
    for claim, model in product(claims, printed._script.models):
        assert refute_with(Problem(claim, hypotheses), model, Budget(120)).status == "refuted"
