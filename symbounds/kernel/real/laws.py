"""The laws of all operators by name. They are all that Z3 is told about the functions."""

from functools import lru_cache

from symbounds.kernel.binding import substitute
from symbounds.kernel.operators import LETTERS, OPERATORS
from symbounds.kernel.terms import Term

Law = tuple[str, tuple[Term, ...]]
MAX_DEGREE = 24  # of a power that Z3 is given written out
LAWS = {
    name: formula
    for entry in OPERATORS.values()
    if entry.laws
    for name, formula in entry.laws(*LETTERS).items()
}


@lru_cache(maxsize=20_000)
def instance(name: str, *values: Term) -> Term:
    """The law with these terms for a, b and c."""
    return substitute(LAWS[name], dict(zip(LETTERS, values, strict=False)))
