"""What writing an inverse, a root, an eigenvalue or a Hessian takes for granted."""

import re
from collections.abc import Iterator

from symbounds.drafts.instances import Instance, head_of, sites
from symbounds.kernel.sorts import MATRIX
from symbounds.kernel.terms import Term, fact, node

_HESSIAN = re.compile(
    r'"\\nabla(_\{?(\\\w+\{\w\}|\\[a-z]+|\w)(,?\2)?(_\w)?\}?)?\^2(?![^"]*(?:[(]|\\partial))'
)


def of_matrices(claim: Term) -> dict[Term, str]:
    """Each formula, with words that complete "This takes ..."."""
    found = {}
    for part, binders in () if claim.is_real else dict.fromkeys(sites(claim)):
        for need, words in _needs(part):
            found[Instance(need, (), binders, frozenset()).closed(need)] = words
    return found


def unsymmetric(claim: Term) -> Term | None:
    """A product such as AB under an eigenvalue or a root. Symmetric factors do not make it so."""
    spectral = (part for part in claim.walk() if part.op in ("eigmin", "eigmax", "sqrtm"))
    return next((part.args[0] for part in spectral if not _is_balanced(part.args[0])), None)


def _is_balanced(matrix: Term) -> bool:
    """Whether each of its terms reads the same backwards, or stands beside its mirror image."""
    if matrix.op in ("neg", "mul", "div", "sum", "expect", "inverse", "sqrtm"):
        return all(_is_balanced(part) for part in matrix.args if part.sort is MATRIX)
    terms = matrix.args if matrix.op == "add" else (matrix,)
    words = [_word(term) for term in terms]
    return all(
        _is_balanced(term) if term.op in ("neg", "mul", "div") else word[::-1] in words
        for term, word in zip(terms, words, strict=True)
    )


def _word(matrix: Term) -> list[Term]:
    if matrix.op == "transpose":
        return _word(matrix.args[0])[::-1]
    if matrix.op in ("matmul", "outer"):
        return [factor for part in matrix.args for factor in _word(part)]
    return [matrix]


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
