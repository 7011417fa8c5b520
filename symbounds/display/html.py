"""Outlines as HTML. The notebook and the report set the maths their own way."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

from symbounds.display.authored import as_html, plain
from symbounds.display.explain import Detail, Line, account_of
from symbounds.display.outline import (
    AsideOutline,
    ChainOutline,
    ClaimOutline,
    Evidence,
    Outline,
    Row,
    StepOutline,
    full_stop,
    in_words,
    proviso,
)
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status, Verdict
from symbounds.syntax.latex.write.boxes import Box, atom, row
from symbounds.syntax.latex.write.lines import break_lines
from symbounds.syntax.latex.write.names import Notation
from symbounds.syntax.latex.write.printer import Printer
from symbounds.syntax.latex.write.prose import TeX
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
    ".sb details p,.sb details ul{margin:.3em 0}.sb details ul{padding-left:1.2em}"
    ".sb .n{font-size:90%;opacity:.8}"
    ".sb .s{padding:.1em .5em;border-radius:.3em;white-space:nowrap;font-size:90%;background:#db03}"
    ".sb .proved{background:#2a53}.sb .cited,.sb .conditional{background:#39d3}"
    ".sb .refuted,.sb .undefined,.sb .vacuous{background:#e335}"
)
_LEFT = ' style="text-align:left"'  # inline, since an untrusted notebook drops style sheets
_MOST_TABLE_ROWS = 64
_DEEPEST, _MOST_DETAILS = 4, 24  # levels and lines of one proof, so that a page stays small
_Line = tuple[str, str, Status]  # label, content and status
# A lone sign in an element of its own cannot open a formula for MathJax.
_INERT = str.maketrans({"$": "<span>$</span>", "\\": "<span>\\</span>"})


def text(words: object) -> str:
    if isinstance(words, TeX):
        return as_html(words, text)
    return escape(str(words), quote=False).translate(_INERT)


def badge(status: Status) -> str:
    return f'<b class="s {status}">{BADGES[status]}&nbsp;{status}</b>'


def fold(summary: str, body: str, is_open: bool = False) -> str:
    return f"<details{' open' * is_open}><summary>{summary}</summary><div>{body}</div></details>"


def _paragraph(*parts: str) -> str:
    body = " ".join(filter(None, parts))
    return body and f"<p>{body}</p>"


def _note(words: str) -> str:
    return words and f'<p class="n">{words}</p>'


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

    def inline(self, term: Term) -> str:
        """In short pieces, so that the browser can wrap between them."""
        lines = break_lines(self.printer.box(term, Style.TEXT), 0.7 * self.width)
        return " ".join(
            self.math("{}" * (k > 0 and line.tex[0] in "+-") + line.tex, False)  # not as a sign
            for k, line in enumerate(lines)
        )

    def series(self, terms: Iterable[Term]) -> str:
        return ";&ensp;".join(map(self.inline, terms))

    def sentence(self, sentence: Sentence) -> str:
        return "".join(map(self._word, sentence))

    def _word(self, word: str | Term) -> str:
        if isinstance(word, Term):
            return self.inline(word)
        return f" {self.math('=', False)} " if word == " = " else text(word)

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

    def indented(self, lines: Iterable[Line]) -> str:
        return "".join(
            f'<div style="margin-left:{1.2 * depth:g}em">{self.sentence(sentence)}</div>'
            if depth
            else f"<div>{self.sentence(sentence)}</div>"
            for depth, sentence in lines
        )

    def argument(self, verdict: Verdict) -> str:
        """The summary and the first level of details, with each further level in a fold-out."""
        account = account_of(verdict)
        depth = 1
        while depth < _DEEPEST and len(account.lines(depth + 1)) <= _MOST_DETAILS:
            depth += 1
        is_cut = len(account.lines(depth)) < len(account.lines())
        notes = [
            self.sentence(account.routine),
            "<code>explain(full=True)</code> has more." * is_cut,
        ]
        return (
            _paragraph(self.sentence(account.summary))
            + self._details(account.details, depth)
            + "".join(map(_note, notes))
        )

    def _details(self, details: Sequence[Detail], depth: int) -> str:
        items = []
        for detail in details:
            said, below = self.sentence(detail.sentence), detail.details if depth > 1 else ()
            items.append(
                f"<li>{said}{fold('why', self._details(below, depth - 1)) if below else ''}</li>"
            )
        return f"<ul>{''.join(items)}</ul>" if items else ""

    def evidence(self, evidence: Evidence) -> str:
        exhibit = evidence.exhibit()
        if exhibit is None:
            return self.argument(evidence.verdict)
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

    def claim(self, claim: ClaimOutline, is_open: bool = True) -> str:
        content = self.display(Row.of(claim.claim))
        if claim.given:
            content += f"<div>Assuming {self.series(claim.given)}.</div>"
        if claim.evidence:
            summary, is_open = claim.cause or "Counterexample", is_open and not claim.status.holds
            content += fold(text(summary), self.evidence(claim.evidence), is_open)
        else:
            content += f"<div>{text(claim.reason)}</div>"
        return self._steps([("", content, claim.status)])

    def _opening(self, chain: ChainOutline) -> str:
        return _paragraph(
            f"<i>{text(full_stop(chain.title))}</i>" if chain.title.strip() else "",
            text(chain.context),
            *(f"{verb} {self.series(formulas)}." for verb, formulas in chain.setting),
            self._scope(chain) if chain.scope else "",
        )

    def _row(self, step: StepOutline, is_open: bool = False) -> _Line:
        return step.label or " ", self.display(step.row) + self._reasons(step, is_open), step.status

    def step(self, step: StepOutline, provisos: Sequence[Term]) -> str:
        rows = self._steps([self._row(step, is_open=True)])
        return rows + _paragraph(self.sentence(proviso(provisos)))

    def so_far(self, chain: ChainOutline, count: int) -> str:
        """The first steps of a chain, with the reasons of the last one unfolded."""
        rows = [self._row(step, k == count) for k, step in enumerate(chain.steps[:count], 1)]
        return self._opening(chain) + self._steps(rows)

    def chain(self, chain: ChainOutline) -> str:
        lines = list(map(self._row, chain.steps))
        told = len(chain.steps) == 1 and chain.steps[0].status == chain.status
        if chain.fails_unmarked or not (chain.in_proof or told):
            label = "Hence" if chain.status.holds else "Claim"
            lines.append((label, self.display(Row.of(chain.claim)), chain.claim_status))
        return (
            self._opening(chain)
            + self._steps(lines)
            + _paragraph(self.sentence(proviso(chain.provisos)))
        )

    def _scope(self, chain: ChainOutline) -> str:
        """It names its steps, since on the page one table runs into the next."""
        labels = [step.label for step in chain.steps]
        where = f"steps {labels[0]} to {labels[-1]}" if labels[1:] else f"step {''.join(labels)}"
        return self.sentence((f"In {where}, for ", *chain.scope_in_words))

    def _reasons(self, step: StepOutline, is_open: bool) -> str:
        holds = step.status.holds
        is_linked = step.uses and (self.link is not text or not holds)  # the summary has titles
        cause = _paragraph("" if step.evidence and holds else text(step.cause))
        notes = [
            f"Applies {in_words(map(self.link, step.uses))}." if is_linked else "",
            text(step.rests_on),
            text(f"Hypotheses used: {', '.join(step.hypotheses)}.") if step.hypotheses else "",
        ]
        evidence = self.evidence(step.evidence) if step.evidence else ""
        if step.status == Status.CITED:
            summary = step.justification
        elif step.why.strip():
            summary = step.why.strip()
        elif step.uses or (holds and step.rule):
            summary = in_words(map(plain, step.checked.titles)) if step.uses else step.rule
        else:
            summary = "counterexample" if step.evidence and not holds else "why"
        body = cause + evidence + _note(" ".join(filter(None, notes)))
        return fold(text(summary), body, is_open or not holds)

    def statement(self, result: Outline) -> str:
        headline = result.headline
        warning = f"<b>{text(headline[0].upper() + headline[1:])}.</b>" if headline else ""
        repair = result.repair and f"The version that holds is {self.link(result.repair)}."
        items = "".join(
            f"<li>{self.series(h.formulas)}"
            f"{h.caption and f'&emsp;<small>({text(h.caption)})</small>'}</li>"
            for h in result.hypotheses
        )
        then = "Then" if result.status.holds else "The claim is"
        return "".join([
            _paragraph(warning, *map(self.sentence, result.cautions), repair),
            self.definitions(result.definitions),
            f"<p>Suppose:</p><ul>{items}</ul>" if items else "",
            _paragraph(then) if items or result.definitions else "",
            self.display(Row.of(result.claim)),
            _paragraph(text(result.statement.note)),
        ])  # fmt: skip

    def definitions(self, equations: Sequence[Term], lead: str = "Write") -> str:
        lines = "".join(self.display(Row.of(equation)) for equation in equations)
        return lines and _paragraph(lead) + lines

    def result(self, result: Outline) -> str:
        """All but its heading."""
        parts = [self.statement(result)]
        for k, evidence in enumerate(result.counterexamples):
            number = f" {k + 1}" * (len(result.counterexamples) > 1)
            parts.append(fold(f"Counterexample{number}", self.evidence(evidence), is_open=k == 0))
        if result.chains:
            parts.append(f"<p><b>{result.proof_title}</b></p>")
        parts.append(self.definitions(result.proof_definitions))
        return "\n".join([*parts, *map(self.chain, result.chains), *map(self.aside, result.asides)])

    def aside(self, aside: AsideOutline) -> str:
        lead, parts = [f"<b>{aside.kind}.</b>", text(full_stop(aside.why))], []
        for caption, form in aside.forms:
            parts += [_paragraph(*lead, caption and f"{caption}:"), self.claim(form, is_open=False)]
            lead = []
        return "".join(parts)
