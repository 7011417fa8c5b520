"""Facts about sequences and processes that follow by induction.

- lemma.telescoping: A telescoping sum
- lemma.sum_of_links: Bounds on the steps of a sequence add up
- lemma.supermartingale_mean: The mean of a nonnegative supermartingale never rises
"""

import symbounds as sb

telescoping = proof = sb.Result(
    "lemma.telescoping",
    "Sum(M[i] - M[i - 1], (i, 1, n)) == M[n] - M[0]",
    title="A telescoping sum",
    random="M",
    integers="n",
    hypotheses={"size": "n >= 0"},
)
proof.conclude(by="induction", why="Each term cancels the end of the sum before it.")


sum_of_links = proof = sb.Result(
    "lemma.sum_of_links",
    "x[N] <= Sum(c[j], (j, 1, N))",
    title="Bounds on the steps of a sequence add up",
    integers="N",
    hypotheses={
        "size": "N >= 1",
        "first": "x[1] <= c[1]",
        "steps": "ForAll(x[j] <= x[j - 1] + c[j], (j, 2, N))",
    },
)
partial_sums = proof.have(
    "ForAll(x[m] <= Sum(c[j], (j, 1, m)), (m, 1, N))", by="induction", why="Add one step at a time."
)
proof.conclude(by=partial_sums.at(m="N"), why="Take them all.")


supermartingale_mean = proof = sb.Result(
    "lemma.supermartingale_mean",
    "E[X[n]] <= E[X[0]]",
    title="The mean of a nonnegative supermartingale never rises",
    note="A[m] is what is known at time m. The proof needs no order among the A[m].",
    random="X, A",
    integers="n",
    hypotheses={
        "size": "n >= 0",
        "nonnegative": "ForAll(X[m] >= 0, (m, 0, n))",
        "supermartingale": "ForAll(E[X[m + 1] | A[m]] <= X[m], (m, 0, n - 1))",
    },
)
(
    proof.chain("E[X[m + 1]]", each="(m, 0, n - 1)")
    .eq("E[E[X[m + 1] | A[m]]]", why="Condition on the past first.")
    .le("E[X[m]]", why="The process is a supermartingale.")
)
means = proof.have(
    "ForAll(E[X[m]] <= E[X[0]], (m, 0, n))", by="induction", why="Repeat back to the start."
)
proof.conclude(by=means.at(m="n"), why="Take the last time.")
