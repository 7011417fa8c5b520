"""Expansions and quadrature on random terms, against mpmath."""

import os
from contextlib import suppress
from random import Random

import mpmath
import pytest
import sympy

from symbounds.kernel.analysis.expansions import Expander
from symbounds.kernel.analysis.quadrature import enclosure
from symbounds.kernel.certified import exact
from symbounds.kernel.core import Refusal
from symbounds.kernel.terms import var
from symbounds.syntax.text.reader import parse

ROUNDS = int(os.environ.get("SYMBOUNDS_FUZZ_ROUNDS", "1"))
LEAVES = ["y", "y", "1/y", "1/y", "2", "1/3", "1 + 1/y", "1 - 2/y", "log(y)", "y + 1", "y/(y + 3)"]
FORMS = [
    *("{} + {}", "{} - {}", "{} - {}", "{}*{}", "{}*{}", "{}/{}", "{}/{}", "{}**2", "{}**(3/2)"),
    *("sqrt({})", "log({})", "log(1 + {})", "exp(-{})", "abs({})", "min({}, {})", "max({}, {})"),
    *("(1 + 1/y)**{}", "erf({})", "atan({})", "tanh({})", "sin(1/y*{})", "Gamma(1 + {})"),
]


def drawn(draw, depth, forms=FORMS):
    if not depth:
        return f"({draw.choice(LEAVES)})"
    form = draw.choice(forms)
    return f"({form.format(*(drawn(draw, draw.randrange(depth), forms) for _ in range(2)))})"


def function(term):
    return sympy.lambdify(sympy.Symbol("y"), term.to_sympy(), "mpmath")


def size(scale, y):
    def base(b):
        if not isinstance(b, int):
            return size(b, y)
        return mpmath.log(base(b - 1) if b > 1 else y)

    return mpmath.exp(sum(function(k)(y) * base(b) for b, k in scale))


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_an_expansion_is_within_its_errors(seed):
    draw, judged = Random(seed), 0
    for _ in range(30):
        term = parse(drawn(draw, 3))
        expander = Expander(var("y"), draw.randint(1, 3), lambda f: bool(exact.truth(f)), False)
        with suppress(Refusal), mpmath.workdps(300):
            found = expander.of(term)
            y = mpmath.mpf(10) ** (30 if "Gamma(" not in str(term) else 4)
            if any(
                not isinstance(b, int) and size(b, y) > 1e70 for s in found.scales for b, _ in s
            ):
                continue  # too far out for mpmath
            parts = [function(c)(y) * size(scale, y) for scale, c in found.terms.items()]
            rounding = (1 + sum(map(abs, parts))) * mpmath.mpf(10) ** -200
            allowed = 1000 * sum(size(error, y) for error in found.errors) + rounding
            assert abs(function(term)(y) - sum(parts)) <= allowed, term
            judged += 1
    assert judged > 12


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_quadrature_holds_the_value(seed):
    draw, judged = Random(seed), 0
    smooth = ["{} + {}", "{}*{}", "{}/(1 + {}**2)", "sqrt(1 + {}**2)", "atan({})", "exp(-{}**2)"]
    for _ in range(3):
        body = f"{drawn(draw, 2, smooth)}*{draw.choice(['exp(-y)', '2**(-y)', 'y**(-7)'])}"
        for total, judge, span in [
            (f"Integral({body}, (y, 2, oo))", mpmath.quad, [2, 5, 20, 100, mpmath.inf]),
            (f"Integral({body}, (y, 4, 3))", mpmath.quad, [4, 3]),
            (f"Sum({body}, (y, 2, oo))", lambda f, span: sum(map(f, span)), mpmath.arange(2, 1500)),
        ]:
            with suppress(Refusal):
                ball, value = enclosure(parse(total), 24), judge(function(parse(body)), span)
                assert abs(float(ball.mid()) - value) <= float(ball.rad()) + 1e-8, total
                judged += 1
    assert judged > 5
