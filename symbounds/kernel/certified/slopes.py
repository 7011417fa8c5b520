"""Continuity and derivatives on boxes. Near a minimum, plain intervals overshoot too far."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose, holds
from symbounds.kernel.core import Refusal
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.terms import Term, all_of, var

_CENTRE = var("(centre)")


def may_jump(term: Term) -> bool:
    """Whether an operator that the table never calls continuous is applied to a name."""
    moving = (part.op for part in term.walk() if part.free and part.op in OPERATORS)
    return any(OPERATORS[op].continuous is None for op in moving)


def is_continuous(term: Term, box: Mapping[Term, Interval], bits: int) -> bool:
    """Whether the term is shown to be defined and continuous on all of the box."""
    try:
        enclose(term, box, bits)
        for part in term.walk():
            if part.free and part.args:
                needs = OPERATORS[part.op].continuous
                operands = [a if a.free else exact.simplify(a) for a in part.args]
                if needs is None or not holds(all_of(needs(*operands)), box, bits):
                    return False
    except (MaybeUndefined, exact.Undecided):
        return False
    return True


class Smooth(NamedTuple):
    term: Term
    x: Term
    slope: Term
    needs: Term  # where this holds on a box, the slope is the derivative there
    mean_value: Term  # the value at the centre, plus the slope times the distance

    def enclose(self, box: Mapping[Term, Interval], centre: Fraction, bits: int) -> Interval | None:
        """By the mean value theorem. None unless the term is smooth on all of the box."""
        if not holds(self.needs, box, bits):
            return None
        try:
            return enclose(self.mean_value, {**box, _CENTRE: Interval.point(centre, bits)}, bits)
        except MaybeUndefined:
            return None


def smooth(term: Term, x: Term) -> Smooth | None:
    """None if the term has a kink or a jump."""
    try:
        slope, needs = derivative(term, x), all_of(dict.fromkeys(smoothness(term, x)))
    except Refusal:
        return None
    return Smooth(term, x, slope, needs, substitute(term, {x: _CENTRE}) + slope * (x - _CENTRE))
