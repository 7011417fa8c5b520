"""The report as one HTML page that needs no script and no network."""

from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files

from symbounds.chain.records import CheckedResult
from symbounds.display.html import BADGES, STYLE, Markup, badge, text
from symbounds.display.mathml import mathml
from symbounds.display.outline import of_result, terms_of
from symbounds.display.report import wording
from symbounds.display.report.figures import DEPENDENCE, Figure
from symbounds.display.report.graph import Node, layout

_WIDTH = 41  # in ems
_ROW, _BEND, _PAGE, _LANES, _LETTER = 23, 9, 920, 300, 7.1  # in pixels


def page(results: Sequence[CheckedResult], figures: Mapping[str, Figure]) -> str:
    ids = {result.statement.id for result in results}

    def link(name: str) -> str:
        return f'<a href="#{escape(name)}">{text(name)}</a>' if name in ids else text(name)

    sections = []
    for result in results:
        statement = result.statement
        markup = Markup(terms_of(result), mathml, _WIDTH, link)
        origin = " · ".join(filter(None, [link(statement.id), text(statement.source)]))
        sections += [
            f'<section id="{escape(statement.id)}">',
            f"<h3>{text(statement.title or statement.id)} {badge(result.status)}</h3>",
            f'<p class="origin">{origin} · <a href="#results">all results</a></p>',
            markup.result(of_result(result)),
            _figure(figures.get(statement.id)),
            "</section>",
        ]
    contents = "".join(
        f"<tr><td>{link(r.statement.id)}</td><td>{text(r.statement.title)}</td>"
        f"<td>{badge(r.status)}</td></tr>\n"
        for r in results
    )
    legend = "".join(
        f"<tr><td>{badge(status)}</td><td>{text(meaning)}</td></tr>"
        for status, meaning in wording.legend(results)
    )
    sheet = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    return "\n".join([
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{wording.TITLE}</title>\n<style>{STYLE}\n{sheet}</style></head>",
        f'<body class="sb"><h1>{wording.TITLE}</h1>\n<p>{text(wording.summary(results))}</p>',
        '<nav><a href="#results">Results</a> · <a href="#graph">What rests on what</a> · '
        '<a href="#proofs">Statements and proofs</a></nav>',
        f'<table class="list">{legend}</table>',
        _figure(figures.get(DEPENDENCE)),
        f'<h2 id="results">Results</h2>\n<table class="list">\n{contents}</table>',
        f'<h2 id="graph">What rests on what</h2>\n<p>{wording.GRAPH} Point at a result to '
        f'pick out its links.</p>\n<div class="m">{_graph(layout(results), ids)}</div>',
        '<h2 id="proofs">Statements and proofs</h2>',
        *sections,
        "</body></html>\n",
    ])  # fmt: skip


def _figure(figure: Figure | None) -> str:
    if figure is None:
        return ""
    return f"<figure>{figure.svg}<figcaption>{text(figure.caption)}</figcaption></figure>"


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
        title = wording.shortened(node.title, int((width - left - 118) / _LETTER) - len(node.name))
        label = f'{escape(node.name)}<tspan dx="10" class="title">{escape(title)}</tspan>'
        sign = f"{BADGES[node.status]} {node.status}" if node.status else "not included"
        content = (
            f"<title>{escape(node.title or node.name)}</title>"
            f'<rect y="{y - 11}" width="{width}" height="{_ROW}"/>'
            f'<path class="leader" d="M{x} {y}H{left - 4}"/><path d="{links}"/>'
            f'<circle cx="{x}" cy="{y}" r="4.5" class="{node.status or ""}"/>'
            f'<text x="{left}" y="{y + 4}">{sign}</text>'
            f'<text x="{left + 108}" y="{y + 4}">{label}</text>'
        )
        target = f' href="#{escape(node.name)}"' if node.name in ids else ""
        rows.append(f"<a{target}>{content}</a>\n")
    size = f'width="{width}" height="{_ROW * len(nodes) + 2}"'
    return f'<svg class="graph" {size} aria-label="What rests on what">\n{"".join(rows)}</svg>'
