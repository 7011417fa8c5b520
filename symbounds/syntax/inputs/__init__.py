"""Turn what users pass in into terms and problems, or say why it cannot be used."""

import math
import numbers
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from symbounds.errors import InputError, at_place, quoted
from symbounds.kernel.binding import mark_random
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import RESERVED_FACTS
from symbounds.kernel.terms import Term, all_of, fact, num, var
from symbounds.syntax.inputs.counts import declared_integers, implied_integers
from symbounds.syntax.inputs.indices import (
    along_integers,
    each_entry,
    over_integers,
    quantify_indices,
)
from symbounds.syntax.inputs.linear import Dimension, check_declared, whole_sequences
from symbounds.syntax.inputs.usage import check_usage, sequence_depths
from symbounds.syntax.spellings import RESERVED
from symbounds.syntax.text.limits import check_limits
from symbounds.syntax.text.reader import parse
from symbounds.syntax.text.tokens import spelled_as

__all__ = [
    "listed", "make_problem", "quantify_indices", "read", "to_flag", "to_formula", "to_names",
    "to_seconds", "to_term",
]  # fmt: skip

_MOST_SECONDS = 1e7


def to_term(
    value: object,
    functions: Collection[str] = (),
    vectors: Collection[str] = (),
    matrices: Collection[str] = (),
) -> Term:
    """Text, a sympy expression, a term or a Python number, as a term."""
    return read(value, functions, vectors, matrices)[0]


def read(
    value: object,
    functions: Collection[str] = (),
    vectors: Collection[str] = (),
    matrices: Collection[str] = (),
) -> tuple[Term, tuple[Term, ...]]:
    """The term, and what its sympy symbols say of themselves (positive, integer and so on)."""
    if isinstance(value, Term):
        check_declared(value, vectors, matrices)
        return value, ()
    if isinstance(value, str):
        functions = to_names(functions, "functions")
        return parse(value, functions=functions, vectors=vectors, matrices=matrices), ()
    if _is_sympy(value):
        from symbounds.syntax.sympy_bridge import from_sympy

        term, facts = from_sympy(value)
        check_declared(term, vectors, matrices)
        return check_limits(term), tuple(facts)
    return _number(value), ()


def _is_sympy(value: object) -> bool:
    sympy = sys.modules.get("sympy")  # whoever has a sympy object has imported it
    return sympy is not None and isinstance(value, sympy.Basic)


def _number(value: object) -> Term:
    if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_"):
        raise InputError(
            f"got {value} where a formula was expected: Python has already worked out the "
            "comparison (sympy's == and != do that too); write it as text, or use Eq or Ne"
        )
    if isinstance(value, numbers.Rational):
        exact = Fraction(int(value.numerator), int(value.denominator))
        size = num(abs(exact.numerator))
        size = -size if exact < 0 else size
        return size if exact.denominator == 1 else size / exact.denominator
    if not isinstance(value, numbers.Real | Decimal):
        raise InputError(
            f"a formula must be text, a sympy expression or a number, not {type(value).__name__}"
        )
    spelling = repr(float(value)) if isinstance(value, float) else str(value)
    if not re.fullmatch(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?", spelling):
        raise InputError(f"{spelling} is not a real number")
    return parse(spelling)


def listed(values: object, what: str = "assume") -> list[object]:
    """A list of the values; one value alone, a string included, stands for a list of one."""
    if values is None:
        return []
    if isinstance(values, Mapping | bytes):
        raise InputError(f"{what} must be a list, not {type(values).__name__}")
    if isinstance(values, set | frozenset):
        return sorted(values, key=str)
    if isinstance(values, str | Term) or _is_sympy(values) or not isinstance(values, Iterable):
        return [values]
    return [values] if getattr(values, "shape", None) == () else list(values)  # a bare numpy array


def to_names(values: object, what: str) -> tuple[str, ...]:
    """Names as the reader spells them, from strings (also "n, m"), symbols or variables."""
    found = []
    for value in listed(values, what):
        if not (isinstance(value, str | Term) or _is_sympy(value)):
            raise InputError(f"{what} takes names, not {type(value).__name__}")
        found += [_name(word, what) for word in str(value).replace(",", " ").split()]
    return tuple(dict.fromkeys(found))


def linear_names(
    vectors: object, matrices: object, integers: Collection[str] = ()
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the vectors, and those of the matrices."""
    names = to_names(vectors, "vectors"), to_names(matrices, "matrices")
    for name in (*names[0], *names[1]):
        if name in integers:
            raise InputError(f"{name} is declared an integer, so it is no vector or matrix")
    return names


@lru_cache(maxsize=10_000)
def _name(word: str, what: str) -> str:
    if word in RESERVED or (what == "functions" and word in RESERVED_FACTS):
        raise InputError(f"{what}: {word} is a built-in function; choose another name")
    try:
        term: Term | None = parse(word)
    except InputError:
        term = None
    if term is not None and term.op == "const":
        raise InputError(f"{what}: {word} is a constant, not a variable; choose another name")
    if term is None or term.op != "var":
        advice = f"; for a sequence give {word.partition('[')[0]} alone" if "[" in word[1:] else ""
        raise InputError(f"{what}: {word[:60]!r} is not a name{advice}")
    return str(term.value)


def to_seconds(timeout: object) -> float:
    seconds = math.nan
    if isinstance(timeout, numbers.Real | Decimal) and not isinstance(timeout, bool):
        with suppress(OverflowError, ValueError):
            seconds = float(timeout)
    if not 0 < seconds < math.inf:
        raise InputError(f"the timeout must be a positive number of seconds, not {quoted(timeout)}")
    return min(seconds, _MOST_SECONDS)


def to_flag(value: object, what: str) -> bool:
    """The text "no" is true to Python, and so is refused here."""
    is_plain = isinstance(value, int | None) or type(value).__name__ in ("bool", "bool_")
    if not is_plain or value not in (None, False, True):
        raise InputError(f"{what} must be True or False, not {quoted(value)}")
    return bool(value)


def to_formula(
    value: object,
    what: str,
    functions: Collection[str] = (),
    vectors: Collection[str] = (),
    matrices: Collection[str] = (),
) -> tuple[Term, tuple[Term, ...]]:
    """As ``read``, for something that must be true or false. ``what`` names it in errors."""
    with at_place(what):
        term, facts = read(value, functions, vectors, matrices)
    if not term.is_formula:
        text = str(term) if term.size < 30 and len(str(term)) < 60 else "..."
        raise InputError(
            f"{what} is not a relation: compare it with something, as in '{text} >= 0'"
        )
    return term, facts


def _spellings(terms: list[Term], typed: list[Term]) -> dict[str, str]:
    """Each name, by its spelling as text. Two that would look alike are refused."""
    names: dict[str, str] = {}
    for name in sorted(all_of(terms).names):
        if names.setdefault(spelled_as(name), name) != name:
            raise InputError(
                f"{names[spelled_as(name)]} and {name} would be two variables; spell them alike"
            )
    for part in all_of(typed).walk() if "e" in names or "pi" in names else ():
        if part.op == "const" and part.value in names:
            raise InputError(f"{part} is the constant in text; give the sympy symbol another name")
    return names


def make_problem(
    claim: object,
    assume: object = (),
    integers: object = (),
    random: object = (),
    functions: object = (),
    vectors: object = (),
    matrices: object = (),
) -> Problem:
    """The claim under its assumptions, with random names marked and free indices quantified."""
    return read_problem(claim, assume, integers, random, functions, vectors, matrices)[0]


def read_problem(
    claim: object,
    assume: object,
    integers: object,
    random: object,
    functions: object,
    vectors: object = (),
    matrices: object = (),
) -> tuple[Problem, tuple[Term, ...]]:
    """The problem, and the assumptions that come from the claim's limits and subscripts."""
    whole, randoms = to_names(integers, "integers"), to_names(random, "random")
    sorts = (to_names(functions, "functions"), *linear_names(vectors, matrices, whole))
    goal, of_symbols = to_formula(claim, "the claim", *sorts)
    stated, given = [], listed(assume)
    for position, value in enumerate(given, start=1):
        assumption, facts = to_formula(value, f"assumption {position}", *sorts)
        stated.append(assumption)
        of_symbols += facts

    pairs, dimension = list(zip([claim, *given], [goal, *stated], strict=True)), Dimension()
    for value, term in pairs:
        dimension.check(value, term)
    names = _spellings([goal, *stated], [term for value, term in pairs if isinstance(value, str)])
    whole, randoms = (tuple(names.get(name, name) for name in kind) for kind in (whole, randoms))
    if randoms or not all(term.is_real for term in (goal, *stated)):
        goal, *stated = whole_sequences([along_integers(term, whole) for term in (goal, *stated)])
        goal = over_integers(mark_random(goal, randoms))
        stated = [mark_random(term, randoms) for term in stated]
        of_symbols = tuple(mark_random(term, randoms) for term in of_symbols)
        check_usage([goal, *stated])
        stated = list(quantify_indices(stated, goal, whole, known=of_symbols))

    leaves = {leaf.value: leaf for term in (goal, *stated) for leaf in term.free}
    depths = sequence_depths([goal, *stated])
    declared = [
        each_entry(leaves.get(name, var(name)), depths.get(name, 0), lambda x: fact("integer", x))
        for name in whole
        if name in leaves
    ]
    relevant = [term for term in of_symbols if not term.names.isdisjoint(leaves)]
    implied = implied_integers(goal, {*whole, *declared_integers([*stated, *relevant])})
    return Problem(goal, tuple(dict.fromkeys([*stated, *relevant, *declared, *implied]))), implied
