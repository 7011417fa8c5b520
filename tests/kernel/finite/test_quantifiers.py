"""What is decided at a symbol agrees with the values that the symbol stood for."""

from fractions import Fraction

import pytest

from symbounds.kernel.binding import body_at
from symbounds.kernel.terms import fact, implies, node, num, var

INDEX = var("i")
INTEGERS = [*range(-3, 8), -40, 41]
VALUES = [*INTEGERS, Fraction(1, 2), Fraction(-1, 3), Fraction(3, 2)]


@pytest.mark.parametrize(
    "template",
    [
        "$e <= $r + 1",
        "implies(i >= $k, E[$e] == E[$e])",
        "Var[$e] <= 1/4 or i == $k",
        "measurable($e, $G)",
        "independent($e, $e)",
        "same_law($e, Z[2])",
        "h(i) + h($e) >= -1",
        "P[h(i)*($x) > 0] <= 1/2",
        "Sum(a[j]*($x), (j, 1, i)) >= 0",
        "E[$e | Seq(Z[j], (j, 1, i))] == E[$e | Z[i]] or i < 1",
        "measurable($e, Seq(Z[j], (j, 1, i + 1))) or i < 1",
    ],
)
@pytest.mark.parametrize("integers", [True, False])
def test_a_universal_statement_agrees_with_its_instances(samples, template, integers):
    truths = set()
    for _ in range(20):
        body, model = samples.term(template), samples.evaluator()
        body = implies(fact("integer", INDEX), body) if integers else body
        universal = node("forall", body, INDEX)
        truth = model.holds(universal)
        truths.add(truth)
        if truth is not None:
            instances = {model.holds(body_at(universal, num(v))) for v in VALUES}
            assert False not in instances if truth else instances != {True}, str(universal)
    assert truths - {None}
