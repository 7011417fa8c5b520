"""How likely a symbol is to be a number, a vector or a matrix, before its formula is looked at."""

import re
from collections.abc import Collection, Iterable
from math import inf

from symbounds.syntax.latex.read.context import (
    BOLD,
    Context,
    is_a_stand_in,
    is_of_an_interval,
    is_opaque,
    plain_letter,
)
from symbounds.syntax.latex.read.inference import Costs, M, N, Symbol, V
from symbounds.syntax.latex.read.vocabulary import COEFFICIENTS

_AS_VECTOR = {
    "x": 0.4, "w": 0.42, "g": 0.45, **dict.fromkeys(("u", "v", "z", "theta", "xi"), 0.5), "y": 0.55,
    **dict.fromkeys((*COEFFICIENTS, "rho", "tau", "i", "j", "k"), 3.0),
    "beta": 1.2, "lambda": 1.2, "nabla": 0.1,
}  # fmt: skip
_INCREMENT = re.compile(r'"\\Delta(?:\\\w+\{)?(\\[a-z]+|[a-z])\}?(?=[_^"])')
_SEEN = 1.0  # to take for a number what this section last had as none
_MATRICES = {*"ABHMPQSUVWX", "Sigma", "Lambda", "Phi"}


def _costs(number: float, vector: float, matrix: float) -> Costs:
    return {N: number, V: vector, M: matrix}


def prior(context: Context, symbol: Symbol, leading: set[str], shifts: set[str]) -> Costs:
    """``leading`` names stand before another factor, and ``shifts`` are added to a matrix."""
    setting = context.setting
    if not setting.opaque and (declared := _declared(context, symbol)):
        return declared
    if is_a_stand_in(symbol.name) or is_of_an_interval(symbol.name):
        return _costs(0, inf, inf)
    if symbol.name in ("diag", "Diag"):
        return _costs(3, 1, 0)
    if varied := _INCREMENT.match(symbol.name):  # it is what its letter is
        letter = varied[1].strip("\\")
        is_vector = (
            any(key in setting.vectors for key in (letter, letter + "_")) or "bf" in varied[0]
        )
        return _costs(2 * is_vector, 0.2 if is_vector else _AS_VECTOR.get(letter, 1), 2)
    if symbol.name not in context.letters:
        return _costs(0, 0.8, 1) if is_opaque(symbol.name) else _costs(0, 1, 3)
    text, has_script = context.letters[symbol.name]
    depth = symbol.depth + has_script - is_opaque(symbol.name)  # a member of a set has no subscript
    letter = plain_letter(text)
    is_capital = letter[0].isupper()
    keys = {name + "_" * (depth > 0) for name in (text, letter)} if depth < 2 else set()
    if depth == 1 and symbol.name.endswith(("At", "Round")):  # x^{(t)} is what x is
        keys |= {text, letter}
    is_number = text in setting.numbers and text not in setting.mentioned
    is_number |= not keys.isdisjoint(setting.scalars)
    is_vector, is_matrix = (not keys.isdisjoint(k) for k in (setting.vectors, setting.matrices))
    is_bold = BOLD.fullmatch(text) or (setting.opaque and text in ("Ebold", "Pbold"))
    if is_bold and depth < 2 and (is_vector or is_matrix or not is_number):
        wrong = 0 if not setting.opaque else 2 if symbol.arity else 30 if is_capital else 6
        is_said_to_be = text + "_" * (depth > 0) in setting.vectors and not is_matrix
        if not is_capital or text.endswith("vec") or is_said_to_be:
            return _costs(wrong, 0.1, 4)
        return _costs(wrong, 1.5, 0.1)
    if symbol.arity:
        return _costs(0, 1.2, 2)
    if letter in ("I", "Id"):
        return _costs(4 * (symbol.name in shifts or is_matrix), 9, 0.1)
    if is_matrix:
        return _costs(3, 3, 0)
    seen, section = context.findings.shapes.get(symbol, ("", -1)) if setting.opaque else ("", -1)
    is_near = section == setting.section
    if is_vector:
        is_likelier_matrix = is_capital and (letter not in "XYZ" or (is_near and seen == M.value))
        if is_likelier_matrix and symbol.name in leading and letter in _MATRICES:
            return _costs(1 if is_number else 3, 1.2, 0.1)
        return _costs(
            1 if is_number else 3, 0.2, 0.1 if is_likelier_matrix else 1 if is_capital else 3.5
        )
    if is_number:
        return _costs(0, 4, 4)
    costs = dict(_by_custom(letter, symbol.name in leading))
    if seen:
        costs = {shape: cost * (0.5 if shape.value == seen else 1) for shape, cost in costs.items()}
    return costs | {N: _SEEN} if is_near else costs


def beside_matrices(sums: Iterable[Collection[str]]) -> set[str]:
    """Of the names in each sum, those that are added to a customary matrix, as in I - cA."""
    return {name for names in sums if not _MATRICES.isdisjoint(names) for name in names}


def _by_custom(letter: str, is_leading: bool) -> Costs:
    if not letter[0].isupper():
        vector = _AS_VECTOR.get(letter, 1)
        return _costs(0, vector, vector + 2)
    return _costs(0, 1.4, -0.3 if is_leading and letter in _MATRICES else 0.9)


def _declared(context: Context, symbol: Symbol) -> Costs | None:
    """The caller's own declarations are not weighed against anything."""
    names = {symbol.name, symbol.name.partition("_")[0]}
    if symbol.name in context.letters:
        names.add(context.letters[symbol.name][0])
    if not names.isdisjoint(context.setting.vectors):
        return _costs(inf, 0, inf)
    return None if names.isdisjoint(context.setting.matrices) else _costs(inf, inf, 0)
