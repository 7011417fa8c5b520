"""A best constant as a formula in parameters.

The constant that makes the claim an equality is a function of the variables. sympy looks for its
extreme values, and a value is best if the claim also holds with it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice, product

import numpy as np
import sympy

from symbounds.budget import Budget, OutOfTime
from symbounds.errors import InputError
from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.certified.constants import Approach, best_for_each, with_constant
from symbounds.kernel.certified.domains import defined_parts, edges, span
from symbounds.kernel.certified.intervals import Interval, MaybeUndefined, enclose, holds
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.real.algebra import ORDER, gap
from symbounds.kernel.terms import ONE, ZERO, Term, all_of, conjuncts, fact, node, num
from symbounds.kernel.verdict import Status
from symbounds.numerics.algebra import SYMPY_GIVES_UP, Algebra, lift_signs
from symbounds.numerics.boxes import cut, kinks, pieces
from symbounds.numerics.constants import BestConstant
from symbounds.numerics.typesetting import rewritten
from symbounds.search import worker
from symbounds.search.decide import decide
from symbounds.search.prove.real.samples import sample

Path = dict[Term, Term]
_MOST_GROUPS, _MOST_VALUES, _LARGEST = 7, 40, 80
_HAIR, _BITS = Fraction(1, 10**200), 4096
_GIVES_UP = (InputError, sympy.PoleError, RecursionError, *SYMPY_GIVES_UP)


def likely_parameters(problem: Problem, constant: Term) -> list[tuple[Term, ...]]:
    """Sets of names that a constant may depend on: the fewest first, and never x, y, z, u or w."""
    used, ranged = problem.claim.free - {constant}, all_of(problem.assumptions).free
    names = used | ranged - {constant}
    able = [x for x in names if x.value.rstrip("0123456789_") not in tuple("xyzuw")]
    able.sort(key=lambda x: (x not in ranged, x.value in ("s", "t", "n"), x.value))
    groups = (group for size in range(1, len(names)) for group in combinations(able, size))
    return list(islice((group for group in groups if used.difference(group)), _MOST_GROUPS))


def is_unbounded(found: BestConstant) -> bool:
    """Whether a best constant is large, and still growing, very near an end of its parameters."""
    if not found or found.holding is None or found.proof is None:
        return False
    own = [f for f in found.proof.problem.assumptions if f.free <= {*found.parameters}]
    magnitude = node("abs", found.holding)

    def sizes(hair: Fraction) -> Iterator[Interval | None]:
        choices = []
        for low, high in (span(own, x) for x in found.parameters):
            first = -1 / hair if low is None else low + hair
            choices.append([first, 1 / hair if high is None else high - hair, cut(low, high)])
        for values in islice(product(*choices), 100):
            pairs = zip(found.parameters, values, strict=True)
            box, size = {x: Interval.point(value, _BITS) for x, value in pairs}, None
            with suppress(MaybeUndefined):
                size = enclose(magnitude, box, _BITS)
            yield size if holds(all_of(own), box, _BITS) else None

    pairs = zip(sizes(_HAIR), sizes(_HAIR**4), strict=True)
    return any(near and nearer and nearer.low > 2 * near.high + 10 for near, nearer in pairs)


def in_parameters(
    problem: Problem, constant: Term, groups: Sequence[tuple[Term, ...]], budget: Budget
) -> BestConstant:
    """With the first of the groups that gives a proved answer; else the one that came nearest."""
    names = ", ".join(map(str, groups[0]))
    found = BestConstant(constant, reason=f"No closed form in {names} was found.")
    if not problem.is_real or problem.claim.op not in ORDER:
        return replace(found, reason="Parameters need one inequality in real variables.")
    with suppress(OutOfTime), np.errstate(all="ignore"):
        for group in groups:
            for answer in _Extremes(problem, constant, group, budget).answers():
                if answer:
                    return answer
                found = found if found.holding else answer
                worker.report(found)
    return found


class _Extremes:
    def __init__(
        self, problem: Problem, constant: Term, parameters: tuple[Term, ...], budget: Budget
    ) -> None:
        self.problem, self.constant, self.parameters = problem, constant, parameters
        self.budget = budget
        stated = conjuncts(all_of(problem.assumptions))
        self.facts = tuple(f for f in stated if constant not in f.free)
        self.general = Problem(problem.claim, self.facts)
        self.names = sorted(all_of([problem.claim, *stated]).free - {constant}, key=str)
        self.xs = [x for x in self.names if x not in parameters]
        self.t = fresh("t", [problem.claim, *stated])
        self.context = [problem.claim, *stated, node("ge", self.t, 1)]
        self.algebra = Algebra(constant, self.context)
        self.points = sample(self.facts, tuple(self.names))

    def answers(self) -> Iterator[BestConstant]:
        roots: list[Term] = []
        with suppress(*_GIVES_UP):
            roots = self.algebra.roots(self.algebra.load(gap(self.problem.claim)))
        later, facts = [], [*self.facts, *defined_parts(self.problem.claim)]
        for root in roots:
            for value, path in islice(self.extremes(root, facts), _MOST_VALUES):
                form = self.written(value)
                if self.points.refute(substitute(self.problem.claim, {self.constant: form})):
                    continue
                if self.points.sign(form) in (0, -1):  # of two ends, the positive one is meant
                    later.append((root, form, path))
                else:
                    yield self.checked(root, form, path)
        yield from (self.checked(*candidate) for candidate in later)

    def written(self, term: Term) -> Term:
        return rewritten(term, self.algebra)

    def extremes(self, ratio: Term, facts: Sequence[Term]) -> Iterator[tuple[Term, Path]]:
        """Values at stationary points, kinks and ends, one variable after the other."""
        x = next((x for x in self.xs if x in ratio.free), None)
        if x is None:
            yield ratio, {}
            return
        for place in self.places(ratio, x, facts):
            self.budget.check()
            if (value := self.value(ratio, x, place)) is not None:
                left = [substitute(f, {x: place}) for f in facts]
                for extreme, path in self.extremes(value, left):
                    yield extreme, {x: substitute(place, path), **path}

    def places(self, ratio: Term, x: Term, facts: Sequence[Term]) -> Iterator[Term]:
        """A place that is only approached is a formula in t, which grows."""
        algebra, t, ends = Algebra(x, self.context), self.t, edges(facts, x)
        ends = [(op, end) for op, end in ends if t not in end.free]
        low = next((end for op, end in ends if op in ("gt", "ge")), None)
        high = next((end for op, end in ends if op in ("lt", "le")), None)
        inner: list[Term] = []
        if self.points.sign(ratio - substitute(ratio, {x: 2 * x})) == 0:  # only its sign counts
            inner += [ONE, -ONE]
        for piece in islice(pieces(ratio), 4):
            with suppress(*_GIVES_UP):
                slopes = algebra.slopes(algebra.load(piece))
                inner += [r for s in slopes for f in algebra.factors(s) for r in algebra.roots(f)]
        for kink in kinks(ratio):
            with suppress(*_GIVES_UP):
                inner += algebra.roots(algebra.load(kink))
        yield from dict.fromkeys([*inner, *(end for op, end in ends if op in ("le", "ge", "eq"))])
        if low is not ZERO:
            yield 1 / t if high is None else high / (t + 1)
        for end, other, side in ((low, high, 1), (high, low, -1)):
            if end is None:
                yield (-t if side > 0 else t) if other is None else other - side * t
            else:
                step = side / t if other is None else (other - end) / (t + 1)
                yield step if end is ZERO else end + step

    def value(self, ratio: Term, x: Term, place: Term) -> Term | None:
        with suppress(*_GIVES_UP):
            expr = self.algebra.load(substitute(ratio, {x: place}))
            if sympy.count_ops(expr) > _LARGEST:
                return None
            if self.t in place.free:
                expr = sympy.limit(expr, self.algebra.symbol(self.t), sympy.oo)
            if not expr.has(sympy.oo, -sympy.oo, sympy.zoo, sympy.nan, sympy.I, sympy.Limit):
                return self.algebra.store(sympy.simplify(expr))
        return None

    def completed(self, path: Path) -> Iterator[Path]:
        """With plain values for the variables that make no difference."""
        idle = [x for x in self.xs if x not in path]
        choices = []
        for x in idle:
            ends = [end for _, end in edges(self.facts, x) if end.free.isdisjoint(self.xs)]
            middle = [(ends[0] + ends[1]) / 2] if ends[1:] else [end + 1 for end in ends]
            choices.append([ONE, -ONE, *middle, *ends, num(2)])
        for values in islice(product(*choices), 50):
            fixed = dict(zip(idle, values, strict=True))
            yield {x: substitute(place, fixed) for x, place in path.items()} | fixed

    def approaches(self, root: Term, form: Term, path: Path) -> Iterator[Approach]:
        """Those that samples do not rule out."""
        claim, constant = self.problem.claim, self.constant
        facts = (*self.facts, node("ge", self.t, 1))
        facts += (fact("integer", self.t),) * any(fact("integer", x) in facts for x in self.xs)
        points = sample(facts, (*self.names, self.t))
        for whole in self.completed(path):
            whole = {x: self.written(place) for x, place in whole.items()}
            if points.refute(substitute(all_of(self.facts), whole)):
                continue
            is_limit = any(self.t in place.free for place in whole.values())
            least = self.written(substitute(root, whole)) if is_limit else form
            step = (node("abs", least) if least.free else ONE) / 100
            for op, beyond in (("ge", least - step), ("le", least + step)):
                if points.refute(substitute(claim, {**whole, constant: beyond})):
                    yield Approach(whole, self.t, node(op, constant, least))

    def checked(self, root: Term, form: Term, path: Path) -> BestConstant:
        constant, budget, form = self.constant, self.budget, lift_signs(form)
        found = BestConstant(constant, parameters=self.parameters)
        approach = next(self.approaches(root, form, path), None)
        if approach is None:
            return replace(found, reason=f"No point was found that forces {constant} = {form}.")
        proof = decide(with_constant(self.general, constant, form), budget.share(0.4, 8))
        if proof.status != Status.PROVED:
            reason = f"The candidate {constant} = {form} is {proof.status}. {proof.reason}"
            return replace(found, reason=reason)
        found = replace(found, holding=form, proof=proof, reason="It was not proved best in time.")
        worker.report(found)
        verdicts = []
        for problem in approach.problems(self.problem, constant, form):
            verdicts.append(verdict := decide(problem, budget.share(0.4, 5)))
            if verdict.status != Status.PROVED:
                reason = f"It was not proved best: {problem.claim} is {verdict.status}."
                return replace(found, reason=reason)
        with suppress(Refusal):
            certificate = best_for_each(self.problem, constant, form, approach, [proof, *verdicts])
            found = replace(found, certificate=certificate, sharpness=(*verdicts,))
            return replace(found, reason=_why_best(approach, self.parameters))
        return found


def _why_best(approach: Approach, parameters: Sequence[Term]) -> str:
    where = ", ".join(f"{x} = {place}" for x, place in approach.path.items())
    better = "smaller" if approach.forced.op == "ge" else "larger"
    return (
        f"For each {', '.join(map(str, parameters))}, a {better} constant fails at {where}"
        f"{f' for large {approach.t}' * approach.is_limit}."
    )
