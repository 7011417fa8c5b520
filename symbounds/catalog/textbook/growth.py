"""The growth function, the VC dimension, and the union bound over distinct patterns of losses.

- outside.sauer: Sauer's lemma
- lemma.weighted_signs: Hoeffding's inequality for weighted signs
- lemma.distinct_patterns: The union bound over distinct patterns
- lemma.few_patterns: A class has no more patterns than members
"""

import symbounds as sb
from symbounds.catalog.lauer.martingales import azuma
from symbounds.catalog.shared import FINITE_CLASS, SIZES, with_ghost
from symbounds.catalog.textbook.events import record_union
from symbounds.search.models import Law

# A pattern is counted once, at the first member of the class that shows it.
PATTERNS = {
    # On the 2n points v[1], ..., v[n], w[1], ..., w[n].
    "isnew(k, v, w)": "Indicator(ForAll(Exists("
    "loss(j, v[i]) != loss(k, v[i]) or loss(j, w[i]) != loss(k, w[i]), (i, 1, n)), (j, 1, k - 1)))",
    "patterns(v, w)": "Sum(isnew(k, v, w), (k, 1, K))",
}
LABELLINGS = {
    # On the m points v[1], ..., v[m].
    "labellings(v, m)": "Sum(Indicator(ForAll(Exists("
    "loss(j, v[i]) != loss(k, v[i]), (i, 1, m)), (j, 1, k - 1))), (k, 1, K))"
}
BINARY_LOSS = {"binary": "ForAll(loss(k, z) == 0 or loss(k, z) == 1, z, (k, 1, K))"}
GROWTH = {"growth": ["ForAll(patterns(v, w) <= Pi, v, w)", "Pi >= 1"]}
DIMENSION = {"dimension": "ForAll(labellings(v, d + 1) < 2**(d + 1), v)", "range": "1 <= d <= 2*n"}
SIGNS = {"signs": ["rademacher(sigma)", "independent(Z, Zprime, sigma)"]}
CLASSIFICATION = (
    SIZES | BINARY_LOSS | {"independent": "independent(Z)", "ghost": "ghost(Zprime, Z)"} | SIGNS
)
# Y and Yprime are the sample and its ghost, swapped wherever the sign is -1.
SWAPPED = {
    "Y[i]": "If(sigma[i] == 1, Z[i], Zprime[i])",
    "Yprime[i]": "If(sigma[i] == 1, Zprime[i], Z[i])",
    "gap(k, v, w)": "Sum(loss(k, w[i]), (i, 1, n))/n - Sum(loss(k, v[i]), (i, 1, n))/n",
    "S(k, v, w)": "Sum(sigma[i]*(loss(k, w[i]) - loss(k, v[i])), (i, 1, n))",
}

ABOUT_SETTING = (
    f"{FINITE_CLASS} Pi is any bound on the growth function at 2n: on no 2n points do the losses "
    "show more than Pi distinct patterns, however large K is. (For two labels, the losses and the "
    "predictions have equally many.) The ghost sample and the signs serve only the proof."
)
ABOUT_MODELS = (
    "Pi bounds the growth function at 2n, and the models give it its exact value. The ghost "
    "sample and the signs serve only the proof."
)
ABOUT_GAP = "Numbers and plots show the gap alone, to which the empirical risk is to be added."
ABOUT_DIMENSION = (
    "The VC dimension is at most d: no d + 1 points get all their labellings. The closed form of "
    "Sauer's lemma needs 1 <= d <= 2n, which the preprint leaves unsaid."
)


def bits(sample: Law, marginal: dict[int, str], **values: object) -> sb.Model:
    """A sample of bits with its ghost and signs. Member 1 errs on a 1, and member 2 on a 0."""
    usual = {"loss": {(1, 1): 1, (2, 0): 1}, "Pi": values["K"]}
    return with_ghost(sample, marginal, **usual | values)


sauer = sb.Result(
    "outside.sauer",
    "ForAll(patterns(v, w) <= (2*e*n/d)**d, v, w)",
    title="Sauer's lemma",
    source="Sauer 1972",
    note="The lemma bounds the patterns on 2n points by a sum of binomial coefficients; this is "
    f"its usual closed form. {ABOUT_DIMENSION}",
    cited="Sauer's lemma (1972)",
    integers="n, K, d",
    functions="loss",
    define=PATTERNS | LABELLINGS,
    hypotheses=SIZES | BINARY_LOSS | DIMENSION,
)


weighted_signs = proof = sb.Result(
    "lemma.weighted_signs",
    "P[Sum(sigma[i]*c[i], (i, 1, n)) >= t] <= exp(-t**2/(2*V))",
    title="Hoeffding's inequality for weighted signs",
    note="Unlike Theorem 2 of the preprint, it covers a non-strict event and weights that are "
    "all 0. The VC bounds need both.",
    random="sigma",
    integers="n",
    define={"A[m]": "Seq(sigma[j], (j, 1, m))", "W[i]": "sigma[i]*c[i]"},
    hypotheses={
        "size": "n >= 1",
        "signs": "rademacher(sigma)",
        "weights": "Sum(c[i]**2, (i, 1, n)) <= V",
        "positive": ["t > 0", "V > 0"],
    },
)
proof.have("E[W[i] | A[i - 1]] == 0", each="(i, 1, n)", why="Each sign is fair, given the past.")
proof.have("-abs(c[i]) <= W[i] <= abs(c[i])", each="(i, 1, n)", why="A sign has size 1.")
(
    proof.chain("P[Sum(sigma[i]*c[i], (i, 1, n)) >= t]")
    .le(
        "P[Sum(W[i], (i, 1, n)) >= t and Sum((2*abs(c[i]))**2, (i, 1, n)) <= (2*sqrt(V))**2]",
        why="The squared ranges of the terms add up to at most 4 V.",
    )
    .le(
        "exp(-t**2/(2*V))",
        by=azuma.at(L="Lambda(-abs(c[i]), i)", U="Lambda(abs(c[i]), i)", c="2*sqrt(V)"),
        why="Apply the bound for martingales.",
    )
)

distinct_patterns = proof = sb.Result(
    "lemma.distinct_patterns",
    "P[Sup(T(k), (k, 1, K)) >= t] <= patterns(v, w)*exp(-t**2/(2*V))",
    title="The union bound over distinct patterns",
    note="The points v and w are fixed, and only the signs are random. Each member's signed sum "
    "is divided by a scale, which may depend on its total loss on the 2n points.",
    random="sigma",
    integers="n, K",
    functions="loss, scale",
    define=PATTERNS
    | {
        "c(k, i)": "loss(k, w[i]) - loss(k, v[i])",
        "total(k)": "Sum(loss(k, v[i]) + loss(k, w[i]), (i, 1, n))",
        "S(k)": "Sum(sigma[i]*c(k, i), (i, 1, n))",
        "T(k)": "S(k)/scale(total(k))",
    },
    hypotheses=SIZES
    | {
        "signs": "rademacher(sigma)",
        "scale": [
            "ForAll(scale(total(k)) > 0, (k, 1, K))",
            "ForAll(Sum(c(k, i)**2, (i, 1, n)) <= V*scale(total(k))**2, (k, 1, K))",
        ],
        "positive": ["t > 0", "V > 0"],
    },
)
(
    proof.chain("P[T(k) >= t]", each="(k, 1, K)")
    .le("P[S(k) >= t*scale(total(k))]", why="Multiply through by the scale.")
    .le(
        "exp(-t**2/(2*V))",
        by=weighted_signs.at(
            c="Lambda(c(k, i), i)", t="t*scale(total(k))", V="V*scale(total(k))**2"
        ),
        why="Hoeffding's inequality, for one member.",
    )
)
_SAME = "ForAll(not (loss(j, v[i]) != loss(k, v[i]) or loss(j, w[i]) != loss(k, w[i])), (i, 1, n))"
_PAIRS = ["(k, 1, K)", "(j, 1, k - 1)"]
sums = proof.have(
    "S(j) == S(k) and total(j) == total(k)",
    each=_PAIRS,
    assume=_SAME,
    why="Members with the same pattern have the same sums.",
)
ratios = proof.have(
    "T(j) == T(k)",
    each=_PAIRS,
    assume=_SAME,
    by=[sums, sb.law("congruence", "scale(total(j))", "scale(total(k))")],
    why="So they have the same ratio.",
)
proof.have(
    "T(j) == T(k) or not ForAll(not (loss(j, v[i]) != loss(k, v[i])"
    " or loss(j, w[i]) != loss(k, w[i])), (i, 1, n))",
    each=_PAIRS,
    by=ratios,
    why="Members with different ratios therefore have different patterns.",
)
proof.have(
    "isnew(k, v, w) == 1",
    each="(k, 1, K)",
    assume="ForAll(j >= k or T(j) < T(k), (j, 1, K))",
    why="A member that beats all the earlier ones has a new pattern.",
)
proof.conclude(
    by=record_union.at(X="Lambda(T(k), k)", c="Lambda(isnew(k, v, w), k)", p="exp(-t**2/(2*V))"),
    why="Take the union bound over the new patterns alone.",
)

few_patterns = proof = sb.Result(
    "lemma.few_patterns",
    "ForAll(patterns(v, w) <= K, v, w)",
    title="A class has no more patterns than members",
    integers="n, K",
    functions="loss",
    define=PATTERNS,
    hypotheses=SIZES,
)
proof.have("patterns(v, w) <= K", each=["w", "v"], by="termwise", why="Each member adds 1 at most.")
