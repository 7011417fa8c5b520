"""Closed forms of series."""

from collections.abc import Iterator

from symbounds.kernel.analysis.meaning import converges
from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.terms import ONE, OO, Term, literal, node
from symbounds.search.prove.analysis.limits import likely_limit
from symbounds.search.prove.analysis.steps import (
    Value,
    equal_to,
    follows,
    is_plain,
    law,
    show,
    stated_value,
)
from symbounds.search.prove.probability.prover import Prover

_STANDARD = ("exponential_series", "logarithmic_series", "even_zeta", "cosh_series")


def telescoped(prover: Prover, series: Term, rest: Term) -> Theorem | None:
    t = series.args[1]
    there = substitute(rest, {t: node("floor", t)}, False)
    value = likely_limit(prover, there, t) or (
        None if rest.is_real else node("limit", there, t, OO)
    )
    return law(prover, "telescoping", series, rest, value) if value else None


def steps_of_series(prover: Prover, series: Term) -> Iterator[Value | None]:
    """Each equals the series: its value, or a term in plainer series."""
    from symbounds.search.prove.analysis import guesses

    body, t, _ = series.args
    for rest in _written_falls(prover, body, t):
        yield stated_value(telescoped(prover, series, rest))
    for kind, p, shift, weight in guesses.ask(prover, guesses.standard_form, body, t):
        yield _from_standard(prover, series, _STANDARD[int(literal(kind) or 0)], p, shift, weight)
    for (rest,) in guesses.ask(prover, guesses.remainder, body, t):
        yield stated_value(telescoped(prover, series, rest))
    for parts in guesses.ask(prover, guesses.summands, body, t):
        totals = [
            term for part in parts for term in (ONE, series.with_args([part, *series.args[1:]]))
        ]
        yield stated_value(law(prover, "linearity", series, *totals))


def _written_falls(prover: Prover, body: Term, t: Term) -> Iterator[Term]:
    """For a term that is written as a difference."""
    for part in body.args if body.op == "add" else ():
        fall = part - substitute(part, {t: t + 1}, False)
        if prover.normal(fall) is prover.normal(body):
            yield part


def _from_standard(
    prover: Prover, series: Term, name: str, p: Term, shift: Term, weight: Term
) -> Value | None:
    known = stated_value(law(prover, name, series.args[1], p))
    if known is None:
        return None
    whole = known.theorem.goal.claim.args[0]
    start = prover.normal(series.args[2] + shift)
    tail, value, lemmas = whole, known.term, [known.theorem]
    if start is not whole.args[2]:
        if not is_plain(prover, node("gt", start, whole.args[2])):
            return None
        tail = whole.with_args([*whole.args[:2], start])
        value -= prover.normal(node("sum", *whole.args, start - 1))
        split = law(prover, "split_series", whole, start)
        exists = follows(prover, converges(tail), [split, show(prover, converges(whole))])
        if not (split and exists):
            return None
        prover.sure.remember(exists)
        lemmas += [split, exists]
    moved = law(prover, "shift", series, weight, tail)
    return equal_to(prover, series, weight * value, [moved, *lemmas]) if moved else None
