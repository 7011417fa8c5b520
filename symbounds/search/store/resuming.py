"""A task that works between its searches. Its answer is certified again, or that work is redone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from time import process_time
from typing import Any, Generic, NamedTuple, TypeVar

from symbounds.budget import Budget
from symbounds.search import worker
from symbounds.search.store import transcript
from symbounds.search.store.database import Entry, fetch, is_in_use, keep
from symbounds.search.store.recalling import replay_all, version, was_starved
from symbounds.search.store.writing import key_of, to_bytes

Value = TypeVar("Value")


class Shortcut(NamedTuple, Generic[Value]):
    """For an answer that the kernel can certify again from a little evidence, with no other work.

    ``certified(evidence, *task)`` must take the evidence to be anyone's, and may raise.
    """

    evidence: Callable[[Value], Sequence[object] | None]
    certified: Callable[..., Value | None]


def run_with_store(
    function: Callable[..., Value],
    *task: object,
    timeout: float,
    on_report: Callable[[Any], object] | None = None,
    shortcut: Shortcut[Value] | None = None,
    question: object = None,
    records: Sequence[type] = (),
) -> Value:
    """As ``worker.run``. Answers may be open, so they serve only this version and this timeout.

    ``question`` stands in for a task that is not all data. Answers may hold the ``records``.
    """
    name = function.__module__, function.__qualname__
    asked = task if question is None else question
    if not is_in_use() or (key := key_of(version(), name, timeout, asked)) is None:
        return worker.run(function, *task, timeout=timeout, on_report=on_report)
    of_evidence = key + b" evidence"
    stored = fetch([key, of_evidence])
    if shortcut and of_evidence in stored:
        again = {key: (shortcut.certified, stored[of_evidence].data, *task)}
        if found := replay_all(_certified, again, timeout):
            return found[key]
    earlier = stored.get(key, Entry(b"")).data
    resumed = partial(_resumed, function, shortcut, earlier, records, timeout)
    value, data, is_evidence = worker.run(resumed, *task, timeout=timeout, on_report=on_report)
    if data:
        keep({of_evidence if is_evidence else key: Entry(data)})
    return value


def _certified(
    budget: Budget, certified: Callable[..., Value | None], data: bytes, *task: object
) -> Value | None:
    from symbounds.search.store.reading import read

    return certified(read(data, budget), *task)


def _resumed(
    function: Callable[..., Value],
    shortcut: Shortcut[Value] | None,
    data: bytes,
    records: Sequence[type],
    seconds: float,
    *task: object,
) -> tuple[Value, bytes | None, bool]:
    start, before = process_time(), _exchanges(data, records, seconds) if data else []
    with transcript.recording(before) as exchanges:
        value = function(*task)
    if was_starved(seconds, start):
        return value, None, False
    if shortcut and (evidence := shortcut.evidence(value)) and (written := to_bytes(evidence)):
        return value, written, True
    return value, to_bytes(exchanges) if exchanges != before else None, False


def _exchanges(data: bytes, records: Sequence[type], seconds: float) -> list[transcript.Exchange]:
    from symbounds.search.store.reading import read

    try:
        return transcript.as_exchanges(
            read(data, Budget(seconds).share(0.5), [transcript.Exchange, *records])
        )
    except MemoryError:
        raise
    except Exception:  # an entry may be wrong in any way
        return []
