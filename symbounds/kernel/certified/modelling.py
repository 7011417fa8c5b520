"""The Taylor model of a term on a box.

A part that has no series on the box is known only by its interval, as a model of order 0.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from operator import add

from flint import arb, arb_series, fmpq, fmpz, fmpz_mpoly_ctx

from symbounds.budget import cost, meter
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose, precision
from symbounds.kernel.certified.taylor_models import BITS, ONE, Model, Unbounded
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.terms import Term, literal, node, var

_Box = Mapping[Term, tuple[Fraction, Fraction]]
_PRECISION = 256
_MOST_MULTIPLIED = 12
_HALF = Fraction(1, 2)
_SERIES = ("exp", "log", "sin", "cos", "atan", "erf")


class Modeller:
    """The k-th name is the middle of its range, plus the radius times the cube's k-th variable."""

    def __init__(self, names: Sequence[Term], order: int) -> None:
        ring = fmpz_mpoly_ctx.get(("x", len(names)), "lex")
        self.order, self.axes = order, dict(zip(names, ring.gens(), strict=True))
        self.known: dict[Term, Model] = {}
        self.box: _Box = {}

    def move_to(self, box: _Box) -> None:
        """What depends on none of the variables that have moved is kept."""
        moved = {x for x, ends in box.items() if self.box.get(x) != ends}
        self.known = {term: m for term, m in self.known.items() if moved.isdisjoint(term.free)}
        self.box = dict(box)
        for x, axis in self.axes.items():
            if x in moved:
                low, high = box[x]
                middle, radius = ((high + sign * low) * ONE // 2 for sign in (1, -1))
                self.known[x] = Model([fmpz(middle), radius * axis], 2)
        meter.work += cost.interval * (len(box) + len(moved))

    def intervals(self) -> dict[Term, Interval]:
        meter.work += cost.interval * len(self.box)
        return {x: Interval.between(*ends) for x, ends in self.box.items()}

    def model(self, term: Term) -> Model | None:
        """None unless the term is shown to be defined and bounded on all of the box."""
        with precision(_PRECISION), suppress(MaybeUndefined, Unbounded):
            return self._of(term)
        return None

    def _of(self, term: Term) -> Model:
        if (found := self.known.get(term)) is None:
            found = self._expanded(term) if term.free else None
            found = self.known[term] = found or self._enclosed(term)
        return found

    def _enclosed(self, term: Term) -> Model:
        """By the ranges of its operands' models; at its domain's edge, by intervals alone."""
        names = {a: var(f"({k})") for k, a in enumerate(term.args) if a.free}
        box = {name: Interval(*map(_ball, self._of(a).ends())) for a, name in names.items()}
        try:
            ends = enclose(term.with_args(names.get(a, a) for a in term.args), box, _PRECISION)
        except MaybeUndefined:
            ends = enclose(term, self.intervals())
        return Model.of_ball(ends.low.union(ends.high))

    def _times(self, *factors: Model) -> Model:
        return reduce(partial(Model.times, order=self.order), factors)

    def _expanded(self, term: Term) -> Model | None:
        op, args = term.op, term.args
        if op == "add":
            return reduce(add, map(self._of, args))
        if op == "mul":
            return self._times(*map(self._of, args))
        if op == "neg":
            return -self._of(args[0])
        if op == "div":
            return self._quotient(*args)
        if (exponent := _exponent(term)) is not None:
            return self._power(self._of(args[0]), exponent)
        if op == "pow" and self._of(args[0]).floor().least > 0:
            return self._of(node("exp", args[1] * node("log", args[0])))
        if op in _SERIES and len(args) == 1:
            return self._function(op, self._of(args[0]))
        if op == "asin" and self._of(1 - args[0] ** 2).floor().least > 0:
            return self._of(node("atan", args[0] / node("sqrt", 1 - args[0] ** 2)))
        if op == "abs":
            low, high = (inner := self._of(args[0])).ends()
            return inner if low >= 0 else -inner if high <= 0 else None
        define = OPERATORS[op].definition if args else None
        if define and (equal := define(*args)) is not None:
            plain = self._enclosed(term)  # raises outside the domain, where the two may differ
            found = self.model(equal)
            return found if found and found.error < plain.error else plain
        return None

    def _quotient(self, top: Term, bottom: Term) -> Model | None:
        if not bottom.free:
            return self._times(self._of(top), self._of(1 / bottom))
        if (exponent := _exponent(bottom) or 0) > 0:  # one series loses less than two
            inverse = self._power(self._of(bottom.args[0]), -exponent)
        else:
            inverse = self._power(self._of(bottom), -1)
        return inverse and self._times(self._of(top), inverse)

    def _power(self, base: Model, exponent: Fraction | int) -> Model | None:
        is_whole = exponent.denominator == 1
        if is_whole and 0 < exponent <= _MOST_MULTIPLIED:
            return self._times(*[base] * int(exponent))
        low, high = base.ends()
        if is_whole and high < 0:
            mirrored = self._power(-base, exponent)
            return mirrored and (-mirrored if exponent % 2 else mirrored)
        if low <= 0:
            return None
        power, middle = arb(fmpq(exponent.numerator, exponent.denominator)), _ball(base.middle)
        series = [middle**power]
        for k in range(self.order):
            series.append(series[-1] * (power - k) / ((k + 1) * middle))
        return self._composed(base, series, _steady(lambda u: u**power, series, middle, low, high))

    def _function(self, name: str, operand: Model) -> Model | None:
        (low, high), middle, after = operand.ends(), _ball(operand.middle), self.order + 1
        if name == "log" and low <= 0:
            return None
        series = _series(name, middle, after)
        if name in ("exp", "log"):
            remainder = _steady(getattr(arb, name), series, middle, low, high)
            return self._composed(operand, series, remainder)
        # Lagrange's remainder, with a bound on the next coefficient between the ends.
        if name == "atan":
            nearest = _ball(max(low, -high, 0))
            coefficient = (1 + nearest * nearest).rsqrt() ** after / after
        else:
            anywhere = _series(name, _ball(low).union(_ball(high)), after + 1)
            coefficient = anywhere[after].abs_upper()
        size = coefficient * _ball(max(high - operand.middle, operand.middle - low)) ** after
        return self._composed(operand, series, size.union(-size)) if size < 1 else None

    def _composed(self, operand: Model, series: list[arb], remainder: arb) -> Model:
        meter.work += cost.interval * (4 + self.order)
        return operand.composed([series[0] + remainder, *series[1:]], self.order)


def _series(name: str, at: arb, length: int) -> list[arb]:
    found = getattr(arb_series([at, 1], prec=length), name)()
    if found.prec < length:  # Arb has its own cap on the length of a series
        raise Unbounded
    return [found[k] for k in range(length)]


def _steady(function: Callable[[arb], arb], series: list[arb], middle: arb, *ends: int) -> arb:
    """The remainder of a series whose next derivative keeps its sign between the ends.

    It is then monotone on each side of the middle, where it is 0.
    """
    hull = arb(0)
    for end in map(_ball, ends):
        cut = reduce(lambda total, c: total * (end - middle) + c, reversed(series))
        hull = hull.union(function(end) - cut)
    return hull


def _exponent(term: Term) -> Fraction | None:
    return _HALF if term.op == "sqrt" else literal(term.args[1]) if term.op == "pow" else None


def _ball(units: int) -> arb:
    """Exact, whatever the precision."""
    return arb((units, -BITS))
