"""The steps on a claim that need no choice: connectives, its shape, and the normal form."""

from collections.abc import Iterator
from functools import partial

from symbounds.budget import Budget
from symbounds.kernel.core import Goal
from symbounds.kernel.real.algebra import ORDER, STRICT, TRIVIAL, gap, rearrange
from symbounds.kernel.real.logic import cases, contrapose, have
from symbounds.kernel.real.products import Product
from symbounds.kernel.real.signs import is_evident
from symbounds.kernel.terms import FALSE, ONE, Term, any_of, conjuncts, negate, node
from symbounds.search.connectives import plain
from symbounds.search.prove.real.context import Context, difficulty
from symbounds.search.prove.real.direct import ask, directly, grade, sign_of
from symbounds.search.prove.real.plans import Move, Open, Plan, apply, given, step
from symbounds.search.prove.real.samples import sample, variables

LOGIC_WORK = 100_000


def from_formulas(goal: Goal, budget: Budget, *formulas: Term) -> Plan | None:
    """Reduce the claim to formulas that give it by logic and linear arithmetic."""
    parts = tuple(part for formula in formulas for part in conjuncts(formula))
    closing = Goal(parts, goal.claim)
    theorem = directly(closing, budget) or ask(closing, "linear", LOGIC_WORK, budget)
    return theorem and step(have(goal, *parts), *[None] * len(parts), theorem)


def without_connectives(goal: Goal, budget: Budget) -> Plan | None:
    for formula in goal.facts:
        if (simpler := plain(formula)) is not formula or formula.op == "and":
            rest = Goal(tuple(f for f in goal.facts if f is not formula), goal.claim)
            same = directly(Goal((formula,), simpler), budget)
            return (
                step(have(goal, simpler), same, Open(rest.assuming(simpler)))
                if same
                else Open(rest)
            )
    claim = plain(goal.claim)
    if claim is not goal.claim or claim.op == "and":
        return from_formulas(goal, budget, claim)
    return None


def by_shape(context: Context, goal: Goal) -> Iterator[Move]:
    """Moves for a claim that is not an inequality."""
    claim, budget, points = goal.claim, context.budget, context.points

    def via(cost: float, *formulas: Term) -> Move:
        return Move(cost, 0, lambda: from_formulas(goal, budget, *formulas))

    if claim is FALSE:
        for formula in goal.facts:
            others = tuple(f for f in goal.facts if f is not formula)
            if formula.op in (*ORDER, "eq") and sample(others, tuple(variables(*goal.facts))).count:
                plan = step(contrapose(goal, formula), Open(Goal(others, negate(formula))))
                yield Move(2 / formula.size, 0, given(plan))
            elif len(others) < 12:
                yield Move(0.5, 0, given(Open(Goal(others, FALSE))))
    elif claim.op == "or":
        yield from (via(0.1, part) for part in claim.args if not points.refute(part))
        undecided = [part for part in claim.args if (points.truth(part) > 0).any()]
        for part in sorted(undecided, key=lambda part: part.size)[:1]:
            if points.refute(part):
                yield Move(0.3, 0, partial(apply, cases, goal, part, negate(part)))
        if len(_disjuncts(claim)) > 2:
            yield Move(0.4, 0, partial(_by_the_hardest, goal, budget))
    elif claim.op == "ne":
        for relation in ("gt", "lt"):
            if not points.refute(Term(relation, claim.args)):
                yield via(0.1, Term(relation, claim.args))
        yield Move(0.5, 0, lambda: step(cases(goal, claim, negate(claim))))
    elif claim.op == "eq":
        yield via(0.8, Term("le", claim.args), Term("ge", claim.args))


def _disjuncts(claim: Term) -> list[Term]:
    return [p for part in claim.args for p in _disjuncts(part)] if claim.op == "or" else [claim]


def _by_the_hardest(goal: Goal, budget: Budget) -> Plan | None:
    """Suppose that all other parts fail. Samples may never meet that case, if it is narrow."""
    *others, hardest = sorted(_disjuncts(goal.claim), key=lambda part: (grade(part), part.size))
    easy = any_of(others)
    inference = cases(goal, easy, negate(easy))
    at_once = ask(Goal((easy,), goal.claim), "linear", LOGIC_WORK, budget)
    rest = at_once and from_formulas(inference.subgoals[1], budget, hardest)
    return rest and step(inference, at_once, rest)


def normal_form(context: Context, goal: Goal) -> Plan | None:
    """Factor the gap, and cancel all but the hardest factor."""
    algebra, points, claim = context.algebra, context.points, goal.claim
    product, strict = algebra.form(gap(claim)), claim.op in STRICT
    if not product.number:
        return step(rearrange(goal, algebra, []))
    if claim.op == "eq":
        return _equation(context, goal, product)
    rest = algebra.signed(product, strict)[1]
    if not rest.powers:
        if rest.number < 0:
            return None
        return _by_factors(context, goal, product)
    bases = sorted((base for base, _ in rest.powers), key=difficulty)
    main = bases.pop()
    for base in bases:
        if points.sign(base) is None:
            return step(cases(goal, node("gt", base, 0), node("le", base, 0)))
    weight = context.quotient(product, Product(1, ((main, 1),)))
    sign = -1 if points.sign(algebra.write(weight)) == -1 else 1
    if not bases and rest.powers[0][1] == 1:
        sign = 1 if rest.number > 0 else -1
    reduced = context.relation(algebra.expand(Product(sign, ((main, 1),))), claim)
    rest_open = Open(goal.to_show(reduced), reduced=True)
    if reduced is claim:
        return rest_open
    factor = algebra.write(algebra.times(Product(sign), weight))
    return step(rearrange(goal, algebra, [(factor, reduced)]), rest_open)


def _by_factors(context: Context, goal: Goal, product: Product) -> Plan:
    """Every factor has a known sign. Those that a reader would not see at once are spelled out."""
    signs = [
        theorem
        for base, power in product.powers
        if power > 0
        and power % 2 == 1
        and base.size > 5
        and not is_evident(node("ge", base, 0), goal.facts)
        and (theorem := sign_of(base, goal.facts, context.budget))
    ]
    told = have(goal, *(theorem.goal.claim for theorem in signs))
    pairs = [(context.algebra.write(product), TRIVIAL)]
    plan = step(rearrange(goal, context.algebra, pairs))
    return step(told, *signs, plan) if signs and signs[0].goal.claim is not goal.claim else plan


def _equation(context: Context, goal: Goal, product: Product) -> Plan | None:
    algebra = context.algebra
    for base, exponent in product.powers:
        if exponent == 1 and context.points.sign(base) == 0:
            core = Product(1, ((base, 1),))
            reduced = context.relation(algebra.expand(core), goal.claim)
            form = algebra.form(gap(reduced))
            if not form.number:
                continue
            weight = context.quotient(product, form)
            inference = rearrange(goal, algebra, [(algebra.write(weight), reduced)])
            return step(inference, Open(goal.to_show(reduced), reduced=True))
    return None


def with_known(context: Context, goal: Goal, work: int, engine: str = "") -> Plan | None:
    """Z3, with claim and facts in normal form, so that they share their unknowns."""
    algebra = context.algebra

    def apart(formula: Term) -> Term:
        return formula.with_args(
            [algebra.write_sum(context.summands(side), merge=False) for side in formula.args]
        )

    forms = {apart(known.formula): known for known in context.known}
    sources = {known.source for known in context.known}
    kept = [f for f in goal.facts if f not in sources or grade(f) == 0]
    claim = apart(goal.claim)
    bare = Goal((), claim).assuming(*kept, *forms)
    if engine:
        theorem = ask(bare, engine, work, context.budget, curved=True)
    else:
        theorem = directly(bare, context.budget, work)
    if theorem is None:
        return None
    new = [formula for formula in theorem.goal.facts if formula not in goal.facts]
    plans = [
        forms[f].plan
        if f is forms[f].formula
        else step(rearrange(goal.to_show(f), algebra, [(ONE, forms[f].formula)]), forms[f].plan)
        for f in new
    ]
    plan = step(have(goal.to_show(claim), *new), *plans, theorem)
    return plan if claim is goal.claim else step(rearrange(goal, algebra, [(ONE, claim)]), plan)
