"""A global minimum, from verdicts or from an enclosure of its place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import _SEAL, Certificate, follow_from
from symbounds.kernel.certified.digits import bits_for, round_fraction
from symbounds.kernel.certified.domains import defined_parts, is_proof, with_meaning
from symbounds.kernel.certified.intervals import Interval, enclose, holds
from symbounds.kernel.certified.slopes import is_continuous
from symbounds.kernel.certified.turning import is_least_at
from symbounds.kernel.core import Goal, Refusal, Theorem, settles
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, all_of, any_of, conjuncts, node, num
from symbounds.kernel.verdict import Status, Verdict

DIGITS = 45  # of an enclosure
BITS = bits_for(2 * DIGITS + 20)  # near a minimum, heights differ by the square of the distance
Range = tuple[Fraction, Fraction]


class Minimisation(NamedTuple):
    """The minimum is over the values that meet the assumptions. Other names are parameters."""

    objective: Term
    variables: tuple[Term, ...]
    assumptions: tuple[Term, ...]

    @property
    def domain(self) -> Term:
        return with_meaning(self.assumptions, self.objective)

    def at(self, place: Sequence[Term], term: Term | None = None) -> Term:
        """The objective at the place, or another term."""
        return substitute(term or self.objective, dict(zip(self.variables, place, strict=True)))

    def allowed(self, place: Sequence[Term]) -> Term:
        moving = (f for f in self.assumptions if not f.free.isdisjoint(self.variables))
        return self.at(place, all_of(moving))


@dataclass(frozen=True)
class Least(Certificate):
    """The minimum is ``least``, at ``place``. Or ``ranges`` enclose each variable and the value."""

    task: Minimisation
    place: tuple[Term, ...] | None = None
    least: Term | None = None
    ranges: tuple[Range, ...] | None = None


def signs_outside(term: Term) -> Term:
    """An equal term, defined at the same points: each sign in a product or a quotient moves out."""
    args = [signs_outside(a) for a in term.args]
    if term.op not in ("mul", "div", "neg"):
        return term.with_args(args)
    flips = sum(a.op == "neg" for a in args) + (term.op == "neg")
    args = [a.args[0] if a.op == "neg" else a for a in args]
    size = args[0] if term.op == "neg" else term.with_args(args)
    return -size if flips % 2 else size


def _is_shown(claim: Term, task: Minimisation, verdicts: Iterable[Verdict]) -> bool:
    """Whether each part of the claim is proved, or has no names and is true."""
    proved = {
        signs_outside(part)
        for verdict in verdicts
        if is_proof(verdict, Problem(verdict.problem.claim, task.assumptions))
        for part in conjuncts(verdict.problem.claim)
    }
    return all(
        signs_outside(part) in proved
        or (not part.free and exact.defined(part) and exact.truth(part))
        for part in conjuncts(claim)
    )


def _is_floor(task: Minimisation, least: Term, verdicts: Iterable[Verdict]) -> bool:
    """Whether the verdicts, in order, chain down from the objective to ``least``."""
    floors, known = {signs_outside(task.objective)}, list(task.assumptions)
    for verdict in verdicts:
        claim = verdict.problem.claim
        if claim.op == "ge" and signs_outside(claim.args[0]) in floors:
            known += defined_parts(claim.args[0]) if len(floors) > 1 else []  # it was proved to be
            if is_proof(verdict, Problem(claim, tuple(known))):
                floors.add(signs_outside(claim.args[1]))
    return signs_outside(least) in floors


def _is_attained(
    task: Minimisation, place: tuple[Term, ...], least: Term, verdicts: Sequence[Verdict]
) -> bool:
    is_closed_form = all(term.free.isdisjoint(task.variables) for term in (*place, least))
    return is_closed_form and _is_shown(node("eq", task.at(place), least), task, verdicts)


def by_proof(
    task: Minimisation, place: tuple[Term, ...], least: Term, verdicts: Sequence[Verdict]
) -> Least:
    """``proved``: the place is allowed, the objective is ``least`` there, and nowhere less."""
    if not _is_shown(task.allowed(place), task, verdicts):
        raise Refusal("the place is not shown to be allowed")
    if not _is_attained(task, place, least, verdicts):
        raise Refusal("the objective is not shown to have that value at the place")
    if not _is_floor(task, least, verdicts):
        raise Refusal("the objective is not proved to stay at or above that value")
    # A proof has an example of its own assumptions, which says nothing of any others.
    met = (verdict.problem.assumptions for verdict in verdicts if verdict.status == Status.PROVED)
    if not any(follow_from(task.assumptions, facts) for facts in met):
        raise Refusal("the assumptions are not shown to hold together")
    return Least("proved", task, place, least, _seal=_SEAL)


def beaten(
    task: Minimisation, place: tuple[Term, ...], least: Term, verdicts: Sequence[Verdict]
) -> Least:
    """``refuted``: at some values of the parameters the place is not allowed, or not the best."""
    needed = [task.allowed(place)]
    if _is_attained(task, place, least, verdicts):
        needed.append(node("ge", task.objective, least))
    if not any(
        verdict.status == Status.REFUTED
        and signs_outside(verdict.problem.claim) in map(signs_outside, needed)
        and follow_from(task.assumptions, verdict.problem.assumptions)
        for verdict in verdicts
    ):
        raise Refusal("no witness is against this place")
    return Least("refuted", task, place, least, _seal=_SEAL)


def attained_within(task: Minimisation, ends: Range, best: Fraction) -> tuple[Range, Range]:
    """The ends, and a range for the least value between them. ``best`` is an allowed point there.

    Refuses unless that value is attained: the allowed points must be a closed set.
    """
    (x,), objective = task.variables, task.objective
    box, point = {x: Interval.between(*ends, BITS)}, {x: Interval.point(best, BITS)}
    if not (ends[0] <= best <= ends[1] and holds(task.domain, point, BITS)):
        raise Refusal("no point between the ends is shown to be allowed")
    return ends, _value_within(task, box, enclose(objective, point, BITS))


def _value_within(task: Minimisation, box: dict[Term, Interval], at_best: Interval) -> Range:
    objective = task.objective
    open_ = [part for part in conjuncts(task.domain) if not holds(part, box, BITS)]
    sides = [side for part in open_ for side in part.args]
    if any(part.op not in ("le", "ge", "eq") for part in open_) or not all(
        is_continuous(term, box, BITS) for term in (objective, *sides)
    ):
        raise Refusal("the least value between the ends may not be attained")
    floor = enclose(objective, box, BITS).fractions()[0]
    ceiling = at_best.fractions()[1]
    if floor is None or ceiling is None:
        raise OverflowError("the least value cannot be written down")
    return outward(floor, ceiling)


def outward(low: Fraction, high: Fraction) -> Range:
    return round_fraction(low, DIGITS, "down").fraction, round_fraction(high, DIGITS, "up").fraction


def outside(task: Minimisation, ends: Range) -> list[Problem]:
    """That no point on either side beats that end."""
    (x,) = task.variables
    return [
        Problem(node("ge", task.objective, task.at([end])), (*task.assumptions, node(op, x, end)))
        for op, end in zip(("le", "ge"), map(num, ends), strict=True)
    ]


def is_allowed_within(task: Minimisation, ends: Range) -> bool:
    """An end that is out of range says nothing about the points beyond it."""
    return bool(holds(task.domain, {task.variables[0]: Interval.between(*ends, BITS)}, BITS))


def enclosed_by_proof(
    task: Minimisation, ends: Range, best: Fraction, verdicts: Sequence[Verdict]
) -> Least:
    """``proved``: a global minimiser lies between the ends. The verdicts are on ``outside``."""
    is_proved = len(verdicts) == 2 and all(map(is_proof, verdicts, outside(task, ends)))
    if not (is_proved and is_allowed_within(task, ends)):
        raise Refusal("the points outside the ends are not ruled out")
    return Least("proved", task, ranges=attained_within(task, ends, best), _seal=_SEAL)


def beyond(task: Minimisation, ends: Sequence[Range], level: Term) -> Goal:
    """That the objective reaches the level at each allowed point outside the box."""
    sides = zip(task.variables, ends, strict=True)
    out = any_of(f for x, (low, high) in sides for f in (node("lt", x, low), node("gt", x, high)))
    goal = Problem(node("ge", task.objective, level), task.assumptions).goals[-1]
    return Goal((*goal.facts, out), goal.claim)


def enclosed_in_box(
    task: Minimisation, ends: Sequence[Range], best: Sequence[Term], higher: Theorem
) -> Least:
    """``proved``: there is a global minimiser, and each lies in the box.

    ``best`` is an allowed point, and the theorem on ``beyond`` says that all outside are higher.
    """
    level, height = higher.goal.claim.args[-1], task.at(best)
    if level.free or not settles(higher, beyond(task, ends, level)):
        raise Refusal("the points outside the box are not ruled out")
    if not task.objective.free | task.domain.free <= {*task.variables} or any(v.free for v in best):
        raise Refusal("a box needs a value for each parameter")
    is_allowed = all(map(exact.defined, best)) and exact.truth(task.at(best, task.domain))
    if not (is_allowed and exact.truth(node("lt", height, level))):
        raise Refusal("no allowed point is shown to be below those outside the box")
    box = {x: Interval.between(*side, BITS) for x, side in zip(task.variables, ends, strict=True)}
    value = _value_within(task, box, exact.enclose(height, BITS))
    return Least("proved", task, ranges=(*ends, value), _seal=_SEAL)


def at_form(enclosed: Least, place: Term, least: Term, verdicts: Sequence[Verdict]) -> Least:
    """``certified``: the minimiser in an enclosure is exactly this closed form.

    The value is written as ``least`` if the verdicts show that it is.
    """
    task = enclosed.task
    if enclosed.ranges is None or task.variables[1:] or place.free:
        raise Refusal("there is no enclosure for the form to lie in")
    if not is_least_at(task.objective, task.domain, task.variables[0], place, enclosed.ranges[0]):
        raise Refusal("the objective is not shown to be least at the form")
    value = least if _is_attained(task, (place,), least, verdicts) else task.at([place])
    return Least("certified", task, (place,), value, enclosed.ranges, _seal=_SEAL)
