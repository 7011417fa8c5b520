"""Formulas in sentences, displays and tables, within a given text width."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from symbounds.display.authored import plain
from symbounds.display.outline import WARNINGS, Row
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status
from symbounds.syntax.latex.write.boxes import Box, Height, atom, gap, row
from symbounds.syntax.latex.write.lines import INDENT, Line, break_lines
from symbounds.syntax.latex.write.metrics import SCRIPT_SCALE, math_width, text_width
from symbounds.syntax.latex.write.names import Notation
from symbounds.syntax.latex.write.printer import Printer
from symbounds.syntax.latex.write.prose import escape
from symbounds.syntax.latex.write.shapes import Style
from symbounds.syntax.latex.write.statements import SIGNS

MARKS = {**WARNINGS, Status.UNKNOWN: "?"}  # over a relation
_NOT_IN_A_ROW = re.compile(r"\\(\\|\[|begin|footnote|par\b)|\$\$|\n")
_DISPLAY = re.compile(r"(?s)\\begin\{(?:align|equation).*?\\end\{[ae].*?\}|\\\[.*?\\\]")
_SAFETY = 0.98  # of the text width, since widths are estimates
_TAG_WIDTH = 3.5
_FRAME_WIDTH = 7.0  # what stands beside a fraction on its line: indent, relation and brackets
_COLUMN_GAP = 1.2
_TABLE_ROWS = 32  # a tabular cannot run over a page


@dataclass(frozen=True)
class Entry:
    """A row of an align, with what stands over its relation and at its end."""

    row: Row
    mark: str = ""
    tag: str = ""
    note: str = ""


class Typesetter:
    """``width`` is that of the text, in ems."""

    def __init__(
        self, terms: Iterable[Term], macros: Mapping[str, str] | None, width: float
    ) -> None:
        self.room = _SAFETY * width
        self.printer = Printer(Notation(terms, macros), self.room - _TAG_WIDTH - _FRAME_WIDTH)

    def phrase(self, term: Term, punctuation: str = "") -> str:
        """A formula in running text: inline if it is short, else displayed."""
        box = self.printer.box(term, Style.TEXT)
        if box.width <= 0.6 * self.room:
            return f"${box.tex}${punctuation}"
        return "\n" + self.display([term], punctuation, margin=3) + "\n"

    def inline(self, term: Term) -> str:
        """For a ragged list: in pieces that each fit on a line."""
        lines = break_lines(self.printer.box(term, Style.TEXT), self.room - 4)
        if any(line.width > self.room - 4 for line in lines):
            return self.phrase(term)
        return " ".join(f"${line.tex}$" for line in lines)

    def series(self, terms: Sequence[Term], punctuation: str = ".") -> str:
        signs = [";"] * (len(terms) - 1) + [punctuation]
        return tidy(" ".join(map(self.phrase, terms, signs)))

    def is_short(self, term: Term) -> bool:
        box = self.printer.box(term, Style.TEXT)
        return box.width <= 0.6 * self.room and box.height <= Height.NESTED

    def stacked(self, terms: Sequence[Term], punctuation: str) -> str:
        """Separate formulas. They line up at their signs only if each then keeps to one line."""
        shown = self.display(terms, punctuation)
        if len(terms) == 1 or r"\\*" not in shown:
            return shown
        return self.align([Entry(Row.of(term)) for term in terms], punctuation, ",", flush=True)[0]

    def sentence(self, sentence: Sequence[str | Term | Box]) -> str:
        parts, done = list(sentence), []
        for k, part in enumerate(parts):
            if isinstance(part, str):
                done.append(escape(part))
                continue
            after = parts[k + 1] if k + 1 < len(parts) else ""
            stop = after[:1] if isinstance(after, str) and after[:1] in ".,;:" else ""
            if stop and isinstance(after, str):
                parts[k + 1] = after[1:]
            done.append(f"${part.tex}${stop}" if isinstance(part, Box) else self.phrase(part, stop))
        return tidy("".join(done))

    def words(self, words: Sequence[str | Term | Box]) -> str:
        """A sentence that was put together from pieces, of which some may be empty."""
        return self.sentence([part for part in words if part != ""])

    def looseness(self, tex: str) -> str:
        """So that a formula which cannot be broken moves down, and not into the margin."""
        return r"\sloppy" if self._may_overflow(tex) else ""

    def loosened(self, tex: str) -> str:
        return (
            block(r"\begin{sloppypar}", tex, r"\end{sloppypar}") if self._may_overflow(tex) else tex
        )

    def _may_overflow(self, tex: str) -> bool:
        """Whether a formula or a long word stands in text that runs over the end of a line."""
        return any(
            text_width(re.sub(r"\\[A-Za-z]+(\{[^{}]*:[^{}]*\})?|[${}_^]", "", part))
            > 0.8 * self.room
            and (len(part) > 250 or re.search(r"\$[^$ ][^$]{11,}(?<! )\$|[\w.]{17}", part))
            for part in _DISPLAY.split(tex)
        )

    def equation(self, entry: Entry, whole: Row) -> str:
        """A numbered line that stands alone."""
        display = self.align([replace(entry, row=whole)])[0]
        if display.count("\n") > 2 or r"\begin{cases}" in display:
            return display
        line = re.sub(r"(?<!\\)&", "", display.split("\n")[1])
        return block(r"\begin{equation}", line, r"\end{equation}")

    def display(self, terms: Sequence[Term], punctuation: str = "", margin: float = 0) -> str:
        """Unnumbered formulas, one under another."""
        room = self.room - margin
        if len(terms) == 1 and (box := self.printer.box(terms[0])).width + 0.3 <= room:
            return f"\\[\n  {box.tex}{punctuation}\n\\]"
        entries = [Entry(Row.of(term)) for term in terms]
        return self.align(entries, punctuation, between=",", margin=margin)[0]

    def align(
        self,
        entries: Sequence[Entry],
        punctuation: str = ".",
        between: str = "",
        margin: float = 0,
        flush: bool = False,
    ) -> tuple[str, bool]:
        """The environment, and whether the notes found room beside their rows.

        Rows line up at their relations or, if ``flush``, at their left ends.
        """
        numbered = any(entry.tag for entry in entries)
        room = self.room - margin - _TAG_WIDTH * numbered
        sides = [
            self._sides(entry, following, between or ",", punctuation, 0 if flush else room)
            for entry, following in zip(entries, [*entries[1:], None], strict=True)
        ]
        column = max((left.width for left, _ in sides if left), default=0)
        widest = max(right.width for _, right in sides)
        # A long left side would squeeze every row, so it then gets a line of its own.
        beside = column + widest <= room or column <= room / 6
        column, indent = (column, "") if beside else (1.0, r"\quad ")
        note_width = max(
            text_width(plain(entry.note)) + 1 if entry.note else 0 for entry in entries
        )
        with_notes = beside and column + widest + note_width + 2 <= room
        with_notes = with_notes and not any(_NOT_IN_A_ROW.search(escape(e.note)) for e in entries)
        steps = []
        for entry, (left, right) in zip(entries, sides, strict=True):
            lines = _set(right, room - column, indent if left or entry.row.continues else "")
            if left and beside:
                lines[0] = f"{left.tex} {lines[0]}"
            elif left:
                lines[:0] = _set(left, room, "")
            note = rf" && \text{{{escape(entry.note)}}}" if with_notes and entry.note else ""
            joint = r" \notag" * numbered + " \\\\*\n  "  # no page break within a step
            steps.append(f"{joint.join(lines)}{note} {entry.tag}".rstrip())
        name = "align" if numbered else "align*"
        body = " \\\\\n  ".join(steps)
        return f"\\begin{{{name}}}\n  {body}\n\\end{{{name}}}", with_notes

    def _sides(
        self, entry: Entry, following: Entry | None, between: str, end: str, room: float
    ) -> tuple[Box | None, Box]:
        """What stands before the point of alignment, and what after it."""
        goes_on = following is not None and following.row.continues
        right = row(self._right_side(entry), "" if goes_on else between if following else end)
        left = self.printer.box(entry.row.left) if entry.row.left else None
        if left and left.width > room and not goes_on:  # a short right side can join its last line
            return None, row(left.with_break_cost(1), gap(0, " "), right.with_break_cost(1))
        return left, right

    def _right_side(self, entry: Entry) -> Box:
        box = self.printer.box(entry.row.right)
        if not entry.row.relation:
            return row(rf"\text{{({entry.mark})}}\quad ", box) if entry.mark else box
        sign, width = SIGNS[entry.row.relation], math_width("=")
        if entry.mark:
            sign = rf"\overset{{\text{{{entry.mark}}}}}{{{sign}}}"
            width = max(width, SCRIPT_SCALE * text_width(entry.mark))
        return row(atom(sign + " ", width + 0.56), box)

    def table(self, header: Sequence[str | Term], body: Sequence[Sequence[str | Term]]) -> str:
        cells = [[self._cell(cell) for cell in line] for line in [header, *body]]
        widths = [max(cell.width for cell in column) for column in zip(*cells, strict=True)]
        width = sum(widths) + _COLUMN_GAP * len(widths)
        head, *lines = ["  " + " & ".join(cell.tex for cell in line) + r" \\" for line in cells]
        tables = []
        for start in range(0, len(lines), _TABLE_ROWS):
            part = lines[start : start + _TABLE_ROWS]
            inside = "\n".join([r"  \toprule", head, r"  \midrule", *part, r"  \bottomrule"])
            table = f"\\begin{{tabular}}{{{'c' * len(widths)}}}\n{inside}\n\\end{{tabular}}"
            if width > self.room:
                table = f"\\resizebox{{\\linewidth}}{{!}}{{%\n{table}}}"
            tables.append(f"\\begin{{center}}\n{table}\n\\end{{center}}")
        return "\n".join(tables)

    def _cell(self, cell: str | Term) -> Line:
        if isinstance(cell, str):
            return Line(escape(cell).replace("*", "{*}"), text_width(cell))
        box = self.printer.box(cell, Style.TEXT)
        return Line(f"${box.tex}$", box.width)


def _set(box: Box, room: float, indent: str) -> list[str]:
    lines = []
    for k, line in enumerate(break_lines(box, room)):
        tex, space = line.tex, room - INDENT * bool(k)
        if line.width > space:  # no joint is left, as in a number of a hundred digits
            tex = rf"\resizebox{{{10 * space:.0f}pt}}{{!}}{{$\displaystyle {tex}$}}"
        lines.append("&" + indent + (r"\qquad " if k else "") + tex)
    return lines


def tidy(text: str) -> str:
    """Without the stray spaces and blank lines that displays leave in a paragraph."""
    lines = re.sub(r"(?m)^ (?! )", "", text).split("\n")
    return "\n".join(line.rstrip() for line in lines if line.strip())


def block(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def label_for(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.:_-]", "-", name)


def warning(status: Status) -> str:
    return rf"\textbf{{{WARNINGS[status].capitalize()}.}}" if status in WARNINGS else ""
