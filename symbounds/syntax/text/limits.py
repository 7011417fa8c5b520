"""The stated limits on input, and the check of a finished tree against them."""

import math
import sys

from symbounds.errors import InputError
from symbounds.kernel.terms import Term

MAX_LENGTH = 100_000
MAX_NESTING = 200
MAX_DIGITS = 4_000  # of a typed number, and of its exponent of ten
MAX_POWER_DIGITS = 1_000_000  # of a power of two numbers

# Reading and printing take several frames a level, more than Python's default leaves room for.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 20 * MAX_NESTING))


def check_limits(term: Term) -> Term:
    """Return the term, or refuse one that is too deep or holds a power too large to work out."""
    if term.depth > MAX_NESTING + 2:  # a relation and a leaf are not levels of nesting
        raise InputError(f"the formula is nested more than {MAX_NESTING} levels deep")
    digits: dict[Term, float] = {}  # bounds log10 of the numerator and denominator of a number
    for part in term.walk():
        if part.op == "num":
            digits[part] = math.log10(max(abs(part.value.numerator), part.value.denominator))
        elif part.args and all(a in digits for a in part.args):
            sizes = [digits[a] for a in part.args]
            if part.op in ("neg", "mul", "div"):
                digits[part] = sum(sizes)
            elif part.op == "add":
                digits[part] = sum(sizes) + math.log10(len(sizes))
            elif part.op == "pow":
                digits[part] = sizes[0] * _magnitude(part.args[1], sizes[1])
                if digits[part] > MAX_POWER_DIGITS:
                    raise InputError(
                        f"the number {str(part)[:60]} is too large to work with: "
                        f"it has more than {MAX_POWER_DIGITS:,} digits"
                    )
    return term


def _magnitude(exponent: Term, digits: float) -> float:
    """An upper bound on the size of a numeric exponent; close where the exponent is small."""
    try:
        return max(abs(_estimate(exponent)), 1.0)
    except (ArithmeticError, ValueError):
        return 10 ** min(digits, 300)


def _estimate(number: Term) -> float:
    if number.op == "num":
        return float(number.value)
    parts = [_estimate(a) for a in number.args]
    match number.op:
        case "neg":
            return -parts[0]
        case "add":
            return math.fsum(parts)
        case "mul":
            return math.prod(parts)
        case "div":
            return parts[0] / parts[1]
    return math.pow(*parts)


def names_infinity(term: Term) -> bool:
    """Whether a limit or a value spells infinity. Anywhere else ``inf`` is a plain name."""
    return any(leaf.value.lower() in ("inf", "infty", "infinity", "oo") for leaf in term.free)
