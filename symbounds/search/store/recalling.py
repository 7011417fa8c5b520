"""Replay entries in workers, where a forged one can cost no more than its time limit."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from typing import TypeVar

from symbounds.budget import Budget
from symbounds.collector import paused
from symbounds.kernel.core import Theorem
from symbounds.search import worker
from symbounds.search.store.database import Entry, fetch, keep
from symbounds.search.store.writing import to_bytes
from symbounds.search.worker.pool import width_of
from symbounds.search.worker.process import debugging

Key = TypeVar("Key")
Value = TypeVar("Value")
_FAIR_SHARE = 0.9
_BYTES_FOR_ONE_WORKER = 200_000  # these replay in a few times what a further one takes to start
_LIBRARIES = ("z3", "flint", "sympy", "mpmath", "numpy", "scipy", "clarabel")


@cache
def _code() -> str:
    """The source itself, since a checkout changes under one version number."""
    digest = sha256(sys.version.encode())
    for path in sorted(map(str, Path(__file__).parents[2].rglob("*.py"))):
        digest.update(Path(path).read_bytes())
    # Installers put a library's version in the name of a folder beside it.
    specs = filter(None, map(find_spec, _LIBRARIES))
    for home in sorted({Path(spec.origin).parents[1] for spec in specs if spec.origin}):
        names = (path.name for path in home.glob("*-info"))
        digest.update(str(sorted(n for n in names if any(w in n for w in _LIBRARIES))).encode())
    return digest.hexdigest()[:32]


def version() -> str:
    """Under debugging an internal error is to be raised, and not recalled as an ``unknown``."""
    return _code() + "d" * debugging()


def entry_of(values: Iterable[object], open_after: float | None = None) -> Entry | None:
    """``open_after`` gives the seconds of search, if more of them might have found more."""
    if (data := to_bytes(values)) is None:
        return None
    return Entry(data) if open_after is None else Entry(data, open_after, version())


def is_as_thorough(entry: Entry, seconds: float) -> bool:
    """Whether what the entry leaves open would be left open again."""
    return not entry.version or (seconds <= entry.seconds and entry.version == version())


def was_starved(seconds: float, start: float) -> bool:
    """Whether the clock ended a search that began at this CPU time, and that load held back."""
    return Budget(seconds).is_cut_off and had_little_of(seconds, start)


def had_little_of(seconds: float, start: float) -> bool:
    return process_time() - start < _FAIR_SHARE * seconds


def remember(key: bytes | None, values: Iterable[object], open_after: float | None) -> None:
    if key and (entry := entry_of(values, open_after)):
        keep({key: entry})


def recall(
    key: bytes | None, seconds: float, function: Callable[..., Value | None], *task: object
) -> Value | None:
    """``function(budget, data, *task)`` on one entry, if a search would have no more to add."""
    tasks = {k: (e.data, *task) for k, e in fetch([key]).items() if is_as_thorough(e, seconds)}
    return replay_all(function, tasks, seconds).get(key or b"")


def workers_for(size: int, jobs: int | None) -> int:
    """For entries of so many bytes. ``jobs`` is the most that the user allows."""
    return min(1 + size // _BYTES_FOR_ONE_WORKER, width_of(jobs))


def replay_all(
    function: Callable[..., Value | None],
    tasks: Mapping[Key, Sequence[object]],
    seconds: float,
    jobs: int | None = 1,
    progress: Callable[[Key, Value], object] | None = None,
) -> dict[Key, Value]:
    """``function(budget, *task)`` for each task, without those where it fails or gives None."""
    keys, found = list(tasks), dict[Key, Value]()

    def on_end(position: int, outcome: bytes | worker.Stopped | None) -> None:
        with paused():
            value = pickle.loads(outcome) if isinstance(outcome, bytes) else None
        if value is not None:
            found[keys[position]] = value
            if progress is not None:
                progress(keys[position], value)

    if tasks:
        worker.run_all(_Replay(function, seconds), tasks.values(), seconds, jobs, on_end)
    return found


class _Replay:
    """Unpickles with the reader loaded, which only a worker does, and before its clock starts."""

    keeps_caches = True  # it searches for nothing, so a warm start cannot take it further

    def __init__(self, function: Callable[..., object], seconds: float) -> None:
        self.function, self.seconds = function, seconds

    def __setstate__(self, state: dict[str, object]) -> None:
        import symbounds.search.store.reading  # noqa: F401

        vars(self).update(state)

    def __call__(self, *task: object) -> bytes | None:
        """Its value is pickled for the pipe here, since a forged one may be too deep for that."""
        try:
            return pickle.dumps(self.function(Budget(self.seconds), *task))
        except MemoryError:
            raise
        except Exception:  # an entry may be wrong in any way
            return None


def theorems_in(budget: Budget, data: bytes) -> list[Theorem] | None:
    from symbounds.search.store.reading import read

    values = read(data, budget)
    theorems = [value for value in values if isinstance(value, Theorem)]
    return theorems if len(theorems) == len(values) else None


def lemmas_named(theorems: Iterable[Theorem]) -> set[tuple[object, object]]:
    """Each result that they apply, with the id that they give it, which the kernel never reads."""
    seen, stack = set[Theorem](), list(theorems)
    while stack:
        if (step := stack.pop()) not in seen:
            seen.add(step)
            stack += (*step.premises, *step.signs)
    uses = (step.application for step in seen)
    return {(given[0], given[2]) for rule, given in uses if rule == "probability.by_result"}
