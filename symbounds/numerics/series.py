"""Sums and products too long to write out, such as a regret over a million rounds, run in Arb."""

import operator

from flint import arb

from symbounds.kernel import exact
from symbounds.numerics import balls
from symbounds.numerics.points import MAX_TERMS, Outside
from symbounds.terms.binding import body_at
from symbounds.terms.tree import Term, num, var

MOST_TERMS = 10**7
_INDEX = var("(index)")
_BRIEF = ("Here it is undefined",)
_FOLDS = {"sum": (operator.add, 0), "product": (operator.mul, 1)}


class Series:
    """A closed term in which each sum and product stands as a name."""

    def __init__(self, closed: Term) -> None:
        self.parts: dict[Term, tuple[Term, range]] = {}
        self.outer = self._named(closed)

    @property
    def is_long(self) -> bool:
        """Whether it is for this path: too long for the exact one, and with nothing nested."""
        count = sum(max(0, steps.stop - steps.start) for _, steps in self.parts.values())
        return MAX_TERMS < count <= MOST_TERMS and balls.can_run(self.outer)

    def _named(self, term: Term) -> Term:
        if term.op in _FOLDS and term.args[2:] and balls.can_run(body_at(term, _INDEX)):
            low, high = (exact.rational(end) if end.is_real else None for end in term.args[2:])
            if low is not None and high is not None and low.denominator == high.denominator == 1:
                name = var(f"({term})")
                self.parts[name] = term, range(int(low), int(high) + 1)
                return name
        return term if term.is_real or term.bound else term.with_args(map(self._named, term.args))

    def ball(self) -> arb:
        """At the precision in force. Raises ``balls.Doubt`` if that is too low."""
        program = balls.Program(self.outer, ())
        totals = {name.value: _total(*part) for name, part in self.parts.items()}
        try:
            return program.finish(program.start(totals))
        except balls.Outside:
            message = "the formula is undefined at the value of its sum or product"
            raise Outside(message, _BRIEF) from None


def _total(binder: Term, steps: range) -> arb:
    fold, first = _FOLDS[binder.op]
    program, total, k = (
        balls.Program(body_at(binder, _INDEX), (), _INDEX.value),
        arb(first),
        steps.start,
    )
    try:
        registers = program.start({}) if steps else []
        for k in steps:
            total = fold(total, program.finish(registers, arb(k)))
    except balls.Outside:
        raise Outside(
            f"{binder} has an undefined term, {body_at(binder, num(k))}", _BRIEF
        ) from None
    return total
