"""What writing an inverse, a root, an eigenvalue or a Hessian takes for granted."""

import re
from collections.abc import Iterator

from symbounds.drafts.context.question import Question
from symbounds.drafts.judging.instances import head_of, offset, sites, throughout
from symbounds.kernel.sorts import MATRIX
from symbounds.kernel.terms import Term, fact, node

_LETTERS = ("var", "random", "index")
_QUALITIES = {
    "eigmin": "symmetric",
    "eigmax": "symmetric",
    "sqrtm": "semidefinite",
    "inverse": "invertible",
}
_HESSIAN = re.compile(
    r'"\\nabla(_\{?(\\\w+\{\w\}|\\[a-z]+|\w)(,?\2)?(_\w)?\}?)?\^2(?![^"]*(?:[(]|\\partial))'
)


def of_matrices(claim: Term) -> dict[Term, str]:
    """Each formula, with words that complete "This takes ..."."""
    found = {}
    for part, binders in () if claim.is_real else dict.fromkeys(sites(claim)):
        for need, words in _needs(part):
            found[throughout(need, binders)] = words
    return found | dict.fromkeys(_of_powers(claim), "the power of a matrix to be a natural number")


def _of_powers(claim: Term) -> Iterator[Term]:
    parts = () if claim.is_real else dict.fromkeys(p for p, binders in sites(claim) if not binders)
    powers = [p for p in parts if p.op == "call" and p.sort is MATRIX and head_of(p) == '"pow"']
    powers = [
        p for p in powers if p.args[1].op == "add" or p.args[2].names & set("nm")
    ]  # or a round
    for power in (
        p for p in powers if offset(p.args[2])[0] and offset(p.args[2])[1].denominator == 1
    ):
        _, base, exponent = power.args
        if any(p.op != "var" or len(p.value) > 1 for p in offset(exponent)[0]):  # as -n or alpha
            continue
        if any(part.op == "opnorm" for part in parts):
            yield node("le", node("opnorm", power), node("opnorm", base) ** exponent)
        for other in (other for other in powers if other.args[1] is base):
            (own, shift), (start, less) = offset(exponent), offset(other.args[2])
            if own == start and shift == less + 1:
                yield from (
                    node("eq", node("matmul", *pair), power)
                    for pair in ((base, other), (other, base))
                )


def not_granted(claim: Term, question: Question) -> tuple[Term, str] | None:
    """A matrix, and a quality that its form or the text does not let us take for granted.

    Symmetric factors do not make a product such as AB symmetric.
    """
    values = {p.term.args[0]: p.term.args[1] for p in question.premises if p.defines}
    for part in (part for part in claim.walk() if part.op in _QUALITIES):
        matrix = part.args[0]
        if part.op != "inverse" and not _is_balanced(values.get(matrix, matrix)):
            return matrix, "symmetric"
        terms = [matrix] if part.op in ("inverse", "sqrtm") else _terms(matrix)
        for term in (t for t in terms if t.op in _LETTERS):
            is_paired = any(t.op == "transpose" and t.args[0] is term for t in terms)
            if (
                head_of(term),
                _QUALITIES[part.op],
            ) in question.conventions.unlike and not is_paired:
                return term, _QUALITIES[part.op]
    return None


def presumes_symmetry(claim: Term, question: Question) -> bool:
    """Whether it has the eigenvalue of a matrix that no word or comment shows to be so."""
    said = (t for t in (*question.assumed, *question.givens) if t.value == "symmetric")
    shown = question.conventions.symmetric.union(*(term.names for term in said))
    spectral = (part.args[0] for part in claim.walk() if part.op in ("eigmin", "eigmax"))
    letters = (t for matrix in spectral for t in _terms(matrix) if t.op in _LETTERS)
    return any(head_of(letter) not in shown for letter in letters)


def _terms(matrix: Term) -> list[Term]:
    if matrix.op not in ("add", "neg", "mul", "div", "sum", "expect"):
        return [matrix]
    return [term for part in matrix.args if part.sort is MATRIX for term in _terms(part)]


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
