"""Junk in any argument of the numbers or the models gives an InputError that names it."""

import inspect
import re
from functools import cache

import numpy
import pytest
import sympy

import symbounds as sb

JUNK = [object(), float("nan"), 1j, "?", b"x", True, len, sb.Result, [object()], [[None]]]
JUNK += [
    {1: object()},
    {"x": object()},
    numpy.zeros((2, 2, 2)) + 1j,
    sympy.oo,
    sympy.Matrix([[1j]]),
]
ODD = [None, "", 0, -1, 10**5000, [], {}, (), "x <= 1", "x y", "E[x]", (1, 2), numpy.array(1.0)]
NAMED_AS = {"assume": "assum", "n": r"\bn\b", "k": r"\bk\b", "at": r"\bat\b", "X": r"\bX\b"}
COIN = {0: "1/2", 1: "1/2"}
CHAIN = [["1/2", "1/2"], ["1/4", "3/4"]]


@cache
def least():
    return sb.minimize("x**2 + 1", "x", timeout=100)


CALLS = {
    "evaluate": (lambda: sb.evaluate, {"bound": "x", "at": {"x": 1}}),
    "curve": (lambda: sb.curve, {"bound": "x", "variable": "x", "values": [1]}),
    "sample_size": (lambda: sb.sample_size, {"condition": "1/n", "target": 1}),
    "solve_for": (lambda: sb.solve_for, {"condition": "1/x", "variable": "x", "target": 1}),
    "minimize": (lambda: sb.minimize, {"objective": "x**2", "variable": "x"}),
    "best_constant": (lambda: sb.best_constant, {"claim": "1 <= C", "constant": "C"}),
    "best_blocks": (lambda: sb.best_blocks, {"bound": "1/mu + beta_a", "n": 4, "mixing": "1/a"}),
    "loss": (lambda: least().loss, {"choice": 1}),
    "check_loss": (lambda: least().check_loss, {"choice": 1, "factor": 3}),
    "Model": (lambda: lambda outcomes=None, X=1: sb.Model(outcomes, X=X), {}),
    "Model.value": (lambda: sb.Model(x=1).value, {"formula": "x"}),
    "variable": (lambda: sb.variable, {"law": COIN}),
    "iid": (lambda: sb.iid, {"law": COIN}),
    "repeated": (lambda: sb.repeated, {"law": COIN}),
    "markov": (lambda: sb.markov, {"matrix": CHAIN}),
    "beta": (lambda: sb.markov(CHAIN).beta, {"k": 1}),
}


@pytest.mark.parametrize("call", CALLS)
def test_junk_is_refused_by_name(call):
    make, good = CALLS[call]
    function, faults = make(), []
    function(**good)
    for name in inspect.signature(function).parameters:
        for k, value in enumerate(JUNK + ODD):
            try:
                function(**good | {name: value})
                if k < len(JUNK):
                    faults.append((name, k, "accepted"))
            except sb.InputError as error:
                if k < len(JUNK) and not re.search(NAMED_AS.get(name, name), str(error)):
                    faults.append((name, k, str(error)[:70]))
            except Exception as error:
                faults.append((name, k, repr(error)[:70]))
    assert not faults, "\n".join(map(str, faults))
