"""What is said about verdicts, steps and results, the same in LaTeX and in HTML."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from symbounds.chain.records import CheckedChain, CheckedResult, Statement, Step
from symbounds.display.explain.abbreviations import Abbreviations
from symbounds.errors import InputError
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import RELATIONS, Term, conjuncts, node
from symbounds.kernel.verdict import Status, Verdict
from symbounds.syntax import witnesses
from symbounds.syntax.inputs import quantify_indices
from symbounds.syntax.inputs.counts import declared_integers, implied_integers
from symbounds.syntax.text.writer import is_chained
from symbounds.syntax.witnesses import Exhibit

Checked = Verdict | CheckedChain | CheckedResult
WARNINGS = {
    Status.REFUTED: "false",
    Status.UNDEFINED: "undefined",
    Status.VACUOUS: "vacuous",
    Status.UNKNOWN: "not proved",
}


@dataclass(frozen=True)
class Row:
    """A line of a display. With a relation and no left side, it goes on from the line before."""

    left: Term | None
    relation: str
    right: Term

    @property
    def continues(self) -> bool:
        return bool(self.relation) and self.left is None

    @classmethod
    def of(cls, claim: Term, before: Term | None = None) -> "Row":
        if claim.op not in RELATIONS:
            return cls(None, "", claim)
        left, right = claim.args
        continues = before is not None and before.op in RELATIONS and before.args[1] is left
        return cls(None if continues else left, claim.op, right)


def rows(steps: Sequence[Step]) -> list[Row]:
    claims = [step.claim for step in steps]
    return [Row.of(claim, before) for claim, before in zip(claims, [None, *claims], strict=False)]


def terms_of(thing: Checked) -> Iterator[Term]:
    """The formulas that share one notation."""
    yield from thing.provisos
    if isinstance(thing, Verdict):
        yield from (thing.problem.claim, *thing.problem.assumptions)
    elif isinstance(thing, CheckedChain):
        yield from (thing.conclusion, *thing.assumptions, *(step.claim for step in thing.steps))
        yield from thing.definitions
        yield from (term for choice in thing.choices for term in choice)
    else:
        statement = thing.statement
        yield from (statement.claim, *(formula for _, formula in statement.hypotheses))
        yield from (term for definition in statement.definitions for term in definition)
        yield from (term for chain in thing.chains for term in terms_of(chain))


def full_stop(text: str) -> str:
    text = text.strip()
    return text if not text or text[-1] in ".!?" else text + "."


def in_words(parts: Iterable[str]) -> str:
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def justification(step: Step) -> str:
    """The author's line, and the results that the step applies."""
    said = [step.why.strip()] if step.why.strip() else []
    if step.status == Status.CITED:
        said.append("cited: " + ", ".join(step.cites or [step.rule]))
    elif step.uses:
        said.append("by " + in_words(step.uses))
    if len(said) == 2:
        return f"{said[0].rstrip('.')} ({said[1]})"
    return "".join(said)


def hypotheses(result: CheckedResult) -> list[tuple[str, list[Term]]]:
    """The hypotheses in force, by name."""
    groups: dict[str, list[Term]] = {}
    statement = result.statement
    stated = [formula for _, formula in statement.hypotheses]
    shown = _for_each(stated, [statement.claim, *definitions(statement)[0]], result.steps)
    for (name, _), formula in zip(statement.hypotheses, shown, strict=True):
        if name not in result.dropped:
            groups.setdefault(name, []).extend(_separate(formula))
    if whole := _integers(result.steps, stated):
        groups.setdefault("", []).extend(whole)
    # A name is left out where the hypothesis itself says it.
    return [("" if fs[0].value == name else name, fs) for name, fs in groups.items()]


def _for_each(stated: Sequence[Term], claims: Sequence[Term], steps: Sequence[Step]) -> list[Term]:
    """The hypotheses, with "for each i" where the check took i for a free index."""
    checked = (a for step in steps if step.verdict for a in step.verdict.problem.assumptions)
    running = {
        part.args[1]
        for a in checked
        for part in a.walk()
        if part.op == "forall" and not part.args[2:]
    }
    try:
        quantified = quantify_indices(stated, Term("tuple", claims))
    except InputError:
        return list(stated)
    return [
        new if old.free - new.free <= running else old
        for old, new in zip(stated, quantified, strict=True)
    ]


def _separate(formula: Term) -> list[Term]:
    """A conjunction as its parts, also under "for all"."""
    if formula.op == "forall":
        return [formula.with_args([part, *formula.args[1:]]) for part in _separate(formula.args[0])]
    if formula.op == "and" and formula.args and not is_chained(formula):
        return [part for operand in formula.args for part in _separate(operand)]
    return [formula]


def definitions(statement: Statement) -> tuple[list[Term], list[Term]]:
    """The abbreviations that the statement needs, and those that only its proof does."""

    def head(term: Term) -> str:
        return head(term.args[0]) if term.args else str(term.value)

    needed = statement.claim.names.union(*(formula.names for _, formula in statement.hypotheses))
    for _ in statement.definitions:
        needed = needed.union(*(b.names for a, b in statement.definitions if head(a) in needed))
    early: list[Term] = []
    late: list[Term] = []
    for name, meaning in statement.definitions:
        (early if head(name) in needed else late).append(node("eq", name, meaning))
    return early, late


def scope(chain: CheckedChain) -> Sentence:
    """The assumptions of some lines of a proof, to follow the word "for"."""
    parts = [part for assumption in chain.assumptions for part in (" and ", assumption)]
    return (*parts[1:], ":") if parts else ()


def assumptions(chain: CheckedChain) -> list[Term]:
    """Those of a chain that stands alone."""
    stated = list(chain.assumptions)
    if not chain.part_of:  # in a proof, 1 <= i <= n fixes one index
        stated = _for_each(stated, [chain.conclusion, *chain.definitions], chain.steps)
    return [*stated, *_integers(chain.steps, chain.assumptions)]


def context(chain: CheckedChain) -> str:
    """Taken out of its result, a chain must not seem to hold with no hypothesis."""
    return chain.part_of and (
        f"From the proof of {chain.part_of}, under its hypotheses and with its abbreviations."
    )


def _integers(steps: Sequence[Step], stated: Sequence[Term]) -> list[Term]:
    """That names are integers is declared apart from the hypotheses, but a reader needs it too."""

    def declares(formula: Term) -> bool:
        if formula.op in ("forall", "implies"):
            return declares(formula.args[formula.op == "implies"])
        is_integer = formula.op == "fact" and formula.value == "integer"
        return is_integer and formula.args[0].op in ("var", "random", "index")

    said = {str(part) for formula in stated for part in conjuncts(formula)}
    problems = [step.verdict.problem for step in steps if step.verdict]
    assumed = dict.fromkeys(a for problem in problems for a in problem.assumptions)
    whole = declared_integers(assumed)
    implied = {a for problem in problems for a in implied_integers(problem.claim, whole)}
    return [a for a in assumed if (declares(a) or a in implied) and str(a) not in said]


def conclusion_status(chain: CheckedChain) -> Status:
    """A step that fails leaves the relation between the two ends open: it does not refute it."""
    if chain.conclusion_fails:
        return Status.REFUTED
    return Status.UNKNOWN if chain.status in (Status.REFUTED, Status.UNDEFINED) else chain.status


def passages(chains: Sequence[CheckedChain]) -> list[CheckedChain]:
    """With each run of single lines under the same assumptions made into one list of steps."""
    joined: list[CheckedChain] = []
    is_open = False
    for chain in chains:
        alone = len(chain.steps) == 1 and chain.steps[0].status == chain.status
        alone = alone and not chain.choices
        if is_open and alone and not chain.title and chain.assumptions == joined[-1].assumptions:
            last = joined.pop()
            status = chain.status if last.status.holds else last.status
            chain = replace(last, steps=last.steps + chain.steps, status=status)
        joined.append(chain)
        is_open = alone
    return joined


def choices(chain: CheckedChain) -> list[Term]:
    return [node("eq", parameter, value) for parameter, value in chain.choices]


def headline(result: CheckedResult) -> str:
    """The status, as it stands beside the title of a result that does not hold."""
    if result.status == Status.REFUTED:
        return "false without " + in_words(result.dropped) if result.dropped else "false as stated"
    return WARNINGS.get(result.status, "")


def standing(result: CheckedResult) -> list[str]:
    """What a reader must know before relying on the result. The repair is left to the caller."""
    said = []
    if result.dropped:
        said.append(f"Checked without the hypothesis {in_words(result.dropped)}.")
    if not result.status.holds:
        reason, short = result.reason, Abbreviations(result.statement.definitions)
        for refutation in result.refutations[:1]:
            reason = short.in_text(reason, refutation.problem.claim)
        said.append(full_stop(reason))
        broken = result.broken_step
        if broken and f"step {broken.label}" not in result.reason.lower():
            said.append(f"The first step that does not hold is {broken.label}.")
    if result.cites:
        lead = "Cited" if result.status == Status.CITED else "It uses what is cited"
        said.append(f"{lead}, and not proved here: {'; '.join(result.cites)}.")
    return said


def proviso(thing: Checked) -> Sentence:
    """The means that a proof takes to be finite, although nothing says that they are."""
    means = [part for mean in thing.provisos for part in (", ", mean)][1:]
    verb = "is" if len(means) == 1 else "are"
    return ("This holds provided that ", *means, f" {verb} finite.") if means else ()


def needs_repair(result: CheckedResult) -> bool:
    return bool(result.statement.repair) and not result.status.holds


def exhibit(verdict: Verdict | None, short: Abbreviations | None = None) -> Exhibit | None:
    if verdict is None or verdict.counterexample is None:
        return None
    found = witnesses.exhibit(verdict.counterexample)
    if isinstance(verdict.counterexample, Point) or short is None:
        return found
    sentences = [
        tuple(short.restore(part) if isinstance(part, Term) else part for part in sentence)
        for sentence in found.sentences
    ]
    return found._replace(sentences=sentences)


def cause(reason: str, verdict: Verdict | None) -> str:
    """The reason, unless it only describes the counterexample that is shown with it."""
    is_shown = verdict is not None and verdict.counterexample is not None
    return "" if verdict and is_shown and reason == verdict.reason else full_stop(reason)


def step_cause(step: Step, short: Abbreviations) -> str:
    said = cause(step.reason, step.verdict)
    return short.in_text(said, step.verdict.problem.claim) if step.verdict else said
