"""Where notation has two meanings, the reader is run once for each."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from symbounds.syntax.latex.read.nodes import Unread

MAX_READINGS = 16
T = TypeVar("T", bound=Hashable)


class Choices:
    """The same doubt is settled in the same way throughout one reading."""

    def __init__(self, planned: list[int]) -> None:
        self.planned = planned
        self.made: dict[str, tuple[int, int]] = {}  # doubt: option taken, number of options

    def choose(self, doubt: str, options: int = 2) -> int:
        if options == 1:
            return 0
        turn = len(self.made)
        planned = self.planned[turn] if turn < len(self.planned) else 0
        return min(self.made.setdefault(doubt, (planned, options))[0], options - 1)


def every_reading(read: Callable[[Choices], T]) -> tuple[list[T], list[str]]:
    """The distinct results, and the doubts that lie between them."""
    results: dict[T, None] = {}
    doubts: dict[str, None] = {}
    planned: list[int] = []
    for _ in range(MAX_READINGS):
        choices = Choices(planned)
        results[read(choices)] = None
        doubts |= dict.fromkeys(choices.made)
        made = list(choices.made.values())
        while made and made[-1][0] + 1 == made[-1][1]:
            made.pop()
        if not made:
            return list(results), list(doubts) if len(results) > 1 else []
        planned = [taken for taken, _ in made]
        planned[-1] += 1
    first = next(iter(doubts))
    raise Unread(f"it can be read in more than {MAX_READINGS} ways; to begin with, {first}")
