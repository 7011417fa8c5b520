"""Checked results as terminal text: one in full, or many with a table by paper."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console
from rich.text import Text

from symbounds.catalog.index import TEXTBOOK
from symbounds.chain.records import Aside, CheckedResult, Statement, Step
from symbounds.display import explain
from symbounds.display.outline import (
    AsideOutline,
    ChainOutline,
    Outline,
    StepOutline,
    of_result,
    of_step,
    repair_of,
    tally,
)
from symbounds.display.terminal import STATUS_WIDTH, status_text, write
from symbounds.display.terminal_verdicts import write_evidence
from symbounds.kernel.terms import conjuncts
from symbounds.kernel.verdict import Status

_LEMMAS = "lemma"  # the start of their ids


def write_checked(
    out: Console, result: CheckedResult, heirs: Sequence[str] = (), with_steps: bool = True
) -> None:
    """A result's status, its steps, and what went wrong. ``heirs`` are the results that use it."""
    outline = of_result(result)
    _write_heading(out, outline)
    if with_steps:
        for chain in outline.chains:
            _write_chain(out, chain, with_prose=False)
    _write_failure(out, outline, heirs, outline.steps if with_steps else None)
    for aside, checked in zip(outline.asides, result.asides, strict=True):
        if with_steps or not is_settled(checked):
            _write_aside(out, aside, "Aside: ")
    if outline.cites:
        write(out, "; ".join(outline.cites), 2, "Cites: ")
    _write_provisos(out, outline)
    out.print()


def write_what_if(out: Console, result: CheckedResult, original: CheckedResult) -> None:
    """What dropping hypotheses does, against the result as it was."""
    outline = of_result(result)
    _write_heading(out, outline)
    dropped = " and ".join(map(repr, result.dropped))
    write(out, f"With {dropped}, the result is {original.status}.", 2)
    now = {step.label: step for step in outline.steps}
    users = [now.get(s.label) or of_step(s) for s in steps_using(original, result.dropped)]
    if users:
        write(out, f"Steps that used {dropped}, and their status without:", 2)
    elif original.status.holds:
        write(out, f"No step of its proof used {dropped}.", 2)
    for step in users:
        _write_step(out, step, 4, with_prose=False)
    _write_failure(out, outline, (), users)
    out.print()


def is_settled(aside: Aside) -> bool:
    """Whether it holds, and its printed form, if it has one, is shown not to."""
    is_misprint = aside.printed is None or aside.printed.counterexample is not None
    return aside.verdict.status.holds and is_misprint


def steps_using(result: CheckedResult, hypotheses: Iterable[str]) -> list[Step]:
    names = set(hypotheses)
    return [step for step in result.steps if not names.isdisjoint(step.hypotheses)]


def write_in_full(
    out: Console,
    result: CheckedResult,
    used: Sequence[CheckedResult] = (),
    heirs: Sequence[str] = (),
) -> None:
    """The statement, the proof with its prose, and what it rests on."""
    outline = of_result(result)
    statement = outline.statement
    _write_heading(out, outline)
    write(out, statement.source, 2)
    if statement.note:
        write(out, statement.note, label="  ", style="italic")
    if outline.hypotheses:
        _write_section(out, "Hypotheses")
        width = max(len(name) for name, _ in outline.hypotheses)
        for name, formulas in outline.hypotheses:
            for formula in formulas:
                said = explain.for_each_in_words([formula])
                label = Text(f"{name:{width}}  ", "cyan") if width else ""
                write(out, explain.text(said) if said[1:] else formula, 2, label)
    if equations := [*outline.definitions, *outline.proof_definitions]:
        _write_section(out, "Definitions")
        for abbreviation, meaning in (equation.args for equation in equations):
            write(out, meaning, 2, f"{abbreviation} := ")
    _write_section(out, "Statement")
    write(out, outline.claim, 2)
    if statement.bound is not None:
        write(out, statement.bound.formula, 2, f"Bound ({statement.bound.kind}): ")
        for letter, part in statement.bound.standing_for:
            if str(letter) != str(part):
                write(out, part, 4, f"{letter} stands for ")
    if outline.chains:
        _write_section(out, "Proof" if outline.status.holds else "The argument, step by step")
        for chain in outline.chains:
            _write_chain(out, chain, with_prose=True)
    if not outline.status.holds:
        _write_section(out, f"Why it is {outline.status}")
        _write_failure(out, outline, heirs, outline.steps)
    if outline.asides:
        _write_section(out, "Asides")
        for aside in outline.asides:
            _write_aside(out, aside)
    _write_section(out, "Rests on")
    for other in used:
        words = f"{other.statement.id}: {other.statement.title}{_pointer(repair_of(other))}"
        write(out, words, 2, status_text(other.status, STATUS_WIDTH + 1))
    for citation in outline.cites:
        write(out, citation, 2, status_text(Status.CITED, STATUS_WIDTH + 1))
    if not used and not outline.cites:
        write(out, "No other result.", 2)
    _write_provisos(out, outline)


def write_list(out: Console, entries: Sequence[tuple[Statement, Status]]) -> None:
    width = max(len(statement.id) for statement, _ in entries) + 2
    for statement, status in entries:
        row = Text.assemble(f"{statement.id:{width}}", status_text(status, STATUS_WIDTH), " ")
        write(out, statement.title, label=row)


def write_table(out: Console, results: Sequence[CheckedResult], is_brief: bool = False) -> None:
    """One row a result, grouped by paper, then the totals. If brief, lemmas that hold share one."""
    papers: dict[str, list[CheckedResult]] = {}
    for result in results:
        id = result.statement.id
        papers.setdefault("textbook" if id in TEXTBOOK else id.partition(".")[0], []).append(result)
    width = max(len(result.statement.id) for result in results) + 2
    lemmas = papers.pop(_LEMMAS, [])
    folded = [result for result in lemmas if is_brief and papers and result.status.holds]
    if len(folded) < len(lemmas):
        papers[_LEMMAS] = [result for result in lemmas if not (folded and result.status.holds)]
    for paper, group in papers.items():
        columns = f"{paper:{width + 2}}{'status':{STATUS_WIDTH}} steps cited"
        out.print(Text(columns, "bold"), soft_wrap=True)
        for result in group:
            cited = sum(step.status == Status.CITED for step in result.steps)
            row = Text.assemble(
                f"  {result.statement.id:{width}}",
                status_text(result.status, STATUS_WIDTH),
                f" {len(result.steps):5} {cited:5}  ",
            )
            repair = repair_of(result)
            short = repair.removeprefix(result.statement.id)
            write(out, f"see {short}" if repair else "", label=row)
        out.print()
    if folded:
        write(
            out, _totals([result.status for result in folded], "shared lemma"), label="Not listed: "
        )
    write(out, _totals([result.status for result in results], "result"))
    write(out, _totals([step.status for result in results for step in result.steps], "step"))


def heirs_of(id: str, uses: Mapping[str, Sequence[str]]) -> list[str]:
    """The results that rest on this one, directly or not."""
    found = {id}
    while new := {heir for heir, used in uses.items() if not found.isdisjoint(used)} - found:
        found |= new
    return [heir for heir in uses if heir in found and heir != id]


def _totals(statuses: Sequence[Status], noun: str) -> str:
    parts = tally(statuses)
    return f"{len(statuses)} {noun}{'' if len(statuses) == 1 else 's'}{parts and ': '}{parts}."


def _pointer(repair: str) -> str:
    return repair and f" (see {repair})"


def _write_provisos(out: Console, result: Outline) -> None:
    if result.provisos:
        write(out, ", ".join(map(str, result.provisos)), 2, "Takes to be finite: ")


def _write_heading(out: Console, result: Outline) -> None:
    without = f" without {' and '.join(result.dropped)}" if result.dropped else ""
    name = Text(result.statement.id + without, "bold")
    label = Text.assemble(name, "  ", status_text(result.status), "  ")
    title = result.statement.title + _pointer(result.repair)
    if len(label) + len(title) > out.width:
        write(out, "", label=label)
        write(out, title, 2)
    else:
        write(out, title, label=label)


def _write_section(out: Console, title: str) -> None:
    out.print()
    write(out, title, style="bold")


def _write_chain(out: Console, chain: ChainOutline, with_prose: bool) -> None:
    if chain.title:
        write(out, chain.title, 2, style="italic")
    conditions = [str(part) for formula in chain.scope for part in conjuncts(formula)]
    conditions += [f"choosing {choice.args[0]} = {choice.args[1]}" for choice in chain.choices]
    scope, is_shared = ", ".join(conditions), len(chain.steps) > 1 and not chain.is_list
    if scope and is_shared:
        write(out, f"In {chain.steps[0].label} to {chain.steps[-1].label}: {scope}", 2)
    for step in chain.steps:
        _write_step(out, step, 2, with_prose, "" if is_shared else scope)


def _write_step(
    out: Console, step: StepOutline, indent: int, with_prose: bool, scope: str = ""
) -> None:
    label = Text.assemble(f"{step.label:4} ", status_text(step.status, len("undefined")), " ")
    write(out, step.claim, indent, label)
    if scope:
        write(out, f"where {scope}", indent, " " * len(label))
    notes = [step.why] if with_prose and step.why else []
    if not step.status.holds:
        notes.append(step.reason)
    elif step.rule:
        notes.append(step.rule if step.rule.startswith("choose ") else f"by {step.rule}")
    for note in notes:
        write(out, note, indent, " " * len(label), style="dim" if step.status.holds else "")


def _write_failure(
    out: Console, result: Outline, heirs: Sequence[str], shown: Sequence[StepOutline] | None
) -> None:
    """``shown`` holds the steps that are on the page already; with None, be brief."""
    if result.status.holds:
        return
    if not result.counterexamples:
        write(out, result.reason, 2)
    for counterexample in result.counterexamples[: 1 if shown is None else None]:
        write(out, "Counterexample:", 2, style="bold")
        write_evidence(out, counterexample, 4)
    if broken := next((step for step in result.steps if not step.status.holds), None):
        label = Text("First broken step: ", "bold")
        if any(step is broken for step in shown or ()):
            write(out, f"{broken.label}. " + broken.why, 2, label)
        else:
            write(out, "", 2, label)
            _write_step(out, broken, 4, with_prose=True)
        if broken.evidence and broken.evidence.is_counterexample and not result.counterexamples:
            write_evidence(out, broken.evidence, 4)
    if heirs:
        write(out, ", ".join(heirs), 2, Text("Inherited by: ", "bold"))
    if result.repair:
        write(out, result.repair, 2, Text("Repair: ", "bold"))


def _write_aside(out: Console, aside: AsideOutline, label: str = "") -> None:
    write(out, aside.why, 2, label)
    for caption, form in aside.forms:
        name = caption and f"{caption.lower()}: "
        write(out, f"{name}{form.claim}", 4, status_text(form.status, 10))
        if form.evidence and form.evidence.is_counterexample:
            write_evidence(out, form.evidence, 14)
        elif not form.status.holds:
            write(out, form.reason, 14)
