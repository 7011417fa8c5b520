"""A chain or a single statement as its author wrote it, and the lines that it asks to prove."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from symbounds.chain.plan import Frame, Line, Values
from symbounds.chain.setting import Setting
from symbounds.errors import InputError
from symbounds.kernel.chance.logic import linked
from symbounds.kernel.core import Refusal
from symbounds.terms.binding import substitute
from symbounds.terms.tree import RELATIONS, Term, all_of, node


@dataclass(frozen=True)
class Row:
    claim: Term  # as written
    by: tuple[Any, ...] = ()
    why: str = ""
    choice: Values = ()  # the row puts these values for parameters
    optimal: bool = False


@dataclass(frozen=True)
class Block:
    frame: Frame
    rows: tuple[Row, ...] = ()
    title: str = ""
    is_chain: bool = True
    symbols: tuple[Term, ...] = ()  # what the sympy symbols of a chain on its own say of themselves

    @property
    def choices(self) -> Values:
        return tuple(pair for row in self.rows for pair in row.choice)

    def frames(self) -> list[Frame]:
        """The frame of each row, and last that of the conclusion: a choice ends its parameter."""
        frames = [self.frame]
        for row in self.rows:
            chosen = dict(row.choice).keys()
            each = tuple(scope for scope in frames[-1].each if scope[0] not in chosen)
            frames.append(
                Frame(each, tuple(a for a in frames[-1].assume if a.free.isdisjoint(chosen)))
            )
        return frames

    def links(self) -> list[tuple[int, Values]]:
        """The rows that are links of the chain, each with the choices that come after it."""
        return [
            (k, tuple(pair for later in self.rows[k:] for pair in later.choice))
            for k, row in enumerate(self.rows)
            if not row.choice
        ]

    @property
    def conclusion(self) -> Term:
        """As written."""
        if not self.is_chain:
            return self.rows[0].claim
        try:
            return linked([chosen(self.rows[k].claim, values) for k, values in self.links()])
        except Refusal as refusal:
            signs = ", ".join(RELATIONS[self.rows[k].claim.op] for k, _ in self.links())
            raise InputError(f"step {len(self.rows)}: {refusal} ({signs})") from None


def chosen(term: Term, values: Values) -> Term:
    for leaf, value in values:
        term = substitute(term, {leaf: value})
    return term


def lines_of(block: Block, setting: Setting, steps: list[Line]) -> list[Line]:
    """All that a block must prove. ``steps`` has a line, with its hints, for each row.

    A row that makes a choice is preceded by lines that are not shown: that the choice is allowed
    and, if asked, that it is the best.
    """
    frames = [setting.expand_frame(frame) for frame in block.frames()]
    if not block.is_chain:
        return [replace(steps[0], frame=frames[0], is_kept=True)]
    lines: list[Line] = []
    placed: list[Line] = []
    for k, (row, step) in enumerate(zip(block.rows, steps, strict=True)):
        before, after = frames[k : k + 2]
        step = replace(step, frame=before)
        if row.choice:
            values = {leaf: setting.expand(value) for leaf, value in row.choice}
            asked = [c for c in before.conditions if not c.free.isdisjoint(values)]
            itself = [node("eq", value, value) for value in values.values()]  # so it is defined
            allowed = all_of([*itself, *(substitute(condition, values) for condition in asked)])
            lines.append(Line(allowed, after, step.hints, is_kept=True))
            if row.optimal:
                upward = any(other.claim.op in ("le", "lt") for other in block.rows[:k])
                old, new = step.claim.args
                lines.append(Line(node("le" if upward else "ge", new, old), before, step.hints))
            equal = tuple(node("eq", leaf, value) for leaf, value in values.items())
            step = replace(step, frame=replace(before, assume=(*before.assume, *equal)))
        placed.append(step)
        lines.append(step)
    links = tuple(
        (placed[k], tuple((leaf, setting.expand(value)) for leaf, value in values))
        for k, values in block.links()
    )
    end = linked([chosen(line.claim, values) for line, values in links])
    return [*lines, Line(end, frames[-1], links=links, is_kept=True)]
