"""Symbols that stand for many values at once, and bounds that hold for all of those values."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, inf

from symbounds.kernel.certified import intervals
from symbounds.kernel.finite.values import RATIONAL, Value
from symbounds.kernel.terms import Term, any_of, fact, negate, node, var

End = Fraction | float  # a rational, or -inf or inf
Range = tuple[End, End]
EVERYTHING = (-inf, inf)


@dataclass
class Symbol:
    """What a symbol stands for. By default: one value about which nothing is known.

    A generic symbol stands for all values but those in ``met``, and a far one for all integers
    from ``edge`` outwards. Both shrink as they are compared, so that each comparison has one
    answer. Whoever made the symbol must deal with the values that it has given up.
    """

    generic: bool = False
    met: dict[Value, None] = field(default_factory=dict)
    integer: bool | None = None
    far: int = 0  # 1 towards plus infinity, -1 towards minus infinity
    edge: int | None = None  # None while it stands for every integer
    range: Range = EVERYTHING
    erratic: bool = False  # it may differ between outcomes, so no expectation may see it
    among: tuple[Value, ...] = ()  # if not empty, it is one of these numbers
    definition: Term | None = None

    def move_past(self, point: int | Fraction) -> None:
        edge = floor(self.far * point) + 1
        if self.edge is None or edge > self.far * self.edge:
            self.edge = self.far * edge
            self.range = (self.edge, inf) if self.far > 0 else (-inf, self.edge)


class Symbols(dict[Term, Symbol]):
    def new(self, symbol: Symbol) -> Term:
        leaf = var(f"#{len(self)}")
        self[leaf] = symbol
        return leaf

    def behind(self, term: Term) -> set[Term]:
        """The symbols of a term, and those in their definitions."""
        found, waiting = set(term.free), list(term.free)
        while waiting:
            definition = self[waiting.pop()].definition
            new = definition.free - found if definition else ()
            found.update(new)
            waiting.extend(new)
        return found

    def facts(self, term: Term) -> tuple[Term, ...]:
        """What is known of the symbols behind a term."""
        found = []
        for leaf in sorted(self.behind(term), key=str):
            symbol = self[leaf]
            found += [node("ne", leaf, other) for other in symbol.met if type(other) in RATIONAL]
            if symbol.integer is not None:
                whole = fact("integer", leaf)
                found.append(whole if symbol.integer else negate(whole))
            if symbol.edge is not None:
                found.append(node("ge" if symbol.far > 0 else "le", leaf, symbol.edge))
            if symbol.among:
                found.append(any_of(node("eq", leaf, number) for number in symbol.among))
            if symbol.definition:
                found.append(symbol.definition)
        return tuple(found)

    def range(self, value: Value, known: dict[Term, Range] | None = None) -> Range:
        """Bounds on a number. Exact for sums, products and clipping, so as to decide equality."""
        if not isinstance(value, Term):
            return value, value
        known = {} if known is None else known
        if value not in known:
            known[value] = self._range(value, [self.range(a, known) for a in value.args])
        return known[value]

    def _range(self, term: Term, operands: list[Range]) -> Range:
        lows, highs = [low for low, _ in operands], [high for _, high in operands]
        match term.op:
            case "num":
                return term.value, term.value
            case "var":
                return self[term].range
            case "add":
                return -inf if -inf in lows else sum(lows), inf if inf in highs else sum(highs)
            case "min" | "max":
                pick = min if term.op == "min" else max
                return pick(lows), pick(highs)
            case "abs":
                return max(lows[0], -highs[0], 0), max(-lows[0], highs[0])
            case "mul":
                ends: Range = (1, 1)
                for operand in operands:
                    corners = [_times(a, b) for a in ends for b in operand]
                    ends = min(corners), max(corners)
                return ends
        box = {
            a: intervals.Interval.between(_finite(low), _finite(high))
            for a, (low, high) in zip(term.args, operands, strict=True)
        }
        try:
            low, high = intervals.enclose(term, box).fractions()
        except intervals.MaybeUndefined:
            return EVERYTHING
        return -inf if low is None else low, inf if high is None else high

    def swings(self, term: Term) -> dict[Term, End]:
        """For each symbol, a bound on how far the term moves when that symbol alone changes."""
        found: dict[Term, End] = defaultdict(int)
        if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num":
            scale = abs(term.args[0].value)
            return {leaf: _times(scale, s) for leaf, s in self.swings(term.args[1]).items()}
        if term.op in ("add", "min", "max", "abs"):
            for operand in term.args:
                for leaf, swing in self.swings(operand).items():
                    both = (found[leaf], swing)
                    found[leaf] = sum(both) if term.op == "add" and inf not in both else max(both)
        else:
            found = dict.fromkeys(self.behind(term), inf)
        low, high = self.range(term)
        width = inf if inf in (-low, high) else high - low
        return {leaf: min(swing, width) for leaf, swing in found.items()}


def _finite(end: End) -> Fraction | None:
    return None if isinstance(end, float) else end


def _times(a: End, b: End) -> End:
    if a and b and inf in (abs(a), abs(b)):
        return inf if (a > 0) == (b > 0) else -inf
    return a * b if a and b else 0
