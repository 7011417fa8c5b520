"""Derivatives for the searches over ranges. Near a minimum, plain intervals overshoot too far."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from symbounds.kernel.binding import substitute
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose, holds
from symbounds.kernel.core import Refusal
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.terms import Term, add_all, all_of, node, var


def _by_exp(term: Term) -> Term:
    """The same function, in the operators that the kernel differentiates."""
    args = [_by_exp(a) for a in term.args]
    if term.op == "log" and args[1:]:
        return node("log", args[0]) / node("log", args[1])
    if term.op in ("cosh", "sinh"):
        mirror = node("exp", -args[0])
        return (node("exp", args[0]) + (mirror if term.op == "cosh" else -mirror)) / 2
    return 1 - 2 / (node("exp", 2 * args[0]) + 1) if term.op == "tanh" else term.with_args(args)


def _centre(x: Term) -> Term:
    return var(f"(centre of {x})")


class Smooth(NamedTuple):
    term: Term
    slopes: tuple[Term, ...]
    needs: Term  # where this holds on a box, the slopes are the derivatives there
    mean_value: Term  # the value at the centre, plus slopes times distances

    def enclose(
        self, box: Mapping[Term, Interval], centre: Mapping[Term, Fraction], bits: int
    ) -> Interval | None:
        """By the mean value theorem. None unless the term is smooth on all of the box."""
        points = {_centre(x): Interval.point(value, bits) for x, value in centre.items()}
        try:
            return (
                enclose(self.mean_value, {**box, **points}, bits)
                if holds(self.needs, box, bits)
                else None
            )
        except MaybeUndefined:
            return None


def smooth(term: Term, variables: Sequence[Term]) -> Smooth | None:
    """None if the term has a kink or a jump."""
    term = _by_exp(term)
    try:
        slopes = tuple(derivative(term, x) for x in variables)
    except Refusal:
        return None
    needs = all_of(dict.fromkeys(need for x in variables for need in smoothness(term, x)))
    moves = [slope * (x - _centre(x)) for x, slope in zip(variables, slopes, strict=True)]
    at_centre = substitute(term, {x: _centre(x) for x in variables})
    return Smooth(term, slopes, needs, add_all([at_centre, *moves]))
