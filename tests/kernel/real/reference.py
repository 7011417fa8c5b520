"""A second meaning for real terms, in mpmath, that shares no code with the kernel.

x/0 is 0. Any other meaningless term gets a value chosen to upset a rule that relies on it.
"""

import itertools
import random
from fractions import Fraction

import mpmath

from symbounds.kernel.core import Goal
from symbounds.kernel.terms import RELATIONS, node, num, var
from symbounds.syntax.text.reader import parse

mp = mpmath.mp.clone()
mp.dps = 60
TIE = mp.mpf(10) ** -40
SPECIAL = [Fraction(k) for k in (0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 0.25, 1.5, -1.25, 7, 1 / 64)]
X, Y = var("x"), var("y")


class Unclear(Exception):
    """Rounding or size keeps this point from being judged."""


def goal(claim, *facts):
    return Goal((), parse(claim)).assuming(*map(parse, facts))


def _junk(op, parts):
    return mp.mpf(
        random.Random(op + str([mp.nstr(p, 12) for p in parts])).choice([-7, -0.5, 0.25, 5])
    )


def _snapped(number):
    whole = mp.nint(number)
    if abs(number) > 1e15 or TIE < abs(number - whole) < 1e-20:
        raise Unclear
    return whole if abs(number - whole) <= TIE else number


def value(term, point):
    op = term.op
    if not term.args:
        exact = point[term] if op == "var" else term.value
        return +getattr(mp, exact) if op == "const" else mp.mpf(exact.numerator) / exact.denominator
    parts = [value(part, point) for part in term.args]
    result = apply(op, parts)
    if result is None:
        return _junk(op, parts)
    if op == "cos" and abs(result) > 1e-15:  # it is flat where it is whole
        return result
    if result and abs(result) < 1e-15 and op not in ("add", "log"):
        raise Unclear
    return _snapped(result)


def apply(op, parts):
    a, b = parts[0], parts[-1]
    if op in ("exp", "cosh", "sinh", "tanh") and abs(a) > 30:
        raise Unclear
    match op:
        case "add" | "mul":
            return mp.fsum(parts) if op == "add" else mp.fprod(parts)
        case "neg" | "abs":
            return -a if op == "neg" else abs(a)
        case "min" | "max":
            return min(parts) if op == "min" else max(parts)
        case "div":
            return a / b if b else mp.zero
        case "sqrt":
            return mp.sqrt(a) if a >= 0 else None
        case "log":
            return mp.log(*parts) if min(parts) > 0 and (len(parts) == 1 or b != 1) else None
        case "pow":
            if abs(b) > 200:
                raise Unclear
            return a**b if a > 0 or (a == 0 and b >= 0) or (a < 0 and mp.isint(b)) else None
        case "lambertw":
            branch = b if len(parts) == 2 else 0
            is_real = a >= -1 / mp.e and (branch == 0 or (branch == -1 and a < 0))
            return mp.re(mp.lambertw(a, int(branch))) if is_real else None
        case "Gamma" | "digamma":
            return getattr(mp, op.lower())(a) if a > 0 or not mp.isint(a) else None
        case "factorial" | "binomial":
            is_count = a >= 0 and all(map(mp.isint, parts))
            return mp.nint(getattr(mp, op)(*parts)) if is_count else None
        case "binomial_cdf" | "binomial_sf":
            return _binomial_tail(op == "binomial_sf", *parts)
        case "Phi":
            return mp.ncdf(a)
        case "kl":
            if not (0 <= a <= 1 and 0 < b < 1):
                return None
            return mp.fsum(q * mp.log(q / p) for q, p in ((a, b), (1 - a, 1 - b)) if q)
        case "tan":
            return mp.tan(a) if abs(mp.cos(a)) > TIE else None
    result = getattr(mp, op)(a)
    return result if isinstance(result, mp.mpf) and mp.isfinite(result) else None


def _binomial_tail(is_upper, k, n, p):
    if not mp.isint(k) or (is_upper and not mp.isint(n)):
        return None
    places = range(int(k) + 1, int(n) + 1) if is_upper else range(int(k) + 1)
    if places and not (mp.isint(n) and n >= 0):
        return None
    return mp.fsum(mp.binomial(n, i) * p**i * (1 - p) ** (n - i) for i in places if 0 <= i <= n)


def truth(formula, point):
    op, args = formula.op, formula.args
    if op == "fact":
        return bool(mp.isint(value(args[0], point)))
    if op in RELATIONS:
        gap = value(args[0], point) - value(args[1], point)
        sign = 0 if abs(gap) <= 1e5 * TIE else 1 if gap > 0 else -1
        return op in {0: ("le", "ge", "eq"), 1: ("ge", "gt", "ne"), -1: ("le", "lt", "ne")}[sign]
    if op in ("not", "implies"):
        return not truth(args[0], point) or (op == "implies" and truth(args[1], point))
    return (all if op == "and" else any)(truth(part, point) for part in args)


def failure(goal, most=200):
    """A point, of those with special coordinates, where the facts hold and the claim does not."""
    names = sorted(frozenset().union(*(term.free for term in goal.terms)), key=str)
    if len(SPECIAL) ** len(names) <= most:
        rows = itertools.product(SPECIAL, repeat=len(names))
    else:
        draw = random.Random(0)
        rows = ([draw.choice(SPECIAL) for _ in names] for _ in range(most))
    for row in rows:
        point = dict(zip(names, row, strict=True))
        try:
            if all(truth(fact, point) for fact in goal.facts) and not truth(goal.claim, point):
                return point
        except Unclear:
            continue
    return None


def random_term(draw, depth, names=(X, Y), smooth=False):
    """With poles, roots and powers of anything; unless ``smooth``, with kinks and jumps too."""
    if depth == 0 or draw.random() < 0.15:
        return draw.choice([*names, *names, num(draw.choice(SPECIAL[:8]))])
    ops = ["add", "add", "mul", "mul", "div", "neg", "exp", "log", "sqrt", "pow", "power"]
    op = draw.choice(
        ops if smooth else [*ops, "abs", "min", "max", "floor", "ceil", "cosh", "tanh"]
    )
    first, second = (random_term(draw, depth - 1, names, smooth) for _ in range(2))
    if op == "power":
        return first ** draw.choice(
            [2, 3, -1, -2, 0, Fraction(1, 2), Fraction(-1, 2), Fraction(2, 3)]
        )
    binary = op in ("add", "mul", "div", "pow", "min", "max")
    return node(op, first, second) if binary else node(op, first)


def random_facts(draw):
    choices = [
        "{} > 0",
        "{} >= 0",
        "{} < 0",
        "{} != 0",
        "{} >= 1",
        "{} <= 1",
        "integer({})",
        "{} <= 0",
    ]
    texts = [
        text.format(name)
        for name in "xy"
        for text in draw.sample(choices, draw.choice([0, 1, 1, 2]))
    ]
    return tuple(map(parse, texts + draw.choice([[], [], ["x < y"], ["x*y > 0"]])))
