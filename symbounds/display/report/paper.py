"""The report as a LaTeX document."""

from collections.abc import Mapping, Sequence

from symbounds.chain.records import CheckedResult
from symbounds.display.latex.displays import label_for
from symbounds.display.latex.documents import STANDALONE_WIDTH, document, passage
from symbounds.display.mentions import typeset
from symbounds.display.report import wording
from symbounds.display.report.figures import DEPENDENCE, Figure
from symbounds.display.report.graph import Node, layout
from symbounds.syntax.latex.write.names import Notation
from symbounds.syntax.latex.write.prose import escape

_ROW, _LANES = 10, 140  # in points


def plot_file(name: str) -> str:
    """Without further dots, which older versions of graphicx take for the file's type."""
    return f"plots/{label_for(name).replace('.', '-').replace(':', '-')}.pdf"


def paper(results: Sequence[CheckedResult], figures: Mapping[str, Figure]) -> str:
    legend = [rf"\item[{status}] {escape(meaning)}" for status, meaning in wording.legend(results)]
    parts = [
        rf"\title{{{wording.TITLE}}}\author{{}}\date{{}}\maketitle",
        rf"\noindent {escape(wording.summary(results))}",
        "\n".join([r"\begin{description}\itemsep0pt", *legend, r"\end{description}"])
        * bool(legend),
        _figure(DEPENDENCE, figures),
        r"\section*{Results}",
        _contents(results),
        r"\clearpage\section*{What rests on what}",
        wording.GRAPH,
        _graph(layout(results)),
        r"\clearpage\section*{Statements and proofs}",
    ]
    ids = {result.statement.id for result in results}
    for result in results:
        parts.append(passage(result, width=STANDALONE_WIDTH, beside=ids))
        parts += [_figure(result.statement.id, figures), r"\bigskip"]
    return document([part for part in parts if part], r"\usepackage{longtable}")


def _contents(results: Sequence[CheckedResult]) -> str:
    lines = [
        rf"\raggedright {escape(r.statement.id)} & \raggedright {escape(r.statement.title)} & "
        rf"{r.status} & {number} \\"
        for number, r in enumerate(results, 1)
    ]
    head = r"\begin{longtable}{@{}p{135pt}p{175pt}p{52pt}r@{}}"
    titles = r"\toprule id & title & status & theorem \\ \midrule \endhead"
    return "\n".join([head, titles, *lines, r"\bottomrule", r"\end{longtable}"])


def _figure(name: str, figures: Mapping[str, Figure]) -> str:
    if name not in figures:
        return ""
    plot = rf"\includegraphics[scale=0.7]{{{plot_file(name)}}}\\*"
    caption = rf"\small {escape(typeset(figures[name].caption, Notation([])))}"
    return "\n".join([r"\begin{center}", plot, caption, r"\end{center}"])


def _graph(nodes: Sequence[Node]) -> str:
    """A picture for each row, so that the graph can run over pages."""
    last = max((node.lane for node in nodes), default=0)
    lane = max(4, min(9, _LANES // (last + 1)))
    left = 12 + lane * last
    last_use = {source.name: node.row for node in nodes for source in node.sources}
    middle, rows = _ROW // 2, []
    for node in nodes:
        x = 3 + lane * node.lane
        marks = [rf"\put({x},{middle}){{\circle*{{4}}}}"]
        dots = (left - x - 8) // 4
        marks.append(rf"\multiput({x + 5},{middle})(4,0){{{dots}}}{{\rule{{.3pt}}{{.3pt}}}}")
        for other in nodes[: node.row]:
            if last_use.get(other.name, -1) > node.row:
                marks.append(rf"\put({3 + lane * other.lane},0){{\line(0,1){{{_ROW}}}}}")
        if node.name in last_use:
            marks.append(rf"\put({x},0){{\line(0,1){{{middle}}}}}")
        for source in node.sources:
            start = 3 + lane * source.lane
            marks.append(rf"\put({x},{_ROW}){{\oval({2 * (x - start)},{_ROW})[bl]}}")
        room = int((STANDALONE_WIDTH - left - 54) / 4.1) - len(node.name)
        title = rf"\quad\emph{{{escape(wording.shortened(node.title, room))}}}"
        marks.append(rf"\put({left},2.5){{{node.status or 'not included'}}}")
        marks.append(rf"\put({left + 54},2.5){{{escape(node.name)}{title}}}")
        picture = rf"\begin{{picture}}({STANDALONE_WIDTH},{_ROW}){''.join(marks)}\end{{picture}}"
        rows.append(rf"\noindent{picture}\par")
    opening = r"\medskip{\footnotesize\offinterlineskip\parskip=0pt\unitlength=1pt"
    return "\n".join([opening, *rows, "}"])
