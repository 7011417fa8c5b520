"""Statuses, and the only ways to get a verdict."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol

from symbounds.kernel.core import Refusal, Theorem, settles
from symbounds.kernel.problem import Problem

_SEAL = object()


class Status(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    UNKNOWN = "unknown"
    CITED = "cited"
    CONDITIONAL = "conditional"

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def holds(self) -> bool:
        return self in (Status.PROVED, Status.CITED, Status.CONDITIONAL)


class Counterexample(Protocol):
    """A certified point or finite model, with the values that it gives."""

    @property
    def witness(self) -> Any:
        """What ``Verdict.witness`` hands to the user."""

    def describe(self) -> str:
        """The witness and both sides' values, for a person."""

    def to_json(self) -> dict[str, Any]: ...


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """The outcome of a check. Public: ``status``, ``reason``, ``witness`` and ``explain()``."""

    status: Status
    reason: str
    problem: Problem
    proofs: tuple[Theorem, ...] = ()
    counterexample: Counterexample | None = None
    cites: tuple[str, ...] = ()  # the outside results that the proof rests on
    _seal: object = field(default=None)

    def __post_init__(self) -> None:
        if self._seal is not _SEAL:
            raise TypeError("only the kernel makes a verdict")
        object.__setattr__(self, "_seal", None)  # or dataclasses.replace could forge one

    @property
    def witness(self) -> Any:
        return None if self.counterexample is None else self.counterexample.witness

    def explain(self, *, full: bool = False) -> str:
        """The proof or the counterexample, for a person. ``full`` folds and omits nothing."""
        from symbounds.explain import explain

        return explain(self, full)

    def __repr__(self) -> str:
        return f"{self.status}: {self.reason}"

    def _repr_html_(self) -> str:
        from symbounds.display.notebook import html

        return html(self)


class _Answer(Verdict):
    def __bool__(self) -> bool:
        return self.status.holds


def as_answer(verdict: Verdict, remark: str = "") -> Verdict:
    """The same verdict for a user: true only if the claim holds, so that ``assert`` tests it.

    Among the searches any verdict is true, and None stands for having found nothing.
    """
    parts = (verdict.problem, verdict.proofs, verdict.counterexample, verdict.cites)
    return _Answer(verdict.status, f"{verdict.reason} {remark}".rstrip(), *parts, _SEAL)


def _issue(
    status: Status,
    reason: str,
    problem: Problem,
    proofs: Sequence[Theorem] = (),
    counterexample: Counterexample | None = None,
    cites: Iterable[str] = (),
) -> Verdict:
    """For the kernel's modules alone, each after its own check."""
    return Verdict(status, reason, problem, tuple(proofs), counterexample, tuple(cites), _SEAL)


def proved(problem: Problem, theorems: Sequence[Theorem]) -> Verdict:
    """From one theorem for each of ``problem.goals``."""
    if len(theorems) != len(problem.goals) or not all(map(settles, theorems, problem.goals)):
        raise Refusal("the theorems are not those of this problem")
    where = "wherever the assumptions hold" if problem.assumptions else "everywhere"
    return _issue(Status.PROVED, f"The claim is defined and true {where}.", problem, theorems)


def vacuous(problem: Problem, theorem: Theorem) -> Verdict:
    if not settles(theorem, problem.contradiction):
        raise Refusal("the theorem does not show a contradiction in these assumptions")
    return _issue(Status.VACUOUS, "The assumptions contradict each other.", problem, [theorem])


def unknown(problem: Problem, reason: str) -> Verdict:
    return _issue(Status.UNKNOWN, reason, problem)
