"""That each name has one sort in all the formulas, where vectors or matrices occur."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from symbounds.errors import IllSorted, InputError
from symbounds.kernel.binding import called_names, function_of_call, replace
from symbounds.kernel.linear.shapes import is_linear
from symbounds.kernel.sorts import LINEAR, MATRIX, VECTOR, Sort, linear_part
from symbounds.kernel.terms import Term, free_in, shortened


def check_declared(term: Term, vectors: Collection[str], matrices: Collection[str]) -> None:
    """For a formula that was not read with these declarations."""
    for leaf in sorted(term.free, key=str):
        for names, sort in ((vectors, VECTOR), (matrices, MATRIX)):
            if leaf.value in names and linear_part(leaf.sort) is not sort:
                raise InputError(f"{leaf} is declared a {sort.kind}, but is none in this formula")


class Dimension:
    """The symbol for the size of sympy's matrices, which is one for all the formulas read."""

    def __init__(self) -> None:
        self._sizes: frozenset[str] = frozenset()
        self._names: frozenset[str] = frozenset()

    def check(self, given: object, term: Term) -> None:
        """``term`` is how ``given`` was read."""
        sizes, names = self._sizes, self._names | term.names
        if not isinstance(given, str | Term) and is_linear(term):
            from symbounds.syntax.sympy_linear import sizes_in

            sizes |= sizes_in(given)
        if len(sizes) > 1:
            listed = " and ".join(sorted(sizes))
            raise InputError(f"the sizes {listed} differ, but all shapes need one symbol")
        for size in sizes & names:
            raise InputError(f"write the dimension {size} as Trace(Identity({size})), or dim()")
        self._sizes, self._names = sizes, names


def whole_sequences(formulas: Sequence[Term]) -> list[Term]:
    """In ``independent(X, Y)``, a name that has subscripts elsewhere is the whole sequence."""
    leaves = free_in(formulas)
    sequences = {x.value: x for x in leaves if x.sort.kind == "sequence"}
    meant = {x: sequences[x.value] for x in leaves if x.sort in LINEAR and x.value in sequences}
    if meant:
        with suppress(IllSorted):  # ``check_sorts`` names the clash
            return [replace(formula, meant) for formula in formulas]
    return list(formulas)


def check_sorts(formulas: Sequence[Term]) -> None:
    sorts: dict[str, Sort] = {}
    for leaf in sorted(free_in(formulas), key=lambda x: (x.value, described(x.sort))):
        if sorts.setdefault(leaf.value, leaf.sort) is not leaf.sort:
            hint = f" (a coordinate is dot({leaf}, unit(i)))" if leaf.sort is VECTOR else ""
            raise InputError(
                f"{leaf} is used as {described(sorts[leaf.value])} and as "
                f"{described(leaf.sort)}; write it alike everywhere, or use two names{hint}"
            )
    uses: dict[str, tuple[list[Sort | None], Term]] = {}
    parts = [part for formula in formulas for part in formula.walk()]
    for part in parts:
        head = function_of_call(part) if part.op in ("call", "grad") else None
        while head is not None and head.op == "index":
            head = head.args[0]
        if head is not None and not head.args:
            takes = [linear_part(argument.sort) for argument in part.args[1:]]
            first, use = uses.setdefault(head.value, (takes, part))
            if first != takes and any(first + takes):
                raise InputError(
                    f"{head} takes other arguments in {shortened(use)} than in {shortened(part)}: "
                    "a function is one of numbers or of vectors, not of both"
                )
    for part in parts:
        is_same_law = part.op == "fact" and part.value == "same_law"
        if is_same_law and len({linear_part(operand.sort) for operand in part.args}) > 1:
            kinds = " and ".join(dict.fromkeys(described(a.sort) for a in part.args))
            raise InputError(f"{shortened(part)} compares {kinds}")
        head = function_of_call(part) if part.op in ("fact", "grad") else None
        if head is not None and head.value in uses and part.value != "bounded_differences":
            takes, use = uses[head.value]
            if takes not in ([None], [VECTOR]):
                raise InputError(
                    f"{shortened(part)} is about a function of one number or one vector, "
                    f"unlike {shortened(use)}"
                )


def norm_remark(formulas: Sequence[Term]) -> str:
    """Where nothing shows vectors, LaTeX's norm is read as a function like any other."""
    called = sorted(leaf.value for formula in formulas for leaf in called_names(formula))
    for name in (name for name in called if name.partition("_")[0] == "norm"):
        return f"{name} is an unspecified function here; for a norm, declare its vectors."
    return ""


def described(sort: Sort) -> str:
    if linear_part(sort) is None or sort in LINEAR:
        return f"a {sort.kind}" if sort in LINEAR else "a number"
    if sort.kind == "function":
        return f"a function of {len(sort.parts) - 1} argument(s)"
    depth = 0
    while sort.parts:
        sort, depth = sort.parts[-1], depth + 1
    entries = "vectors" if sort is VECTOR else "matrices"
    return f"a sequence of {entries}" + (f" with {depth} subscripts" if depth > 1 else "")
