"""Taylor models, and the rule that uses them on a box."""

import random
from fractions import Fraction
from itertools import product

import pytest
from flint import fmpz, fmpz_mpoly_ctx

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.certified.intervals import Interval, enclose
from symbounds.kernel.certified.modelling import Modeller
from symbounds.kernel.certified.taylor_models import ONE, Model
from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.real.shrinking import shrink
from symbounds.kernel.terms import var

X, Y = var("x"), var("y")
BOX = {X: (Fraction(-1), Fraction(2)), Y: (Fraction(1, 3), Fraction(1, 2))}
ENDS = {"-1 <= x", "x <= 2", "1/3 <= y", "y <= 1/2"}


def needs(claim, *used, box=BOX, most=300):
    inference = shrink(Goal((), sb.parse(claim)), box, [*map(sb.parse, used)], most, Budget(60))
    return {str(goal.claim) for goal in inference.subgoals}


@pytest.mark.parametrize(
    "text",
    [
        "x*y/3 - x**2*y**5/7",
        "sqrt(x + 2)/(y - 1)**3 + (y - 1)**-14",
        "exp(x*y)*log(y)/sqrt(3 + x)",
        "atan(3*x/y) + asin(x*y/2)",
        "sin(5*x + y)*cos(x) + tan(y) + erf(x*y)",
        "y**x + (x + 2)**pi + log(y, x + 3)",
        "abs(x - y) + max(x, y) + floor(3*x) + cosh(x)",
        "10**9/(10**9*y + x) + log(y/10**9)",
    ],
)
def test_a_model_holds_its_term_and_is_above_its_floor(text):
    term, draw = sb.parse(text), random.Random(0)
    modeller = Modeller([X, Y], 3)
    for share in (Fraction(1, k) for k in (3, 4, 9, 30, 10**6)):
        box = {}
        for x, (low, high) in BOX.items():
            start = low + (high - low) * (1 - share) * Fraction(draw.randint(0, 97), 97)
            box[x] = start, start + (high - low) * share
        modeller.move_to(box)
        model = modeller.model(term)
        for _ in range(12):
            at = [Fraction(min(max(draw.randint(-14, 14), -9), 9), 9) for _ in box]
            point = {
                x: Interval.point((low + high + t * (high - low)) / 2, 200)
                for t, (x, (low, high)) in zip(at, box.items(), strict=True)
            }
            value = enclose(term, point, 200).fractions()[0] * ONE
            terms = (pair for part in model.parts[1:] for pair in part.terms())
            near = model.middle + sum(
                int(c) * at[0] ** int(i) * at[1] ** int(j) for (i, j), c in terms
            )
            assert abs(value - near) <= model.error
            for sign in (1, -1):
                least, corner, rises = model.floor(sign)
                assert sign * value >= least + sum(rises[k] * abs(at[k] - corner[k]) for k in rises)


@pytest.mark.parametrize(
    "claim",
    [
        "exp(x*y) - x*y > 0.9999",
        "sqrt(x + 1) + y > 0.33",
        "sin(x) + 2 != y",
        "x < y or x**2 > 0.11",
        "not (x >= y and x**2 <= 0.11)",
        "implies(x >= y, x**2 > 0.11)",
    ],
)
def test_it_asks_only_for_the_box(claim):
    assert needs(claim) == ENDS


def test_a_fact_that_is_used_must_be_shown():
    assert needs("x*y > 0.111", "x >= y") == ENDS | {"x >= y"}


@pytest.mark.parametrize(
    "claim",
    [
        "exp(x*y) - x*y > 1",
        "sqrt(x + 1) + y > 0.33334",
        "x*y < 1",
        "sin(x) != y",
        "x < y or x > y",
        "x < y or x**2 > 0.1112",
        "x*y > -0.1 or x*y > 0",  # only a mixture with a negative weight is positive
        "implies(x < y, x**2 > 0.11)",
        "x*y == x*y",
        "y + 0/x > 0",
        "y + 0*log(x) > 0",
        "y + x**2/(x**2)**(1/2) > -1",
        "x + y + z > z - 5",
        "exp(exp(exp(9*x))) < y",
    ],
)
def test_it_refuses(claim):
    with pytest.raises(Refusal):
        needs(claim)


@pytest.mark.parametrize(
    ("claim", "changes", "reason"),
    [
        ("x + y > -9", {"box": BOX | {X: BOX[X][::-1]}}, "an interval"),
        ("x + y > -9", {"box": dict.fromkeys(BOX, (Fraction(1),) * 2)}, "none that varies"),
        ("exp(x*y) - x*y > 0.9999", {"most": 1}, "too wide"),
        ("x > y or x < y", {"box": BOX | {X: (Fraction(-(10**290)), Fraction(10**290))}}, "wide"),
    ],
)
def test_it_refuses_an_empty_box_and_one_beyond_its_limits(claim, changes, reason):
    with pytest.raises(Refusal, match=reason):
        needs(claim, **changes)


def test_a_quadratic_is_above_its_floor_at_every_corner_and_between():
    x, y, z = fmpz_mpoly_ctx.get(("x", 3), "lex").gens()
    monomials, draw = ([x, y, z], [x * x, y * y, z * z, x * y, x * z, y * z]), random.Random(0)
    for _ in range(200):
        parts = [sum(draw.randint(-9, 9) * m for m in part) for part in monomials]
        least, corner, rises = Model([fmpz(0), *parts], 0).floor()
        for at in product((-1, 0, 1), repeat=3):
            floor = least + sum(rises[k] * abs(at[k] - corner[k]) for k in rises)
            assert sum(parts)(*at) >= floor


def test_the_search_takes_five_variables_and_a_cut_corner():
    claim = "atan((a*b + c*d)/sqrt(4 + a*c + b*d + u**2)) + sin(a*u - b)/5 <= 0.7"
    box = [f"0 <= {x} <= 1" for x in "abcdu"]
    verdict = sb.check(claim, assume=[*box, "a + b + c + d <= 3"], timeout=60)
    assert verdict.status == "proved"
    assert "Taylor models" in str(verdict.explain())
