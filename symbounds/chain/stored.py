"""The findings of a plan that was checked before, or of one that it was edited from.

A plan has one entry, since its proofs share many steps. Each of its tasks also has a small one that
points into that, under a key which the other lines are no part of.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbounds.budget import Budget
from symbounds.chain.findings import Finding, Lasting, Optimum, Task
from symbounds.chain.plan import Line, Plan, SideCheck, UseResult
from symbounds.kernel.certified.certificate import follow_from
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.logic import valid
from symbounds.kernel.problem import Problem
from symbounds.kernel.provisos import written_means
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status
from symbounds.search import worker
from symbounds.search.store.atoms import atoms_in
from symbounds.search.store.database import Entry, fetch
from symbounds.search.store.recalling import entry_of, is_as_thorough, lemmas_named
from symbounds.search.store.transcript import guessed
from symbounds.search.store.writing import key_of

Findings = dict[tuple[str, int], Finding]
TaskKeys = Mapping[tuple[str, int], bytes]
RECORDS = (Finding, Optimum)


class Excerpt(NamedTuple):
    """The entry of another plan, and where it has a finding for some tasks of this one."""

    data: bytes
    is_as_thorough: bool
    positions: dict[tuple[str, int], int]


def plan_key(plan: Plan) -> bytes | None:
    """Its id and its prose do not count."""
    is_shown = [line.written is not None for line in plan.lines]
    return key_of("plan", replace(plan, id=""), is_shown)


def task_keys(plan: Plan) -> TaskKeys:
    stated, claim = plan.problem.assumptions, plan.problem.claim
    if (setting := key_of(stated, plan.models, plan.is_bare_chain)) is None:
        return {}
    parts: dict[tuple[str, int], object] = {
        ("hypotheses", 0): (plan.supposed, plan.examples),
        ("statement", 0): claim,
    }
    for k, line in enumerate(plan.lines):
        parts["line", k] = line, line.written is None, bool(plan.models) and line.claim is claim
    parts |= {("side", k): check for k, check in enumerate(plan.side_checks)}
    keys = {task: key_of(task[0], setting.hex(), part) for task, part in parts.items()}
    return {task: key for task, key in keys.items() if key}


def plan_entries(
    key: bytes, tasks: TaskKeys, findings: Findings, seconds: float
) -> dict[bytes, Entry]:
    kept = {task: f for task, f in findings.items() if f.lasting != Lasting.NOT}
    is_final = all(finding.lasting == Lasting.FOR_GOOD for finding in kept.values())
    if (entry := entry_of(kept.items(), None if is_final else seconds)) is None:
        return {}
    pointers = {tasks[t]: entry_of([key.hex(), k]) for k, t in enumerate(kept) if t in tasks}
    return {key: entry, **{name: pointer for name, pointer in pointers.items() if pointer}}


def excerpts(tasks: TaskKeys, seconds: float) -> list[Excerpt]:
    pointers, positions = fetch(tasks.values()), dict[bytes, dict[tuple[str, int], int]]()
    for task, key in tasks.items():
        match atoms_in(pointers[key].data) if key in pointers else ():
            case str(home), int(position):
                with suppress(ValueError):
                    positions.setdefault(bytes.fromhex(home), {})[task] = position
    return [
        Excerpt(entry.data, is_as_thorough(entry, seconds), positions[home])
        for home, entry in fetch(positions).items()
    ]


def offered(budget: Budget, plan: Plan, sources: Sequence[Excerpt]) -> Findings:
    """In a worker: as ``recalled``. The search takes those whose context is still the same."""
    from symbounds.search.store.reading import read

    found: Findings = {}
    for source in sources:
        items = read(source.data, budget, RECORDS, list(source.positions.values()))
        for task, item in zip(source.positions, items, strict=True):
            match item:
                case _, Finding() as finding:
                    if source.is_as_thorough or finding.lasting == Lasting.FOR_GOOD:
                        found[task] = finding
    return _fitting(plan, found)


def recalled(budget: Budget, *entries: tuple[Plan, bytes, bool]) -> list[Findings]:
    """In a worker: those findings of each entry that replay, and that answer their task."""
    return [_recalled(budget, *entry) for entry in entries]


def _recalled(budget: Budget, plan: Plan, data: bytes, is_as_thorough: bool) -> Findings:
    from symbounds.search.store.reading import read

    found: Findings = {}
    for item in read(data, budget, RECORDS):
        match item:
            case (str(kind), int(k)), Finding() as finding:
                if is_as_thorough or finding.lasting == Lasting.FOR_GOOD:
                    found[kind, k] = finding
    found = _fitting(plan, found)
    # Whether the statement is attacked depends on how its lines end.
    if any(("line", k) not in found for k in range(len(plan.lines))):
        found.pop(("statement", 0), None)
    return found


def transcribed_findings(plan: Plan, seconds: float) -> Findings:
    """For a plan that is made in a worker. It has no store, but its task may have a transcript."""
    found = dict(_searched(plan, seconds))
    lost = {task: f for task, f in found.items() if _is_only_unknown(f)}
    return lost | _fitting(plan, found)


@guessed
def _searched(plan: Plan, seconds: float) -> tuple[tuple[tuple[str, int], Finding], ...]:
    from symbounds.chain.working import work

    reports: list[tuple[Task, Finding | None] | None] = []
    with suppress(worker.Stopped):
        worker.run(work, [plan], {}, {}, seconds, timeout=seconds, on_report=reports.append)
    return tuple((task[1:], finding) for task, finding in filter(None, reports) if finding)


def _is_only_unknown(finding: Finding) -> bool:
    """As a search that was stopped leaves it."""
    statuses = [verdict.status for verdict in finding.verdicts]
    return statuses == [Status.UNKNOWN] and replace(finding, verdicts=(), context=()) == Finding()


def _fitting(plan: Plan, found: Findings) -> Findings:
    uses = {h for line in plan.lines for h in line.hints if isinstance(h, UseResult)}
    proofs = [t for f in found.values() for t in (*(f.theorems or ()), *f.finiteness)]
    if not lemmas_named(proofs) <= {(use.problem, use.id) for use in uses}:
        return {}

    fitting = {("hypotheses", 0): _is_on_hypotheses(plan, found.get(("hypotheses", 0)))}
    known = {*plan.problem.facts, *(valid(use.problem) for use in uses)}
    known.update(written_means([*plan.problem.assumptions, *plan.formulas]))
    for k, line in enumerate(plan.lines):
        fitting["line", k] = _is_on_line(plan, line, known, found.get(("line", k)))
        known.add(line.formula)
    statement = found.get(("statement", 0))
    fitting["statement", 0] = statement is not None and all(
        verdict.problem == plan.problem for verdict in statement.verdicts
    )
    for k, check in enumerate(plan.side_checks):
        fitting["side", k] = _is_on_side(check, found.get(("side", k), Finding()))
    return {task: found[task] for task, fits in fitting.items() if fits}


def _is_on_hypotheses(plan: Plan, finding: Finding | None) -> bool:
    """No doubt is raised only where the kernel has an example."""
    stated = (*plan.problem.assumptions, *plan.supposed)
    if finding is None or not finding.verdicts:
        example = finding.example if finding else None
        return example is not None and follow_from(stated, example.assumptions)
    doubt = finding.verdicts[0]
    is_doubt = doubt.status in (Status.VACUOUS, Status.UNKNOWN)
    return is_doubt and doubt.problem.assumptions == stated


def _is_on_side(check: SideCheck, finding: Finding) -> bool:
    if check.variable is None:
        return [v.problem for v in finding.verdicts] == [check.problem] and not finding.words
    if finding.optimum is None:
        return [v.status for v in finding.verdicts] == [Status.UNKNOWN] and not finding.words
    from symbounds.kernel.certified.domains import defined_parts
    from symbounds.kernel.certified.minima import Minimisation, by_proof

    (facts, place, least, verdicts), objective = finding.optimum, check.problem.claim
    stated = check.problem.assumptions
    meant = [*stated, *defined_parts(objective)]
    if not (follow_from(stated, facts) and follow_from(facts, meant)):
        return False
    try:
        by_proof(Minimisation(objective, (check.variable,), facts), (place,), least, verdicts)
    except Refusal:
        return False
    is_proved = all(verdict.status == Status.PROVED for verdict in verdicts)
    return is_proved and finding == finding.optimum.finding(check.variable)


def _is_on_line(plan: Plan, line: Line, known: set[Term], finding: Finding | None) -> bool:
    whole = Problem(line.formula, plan.problem.assumptions)
    if finding is None or finding.theorems is None:
        if finding is None or len(finding.verdicts) != 1:
            return False
        [verdict] = finding.verdicts
        is_about_it = verdict.problem in (whole, line.opened(whole.assumptions))
        return is_about_it and not verdict.status.holds
    goals = whole.goals[: -1 if line.source else None]
    return len(goals) == len(finding.theorems) and all(
        theorem.goal.claim is goal.claim
        and not theorem.goal.local
        and set(theorem.goal.facts).difference(known).issubset(goal.facts)
        for theorem, goal in zip(finding.theorems, goals, strict=True)
    )
