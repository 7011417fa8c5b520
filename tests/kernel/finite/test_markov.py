"""The Markov property and the contraction coefficient in a model."""

from fractions import Fraction

import pytest

import symbounds as sb

BIT = {0: "1/2", 1: "1/2"}
STICKY = [["3/4", "1/4"], ["1/4", "3/4"]]
CYCLIC = [["1/2", "1/2", 0], [0, "1/2", "1/2"], ["1/2", 0, "1/2"]]
MODEL = sb.Model(
    [("1/2", {"D": [0, 0, 0, 0, 0, 0, 0]}), ("1/2", {"D": [1, 0, 0, 0, 0, 1, 0]})],
    Z=sb.iid(BIT),
    R=sb.repeated(BIT),
    M=sb.markov([["19/20", "1/20"], ["9/20", "11/20"]]),
    C=sb.markov(CYCLIC),
    H=sb.markov(STICKY, start=[1, 0]),
    Once="Lambda(If(i == 6, Z[1], 0), i)",
    Twice="Lambda(If(i == 6 or i == 7, Z[1], 0), i)",
    Pairs="Lambda((Z[i], Z[i + 1]), i)",
    Moving="Lambda(Z[i] + Z[i + 1], i)",
    Lumped="Lambda(min(C[i], 1), i)",
    Late="Lambda(If(i == 9, Z[1], Z[i]), i)",
)


@pytest.mark.parametrize(
    ("name", "coefficient"),
    [("Z", 0), ("R", 1), ("M", 0.5), ("C", 0.5), ("H", 0.5), ("Once", 0), ("Twice", 1)],
)
def test_the_coefficient_is_exact(name, coefficient):
    assert MODEL.value(f"markov({name}, {Fraction(coefficient)})") is True
    assert MODEL.value(f"markov({name}, {Fraction(coefficient)} - 1/10**9)") is False


@pytest.mark.parametrize("name", ["D", "Moving", "Lumped"])
def test_a_longer_memory_is_seen(name):
    assert MODEL.value(f"markov({name}, 1)") is False


@pytest.mark.parametrize("name", ["Pairs", "Late"])
def test_what_is_not_known_stays_open(name):
    with pytest.raises(sb.InputError, match="cannot be worked out"):
        MODEL.value(f"markov({name}, 1)")


def test_a_chain_need_not_be_independent():
    claim, model = "E[Z[1]*Z[2]] == E[Z[1]]*E[Z[2]]", sb.Model(Z=sb.markov(STICKY))
    assert sb.check(claim, ["markov(Z, 1/2)"], random=["Z"], model=model).status == "refuted"
