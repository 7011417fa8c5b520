"""The report's first page: each result with its source and status, and what rests on what."""

from collections import Counter
from collections.abc import Sequence
from html import escape

from symbounds.chain.records import CheckedResult
from symbounds.display.authored import plain
from symbounds.display.html import BADGES, badge, text
from symbounds.display.mentions import typeset
from symbounds.display.report import frame, wording
from symbounds.display.report.figures import Figure
from symbounds.display.report.graph import Node, layout
from symbounds.display.sources import origin
from symbounds.syntax.latex.write.names import Notation

_ROW, _BEND, _PAGE, _LANES, _LETTER = 23, 9, 920, 300, 7.1  # in pixels
_OTHERS, _NO_SOURCE = "From other sources", "Auxiliary results"


def index(results: Sequence[CheckedResult], opening: Figure | None = None) -> str:
    """The report was once this page alone, so a result's id, and #proofs, are anchors here."""
    legend = "".join(
        f"<tr><td>{badge(status)}</td><td>{text(meaning)}</td></tr>"
        for status, meaning in wording.legend(results)
    )
    ids = {result.statement.id for result in results}
    return frame.document(
        wording.TITLE,
        f"<h1>{wording.TITLE}</h1>\n<p>{text(wording.summary(results))}</p>",
        '<nav><a href="#results">Results</a> · <a href="#graph">What rests on what</a></nav>',
        f'<table class="list">{legend}</table>',
        frame.figure(opening),
        '<h2 id="results">Results</h2>',
        '<p id="proofs">Each has a page with its statement, its proof and any counterexample.</p>',
        *_contents(results),
        f'<h2 id="graph">What rests on what</h2>\n<p>{wording.GRAPH} Point at a result to '
        f'pick out its links.</p>\n<div class="m">{_graph(layout(results), ids)}</div>',
    )


def _contents(results: Sequence[CheckedResult]) -> list[str]:
    """A list for each work that has several of the results."""
    counts = Counter(origin(result.statement)[0] for result in results)
    lists: dict[str, list[str]] = {}
    for result in results:
        statement = result.statement
        work, place = origin(statement)
        heading = _NO_SOURCE if not work else work if counts[work] > 2 else _OTHERS
        source = text(place if heading == work else statement.source)
        lists.setdefault(heading, []).append(
            f'<li id="{escape(statement.id)}"><div><a href="{_address(statement.id)}">'
            f'{frame.title_of(statement)}</a><div class="origin">{source and source + " · "}'
            f"<code>{text(statement.id)}</code></div></div>{badge(result.status)}</li>\n"
        )
    headings = sorted(lists, key=lambda heading: (heading == _NO_SOURCE, heading == _OTHERS))
    return [
        f'<h3>{frame.reference(h)}</h3>\n<ul class="results">\n{"".join(lists[h])}</ul>'
        for h in headings
    ]


def _address(id: str) -> str:
    return escape(f"{frame.PAGES}/{frame.page_name(id)}")


def _graph(nodes: Sequence[Node], ids: set[str]) -> str:
    """The lanes close up as they grow in number, and titles take the room that is left."""
    last = max((node.lane for node in nodes), default=0)
    lane = max(_BEND + 1, min(19, _LANES // (last + 1)))
    left = 24 + lane * last
    width, rows = max(_PAGE, left + 520), []

    def centre(node: Node) -> tuple[int, int]:
        return 8 + lane * node.lane, 12 + _ROW * node.row

    for node in nodes:
        x, y = centre(node)
        links = "".join(
            f"M{sx} {sy + 5}V{y - _BEND}q0 {_BEND} {_BEND} {_BEND}H{x}"
            for sx, sy in map(centre, node.sources)
        )
        whole = plain(typeset(node.title, Notation([])))
        title = wording.shortened(whole, int((width - left - 118) / _LETTER) - len(node.name))
        label = f'{escape(node.name)}<tspan dx="10" class="title">{escape(title)}</tspan>'
        sign = f"{BADGES[node.status]} {node.status}" if node.status else "not included"
        content = (
            f"<title>{escape(whole or node.name)}</title>"
            f'<rect y="{y - 11}" width="{width}" height="{_ROW}"/>'
            f'<path class="leader" d="M{x} {y}H{left - 4}"/><path d="{links}"/>'
            f'<circle cx="{x}" cy="{y}" r="4.5" class="{node.status or ""}"/>'
            f'<text x="{left}" y="{y + 4}">{sign}</text>'
            f'<text x="{left + 108}" y="{y + 4}">{label}</text>'
        )
        target = f' href="{_address(node.name)}"' if node.name in ids else ""
        rows.append(f"<a{target}>{content}</a>\n")
    size = f'width="{width}" height="{_ROW * len(nodes) + 2}"'
    return f'<svg class="graph" {size} aria-label="What rests on what">\n{"".join(rows)}</svg>'
