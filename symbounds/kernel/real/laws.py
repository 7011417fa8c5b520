"""What is taken on trust about the functions. Each law holds for all real a, b and c.

A law speaks of a term only where that term is defined.
"""

from functools import cache, lru_cache

from symbounds.kernel.binding import substitute
from symbounds.kernel.terms import Term, var
from symbounds.syntax.text.reader import parse

LAWS = {
    "e": "exp(1) == e and log(e) == 1",
    "exp sign": "exp(a) > 0 and implies(a < 0, exp(a) < 1) and implies(a == 0, exp(a) == 1)",
    "exp tangent": "exp(a) > 1 + a or a == 0",
    "exp pole": "exp(a)*(1 - a) < 1 or a == 0",
    "exp order": "implies(a < b, exp(a) < exp(b)) and implies(b < a, exp(b) < exp(a))"
    " and implies(a == b, exp(a) == exp(b))",
    "log sign": "implies(a > 1, log(a) > 0) and implies(a == 1, log(a) == 0)",
    "log tangent": "implies(a > 0, log(a) < a - 1 or a == 1)",
    "log pole": "implies(a > 0, a*log(a) > a - 1 or a == 1)",
    "log order": "implies(0 < a < b, log(a) < log(b)) and implies(0 < b < a, log(b) < log(a))"
    " and implies(0 < a == b, log(a) == log(b))",
    "log base": "implies(a > 0 and b > 0 and b != 1, log(a, b)*log(b) == log(a))",
    "inverse": "implies(b > 0, implies(a < log(b), exp(a) < b) and implies(a > log(b), exp(a) > b)"
    " and implies(a == log(b), exp(a) == b))",
    "power": "implies(a > 0, a**b == exp(b*log(a)))",
    "power edge": "implies(b == 0, a**b == 1) and implies(b == 1, a**b == a)"
    " and implies(a == 0 and b > 0, a**b == 0)",
    "power sign": "implies(a > 0, a**b > 0) and implies(a == 1, a**b == 1)"
    " and implies(a > 1 and b > 0 or 0 < a < 1 and b < 0, a**b > 1)"
    " and implies(a > 1 and b < 0 or 0 < a < 1 and b > 0, a**b < 1)",
    "power base": "implies(0 <= a < b and c > 0, a**c < b**c)"
    " and implies(0 < a < b and c < 0, a**c > b**c)",
    "power step": "implies(c == b + 1 and (a > 0 or a == 0 and b >= 0 or a < 0 and integer(b)),"
    " a**c == a*a**b)",
    "power parity": "implies(a < 0 and integer(c), implies(b == 2*c, a**b == (-a)**b)"
    " and implies(b == 2*c + 1, a**b == -(-a)**b))",
    "power whole": "implies(integer(a) and integer(b) and b >= 0, integer(a**b))",
    "cosh": "cosh(a) == (exp(a) + exp(-a))/2 and cosh(a) >= 1",
    "sinh": "sinh(a) == (exp(a) - exp(-a))/2",
    "tanh": "tanh(a)*(exp(2*a) + 1) == exp(2*a) - 1",
    "lambertw": "implies(a >= -exp(-1), lambertw(a)*exp(lambertw(a)) == a and lambertw(a) >= -1)",
    "lambertw 0": "lambertw(a, 0) == lambertw(a) or a < -exp(-1)",
    "lambertw -1": "implies(-exp(-1) <= a < 0,"
    " lambertw(a, -1)*exp(lambertw(a, -1)) == a and lambertw(a, -1) <= -1)",
    "floor": "floor(a) <= a < floor(a) + 1",
    "ceil": "ceil(a) - 1 < a <= ceil(a)",
    "gap": "implies(integer(a) and integer(b), a == b or a >= b + 1 or a <= b - 1)",
}
LETTERS = (var("a"), var("b"), var("c"))


@cache
def law(name: str) -> Term:
    return parse(LAWS[name])


@lru_cache(maxsize=20_000)
def instance(name: str, *values: Term) -> Term:
    """The law with these terms for a, b and c."""
    return substitute(law(name), dict(zip(LETTERS, values, strict=False)))
