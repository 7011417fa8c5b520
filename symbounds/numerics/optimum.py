"""Derive a minimiser in closed form, and have the kernel prove that it is global."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import sympy

from symbounds.budget import Budget
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified.consistency import no_values
from symbounds.kernel.certified.domains import defined_parts, edges, with_meaning
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose, holds
from symbounds.kernel.certified.minima import beaten, by_proof
from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import TRUE, Term, all_of, conjuncts, node
from symbounds.kernel.verdict import Status, Verdict
from symbounds.numerics.algebra import (
    SYMPY_GIVES_UP,
    Algebra,
    has_high_power,
    lift_signs,
    without_power_logs,
)
from symbounds.numerics.boxes import MOST_PIECES, kinks, pieces, samples
from symbounds.numerics.minimum import GLOBAL, Minimum
from symbounds.numerics.stationary import Stationary, lambert_in
from symbounds.numerics.typesetting import typeset
from symbounds.search.decide import decide
from symbounds.search.prove.real import prove_real

Report = Callable[[Minimum], object]


class _Candidate(NamedTuple):
    place: Term
    equation: sympy.Expr | None = None  # the sympy factor of the derivative that vanishes there


def derive(
    objective: Term,
    variable: Term,
    assumptions: Sequence[Term],
    budget: Budget,
    report: Report | None = None,
) -> Minimum:
    """In this process. ``report`` gets the candidate before its proof starts."""
    stated = [part for formula in assumptions for part in conjuncts(formula)]
    return _Derivation(objective, variable, stated, budget).run(report)


class _Derivation:
    def __init__(self, objective: Term, x: Term, stated: list[Term], budget: Budget) -> None:
        self.objective, self.x, self.budget = objective, x, budget
        self.domain = with_meaning(stated, objective)
        self.facts = tuple(stated)
        for part in defined_parts(objective):  # only where the objective has a meaning
            if not prove_real(Goal(self.facts, part), budget.share(0.05, 0.3), quick=True):
                self.facts += (part,)
        self.algebra = Algebra(x, [objective, *self.facts])
        self.answer = Minimum(objective, (x,), self.facts)
        leaves = sorted(objective.free | self.domain.free, key=str)
        self.parameters = [leaf.value for leaf in leaves if leaf is not x]
        self.attained: Verdict | None = None  # that the simplified value is the objective's
        self.samples = samples(self.domain, leaves, 24)

    def run(self, report: Report | None) -> Minimum:
        best = self.best(list(self.candidates(last_resort=False)))
        if best is None and self.parameters:
            best = self.best(list(self.candidates(last_resort=True)))
        if best is None:
            names = ", ".join(self.parameters)
            reason = f"No closed form was found; conditions on {names}, or values, may help."
            return replace(self.answer, reason=reason)
        if not _is_implicit(best):
            best = best._replace(place=typeset(best.place, self.algebra, is_strict=True))
        least, at = self.simplified(best), {self.x: best.place}
        self.answer = replace(
            self.answer,
            place=(best.place,),
            # A value that sympy rewrote by the equation is only a guess, until it is proved.
            least=lift_signs(substitute(self.objective if _is_implicit(best) else least, at)),
            reason="This point was not proved to be the global minimiser in time.",
        )
        if report is not None:
            report(self.answer)
        return self.prove(best, least)

    def candidates(self, last_resort: bool) -> Iterator[_Candidate]:
        """Stationary points, kinks and closed ends."""
        algebra, inner = self.algebra, []
        for piece in islice(pieces(self.objective), MOST_PIECES):
            with suppress(InputError, *SYMPY_GIVES_UP):
                slopes = algebra.slopes(algebra.load(piece))
                factors = [factor for slope in slopes for factor in algebra.factors(slope)]
                for factor in slopes if last_resort else factors:
                    inner += [_Candidate(r, factor) for r in algebra.roots(factor, last_resort)]
        for gap in [*kinks(self.objective), *self.borders()]:
            with suppress(InputError):
                inner += map(_Candidate, algebra.roots(algebra.load(gap), last_resort))
        yield from inner
        ends = [(op, end) for op, end in edges(self.facts, self.x) if op in ("ge", "le", "eq")]
        yield from (_Candidate(end) for _, end in ends)
        for candidate in inner:  # the parameters may push it against an end
            place = candidate.place
            for op, end in ends:
                if (place.free or end.free) and op != "eq":
                    clip = "max" if op == "ge" else "min"
                    yield _Candidate(node(clip, candidate.place, end))
                    place = node(clip, place, end)
            yield _Candidate(place)

    def borders(self) -> list[Term]:
        parts = [part for formula in self.facts for part in formula.walk()]
        closed = [f for f in parts if f.op in ("le", "ge", "eq") and self.x in f.free]
        plain = [f for f in self.facts if edges([f], self.x)]
        return [f.args[0] - f.args[1] for f in closed if f not in plain]

    def best(self, candidates: list[_Candidate]) -> _Candidate | None:
        """The first that no sample shows to be outside the domain, or worse than another point.

        Failing that, one that does for many values of the parameters: a condition may be missing.
        """
        table = {c: [self.height(c.place, point) for point in self.samples] for c in candidates}
        columns = [
            [self.height(self.x, point), *(row[k] for row in table.values())]
            for k, point in enumerate(self.samples)
        ]
        floors = [min((h.high for h in column if h), default=None) for column in columns]
        wins = {
            candidate: sum(bool(h and h.low <= floor) for h, floor in zip(row, floors, strict=True))
            for candidate, row in table.items()
        }
        best = max(wins, key=wins.__getitem__, default=None)
        share = 0.25 if self.parameters else 1
        return best if best is not None and wins[best] >= share * len(self.samples) else None

    def height(self, place: Term, point: dict[Term, Fraction]) -> Interval | None:
        box = {leaf: Interval.point(value, 192) for leaf, value in point.items()}
        try:
            box[self.x] = enclose(place, box, 192)
            parts = conjuncts(self.domain)
            strict = [f for f in parts if f.op in ("lt", "gt", "ne") and self.x in f.free]
            if holds(self.domain, box, 192) is False or not holds(all_of(strict), box, 192):
                return None
            return enclose(self.objective, box, 192, where_defined=True)
        except MaybeUndefined:
            return None

    def simplified(self, best: _Candidate) -> Term:
        """The least value. Where the place is a Lambert W, it is written with the variable."""
        algebra = self.algebra
        with suppress(InputError, *SYMPY_GIVES_UP):
            height = algebra.load(self.objective)
            if _is_implicit(best):
                return algebra.store(algebra.on_curve(height, best.equation))
            value = height.xreplace({algebra.x: algebra.load(best.place)})
            forms = [value]
            if not has_high_power(value):
                forms += [sympy.factor(value), without_power_logs(sympy.simplify(value))]
            least = algebra.tidy(min(forms, key=sympy.count_ops))
            for form in dict.fromkeys([typeset(least, algebra), least]):
                verdict = self.decide(node("eq", self.at(best.place), form), 0.2)
                if verdict.status == Status.PROVED:
                    self.attained = verdict
                    return form
        return self.objective

    def at(self, place: Term) -> Term:
        return substitute(self.objective, {self.x: place})

    def decide(self, claim: Term, share: float) -> Verdict:
        return decide(Problem(claim, self.facts), self.budget.share(share))

    def prove(self, best: _Candidate, least: Term) -> Minimum:
        x, place, budget = self.x, best.place, self.budget
        allowed, low, route = self.answer.task.allowed([place]), substitute(least, {x: place}), None
        if best.equation is not None:
            route = Stationary(self.algebra, self.objective, self.facts, best.equation, place)
        verdicts = [self.decide(TRUE, 0.2)] if self.facts else []  # that some point meets them
        if allowed is not TRUE:
            known = route and _is_implicit(best) and route.shows(allowed, budget.share(0.4))
            verdicts.append(known or self.decide(allowed, 0.4))
        if route and _is_implicit(best):
            if verdicts and verdicts[-1].status == Status.UNDEFINED:
                return self.concluded(verdicts)
            verdicts += [route.is_least(least, budget.share(0.8)), route.attains(least, budget)]
            if verdicts[-1].status == Status.PROVED:
                self.answer = replace(self.answer, least=lift_signs(low))
        else:
            bound = self.decide(node("ge", self.objective, low), 0.5 if route else 0.9)
            if route and bound.status == Status.UNKNOWN:
                bound = route.is_least(self.objective, budget.share(0.9))
            verdicts += [bound, self.attained or self.decide(node("eq", self.at(place), low), 0.9)]
        return self.concluded(verdicts)

    def concluded(self, verdicts: list[Verdict]) -> Minimum:
        answer = replace(self.answer, verdicts=tuple(verdicts))
        assert answer.place is not None and answer.least is not None
        proposal = (answer.task, answer.place, answer.least, verdicts)
        failed = [verdict for verdict in verdicts if verdict.status != Status.PROVED]
        if not failed:
            return answer.given(by_proof(*proposal), GLOBAL)
        verdict = next((v for v in failed if v.status != Status.UNKNOWN), failed[0])
        if verdict.status == Status.VACUOUS:
            empty = no_values(self.facts, verdict)
            return replace(answer, place=None, least=None, certificate=empty, reason=verdict.reason)
        cause = f"{verdict.problem.claim} is {verdict.status}. {verdict.reason}"
        reason = f"This point is only a candidate: {cause}"
        with suppress(Refusal):
            return answer.given(beaten(*proposal), reason)
        return replace(answer, reason=reason)


def _is_implicit(candidate: _Candidate) -> bool:
    return lambert_in(candidate.place) is not None and candidate.equation is not None
