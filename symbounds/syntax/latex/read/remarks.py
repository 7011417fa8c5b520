"""The reasons that an author writes beside the steps of a chain."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.nodes import Node, Nodes, solid, split, tex, walk
from symbounds.syntax.latex.read.statements import LABEL, ungrouped

_REFERENCES = (r"\eqref", r"\ref", r"\cref", r"\Cref", r"\cite")


def reasons(nodes: Nodes) -> list[str]:
    """LaTeX for each relation sign. What stands beside a row goes with its last sign."""
    claims = [statement for statement in lay_out(nodes).statements if statement.role == "claim"]
    claimed = {id(part) for statement in claims for part in statement.nodes}
    found: list[list[str]] = [[] for statement in claims for _ in statement.signs]
    step = -1
    for row in split(ungrouped(nodes), lambda part: part.kind == "row") if found else ():
        for sign in (part for part in row if part.kind == "relation" and id(part) in claimed):
            step += 1
            found[step].append(_spoken(sign.label))
        found[max(step, 0)].append(_spoken([part for part in row if id(part) not in claimed]))
    return [" ".join(filter(None, parts)) for parts in found]


def _spoken(nodes: Sequence[Node]) -> str:
    parts = tuple(part for part in solid(tuple(nodes)) if not LABEL.fullmatch(tex([part])))
    said = " ".join(_pieces(parts)).strip(" ,;.:")
    if LABEL.fullmatch(said):
        return ""
    return re.sub(r" (?=[,;.:])", "", re.sub(r"^\(([^()]*)\)$", r"\1", said))


def _pieces(nodes: Nodes) -> Iterator[str]:
    for is_prose, run in groupby(nodes, _is_prose):
        if not is_prose:
            yield f"${tex(run)}$"
            continue
        for part in run:
            if part.token.text in _REFERENCES:
                yield f"{part.token.text}{{{part.text[1:-1]}}}"
            else:
                yield (
                    f"({' '.join(_pieces(solid(part.inside)))})"
                    if part.kind == "bracket"
                    else part.text
                )


def _is_prose(part: Node) -> bool:
    if part.is_bracket("(", "["):
        return any(map(_is_words, walk(part.inside)))
    return _is_words(part) or part.is_sign(",", ";", ".", ":")


def _is_words(part: Node) -> bool:
    return part.kind in ("text", "word") and not part.has_scripts
