"""A customary fact, and what is looked at to find it."""

from typing import NamedTuple

from symbounds.drafts.facts import Fact
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.context import Findings, Setting
from symbounds.syntax.latex.read.nodes import Nodes


class Custom(NamedTuple):
    text: str
    term: Term
    defines: bool = False  # its left side
    general: frozenset[str] = frozenset()  # the names for all of whose values it holds


class Reading(NamedTuple):
    nodes: Nodes
    parts: list[Term]  # of all its readings
    setting: Setting
    findings: Findings
    definitions: list[Fact]

    def calls(self, arity: int) -> list[Term]:
        return [p for p in self.parts if p.op == "call" and len(p.args) == arity + 1]

    def is_summed_over(self, term: Term) -> bool:
        return any(leaf in term.free for part in self.parts for leaf in part.bound)

    def defining(self, head: Term) -> list[Fact]:
        """The text's own definitions of a function, which go before any custom."""
        names = {head.value, *self.findings.opaque.get(head.value, ())}
        return [f for f in self.definitions if names & {s.rstrip("_") for s in f.subjects}]
