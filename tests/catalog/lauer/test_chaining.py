"""The hypotheses of the chaining entries can be met."""

import symbounds as sb
from symbounds.catalog.lauer import chaining
from symbounds.catalog.shared import sticky_bit

SIGNS = sb.iid({-1: "1/2", 1: "1/2"})
# Five constant functions from 0 to 1. The middle one is the first net, and all are the second.
CONSTANTS = {
    "sigma": SIGNS,
    "f": "Lambda(Lambda((k - 1)/4, i), k)",
    "C": [1, 5],
    "net": "Lambda(Lambda(If(j == 1, 3, l), l), j)",
    "near": "Lambda(Lambda(If(j == 1, 1, k), k), j)",
    **{"n": 3, "K": 5, "N": 2},
}


def test_one_link(holds_in):
    middle = "Lambda(Lambda(1/2, i), l)"
    model = sb.Model(sigma=SIGNS, a=CONSTANTS["f"], b=middle, p=[1], n=3, K=5, M=1, r="1/2")
    assert holds_in(chaining.link, model)


def test_two_scales(holds_in):
    assert holds_in(chaining.sum_of_links, sb.Model(x=[1, 3, 4], c=[1, 2], N=3))
    assert holds_in(chaining.chain_of_nets, sb.Model(**CONSTANTS, r="Lambda(2**(-j), j)"))
    assert holds_in(chaining.chaining, sb.Model(**CONSTANTS, D=1))


def test_nets_that_depend_on_a_dependent_sample(holds_in):
    model = sb.Model(
        Z=sticky_bit("1/4"),
        sigma=SIGNS,
        f="Lambda(If(k == 2 and z == 1, 1, 0), k, z)",
        phi="Lambda(t, z, t)",
        size="Lambda(If(v[1] == 1 or v[2] == 1, 2, 1), v, j)",
        centre="Lambda(If(l == 2, 2, 1), v, j, l)",
        place="Lambda(If(v[1] == 1 or v[2] == 1, k, 1), v, j, k)",
        **{"n": 2, "K": 2, "N": 2, "D": 1, "rho": 2},
    )
    assert holds_in(chaining.expected_chaining, model)
