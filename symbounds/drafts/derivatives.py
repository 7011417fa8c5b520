"""Write f'(x) and f''(x) as derivatives, so that a definition of f can be put into them."""

from collections.abc import Collection

from symbounds.kernel.binding import fresh
from symbounds.kernel.sorts import REAL, fits
from symbounds.kernel.terms import Term, node, var

_TWICE = "primeprime"


def second_derivatives(term: Term) -> set[str]:
    """The f of each f''(x)."""
    names = (part.args[0].value for part in term.walk() if part.op == "call")
    return {name.removesuffix(_TWICE) for name in names if str(name).endswith(_TWICE)}


def as_derivatives(term: Term, once: Collection[str], twice: Collection[str]) -> Term:
    """With the first derivatives of the functions ``once``, and the second ones of ``twice``."""
    if not (term.args and (once or twice)):
        return term
    term = term.with_args(as_derivatives(part, once, twice) for part in term.args)
    if term.op not in ("grad", "call") or len(term.args) != 2 or term.args[0].op != "var":
        return term
    name, point = term.args[0].value, term.args[1]
    is_second = term.op == "call" and name.endswith(_TWICE) and name.removesuffix(_TWICE) in twice
    if not (is_second or (term.op == "grad" and name in once)) or not fits(point.sort, REAL):
        return term
    x = point if point.op == "var" else fresh("u", [term])
    body = node("call", var(name.removesuffix(_TWICE)), x)
    return node("derivative", node("derivative", body, x, x) if is_second else body, x, point)
