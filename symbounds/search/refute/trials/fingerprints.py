"""Values of terms at one generic point, to sift many equations for identities. It decides nothing.

Each name gets arbitrary positive values that follow from its spelling: a function or a sequence
is a smooth wave, and a random name has a value for each of a few outcomes. No assumption is met.
"""

from collections.abc import Callable
from functools import lru_cache, reduce
from zlib import crc32

import numpy as np

from symbounds.budget import Budget, cost, meter
from symbounds.kernel.sorts import MATRIX, VECTOR, Sort
from symbounds.kernel.terms import MINUS_OO, OO, Term
from symbounds.search import floats
from symbounds.search.floats import Array
from symbounds.search.refute.models.shape import entry
from symbounds.syntax.inputs.counts import counting_names

# A value has three axes: outcomes, rows and columns. It has length 1 along those that it lacks.
Scope = tuple[tuple[Term, float], ...]
_OUTCOMES, _DIMENSION, _MOST_TERMS, _MOST_INPUTS = 12, 3, 8, 64
_SEEDS = 6
_DISCRETE = {"prob", "indicator", "if", "floor", "ceil"}  # with these, sides agree by chance
_TOLERANCE, _STEP = 1e-7, 2e-3
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_FOLDS: dict[str, Callable[[Array, Array], Array]] = {
    "add": np.add, "sum": np.add, "series": np.add, "mul": np.multiply, "product": np.multiply,
    "max": np.maximum, "sup": np.maximum, "min": np.minimum, "inf": np.minimum,
    "div": np.divide, "pow": np.power, "matmul": np.matmul,
}  # fmt: skip


class NoValue(Exception):
    """A term has an operator that is not worked out here."""


def _number(value: float) -> Array:
    return np.full((1, 1, 1), value, dtype=float)


def _shape(sort: Sort) -> tuple[int, int]:
    return _DIMENSION if sort in (VECTOR, MATRIX) else 1, _DIMENSION if sort is MATRIX else 1


@lru_cache(maxsize=512)
def _wave(name: str, seed: int, outcomes: int, shape: tuple[int, int]) -> tuple[Array, Array]:
    random = np.random.default_rng([crc32(name.encode()), seed])
    return random.uniform(0, 7, (outcomes, *shape)), random.uniform(-1, 1, (_MOST_INPUTS, *shape))


class Fingerprint:
    """Odd seeds give values above 1 too, for formulas that need them to be defined."""

    def __init__(self, claim: Term, seed: int, budget: Budget) -> None:
        self.seed, self.budget, self.counts = seed, budget, set(counting_names(claim))
        self.known: dict[tuple[Term, Scope], Array] = {}

    def agree(self, relation: Term) -> bool | None:
        """Whether its sides are equal; None if one has no value."""
        try:
            with np.errstate(all="ignore"):
                left, right = (self.value(side, ()) for side in relation.args)
                gap, size = np.abs(left - right).max(), (np.abs(left) + np.abs(right)).max()
        except (NoValue, ValueError, OverflowError):
            return None
        if not np.isfinite(gap):
            return None
        return bool(gap <= _TOLERANCE * (size if left.any() and right.any() else 1e-4))

    def value(self, term: Term, scope: Scope) -> Array:
        key = term, tuple(pair for pair in scope if pair[0] in term.free)
        if key not in self.known:
            self.budget.check()
            meter.work += 2 * cost.array
            self.known[key] = self._binder(*key) if term.bound else self._value(*key)
        return self.known[key]

    def _value(self, term: Term, scope: Scope) -> Array:
        op = term.op
        if op in ("var", "random", "index", "call"):
            return _number(scope[0][1]) if scope and not term.args else self._named(term, scope)
        if op == "grad":
            return self._gradient(term, scope)
        if op in ("expect", "variance"):
            return self._average(term, scope)
        parts = [self.value(operand, scope) for operand in term.args]
        if op in _FOLDS and parts:
            return reduce(_FOLDS[op], parts)
        if op in floats.ROWS or op in ("num", "const"):
            return _number(0) + floats.apply(term, [(part, 0 * part) for part in parts])[0]
        return _linear(op, parts)

    def _phase(self, head: Term, inputs: list[Array], sort: Sort) -> tuple[Array, Array]:
        if head.args:
            raise NoValue
        outcomes = _OUTCOMES if head.is_random else 1
        phase, slopes = _wave(head.value, self.seed, outcomes, _shape(sort))
        columns = [x for part in inputs for x in part.reshape(len(part), -1, 1, 1).swapaxes(0, 1)]
        for column, slope in zip(columns, slopes, strict=False):
            phase = phase + column * slope
        return phase, slopes[: len(columns)]

    def _named(self, term: Term, scope: Scope) -> Array:
        head, places = entry(term)
        if term is head and head.value in self.counts:
            return _number(2 + (crc32(head.value.encode()) + self.seed) % 3)
        inputs = [self.value(place, scope) for place in places]
        value = (0.55 + 0.4 * np.sin(self._phase(head, inputs, term.sort)[0])) * self._scale
        return (value + value.swapaxes(1, 2)) / 2 if term.sort is MATRIX else value

    @property
    def _scale(self) -> int:
        return 3 if self.seed % 2 else 1

    def _gradient(self, term: Term, scope: Scope) -> Array:
        head, places = entry(term.args[0])
        inputs = [self.value(place, scope) for place in (*places, term.args[1])]
        phase, slopes = self._phase(head, inputs, head.sort)
        return 0.4 * self._scale * np.cos(phase) * slopes[-_shape(term.sort)[0] :].reshape(1, -1, 1)

    def _average(self, term: Term, scope: Scope) -> Array:
        """Every condition splits the outcomes into the same blocks."""
        blocks = 3 if term.args[1:] else 1

        def mean(value: Array) -> Array:
            if len(value) == 1:
                return value
            means = value.reshape(blocks, -1, *value.shape[1:]).mean(axis=1)
            return means.repeat(_OUTCOMES // blocks, axis=0) if blocks > 1 else means

        body = self.value(term.args[0], scope)
        return mean((body - mean(body)) ** 2) if term.op == "variance" else mean(body)

    def _binder(self, term: Term, scope: Scope) -> Array:
        """A series or an integral without end is cut short, which keeps it linear."""
        body, leaf, *ends = term.args
        far = {OO: 9.0, MINUS_OO: -9.0}
        limits = [far.get(end) or self.value(end, scope).item() for end in ends]

        def at(x: float) -> Array:
            return self.value(body, (*(pair for pair in scope if pair[0] is not leaf), (leaf, x)))

        if term.op == "derivative":
            near, far = (at(limits[0] + k * _STEP) - at(limits[0] - k * _STEP) for k in (1, 2))
            return (8 * near - far) / (12 * _STEP)
        if term.op == "integral":
            middle, half = (limits[0] + limits[1]) / 2, (limits[1] - limits[0]) / 2
            terms = (
                w * half * at(middle + half * x) for x, w in zip(_NODES, _WEIGHTS, strict=True)
            )
            return reduce(np.add, terms)
        if term.op not in _FOLDS or not ends:
            raise NoValue
        low, high = round(limits[0]), round(limits[1] if ends[1:] else limits[0] + 3)
        if leaf.declared or high - low > _MOST_TERMS:
            raise NoValue
        return reduce(_FOLDS[term.op], map(at, range(low, max(low, high) + 1)))


def telling_apart(relation: Term, budget: Budget) -> list[Fingerprint]:
    """A few at which both sides have values; none if the sides agree at one of them."""
    if any(part.op in _DISCRETE for part in relation.walk()):
        return []
    drawn = (Fingerprint(relation, seed, budget) for seed in range(_SEEDS))
    found = {each: each.agree(relation) for each in drawn}
    return [] if any(found.values()) else [each for each in found if found[each] is False][:2]


def _linear(op: str, parts: list[Array]) -> Array:
    match op, parts:
        case "zero_vector" | "zero_matrix", _:
            return np.zeros((1, *_shape(VECTOR if op == "zero_vector" else MATRIX)))
        case "identity", _:
            return np.eye(_DIMENSION)[None]
        case "infinity", _:
            return _number(np.inf)
        case "dot", [x, y]:
            return x.swapaxes(1, 2) @ y
        case "outer", [x, y]:
            return x @ y.swapaxes(1, 2)
        case "hadamard", [x, y]:
            return x * y
        case "opnorm", [matrix] if np.isfinite(matrix).all():
            return np.linalg.norm(matrix, 2, axis=(1, 2), keepdims=True)
        case "inverse", [matrix] if np.linalg.det(matrix).all():
            return np.linalg.inv(matrix)
        case "transpose", [matrix]:
            return matrix.swapaxes(1, 2)
        case "trace", [matrix]:
            return np.trace(matrix, axis1=1, axis2=2).reshape(-1, 1, 1)
        case "vector_norm", [x, *order]:
            return np.linalg.norm(x, order[0].item() if order else 2, axis=1, keepdims=True)
    raise NoValue
