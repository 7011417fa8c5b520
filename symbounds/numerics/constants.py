"""The best constant in an inequality, between one that is proved and one that is refuted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.certified.certificate import Certificate
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, fact, var
from symbounds.kernel.verdict import Verdict
from symbounds.numerics.answer import Answer
from symbounds.numerics.minimum import shown
from symbounds.numerics.points import (
    one_name,
    open_conditions,
    read_point,
    require_mention,
    to_value,
)
from symbounds.numerics.possible import require_possible
from symbounds.numerics.subject import Subject, argument, resolve
from symbounds.search import worker
from symbounds.syntax.inputs import make_problem, to_names, to_seconds

if TYPE_CHECKING:
    import sympy


@dataclass(frozen=True, repr=False)
class BestConstant(Answer):
    """Public: ``holds_at``, ``fails_at``, ``closed_form``, ``status``, ``reason``, ``proof``,
    ``refutation`` and ``explain()``."""

    name: Term
    holding: Term | None = None
    failing: Term | None = None
    proof: Verdict | None = None
    refutation: Verdict | None = None
    is_named: bool = False
    certificate: Certificate | None = None
    reason: str = "The time limit was reached."
    subject: Subject | None = None

    @property
    def holds_at(self) -> sympy.Basic | None:
        """An exact sympy number with which the claim is proved; None if none was found."""
        return None if self.holding is None else self.holding.to_sympy()

    @property
    def fails_at(self) -> sympy.Basic | None:
        return None if self.failing is None else self.failing.to_sympy()

    @property
    def closed_form(self) -> sympy.Basic | None:
        """``holds_at``, if it is a simple form and the claim fails a relative 1e-1000 past it."""
        return self.holds_at if self.is_named else None

    def lines(self) -> list[str]:
        ends = ((self.proof, self.holding), (self.refutation, self.failing))
        found = [f"{v.status} at {self.name} = {shown(end, 10)}" for v, end in ends if v and end]
        cautions = self.subject.cautions if self.subject else []
        return [*found, f"{self.status}: {self.reason}", *cautions]

    def explain(self) -> str:
        verdicts = [verdict for verdict in (self.proof, self.refutation) if verdict is not None]
        return "\n\n".join(["\n".join(self.lines()), *(v.explain() for v in verdicts)])


def best_constant(
    claim: object,
    constant: object,
    assume: object = (),
    *,
    at: object = None,
    integers: object = (),
    random: object = (),
    tolerance: object = "1e-4",
    timeout: float = 60,
) -> BestConstant:
    """Bracket the sharp value of ``constant``, to within a relative ``tolerance``.

    A catalogue id may stand for its bound on the left, as in ``"lauer.thm3 <= C*sqrt(log(n)/n)"``.
    """
    leaf, seconds = one_name(constant, "the constant"), to_seconds(timeout)
    width = to_value(tolerance, "tolerance")
    gap = None if width.free or not width.is_real else exact.rational(width)
    if gap is None or not Fraction(1, 10**9) <= gap < 1:
        raise InputError(f"the tolerance must be a number from 1e-9 to below 1, not {width}")
    subject, point = resolve(argument(claim, "the claim"), assume), read_point(at, [leaf])
    for name in to_names(random, "random"):
        if var(name) in point:
            raise InputError(f"{name} is random, so at cannot give it a value")
    whole = [fact("integer", var(name)) for name in to_names(integers, "integers")]
    open_conditions(Subject(subject.formula, tuple(whole)), point)
    require_possible(replace(subject, conditions=()), point)
    formula, *conditions = (substitute(t, point) for t in (subject.formula, *subject.conditions))
    problem = make_problem(formula, conditions, integers, random)
    require_mention(problem.claim, leaf, "the claim")
    subject.warn()
    so_far = [BestConstant(leaf)]
    try:
        task = (problem, leaf, gap, seconds)
        found = worker.run(_search, *task, timeout=seconds, on_report=so_far.append)
    except worker.Stopped as stop:
        found = replace(so_far[-1], reason=stop.reason)
    return replace(found, subject=subject)


def _search(problem: Problem, constant: Term, tolerance: Fraction, seconds: float) -> BestConstant:
    from symbounds.numerics.bracket import Bracketing

    return Bracketing(problem, constant, tolerance, seconds).run()
