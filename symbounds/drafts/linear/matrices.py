"""What writing an inverse, a root, an eigenvalue or a Hessian takes for granted."""

import re
from collections.abc import Iterator

from symbounds.drafts.instances import Instance, head_of, sites
from symbounds.kernel.sorts import MATRIX
from symbounds.kernel.terms import Term, fact, node

_HESSIAN = re.compile(r'"\\nabla(_\S+)?\^2(?![^"]*(?:[(]|\\partial))')


def of_matrices(claim: Term) -> dict[Term, str]:
    """Each formula, with words that complete "This takes ..."."""
    found = {}
    for part, binders in () if claim.is_real else dict.fromkeys(sites(claim)):
        for need, words in _needs(part):
            found[Instance(need, (), binders, frozenset()).closed(need)] = words
    return found


def _needs(part: Term) -> Iterator[tuple[Term, str]]:
    if part.op == "call" and part.sort is MATRIX and _HESSIAN.match(head_of(part)):
        yield fact("symmetric", part), "a Hessian to be symmetric"
    elif part.op in ("eigmin", "eigmax"):
        yield fact("symmetric", part.args[0]), f"{part.args[0]} to be symmetric"
    elif part.op == "sqrtm":
        words = f"{part.args[0]} to be positive semidefinite"
        yield fact("symmetric", part.args[0]), words
        yield node("ge", node("eigmin", part.args[0]), 0), words
    elif part.op == "inverse":
        [inner] = part.args
        matrix = inner.args[0] if inner.op == "sqrtm" else inner
        for each in (inner, matrix):
            yield node("ne", node("det", each), 0), f"{matrix} to have an inverse"
