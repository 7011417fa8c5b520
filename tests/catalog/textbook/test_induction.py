"""The mean of a supermartingale never rises, and that of other processes may."""

import pytest

import symbounds as sb
from symbounds.catalog.lauer.martingales import exponential_mean
from symbounds.catalog.shared import FAIR_SIGN
from symbounds.catalog.textbook.induction import supermartingale_mean

PAST = "Lambda(Seq(sigma[j], (j, 1, i)), i)"


def wealth(drift):
    """Half of it is staked on each sign, and the drift is added to each return."""
    process = f"Lambda(Product(1 + sigma[j]/2 + {drift}, (j, 1, i)), i)"
    return sb.Model(sigma=sb.iid(FAIR_SIGN), X=process, A=PAST, n=3)


@pytest.mark.parametrize("drift", ["0", "-1/4"])
def test_a_fair_or_losing_game(holds_in, drift):
    assert holds_in(supermartingale_mean, wealth(drift))


def test_a_winning_game_fails_one_hypothesis_and_the_claim():
    model, statement = wealth("1/4"), supermartingale_mean.statement
    failing = [name for name, formula in statement.hypotheses if not model.value(formula)]
    assert failing == ["supermartingale"]
    assert model.value(statement.claim) is False


def test_the_exponential_process_of_fair_signs(holds_in):
    model = sb.Model(sigma=sb.iid(FAIR_SIGN), W="sigma", L=[-1], U=[1], A=PAST, n=3, beta=2)
    assert holds_in(exponential_mean, model)
