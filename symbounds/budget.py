"""How much a search may still do.

Budgets are counted in this process's CPU time, so a busy machine changes how long an answer takes
and not what it is. The wall clock only ends all budgets at once, when the user's timeout is up.
Searches consult their budgets; the worker process enforces the hard limit.
"""

from _thread import allocate_lock, start_new_thread
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic, process_time

_POLL = 0.01

# The reading of ``monotonic`` at which the timeout is up, for the budgets made from now on.
cutoff: ContextVar[float] = ContextVar("cutoff", default=inf)


class OutOfTime(Exception):
    """The budget is spent."""


class CpuSeconds(float):
    """A limit for a worker that the user did not choose, and that load must not use up."""


class Budget:
    def __init__(self, seconds: float, timeout: float = inf) -> None:
        now = monotonic()
        self._cpu_end = process_time() + seconds
        self._cutoff = min(cutoff.get(), now + timeout)
        self._safe_until = min(self._cutoff, now + seconds)

    @property
    def is_cut_off(self) -> bool:
        return monotonic() >= self._cutoff

    @property
    def left(self) -> float:
        return 0.0 if self.is_cut_off else max(0.0, self._cpu_end - process_time())

    def check(self) -> None:
        """The CPU clock is the dearer one to read, and one thread cannot outrun the wall clock."""
        if (now := monotonic()) >= self._safe_until:
            if not (left := self.left):
                raise OutOfTime
            self._safe_until = min(self._cutoff, now + left)

    def share(self, fraction: float, most: float = inf) -> "Budget":
        """A part of what is left, for one attempt."""
        return Budget(min(self.left * fraction, most), self._cutoff - monotonic())

    @contextmanager
    def interrupting(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """For C code that cannot ``check``: another thread interrupts it once this is spent."""
        running, guard = allocate_lock(), allocate_lock()
        wanted = [interrupt]  # emptied here, so that its owner is never freed by the other thread

        def watch() -> None:
            while not running.acquire(True, _POLL):
                if not self.left:
                    with guard:
                        if wanted:
                            wanted[0]()

        with running:
            start_new_thread(watch, ())  # a Thread would wait for its turn on a busy machine
            try:
                yield
            finally:
                with guard:
                    wanted.clear()
