"""Letters that are out of place in a relation, whatever its symbols mean."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from symbounds.errors import InputError
from symbounds.kernel.binding import canonical
from symbounds.kernel.terms import AVERAGES, RELATIONS, Term, free_in

_LETTER = re.compile("[a-z]|ell|tau")
TOTALS = {"sum": "sum", "series": "sum", "product": "product", "integral": "integral"}


class Escape(NamedTuple):
    """One ``side`` has a letter free that the other only binds, in ``total``."""

    side: int
    total: Term

    @property
    def letter(self) -> Term:
        return self.total.args[1]

    def told(self, letter: str) -> str:
        own, other = ("left", "right")[:: 1 - 2 * self.side]
        kind = TOTALS[self.total.op]
        return f"The {own} side has {letter} outside the {kind} that binds it on the {other}."


class IdleSum(NamedTuple):
    """Its terms lack its index, and have a ``letter`` for a subscript that nothing binds."""

    total: Term
    letter: Term

    def told(self, index: str, letter: str) -> str:
        return f"A {TOTALS[self.total.op]} over {index} has {letter} in its terms, and no {index}."


def _places(term: Term) -> list[int]:
    """Of the operands that are values, and name no sequence, function or bound letter."""
    is_named = term.op in ("index", "call", "grad") and not term.args[0].args
    return [k for k in range(is_named, len(term.args)) if not 0 < k <= len(term.bound)]


def values_in(term: Term, under_means: bool = True) -> frozenset[Term]:
    """Its free letters, but for the x of x_t and the f of f(x)."""
    if not term.args:
        return term.free
    if term.op in AVERAGES and not under_means:
        return frozenset()
    found = [values_in(term.args[k], under_means) for k in _places(term)]
    found[:1] = [own.difference(term.bound) for own in found[:1]]
    return frozenset().union(*found)


def _is_loose(leaf: Term, explained: Collection[str]) -> bool:
    return bool(_LETTER.fullmatch(leaf.value)) and leaf.value not in explained


def _totals(term: Term) -> list[Term]:
    return [part for part in dict.fromkeys(term.walk()) if part.op in TOTALS]


def escapes(claim: Term, explained: Collection[str], under_means: bool = False) -> Iterator[Escape]:
    """Under a mean, X_i may stand for any one of a sample."""
    for k, side in enumerate(claim.args if claim.op in RELATIONS else ()):
        other = claim.args[1 - k]
        loose = values_in(side, under_means) - values_in(other)
        first = {total.args[1]: total for total in reversed(_totals(other))}
        yield from (
            Escape(k, t) for x, t in first.items() if x in loose and _is_loose(x, explained)
        )


def idle_sums(claim: Term, explained: Collection[str]) -> Iterator[IdleSum]:
    for total in _totals(claim):
        body, index, *limits = total.args
        if total.op != "integral" and index not in body.free:
            subscripts = free_in(part.args[1] for part in body.walk() if part.op == "index")
            loose = subscripts & values_in(body, under_means=False) & values_in(claim)
            letters = (x for x in loose - free_in(limits) if _is_loose(x, explained))
            yield from (IdleSum(total, letter) for letter in sorted(letters, key=str))


def lost_subscripts(claim: Term, explained: Collection[str]) -> Iterator[tuple[Term, Term]]:
    """Each x that one side alone has, where both have an x_t; and the claim with x_t for it."""
    if claim.op not in RELATIONS:
        return
    left, right = ({part for part in side.walk() if part.op == "index"} for side in claim.args)
    bare = [{leaf.value for leaf in values_in(side)} for side in claim.args]
    for entry in sorted(left & right, key=str):
        head, position = entry.args
        if head.args or not position.free or head.value in explained:
            continue
        with suppress(InputError):
            edited = _with_entry(claim, entry) if head.value in bare[0] ^ bare[1] else claim
            if edited is not claim and edited.free <= claim.free and not _cancels(edited, entry):
                yield head, edited


def _with_entry(term: Term, entry: Term) -> Term:
    if term.op == "var":
        return entry if term.value == entry.args[0].value else term
    places = _places(term)
    return term.with_args(
        _with_entry(part, entry) if k in places else part for k, part in enumerate(term.args)
    )


def _cancels(edited: Term, entry: Term) -> bool:
    """In x_t - x and in x_t / x, the bare letter is a point of its own."""
    for part in edited.walk():
        if part.op == "div":
            kept, taken = part.args[:1], list(part.args[1:])
        else:
            kept, taken = part.args, [p.args[0] for p in part.args if p.op == "neg"]
        twins = set(map(canonical, kept)).intersection(map(canonical, taken))
        if part.op in ("add", "div") and any(entry.args[0] in twin.free for twin in twins):
            return True
    return False
