"""Break a box into lines: as few as may be, at the weakest joints, and of even length."""

import math
from dataclasses import dataclass
from itertools import accumulate, pairwise

from symbounds.syntax.latex.write.boxes import Atom, Box, Break, Piece, spell

INDENT = 2.0  # of each line after the first: one \qquad
_LINE_COST = 14
_OVERFLOW_COST = 1000
_LEAD_WIDTH = 1.3


@dataclass(frozen=True)
class Line:
    tex: str
    width: float


def break_lines(box: Box, room: float) -> list[Line]:
    """A line is wider than ``room`` only where it has no joint at all."""
    if box.width <= room:
        return [Line(box.tex, box.width)]
    pieces = box.pieces
    reach = [0.0, *accumulate(piece.width for piece in pieces)]
    joints = {k: piece for k, piece in enumerate(pieces) if isinstance(piece, Break)}
    ends = [-1, *joints, len(pieces)]
    best = [(0.0, 0)]  # for each end: the least cost up to it, and the end before
    for j, end in enumerate(ends[1:], 1):
        choice = (math.inf, 0)
        for i in range(j - 1, -1, -1):
            start = ends[i]
            width = reach[end] - reach[start + 1]
            if i:
                width += INDENT + _LEAD_WIDTH * bool(joints[start].lead)
            if width > room + INDENT + _LEAD_WIDTH and i < j - 1:
                break
            cost = best[i][0] + _LINE_COST + (joints[start].cost if i else 0)
            cost += 6 * (1 - width / room) ** 2 + _OVERFLOW_COST * (width > room) * width
            choice = min(choice, (cost, i))
        best.append(choice)
    path = [len(ends) - 1]
    while path[-1]:
        path.append(best[path[-1]][1])
    lines = []
    for i, j in pairwise(reversed(path)):
        part: list[Piece] = list(pieces[ends[i] + 1 : ends[j]])
        if i and joints[ends[i]].lead:
            part.insert(0, Atom(joints[ends[i]].lead, _LEAD_WIDTH))
        lines.append(Line(spell(part), sum(piece.width for piece in part)))
    return lines
