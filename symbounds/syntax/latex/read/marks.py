"""The operations on vectors, as they stand in a term before its letters have sorts.

A formula is first read with every letter as a number, and with a call of one of these names for
each such operation. ``inference`` then finds the sorts, and ``sorted_terms`` removes the marks.
"""

from symbounds.kernel.terms import Term, var

NORM = "#norm"  # with no subscript
ORDERS = {"1": "#norm_1", "2": "#norm_2", r"\infty": "#norm_oo"}
FROBENIUS, DOT, TRACE, TRANSPOSE = "#norm_F", "#dot", "#trace", "#transpose"
TRANSPOSE_OR = "#transpose_or"  # of x^T; the second operand is its other meaning
GRADIENT, PRIME = "#grad", "#prime"  # of a function and a point
IS_VECTOR, IS_MATRIX, IS_ARRAY = "#vector", "#matrix", "#array"  # the last is likely one of them
OPERATOR_NORM, EIGMIN, EIGMAX, DET = "#opnorm", "#eigmin", "#eigmax", "#det"  # as the kernel's
ENTRYWISE, WEIGHTED_NORM = "#hadamard", "#weighted"  # the last of a vector and a matrix
IS_NUMBER, SAME = "#number", "#same"  # the last is its first operand, with the sort of the second
ENTRY = "#entry"  # of a vector or a matrix, at one place or two
OF_A_MATRIX = (OPERATOR_NORM, EIGMIN, EIGMAX, DET)
NORMS = (NORM, *ORDERS.values())


def marked(mark: str, *operands: Term) -> Term:
    return Term("call", (var(mark), *operands))


def mark_of(term: Term) -> str:
    name = term.args[0].value if term.op == "call" else None
    return name if isinstance(name, str) and name.startswith("#") else ""


def has_marks(term: Term) -> bool:
    return any(name.startswith("#") for name in term.names)


def entry(term: Term) -> tuple[Term, list[Term]]:
    """a[i, j] as a and [i, j]."""
    positions: list[Term] = []
    while term.op == "index":
        positions.insert(0, term.args[1])
        term = term.args[0]
    return term, positions
