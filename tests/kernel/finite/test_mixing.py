"""The beta-mixing coefficient in a model: exact where it is decided, and otherwise left open."""

from fractions import Fraction

import pytest

import symbounds as sb

BIT = {0: "1/2", 1: "1/2"}
SKEWED = sb.markov([["19/20", "1/20"], ["9/20", "11/20"]])
CYCLIC = [["1/2", "1/2", 0], [0, "1/2", "1/2"], ["1/2", 0, "1/2"]]
MODEL = sb.Model(
    [("1/2", {"D": [0, 0, 5, 0, 0]}), ("1/2", {"D": [0, 1, 5, 1, 0]})],
    Z=sb.iid(BIT),
    R=sb.repeated(BIT),
    T=sb.repeated({0: "1/3", 1: "1/3", 2: "1/3"}),
    M=SKEWED,
    C=sb.markov(CYCLIC),
    H=sb.markov([["3/4", "1/4"], ["1/4", "3/4"]], start=[1, 0]),
    Overlap="Lambda((Z[i], Z[i + 1]), i)",
    Paired="Lambda((M[i], Z[i]), i)",
    Tied="Lambda((R[1], Z[i]), i)",
    Hidden="Lambda(M[i]*Z[i], i)",
)


@pytest.mark.parametrize(
    ("name", "distance", "coefficient"),
    [
        ("Z", 1, 0),
        ("Z", 10**9, 0),
        ("R", 1, Fraction(1, 2)),
        ("T", 10**9, Fraction(2, 3)),
        ("M", 1, Fraction(9, 100)),
        ("M", 7, SKEWED.beta(7)),
        ("C", 1, Fraction(1, 3)),
        ("C", 3, sb.markov(CYCLIC).beta(3)),
        ("D", 2, Fraction(1, 2)),
        ("D", 3, 0),
        ("Overlap", 2, 0),
        ("Paired", 1, Fraction(9, 100)),
    ],
)
def test_the_coefficient_is_exact(name, distance, coefficient):
    assert MODEL.value(f"mixing({name}, {distance}, {coefficient})") is True
    assert MODEL.value(f"mixing({name}, {distance}, {coefficient} - 1/10**9)") is False


@pytest.mark.parametrize("text", ["Overlap, 1, 0.49", "Tied, 9, 0.49", "Hidden, 1, 0.01"])
def test_shared_chance_is_seen(text):
    assert MODEL.value(f"mixing({text})") is False


@pytest.mark.parametrize(
    "text", ["Hidden, 1, 0.08", "H, 1, 1/5", "Tied, 1, 1/2", "Z, 0, 1/10", "Z, 3/2, 0"]
)
def test_what_is_not_known_stays_open(text):
    with pytest.raises(sb.InputError, match="cannot be worked out"):
        MODEL.value(f"mixing({text})")


def test_mixing_does_not_give_independence():
    claim, assume = "E[Z[1]*Z[2]] == E[Z[1]]*E[Z[2]]", ["stationary(Z)", "mixing(Z, 1, 9/100)"]
    assert sb.check(claim, assume, random=["Z"], model=sb.Model(Z=SKEWED)).status == "refuted"


def test_only_the_first_operand_is_a_sequence():
    with pytest.raises(sb.InputError, match="about a sequence"):
        sb.check("Z + b >= 0", ["mixing(Z, a, b)"], random=["Z"])
    assert sb.check("a + b > 0", ["mixing(Z, a, b)", "a > -b"], random=["Z"]).status == "proved"
