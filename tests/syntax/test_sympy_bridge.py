import pytest
import sympy

from symbounds import InputError, parse
from symbounds.kernel.terms import node
from symbounds.syntax.sympy_bridge import from_sympy

x, y, n, i = sympy.symbols("x y n i")


def test_symbols_are_plain_and_never_sympy_constants():
    names = ["beta", "gamma", "lambda", "N", "S", "E", "I"]
    assert parse(" + ".join(names)).to_sympy() == sum(map(sympy.Symbol, names))
    assert parse("e**x*pi/0.1").to_sympy() == 10 * sympy.pi * sympy.exp(x)


@pytest.mark.parametrize("text", ["1 <= 2", "x == x", "x != x", "2 < 1"])
def test_relations_stay_unevaluated(text):
    assert parse(text).to_sympy().is_Relational


def test_sympy_is_not_left_to_round():
    assert parse("ceil(exp(exp(-400)))").to_sympy() != 1


@pytest.mark.parametrize(
    "text",
    [
        "Sum(a[i, 2]**2, (i, 1, n))", "Product(a[i], (i, 1, n))", "Sup(a[i], (i, 1, n))",
        "E[X | G] <= Var[X]", "P[X > 1]", "independent(X, Y)", "ForAll(a[i] > 0, (i, 1, n))",
        "Exists(z > 0, z)", "lambertw(x, -1)", "If(x > 0, x, y)", "Indicator(x > 0)",
        "max(x, y)", "Lambda(x**2, x)", "g(x, y)", "1 - x", "x/(2*n)", "1/sqrt(x)", "-(x/2)",
        "integer(n) and n > 0", "implies(x > 0, y > 0)", "P[X > 1 or Y > 1]",
    ],
)  # fmt: skip
def test_round_trip(text):
    term = parse(text, functions=["g"])
    back, assumptions = from_sympy(term.to_sympy())
    assert back is term or (term.op in ("and", "prob") and back.to_sympy() == term.to_sympy())
    assert assumptions == ()


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ({"positive": True, "integer": True}, ["integer(t)", "t > 0"]),
        ({"nonnegative": True}, ["t >= 0"]),
        ({"nonzero": True}, ["t != 0"]),
        ({"negative": False}, ["t >= 0"]),
        ({"odd": True}, ["integer(t)", "integer((t - 1)/2)", "t != 0"]),
        ({"real": True}, []),
    ],
)
def test_assumptions_on_symbols(declared, expected):
    assert list(map(str, from_sympy(sympy.Symbol("t", **declared) + 1)[1])) == expected


def test_assumptions_on_a_sequence_hold_for_each_entry():
    a, k = sympy.IndexedBase("a", positive=True), sympy.Symbol("k", integer=True)
    assert list(map(str, from_sympy(sympy.Sum(a[k], (k, 1, n)))[1])) == [
        "ForAll(implies(integer(i), a[i] > 0), i)"
    ]


def test_a_supremum_over_all_values():
    term = node("sup", parse("x*z"), parse("z"))
    assert from_sympy(term.to_sympy())[0] is term


def test_an_index_keeps_its_range():
    assumptions = from_sympy(sympy.Idx("j", (1, sympy.Symbol("m", integer=True))) + x)[1]
    assert list(map(str, assumptions)) == ["integer(j)", "integer(m)", "j >= 1", "j <= m"]


def test_floats_mean_their_shortest_decimal():
    assert from_sympy(0.1 * x)[0] is parse("0.1*x")
    assert from_sympy(sympy.Float(-1e-300))[0] is parse("-1e-300")
    assert from_sympy(sympy.Float(0.1 + 0.2))[0] is parse("0.30000000000000004")
    assert from_sympy(sympy.Float("0.1", 50))[0] is parse("0.1")
    assert from_sympy(sympy.Float(100.0))[0] is parse("100")


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        (sympy.Le(1, 2), "already evaluated"),
        (x == y, "already evaluated"),
        (sympy.sec(x), "sec is not supported"),
        (sympy.I * x, "not a real number"),
        (sympy.Product(1 / i**2, (i, 1, sympy.oo)), "not a real number"),
        (sympy.LambertW(x, 2), "real branches"),
        (sympy.Piecewise((1, x > 0)), "last case"),
        (x + sympy.Symbol("x", positive=True), "both named x"),
        (sympy.Symbol("p", prime=True), "prime"),
        (sympy.And(x, y > 0), "expected a relation"),
        ("x + 1", "not str"),
    ],
)
def test_refusals(expression, cause):
    with pytest.raises(InputError, match=cause):
        from_sympy(expression)
