"""Checked results as terminal text: one in full, or many with a table by paper."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console
from rich.text import Text

from symbounds.chain.records import Aside, CheckedChain, CheckedResult, Step
from symbounds.display.explain.abbreviations import Abbreviations
from symbounds.display.terminal import STATUS_WIDTH, status_text, write, write_argument
from symbounds.kernel.terms import conjuncts
from symbounds.kernel.verdict import Status, Verdict

_LEMMAS = "lemma"  # the start of their ids


def write_checked(
    out: Console, result: CheckedResult, heirs: Sequence[str] = (), with_steps: bool = True
) -> None:
    """A result's status, its steps, and what went wrong. ``heirs`` are the results that use it."""
    _write_heading(out, result)
    if with_steps:
        for chain in result.chains:
            _write_chain(out, result, chain, with_prose=False)
    _write_failure(out, result, heirs, result.steps if with_steps else None)
    for aside in result.asides:
        if with_steps or not is_settled(aside):
            _write_aside(out, aside, "Aside: ")
    if result.cites:
        write(out, "; ".join(result.cites), 2, "Cites: ")
    if result.provided:
        write(out, ", ".join(result.provided), 2, "Takes to be finite: ")
    out.print()


def write_what_if(out: Console, result: CheckedResult, original: CheckedResult) -> None:
    """What dropping hypotheses does, against the result as it was."""
    _write_heading(out, result)
    dropped = " and ".join(map(repr, result.dropped))
    write(out, f"With {dropped}, the result is {original.status}.", 2)
    now = {step.label: step for step in result.steps}
    users = steps_using(original, result.dropped)
    if users:
        write(out, f"Steps that used {dropped}, and their status without:", 2)
    elif original.status.holds:
        write(out, f"No step of its proof used {dropped}.", 2)
    for step in users:
        _write_step(out, result, now.get(step.label, step), 4, with_prose=False)
    _write_failure(out, result, (), [now[step.label] for step in users if step.label in now])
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
    statement = result.statement
    _write_heading(out, result)
    write(out, statement.source, 2)
    if statement.note:
        write(out, statement.note, label="  ", style="italic")
    if statement.hypotheses:
        _write_section(out, "Hypotheses")
        width = max(len(name) for name, _ in statement.hypotheses)
        for name, formula in statement.hypotheses:
            write(out, formula, 2, Text(f"{name:{width}}  ", "cyan") if width else "")
    if statement.definitions:
        _write_section(out, "Definitions")
        for abbreviation, meaning in statement.definitions:
            write(out, meaning, 2, f"{abbreviation} := ")
    _write_section(out, "Statement")
    write(out, statement.claim, 2)
    if statement.bound is not None:
        write(out, statement.bound.formula, 2, f"Bound ({statement.bound.kind}): ")
    if result.chains:
        _write_section(out, "Proof" if result.status.holds else "The argument, step by step")
        for chain in result.chains:
            _write_chain(out, result, chain, with_prose=True)
    if not result.status.holds:
        _write_section(out, f"Why it is {result.status}")
        _write_failure(out, result, heirs, result.steps)
    if result.asides:
        _write_section(out, "Asides")
        for aside in result.asides:
            _write_aside(out, aside)
    _write_section(out, "Rests on")
    for other in used:
        words = f"{other.statement.id}: {other.statement.title}{_repair_pointer(other)}"
        write(out, words, 2, status_text(other.status, STATUS_WIDTH + 1))
    for citation in result.cites:
        write(out, citation, 2, status_text(Status.CITED, STATUS_WIDTH + 1))
    if not used and not result.cites:
        write(out, "No other result.", 2)
    if result.provided:
        write(out, ", ".join(result.provided), 2, "Takes to be finite: ")


def write_table(out: Console, results: Sequence[CheckedResult], is_brief: bool = False) -> None:
    """One row a result, grouped by paper, then the totals. If brief, lemmas that hold share one."""
    papers: dict[str, list[CheckedResult]] = {}
    for result in results:
        papers.setdefault(result.statement.id.partition(".")[0], []).append(result)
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
            repair = "" if result.status.holds else result.statement.repair
            short = repair.removeprefix(result.statement.id)
            write(out, f"see {short}" if repair else "", label=row)
        out.print()
    if folded:
        write(
            out, _tally([result.status for result in folded], "shared lemma"), label="Not listed: "
        )
    write(out, _tally([result.status for result in results], "result"))
    write(out, _tally([step.status for result in results for step in result.steps], "step"))


def heirs_of(id: str, uses: Mapping[str, Sequence[str]]) -> list[str]:
    """The results that rest on this one, directly or not."""
    found = {id}
    while new := {heir for heir, used in uses.items() if not found.isdisjoint(used)} - found:
        found |= new
    return [heir for heir in uses if heir in found and heir != id]


def _tally(statuses: Sequence[Status], noun: str) -> str:
    counts = Counter(statuses)
    parts = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    return f"{len(statuses)} {noun}{'' if len(statuses) == 1 else 's'}{parts and ': '}{parts}."


def _repair_pointer(result: CheckedResult) -> str:
    repair = result.statement.repair
    return f" (see {repair})" if repair and not result.status.holds else ""


def _write_heading(out: Console, result: CheckedResult) -> None:
    without = f" without {' and '.join(result.dropped)}" if result.dropped else ""
    name = Text(result.statement.id + without, "bold")
    label = Text.assemble(name, "  ", status_text(result.status), "  ")
    title = result.statement.title + _repair_pointer(result)
    if len(label) + len(title) > out.width:
        write(out, "", label=label)
        write(out, title, 2)
    else:
        write(out, title, label=label)


def _write_section(out: Console, title: str) -> None:
    out.print()
    write(out, title, style="bold")


def _write_chain(
    out: Console, result: CheckedResult, chain: CheckedChain, with_prose: bool
) -> None:
    if chain.title:
        write(out, chain.title, 2, style="italic")
    conditions = [str(part) for formula in chain.assumptions for part in conjuncts(formula)]
    conditions += [f"choosing {parameter} = {value}" for parameter, value in chain.choices]
    scope = ", ".join(conditions)
    if scope and len(chain.steps) > 1:
        write(out, f"In {chain.steps[0].label} to {chain.steps[-1].label}: {scope}", 2)
    for step in chain.steps:
        _write_step(out, result, step, 2, with_prose, scope if len(chain.steps) == 1 else "")


def _write_step(
    out: Console, result: CheckedResult, step: Step, indent: int, with_prose: bool, scope: str = ""
) -> None:
    label = Text.assemble(f"{step.label:4} ", status_text(step.status, len("undefined")), " ")
    write(out, step.claim, indent, label)
    if scope:
        write(out, f"where {scope}", indent, " " * len(label))
    notes = [step.why] if with_prose and step.why else []
    if not step.status.holds:
        short = Abbreviations(result.statement.definitions)
        verdict = step.verdict
        notes.append(short.in_text(step.reason, verdict.problem.claim) if verdict else step.reason)
    elif step.rule:
        notes.append(step.rule if step.rule.startswith("choose ") else f"by {step.rule}")
    for note in notes:
        write(out, note, indent, " " * len(label), style="dim" if step.status.holds else "")


def _write_failure(
    out: Console, result: CheckedResult, heirs: Sequence[str], shown: Sequence[Step] | None
) -> None:
    """``shown`` holds the steps that are on the page already; with None, be brief."""
    if result.status.holds:
        return
    if not result.refutations:
        write(out, result.reason, 2)
    for refutation in result.refutations[: 1 if shown is None else None]:
        write(out, "Counterexample:", 2, style="bold")
        write_argument(out, refutation, 4, Abbreviations(result.statement.definitions))
    broken = result.broken_step
    if broken is not None:
        label = Text("First broken step: ", "bold")
        if any(step is broken for step in shown or ()):
            write(out, f"{broken.label}. {broken.why}", 2, label)
        else:
            write(out, "", 2, label)
            _write_step(out, result, broken, 4, with_prose=True)
        if broken.verdict is not None and not result.refutations:
            _write_witness(out, broken.verdict, 4)
    if heirs:
        write(out, ", ".join(heirs), 2, Text("Inherited by: ", "bold"))
    if result.statement.repair:
        write(out, result.statement.repair, 2, Text("Repair: ", "bold"))


def _write_witness(out: Console, verdict: Verdict, indent: int) -> None:
    if verdict.counterexample is not None:
        write_argument(out, verdict, indent)


def _write_aside(out: Console, aside: Aside, label: str = "") -> None:
    write(out, aside.why, 2, label)
    forms = [("as printed: ", aside.printed), ("corrected: ", aside.verdict)]
    for name, verdict in forms if aside.printed is not None else [("", aside.verdict)]:
        if verdict is not None:
            write(out, f"{name}{verdict.problem.claim}", 4, status_text(verdict.status, 10))
            if verdict.counterexample is None and not verdict.status.holds:
                write(out, verdict.reason, 14)
            _write_witness(out, verdict, 14)
