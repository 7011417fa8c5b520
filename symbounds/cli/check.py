"""``symbounds check``: one claim, or a draft in LaTeX."""

import os
import re
import sys
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext

from symbounds.cli.common import (
    Commands,
    add_json,
    add_list,
    add_timeout,
    exit_status,
    print_json,
    witness_json,
)
from symbounds.cli.deriving import suggestion_json, suggestions_for
from symbounds.errors import InputError
from symbounds.syntax import formats

_CLAIM_FLAGS = (
    "assume",
    "integer",
    "random",
    "function",
    "vector",
    "matrix",
    "lemma",
    "substitute",
    "cases",
    "explain",
    "suggest",
)
_DRAFT_FLAGS = ("fail_on_findings", "all", "html", "github", "root", "watch")


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "check",
        help="prove or refute a claim, or check the steps of a draft",
        description="Prove or refute a claim, or check each displayed step of a draft: a .tex, "
        ".md or .ipynb file, a folder, or a .zip, .tar or .gz archive.",
        epilog='Example: symbounds check "log(1+x) <= x" -a "x > -1" --explain',
    )
    parser.add_argument("claim", metavar="CLAIM|FILE")
    add_timeout(parser, "seconds for the claim, or for each step of a file (default 10)")
    add_json(parser)
    claim = parser.add_argument_group("for a claim")
    add_list(claim, "-a", "--assume", metavar="CONDITION", help="an assumption")
    add_list(claim, "--integer", metavar="NAME", help="a name that is an integer")
    add_list(claim, "--random", metavar="NAME", help="a name that is random")
    add_list(claim, "--function", metavar="NAME", help="a name that is an unspecified function")
    add_list(claim, "--vector", metavar="NAME", help="a name that is a vector, of any dimension")
    add_list(claim, "--matrix", metavar="NAME", help="a name that is a square matrix")
    add_list(claim, "--lemma", metavar="RELATION", help="a hint: prove this first, then use it")
    add_list(claim, "--substitute", metavar="NAME=FORMULA", help="a hint: change a variable")
    add_list(claim, "--cases", metavar="CONDITION", help="a hint: split on this condition")
    claim.add_argument("--explain", action="store_true", help="print the proof")
    claim.add_argument("--suggest", action="store_true", help="if it fails, look for proved ones")
    draft = parser.add_argument_group("for a file, a folder or an archive")
    draft.add_argument(
        "--allow-unknown", action="store_true", help="exit with 0 if steps are only left open"
    )
    draft.add_argument("--fail-on-findings", action="store_true", help="exit with 1 on a finding")
    draft.add_argument("--all", action="store_true", help="list each step, and what it relied on")
    draft.add_argument("--html", metavar="FILE", help="also write the steps, typeset, as a page")
    draft.add_argument("--github", action="store_true", help="print GitHub Actions annotations")
    draft.add_argument("--watch", action="store_true", help="report what changes on each save")
    draft.add_argument("--root", metavar="FILE", help="the main file of a chapter")
    draft.add_argument("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    if _names_a_file(arguments.claim):
        for flag in _CLAIM_FLAGS:
            if getattr(arguments, flag):
                raise InputError(
                    f"--{flag} is for a single claim; a file declares its symbols in comments "
                    "such as '% symbounds assume: $n \\ge 1$'"
                )
        from symbounds.cli import draft, watch

        arguments.file = arguments.claim
        return watch.run(arguments) if arguments.watch else draft.run(arguments)
    if arguments.allow_unknown or arguments.jobs is not None:
        raise InputError("--allow-unknown and --jobs are for a .tex file")
    for flag in _DRAFT_FLAGS:
        if getattr(arguments, flag) not in (None, False):
            raise InputError(f"--{flag.replace('_', '-')} is for a draft, not for a single claim")
    return _check_claim(arguments)


def _names_a_file(word: str) -> bool:
    if word.lower().endswith(formats.SUFFIXES) or os.path.isdir(word):
        return True
    if re.fullmatch(r"[\w./-]+/", word):  # a folder that is not there
        return True
    if os.path.exists(word) and not set(word) & set("<=>≤≥≠("):
        raise InputError(f"{word} is neither a claim nor a .tex or .md file, notebook or archive")
    return False


def _check_claim(arguments: Namespace) -> int:
    from symbounds.search.checking import check

    with _waiting():
        verdict = check(
            arguments.claim,
            arguments.assume,
            arguments.integer,
            arguments.random,
            arguments.timeout,
            functions=arguments.function,
            vectors=arguments.vector,
            matrices=arguments.matrix,
            hints=_hints(arguments),
        )
        nearby = suggestions_for(verdict, arguments.timeout) if arguments.suggest else None
    if arguments.json:
        fields = {"status": verdict.status, "reason": verdict.reason, "provided": verdict.provided}
        proof = {"explanation": verdict.explain()} if arguments.explain else {}
        cut = {"cut_short": True} if verdict.cut_short else {}
        more = {} if nearby is None else {"suggestions": list(map(suggestion_json, nearby))}
        print_json({**fields, "witness": witness_json(verdict), **cut, **proof, **more})
    else:
        from symbounds.display.terminal import console
        from symbounds.display.terminal_verdicts import write_verdict

        write_verdict(console(), verdict, arguments.explain)
        if nearby is not None and not verdict:
            print(repr(nearby))
    return exit_status([verdict.status])


def _hints(arguments: Namespace) -> list[object]:
    """Substitutions come first, so that the other hints may use the new variables."""
    if not (arguments.substitute or arguments.lemma or arguments.cases):
        return []
    from symbounds.search.prove.real import hints

    found: list[object] = []
    for equation in arguments.substitute:
        name, equals, value = equation.partition("=")
        if not equals:
            raise InputError(f"--substitute takes NAME=FORMULA, as in u=x/y, not {equation!r}")
        found.append(hints.substitution(**{name.strip(): value.removeprefix("=")}))
    found += map(hints.lemma, arguments.lemma)
    return found + ([hints.cases(*arguments.cases)] if arguments.cases else [])


def _waiting() -> AbstractContextManager[object]:
    if not sys.stderr.isatty():
        return nullcontext()
    from symbounds.display.terminal import progress

    return progress("checking", 1)
