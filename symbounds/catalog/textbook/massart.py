"""The mean of the largest of finitely many signed sums.

- lemma.massart: Massart's lemma
"""

import symbounds as sb
from symbounds.catalog.lauer.martingales import hoeffding_lemma
from symbounds.catalog.shared import SIZES
from symbounds.catalog.textbook.complexity import SIGNS

massart = proof = sb.Result(
    "lemma.massart",
    "E[Sup(S(k), (k, 1, K))] <= r*sqrt(2*log(K))",
    title="Massart's lemma",
    source="Massart 2000",
    random="sigma",
    integers="n, K",
    define={
        "S(k)": "Sum(sigma[i]*a[k, i], (i, 1, n))",
        "T": "Sup(S(k), (k, 1, K))",
        "kstar": "ArgMax(S(k), (k, 1, K))",
    },
    hypotheses=SIZES
    | SIGNS
    | {"radius": ["r >= 0", "ForAll(Sum(a[k, i]**2, (i, 1, n)) <= r**2, (k, 1, K))"]},
)
proof.have(
    "E[exp(beta*sigma[i]*a[k, i])] <= exp(beta**2*a[k, i]**2/2)",
    each=["beta", "(k, 1, K)", "(i, 1, n)"],
    by=hoeffding_lemma.at(beta="beta*a[k, i]", W="sigma[i]", L=-1, U=1, G=0),
    why="Hoeffding's lemma, for one sign.",
)
(
    proof.chain("E[exp(beta*S(k))]", each=["beta", "(k, 1, K)"])
    .eq("E[Product(exp(beta*sigma[i]*a[k, i]), (i, 1, n))]", why="Write a product.")
    .eq("Product(E[exp(beta*sigma[i]*a[k, i])], (i, 1, n))", why="The signs are independent.")
    .le("Product(exp(beta**2*a[k, i]**2/2), (i, 1, n))", why="Bound each factor.")
    .le("exp(beta**2*r**2/2)", why="The vector has length at most r.")
)
moments = (
    proof.chain("exp(beta*E[T])", each="beta")
    .le("E[exp(beta*T)]", by="jensen", why="The exponential is convex.")
    .le(
        "E[Sum(exp(beta*S(k)), (k, 1, K))]",
        by=sb.law("one_term", "Sum(exp(beta*S(k)), (k, 1, K))", "kstar"),
        why="The supremum is attained, and one positive term is no more than the sum.",
    )
    .eq("Sum(E[exp(beta*S(k))], (k, 1, K))", why="Take the mean of each term.")
    .le("K*exp(beta**2*r**2/2)", why="Bound each of them.")
)
logarithms = proof.have(
    "beta*E[T] <= log(K) + beta**2*r**2/2", each="beta", by=moments, why="Take logarithms."
)
spread = proof.have(
    "E[T]**2 <= 2*r**2*log(K)",
    assume="r > 0",
    by=logarithms.at(beta="E[T]/r**2"),
    why="Take the best beta.",
)
flat = proof.have(
    "E[T] <= 0",
    assume=["r == 0", "E[T] > 0"],
    by=logarithms.at(beta="(log(K) + 1)/E[T]"),
    why="If r is 0, a large beta rules out a positive mean.",
)
proof.conclude(by=[spread, flat], why="Take the root.")
