import json
import os
import subprocess
import sys
from pathlib import Path

import flint
import pytest
import sympy

from symbounds.budget import Budget
from symbounds.kernel.certified.witness import Bracket, Point
from symbounds.search.refute.points import find_counterexample, find_example
from symbounds.syntax.inputs import make_problem

ROOT = Path(__file__).parents[4]
CASES = [
    json.loads(line)
    for line in (ROOT / "tests/benchmarks/corpus/claims.jsonl").read_text().splitlines()
]


def problem(claim, assume="", integers=""):
    return make_problem(claim, [a for a in assume.split(";") if a], integers.split(), [], [])


def search(*arguments, quick=False):
    return find_counterexample(problem(*arguments), Budget(300), quick)


def test_the_corpus_is_refuted_where_false_and_consistent_throughout():
    for case in CASES:
        stated = make_problem(case["claim"], case["assume"], case["integers"], [], [])
        verdict = find_counterexample(stated, Budget(300), quick=case["truth"])
        assert (verdict and verdict.status) == (None if case["truth"] else "refuted"), case["id"]
        assert find_example(stated, Budget(300)), case["id"]


@pytest.mark.parametrize(
    ("claim", "assume", "integers"),
    [
        # only far out, very near a bound, or in a sliver
        ("(1 + 1/n)**n <= 2.71828182845904", "n >= 1", "n"),
        ("log(n)**3 >= n**0.1", "n >= 3", "n"),
        ("log(log(log(n))) <= 2", "n >= 16", ""),
        ("(1 - exp(-x))/x <= 1 - 1e-30", "x > 0", ""),
        ("exp(-n) >= exp(-n + 1e-3)", "n > 1e6", ""),
        ("exp(-(x - 700)**2) <= 1/2", "", ""),
        ("x**x >= 0.69221", "x > 0", ""),
        ("x < 10**999999", "", ""),
        ("(x - 1234.5678)**2 + (y + 0.0003)**2 >= 1e-14", "", ""),
        ("sqrt(x) < 1e-3", "0.3 < x < 0.3 + 1e-25", ""),
        ("lambertw(-exp(-u - 1), -1) >= -1 - sqrt(2*u) - 0.9*u", "u > 0", ""),
        # on equations
        ("x <= 1", "x + y == 3; x - y == 1", ""),
        ("x + y <= 1.414", "x**2 + y**2 == 1", ""),
        ("x*y*z <= 1/27.01", "x + y + z == 1; x > 0; y > 0; z > 0", ""),
        ("not (a*a*a + 1 == x and b*b*b == x and c*c*c - 1 == x and 2 < x and x < 9)", "", ""),
        ("x < 2", "x + log(x) == 3", ""),
        ("x < 3", "x == 3*log(x)", ""),
        ("x > 0", "exp(x) == x + 2", ""),
        ("x > -1", "x*exp(x) == -1/4", ""),
        ("m < n", "7*m + 11*n == 1000; m > 0; n > 0", "m n"),
        # on a branch that solving for the variable can lose
        ("x >= 0", "x**2 >= 4", ""),
        ("x > 0", "x*y > 0", ""),
        ("x < 5", "x < 0 or x > 1e6", ""),
        ("implies(x > 0, log(x) <= x - 1.01)", "", ""),
        ("floor(x) + floor(y) == floor(x + y)", "", ""),
    ],
)
def test_hard_refutations(claim, assume, integers):
    assert search(claim, assume, integers).status == "refuted"


@pytest.mark.parametrize(
    ("claim", "assume", "expected"),
    [
        ("x*(1 - x) < 1/4", "", sympy.Rational(1, 2)),
        ("x*(1 - x)**2 < 4/27", "0 < x < 1", sympy.Rational(1, 3)),
        ("x*log(x) > -1/e", "x > 0", 1 / sympy.E),
        ("exp(x) - 2*x > 2 - 2*log(2)", "", sympy.log(2)),
        ("x + 2/x > 2*sqrt(2)", "x > 0", sympy.sqrt(2)),
        ("x <= 0.6", "x**2 + x == 1; x > 0", (sympy.sqrt(5) - 1) / 2),
        ("-log(1 - x) - x <= x**2/2", "0 < x < 1", sympy.Rational(1, 2)),
    ],
)
def test_the_witness_is_the_simple_one(claim, assume, expected):
    assert search(claim, assume).witness == {"x": expected}


@pytest.mark.parametrize(
    ("claim", "assume", "integers"),
    [
        ("1/(n - 1000003) < 0", "n >= 1", "n"),
        ("1/(x**2 - 2) > 1", "", ""),
        ("1/(exp(x) - 3)**2 < 0", "", ""),
        ("log(abs(x - pi)) < 0", "", ""),
        ("sqrt((x - 7.3)**2 - 1e-12) < 0", "", ""),
        ("p*(1 - p)*exp(s)/(1 - p + p*exp(s))**2 <= 1/5", "p <= 1", ""),
        ("x**y < 0", "x >= 0", ""),
        ("log(x, b) <= 1", "x > 0; b > 0", ""),
    ],
)
def test_undefined_wins_over_refuted(claim, assume, integers):
    assert search(claim, assume, integers, quick=True).status == "undefined"


@pytest.mark.parametrize(
    ("claim", "assume", "integers"),
    [
        ("exp(x) - 1 > x", "x > 0", ""),
        ("exp(-x) > 0", "", ""),
        ("(1 + 1/n)**n < e", "n >= 1", "n"),
        ("n**2 >= n", "", "n"),
        ("log(a*b) == log(a) + log(b)", "a > 0; b > 0", ""),
        ("1/x < 0", "x > 1; x < 1/2", ""),
    ],
)
def test_rounding_errors_refute_nothing(claim, assume, integers):
    assert search(claim, assume, integers) is None


@pytest.mark.parametrize(
    ("assume", "kind"),
    [
        ("0 < d < 1; n >= log(1/d)/t**2; t > 0; integer(n)", Point),
        ("integer(n/17); integer(n/13); n > 0", Point),
        ("x - log(x) <= 1 + 1e-9; x != 1", Point),
        ("x**3 + exp(x) == 3; y == 2*x; y > 1", Bracket),
        ("x*log(x) + y**y == 5 + x**3*y/1000; 1 < x < 2; y > 1", Bracket),
        ("exp(x) < x", type(None)),
        ("1/x + x**3 == 0", type(None)),
    ],
)
def test_examples(assume, kind):
    assert isinstance(find_example(problem("0 < 1", assume), Budget(300)), kind)


def test_a_spent_budget_gives_none_and_leaves_no_trace():
    before = flint.ctx.prec
    assert find_counterexample(problem("x < 0"), Budget(0)) is None
    assert find_example(problem("x < 0", "x > 0"), Budget(0)) is None
    assert flint.ctx.prec == before


def test_many_variables():
    names = [f"x{k}" for k in range(200)]
    assume = ";".join(f"0 <= {name} <= 1" for name in names)
    assert search(" + ".join(names) + " <= 150", assume).status == "refuted"


def test_each_run_gives_the_same_witness():
    script = (
        "from symbounds.syntax.inputs import make_problem; from symbounds.budget import Budget\n"
        "from symbounds.search.refute.points import find_counterexample\n"
        "assume = ['R >= 0', 'H >= 0', 'C >= 0', 'D >= 0', 'R <= H + C*sqrt(R) + D']\n"
        "problem = make_problem('R <= 1.999*H + C**2 + 2*D', assume, [], [], [])\n"
        "print(find_counterexample(problem, Budget(300)))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=ROOT,
            env=os.environ | {"PYTHONHASHSEED": seed},
            text=True,
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
    assert outputs.pop().startswith("refuted")
