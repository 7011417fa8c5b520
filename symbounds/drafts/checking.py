"""Check the steps of one document."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import pairwise, product

from symbounds.drafts.context import theorems
from symbounds.drafts.context.assumed import side_problems
from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.formulas import FactReader
from symbounds.drafts.context.premises import Asking
from symbounds.drafts.findings.misprints import misprints_in
from symbounds.drafts.judging.problems import has_chance
from symbounds.drafts.outcome import DraftReport, DraftStep, Outcome, PassedOver, Reliance
from symbounds.drafts.reading.foreign import leave_out_if_not_real
from symbounds.drafts.reading.step import INLINE, Step
from symbounds.drafts.reading.steps import find_steps
from symbounds.drafts.sources.document import Document
from symbounds.drafts.stored import outcomes_of, prepare
from symbounds.errors import InputError
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.terms import RELATIONS, Term, all_of, implies
from symbounds.kernel.verdict import Status
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.names import settle_entries
from symbounds.syntax.latex.read.source import DraftWarning

Progress = Callable[[int], AbstractContextManager[Callable[[str], None]]]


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
    prepare()
    try:
        found, findings, warnings = find_steps(path, only)
    except RecursionError:
        raise InputError(f"{path}: its macros are nested too deeply to follow") from None
    found = [step for step in found if only(step.sign.file)]
    warnings = [warning for warning in warnings if only(warning.file)]
    gaps = [warning for warning in warnings if warning.may_hide_steps]
    if gaps and all(step.passed_over == INLINE for step in found):
        raise InputError(f"{gaps[0].file}:{gaps[0].line}: {gaps[0].message}")
    steps = [step for step in found if not step.passed_over]
    for step in steps:
        leave_out_if_not_real(step)
    results = _Check(steps, findings, seconds, jobs).run(progress)
    pairs = zip(steps, results, strict=True)
    settled = {step for step, r in pairs if r.status.holds or r.tested or r.is_finding}
    misprints = misprints_in(found, findings, settled)
    if reasons := [step for step in found if _is_checked_in_passing(step)]:
        checked = _Check(reasons, findings, seconds, jobs).run(silently)
        wrong = {step: r for step, r in zip(reasons, checked, strict=True) if r.slip}
        own = dict(zip(steps, results, strict=True))
        own |= {step: replace(r, status=Status.UNKNOWN) for step, r in wrong.items()}
        results = [own[step] for step in found if step in own]
        found = [step for step in found if step not in wrong]
    causes = {step.unread for step in steps}
    results += [unread_step(gap) for gap in gaps if gap.message not in causes]
    passed = [
        PassedOver(s.sign.file, s.sign.line, s.text, s.passed_over)
        for s in found
        if s.passed_over not in ("", INLINE)
    ]
    return DraftReport(tuple(results), tuple(passed), tuple(warnings), (), misprints)


def _is_checked_in_passing(step: Step) -> bool:
    """An inline claim, or an identity quoted as a reason. It is listed only if it is a finding."""
    return step.passed_over == INLINE or (
        step.passed_over == "reason"
        and len(step.readings) == 1
        and step.readings[0].op == "eq"
        and not has_chance(step.readings[0])
        and all(side.args for side in step.readings[0].args)
    )


def unread_step(gap: DraftWarning) -> DraftStep:
    """It stands for the steps that were not seen, so that not all steps seem to hold."""
    reason = f"Not read: {gap.message}."
    return DraftStep(gap.file, gap.line, "...", Status.UNKNOWN, reason, is_read=False)


class _Check:
    def __init__(
        self, steps: list[Step], findings: Findings, seconds: float, jobs: int | None
    ) -> None:
        self.steps, self.reader, self.seconds, self.jobs = (
            steps,
            FactReader(findings),
            seconds,
            jobs,
        )
        self.neighbours = _neighbours(steps)
        self.asked: dict[Step, Asking] = {}
        self.outcomes: dict[Step, Outcome] = {}
        self.roots: dict[Step, set[object]] = {}  # all that each proved step comes down to

    def run(self, progress: Progress) -> list[DraftStep]:
        steps = [step for step in self.steps if not (step.unread or step.cited)]
        sides = {step.scope.declared: step.scope for step in steps}
        side_lists = {key: side_problems(scope) for key, scope in sides.items()}
        checks = list(dict.fromkeys(p for problems in side_lists.values() for p in problems))
        found = outcomes_of(checks, self.seconds, self.jobs, lambda k: None)
        met = dict(zip(checks, found, strict=True))
        self.decide(steps, set(), progress)
        # A step that fails must not be a premise: it could prove anything, or hide another finding.
        doubted = {step for step in steps if self.outcomes[step].slip}
        doubted |= {step for step in steps if self.outcomes[step].is_rounded}
        again = [step for step in steps if self.leans_on(step, doubted)]
        if again:
            self.decide(again, doubted, silently)
        proofs = theorems.proofs(self.steps)
        self.conclude(proofs, doubted)
        for step in steps:
            others = [met[problem] for problem in side_lists[step.scope.declared]]
            self.outcomes[step] = _among(self.outcomes[step], others)
        results = {
            step: self.result(step) if step in self.asked else _unasked(step)
            for step in theorems.in_order_of_proof(self.steps, proofs)
        }
        return [results[step] for step in self.steps]

    def conclude(self, proofs: dict[Step, list[Step]], doubted: set[Step]) -> None:
        """Try each open statement again, from the displays of its proof."""
        asked = {
            step: Asking(late, self.reader, doubted)
            for step, proof in proofs.items()
            if step in self.outcomes and step not in doubted
            if self.outcomes[step].status == Status.UNKNOWN
            if (late := theorems.after_its_proof(step, proof))
        }
        questions = [replace(asking.question(), seeks_proof=True) for asking in asked.values()]
        found = outcomes_of(questions, self.seconds, self.jobs, lambda k: None)
        held = {step for step, outcome in self.outcomes.items() if outcome.status.holds}
        for (step, asking), outcome in zip(asked.items(), found, strict=True):
            used = [asking.facts[source] for source in outcome.sources]
            if outcome.status.holds and not theorems.is_circular(used, proofs[step], held):
                self.asked[step], self.outcomes[step] = asking, outcome

    def decide(self, steps: list[Step], doubted: set[Step], progress: Progress) -> None:
        self.asked |= {step: Asking(step, self.reader, doubted) for step in steps}
        questions = {
            step: replace(self.asked[step].question(), neighbours=self.neighbours[step])
            for step in steps
        }
        places = {questions[step]: step.sign.place for step in reversed(steps)}
        tasks = list(dict.fromkeys(questions.values()))  # a repeated step is checked once
        with progress(len(tasks)) as advance:
            found = outcomes_of(tasks, self.seconds, self.jobs, lambda k: advance(places[tasks[k]]))
        decided = dict(zip(tasks, found, strict=True))
        self.outcomes |= {step: decided[questions[step]] for step in steps}

    def leans_on(self, step: Step, doubted: set[Step]) -> bool:
        outcome, facts = self.outcomes[step], self.asked[step].facts
        if outcome.counterexample or outcome.slip:
            return False
        used = [facts[k] for k in outcome.sources] if outcome.status.holds else facts
        return any(not doubted.isdisjoint(fact.steps) for fact in used)

    def is_sure(self, step: Step) -> bool:
        """Whether all that its proof used is given, or is proved from what is given here."""
        asking, outcome = self.asked[step], self.outcomes[step]
        given = {origin for origin, grade in asking.standing.items() if grade == Grade.GIVEN}
        roots = set()
        for source in outcome.sources:
            fact = asking.facts[source]
            if not fact.steps:
                roots.add(fact.origin)
                if fact.grade:
                    return False
            for earlier in fact.steps:
                needs = self.roots.get(earlier) if isinstance(earlier, Step) else None
                if needs is None or not needs <= given | asking.guards[source]:
                    return False
                if any(p.indices for p in asking.premises if p.source == source) and needs:
                    return False
                roots |= needs & given
        self.roots[step] = roots
        return True

    def result(self, step: Step) -> DraftStep:
        outcome, facts, sign = self.outcomes[step], self.asked[step].facts, step.sign
        used = [facts[source] for source in sorted(outcome.sources)]
        relies_on = [Reliance(fact.place.file, fact.place.line, fact.text) for fact in used]
        relies_on += [
            Reliance(sign.file, sign.line, f"{text} (left unsaid)") for text in outcome.unsaid
        ]
        status, reason = outcome.status, outcome.reason
        if status.holds:
            status = Status.PROVED if self.is_sure(step) else Status.CONDITIONAL
            earlier = (self.outcomes.get(s) for f in used for s in f.steps if isinstance(s, Step))
            carried = [mean for each in earlier if each for mean in each.provided]
            if more := [mean for mean in dict.fromkeys(carried) if mean not in outcome.provided]:
                reason += f" An earlier step takes {', '.join(more)} to be finite."
                outcome = self.outcomes[step] = replace(
                    outcome, provided=(*outcome.provided, *more)
                )
            lines = ", ".join(map(str, dict.fromkeys(fact.place.line for fact in used)))
            reason += f" It uses line{'s' * (',' in lines)} {lines}." if used else ""

        elif (
            step.may_define
            and status != Status.VACUOUS
            and outcome.is_read
            and not (outcome.tested or outcome.slip)
        ):
            reason = "It reads as a definition. If it is one, write := or add '% symbounds skip'."
            outcome, relies_on = Outcome(Status.UNKNOWN, reason, claim=outcome.claim), []
        return DraftStep(
            sign.file,
            sign.line,
            outcome.claim or _shown(step),
            status,
            reason.strip(),
            outcome.repair or outcome.slip or None,
            outcome.is_read,
            outcome.counterexample,
            outcome.provided,
            tuple(dict.fromkeys(relies_on)),
            outcome.tested,
            outcome.repair,
            step.text,
            outcome.wants,
            cause=outcome.cause,
        )


def _neighbours(steps: list[Step]) -> dict[Step, tuple[Term | None, Term | None]]:
    """The links of each step's display that end in its left side, and start from its right."""
    found: dict[Step, tuple[Term | None, Term | None]] = dict.fromkeys(steps, (None, None))
    for first, second in pairwise(steps):
        pairs = product(first.readings, second.readings) if first.display == second.display else ()
        for a, b in pairs:
            if a.op in RELATIONS and b.op in RELATIONS and a.args[1] is b.args[0]:
                found[first], found[second] = (found[first][0], b), (a, None)
                break
    return found


def _shown(step: Step) -> str:
    if step.unread:
        return step.text
    return str(settle_entries([implies(all_of(step.givens), step.readings[0])])[0][0])


def _unasked(step: Step) -> DraftStep:
    status, reason = Status.CITED, f"Taken from {step.cited.removesuffix('.')}."
    if not step.cited:
        status = Status.UNKNOWN
        reason = f"{'Out of scope' if step.is_out_of_scope else 'Not read'}: {step.unread}."
    place = step.sign.file, step.sign.line
    return DraftStep(*place, _shown(step), status, reason, None, not step.unread, latex=step.text)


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
            return replace(outcome, status=Status.UNKNOWN, reason=reason, slip="", repair=None)
        if dict(point.values).keys().isdisjoint(dict(group.counterexample.values)):
            values |= dict(group.counterexample.values)
    return replace(outcome, counterexample=replace(point, values=(*point.values, *values.items())))
