"""What a worker sends back for each piece of a plan."""

from dataclasses import dataclass

from symbounds.kernel.core import Theorem
from symbounds.kernel.verdict import Verdict

Task = tuple[int, str, int]  # the plan's place in its family, a kind of work, and its number


@dataclass(frozen=True)
class Finding:
    """The theorems that prove something, or the verdicts that stand in their place."""

    theorems: tuple[Theorem, ...] | None = None
    verdicts: tuple[Verdict, ...] = ()
    words: str = ""  # what was derived, or what a failed proof was missing
    finiteness: tuple[Theorem, ...] = ()  # that the means which the theorems rely on are finite
