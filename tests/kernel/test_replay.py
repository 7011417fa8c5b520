"""A derivation is data: replay makes the same theorem again, and nothing else."""

import pickle
import random
from fractions import Fraction
from functools import cache

import pytest

import symbounds as sb
from symbounds.budget import Budget, OutOfTime
from symbounds.catalog import get
from symbounds.kernel.binding import mark_random
from symbounds.kernel.core import RULES, Goal, Refusal, settles
from symbounds.kernel.probability import logic, moments
from symbounds.kernel.probability.moments import moment
from symbounds.kernel.problem import Problem
from symbounds.kernel.real.bernstein import bernstein
from symbounds.kernel.real.boxes import subdivide
from symbounds.kernel.real.floors import branch_and_bound
from symbounds.kernel.real.logic import contrapose, define, have
from symbounds.kernel.real.shrinking import shrink
from symbounds.kernel.real.signs import evident
from symbounds.kernel.real.solver import arithmetic
from symbounds.kernel.replay import derivation_of, replay
from symbounds.kernel.terms import ONE, ZERO, Term, negate, var
from symbounds.search.decide import decide
from symbounds.search.store.reading import read
from symbounds.search.store.writing import to_bytes
from symbounds.syntax.inputs import make_problem

DIFFERENCES = "bounded_differences(g, c, n)"
POSITIVE = ["a > 0", "b > 0", "c > 0"]
CLAIMS = [
    ("Sum(g**t, (t, 0, oo)) == 1/(1 - g)", ["0 < g < 1"]),
    ("sqrt(a + b) <= sqrt(a) + sqrt(b)", ["a >= 0", "b >= 0"]),
    ("min(1, u) <= 2*log(1 + u)", ["u >= 0"]),
    ("2*x/(2 + x) <= log(1 + x)", ["x >= 0"]),
    ("exp(x) - 1 <= 2*x", ["x <= 1", "x >= 0"]),
    ("x*log(1 + x) < 1 + x*log(x)", ["x > 0", "x <= 13"]),
    ("x*t - v*(exp(x) - x - 1) <= v*((1 + t/v)*log(1 + t/v) - t/v)", ["v > 0", "t > 0"]),
    ("log(N)/h + h*T/8 <= sqrt(T/2*log(N))", ["h == sqrt(8*log(N)/T)", "N >= 2", "T >= 1"]),
    ("exp(-m*(a + sqrt(log(log(2*r)/log(2))/m))**2) <= exp(-m*a**2)", ["a > 0", "m > 1", "r >= 1"]),
    ("erfc(x) <= exp(-x**2)/(x*sqrt(pi))", ["x > 0"]),
    ("factorial(n) >= 2**(n - 1)", ["integer(n)", "n >= 1"]),
    ("Sum(1/i, (i, 1, 30)) < x", ["x >= 4"]),
    ("a/sqrt(a*a + 8*b*c) + b/sqrt(b*b + 8*c*a) + c/sqrt(c*c + 8*a*b) >= 1", POSITIVE),
    ("P[abs(X - E[X]) >= t] <= Var[X]/t**2", ["t > 0"]),
    ("E[(X + Y)**2] == E[X**2] + 2*E[X]*E[Y] + E[Y**2]", ["independent(X, Y)"]),
    ("Product(1 - a[i], (i, 1, n)) <= exp(-Sum(a[i], (i, 1, n)))", ["a[i] <= 1", "n >= 1"]),
]


def term(text):
    return mark_random(sb.parse(text, functions="g"), "XYN")


@cache
def searched():
    verdicts = [decide(make_problem(*case, random="X Y"), Budget(60)) for case in CLAIMS]
    assert {verdict.status for verdict in verdicts} == {"proved"}
    return [verdict.proofs[-1] for verdict in verdicts]


def from_its_subgoals(rule, claim, *arguments):
    needs = tuple(goal.claim for goal in rule(Goal((), claim), *arguments).subgoals)
    inference = rule(Goal(needs, claim), *arguments)
    return inference.close(*(logic.assumption(goal).close() for goal in inference.subgoals))


def by_arithmetic(inference):
    proofs = (arithmetic(goal, [], "solve", 10**6, 60).close() for goal in inference.subgoals)
    return inference.close(*proofs)


@cache
def by_hand():
    """The rules that a search for a small claim seldom needs."""
    x, half = var("x"), Fraction(1, 2)
    real = Goal((term("x >= 1"), term("x <= 2")), term("x**2 < 5"))
    bowl = Goal((), term("x**2 - x >= -1/4"))
    finite = [
        (moments.moment_from_operands, "X*Y", [half, half]),
        (moments.moment_at_random_index, "a[N]", term("Let(a[i], (i, N))"), ONE, var("n")),
        (moments.moment_of_partial_mean, "Let(E[Y], (z, X))", term("N")),
        (moments.moment_from_differences, "g(Seq(X[j], (j, 1, n)))", term(DIFFERENCES)),
        (moments.moment_of_known, "X"),
        (moments.moment_of_vector, "unit(N)"),
        (moments.weaker_moment, "X", moment(term("X"), half, ZERO)),
        (moments.moment_between, "X", ZERO, term("Y")),
        (moments.moment_of_root, "X", term("2")),
        (moments.moment_of_copy, "X", term("Y")),
        (moments.moment_of_independent_product, "X*Y"),
    ]
    lemma, at = Problem(term("x**2 >= 0")), {x: term("E[X]")}
    instance = Goal((logic.valid(lemma),), logic.instance(lemma, at)[1])
    return [
        logic.by_result(instance, lemma, at, "a lemma").close(),
        by_arithmetic(subdivide(real, {x: (Fraction(1), Fraction(2))}, 50, budget=Budget(60))),
        by_arithmetic(bernstein(real, {x: (Fraction(1), Fraction(2))}, [], 50, Budget(60))),
        by_arithmetic(shrink(real, {x: (Fraction(1), Fraction(2))}, [], 50, Budget(60))),
        branch_and_bound(bowl, (x,), (half,), (), ((0, 0, half),), Budget(60)).close(),
        by_arithmetic(contrapose(real, real.facts[1])),
        by_arithmetic(define(real, var("y"), x + 1)),
        from_its_subgoals(logic.cases, term("X > 0"), term("Y > 0")),
        from_its_subgoals(logic.transitivity, term("X < 2"), [term("X < Y"), term("Y <= 2")]),
        *(from_its_subgoals(rule, moment(term(t), 1, ZERO), *rest) for rule, t, *rest in finite),
    ]


@cache
def catalogue():
    ids = ("lemma.telescoping", "lemma.sum_complexity")
    steps = [step for id in ids for step in get(id).check().steps]
    return [theorem for step in steps for theorem in step.verdict.proofs]


def test_every_rule_replays_to_the_same_goal_and_provisos():
    theorems, used = [*searched(), *by_hand(), *catalogue()], set()
    for theorem in theorems:
        derivation = pickle.loads(pickle.dumps(derivation_of(theorem)))
        again = replay(derivation, theorem.goal)
        assert again.goal == theorem.goal
        assert {t.reliance for t in again.walk()} == {t.reliance for t in theorem.walk()}
        assert again.application == theorem.application
        assert all(map(is_data, derivation))
        used |= {step.rule for step in derivation}
    assert used == set(RULES)
    assert any(theorem.reliance and theorem.reliance.needs for theorem in theorems)


def test_every_rule_comes_back_from_the_store():
    theorems = [*searched(), *by_hand(), *catalogue()]
    again = read(to_bytes(theorems), Budget(600))
    assert [t and (t.goal, t.reliance) for t in again] == [(t.goal, t.reliance) for t in theorems]


def is_data(value):
    if isinstance(value, tuple):
        return all(map(is_data, value))
    return value is None or type(value) in (Term, Goal, Problem, str, int, bool, float, Fraction)


def test_a_deep_proof_with_shared_parts_is_flat():
    goal = Goal((term("x > 0"),), term("x > 0"))
    theorem = evident(goal).close()
    for _ in range(5_000):
        theorem = have(goal, goal.claim).close(theorem, theorem)
    derivation = pickle.loads(pickle.dumps(derivation_of(theorem)))
    assert len(derivation) == 5_001
    assert replay(derivation, goal).goal == goal


def test_arguments_that_change_later_do_not_change_the_theorem():
    links = [term("X < Y"), term("Y <= 2")]
    theorem = from_its_subgoals(logic.transitivity, term("X < 2"), links)
    links.clear()
    assert replay(derivation_of(theorem), theorem.goal).goal == theorem.goal


def altered_value(value, pool, draw):
    if isinstance(value, tuple) and value and draw.random() < 0.8:
        k = draw.randrange(len(value))
        middle = () if draw.random() < 0.3 else (altered_value(value[k], pool, draw),)
        return (*value[:k], *middle, *value[k + 1 :])
    junk = [None, -1, 0, 10**6, float("nan"), "log", True, (), Fraction(-1, 2)]
    return draw.choice([other for other in draw.choice([pool, junk]) if other != value])


def altered(step, part, pool, draw):
    if part == "rule":
        return step._replace(rule=draw.choice(sorted({*RULES, "axiom"} - {step.rule})))
    if part == "claim":
        claim = altered_value(step.goal.claim, pool, draw)
        return step._replace(goal=Goal(step.goal.facts, claim, step.goal.local))
    if part == "fact":
        facts = altered_value(step.goal.facts, pool, draw)
        return step._replace(goal=Goal(facts, step.goal.claim, step.goal.local))
    others = pool if part == "arguments" else range(30)
    return step._replace(**{part: altered_value(getattr(step, part), others, draw)})


@pytest.mark.parametrize("part", ["rule", "arguments", "premises", "signs", "fact", "claim"])
def test_an_altered_derivation_is_refused_unless_it_is_still_a_proof(part):
    draw, refused, tried = random.Random(part), 0, 0
    for theorem in [*searched(), *by_hand()]:
        steps = derivation_of(theorem)
        pool = list(dict.fromkeys(t for step in steps for t in step.goal.claim.walk()))
        places = [k for k, step in enumerate(steps) if getattr(step, part, True)]
        for k in draw.sample(places, min(len(places), 3)):
            forged = (*steps[:k], altered(steps[k], part, pool, draw), *steps[k + 1 :])
            tried += 1
            try:
                again = replay(forged, theorem.goal)
            except Refusal:
                refused += 1
                continue
            assert settles(again, theorem.goal)
            assert replay(derivation_of(again), theorem.goal).goal == again.goal
    assert refused > tried / 2


def rewritten(steps, change):
    return tuple(step._replace(goal=change(step.goal)) for step in steps)


@pytest.mark.parametrize("k", range(len(CLAIMS)))
def test_a_forgery_that_agrees_with_itself_proves_nothing_false(k):
    theorem = searched()[k]
    steps, claim, facts = derivation_of(theorem), theorem.goal.claim, theorem.goal.facts

    def opposite(goal):
        return goal.to_show(negate(claim)) if goal.claim is claim else goal

    def unconditional(goal):
        return Goal(tuple(f for f in goal.facts if f not in facts), goal.claim, goal.local)

    # With no assumption, the only facts are that the claim is defined: they may be idle.
    for change in (opposite, unconditional) if CLAIMS[k][1] else (opposite,):
        for derivation in (steps, rewritten(steps, change)):
            with pytest.raises(Refusal):
                replay(derivation, change(theorem.goal))


@pytest.mark.parametrize("direction", [float("nan"), None, "1", ONE])
def test_an_argument_of_another_type_never_reaches_its_rule(direction):
    steps = derivation_of(searched()[2])
    k = next(k for k, step in enumerate(steps) if step.rule == "real.monotone")
    x, anchor, _, *rest = steps[k].arguments
    forged = (*steps[:k], steps[k]._replace(arguments=(x, anchor, direction, *rest)))
    with pytest.raises(Refusal, match="not of the type"):
        replay(forged, steps[k].goal)


def test_a_step_cannot_rest_on_itself_and_nothing_proves_nothing():
    goal = Goal((), term("1 < 0"))
    [step] = derivation_of(evident(Goal((goal.claim,), goal.claim)).close())
    circle = step._replace(goal=goal, rule="real.have", premises=(0,))
    for derivation in ((), (step,), (circle,), (circle._replace(premises=(-1,)),), ("step",)):
        with pytest.raises(Refusal):
            replay(derivation, goal)


def test_a_replay_keeps_to_its_budget():
    with pytest.raises(OutOfTime):
        replay(derivation_of(searched()[0]), searched()[0].goal, Budget(0))
