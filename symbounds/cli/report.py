"""``symbounds report``: the catalogue as HTML pages and a LaTeX document."""

import argparse
from pathlib import Path

from symbounds.cli.common import HOLDS, Commands, chosen_ids
from symbounds.cli.results import check_with_progress
from symbounds.errors import InputError


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "report",
        help="write offline HTML pages and a LaTeX document",
        description="Check the catalogue, and write every result with its proof, counterexamples "
        "and plot. A file is replaced only if symbounds wrote it and it has not changed since.",
    )
    parser.add_argument("ids", nargs="*", metavar="ID", help="these results alone")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the folder")
    parser.add_argument("--jobs", type=int, metavar="N", help="the number of processes")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from symbounds.display import report
    from symbounds.display.terminal import progress

    if not arguments.output:
        raise InputError("-o needs the name of a folder")
    directory, ids = Path(arguments.output), chosen_ids(arguments)
    report.refuse_early(directory, ids)
    results = check_with_progress(ids, jobs=arguments.jobs)
    with progress("drawing and writing"):
        report.write_report(directory, results, whole=not arguments.ids, jobs=arguments.jobs)
    print(f"wrote {directory / report.PAGE} and {directory / report.PAPER}")
    return HOLDS
