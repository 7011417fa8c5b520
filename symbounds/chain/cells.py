"""Which run of which notebook cell a call comes from. Outside IPython there is none."""

from __future__ import annotations

import builtins
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from traceback import walk_stack
from typing import TYPE_CHECKING, Protocol
from weakref import WeakKeyDictionary, WeakSet

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell


@dataclass(frozen=True, eq=False)
class Run:
    cell: str  # its id, or its text where the front end sends no id
    has_id: bool
    number: int = field(default_factory=count().__next__)  # a later run has a larger one

    def repeats(self, other: Run | None) -> bool:
        return other is not None and other is not self and other.cell == self.cell


class Written(Protocol):
    def withdraw(self, cell: str) -> None: ...


class _Watcher:
    def __init__(self, shell: InteractiveShell) -> None:
        self.run: Run | None = None
        self.text = ""
        self.written: defaultdict[str, WeakSet[Written]] = defaultdict(WeakSet)
        shell.events.register("pre_run_cell", self.begin)
        shell.events.register("post_run_cell", self.end)
        if under_way := shell.displayhook.exec_result:
            self.begin(under_way.info)

    def begin(self, info: ExecutionInfo) -> None:
        id = getattr(info, "cell_id", None)  # older versions of IPython have neither field
        deleted = (getattr(info, "cell_meta", None) or {}).get("deletedCells", ())
        if self.run and not id:  # a magic such as %%capture runs its body as a cell
            return
        self.text = info.raw_cell or ""
        self.run = Run(id or self.text.strip(), bool(id))
        for cell in filter(None, (id, *deleted)):
            for proof in self.written.pop(cell, ()):
                proof.withdraw(cell)

    def end(self, result: ExecutionResult | None) -> None:
        if result is None or result.info is None or result.info.raw_cell == self.text:
            self.run = None


_WATCHERS: WeakKeyDictionary[InteractiveShell, _Watcher] = WeakKeyDictionary()


def current_run(writing_to: Written | None = None) -> Run | None:
    """``writing_to`` is told when this cell is run again or deleted, if the cell has an id."""
    get_shell = getattr(builtins, "get_ipython", None)
    if get_shell is None or (shell := get_shell()) is None:
        return None
    if shell not in _WATCHERS:
        _WATCHERS[shell] = _Watcher(shell)
    watcher = _WATCHERS[shell]
    if watcher.run is None or _is_importing():
        return None
    if writing_to is not None and watcher.run.has_id:
        watcher.written[watcher.run.cell].add(writing_to)
    return watcher.run


def _is_importing() -> bool:
    """A module is run once, so a cell that is run again would not bring back what it wrote."""
    callers = (frame.f_globals.get("__name__") for frame, _ in walk_stack(sys._getframe()))
    return "importlib._bootstrap" in callers
