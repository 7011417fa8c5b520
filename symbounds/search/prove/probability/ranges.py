"""Sums over different ranges: shifts of the index, reversals, and parts of a range."""

from collections.abc import Iterator
from itertools import permutations

from symbounds.kernel.binding import canonical, substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.terms import ONE, Term, all_of, fact, implies, node
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.compare import under_expectation
from symbounds.search.prove.probability.forward import as_changes
from symbounds.search.prove.probability.lemma_selection import settle_harder
from symbounds.search.prove.probability.prover import LEAF, ROUTINE, Effort, Prover
from symbounds.search.prove.probability.shapes import parts_of, swap_parts


def split(prover: Prover, total: Term, middle: Term) -> Theorem | None:
    return prover.detach(prover.law("split_sum", total, middle), ROUTINE)


def _from_one(prover: Prover, total: Term) -> Theorem | None:
    """The same sum, with an index that starts at 1."""
    equation = split(prover, total, total.args[2] - 1)
    if equation is None:
        return None
    body, index, low, high = equation.goal.claim.args[1].args[-1].args
    return prover.rearranged(
        node("eq", total, node("sum", body, index, low, prover.normal(high))), [equation]
    )


def part_of(prover: Prover, part: Term, whole: Term) -> Theorem | None:
    """That a sum of terms that are not negative is at least that over a part of its range."""
    front = node("sum", *whole.args[:3], part.args[3])
    cuts = [split(prover, whole, part.args[3])]
    if prover.normal(part.args[2]) is not prover.normal(whole.args[2]):
        cuts += [split(prover, total, part.args[2] - 1) for total in (front, part)]
    if not all(cuts):
        return None
    lemmas = list(filter(None, cuts))
    signs = prover.prove(node("forall", node("ge", whole.args[0], 0), *whole.args[1:]), LEAF[True])
    if signs is None:
        return None
    for cut, side, offset in zip(lemmas[:2], (-1, 0), (part.args[3], None), strict=False):
        left_out = cut.goal.claim.args[1].args[side]
        law = prover.law("sum_sign", node("ge", left_out, 0))
        index = prover.fresh(whole.args[1], part, whole)
        inside = within(index, *left_out.args[2:])
        each = forward.specialised(signs, offset + index if offset else index)
        if law and (sign := prover.supposing(inside).detach(each, ROUTINE)):
            every = forward.generalised(
                law.goal.claim.args[0], index, forward.discharged(inside, sign)
            )
            lemmas.append(forward.detached(law, every))
    return from_lemmas(prover, node("le", part, whole), lemmas)


def _runs_backwards(prover: Prover, total: Term) -> bool:
    """Whether its first subscript or exponent with the index falls as that rises."""
    body, index = total.args[:2]
    places = [
        p.args[-1] for p in body.walk() if p.op in ("index", "pow") and index in p.args[-1].free
    ]
    steps = (substitute(place, {index: index + 1}) - place for place in places[:1])
    return any((poly.as_constant(Normaliser(prover.oracle).value(step)) or 0) < 0 for step in steps)


def _rewritings(prover: Prover, sums: list[Term]) -> Iterator[list[Theorem | None]]:
    backwards = [total for total in sums if _runs_backwards(prover, total)]
    equations = [prover.detach(prover.law("reverse_sum", total), ROUTINE) for total in backwards]
    yield [e for e in equations if e and not _runs_backwards(prover, e.goal.claim.args[1])]
    lows = {total: prover.normal(total.args[2]) for total in sums}
    if len(set(lows.values())) > 1:
        yield [_from_one(prover, total) for total, low in lows.items() if low is not ONE]


def by_last_term(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Write t + 1 for t where sums end at t and at t - 1: the normal form then parts them."""
    ends = {part.args[3] for part in claim.walk() if part.op == "sum"} if not effort.level else ()
    end = next((t for t in sorted(claim.free, key=str) if t in ends and t - 1 in ends), None)
    if end is None or end.is_random:
        return None
    before = prover.fresh(end, claim)
    known = [t.goal.claim for t in prover.real_facts if end in t.goal.claim.free]
    given = all_of([fact("integer", before), *(substitute(f, {end: before + 1}) for f in known)])
    general = node("forall", implies(given, substitute(claim, {end: before + 1})), before)
    theorem = prover.prove(general, effort)
    instance = theorem and prover.detach(forward.specialised(theorem, end - 1), ROUTINE)
    return instance and prover.rearranged(claim, [instance])


def _picked(total: Term) -> Term | None:
    """The one index at which its terms are not 0, if a factor is the indicator of that."""
    body, index = total.args[:2]
    for factor in body.args if body.op == "mul" else (body,):
        if factor.op == "indicator" and factor.args[0].op == "eq":
            for own, value in permutations(factor.args[0].args):
                if own is index and index not in value.free:
                    return value
    return None


def by_picking(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """A sum with the indicator of i == v has only its term at v."""
    lemmas = []
    for total in parts_of([claim], "sum"):
        mean = total.args[0]
        if mean.op == "expect" and _picked(total.with_args([mean.args[0], *total.args[1:]])):
            return under_expectation(prover, claim, effort)
        value = _picked(total)
        after = value and split(prover, total, value)
        before = value and after and split(prover, after.goal.claim.args[1].args[0], value - 1)
        if after and before:
            rests = after.goal.claim.args[1].args[1], before.goal.claim.args[1].args[0]
            laws = (prover.law("sum_sign", node("eq", rest, 0)) for rest in rests)
            zeros = list(filter(None, (prover.detach(law, LEAF[True]) for law in laws)))
            lemmas += [after, before, *zeros]
    return from_lemmas(prover, claim, lemmas) if lemmas else None


def by_reindexing(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    sums = parts_of([claim], "sum")
    for part, whole in permutations(sums, 2):
        is_alike = canonical(node("sum", *part.args[:2], *whole.args[2:])) is canonical(whole)
        is_inside = is_alike and part.args[2] is not whole.args[2]
        lemma = part_of(prover, part, whole) if is_inside else None
        if lemma and (theorem := settle_harder(prover, claim, effort, [lemma])):
            return theorem
    for found in _rewritings(prover, sums):
        equations = list(filter(None, found))
        changed = swap_parts(claim, as_changes(equations))
        theorem = prover.prove(changed, effort) if equations else None
        if theorem and (whole_claim := from_lemmas(prover, claim, [theorem, *equations])):
            return whole_claim
    return None
