"""What the derived answers share: a proof that gives them their status, and a run under limits."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from symbounds.budget import Budget, OutOfTime
from symbounds.chain.checkable import Checkable
from symbounds.chain.hints import Instance
from symbounds.chain.records import CheckedResult
from symbounds.chain.result import Result
from symbounds.chain.stored import RECORDS
from symbounds.collector import importing
from symbounds.errors import InputError
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import TRUE, Term, factors_of, mul_all
from symbounds.kernel.verdict import Status, Verdict
from symbounds.numerics.subject import Subject
from symbounds.search import worker
from symbounds.search.store.resuming import run_with_store
from symbounds.search.worker.process import debugging, describe_error

if TYPE_CHECKING:
    import sympy

    from symbounds.chain.script import Script

TIME_IS_UP = "The time limit was reached."


class Stuck(Exception):
    """The method does not apply. The message says why, as a sentence."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Derivation(Checkable):
    """Public: ``status``, ``reason``, ``proof``, ``steps``, ``explain()`` and ``at()``.

    It stands for its proof in ``by=`` and in ``latex``.
    """

    proof: Result | None = None
    reason: str = TIME_IS_UP
    contradiction: Verdict | None = None  # of the assumptions
    subjects: tuple[Subject, ...] = ()  # the results whose bounds it is about

    @property
    def status(self) -> Status:
        if self.proof is not None:
            return self.proof.status
        return Status.UNKNOWN if self.contradiction is None else self.contradiction.status

    @abstractmethod
    def findings(self) -> list[str]:
        """What was derived, a line each. Asked only where there is a proof."""

    def lines(self) -> list[str]:
        found = [] if self.proof is None else self.findings()
        cautions = [caution for subject in self.subjects for caution in subject.cautions]
        return [*found, f"{self.status}: {self.reason}", *cautions]

    def _proved(self) -> Result:
        if self.proof is None:
            raise InputError(f"nothing was derived, so there is no proof. {self.reason}")
        return self.proof

    def check(self) -> CheckedResult:
        return self._proved().check()

    def _on_its_own(self) -> Script:
        return self._proved()._on_its_own()

    def at(self, /, **values: object) -> Instance:
        """For ``by=``: what was derived, at these values of its names."""
        return self._proved().at(**values)

    def explain(self, *, depth: int | None = None, full: bool = False) -> str:
        return repr(self) if self.proof is None else super().explain(depth=depth, full=full)

    def _repr_html_(self) -> str | None:  # type: ignore[override]  # None: show the plain text
        return None if self.proof is None else super()._repr_html_()

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    __str__ = __repr__


Derived = TypeVar("Derived", bound=Derivation)


def derived(
    search: Callable[[Derived, Budget], Derived], blank: Derived, seconds: float
) -> Derived:
    """Fill in the question ``blank`` in a worker. What the search reported outlasts a stop."""
    so_far: list[Derived] = []
    try:
        return run_with_store(
            _run, search, blank, seconds, timeout=seconds, on_report=so_far.append,
            question=replace(blank, subjects=()), records=RECORDS,
        )  # fmt: skip
    except worker.Stopped as stop:
        return so_far[-1] if so_far else replace(blank, reason=stop.reason)


def _run(search: Callable[[Derived, Budget], Derived], blank: Derived, seconds: float) -> Derived:
    import numpy as np

    try:
        with np.errstate(all="ignore"):
            return search(blank, Budget(seconds))
    except Stuck as stuck:
        return replace(blank, reason=str(stuck))
    except Contradictory as found:
        return replace(blank, reason=found.verdict.reason, contradiction=found.verdict)
    except OutOfTime:
        raise worker.Stopped(TIME_IS_UP) from None
    except (InputError, MemoryError):
        raise
    except Exception as error:  # sympy may fail in any way
        return replace(blank, reason=internal_error(error))


def internal_error(error: Exception) -> str:
    if debugging():
        raise error
    return f"The search hit an internal error ({describe_error(error)})."


class Contradictory(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def require_consistent(facts: Sequence[Term], budget: Budget) -> None:
    from symbounds.search.decide import doubt

    verdict = doubt(Problem(TRUE, tuple(facts)), budget.share(0.3, 2))
    if verdict is not None and verdict.status == Status.VACUOUS:
        raise Contradictory(verdict)


def require_plausible(need: Term, facts: Sequence[Term], budget: Budget, what: str) -> None:
    """Samples miss an end such as c = 0, and a proof that must fail is slow to give up."""
    from symbounds.search.decide import decide

    verdict = decide(Problem(need, tuple(facts)), budget.share(0.1, 0.2))
    if verdict.status in (Status.REFUTED, Status.UNDEFINED):
        raise Stuck(f"{what}, but that needs a further assumption. {verdict.reason}")


def is_proved(proof: Result, budget: Budget, most: float = 3) -> bool:
    """Check it here, in the worker, with at most so many seconds for a step."""
    budget.check()
    return proof.check(timeout=max(min(budget.left / 3, most), 0.01)).status == Status.PROVED


def what_failed(proof: Result) -> str:
    checked = proof.check()
    step = checked.broken_step
    return checked.reason if step is None else f"The step {step.claim} is {step.status}."


def expression(term: Term | None) -> sympy.Basic | None:
    """For the user. sympy would multiply the 2 of 2*(a + b)/c into the bracket."""
    with importing():
        from symbounds.syntax.written import as_sympy

    return None if term is None else as_sympy(_flat(term), {}, term)


def _flat(term: Term) -> Term:
    term = term.with_args(map(_flat, term.args))
    return mul_all(factors_of(term)) if term.op == "div" else term
