"""Scenario programs with a margin: inequality (18) and Theorem 9 of the preprint.

- lauer.eq18: The complexity of a pseudolinear program
- lauer.thm9.size: The sample size of a pseudolinear program
- lauer.thm9.repaired: Pseudolinear programs, for i.i.d. scenarios
- lauer.thm9: Pseudolinear programs, for stationary scenarios
"""

import symbounds as sb
from symbounds.catalog.lauer.deviation import AUXILIARY, COMPLEXITIES, EMPIRICAL, from_worst_case
from symbounds.catalog.lauer.rademacher import (
    AUXILIARY_NOTE,
    SAMPLING,
    printed_rademacher_bound,
    rademacher_bound,
)
from symbounds.catalog.shared import PREPRINT, RISKS, SIZES, with_ghost
from symbounds.catalog.textbook.complexity import (
    largest_of_many,
    linear_class,
)
from symbounds.catalog.textbook.contraction import contraction
from symbounds.catalog.textbook.stationarity import marginal

_PROGRAM = {
    "linear(c, z, k)": "Sum(phi[c, k, j]*psi(c, z, j), (j, 1, d[c]))",
    "f(z, k)": "Sup(linear(c, z, k) + eta(c, z), (c, 1, C))",
    "ramp(t)": "min(1, max(0, 1 + t/gamma))",
    "loss(k, z)": "ramp(f(z, k))",
    "T": "Sum(tau[c]*Lamda[c], (c, 1, C))/gamma",
} | COMPLEXITIES
_CONSTRAINTS = {
    "components": ["C >= 1", "ForAll(integer(d[c]), (c, 1, C))"],
    "margin": "gamma > 0",
    "features": "ForAll(Norm(psi(c, z, j), (j, 1, d[c])) <= tau[c], z, (c, 1, C))",
    "parameters": "ForAll(Norm(phi[c, k, j], (j, 1, d[c])) <= Lamda[c], (k, 1, K), (c, 1, C))",
}
_NOTE = (
    "The feasible set is finite here: its points are numbered 1 to K, for any K. The constraint "
    "f(z, k) on scenario z is the largest of C components, and component c has dimension d[c]. "
    "tau[c] and Lamda[c] may be any bounds on the norms, the suprema among them."
)

program_complexity = proof = sb.Result(
    "lauer.eq18",
    "R <= T/sqrt(n) and Rprime <= T/sqrt(n)",
    title="The complexity of a pseudolinear program",
    source=f"{PREPRINT}, inequality (18)",
    note=f"It holds under any dependence, for the sample and for its ghost. {_NOTE}",
    differences="The preprint takes it from Theorem 2 of Lauer's paper on margin theory; here it "
    "is derived.",
    random="Z, Zprime, sigma",
    integers="n, K, C",
    functions="psi, eta",
    define=_PROGRAM
    | EMPIRICAL
    | {"Q(c, v)": "Sum(Sum(psi(c, v[i], j)**2, (j, 1, d[c])), (i, 1, n))"},
    hypotheses=SIZES | AUXILIARY | _CONSTRAINTS,
)
proof.bound("T/sqrt(n)", kind="value", T="T", assume="T >= 0")
proof.have(
    "tau[c] >= 0 and Lamda[c] >= 0",
    each="(c, 1, C)",
    by=[proof.hypothesis("features").at(z=0), proof.hypothesis("parameters").at(k=1)],
    why="Each is at least a norm.",
)
proof.have(
    "0 <= Sum(psi(c, z, j)**2, (j, 1, d[c])) <= tau[c]**2",
    each=["(c, 1, C)", "z"],
    why="Square the bound on the features.",
)
_EACH = ["v", "(c, 1, C)"]
proof.have("0 <= Q(c, v) <= n*tau[c]**2", each=_EACH, why="Add it up over the scenarios.")
roots = proof.have(
    "b*sqrt(q)/n <= a*b/sqrt(n)",
    each=["a", "b", "q"],
    assume=["a >= 0", "b >= 0", "0 <= q <= n*a**2"],
    why="This is the form in which it will be used.",
)
(
    proof.chain(
        "E[Sup(Sum(sigma[i]*(linear(c, v[i], k) + eta(c, v[i])), (i, 1, n))/n, (k, 1, K))]",
        each=_EACH,
    )
    .le(
        "E[Sup(Sum(sigma[i]*linear(c, v[i], k), (i, 1, n))/n, (k, 1, K))]",
        by=contraction.at(
            phi="Lambda(t + eta(c, v[i]), i, t)",
            a="Lambda(Lambda(linear(c, v[i], k), i), k)",
            rho=1,
        ),
        why="The offset is the same for every k, so it adds no complexity.",
    )
    .le(
        "Lamda[c]*sqrt(Q(c, v))/n",
        by=linear_class.at(
            w="phi[c]", x="Lambda(Lambda(psi(c, v[i], j), j), i)", d="d[c]", Lamda="Lamda[c]"
        ),
        why="What is left is a linear class.",
    )
    .le(
        "tau[c]*Lamda[c]/sqrt(n)",
        by=roots.at(a="tau[c]", b="Lamda[c]", q="Q(c, v)"),
        why="Put tau[c] for each norm.",
    )
)
proof.have(
    "abs(ramp(s) - ramp(t)) <= abs(s - t)/gamma",
    each=["s", "t"],
    why="The margin loss has slope at most 1/gamma.",
)
(
    proof.chain("Rhat(v)", each="v")
    .le(
        "E[Sup(Sum(sigma[i]*f(v[i], k), (i, 1, n))/n, (k, 1, K))]/gamma",
        by=contraction.at(
            phi="Lambda(ramp(t), i, t)", a="Lambda(Lambda(f(v[i], k), i), k)", rho="1/gamma"
        ),
        why="Contraction removes the loss.",
    )
    .le(
        "Sum(E[Sup(Sum(sigma[i]*(linear(c, v[i], k) + eta(c, v[i])), (i, 1, n))/n, (k, 1, K))], "
        "(c, 1, C))/gamma",
        by=largest_of_many.at(a="Lambda(linear(c, v[i], k) + eta(c, v[i]), c, k, i)"),
        why="Each component adds at most its own complexity.",
    )
    .le("T/sqrt(n)", by="termwise", why="Insert the bound for each.")
)
proof.conclude(by=from_worst_case.at(Rbar="T/sqrt(n)"), why="This holds whatever the scenarios.")

_RANGES = ["T >= 0", "0 < eps < 1", "0 < delta < 1"]

enough_scenarios = proof = sb.Result(
    "lauer.thm9.size",
    "2*T/sqrt(n) + sqrt(log(1/delta)/(2*n)) <= eps",
    title="The sample size of a pseudolinear program",
    source=f"{PREPRINT}, proof of Theorem 9",
    note="T is the sum of the products tau[c] Lamda[c], divided by gamma. This is algebra alone. "
    "That the violation bound applies is another matter: see lauer.thm9.",
    hypotheses={"ranges": _RANGES, "large": "n >= (2*T + sqrt(log(1/delta)))**2/eps**2"},
)
proof.bound("(2*T + sqrt(log(1/delta)))**2/eps**2", kind="sample size")
proof.have("log(1/delta) > 0", why="As delta is below 1.")
proof.have("n > 0", why="So the sample size is positive.")
proof.have("2*T + sqrt(log(1/delta)) <= eps*sqrt(n)", why="Take roots in the condition on n.")
(
    proof.chain("2*T/sqrt(n) + sqrt(log(1/delta)/(2*n))")
    .eq("(2*T + sqrt(log(1/delta)/2))/sqrt(n)", why="Both terms fall like the root of n.")
    .le("(2*T + sqrt(log(1/delta)))/sqrt(n)", why="The factor 1/2 is given away here.")
    .le("eps", why="The sample size was chosen for this.")
)
proof.remark(
    "2*T/sqrt(n) + sqrt(log(1/delta)/(2*n)) <= eps",
    assume=[*_RANGES, "n > 0", "n >= (2*T + sqrt(log(1/delta)/2))**2/eps**2"],
    why="The printed size has slack: log(1/delta)/2 under the root is enough.",
)
proof.remark(
    "(2*T + sqrt(log(1/delta)/2))**2/eps**2 < (2*T + sqrt(log(1/delta)))**2/eps**2"
    " <= 2*(2*T + sqrt(log(1/delta)/2))**2/eps**2",
    assume=_RANGES,
    why="The printed size is always the larger, by a factor of at most 2.",
)

_SOLUTION_NOTE = (
    "The algorithm's answer khat is any random point that meets the margin on the scenarios "
    f"drawn, and V(khat) is its probability of violation. {_NOTE} {AUXILIARY_NOTE}"
)
program_bound = proof = sb.Result(
    "lauer.thm9.repaired",
    "P[V(khat) > 2*T/sqrt(n) + sqrt(log(1/delta)/(2*n))] <= delta"
    " and implies(n >= (2*T + sqrt(log(1/delta)))**2/eps**2, P[V(khat) > eps] <= delta)",
    title="Pseudolinear programs, for i.i.d. scenarios",
    source=f"{PREPRINT}, Theorem 9, with independence",
    note=_SOLUTION_NOTE,
    differences=[
        "The margin condition is f <= -gamma, as in (15); the theorem prints it as strict.",
        "The sample size is that of the program (15), where the theorem names (11).",
        "The program need only be feasible almost surely, not on every sample.",
    ],
    random="Z, Zprime, sigma, khat",
    integers="n, K, C",
    functions="psi, eta",
    define=_PROGRAM | RISKS | {"V(k)": "P[f(Z[1], k) > 0]"},
    hypotheses=SAMPLING
    | _CONSTRAINTS
    | {
        "stationary": "stationary(Z)",
        "accuracy": "0 < eps < 1",
        "solution": ["integer(khat)", "1 <= khat <= K"],
        "feasible": "ForAll(f(Z[i], khat) <= -gamma, (i, 1, n))",
    },
)
proof.bound("2*T/sqrt(n) + sqrt(log(1/delta)/(2*n))", T="T", assume="T >= 0")
dominates = proof.have(
    "Indicator(t > 0) <= ramp(t)", each="t", why="A violation has a margin loss of 1."
)
proof.have(
    "Indicator(f(z, k) > 0) <= loss(k, z)",
    each=["(k, 1, K)", "z"],
    by=dominates.at(t="f(z, k)"),
    why="Apply this to the constraint.",
)
proof.have(
    "same_law(Z[1], Z[i])",
    each="(i, 1, n)",
    by=marginal.at(t="i"),
    why="The scenarios are stationary.",
)
(
    proof.chain("V(k)", each=["(k, 1, K)", "(i, 1, n)"])
    .eq("P[f(Z[i], k) > 0]", by="same law", why="So any of them may stand for the first.")
    .le("E[loss(k, Z[i])]", by="monotonicity", why="The margin loss is the larger.")
)
proof.have("V(k) <= L(k)", each="(k, 1, K)", by="termwise", why="Average over the scenarios.")
vanishes = proof.have(
    "ramp(t) == 0", each="t", assume="t <= -gamma", why="Beyond the margin there is no loss."
)
proof.have(
    "loss(khat, Z[i]) == 0",
    each="(i, 1, n)",
    by=vanishes.at(t="f(Z[i], khat)"),
    why="The solution meets the margin on each scenario.",
)
proof.have("Lhat(khat) == 0", by="termwise", why="So its empirical risk is 0.")
proof.have(
    "R <= T/sqrt(n) and Rprime <= T/sqrt(n)",
    by=program_complexity,
    why="Inequality (18) bounds both complexities.",
)
proof.have("V(khat) <= L(khat)", why="The bound on the violation holds at the solution too.")
proof.have(
    "Lhat(khat) + R + Rprime + sqrt(log(1/delta)/(2*n)) <= 2*T/sqrt(n) + sqrt(log(1/delta)/(2*n))",
    by="algebra",
    why="There, Theorem 5 claims this much.",
)
(
    proof.chain("P[V(khat) > 2*T/sqrt(n) + sqrt(log(1/delta)/(2*n))]")
    .le(
        "P[L(khat) > Lhat(khat) + R + Rprime + sqrt(log(1/delta)/(2*n))]",
        why="Put the last two lines together.",
    )
    .le(
        "P[Exists(L(k) > Lhat(k) + R + Rprime + sqrt(log(1/delta)/(2*n)), (k, 1, K))]",
        why="The solution is one of the K.",
    )
    .le("delta", by=rademacher_bound.at(B=1), why="Apply Theorem 5.")
)
proof.have(
    "tau[c] >= 0 and Lamda[c] >= 0",
    each="(c, 1, C)",
    by=[proof.hypothesis("features").at(z=0), proof.hypothesis("parameters").at(k=1)],
    why="Each is at least a norm.",
)
proof.have("T >= 0", by="termwise", why="So T is not negative.")
proof.have(
    "2*T/sqrt(n) + sqrt(log(1/delta)/(2*n)) <= eps",
    assume="n >= (2*T + sqrt(log(1/delta)))**2/eps**2",
    by=enough_scenarios,
    why="With enough scenarios, the bound is at most eps.",
)
(
    proof.chain("P[V(khat) > eps]", assume="n >= (2*T + sqrt(log(1/delta)))**2/eps**2")
    .le(
        "P[V(khat) > 2*T/sqrt(n) + sqrt(log(1/delta)/(2*n))]",
        why="A larger bound fails less often.",
    )
    .le("delta", why="This is the first part.")
)
proof.conclude(why="The two tail bounds together.")

printed_program_bound = printed = program_bound.variant(
    "lauer.thm9",
    without="independent",
    using=[printed_rademacher_bound],
    title="Pseudolinear programs, for stationary scenarios",
    source=f"{PREPRINT}, Theorem 9",
    note="It inherits both faults of Theorem 5. In the counterexamples the program is feasible "
    f"on every sample, as the preprint asks. {_SOLUTION_NOTE}",
)
# Point 1 is always feasible. Point 2 is preferred, and is violated by the scenario 1 alone.
_TWO_POINTS: dict[str, object] = {
    "K": 2,
    "C": 1,
    "d": [1],
    "gamma": 1,
    "tau": ["3/5"],
    "Lamda": [1],
    "phi": [[[-1], [1]]],
    "psi": {(1, 1, 1): "3/5"},
    "eta": {(1, 1): "-1/2", ...: -2},
    "khat": "If(Exists(Z[i] == 1, (i, 1, n)), 1, 2)",
}
_MOSTLY_ONE = {0: "1/5", 1: "4/5"}
program_bound.example(
    with_ghost(sb.iid(_MOSTLY_ONE), _MOSTLY_ONE, n=1, delta="1/2", eps="1/2", **_TWO_POINTS)
)
printed.counterexample(
    with_ghost(sb.repeated(_MOSTLY_ONE), _MOSTLY_ONE, n=7, delta="19/100", eps="1/2", **_TWO_POINTS)
)
printed.counterexample(
    with_ghost(
        sb.markov([["24/25", "1/25"], ["1/100", "99/100"]]),
        _MOSTLY_ONE,
        n=9,
        delta="1/8",
        eps="1/2",
        **_TWO_POINTS,
    )
)
printed.misprint(
    "implies(n >= (2*T + sqrt(log(1/delta)))**2/eps**2, P[V(khat) > eps] <= delta)",
    program_bound,
    model=with_ghost(
        sb.repeated(_MOSTLY_ONE), _MOSTLY_ONE, n=11, delta="1/6", eps="79/100", **_TWO_POINTS
    ),
    why="The sample size fails too: repeating one scenario never lowers the chance of failure.",
)
printed.misprint(
    "Indicator(t > -gamma) == ramp(t)",
    "Indicator(t > 0) <= ramp(t) <= Indicator(t > -gamma)",
    assume="gamma > 0",
    why="The proof equates the risk with P[f > -gamma]. The risk only lies between that and "
    "P[f > 0], which is all that the proof needs.",
)
