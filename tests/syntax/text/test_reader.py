import pickle
import random
from fractions import Fraction

import pytest

from symbounds import AmbiguousInput, InputError, parse
from symbounds.kernel.terms import Term, literal
from symbounds.syntax.text.limits import MAX_LENGTH, MAX_NESTING


@pytest.mark.parametrize(
    "text",
    [
        "B*sqrt(log(1/delta)/(2*n))",
        "x/x",
        "a - (b - t)",
        "a/(b/c)",
        "a/b/c",
        "a*(b*c)",
        "-x**2",
        "(-x)**2",
        "2**(-n)",
        "(a**b)**c",
        "a + (b + c)",
        "0 < delta < 1",
        "1e-300*0.10",
        "not (x > 0 or y > 0) and z == 1",
        "log(x, 2)",
        "lambertw(x, -1)",
        "a[i, j + 1]",
        "Sum(a[i]**2, (i, 1, n))",
        "E[X | G] <= Var[X]",
        "P[X > 1 and Y > 1]",
        "independent(X, Y)",
        "ForAll(z > 0, z)",
        "Let(E[x*Y], (x, X))",
        "If(x > 0, 1, Indicator(y > 0))",
        "E*N*S*I*lambda",
    ],
)
def test_a_formula_is_kept_as_written(text):
    assert str(parse(text)) == text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("x^2 = 1", "x**2 == 1"),
        ("2n", "2*n"),
        ("(1-p)(1+p)", "(1 - p)*(1 + p)"),
        ("ln(x)", "log(x)"),
        ("0 ≤ δ ≤ ε", "0 <= delta <= epsilon"),
        ("−x × y · z", "-x*y*z"),
        ("x² + x⁻¹", "x**2 + x**(-1)"),
        ("√x", "sqrt(x)"),
        ("2π", "2*pi"),
        ("λ₁ ≠ δ′", "lambda_1 != deltaprime"),
        ("1e−3", "1e-3"),
        ("\ufeffx\u00a0+\n1", "x + 1"),
        ("2**3**2", "2**(3**2)"),
        ("2**-x*y", "2**(-x)*y"),
        ("1_000", "1000"),
        ("2e", "2*e"),
        ("Max(x, Abs(y))", "max(x, abs(y))"),
    ],
)
def test_what_people_type(typed, meant):
    assert parse(typed) is parse(meant)


def test_numbers_are_exact():
    assert literal(parse("0.1")) == Fraction(1, 10)
    assert literal(parse("-1e-300")) == -Fraction(1, 10**300)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("1/2n", ["1/(2*n)", "1/2*n"]),
        ("e^2x", ["e**(2*x)", "e**2*x"]),
        ("√2x", ["sqrt(2*x)", "sqrt(2)*x"]),
    ],
)
def test_ambiguous_input_gives_its_readings(text, readings):
    with pytest.raises(AmbiguousInput) as caught:
        parse(text)
    assert list(map(parse, caught.value.readings)) == list(map(parse, readings))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "formula ends"),
        ("x +", "column 4"),
        ("(x", r"expected '\)'"),
        ("x y", "product with"),
        ("|x|", "abs"),
        (r"\frac{1}{2}", "LaTeX"),
        ("n!", "factorial"),
        ("f(x)", "not a known function"),
        ("log", "is a function"),
        ("exp(1, 2)", "at most 1"),
        ("(x < 1) + 1", "needs a number"),
        ("x and y", "needs a relation"),
        ("a // b", "floor"),
        ("lambertw(x, 1)", "branches"),
        ("Sum(x, i)", r"\(i, 1, n\)"),
        ("__import__('os')", "cannot read"),
        (3, "must be text"),
        ("10**10**10", "too large"),
        ("1e999999999", "digits"),
        ("9" * 5000, "digits"),
        ("x" * (MAX_LENGTH + 1), "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


@pytest.mark.parametrize(
    ("before", "after"),
    [("(", ")"), ("exp(", ")"), ("-", ""), ("", "/y"), ("y**", ""), ("1 + (", ")")],
)
def test_the_limit_on_nesting(before, after):
    deepest = parse(before * MAX_NESTING + "x" + after * MAX_NESTING + " > 0")
    assert pickle.loads(pickle.dumps(deepest)) is deepest
    assert parse(str(deepest)) is deepest
    for levels in (MAX_NESTING + 5, 10_000):
        with pytest.raises(InputError, match="nested"):
            parse(before * levels + "x" + after * levels)


def test_a_long_flat_formula_is_within_the_limits():
    assert len(parse("+".join(["x"] * (MAX_LENGTH // 2))).args) == MAX_LENGTH // 2


VOCABULARY = """
x y n e pi δ x' 0 1 2 0.5 1e3 1e- 1. . _ + - * / ** ^ ( ) ( ) [ ] , | < <= = != and or not ² ⁻¹ √
log( exp( max( lambertw( Sum( Sup( ForAll( Lambda( Let( If( Indicator( implies( integer( E[ P[
Var[ a[ g( (i,1,n) (x,1) ∞ \\ ₁ é \x00
"""
PIECES = VOCABULARY.split()
SEEDS = [
    "Sum ( a [ i ] ** 2 , ( i , 1 , n ) ) / n <= - log ( x , 2 ) * 2 ** - y",
    "P [ X > 1 or not Y < 0 | G ] == E [ Indicator ( X > 1 ) ] - ( a - b ) / ( c * d )",
    "ForAll ( implies ( 0 < z < 1 , g ( z , 1 ) >= Let ( x , ( x , 2 ) ) ) , z )",
    "Lambda ( x + 1 , x ) [ 2 ] + If ( x > 0 , 1e3 , - - x ) ² * √ ( 1 + x )",
]


def fuzzed(rng):
    if rng.random() < 0.4:
        return rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randint(1, 8)))
    parts = rng.choice(SEEDS).split()
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(parts))
        parts[at : at + rng.choice([0, 1, 1, 2])] = rng.choices(PIECES, k=rng.choice([0, 1, 1, 2]))
    return " ".join(parts)


def test_fuzz_gives_an_input_error_or_a_term_that_survives_writing():
    rng, read = random.Random(0), 0
    for _ in range(8000):
        text = fuzzed(rng)
        try:
            term = parse(text, functions=["g"])
        except InputError:
            continue
        read += 1
        assert isinstance(term, Term)
        assert parse(str(term), functions=["g"]) is term, text
    assert read > 200


def test_logarithms_with_their_base_in_the_name():
    assert parse("log2(x) + log10(x)") is parse("log(x, 2) + log(x, 10)")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("sec(x)", "not a known"), ("a > 0, b > 0", "join them"), ("log2(x, 3)", "at most 1")],
)
def test_an_error_says_what_to_write_instead(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)
