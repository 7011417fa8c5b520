"""The parent's handle on one worker process, and the stock of idle ones."""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from functools import cached_property
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import TYPE_CHECKING

from symbounds.errors import InputError

if TYPE_CHECKING:
    import psutil

MEMORY_VARIABLE = "SYMBOUNDS_MEMORY_MB"
DEBUG_VARIABLE = "SYMBOUNDS_DEBUG"
_DEFAULT_MEMORY_MB = 2048
_MOST_IDLE = max(8, os.cpu_count() or 1)
_PACKAGE_HOME = str(Path(__file__).resolve().parents[3])
_SETTINGS = {
    "PYTHONHASHSEED": "0",  # searches walk over sets; the same input must give the same witness
    # Z3 takes and frees megabytes for each question. glibc would hand them back every time.
    "MALLOC_MMAP_THRESHOLD_": str(2**24),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
    **dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
        "1",
    ),
}
# The package is loaded from where the parent has it. The parent's other paths come last, so that
# a user's random.py or sympy.py shadows nothing.
_BOOT = """\
import sys, importlib.machinery as m, importlib.util as u
handle, home, *paths = sys.argv[1:]
sys.path += [path for path in paths if path not in sys.path]
spec = m.PathFinder.find_spec("symbounds", [home])
sys.modules["symbounds"] = u.module_from_spec(spec)
spec.loader.exec_module(sys.modules["symbounds"])
from symbounds.search.worker.serve import serve
serve(int(handle))
"""


class Stopped(Exception):
    """A task was lost to a limit or a crash. ``reason`` says which, in one sentence."""

    def __init__(self, reason: str, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.timed_out = timed_out  # by the time limit, so the same try would end the same way


def debugging() -> bool:
    return os.environ.get(DEBUG_VARIABLE, "") not in ("", "0")


def describe_error(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0][:200]


def memory_limit_mb() -> int:
    setting = os.environ.get(MEMORY_VARIABLE) or str(_DEFAULT_MEMORY_MB)
    if not (setting.isascii() and setting.isdigit() and len(setting) < 12 and int(setting)):
        raise InputError(f"{MEMORY_VARIABLE} must be a whole number of megabytes, not {setting!r}")
    return int(setting)


class Worker:
    def __init__(self, early: object = None) -> None:
        """It unpickles ``early``, and so imports what that needs, before its first task."""
        if sys.platform == "win32":
            raise InputError("symbounds needs Linux or macOS; on Windows, run it in WSL")
        self.has_served = False
        self.channel, far_end = Pipe()
        with far_end:
            handle = far_end.fileno()
            self.channel.send_bytes(pickle.dumps(early))
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, str(handle), _PACKAGE_HOME, *_import_paths()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=None if debugging() else subprocess.DEVNULL,
                env=os.environ | _SETTINGS,
                pass_fds=[handle],
                start_new_session=True,  # the terminal's Ctrl-C is for the parent to act on
            )

    @cached_property
    def _gauge(self) -> "psutil.Process":
        import psutil  # a worker loads this module too, and has no use for it

        return psutil.Process(self.process.pid)

    def memory_mb(self) -> float:
        import psutil

        try:
            return self._gauge.memory_info().rss / 2**20
        except psutil.Error:
            return 0.0

    def cpu_seconds(self) -> float:
        import psutil

        try:
            spent = self._gauge.cpu_times()
        except psutil.Error:
            return 0.0
        return spent.user + spent.system

    def kill(self, patience: float = 0) -> None:
        """``patience`` lets a process that is already ending keep its own exit status."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        self.process.kill()
        self.disconnect()
        # Freeing gigabytes takes a while; subprocess reaps a straggler later.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(0.3)
        with _lock:
            _living.discard(self)

    def disconnect(self) -> None:
        self.channel.close()
        if self.process.stdin is not None:
            self.process.stdin.close()


def _import_paths() -> list[str]:
    try:
        here = os.getcwd()
    except OSError:
        here = ""
    return [path for path in sys.path if isinstance(path, str) and path not in ("", ".", here)]


_lock = threading.RLock()
_living: set[Worker] = set()
_idle: list[Worker] = []


def take() -> Worker:
    """A worker for the caller alone, until it is given back or killed."""
    with _lock:
        while _idle:
            worker = _idle.pop()
            if worker.process.poll() is None:
                return worker
            worker.kill()
        worker = Worker()
        _living.add(worker)
        return worker


def count_warm() -> int:
    with _lock:
        return sum(worker.has_served for worker in _idle)


def warm_up(function: object) -> None:
    """Unless a worker is idle already, one loads the function while the caller goes on."""
    with _lock, contextlib.suppress(OSError):  # the first task tries again, and tells of it
        if not _idle:
            _idle.append(Worker(function))
            _living.add(_idle[-1])


def give_back(worker: Worker) -> None:
    worker.has_served = True
    # What earlier tasks left in caches must not count against the next one's memory.
    roomy = worker.memory_mb() < memory_limit_mb() / 2
    with _lock:
        if roomy and len(_idle) < _MOST_IDLE:
            _idle.append(worker)
            return
    worker.kill()


def kill_idle() -> None:
    with _lock:
        while _idle:
            _idle.pop().kill()


@atexit.register
def _kill_all() -> None:
    kill_idle()
    for worker in list(_living):
        worker.process.kill()  # its channel may still be in use by a daemon thread


def _disown() -> None:
    """A forked child must neither talk to its parent's workers nor keep them alive."""
    for worker in _living:
        worker.disconnect()
        worker.process.returncode = 0
    _living.clear()
    _idle.clear()
    _lock._at_fork_reinit()  # type: ignore[attr-defined]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_disown)
