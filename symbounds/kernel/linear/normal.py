"""The normal form of vectors and matrices, and of the numbers that are made from them.

A vector or a matrix is a polynomial with exactly one such atom in each monomial. Products of
matrices are nested to the right, and a transpose stands on a single factor.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod
from typing import Protocol

from symbounds.kernel.binding import canonical
from symbounds.kernel.core import Refusal
from symbounds.kernel.linear.shapes import MULTILINEAR, SPECTRAL, norm, order_of
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.meaning import expect, within
from symbounds.kernel.probability.polynomial import Polynomial, atom, monic, render
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import DIMENSION, IDENTITY, ONE, ZEROS, Term, fact, node

Factor = tuple[Term, Fraction | int]
_MOST_PRODUCTS = 2_000
_HALF = Fraction(1, 2)


class Forms(Protocol):
    """The normaliser that this is a part of."""

    @property
    def uncountable(self) -> frozenset[Term]: ...
    def value(self, term: Term) -> Polynomial: ...
    def normal(self, term: Term) -> Term: ...
    def times(self, *factors: Polynomial) -> Polynomial: ...
    def knows(self, formula: Term, law: str = "") -> bool: ...
    def is_known(self, term: Term, given: Term, law: str) -> bool: ...
    def are_independent(self, part: Term, others: Term, given: Term) -> bool: ...
    def needs_finite(self, mean: Term) -> None: ...
    def uses_linearity(self) -> None: ...


def summands(combination: Polynomial) -> Iterator[tuple[Polynomial, Term]]:
    """Each coefficient of a vector or a matrix, with its atom."""
    for monomial, coefficient in combination.items():
        [item] = [item for item in monomial if item[0].sort in LINEAR]
        yield {monomial - {item}: coefficient}, item[0]


def value(forms: Forms, term: Term) -> Polynomial:
    """For an operator of ``shapes.OPS``."""
    if term.op == "grad":  # a function is more than its values at the integers
        return atom(node("grad", canonical(term.args[0]), forms.normal(term.args[1])))
    if term.op == "unit":
        return atom(node("unit", forms.normal(term.args[0])))
    if term.op == "vector_norm":
        return _norm(forms, term)
    if term.op in SPECTRAL:
        return _spectral(forms, term.op, term.args[0])
    of_atoms = _OF_ATOMS[term.op]
    operands = [list(summands(forms.value(operand))) for operand in term.args]
    if prod(map(len, operands)) > _MOST_PRODUCTS:
        raise Refusal("a product is too large to expand")
    return poly.total(
        forms.times(*(c for c, _ in choice), of_atoms(forms, *(a for _, a in choice)))
        for choice in product(*operands)
    )


def _norm(forms: Forms, term: Term) -> Polynomial:
    order, vector = order_of(term), forms.value(term.args[0])
    if order is None:
        return atom(canonical(term))
    if not vector:
        return {}
    scale, rest = _factored(vector)
    return forms.times(forms.value(node("abs", scale)), atom(norm(rest, order)))


def _factored(combination: Polynomial) -> tuple[Term, Term]:
    """What all the coefficients share, and the rest: a*x - a*y is a times x - y."""
    shared = frozenset.intersection(*(next(iter(c)) for c, _ in summands(combination)))
    rest = {monomial - shared: c for monomial, c in combination.items()}
    lead = poly.leading(rest)
    return render({shared: lead}), render(poly.scaled(rest, 1 / lead))


def _spectral(forms: Forms, op: str, operand: Term) -> Polynomial:
    if op == "eigmin":
        return poly.scaled(_spectral(forms, "eigmax", -operand), -1)
    matrix = forms.value(operand)
    if not matrix:
        return {}
    if op == "eigmax":
        return _greatest(forms, matrix)
    if op == "sqrtm":
        return matrix if render(matrix) is IDENTITY else atom(node(op, render(matrix)))
    scale, rest = _factored(matrix)
    if op == "det":
        powers = [] if scale is ONE else [forms.value(scale**DIMENSION)]
        return forms.times(*powers, forms.value(ONE) if rest is IDENTITY else atom(node(op, rest)))
    if op == "inverse":
        inverse = atom(rest if rest is IDENTITY else node(op, rest))
        return forms.times(forms.value(1 / scale), inverse)
    if rest is IDENTITY or rest.op == "outer":
        size = forms.value(reduce(Term.__mul__, map(norm, rest.args), ONE))
    else:
        size = atom(node(op, rest.args[0] if rest.op == "transpose" else rest))
    return forms.times(forms.value(node("abs", scale)), size)


def _greatest(forms: Forms, matrix: Polynomial) -> Polynomial:
    """A multiple of the identity comes out, and so does a factor whose sign is known."""
    shift = poly.total(c for c, part in summands(matrix) if part is IDENTITY)
    others = {m: c for m, c in matrix.items() if (IDENTITY, 1) not in m}
    if not others:
        return shift
    scale, rest = _factored(others)
    for size, turned in ((scale, rest), (-scale, -rest)):
        number = poly.as_constant(forms.value(size))
        if number > 0 if number is not None else _is_known(forms, node("ge", size, 0)):
            greatest = atom(node("eigmax", forms.normal(turned)))
            return poly.total([shift, forms.times(forms.value(size), greatest)])
    return poly.total([shift, atom(node("eigmax", render(others)))])


def _is_known(forms: Forms, formula: Term, law: str = "") -> bool:
    """Almost surely for each of uncountably many values says nothing of them all together."""
    varies = any(part.is_random for part in formula.args)  # a fact itself is never random
    return (not varies or forms.uncountable.isdisjoint(formula.free)) and forms.knows(formula, law)


def squared_norm(factor: Term) -> Term | None:
    """The square of a Euclidean norm, as an inner product."""
    is_euclidean = factor.op == "vector_norm" and len(factor.args) == 1
    return node("dot", factor.args[0], factor.args[0]) if is_euclidean else None


def sides(forms: Forms, left: Term, right: Term) -> tuple[Term, Term]:
    """Those of an equation between vectors or matrices, with 0 on the right."""
    gap, zero = forms.value(left - right), ZEROS[left.sort]
    return render(poly.scaled(gap, 1 / poly.leading(gap))) if gap else zero, zero


def curvature(forms: Forms, stated: Term) -> Term:
    """The function stays as written: it is more than its values at the integers."""
    return stated.with_args([canonical(stated.args[0]), *map(forms.normal, stated.args[1:])])


def factors_of(word: Term) -> list[Term]:
    return [word.args[0], *factors_of(word.args[1])] if word.op == "matmul" else [word]


def _word(factors: Sequence[Term], op: str = "matmul") -> Term:
    return reduce(lambda rest, factor: node(op, factor, rest), reversed(factors))


def _transposed(forms: Forms, factors: Sequence[Term]) -> list[Term]:
    def flipped(factor: Term) -> Term:
        if factor.op == "transpose":
            return factor.args[0]
        if factor.op == "inverse":
            inner = forms.normal(node("transpose", factor.args[0]))
            if inner is factor.args[0] or factor.args[0].op != "add":
                return node("inverse", inner)
        is_same = factor.op == "sqrtm" or _is_known(forms, fact("symmetric", factor), "symmetry")
        return factor if is_same else node("transpose", factor)

    return [flipped(factor) for factor in reversed(factors)]


def _as_power(factor: Term) -> tuple[Term, Fraction]:
    if factor.op == "inverse":
        inner = factor.args[0]
        return (inner.args[0], -_HALF) if inner.op == "sqrtm" else (inner, Fraction(-1))
    return (factor.args[0], _HALF) if factor.op == "sqrtm" else (factor, Fraction(1))


def _power(base: Term, exponent: Fraction) -> Term:
    root = node("sqrtm", base) if abs(exponent) == _HALF else base
    return node("inverse", root) if exponent < 0 else root if exponent else IDENTITY


def _shortened(forms: Forms, factors: Sequence[Term]) -> Term | None:
    """The product, with one power for the first two neighbours that are powers of one matrix."""
    for k, factor in enumerate(factors):
        base, own = _as_power(factor)
        length = len(factors_of(base))
        places = [(k, k + 1 + length), (k - length, k + 1), (k, k + 2)] if own != 1 else []
        for start, end in (p for p in places if p[0] >= 0 and p[1] <= len(factors)):
            rest = [*factors[start:k], *factors[k + 1 : end]]
            same, other = _as_power(rest[0]) if len(rest) == 1 else (_word(rest), Fraction(1))
            needs = [node("ne", node("det", base), 0)] * (min(own, other) < 0)
            if _HALF in (abs(own), abs(other)):
                needs += [fact("symmetric", base), node("ge", node("eigmin", base), 0)]
            is_power = same is base and abs(own + other) <= 1
            if is_power and all(_is_known(forms, need) for need in needs):
                return _word([*factors[:start], _power(base, own + other), *factors[end:]])
    return None


def _matmul(forms: Forms, left: Term, right: Term) -> Polynomial:
    if IDENTITY in (left, right):
        return atom(right if left is IDENTITY else left)
    if left.op == "outer":
        column, row = left.args
        if right.sort is column.sort:
            return forms.value(node("dot", row, right) * column)
        return forms.value(node("outer", column, node("matmul", node("transpose", right), row)))
    if right.op == "outer":
        return forms.value(node("outer", node("matmul", left, right.args[0]), right.args[1]))
    short = _shortened(forms, [*factors_of(left), *factors_of(right)])
    return forms.value(short) if short else atom(_word([*factors_of(left), right]))


def _transpose(forms: Forms, matrix: Term) -> Polynomial:
    if matrix is IDENTITY or matrix.op == "outer":
        return atom(matrix.with_args(matrix.args[::-1]))
    return atom(_word(_transposed(forms, factors_of(matrix))))


def _dot(forms: Forms, left: Term, right: Term) -> Polynomial:
    def moved(first: Term, second: Term) -> Term:
        *matrices, vector = factors_of(first)
        return node("dot", vector, _word([*_transposed(forms, matrices), second]))

    if (
        left is right
        and left.op == "unit"
        and _is_known(forms, within(left.args[0], ONE, DIMENSION))
    ):
        return forms.value(ONE)
    entries = sorted([*_entrywise(left), *_entrywise(right)], key=poly.order)
    if entries[2:] and all(part.op != "matmul" for part in entries):
        if place := next((part for part in entries if part.op == "unit"), None):
            entries.remove(place)
            return forms.times(*(_dot(forms, part, place) for part in entries))
        return atom(node("dot", entries[0], _word(entries[1:], "hadamard")))
    least = min(moved(left, right), moved(right, left), key=poly.order)
    short = _shortened(forms, factors_of(least.args[1]))
    return forms.value(node("dot", least.args[0], short)) if short else atom(least)


def _entrywise(term: Term) -> list[Term]:
    return [term.args[0], *_entrywise(term.args[1])] if term.op == "hadamard" else [term]


def _hadamard(forms: Forms, left: Term, right: Term) -> Polynomial:
    for place, other in ((left, right), (right, left)):
        if place.op == "unit":
            return forms.times(_dot(forms, other, place), atom(place))
    entries = sorted([*_entrywise(left), *_entrywise(right)], key=poly.order)
    return atom(_word(entries, "hadamard"))


def _trace(forms: Forms, matrix: Term) -> Polynomial:
    if matrix is IDENTITY:
        return atom(DIMENSION)
    if matrix.op == "outer":
        return _dot(forms, *matrix.args)
    factors = factors_of(matrix)
    turns = [
        _word([*word[k:], *word[:k]])
        for word in (factors, _transposed(forms, factors))
        for k in range(len(word))
    ]
    for turn in turns[:2]:  # the second has the two ends side by side
        if short := _shortened(forms, factors_of(turn)):
            return forms.value(node("trace", short))
    return atom(node("trace", min(turns, key=poly.order)))


_OF_ATOMS: dict[str, Callable[..., Polynomial]] = {
    "dot": _dot,
    "hadamard": _hadamard,
    "matmul": _matmul,
    "outer": lambda _, column, row: atom(node("outer", column, row)),
    "trace": _trace,
    "transpose": _transpose,
}


def moved_inside(
    factors: Sequence[Factor], is_fixed: Callable[[Term], bool], mean: Callable[[Term], Term]
) -> Term | None:
    """The sum or the mean of a product, taken in the one operand that varies of a linear factor.

    So Sum(a[t]*dot(x[t], y)) is dot(Sum(a[t]*x[t]), y), just as a fixed number comes out.
    """
    found = []
    for factor, power in [item for item in factors if item[0].sort in LINEAR] or factors:
        if factor.op in MULTILINEAR and power == 1:
            varying = [k for k, operand in enumerate(factor.args) if not is_fixed(operand)]
            found += [(factor, varying[0])] if len(varying) == 1 else []
    if len(found) != 1:
        return None
    [(factor, k)] = found
    others = render(monic(item for item in factors if item[0] is not factor))
    return factor.with_args(
        [*factor.args[:k], mean(others * factor.args[k]), *factor.args[k + 1 :]]
    )


def mean_of(forms: Forms, factors: Sequence[Factor], given: Term) -> Term | None:
    """The laws for the mean of a product of numbers, for an inner product or one of matrices."""
    condition = (given,) if given.is_random else ()
    moved = moved_inside(
        factors,
        lambda part: forms.is_known(part, given, "taking out what is known"),
        lambda body: expect(body, *condition),
    )
    factor, power = factors[0]
    if moved is None and len(factors) == power == 1 and factor.op in MULTILINEAR:
        for way in (1, -1) if len(factor.args) == 2 else ():
            part, other = factor.args[::way]
            is_conditional = part.op == "expect" and len(part.args) == 2
            if is_conditional and all(
                forms.is_known(a, part.args[-1], "the tower property") for a in (given, other)
            ):
                moved = expect(factor.with_args((part.args[0], other)[::way]), *condition)
            elif forms.are_independent(part, other, given):
                moved = factor.with_args((expect(part), expect(other, *condition))[::way])
            if moved is not None:
                forms.needs_finite(moved)
                break
    if moved is not None:
        forms.uses_linearity()
    return moved
