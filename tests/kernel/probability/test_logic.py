"""In every model in which a rule's subgoals hold, its goal holds."""

import pytest

from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.probability import logic
from symbounds.kernel.probability.meaning import meaning, plain
from symbounds.kernel.probability.pointwise import Abstraction, rearrange
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, all_of, implies, node, var

LEAF = var("w")
RANGE = "ForAll($e >= $r, (i, $m, $n))"


def holds(samples, names, goal):
    """For a goal with the new variable: at each of a few values, which cover the ranges here."""
    truths = set()
    for value in (-1, 0, 1, 2, 3, 4) if any(LEAF in t.free for t in goal.terms) else (0,):
        model = samples.evaluator(**names, w=value)
        given = model.holds(all_of(goal.facts))
        truth = given is False or model.holds(implies(all_of(goal.local), goal.claim))
        truths.add(None if given is None and not truth else truth)
    return False if False in truths else truths == {True} or None


def specialised(samples, goal):
    universal = samples.term(samples.rng.choice([RANGE, "ForAll(E[h(z)*($x)] <= $x, z)"]))
    value = samples.term("$k")
    return logic.specialise(goal.to_show(logic.opened(universal, value)), universal, value)


def chained(samples, goal):
    sides = samples.terms("$x ; $x ; $x")
    signs = samples.rng.choices(["le", "lt", "eq", "ge", "gt", "ne"], k=2)
    links = [node(sign, *sides[k : k + 2]) for k, sign in enumerate(signs)]
    return logic.transitivity(goal.to_show(logic.linked(links)), links)


def rearranged(samples, goal):
    x, y = samples.terms("$x ; $x")
    return rearrange(
        goal.to_show(node("le", 2 * x, y + x)), [node("ge", y - x, 0)], lambda _: False
    )


RULES = {
    "assumption": lambda s, goal: logic.assumption(goal.to_show(s.rng.choice(goal.terms))),
    "restate": lambda s, goal: logic.restate(goal, all_of([s.term("$f"), plain(goal.claim)])),
    "conjunction": lambda s, goal: logic.conjunction(goal.to_show(s.term("$f and $f"))),
    "suppose": lambda s, goal: logic.suppose(goal.to_show(s.term("implies($f, E[X] > $r)"))),
    "modus ponens": lambda s, goal: logic.modus_ponens(goal, s.term("$f")),
    "cases": lambda s, goal: logic.cases(goal.to_show(s.term("E[X] > $r")), s.term("X > $r")),
    "generalise": lambda s, goal: logic.generalise(goal.to_show(s.term(RANGE)), LEAF),
    "induction": lambda s, goal: logic.induction(goal.to_show(s.term(RANGE)), LEAF),
    "specialise": specialised,
    "transitivity": chained,
    "rearrange": rearranged,
}


@pytest.mark.parametrize("name", RULES)
def test_the_goal_holds_where_the_subgoals_do(samples, name):
    confirmed = 0
    for _ in range(600):
        fact, claim, local = samples.terms("$x >= -1 ; $f ; $f")
        try:
            step = RULES[name](samples, Goal((fact,), claim, (local,) * samples.rng.randrange(2)))
        except Refusal:
            continue
        names = samples.evaluator().names
        if all(holds(samples, names, subgoal) for subgoal in step.subgoals):
            truth = holds(samples, names, step.goal)
            assert truth is not False, f"{step.goal} in {names}"
            confirmed += bool(truth and samples.evaluator(**names).holds(fact))
        if confirmed == 25:
            return
    pytest.fail(f"the subgoals held only {confirmed} times")


@pytest.mark.parametrize(
    "template",
    [
        "iid($S)",
        "same_law($S)",
        "same_law($b, $b, $x)",
        "rademacher(Lambda(2*I[j] - $r, j))",
        "ghost(J, $S)",
        "centred($x)",
        "centred(Lambda(Indicator(j == 2)*($b - E[B1]), j), $V)",
        "bounded($x, $r, $r)",
        "bounded_differences(Lambda(h(v[1])*h(v[2]), v), a, 2)",
        "adapted($V, Lambda(If(j <= 0, 0, If(j == 1, B1, B1 + 2*B2)), j))",
        "predictable($V, Lambda(If(j <= 0, B1, B1 + 2*B2), j))",
    ],
)
def test_a_named_fact_means_what_the_rules_take_it_to_mean(samples, template):
    pairs = set()
    for _ in range(40):
        named, model = samples.term(template), samples.evaluator()
        pairs.add((model.holds(named), model.holds(meaning(named))))
    assert not pairs & {(True, False), (False, True)}
    assert {named for named, _ in pairs} >= {True, False}
    assert pairs & {(True, True), (False, False)}


def test_passing_to_real_variables_keeps_the_truth_at_each_outcome(samples):
    confirmed = 0
    for _ in range(60):
        claim, lemma = samples.terms("If($f, $x, $x) <= $x ; $f")
        model = samples.evaluator()
        real = Abstraction(claim, [lemma], lambda formula, m=model: bool(m.holds(formula)), {})
        values = {leaf.value: part for part, leaf in real.variables.items()}
        values = {k: node("indicator", v) if v.is_formula else v for k, v in values.items()}
        model = samples.evaluator(**model.names, **values)
        pair = (all_of([lemma, claim]), all_of(real.goal.terms))
        truth = model.holds(all_of([node("implies", *pair), node("implies", *pair[::-1])]))
        assert truth is not False, f"{claim} became {real.goal}"
        confirmed += bool(truth)
    assert confirmed >= 45


def test_a_result_gives_its_conclusion_for_other_values(samples):
    claim, positive, level = samples.terms("P[X >= t] <= E[X]/t ; X >= 0 ; t > 0")
    result, confirmed = Problem(claim, (positive, level)), 0
    names = samples.terms("X ; t")
    for _ in range(150):
        values = dict(zip(names, samples.terms("$x ; $r"), strict=True))
        goal = Goal((logic.valid(result),), logic.instance(result, values)[1])
        model = samples.evaluator()
        if all(model.holds(g.claim) for g in logic.by_result(goal, result, values, "it").subgoals):
            assert model.holds(goal.claim) is not False
            confirmed += 1
    assert confirmed >= 20


def test_a_fixed_name_of_a_result_takes_no_random_value(samples):
    fixed, value = samples.terms("t ; B1")
    result = Problem(samples.term("Sum(1, (i, 1, t)) == E[Sum(1, (i, 1, t))]"))
    goal = Goal((logic.valid(result),), logic.instance(result, {fixed: value})[1])
    with pytest.raises(Refusal, match="must not be random"):
        logic.by_result(goal, result, {fixed: value}, "it")


@pytest.mark.parametrize(
    ("rule", "facts", "claim"),
    [
        (logic.generalise, "w > 0", "ForAll(z > 0, z)"),
        (logic.induction, "w > 5", "ForAll(i <= 1, (i, 1, 2))"),
        (logic.induction, "0 == 0", "ForAll(i <= 1, (i, N, 2))"),
    ],
)
def test_a_rule_refuses_what_would_make_a_false_claim_follow(samples, rule, facts, claim):
    goal = Goal((samples.term(facts),), samples.term(claim))
    with pytest.raises(Refusal):
        rule(goal, LEAF)
    model = samples.evaluator(w=9)
    assert (model.holds(goal.facts[0]), model.holds(goal.claim)) == (True, False)


def test_a_random_supposition_is_not_a_fact(samples):
    claim = samples.term("implies(B1 == 0, E[B1] == 0)")
    [subgoal] = logic.suppose(Goal((), claim)).subgoals
    assert (subgoal.facts, subgoal.everywhere(claim).local) == ((), ())
    assert samples.evaluator().holds(claim) is False


def test_a_chain_may_not_turn(samples):
    links = samples.terms("0 <= 2 ; 2 >= 1")
    with pytest.raises(Refusal, match="changes direction"):
        logic.transitivity(Goal((), Term("ge", samples.terms("0 ; 1"))), links)
