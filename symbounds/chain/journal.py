"""What was written into a proof, and by which cell, so that a cell can be run again.

This decides only which lines a proof has. They are checked afresh after every change.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from symbounds.chain.blocks import Block
from symbounds.chain.cells import Run
from symbounds.kernel.terms import RELATIONS, Term

Item = TypeVar("Item")


@dataclass(eq=False)
class Link:
    """A chain as one call left it."""

    block: Block
    run: Run | None = None
    before: Link | None = field(default=None, repr=False)
    has_failed: bool = False  # a check found that the line which ends here does not hold

    def lineage(self) -> Iterator[Link]:
        link: Link | None = self
        while link is not None:
            yield link
            link = link.before

    def rewound(self, run: Run | None) -> Link:
        """The chain as it was before an earlier run of this cell went on with it."""
        if run is None:
            return self
        links = list(self.lineage())
        own = [link for link in links if run.repeats(link.run) and link.run is not links[-1].run]
        return (own[-1].before or self) if own else self


class Placed(NamedTuple):
    """A link of the proof, on top of the steps that come before it now."""

    link: Link
    block: Block
    before: Link | None


@dataclass(eq=False)
class _Section:
    run: Run | None
    cell: str | None  # None if nothing replaces it
    items: list[object] = field(default_factory=list)
    had_failed: bool = False  # a line of the run that was replaced

    def clear(self) -> None:
        if self.items:
            self.had_failed = any(isinstance(x, Link) and x.has_failed for x in self.items)
        self.items = []


class Journal:
    """What the run ``made_in`` wrote stays: to run that cell again makes another result."""

    def __init__(self, made_in: Run | None = None) -> None:
        self._made_in = made_in
        self._sections: list[_Section] = []
        self._placed: dict[Link, Placed | None] = {}
        self._live: set[Link] = set()

    def add(self, run: Run | None, item: object) -> None:
        cell = None if run is None or run is self._made_in else run.cell
        section = self._section(cell)
        if section is None and self._sections and self._sections[-1].run is run:
            section = self._sections[-1]
        if section is None:
            self._sections.append(section := _Section(run, cell))
        elif section.run is not run:
            self.withdraw(section.cell)
            section.run = run
        section.items.append(item)
        if isinstance(item, Link):
            self._live.add(item)
            if cell is not None:  # it may stand in for a link that was withdrawn
                self._placed = {}

    def withdraw(self, cell: str | None) -> None:
        """The cell keeps its place among the others."""
        if section := self._section(cell):
            section.clear()
            self._placed, self._live = {}, set(self.items(Link))

    def move_after(self, run: Run | None, needed: Collection[Link]) -> None:
        """A cell that is run again may need one that was added above it in the meantime."""
        section = self._section(run.cell) if run else None
        if section is None or section.run is not run:
            return
        here = self._sections.index(section)
        later = enumerate(self._sections[here:], here)
        places = [k for k, other in later if any(x is y for x in other.items for y in needed)]
        self._sections.insert(max(places, default=here), self._sections.pop(here))

    def is_retry(self, run: Run | None) -> bool:
        section = self._section(run.cell) if run else None
        return section is not None and section.had_failed

    def _section(self, cell: str | None) -> _Section | None:
        return None if cell is None else next((s for s in self._sections if s.cell == cell), None)

    def items(self, kind: type[Item]) -> list[Item]:
        return [item for s in self._sections for item in s.items if isinstance(item, kind)]

    def placed(self, link: Link) -> Placed | None:
        """A withdrawn link is still there if its cell has said the same again."""
        if link not in self._placed:
            self._placed[link] = self._place(link)
        return self._placed[link]

    def _place(self, link: Link) -> Placed | None:
        if link not in self._live:
            section = self._section(link.run.cell) if link.run else None
            again = (x for x in (section.items if section else ()) if isinstance(x, Link))
            same = next((x for x in again if _says(x.block) == _says(link.block)), None)
            return None if same is None else self.placed(same)
        if link.before is None:
            return Placed(link, link.block, None)
        if (before := self.placed(link.before)) is None:
            return None
        if before.block is link.before.block:
            return Placed(link, link.block, before.link)
        rows = (*before.block.rows, link.block.rows[-1])
        return Placed(link, replace(link.block, rows=rows, title=before.block.title), before.link)

    def lines(self) -> list[Placed]:
        """Each chain at its full length. One that is continued twice becomes two."""
        lines: list[Placed] = []
        ends: dict[Link | None, int] = {}
        for now in filter(None, map(self.placed, self.items(Link))):
            k = ends[now.link] = ends.pop(now.before, len(lines))
            lines[k : k + 1] = [now]
        return [line for k, line in enumerate(lines) if not _is_retyped(k, lines)]

    def line_of(self, link: Link) -> int | None:
        """The place of the line that it is part of."""
        now = self.placed(link)
        for k, line in enumerate(self.lines() if now else ()):
            if any(self.placed(other) is now for other in line.link.lineage()):
                return k
        return None

    def earlier(self, link: Link) -> list[Block]:
        """The lines that come before this link, or before what has taken its place."""
        lines, end = self.lines(), self.line_of(link)
        if end is None and link.run is not None:
            end = next((k for k, line in enumerate(lines) if link.run.repeats(line.link.run)), None)
        return [line.block for line in lines[:end]]


def _says(block: Block) -> object:
    return block.frame, block.is_chain, [(row.claim, row.choice) for row in block.rows]


def _is_retyped(place: int, lines: Sequence[Placed]) -> bool:
    """With no ids, an edited cell looks like a new one. So a line gives way only to another try
    at it after it has failed, or to the very next line if that concludes the same."""
    old = lines[place]
    if (run := _run_without_id(old)) is None:
        return False
    for k, new in enumerate(lines):
        other = _run_without_id(new)
        if other is None or other is run:
            continue
        is_later = k > place or other.number > run.number  # an edit may be taken back
        if old.link.has_failed and is_later and _is_another_try(new.block, old.block):
            return True
        sums_up = old.block.is_chain and not new.block.is_chain  # and may need those steps
        if k == place + 1 and not sums_up and _concludes(new.block) == _concludes(old.block):
            return True
    return False


def _run_without_id(line: Placed) -> Run | None:
    run = line.link.run
    return run if line.block.rows and run and not run.has_id else None


def _is_another_try(new: Block, old: Block) -> bool:
    """A bound from below is no try at a bound from above."""
    signs = {row.claim.op for row in (*new.rows, *old.rows)}
    is_opposite = bool(signs & {"le", "lt"} and signs & {"ge", "gt"})
    return _start(new) is _start(old) and not is_opposite


def _start(block: Block) -> Term:
    claim = block.rows[0].claim
    return claim.args[0] if claim.op in RELATIONS else claim


def _concludes(block: Block) -> object:
    return block.frame_for_use(), block.conclusion
