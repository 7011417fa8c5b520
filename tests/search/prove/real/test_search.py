import pytest

from symbounds.budget import Budget, OutOfTime
from symbounds.kernel.core import Goal, Refusal, settles
from symbounds.kernel.terms import FALSE
from symbounds.search.prove.real import direct, left_open, prove_real
from symbounds.search.prove.real.bounding import standard
from symbounds.search.prove.real.strategy import Strategy
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.text.reader import parse
from tests.kernel.real.reference import goal

VC = "4*(2*e*n/d)**d*exp(-n*eps/4) <= delta", "d >= 1", "0 < eps < 1", "0 < delta < 1"
# One or two claims for each method: the claim, then its assumptions.
TRUE = [
    ("2*u**2*x < v*y**2", "0 < u < v < 1", "2 <= x <= y"),
    ("log(sqrt(x)) == log(x)/2", "x > 0"),
    ("B**2/(2*eta*T) + eta/2 == B/sqrt(T)", "B > 0", "T > 0", "eta == B/sqrt(T)"),
    ("t == sqrt(log(2/d))", "2*exp(-t**2) == d", "t > 0"),
    ("H*exp(-eps*m) <= d", "H >= 1", "eps > 0", "d > 0", "m >= ceil(log(H/d)/eps)"),
    ("(u + v)**33 < (u + v + 1)**55", "u > 0", "v > 0"),
    ("log(1 - p + p*exp(u)) - p*u <= u**2/8", "0 <= p <= 1"),
    ("U/(U-L)*exp(b*L) - L/(U-L)*exp(b*U) <= exp(b**2*(U-L)**2/8)", "L <= 0 <= U", "L < U"),
    ("exp(b*w) <= (U-w)/(U-L)*exp(b*L) + (w-L)/(U-L)*exp(b*U)", "L <= w <= U", "L < U"),
    ("cosh(x) <= exp(x**2/2)",),
    (*VC, "n >= 5/eps*(d*log(40/eps) + log(4/delta))"),
    (*VC, "mu > 1", "n >= 4*mu/((mu - 1)*eps)*(d*log(8*mu/eps) + log(4/delta))"),
    ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)**2", "0 < p < 1", "0 < q < 1"),
    ("x >= a*log(x)", "a > 0", "x > 0", "x >= 2*a*log(a)"),
    ("log(1 + 1/x) < 1/sqrt(x**2 + x)", "x > 0"),
    ("exp(x) <= x + exp(x**2)",),
    ("abs(exp(x) - 1 - x) <= x**2", "abs(x) <= 1"),
    ("min(1, u) <= 2*log(1 + u)", "u >= 0"),
    ("a**p + b**p <= (a + b)**p", "a >= 0", "b >= 0", "p >= 1"),
    ("floor(n/k) >= n/(2*k)", "k >= 1", "n >= k"),
    ("floor(n/2)*ceil(n/2) >= (n**2 - 1)/4", "integer(n)"),
    ("cosh(s*u) >= cosh(s*t)", "abs(u) >= t", "t > 0", "s > 0"),
    ("r/eta + b*eta <= 2*sqrt(b*r) + d*r", "r > 0", "b > 0", "d > 0", "eta == min(sqrt(r/b), 1/d)"),
    ("h**(2*s) + 1/(n*h) == 2*n**(-2*s/(2*s + 1))", "s > 0", "n >= 1", "h == n**(-1/(2*s + 1))"),
    ("sqrt(u) == m**(c/2)", "m > 0", "m == a*u", "u == m**c", "log(a) == (1 - c)*log(m)", "a > 0"),
    ("n + 1 <= 2**n", "integer(n)", "n > -1"),
    ("(-1)**(2*n + 1) == -1", "integer(n)"),
    ("lambertw(x) <= log(x)", "x >= e"),
    ("-lambertw(-exp(-1 - u), -1) - log(-lambertw(-exp(-1 - u), -1)) == 1 + u", "u > 0"),
    ("log(x, 2) < x", "x > 0"),
    ("sin(1/x**(1/3)) - 2*sin(1/(x + 1)**(1/3)) + sin(1/(x + 2)**(1/3)) > -1/9", "x > 1/2"),
    ("not (sin(x) < x/2 and 0 < x and x <= p and 1.8 < p and p < 1.8000001)",),
    ("sin(x)/x >= -0.22", "x < 0"),
    ("atan(t)/t + 1/20 >= 2/s", "abs(t) > 1/100", "s >= 0", "s**2 == (1 + t**2)*(7 + t**2)"),
    ("exp(1/(1 + y))*exp(y/(1 + y)) == e", "y > 0"),  # a factor that is 0 once it is written out
    ("implies(x > 0, tanh(x) < x) and (x <= 0 or exp(x) != 1)",),
]


@pytest.mark.parametrize("texts", TRUE, ids=lambda texts: texts[0])
def test_a_true_claim_is_proved_with_its_definedness(texts):
    for task in make_problem(texts[0], texts[1:]).goals:
        assert settles(prove_real(task, Budget(30)), task), task.claim


@pytest.mark.parametrize(
    "facts", [("x > 1", "x < 1/2"), ("exp(x) < x",), ("x > 0", "log(1 + x) < x - x**2/2")]
)
def test_a_contradiction_is_found(facts):
    task = make_problem("x >= 5", facts).contradiction
    assert prove_real(task, Budget(30)).goal.claim is FALSE


@pytest.mark.filterwarnings("error::RuntimeWarning")  # the samples of exp overflow
@pytest.mark.parametrize("function", ["log", "exp", "kl", "floor", "ceil"])
def test_each_standard_inequality_can_be_proved(function):
    for lemma in standard(function):
        assert settles(Strategy(Budget(30), quick=False).lemma(lemma), lemma), lemma


def test_a_quick_proof_rests_on_the_facts_that_matter():
    task = goal("x < z", "x < y", "y < z", "exp(a) < b**2", "E[W] <= 1")
    assert set(prove_real(task, Budget(30), quick=True).goal.facts) == set(task.facts[:2])


def test_a_contradiction_apart_from_the_claim_proves_it():
    task = goal("x > 0", "n >= 1", "n <= 0")
    assert settles(prove_real(task, Budget(30), quick=True), task)


@pytest.mark.parametrize("quick", [True, False])
def test_failure_is_none_and_never_an_exception(quick):
    assert prove_real(goal("x <= y"), Budget(30), quick) is None
    assert prove_real(goal("exp(3*k) >= 1 + 3*k + k**3", "k > 0"), Budget(0), quick) is None
    assert prove_real(Goal((), parse("a[1] <= a[1]")), Budget(30), quick) is None


def test_nothing_is_left_open_of_a_proved_goal():
    task = goal("exp(x) > 0")
    assert prove_real(task, Budget(30)) and left_open(task) is None


def test_a_long_linear_chain_is_decided_by_a_quick_search():
    chain = [f"x{k} <= x{k + 1}" for k in range(40)]
    assert prove_real(goal("x0 <= x40", *chain), Budget(30), quick=True)
    assert prove_real(goal("x0 >= x40", *chain), Budget(30)) is None


def test_a_strict_claim_can_rest_on_a_constant_margin():
    task = goal("exp(x)*y < exp(x)*z + 1", "y <= z")
    assert settles(prove_real(task, Budget(30)), task)


def test_a_call_to_z3_that_the_budget_cuts_short_is_made_again(monkeypatch):
    def cut_short(task, laws, engine, work, seconds):
        while budget.left:
            pass
        raise Refusal("interrupted")

    task, budget = goal("slow + 2 > 0", "slow > -1"), Budget(0.1)
    with monkeypatch.context() as patch, pytest.raises(OutOfTime):
        patch.setattr(direct, "arithmetic", cut_short)
        direct.ask(task, "linear", 5_000, budget)
    assert direct.ask(task, "linear", 5_000, Budget(30))
