"""Most side conditions that fail, fail at small whole numbers or halves: no need to ask Z3.

Each name has a fixed column of such values, so a formula is worked out once, however many goals
it comes up in. The rows at which it holds are the bits of an integer.
"""

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from symbounds.kernel.terms import RELATIONS, Term
from symbounds.search import floats
from symbounds.search.floats import Array
from symbounds.search.prove.real.noise import picks
from symbounds.search.prove.real.samples import Points

# All the names of a row draw on one list, which makes it likely that they meet many facts at once.
_CHOICES = np.array([
    [1, 1, 1, 1, 2, 2, 2, 2],
    [1, 1, 1, 2, 2, 2, 3, 4],
    [0, 0, 0, 1, 1, 1, 1, 2],
    [0, 1, 1, 1, 2, 2, 3, 4],
    [-1, 0, 1, 1, 2, 2, 3, 8],
    [0.5, 0.5, 0.5, 1, 1, 1, 2, 2],
    [0, 0.25, 0.5, 0.5, 1, 1, 2, 4],
    [-2, -1, -0.5, 0, 0.5, 1, 1.5, 2],
])  # fmt: skip
_ROWS = 2048
_STARTS = np.arange(_ROWS) % len(_CHOICES) * 8  # of the list of each row, among all the choices
_ALL = (1 << _ROWS) - 1
_SCALE = 2.0**12  # on multiples of its inverse up to this size, a result that is one too is exact
_EXACT: dict[str, Callable[..., Array]] = {
    "neg": np.negative, "abs": np.abs, "floor": np.floor, "ceil": np.ceil, "sqrt": np.sqrt,
    "add": np.add, "mul": np.multiply, "div": np.divide, "min": np.minimum, "max": np.maximum,
}  # fmt: skip
_CHEAP = {"var", "num", "const", "pow", "exp", "log", *_EXACT, *RELATIONS}


def fails_on_grid(facts: Iterable[Term], claim: Term) -> bool:
    """Whether at some row the facts surely hold, and the claim surely does not."""
    rows = _decided(claim)[1]
    for formula in facts:
        rows = rows and rows & _decided(formula)[0]
    return bool(rows)


@lru_cache(maxsize=20_000)
def _decided(formula: Term) -> tuple[int, int]:
    """The rows at which it surely holds, and those at which it surely fails."""
    if formula.op == "fact" or formula.op in RELATIONS:
        with np.errstate(all="ignore"):
            return _rows(formula)
    if formula.op == "not":
        return _decided(formula.args[0])[::-1]
    holds, fails = (_ALL, 0) if formula.op == "and" else (0, _ALL)
    for k, (yes, no) in enumerate(map(_decided, formula.args)):
        if formula.op == "and":
            holds, fails = holds & yes, fails | no
        elif formula.op == "implies" and k == 0:
            holds, fails = no, yes
        else:
            holds, fails = holds | yes, fails & no
    return holds, fails


def _bits(chosen: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(chosen).tobytes()) if chosen.ndim else _ALL * bool(chosen)


def _rows(formula: Term) -> tuple[int, int]:
    """Unlike ``Points.truth``, it can tell that two sides are equal."""
    sides = [_exactly(side) for side in formula.args]
    lost = _bits(np.isnan(reduce(np.add, sides)))
    if formula.op == "fact":
        holds = sides[0] == np.floor(sides[0])
    else:
        holds = getattr(operator, formula.op)(*sides)
    yes = _bits(holds) & ~lost
    no = _ALL & ~(yes | lost)
    if lost and _is_cheap(formula):
        truth = Points({side: _roughly(side) for side in formula.args}, _ROWS).truth(formula)
        return yes | lost & _bits(truth > 0), no | lost & _bits(truth < 0)
    return yes, no


@lru_cache(maxsize=20_000)
def _is_cheap(term: Term) -> bool:
    return term.op in _CHEAP and all(map(_is_cheap, term.args))


@lru_cache(maxsize=300)
def _roughly(term: Term) -> floats.Value:
    if term.op == "var":
        return _exactly(term), floats.scalar(0)[1]
    return floats.apply(term, list(map(_roughly, term.args)), floats.ROWS)


@lru_cache(maxsize=500)
def _exactly(term: Term) -> Array:
    """nan where the value may have been rounded."""
    if term.op == "var":
        return _CHOICES.take(_STARTS + picks(term.value, 8, _ROWS))
    if term.op == "num":
        is_exact = abs(term.value) <= _SCALE and int(_SCALE) % term.value.denominator == 0
        return np.float64(term.value if is_exact else np.nan)
    if term.op == "pow" and term.args[1].value in (2, 3, 4):
        return _joined(np.multiply, [term.args[0]] * int(term.args[1].value))
    if term.op not in _EXACT:
        return floats.UNKNOWN[0]
    if term.op in ("neg", "abs"):
        return _EXACT[term.op](_exactly(term.args[0]))
    if len(term.args) == 1:
        return _kept(_EXACT[term.op](_exactly(term.args[0])))
    return _joined(_EXACT[term.op], term.args)


def _joined(join: Callable[..., Array], operands: Iterable[Term]) -> Array:
    return reduce(lambda first, second: _kept(join(first, second)), map(_exactly, operands))


def _kept(value: Array) -> Array:
    scaled = value * _SCALE
    return np.where((scaled == np.floor(scaled)) & (np.abs(value) <= _SCALE), value, np.nan)
