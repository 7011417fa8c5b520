r"""\Sigma and \Pi, where they are typed for \sum and \prod."""

from dataclasses import replace

from symbounds.syntax.latex.read.context import Setting
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    OutOfScope,
    letters,
    solid,
    split,
    tex,
    walk,
)

_MEANT = {"Pi": "prod", "Sigma": "sum"}


def with_operators(nodes: Nodes, setting: Setting) -> Nodes:
    """One with a range is an operator. So is one whose index does not reach the other side."""
    if not any(part.text in _MEANT and part.sub for part in walk(nodes)):
        return nodes
    sides = split(nodes, lambda part: part.kind == "relation")
    shared = {name for name in "ijkl" if sum(name in letters(side) for side in sides) != 1}
    return _converted(nodes, setting, shared)


def _converted(nodes: Nodes, setting: Setting, shared: set[str]) -> Nodes:
    result = []
    for k, part in enumerate(nodes):
        body = split(nodes[k + 1 : k + 99], lambda p: p.kind == "relation")[0]
        if part.kind == "letter" and part.text in _MEANT and _binds(part, body, setting, shared):
            part = replace(part, kind="op", text=_MEANT[part.text], spelling="")
        parts = tuple(_converted(inner, setting, shared) for inner in part.parts)
        above = part.sup and _converted(part.sup, setting, shared)
        result.append(replace(part, parts=parts, sup=above))
    return tuple(result)


def _binds(capital: Node, body: Nodes, setting: Setting, shared: set[str]) -> bool:
    index, *rest = solid(capital.sub or ()) or (capital,)
    if index.kind != "letter" or len(index.text) > 1 or not index.text.islower():
        return False
    if rest:
        return rest[0].text == "eq" or (rest[0].text == "in" and index.text in letters(body))
    key = capital.text + "_"
    is_symbol = any(key in own for own in (setting.nouns, setting.scalars, setting.matrices))
    if is_symbol or not setting.opaque or index.text not in letters(body):
        return False
    if tex(capital.sup or ()) not in ("", *"nmdNKT"):
        return False
    if index.text in shared or index.text not in "ijkl":
        raise OutOfScope(f"its \\{capital.text} may stand for \\{_MEANT[capital.text]}")
    return True
