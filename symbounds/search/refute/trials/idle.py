"""Leave out the assumptions that only give values to names which nothing else reads."""

from collections.abc import Iterator
from functools import lru_cache

from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, Term, free_in, literal
from symbounds.search.refute.models.shape import entry
from symbounds.search.refute.trials.clauses import clause, split


def without_idle(problem: Problem) -> Problem:
    """Any instance of what is left goes on to one of the whole, by working those names out."""
    formulas = list(dict.fromkeys(piece for whole in problem.assumptions for piece in split(whole)))
    lean = problem
    while idle := next(filter(None, _idle(problem.claim, formulas)), None):
        needs = [need.formula for formula in idle for need in conditions(formula)]
        needs = [need for need in needs if _owner(idle[0]) not in need.free and need.is_real]
        formulas = [f for f in dict.fromkeys([*formulas, *needs]) if f not in idle]
        lean = Problem(problem.claim, tuple(formulas))
    return lean


def _idle(claim: Term, formulas: list[Term]) -> Iterator[list[Term]]:
    """For each such name, its one relation, or its recursion and its start."""
    for name in dict.fromkeys(map(_owner, formulas)):
        if name and name not in claim.free:
            own = [formula for formula in formulas if name in formula.free]
            is_start = set(map(_is_initial, own))
            if len(is_start) == len(own) and all(_owner(formula) is name for formula in own):
                yield own


@lru_cache(maxsize=1024)
def _owner(formula: Term) -> Term | None:
    """The name that it sets: on the left of a relation, and on the right only at other places."""
    core, variables, guards = clause(formula)
    if core.op not in RELATIONS or core.op == "ne":
        return None
    left, right = core.args
    head, places = entry(left)
    if head.op not in ("var", "random") or head in variables or head in free_in([*guards, *places]):
        return None
    is_function = left.op == "call" and head in right.free
    is_varied = (core.free & variables) - left.free or (right.is_random and not head.is_random)
    return None if is_function or is_varied or left in right.walk() else head


def _is_initial(formula: Term) -> bool:
    places = entry(formula.args[0])[1] if formula.op == "eq" else ()
    return bool(places) and all(literal(place) is not None for place in places)
