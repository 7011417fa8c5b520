"""``symbounds report``: the catalogue as an HTML page and a LaTeX document."""

import argparse
from pathlib import Path

from symbounds.cli.common import HOLDS, Commands
from symbounds.errors import InputError


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "report",
        help="write an offline HTML page and a LaTeX document",
        description="Check the catalogue, and write every result with its proof, counterexamples "
        "and plot. A file is replaced only if symbounds wrote it and it has not changed since.",
    )
    parser.add_argument("ids", nargs="*", metavar="ID", help="these results alone")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the folder")
    parser.add_argument("--jobs", type=int, metavar="N", help="the number of processes")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from symbounds import catalog
    from symbounds.display import report
    from symbounds.display.terminal import progress

    if not arguments.output:
        raise InputError("-o needs the name of a folder")
    if arguments.jobs is not None and arguments.jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {arguments.jobs}")
    directory = Path(arguments.output)
    chosen = dict.fromkeys(catalog.get(name).statement.id for name in arguments.ids)
    ids = list(chosen or catalog.ids())
    report.refuse_early(directory, ids)
    with progress("checking", len(ids)) as advance:
        results = catalog.verify(
            ids, jobs=arguments.jobs, progress=lambda result: advance(result.statement.id)
        )
    with progress("drawing and writing"):
        report.write_report(directory, results, whole=not chosen)
    print(f"wrote {directory / report.PAGE} and {directory / report.PAPER}")
    return HOLDS
