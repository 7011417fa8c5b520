"""The worker's side: take a task, answer it, and die with the parent."""

import contextlib
import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from math import inf
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from symbounds.budget import CpuSeconds, cutoff
from symbounds.errors import InputError
from symbounds.search.worker.forgetting import forget
from symbounds.search.worker.series import Packer

_BACKSTOP = 5.0  # seconds past a deadline at which the worker ends itself, if the parent has not
_LONGEST_TIMER = 1e8
_OVERRUN = 2  # CPU seconds for each second of counted work, after which a task is taken to be stuck
_PATIENCE = 100  # wall seconds for each CPU second, after which a task is taken to be asleep

_channel: Any = None
_packer = Packer()  # of the present task
_listeners: list[Callable[[Any], object] | None] = []  # of the calls that are running inline
_timeout_at = inf  # when the timeout that the task came with is up


class Limit(NamedTuple):
    """The readings of the worker's two clocks at which a task's seconds are over."""

    seconds: float
    wall_end: float
    cpu_end: float


def in_worker() -> bool:
    return _channel is not None


def report(item: object, *, renew: float | None = None, frozen: bool = False) -> None:
    """Hand a partial result to the caller's ``on_report``. Outside a task this does nothing.

    With ``renew``, the task's hard deadline moves to that many seconds from now. ``CpuSeconds``
    never move it past the task's own timeout. ``frozen`` promises that no part of the item will
    change, so those that an earlier such item held are not sent again.
    """
    if _listeners:
        if _listeners[-1] is not None:
            _listeners[-1](item)
    elif in_worker():
        limit = None if renew is None else _impose(renew)
        _send("report", (frozen, _packer.pack(item) if frozen else item, limit))


@contextlib.contextmanager
def reporting_to(listener: Callable[[Any], object] | None) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()


def serve(handle: int) -> None:
    global _channel
    _die_with_parent()
    gc.set_threshold(300_000, 20, 100)  # searches build many small objects, and few cycles
    os.set_inheritable(handle, False)
    _channel = Connection(handle)
    with contextlib.suppress(Exception):  # a task that needs the same raises this again
        pickle.loads(_channel.recv_bytes())  # what it is to load ahead
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            _answer(_channel.recv_bytes())
    os._exit(0)


def _answer(task: bytes) -> None:
    global _packer, _timeout_at
    try:
        function, arguments, timeout = pickle.loads(task)  # imports what the function needs
        if getattr(function, "keeps_caches", False):
            gc.freeze()  # as ``forget`` does
        else:
            forget()
        _timeout_at = inf if isinstance(timeout, CpuSeconds) else time.monotonic() + timeout
        _send("started", _impose(timeout))
        _send("returned", function(*arguments))
    except Exception as error:
        _send("raised", _portable(error))
    _packer = Packer()
    _end_after(0)


def _impose(seconds: float) -> Limit:
    now = time.monotonic()
    wall_end, cpu_end = now + seconds, inf
    if isinstance(seconds, CpuSeconds):
        wall_end = min(now + seconds * _PATIENCE, _timeout_at)
        cpu_end = time.process_time() + seconds * _OVERRUN
    cutoff.set(wall_end)
    _end_after(max(wall_end - now, 0) + _BACKSTOP)
    return Limit(seconds, wall_end, cpu_end)


def _send(kind: str, payload: object) -> None:
    _channel.send_bytes(pickle.dumps((kind, time.monotonic(), payload), pickle.HIGHEST_PROTOCOL))


def _portable(error: Exception) -> Exception:
    """The error, or a stand-in if it would not survive pickling."""
    trace = "".join(traceback.format_exception(error, limit=-30))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        kind = InputError if isinstance(error, InputError) else RuntimeError
        error = kind(str(error) if kind is InputError else f"{type(error).__name__}: {error}")
    if not isinstance(error, InputError):
        error.add_note(f"In the worker process:\n{trace}")
    return error


def _end_after(seconds: float) -> None:
    """SIGALRM has no handler here, so it ends the process even inside C code. 0 cancels."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, min(seconds, _LONGEST_TIMER))


def _die_with_parent() -> None:
    """Standard input is a pipe that nobody writes to, and that closes when the parent is gone.

    A thread waits for that. It cannot run while C code holds the interpreter lock, so Linux is
    also asked to deliver SIGKILL. (PR_SET_PDEATHSIG would fire when the parent's *thread* ends.)
    """
    lifeline = os.dup(0)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, fcntl.fcntl(lifeline, fcntl.F_GETFL) | os.O_ASYNC)

    def watch() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
