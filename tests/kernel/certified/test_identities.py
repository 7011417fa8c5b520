import random
from fractions import Fraction

import pytest

from symbounds import parse
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.identities import Forms, TooLarge
from symbounds.kernel.terms import E, add_all, mul_all, node, num

LEAVES = [*map(parse, ["1", "2", "-3", "1/2", "6", "12", "-1/4", "e", "pi", "log(2)", "sqrt(2)"])]


def random_term(rng, depth):
    if depth == 0:
        return rng.choice(LEAVES)
    a, b = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    op = rng.choice(["exp", "log", "log", "sqrt", "tanh", "cosh", "lambertw"])
    power = rng.choice([-3, -1, 2, 9, Fraction(2, 3), Fraction(-1, 2), b])
    return rng.choice(
        [
            a + b,
            a - b,
            a * b,
            a / b,
            a**power,
            node(op, a),
            node(op, a),
            node("lambertw", a / 20, -1),
        ]
    )


def atom_term(atom):
    kind, inner = atom
    return {
        "whole": lambda: num(inner),
        "exp": lambda: E ** monomial_term(inner),
        "base": lambda: form_term(dict(inner)),
        "pi": lambda: parse("pi"),
        "log": lambda: node("log", atom_term(inner)),
        "lambert": lambda: node("abs", inner),
        "other": lambda: inner,
    }[kind]()


def monomial_term(monomial):
    return mul_all(atom_term(atom) ** power for atom, power in monomial)


def form_term(form):
    return add_all(c * monomial_term(monomial) for monomial, c in form.items())


@pytest.mark.parametrize("seed", range(2))
def test_a_form_has_the_value_of_its_term(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(400):
        term = random_term(rng, rng.choice([2, 3, 4]))
        try:
            term = exact.simplify(term)
            forms = Forms(exact._sign)
            rebuilt, sign = form_term(forms.of(term)), forms.sign(term)
            value, gap = exact.enclose(term, 300), exact.enclose(term - rebuilt, 300)
        except (exact.Undefined, exact.Undecided, TooLarge):
            continue
        compared += 1
        assert not gap.sign, term
        assert sign is None or value.sign in (sign, None), term
    assert compared > 150


@pytest.mark.parametrize(
    "text",
    [
        "log(lambertw(5)) + lambertw(5) == log(5)",
        "lambertw(-1/4, -1)*exp(lambertw(-1/4, -1)) == -1/4",
        "log(10**400) == 400*log(2) + 400*log(5)",
        "log((2**89 - 1)**6) == 6*log(2**89 - 1)",
    ],
)
def test_ties_and_near_ties(text):
    left, right = parse(text).args
    assert exact.sign(left - right) == 0
    assert exact.sign(left - right + parse("exp(-1e9)")) == 1


def test_gives_up_on_a_large_expansion():
    with pytest.raises(TooLarge):
        Forms(exact._sign).of(parse("(1 + pi + e + log(2) + log(3))**200"))
