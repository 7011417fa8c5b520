"""Typeset material that knows its width, its height and where it may be broken over lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from symbounds.syntax.latex.write.metrics import SCRIPT_SCALE, math_width

_DEPTH_COST = 6  # of a break, for each bracket that it splits
_ENDS_IN_WORD = re.compile(r"(\\[a-zA-Z]+|[_^][a-zA-Z0-9*])$")


class Height(IntEnum):
    LINE = 0
    NESTED = 1  # one line, but its brackets must stand out from those inside
    SMALL_FRACTION = 2
    FRACTION = 3
    OPERATOR = 4  # a sum with its limits, or the root of a fraction


_SIZES = ("big", "big", "Big", "bigg", "Bigg")
_BRACKET_WIDTHS = (0.0, 0.6, 0.85, 0.95, 1.1)


@dataclass(frozen=True)
class Atom:
    tex: str
    width: float


@dataclass(frozen=True)
class Break:
    """A place where a line may end. ``lead`` then starts the next, in place of ``tex``."""

    cost: float
    tex: str = ""
    width: float = 0.0
    lead: str = ""


@dataclass(frozen=True)
class Bracket:
    sign: str
    side: str  # l, m or r
    height: Height

    @property
    def width(self) -> float:
        return max(math_width(self.sign), _BRACKET_WIDTHS[self.height]) + 0.56 * (self.side == "m")

    def tex(self, split: bool) -> str:
        r"""\left and \right cannot span lines, so a pair that is split gets a fixed size."""
        if split or self.height == Height.NESTED:
            sized = f"\\{_SIZES[self.height]}{self.side}{self.sign}"
            return f" {sized} " if self.side == "m" else sized
        if self.side == "m":
            return r" \,\middle|\, " if self.height else r" \mid "
        return {"l": r"\left", "r": r"\right"}[self.side] * bool(self.height) + self.sign


Piece = Atom | Break | Bracket


@dataclass(frozen=True)
class Box:
    pieces: tuple[Piece, ...] = ()
    height: Height = Height.LINE

    @cached_property
    def width(self) -> float:
        return sum(piece.width for piece in self.pieces)

    @cached_property
    def tex(self) -> str:
        return spell(self.pieces)

    def with_break_cost(self, extra: float) -> Box:
        dearer = (
            replace(p, cost=p.cost + extra) if isinstance(p, Break) else p for p in self.pieces
        )
        return Box(tuple(dearer), self.height)


def spell(pieces: Sequence[Piece]) -> str:
    """The LaTeX of one line. Brackets whose partner is on another line are given their size."""
    split, groups = set(), list[list[int]]()
    for k, piece in enumerate(pieces):
        if not isinstance(piece, Bracket):
            continue
        if piece.side == "l":
            groups.append([k])
        elif not groups:
            split.add(k)
        elif piece.side == "m":
            groups[-1].append(k)
        else:
            groups.pop()
    split.update(*groups)
    parts = [""]
    for k, piece in enumerate(pieces):
        tex = piece.tex(k in split) if isinstance(piece, Bracket) else piece.tex
        if tex[:1].isalnum() and _ENDS_IN_WORD.search(parts[-1][-30:]):
            tex = " " + tex
        if tex:
            parts.append(tex)
    return "".join(parts).strip()


def atom(tex: str, width: float | None = None, height: Height = Height.LINE) -> Box:
    return Box((Atom(tex, math_width(tex) if width is None else width),), height)


def gap(cost: float, tex: str = "", width: float = 0.0, lead: str = "") -> Box:
    return Box((Break(cost, tex, width, lead),))


def row(*parts: Box | str) -> Box:
    boxes = [atom(part) if isinstance(part, str) else part for part in parts]
    pieces = tuple(piece for box in boxes for piece in box.pieces)
    return Box(pieces, max((box.height for box in boxes), default=Height.LINE))


def joined(separator: Box, parts: Iterable[Box]) -> Box:
    return row(*[box for part in parts for box in (separator, part)][1:])


def fenced(opening: str, closing: str, *parts: Box, least: Height = Height.LINE) -> Box:
    """Brackets that grow with their contents. A second part stands after a bar."""
    height = max(least, *(part.height for part in parts))
    bar = Box((Break(1), Bracket("|", "m", height)))
    inside = joined(bar, parts).with_break_cost(_DEPTH_COST).pieces
    return Box((Bracket(opening, "l", height), *inside, Bracket(closing, "r", height)), height)


def parenthesized(box: Box) -> Box:
    return fenced("(", ")", box)


def braced(tex: str) -> str:
    """A script's argument: one letter or digit needs no braces."""
    return tex if len(tex) == 1 else f"{{{tex}}}"


def script(sign: str, box: Box) -> Box:
    return atom(sign + braced(box.tex), SCRIPT_SCALE * box.width + 0.05)


def limits(low: Box, high: Box) -> Box:
    width = SCRIPT_SCALE * max(low.width, high.width) + 0.05
    return atom(f"_{{{low.tex}}}^{{{high.tex}}}", width)
