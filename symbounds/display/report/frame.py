"""What the report's pages share. None needs a script, the network or another file."""

from functools import cache
from importlib.resources import files

from symbounds.catalog.shared import TITLES
from symbounds.chain.records import Statement
from symbounds.display.html import STYLE, text
from symbounds.display.latex.displays import label_for
from symbounds.display.mentions import typeset
from symbounds.display.report.figures import Figure
from symbounds.syntax.latex.write.names import Notation

INDEX, PAGES = "index.html", "pages"


def page_name(id: str) -> str:
    """Within the folder of pages."""
    return label_for(id).replace(":", "-") + ".html"


def document(title: str, *body: str) -> str:
    """``title`` is HTML already, without tags."""
    return "\n".join([
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>{STYLE}\n{_sheet()}</style></head>",
        '<body class="sb">',
        *filter(None, body),
        "</body></html>\n",
    ])  # fmt: skip


@cache
def _sheet() -> str:
    return files(__package__).joinpath("page.css").read_text(encoding="utf-8")


def title_of(statement: Statement) -> str:
    return text(typeset(statement.title, Notation([statement.claim])) or statement.id)


def reference(work: str) -> str:
    """With its title, for the papers that the catalogue follows."""
    title = next((t for source, t in TITLES.items() if source.split(", ")[0] == work), "")
    return text(work) + (title and f", <cite>{text(title)}</cite>")


def figure(found: Figure | None) -> str:
    if found is None:
        return ""
    caption = text(typeset(found.caption, Notation([])))
    return f"<figure>{found.svg}<figcaption>{caption}</figcaption></figure>"
