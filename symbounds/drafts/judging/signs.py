"""The sign that a definition shows by its form. A proof often needs no more of it."""

from collections.abc import Iterator

from symbounds.kernel.terms import Term, fact, literal, node

_NOT_NEGATIVE = ("abs", "sqrt", "vector_norm", "opnorm", "prob", "indicator", "variance")


def shown_by(definition: Term) -> Iterator[Term]:
    name, value = definition.args
    if name.op not in ("var", "index", "call") or value.is_real or not is_not_negative(value):
        return
    yield node("gt" if _is_positive(value) else "ge", name, 0)
    if value.op == "sum" and value.args[0].op == "indicator":
        yield fact("integer", name)


def is_not_negative(term: Term) -> bool:
    if term.op in ("add", "mul", "div"):
        return all(map(is_not_negative, term.args))
    if term.op in ("sum", "expect"):
        return is_not_negative(term.args[0])
    is_square = term.op == "pow" and literal(term.args[1]) == 2
    return is_square or term.op in _NOT_NEGATIVE or _is_positive(term)


def _is_positive(term: Term) -> bool:
    if term.op == "add":
        return all(map(is_not_negative, term.args)) and any(map(_is_positive, term.args))
    return term.op == "exp" or (literal(term) or 0) > 0
