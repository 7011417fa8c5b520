"""Check results, and all that they use, over the pool of workers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from symbounds.chain.findings import Finding, Task
from symbounds.chain.judging import judge
from symbounds.chain.records import CheckedResult
from symbounds.chain.resolving import plan_of
from symbounds.errors import InputError
from symbounds.kernel.core import Theorem
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status, unknown
from symbounds.search import worker

if TYPE_CHECKING:
    from symbounds.chain.plan import Plan
    from symbounds.chain.script import Script


def _work(plans: Sequence[Plan], done: Sequence[Task], seconds: float) -> None:
    worker.report(None, renew=120)  # loading the provers is not the first step's time
    from symbounds.chain.working import work

    work(plans, done, seconds)


def _finite_means(seconds: float, *task: Sequence[Term]) -> list[Theorem]:
    worker.report(None, renew=120)
    from symbounds.chain.working import finite_means

    worker.report(None, renew=seconds)
    facts, needs, written = task
    return finite_means(facts, needs, written, seconds)


def _find_finite(seconds: float, *task: Sequence[Term]) -> list[Theorem]:
    try:
        return worker.run(_finite_means, seconds, *task, timeout=seconds)
    except worker.Stopped:  # the means are then shown as provisos
        return []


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
    waiting = _in_order(scripts, seconds)
    plans = {script: plan_of(script) for script in waiting}
    used = {script: script.used() for script in waiting}
    families: dict[Script, list[Script]] = {}
    for script in sorted(waiting, key=lambda s: s.origin is not None):
        families.setdefault(script.origin or script, []).append(script)
    # The longest go first, so that no core is left with one of them at the end.
    pending = sorted(
        families.values(), key=lambda family: -sum(len(plans[s][0].lines) for s in family)
    )
    found: dict[int, dict[Task, Finding]] = {id(family): {} for family in pending}
    current: dict[int, Task] = {}
    unlucky: set[Script] = set()  # a worker was lost to something other than the clock
    finished: dict[Script, dict[tuple[str, int], Finding]] = {}
    for script in scripts:
        if script not in plans and progress and script.outcome:
            progress(script.outcome[0])

    def on_report(position: int, item: tuple[Task, Finding | None] | None) -> None:
        if item is not None and item[1] is None:
            current[id(batch[position])] = item[0]
        elif item is not None and item[1] is not None:
            found[id(batch[position])][item[0]] = item[1]

    def on_end(position: int, outcome: object) -> None:
        family = batch[position]
        findings, task = found[id(family)], current.pop(id(family), None)
        if isinstance(outcome, worker.Stopped):
            if not outcome.timed_out:
                unlucky.update(family)
            lost = Finding(verdicts=(unknown(plans[family[0]][0].problem, str(outcome)),))
            if task is not None and task not in findings:  # it costs this one step
                findings[task] = lost
                pending.append(family)
                return
        for place, script in enumerate(family):
            finished[script] = {
                (kind, k): f for (at, kind, k), f in findings.items() if at == place
            }
        for script in list(waiting):
            if script in finished and not any(other in waiting for other in used[script]):
                waiting.remove(script)
                finder = partial(_find_finite, seconds)
                script.outcome = judge(script, *plans[script], finished.pop(script), finder)
                script.allowed, script.basis = seconds, [other.outcome for other in used[script]]
                script.lost_worker = script in unlucky
                if progress and script in scripts:
                    progress(script.outcome[0])

    while pending:
        batch, pending = pending, []
        tasks = [
            ([plans[s][0] for s in family], list(found[id(family)]), seconds) for family in batch
        ]
        worker.run_all(_work, tasks, seconds, jobs, on_end, on_report)
    return [script.outcome[0] for script in scripts if script.outcome]
