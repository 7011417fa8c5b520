"""Rules for the Rademacher complexity of a finite class at fixed points."""

import symbounds as sb
from symbounds.catalog.shared import SIZES

SIGNS = {"signs": "rademacher(sigma)"}


def complexity_of(value: str) -> str:
    """The complexity of the class whose member k takes this value at point i."""
    return f"E[Sup(Sum(sigma[i]*({value}), (i, 1, n))/n, (k, 1, K))]"


contraction = sb.Result(
    "outside.contraction",
    f"{complexity_of('phi(i, a[k, i])')} <= rho*{complexity_of('a[k, i]')}",
    title="The contraction principle",
    source="Ledoux and Talagrand 1991",
    cited="the contraction principle (Ledoux and Talagrand, 1991)",
    note="Member k of the class has the value a[k, i] at point i. This is the form without "
    "absolute values, which needs no factor 2 and lets phi take any value at 0.",
    random="sigma",
    integers="n, K",
    functions="phi",
    hypotheses=SIZES
    | SIGNS
    | {"lipschitz": "ForAll(abs(phi(i, s) - phi(i, t)) <= rho*abs(s - t), s, t, (i, 1, n))"},
)

linear_class = proof = sb.Result(
    "lemma.linear_complexity",
    f"{complexity_of('Sum(w[k, j]*x[i, j], (j, 1, d))')} <= Lamda*sqrt(Q)/n",
    title="The complexity of a linear class",
    source="Bartlett and Mendelson 2002",
    note="The points x[i] are fixed. Their dimension d and the number K of weight vectors w[k] "
    "are finite, and the bound depends on neither.",
    random="sigma",
    integers="n, K, d",
    define={
        "Q": "Sum(Sum(x[i, j]**2, (j, 1, d)), (i, 1, n))",
        "S[j]": "Sum(sigma[i]*x[i, j], (i, 1, n))",
        "N": "Sum(S[j]**2, (j, 1, d))",
    },
    hypotheses=SIZES | SIGNS | {"weights": "ForAll(Norm(w[k, j], (j, 1, d)) <= Lamda, (k, 1, K))"},
)
proof.have(
    "Lamda >= 0", by=proof.hypothesis("weights").at(k=1), why="The radius is at least a norm."
)
proof.have("N >= 0 and Q >= 0", why="Both are sums of squares.")
(
    proof.chain("Sum(sigma[i]*Sum(w[k, j]*x[i, j], (j, 1, d)), (i, 1, n))", each="(k, 1, K)")
    .eq("Sum(w[k, j]*S[j], (j, 1, d))", why="Gather the signed points in one vector S.")
    .le("Norm(w[k, j], (j, 1, d))*sqrt(N)", by="cauchy-schwarz", why="Cauchy-Schwarz.")
    .le("Lamda*sqrt(N)", why="The weights lie in a ball.")
)
proof.have("sigma[i]**2 == 1", each="(i, 1, n)", why="A sign has square 1.")
proof.have("E[S[j]] == 0", each="(j, 1, d)", by="termwise", why="The signs are fair.")
(
    proof.chain("E[S[j]**2]", each="(j, 1, d)")
    .eq("Var[S[j]] + E[S[j]]**2", why="Split the mean square.")
    .eq("Var[S[j]]", why="The signed sum is centred.")
    .eq("Sum(Var[sigma[i]*x[i, j]], (i, 1, n))", why="The signs are independent: variances add.")
    .eq("Sum(x[i, j]**2, (i, 1, n))", why="Each sign has variance 1.")
)
proof.have("E[N] == Q", why="Add up the coordinates.")
(
    proof.chain(complexity_of("Sum(w[k, j]*x[i, j], (j, 1, d))"))
    .le("E[Lamda*sqrt(N)/n]", why="The same bound serves every weight vector.")
    .le("Lamda*sqrt(E[N])/n", by="jensen", why="The root is concave.")
    .eq("Lamda*sqrt(Q)/n", why="Insert the mean square.")
)
