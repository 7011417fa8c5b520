"""All that is said about a result, a chain or a verdict, decided once.

The terminal, the notebook, the report and LaTeX draw these records, and only choose the layout.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from symbounds.chain.records import Aside, CheckedChain, CheckedResult, Statement, Step
from symbounds.display import explain
from symbounds.display.explain.abbreviations import Abbreviations
from symbounds.display.hypotheses import Hypothesis, assumptions, definitions, hypotheses
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import RELATIONS, Term, node
from symbounds.kernel.verdict import Status, Verdict

if TYPE_CHECKING:
    from symbounds.syntax.witnesses import Exhibit

Checked = Verdict | CheckedChain | CheckedResult
WARNINGS = {
    Status.REFUTED: "false",
    Status.UNDEFINED: "undefined",
    Status.VACUOUS: "vacuous",
    Status.UNKNOWN: "not proved",
}
_FINITE_LINES = "The expectations in the proof are taken to be finite."
_WRITTEN_OUT = Abbreviations()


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
    def of(cls, claim: Term, before: Term | None = None) -> Row:
        if claim.op not in RELATIONS:
            return cls(None, "", claim)
        left, right = claim.args
        continues = before is not None and before.op in RELATIONS and before.args[1] is left
        return cls(None if continues else left, claim.op, right)


class Evidence(NamedTuple):
    """A proof or a counterexample. It is put into words only if it is drawn."""

    verdict: Verdict

    @property
    def is_counterexample(self) -> bool:
        return self.verdict.counterexample is not None

    def lines(self) -> list[explain.Line]:
        return explain.lines(self.verdict)

    def exhibit(self) -> Exhibit | None:
        """A counterexample as a table and sentences."""
        if self.verdict.counterexample is None:
            return None
        from symbounds.display.explain.counterexamples import exhibit_of  # a proof needs no Arb

        return exhibit_of(self.verdict, explain.wording_for(self.verdict))


@dataclass(frozen=True)
class ClaimOutline:
    """A verdict that stands alone."""

    claim: Term
    given: Sequence[Term]
    status: Status
    reason: str
    cause: str  # the reason, unless it only describes the counterexample
    provisos: Sequence[Term]
    evidence: Evidence | None


@dataclass(frozen=True)
class StepOutline:
    label: str
    claim: Term
    row: Row
    status: Status
    why: str  # the author's line
    justification: str  # that line, and the results that the step applies
    reason: str
    cause: str
    uses: Sequence[str]
    sources: Sequence[str]  # the outside results that it rests on
    rests_on: str  # a sentence on what it cites
    evidence: Evidence | None
    checked: Step

    # These two are worked out on demand, which a mere list of statuses should not pay for.
    @property
    def rule(self) -> str:
        return self.checked.rule

    @property
    def hypotheses(self) -> Sequence[str]:
        """The names of those that it uses."""
        return self.checked.hypotheses


@dataclass(frozen=True)
class ChainOutline:
    """In a proof it has a ``scope``. Alone it has what is ``given``, and ``provisos``."""

    title: str
    claim: Term
    status: Status
    claim_status: Status  # a step that fails leaves the relation between the two ends open
    steps: Sequence[StepOutline]
    choices: Sequence[Term]
    definitions: Sequence[Term]
    cites: Sequence[str]
    in_proof: bool
    is_list: bool = False  # of single lines that the author wrote apart
    scope: Sequence[Term] = ()
    context: str = ""
    given: Sequence[Term] = ()
    provisos: Sequence[Term] = ()

    @property
    def setting(self) -> list[tuple[str, Sequence[Term]]]:
        """The sentences that open it, each as a verb and formulas."""
        parts = {"Write": self.definitions, "Suppose": self.given, "Take": self.choices}
        return [(verb, formulas) for verb, formulas in parts.items() if formulas]

    @property
    def scope_in_words(self) -> Sentence:
        """To follow the word "for"."""
        return (*[part for formula in self.scope for part in (" and ", formula)][1:], ":")

    @property
    def fails_unmarked(self) -> bool:
        """Whether it does not hold, although no step shows that."""
        return not self.status.holds and all(step.status.holds for step in self.steps)


@dataclass(frozen=True)
class AsideOutline:
    kind: str
    why: str
    forms: Sequence[tuple[str, ClaimOutline]]  # each with its caption


@dataclass(frozen=True)
class Outline:
    """Of a result."""

    statement: Statement  # for its id, title, source, note, claim and bound
    status: Status
    reason: str
    dropped: Sequence[str]
    headline: str  # beside the title of a result that does not hold
    cautions: Sequence[Sentence]  # what a reader must know before relying on it
    provisos: Sequence[Term]
    convention: str  # what a theorem must say of the means that only its proof writes
    cites: Sequence[str]
    citation: str  # the one of the cautions that names them
    repair: str  # the id of the version that holds, if this does not
    hypotheses: Sequence[Hypothesis]
    definitions: Sequence[Term]
    proof_definitions: Sequence[Term]
    counterexamples: Sequence[Evidence]
    chains: Sequence[ChainOutline]
    asides: Sequence[AsideOutline]

    @property
    def claim(self) -> Term:
        return self.statement.claim

    @property
    def steps(self) -> list[StepOutline]:
        return [step for chain in self.chains for step in chain.steps]

    @property
    def proof_title(self) -> str:
        return "Proof" if self.status.holds else "Attempted proof"


def of_result(result: CheckedResult) -> Outline:
    statement = result.statement
    short = Abbreviations(statement.definitions)
    stated, later = definitions(statement)
    return Outline(
        statement,
        result.status,
        result.reason,
        result.dropped,
        headline=_headline(result),
        cautions=[
            *((said,) for said in _standing(result, short)),
            proviso([*map(short.restore, result.provisos)]),
        ],
        provisos=result.provisos,
        convention=_FINITE_LINES if result.needs_finite_lines else "",
        cites=result.cites,
        citation=_citation(result),
        repair=repair_of(result),
        hypotheses=hypotheses(result),
        definitions=stated,
        proof_definitions=later,
        counterexamples=[Evidence(verdict) for verdict in result.refutations],
        chains=list(_passages(result.chains, short)),
        asides=list(map(of_aside, result.asides)),
    )


def of_chain(chain: CheckedChain, within: Abbreviations | None = None) -> ChainOutline:
    """``within`` a proof, with the abbreviations of its result; or else alone."""
    before = [None, *(step.claim for step in chain.steps)]
    is_broken = chain.status in (Status.REFUTED, Status.UNDEFINED)
    unbroken = Status.UNKNOWN if is_broken else chain.status
    outline = ChainOutline(
        chain.title,
        chain.conclusion,
        chain.status,
        claim_status=Status.REFUTED if chain.conclusion_fails else unbroken,
        steps=[of_step(s, within or _WRITTEN_OUT, before[k]) for k, s in enumerate(chain.steps)],
        choices=[node("eq", parameter, value) for parameter, value in chain.choices],
        definitions=chain.definitions,
        cites=chain.cites,
        in_proof=within is not None,
    )
    if outline.in_proof:
        return replace(outline, scope=(*chain.assumptions, *chain.until_chosen))
    # Taken out of its result, a chain must not seem to hold with no hypothesis.
    context = chain.part_of and (
        f"From the proof of {chain.part_of}, under its hypotheses and with its abbreviations."
    )
    return replace(outline, context=context, given=assumptions(chain), provisos=chain.provisos)


def of_step(
    step: Step, short: Abbreviations = _WRITTEN_OUT, before: Term | None = None
) -> StepOutline:
    verdict = step.verdict
    reason = step.reason if verdict is None else short.in_text(step.reason, verdict.problem.claim)
    return StepOutline(
        step.label,
        step.claim,
        Row.of(step.claim, before),
        step.status,
        step.why,
        _justification(step),
        reason,
        cause="" if _only_describes(step.reason, verdict) else full_stop(reason),
        uses=step.uses,
        sources=step.cites or ([step.rule] if step.status == Status.CITED else []),
        rests_on=f"Rests on {in_words(step.cites)}." if step.cites else "",
        evidence=_evidence(verdict),
        checked=step,
    )


def of_verdict(verdict: Verdict) -> ClaimOutline:
    problem, reason = verdict.problem, verdict.reason
    return ClaimOutline(
        problem.claim,
        problem.assumptions,
        verdict.status,
        reason,
        # The answer to a user's own check is false if it fails, and leads with its reason.
        cause="" if verdict and _only_describes(reason, verdict) else full_stop(reason),
        provisos=verdict.provisos,
        evidence=_evidence(verdict),
    )


def of_aside(aside: Aside) -> AsideOutline:
    main = of_verdict(aside.verdict)
    if aside.printed is None:
        return AsideOutline("Remark", aside.why, [("", main)])
    forms = [("As printed", of_verdict(aside.printed)), ("Corrected", main)]
    return AsideOutline("Misprint", aside.why, forms)


def repair_of(result: CheckedResult) -> str:
    return "" if result.status.holds else result.statement.repair


def terms_of(thing: Checked) -> Iterator[Term]:
    """The formulas that share one notation."""
    yield from thing.provisos
    if isinstance(thing, Verdict):
        yield from (thing.problem.claim, *thing.problem.assumptions)
    elif isinstance(thing, CheckedChain):
        yield from (thing.conclusion, *thing.assumptions, *(step.claim for step in thing.steps))
        yield from (*thing.definitions, *thing.until_chosen)
        yield from (term for choice in thing.choices for term in choice)
    else:
        statement = thing.statement
        yield from (statement.claim, *(formula for _, formula in statement.hypotheses))
        yield from (term for definition in statement.definitions for term in definition)
        yield from (term for chain in thing.chains for term in terms_of(chain))


def tally(statuses: Iterable[Status]) -> str:
    counts = Counter(statuses)
    return ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])


def proviso(provisos: Sequence[Term]) -> Sentence:
    """The means that a proof takes to be finite, although nothing says that they are."""
    means = [part for mean in provisos for part in (", ", mean)][1:]
    verb = "is" if len(means) == 1 else "are"
    return ("This holds provided that ", *means, f" {verb} finite.") if means else ()


def full_stop(text: str) -> str:
    text = text.strip()
    return text if not text or text[-1] in ".!?" else text + "."


def in_words(parts: Iterable[str]) -> str:
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def _evidence(verdict: Verdict | None) -> Evidence | None:
    if verdict is None or not (verdict.proofs or verdict.counterexample):
        return None
    return Evidence(verdict)


def _only_describes(reason: str, verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.counterexample is not None and reason == verdict.reason


def _justification(step: Step) -> str:
    said = [step.why.strip()] if step.why.strip() else []
    if step.status == Status.CITED:
        said.append("cited: " + ", ".join(step.cites or [step.rule]))
    elif step.uses:
        said.append("by " + in_words(step.uses))
    if len(said) == 2:
        return said[0].rstrip(".") + f" ({said[1]})"
    return said[0] if said else ""


def _passages(chains: Sequence[CheckedChain], short: Abbreviations) -> Iterator[ChainOutline]:
    """With each run of single lines under the same assumptions made into one list of steps."""
    runs: list[list[CheckedChain]] = []
    is_open = False
    for chain in chains:
        alone = len(chain.steps) == 1 and chain.steps[0].status == chain.status
        alone = alone and not chain.choices
        if is_open and alone and not chain.title and chain.assumptions == runs[-1][0].assumptions:
            runs[-1].append(chain)
        else:
            runs.append([chain])
        is_open = alone
    for run in runs:
        steps = tuple(step for chain in run for step in chain.steps)
        status = next((chain.status for chain in run if not chain.status.holds), run[-1].status)
        joined = of_chain(replace(run[0], steps=steps, status=status), short)
        yield replace(joined, is_list=len(run) > 1)


_QUALITIES = {  # for the usual names of hypotheses
    "independent": "independence", "bounded": "boundedness", "stationary": "stationarity",
    "centred": "centring", "convex": "convexity", "smooth": "smoothness",
}  # fmt: skip


def without(dropped: Iterable[str]) -> str:
    return "without " + in_words(_QUALITIES.get(name, name) for name in dropped)


def _headline(result: CheckedResult) -> str:
    if result.status == Status.REFUTED:
        return f"false {without(result.dropped)}" if result.dropped else "false as stated"
    return WARNINGS.get(result.status, "")


def _standing(result: CheckedResult, short: Abbreviations) -> list[str]:
    said = []
    if result.dropped:
        said.append(f"Checked without the hypothesis {in_words(result.dropped)}.")
    if not result.status.holds:
        reason = result.reason
        for refutation in result.refutations[:1]:
            reason = short.in_text(reason, refutation.problem.claim)
        said.append(full_stop(reason))
        broken = result.broken_step
        if broken and f"step {broken.label}" not in result.reason.lower():
            said.append(f"The first step that does not hold is {broken.label}.")
    return [*said, _citation(result)] if result.cites else said


def _citation(result: CheckedResult) -> str:
    lead = "Cited" if result.status == Status.CITED else "It uses what is cited"
    return f"{lead}, and not proved here: {'; '.join(result.cites)}." if result.cites else ""
