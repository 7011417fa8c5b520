import random
from fractions import Fraction

import flint
import mpmath
import pytest

from symbounds import parse
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose, holds
from symbounds.kernel.terms import PI, E, node, num, var

x, y = var("x"), var("y")
UNARY = ["neg", "exp", "log", "sqrt", "abs", "floor", "ceil", "cosh", "sinh", "tanh", "lambertw"]
BINARY = ["add", "mul", "div", "pow", "min", "max", "log"]
NUMBERS = [
    Fraction(text) for text in ["0", "1", "-1", "2", "-2", "3", "1/2", "-1/3", "1/1000", "7"]
]


def ends(text, low, high, **options):
    return enclose(parse(text), {x: Interval.between(low, high)}, **options).fractions()


@pytest.mark.parametrize(
    ("text", "box", "expected"),
    [
        ("-x", (2, None), (None, -2)),
        ("x**2", (-1, 1), (0, 1)),
        ("x**3", (-2, 1), (-8, 1)),
        ("x**0", (None, None), (1, 1)),
        ("x**(3/10)", (0, 1), (0, 1)),
        ("1/x", (1, None), (0, 1)),
        ("x**(-2)", (None, -1), (0, 1)),
        ("0*x", (None, None), (0, 0)),
        ("exp(x)", (None, 0), (0, 1)),
        ("log(x)", (1, None), (0, None)),
        ("cosh(x)", (None, None), (1, None)),
        ("tanh(x)", (None, None), (-1, 1)),
        ("max(2, x)", (0, 3), (2, 3)),
        ("abs(x)", (-3, 2), (0, 3)),
        ("floor(x/3)", (6, 7), (2, 2)),
        ("lambertw(x)", (0, None), (0, None)),
        ("0**x", (0, 1), (0, 1)),
        ("x + y", (0, 1), (None, None)),
    ],
)
def test_sharp_enclosures(text, box, expected):
    assert ends(text, *box) == expected


def test_a_wide_logarithm():
    low, high = ends("log(x)", Fraction(1, 10**12), 1)
    assert (float(low), high) == (pytest.approx(-27.631021115928547), 0)


@pytest.mark.parametrize(
    "text",
    ["1/x", "log(x + 1)", "sqrt(x)", "x**(1/2)", "x**(-1)", "log(x)**0", "0*log(x)", "lambertw(x)",
     "lambertw(x/3, -1)", "log(3, x + 2)", "abs(x)**x"],
)  # fmt: skip
def test_says_what_may_be_undefined(text):
    with pytest.raises(MaybeUndefined):
        ends(text, -1, 1)
    assert holds(parse(f"{text} < 1e9"), {x: Interval.between(-1, 1)}) is None


def test_where_defined():
    assert ends("sqrt(x)", -1, 4, where_defined=True) == (0, 2)
    assert ends("1/x", 0, 1, where_defined=True) == (1, None)
    with pytest.raises(MaybeUndefined):
        ends("log(x)", -1, 0, where_defined=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("x >= 1", True), ("x > 1", None), ("x < 1", False), ("x != 0", True), ("x == x", None),
     ("integer(x)", None), ("integer(x/3)", False), ("x > 1 or x > 0", True),
     ("implies(x < 0, log(-x) > 0)", True), ("not x > 1", None)],
)  # fmt: skip
def test_holds(text, expected):
    assert holds(parse(text), {x: Interval.between(1, 2)}) is expected


def test_leaves_the_global_precision_alone():
    before = flint.ctx.prec
    ends("exp(x)", 0, 1, bits=999)
    with pytest.raises(MaybeUndefined):
        ends("log(x)", 0, 1, bits=999)
    assert flint.ctx.prec == before


def random_term(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice([x, x, x, y, y, E, PI, *map(num, rng.sample(NUMBERS, 4))])
    if rng.random() < 0.04:
        return node("lambertw", random_term(rng, depth - 1), -1)
    op, count = (rng.choice(UNARY), 1) if rng.random() < 0.45 else (rng.choice(BINARY), 2)
    return node(op, *[random_term(rng, depth - 1) for _ in range(count)])


def as_mpf(number):
    return mpmath.mpf(number.numerator) / number.denominator


class Unclear(Exception):
    """The reference cannot be trusted here."""


def reference(term):
    """A closed term in mpmath, which shares no code with Arb. None where it is undefined."""
    if not term.args:
        return as_mpf(term.value) if term.op == "num" else +(mpmath.e if term is E else mpmath.pi)
    parts = [reference(a) for a in term.args]
    if None in parts:
        return None
    op, a = term.op, parts[0]
    if any(abs(p) > 300 or 0 < abs(p - mpmath.nint(p)) < 1e-50 for p in parts):
        raise Unclear
    if op == "log" and (min(parts) <= 0 or parts[1:] == [1]):
        return None
    if op == "lambertw" and (a < -1 / mpmath.e or (parts[1:] and a >= 0)):
        return None
    if op == "lambertw":
        if abs(a + 1 / mpmath.e) < 1e-50:
            raise Unclear
        return mpmath.lambertw(a, -len(parts[1:])).real
    functions = {"add": lambda a, b: a + b, "mul": lambda a, b: a * b, "div": lambda a, b: a / b}
    functions |= {"neg": lambda a: -a, "pow": pow, "min": min, "max": max, "abs": abs}
    try:
        value = (functions.get(op) or getattr(mpmath, op))(*parts)
    except ZeroDivisionError:
        return None
    return value if isinstance(value, mpmath.mpf) and mpmath.isfinite(value) else None


def inside(value, interval):
    low, high = interval.fractions()
    slack = abs(value) * mpmath.mpf(10) ** -70 + mpmath.mpf(10) ** -70
    return (low is None or as_mpf(low) <= value + slack) and (
        high is None or value - slack <= as_mpf(high)
    )


@pytest.mark.parametrize("seed", range(3))
def test_random_terms_against_mpmath(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(1000):
        term, box, point = random_term(rng, 3), {}, {}
        for leaf in (x, y):
            low, middle, high = sorted(rng.choices(NUMBERS, k=3))
            box[leaf] = Interval.between(
                rng.choice([low, low, None]), rng.choice([high, high, None])
            )
            point[leaf] = num(rng.choice([low, middle, high]))
        instance = substitute(term, point)
        with mpmath.workdps(100):
            try:
                value = reference(instance)
            except Unclear:
                continue
            assert exact.defined(instance) is (value is not None), instance
            if value is None:
                with pytest.raises(MaybeUndefined):
                    enclose(term, box)
                continue
            compared += 1
            assert inside(value, enclose(term, box, rng.choice([8, 64]), where_defined=True)), term
            assert inside(value, exact.enclose(instance, 200)), instance
    assert compared > 400
