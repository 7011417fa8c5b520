"""Rules that rest on logic and order alone."""

from collections.abc import Mapping, Sequence

from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Goal, Reduction, Refusal, real_rule
from symbounds.kernel.operators import LETTERS, OPERATORS, domain
from symbounds.kernel.real.algebra import STRICT, sides
from symbounds.kernel.terms import MIRRORED, Term, any_of, fact, negate, node


@real_rule
def have(goal: Goal, *formulas: Term) -> Reduction:
    """Show the formulas, then use them."""
    return Reduction([*map(goal.to_show, formulas), goal.assuming(*formulas)])


@real_rule
def cases(goal: Goal, *alternatives: Term) -> Reduction:
    """One of the alternatives holds, and the claim follows from each."""
    subgoals = [goal.assuming(alternative) for alternative in alternatives]
    if len(alternatives) != 2 or alternatives[1] is not negate(alternatives[0]):
        subgoals.append(goal.to_show(any_of(alternatives)))
    return Reduction(subgoals)


@real_rule
def contrapose(goal: Goal, formula: Term) -> Reduction:
    """If the claim fails, then so does one of the facts."""
    if formula not in goal.facts:
        raise Refusal(f"{formula} is not among the facts")
    others = tuple(other for other in goal.facts if other is not formula)
    subgoal = Goal(others, negate(formula)).assuming(negate(goal.claim))
    return Reduction([subgoal])


@real_rule
def define(goal: Goal, name: Term, value: Term) -> Reduction:
    """Give a term a name that is not in use."""
    if name.op != "var" or any(name in term.free for term in (*goal.terms, value)):
        raise Refusal(f"{name} is not a new variable")
    return Reduction([goal.assuming(node("eq", name, value))])


def replaced(term: Term, old: Term, new: Term) -> Term:
    done = {old: new}
    for part in term.walk():
        if part not in done:
            done[part] = part.with_args([done[operand] for operand in part.args])
    return done[term]


@real_rule
def replace(goal: Goal, old: Term, new: Term) -> Reduction:
    """Put ``new`` for ``old`` in the claim and the facts; the two must be equal."""
    if not old.free or old.is_formula or new.is_formula:
        raise Refusal("only a value that varies can be replaced")
    *facts, claim = (replaced(term, old, new) for term in goal.terms)
    subgoals = [goal.to_show(node("eq", old, new)), Goal((), claim).assuming(*facts)]
    return Reduction(subgoals)


@real_rule
def specialise(goal: Goal, general: Goal, values: Mapping[Term, Term]) -> Reduction:
    """The goal is a case of a more general one, whose facts must then be shown."""
    if any(name.op != "var" or not value.is_real for name, value in values.items()):
        raise Refusal("values are real terms, given to variables")
    if substitute(general.claim, values) is not goal.claim:
        raise Refusal("the claim is not a case of the general one")
    needs = [goal.to_show(substitute(formula, values)) for formula in general.facts]
    return Reduction([general, *needs])


@real_rule
def induct(goal: Goal, n: Term, start: Term, region: Sequence[Term]) -> Reduction:
    """The claim holds at n = start, and passes from each whole n to the next.

    The formulas of ``region`` hold at n, and at each whole number from the start up to it.
    """
    if n.op != "var" or n in start.free or start.is_formula:
        raise Refusal(f"induction needs a variable, and a start that does not depend on {n}")
    others = Goal(tuple(formula for formula in goal.facts if n not in formula.free), goal.claim)
    *at_start, first = (substitute(formula, {n: start}) for formula in (*region, goal.claim))
    *at_next, following = (substitute(formula, {n: n + 1}) for formula in (*region, goal.claim))
    reached = [fact("integer", n), node("ge", n, start)]
    inside = others.assuming(*reached, *at_next)
    subgoals = [
        others.assuming(*at_start).to_show(first),
        inside.assuming(goal.claim).to_show(following),
        *map(inside.to_show, region),
        *map(goal.to_show, (fact("integer", start), *reached, *region)),
    ]
    return Reduction(subgoals)


@real_rule
def both_sides(goal: Goal, function: str) -> Reduction:
    """Compare the sides after "log", "exp" or "square", each increasing on its domain."""
    claim = goal.claim
    small, large = sides(claim)
    if function == "log":
        needs = [node("gt", small, 0), node("gt", large, 0)]
    elif function == "square":
        needs = [node("ge", large, 0)]
        if claim.op == "eq":
            needs.append(node("ge", small, 0))
    elif function == "exp":
        needs = []
    else:
        raise Refusal(f"{function} is not one of log, exp and square")
    after = [side**2 if function == "square" else node(function, side) for side in claim.args]
    return Reduction([goal.to_show(need) for need in (claim.with_args(after), *needs)])


@real_rule
def compare_inside(goal: Goal) -> Reduction:
    """Both sides are the same monotone function; compare its arguments."""
    claim = goal.claim
    small, large = sides(claim)
    entry = OPERATORS.get(small.op)
    if not (entry and entry.trend and small.op == large.op and len(small.args + large.args) == 2):
        raise Refusal("the sides are not one monotone function of two arguments")
    if not entry.strictly and claim.op in (*STRICT, "eq"):
        raise Refusal(f"{small.op} may be level between the arguments")
    letter = LETTERS[0]
    conditions = domain(node(small.op, letter))
    if conditions is None:
        raise Refusal(f"nothing says where {small.op} is defined")
    relation = claim.op if entry.trend > 0 else MIRRORED[claim.op]
    needs = [node(relation, *(side.args[0] for side in claim.args))]
    arguments = [small.args[0], large.args[0]][:: entry.trend]  # the lesser first
    for condition in conditions:
        is_lower_bound = condition.op in ("gt", "ge") and condition.args[0] is letter
        meeting = arguments[:1] if is_lower_bound and not condition.args[1].free else arguments
        needs += [substitute(condition, {letter: argument}) for argument in meeting]
    return Reduction([goal.to_show(need) for need in needs])
