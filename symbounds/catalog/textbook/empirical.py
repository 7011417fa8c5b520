"""The empirical complexity is close to its mean."""

import symbounds as sb
from symbounds.catalog.lauer.concentration import mcdiarmid
from symbounds.catalog.shared import BOUNDED_LOSS, FINITE_CLASS, LEARNING, SIZES
from symbounds.catalog.textbook.complexity import SIGNS, complexity_of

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
        "R": complexity_of("loss(k, Z[i])"),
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
for _first, _second, _move in (("v", "swap(v, i, z)", "fall"), ("swap(v, i, z)", "v", "rise")):
    _for_fixed_signs = proof.have(
        f"fit({_first}, s) <= fit({_second}, s) + B/n",
        each=[*_EACH, "s"],
        assume="abs(s[i]) == 1",
        why=f"So the best fit to any signs cannot {_move} by more.",
    )
    proof.have(
        f"Rhat({_first}) <= Rhat({_second}) + B/n",
        each=_EACH,
        by=[_for_fixed_signs.at(s="sigma"), "monotonicity"],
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
