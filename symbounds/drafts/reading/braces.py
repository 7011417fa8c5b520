r"""The names that \underbrace gives to parts of a formula."""

import re
from collections.abc import Iterator

from symbounds.drafts.context.facts import is_named
from symbounds.syntax.latex.read.bound import binds, bound_letters
from symbounds.syntax.latex.read.nodes import Node, Nodes, letters, solid, tex, walk
from symbounds.syntax.latex.read.vocabulary import ORDERS

_NO_NAME = re.compile(r"[a-z]|[NRZ]bb|Ncal")  # a count, a space or a law


def named_parts(nodes: Nodes) -> Iterator[Nodes]:
    """For each, the equation between the name and the part."""
    for brace in (part for part in walk(nodes) if part.kind == "group" and part.label):
        name = brace.label[brace.label[0].kind == "relation" :]
        is_equal = name == brace.label or brace.label[0].text in ("eq", "defines", "defined")
        if is_equal and _is_a_name(name) and _stands_alone(brace, nodes):
            yield *name, Node("relation", "eq", brace.token, spelling="="), *brace.inside


def _is_a_name(label: Nodes) -> bool:
    if not is_named(label) or ORDERS.fullmatch(label[0].text):
        return False
    if label[0].kind == "word":
        return bool(label[0].sub or re.fullmatch("[IV]+", label[0].text))
    is_bare = len(label) == 1 and not label[0].has_scripts
    is_at_letters = all(p.kind != "digit" for bracket in label[1:] for p in walk(bracket.inside))
    return is_at_letters and not (
        _NO_NAME.fullmatch(label[0].text) and (is_bare or label[0].text[1:])
    )


def _stands_alone(brace: Node, nodes: Nodes) -> bool:
    """Whether the part is a term, and its name shows each index that is bound around it."""
    inside = solid(brace.inside)
    if not inside or r"\dots" in tex(inside) or any(p.kind == "relation" for p in inside):
        return False
    own = [part for part in walk(inside) if binds(part)]
    around = tuple(p for p in walk(nodes) if binds(p) and not any(p is inner for inner in own))
    indices = bound_letters(around) - bound_letters(inside)
    return indices & letters(inside) <= letters(brace.label) and not inside[0].is_sign("+")
