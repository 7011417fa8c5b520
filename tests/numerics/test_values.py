import json
import math
import pickle
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy
import pytest
import sympy
from flint import ctx

import symbounds as sb
from symbounds.kernel.certified.digits import round_fraction
from symbounds.numerics.subject import Subject
from symbounds.numerics.values import value_at

CORPUS = Path(__file__).parents[1] / "benchmarks" / "corpus" / "values.jsonl"
CASES = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]
VC = "2*sqrt(2*(d*log(2*e*n/d) + log(2/delta))/n)"


@pytest.mark.parametrize("case", [c for c in CASES if c["kind"] == "value"], ids=lambda c: c["id"])
def test_corpus_values(case):
    value = sb.evaluate(case["formula"], case["at"], digits=40)
    assert isinstance(value, mpmath.mpf)
    assert str(value) == mpmath.nstr(value, 40, strip_zeros=False) == case["value"]


def test_precision_settings_are_left_alone():
    before = mpmath.mp.dps, ctx.prec
    value = sb.evaluate("sqrt(2)", digits=10_000, timeout=200)
    assert (mpmath.mp.dps, ctx.prec) == before
    assert len(str(value)) == 10_001
    with mpmath.workdps(10_020):
        assert abs(value - mpmath.sqrt(2)) < mpmath.mpf(10) ** -10_005


@pytest.mark.parametrize(
    ("formula", "digits", "text"),
    [
        ("exp(1e-300) - 1 - 1e-300", 5, "5.0000e-601"),
        ("sqrt(1e4000 + 1) - 1e2000", 3, "5.00e-2001"),
        ("log(1/1e-300)", 8, "690.77553"),
        ("log(2) + log(3) - log(6)", 30, "0"),
        ("sqrt(sqrt(2)**2 - 2)", 30, "0"),
        ("sqrt(2 + sqrt(3)) - (sqrt(6) + sqrt(2))/2", 5, "0"),
        ("floor(log(8, 2)) + ceil(sqrt(2)**2)", 2, "5.0"),
        ("0.15", 1, "0.2"),
        ("-0.25*log(e)", 1, "-0.3"),
        ("0.25 - exp(-1e4)", 1, "0.2"),
        ("0.25 + exp(-1e5)", 1, "0.3"),
        ("9.9996", 4, "10.00"),
        ("1 - exp(-100)", 3, "1.00"),
        ("exp(-1e15)", 6, "1.48713e-434294481903252"),
        ("(-2)**3 + 0**0", 2, "-7.0"),
        ("lambertw(-exp(-1), -1)", 3, "-1.00"),
        ("Sum(1/i**2, (i, 1, 4)) + If(1 < 2, 1, 1/0)", 5, "2.4236"),
    ],
)
def test_hard_values(formula, digits, text):
    value = sb.evaluate(formula, digits=digits, timeout=100)
    assert str(value) == text
    assert mpmath.nstr(value, digits) == mpmath.nstr(mpmath.mpf(text), digits)


def test_random_formulas_agree_with_mpmath():
    chance = random.Random(1)
    unary = {"exp": mpmath.exp, "tanh": mpmath.tanh, "abs": abs}

    def draw(depth):
        if not depth:
            top, bottom = chance.randint(1, 30), chance.randint(7, 13)
            return f"({top}/{bottom})", mpmath.mpf(top) / bottom
        (a, x), (b, y) = draw(depth - 1), draw(chance.randrange(depth))
        name = chance.choice([*unary, "+", "-", "*", "log", "root"])
        if name in unary and abs(x) < 20:
            return f"{name}({a})", unary[name](x)
        return {
            "-": (f"({a} - pi*{b})", x - mpmath.pi * y),
            "*": (f"({a}*{b})", x * y),
            "log": (f"log(2 + {a}**2)", mpmath.log(2 + x**2)),
            "root": (f"((1 + {a}**2)**(1/3))", mpmath.cbrt(1 + x**2)),
        }.get(name, (f"({a} + e*{b})", x + mpmath.e * y))

    with mpmath.workdps(150):
        for _ in range(150):
            (text, exact), digits = draw(4), chance.randint(1, 60)
            found = mpmath.mpf(str(sb.evaluate(text, digits=digits)))
            unit = mpmath.mpf(10) ** (mpmath.floor(mpmath.log10(abs(exact))) - digits + 1)
            assert abs(found - exact) <= unit * 0.50001, text


def test_directed_rounding():
    def both(text):
        subject = Subject(sb.parse(text))
        return [str(value_at(subject, {}, 3, way, 100)) for way in ("down", "up")]

    assert both("pi") == ["3.14", "3.15"]
    assert both("-pi") == ["-3.15", "-3.14"]
    assert both("log(e)/10") == ["0.100", "0.100"]
    assert both("1 + exp(-1000)") == ["1.00", "1.01"]
    assert both("1 - exp(-1000)") == ["0.999", "1.00"]
    assert round_fraction(Fraction(9991, 10), 3, "up").fraction == 1000


def test_a_huge_power_on_the_slow_path():
    at = {"eps": "1e-9", "n": "1e9"}
    assert (
        str(sb.evaluate("(1 - eps)**n + sqrt(log(e) - 1)", at, 12, timeout=100)) == "0.367879440988"
    )


def test_kinds_of_values():
    kinds = ["0.1", 0.1, Fraction(1, 10), sympy.Rational(1, 10), numpy.float64(0.1), "y/20"]
    assert {str(sb.evaluate("x", {"x": x, "y": 2}, 25)) for x in kinds} == {"0.1" + "0" * 24}
    x = sympy.Symbol("x", positive=True)
    assert sb.evaluate(x**2, {x: 3}) == sb.evaluate("δ**2", {"delta": 3}) == 9
    with pytest.raises(sb.InputError, match="x > 0"):
        sb.evaluate(x**2, {x: -3})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bound": "log(2/(delta - b))", "at": {"delta": 1, "b": 2}}, "log needs a positive"),
        ({"bound": "1/(sqrt(2)**2 - 2)"}, "divides by zero"),
        ({"bound": "0*log(x)", "at": {"x": 0}}, "undefined"),
        ({"bound": "x + 1", "at": {"x": "1/0"}}, "x is undefined"),
        ({"bound": "x/x", "at": {"x": 0}}, "undefined"),
        ({"bound": "x**0.5", "at": {"x": -1}}, "a power needs"),
        ({"bound": VC, "at": {"n": 1, "d": 3, "delta": 1}, "assume": "d <= 2*n"}, r"d <= 2\*n"),
        ({"bound": "delta", "at": {"detla": 1}}, "detla meant to be delta"),
        ({"bound": "x", "at": {"x": 1}, "assume": "y > 0"}, "no value is given for y"),
        ({"bound": "x", "at": {"x": "y", "y": "x"}}, "refers to itself"),
        ({"bound": "e", "at": {"e": 1}}, "constant"),
        ({"bound": "x", "at": {"x": math.nan}}, "not a real number"),
        ({"bound": "x", "at": [1]}, "must be a dict"),
        ({"bound": "x <= 1", "at": {"x": 1}}, "is a relation"),
        ({"bound": "E[X]", "at": {"X": 1}}, "no value here"),
        ({"bound": "exp(exp(exp(x)))", "at": {"x": 100}}, "too large"),
        ({"bound": "Sum(i, (i, 1, 1e9))"}, "too long"),
        ({"bound": "1", "digits": 10_001}, "digits"),
        ({"bound": "1", "digits": 2.5}, "digits"),
        ({"bound": "__import__('os')"}, "column"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(sb.InputError, match=message):
        sb.evaluate(**arguments, timeout=100)


def test_explanation_and_pickle():
    value = pickle.loads(pickle.dumps(sb.evaluate("2/n + 1", {"n": 8}, 3)))
    assert value.explain() == "  2/n + 1\n= 2/8 + 1\n= 1.25"
    assert (f"{value}", f"{value:.1e}", value * 4) == ("1.25", "1.2e+0", 5)


def test_a_risk_above_one_is_flagged():
    at = {"n": 100, "d": 40, "delta": 0.05}
    with pytest.warns(sb.BoundWarning, match="says nothing") as caught:
        assert sb.evaluate(VC, at, kind="risk").uninformative
    assert caught[0].filename == __file__
    assert not sb.evaluate(VC, at).uninformative
    assert not sb.evaluate("log(e)", kind="risk").uninformative


def test_curve():
    found = sb.curve(
        "log(x) + sqrt(x - c)", "x", [-1, 0.1, 1, "e", 7.5], {"c": 0.1}, assume="x < 5"
    )
    assert math.isnan(found[0]) and math.isnan(found[4])
    assert found[1:4] == pytest.approx([math.log(0.1), 0.9**0.5, 1 + (math.e - 0.1) ** 0.5], 1e-15)
    assert sb.curve("exp(x) - 1 - x", "x", [1e-100]) == [5e-201]
    assert sb.curve("b", "a", numpy.array([2, 4]), {"b": "1/a"}) == [0.5, 0.25]


def test_a_value_needs_neither_sympy_nor_matplotlib():
    code = "import sys, symbounds as sb; sb.evaluate('pi')\n"
    code += "print({'sympy', 'matplotlib'} & set(sys.modules))"
    root = Path(sb.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=root) == "set()\n"


@pytest.mark.parametrize(
    ("formula", "leading"),
    [
        ("log(1 + exp(-n))", "exp(-n)"),
        ("1 - (1 - exp(-n))**1000", "1000*exp(-n)"),
        ("1 - tanh(n)", "2*exp(-2*n)"),
        ("1/3 - 1/(3 + exp(-n))", "exp(-n)/9"),
        ("sqrt(1 + exp(-n)) - 1", "exp(-n)/2"),
    ],
)
def test_cancellation_beyond_any_precision(formula, leading):
    assert str(sb.evaluate(formula, {"n": "1e9"})) == str(sb.evaluate(leading, {"n": "1e9"}))


def test_sums_too_long_to_write_out():
    with mpmath.workdps(40):
        assert (
            abs(sb.evaluate("2*Sum(1/t, (t, 1, T))", {"T": 30_000}) / mpmath.harmonic(30_000) - 2)
            < 1e-29
        )
    assert str(sb.evaluate("Product(1 + 1/t, (t, 1, 30000))", digits=6)) == "30001.0"
    with pytest.raises(sb.InputError, match=r"undefined term, 1/\(7 - 7\)"):
        sb.evaluate("Sum(1/(t - 7), (t, 1, 30000))")
