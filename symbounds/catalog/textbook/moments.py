"""The moment generating function under bounded differences.

- lemma.martingale_moments: Exponential moments of a martingale with fixed ranges
- lemma.difference_moments: Exponential moments under bounded differences
"""

import symbounds as sb
from symbounds.catalog.lauer.concentration import DOOB, doob_lines
from symbounds.catalog.lauer.martingales import exponential_mean

martingale_moments = proof = sb.Result(
    "lemma.martingale_moments",
    "E[exp(beta*Sum(W[i], (i, 1, n)))] <= exp(beta**2*V(n)/8)",
    title="Exponential moments of a martingale with fixed ranges",
    source="Hoeffding 1963",
    random="W, U, A",
    integers="n",
    define={
        "V(m)": "Sum(c[i]**2, (i, 1, m))",
        "zeta(m)": "exp(beta*Sum(W[i], (i, 1, m)) - beta**2*V(m)/8)",
    },
    hypotheses={
        "size": "n >= 1",
        "filtration": "filtration(A)",
        "adapted": "ForAll(measurable(W[i], A[i]), (i, 1, n))",
        "predictable": "ForAll(measurable(U[i], A[i - 1]), (i, 1, n))",
        "bounded": "ForAll(U[i] - c[i] <= W[i] <= U[i], (i, 1, n))",
        "centred": "ForAll(E[W[i] | A[i - 1]] == 0, (i, 1, n))",
    },
)
(
    proof.chain("E[zeta(n)]")
    .le(
        "E[zeta(0)]",
        by=exponential_mean.at(L="Lambda(U[i] - c[i], i)"),
        why="The process is a supermartingale.",
    )
    .eq("1", why="It starts at 1.")
)
proof.have(
    "exp(beta*Sum(W[i], (i, 1, n))) == exp(beta**2*V(n)/8)*zeta(n)",
    why="The ranges are not random, so it is a fixed multiple of the exponential.",
)
(
    proof.chain("E[exp(beta*Sum(W[i], (i, 1, n)))]")
    .eq("exp(beta**2*V(n)/8)*E[zeta(n)]", why="Take out that factor.")
    .le("exp(beta**2*V(n)/8)", why="The mean that is left is at most 1.")
)

difference_moments = proof = sb.Result(
    "lemma.difference_moments",
    "E[exp(beta*(G - E[G]))] <= exp(beta**2*V/8)",
    title="Exponential moments under bounded differences",
    source="McDiarmid 1989",
    random="Z",
    integers="n",
    functions="g",
    define=DOOB,
    hypotheses={
        "independent": "independent(Z)",
        "differences": "bounded_differences(g, c, n)",
        "size": "n >= 1",
    },
)
doob_lines(proof)
(
    proof.chain("E[exp(beta*(G - E[G]))]")
    .eq("E[exp(beta*Sum(W[i], (i, 1, n)))]", why="M starts at the mean of G and ends at G.")
    .le("exp(beta**2*V/8)", by=martingale_moments, why="Apply the bound for martingales.")
)
