"""Strategies that replace an expectation by another with the same law."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations, product

from symbounds.errors import IllSorted
from symbounds.kernel.binding import fresh
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import expect, for_each
from symbounds.kernel.probability.support import bundle
from symbounds.kernel.terms import Term, fact, node
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.compare import equal_inside
from symbounds.search.prove.probability.equal_laws import image, pieces, shifts, template
from symbounds.search.prove.probability.facts import stated
from symbounds.search.prove.probability.prover import ROUTINE, Effort, Prover
from symbounds.search.prove.probability.shapes import plain_means, swap_parts

Move = tuple[list[Term], list[Term]]  # random parts, and others that may have the same joint law


def _moved(prover: Prover, mean: Term, move: Move) -> Theorem | None:
    """That the expectation keeps its value when the move is made."""
    before, after = move
    if template(mean.args[0], before) is None:  # the parts that the move leaves alone come along
        kept = [p for p in pieces(mean.args[0]) if p.free.isdisjoint(_random_leaves(before))]
        before, after = [*before, *kept], [*after, *kept]
    function = template(mean.args[0], before)
    if function is None:
        return None
    law = prover.law("law_of_image", function, bundle(before), bundle(after), effort=ROUTINE)
    return _means_agree(prover, law)


def _random_leaves(parts: list[Term]) -> set[Term]:
    return {leaf for part in parts for leaf in part.free if leaf.op == "random"}


def _means_agree(prover: Prover, law: Theorem | None) -> Theorem | None:
    return law and prover.knowing([law]).law("mean_of_law", *law.goal.claim.args, effort=ROUTINE)


def _signs(prover: Prover, mean: Term) -> list[Term]:
    names = [t.goal.claim.args[0] for t in prover.facts if t.goal.claim.value == "rademacher"]
    return [name for name in names if name in pieces(mean.args[0])]


def _flipped(sequence: Term, labels: Term | None = None, is_opposite: bool = True) -> Term:
    index = fresh("i", [sequence, labels or sequence])
    entry = labels[index] * sequence[index] if labels else sequence[index]
    return node("lambda", -entry if is_opposite else entry, index)


def _labels(prover: Prover, mean: Term, other: Term) -> list[Term]:
    """The fixed sequences of signs that only the other expectation has."""
    heads = dict.fromkeys(part.args[0] for part in other.walk() if part.op == "index")
    own = [h for h in heads if h.op == "var" and h in other.free - mean.free and not h.declared]
    index = fresh("i", [other])
    return [h for h in own if prover.prove(for_each(index, node("eq", h[index] ** 2, 1)), ROUTINE)]


def _renamings(prover: Prover, mean: Term, other: Term) -> Iterator[Move]:
    """Moves that turn one expectation into the other."""
    for name, shifted in shifts(prover, mean.args[0], other.args[0]):
        yield [name], [shifted]
    mine, theirs = pieces(mean.args[0]), pieces(other.args[0])
    function = template(mean.args[0], mine)
    if function is None or len(mine) != len(theirs) or len(mine) > 4:
        return
    target = prover.normal(other.args[0])
    signs = _signs(prover, other)
    changes = [{}, {sign: _flipped(sign) for sign in signs}]
    for sign, labels in product(signs, _labels(prover, mean, other)):
        changes += [{sign: _flipped(sign, labels, is_opposite)} for is_opposite in (False, True)]
    for order in permutations(theirs):
        for values in dict.fromkeys(tuple(own.get(p, p) for p in order) for own in changes):
            with suppress(IllSorted):  # in this order a value has the wrong sort
                if prover.normal(image(function, list(values))) is target:
                    yield mine, list(values)


def by_renaming(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Two expectations are the same function of parts with the same law."""
    if not _knows_laws(prover):
        return None
    hinted = [m for t in prover.pinned for m in plain_means(t.goal.claim)]
    for form in dict.fromkeys([claim, prover.normal(claim)]):
        lemmas = []
        for pair in combinations(dict.fromkeys([*plain_means(form), *hinted]), 2):
            mean, other = pair[::-1] if pair[1].free < pair[0].free else pair
            moves = _renamings(prover, mean, other)
            lemmas += [next(filter(None, (_moved(prover, mean, move) for move in moves)), None)]
        found = [lemma for lemma in lemmas if lemma]
        if found and (theorem := prover.knowing(found, pinned=True).prove(claim, ROUTINE)):
            return theorem
    return None


def _knows_laws(prover: Prover) -> bool:
    formulas = [t.goal.claim for t in prover.facts] + [rule.pattern for rule in prover.universals]
    return any(formula.value in ("same_law", "rademacher") for formula in formulas)


def _via(
    prover: Prover, claim: Term, changes: dict[Term, Term], lemmas: list[Theorem], effort: Effort
) -> Theorem | None:
    changed = prover.prove(swap_parts(claim, changes), effort.less)
    return changed and from_lemmas(prover, claim, [changed, *lemmas])


def by_stated_law(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Use a stated equality in law: in one expectation, or in all of them half and half."""
    if not _knows_laws(prover):
        return None
    means = plain_means(claim)
    laws = [t.goal.claim.args for t in prover.facts if t.goal.claim.value == "same_law"]
    for first, second in [pair for pair in laws if len(pair) == 2]:
        sides = [list(side.args) if side.op == "tuple" else [side] for side in (first, second)]
        if len(sides[0]) != len(sides[1]):
            continue
        found: dict[Term, Theorem] = {}
        for mean in means:
            for before, after in (sides, sides[::-1]):
                if _random_leaves(before) & mean.free and (
                    lemma := _moved(prover, mean, (before, after))
                ):
                    found[mean] = lemma
                    break
        others = {mean: lemma.goal.claim.args[1] for mean, lemma in found.items()}
        attempts = [{mean: other} for mean, other in others.items()]
        attempts += [{mean: (mean + other) / 2 for mean, other in others.items()}] if found else []
        for changes in attempts:
            if theorem := _via(
                prover,
                claim,
                changes,
                list(found.values()),
                effort,
            ):
                return theorem
    return None


def by_swapping(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """An expectation is the average of itself and its value with two like parts swapped."""
    found: dict[Term, Theorem] = {}
    for mean in plain_means(claim) if _knows_laws(prover) else ():
        parts = pieces(mean.args[0])
        if len(parts) == 2 and (lemma := _moved(prover, mean, (parts, parts[::-1]))):
            found[mean] = lemma
    halves = {mean: (mean + lemma.goal.claim.args[1]) / 2 for mean, lemma in found.items()}
    return _via(prover, claim, halves, [*found.values()], Effort(2, True, 2)) if found else None


def by_exchange(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Let fair signs swap a sample with its independent copy."""
    means = plain_means(claim)
    signs = [sign for mean in means for sign in _signs(prover, mean)]
    for sign in dict.fromkeys(signs):
        for mean in [mean for mean in means if sign not in pieces(mean.args[0])]:
            parts = pieces(mean.args[0])
            function = template(mean.args[0], parts)
            if function is None or len(parts) != 2:
                continue
            swap = prover.law("exchange", *parts, sign)
            if swap is None:
                continue
            law = prover.knowing([swap]).law("law_of_image", function, *swap.goal.claim.args)
            lemma = _means_agree(prover, law)
            if lemma is None:
                continue
            swapped = lemma.goal.claim.args[1]
            for other in [other for other in means if sign in pieces(other.args[0])]:
                same = equal_inside(prover, swapped, other)
                if same and (theorem := from_lemmas(prover, claim, [lemma, same])):
                    return theorem
            if theorem := _via(prover, claim, {mean: swapped}, [lemma], effort):
                return theorem
    return None


def over_the_sample(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """An expectation at one index is the average of those at all indices, if they have one law."""
    ranges = dict.fromkeys(
        p.args[2:] for p in claim.walk() if p.op in ("sum", "sup", "forall") and len(p.args) == 4
    )
    for mean in plain_means(claim) if len(ranges) == 1 and _knows_laws(prover) else ():
        parts = pieces(mean.args[0])
        function = template(mean.args[0], parts)
        if function is None or len(parts) != 1 or parts[0].op != "index":
            continue
        [(low, high)] = ranges
        index = prover.fresh(fresh("i", [claim]), claim, function)
        if not stated(prover, "same_law", fact("same_law", parts[0], parts[0])):
            continue
        each = expect(image(function, [parts[0].args[0][index]]))
        average = node("sum", each, index, low, high) / (high - low + 1)
        lemma = prover.prove(node("eq", average, mean), Effort(3, level=2))
        if lemma and (theorem := _via(prover, claim, {mean: average}, [lemma], effort)):
            return theorem
    return None
