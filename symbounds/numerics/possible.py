"""Conditions on names that have no value. If they cannot all hold, an answer is about nothing."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from symbounds.budget import Budget, CpuSeconds
from symbounds.kernel.certified import consistency
from symbounds.kernel.certified.certificate import Certificate, Example
from symbounds.kernel.certified.domains import with_meaning
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import TRUE, Term, all_of, num
from symbounds.kernel.verdict import Status
from symbounds.numerics.boxes import samples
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
    binding = consistency.binding(filled)
    try:
        found = _settled(tuple(binding)) if binding else None
    except worker.Stopped:
        found = None
    if not binding or isinstance(found, Example):
        return
    written = [
        c for c, f in zip([*stated, *subject.hypotheses], filled, strict=True) if f in binding
    ]
    whole = all_of(written or binding)
    where = describe(point, whole.free)
    what = f"{whole}{subject.id and f' of {subject.id}'}{where and f' at {where}'}"
    if found is None:
        raise NoAnswer(f"cannot tell whether the conditions {what} can hold; give more values")
    raise Outside(f"no values meet the conditions {what}", ("Needs ", whole), found)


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


@lru_cache(maxsize=1024)
def _settled(conditions: tuple[Term, ...]) -> Certificate | None:
    """An example, or that there is none; None if that cannot be told."""
    domain = with_meaning(conditions)
    with suppress(Refusal):
        return consistency.no_values(conditions)
    for sample in samples(domain, sorted(domain.free, key=str), 1, tries=50):
        with suppress(Refusal):
            return consistency.at_point((domain,), {x: num(v) for x, v in sample.items()})
    return worker.run(_search, domain, timeout=_SECONDS) if domain.free else None


def _search(domain: Term) -> Certificate | None:
    from symbounds.search.decide import consistency_of

    found = consistency_of(Problem(TRUE, (domain,)), Budget(_SECONDS))
    if isinstance(found, Example):
        return found
    return consistency.no_values([domain], found) if found.status == Status.VACUOUS else None
