"""Points that meet some facts, in floats, to discard false subgoals before any proof is tried."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from symbounds.budget import cost, meter
from symbounds.kernel.certified.domains import edges
from symbounds.kernel.terms import RELATIONS, Term, all_of, fact, literal, node
from symbounds.search import floats
from symbounds.search.floats import Array, Value
from symbounds.search.prove.real.noise import noise
from symbounds.search.traits import definition, is_transcendental

_KEPT, _ENOUGH, _DRAWS = 240, 60, (300, 4_000)
_EXACT = floats.scalar(0)[1]
_NO_LOW, _NO_HIGH = floats.scalar(-math.inf)[0], floats.scalar(math.inf)[0]


@dataclass(frozen=True, eq=False)
class Warp:
    """A rising broken line w. It turns log(a) into w(log(a)), and exp into the inverse of that."""

    xs: Array
    ys: Array

    def exp(self, argument: Value) -> Value:
        a, da = argument
        return floats.ROWS["exp"]((np.interp(a, self.ys, self.xs), 50 * da + 1e-12))

    def log(self, argument: Value) -> Value:
        value, error = floats.ROWS["log"](argument)
        return np.interp(value, self.xs, self.ys), 50 * error + 1e-12

    @cached_property
    def rows(self) -> dict[str, floats.Row]:
        return floats.ROWS | {"exp": self.exp, "log": self.log}


class Points:
    def __init__(self, values: Mapping[Term, Value], count: int, warp: Warp | None = None) -> None:
        self.given, self.count, self.warp = dict(values), count, warp
        self._known = dict(values)
        self._signs: dict[Term, Array] = {}

    def moved(self, x: Term, value: Array, error: Array = _EXACT) -> Points:
        return Points({**self.given, x: (value, error)}, self.count, self.warp)

    def where(self, chosen: Array) -> Points:
        kept = {x: (value[chosen][:_KEPT], _EXACT) for x, (value, _) in self.given.items()}
        return Points(kept, min(int(np.count_nonzero(chosen)), _KEPT), self.warp)

    def pair(self, term: Term) -> Value:
        found = self._known.get(term)
        if found is None:
            with np.errstate(all="ignore"):
                found = self._pair(term)
        return found

    def value(self, term: Term) -> Array:
        return self.pair(term)[0] + self._zeros

    @cached_property
    def _zeros(self) -> Array:
        return np.zeros(self.count)

    def signs(self, term: Term) -> Array:
        """1 or -1 where the sign is sure; 0 where it is lost in rounding or there is no value."""
        found = self._signs.get(term)
        if found is None:
            found = self._signs[term] = self._sure(*self.pair(term))
        return found

    def _sure(self, value: Array, error: Array) -> Array:
        meter.work += cost.array + cost.entry * self.count
        quarter = value / 4
        return self._zeros + (quarter > error) - (quarter < -error)

    def sign(self, term: Term) -> int | None:
        """1 if the term is never seen below 0, -1 if never above, 0 if both, None if neither."""
        signs = self.signs(term)
        above, below = _any(signs > 0), _any(signs < 0)
        return None if above and below else above - below

    def nonnegative(self, term: Term) -> bool:
        return not _any(self.signs(term) < 0)

    def mostly_finite(self, term: Term) -> bool:
        return bool(np.count_nonzero(np.isfinite(self.value(term))) >= 0.3 * self.count)

    def refute(self, formula: Term) -> bool:
        return _any(self.truth(formula) < 0)

    def truth(self, formula: Term) -> Array:
        """1 where it holds, -1 where it fails, 0 where floats cannot tell."""
        if formula not in self._signs:
            with np.errstate(all="ignore"):
                self._signs[formula] = self._truth(formula)
        return self._signs[formula]

    def _truth(self, formula: Term) -> Array:
        op, args = formula.op, formula.args
        if op == "fact":
            value, error = self.pair(args[0])
            off = np.abs(value - np.round(value))
            return (off == 0) * 1 - (off > 4 * error) + self._zeros
        if op in RELATIONS:
            (a, da), (b, db) = self._pair(args[0]), self._pair(args[1])
            signs = self._sure(a - b, da + db)
            signs = np.abs(signs) if op in ("eq", "ne") else signs
            signs = signs if op in ("gt", "ge", "ne") else -signs
            if op in ("le", "ge", "eq") and not (args[0].args or args[1].args):
                return signs + ((a == b) & (da + db == 0))  # an integer is often at its bound
            return signs
        for part in args:
            if part not in self._signs:
                self._signs[part] = self._truth(part)
        parts = [self._signs[part] for part in args]
        if op in ("not", "implies"):
            parts[0] = -parts[0]
        if op == "and":
            return reduce(np.minimum, parts, self._zeros + 1)
        return reduce(np.maximum, parts, self._zeros - 1)

    def _pair(self, term: Term) -> Value:
        found = self._known.get(term)
        if found is None:
            plain, rows = (_by_exp(term), self.warp.rows) if self.warp else (term, floats.ROWS)
            found = floats.apply(plain, list(map(self._pair, plain.args)), rows)
            self._known[term] = found
        return found


def _any(marks: NDArray[np.bool_]) -> bool:
    return bool(np.count_nonzero(marks))  # a third of the time of ``any``


@lru_cache(maxsize=20_000)
def _by_exp(term: Term) -> Term:
    if term.op == "pow" and literal(term.args[1]) is None:
        return node("exp", term.args[1] * node("log", term.args[0]))
    plain = definition(term)
    return term if plain is None else _by_exp(plain)


def _can_warp(term: Term) -> bool:
    if term.op in ("exp", "log", "pow", "const") or not is_transcendental(term):
        return True
    plain = definition(term)
    return plain is not None and all(map(_can_warp, plain.walk()))


def shares(count: int, column: int = 0) -> Array:
    """Numbers in (0, 1), some close to each end."""
    return 1 / (1 + noise(1_000 + column, _DRAWS[1])[0][:count])


def plain_bounds(facts: tuple[Term, ...], x: Term) -> list[tuple[str, Term]]:
    """Each fact that has x alone on one side, as (relation, other side)."""
    return [edge for edge in edges(facts, x) if edge[0] != "ne"]


@lru_cache(maxsize=20_000)
def _walked(term: Term) -> tuple[Term, ...]:
    return tuple(term.walk())


def subterms(*terms: Term) -> dict[Term, None]:
    """Each subterm once, operands first."""
    return dict.fromkeys(chain.from_iterable(map(_walked, terms)))


def variables(*terms: Term) -> list[Term]:
    return sorted(frozenset().union(*(term.free for term in terms)), key=lambda x: x.value)


def _draw(
    facts: tuple[Term, ...], names: tuple[Term, ...], count: int, warp: Warp | None = None
) -> Points:
    """Each variable between its bounds, those that others depend on first."""
    bounds = {x: plain_bounds(facts, x) for x in names}
    points = Points({}, count, warp)
    while bounds:
        placed = points.given.keys()
        x = min(bounds, key=lambda y: sum(b.size for _, b in bounds[y] if not b.free <= placed))
        low, high, exact = _NO_LOW, _NO_HIGH, None
        for relation, bound in bounds.pop(x):
            if bound.free <= placed:
                exact = points.pair(bound) if relation == "eq" else exact
                low = np.maximum(low, points.value(bound)) if relation[0] == "g" else low
                high = np.minimum(high, points.value(bound)) if relation[0] == "l" else high
        size, coin = noise(len(placed), count)
        value = np.where(coin, size, -size)
        if low is not _NO_LOW:
            above = low + size * np.where(coin & (low != 0), abs(low), 1)
            value = np.where(low > -np.inf, above, value)
        if high is not _NO_HIGH:
            below = high - size * np.where(coin & (high != 0), abs(high), 1)
            value = np.where(high < np.inf, below, value)
            value = np.where(high - low < np.inf, low + (high - low) / (1 + size), value)
        value = np.round(value) if fact("integer", x) in facts else value
        points = points.moved(x, value if exact is None else exact[0] + np.zeros(count))
    return points


def _spread(points: Points, facts: tuple[Term, ...]) -> Points:
    """The points again, with many that lie near them."""
    count, values = _DRAWS[1] // 4, {}
    for column, (x, (value, _)) in enumerate(points.given.items()):
        size, coin = noise(100 + column, count)
        near = np.resize(value, count) * (1 + np.minimum(size, 10) / 10) ** np.where(coin, 1, -1)
        near = np.round(near) if fact("integer", x) in facts else near
        values[x] = (np.concatenate([value, near]), _EXACT)
    return Points(values, count + points.count)


@lru_cache(maxsize=300)
def sample(facts: tuple[Term, ...], names: tuple[Term, ...]) -> Points:
    """Points that surely meet the facts. There may be none, and then no test refutes anything."""
    region = all_of(facts)
    for count in _DRAWS:
        with np.errstate(all="ignore"):
            points = _draw(facts, names, count)
        points = points.where(points.truth(region) > 0)
        if points.count >= _ENOUGH:
            return points
    if points.count:
        with np.errstate(all="ignore"):
            points = _spread(points, facts)
        points = points.where(points.truth(region) > 0)
    return points


@lru_cache(maxsize=200)
def _warps(knots: tuple[float, ...]) -> tuple[Warp, Warp]:
    """One that lowers the logarithm and one that raises it, neither changing it at the knots."""
    steps = np.append(np.geomspace(1e-3, 800, 36), 1e100)
    xs = np.unique([*-steps, *steps, *knots])
    fences = np.array([-np.inf, *knots, np.inf])
    below = fences[np.searchsorted(fences, xs, side="right") - 1]
    above = fences[np.searchsorted(fences, xs)]
    low = np.where(below > -np.inf, below + 0.3 * (xs - below), above + 3 * (xs - above))
    high = xs + 0.7 * np.where(xs < 2, np.expm1(np.minimum(xs, 2)) - xs, 2.2 * xs)
    high = np.where(np.abs(xs) < 2e-3, xs, high)
    high = np.where(above < np.inf, np.minimum(high, above - 0.05 * (above - xs)), high)
    return Warp(xs, low), Warp(xs, high)


@lru_cache(maxsize=300)
def _warped(facts: tuple[Term, ...], names: tuple[Term, ...], warp: Warp) -> Points:
    with np.errstate(all="ignore"):
        points = _draw(facts, names, _DRAWS[0], warp)
    return points.where(points.truth(all_of(facts)) > 0)


def needs_more_than_order(facts: tuple[Term, ...], claim: Term) -> bool:
    """Whether the claim fails for stand-ins that share the signs and order of exp and log.

    Z3 knows no more of them than that, so then it need not be asked.
    """
    terms, exact, knots = subterms(*facts, claim), Points({}, 1), {0.0}
    if not all(map(_can_warp, terms)):
        return False
    for term in terms:
        if not term.free and term.op in ("log", "exp", "const", "pow"):
            inner = term.args if term.op == "log" else (term,)
            values = [exact.pair(part)[0] for part in inner]
            knots.update(math.log(value) for value in values if value > 0)
    names = tuple(variables(*facts, claim))
    with np.errstate(all="ignore"):
        warps = _warps(tuple(sorted(knot for knot in knots if abs(knot) < 700)))
    return any(_warped(facts, names, warp).refute(claim) for warp in warps)
