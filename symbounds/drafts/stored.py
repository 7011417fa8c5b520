"""Steps that were checked before.

No proof or finding is stored as an outcome, only what the searches answered on the way to it. The
step is judged again on those answers, as the kernel replays them, with today's line numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from hashlib import sha256
from time import process_time

from symbounds.budget import Budget
from symbounds.drafts.context.question import Question
from symbounds.drafts.left_open import LINE, packed, unpacked
from symbounds.drafts.outcome import Outcome
from symbounds.kernel.problem import Problem
from symbounds.kernel.verdict import Status
from symbounds.search import worker
from symbounds.search.store import transcript
from symbounds.search.store.database import Entry, fetch, is_in_use, keeping
from symbounds.search.store.recalling import (
    is_as_thorough,
    replay_all,
    version,
    was_starved,
    workers_for,
)
from symbounds.search.store.writing import as_text, to_bytes
from symbounds.search.worker.process import debugging, describe_error

Task = Question | Problem
_Name = tuple[bytes, float, tuple[str, ...]]  # key, seconds, and the lines that a reason may quote
_memory: ContextVar[Memory | None] = ContextVar("memory", default=None)


class Memory:
    """For one text that is checked again and again: this process's own outcomes need no replay."""

    def __init__(self) -> None:
        self.last: dict[_Name, Outcome] = {}
        self.new: dict[_Name, Outcome] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """For one check. Once it has ended well, what it did not ask for is forgotten."""
        token, self.new = _memory.set(self), {}
        try:
            yield
        finally:
            _memory.reset(token)
        self.last = self.new


def prepare() -> None:
    """A worker takes about as long to start as a short draft takes to read, so they overlap."""
    worker.warm_up(_Afresh())


def outcomes_of(
    tasks: Sequence[Task], seconds: float, jobs: int | None, done: Callable[[int], None]
) -> list[Outcome]:
    """From memory, else from the store, else by a search. ``done`` gets each task's position."""
    memory, is_stored = _memory.get(), is_in_use()
    texts = [_text(task) if is_stored or memory is not None else None for task in tasks]
    keys = [_digest(text) if text else None for text in texts]
    lines = [tuple(LINE.findall(text or "")) for text in texts]
    names = {k: (key, seconds, lines[k]) for k, key in enumerate(keys) if key}
    found: dict[int, Outcome] = {}

    def finish(k: int, outcome: Outcome) -> None:
        found[k] = outcome
        if memory is not None and k in names:
            memory.new[names[k]] = outcome
        done(k)

    for k, name in names.items():
        if memory and name in memory.last:
            finish(k, memory.last[name])
    entries = fetch(key for k, key in enumerate(keys) if k not in found)
    replays = {}
    for k, (task, key) in enumerate(zip(tasks, keys, strict=True)):
        if (
            k not in found
            and key
            and (entry := entries.get(key))
            and is_as_thorough(entry, seconds)
        ):
            if isinstance(task, Question) and (outcome := unpacked(entry.data, task, lines[k])):
                finish(k, outcome)
            else:
                replays[k] = task, entry.data, seconds
    # Judging again takes longer than replaying, and grows with the question, not with its entry.
    size = sum(len(texts[k] or "") for k in replays) // 2
    replay_all(_Again(), replays, seconds, workers_for(size, jobs), finish)

    left, early = [k for k in range(len(tasks)) if k not in found], dict[int, Outcome]()
    with keeping() as keep:

        def on_end(place: int, answer: tuple[Outcome, bytes | None] | worker.Stopped) -> None:
            if isinstance(answer, worker.Stopped):
                answer = early.get(place, Outcome(Status.UNKNOWN, answer.reason)), None
            outcome, data = answer
            if data:
                entry = Entry(data) if _is_final(outcome) else Entry(data, seconds, version())
                keep(keys[left[place]], entry)
            finish(left[place], outcome)

        searches = [(tasks[k], seconds, is_stored, lines[k]) for k in left]
        worker.run_all(_Afresh(), searches, seconds, jobs, on_end, early.__setitem__)
    return [found[k] for k in range(len(tasks))]


def _is_final(outcome: Outcome) -> bool:
    """A longer search might do without a fact or a proviso, and a fact can make it conditional."""
    needs = outcome.provided or outcome.sources or outcome.unsaid
    return outcome.status == Status.PROVED and not needs


def _text(task: Task) -> str | None:
    """All its fields, but of the lines of its premises only what the judge reads off them."""
    if isinstance(task, Problem):
        return as_text([version(), task])
    definitions = [premise for premise in task.premises if premise.defines]
    later = [
        sum(premise.is_long_before(other.line) << k for k, other in enumerate(definitions))
        for premise in task.premises
    ]
    placeless = replace(task, premises=tuple(p._replace(line=0) for p in task.premises))
    return as_text([version(), placeless, later])


def _digest(text: str) -> bytes:
    return sha256(LINE.sub("line", text).encode()).digest()


def _summary(outcome: Outcome) -> str | None:
    text = as_text([outcome])
    return text and _digest(text).hex()


def _judged(task: Task, seconds: float) -> Outcome:
    from symbounds.drafts.judging.judge import can_be_met, judge

    return can_be_met(task, seconds) if isinstance(task, Problem) else judge(task, seconds)


class _InWorker:
    """Unpickles as itself, with the searches imported before the task's clock starts."""

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (), "loaded"

    def __setstate__(self, state: str) -> None:
        import symbounds.drafts.judging.judge  # noqa: F401


class _Afresh(_InWorker):
    def __call__(
        self, task: Task, seconds: float, is_stored: bool, lines: Sequence[str]
    ) -> tuple[Outcome, bytes | None]:
        """The outcome, and its entry if that is worth keeping."""
        from symbounds.drafts.judging.judge import load

        start = process_time()
        try:
            if isinstance(task, Question):
                load(task)
            with transcript.recording() as exchanges:
                outcome = _judged(task, seconds)
        except Exception as error:  # one step must not cost the others their answers
            if debugging():
                raise
            return Outcome(Status.UNKNOWN, f"The check stopped: {describe_error(error)}."), None
        if not is_stored or was_starved(seconds, start):
            return outcome, None
        data = packed(outcome, task, lines, exchanges) if isinstance(task, Question) else None
        return outcome, data or to_bytes([_summary(outcome), *exchanges])


class _Again(_InWorker):
    def __call__(self, budget: Budget, task: Task, data: bytes, seconds: float) -> Outcome | None:
        """None unless the transcript leads where the search did."""
        from symbounds.search.decide import CUT_SHORT
        from symbounds.search.refute.trials import Trials
        from symbounds.search.store.reading import read

        summary, *exchanges = read(data, budget, [transcript.Exchange, Trials])
        with transcript.repeating(exchanges):
            outcome = _judged(task, seconds)
        late = replace(outcome, reason=f"{outcome.reason} {CUT_SHORT}")
        same = (found for found in (outcome, late) if _summary(found) == summary)
        return None if budget.is_cut_off else next(same, None)
