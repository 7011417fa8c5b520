"""One displayed relation, with all that was read in it and around it."""

from dataclasses import dataclass, field

from symbounds.drafts.context.facts import (
    Fact,
)
from symbounds.drafts.reading.scope import Scope
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.nodes import (
    Nodes,
)
from symbounds.syntax.latex.read.source import Token

INLINE = "inline"  # what a relation of the prose is passed over as


@dataclass(eq=False)
class Step:
    sign: Token
    text: str  # in LaTeX, with the macros expanded
    scope: Scope
    lines: tuple[int, int]
    readings: list[Term] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    givens: list[Term] = field(default_factory=list)  # conditions that the display itself sets
    nodes: Nodes = ()
    facts: list[Fact] = field(default_factory=list)  # all that the text says around it
    cites: list[Fact] = field(default_factory=list)  # what it refers to by a label
    results: list[Fact] = field(default_factory=list)  # the lemmas before it
    glossary: list[Fact] = field(default_factory=list)  # notation that no longer stands
    aims: list[Fact] = field(default_factory=list)  # the statements in whose proof it is
    asserts: list[Fact] = field(default_factory=list)  # itself, and the ends of its chain
    general: set[str] = field(default_factory=set)  # the letters that its display quantifies
    remarks: list[str] = field(default_factory=list)  # what its reading takes for granted
    display: int = 0  # the number of its display
    links: int = 1  # of its chain
    first: "Step | None" = None  # the first of those, in a proof by induction
    follows: bool = False  # the text draws it from the display before
    hedges: list[str] = field(default_factory=list)  # why a failure may be no error
    unread: str = ""
    is_out_of_scope: bool = False
    passed_over: str = ""  # what it is, if it is no claim
    cited: str = ""
    has_measure: bool = False  # its E and P have a subscript
    averaged: frozenset[str] = frozenset()  # the letters of that subscript
    has_root: bool = False  # it has \sqrt[n], which authors also take of negative numbers
    may_define: bool = False
    names_a_function: bool = False  # it follows words such as "the function F"
    prose: str = ""  # the last sentences of its section before it
    typed: str = ""  # all of its display
    strangers: frozenset[str] = frozenset()  # its symbols that the text around it never has
