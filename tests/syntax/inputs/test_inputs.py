from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy
import pytest
import sympy

import symbounds as sb
from symbounds.kernel.terms import literal
from symbounds.syntax.inputs import make_problem, to_seconds, to_term

SUM = "Sum(a[i], (i, 1, n)) <= n"


def assumptions(*args, **kwargs):
    return [str(term) for term in make_problem(*args, **kwargs).assumptions]


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (3, 3),
        (-3, -3),
        (0.1, Fraction(1, 10)),
        (-1e-300, Fraction(-1, 10**300)),
        (Fraction(-2, 3), Fraction(-2, 3)),
        (Decimal("1.5E+3"), 1500),
        (numpy.float64(0.1), Fraction(1, 10)),
        (numpy.float32(0.1), Fraction(1, 10)),
        (numpy.int64(7), 7),
        (mpmath.mpf("0.25"), Fraction(1, 4)),
        (sympy.Rational(1, 3), Fraction(1, 3)),
    ],
)
def test_numbers_are_exact(value, exact):
    assert literal(to_term(value)) == exact


@pytest.mark.parametrize(
    "value", [float("nan"), float("inf"), Decimal("NaN"), True, numpy.True_, None, 1j, b"x", [1]]
)
def test_what_is_not_a_real_number_is_refused(value):
    with pytest.raises(sb.InputError):
        to_term(value)


def test_one_value_stands_for_a_list():
    assert assumptions("n + mu > 0", "n > 0", "n, μ") == ["n > 0", "integer(n)", "integer(mu)"]


def test_sympy_symbols_bring_their_assumptions():
    x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True)
    assert set(assumptions(sympy.log(x) <= x + n, n >= 0)) == {"n >= 0", "x > 0", "integer(n)"}
    assert assumptions("m >= 0", integers=sympy.Symbol("m")) == ["integer(m)"]


def test_a_name_may_be_random_and_an_integer():
    [whole] = make_problem("E[N] >= 0", integers="N", random="N").assumptions
    assert str(whole) == "integer(N)" and whole.is_random
    assert "ForAll(implies(integer(i), integer(a[i])), i)" in assumptions(SUM, integers="a")


@pytest.mark.parametrize(
    ("claim", "assume", "integers", "first"),
    [
        (SUM, ["a[i] <= 1"], [], "ForAll(implies(integer(i), a[i] <= 1), i)"),
        (SUM, ["a[i] <= 1"], ["i"], "ForAll(implies(integer(i), a[i] <= 1), i)"),
        (SUM, ["a[i] <= 1", "integer(i)"], [], "ForAll(implies(integer(i), a[i] <= 1), i)"),
        (SUM, ["a[k] <= 1/k"], [], "ForAll(implies(integer(k) and k >= 1, a[k] <= 1/k), k)"),
        (
            SUM,
            ["a[k] <= k", "b[k] <= k"],
            [],
            "ForAll(implies(integer(k) and k >= 1, a[k] <= k), k)",
        ),
        ("a[0] <= 1", ["a[k] <= k"], [], "ForAll(implies(integer(k) and k >= 0, a[k] <= k), k)"),
        ("a[k] <= 1", ["a[k] <= 0"], [], "ForAll(implies(integer(k), a[k] <= 0), k)"),
        (SUM, ["a[b[j]] <= 1"], [], "ForAll(implies(integer(j), a[b[j]] <= 1), j)"),
        # Parameters stay as they are.
        (SUM, ["a[n] <= 1"], [], "a[n] <= 1"),
        (SUM, ["a[k] <= 1", "k >= 2"], [], "a[k] <= 1"),
        (SUM, ["a[k] <= 1 and k >= 2"], [], "a[k] <= 1 and k >= 2"),
        ("a[k] <= 1", ["a[k] <= 0"], ["k"], "a[k] <= 0"),
        (SUM, ["Sum(a[j], (j, 1, 2)) <= 1"], [], "Sum(a[j], (j, 1, 2)) <= 1"),
    ],
)
def test_free_indices(claim, assume, integers, first):
    assert assumptions(claim, assume, integers)[0] == first


def test_two_free_indices():
    assert assumptions("w[1, 2] >= 0", "w[i, j] >= 0") == [
        "ForAll(implies(integer(i), ForAll(implies(integer(j), w[i, j] >= 0), j)), i)"
    ]


@pytest.mark.parametrize(
    ("claim", "assumption", "guard"),
    [
        ("a[0] <= 1", "a[i] <= 1/i", "i != 0"),
        (SUM, "a[i] <= 1/(n - i)", "n - i != 0"),
        (SUM, "a[i] <= 1/log(i)", "log(i) != 0"),
        (SUM, "a[i/2] <= 1", "integer(i/2)"),
    ],
)
def test_an_assumption_is_silent_at_an_index_where_it_has_no_meaning(claim, assumption, guard):
    assert f"implies({guard}, {assumption})" in assumptions(claim, assumption)[0]


def test_a_positive_sympy_index_restricts_the_assumption():
    a, i = sympy.IndexedBase("a"), sympy.Symbol("i", integer=True, positive=True)
    assert assumptions("a[0] <= 1", a[i] <= 1) == [
        "ForAll(implies(integer(i) and i > 0, a[i] <= 1), i)"
    ]


def test_names_that_count_are_integers():
    assert assumptions("Sum(a[i + k], (i, m, 2*n)) >= x") == [
        f"integer({v})" for v in ("m", "k", "2*n")
    ]
    assert assumptions("Sum(a[floor(x)], (i, 1, ceil(1/eps))) >= 0") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"claim": "x + 1"}, "the claim is not a relation"),
        ({"claim": "x > 0", "assume": ["x > 1", "x"]}, "assumption 2 is not a relation"),
        ({"claim": "x > 0", "assume": "x >"}, "assumption 1: column 4"),
        ({"claim": "x > 0", "assume": {"x": 1}}, "must be a list"),
        ({"claim": sympy.Symbol("x") == 1}, "use Eq"),
        ({"claim": "a[1] <= a"}, r"a is a sequence in a\[1\] but a number"),
        ({"claim": "w[1] <= w[1, 2]"}, r"w\[1\] is a sequence"),
        ({"claim": SUM, "assume": "a > 0"}, "give it a subscript"),
        ({"claim": "f(x) <= f", "functions": "f"}, "f is a function"),
        ({"claim": "E[X] >= 0", "assume": "independent(X)", "random": "X"}, r"independent\(X, Y\)"),
        (
            {"claim": "E[X[1]] >= 0", "assume": "independent(X[i])", "random": "X"},
            "the entries of X",
        ),
        ({"claim": "E[X[1]] > 0", "assume": "independent(X[i], X[j])", "random": "X"}, "equal ind"),
        ({"claim": "E[X**2] >= E[X]**2"}, "declared random"),
        ({"claim": "E[X*Y] == E[X]*E[Y]", "random": "X"}, r"nothing in E\[Y\]"),
        ({"claim": "P[X > t] <= 1", "random": "x"}, "declared random"),
        ({"claim": SUM, "assume": "+".join(f"a[i{k}]" for k in range(21)) + "> 0"}, "at most 20"),
        ({"claim": "x > 0", "integers": "2n"}, "not a name"),
        ({"claim": "x > 0", "integers": [3]}, "takes names"),
        ({"claim": "x > 0", "random": "X[i]"}, "give X alone"),
        ({"claim": "x > 0", "random": "e"}, "constant"),
        ({"claim": "x > 0", "functions": "log"}, "built-in"),
    ],
)
def test_refusals_name_their_cause(arguments, cause):
    with pytest.raises(sb.InputError, match=cause):
        make_problem(**arguments)


def test_ambiguity_keeps_its_readings():
    with pytest.raises(sb.AmbiguousInput, match="the claim") as caught:
        make_problem("1/2n <= 1")
    assert len(caught.value.readings) == 2


def test_a_bound_name_may_be_a_sequence_elsewhere():
    assert make_problem("Sum(a, (a, 1, 3)) <= a[1]").assumptions == ()


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "5", None, True, 10**400])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(sb.InputError, match="timeout"):
        to_seconds(timeout)
