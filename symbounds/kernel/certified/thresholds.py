"""Sample sizes and thresholds: a condition holds all the way from infinity down to where it turns.

A threshold that the condition holds below is one above in 1/x.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import _SEAL, Certificate
from symbounds.kernel.certified.digits import magnitude
from symbounds.kernel.certified.domains import defined_parts, is_proof, with_meaning
from symbounds.kernel.certified.intervals import Interval, holds
from symbounds.kernel.certified.tails import truth_from
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import RELATIONS, Term, all_of, fact, implies, negate, node, num
from symbounds.kernel.verdict import Verdict

_STRICT = {"ge": "gt", "le": "lt"}


def truth_at(formula: Term, x: Term, value: int | Fraction) -> bool | None:
    return exact.truth(substitute(formula, {x: num(value)}))


@dataclass(frozen=True)
class Turn(Certificate):
    """The formula fails at one end, and holds at the other and beyond it."""

    formula: Term
    x: Term
    relation: str  # ge where it holds from ``high`` up, le where from ``low`` down to 0
    low: Fraction
    high: Fraction


class Descent:
    """The formula holds at every x from ``start`` on, or with ``whole`` at every whole one.

    The formula must itself say where its terms are defined, as one from ``with_meaning`` does.
    """

    def __init__(
        self, formula: Term, x: Term, start: int, whole: bool, proof: Verdict | None = None
    ) -> None:
        if proof is None:
            is_shown = truth_from(start, formula, x, whole) is True
        else:
            is_shown = is_proof(proof, tail_problem(formula, x, start, whole))
        if not (is_shown and start >= 1 and formula.free <= {x}):
            raise Refusal("the formula is not shown to hold on the tail")
        self._formula, self._x, self._whole, self._start = formula, x, whole, Fraction(start)

    @property
    def start(self) -> Fraction:
        return self._start

    def extend(self, low: int | Fraction) -> bool | None:
        """The formula's truth on all that lies between. If it is true, ``low`` is the new start."""
        if not 0 < low < self._start or (self._whole and low.denominator != 1):
            raise Refusal("a descent goes down, and stays above 0")
        high = self._start - self._whole
        bits = 96 + magnitude(self._start / (self._start - low))
        box = {self._x: Interval.between(low, high, bits)}
        whole = [self._x] * self._whole
        truth = holds(self._formula, box, bits, where_defined=not whole, whole=whole)
        if truth is None and low == high:
            truth = truth_at(self._formula, self._x, low)
        if truth:
            self._start = Fraction(low)
        return truth


def tail_problem(formula: Term, x: Term, start: int, whole: bool) -> Problem:
    return Problem(formula, (node("ge", x, start), *[fact("integer", x)] * whole))


def least_size(descent: Descent) -> Turn:
    """The descent's start is the least N >= 1 from which its formula holds at all whole numbers."""
    size = descent.start
    if not descent._whole or (size > 1 and descent.extend(size - 1) is not False):
        raise Refusal("the formula is not shown to fail just below the start")
    return Turn("certified", descent._formula, descent._x, "ge", size - 1, size, _seal=_SEAL)


def no_size(formula: Term, descent: Descent) -> Certificate:
    """``refuted``: the formula fails at every whole number from the descent's start on."""
    if descent._formula is not negate(formula):
        raise Refusal("the descent is not one of the formula's negation")
    return Certificate("refuted", _seal=_SEAL)


class Condition(NamedTuple):
    """A claim about the x > 0 that are allowed: they meet the side conditions, and define it."""

    claim: Term
    sides: tuple[Term, ...]
    x: Term

    @property
    def domain(self) -> Term:
        return with_meaning(self.sides, self.claim)

    @property
    def opposite(self) -> "Condition":
        return self._replace(claim=negate(self.claim))

    def seen(self, relation: str) -> Term:
        """That the claim holds where x is allowed; for le, with 1/x in the place of x."""
        formula = implies(self.domain, self.claim)
        return formula if relation == "ge" else substitute(formula, {self.x: 1 / self.x})

    def holds_at(self, place: Fraction) -> bool:
        """Whether the place is allowed, and the claim true there."""
        return place > 0 and truth_at(all_of([self.domain, self.claim]), self.x, place) is True

    def beyond(self, relation: str, place: Fraction) -> Problem:
        """That the claim holds from this place on."""
        ends = node("gt", self.x, 0), node(relation, self.x, place)
        return Problem(self.claim, (self.domain, *ends))

    def is_shown(self, relation: str, place: Fraction, evidence: Descent | Verdict) -> bool:
        if not isinstance(evidence, Descent):
            return is_proof(evidence, self.beyond(relation, place))
        is_about = evidence._formula is self.seen(relation) and evidence._x is self.x
        return is_about and not evidence._whole and evidence.start <= viewed(relation, place)

    def suffices(self, relation: str, form: Term) -> Problem:
        beyond = node(sufficient(self.claim, relation), self.x, form)
        return Problem(self.claim, (*self.sides, node("gt", self.x, 0), beyond))

    def sharpness(self, relation: str, form: Term, by_equality: bool) -> Problem:
        """That the claim is an equality at the form, or else that it fails past it."""
        facts = (*self.sides, node("gt", self.x, 0), with_meaning([], self.claim))
        if by_equality and self.claim.op in RELATIONS:
            return Problem(node("eq", *self.claim.args), (*facts, node("eq", self.x, form)))
        return Problem(negate(self.claim), (*facts, negate(node(relation, self.x, form))))


def sufficient(claim: Term, relation: str) -> str:
    """A strict claim does not hold at its threshold."""
    return _STRICT[relation] if claim.op in _STRICT.values() else relation


def viewed(relation: str, place: Fraction) -> Fraction:
    """A value of x as one of the variable of ``Condition.seen``, and back."""
    return place if relation == "ge" else 1 / place


def threshold(
    condition: Condition,
    relation: str,
    failing: Fraction,
    holding: Fraction,
    evidence: Descent | Verdict,
) -> Turn:
    """The claim fails at one allowed place, and holds at all from the other on."""
    if not (condition.opposite.holds_at(failing) and holding > 0):
        raise Refusal("the claim is not shown to fail past the threshold")
    if not condition.is_shown(relation, holding, evidence):
        raise Refusal("the claim is not shown to hold from the threshold on")
    is_proved = not isinstance(evidence, Descent)  # a verdict comes with an allowed place
    if not (is_proved or condition.holds_at(holding)):
        raise Refusal("the claim holds there only because no place is allowed")
    status, ends = "proved" if is_proved else "certified", sorted((failing, holding))
    return Turn(status, condition.seen("ge"), condition.x, relation, ends[0], ends[1], _seal=_SEAL)


def always_holds(
    condition: Condition, allowed: Fraction, split: Fraction, above: Descent, below: Descent
) -> Certificate:
    """``refuted``: there is no threshold, since the claim holds on both sides of ``split``."""
    is_covered = condition.is_shown("ge", split, above) and condition.is_shown("le", split, below)
    if not (is_covered and condition.holds_at(allowed)):
        raise Refusal("the claim is not shown to hold at every allowed place")
    return Certificate("refuted", _seal=_SEAL)


def fails_at_both_ends(
    condition: Condition,
    above: tuple[Fraction, Descent | Verdict],
    below: tuple[Fraction, Descent | Verdict],
) -> Certificate:
    """``refuted``: on each side there is an allowed place from which on the claim fails."""
    for relation, (place, evidence) in (("ge", above), ("le", below)):
        if not condition.opposite.is_shown(relation, place, evidence):
            raise Refusal("the claim is not shown to fail towards an end")
        # A verdict comes with an allowed place. Far out, only the tail can tell that one is.
        if isinstance(evidence, Descent) and not (
            truth_from(int(viewed(relation, place)), negate(condition.seen(relation)), condition.x)
            or condition.opposite.holds_at(place)
        ):
            raise Refusal("the claim fails there only because no place is allowed")
    return Certificate("refuted", _seal=_SEAL)


def closed_threshold(
    condition: Condition, relation: str, form: Term, enough: Verdict, sharp: Verdict
) -> Certificate:
    """``proved``: where the form is defined, the claim holds beyond it and gives nothing away."""
    wanted = condition.suffices(relation, form)
    given = (*wanted.assumptions, *defined_parts(form))
    if condition.x in form.free or not is_proof(enough, Problem(wanted.claim, given)):
        raise Refusal("the form is not proved to suffice")
    if not any(is_proof(sharp, condition.sharpness(relation, form, way)) for way in (True, False)):
        raise Refusal("the form is not proved to be sharp")
    return Certificate("proved", _seal=_SEAL)
