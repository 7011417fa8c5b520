"""Seeded random models and terms, for testing the rules and the finite evaluator."""

import random
import re
from fractions import Fraction

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.binding import mark_random
from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.kernel.finite.reals import Reals
from symbounds.kernel.terms import Term
from symbounds.search.prove.real import prove_real

RANDOM = ("X", "Y", "U", "Z", "W", "N", "B1", "B2", "B3", "B4", "I", "J", "s")
# Each $hole in a template is filled with one of these.
HOLES = {
    "b": "B1 ; B2 ; B3 ; B4 ; B1 ; B2 ; abs(B1 - B2) ; 1 - B1",
    "r": "0 ; 1 ; -1 ; 2 ; 1/2 ; t ; t ; a[2] ; E[X]",
    "n": "n ; n ; n ; 2 ; n + 1 ; 0 ; N ; 3/2",
    "m": "1 ; 1 ; 1 ; 0 ; 2 ; 1/2",
    "k": "1 ; 2 ; n ; 0 ; 3 ; N ; 3/2 ; 5",
    "x": "X ; Y ; U ; X ; Y ; Z[1] ; Z[2] ; W[1] ; $b ; $r ; ($x + $x) ; $x*$x ; ($x - $x) ; h($x)"
    " ; abs($x) ; Indicator($f) ; E[$x | $G] ; If($f, $x, $x) ; Z[N] ; Sum($e, (i, 1, $n))",
    "e": "Z[i] ; Z[i] ; W[i] ; a[i] ; i ; Z[i + 1] ; I[i] ; X ; $r ; $e*$e ; ($e - $e) ; abs($e)"
    " ; E[$e] ; E[$e | $G] ; If(i == $k, $x, $e) ; Indicator(i <= $k)",
    "f": "$x > $r ; $x <= $x ; $x == $r ; t > 0 ; n >= 2 ; ($f and $f) ; (not $f) ; ($f or $f)",
    "G": "X ; Y ; U ; (X, Y) ; Z[1] ; B1 ; (B1, B2) ; Seq(Z[j], (j, 1, 2))",
    "S": "Z ; W ; I ; J ; $V ; $V ; Lambda(Z[j + 1], j)",
    "V": "Seq(If(j == 1, $b, $b), (j, 1, 2))",
}
_SCALARS = ["B1", "B2", "B3", "2*B1 - 1", "2*B3 - 1", "B1 + B2", "abs(B1 - B2)", "-B2", "B3*B4"]


class _Total(Reals):
    """The rules take x/0 to be 0, where the evaluator leaves it open."""

    def function(self, op, args):
        if (op == "div" and args[1] == 0) or (op == "pow" and args[0] == 0 and args[1] in (-1, -2)):
            return 0
        return super().function(op, args)


def _model(rng):
    p = Fraction(1, rng.choice((2, 2, 2, 3)))
    bit = {0: 1 - p, 1: p}

    def sequence():
        entries = ", ".join(rng.choices(_SCALARS, k=2))
        listed = f"Seq(If(j == 1, {entries}), (j, 1, 2))"
        sticky = sb.markov([["3/4", "1/4"], ["1/2", "1/2"]], states=[0, 2])
        return rng.choice([listed, listed, listed, sb.iid(bit), sb.repeated(bit), sticky])

    return sb.Model(
        **{name: sb.variable(bit) for name in ("B1", "B2", "B3", "B4")},
        **{name: rng.choice(_SCALARS) for name in ("X", "Y", "U")},
        I=sb.iid(bit),
        J=sb.iid(bit),
        s=sb.iid({1: "1/2", -1: "1/2"}),
        Z=sequence(),
        W=sequence(),
        N=rng.choice(["1 + B1", "1 + B4", "2*B2"]),
        a=rng.choices(range(-1, 4), k=3),
        h={k: rng.randint(-2, 2) for k in range(-1, 3)},
        n=rng.choice((0, 1, 2, 2, 3, 3)),
        t=rng.choice((0, 1, -1, "1/2", 2)),
    )


class Samples:
    def __init__(self, models, seed):
        self.models, self.rng = models, random.Random(seed)

    def text(self, template, depth=0):
        def fill(hole):
            options = HOLES[hole[1]].split(" ; ")
            plain = [option for option in options if "$" not in option]
            return self.text(self.rng.choice(plain if plain and depth > 1 else options), depth + 1)

        return re.sub(r"\$(\w)", fill, template)

    def term(self, template):
        """Where(formula, x) is a lambda whose body is a formula, which the reader would refuse."""
        text = self.text(template)
        term = mark_random(sb.parse(text.replace("Where(", "ForAll("), functions=["h"]), RANDOM)
        return Term("lambda", term.args) if text.startswith("Where(") else term

    def terms(self, templates):
        return [self.term(part) for part in templates.split(" ; ")]

    def evaluator(self, **changed):
        """In one of the models. Theorems only help it with statements about all real numbers."""
        names = self.rng.choice(self.models)._values | changed
        return Evaluator(names, Budget(600), _proof, _Total())


_PROOFS = {}


def _proof(goal):
    if goal not in _PROOFS:
        _PROOFS[goal] = prove_real(goal, Budget(60), quick=True)
    return _PROOFS[goal]


@pytest.fixture(scope="session")
def models():
    rng = random.Random(0)
    return [_model(rng) for _ in range(60)]


@pytest.fixture
def samples(models, request):
    return Samples(models, request.node.name)
