"""Outlines as a listing: each hypothesis with its name, and each step under its own number."""

from collections.abc import Sequence

from symbounds.display import outline
from symbounds.display.latex.displays import (
    MARKS,
    Entry,
    Typesetter,
    block,
    label_for,
    tidy,
    warning,
)
from symbounds.display.outline import (
    AsideOutline,
    ChainOutline,
    ClaimOutline,
    Evidence,
    Outline,
    Row,
    StepOutline,
    full_stop,
)
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status
from symbounds.syntax.latex.write.prose import bracketed, escape

_ONE_LINE = 60  # characters


def _paragraph(*parts: str, display: str = "") -> str:
    """In a sloppypar, a formula that cannot be broken moves down instead of into the margin."""
    text = tidy(" ".join(filter(None, parts)))
    if len(text) > _ONE_LINE:
        return block(r"\begin{sloppypar}\noindent", text, display, r"\end{sloppypar}")
    return block(text and rf"\par\noindent {text}", display)


def _list(items: Sequence[tuple[str, str]]) -> str:
    lines = [rf"  \item{bracketed(mark) if mark else ''} {tidy(text)}" for mark, text in items]
    return block(r"\begin{itemize}\raggedright\itemsep0pt", *lines, r"\end{itemize}")


class ListingWriter:
    def __init__(self, typesetter: Typesetter, label: str) -> None:
        self.set, self.label = typesetter, label_for(label)

    def claim(self, claim: ClaimOutline, lead: str = "") -> str:
        given = f"Suppose {self.set.series(claim.given)}" if claim.given else ""
        if claim.status.holds:
            shown = self.set.display([claim.claim], ".")
            is_proved = claim.status == Status.PROVED
            caution = (
                self.set.sentence(outline.proviso(claim.provisos))
                if is_proved
                else escape(claim.reason)
            )
            return block(
                _paragraph(lead, given, "Then" * bool(given), display=shown), _paragraph(caution)
            )
        entry = Entry(Row.of(claim.claim), MARKS[claim.status])
        return block(
            _paragraph(lead, given, "The claim is", display=self.set.align([entry])[0]),
            _paragraph(warning(claim.status), escape(claim.cause)),
            self.counterexample(claim.evidence),
        )

    def counterexample(self, evidence: Evidence | None, title: str = "Counterexample.") -> str:
        exhibit = evidence.exhibit() if evidence else None
        if exhibit is None:
            return ""
        said = map(self.set.sentence, exhibit.sentences)
        table = self.set.table(exhibit.header, exhibit.rows) if exhibit.rows else ""
        return block(r"\par\smallskip", _paragraph(rf"\emph{{{title}}}", *said), table)

    def chain(self, chain: ChainOutline) -> str:
        """A result's steps keep the numbers that its status refers to; others take the paper's."""
        opening = [
            rf"\emph{{{escape(full_stop(chain.title))}}}" if chain.title.strip() else "",
            escape(chain.context),
            *(f"{verb} {self.set.series(formulas)}" for verb, formulas in chain.setting),
            self.set.sentence(("For ", *chain.scope_in_words)) if chain.scope else "",
        ]
        if not chain.steps:
            return _paragraph(*opening, warning(chain.status), self.set.phrase(chain.claim))
        entries, references = [], []
        for step in chain.steps:
            name, number = f"{self.label}:{label_for(step.label)}", escape(step.label)
            tag = rf"\tag{{{number}}}" * chain.in_proof + rf"\label{{{name}}}"
            note = step.justification.rstrip(".")
            entries.append(Entry(step.row, MARKS.get(step.status, ""), tag, note))
            references.append(f"({number})" if chain.in_proof else rf"\eqref{{{name}}}")
        is_list = len(entries) > 1 and not any(entry.row.continues for entry in entries)
        display, has_notes = self.set.align(entries, between=".", flush=is_list)
        notes = [
            (reference, note)
            for step, reference in zip(chain.steps, references, strict=True)
            if (note := self._note(step, repeats=not has_notes))
        ]
        failures = [
            self.counterexample(step.evidence, f"Counterexample to {reference}.")
            for step, reference in zip(chain.steps, references, strict=True)
        ]
        return block(
            _paragraph(*opening, display=display),
            _paragraph(self.set.sentence(outline.proviso(chain.provisos))),
            _list(notes) if notes else "",
            _paragraph(warning(chain.status)) if chain.fails_unmarked else "",
            *failures,
        )

    def _note(self, step: StepOutline, repeats: bool) -> str:
        said = [escape(full_stop(step.justification))] if repeats else []
        if not step.status.holds:
            said += [warning(step.status), escape(step.cause)]
        elif step.status == Status.CONDITIONAL:
            said.append(escape(step.rests_on))
        return " ".join(filter(None, said))

    def result(self, result: Outline) -> str:
        statement = result.statement
        origin = escape(": ".join(filter(None, [statement.id, full_stop(statement.source)])))
        return block(
            self._theorem(result),
            _paragraph(escape(full_stop(statement.note))),
            _paragraph(rf"{{\footnotesize {origin}}}") if statement.source else "",
            *map(self.counterexample, result.counterexamples),
            self._proof(result) if result.chains else "",
            *map(self._aside, result.asides),
        )

    def _theorem(self, result: Outline) -> str:
        title, headline = escape(result.statement.title or result.statement.id), result.headline
        repair = result.repair and f"The version that holds is {escape(result.repair)}."
        items = [
            (
                "",
                "; ".join(map(self.set.inline, h.formulas))
                + (h.caption and rf" \quad({escape(h.caption)})"),
            )
            for h in result.hypotheses
        ]
        # The title is set in a box that cannot be broken, so a long one goes into the text.
        short = len(title) < 1.5 * self.set.room - 15
        return block(
            rf"\begin{{theorem}}{bracketed(title) * short}\label{{{self.label}}}",
            "" if short else f"({title}).",
            rf"\textbf{{[{escape(headline.capitalize())}.]}}" if headline else "",
            self._definitions(result.definitions),
            block("Suppose:", _list(items)) if items else "",
            "Then" if items or result.definitions else "We have",
            self.set.display([result.claim], "."),
            _paragraph(*map(self.set.sentence, result.cautions), repair),
            r"\end{theorem}",
        )

    def _definitions(self, equations: Sequence[Term]) -> str:
        return block("Write", self.set.display(equations, ".")) if equations else ""

    def _proof(self, result: Outline) -> str:
        opening = r"\begin{proof}"
        if not result.status.holds:
            opening += rf"[{result.proof_title}]\renewcommand{{\qedsymbol}}{{}}"
        return block(
            opening + r"\leavevmode",
            self._definitions(result.proof_definitions),
            *map(self.chain, result.chains),
            r"\end{proof}",
        )

    def _aside(self, aside: AsideOutline) -> str:
        lead, parts = [rf"\textbf{{{aside.kind}.}}", escape(full_stop(aside.why))], []
        for caption, form in aside.forms:
            lead += [rf"\emph{{{caption}.}}"] if caption else []
            parts.append(self.claim(form, " ".join(lead)))
            lead = []
        return block(r"\par\medskip", *parts)
