"""What the reading of a draft carries from one display to the next."""

from symbounds.drafts.context.facts import (
    Fact,
)
from symbounds.drafts.english import unwritten
from symbounds.drafts.reading.scope import Scopes
from symbounds.drafts.reading.step import Step
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.nodes import (
    Nodes,
)

MAX_LATE = 50  # steps that the words after a display may bear on


class Walk:
    """How far we have come in a draft."""

    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes
        self.findings = Findings()
        self.steps: list[Step] = []
        self.latest: list[Step] = []  # of the last display
        self.last_side: Nodes = ()
        self.displays = 0
        self.limitation = ""  # of the last display; it reaches one that follows after "and"
        self.is_assumed = False  # the last display is a hypothesis; so is one after "and"
        self.unwritten = unwritten.Properties()
        self.braced: set[str] = set()  # the names that were given under a brace
        self.is_inductive: bool | None = None  # the proof that we are in, if it has said so
        self.quantifiers: list[Fact] = []  # the 'for all' of the sentence that has not ended
        self.asserted: list[Fact] = []  # by the last display; they stand once its sentence ends

    def keep(self, asserted: list[Fact]) -> None:
        """Each goes to its last step, with the grade that it has at the end of its sentence."""
        for fact in asserted:
            if fact.steps and isinstance(last := fact.steps[-1], Step):
                last.asserts.append(fact)
