"""The points of a stationary sequence share one law.

- lemma.one_marginal: A stationary sequence has one marginal law
"""

import symbounds as sb

marginal = proof = sb.Result(
    "lemma.one_marginal",
    "same_law(Z[1], Z[t])",
    title="A stationary sequence has one marginal law",
    random="Z",
    integers="t",
    hypotheses={"stationary": "stationary(Z)"},
)
proof.conclude(
    by=sb.law("law_of_image", "Lambda(v[1], v)", "Z", "Lambda(Z[i + (t - 1)], i)"),
    why="Shift the sequence, and read its first entry.",
)
