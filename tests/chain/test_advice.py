"""An open step names a textbook result that closes it, with a hint that works as it is written."""

import ast
import re
from time import monotonic

import pytest

import symbounds as sb
from symbounds.budget import Budget, cutoff
from symbounds.chain import advice
from symbounds.chain.resolving import plan_of
from symbounds.chain.working import _Job
from symbounds.search import checking, decide
from symbounds.syntax.inputs import read_problem

NAMES = {"integers": "m", "random": "Y F Q", "functions": "h", "vectors": "x0 u", "matrices": ()}
TOTAL = "Sum(Y[j], (j, 1, m))"
SAMPLE = "independent(Y) ; m >= 1"
UNIT = f"{SAMPLE} ; 0 <= Y[j] <= 1 ; E[Y[j]] == p ; p > 0 ; r > 0"
CENTRED = f"{SAMPLE} ; E[Y[j]] == 0 ; abs(Y[j]) <= c ; E[Y[j]**2] <= s ; r > 0 ; c > 0 ; s > 0"
PROCESS = "m >= 1 ; filtration(F) ; ForAll(measurable(Y[j], F[j]), (j, 0, m)) ; r > 0"
BERNSTEIN = (f"P[{TOTAL}/m >= r]", "exp(-m*r**2/(2*(s + c*r/3)))", CENTRED)
STEPS = [
    ("bernstein", *BERNSTEIN),
    (
        "bernstein",
        f"P[{TOTAL}/m <= p - r]",
        "exp(-m*r**2/(2*s + 2*r/3))",
        f"{UNIT} ; Var[Y[j]] <= s ; s > 0",
    ),
    (
        "bernstein.two_sided",
        f"P[abs({TOTAL}/m - p) >= r]",
        "2*exp(-m*r**2/(2*s + 2*r/3))",
        f"{UNIT} ; Var[Y[j]] <= s ; s > 0",
    ),
    (
        "freedman.fixed_time",
        f"P[{TOTAL} >= r]",
        "exp(-r**2/(2*m*s + 2*r/3))",
        f"{PROCESS} ; E[Y[j] | F[j - 1]] == 0 ; Y[j] <= 1 ; E[Y[j]**2 | F[j - 1]] <= s ; s > 0",
    ),
    ("chernoff", f"P[{TOTAL} >= (1 + r)*m*p]", "exp(-r**2*m*p/3)", f"{UNIT} ; r < 1"),
    ("chernoff", f"P[{TOTAL} >= 2*m*p]", "exp(-m*p/3)", f"{SAMPLE} ; bernoulli(Y[j], p) ; p > 0"),
    ("chernoff.lower", f"P[{TOTAL} <= m*p/2]", "exp(-m*p/8)", UNIT),
    ("hoeffding.two_sided", f"P[abs({TOTAL}/m - p) >= r]", "2*exp(-2*m*r**2)", UNIT),
    (
        "ville",
        "P[Exists(Y[j] >= 1/r, (j, 0, m))]",
        "r",
        f"{PROCESS} ; Y[j] >= 0 ; E[Y[j + 1] | F[j]] == Y[j] ; Y[0] == 1",
    ),
    ("donsker_varadhan", "E[Q*Y]", "E[Q*log(Q)] + log(E[exp(Y)])", "Q > 0 ; E[Q] == 1"),
    (
        "ogd",
        "Sum(h[j](x0[j]) - h[j](u), (j, 1, m))",
        "R**2/(2*r) + r*L**2*m/2",
        "m >= 1 ; r > 0 ; convex(h[j]) ; norm(grad(h[j], x0[j])) <= L ; norm(x0[1] - u) <= R"
        " ; x0[j + 1] == x0[j] - r*grad(h[j], x0[j])",
    ),
]


def problem_of(left, right, assume):
    return read_problem(f"{left} <= {right}", assume.split(" ; "), *NAMES.values())[0]


def advice_on(*step):
    return advice.for_claim(problem_of(*step), Budget(10))


def hint_in(reason):
    id, call = re.search(r'by=sb\.result\("(.*?)"\)\.(at\(.*\))\.', reason).groups()
    keywords = ast.parse(call, mode="eval").body.keywords
    return id, {keyword.arg: keyword.value.value for keyword in keywords}


@pytest.mark.parametrize(("id", "left", "right", "assume"), STEPS, ids=[s[0] for s in STEPS])
def test_the_hint_closes_the_step(id, left, right, assume):
    named, values = hint_in(advice_on(left, right, assume))
    assert named == id
    chain = sb.Chain(left, assume=assume.split(" ; "), **NAMES)
    assert chain.le(right, by=sb.result(id).at(**values)).check(timeout=120).status == "proved"


@pytest.mark.parametrize(
    ("right", "assume"),
    [
        ("exp(-m*r**2/(s + c*r/3))", CENTRED),
        (BERNSTEIN[1], CENTRED.removeprefix("independent(Y) ; ")),
    ],
    ids=["too strong", "dependent"],
)
def test_a_result_that_only_looks_right_is_not_named(right, assume):
    assert advice_on(BERNSTEIN[0], right, assume) == ""


def test_an_open_step_of_a_chain_gives_the_advice():
    left, right, assume = BERNSTEIN
    chain = sb.Chain(left, assume=assume.split(" ; "), **NAMES).le(right)
    plan, _ = plan_of(chain._script())
    job = _Job(plan, 3, ({}, {}))
    [verdict] = job.line(plan.lines[0]).verdicts
    assert (verdict.status, hint_in(verdict.reason)[0]) == ("unknown", "bernstein")
    assert job.budget.left


def test_an_open_claim_gives_the_advice(monkeypatch):
    monkeypatch.setattr(decide._Decision, "first_round", lambda *_: None)
    verdict, _ = checking._Decider()(problem_of(*BERNSTEIN), 10, (), None)
    assert (verdict.status, hint_in(verdict.reason)[0]) == ("unknown", "bernstein")


def test_the_advice_does_not_ask_how_near_the_timeout_is(monkeypatch):
    now = monotonic()
    monkeypatch.setattr("symbounds.budget.monotonic", lambda: now)
    token = cutoff.set(now + 0.1)
    try:
        assert hint_in(advice_on(*BERNSTEIN))[0] == "bernstein"
    finally:
        cutoff.reset(token)


def test_the_advice_gets_no_time_beyond_the_timeout():
    assert advice.for_claim(problem_of(*BERNSTEIN), Budget(0)) == ""
    token = cutoff.set(monotonic())
    try:
        assert advice_on(*BERNSTEIN) == ""
    finally:
        cutoff.reset(token)
