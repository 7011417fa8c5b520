"""What limits and subscripts mean: where an assumption is silent, and what is an integer."""

import pytest
import sympy

import symbounds as sb
from symbounds.syntax.inputs import make_problem, read_problem


@pytest.mark.parametrize(
    ("claim", "assumption"),
    [
        ("a[1] >= 0", "a[ceil(10/i)] >= 0"),
        ("a[1] >= 0", "a[floor(log(i))] >= 0"),
        ("a[1] >= 0", "a[floor(sqrt(i))] >= 0"),
        ("a[1] >= 0", "a[floor(i/j)] >= 0"),
        ("a[1] >= 0", "b[ceil(10/i), j] >= 1/j"),
        ("a[0] <= 1", "a[i] <= 1/(i*b[i])"),
        ("a[1] <= 1", "a[i] <= Sum(1/(j - 3), (j, 1, i))"),
        ("a[1] <= 1", "a[i] <= Sup(b[j], (j, 2, i))"),
        ("a[1] <= 1", "w[i, j] <= 1/(x[i] - x[j])"),
        ("a[1] <= 1", "a[i] <= 1/(x[i] - x[1])"),
        ("a[1] <= x", "a[i + x] <= 1"),
    ],
)
def test_an_index_where_it_is_undefined_does_not_make_an_assumption_false(claim, assumption):
    """Each condition for being defined stands as a guard, so none is asserted."""
    [stated] = make_problem(claim, assumption).assumptions
    while stated.op == "forall":
        stated = stated.args[0].args[1]
    assert stated.op == "implies"


@pytest.mark.parametrize(
    ("claim", "assumption", "status"),
    [
        ("a[1] + 1 > a[1]", "a[ceil(10/i)] >= 0", "proved"),
        ("a[1] + 1 > a[1]", "a[floor(log(i))] >= 0", "proved"),
        ("a[2] <= 1/2", "a[i] <= 1/i", "proved"),
        ("a[0] <= 1", "a[i] <= 1/i", "refuted"),
        ("a[1] >= 0", "a[i] >= log(i)", "proved"),
        ("b[1] > 0", "log(b[i]) >= 0", "proved"),
        ("a[1] >= 0", ["a[i] <= 1/i", "a[3] > 1"], "vacuous"),
    ],
)
def test_verdicts_under_a_free_index(claim, assumption, status):
    assert sb.check(claim, assumption, timeout=60).status == status


@pytest.mark.parametrize(
    "assumption", ["1/(x[i + 1] - x[i]) >= 1", "a[i] <= Sum(1/j, (j, 1, i))", "a[i + n] <= 1"]
)
def test_no_needless_guard(assumption):
    stated = make_problem("Sum(a[i], (i, 1, n)) <= 1", assumption).assumptions[0]
    assert str(stated.args[0].args[1]) == assumption


@pytest.mark.parametrize(
    ("term", "declared", "whole"),
    [
        ("a[n - 1] + a[2 - m]", "", ["n", "m"]),
        ("Sum(a[i], (i, m + n, m + 1))", "", ["m", "n"]),
        ("Sum(a[i + k], (i, 1, n))", "", ["n", "k"]),
        ("Sum(a[i*k], (i, 1, 3))", "", ["k"]),
        ("Sum(a[i*k], (i, 2, 2))", "", []),
        ("a[2*n + k]", "n", ["k"]),
        ("a[2*n]", "n", []),
        ("a[2*n] + a[n]", "", ["n"]),
        ("Sum(1, (i, 1, 2*t + 1))", "", ["2*t"]),
        ("a[i + j]", "", ["i + j"]),
        ("a[t**2]", "", ["t**2"]),
        ("a[2**t]", "", ["2**t"]),
        ("a[min(t, 5)]", "", ["min(t, 5)"]),
        ("a[n/2] + a[n*p] + a[floor(t)] + a[x + 1/2]", "", []),
        ("Let(a[x + k], (x, 1/2))", "", []),
    ],
)
def test_only_what_follows_is_an_integer(term, declared, whole):
    implied = read_problem(f"{term} >= 0", (), declared, (), ())[1]
    assert [str(fact.args[0]) for fact in implied] == whole


@pytest.mark.parametrize(
    ("claim", "assume", "status"),
    [
        ("Sum(1, (i, 1, 2*t)) != 1", [], "refuted"),
        ("Sum(1, (i, 1, 2*t)) != 1", ["integer(t)"], "proved"),
        ("Sum(1, (i, 1, 2*t)) == 2*t", ["t >= 0"], "proved"),
        ("Sum(1, (i, 1, p + q)) + p != 3/2", ["p + q == 1"], "refuted"),
        ("Sum(1, (i, m + 1, m + n)) == n", ["n >= 0"], "proved"),
        ("a[i + j] >= 0", ["a[k] >= 0"], "proved"),
    ],
)
def test_verdicts_on_limits(claim, assume, status):
    assert sb.check(claim, assume, timeout=60).status == status


def test_what_is_taken_as_an_integer_is_shown():
    total = "Sum(1, (i, 1, 2*t))"
    assert "takes 2*t as an integer" in sb.check(f"{total} >= 0", timeout=60).reason
    assert "integer" not in sb.check(f"{total} >= 0", integers="t", timeout=60).reason
    for proof in (sb.Chain(total).ge("0"), sb.Result("r", f"{total} >= 0")):
        if isinstance(proof, sb.Result):
            proof.conclude()
        assert "$2t$ is an integer" in sb.latex(proof)
        assert "takes 2*t as an integer" in str(proof)


def test_a_chain_guesses_no_integer():
    assert sb.Chain("Sum(1, (i, 1, 2*t))", assume="0 < t <= 1").ge("2").status == "refuted"


_I, _X = sympy.symbols("i x")


@pytest.mark.parametrize(
    "claim",
    [
        "Product(a[t], (t, -inf, 0)) == 1",
        "Sup(a[t], (t, 1, +Inf)) >= 0",
        "x < oo",
        sympy.Le(sympy.Product(1 / _I**2, (_I, 1, sympy.oo)), 2, evaluate=False),
        sympy.Sum(1 / _I**2, (_I, 1, sympy.Symbol("inf"))) <= 2,
        sympy.Le(_X, sympy.oo, evaluate=False),
        sympy.Eq(_X, sympy.zoo, evaluate=False),
    ],
    ids=str,
)
def test_infinity_is_refused_as_a_number(claim):
    with pytest.raises(sb.InputError, match="infinity is not a real number"):
        sb.check(claim)


@pytest.mark.parametrize("end", ["oo", "∞", "inf", "infty", "Infinity"])
def test_infinity_ends_a_series(end):
    assert sb.parse(f"Sum(2**(-t), (t, 1, {end}))").op == "series"


@pytest.mark.parametrize("value", ["oo", "-inf", "Infinity", sympy.oo, sympy.nan, float("inf")])
def test_infinity_is_no_value(value):
    with pytest.raises(
        sb.InputError, match=r"the value of n in at: .*(infinity|not a real number)"
    ):
        sb.minimize("x**2 + 1/n", "x", at={"n": value})


def test_inf_is_a_name_outside_limits():
    assert sb.check("inf <= sup", "inf + 1 <= sup", timeout=60).status == "proved"
