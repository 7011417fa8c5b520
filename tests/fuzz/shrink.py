"""Makes a failing case smaller while it fails in the same way."""

from collections.abc import Callable, Iterator

from tests.fuzz.operators import OPERATORS
from tests.fuzz.syntax import CHANCE, Node

_NUMERIC = {*OPERATORS, *CHANCE, "Sum", "Product", "Sup", "Inf", "Norm", "ArgMax", "Let", "If"}
_NUMERIC |= {"Indicator", "index", "call"}
_LOGICAL = {"and", "or", "not", "implies"}


def _size(case: Node) -> int:
    return sum(1 for _ in case.walk())


def _simpler(part: Node) -> Iterator[Node]:
    if part.op == "list":
        yield from (Node("list", part.args[:k] + part.args[k + 1 :]) for k in range(len(part.args)))
    elif part.op in _LOGICAL:
        yield from part.args
    elif part.op in _NUMERIC and part.args:
        inside = part.args[1:] if part.op in ("If", "index", "call") else part.args
        if part.op not in ("P", "Indicator"):
            yield from (operand for operand in inside if operand.op != "tuple")
        yield from map(Node, ("1", "x"))


def shrink(case: Node, fails: Callable[[Node], bool], goes_on: Callable[[], bool]) -> Node:
    """A part is changed in all its places at once, which keeps the sides of a claim alike."""
    tried = {case}
    while True:
        parts = dict.fromkeys(case.walk())
        smaller = [case.swap({part: other}) for part in parts for other in _simpler(part)]
        for candidate in sorted(smaller, key=_size):
            if not goes_on():
                return case
            if candidate not in tried:
                tried.add(candidate)
                if fails(candidate):
                    case = candidate
                    break
        else:
            return case
