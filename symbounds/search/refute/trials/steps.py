"""The assumptions that tie an entry to others of its kind, and so are met one entry at a time.

These are recursions, monotonicity, conditional means, and relations between values of a function.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from symbounds.kernel.binding import replace
from symbounds.kernel.terms import ONE, RELATIONS, ZERO, Term, free_in, literal
from symbounds.search.refute.models.shape import Role, Shape, entry, isolated
from symbounds.search.refute.trials.clauses import Clause, clause, running


@dataclass(frozen=True)
class Step:
    """``side op bound``, where the side is an entry of the name or a mean of one."""

    name: str
    side: Term
    op: str
    bound: Term
    said: Clause

    @property
    def is_mean(self) -> bool:
        return self.side.op == "expect"

    @cached_property
    def places(self) -> tuple[Term, ...]:
        return entry(self.side.args[0] if self.is_mean else self.side)[1]

    @property
    def reads(self) -> frozenset[Term]:
        return free_in([self.side, self.bound, *self.said.guards]) - self.said.variables


def read_steps(shape: Shape) -> dict[str, list[Step]]:
    """Each such assumption goes to one name: that of its latest entry, or else its first."""
    found: dict[str, list[Step]] = {}
    for said in map(clause, shape.assumptions):
        if said.core.op in RELATIONS and said.core.op != "ne" and len(set(said.core.args)) > 1:
            forms = list(_forms(shape, said))
            needed = [step for step in forms if _is_needed(step, shape.roles[step.name])]
            if needed:
                name = max(needed, key=lambda step: _rank(step, shape.roles[step.name])).name
                found.setdefault(name, []).extend(step for step in forms if step.name == name)
    return found


def _forms(shape: Shape, said: Clause) -> Iterator[Step]:
    for side, op, bound in isolated(said.core, False):
        inner = side.args[0] if side.op == "expect" else side
        role = shape.role(inner)
        if not role or role.leaf in said.variables:
            continue
        is_entry = len(entry(inner)[1]) == role.depth + role.arity
        if not is_entry or (bound.is_random and not (role.is_random or role.arity)):
            continue
        if side not in bound.walk():
            yield Step(role.name, side, op, bound, said)
        elif op == "eq" and side is inner:  # as x[t] in y == x[t] - c*x[t]; right if it is affine
            gap = said.core.args[0] - said.core.args[1]
            at_zero, at_one = (replace(gap, {side: value}) for value in (ZERO, ONE))
            yield Step(role.name, side, op, at_zero / (at_zero - at_one), said)


def _is_needed(step: Step, role: Role) -> bool:
    """Whether drawing the entry between limits that the other names set would not do."""
    if step.is_mean:
        return role.is_random and (len(step.side.args) == 2 or role.leaf in step.bound.free)
    if not step.places:
        return False
    indices = free_in(step.places) & step.said.variables
    has_trend = role.depth and not role.is_random and not indices.isdisjoint(_bare(step.bound))
    return step.op == "eq" or role.leaf in step.bound.free or bool(has_trend)


def _bare(term: Term) -> frozenset[Term]:
    """The names that stand outside subscripts."""
    if term.op == "index":
        return frozenset()
    return frozenset().union(*map(_bare, term.args)) if term.args else term.free


def _rank(step: Step, role: Role) -> tuple[bool, bool, int]:
    has_law = bool(role.traits - {"adapted", "predictable", "condition"} or role.apart)
    return step.is_mean, not has_law, sum(map(offset, step.places))


def offset(place: Term) -> int:
    """The whole number that is written in a subscript, as 1 is in t + 1."""
    return sum(map(offset, place.args)) if place.op == "add" else int(literal(place) or 0)


def time_axis(steps: list[Step]) -> int:
    """Which of a name's subscripts its recursion runs along."""
    shifted = (k for step in steps for k, place in enumerate(step.places) if offset(place))
    return next(shifted, 0)


def is_endless(steps: list[Step]) -> bool:
    """Whether they speak of all the entries along that axis, and not of some few."""
    axis = time_axis(steps)
    return any(s.places[axis:] and running(s.places[axis], s.said.variables) for s in steps)
