"""Build the term that a formula means, once its letters have their sorts."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import inf

from symbounds.kernel.sorts import MATRIX, REAL, VECTOR, Sort, function_of, sequence_of
from symbounds.kernel.terms import (
    FUNCTIONS,
    IDENTITY,
    ONE,
    OO,
    ZERO_MATRIX,
    ZERO_VECTOR,
    Term,
    conjuncts,
    literal,
    mul_all,
    node,
    var,
)
from symbounds.syntax.latex.read import marks
from symbounds.syntax.latex.read.context import Context
from symbounds.syntax.latex.read.conventions import beside_matrices, prior
from symbounds.syntax.latex.read.inference import Inference, M, N, R, Shape, V, symbol_of
from symbounds.syntax.latex.read.marks import entry, has_marks, mark_of
from symbounds.syntax.latex.read.nodes import OutOfScope, Unread

_SORTS = {N: REAL, V: VECTOR, R: VECTOR, M: MATRIX}  # a row is kept as its column
_ORDERS = {marks.ORDERS["1"]: (ONE,), marks.ORDERS[r"\infty"]: (OO,)}
_HALF = Fraction(1, 2)
Part = tuple[Term, Shape]


def with_sorts(context: Context, whole: Term) -> Term:
    """The term without its marks, and with its vectors and matrices declared."""
    setting = context.setting
    if not (has_marks(whole) or setting.opaque or setting.vectors or setting.matrices):
        return whole
    products = [part for part in whole.walk() if part.op == "mul"]
    leading = {name for part in products for a in part.args[:-1] for name in _summed_names(a)}
    shifts = beside_matrices(_summed_names(part) for part in whole.walk() if part.op == "add")
    inference = Inference(whole, lambda name: prior(context, name, leading, shifts), context.dotted)
    if not has_marks(whole) and not any(costs[N] for costs in inference.priors.values()):
        return whole
    shape = inference.solve()
    if inference.ways(whole)[shape].cost == inf:
        raise Unread("its numbers, vectors and matrices do not fit together")
    if shape is R and not setting.opaque:
        raise Unread("a transposed vector must be multiplied by a vector")
    builder = _Builder(context, inference)
    term = builder.build(whole, shape)
    builder.note_doubts(shape)
    return term


class _Builder:
    def __init__(self, context: Context, inference: Inference) -> None:
        self.context, self.inference = context, inference
        self.bound = {leaf for part in inference.whole.walk() for leaf in part.bound}
        self.built: dict[Part, Term] = {}

    def build(self, term: Term, shape: Shape) -> Term:
        if (term, shape) not in self.built:
            way = self.inference.ways(term)[shape]
            parts = [(self.build(part, own), own) for part, own in way.operands]
            found = self.hidden(term, shape) if way.is_hidden else self.joined(term, shape, parts)
            self.built[term, shape] = found
        return self.built[term, shape]

    def joined(self, term: Term, shape: Shape, parts: list[Part]) -> Term:
        operands = [part for part, _ in parts]
        if symbol_of(term):
            return self.symbol(term, shape, parts)
        if mark_of(term):
            return self.operation(term, shape, parts)
        if term.op == "mul":
            return self.product(parts)
        if not parts:
            return term if shape is N else ZERO_MATRIX if shape is M else ZERO_VECTOR
        first, own = parts[0]
        if own is N:
            return term.with_args(operands)
        if term.op == "abs":
            return self.norm(marks.NORM, first) if own is V else self.size("|#|", first)
        if term.op == "pow" and (power := self.power(first, literal(operands[1]))):
            return power
        if term.op == "pow" or term.op in FUNCTIONS:
            return self.unspecified(term.op, operands, shape)
        if term.op in ("le", "lt", "ge", "gt"):
            if term in conjuncts(self.inference.whole):
                raise OutOfScope("it compares vectors or matrices, not real numbers")
            return node("ne", self.unspecified(f"each entry {term.op}", operands, N), 0)
        return term.with_args(operands)

    def power(self, base: Term, exponent: Fraction | None) -> Term | None:
        if base.sort is MATRIX and exponent in (2, 3):
            return reduce(_times, [base] * int(exponent or 0))
        if not exponent:
            return None
        if base.sort is MATRIX and abs(exponent) in (_HALF, 1, 2):
            factor = _root(base) if abs(exponent) == _HALF else base
            factor = node("inverse", factor) if exponent < 0 else factor
            return _times(factor, factor) if abs(exponent) == 2 else factor
        if base.sort is VECTOR and exponent == 2 and self.context.setting.opaque:
            self.context.remarks.add("the square of a vector entry by entry")
            self.context.hedges.add("the square of a vector may be that of its norm")
            return node("hadamard", base, base)
        return None

    def symbol(self, term: Term, shape: Shape, arguments: list[Part]) -> Term:
        head, positions = entry(term.args[0] if arguments else term)
        letter = self.context.letters.get(head.value, ("", False))[0]
        is_identity = re.fullmatch("I(bold|bm|rm|d)?", letter)
        is_declared = letter in self.context.setting.matrices and not self.context.setting.opaque
        if is_identity and shape is M and not (arguments or is_declared):
            self.context.remarks.add("I as the identity")
            if marks.TRACE in self.inference.whole.names:
                self.context.hedges.add("the dimension was not tied to its letter")
            return IDENTITY
        if shape is not N:
            sort: Sort = _SORTS[shape]
            if arguments:
                sort = function_of(*(_SORTS[own] for _, own in arguments), sort)
            for _ in positions:
                sort = sequence_of(sort)
            head = Term(head.op, (), head.value, "", sort)
        head = reduce(Term.__getitem__, positions, head)
        return node("call", head, *(part for part, _ in arguments)) if arguments else head

    def operation(self, term: Term, shape: Shape, parts: list[Part]) -> Term:
        mark, (first, own) = mark_of(term), parts[0]
        if mark in (marks.GRADIENT, marks.PRIME):
            return self.gradient(mark, term.args[1], first, shape)
        if mark == marks.DOT:
            second = parts[1][0]
            if own is M:
                return node("trace", _times(_transposed(first), second))
            return first * second if own is N else node("dot", first, second)
        if mark in (*marks.OF_A_MATRIX, marks.ENTRYWISE):
            return node(mark[1:], *(part for part, _ in parts))
        if mark == marks.ENTRY:
            units = [node("unit", place) for place, _ in parts[1:]]
            return node("dot", units[0], _times(first, units[1]) if units[1:] else first)
        if mark == marks.WEIGHTED_NORM:
            return node("vector_norm", _times(_root(parts[1][0]), first))
        if mark == marks.TRACE:
            return first if own is N else node("trace", first)
        if mark in (*marks.NORMS, marks.FROBENIUS):
            if own is not M:
                return node("abs", first) if own is N else self.norm(mark, first)
            if mark == marks.FROBENIUS:
                return node("sqrt", node("trace", _times(_transposed(first), first)))
            return self.matrix_norm(mark, first)
        is_transposed = mark in (marks.TRANSPOSE, marks.TRANSPOSE_OR)
        return _transposed(first) if is_transposed and own is M else first

    def gradient(self, mark: str, function: Term, point: Term, shape: Shape) -> Term:
        head, positions = entry(function)
        if mark == marks.PRIME and point.sort in (VECTOR, MATRIX):
            return self.unspecified(f"{head.value}'", [*positions, point], shape)
        if shape is M:
            return self.unspecified(rf"\nabla {head.value}", [*positions, point], shape)
        if mark == marks.PRIME:
            self.context.remarks.add(f"{head.value}' as the derivative of {head.value}")
        return node("grad", function, point)

    def norm(self, mark: str, vector: Term) -> Term:
        if mark == marks.NORM:
            if self.context.has_other_norms:
                return self.size("norm", vector)
            if not self.context.setting.euclidean:
                self.context.remarks.add("a norm with no subscript as Euclidean")
        return node("vector_norm", vector, *_ORDERS.get(mark, ()))

    def matrix_norm(self, mark: str, matrix: Term) -> Term:
        is_spectral = mark == marks.ORDERS["2"] or (
            mark == marks.NORM and not self.context.has_other_norms
        )
        if not (is_spectral and self.context.setting.opaque):
            return self.size("matrix " + mark[1:], matrix)
        self.context.remarks.add("the norm of a matrix as its operator norm")
        self.context.hedges.add("the norm of a matrix may be that of its entries")
        return node("opnorm", matrix)

    def size(self, name: str, operand: Term) -> Term:
        value = self.unspecified(name, [operand], N)
        return value if name == "|#|" else node("abs", value)  # a determinant may be negative

    def product(self, factors: list[Part]) -> Term:
        numbers: list[Term] = []
        chain: list[Part] = []
        for factor, shape in factors:
            if shape is N:
                numbers.append(factor)
                continue
            if chain and chain[-1][1] is V and shape is not R:  # there is a dot between them
                chain = [(self.folded(chain), R)]
            chain.append((factor, shape))
            rows = [k for k, (_, own) in enumerate(chain) if own is R]
            if shape is V and rows:
                row, *rest = chain[rows[-1] :]
                numbers.append(node("dot", row[0], self.folded(rest)))
                del chain[rows[-1] :]
        return mul_all([*numbers, *([self.folded(chain)] if chain else [])])

    def folded(self, chain: list[Part]) -> Term:
        terms: list[Term] = []
        for factor, shape in chain:
            if shape is R and terms:
                factor = node("outer", terms.pop(), factor)
            terms.append(factor)
        if chain[0][1] is R:
            return reduce(lambda row, matrix: _times(_transposed(matrix), row), terms)
        return reduce(lambda right, left: _times(left, right), reversed(terms))

    def unspecified(self, name: str, arguments: Sequence[Term], shape: Shape) -> Term:
        if not self.context.setting.opaque:
            raise Unread(
                f"{name} of a vector or a matrix is not among the terms that can be checked"
            )
        head = self.context.symbol(name)
        if shape is not N:
            sorts = [a.sort if a.sort in (VECTOR, MATRIX) else REAL for a in arguments]
            head = var(head.value, function_of(*sorts, _SORTS[shape]) if sorts else _SORTS[shape])
        return node("call", head, *arguments) if arguments else head

    def hidden(self, term: Term, shape: Shape) -> Term:
        text = re.sub('["#]', "", str(term))
        if not self.context.setting.opaque:
            raise Unread(f"{text} cannot be read as a {shape.value} here")
        counters = sorted(term.free & self.bound, key=str)
        indices = [self.build(leaf, self.inference.cheapest(leaf)) for leaf in counters]
        name = text + " as a row" * (shape is R)
        result = self.unspecified(name, indices, shape)
        known = self.context.findings.opaque
        letters = (known.get(own) or {own.partition("_")[0]} for own in term.names)
        known[f'"{name}"'] = frozenset().union(*letters)
        return result

    def note_doubts(self, shape: Shape) -> None:
        """A witness gives each symbol its own value, though x_i may be an entry of x."""
        context = self.context
        numbers: dict[str, int] = {}  # the most subscripts with which a letter is a number
        arrays: dict[str, int] = {}  # and the fewest with which it is none
        shown = self.inference.in_operations()
        for symbol, (own,) in self.inference.picks(shape).items():
            if symbol.place or symbol.name not in context.letters:
                continue
            letter, has_script = context.letters[symbol.name]
            depth = symbol.depth + symbol.arity + has_script
            if own is N:
                numbers[letter] = max(depth, numbers.get(letter, 0))
                continue
            arrays[letter] = min(depth, arrays.get(letter, depth))
            if symbol in shown:
                context.findings.shapes[symbol] = own.value, context.setting.section
            if letter == "e" and depth:
                context.hedges.add("e with a subscript may be a unit vector")
        for letter, depth in arrays.items():
            if numbers.get(letter, 0) > depth:
                context.hedges.add(f"the entries of {letter} were not tied to {letter} itself")


def _summed_names(term: Term) -> set[str]:
    """Those of A, and of A - cB."""
    if term.op in ("add", "neg", "mul"):
        return {name for part in term.args for name in _summed_names(part)}
    head = entry(term.args[0] if term.op == "pow" else term)[0]
    return {head.value} if head.op == "var" else set()


def _times(matrix: Term, other: Term) -> Term:
    is_diagonal = matrix.op == "call" and matrix.args[0].value in ("diag", "Diag")
    if is_diagonal and [part.sort for part in (*matrix.args[1:], other)] == [VECTOR, VECTOR]:
        return node("hadamard", matrix.args[1], other)
    return node("matmul", matrix, other)


def _root(matrix: Term) -> Term:
    if matrix.op == "inverse":
        return node("inverse", node("sqrtm", *matrix.args))
    return node("sqrtm", matrix)


def _transposed(matrix: Term) -> Term:
    return node("transpose", matrix)
