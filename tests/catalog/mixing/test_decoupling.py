"""Yu's lemma, against exact total variation distances on small Markov chains."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from math import prod

import pytest

import symbounds as sb
from symbounds.catalog.mixing.decoupling import yu_lemma
from symbounds.catalog.shared import FAIR_BIT, sticky_bit

CHAINS = [
    [["7/8", "1/8"], ["1/8", "7/8"]],
    [["19/20", "1/20"], ["9/20", "11/20"]],
    [["1/10", "9/10"], ["4/5", "1/5"]],
    [["1/2", "1/2", "0"], ["0", "1/3", "2/3"], ["3/4", "0", "1/4"]],
]


def worst_gap(rows, mu, length, period):
    """The largest gap for any h with values in [0, 1], by listing all paths."""
    start, step = sb.markov(rows).stationary, [list(map(Fraction, row)) for row in rows]
    joint, single = Counter(), Counter()
    for path in product(range(len(rows)), repeat=period * (mu - 1) + length):
        chance = start[path[0]] * prod(step[x][y] for x, y in pairwise(path))
        joint[tuple(path[period * i : period * i + length] for i in range(mu))] += chance
        single[path[:length]] += chance
    return sum(max(p - prod(map(single.get, blocks)), 0) for blocks, p in joint.items())


@pytest.mark.parametrize("rows", CHAINS)
@pytest.mark.parametrize(("mu", "length", "period"), [(1, 2, 2), (3, 1, 1), (3, 2, 2), (3, 1, 3)])
def test_no_function_does_worse_than_the_bound(rows, mu, length, period):
    bound = (mu - 1) * sb.markov(rows).beta(period - length + 1)
    assert worst_gap(rows, mu, length, period) <= bound


@pytest.mark.parametrize("rows", CHAINS)
def test_two_blocks_attain_it_so_the_distance_cannot_be_longer(rows):
    chain = sb.markov(rows)
    assert worst_gap(rows, mu=2, length=2, period=3) == chain.beta(2) > chain.beta(3)


@pytest.mark.parametrize(("a", "is_met"), [(2, True), (3, False)])
def test_the_encoded_statement_on_a_chain(a, is_met):
    chain = sticky_bit("1/8")
    model = sb.Model(
        Z=chain,
        X="Lambda(Z[2*i - 1], i)",
        Y=sb.iid(FAIR_BIT),
        h="Lambda(Indicator(v[1] == v[2]), v)",
        **{"mu": 2, "l": 1, "a": a, "s": 0, "p": 2, "M": 1, "beta_a": chain.beta(a)},
    )
    statement = yu_lemma.statement
    assert all(model.value(formula) for _, formula in statement.hypotheses) is is_met
    assert model.value(statement.claim) is is_met


def test_a_signed_function_breaks_it():
    aside, definition = yu_lemma.check().asides
    assert aside.verdict.status == definition.verdict.status == "proved"
    assert definition.printed.status == "refuted"
    assert aside.printed.status == "refuted"
    assert aside.printed.witness.value("E[h(Seq(X[i], (i, 1, 2)))]") == Fraction(9, 16)
