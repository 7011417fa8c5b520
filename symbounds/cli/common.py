"""What the commands share: the argument parser, exit statuses and JSON."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from symbounds.errors import InputError

if TYPE_CHECKING:
    from symbounds.kernel.verdict import Verdict

HOLDS, FAILS, BAD_INPUT, OPEN = 0, 1, 2, 3
Commands: TypeAlias = "argparse._SubParsersAction[Parser]"


class _Once(argparse.Action):
    """Stores a value as argparse does, but never in place of another that was given."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        given = vars(namespace).setdefault("_given", {})
        if given.setdefault(self.dest, values) != values and option_string:
            parser.error(f"{option_string} is given twice, with different values; give it once")
        setattr(namespace, self.dest, values)


class Parser(argparse.ArgumentParser):
    """Raises InputError for bad usage, and takes ``-x**2 <= 0`` as a formula, not an option."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(*args, **{"allow_abbrev": False, **kwargs})
        for name in (None, "store"):
            self.register("action", name, _Once)

    def _print_message(self, message: str, file: Any = None) -> None:
        (file or sys.stderr).write(message)  # argparse would hide a failure to write

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")

    def _parse_optional(self, word: str) -> Any:
        is_option = re.fullmatch(r"--[A-Za-z][-\w]*(=.*)?|-[A-Za-z]=.*|-[jo][\w./]+", word, re.S)
        if is_option or word in self._option_string_actions:
            return super()._parse_optional(word)
        return None


def exit_status(statuses: Iterable[str]) -> int:
    found = set(statuses)
    if found & {"refuted", "undefined", "vacuous"}:
        return FAILS
    return OPEN if "unknown" in found else HOLDS


def print_json(fields: Mapping[str, object]) -> None:
    """The one object that ``--json`` prints."""
    print(json.dumps({"schema": 1, **fields}, indent=2))


def witness_json(verdict: Verdict | None) -> dict[str, object] | None:
    """The witness of a verdict, or None if there is no verdict or no witness."""
    if verdict is None or verdict.counterexample is None:
        return None
    from symbounds.syntax.witnesses import to_json

    return to_json(verdict.counterexample)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_timeout(parser: argparse.ArgumentParser, what: str, default: float | None = 10) -> None:
    parser.add_argument("--timeout", type=float, default=default, metavar="S", help=what)


def add_list(parser: argparse._ActionsContainer, *flags: str, metavar: str, help: str) -> None:
    """A flag that may be repeated."""
    parser.add_argument(*flags, action="append", default=[], metavar=metavar, help=help)


def chosen_ids(arguments: argparse.Namespace) -> list[str]:
    """The catalogue's ids for the names given, or all of them. Also checks ``--jobs``."""
    from symbounds import catalog

    if arguments.jobs is not None and arguments.jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {arguments.jobs}")
    names = arguments.ids or catalog.ids()
    return list(dict.fromkeys(catalog.get(name).statement.id for name in names))
