"""Proved claims near one that is not."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

from symbounds.budget import Budget, OutOfTime
from symbounds.chain.checkable import Checkable
from symbounds.chain.hints import Instance
from symbounds.chain.records import CheckedResult
from symbounds.chain.result import Result
from symbounds.derive.derivation import TIME_IS_UP, expression, internal_error
from symbounds.kernel.binding import called_names
from symbounds.kernel.certified.domains import defined_parts
from symbounds.kernel.problem import Problem
from symbounds.kernel.sorts import MATRIX, VECTOR, linear_part
from symbounds.kernel.terms import Term, all_of
from symbounds.kernel.verdict import Status, Verdict, as_answer
from symbounds.search import worker
from symbounds.search.store.resuming import Shortcut, run_with_store
from symbounds.syntax.inputs import to_seconds, to_term

if TYPE_CHECKING:
    import sympy

    from symbounds.chain.script import Script


@dataclass(frozen=True, eq=False, repr=False)
class Suggestion(Checkable):
    """Public: ``claim``, ``assume``, ``kind``, ``status``, ``verdict``, ``proof``, ``explain()``
    and ``at()``. It stands for its proof in ``by=`` and in ``latex``.
    """

    kind: str  # range, hypothesis, constant, relation, centring, slip or fewer assumptions
    verdict: Verdict
    added: tuple[Term, ...]  # the assumptions that are new

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def claim(self) -> sympy.Basic | Term:
        return self._for_user(self.verdict.problem.claim)

    @property
    def assume(self) -> list[sympy.Basic | Term]:
        """All of them, the old ones too."""
        pairs = ((f, self._for_user(f)) for f in self.verdict.problem.assumptions)
        return [written if _keeps_domain(written, f) else f for f, written in pairs]

    def _for_user(self, formula: Term) -> sympy.Basic | Term:
        """sympy knows of no random names, and would drop an assumption such as x/x > 0."""
        written = expression(formula) if self.verdict.problem.is_real else None
        if written is None or not written.free_symbols:
            return formula
        return formula if written.is_Relational and len({*written.args}) == 1 else written

    @cached_property
    def proof(self) -> Result:
        problem = self.verdict.problem
        whole = all_of([problem.claim, *problem.assumptions])
        vectors, matrices = (
            [leaf.value for leaf in whole.free if leaf.declared and linear_part(leaf.sort) is sort]
            for sort in (VECTOR, MATRIX)
        )
        return Result(
            "derived.suggestion", problem.claim, hypotheses=problem.assumptions,
            random=[leaf.value for leaf in whole.free if leaf.op == "random"],
            functions=[leaf.value for leaf in called_names(whole)],
            vectors=vectors, matrices=matrices, title="A claim that holds",
        )  # fmt: skip

    def check(self) -> CheckedResult:
        return self.proof.check()

    def _on_its_own(self) -> Script:
        return self.proof._on_its_own()

    def at(self, /, **values: object) -> Instance:
        return self.proof.at(**values)

    def explain(self, *, depth: int | None = None, full: bool = False) -> str:
        return self.verdict.explain(depth=depth, full=full)

    def _repr_html_(self) -> str:
        return self.verdict._repr_html_()

    def __repr__(self) -> str:
        problem = self.verdict.problem
        if self.kind == "fewer assumptions":
            given = f", assuming only {all_of(problem.assumptions)}" * bool(problem.assumptions)
        else:
            given = f", if also {all_of(map(_for_each_index, self.added))}" * bool(self.added)
        return f"{self.status} ({self.kind}): {problem.claim}{given}"

    __str__ = __repr__


def suggestion(kind: str, verdict: Verdict, asked: Problem) -> Suggestion:
    added = tuple(f for f in verdict.problem.assumptions if f not in asked.assumptions)
    return Suggestion(kind, as_answer(verdict), added)


def _keeps_domain(written: sympy.Basic | Term, assumption: Term) -> bool:
    """To assume sqrt(x)**2 <= 4 is to assume x >= 0 too, which sympy's x <= 4 does not."""
    if isinstance(written, Term):
        return True
    kept, needed = (
        {need.to_sympy() for need in defined_parts(formula) if need.free}
        for formula in (to_term(written), assumption)
    )
    return needed <= kept


def _for_each_index(formula: Term) -> Term:
    """a[i] >= 0, as the user would type it."""
    is_guarded = formula.op == "forall" and formula.args[0].op == "implies"
    return formula.args[0].args[1] if is_guarded else formula


class Suggestions(list[Suggestion]):
    """A list, nearest first. Public besides: ``reason``, which says why if it is empty."""

    def __init__(self, found: Iterable[Suggestion] = (), reason: str = "") -> None:
        super().__init__(found)
        self.reason = reason

    def __repr__(self) -> str:
        return "\n".join(map(repr, self)) or self.reason

    def _repr_html_(self) -> str:
        return "".join(each._repr_html_() for each in self) or f"<p>{escape(self.reason)}</p>"


def suggest(verdict: Verdict, timeout: float) -> Suggestions:
    seconds = to_seconds(timeout)
    found: list[Suggestion] = []
    if verdict.status.holds:
        return Suggestions(reason="The claim holds as it is.")
    reason = "No proved claim was found nearby."
    task = Problem(verdict.problem.claim, verdict.problem.assumptions), verdict.status, seconds
    try:
        shortcut = Shortcut[list[Suggestion] | None](_evidence, _certified)
        whole = run_with_store(
            _search, *task, timeout=seconds, on_report=found.append, shortcut=shortcut
        )
        if whole is not None:
            return Suggestions(whole, "" if whole else reason)
        reason = f"{reason} {TIME_IS_UP}"
    except worker.Stopped as stop:
        reason = f"{reason} {stop.reason}"
    return Suggestions(found, "" if found else reason)


def _search(problem: Problem, status: Status, seconds: float) -> list[Suggestion] | None:
    """All that it has reported, or None if it did not come to an end in time."""
    from symbounds.derive.neighbours import report_neighbours

    try:
        return report_neighbours(problem, status, Budget(seconds))
    except OutOfTime:
        return None
    except MemoryError:
        raise
    except Exception as error:  # sympy may fail in any way
        raise worker.Stopped(internal_error(error)) from None


def _evidence(found: Sequence[Suggestion] | None) -> Sequence[object]:
    return [(each.kind, each.verdict) for each in found or ()]


def _certified(evidence: Sequence[object], problem: Problem, *_: object) -> list[Suggestion] | None:
    found = []
    for pair in evidence:
        match pair:
            case str(kind), Verdict(status=Status.PROVED) as verdict:
                found.append(suggestion(kind, verdict, problem))
    return found if len(found) == len(evidence) else None
