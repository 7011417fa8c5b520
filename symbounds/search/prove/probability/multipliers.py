"""Use what is known about means: take a multiple of each such fact off the claim's gap.

What is left may have a sign at each outcome or index, as with Lagrange multipliers.
"""

from collections.abc import Iterator
from itertools import islice, product

from symbounds.kernel.binding import body_at, fresh, replace
from symbounds.kernel.core import Theorem
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, node
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.compare import integrand, under_a_mean
from symbounds.search.prove.probability.facts import about_means
from symbounds.search.prove.probability.prover import SIDE, Effort, Prover
from symbounds.search.prove.probability.shapes import ORDER, as_sign, parts_of, slope, swap_parts

_MOST_GUESSES = 10


def _rate(prover: Prover, term: Term, part: Term) -> Term | None:
    """The coefficient of a variable or an opaque part, if the term is linear in it."""
    x = part if part.op == "var" else fresh("x", [term, *prover.leaves])
    if any(x in opaque.free for opaque in parts_of([term])):
        return None
    rate = prover.normal(slope(swap_parts(term, {part: x}), x))
    return None if x in rate.free or rate is ZERO else rate


def _cancelling(prover: Prover, gap: Term, own: Term, gaps: list[Term]) -> Iterator[Term]:
    """Multiples of a fact that remove a variable, shared among the facts that have it."""
    for leaf in sorted(own.free & gap.free, key=str):
        rates = [_rate(prover, term, leaf) for term in (gap, own)] if leaf.op == "var" else [None]
        if rates[0] is not None and rates[1] is not None:
            yield rates[0] / rates[1] / sum(leaf in other.free for other in gaps)


def _touching(prover: Prover, gap: Term, own: Term) -> Iterator[Term]:
    """For a fact that gives a mean or a sum: the slope of the claim where all values are equal."""
    means = parts_of([own])
    rate = _rate(prover, own, means[0]) if len(means) == 1 else None
    if rate is None:
        return
    [mean], x = means, fresh("x", [gap, own, *prover.leaves])
    place = -swap_parts(own, {mean: ZERO}) / rate
    if mean.op == "sum":
        index = fresh("i", [gap, own, x, *prover.leaves])
        body: Term | None = swap_parts(gap, {s: body_at(s, index) for s in parts_of([gap], "sum")})
        value, place = body_at(mean, index), place / (mean.args[3] - mean.args[2] + 1)
    else:
        body, value = integrand(gap), mean.args[0]
    if body is not None:
        rise = replace(slope(swap_parts(body, {value: x}), x), {x: prover.normal(place)})
        if not rise.is_random and rise.free <= gap.free | own.free:
            yield rise / rate


def _guesses(prover: Prover, gap: Term, facts: list[tuple[str, Term]]) -> list[tuple[Term, ...]]:
    gaps, choices = [own for _, own in facts], []
    for sign, own in facts:
        derived = [*_cancelling(prover, gap, own, gaps), *_touching(prover, gap, own)]
        plain = [ONE, -ONE] if sign == "eq" else [ONE]
        choices.append(list(dict.fromkeys(map(prover.normal, [*derived, *plain, ZERO]))))
    guesses = [guess for guess in product(*choices) if any(m is not ZERO for m in guess)]
    return sorted(guesses, key=lambda guess: guess.count(ZERO))


def by_known_means(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    parts = parts_of([claim], "expect", "sum")
    names = {leaf for part in parts for leaf in part.free}
    known = [t for t in about_means(prover) if not names.isdisjoint(t.goal.claim.free)]
    if claim.op not in ORDER or not known:
        return None
    sign, gap = as_sign(claim)
    facts = [as_sign(theorem.goal.claim) for theorem in known]
    for guess in islice(_guesses(prover, gap, facts), _MOST_GUESSES):
        weights = [m for m, (op, _) in zip(guess, facts, strict=True) if op != "eq"]
        signs = prover.all([node("ge", weight, 0) for weight in weights], SIDE)
        if signs is None:
            continue
        taken = add_all(m * own for m, (_, own) in zip(guess, facts, strict=True) if m is not ZERO)
        lemma = under_a_mean(prover, node(sign, gap - taken, 0), Effort(1, True, 2))
        if lemma and (theorem := from_lemmas(prover, claim, [lemma, *known, *signs])):
            return theorem
    return None
