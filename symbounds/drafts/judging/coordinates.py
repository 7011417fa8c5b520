"""Where a step has a vector x and a sum over its entries x_i, write its norms as such sums."""

from collections.abc import Collection

from symbounds.kernel.binding import fresh
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import ONE, Term, literal, node, var

Limits = tuple[Term, Term]


def range_of_entries(claim: Term, dimensions: Collection[str]) -> Limits | None:
    """The limits of the sums over entries, if they agree and are those of the whole vector."""
    entries = {f"{leaf.value}_" for leaf in claim.free if leaf.declared is VECTOR}
    found = {
        (part.args[2], part.args[3])
        for part in claim.walk()
        if part.op in ("sum", "sup") and part.args[3:]
        if any(
            p.op == "index" and p.args[0].value in entries and p.args[1] is part.args[1]
            and p.sort is not VECTOR and not p.args[0].declared
            for p in part.args[0].walk()
        )
    }  # fmt: skip
    if len(found) != 1:
        return None
    [(low, high)] = found
    is_whole = (low is ONE and high.value in dimensions) or str(high.value).startswith('"last ')
    return (low, high) if is_whole and high.op == "var" else None


def in_coordinates(term: Term, limits: Limits, arrays: Collection[str]) -> Term:
    """``arrays`` are the names that already stand for sequences of vectors."""
    if term.is_real or not term.args:
        return term
    term = term.with_args(in_coordinates(part, limits, arrays) for part in term.args)
    if term.op not in ("dot", "vector_norm"):
        return term
    index = fresh("i", [term, *limits])
    vectors = term.args[: 1 + (term.op == "dot")]
    parts = [entry for vector in vectors if (entry := _entry(vector, index, arrays))]
    if len(parts) < len(vectors):
        return term
    if term.op == "dot":
        return node("sum", parts[0] * parts[1], index, *limits)
    order = literal(term.args[1]) if term.args[1:] else 2
    if order == 2:
        return node("sqrt", node("sum", parts[0] ** 2, index, *limits))
    return node("sum" if order == 1 else "sup", node("abs", parts[0]), index, *limits)


def _entry(vector: Term, index: Term, arrays: Collection[str]) -> Term | None:
    if vector.sort is not VECTOR:
        return vector
    if vector.op == "var":
        name = f"{vector.value}_"
        return None if name in arrays or not name.isidentifier() else var(name)[index]
    if vector.op not in ("add", "neg", "mul", "div"):
        return None
    parts = [entry for part in vector.args if (entry := _entry(part, index, arrays))]
    return Term(vector.op, parts) if len(parts) == len(vector.args) else None
