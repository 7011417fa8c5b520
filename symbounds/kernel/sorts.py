"""The sorts of terms, and the one table that says which operands each operator takes.

That a real is an integer is a fact, not a sort. A name has the sort UNKNOWN unless it is declared:
it may stand for a real, or for a sequence, function or tuple of such, as its uses say. It never
stands for a vector, a matrix or a sample point, since the rules take a bare name for a real.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from sys import maxsize
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class Sort:
    """Made by ``_sort`` alone, so that equal sorts are the same object."""

    kind: str
    parts: tuple[Sort, ...]  # a tuple's; or the arguments of a function, and then its value

    def __reduce__(self) -> tuple[object, ...]:
        return _sort, (self.kind, self.parts)


@cache
def _sort(kind: str, parts: tuple[Sort, ...]) -> Sort:
    return Sort(kind, parts)


REAL, FORMULA, UNKNOWN = _sort("number", ()), _sort("relation", ()), _sort("unknown", ())
VECTOR, MATRIX = _sort("vector", ()), _sort("matrix", ())
INFINITY = _sort("infinity", ())  # only a limit of a binder, or the order of a norm
POINT = _sort("sample point", ())  # it can be compared for equality and passed to a function
VALUE, ANYTHING = _sort("value", ()), _sort("term", ())  # in signatures alone


def sequence_of(entry: Sort) -> Sort:
    return _sort("sequence", (REAL, entry))


def function_of(*arguments_then_value: Sort) -> Sort:
    return _sort("function", arguments_then_value)


def tuple_of(*parts: Sort) -> Sort:
    return _sort("tuple", parts)


SEQUENCE = sequence_of(VALUE)
LINEAR = (VECTOR, MATRIX)


def linear_part(sort: Sort) -> Sort | None:
    """VECTOR or MATRIX, if such is the term, or each of its entries or values."""
    while sort.kind in ("sequence", "function"):
        sort = sort.parts[-1]
    return sort if sort in LINEAR else None


@cache
def can_stand_for(value: Sort, name: Sort) -> bool:
    """What holds of all reals may fail for vectors, though it can be written for them."""
    return not (linear_part(value) or linear_part(name)) or fits(value, name)


@cache
def fits(given: Sort, wanted: Sort) -> bool:
    """Whether a term of the given sort may stand where another is wanted."""
    if wanted is VALUE or wanted is ANYTHING:
        return given is not INFINITY and (given is not FORMULA or wanted is ANYTHING)
    if UNKNOWN in (given, wanted):
        other = wanted if given is UNKNOWN else given
        is_plain = other not in (FORMULA, VECTOR, MATRIX, POINT, INFINITY)
        return is_plain and all(fits(UNKNOWN, part) for part in other.parts)
    # A lambda is a function where it is called, and a sequence as a value.
    is_alike = given.kind == wanted.kind or (given.kind, wanted.kind) == ("function", "sequence")
    same_length = len(given.parts) == len(wanted.parts)
    return is_alike and same_length and all(map(fits, given.parts, wanted.parts))


class Signature(NamedTuple):
    operands: tuple[Sort, ...]  # the last one repeats
    value: Sort | Callable[..., Sort | None]  # or from the operands' sorts; None if they clash
    fewest: int
    most: int

    def operand(self, position: int) -> Sort:
        return self.operands[min(position, len(self.operands) - 1)]


SIGNATURES: dict[str, list[Signature]] = {}  # by operator, or by the name of a fact


def declare(
    names: str,
    operands: Sequence[Sort],
    value: Sort | Callable[..., Sort | None],
    counts: tuple[int, int] | None = None,
) -> None:
    """Admit each of the operators on such operands. One may have several signatures."""
    for name in names.split():
        signature = Signature(tuple(operands), value, *(counts or (len(operands), len(operands))))
        SIGNATURES.setdefault(name, []).append(signature)
    result.cache_clear()


@lru_cache(maxsize=10_000)
def result(name: str, operands: tuple[Sort, ...]) -> Sort | None:
    """The sort of the operator's value, by the first signature that takes these operands."""
    for signature in SIGNATURES.get(name, ()):
        takes = all(fits(sort, signature.operand(k)) for k, sort in enumerate(operands))
        if takes and signature.fewest <= len(operands) <= signature.most:
            value = signature.value
            if sort := value if isinstance(value, Sort) else value(*operands):
                return sort
    return None


def _equality(left: Sort, right: Sort) -> Sort | None:
    # 0 pads a sequence of tuples, so a tuple can be told from any other plain value.
    is_padded = "tuple" in (left.kind, right.kind) and fits(left, UNKNOWN) and fits(right, UNKNOWN)
    return FORMULA if is_padded or fits(left, right) or fits(right, left) else None


def _choice(_: Sort, then: Sort, otherwise: Sort) -> Sort | None:
    """The branches may differ as the values of a name may: 0 pads a sequence of tuples too."""
    if then is otherwise:
        return then
    if not (fits(then, UNKNOWN) and fits(otherwise, UNKNOWN)):
        return None
    return then if otherwise is REAL else otherwise if then is REAL else UNKNOWN


def _entry(sequence: Sort, _: Sort) -> Sort:
    return sequence.parts[-1] if sequence.parts else UNKNOWN


def _call(function: Sort, *arguments: Sort) -> Sort | None:
    if function is UNKNOWN:
        return UNKNOWN
    if function.kind != "function" or len(function.parts) != len(arguments) + 1:
        return None
    takes = all(map(fits, arguments, function.parts)) and function.parts[-1] is not FORMULA
    return function.parts[-1] if takes else None


def _let(body: Sort, name: Sort, value: Sort) -> Sort | None:
    return body if can_stand_for(value, name) else None


def _multiple(*factors: Sort) -> Sort | None:
    """Numbers times one vector or matrix."""
    others = [sort for sort in factors if not fits(sort, REAL)]
    return others[0] if others in ([VECTOR], [MATRIX]) else None


declare("num const", [], REAL)
declare("var random", [], UNKNOWN)
declare("result", [], FORMULA)

declare("add mul", [REAL], REAL, (1, maxsize))
declare("neg", [REAL], REAL)
declare("div pow", [REAL, REAL], REAL)

declare("le lt ge gt", [REAL, REAL], FORMULA)
declare("eq ne", [VALUE, VALUE], _equality)
declare("and or", [FORMULA], FORMULA, (0, maxsize))
declare("not", [FORMULA], FORMULA)
declare("implies", [FORMULA, FORMULA], FORMULA)
declare("indicator", [FORMULA], REAL)
declare("if", [FORMULA, VALUE, VALUE], _choice)

declare("index", [SEQUENCE, REAL], _entry)
declare("call", [VALUE], _call, (2, maxsize))
declare("tuple", [ANYTHING], tuple_of, (0, maxsize))
declare("expect variance", [REAL, VALUE], REAL, (1, 2))
declare("prob", [FORMULA, VALUE], REAL, (1, 2))

declare("sum product sup inf argmax norm", [REAL, REAL, REAL, REAL], REAL)
declare("sup inf", [REAL, VALUE], REAL)
declare("forall exists", [FORMULA, REAL, REAL, REAL], FORMULA)
declare("forall exists", [FORMULA, VALUE], FORMULA)
declare("seq", [VALUE, REAL, REAL, REAL], lambda entry, *_: sequence_of(entry))
declare("lambda", [ANYTHING, VALUE], lambda body, *names: function_of(*names, body), (2, maxsize))
declare("let", [ANYTHING, VALUE, VALUE], _let)

declare("infinity", [], INFINITY)
declare("series derivative", [REAL, REAL, REAL], REAL)
for _end in (REAL, INFINITY):
    declare("integral", [REAL, REAL, _end, REAL], REAL)
    declare("integral", [REAL, REAL, _end, INFINITY], REAL)
    declare("limit", [REAL, REAL, _end], REAL)
    for _other in (REAL, INFINITY):
        declare("integrable", [REAL, REAL, _end, _other], FORMULA)
        declare("almost_all", [FORMULA, REAL, _end, _other], FORMULA)
declare("summable differentiable", [REAL, REAL, REAL], FORMULA)
declare("convergent", [REAL, REAL, INFINITY], FORMULA)
declare("eventually", [FORMULA, REAL, INFINITY], FORMULA)

declare("zero_vector", [], VECTOR)
declare("zero_matrix identity", [], MATRIX)
declare("dimension", [], REAL)
declare("unit", [REAL], VECTOR)
declare("outer", [VECTOR, VECTOR], MATRIX)
declare("mul", [VALUE], _multiple, (1, maxsize))
for _linear in LINEAR:
    declare("add", [_linear], _linear, (1, maxsize))
    declare("neg", [_linear], _linear)
    declare("div", [_linear, REAL], _linear)
    declare("sum", [_linear, REAL, REAL, REAL], _linear)
    declare("expect", [_linear, VALUE], _linear, (1, 2))
    declare("matmul", [MATRIX, _linear], _linear)
    declare("hadamard", [_linear, _linear], _linear)
declare("dot", [VECTOR, VECTOR], REAL)
declare("vector_norm", [VECTOR, REAL], REAL, (1, 2))
declare("vector_norm", [VECTOR, INFINITY], REAL)
declare("trace det opnorm eigmin eigmax", [MATRIX], REAL)
declare("transpose inverse sqrtm", [MATRIX], MATRIX)
for _point in (REAL, VECTOR):
    declare("grad", [function_of(VALUE, REAL), _point], _point)

_OPERATORS = set(SIGNATURES)
declare("integer", [REAL], FORMULA)
declare("independent same_law", [SEQUENCE], FORMULA)
declare("independent same_law", [VALUE], FORMULA, (2, 100))
declare("measurable", [VALUE, VALUE], FORMULA)
declare("iid stationary", [SEQUENCE], FORMULA)
declare("mixing", [SEQUENCE, REAL, REAL], FORMULA)
declare("markov", [SEQUENCE, REAL], FORMULA)
declare("rademacher", [sequence_of(REAL)], FORMULA)
declare("ghost", [SEQUENCE, SEQUENCE], FORMULA)
declare("filtration", [SEQUENCE], FORMULA)
declare("adapted predictable", [SEQUENCE, SEQUENCE], FORMULA)
declare("centred", [REAL], FORMULA)
declare("centred", [sequence_of(REAL), SEQUENCE], FORMULA)
declare("bounded", [REAL, REAL, REAL], FORMULA)
declare("bounded_differences", [function_of(VALUE, REAL), sequence_of(REAL), REAL], FORMULA)

# Users' own functions may take the names of the facts from here on, but not of those above.
RESERVED_FACTS = frozenset(SIGNATURES.keys() - _OPERATORS)
declare("symmetric", [MATRIX], FORMULA)
CURVATURES = frozenset({"convex", "strongly_convex", "smooth", "lipschitz"})
declare("convex", [function_of(VALUE, REAL)], FORMULA)
declare("strongly_convex smooth lipschitz", [function_of(VALUE, REAL), REAL], FORMULA)
declare("normal", [REAL, REAL, REAL], FORMULA)
declare("bernoulli subgaussian", [REAL, REAL], FORMULA)

# The facts that users can state, each with its fewest and most operands.
FACTS = {
    name: (signatures[0].fewest, signatures[-1].most)
    for name, signatures in SIGNATURES.items()
    if name not in _OPERATORS
}
for _sized in (REAL, *LINEAR):
    declare("moment", [_sized, REAL, VALUE], FORMULA)
