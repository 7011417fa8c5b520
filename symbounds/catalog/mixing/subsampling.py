"""Scenario optimisation with mixing scenarios, from the i.i.d. bound on every a-th one.

- mixing.scenario: Scenario optimisation, for mixing scenarios
"""

import symbounds as sb
from symbounds.catalog.lauer.scenario import scenario_tail
from symbounds.catalog.mixing.decoupling import yu_lemma
from symbounds.catalog.shared import FINITE_CLASS, PREPRINT
from symbounds.catalog.textbook.stationarity import marginal

mixing_scenario = proof = sb.Result(
    "mixing.scenario",
    "P[violation(khat) > eps] <= 4*Pi*exp(-mu*eps/4) + (mu - 1)*beta_a",
    title="Scenario optimisation, for mixing scenarios",
    source=f"{PREPRINT}, Theorem 8 for i.i.d. scenarios, with Yu's lemma",
    note="The candidates are numbered k, and khat is whichever feasible one the algorithm returns. "
    "The proof looks only at mu of the n scenarios, a apart. Pi bounds the growth function at "
    f"2 mu. {FINITE_CLASS} The i.i.d. sample Y, its ghost and the signs serve only the proof.",
    random="Z, Y, Yprime, sigma, khat",
    integers="n, K, mu, a",
    functions="f",
    define={
        "loss(k, z)": "Indicator(f(z, k) > 0)",
        "violation(k)": "P[f(Z[1], k) > 0]",
        "isnew(k, v, w)": "Indicator(ForAll(Exists(loss(j, v[i]) != loss(k, v[i])"
        " or loss(j, w[i]) != loss(k, w[i]), (i, 1, mu)), (j, 1, k - 1)))",
        "patterns(v, w)": "Sum(isnew(k, v, w), (k, 1, K))",
        "X[i]": "Z[1 + a*(i - 1)]",
        "errors(k, v)": "Sum(loss(k, v[i]), (i, 1, mu))",
        "misled(v)": "Indicator(Exists(errors(k, v) == 0 and violation(k) > eps, (k, 1, K)))",
        "L(k)": "Sum(E[loss(k, Y[i])], (i, 1, mu))/mu",
    },
    hypotheses={
        "size": ["K >= 1", "mu >= 1", "a >= 1", "n >= (mu - 1)*a + 1"],
        "stationary": "stationary(Z)",
        "mixing": "mixing(Z, a, beta_a)",
        "feasible": [
            "integer(khat)",
            "1 <= khat <= K",
            "ForAll(f(Z[i], khat) <= 0, (i, 1, n))",
        ],
        "growth": ["ForAll(patterns(v, w) <= Pi, v, w)", "Pi >= 1"],
        "copies": ["independent(Y)", "stationary(Y)", "same_law(Y[i], Z[1])"],
        "ghost": "ghost(Yprime, Y)",
        "signs": ["rademacher(sigma)", "independent(Y, Yprime, sigma)"],
        "positive": "eps > 0",
    },
)
proof.bound(
    "4*Pi*exp(-mu*eps/4) + (mu - 1)*beta_a",
    kind="probability",
    assume=["beta_a >= 0", "n >= (mu - 1)*a + 1"],
)
_EACH = "(i, 1, mu)"
proof.have(
    "same_law(Z[1], X[i])",
    each=_EACH,
    by=marginal.at(t="1 + a*(i - 1)"),
    why="X takes every a-th scenario. By stationarity each has the law of the first.",
)
proof.have("same_law(Y[i], X[i])", each=_EACH, why="So the Y[i] are independent copies of them.")
proof.have(
    "measurable(X[i], Seq(Z[a*(i - 1) + j], (j, 1, 1)))",
    each=_EACH,
    by=sb.law(
        "function_of", "Seq(Z[a*(i - 1) + j], (j, 1, 1))[1]", "Seq(Z[a*(i - 1) + j], (j, 1, 1))"
    ),
    why="Each is a block of length 1.",
)
proof.have(
    "loss(khat, X[i]) == 0",
    each=_EACH,
    by=proof.hypothesis("feasible").at(i="1 + a*(i - 1)"),
    why="They are among the n scenarios, so the solution meets their constraints.",
)
proof.have("errors(khat, X) == 0", by="termwise", why="It makes no error on them.")
proof.have(
    "violation(k) == L(k)",
    each="(k, 1, K)",
    by="termwise",
    why="The risk on the copies is the probability of violation.",
)
(
    proof.chain("P[violation(khat) > eps]")
    .le("E[misled(X)]", why="A bad solution is a bad candidate that these scenarios let through.")
    .le(
        "E[misled(Y)] + (mu - 1)*beta_a",
        by=yu_lemma.at(s=0, p="a", l=1, M=1, h="Lambda(misled(v), v)"),
        why="Yu's lemma trades them for the independent copies.",
    )
    .le(
        "P[Exists(errors(k, Y)/mu == 0 and L(k) > eps, (k, 1, K))] + (mu - 1)*beta_a",
        why="Write the event in terms of risks.",
    )
    .le(
        "4*Pi*exp(-mu*eps/4) + (mu - 1)*beta_a",
        by=scenario_tail.at(Z="Y", Zprime="Yprime", n="mu", loss="Lambda(loss(k, z), k, z)"),
        why="Apply the bound for i.i.d. data.",
    )
)
