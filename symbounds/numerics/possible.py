"""Conditions on names that have no value. If they cannot all hold, an answer is about nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from symbounds.budget import Budget, CpuSeconds
from symbounds.kernel.certified import exact
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import TRUE, Term, all_of
from symbounds.kernel.verdict import Status
from symbounds.numerics.boxes import defined_parts, edges, samples, with_meaning
from symbounds.numerics.points import NoAnswer, Outside, Point, describe, fill, with_value
from symbounds.numerics.subject import SIZES, Subject
from symbounds.search import worker

_SECONDS = CpuSeconds(10)


def require_possible(subject: Subject, point: Point, moving: Collection[Term] = ()) -> None:
    """Refuse a point at which no values of the other names meet the conditions.

    The conditions on ``moving`` are left to the search over it.
    """
    stated = [c for c in subject.conditions if _is_open(c, point, moving)]
    if not (stated or subject.hypotheses):
        return
    # One dict of values serves many bounds: a sample size that this one lacks is not meant for it.
    own = {k: v for k, v in point.items() if k not in SIZES or k in subject.formula.free}
    filled = [fill(c, point) for c in stated] + [fill(h, own) for h in subject.hypotheses]
    binding = _binding(filled)
    try:
        possible = not binding or _is_possible(with_meaning(binding))
    except worker.Stopped:
        possible = None
    if possible:
        return
    written = [
        c for c, f in zip([*stated, *subject.hypotheses], filled, strict=True) if f in binding
    ]
    whole = all_of(written or binding)
    where = describe(point, whole.free)
    what = f"{whole}{subject.id and f' of {subject.id}'}{where and f' at {where}'}"
    if possible is None:
        raise NoAnswer(f"cannot tell whether the conditions {what} can hold; give more values")
    raise Outside(f"no values meet the conditions {what}", ("Needs ", whole))


def require_covered(subject: Subject, point: Point, answer: Point) -> None:
    """Refuse an answer that a result's hypotheses on other names rule out. No search sees those."""
    for leaf, value in answer.items():
        point = with_value(point, leaf, value)
    try:
        require_possible(replace(subject, conditions=()), point)
    except Outside as error:
        names = ", ".join(map(str, answer))
        raise NoAnswer(f"{error}, which is the answer found; add a condition on {names}") from None


def _is_open(condition: Term, point: Point, moving: Collection[Term]) -> bool:
    names = frozenset().union(*(point.get(leaf, leaf).free for leaf in condition.free))
    return bool(names) and names.isdisjoint(moving)


def _binding(conditions: list[Term]) -> list[Term]:
    """Without those that a name used nowhere else can be chosen to meet, as in n == 2*a*mu."""
    uses = Counter(leaf for condition in conditions for leaf in condition.free)
    for condition in conditions:
        if any(uses[leaf] == 1 and edges([condition], leaf) for leaf in condition.free):
            rest = [other for other in conditions if other is not condition]
            return _binding([*rest, *defined_parts(condition)])
    return [c for c in conditions if c.free or not (exact.defined(c) and exact.truth(c))]


@lru_cache(maxsize=1024)
def _is_possible(domain: Term) -> bool | None:
    if not domain.free:
        return exact.truth(domain)
    if samples(domain, sorted(domain.free, key=str), 1, tries=50):
        return True
    return worker.run(_search, domain, timeout=_SECONDS)


def _search(domain: Term) -> bool | None:
    from symbounds.search.decide import doubt

    verdict = doubt(Problem(TRUE, (domain,)), Budget(_SECONDS))
    return True if verdict is None else False if verdict.status == Status.VACUOUS else None
