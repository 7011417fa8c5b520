"""A soft deadline that searches consult. The worker process enforces the hard one."""

import time


class OutOfTime(Exception):
    """The budget is spent."""


class Budget:
    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def check(self) -> None:
        if not self.left:
            raise OutOfTime

    def share(self, fraction: float, most: float = float("inf")) -> "Budget":
        """A part of what is left, for one attempt."""
        return Budget(min(self.left * fraction, most))
