"""A long part that a step only carries along gets a name. What holds for all its values holds."""

from collections.abc import Iterator, Sequence
from functools import reduce

from symbounds.kernel.binding import canonical
from symbounds.kernel.sorts import MATRIX, REAL, UNKNOWN, VECTOR, sequence_of
from symbounds.kernel.terms import AVERAGES, RANGED, RELATIONS, Term, node

Place = tuple[Term, tuple[Term, ...]]  # a part, and the indices of the sums around it that it has
_SMALLEST = 4
_KEPT = ("abs", "exp", "sqrt", "pow", "neg", "add", "div")  # their form is what a step uses
_NOT_NEGATIVE = ("vector_norm", "prob", "variance", "indicator")


def with_common_parts_named(claim: Term, said: Sequence[Term]) -> list[Term]:
    """For the long parts that its sides share, and that the formulas ``said`` leave alone.

    All that stands under a mean or a supremum on both sides is first named as a whole.
    """
    spoken_of = {canonical(p) for term in said if not term.is_real for p in _values_in(term)}
    common: set[Place] = set()
    for part, indices in _places(claim, ()):
        if part.op in RELATIONS:
            left, right = ({_place(*p) for p in _places(side, indices)} for side in part.args)
            common |= left & right
    common = {p for p in common if canonical(p[0]) not in spoken_of}
    parts = {p for p in common if _is_worth_a_name(p[0])}
    bodies = {part.args[0] for part in claim.walk() if part.op in ("expect", "sup", "inf")}
    wholes = {p for p in common if p[0] in bodies and p[0].op == "add" and not p[0].is_real}
    found = (_with_names(claim, own) for own in (parts | wholes, parts))
    return [formula for formula in dict.fromkeys(found) if formula is not claim]


def _with_names(claim: Term, common: set[Place]) -> Term:
    names: dict[Place, Term] = {}

    def named(term: Term, indices: tuple[Term, ...]) -> Term:
        if (place := _place(term, indices)) in common:
            return names.setdefault(place, _name(*place, len(names)))
        inner = dict(_operands(term, indices))
        return term.with_args(
            named(part, inner[k]) if k in inner else part for k, part in enumerate(term.args)
        )

    return named(claim, ())


def _values_in(formula: Term) -> Iterator[Term]:
    """But for those of which it only says that they are not negative, as under a root."""
    is_sign = formula.op == "ge" and not formula.args[1].free
    return iter(()) if is_sign and formula.args[1].value == 0 else formula.walk()


def _is_worth_a_name(part: Term) -> bool:
    is_value = part.sort in (REAL, UNKNOWN, VECTOR, MATRIX) and part.op not in _KEPT
    size = part.args[0].size if part.op == "vector_norm" else part.size
    return is_value and not part.is_real and size >= _SMALLEST


def _place(part: Term, indices: tuple[Term, ...]) -> Place:
    return part, tuple(sorted(part.free.intersection(indices), key=str))


def _operands(term: Term, indices: tuple[Term, ...]) -> list[tuple[int, tuple[Term, ...]]]:
    """The positions of those that are values: no subscript, limit, function or condition."""
    if term.bound:
        return [(0, (*indices, *term.bound))] if term.op in RANGED and term.args[3:] else []
    if term.op in ("index", "fact"):
        return []
    count = 1 if term.op in AVERAGES else len(term.args)
    return [(k, indices) for k in range(term.op in ("call", "grad"), count)]


def _places(term: Term, indices: tuple[Term, ...]) -> Iterator[Place]:
    yield term, indices
    for k, inner in _operands(term, indices):
        yield from _places(term.args[k], inner)


def _name(part: Term, indices: tuple[Term, ...], number: int) -> Term:
    sort = part.sort if part.sort in (VECTOR, MATRIX) else None
    for _ in indices if sort else ():
        sort = sort and sequence_of(sort)
    text = f'"{part if part.size < 40 else "a long term"} ({number + 1})"'
    head = Term("random" if part.is_random else "var", (), text, "", sort)
    value = reduce(Term.__getitem__, indices, head)
    return node("abs", value) if part.op in _NOT_NEGATIVE else value
