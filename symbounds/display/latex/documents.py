"""Verdicts, chains and results as passages of a paper."""

import re
import zlib
from collections.abc import Mapping, Sequence

from symbounds.chain.records import Aside, CheckedChain, CheckedResult, Step
from symbounds.display import outline
from symbounds.display.explain.abbreviations import Abbreviations
from symbounds.display.latex.displays import Entry, Typesetter, tidy
from symbounds.display.outline import WARNINGS, Checked, Row, full_stop
from symbounds.kernel.verdict import Status, Verdict
from symbounds.syntax.latex.write.prose import bracketed, escape

ARTICLE_WIDTH, STANDALONE_WIDTH = 345, 440  # in points
_ONE_LINE = 60  # characters
_MARKS = {**WARNINGS, Status.UNKNOWN: "?"}
_PREAMBLE = r"""\documentclass{article}
\usepackage[textwidth=%gpt,vmargin=1in]{geometry}
\usepackage{amsmath,amssymb,amsthm,booktabs,graphicx}
\theoremstyle{definition}
\newtheorem{theorem}{Theorem}
\allowdisplaybreaks
\emergencystretch=3em"""


def document(passages: Sequence[str], preamble: str = "", width: float = STANDALONE_WIDTH) -> str:
    head = _block(_PREAMBLE % width, preamble.strip(), r"\begin{document}")
    return "\n\n".join([head, *passages, "\\end{document}\n"])


def passage(
    thing: Checked,
    macros: Mapping[str, str] | None = None,
    width: float = ARTICLE_WIDTH,
    label: str | None = None,
) -> str:
    if label is None and isinstance(thing, CheckedResult):
        label = thing.statement.id
    if not label:  # two chains in one paper must not share their labels
        label = f"chain-{zlib.crc32(str(list(outline.terms_of(thing))).encode()):08x}"
    writer = _Writer(Typesetter(outline.terms_of(thing), macros, width / 10), label)
    if isinstance(thing, Verdict):
        return writer.verdict(thing)
    return writer.chain(thing) if isinstance(thing, CheckedChain) else writer.result(thing)


def label_for(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.:_-]", "-", name)


def _paragraph(*parts: str, display: str = "") -> str:
    """In a sloppypar, a formula that cannot be broken moves down instead of into the margin."""
    text = tidy(" ".join(filter(None, parts)))
    if len(text) > _ONE_LINE:
        return _block(r"\begin{sloppypar}\noindent", text, display, r"\end{sloppypar}")
    return _block(text and rf"\par\noindent {text}", display)


def _list(items: Sequence[tuple[str, str]]) -> str:
    lines = [rf"  \item{bracketed(mark) if mark else ''} {tidy(text)}" for mark, text in items]
    return _block(r"\begin{itemize}\raggedright\itemsep0pt", *lines, r"\end{itemize}")


def _block(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def _warning(status: Status) -> str:
    return rf"\textbf{{{WARNINGS[status].capitalize()}.}}" if status in WARNINGS else ""


class _Writer:
    def __init__(self, typesetter: Typesetter, label: str) -> None:
        self.set, self.label = typesetter, label_for(label)
        self.short = Abbreviations()  # those of the result that is being written

    def verdict(self, verdict: Verdict, lead: str = "") -> str:
        claim, assumptions = verdict.problem.claim, verdict.problem.assumptions
        given = f"Suppose {self.set.series(assumptions)}" if assumptions else ""
        entry = Entry(Row.of(claim), _MARKS.get(verdict.status, ""))
        if verdict.status.holds:
            shown = self.set.display([claim], ".")
            proviso = escape(verdict.reason) * (verdict.status != Status.PROVED)
            proviso = proviso or self.set.sentence(outline.proviso(verdict))
            return _block(
                _paragraph(lead, given, "Then" * bool(given), display=shown), _paragraph(proviso)
            )
        return _block(
            _paragraph(lead, given, "The claim is", display=self.set.align([entry])[0]),
            _paragraph(_warning(verdict.status), escape(outline.cause(verdict.reason, verdict))),
            self.counterexample(verdict),
        )

    def counterexample(self, verdict: Verdict | None, title: str = "Counterexample.") -> str:
        exhibit = outline.exhibit(verdict, self.short)
        if exhibit is None:
            return ""
        said = map(self.set.sentence, exhibit.sentences)
        table = self.set.table(exhibit.header, exhibit.rows) if exhibit.rows else ""
        return _block(r"\par\smallskip", _paragraph(rf"\emph{{{title}}}", *said), table)

    def chain(self, chain: CheckedChain, tagged: bool = False) -> str:
        """A result's steps keep the numbers that its status refers to; others take the paper's."""
        opening = [
            rf"\emph{{{escape(full_stop(chain.title))}}}" if chain.title.strip() else "",
            f"Take {self.set.series(outline.choices(chain))}" if chain.choices else "",
        ]
        if tagged and chain.assumptions:
            opening.append(self.set.sentence(("For ", *outline.scope(chain))))
        elif not tagged and (given := outline.assumptions(chain)):
            opening.insert(1, f"Suppose {self.set.series(given)}")
        if chain.definitions:
            opening.insert(1, f"Write {self.set.series(chain.definitions)}")
        opening.insert(1, "" if tagged else escape(outline.context(chain)))
        if not chain.steps:
            return _paragraph(*opening, _warning(chain.status), self.set.phrase(chain.conclusion))
        entries, references = [], []
        for step, row in zip(chain.steps, outline.rows(chain.steps), strict=True):
            name = f"{self.label}:{label_for(step.label)}"
            tag = rf"\tag{{{escape(step.label)}}}" * tagged + rf"\label{{{name}}}"
            note = outline.justification(step).rstrip(".")
            entries.append(Entry(row, _MARKS.get(step.status, ""), tag, note))
            references.append(f"({escape(step.label)})" if tagged else rf"\eqref{{{name}}}")
        is_list = len(entries) > 1 and not any(entry.row.continues for entry in entries)
        display, has_notes = self.set.align(entries, between=".", flush=is_list)
        notes = [
            (reference, note)
            for step, reference in zip(chain.steps, references, strict=True)
            if (note := self._note(step, repeats=not has_notes))
        ]
        failures = [
            self.counterexample(step.verdict, f"Counterexample to {reference}.")
            for step, reference in zip(chain.steps, references, strict=True)
        ]
        unmarked = not chain.status.holds and all(step.status.holds for step in chain.steps)
        return _block(
            _paragraph(*opening, display=display),
            "" if tagged else _paragraph(self.set.sentence(outline.proviso(chain))),
            _list(notes) if notes else "",
            _paragraph(_warning(chain.status)) if unmarked else "",
            *failures,
        )

    def _note(self, step: Step, repeats: bool) -> str:
        said = [escape(full_stop(outline.justification(step)))] if repeats else []
        if not step.status.holds:
            said += [_warning(step.status), escape(outline.step_cause(step, self.short))]
        elif step.status == Status.CONDITIONAL and step.cites:
            said.append(escape(f"Rests on {outline.in_words(step.cites)}."))
        return " ".join(filter(None, said))

    def result(self, result: CheckedResult) -> str:
        statement = result.statement
        self.short = Abbreviations(statement.definitions)
        facts = [statement.id, full_stop(statement.source) if statement.source else ""]
        remarks = [escape(sentence) for sentence in outline.standing(result)]
        remarks.append(self.set.sentence(outline.proviso(result)))
        if outline.needs_repair(result):
            remarks.append(f"The version that holds is {escape(statement.repair)}.")
        return _block(
            self._theorem(result, " ".join(remarks)),
            _paragraph(escape(full_stop(statement.note))),
            _paragraph(rf"{{\footnotesize {escape(': '.join(filter(None, facts)))}}}")
            if statement.source
            else "",
            *map(self.counterexample, result.refutations),
            self._proof(result),
            *map(self._aside, result.asides),
        )

    def _theorem(self, result: CheckedResult, remarks: str) -> str:
        statement, headline = result.statement, outline.headline(result)
        title = escape(statement.title or statement.id)
        definitions = outline.definitions(statement)[0]
        items = [
            (
                "",
                "; ".join(map(self.set.inline, formulas))
                + (rf" \quad({escape(name)})" if name else ""),
            )
            for name, formulas in outline.hypotheses(result)
        ]
        # The title is set in a box that cannot be broken, so a long one goes into the text.
        short = len(title) < 1.5 * self.set.room - 15
        return _block(
            rf"\begin{{theorem}}{bracketed(title) * short}\label{{{self.label}}}",
            "" if short else f"({title}).",
            rf"\textbf{{[{escape(headline.capitalize())}.]}}" if headline else "",
            _block("Write", self.set.display(definitions, ".")) if definitions else "",
            _block("Suppose:", _list(items), "Then") if items else "We have" * (not definitions),
            "Then" if definitions and not items else "",
            self.set.display([statement.claim], "."),
            _paragraph(remarks),
            r"\end{theorem}",
        )

    def _proof(self, result: CheckedResult) -> str:
        if not result.chains:
            return ""
        opening = r"\begin{proof}"
        if not result.status.holds:
            opening += r"[Attempted proof]\renewcommand{\qedsymbol}{}"
        definitions = outline.definitions(result.statement)[1]
        return _block(
            opening + r"\leavevmode",
            _block("Write", self.set.display(definitions, ".")) if definitions else "",
            *(self.chain(chain, tagged=True) for chain in outline.passages(result.chains)),
            r"\end{proof}",
        )

    def _aside(self, aside: Aside) -> str:
        why = escape(full_stop(aside.why))
        if aside.printed is None:
            return _block(
                r"\par\medskip", self.verdict(aside.verdict, rf"\textbf{{Remark.}} {why}")
            )
        return _block(
            r"\par\medskip",
            self.verdict(aside.printed, rf"\textbf{{Misprint.}} {why} \emph{{As printed.}}"),
            self.verdict(aside.verdict, r"\emph{Corrected.}"),
        )
