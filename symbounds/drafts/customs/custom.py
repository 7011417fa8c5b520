"""A customary fact, and what is looked at to find it."""

from collections.abc import Sequence
from typing import NamedTuple

from symbounds.drafts.context.facts import Fact
from symbounds.drafts.english.described import said_of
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
    whole: Term  # all its readings
    parts: list[Term]  # of that
    setting: Setting
    findings: Findings
    facts: Sequence[Fact]

    @property
    def valued(self) -> set[str]:
        """The symbols that the text gives a value."""
        return {s for fact in self.facts if fact.defines and not fact.steps for s in fact.subjects}

    def said_of(self, *terms: Term) -> str:
        return said_of(self.facts, (name for term in terms for name in term.names))

    def calls(self, arity: int) -> list[Term]:
        return [p for p in self.parts if p.op == "call" and len(p.args) == arity + 1]

    def is_summed_over(self, term: Term) -> bool:
        return any(leaf in term.free for part in self.parts for leaf in part.bound)

    def defining(self, head: Term) -> list[Fact]:
        """The text's own definitions of a function, which go before any custom."""
        names = {head.value, *self.findings.opaque.get(head.value, ())}
        return [f for f in self.facts if f.defines and names & {s.rstrip("_") for s in f.subjects}]
