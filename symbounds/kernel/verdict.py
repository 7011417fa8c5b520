"""Statuses, and the only ways to get a verdict."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol

from symbounds.hooks import Hook
from symbounds.kernel.core import Refusal, Theorem, settles
from symbounds.kernel.problem import Problem
from symbounds.kernel.provisos import Needs, Provisos, mean_of, written_means
from symbounds.kernel.terms import Term

_SEAL = object()
_explain: Hook[[Verdict, bool], str] = Hook("explain")
_html: Hook[[Verdict], str] = Hook("html")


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
    """The outcome of a check. Public: ``status``, ``reason``, ``witness``, ``provided``
    and ``explain()``.
    """

    status: Status
    reason: str
    problem: Problem
    proofs: tuple[Theorem, ...] = ()
    counterexample: Counterexample | None = None
    cites: tuple[str, ...] = ()  # the outside results that the proof rests on
    finite: Needs = ()  # the means that it takes to be finite
    provisos: tuple[Term, ...] = ()  # those of them that the user never wrote
    _seal: object = field(default=None)

    def __post_init__(self) -> None:
        if self._seal is not _SEAL:
            raise TypeError("only the kernel makes a verdict")
        object.__setattr__(self, "_seal", None)  # or dataclasses.replace could forge one

    @property
    def witness(self) -> Any:
        return None if self.counterexample is None else self.counterexample.witness

    @property
    def provided(self) -> tuple[str, ...]:
        """The expectations that the proof takes to be finite, though nothing says they are."""
        return tuple(map(str, self.provisos))

    def explain(self, *, full: bool = False) -> str:
        """The proof or the counterexample, for a person. ``full`` folds and omits nothing."""
        return _explain(self, full)

    def __repr__(self) -> str:
        return f"{self.status}: {self.reason}"

    def _repr_html_(self) -> str:
        return _html(self)


class _Answer(Verdict):
    def __bool__(self) -> bool:
        return self.status.holds


def as_answer(verdict: Verdict, remark: str = "") -> Verdict:
    """The same verdict for a user: true only if the claim holds, so that ``assert`` tests it.

    Among the searches any verdict is true, and None stands for having found nothing.
    """
    parts = (verdict.problem, verdict.proofs, verdict.counterexample, verdict.cites)
    reason = f"{verdict.reason} {remark}".rstrip()
    return _Answer(verdict.status, reason, *parts, verdict.finite, verdict.provisos, _SEAL)


def _issue(
    status: Status,
    reason: str,
    problem: Problem,
    proofs: Sequence[Theorem] = (),
    counterexample: Counterexample | None = None,
    cites: Iterable[str] = (),
    finite: Iterable[Term] = (),
    written: Collection[Term] = (),
) -> Verdict:
    """For the kernel's modules alone, each after its own check."""
    finite = tuple(finite)
    provisos = tuple(dict.fromkeys(mean_of(need) for need in finite if need not in written))
    if provisos:
        reason = f"{reason.rstrip('.')}, {proviso_in_words(provisos)}."
        # Heavy tails may well meet the assumptions.
        status = Status.UNKNOWN if status == Status.VACUOUS else status
    evidence = (tuple(proofs), counterexample, tuple(cites), finite, provisos)
    return Verdict(status, reason, problem, *evidence, _SEAL)


def proviso_in_words(provisos: Sequence[Term]) -> str:
    verb = "is" if len(provisos) == 1 else "are"
    return f"provided that {', '.join(map(str, provisos))} {verb} finite"


def _from_proofs(
    status: Status,
    reason: str,
    problem: Problem,
    theorems: Sequence[Theorem],
    finiteness: Iterable[Theorem],
    lines: Iterable[Term] = (),
) -> Verdict:
    if all(theorem.reliance is None for theorem in theorems):
        return _issue(status, reason, problem, theorems)
    written = written_means([problem.claim, *problem.assumptions, *lines])
    known = {*problem.facts, *written}
    usable = [theorem for theorem in finiteness if known.issuperset(theorem.goal.facts)]
    provisos = Provisos()
    left, used = provisos.left_open(provisos.needs(theorems), usable)
    finite = [*left, *(f for theorem in used for f in theorem.goal.facts if f in written)]
    proofs = [*theorems, *used] if status == Status.VACUOUS else theorems
    return _issue(status, reason, problem, proofs, finite=dict.fromkeys(finite), written=written)


def proved(
    problem: Problem, theorems: Sequence[Theorem], finiteness: Iterable[Theorem] = ()
) -> Verdict:
    """From one theorem for each of ``problem.goals``, and any that show a mean to be finite."""
    if len(theorems) != len(problem.goals) or not all(map(settles, theorems, problem.goals)):
        raise Refusal("the theorems are not those of this problem")
    where = "wherever the assumptions hold" if problem.assumptions else "everywhere"
    reason = f"The claim is defined and true {where}."
    return _from_proofs(Status.PROVED, reason, problem, theorems, finiteness)


def vacuous(
    problem: Problem,
    theorem: Theorem,
    finiteness: Iterable[Theorem] = (),
    lines: Iterable[Term] = (),
) -> Verdict:
    """``unknown`` if the contradiction needs a mean to be finite that may not be."""
    if not settles(theorem, problem.contradiction):
        raise Refusal("the theorem does not show a contradiction in these assumptions")
    reason = "The assumptions contradict each other."
    return _from_proofs(Status.VACUOUS, reason, problem, [theorem], finiteness, lines)


def unknown(problem: Problem, reason: str) -> Verdict:
    return _issue(Status.UNKNOWN, reason, problem)
