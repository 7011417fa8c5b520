"""Sums and products, such as a regret over a million rounds, run in Arb and not written out."""

import operator
from collections.abc import Mapping

from flint import arb, ctx

from symbounds.kernel.binding import body_at, substitute
from symbounds.kernel.certified import balls, exact, unrolling
from symbounds.kernel.certified.slopes import may_jump
from symbounds.kernel.certified.unrolling import MOST_RUN, Cause, Obstacle
from symbounds.kernel.terms import Term, num, var

_FOLDS = {"sum": operator.add, "product": operator.mul, "sup": arb.max, "inf": arb.min}
_EMPTY = {"sum": 0, "product": 1}


class Series:
    """A term in which each sum, product, Sup and Inf stands as a name."""

    def __init__(self, term: Term, depth: int = 0) -> None:
        self.index = var(f"(index {depth})")  # of the sums in this term
        self.moving = f"(index {depth - 1})"
        self.parts: dict[Term, tuple[Term, Series]] = {}
        self.names: dict[Term, Term] = {}
        self.depth = depth
        self.jumps = may_jump(term)
        outer = self._named(term)
        self.can_run: bool = balls.can_run(outer) and all(
            body.can_run for _, body in self.parts.values()
        )
        self.program = balls.Program(outer, (), self.moving) if self.can_run else None

    def _named(self, term: Term) -> Term:
        if term.op in _FOLDS and term.args[2:] and all(end.is_real for end in term.args[2:]):
            name = self.names.setdefault(term, var(f"(total {len(self.names)})"))
            self.parts[name] = term, Series(body_at(term, self.index), self.depth + 1)
            return name
        return term if term.is_real or term.bound else term.with_args(map(self._named, term.args))

    def count(self, indices: Mapping[Term, int], room: int = MOST_RUN) -> int:
        """How many terms are run. Refuses more than there is room for, before any is."""
        found = 0
        for binder, body in self.parts.values():
            steps = _steps(binder, indices)
            length = max(0, steps.stop - steps.start)
            if not body.parts or length > room:
                found += length
            elif body.has_fixed_ranges(self.index):
                found += length and length * max(1, body.count(indices, room))
            else:
                for k in reversed(steps):
                    found += max(1, body.count({**indices, self.index: k}, room))
                    if found > room:
                        break
            if found > room and not self.depth:
                raise Obstacle(Cause.TOO_LONG_TO_RUN, binder)
        return found

    def has_fixed_ranges(self, index: Term) -> bool:
        return all(
            body.has_fixed_ranges(index) and all(index not in end.free for end in binder.args[2:])
            for binder, body in self.parts.values()
        )

    def ball(self, indices: Mapping[Term, int]) -> arb:
        """At the precision in force. Raises ``balls.Doubt`` if that is too low."""
        assert self.program is not None
        values = {index.value: arb(k) for index, k in indices.items()}
        values |= {name.value: self._total(*part, indices) for name, part in self.parts.items()}
        try:
            return self.program.finish(self.program.start(values), values.get(self.moving))
        except balls.Outside:
            raise Obstacle(Cause.UNDEFINED_AT_TOTAL) from None

    def _total(self, binder: Term, body: "Series", indices: Mapping[Term, int]) -> arb:
        fold, steps, program = _FOLDS[binder.op], _steps(binder, indices), body.program
        assert program is not None
        if not steps:
            if binder.op not in _EMPTY:
                raise Obstacle(Cause.EMPTY_RANGE, binder)
            return arb(_EMPTY[binder.op])
        total, k = None, steps.start
        try:
            outer = {index.value: arb(value) for index, value in indices.items()}
            registers = [] if body.parts else program.start(outer)
            for k in steps:
                if body.parts:
                    term = body.ball({**indices, self.index: k})
                else:
                    try:
                        term = program.finish(registers, arb(k))
                    except balls.Doubt:
                        term = None
                    if term is None or (body.jumps and not term.rel_accuracy_bits() > 32):
                        term = _exactly(_at(body_at(binder, num(k)), indices))
                total = term if total is None else fold(total, term)
        except balls.Outside:
            binder = _at(binder, indices)
            raise Obstacle(Cause.UNDEFINED_TERM, binder, body_at(binder, num(k))) from None
        return total


def _exactly(closed: Term) -> arb:
    """For a term on an edge, as floor(0.1*t) is at t = 10, which no precision settles."""
    try:
        low, high = exact.enclose(closed, ctx.prec)
    except exact.Undefined:
        raise balls.Outside from None
    except exact.Undecided:
        raise balls.Doubt from None
    return low.union(high)


def _at(term: Term, indices: Mapping[Term, int]) -> Term:
    return substitute(term, {index: num(k) for index, k in indices.items()})


def _steps(binder: Term, indices: Mapping[Term, int]) -> range:
    ends = [_at(end, indices) for end in binder.args[2:]]
    try:
        return unrolling.steps(binder, *ends)
    except Obstacle as obstacle:  # only now is the whole binder worth filling in
        raise Obstacle(obstacle.cause, _at(binder, indices), *ends) from None
