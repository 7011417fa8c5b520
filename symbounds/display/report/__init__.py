"""Results with their proofs, plots and dependencies, as HTML pages and one LaTeX document."""

from collections.abc import Sequence
from pathlib import Path

from symbounds.chain.records import CheckedResult
from symbounds.display.files import require_writable
from symbounds.display.report.figures import DEPENDENCE, dependence_figure, figures_of
from symbounds.display.report.folder import MANIFEST, Folder
from symbounds.display.report.frame import INDEX, PAGES, page_name
from symbounds.display.report.index import index
from symbounds.display.report.page import page
from symbounds.display.report.paper import paper, plot_file

PAGE, PAPER = INDEX, "report.tex"


def page_file(id: str) -> str:
    return f"{PAGES}/{page_name(id)}"


def refuse_early(directory: Path, ids: Sequence[str]) -> None:
    """Raise now what ``write_report`` would raise only after the long check."""
    names = [PAGE, PAPER, *map(page_file, ids), *map(plot_file, [*ids, DEPENDENCE])]
    Folder(directory).require_free(names)
    for name in (MANIFEST, *names):
        require_writable(directory / name, parents=True)


def write_report(
    directory: Path, results: Sequence[CheckedResult], whole: bool = False, jobs: int | None = 1
) -> None:
    """The ``whole`` catalogue's report opens with a plot of what dependence does to a bound."""
    figures = figures_of(results, jobs)
    if whole:
        figures[DEPENDENCE] = dependence_figure()
    by_id = {result.statement.id: result for result in results}
    texts = {page_file(id): page(result, by_id, figures.get(id)) for id, result in by_id.items()}
    # The index comes after its pages, so that an interrupted run leaves no dead link.
    texts |= {PAGE: index(results, figures.get(DEPENDENCE)), PAPER: paper(results, figures)}
    files = {name: text.encode() for name, text in texts.items()}
    files |= {plot_file(name): figure.pdf for name, figure in figures.items()}
    Folder(directory).write(files)
