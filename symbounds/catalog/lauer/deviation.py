"""The largest gap between risk and empirical risk, and the complexities that bound its mean.

- lemma.deviation_differences: One point moves the largest deviation by at most B/n
- lemma.mean_deviation: The mean of the largest deviation, for independent data
- lemma.worst_case_complexity: A bound at all fixed points bounds the complexity
- lemma.marginal_complexity: From a bound at fixed points to one in terms of the marginals
"""

import symbounds as sb
from symbounds.catalog.shared import BOUNDED_LOSS, FINITE_CLASS, LEARNING, PREPRINT, RISKS, SIZES
from symbounds.catalog.textbook.complexity import SIGNS

# The ghost sample and the signs are auxiliary: a larger probability space always has them.
AUXILIARY = SIGNS | {"ghost": "ghost(Zprime, Z)", "apart": "independent(Z, Zprime, sigma)"}
COMPLEXITIES = {
    "R": "E[Sup(Sum(sigma[i]*loss(k, Z[i]), (i, 1, n))/n, (k, 1, K))]",
    "Rprime": "E[Sup(Sum(sigma[i]*loss(k, Zprime[i]), (i, 1, n))/n, (k, 1, K))]",
}
EMPIRICAL = {"Rhat(v)": "E[Sup(Sum(sigma[i]*loss(k, v[i]), (i, 1, n))/n, (k, 1, K))]"}


small_differences = proof = sb.Result(
    "lemma.deviation_differences",
    "bounded_differences(Phi, Lambda(B/n, i), n)",
    title="One point moves the largest deviation by at most B/n",
    source=f"{PREPRINT}, Appendix F",
    note=f"The numbers m[k] are arbitrary; in a risk bound they are the risks. {FINITE_CLASS}",
    integers="n, K",
    functions="loss",
    define={
        "D(k, v)": "m[k] - Sum(loss(k, v[j]), (j, 1, n))/n",
        "Phi(v)": "Sup(D(k, v), (k, 1, K))",
        "swap(v, i, z)": "Seq(If(j == i, z, v[j]), (j, 1, n))",
    },
    hypotheses=SIZES | BOUNDED_LOSS,
)
_EACH = ["(i, 1, n)", "v", "z"]
(
    proof.chain("abs(D(k, v) - D(k, swap(v, i, z)))", each=[*_EACH, "(k, 1, K)"])
    .eq("abs(loss(k, z) - loss(k, v[i]))/n", why="Only one term of the average changes.")
    .le("B/n", why="Both losses lie between 0 and B.")
)
proof.have(
    "Phi(v) <= Phi(swap(v, i, z)) + B/n", each=_EACH, why="So the largest cannot fall by more."
)
proof.have("Phi(swap(v, i, z)) <= Phi(v) + B/n", each=_EACH, why="Nor can it rise by more.")
proof.conclude(why="This is what bounded differences means.")

mean_deviation = proof = sb.Result(
    "lemma.mean_deviation",
    "E[Sup(L(k) - Lhat(k), (k, 1, K))] <= R + Rprime",
    title="The mean of the largest deviation, for independent data",
    source=f"{PREPRINT}, Appendix F, with independence",
    note=f"R and Rprime are the complexities on the sample and on its ghost. {FINITE_CLASS}",
    define=RISKS
    | COMPLEXITIES
    | {
        "S[i]": "If(sigma[i] == 1, Z[i], Zprime[i])",
        "Sprime[i]": "If(sigma[i] == 1, Zprime[i], Z[i])",
        "D(k)": "Sum(loss(k, Sprime[i]) - loss(k, S[i]), (i, 1, n))/n",
    },
    hypotheses=SIZES | {"independent": "independent(Z)"} | AUXILIARY,
    **LEARNING,
)
proof.have(
    "E[Lhatprime(k) | Z] == L(k)",
    each="(k, 1, K)",
    why="The ghost is independent of the sample, and has its marginals.",
)
(
    proof.chain("L(k) - Lhat(k)", each="(k, 1, K)")
    .eq("E[Lhatprime(k) - Lhat(k) | Z]", why="Write the risk as a mean over the ghost.")
    .le("E[Sup(Lhatprime(l) - Lhat(l), (l, 1, K)) | Z]", why="No member exceeds the worst.")
)
proof.have(
    "D(k) == Sum(sigma[i]*(loss(k, Zprime[i]) - loss(k, Z[i])), (i, 1, n))/n",
    each="(k, 1, K)",
    by="termwise",
    why="Swapping a point with its ghost changes the sign of their difference.",
)
(
    proof.chain("E[Sup(L(k) - Lhat(k), (k, 1, K))]")
    .le(
        "E[E[Sup(Lhatprime(k) - Lhat(k), (k, 1, K)) | Z]]",
        why="So the supremum may go inside that mean: Jensen's inequality.",
    )
    .eq("E[Sup(Lhatprime(k) - Lhat(k), (k, 1, K))]", why="The tower property.")
    .eq(
        "E[Sup(D(k), (k, 1, K))]",
        by="exchange",
        why="The sign flip: swaps keep the joint law, because all the points are independent.",
    )
    .eq(
        "E[Sup(Sum(sigma[i]*(loss(k, Zprime[i]) - loss(k, Z[i])), (i, 1, n))/n, (k, 1, K))]",
        why="Write the swaps as signs.",
    )
    .le(
        "Rprime + E[Sup(Sum(sigma[i]*(-loss(k, Z[i])), (i, 1, n))/n, (k, 1, K))]",
        why="The supremum of a sum is at most the sum of the suprema.",
    )
    .eq("R + Rprime", why="The opposite signs have the same law.")
)

from_worst_case = proof = sb.Result(
    "lemma.worst_case_complexity",
    "R <= Rbar and Rprime <= Rbar",
    title="A bound at all fixed points bounds the complexity",
    source=f"{PREPRINT}, before Corollary 1",
    note=f"It holds under any dependence. {FINITE_CLASS}",
    define=COMPLEXITIES | EMPIRICAL,
    hypotheses=SIZES | AUXILIARY | {"empirical": "ForAll(Rhat(v) <= Rbar, v)"},
    **LEARNING,
)
(
    proof.chain("R")
    .eq(
        "E[E[Sup(Sum(sigma[i]*loss(k, Z[i]), (i, 1, n))/n, (k, 1, K)) | Z]]",
        why="Condition on the points.",
    )
    .eq("E[Rhat(Z)]", why="The signs are independent of them.")
    .le("Rbar", why="The bound holds whatever the points are.")
)
(
    proof.chain("Rprime")
    .eq(
        "E[E[Sup(Sum(sigma[i]*loss(k, Zprime[i]), (i, 1, n))/n, (k, 1, K)) | Zprime]]",
        why="Condition on the points.",
    )
    .eq("E[Rhat(Zprime)]", why="The signs are independent of them.")
    .le("Rbar", why="The bound holds whatever the points are.")
)
proof.conclude(why="The bounds for the sample and for its ghost together.")

from_marginals = proof = sb.Result(
    "lemma.marginal_complexity",
    "R <= Rbar and Rprime <= Rbar",
    title="From a bound at fixed points to one in terms of the marginals",
    source=f"{PREPRINT}, Example 4",
    note=f"It holds under any dependence. {FINITE_CLASS}",
    random="Z, Zprime, sigma",
    integers="n, K",
    functions="loss, q",
    define=COMPLEXITIES
    | EMPIRICAL
    | {
        "Q(v)": "Sum(q(v[i]), (i, 1, n))",
        "m": "Sum(E[q(Z[i])], (i, 1, n))/n",
        "Rbar": "a*sqrt(n*m)/n + b",
    },
    hypotheses=SIZES
    | AUXILIARY
    | {
        "nonnegative": ["ForAll(q(z) >= 0, z)", "a >= 0"],
        "empirical": "ForAll(Rhat(v) <= a*sqrt(Q(v))/n + b, v)",
    },
)
proof.have("Q(Z) >= 0 and Q(Zprime) >= 0", why="No term of these sums is negative.")
proof.have("n*m == E[Q(Z)] >= 0", why="Their mean involves the marginals alone.")
proof.have("E[Q(Zprime)] == E[Q(Z)]", why="Each ghost point has the law of the one it copies.")
(
    proof.chain("R")
    .eq(
        "E[E[Sup(Sum(sigma[i]*loss(k, Z[i]), (i, 1, n))/n, (k, 1, K)) | Z]]",
        why="Condition on the points.",
    )
    .eq("E[Rhat(Z)]", why="The signs are independent of them.")
    .le("a*E[sqrt(Q(Z))]/n + b", why="Apply the bound for fixed points.")
    .le("a*sqrt(E[Q(Z)])/n + b", by="jensen", why="The root is concave.")
    .eq("Rbar", why="Insert the mean.")
)
(
    proof.chain("Rprime")
    .eq(
        "E[E[Sup(Sum(sigma[i]*loss(k, Zprime[i]), (i, 1, n))/n, (k, 1, K)) | Zprime]]",
        why="Condition on the points.",
    )
    .eq("E[Rhat(Zprime)]", why="The signs are independent of them.")
    .le("a*E[sqrt(Q(Zprime))]/n + b", why="Apply the bound for fixed points.")
    .le("a*sqrt(E[Q(Zprime)])/n + b", by="jensen", why="The root is concave.")
    .eq("Rbar", why="Insert the mean.")
)
proof.conclude(why="The bounds for the sample and for its ghost together.")
