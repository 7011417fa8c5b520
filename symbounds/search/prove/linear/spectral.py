"""The inequalities between the operator norms, eigenvalues and entrywise products that occur."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import permutations, product

from symbounds.kernel.binding import replace
from symbounds.kernel.core import Theorem
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import ONE, Term, node
from symbounds.search.prove.linear.equations import atoms
from symbounds.search.prove.linear.facts import free_parts, rank_one_updates
from symbounds.search.prove.linear.lemma import Lemma, by_law, known, proved, signs
from symbounds.search.prove.linear.norms import splits
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.lemma_selection import atoms_of
from symbounds.search.prove.probability.prover import ROUTINE, Prover

_SIZES = ("opnorm", "eigmin", "eigmax")
_MOST_MATRICES, _MOST_VECTORS = 4, 6


def of_matrices(
    prover: Prover, formulas: Sequence[Term], vectors: Sequence[Term]
) -> Iterator[Lemma]:
    """``vectors`` are those that the matrices may act on."""
    parts = free_parts(*formulas)
    sizes, orders = [part for part in parts if part.op in _SIZES], list(_orders(prover))
    inverses = [node("inverse", *part.args) for part in parts if part.op in ("inverse", "det")]
    for inverse in dict.fromkeys(inverses) if sizes or orders else ():
        if bounds := _if_shown(prover, "inverse_size", inverse):
            yield from bounds
            sizes.append(node("opnorm", inverse))
    yield from _of_determinants(prover, parts)
    if not sizes:
        return
    own = list(dict.fromkeys(prover.normal(size.args[0]) for size in sizes))[:_MOST_MATRICES]
    has_eigenvalues = bool(orders) or any(size.op != "opnorm" for size in sizes)
    for gap in orders:
        yield from _if_shown(prover, "semidefinite", gap)
    present = {atom for formula in formulas for atom in atoms_of(prover, formula)}
    for matrix in own:
        yield from by_law(prover, "spectrum", matrix)
        if has_eigenvalues and any(part.op == "trace" for part in parts):
            yield from by_law(prover, "trace_size", matrix)
        squares = [atom for atom in atoms(prover, matrix) if _may_be_a_square(atom)]
        for square in squares if has_eigenvalues else ():
            yield from _if_shown(prover, "semidefinite", square)
        yield from _if_shown(prover, "symmetric_size", matrix) if has_eigenvalues else ()
        yield from _on_vectors(prover, matrix, vectors[:_MOST_VECTORS], present, has_eigenvalues)
        for terms in splits(prover, matrix, [other for other in own if other is not matrix], 3):
            yield from by_law(prover, "operator_triangle", *terms)
    for first, second in permutations(own, 2) if has_eigenvalues else ():
        yield from by_law(prover, "weyl", second, first - second)
        yield from by_law(prover, "weyl", -second, second - first)
    for part in (part for part in parts if part.op == "matmul" and part.sort is MATRIX):
        yield from by_law(prover, "product_size", *part.args)
    for part in (part for part in parts if part.op == "mul"):
        factors = [factor.args[0] for factor in part.args if factor.op == "opnorm"]
        for k in range(1, len(factors)):
            start = reduce(partial(node, "matmul"), factors[:k])
            bound = by_law(prover, "product_size", start, factors[k])[:1]
            yield from [*bound, *by_law(prover, "spectrum", factors[k])[:1]]


def _may_be_a_square(matrix: Term) -> bool:
    return (
        _may_be_a_square(matrix.args[0])
        if matrix.op in ("sum", "expect")
        else matrix.op in ("outer", "matmul")
        or (matrix.op == "mul" and matrix.args[-1].op == "outer")
    )


def _of_determinants(prover: Prover, parts: Sequence[Term]) -> Iterator[Lemma]:
    for part in (part for part in parts if part.op == "det"):
        for update in rank_one_updates(part.args[0]):
            yield from _if_shown(prover, "rank_one_update", *update)[:1]


def by_operator_norm(
    prover: Prover, small: Term, large: Term, prove: Callable[[Term], Theorem | None]
) -> Theorem | None:
    """norm(A@x) <= c*norm(x), from opnorm(A) <= c."""
    if small.op != "vector_norm" or small.args[1:] or small.args[0].op != "matmul":
        return None
    matrix, vector = small.args[0].args
    length = node("vector_norm", vector)
    factor = replace(large, {length: ONE})
    bound = None if factor is large else prove(node("le", node("opnorm", matrix), factor))
    laws = [*by_law(prover, "image_size", matrix, vector)[:1], *signs(prover, length)]
    return bound and from_lemmas(prover, node("le", small, large), [bound, *proved(laws)])


def _if_shown(prover: Prover, law: str, *terms: Term) -> list[Lemma]:
    theorem = prover.law(law, *terms, effort=ROUTINE)
    return known(theorem).parts() if theorem else []


def _orders(prover: Prover) -> Iterator[Term]:
    """B - A, for each fact that the quadratic form of A is at most that of B."""
    for rule in prover.universals:
        if len(rule.variables) == 1 and rule.pattern.op in ("le", "ge"):
            [v] = rule.variables
            sides = rule.pattern.args[:: -1 if rule.pattern.op == "ge" else 1]
            images = [side.args[1] for side in sides if side.op == "dot" and side.args[0] is v]
            matrices = [_acting(image, v) for image in images]
            if len(matrices) == 2 and matrices[0] and matrices[1]:
                yield matrices[1] - matrices[0]


def _acting(image: Term, v: Term) -> Term | None:
    """The matrix that takes v to the image."""
    if image.op == "matmul" and image.args[1] is v:
        return None if v in image.args[0].free else image.args[0]
    if image.op in ("matmul", "mul") and (inner := _acting(image.args[-1], v)):
        is_fixed = all(v not in part.free for part in image.args[:-1])
        return node(image.op, *image.args[:-1], inner) if is_fixed else None
    return None


def _on_vectors(
    prover: Prover, matrix: Term, vectors: Sequence[Term], present: set[Term], has_eigenvalues: bool
) -> Iterator[Lemma]:
    def occurs(term: Term) -> bool:
        own = atoms_of(prover, node("ge", term, 0))
        return any(atom.op in ("dot", "vector_norm") for atom in own & present)

    for x in vectors:
        image = node("matmul", matrix, x)
        if occurs(node("vector_norm", image)) or occurs(node("dot", image, image)):
            yield from by_law(prover, "image_size", matrix, x)
        if has_eigenvalues and occurs(node("dot", x, image)):
            yield from by_law(prover, "rayleigh", matrix, x)
    for x, y in product(vectors, repeat=2):
        if occurs(node("dot", x, node("matmul", matrix, y))):
            yield from by_law(prover, "form_size", x, matrix, y)


def of_entries(prover: Prover, formulas: Sequence[Term]) -> Iterator[Lemma]:
    for size in (part for part in free_parts(*formulas) if part.op == "vector_norm"):
        for part in free_parts(size.args[0]):
            if part.op == "hadamard" and part.sort is VECTOR:
                left, right = part.args
                yield from by_law(prover, "entrywise_size", left, right)
                if left is right:
                    yield from by_law(prover, "entrywise_square", left)
                else:
                    yield from by_law(prover, "entrywise_size", right, left)
