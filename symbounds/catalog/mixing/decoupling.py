"""Yu's lemma: well separated blocks of a mixing sequence behave almost like independent ones.

- mr.yu_lemma: Yu's lemma
"""

import symbounds as sb
from symbounds.catalog.shared import FAIR_BIT, SLIDES, formulas, sticky_bit

_SETTING = {
    "size": ["mu >= 1", "l >= 1", "a >= 1", "s >= 0"],
    "mixing": ["mixing(Z, a, beta_a)"],
    "spacing": ["p - l + 1 >= a"],
    "blocks": ["ForAll(measurable(X[i], Seq(Z[s + p*(i - 1) + j], (j, 1, l))), (i, 1, mu))"],
    "copies": ["independent(Y)", "ForAll(same_law(Y[i], X[i]), (i, 1, mu))"],
}

yu_lemma = proof = sb.Result(
    "mr.yu_lemma",
    "abs(E[h(Seq(X[i], (i, 1, mu)))] - E[h(Seq(Y[i], (i, 1, mu)))]) <= (mu - 1)*M*beta_a",
    title="Yu's lemma",
    source=f"{SLIDES}, Proof Strategy; Yu 1994",
    cited="Yu's lemma (1994)",
    note="Block i has the l entries of Z that follow entry s + p*(i - 1), so the distance from its "
    "last entry to the first of the next is p - l + 1, one more than the gap. X[i] is that block, "
    "or any function of it. The Y[i] are independent copies of the X[i].",
    random="Z, X, Y",
    integers="mu, l, a, s, p",
    functions="h",
    hypotheses=_SETTING | {"bounded": "ForAll(0 <= h(v) <= M, v)"},
)
proof.bound("(mu - 1)*M*beta_a", kind="value", assume=["M >= 0", "beta_a >= 0"])
proof.misprint(
    "abs(E[h(Seq(X[i], (i, 1, mu)))] - E[h(Seq(Y[i], (i, 1, mu)))]) <= (mu - 1)*M*beta_a",
    "ForAll(0 <= (h(v) + M)/2 <= M, v)",
    assume=[*formulas(_SETTING), "ForAll(abs(h(v)) <= M, v)"],
    integers="mu, l, a, s, p",
    model=sb.Model(
        Z=sticky_bit("1/8"),
        X="Lambda(Z[2*i - 1], i)",
        Y=sb.iid(FAIR_BIT),
        h="Lambda(If(v[1] == v[2], 1, -1), v)",
        **{"mu": 2, "l": 1, "a": 1, "s": 0, "p": 2, "M": 1, "beta_a": "3/8"},
    ),
    why="'Bounded by M' must mean values in [0, M]. For a function that takes both signs the "
    "lemma fails. It applies to (h + M)/2 instead, which doubles the bound.",
)
proof.misprint(
    "max(u, w)/(u + w)*abs(1 - u - w) == 2*u*w/(u + w)**2*abs(1 - u - w)",
    "max(u, w)/(u + w)*abs(1 - u - w) >= 2*u*w/(u + w)**2*abs(1 - u - w)",
    assume=["0 < u < 1", "0 < w < 1"],
    model=sb.Model(u="1/20", w="9/20"),
    why="The definition of beta(k) has a supremum over the past where a mean belongs, perhaps "
    "from the transcription. That defines the larger coefficient phi(k). The two sides are phi(1) "
    "and beta(1) for the chain that leaves its two states with probabilities u and w.",
)
