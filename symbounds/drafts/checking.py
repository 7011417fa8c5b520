"""Check the steps of one document."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from symbounds.drafts.displays import Step
from symbounds.drafts.outcome import DraftReport, DraftStep, Outcome, PassedOver
from symbounds.drafts.problems import Case, make_case, side_problems
from symbounds.drafts.sources.document import Document
from symbounds.drafts.steps import find_steps
from symbounds.errors import InputError
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status
from symbounds.search import worker
from symbounds.search.worker.process import debugging, describe_error
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.source import DraftWarning

Progress = Callable[[int], AbstractContextManager[Callable[[str], None]]]
Task = tuple[tuple[Case, ...], str]


@contextmanager
def silently(total: int) -> Iterator[Callable[[str], None]]:
    yield lambda label: None


def check_document(
    path: Document,
    seconds: float,
    jobs: int | None,
    progress: Progress = silently,
    only: Callable[[str], bool] = lambda file: True,
) -> DraftReport:
    """All of the document gives context; the steps of the files that pass ``only`` are checked."""
    try:
        found, findings, warnings = find_steps(path)
    except RecursionError:
        raise InputError(f"{path}: its macros are nested too deeply to follow") from None
    found = [step for step in found if only(step.sign.file)]
    warnings = [warning for warning in warnings if only(warning.file)]
    gaps = [warning for warning in warnings if warning.may_hide_steps]
    if gaps and not found:
        raise InputError(f"{gaps[0].file}:{gaps[0].line}: {gaps[0].message}")
    steps = [step for step in found if not step.passed_over]
    plans = [_plan(step, findings) for step in steps]
    asked = [
        (step, plan) for step, plan in zip(steps, plans, strict=True) if isinstance(plan, tuple)
    ]
    places = {task: step.sign.place for step, task in reversed(asked)}
    tasks = list(dict.fromkeys(task for _, task in asked))  # a repeated step is checked once
    sides = {step.scope.declared: step.scope for step, _ in asked}
    side_lists = {key: side_problems(scope) for key, scope in sides.items()}
    checks = list(dict.fromkeys(p for problems in side_lists.values() for p in problems))
    with progress(len(tasks)) as advance:
        met = dict(zip(checks, _run(checks, seconds, jobs, lambda k: None), strict=True))
        decided = dict(
            zip(tasks, _run(tasks, seconds, jobs, lambda k: advance(places[tasks[k]])), strict=True)
        )
    results = []
    for step, plan in zip(steps, plans, strict=True):
        if isinstance(plan, DraftStep):
            results.append(plan)
            continue
        others = [met[problem] for problem in side_lists[step.scope.declared]]
        results.append(_result(step, plan[0], _among(decided[plan], others)))
    causes = {step.unread for step in steps}
    results += [unread_step(gap) for gap in gaps if gap.message not in causes]
    passed = [
        PassedOver(s.sign.file, s.sign.line, s.text, s.passed_over) for s in found if s.passed_over
    ]
    return DraftReport(tuple(results), tuple(passed), tuple(warnings))


def unread_step(gap: DraftWarning) -> DraftStep:
    """It stands for the steps that were not seen, so that not all steps seem to hold."""
    reason = f"Not read: {gap.message}."
    return DraftStep(gap.file, gap.line, "...", Status.UNKNOWN, reason, is_read=False)


def _plan(step: Step, findings: Findings) -> Task | DraftStep:
    """What to ask of a worker, or the answer where there is nothing to ask."""
    file, line = step.sign.file, step.sign.line
    cause = step.unread
    cases: tuple[Case, ...] = ()
    if not cause:
        try:
            cases = tuple(make_case(step, reading, findings) for reading in step.readings)
        except InputError as error:
            cause = str(error)
    claim = str(cases[0].shown) if cases else step.text
    if step.cited:
        reason = f"Taken from {step.cited.removesuffix('.')}."
        return DraftStep(file, line, claim, Status.CITED, reason, None, not cause, latex=step.text)
    if cause:
        reason = f"{'Out of scope' if step.is_out_of_scope else 'Not read'}: {cause}."
        return DraftStep(file, line, claim, Status.UNKNOWN, reason, is_read=False, latex=step.text)
    return cases, step.doubts[0] if step.doubts else ""


class _InWorker:
    """Unpickles as itself, with the searches imported before the task's clock starts."""

    def __reduce__(self) -> tuple[object, ...]:
        return _InWorker, (), "loaded"

    def __setstate__(self, state: str) -> None:
        import symbounds.drafts.judge  # noqa: F401

    def __call__(self, task: Task | Problem, seconds: float) -> Outcome:
        from symbounds.drafts.judge import can_be_met, judge

        try:
            return can_be_met(task, seconds) if isinstance(task, Problem) else judge(*task, seconds)
        except Exception as error:  # one step must not cost the others their answers
            if debugging():
                raise
            return Outcome(Status.UNKNOWN, f"The check stopped: {describe_error(error)}.")


def _run(
    tasks: Sequence[Task | Problem], seconds: float, jobs: int | None, done: Callable[[int], None]
) -> list[Outcome]:
    early: dict[int, Outcome] = {}
    outcomes = worker.run_all(
        _InWorker(),
        [(task, seconds) for task in tasks],
        seconds,
        jobs,
        progress=lambda position, _: done(position),
        on_report=early.__setitem__,
    )
    return [
        early.get(k, Outcome(Status.UNKNOWN, o.reason)) if isinstance(o, worker.Stopped) else o
        for k, o in enumerate(outcomes)
    ]


def _among(outcome: Outcome, groups: list[Outcome]) -> Outcome:
    """A step is decided under the assumptions that bear on it; the rest must be possible too."""
    if any(group.status == Status.VACUOUS for group in groups):
        return Outcome(Status.VACUOUS, "The assumptions contradict each other.")
    if outcome.status not in (Status.REFUTED, Status.UNDEFINED):
        return outcome
    point = outcome.counterexample
    if not isinstance(point, Point):
        return outcome
    values: dict[Term, Term] = {}
    for group in groups:
        if not isinstance(group.counterexample, Point):
            reason = f"{outcome.reason} But no point was found that meets all other assumptions."
            return replace(outcome, status=Status.UNKNOWN, reason=reason)
        if dict(point.values).keys().isdisjoint(dict(group.counterexample.values)):
            values |= dict(group.counterexample.values)
    return replace(outcome, counterexample=replace(point, values=(*point.values, *values.items())))


def _result(step: Step, cases: tuple[Case, ...], outcome: Outcome) -> DraftStep:
    if step.may_define and outcome.status not in (Status.PROVED, Status.VACUOUS):
        reason = "It reads as a definition. If it is one, write := or add '% symbounds skip'."
        outcome = Outcome(Status.UNKNOWN, reason)
    claim = "; or ".join(str(case.shown) for case in cases)
    return DraftStep(
        step.sign.file, step.sign.line, claim, outcome.status, outcome.reason,
        outcome.slip or None, True, outcome.counterexample, outcome.provided,
        latex=step.text, repair=outcome.slip or None,
    )  # fmt: skip
