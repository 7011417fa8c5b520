"""A true claim passes on many instances, its false twin fails, and an empty pass never counts."""

import pytest

from symbounds.budget import Budget, meter
from symbounds.kernel.verdict import Status
from symbounds.search.decide import decide
from symbounds.search.refute.consistency import find_example
from symbounds.search.refute.trials import record, screen, try_out
from symbounds.syntax.inputs import read_problem


def tried(claim, assume=(), integers=(), random=(), functions=(), vectors=()):
    problem, _ = read_problem(claim, assume, integers, random, functions, vectors)
    return try_out(problem, Budget(20), effort=0.6)


# The true claim, its false twin, the assumptions and the declarations.
TWINS = {
    "real": ("log(1 + x) <= x", "log(1 + x) <= x - x**2/2", ["x > -1"], {}),
    "on a curve": ("x + y >= 2", "x + y >= 2.01", ["x*y == 1", "x > 0"], {}),
    "plane": (
        "dot(x, y)**2 <= norm(x)**2*norm(y)**2",
        "dot(x, y)**2 == norm(x)**2*norm(y)**2",
        [],
        {"vectors": "x y"},
    ),
    "smooth": (
        "f(y) <= f(x) + dot(grad(f, x), y - x) + L*norm(y - x)**2/2",
        "f(y) <= f(x) + dot(grad(f, x), y - x) + L*norm(y - x)/2",
        ["smooth(f, L)"],
        {"vectors": "x y", "functions": "f"},
    ),
    "labels": (
        "Sum(y[i]**2, (i, 1, n)) == n",
        "Sum(y[i], (i, 1, n))**2 == n**2",
        ["y[i] == 1 or y[i] == -1", "n >= 1"],
        {},
    ),
    "series": (
        "Sum(q**j, (j, 1, oo)) == q/(1 - q)",
        "Sum(q**j, (j, 1, oo)) == 1/(1 - q)",
        ["0 < q < 1"],
        {},
    ),
    "descent": (
        "x[n+1] == x[1] - eta*Sum(g[t],(t,1,n))",
        "x[n] == x[1] - eta*Sum(g[t],(t,1,n))",
        ["x[t+1] == x[t] - eta*g[t]", "n>=1", "eta>0"],
        {},
    ),
    "contraction both ways": (
        "a[n] <= q**n*a[0]",
        "a[n] <= q**(n+1)*a[0]",
        ["a[t+1] <= q*a[t]", "0<q<1", "n>=0"],
        {},
    ),
    "momentum": (
        "m[k] == al[k]*d[k] + b*al[k-1]*d[k-1] + b**2*m[k-2]",
        "m[k] == al[k]*d[k] + b*al[k-1]*d[k-1] + b*m[k-1]",
        ["ForAll(implies(j>=1,m[j]==al[j]*d[j]+b*m[j-1]),j)", "0<b<1", "k>=2"],
        {},
    ),
    "weights": (
        "Sum(p[i]*x[i],(i,1,n))**2 <= Sum(p[i]*x[i]**2,(i,1,n))",
        "Sum(p[i]*x[i],(i,1,n))**2 <= Sum(p[i]**2*x[i]**2,(i,1,n))",
        ["Sum(p[i],(i,1,n))==1", "p[i]>=0", "n>=1"],
        {},
    ),
    "unit sphere": (
        "Sum(c[i],(i,1,n)) <= sqrt(n)",
        "Sum(c[i],(i,1,n)) <= 1.3",
        ["Sum(c[i]**2,(i,1,n))==1", "n>=1"],
        {},
    ),
    "time is the second index": (
        "w[i,T+1]==exp(-eta*Sum(l[i,t],(t,1,T)))",
        "w[i,T]==exp(-eta*Sum(l[i,t],(t,1,T)))",
        [
            "ForAll(implies(s>=1,w[j,s+1]==w[j,s]*exp(-eta*l[j,s])),s)",
            "w[j,1]==1",
            "0<=l[j,s]<=1",
            "eta>0",
            "T>=1",
            "1<=i<=5",
        ],
        {},
    ),
    "step sizes": (
        "Sum(eta[t],(t,1,T)) <= 2*sqrt(T)",
        "Sum(eta[t],(t,1,T)) <= sqrt(T)+1",
        ["eta[t]==1/sqrt(t)", "T>=1"],
        {},
    ),
    "trend": (
        "Sum(a[t],(t,1,T)) <= 1+log(T)",
        "Sum(a[t],(t,1,T)) <= 1/2+log(T)",
        ["a[t]<=1/t", "T>=1"],
        {},
    ),
    "linear feedback": (
        "x[t+1]**2 <= x[t]**2",
        "x[t+1]**2 <= (1-eta*L)**3*x[t]**2",
        ["x[s+1]==x[s]-eta*g[s]", "g[s]==L*x[s]", "L>0", "0<eta<=1/L", "t>=1"],
        {"integers": ["t"]},
    ),
    "two recursions": (
        "x[t+1]==x[t]-eta*(b*v[t]+g[t])",
        "x[t+1]==x[t]-eta*(b*v[t+1]+g[t])",
        ["x[s+1]==x[s]-eta*v[s+1]", "v[s+1]==b*v[s]+g[s]", "0<b<1", "eta>0", "t>=1"],
        {},
    ),
    "monotone": ("a[1]<=a[n]", "n*a[n]<=Sum(a[i],(i,1,n))", ["a[i]<=a[i+1]", "n>=1"], {}),
    "symmetric": (
        "Sum(Sum(A[i,j]*x[i]*y[j],(j,1,n)),(i,1,n))==Sum(Sum(A[i,j]*y[i]*x[j],(j,1,n)),(i,1,n))",
        "Sum(Sum(A[i,j]*x[i]*y[j],(j,1,n)),(i,1,n))==Sum(A[i,i]*y[i]*x[i],(i,1,n))",
        ["A[i,j]==A[j,i]", "n>=1"],
        {},
    ),
    "defined function": (
        "f(x+y)<=2*f(x)+2*f(y)",
        "f(x+y)<=f(x)+f(y)",
        ["ForAll(f(z)==z**2+1,z)"],
        {"functions": ["f"]},
    ),
    "chained values": (
        "f(a)<=f(c)+2*eps",
        "f(a)<=f(c)+eps",
        ["f(a)<=f(b)+eps", "f(b)<=f(c)+eps", "eps>0"],
        {"functions": ["f"]},
    ),
    "minimiser": (
        "f(a)-f(b)>=f(xs)-f(b)",
        "f(a)-f(b)>=0",
        ["ForAll(f(xs)<=f(z),z)"],
        {"functions": ["f"]},
    ),
    "earlier display": (
        "f(x[T+1])<=f(x[1])-eta*Sum(g[t]**2,(t,1,T))",
        "f(x[T])<=f(x[1])-eta*Sum(g[t]**2,(t,1,T))",
        ["ForAll(f(x[t+1])<=f(x[t])-eta*g[t]**2,(t,1,T))", "eta>0", "T>=1"],
        {"functions": ["f"]},
    ),
    "defined variable": (
        "Var[U]==Var[S]/(1-r)**2",
        "Var[U]==Var[S]/(1-r)",
        ["U==(S-m*r/2)/(1-r)", "0<r<1"],
        {"random": ["U", "S"]},
    ),
    "conditional mean": (
        "E[Y]==E[X**2]",
        "E[Y*X]==E[X**2]",
        ["E[Y|X]==X**2"],
        {"random": ["X", "Y"]},
    ),
    "noisy descent": (
        "E[x[t+1]]==(1-eta)*E[x[t]]",
        "E[x[t+1]**2]==(1-eta)**2*E[x[t]**2]",
        [
            "ForAll(x[s+1]==x[s]-eta*g[s],(s,1,T))",
            "ForAll(E[g[s]|x[s]]==x[s],(s,1,T))",
            "1<=t<=T",
            "0<eta<1",
        ],
        {"random": ["x", "g"], "integers": ["T", "t"]},
    ),
    "martingale": (
        "E[S[n]**2]==Sum(E[D[t]**2],(t,1,n))",
        "E[S[n]**2]==Sum(E[abs(D[t])],(t,1,n))",
        [
            "adapted(D,F)",
            "centred(D,F)",
            "S[0]==0",
            "ForAll(implies(t>=1,S[t]==S[t-1]+D[t]),t)",
            "n>=1",
        ],
        {"random": ["S", "D", "F"]},
    ),
    "coordinates": (
        "Sum(g1[t]**2+g2[t]**2,(t,1,T))<=T",
        "Sum(g1[t]+g2[t],(t,1,T))<=T",
        ["g1[t]**2+g2[t]**2<=1", "T>=1"],
        {},
    ),
    "tuned step": (
        "R<=2*sqrt(T)*D*G",
        "R<=sqrt(T)*D*G/2",
        [
            "R<=D**2/(2*eta)+eta*Sum(g[t]**2,(t,1,T))/2",
            "eta==D/(G*sqrt(T))",
            "abs(g[t])<=G",
            "D>0",
            "G>0",
            "T>=1",
        ],
        {},
    ),
    "wealth": (
        "W[T]==eps*Product(1+b[t]*c[t],(t,1,T))",
        "W[T]==eps*Product(1-b[t]*c[t],(t,1,T))",
        [
            "W[0]==eps",
            "ForAll(implies(t>=1,W[t]==W[t-1]+w[t]*c[t]),t)",
            "ForAll(implies(t>=1,w[t]==b[t]*W[t-1]),t)",
            "ForAll(implies(t>=1,b[t]==Sum(c[i],(i,1,t-1))/t),t)",
            "abs(c[t])<=1",
            "eps>0",
            "T>=1",
        ],
        {},
    ),
    "second order": (
        "F[n+2]<=2*F[n+1]",
        "F[n+2]<=3*F[n+1]/2",
        ["F[1]==1", "F[2]==1", "ForAll(implies(t>=1,F[t+2]==F[t+1]+F[t]),t)", "n>=1"],
        {},
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_true_claim_passes_and_its_twin_is_refuted(name):
    true, false, assume, declared = TWINS[name]
    passing, failing = (tried(claim, assume, **declared) for claim in (true, false))
    assert passing.failure is None
    assert passing.passed >= 4
    assert (failing.passed, failing.failure.status) == (0, Status.REFUTED)


@pytest.mark.parametrize(
    "claim", ["x*y + z <= x + y*z + 7", "Sum(a[i]*b[i], (i, 1, n)) <= 2*Sum(a[i], (i, 1, n)) + 1"]
)
def test_screening_refutes_with_less_work_and_leaves_later_witnesses_simple(claim):
    problem, found, work = read_problem(claim, (), (), (), (), ())[0], [], []
    for search in (try_out, screen, try_out):
        before = meter.work
        found.append(search(problem, Budget(20)).failure)
        work.append(meter.work - before)
    assert [failure.status for failure in found] == [Status.REFUTED] * 3
    assert work[1] < work[2]
    assert found[0].reason == found[2].reason


@pytest.mark.parametrize(
    ("claim", "assume", "random"),
    [
        ("x <= 0", ["x**2 < 0"], ""),
        ("implies(x**2 < 0, x > 1)", [], ""),
        ("x*y <= 0", ["x == 0", "y == 0"], ""),
        ("a[1] <= a[2]", ["a[i] > 1", "a[i] < 0"], ""),
        ("c <= 0", ["1/t >= c + 0*a[t]", "c > 1/100"], ""),
        ("Sum(a[i], (i, 1, n)) <= 1", ["n <= 0"], ""),
        ("Sum(a[i], (i, 1, n)) == a[1]", ["a[i] == 0", "n >= 1"], ""),
        ("a[1] <= a[1] + 1 and ForAll(implies(a[i]**2 < 0, a[i] > 1), (i, 1, 3))", [], ""),
        ("x <= x**2 + 1", ["a < b", "b < c", "c < a"], ""),
        ("x <= 1", ["y == log(x - 2)", "x <= 1"], ""),
        ("Sum(c/k, (k, 1, oo)) >= 0", ["c > 0"], ""),
        ("Limit(sin(c*n), n, oo) <= 1", ["1 <= c <= 2"], ""),
        ("Derivative(abs(x), x) <= c", ["x == 0", "c >= 1"], ""),
        ("P[X > 2] <= t", ["0 <= X <= 1", "t > 0"], "X"),
        ("E[X**2] <= E[X]**2", ["Var[X] == 0"], "X"),
    ],
)
def test_nothing_counts_without_an_instance_that_puts_the_claim_to_the_test(claim, assume, random):
    trials = tried(claim, assume, random=random)
    assert (trials.passed, trials.failure) == (0, None)
    assert trials.obstacle


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("Integral(min(1, K*exp(-n*t)), (t, 0, oo)) == (1 + log(K))/n", ["K >= 1", "n > 0"]),
        ("Integral(u**(k - 1)*exp(-u), (u, 0, oo)) == Gamma(k)", ["k > 0"]),
        ("Sum(c/k**2, (k, 1, oo)) == c*pi**2/6", []),
        ("Limit((1 + x/n)**n, n, oo) == exp(x)", []),
        ("f(b) - f(a) == Integral(Derivative(f(t), t), (t, a, b))", []),
    ],
)
def test_analysis_is_worked_out_in_floats(claim, assume):
    assert tried(claim, assume, functions="f").passed >= 10


def test_a_witness_gives_values_to_the_names_that_the_claim_does_not_read():
    assert tried("x <= 1", ["y == 2*x"]).failure.witness.keys() == {"x", "y"}


def test_one_instance_counts_once():
    assert tried("a[2] <= 3", ["a[i] == i"]).passed == 1
    assert tried("n**2 <= 3*n", ["1 <= n <= 3"], integers="n").passed == 3


def test_a_failure_that_no_whole_sequence_shows_is_neither_a_finding_nor_a_pass():
    trials = tried("b <= 0", ["a[t + 1] <= a[t] - b", "a[t] >= 0"])
    assert trials == (0, None, record.UNCERTIFIED)


@pytest.mark.parametrize("x", ["x", "a[1]"])
def test_a_false_value_is_reported_before_a_missing_one(x):
    assert tried(f"{x}/{x} == 2").failure.status == Status.REFUTED
    trials = tried(f"{x}/{x} == 1")
    assert trials.failure.status == Status.UNDEFINED
    assert trials.passed > 10


def test_each_run_is_the_same():
    true, false, assume, _ = TWINS["momentum"]
    assert tried(true, assume) == tried(true, assume)
    assert tried(false, assume).failure.explain() == tried(false, assume).failure.explain()


def test_a_check_refutes_a_recursion_that_never_comes_to_rest():
    _, false, assume, _ = TWINS["second order"]
    verdict = decide(read_problem(false, assume, (), (), ())[0], Budget(4))
    assert verdict.status == Status.REFUTED
    assert "later F[t] = F[t - 1] + F[t - 2]" in verdict.explain()


def test_such_a_recursion_is_shown_to_have_an_example():
    problem, _ = read_problem("0 < 1", TWINS["second order"][2], (), (), ())
    assert find_example(problem.assumptions, Budget(20)) is not None


def test_a_claim_under_a_normal_law_is_tried_on_normal_values():
    assume = ["normal(X, m, v)", "v > 0", "t > m"]
    true = tried("P[X >= t] <= exp(-(t - m)**2/(2*v))", assume, random="X")
    assert true.passed > 20 and true.failure is None
    false = tried("P[X >= t] <= exp(-(t - m)**2/v)", assume, random="X")
    assert false.failure.status == Status.REFUTED
    assert tried("E[log(1 + X**2)] <= v", assume, random="X") == (0, None, record.NO_CLOSED_FORM)


def test_a_subgaussian_value_is_tried_in_finite_models():
    assert tried("Var[X] <= v", ["subgaussian(X, v)"], random="X").passed > 5
    assert tried("Var[X] <= v/2", ["subgaussian(X, v)"], random="X").failure
