"""Induction on an index: on that of a range, or on an integer that the claim is about."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import ceil, floor

from symbounds.kernel.binding import body_at, substitute
from symbounds.kernel.core import Goal, Theorem
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.probability import logic
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    conjuncts,
    fact,
    implies,
    literal,
    node,
    num,
)
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.algebra import Force, from_lemmas
from symbounds.search.prove.probability.compare import summed
from symbounds.search.prove.probability.prover import ROUTINE, Effort, Prover
from symbounds.search.prove.probability.shapes import ORDER, parts_of

_MOST_TRIES = 4


def counters(claim: Term) -> list[Term]:
    """The names that end a sum, or stand in a subscript, an exponent or a count such as n!."""
    ends, subscripts, others = [], [], []
    for part in claim.walk():
        entry = OPERATORS.get(part.op)
        if part.op in ("sum", "product"):
            ends.append(part.args[3])
        elif part.op == "index":
            subscripts.append(part.args[1])
        elif part.op == "pow":
            others.append(part.args[1])
        elif entry and entry.domain:
            others += [need.args[0] for need in entry.domain(*part.args) if need.op == "fact"]
    places = (sorted(place.free & claim.free, key=str) for place in (*ends, *subscripts, *others))
    return list(dict.fromkeys(leaf for leaves in places for leaf in leaves if leaf.op == "var"))


def starts_of(prover: Prover, claim: Term, end: Term) -> list[Term]:
    """Integers that ``end`` is known not to be below: names of the claim, and then numbers."""
    named, numbers = [], {3, 2, 1, 0}
    for formula in (part for t in prover.real_facts for part in conjuncts(t.goal.claim)):
        sides = formula.args if formula.op in ("le", "lt") else formula.args[::-1]
        if formula.op in ORDER and sides[1] is end:
            if (value := literal(sides[0])) is not None:
                numbers.add(ceil(value) if formula.op in ("le", "ge") else floor(value) + 1)
            elif sides[0].free <= claim.free - {end}:
                named.append(sides[0] if formula.op in ("le", "ge") else sides[0] + 1)

    def is_start(start: Term) -> bool:
        return bool(prover.all([fact("integer", start), within(end, start, end)], ROUTINE))

    highest = next(filter(is_start, map(num, sorted(numbers, reverse=True))), None)
    return [*filter(is_start, named), *filter(None, [highest])]


def by_induction(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """For a claim about each index in a range, or about an integer."""
    prover = prover.sure
    if claim.op == "forall" and len(claim.args) == 4:
        return induct(prover, claim, effort)
    ends = counters(claim) if claim.op in RELATIONS else []
    tries = [(end, start) for end in ends for start in starts_of(prover, claim, end)]
    proofs = (from_start(prover, claim, *pair, effort) for pair in tries[:_MOST_TRIES])
    return next(filter(None, proofs), None)


def from_start(
    prover: Prover,
    claim: Term,
    end: Term,
    start: Term,
    effort: Effort,
    span: int = 1,
    at: Term | None = None,
) -> Theorem | None:
    """The claim, or with ``at`` for ``end``. Each case follows from the ``span`` before it."""
    at = at or end
    index, lag = prover.fresh(end, claim, start, at), _lag(prover, claim, end)
    cases = [substitute(claim, {end: index + k if k else index}) for k in range(lag, lag + span)]
    low, high = (prover.normal(limit - lag) if lag else limit for limit in (start, at))
    each = induct(prover, node("forall", all_of(cases), index, low, high), effort)
    last = each and prover.detach(forward.specialised(each, high), ROUTINE)
    last = last and forward.restated(last, conjuncts(last.goal.claim)[0])
    return last and prover.rearranged(substitute(claim, {end: at}), [last])


def _lag(prover: Prover, claim: Term, end: Term) -> int:
    """The normal form takes the last term off a sum to n + 1, but not off one to n or n - 1."""
    limits = [
        p.args[3] for p in claim.walk() if p.op in ("sum", "product") and end in p.args[3].free
    ]
    offsets = [Normaliser(prover.oracle).value(limit).get(poly.UNIT, 0) for limit in limits]
    return ceil(-min([0, *offsets]))


def induct(
    prover: Prover, claim: Term, effort: Effort, steps: Theorem | None = None
) -> Theorem | None:
    """``steps`` says, for each index but the last, how the next case compares with it."""
    low, high = claim.args[2:]
    index = prover.fresh(claim.args[1], claim)
    starts = prover.all(
        [fact("integer", low), implies(node("le", low, high), body_at(claim, low))], effort.less
    )
    if starts is None:
        return None
    extra = (within(index, low, high - 1), body_at(claim, index))
    inside, following = prover.supposing(extra[0]), body_at(claim, index + 1)
    lemmas = [forward.assumed(extra[1]), *filter(None, _multiples(inside, extra[1], following))]
    step = _by_comparison(inside, steps, index, lemmas[0], following) if steps else None
    step = step or inside.knowing(lemmas, pinned=True).prove(following, effort.less)
    if step is None:
        return None
    facts = [
        *(f for t in starts for f in t.goal.facts),
        *(f for f in step.goal.facts if f not in extra),
    ]
    return logic.induction(Goal(tuple(dict.fromkeys(facts)), claim), index).close(*starts, step)


def _by_comparison(
    prover: Prover, steps: Theorem, index: Term, before: Theorem, following: Term
) -> Theorem | None:
    step = prover.detach(forward.specialised(steps, index), ROUTINE)
    return step and from_lemmas(prover, following, [before, step], Force.THOROUGH)


def _multiples(prover: Prover, before: Term, after: Term) -> Iterator[Theorem | None]:
    """Where the end of a sum stands in an exponent of its terms, a step multiplies them all."""
    if not any(part.op == "sum" and _powers(part.args[0], part.args[1]) for part in before.walk()):
        return
    old, new = (_sums(prover, conjuncts(formula)) for formula in (before, after))
    for first, second in product([total for total in new if total not in old], old):
        if first.args[2:] == second.args[2:]:
            scope = (prover.fresh(first.args[1], first, second), *first.args[2:])
            ours, theirs = (body_at(total, scope[0]) for total in (first, second))
            ratio = ONE
            for a, b in zip(_powers(ours, scope[0]), _powers(theirs, scope[0]), strict=False):
                change = prover.normal(a.args[1] - b.args[1])
                ratio *= ONE if change is ZERO else a.args[0] ** change
            inside = prover.supposing(within(*scope))
            for factor in (ratio, 1 / ratio) if scope[0] not in ratio.free else ():
                yield summed(
                    prover, scope, from_lemmas(inside, node("eq", ours, factor * theirs), [])
                )


def _sums(prover: Prover, formulas: Sequence[Term]) -> list[Term]:
    return parts_of(map(prover.normal, formulas), "sum")


def _powers(term: Term, index: Term) -> list[Term]:
    return [part for part in term.walk() if part.op == "pow" and index in part.args[1].free]
