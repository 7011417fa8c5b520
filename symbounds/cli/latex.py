"""``symbounds latex``: results of the catalogue as theorems and proofs."""

import argparse
from pathlib import Path

from symbounds.cli.common import HOLDS, Commands, add_list
from symbounds.cli.results import check_with_progress
from symbounds.errors import InputError


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "latex",
        help="write results as LaTeX",
        description="Check results of the catalogue, and print them as theorems and proofs.",
    )
    parser.add_argument("ids", nargs="+", metavar="ID", help="an id or an alias")
    parser.add_argument("--standalone", action="store_true", help="print a whole document")
    add_list(parser, "--macro", metavar="NAME=TEX", help=r"your own symbol, as in 'eps=\eps'")
    parser.add_argument("--preamble", metavar="FILE", help="added to the document's preamble")
    parser.add_argument("--width", type=float, metavar="PT", help="the text width, in points")
    parser.add_argument(
        "--style",
        choices=["paper", "listing"],
        default="paper",
        help="in sentences, or with the hypotheses by name and the checker's step numbers",
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from symbounds import catalog
    from symbounds.display.latex.documents import document, passage
    from symbounds.display.latex.export import text_width
    from symbounds.syntax.latex.write.names import checked_macros

    macros = checked_macros(_macros(arguments.macro))
    width = text_width(arguments.width, arguments.standalone)
    preamble = _preamble(arguments)
    ids = list(dict.fromkeys(catalog.get(name).statement.id for name in arguments.ids))
    passages = [
        passage(result, macros, width, style=arguments.style, beside=ids)
        for result in check_with_progress(ids)
    ]
    text = document(passages, preamble, width) if arguments.standalone else "\n\n".join(passages)
    print(text.rstrip("\n"))
    return HOLDS


def _macros(settings: list[str]) -> dict[str, str]:
    macros: dict[str, str] = {}
    for setting in settings:
        name, equals, tex = setting.partition("=")
        if not equals:
            raise InputError(rf"--macro {setting}: write NAME=TEX, as in 'eps=\eps'")
        if macros.setdefault(name.strip(), tex) != tex:
            raise InputError(f"--macro gives {name.strip()} twice")
    return macros


def _preamble(arguments: argparse.Namespace) -> str:
    if arguments.preamble is None:
        return ""
    if not arguments.standalone:
        raise InputError("--preamble needs --standalone")
    try:
        return Path(arguments.preamble).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {arguments.preamble}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {arguments.preamble}: it is not UTF-8 text") from None
