"""Hand tasks to workers, and watch their clocks and their memory."""

import os
import pickle
import select
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import inf
from typing import Any, TypeVar

from symbounds.budget import OutOfTime
from symbounds.errors import InputError
from symbounds.search.worker import process, serve
from symbounds.search.worker.process import Stopped
from symbounds.search.worker.series import Unpacker

Value = TypeVar("Value")

_GRACE = 0.5  # past the timeout, for a task to notice its own deadline and answer
_LEAST_GRACE = 0.1
_START_LIMIT = 120.0
_POLL = 0.05
_START_SECONDS = 0.5  # about what a worker takes to load the searches
_PENDING = object()


def run(
    function: Callable[..., Value],
    *arguments: Any,
    timeout: float,
    on_report: Callable[[Any], object] | None = None,
) -> Value:
    """``function(*arguments)`` in a worker. Raises what it raises, or ``Stopped``.

    The clock starts once the function's module is imported. The worker is killed up to half a
    second after ``timeout``, so the function may use all of it as its own soft budget. A
    ``timeout`` in ``CpuSeconds`` is a backstop on the worker's CPU time, with room to spare for
    that much counted work; any other is a limit on the wall clock.
    ``on_report(item)`` gets each ``report``. Inside a worker the call runs inline.
    """
    listener = None if on_report is None else lambda _, item: on_report(item)
    [outcome] = run_all(function, [arguments], timeout, jobs=1, on_report=listener)
    if isinstance(outcome, Stopped):
        raise outcome
    return outcome


def run_all(
    function: Callable[..., Value],
    tasks: Iterable[Sequence[Any]],
    timeout: float,
    jobs: int | None = None,
    progress: Callable[[int, Value | Stopped], object] | None = None,
    on_report: Callable[[int, Any], object] | None = None,
) -> list[Value | Stopped]:
    """``run`` for each tuple of arguments, in order, with a ``Stopped`` for each lost result.

    ``timeout`` is for one task. ``progress(position, outcome)`` is called as each task ends, and
    ``on_report(position, item)`` for each report; both in the caller's thread.
    """
    width = width_of(jobs)
    waiting = deque(enumerate(tasks))
    outcomes: list[Any] = [None] * len(waiting)
    running: list[_Task] = []
    # The workers that are warm may well be done before a new one is ready.
    warm, patience_end = process.count_warm() or width, time.monotonic() + _START_SECONDS

    def finish(position: int, outcome: Any) -> None:
        outcomes[position] = outcome
        if progress is not None:
            progress(position, outcome)

    try:
        while waiting or running:
            allowed = width if time.monotonic() > patience_end else min(warm, width)
            while waiting and len(running) < allowed:
                position, arguments = waiting.popleft()
                listener = None if on_report is None else partial(on_report, position)
                if serve.in_worker():
                    finish(position, _inline(function, arguments, timeout, listener))
                    continue
                message = pickle.dumps((function, tuple(arguments), timeout))
                try:
                    running.append(_Task(position, timeout, listener))
                except OSError as error:
                    finish(position, Stopped(f"The worker process could not start: {error}."))
                else:
                    running[-1].send(message)
            if running:
                _wait(running, _POLL)
            for task in list(running):
                outcome = task.advance()
                if outcome is not _PENDING:
                    running.remove(task)
                    task.release()
                    if task.error is not None:
                        raise task.error
                    finish(task.position, outcome)
    except KeyboardInterrupt:
        process.kill_idle()
        raise
    finally:
        for task in running:
            task.worker.kill()
    return outcomes


def _wait(tasks: Sequence["_Task"], seconds: float) -> bool:
    """For a message or a closed channel. ``multiprocessing``'s own wait costs ten times as much."""
    poll = select.poll()
    for task in tasks:
        poll.register(task.worker.channel, select.POLLIN)
    return bool(poll.poll(seconds * 1000))


def width_of(jobs: int | None) -> int:
    if jobs is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, 8)
    if isinstance(jobs, bool) or not isinstance(jobs, int) or jobs < 1:
        raise InputError(f"jobs must be a whole number, at least 1, not {jobs!r}")
    return jobs


def _out_of_time(seconds: float) -> Stopped:
    return Stopped(f"The time limit of {seconds:g} s was reached.", timed_out=True)


def _inline(
    function: Callable[..., Value],
    arguments: Sequence[Any],
    timeout: float,
    listener: Callable[[Any], object] | None,
) -> Value | Stopped:
    with serve.reporting_to(listener):
        try:
            return function(*arguments)
        except OutOfTime:
            return _out_of_time(timeout)


class _Task:
    """One call in progress on one worker."""

    def __init__(
        self, position: int, timeout: float, listener: Callable[[Any], object] | None
    ) -> None:
        self.position, self.timeout, self.listener = position, timeout, listener
        self.memory_limit = process.memory_limit_mb()
        self.asked = self.measured = time.monotonic()
        self.deadline, self.cpu_deadline = self.asked + _START_LIMIT, inf
        self.started = self.reusable = False
        self.error: Exception | None = None
        self.unpacker = Unpacker()
        self.worker = process.take()

    def send(self, message: bytes) -> None:
        self.message = message
        try:
            self.worker.channel.send_bytes(message)
        except OSError:
            self.worker.process.kill()  # ``advance`` finds the channel closed, and says so

    def release(self) -> None:
        if self.reusable:
            process.give_back(self.worker)
        else:
            self.worker.kill()

    def advance(self) -> Any:
        """Take one message if there is one, and enforce the limits. The outcome, or _PENDING."""
        now = time.monotonic()
        try:
            data = self.worker.channel.recv_bytes() if _wait([self], 0) else None
        except (EOFError, OSError):
            return self._overdue() if now > self.deadline else self._crashed()
        # A message is judged by when it was sent: a slow callback must not cost a task its result.
        message: tuple[str, float, Any] = pickle.loads(data) if data else ("silence", now, None)
        kind, when, payload = message
        if kind == "returned":
            self.reusable = True
            return payload
        if kind == "raised":
            return self._raised(payload)
        if kind == "started":
            self.started = True
            self._limit(payload, max(_LEAST_GRACE, _GRACE - (when - self.asked)))
        elif kind == "report":
            is_packed, item, limit = payload
            if limit is not None:
                self._limit(limit, _GRACE)
            if self.listener is not None:
                self.listener(self.unpacker.unpack(item) if is_packed else item)
        if when > self.deadline:
            return self._overdue()
        if now - self.measured >= _POLL:
            self.measured = now
            if self.worker.memory_mb() > self.memory_limit:
                return self._out_of_memory()
            if kind == "silence" and self._has_overworked():
                return self._overdue()
        return _PENDING

    def _limit(self, limit: serve.Limit, grace: float) -> None:
        self.timeout = limit.seconds
        self.deadline, self.cpu_deadline = limit.wall_end + grace, limit.cpu_end + _GRACE

    def _has_overworked(self) -> bool:
        return self.cpu_deadline < inf and self.worker.cpu_seconds() > self.cpu_deadline

    def _raised(self, error: Exception) -> Stopped | None:
        if isinstance(error, MemoryError):
            return self._out_of_memory()
        self.reusable = True
        if isinstance(error, OutOfTime):
            return _out_of_time(self.timeout)
        self.error = error
        return None

    def _overdue(self) -> Stopped:
        if self.started:
            return _out_of_time(self.timeout)
        return Stopped(f"The worker process did not start within {_START_LIMIT:g} s.")

    def _out_of_memory(self) -> Stopped:
        return Stopped(f"The memory limit of {self.memory_limit:,} MB was reached.")

    def _crashed(self) -> object:
        self.worker.kill(patience=0.2)
        if self.worker.has_served and not self.started:  # it died while idle, not of this task
            self.worker = process.take()
            self.send(self.message)
            return _PENDING
        code = self.worker.process.returncode or 0
        names = {-number: f"signal {number.name}" for number in signal.Signals}
        event = "ended unexpectedly" if self.started else "could not start"
        return Stopped(f"The worker process {event} ({names.get(code, f'exit status {code}')}).")
