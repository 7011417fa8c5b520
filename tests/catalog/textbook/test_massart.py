"""The hypotheses of Massart's lemma can be met."""

import symbounds as sb
from symbounds.catalog.shared import FAIR_SIGN
from symbounds.catalog.textbook.massart import massart


def test_massart(holds_in):
    model = sb.Model(sigma=sb.iid(FAIR_SIGN), a="Lambda(Lambda((-1)**(k*i), i), k)", n=4, K=2, r=2)
    assert holds_in(massart, model)
