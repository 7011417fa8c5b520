"""Results with their proofs, plots and dependencies, as one HTML page and one LaTeX document."""

from collections.abc import Sequence
from pathlib import Path

from symbounds.chain.records import CheckedResult
from symbounds.display.files import require_writable
from symbounds.display.report.figures import DEPENDENCE, dependence_figure, figures_of
from symbounds.display.report.folder import MANIFEST, Folder
from symbounds.display.report.page import page
from symbounds.display.report.paper import paper, plot_file

PAGE, PAPER = "index.html", "report.tex"


def refuse_early(directory: Path, ids: Sequence[str]) -> None:
    """Raise now what ``write_report`` would raise only after the long check."""
    names = [PAGE, PAPER, *map(plot_file, [*ids, DEPENDENCE])]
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
    files = {PAGE: page(results, figures).encode(), PAPER: paper(results, figures).encode()}
    files |= {plot_file(name): figure.pdf for name, figure in figures.items()}
    Folder(directory).write(files)
