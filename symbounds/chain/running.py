"""Check results, and all that they use, over the pool of workers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from symbounds.budget import Budget
from symbounds.chain.findings import Finding, Lasting, Task
from symbounds.chain.judging import judge
from symbounds.chain.records import CheckedResult
from symbounds.chain.resolving import plan_of
from symbounds.chain.stored import (
    Findings,
    TaskKeys,
    excerpts,
    offered,
    plan_entries,
    plan_key,
    recalled,
    task_keys,
    transcribed_findings,
)
from symbounds.errors import InputError
from symbounds.kernel.core import Theorem
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status, unknown
from symbounds.search import worker
from symbounds.search.store.database import Entry, fetch, keeping
from symbounds.search.store.recalling import (
    is_as_thorough,
    recall,
    remember,
    replay_all,
    theorems_in,
    workers_for,
)
from symbounds.search.store.writing import key_of
from symbounds.search.worker.serve import in_worker

if TYPE_CHECKING:
    from symbounds.chain.plan import Plan
    from symbounds.chain.script import Script


def _work(
    plans: Sequence[Plan],
    done: Mapping[Task, Finding],
    offers: Mapping[Task, Finding],
    seconds: float,
) -> None:
    worker.report(None, renew=120)  # loading the provers is not the first step's time
    from symbounds.chain.working import work

    work(plans, done, offers, seconds)


def _finite_means(seconds: float, *task: Sequence[Term]) -> tuple[list[Theorem], bool]:
    worker.report(None, renew=120)
    from symbounds.chain.working import finite_means

    worker.report(None, renew=seconds)
    facts, needs, written = task
    return finite_means(facts, needs, written, seconds), Budget(seconds).is_cut_off


def _find_finite(seconds: float, *task: Sequence[Term]) -> list[Theorem]:
    key = key_of("finite means", *task)
    if (stored := recall(key, seconds, theorems_in)) is not None:
        return stored
    try:
        theorems, is_cut_off = worker.run(_finite_means, seconds, *task, timeout=seconds)
    except worker.Stopped:  # the means are then shown as provisos
        return []
    if not is_cut_off:
        remember(key, theorems, seconds)
    return theorems


def _is_current(script: Script, seconds: float, is_asked_for: bool) -> bool:
    """Whether its outcome stands: nothing that it uses has changed, and a new try is no help."""
    if script.outcome is None or script.basis != [other.outcome for other in script.used()]:
        return False
    checked = script.outcome[0]
    statuses = [checked.status]
    if is_asked_for:
        statuses += [chain.status for chain in checked.chains]
        statuses += [step.status for step in checked.steps]
        statuses += [v.status for a in checked.asides for v in (a.verdict, a.printed) if v]
    return Status.UNKNOWN not in statuses or (script.allowed >= seconds and not script.lost_worker)


def _in_order(scripts: Sequence[Script], seconds: float) -> list[Script]:
    """Those that are still to be checked, each after the results that it uses."""
    ordered: dict[Script, None] = {}

    def visit(script: Script, path: tuple[Script, ...]) -> None:
        if script in path:
            raise InputError(f"{script.statement.id} is used in its own proof")
        if script in ordered:
            return
        used = script.used()
        for other in used:
            visit(other, (*path, script))
        is_stale = not _is_current(script, seconds, script in scripts)
        if is_stale or any(other in ordered for other in used):
            ordered[script] = None

    for script in scripts:
        visit(script, ())
    return list(ordered)


def check_scripts(
    scripts: Sequence[Script],
    seconds: float,
    jobs: int | None = None,
    progress: Callable[[CheckedResult], object] | None = None,
) -> list[CheckedResult]:
    run = _Run(scripts, seconds, progress)
    for script in scripts:
        if script not in run.plans and progress and script.outcome:
            progress(script.outcome[0])
    run.recall(jobs)
    run.recall_lines(jobs)
    with keeping() as keep:
        while run.pending:
            run.search(jobs, keep)
    return [script.outcome[0] for script in scripts if script.outcome]


def _by_place(family: Sequence[Script], found: Mapping[Script, Findings]) -> dict[Task, Finding]:
    return {(at, *t): f for at, s in enumerate(family) for t, f in found.get(s, {}).items()}


class _Run:
    def __init__(
        self,
        scripts: Sequence[Script],
        seconds: float,
        progress: Callable[[CheckedResult], object] | None,
    ) -> None:
        self.scripts, self.seconds, self.progress = scripts, seconds, progress
        self.waiting = _in_order(scripts, seconds)
        self.plans = {script: plan_of(script) for script in self.waiting}
        self.used = {script: script.used() for script in self.waiting}
        self.keys = {script: plan_key(plan) for script, (plan, _) in self.plans.items()}
        self.found: dict[Script, Findings] = {script: {} for script in self.waiting}
        self.offers: dict[Script, Findings] = {}  # from before an edit
        self.task_keys: dict[Script, TaskKeys] = {}
        self.finished: set[Script] = set()
        self.unlucky: set[Script] = set()  # a worker was lost to something other than the clock
        self.changed: set[Script] = set()  # a search found something that is worth keeping
        families: dict[Script, list[Script]] = {}
        for script in sorted(self.waiting, key=lambda s: s.origin is not None):
            families.setdefault(script.origin or script, []).append(script)
        # The longest go first, so that no core is left with one of them at the end.
        self.pending = sorted(
            families.values(), key=lambda family: -sum(len(self.plans[s][0].lines) for s in family)
        )

    def recall(self, jobs: int | None) -> None:
        """A family goes to one worker, which replays the steps that its proofs share once."""
        entries, tasks = fetch(self.keys.values()), {}
        for family in self.pending:
            stored = {s: entries[key] for s in family if (key := self.keys[s]) in entries}
            if stored:
                tasks[tuple(stored)] = [
                    (self.plans[script][0], entry.data, is_as_thorough(entry, self.seconds))
                    for script, entry in stored.items()
                ]

        def on_end(scripts: Sequence[Script], found: Sequence[Findings]) -> None:
            self.found.update(zip(scripts, found, strict=True))
            self.finish(s for s in scripts if len(self.found[s]) == len(self.plans[s][0].tasks))

        size = sum(len(entry.data) for entry in entries.values())
        replay_all(recalled, tasks, self.seconds, workers_for(size, jobs), on_end)
        for family in self.pending:
            if in_worker() and len(family) == 1:
                on_end(family, [transcribed_findings(self.plans[family[0]][0], self.seconds)])
        self.pending = [family for family in self.pending if not self.finished.issuperset(family)]

    def recall_lines(self, jobs: int | None) -> None:
        """What is left of a plan may have been part of another."""
        tasks = {}
        for script in (s for s in self.waiting if self.keys[s] and s not in self.finished):
            plan = self.plans[script][0]
            keys = self.task_keys[script] = task_keys(plan)
            left = {task: key for task, key in keys.items() if task not in self.found[script]}
            if sources := excerpts(left, self.seconds):
                tasks[script] = plan, sources
        self.offers = replay_all(offered, tasks, self.seconds, jobs)

    def search(self, jobs: int | None, keep: Callable[[bytes | None, Entry | None], None]) -> None:
        batch, self.pending = self.pending, []
        current: dict[int, Task] = {}

        def on_report(position: int, item: tuple[Task, Finding | None] | None) -> None:
            if item is not None:
                current[position], finding = item
                place, kind, k = current[position]
                if finding is not None:
                    self.found[batch[position][place]][kind, k] = finding
                    self.changed.update([batch[position][place]] * (finding.lasting != Lasting.NOT))

        def on_end(position: int, outcome: object) -> None:
            family = batch[position]
            if isinstance(outcome, worker.Stopped):
                if not outcome.timed_out:
                    self.unlucky.update(family)
                lost = Finding(verdicts=(unknown(self.plans[family[0]][0].problem, str(outcome)),))
                if (task := current.get(position)) and task[1:] not in self.found[family[task[0]]]:
                    self.found[family[task[0]]][task[1:]] = lost  # it costs this one step
                    self.pending.append(family)
                    return
            for script in family:
                if (key := self.keys[script]) and script in self.changed:
                    tasks, found = self.task_keys[script], self.found[script]
                    for name, entry in plan_entries(key, tasks, found, self.seconds).items():
                        keep(name, entry)
            self.finish(family)

        tasks = [
            (
                [self.plans[script][0] for script in family],
                _by_place(family, self.found),
                _by_place(family, self.offers),
                self.seconds,
            )
            for family in batch
        ]
        worker.run_all(_work, tasks, self.seconds, jobs, on_end, on_report)

    def finish(self, scripts: Iterable[Script]) -> None:
        """Judge each that has all its findings, once the results that it uses are judged."""
        self.finished.update(scripts)
        for script in list(self.waiting):
            used = self.used[script]
            if script in self.finished and not any(other in self.waiting for other in used):
                self.waiting.remove(script)
                finder = partial(_find_finite, self.seconds)
                script.outcome = judge(script, *self.plans[script], self.found[script], finder)
                script.allowed, script.basis = self.seconds, [other.outcome for other in used]
                script.lost_worker = script in self.unlucky
                if self.progress and script in self.scripts:
                    self.progress(script.outcome[0])
