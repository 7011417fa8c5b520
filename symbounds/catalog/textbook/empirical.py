"""The empirical complexity is close to its mean.

- lemma.complexity_tail: The empirical complexity is rarely far below its mean
"""

import symbounds as sb
from symbounds.catalog.lauer.concentration import mcdiarmid
from symbounds.catalog.shared import BOUNDED_LOSS, FINITE_CLASS, LEARNING, SIZES
from symbounds.catalog.textbook.complexity import SIGNS

complexity_tail = proof = sb.Result(
    "lemma.complexity_tail",
    "P[R - Rhat(S) > eps] <= exp(-2*n*eps**2/B**2)",
    title="The empirical complexity is rarely far below its mean",
    source="Bartlett and Mendelson 2002",
    note=FINITE_CLASS,
    define={
        "signed(k, v, s)": "Sum(s[j]*loss(k, v[j]), (j, 1, n))/n",
        "fit(v, s)": "Sup(signed(k, v, s), (k, 1, K))",
        "Rhat(v)": "E[fit(v, sigma)]",
        "S": "Seq(Z[i], (i, 1, n))",
        "R": "E[Sup(Sum(sigma[i]*loss(k, Z[i]), (i, 1, n))/n, (k, 1, K))]",
        "swap(v, i, z)": "Seq(If(j == i, z, v[j]), (j, 1, n))",
    },
    hypotheses=SIZES
    | SIGNS
    | BOUNDED_LOSS
    | {
        "independent": "independent(Z)",
        "apart": "independent(Z, sigma)",
        "positive": ["B > 0", "eps > 0"],
    },
    **LEARNING,
)
_EACH = ["(i, 1, n)", "v", "z"]
proof.have("abs(sigma[i]) == 1", each="(i, 1, n)", why="A sign has size 1.")
(
    proof.chain(
        "abs(signed(k, v, s) - signed(k, swap(v, i, z), s))",
        each=[*_EACH, "s", "(k, 1, K)"],
        assume="abs(s[i]) == 1",
    )
    .eq("abs(s[i])*abs(loss(k, z) - loss(k, v[i]))/n", why="One point changes only one term.")
    .le("B/n", why="Both losses lie between 0 and B.")
)
falls = proof.have(
    "fit(v, s) <= fit(swap(v, i, z), s) + B/n",
    each=[*_EACH, "s"],
    assume="abs(s[i]) == 1",
    why="So the best fit to any signs cannot fall by more.",
)
proof.have(
    "Rhat(v) <= Rhat(swap(v, i, z)) + B/n",
    each=_EACH,
    by=[falls.at(s="sigma"), "monotonicity"],
    why="Nor can its mean.",
)
rises = proof.have(
    "fit(swap(v, i, z), s) <= fit(v, s) + B/n",
    each=[*_EACH, "s"],
    assume="abs(s[i]) == 1",
    why="So the best fit to any signs cannot rise by more.",
)
proof.have(
    "Rhat(swap(v, i, z)) <= Rhat(v) + B/n",
    each=_EACH,
    by=[rises.at(s="sigma"), "monotonicity"],
    why="Nor can its mean.",
)
proof.have(
    "bounded_differences(Lambda(-Rhat(v), v), Lambda(B/n, i), n)",
    why="The empirical complexity has bounded differences.",
)
(
    proof.chain("R")
    .eq("E[E[fit(Z, sigma) | Z]]", why="Condition on the points.")
    .eq("E[Rhat(S)]", why="The signs are independent of them.")
)
(
    proof.chain("P[R - Rhat(S) > eps]")
    .eq("P[E[Rhat(S)] - Rhat(S) > eps]", why="So this is a deviation from the mean.")
    .le(
        "exp(-2*n*eps**2/B**2)",
        by=mcdiarmid.at(g="Lambda(-Rhat(v), v)", c="Lambda(B/n, i)"),
        why="Apply McDiarmid's inequality.",
    )
)
