import itertools
import random
from fractions import Fraction

import pytest

from symbounds.kernel.certified import intervals
from symbounds.kernel.core import Goal
from symbounds.kernel.operators import LETTERS
from symbounds.kernel.real.laws import LAWS, instance
from symbounds.kernel.terms import num
from symbounds.syntax.text.reader import parse
from tests.kernel.real.reference import SPECIAL, failure


def _rows(name):
    """Special and random values, with c also tied to the others as premises want it."""
    draw = random.Random(name)
    wide = [Fraction(draw.randint(-400, 400), draw.choice([7, 100, 1000])) for _ in range(5)]
    used = LAWS[name].free
    for a, b in itertools.product([*SPECIAL[:8], *wide], repeat=2):
        if LETTERS[1] in used or b == 0:
            for c in {a + b, b + 1, b / 2, (b - 1) / 2, -1} if LETTERS[2] in used else {0}:
                yield num(a), num(b), num(c)


@pytest.mark.parametrize("name", LAWS)
def test_arb_never_contradicts_a_law(name):
    answers = [intervals.holds(instance(name, *row), {}, 200) for row in _rows(name)]
    assert answers and False not in answers


@pytest.mark.parametrize("name", ["exp series", "cosh series", "sinh series"])
def test_a_term_of_a_series_is_bounded_at_whole_and_other_places(name):
    """Few special points have c at half of a, where these laws say something."""
    for a in (*range(-4, 6), Fraction(1, 2)):
        for c in (Fraction(a, 2), Fraction(a - 1, 2)):
            assert failure(Goal((), instance(name, num(a), LETTERS[1], num(c)))) is None


@pytest.mark.parametrize(
    "unguarded",
    [
        "log(a) <= a - 1",
        "implies(a < b, log(a) < log(b))",
        "a**b == exp(b*log(a))",
        "implies(a >= 0, a**(b + 1) == a*a**b)",
        "lambertw(a) >= -1",
        "exp(a) > 1 + a",
        "Gamma(a) > 0",
        "Gamma(a + 1) == a*Gamma(a)",
        "log(Gamma(a)) > (a - 1/2)*log(a) - a + log(2*pi)/2",
        "digamma(a + 1) == digamma(a) + 1/a",
        "implies(a < b, digamma(a) < digamma(b))",
        "digamma(a) < log(a) - 1/(2*a)",
        "implies(a >= 0, factorial(a) == Gamma(a + 1))",
        "implies(integer(a) and integer(b) and a >= 0, binomial(a, b) >= 1)",
        "0 <= binomial_cdf(1, 3, a) <= 1",
        "kl(a, b) == a*log(a/b) + (1 - a)*log((1 - a)/(1 - b))",
        "implies(a < pi, sin(a) > 0)",
        "implies(a < b, sin(a) < sin(b))",
        "implies(a < b, cos(a) > cos(b))",
        "sin(asin(a)) == a",
        "cos(acos(a)) == a",
    ],
)
def test_the_reference_catches_a_missing_guard(unguarded):
    assert failure(Goal((), parse(unguarded))) is not None
