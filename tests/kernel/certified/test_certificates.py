"""Each check on a number: where it gives a certificate, and where it must refuse."""

import ast
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.certified import constants, minima, thresholds, values
from symbounds.kernel.certified.certificate import Certificate
from symbounds.kernel.certified.covers import LatticeCover, LineCover
from symbounds.kernel.certified.minima import Minimisation
from symbounds.kernel.certified.slopes import is_continuous
from symbounds.kernel.certified.thresholds import Condition, Descent
from symbounds.kernel.core import Refusal
from symbounds.kernel.interval_arithmetic import Interval
from symbounds.kernel.problem import Problem
from symbounds.search.decide import decide

p = sb.parse
x, n, half = p("x"), p("n"), Fraction(1, 2)


@cache
def verdict(claim, *assume):
    return decide(Problem(p(claim), tuple(map(p, assume))), Budget(60))


def task(objective, *assume, variables="x"):
    return Minimisation(p(objective), tuple(map(p, variables)), tuple(map(p, assume)))


def refuses(check, *arguments, **options):
    with pytest.raises(Refusal):
        check(*arguments, **options)


def test_only_the_kernel_makes_a_certificate():
    with pytest.raises(TypeError):
        Certificate("proved")
    with pytest.raises(TypeError):
        replace(sb.evaluate("1/3").certificate, status="proved")
    with pytest.raises(TypeError):
        replace(sb.solve_for("1/x <= 2", "x", timeout=100), status="proved")


def test_numerics_names_a_status_only_to_compare_with_it():
    package = Path(sb.__file__).parent
    words = {"proved", "certified", "vacuous", "refuted", "undefined"}
    culprits = []
    for path in [*package.glob("numerics/*.py"), *package.glob("cli/numbers*.py")]:
        tree = ast.parse(path.read_text(encoding="utf-8"))
        tests = [node for node in ast.walk(tree) if isinstance(node, ast.Compare)]
        compared = {part for test in tests for part in ast.walk(test)}
        for node in set(ast.walk(tree)) - compared:
            is_word = isinstance(node, ast.Constant) and node.value in words
            if is_word or getattr(node, "attr", "") in map(str.upper, words):
                culprits.append(f"{path.name}:{node.lineno}")
    assert culprits == []


def test_a_minimum_needs_an_allowed_place_its_value_and_a_floor():
    square, floor = task("(x - 1)**2", "x >= 1"), verdict("(x - 1)**2 >= 0", "x >= 1")
    assert minima.by_proof(square, (p("1"),), p("0"), [floor]).status == "proved"
    refuses(minima.by_proof, square, (p("1"),), p("0"), [])
    refuses(minima.by_proof, square, (p("2"),), p("0"), [floor])
    refuses(minima.by_proof, square, (p("2"),), p("1"), [floor])
    refuses(minima.by_proof, task("(x - 1)**2", "x >= 1", "x > 1"), (p("1"),), p("0"), [floor])
    for other in (verdict("(x - 1)**2 >= 1", "x >= 2"), verdict("(x - 1)**2 >= 1", "x >= 1")):
        refuses(minima.by_proof, square, (p("2"),), p("1"), [other])
    moving = [verdict("x**2 >= x**2"), verdict("x**2 == x**2")]
    refuses(minima.by_proof, task("x**2"), (x,), p("x**2"), moving)


def test_proofs_from_fewer_assumptions_do_not_hide_a_contradiction():
    proofs = [verdict(claim, "a*x**2 < 0") for claim in ("a*1**2 < 0", "(x - 1)**2 >= 0")]
    proposal = (p("1"),), p("0"), proofs
    assert minima.by_proof(task("(x - 1)**2", "a*x**2 < 0"), *proposal).status == "proved"
    refuses(minima.by_proof, task("(x - 1)**2", "a*x**2 < 0", "a > 0"), *proposal)


def test_floors_chain_only_under_the_assumptions():
    both, origin = task("x**2 + y**2", variables="xy"), (p("0"), p("0"))
    first = verdict("x**2 + y**2 >= y**2")
    assert minima.by_proof(both, origin, p("0"), [first, verdict("y**2 >= 0")]).status == "proved"
    refuses(minima.by_proof, both, origin, p("0"), [verdict("y**2 >= 0")])
    refuses(minima.by_proof, both, origin, p("0"), [first, verdict("y**2 >= 0", "y > 1")])


def test_a_candidate_is_refuted_only_by_a_witness_against_it():
    square, beats = task("x**2"), verdict("x**2 >= 1")
    assert minima.beaten(square, (p("1"),), p("1"), [beats]).status == "refuted"
    refuses(minima.beaten, square, (p("0"),), p("1"), [beats])
    refuses(minima.beaten, task("x**2", "x >= 1"), (p("1"),), p("1"), [beats])
    refuses(minima.beaten, square, (p("0"),), p("0"), [verdict("x**2 >= 0")])


def test_an_enclosure_by_proof_needs_both_sides():
    square, ends = task("x**2"), (-half, half)
    left, right = (decide(problem, Budget(60)) for problem in minima.outside(square, ends))
    assert minima.enclosed_by_proof(square, ends, Fraction(0), [left, right]).status == "proved"
    for verdicts in ([left], [left, left], [right, left]):
        refuses(minima.enclosed_by_proof, square, ends, Fraction(0), verdicts)
    refuses(minima.enclosed_by_proof, square, ends, Fraction(1), [left, right])
    refuses(minima.enclosed_by_proof, task("x**2", "x >= 0"), ends, Fraction(0), [left, right])


@pytest.mark.parametrize(
    ("term", "expected"),
    [("abs(x) + sqrt(x)", True), ("(x - 1)**(1 + 1)", True), ("floor(x)", False), ("0**x", False)],
)
def test_continuity(term, expected):
    assert is_continuous(p(term), {x: Interval.between(0, 1)}, 64) is expected


def test_a_line_is_certified_only_once_it_is_covered():
    cover, near = LineCover(task("(x - 1)**2", "0 <= x <= 4")), (half, 3 * half)
    refuses(cover.least, near)
    refuses(cover.empty)
    refuses(cover.split, (0, 4), Fraction(5))
    refuses(cover.split, (0, 3), Fraction(1))
    cover.split((0, 4), Fraction(1))
    refuses(cover.least, near)
    cover.split((0, 1), Fraction(3, 4))
    cover.split((1, 4), Fraction(5, 4))
    found = cover.least(near)
    assert found.status == "certified"
    refuses(cover.least, (Fraction(2), Fraction(3)))
    assert minima.at_form(found, p("1"), p("7"), []).least is p("(1 - 1)**2")
    refuses(minima.at_form, found, p("1.01"), p("0"), [])
    refuses(LineCover, task("x + y"))


def test_an_infimum_is_not_a_minimum():
    cover = LineCover(task("x", "0 < x <= 1"))
    cover.split((0, 1), half)
    refuses(cover.least, (Fraction(0), half))


def test_a_lattice_is_certified_only_once_it_is_covered():
    cover = LatticeCover(task("abs(3*x - 4)", "0 <= x <= 3", "integer(x)"))
    refuses(cover.least)
    refuses(cover.split, ((0, 3),), 0, 3)
    refuses(cover.split, ((0, 2),), 0, 1)
    cover.settle((1,))
    refuses(cover.least)
    cover.split(((0, 3),), 0, 1)
    assert (cover.least().status, cover.least().place) == ("certified", (p("1"),))
    assert LatticeCover(task("x", "0.2 <= x <= 0.8", "integer(x)")).least().status == "vacuous"
    refuses(LatticeCover, task("x", "0 <= x <= 3"))


def test_a_sample_size_needs_the_tail_every_step_and_a_failure():
    formula = p("n >= 10 and n != 12")
    refuses(Descent, p("n <= 1e9"), n, 16, whole=True)
    refuses(Descent, formula, n, 10, whole=True)
    refuses(Descent, formula, n, 10, whole=True, proof=verdict("n >= 10 and n != 12", "n >= 13"))
    descent = Descent(formula, n, 16, whole=True)
    assert descent.extend(10) is None and descent.start == 16
    refuses(descent.extend, 20)
    refuses(thresholds.least_size, Descent(formula, n, 16, whole=True))
    refuses(thresholds.no_size, formula, descent)
    assert descent.extend(13) and thresholds.least_size(descent).high == 13
    assert thresholds.no_size(p("n < 3"), Descent(p("n >= 3"), n, 16, True)).status == "refuted"


def descended(condition, relation, low, whole=False):
    descent = Descent(condition.seen(relation), x, 16, whole)
    assert descent.extend(low)
    return descent


def test_a_threshold_needs_a_failure_and_all_that_lies_beyond():
    above, two, four = Condition(p("x >= 3"), (), x), Fraction(2), Fraction(4)
    descent = descended(above, "ge", 4)
    assert thresholds.threshold(above, "ge", two, four, descent).status == "certified"
    proof = decide(above.beyond("ge", four), Budget(60))
    assert thresholds.threshold(above, "ge", two, four, proof).status == "proved"
    for evidence in (descent, proof):
        refuses(thresholds.threshold, above, "ge", Fraction(3), four, evidence)
        refuses(thresholds.threshold, above, "ge", two, 5 * half, evidence)
        refuses(thresholds.threshold, above, "le", two, four, evidence)
    refuses(thresholds.threshold, above, "ge", two, four, descended(above, "ge", 4, whole=True))
    cut_off = Condition(p("x >= 3"), (p("x <= 2"),), x)
    refuses(thresholds.threshold, cut_off, "ge", two, four, descended(cut_off, "ge", 4))


def test_that_there_is_no_threshold_needs_both_ends():
    always, one = Condition(p("x + 1 > 1/2"), (), x), Fraction(1)
    sides = [descended(always, relation, 1) for relation in ("ge", "le")]
    assert thresholds.always_holds(always, one, one, *sides).status == "refuted"
    refuses(thresholds.always_holds, always, one, one, sides[0], descended(always, "le", 2))
    between = Condition(p("1 <= x <= 2"), (), x)
    high, low = (descended(between.opposite, relation, 4) for relation in ("ge", "le"))
    ends = (Fraction(4), high), (Fraction(1, 4), low)
    assert thresholds.fails_at_both_ends(between, *ends).status == "refuted"
    refuses(thresholds.fails_at_both_ends, between, ends[0], ends[0])
    cut_off = Condition(p("1 <= x <= 2"), (p("x <= 2"),), x)
    high, low = (descended(cut_off.opposite, relation, 4) for relation in ("ge", "le"))
    refuses(thresholds.fails_at_both_ends, cut_off, (Fraction(4), high), (Fraction(1, 4), low))


def test_a_closed_threshold_must_suffice_and_be_sharp():
    condition = Condition(p("x >= a"), (p("a > 0"),), x)

    def verdicts(form):
        problems = condition.suffices("ge", p(form)), condition.sharpness("ge", p(form), True)
        return [decide(problem, Budget(60)) for problem in problems]

    assert thresholds.closed_threshold(condition, "ge", p("a"), *verdicts("a")).status == "proved"
    for form, proved_for in (("2*a", "2*a"), ("a/2", "a/2"), ("2*a", "a")):
        refuses(thresholds.closed_threshold, condition, "ge", p(form), *verdicts(proved_for))


def test_a_constant_needs_a_proof_and_a_witness_close_together():
    problem, c = Problem(p("x <= C"), (p("x <= 1"),)), p("C")
    holds, fails = ((p(v), verdict(f"x <= {v}", "x <= 1")) for v in ("1", "0.9"))
    assert constants.bracketed(problem, c, holds, fails, Fraction(1, 9)).status == "proved"
    refuses(constants.bracketed, problem, c, holds, fails, Fraction(1, 10))
    refuses(constants.bracketed, problem, c, holds, holds, half)
    refuses(constants.bracketed, problem, c, (p("0.95"), holds[1]), fails, half)
    refuses(constants.ill_posed, problem, c, *fails)
    constrained = Problem(p("x <= C"), (p("C < 0"),))
    refuses(constants.ill_posed, constrained, c, p("1"), verdict("x <= 1", "1 < 0"))


def test_a_zero_needs_its_own_proof():
    assert str(values.of_zero(p("1 - 1"), verdict("1 - 1 == 0")).rounded) == "0"
    refuses(values.of_zero, p("2 - 1"), verdict("1 - 1 == 0"))
    refuses(values.of_zero, p("2 - 1"), verdict("2 - 1 == 0"))
