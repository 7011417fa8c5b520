"""Verdicts, chains and results as HTML. The notebook and the report set the maths their own way."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

from symbounds.chain.records import Aside, CheckedChain, CheckedResult, Step
from symbounds.display import explain, outline
from symbounds.display.explain.abbreviations import Abbreviations
from symbounds.display.outline import Row, full_stop
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status, Verdict
from symbounds.syntax.latex.write.boxes import Box, atom, row
from symbounds.syntax.latex.write.lines import break_lines
from symbounds.syntax.latex.write.names import Notation
from symbounds.syntax.latex.write.printer import Printer
from symbounds.syntax.latex.write.shapes import Style
from symbounds.syntax.latex.write.statements import SIGNS

BADGES = {
    Status.PROVED: "✓",
    Status.CONDITIONAL: "(✓)",
    Status.CITED: "§",
    Status.UNKNOWN: "?",
    Status.REFUTED: "✗",
    Status.UNDEFINED: "!",
    Status.VACUOUS: "∅",
}
# Tints are translucent and text keeps the page's colour, so one sheet serves light and dark.
STYLE = (
    ".sb{line-height:1.5;max-width:62em}"
    ".sb table.steps{width:100%;table-layout:auto;margin:.4em 0;border-collapse:collapse;"
    "font-size:inherit}"
    ".sb table.steps>tbody>tr{background:none!important;border-top:1px solid #8884}"
    ".sb .steps>tbody>tr>td{padding:.4em .5em;vertical-align:baseline;width:1%;white-space:nowrap}"
    ".sb .steps>tbody>tr>td.f{width:100%;max-width:0;white-space:normal}"
    ".sb .m{overflow:auto hidden;padding:.2em 0}"
    ".sb summary{cursor:pointer;font-size:90%;opacity:.8}"
    ".sb details>div{border-left:2px solid #8886;padding-left:.8em;margin:.3em 0;overflow-x:auto}"
    ".sb .s{padding:.1em .5em;border-radius:.3em;white-space:nowrap;font-size:90%;background:#db03}"
    ".sb .proved{background:#2a53}.sb .cited,.sb .conditional{background:#39d3}"
    ".sb .refuted,.sb .undefined,.sb .vacuous{background:#e335}"
)
_LEFT = ' style="text-align:left"'  # inline, since an untrusted notebook drops style sheets
_MOST_TABLE_ROWS = 64
_Line = tuple[str, str, Status]  # label, content and status
# A lone sign in an element of its own cannot open a formula for MathJax.
_INERT = str.maketrans({"$": "<span>$</span>", "\\": "<span>\\</span>"})


def text(words: object) -> str:
    return escape(str(words), quote=False).translate(_INERT)


def badge(status: Status) -> str:
    return f'<b class="s {status}">{BADGES[status]}&nbsp;{status}</b>'


def fold(summary: str, body: str, is_open: bool = False) -> str:
    return f"<details{' open' * is_open}><summary>{summary}</summary><div>{body}</div></details>"


def _paragraph(*parts: str) -> str:
    body = " ".join(filter(None, parts))
    return body and f"<p>{body}</p>"


class Markup:
    """``math(tex, displayed)`` sets one line; ``link(id)`` names another result."""

    def __init__(
        self,
        terms: Iterable[Term],
        math: Callable[[str, bool], str],
        width: float,
        link: Callable[[str], str] = text,
    ) -> None:
        self.math, self.width, self.link = math, width, link
        self.printer = Printer(Notation(terms), width - 7)
        self.short = Abbreviations()  # those of the result that is being set

    def inline(self, term: Term) -> str:
        """In short pieces, so that the browser can wrap between them."""
        lines = break_lines(self.printer.box(term, Style.TEXT), 0.7 * self.width)
        return " ".join(self.math(line.tex, False) for line in lines)

    def series(self, terms: Iterable[Term]) -> str:
        return ";&ensp;".join(map(self.inline, terms))

    def sentence(self, sentence: Sentence) -> str:
        return "".join(self.inline(p) if isinstance(p, Term) else text(p) for p in sentence)

    def display(self, line: Row) -> str:
        right = self.printer.box(line.right)
        if not line.relation:
            return self._lines([(0, right)])
        right = row(atom(SIGNS[line.relation] + " ", 1.35), right)
        if line.left is None:
            return self._lines([(1, right)])
        left = self.printer.box(line.left)
        if left.width + right.width <= self.width or left.width < self.width / 6:
            return self._lines([(0, row(left, atom(" ", 0), right))])
        return self._lines([(0, left), (1, right)])

    def _lines(self, boxes: Sequence[tuple[int, Box]]) -> str:
        lines = []
        for indent, box in boxes:
            for k, line in enumerate(break_lines(box, self.width - indent)):
                margin = indent + 2 * bool(k)
                style = f' style="margin-left:{margin}em"' if margin else ""
                tex = "{}" * bool(margin) + line.tex  # or a leading + would be set as a sign
                lines.append(f'<div class="m"{style}>{self.math(tex, True)}</div>')
        return "".join(lines)

    def evidence(self, verdict: Verdict) -> str:
        """The counterexample, or the proof."""
        exhibit = outline.exhibit(verdict, self.short)
        if exhibit is None:
            return "".join(
                f'<div style="margin-left:{1.2 * depth:g}em">{self.sentence(sentence)}</div>'
                if depth
                else f"<div>{self.sentence(sentence)}</div>"
                for depth, sentence in explain.lines(verdict, short=self.short)
            )
        said = _paragraph(*map(self.sentence, exhibit.sentences))
        if not exhibit.rows:
            return said
        lines = [self._table_row("th", exhibit.header)]
        lines += [self._table_row("td", cells) for cells in exhibit.rows[:_MOST_TABLE_ROWS]]
        more = len(exhibit.rows) - _MOST_TABLE_ROWS
        rest = _paragraph(f"There are {more:,} more rows.") if more > 0 else ""
        return f'{said}<table class="witness">{"".join(lines)}</table>{rest}'

    def _table_row(self, tag: str, cells: Sequence[str | Term]) -> str:
        return f"<tr>{''.join(f'<{tag}>{self.sentence((cell,))}</{tag}>' for cell in cells)}</tr>"

    def _steps(self, lines: Iterable[_Line]) -> str:
        body = "".join(
            f"<tr>{label and f'<td>{text(label)}</td>'}"
            f'<td class="f"{_LEFT}>{content}</td><td>{badge(status)}</td></tr>\n'
            for label, content, status in lines
        )
        return f'<table class="steps"><tbody>\n{body}</tbody></table>'

    def verdict(self, verdict: Verdict, is_open: bool = True) -> str:
        problem = verdict.problem
        content = self.display(Row.of(problem.claim))
        if problem.assumptions:
            content += f"<div>Assuming {self.series(problem.assumptions)}.</div>"
        if verdict.proofs or verdict.counterexample is not None:
            is_open = is_open and not verdict.status.holds
            content += fold(
                text(outline.cause(verdict.reason, verdict) or "Counterexample"),
                self.evidence(verdict),
                is_open,
            )
        else:
            content += f"<div>{text(verdict.reason)}</div>"
        return self._steps([("", content, verdict.status)])

    def _opening(self, chain: CheckedChain, in_proof: bool) -> str:
        given = () if in_proof else outline.assumptions(chain)
        return _paragraph(
            f"<i>{text(full_stop(chain.title))}</i>" if chain.title.strip() else "",
            "" if in_proof else text(outline.context(chain)),
            f"Write {self.series(chain.definitions)}." if chain.definitions else "",
            f"Suppose {self.series(given)}." if given else "",
            f"Take {self.series(outline.choices(chain))}." if chain.choices else "",
            self._scope(chain) if in_proof and chain.assumptions else "",
        )

    def _rows(self, steps: Sequence[Step], opened: Step | None = None) -> list[_Line]:
        return [
            (
                step.label or " ",
                self.display(line) + self._reasons(step, step is opened),
                step.status,
            )
            for step, line in zip(steps, outline.rows(steps), strict=True)
        ]

    def step(self, step: Step) -> str:
        return self._steps(self._rows([step], opened=step))

    def so_far(self, chain: CheckedChain, count: int, in_proof: bool) -> str:
        """The first steps of a chain, with the reasons of the last one unfolded."""
        steps = chain.steps[:count]
        return self._opening(chain, in_proof) + self._steps(self._rows(steps, opened=steps[-1]))

    def chain(self, chain: CheckedChain, in_proof: bool = False) -> str:
        lines = self._rows(chain.steps)
        told = len(chain.steps) == 1 and chain.steps[0].status == chain.status
        hidden = not chain.status.holds and all(step.status.holds for step in chain.steps)
        if hidden or not (in_proof or told):
            label = "Hence" if chain.status.holds else "Claim"
            conclusion = self.display(Row.of(chain.conclusion))
            lines.append((label, conclusion, outline.conclusion_status(chain)))
        proviso = "" if in_proof else _paragraph(self.sentence(outline.proviso(chain)))
        return self._opening(chain, in_proof) + self._steps(lines) + proviso

    def _scope(self, chain: CheckedChain) -> str:
        """It names its steps, since on the page one table runs into the next."""
        labels = [step.label for step in chain.steps]
        where = f"steps {labels[0]} to {labels[-1]}" if labels[1:] else f"step {''.join(labels)}"
        return self.sentence((f"In {where}, for ", *outline.scope(chain)))

    def _reasons(self, step: Step, is_open: bool) -> str:
        verdict = step.verdict
        has_evidence = verdict is not None and bool(verdict.proofs or verdict.counterexample)
        summary = outline.justification(step) or (step.rule if step.status.holds else "")
        facts = _paragraph(
            text(outline.step_cause(step, self.short))
            * (not has_evidence or not step.status.holds),
            f"Applies {outline.in_words(map(self.link, step.uses))}." if step.uses else "",
            text(f"Rests on {outline.in_words(step.cites)}.") if step.cites else "",
            text(f"Hypotheses used: {', '.join(step.hypotheses)}.") if step.hypotheses else "",
        )
        evidence = self.evidence(verdict) if verdict and has_evidence else ""
        if is_open and evidence and step.status.holds:  # it can be long, and was not asked for
            evidence = fold("The proof of this step", evidence)
        body = facts + evidence
        summary = summary or ("counterexample" if verdict and verdict.counterexample else "why")
        return fold(text(summary), body, is_open or not step.status.holds)

    def statement(self, result: CheckedResult) -> str:
        statement = result.statement
        remarks = [text(sentence) for sentence in outline.standing(result)]
        remarks.append(self.sentence(outline.proviso(result)))
        if outline.needs_repair(result):
            remarks.append(f"The version that holds is {self.link(statement.repair)}.")
        headline = outline.headline(result)
        warning = f"<b>{text(headline[0].upper() + headline[1:])}.</b>" if headline else ""
        definitions = self.definitions(outline.definitions(statement)[0])
        items = "".join(
            f"<li>{self.series(formulas)}{name and f'&emsp;<small>({text(name)})</small>'}</li>"
            for name, formulas in outline.hypotheses(result)
        )
        then = "Then" if result.status.holds else "The claim is"
        return "".join([
            _paragraph(warning, *remarks),
            definitions,
            f"<p>Suppose:</p><ul>{items}</ul>" if items else "",
            _paragraph(then) if items or definitions else "",
            self.display(Row.of(statement.claim)),
            _paragraph(text(statement.note)),
        ])  # fmt: skip

    def definitions(self, equations: Sequence[Term], lead: str = "Write") -> str:
        lines = "".join(self.display(Row.of(equation)) for equation in equations)
        return lines and _paragraph(lead) + lines

    def result(self, result: CheckedResult) -> str:
        """All but its heading."""
        self.short = Abbreviations(result.statement.definitions)
        parts = [self.statement(result)]
        for k, verdict in enumerate(result.refutations):
            number = f" {k + 1}" * (len(result.refutations) > 1)
            parts.append(fold(f"Counterexample{number}", self.evidence(verdict), is_open=k == 0))
        if result.chains:
            parts.append(f"<p><b>{'Proof' if result.status.holds else 'Attempted proof'}</b></p>")
        parts.append(self.definitions(outline.definitions(result.statement)[1]))
        parts += [self.chain(chain, in_proof=True) for chain in outline.passages(result.chains)]
        return "\n".join([*parts, *map(self.aside, result.asides)])

    def aside(self, aside: Aside) -> str:
        why, main = text(full_stop(aside.why)), self.verdict(aside.verdict, is_open=False)
        if aside.printed is None:
            return _paragraph("<b>Remark.</b>", why) + main
        printed = self.verdict(aside.printed, is_open=False)
        return f"<p><b>Misprint.</b> {why} As printed:</p>{printed}<p>Corrected:</p>{main}"
