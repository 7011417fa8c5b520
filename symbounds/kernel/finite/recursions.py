"""Sequences that go on by a rule in their own entries, and the check that such rules define them.

Entries are determined one after another, outwards from a window that all the recursions of a model
share. So a rule may read a recursion only at a fixed place in the window, at a fixed distance
inwards, or at its own index, and the reads at its own index must not go round in a circle.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from symbounds.kernel.core import Refusal
from symbounds.kernel.finite.values import Value, Vector
from symbounds.kernel.terms import Term, literal


@dataclass(frozen=True, eq=False)
class Recursion:
    """A rule is a lambda in the index and the model's names. Without one, the tail is constant."""

    listed: Vector
    earlier: Term | None
    later: Term | None

    @property
    def rules(self) -> dict[int, Term]:
        """By the direction in which they go."""
        return {way: rule for way, rule in ((-1, self.earlier), (1, self.later)) if rule}


def shift(position: Term, index: Term) -> int | None:
    """The whole number c, if the position is written as index + c."""
    if position is index:
        return 0
    parts = position.args if position.op == "add" else ()
    inner = [c for part in parts if (c := shift(part, index)) is not None]
    numbers = [n for n in map(literal, parts) if n is not None and n.denominator == 1]
    is_shift = len(inner) == 1 and len(numbers) == len(parts) - 1
    return inner[0] + int(sum(numbers)) if is_shift else None


def require_well_founded(values: Mapping[str, Value]) -> None:
    """The formulas among the values must be known to form no circle."""
    recursions = {name: v for name, v in values.items() if isinstance(v, Recursion)}
    windows = {range(r.listed.start, r.listed.end) for r in recursions.values()}
    if len(windows) > 1:
        raise Refusal("the recursions do not list the same indices")

    def recurs(name: str) -> bool:
        value = values[name]
        return name in recursions or (isinstance(value, Term) and any(map(recurs, value.names)))

    def reads(term: Term, index: Term) -> Iterator[tuple[str, Term]]:
        if not any(leaf is not index and recurs(leaf.value) for leaf in term.free):
            return
        head = term.args[0] if term.op == "index" else term
        if head is not term and head.op == "var" and head.value in recursions:
            yield head.value, term.args[1]
        elif term.args and not term.bound:
            yield from (read for part in term.args for read in reads(part, index))
        else:
            raise Refusal("a rule reads a recursion other than by a plain subscript")

    for window, way in ((window, way) for window in windows for way in (-1, 1)):
        same_index: dict[str, set[str]] = {name: set() for name in recursions}
        for name, rule in ((n, r.rules[way]) for n, r in recursions.items() if way in r.rules):
            if rule.op != "lambda" or len(rule.bound) != 1 or rule.args[1].value in values:
                raise Refusal("a rule must be a function of one index, with a name of its own")
            for other, position in reads(*rule.args):
                c = shift(position, rule.args[1])
                if not (literal(position) in window if c is None else 0 <= -way * c <= len(window)):
                    raise Refusal(f"the rule for {name} reads an entry that is not yet determined")
                same_index[name] |= {other} if c == 0 else set()
        try:
            TopologicalSorter(same_index).prepare()
        except CycleError:
            raise Refusal("an entry of a recursion is defined in terms of itself") from None
