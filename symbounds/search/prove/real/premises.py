"""The steps on the facts that need no choice: equations, kinks, and facts that are idle."""

from contextlib import suppress
from math import ceil, floor

import numpy as np

from symbounds.budget import Budget
from symbounds.kernel.core import Goal, Refusal, Theorem
from symbounds.kernel.real.algebra import ORDER, STRICT, gap, rearrange, sides
from symbounds.kernel.real.logic import cases, have, replace, replaced
from symbounds.kernel.real.signs import is_evident, is_whole, sign_table
from symbounds.kernel.terms import ZERO, Term, all_of, any_of, fact, literal, node
from symbounds.search.prove.real.context import Context, context_of, difficulty
from symbounds.search.prove.real.direct import ask, connected, directly, grade, is_bulky, sign_of
from symbounds.search.prove.real.plans import Open, Plan, step
from symbounds.search.prove.real.samples import plain_bounds, sample, subterms, variables
from symbounds.search.prove.real.tidy import LOGIC_WORK
from symbounds.search.traits import KINKS


def _as_cases(formula: Term) -> Term | None:
    """A comparison with an absolute value, a maximum or a minimum, as one for each branch."""
    if formula.op == "eq" and formula.args[1].op in ("max", "min") and formula.args[1].free:
        value, kink = formula.args
        beyond = "le" if kink.op == "min" else "ge"
        return (
            any_of(
                all_of(
                    node("eq" if other is winner else beyond, value, other) for other in kink.args
                )
                for winner in kink.args
            )
            if len(kink.args) <= 4
            else None
        )
    for k, side in enumerate(formula.args if formula.op in ORDER else ()):
        if side.op in ("abs", "max", "min") and side.free and len(side.args) <= 4:
            branches = (side.args[0], -side.args[0]) if side.op == "abs" else side.args
            parts = [replaced(formula, side, branch) for branch in branches]
            is_small = (formula.op in ("le", "lt")) == (k == 0)
            return (all_of if is_small != (side.op == "min") else any_of)(parts)
    return None


def without_kinks(goal: Goal, budget: Budget) -> Plan | None:
    """Open up a fact's kink, unless the claim has it too and may use it whole."""
    own = subterms(goal.claim)
    for formula in goal.facts:
        opened = _as_cases(formula)
        if opened is None or any(side.op in KINKS and side in own for side in formula.args):
            continue
        if opened.op == "or" and not formula.free <= goal.claim.free:
            continue
        if theorem := ask(Goal((formula,), opened), "linear", LOGIC_WORK, budget):
            rest = Goal(tuple(f for f in goal.facts if f is not formula), goal.claim)
            after: Plan = Open(rest.assuming(opened))
            if opened.op == "or":
                branches = [Open(rest.assuming(part)) for part in opened.args]
                after = step(cases(rest.assuming(opened), *opened.args), *branches)
            return step(have(goal, opened), theorem, after)
    return None


def without_equations(goal: Goal) -> Plan | None:
    """Put its value for a variable that an equation gives outright."""
    for x in variables(*goal.facts):
        for relation, value in plain_bounds(goal.facts, x):
            if relation == "eq":
                return step(replace(goal, x, value))
    return None


def by_one_equation(goal: Goal, budget: Budget) -> Plan | None:
    """Among several equations, one alone may make the claim an identity."""
    if goal.claim.op not in ("le", "ge", "eq") or sum(f.op == "eq" for f in goal.facts) < 2:
        return None
    for x in variables(goal.claim):
        for value in [value for op, value in plain_bounds(goal.facts, x) if op == "eq"]:
            put = replace(goal, x, value)
            after = put.subgoals[1]
            light = Goal(
                tuple(f for f in after.facts if f.op != "eq" and not grade(f)), after.claim
            )
            with suppress(Refusal):
                return step(
                    put, None, step(rearrange(light, context_of(light, budget).algebra, []))
                )
    return None


def solved_equation(context: Context, goal: Goal) -> Plan | None:
    """Solve an equation among the facts for one of its variables."""
    algebra = context.algebra
    if not any(formula.op == "eq" for formula in goal.facts):
        return None
    equations = [known for known in context.known if known.formula.op == "eq"]
    options = [
        (root, x, known)
        for known in equations
        for x in variables(known.formula)
        for root in context.roots(known.summands, x)
    ]
    options.sort(key=lambda option: (_has_nested_roots(option[0]), option[0].size))
    for root, x, known in options[:6]:
        solved = goal.to_show(node("eq", x, root))
        weight = context.quotient(algebra.form(gap(solved.claim)), algebra.add(known.summands))
        proof: Plan | None
        try:
            pairs = [(algebra.write(weight), known.formula)]
            proof = step(rearrange(solved, algebra, pairs), known.plan)
        except Refusal:
            proof = directly(solved, context.budget)
        if proof:
            return step(have(goal, solved.claim), proof)
    return None


def _has_nested_roots(term: Term) -> bool:
    roots = [part for part in subterms(term) if part.op == "sqrt" and part.free]
    return any(inner in subterms(outer.args[0]) for outer in roots for inner in roots)


def chosen_case(context: Context, goal: Goal) -> Plan | None:
    """Replace each fact "a or b" with the part that is easily seen to hold."""
    chosen: dict[Term, Theorem] = {}
    for formula in goal.facts:
        for part in formula.args if formula.op == "or" and context.points.count else ():
            if not _passes_integers(context, part) and (
                theorem := context.settle(goal.to_show(part))
            ):
                chosen[formula] = theorem
                break
    if not chosen:
        return None
    proofs = {theorem.goal.claim: theorem for theorem in chosen.values()}
    rest = Goal(tuple(f for f in goal.facts if f not in chosen), goal.claim)
    return step(have(goal, *proofs), *proofs.values(), Open(rest.assuming(*proofs)))


def _passes_integers(context: Context, formula: Term) -> bool:
    """Whether it denies that a term is an integer, though the term seems to run through one."""
    if formula.op != "not" or formula.args[0].op != "fact":
        return False
    term = formula.args[0].args[0]
    is_discrete = any(f.op in ("fact", "not") and f.free & term.free for f in context.facts)
    floors = np.floor(context.points.value(term))
    return not is_discrete and bool(floors.min() < floors.max())


def with_signs(goal: Goal, budget: Budget) -> Plan | None:
    """State the signs of variables that only involved facts give, before those are dropped."""
    found = []
    for x in variables(goal.claim):
        about = [formula for formula in goal.facts if x in formula.free]
        if len(sign_table(goal.facts).of(x)) == 3 and any(grade(formula) for formula in about):
            theorem = sign_of(x, goal.facts, budget)
            found += [theorem] if theorem and theorem.goal.claim is not goal.claim else []
    return step(have(goal, *(theorem.goal.claim for theorem in found)), *found) if found else None


def sharpened(goal: Goal, budget: Budget) -> Plan | None:
    """For an integer, turn n > 0 into n >= 1."""
    for formula in goal.facts:
        for x in variables(formula) if formula.op in ORDER else ():
            for relation, bound in plain_bounds((formula,), x):
                value = literal(bound)
                if fact("integer", x) not in goal.facts or value is None:
                    continue
                edge = {
                    "gt": floor(value) + 1,
                    "ge": ceil(value),
                    "lt": ceil(value) - 1,
                    "le": floor(value),
                }[relation]
                if edge != value:
                    return _restated(goal, formula, node(relation[0] + "e", x, edge), budget)
    return None


def _restated(goal: Goal, formula: Term, sharper: Term, budget: Budget) -> Plan | None:
    whole = (f for f in goal.facts if f.op == "fact" and f.free <= formula.free)
    theorem = directly(Goal((formula, *whole), sharper), budget)
    rest = Goal(tuple(f for f in goal.facts if f is not formula), goal.claim)
    return theorem and step(have(goal, sharper), theorem, Open(rest.assuming(sharper)))


def with_unit_gaps(goal: Goal, budget: Budget) -> Plan | None:
    """In a claim about binomials, turn k < n into k <= n - 1."""
    if any(term.op == "binomial" for term in subterms(goal.claim)):
        for formula in goal.facts:
            if formula.op in STRICT and all(is_whole(side, goal.facts) for side in formula.args):
                small, large = sides(formula)
                if small.free and large.free:
                    return _restated(goal, formula, node("le", small, large - 1), budget)
    return None


def _is_sole_bound(formula: Term, facts: list[Term]) -> bool:
    """Whether it bounds a variable on a side where no other fact does so outright."""
    return any(
        sum(other[0] == relation[0] for other, _ in plain_bounds(tuple(facts), x)) == 1
        for x in formula.args
        if x.op == "var"
        for relation, _ in plain_bounds((formula,), x)
    )


def essential(goal: Goal, budget: Budget, thorough: bool) -> Goal:
    """The goal without the facts that are apart from the claim or follow from simpler ones."""
    facts = [f for f in connected(goal.facts, goal.claim) if not is_evident(f, ())]
    for formula in sorted(facts, key=lambda f: (f.op in ORDER, -f.size)):
        if formula.op == "fact":
            continue
        is_sign = formula.op in ORDER and formula.args[0].op == "var" and formula.args[1] is ZERO
        others = tuple(f for f in facts if f is not formula and f.free <= formula.free)
        implied = is_evident(formula, others)
        is_likely_needed = is_sign or is_bulky(formula)
        if thorough and not implied and not is_likely_needed and not _is_sole_bound(formula, facts):
            others = tuple(f for f in facts if f is not formula and grade(f) <= grade(formula))
            simpler = tuple(f for f in connected(others, formula) if f.size <= formula.size + 2)
            if simpler or grade(formula):
                names = tuple(variables(formula, *simpler))
                doubtful = grade(formula) and sample(simpler, names).refute(formula)
                implied = not doubtful and bool(directly(Goal(simpler, formula), budget, 3_000))
        if implied:
            facts.remove(formula)
    return Goal(tuple(facts), goal.claim)


def without_outsiders(context: Context, goal: Goal) -> Plan | None:
    """Drop a variable that the claim lacks, keeping what its bounds say of the others."""
    for x in variables(*goal.facts):
        if x in goal.claim.free:
            continue
        about = [f for f in goal.facts if x in f.free and f.op in ORDER]
        bounds = context.bounds(x)
        if {bound.source for bound in bounds if bound.side} != set(about):
            continue
        kept = [
            node(
                "lt" if low.source.op in STRICT or high.source.op in STRICT else "le",
                low.value,
                high.value,
            )
            for low in bounds
            for high in bounds
            if (low.side, high.side) == (1, -1)
        ]
        theorems = [directly(goal.to_show(formula), context.budget) for formula in kept]
        if len(kept) > 4 or not all(theorems):
            continue
        smaller = Goal(tuple(f for f in goal.facts if x not in f.free), goal.claim).assuming(*kept)
        if not sample(smaller.facts, tuple(variables(*smaller.terms))).refute(goal.claim):
            return step(have(goal, *kept), *theorems, Open(smaller))
    return None


def without_heavy_facts(goal: Goal) -> Plan | None:
    """Drop the involved facts that the points say are not needed."""
    facts, names = goal.facts, tuple(variables(*goal.terms))
    for formula in sorted(goal.facts, key=difficulty, reverse=True)[:3]:
        is_domain = formula.args[-1] is ZERO and formula.args[0] in subterms(goal.claim)
        if difficulty(formula) > 2.6 and grade(formula) and not is_domain:
            others = tuple(f for f in facts if f is not formula)
            points = sample(others, names)
            undefined = np.count_nonzero(np.isnan(points.value(gap(goal.claim))))
            if undefined < 0.2 * points.count and not points.refute(goal.claim):
                facts = others
    return Open(Goal(facts, goal.claim)) if facts != goal.facts else None
