"""Say why an objective has no minimum. sympy's limits word the reason, and decide no status."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified.domains import with_meaning
from symbounds.kernel.certified.intervals import Interval, holds
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, conjuncts, node, num
from symbounds.kernel.verdict import Status
from symbounds.numerics.algebra import SYMPY_GIVES_UP, Algebra
from symbounds.numerics.boxes import samples
from symbounds.numerics.minimum import Minimum
from symbounds.search.decide import decide


def with_infimum(answer: Minimum, budget: Budget) -> Minimum:
    """The same answer, with a better reason if the least values lie at an open end."""
    (x,), objective = answer.variables, answer.objective
    algebra = Algebra(x, [objective, *answer.assumptions])
    finite = []
    for where, approach in _open_ends(answer, algebra):
        with suppress(InputError, *SYMPY_GIVES_UP):
            limit = _limit(algebra, objective, approach)
            if limit == -sympy.oo:
                reason = (
                    f"The objective falls without bound as {where}. Is a condition on {x} missing?"
                )
                said = "No minimum was found." if answer.place is None else answer.reason
                return replace(answer, reason=f"{said} {reason}")
            if not limit.has(sympy.oo, -sympy.oo, sympy.zoo, sympy.nan, sympy.Limit):
                finite.append((where, algebra.tidy(limit)))
    for where, low in finite:
        verdict = decide(Problem(node("gt", objective, low), answer.assumptions), budget.share(0.5))
        if verdict.status == Status.PROVED:
            reason = (
                f"No minimum was found: the objective is proved to stay above {low}, "
                f"and tends to that infimum as {where}."
            )
            return Minimum(objective, (x,), answer.assumptions, reason=reason, verdicts=(verdict,))
    return answer


def _limit(algebra: Algebra, objective: Term, approach: Term) -> sympy.Expr:
    far = sympy.Dummy(positive=True)
    path = algebra.load(approach).xreplace({algebra.x: far})
    return sympy.limit(algebra.load(objective).xreplace({algebra.x: path}), far, sympy.oo)


def _open_ends(answer: Minimum, algebra: Algebra) -> Iterator[tuple[str, Term]]:
    """Each end in words, and a term that comes to it from inside as the variable grows."""
    (x,) = answer.variables
    domain = with_meaning(answer.assumptions, answer.objective)
    ends = {x: f"{x} tends to +infinity", -x: f"{x} tends to -infinity"}
    for part in conjuncts(domain):
        if part.op in ("lt", "gt", "ne") and x in part.free:
            with suppress(InputError):
                for end in algebra.roots(algebra.load(part.args[0] - part.args[1])):
                    ends[end + 1 / x] = f"{x} falls to {end}"
                    ends[end - 1 / x] = f"{x} rises to {end}"
    points = samples(domain, sorted(domain.free | answer.objective.free, key=str), 4)
    for approach, where in ends.items():
        near = substitute(domain, {x: substitute(approach, {x: num(10**15)})})
        boxes = [{k: Interval.point(v, 256) for k, v in point.items()} for point in points]
        if boxes and all(holds(near, box, 256) for box in boxes):
            yield where, approach
