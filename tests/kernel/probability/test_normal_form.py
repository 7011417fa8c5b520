"""The normal form keeps a term's value, wherever the side conditions that it asked for hold."""

import pytest

from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.probability.support import support
from symbounds.kernel.terms import all_of, fact, node

TEMPLATES = [
    "($x)*($x) - ($x)**2/($r) + abs(($x)*($r))**3",
    "($x)/($x) + 1/(1/($x + $r)) + sqrt(abs($x))**2 + exp($x + 1)/exp($r)",
    "max($x, $x, 0) + If($f, $x, $x)*Indicator($f)",
    "Sum($e, (i, $m, $n))",
    "Sum(($e)*($x) + If(i == $k, $x, $e), (i, $m, n + 1))",
    "Sum(($e)*Sum(W[j] + j*($e), (j, $m, $n)), (i, $m, $n))",
    "Product(($e)*exp(a[i]), (i, $m, $n)) + Product($x, (i, 1, $n))",
    "Sup($e, (i, 1, n + 1)) - Inf($e, (i, 1, 2)) + Norm($e, (i, 1, n))**2",
    "Seq($e, (i, 1, $n))[$k] + Lambda($e, i)[n] + h(If($f, $x, $r))",
    "If(t == 1, t*X, X) + If(n == 2, Z[2], Z[n]) + If(2*n == t, $x, $x)",
    "Sum(If(i == n, Z[n], Z[i]) + If(i + 1 == n, $e, Z[i]), (i, 1, 3*n))",
    "E[$x | Seq(If(j == n, Z[n], Z[j]), (j, $k, 2))]",
    "E[($x)*($x)] + Var[$x] + P[$f]",
    "E[($x)*($x) | $G] + Var[$x | $G]",
    "E[($x)*E[$x | $G] | $G]",
    "E[($x)*Sum($e, (i, 1, $n)) | $G]",
    "E[Sum($e, (i, 1, n))**2]",
    "Let(E[x*($x) + h(x + $b)], (x, $x))",
    "Let(x*E[h(x*y)*($x)] + y, (y, $x), (x, $b))",
    "Let(E[Z[x]*($x) | $G], (x, N))",
    "Sum(If(i <= 1, E[Z[i]*X], E[Z[i]*Y]/a[i]*a[i]), (i, 1, n))",
    "$f",
    "implies($f, ForAll($e > $r, (i, 1, $n)))",
    "Exists($e == $x, (i, $m, $n)) or independent($x, $x + 0)",
]


def agree(first, second):
    if first.is_formula:
        return all_of([node("implies", first, second), node("implies", second, first)])
    return node("eq", first, second)


@pytest.mark.parametrize("template", TEMPLATES)
def test_the_value_is_kept(samples, template):
    confirmed = changed = 0
    for _ in range(25):
        term, model = samples.term(template), samples.evaluator()
        normal = Normaliser(lambda formula, model=model: bool(model.holds(formula))).normal(term)
        truth = model.holds(agree(term, normal))
        assert truth is not False, f"{term} became {normal} in {model.names}"
        confirmed += bool(truth)
        changed += normal is not term
    assert confirmed >= 15
    assert changed >= 10


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("E[X*Y]", "independent"),
        ("E[X | Y]", "independent"),
        ("E[X*Y | U]", "measurable"),
        ("E[E[X | Y] | U]", "measurable"),
        ("X/X", "!="),
        ("If(t > 0, X, Y)", ">"),
        ("Sum(X, (i, 1, n/2 + 1))", "integer"),
        ("Sum(X, (i, 1, n - 2))", ">="),
        ("Sum(2 + Z[i]**2, (i, 3, n + 1))", "<="),
        ("Sum(2 + Z[i]**2, (i, 0, n - 2))", "<="),
        ("Sum(If(i == 3, 5, 0), (i, 1, n))", "and"),
        ("Seq(1, (i, 1, n))[N]", "<= n"),
    ],
)
def test_a_side_condition_that_is_wrongly_granted_changes_the_value(samples, text, condition):
    term = samples.term(text)

    def changes(model):
        granted = []

        def oracle(formula):
            if not model.holds(formula) and condition in str(formula):
                granted.append(formula)
            return formula in granted or (formula.op != "forall" and bool(model.holds(formula)))

        normaliser = Normaliser(oracle)
        wrong = model.holds(agree(term, normaliser.normal(term))) is False
        # Whatever led to a wrong form is on record, and so becomes a subgoal.
        assert not wrong or any(normaliser.asked[formula][0] for formula in granted)
        return wrong

    assert any(changes(samples.evaluator()) for _ in range(200))


@pytest.mark.parametrize("template", ["$x", "Sum($e, (i, $m, $n))", "Sup($e, (i, 1, 2)) + $x"])
def test_a_term_is_a_function_of_its_support(samples, template):
    truths = []
    for _ in range(40):
        term = samples.term(template)
        truths.append(samples.evaluator().holds(fact("measurable", term, support(term))))
        assert truths[-1] is not False, f"{term} is not a function of {support(term)}"
    assert truths.count(True) >= 25


def test_an_empty_range_is_worked_out(samples):
    term = samples.term("Sum(Z[i], (i, 1, 0)) + Product(Z[i], (i, 3, 1))")
    assert str(Normaliser(lambda _: False).normal(term)) == "1"
