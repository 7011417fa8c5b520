r"""Comments about some entries of a sequence: x_1, \dots, x_n, or x_i for i \in [n]."""

from dataclasses import replace
from functools import partial

from symbounds.kernel.terms import Term, var
from symbounds.syntax.latex.read.context import Findings, Setting
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, letters, solid, split, tex
from symbounds.syntax.latex.read.ranges import listed_range


def without_dots(nodes: Nodes) -> tuple[Nodes, Nodes]:
    r"""With x_i for a leading x_1, \dots, x_n; and the range, as i = 1, \dots, n."""
    parts = solid(nodes)
    at = next((k for k, part in enumerate(parts[:5]) if part.is_sign(r"\dots")), 0)
    if at not in (2, 4) or len(parts) < at + 3:
        return nodes, ()
    entries = [*parts[:at:2], parts[at + 2]]
    are_alike = len({replace(entry, sub=None) for entry in entries}) == 1
    commas = all(part.is_sign(",") for part in parts[1 : at + 2 : 2])
    if not (are_alike and commas and all(entry.sub for entry in entries)):
        return nodes, ()
    name = next((letter for letter in "ijk" if letter not in letters(parts)), None)
    if name is None:
        return nodes, ()
    index = Node("letter", name, parts[0].token, spelling=name)
    listed = sum((part.sub or (part,) for part in parts[: at + 3]), ())
    sign = Node("relation", "eq", index.token, spelling="=")
    return (replace(entries[0], sub=(index,)), *parts[at + 3 :]), (index, sign, *listed)


def index_range(
    nodes: Nodes, setting: Setting, findings: Findings
) -> tuple[Nodes, tuple[Term, ...]]:
    """The formula without the range of its index; and that index with its limits, if any."""
    body, *spans = split(nodes, lambda part: part.kind == "logic" and part.text == "forall")
    if len(spans) == 1 and solid(body):
        nodes, span = solid(body), solid(spans[0])
        nodes = nodes[:-1] if nodes[-1].is_sign(",") else nodes
    else:
        nodes, span = without_dots(nodes)
    if not span or tex(span) in set("ijktn"):  # a free index needs no range
        return nodes, ()
    is_index = span[0].kind == "letter" and not span[0].has_scripts
    if not is_index or len(span) < 3 or span[1].text not in ("eq", "in"):
        raise _unclear(span)
    [limits, *others] = readings(partial(_limits, span), span[2:], setting, findings)[0]
    if others:
        raise _unclear(span)
    return nodes, (var(span[0].text), *limits.args)


def _limits(span: Nodes, reader: Reader, nodes: Nodes) -> Term:
    limits = listed_range(reader, nodes)
    if limits is None:
        raise _unclear(span)
    return Term("tuple", limits)


def _unclear(span: Nodes) -> Unread:
    return Unread(rf"write the range {tex(span)} in the form i = 1, \dots, n")
