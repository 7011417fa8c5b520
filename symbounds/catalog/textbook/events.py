"""Bounds on the probability that some member of a finite class fails.

- lemma.union_bound: The union bound
- lemma.record_union: A union bound that skips repeats
- lemma.dominated_class: One class, bounded by the worst of another
- lemma.larger_bound: A larger bound fails less often
"""

import symbounds as sb

union_bound = proof = sb.Result(
    "lemma.union_bound",
    "P[Exists(X[k] > t, (k, 1, K))] <= K*p",
    title="The union bound",
    random="X",
    integers="K",
    hypotheses={"size": "K >= 1", "tails": "ForAll(P[X[k] > t] <= p, (k, 1, K))"},
)
proof.have(
    "Indicator(Exists(X[k] > t, (k, 1, K))) <= Sum(Indicator(X[k] > t), (k, 1, K))",
    by=sb.law(
        "one_term", "Sum(Indicator(X[k] > t), (k, 1, K))", "ArgMax(Indicator(X[k] > t), (k, 1, K))"
    ),
    why="If some event happens, their count is at least 1.",
)
(
    proof.chain("P[Exists(X[k] > t, (k, 1, K))]")
    .le("E[Sum(Indicator(X[k] > t), (k, 1, K))]", by="monotonicity", why="Take the mean.")
    .eq("Sum(P[X[k] > t], (k, 1, K))", why="The mean of a count is a sum of probabilities.")
    .le("K*p", why="Bound each probability.")
)


record_union = proof = sb.Result(
    "lemma.record_union",
    "P[Sup(X[k], (k, 1, K)) >= t] <= Sum(c[k], (k, 1, K))*p",
    title="A union bound that skips repeats",
    note="A variable that can never beat all the earlier ones may be given the weight 0.",
    random="X",
    integers="K",
    define={"kstar": "ArgMax(X[k], (k, 1, K))"},
    hypotheses={
        "size": "K >= 1",
        "weights": "ForAll(c[k] >= 0, (k, 1, K))",
        "records": "ForAll(implies(ForAll(j >= k or X[j] < X[k], (j, 1, K)), c[k] == 1),"
        " (k, 1, K))",
        "tails": "ForAll(P[X[k] >= t] <= p, (k, 1, K))",
    },
)
proof.have(
    "ForAll(j >= kstar or X[j] < X[kstar], (j, 1, K))",
    why="The first variable to attain the supremum beats all the earlier ones.",
)
proof.have("c[kstar] == 1", by=proof.hypothesis("records").at(k="kstar"), why="So its weight is 1.")
proof.have(
    "c[kstar]*Indicator(X[kstar] >= t) <= Sum(c[k]*Indicator(X[k] >= t), (k, 1, K))",
    by=sb.law("one_term", "Sum(c[k]*Indicator(X[k] >= t), (k, 1, K))", "kstar"),
    why="One term is no more than the sum.",
)
(
    proof.chain("P[Sup(X[k], (k, 1, K)) >= t]")
    .le(
        "E[Sum(c[k]*Indicator(X[k] >= t), (k, 1, K))]",
        why="If the supremum reaches t, that term is 1.",
    )
    .eq("Sum(c[k]*P[X[k] >= t], (k, 1, K))", why="The weights are not random.")
    .le("Sum(c[k], (k, 1, K))*p", why="Bound each probability.")
)


dominated = proof = sb.Result(
    "lemma.dominated_class",
    "P[Exists(X[k] > eps, (k, 1, K))] <= P[Exists(Y[q] > t, (q, 1, Q))]",
    title="One class, bounded by the worst of another",
    random="X, Y",
    integers="K, Q",
    define={"T": "Sup(Y[q], (q, 1, Q))"},
    hypotheses={
        "size": ["K >= 1", "Q >= 1"],
        "dominated": "ForAll(X[k] <= a + B*T, (k, 1, K))",
        "thresholds": ["B > 0", "a + B*t <= eps"],
    },
)
proof.have("X[k] <= eps or T > t", each="(k, 1, K)", why="If T is at most t, no X[k] passes eps.")
(
    proof.chain("P[Exists(X[k] > eps, (k, 1, K))]")
    .le("P[T > t]", why="Take probabilities.")
    .le("P[Exists(Y[q] > t, (q, 1, Q))]", why="The supremum is attained.")
)


larger_bound = proof = sb.Result(
    "lemma.larger_bound",
    "P[Exists(risk[k] > base[k] + Y, (k, 1, K))] <= P[Exists(risk[k] > base[k] + X, (k, 1, K))]",
    title="A larger bound fails less often",
    random="base, X, Y",
    integers="K",
    hypotheses={"larger": "X <= Y"},
)
proof.conclude(
    by="monotonicity", why="A member that exceeds the larger bound exceeds the smaller one."
)
