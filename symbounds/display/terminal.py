"""Text for a terminal. It is plain ASCII, and a status is always a word, never a colour alone."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.text import Text

from symbounds.display.authored import plain
from symbounds.kernel.terms import Term

STATUS_WIDTH = len("conditional")
_STYLES = {
    "proved": "green",
    "cited": "cyan",
    "conditional": "cyan",
    "refuted": "bold red",
    "undefined": "bold red",
    "vacuous": "bold magenta",
    "unknown": "yellow",
    "finding": "bold red",
    "tested": "blue",
    "open": "yellow",
}
_NARROWEST = 20
_RELATIONS = ("<=", "<", ">=", ">", "==", "!=")
_CONTROLS = {code: repr(chr(code))[1:-1] for code in [*range(9), *range(11, 32), *range(127, 160)]}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which here means "refuted"


def console(*, stderr: bool = False) -> Console:
    """A console that takes every string literally: ``a[i]`` is no markup."""
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def status_text(status: str, width: int = 0) -> Text:
    return Text.assemble((str(status), _STYLES.get(status, "")), " " * (width - len(status)))


def write(
    out: Console, words: object, indent: int = 0, label: Text | str = "", style: str = ""
) -> None:
    """A paragraph that wraps under its own first word, after an optional label."""
    first = Text.assemble(" " * indent, label)
    width = max(out.width - len(first), _NARROWEST)
    for line in plain(words).translate(_CONTROLS).split("\n"):
        is_table = "  " in line.strip()
        hang = "" if label else "    "
        rows = _wrapped(line, width, "  " if label and isinstance(words, Term) else hang)
        for row in [line] if is_table else rows:
            whole = Text.assemble(first, (row, style))
            whole.rstrip()
            out.print(whole, soft_wrap=True)
            first = Text(" " * len(first))


def write_line(out: Console, *parts: Text | str) -> None:
    """One line that is never broken, so that a path or a line of source can be copied."""
    inert = (p.translate(_CONTROLS).replace("\n", " ") if isinstance(p, str) else p for p in parts)
    out.print(Text.assemble(*inert), soft_wrap=True)


def _wrapped(line: str, width: int, hang: str) -> list[str]:
    """Break at spaces: outside brackets if possible, and in a formula before a relation."""
    rows: list[str] = []
    lead, depth = "", 0
    while len(lead) + len(line) > width:
        room = width - len(lead)
        breaks: list[tuple[int, int, int]] = []  # (cost, position, depth of brackets)
        for position, letter in enumerate(line):
            depth += (letter in "([") - (letter in ")]")
            if position > room and breaks:
                break
            if letter == " " and line[:position].strip():
                penalty = _awkwardness(
                    line[max(position - 3, 0) : position], line[position + 1 : position + 4]
                )
                breaks.append((room - position + 14 * depth + penalty, position, depth))
        if not breaks:
            break
        _, position, depth = min(breaks)
        rows.append(lead + line[:position])
        lead, line = hang, line[position + 1 :]
    return [*rows, lead + line]


def _awkwardness(before: str, after: str) -> int:
    """What a break between these costs, in columns."""
    is_lone_letter = " " in before[-2:] or len(before) < 3  # as in "x > 0", best kept whole
    if after.partition(" ")[0] in _RELATIONS and not is_lone_letter:
        return -20
    return 30 if before.rpartition(" ")[2] in (*_RELATIONS, "+", "-", "=") else 0


@contextlib.contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[str], None]]:
    """Gives ``advance(label)``. On standard error: a bar in a terminal, else a line an item."""
    errors = console(stderr=True)
    if not (errors.is_interactive and sys.stderr.isatty()):
        done = iter(range(1, sys.maxsize))

        def announce(label: str = "") -> None:
            if total != 1:
                write(errors, f"[{next(done)}/{total or '?'}] {label or description}")

        yield announce
        return

    from rich import progress as bars

    columns: list[bars.ProgressColumn] = [bars.TextColumn("{task.description}", markup=False)]
    if total is not None and total > 1:
        columns += [bars.BarColumn(20), bars.MofNCompleteColumn()]
    columns += [bars.TimeElapsedColumn(), bars.TextColumn("{task.fields[label]}", markup=False)]
    with bars.Progress(*columns, console=errors, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total, label="")

        def advance(label: str = "") -> None:
            bar.update(task, advance=1, label=label)

        yield advance
