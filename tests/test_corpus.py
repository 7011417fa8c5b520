"""The corpus, through the public check. tests/benchmarks/peers.py runs all of it."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
import sympy

import symbounds as sb

BENCHMARKS = Path(__file__).parent / "benchmarks"


def cases(name):
    lines = (BENCHMARKS / "corpus" / name).read_text(encoding="utf-8").splitlines()
    return [pytest.param(case, id=case["id"]) for case in map(json.loads, lines)]


def label(case):
    return {True: "proved", False: "refuted"}.get(case["truth"], case["truth"])


@pytest.mark.parametrize("case", cases("traps.jsonl"))
def test_every_trap(case):
    verdict = sb.check(case["claim"], case["assume"], case["integers"], timeout=60)
    assert verdict.status == label(case), verdict.reason
    if "witness" in case:
        assert set(verdict.witness) == set(case["witness"])
        assert all(isinstance(value, sympy.Expr) for value in verdict.witness.values())


@pytest.mark.parametrize("case", random.Random(0).sample(cases("claims.jsonl"), 20))
def test_a_sample_of_claims_is_decided(case):
    verdict = sb.check(case["claim"], case["assume"], case["integers"], timeout=60)
    assert verdict.status == label(case), verdict.reason


def test_the_benchmark_counts_right_and_wrong_answers(tmp_path):
    claims = [("sqrt(x*x) == abs(x)", True), ("x**3 >= x", False), ("1/x**2 > 0", True)]
    rows = [{"claim": c, "assume": [], "integers": [], "truth": truth} for c, truth in claims]
    (tmp_path / "few.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = [sys.executable, "-m", "tests.benchmarks.peers", "--file", tmp_path / "few.jsonl"]
    command += ["--tools", "symbounds", "z3", "--timeout", "60"]
    run = subprocess.run(command, cwd=BENCHMARKS.parents[1], capture_output=True, text=True)
    assert run.returncode == 1, run.stderr  # the last label is wrong: 1/x**2 has a pole
    assert "| symbounds | 1 | 1 | 1 |" in run.stdout
    assert "| z3 | 1 | 1 | 1 |" in run.stdout
