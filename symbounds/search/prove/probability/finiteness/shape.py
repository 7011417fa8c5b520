"""Moments from the shape of a term, and from the facts that bound its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain

from symbounds.kernel.binding import body_at, fresh
from symbounds.kernel.binding import replace as swap
from symbounds.kernel.core import Refusal, Theorem
from symbounds.kernel.probability import moments
from symbounds.kernel.probability.meaning import plain, within
from symbounds.kernel.probability.moments import moment
from symbounds.kernel.terms import (
    ONE,
    ZERO,
    Term,
    all_of,
    negate,
    node,
    random_var,
    var,
)
from symbounds.search.prove.probability.finiteness.bounds import bounds_on
from symbounds.search.prove.probability.finiteness.context import (
    LARGEST_TO_REWRITE,
    MomentSearch,
    growth_of,
    head_of,
)
from symbounds.search.prove.probability.prover import ROUTINE
from symbounds.search.prove.probability.shapes import opaque_parts, swap_parts


def at_random_values(
    search: MomentSearch, term: Term, given: Term, enough: Fraction
) -> Iterator[Theorem | None]:
    """A let, or an entry at a random index."""
    claim = moment(term, enough, given)
    choices = [term] if term.op == "let" else []
    if term.op in ("index", "call"):
        leaf = search.prover.fresh(var("k"), term, given)
        indices = [part for part in term.walk() if part.op in ("argmax", "random")]
        indices = [part for part in indices if not part.declared]
        indices = [part for part in indices if part.free <= term.free and part is not head_of(term)]
        choices = [node("let", swap(term, {part: leaf}), leaf, part) for part in indices[::-1][:2]]
    for choice in choices:
        for limits in search.ranges(choice.args[2]):
            yield search.by(moments.moment_at_random_index, claim, choice, *limits)
    if term.op == "let":
        anything = random_var(fresh("_R", [term, given, *search.trail.terms]).value)
        yield search.by(moments.moment_of_partial_mean, claim, anything)
        if frozen := search.prover.law("freeze", plain(term), term.args[2], effort=ROUTINE):
            search.prover.remember(frozen)
            mean = frozen.goal.claim.args[0]
            yield search.between(term, given, mean, mean, enough)


def from_operands(
    search: MomentSearch, term: Term, given: Term, enough: Fraction
) -> Theorem | None:
    with suppress(Refusal):
        operands, growths = _operands(search, term), []
        try:  # an even share for each operand
            unit = moments.growth_from(term, [Fraction(a.is_random) for _, a in operands])
            enough = enough / unit if unit else enough
        except Refusal:
            enough = Fraction(0)
        for inside, operand in operands:
            theorem = inside.best(operand, given, enough)
            if theorem is None:
                return None
            growths.append(growth_of(theorem))
        claim = moment(term, moments.growth_from(term, growths), given)
        return search.by(moments.moment_from_operands, claim, growths)
    return None


def _operands(search: MomentSearch, term: Term) -> list[tuple[MomentSearch, Term]]:
    """Each with the context in which it counts."""
    operands = moments.sized_operands(term)
    if operands and term.bound:
        leaf = search.prover.fresh(term.args[1], term, *search.written, *search.trail.terms)
        return [(search.supposing(within(leaf, *term.args[2:])), body_at(term, leaf))]
    if operands and term.op == "if" and not term.args[0].is_random:
        guards = (term.args[0], negate(term.args[0]))
        return list(zip(map(search.supposing, guards), operands, strict=True))
    return [(search, operand) for operand in operands]


def from_bounds(search: MomentSearch, term: Term, given: Term) -> Theorem | None:
    """From facts that bound the term, or the operand of a monotone function."""
    if term.op in ("exp", "log") or (term.op == "div" and term.args[0] is ONE):
        return _of_bounded_operand(search, term, given)
    lows, highs = bounds_on(search.prover, term)
    low = _first(search, lows, given, lambda end: node("le", end, term)) if highs else None
    high = low and _first(search, highs, given, lambda end: node("le", term, end))
    return search.between(term, given, low, high) if low and high else None


def _of_bounded_operand(search: MomentSearch, term: Term, given: Term) -> Theorem | None:
    operand = term.args[-1 if term.op == "div" else 0]
    if operand.size > LARGEST_TO_REWRITE:
        return None
    lows, highs = bounds_on(search.prover, operand)
    is_short = operand.size <= LARGEST_TO_REWRITE / 2
    guesses = [ZERO if term.op == "exp" else ONE] if is_short else []
    for part in opaque_parts(operand) if operand.args and is_short else ():
        ends = chain(*bounds_on(search.prover, part))
        guesses += [swap_parts(operand, {part: end}) for end in ends if not end.is_random]

    def image(ends: list[Term], relation: Callable[[Term], Term]) -> Term | None:
        end = _first(search, [*ends, *guesses], given, relation)
        return end and term.with_args([end if a is operand else a for a in term.args])

    def below(end: Term) -> Term:
        return all_of([node("lt", 0, end), node("le", end, operand)])

    low: Term | None
    if term.op == "exp":
        low, high = ZERO, image(highs, lambda end: node("le", operand, end))
    elif term.op == "div":
        low, high = ZERO, image(lows, below)
    else:
        low, high = image(lows, below), operand
    return search.between(term, given, low, high) if low and high else None


def _first(
    search: MomentSearch, ends: Sequence[Term], given: Term, relation: Callable[[Term], Term]
) -> Term | None:
    for end in dict.fromkeys(ends):
        if search.best(end, given, 1) and search.prover.prove(relation(end), ROUTINE):
            return end
    return None
