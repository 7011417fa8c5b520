"""What checking a draft gives."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from symbounds.hooks import Hook
from symbounds.kernel.certified.witness import Point
from symbounds.kernel.verdict import Status, Verdict, Witness
from symbounds.syntax.latex.read.source import DraftWarning
from symbounds.syntax.witnesses import describe, to_json

_html: "Hook[[DraftReport], str]" = Hook("draft_html")
_STATUSES = ("proved", "conditional", "cited", "refuted", "undefined", "vacuous", "open", "unread")


class Reliance(NamedTuple):
    """A fact that a verdict rests on, where the draft states it; ``text`` is our reading."""

    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Outcome:
    status: Status
    reason: str
    counterexample: Witness | None = None
    slip: str = ""
    provided: tuple[str, ...] = ()
    claim: str = ""
    sources: frozenset[int] = frozenset()  # the facts of the text that it rests on
    unsaid: tuple[str, ...] = ()  # and what it takes for granted
    tested: int | None = None
    repair: str | None = None
    wants: tuple[str, ...] = ()
    is_read: bool = True
    is_rounded: bool = False  # it is no exact equation, so no later step may rest on it
    cause: str | None = None

    @classmethod
    def of_a_slip(cls, cause: str, failure: Verdict) -> "Outcome":
        """A finding that the step's own typing gives away."""
        slip = f"{cause} {failure.reason}"
        return cls(Status.UNKNOWN, slip, failure.counterexample, slip, cause=cause)


@dataclass(frozen=True)
class DraftStep:
    """One relation of a display.

    ``claim`` is our reading of it, or its LaTeX if ``read`` is false. ``slip`` is a finding:
    the step fails at a ``witness`` that meets all the context that was read. ``repair`` is a
    small edit of it that is proved. ``tested`` counts the random instances of its context on
    which an open step held. An ``unknown`` step has a ``witness``
    if it fails at a point that the draft may not have meant to allow.
    """

    file: str
    line: int
    claim: str
    status: Status
    reason: str
    slip: str | None = None
    is_read: bool = True
    _counterexample: Witness | None = field(default=None, repr=False)
    provided: tuple[str, ...] = ()  # the expectations that its proof takes to be finite
    relies_on: tuple[Reliance, ...] = ()
    tested: int | None = None
    repair: str | None = None
    latex: str = ""  # the step as typed, with the macros expanded
    wants: tuple[str, ...] = ()  # the '% symbounds' comments that would unlock it
    source: str = ""  # its line, as typed
    cell: int | None = None  # in a notebook, counting every cell from 1
    cell_line: int | None = None
    cause: str | None = None  # what is out of place in a finding, if its typing shows that

    @property
    def read(self) -> bool:
        return self.is_read

    @property
    def witness(self) -> Any:
        return None if self._counterexample is None else self._counterexample.witness

    @property
    def is_finding(self) -> bool:
        return bool(self.slip) or self.status in (Status.REFUTED, Status.UNDEFINED, Status.VACUOUS)

    @property
    def failure(self) -> str:
        """The witness and the values there, for a person."""
        return "" if self._counterexample is None else describe(self._counterexample)

    @property
    def model(self) -> str:
        """The table of a finite model, if that is the witness."""
        found = self._counterexample
        return "" if found is None or isinstance(found, Point) else describe(found)

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "line": self.line,
            "claim": self.claim,
            "status": str(self.status),
            "reason": self.reason,
            "witness": self._counterexample and to_json(self._counterexample),
            "provided": list(self.provided),
            "slip": self.slip,
            "read": self.is_read,
            "relies_on": [fact._asdict() for fact in self.relies_on],
            "tested": self.tested,
            "repair": self.repair,
            "cause": self.cause,
            "latex": self.latex,
            "wants": list(self.wants),
            "source": self.source,
            "cell": self.cell,
            "cell_line": self.cell_line,
        }


class PassedOver(NamedTuple):
    """A relation that is no claim: a definition, a hypothesis, a condition, or one to skip."""

    file: str
    line: int
    text: str
    role: str


class Misprint(NamedTuple):
    """A relation that seems ill-formed as typed, and is no finding for want of a witness."""

    file: str
    line: int
    message: str


class Checked(NamedTuple):
    """A document of the report, the main file if it is a chapter, and all the files it read."""

    file: str
    root: str | None
    files: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class DraftReport:
    steps: tuple[DraftStep, ...]
    passed_over: tuple[PassedOver, ...]
    warnings: tuple[DraftWarning, ...] = ()
    documents: tuple[Checked, ...] = ()
    misprints: tuple[Misprint, ...] = ()

    @property
    def findings(self) -> tuple[DraftStep, ...]:
        return tuple(step for step in self.steps if step.is_finding)

    @property
    def counts(self) -> dict[str, int]:
        """The steps by status, with the unknown ones divided into open and unread.

        ``tested`` counts some of the open steps, and ``findings`` those that fail or slip.
        """
        found = Counter(
            str(s.status) if s.status != Status.UNKNOWN else "open" if s.is_read else "unread"
            for s in self.steps
        )
        found["tested"] = sum(bool(step.tested) for step in self.steps)
        found["findings"] = len(self.findings)
        return {kind: found[kind] for kind in (*_STATUSES, "tested", "findings")}

    def _repr_html_(self) -> str:
        return _html(self)

    def __repr__(self) -> str:
        always = ("proved", "refuted", "open", "unread")
        counts = self.counts
        parts = [f"{counts[kind]} {kind}" for kind in _STATUSES if counts[kind] or kind in always]
        return f"{len(self.steps)} step{'s' * (len(self.steps) != 1)}: {', '.join(parts)}"
