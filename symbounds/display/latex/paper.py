"""Outlines as an author would write them: in sentences, with the paper's own numbers."""

import re
from collections.abc import Collection, Sequence

from symbounds.display import outline
from symbounds.display.clauses import Clauses, is_pointwise, listed
from symbounds.display.latex import reasons
from symbounds.display.latex.displays import (
    MARKS,
    Entry,
    Typesetter,
    block,
    label_for,
    tidy,
    warning,
)
from symbounds.display.mentions import typeset
from symbounds.display.outline import (
    AsideOutline,
    ChainOutline,
    Checked,
    ClaimOutline,
    Evidence,
    Outline,
    Row,
    StepOutline,
    full_stop,
    in_words,
)
from symbounds.display.sources import titles_of
from symbounds.display.theorem import opening
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import Term, node
from symbounds.kernel.verdict import Status, Verdict
from symbounds.syntax.latex.write.prose import TeX, bracketed, escape
from symbounds.syntax.text.writer import is_chained

_STEP = re.compile(r"(\b[Ss]tep(?: that does not hold is)?) (\d+(?:\.\d+)?)\b")
_LONG_REASON = 50  # characters: a longer one is prose, and no note in the margin


def _text(*parts: str) -> str:
    """One paragraph. A sentence starts a line of the source."""
    return tidy(block(*parts))


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


class PaperWriter:
    def __init__(
        self, typesetter: Typesetter, label: str, thing: Checked, beside: Collection[str]
    ) -> None:
        self.set, self.label, self.beside = typesetter, label_for(label), beside
        self.titles = titles_of(thing)
        steps = () if isinstance(thing, Verdict) else thing.steps
        self.labels = {step.label for step in steps}
        self.hypotheses = {a for s in steps[:1] if s.verdict for a in s.verdict.problem.assumptions}

    # Words

    def _reference(self, label: str) -> str:
        return rf"\eqref{{{self.label}:{label_for(label)}}}"

    def _numbered(self, tex: str) -> str:
        """With "step 2.1" under the number that the paper gives it."""
        return _STEP.sub(
            lambda s: f"{s[1]}~{self._reference(s[2])}" if s[2] in self.labels else s[0], tex
        )

    def _finding(self, sentence: str) -> str:
        """One of our own sentences, which quote formulas as text."""
        return self._numbered(escape(typeset(sentence, self.set.printer.notation)))

    def _cited(self, id: str) -> str:
        if id in self.beside:
            return rf"Theorem~\ref{{{label_for(id)}}}"
        title = self.titles.get(id)
        return reasons.by_title(escape(title.rstrip("."))) if title else escape(id)

    def _reason(self, step: StepOutline) -> str:
        why = escape(step.why.strip())
        why = why if isinstance(step.why, TeX) else self._numbered(why)
        if step.status == Status.CITED:
            sources = [escape(source) for source in step.sources]
            return reasons.with_lemmas(why, f"by {in_words(sources)}, cited without proof")
        unsaid = [c for c in map(self._cited, step.uses) if c.lower() not in why.lower()]
        return reasons.with_lemmas(why, "by " + in_words(unsaid) if unsaid else "")

    def _equations(self, verb: str, equations: Sequence[Term]) -> str:
        if not equations:
            return ""
        if len(equations) <= 3 and all(map(self.set.is_short, equations)):
            return self.set.words([f"{verb} ", *listed([e] for e in equations), "."])
        return block(verb, self.set.stacked(equations, "."))

    def _opening(self, given: Sequence[Term], claim: Term, definitions: Sequence[Term] = ()) -> str:
        said = opening(self.set.printer, given, claim, definitions)
        return block(
            *(self.set.words([*sentence, "."]) for sentence in said.declarations),
            self._equations("Define", definitions),
            *(self.set.words([*sentence, "."]) for sentence in said.suppositions),
        )

    def _lead(self, opened: str, claim: Term, holds: bool) -> str:
        lead = ("Then" if opened else "We have") if holds else "The claim is that"
        return lead + ", almost surely," * is_pointwise(claim)

    def _proviso(self, provisos: Sequence[Term]) -> str:
        return self.set.sentence(outline.proviso(provisos))

    def counterexample(self, evidence: Evidence | None, title: str = "Counterexample.") -> str:
        exhibit = evidence.exhibit() if evidence else None
        if exhibit is None:
            return ""
        pairs = list(zip(exhibit.header, exhibit.rows[0], strict=True)) if exhibit.rows else []
        values = [
            node("eq", name, value)
            for name, value in pairs
            if isinstance(name, Term) and isinstance(value, Term) and not name.is_random
        ]
        is_point = len(exhibit.rows) == 1 and len(values) == len(pairs)
        table = self.set.table(exhibit.header, exhibit.rows) if pairs and not is_point else ""
        point = self.set.words(["Take ", *listed([v] for v in values), "."]) if is_point else ""
        said = _text(rf"\emph{{{title}}}", point, *map(self.set.sentence, exhibit.sentences))
        return block(self.set.loosened(said), table)

    # Claims and chains

    def claim(self, claim: ClaimOutline, lead: str = "") -> str:
        given, holds = claim.given, claim.status.holds
        is_within = bool(self.hypotheses) and self.hypotheses == {*given}
        opened = "" if is_within else self._opening(given, claim.claim)
        then = self._lead(opened, claim.claim, holds)
        then = f"Under the same hypotheses, {reasons.lowered(then)}" if is_within else then
        if holds:
            shown = self.set.display([claim.claim], ".")
            is_proved = claim.status == Status.PROVED
            after = self._proviso(claim.provisos) if is_proved else self._finding(claim.reason)
            return self.set.loosened(_text(lead, opened, then, shown, after))
        shown = self.set.align([Entry(Row.of(claim.claim), MARKS[claim.status])])[0]
        said = _text(lead, opened, then, shown, warning(claim.status), self._finding(claim.cause))
        return _paragraphs(self.set.loosened(said), self.counterexample(claim.evidence))

    def chain(self, chain: ChainOutline) -> str:
        """One that stands alone."""
        # A parameter that is chosen on the way is no part of the conclusion.
        claims = Term("and", [chain.claim, *(step.claim for step in chain.steps)])
        opened = self._opening(chain.given, claims, chain.definitions)
        context = escape(chain.context)
        for id, title in self.titles.items():
            context = context.replace(f" of {escape(id)},", f" of ``{escape(title or id)}'',")
        lead = self._lead(opened, chain.claim, holds=True)
        lead = lead if chain.status.holds else "Consider the steps"
        said = _text(self._title(chain), context, opened, lead, self._steps(chain))
        return _paragraphs(self.set.loosened(said), *self._failures(chain))

    def _title(self, chain: ChainOutline) -> str:
        return rf"\emph{{{escape(full_stop(chain.title))}}}" if chain.title.strip() else ""

    def _entry(self, step: StepOutline, note: str = "") -> Entry:
        label = rf"\label{{{self.label}:{label_for(step.label)}}}"
        return Entry(step.row, MARKS.get(step.status, ""), label, TeX.written(note))

    def _steps(self, chain: ChainOutline) -> str:
        """The display, and the reasons that find no room in it."""
        if not chain.steps:
            return block(self.set.display([chain.claim], "."), warning(chain.status))
        whys = [self._with_choice(step, chain) for step in chain.steps]
        is_brief = all(len(why) <= _LONG_REASON for why in whys)
        notes = [reasons.lowered(why).removesuffix(".") * is_brief for why in whys]
        display, has_notes = self.set.align([*map(self._entry, chain.steps, notes)], between=".")
        said: list[str] = []
        for step, why in zip(chain.steps, whys, strict=True):
            reference = self._reference(step.label)
            if why and not (is_brief and has_notes):
                said.append(reasons.in_a_sentence(reference, why))
            said.append(self._standing(step, chain))
        unmarked = warning(chain.status) if chain.fails_unmarked else ""
        return block(display, *said, self._proviso(chain.provisos), unmarked)

    def _with_choice(self, step: StepOutline, chain: ChainOutline) -> str:
        """The reason, after the values that this step puts in."""
        sides = step.claim.args if step.claim.op == "eq" else ()
        made = [c for c in chain.choices if sides and c.args[0] in sides[0].free - sides[1].free]
        why = self._reason(step)
        if not made:
            return why
        taken = self.set.words(["Take ", *listed([choice] for choice in made)])
        return full_stop(f"{taken}; {reasons.lowered(why)}" if why else taken)

    def _standing(self, step: StepOutline, chain: ChainOutline) -> str:
        reference = self._reference(step.label)
        if not step.status.holds:
            verdict = rf"\textbf{{Step~{reference} is {outline.WARNINGS[step.status]}.}}"
            first = next(s for s in chain.steps if s.cause == step.cause and not s.status.holds)
            return block(verdict, self._finding(step.cause) if first is step else "")
        if step.status == Status.CONDITIONAL and not chain.in_proof:  # a result says it once
            return f"Step~{reference} {escape(step.rests_on[:1].lower() + step.rests_on[1:])}"
        return ""

    def _failures(self, chain: ChainOutline) -> list[str]:
        return [
            self.counterexample(step.evidence, f"Counterexample to~{self._reference(step.label)}.")
            for step in chain.steps
        ]

    # Results

    def result(self, result: Outline) -> str:
        note = escape(full_stop(result.statement.note))
        return _paragraphs(
            self._theorem(result),
            self.set.loosened(block(self._citation(result), note)),
            *map(self.counterexample, result.counterexamples),
            self._proof(result) if result.chains else "",
            *map(self._aside, result.asides),
        )

    def _theorem(self, result: Outline) -> str:
        statement, headline = result.statement, result.headline
        heading = "; ".join(escape(part) for part in (statement.title, statement.source) if part)
        given = [formula for hypothesis in result.hypotheses for formula in hypothesis.formulas]
        opened = self._opening(given, result.claim, result.definitions)
        cautions = [self._caution(said) for said in result.cautions if said != (result.citation,)]
        claims = (
            result.claim.args if result.claim.op == "and" and not is_chained(result.claim) else ()
        )
        body = _text(
            rf"\textbf{{[{escape(headline[0].upper() + headline[1:])}.]}}" if headline else "",
            opened,
            self._lead(opened, result.claim, result.status.holds),
            self.set.stacked(claims or [result.claim], "."),
            result.convention,
            *cautions,
            self._repair(result.repair),
        )
        start = rf"\begin{{theorem}}{heading and bracketed(heading)}\label{{{self.label}}}"
        return block(start + self.set.looseness(heading + body), body, r"\end{theorem}")

    def _caution(self, said: Sentence) -> str:
        if len(said) == 1 and isinstance(said[0], str):
            return self._finding(said[0])
        return self.set.sentence(said)

    def _citation(self, result: Outline) -> str:
        if not result.cites:
            return ""
        sources = in_words(map(escape, result.cites))
        if result.status == Status.CITED:
            return f"This is {sources}, which we cite and do not prove."
        return f"The proof relies on {sources}, which we cite and do not prove."

    def _repair(self, id: str) -> str:
        title = self.titles.get(id)
        name = f"``{escape(title)}'' ({escape(id)})" if title else escape(id)
        return id and f"The version that holds is {self._cited(id) if id in self.beside else name}."

    def _proof(self, result: Outline) -> str:
        start = r"\begin{proof}"
        if not result.status.holds:
            start += rf"[{result.proof_title}]\renewcommand{{\qedsymbol}}{{}}"
        parts = [self._equations("Write", result.proof_definitions)]
        for k, chain in enumerate(result.chains):
            lead = "We have" if not k else "Next," if result.chains[k + 1 :] else "Finally,"
            is_lines = chain.is_list or (len(chain.steps) == 1 and not chain.choices)
            parts += [self._lines(chain, lead) if is_lines else self._chain_of_proof(chain, lead)]
            parts += [f"\n{failure}\n" for failure in self._failures(chain) if failure]
        if result.status.holds:
            last = result.chains[-1]
            parts.append(
                "This is the claim." if last.claim is result.claim else "The claim follows."
            )
        body = re.sub(r"\n{3,}", "\n\n", block(*parts)).strip()
        return block(start + self.set.looseness(body), body, r"\end{proof}")

    def _scope(self, chain: ChainOutline, lead: str = "For ") -> str:
        if not chain.scope:
            return ""
        return self.set.words([lead, *Clauses(self.set.printer).conditions(chain.scope), ","])

    def _chain_of_proof(self, chain: ChainOutline, lead: str) -> str:
        return _text(self._title(chain), self._scope(chain) or lead, self._steps(chain))

    def _lines(self, chain: ChainOutline, first: str) -> str:
        """Each after its reason, which then needs no number."""
        parts = [self._title(chain)]
        for k, step in enumerate(chain.steps):
            why = self._reason(step)
            scope = self._scope(chain, "for ")
            if why.startswith("by "):
                lead = f"B{why[1:].removesuffix('.')}, {scope}"
            elif why:
                why = why[0].upper() + why[1:] if re.match(r"[a-z]{2,} ", why) else why
                lead = (
                    block(full_stop(why), self._scope(chain))
                    if scope
                    else why.removesuffix(".") + ":"
                )
            else:
                lead = self._scope(chain) or ("Also," if k else first)
            entry = self._entry(step)
            parts += [
                lead,
                self.set.equation(entry, Row.of(step.claim)),
                self._standing(step, chain),
            ]
        return _text(*parts, warning(chain.status) if chain.fails_unmarked else "")

    def _aside(self, aside: AsideOutline) -> str:
        lead, parts = [rf"\noindent\textbf{{{aside.kind}.}}", escape(full_stop(aside.why))], []
        for caption, form in aside.forms:
            lead += [rf"\emph{{{caption}.}}"] if caption else []
            parts.append(self.claim(form, block(*lead)))
            lead = []
        return "\\medskip\n" + _paragraphs(*parts)
