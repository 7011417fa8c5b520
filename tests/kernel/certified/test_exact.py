from fractions import Fraction

import pytest

from symbounds import parse
from symbounds.kernel.certified import exact
from symbounds.kernel.terms import negate, num

TRUE = [
    "log(1) == 0",
    "exp(0) == 1",
    "exp(log(7/3)) == 7/3",
    "log(25)/log(5) == 2",
    "log(36, 6) == 2",
    "1*exp(-1) == 1/exp(1)",
    "log(e) == 1",
    "sqrt(2)*sqrt(2) == 2",
    "sqrt(6) == sqrt(2)*sqrt(3)",
    "1/(1 + sqrt(2)) == sqrt(2) - 1",
    "1/(1 - sqrt(2))**3 == -(1 + sqrt(2))**3",
    "sqrt(1 + log(2))**2 == 1 + log(2)",
    "log(exp(1 + pi)) == 1 + pi",
    "exp(2*log(1 + e)) == (1 + e)**2",
    "2*exp(-2*3*sqrt(log(2/0.05)/(2*3))**2) == 0.05",
    "cosh(2)**2 - sinh(2)**2 == 1",
    "tanh(log(2)) == 3/5",
    "2**log(3) == 3**log(2)",
    "8**(2/3) == 4",
    "(-2)**log(8, 2) == -8",
    "0**0 == 1",
    "0**pi == 0",
    "sqrt(log(25)/log(5) - 2) == 0",
    "floor(log(8)/log(2)) == 3",
    "ceil(log(10**9 + 1)/log(10)) == 10",
    "floor((1 + sqrt(2))**40) == 2046573816377473",
    "ceil(exp(exp(-400))) == 2",
    "max(log(4), 2*log(2), 1) == log(4)",
    "abs(1 - e) == e - 1",
    "lambertw(e) == 1",
    "lambertw(-1/e) == -1",
    "lambertw(-2*exp(-2), -1) == -2",
    "lambertw(-2*exp(-2)) > -1",
    "lambertw(3)*exp(lambertw(3)) == 3",
    "exp(2**(-22)) > 1 + 2**(-22) + 2**(-45)",
    "log(1 + 2**(-40)) > 2**(-40) - 2**(-81)",
    "exp(1e-300) > 1 + 1e-300",
    "1 + exp(-1e16) > 1",
    "exp(exp(exp(10))) > 1",
    "sqrt(2)*sqrt(2) < 2 + 1e-3000",
    "0.1*3 == 0.3",
]


@pytest.mark.parametrize("text", TRUE)
def test_decides(text):
    assert exact.truth(parse(text)) is True
    assert exact.truth(negate(parse(text))) is False


@pytest.mark.parametrize(
    "text",
    [
        "1/0", "log(0)", "log(-1)", "log(2, 1)", "log(2, -2)", "sqrt(-1e-300)", "0**(-1)",
        "(-8)**(1/3)", "(-1)**pi", "1/(log(4) - 2*log(2))", "0*log(0)", "log(0)**0", "0/0",
        "lambertw(-0.37)", "lambertw(0, -1)", "max(1, 1/0)",
    ],
)  # fmt: skip
def test_undefined(text):
    assert exact.defined(parse(text)) is False
    assert exact.truth(parse(f"{text} == {text}")) is None
    assert exact.rational(parse(text)) is None
    with pytest.raises(exact.Undefined):
        exact.enclose(parse(text))


def test_an_unrecognised_tie_is_unknown_and_not_undefined():
    zero = "(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))"
    assert exact.truth(parse(f"{zero} > 0")) is None
    assert exact.defined(parse(f"1/{zero}")) is None
    assert exact.truth(parse(f"abs({zero}) < 1")) is True


def test_a_huge_power_is_not_written_out():
    n = num(10**16)
    power = (1 - 1 / n) ** n
    low, high = exact.enclose(power, 256).fractions()
    assert Fraction("0.3678794411714423") < low < high < Fraction("0.3678794411714424")
    assert exact.rational(power) is None
    assert exact.rational(num(-1) ** (n + 1)) == -1


def test_connectives_and_integers():
    assert exact.truth(parse("1 < 2 or 1/0 < 2")) is True
    assert exact.defined(parse("1 < 2 or 1/0 < 2")) is False
    assert exact.defined(parse("implies(0 > 0, log(0) < 1)")) is True
    assert exact.defined(parse("implies(0 >= 0, log(0) < 1)")) is False
    assert exact.truth(parse("integer(log(8, 2)) and not integer(log(9, 2))")) is True


def test_rational():
    assert exact.rational(parse("log(27)/log(9)")) == Fraction(3, 2)
    assert exact.rational(parse("sqrt(2)*sqrt(8)*1e-200")) == Fraction(4, 10**200)
    assert exact.rational(parse("1 + exp(-1000)")) is None
