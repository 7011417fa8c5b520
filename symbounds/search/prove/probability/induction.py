"""Induction on an index."""

from symbounds.kernel.binding import body_at, substitute
from symbounds.kernel.core import Goal, Theorem
from symbounds.kernel.probability import logic
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.terms import RELATIONS, Term, fact, implies, node, num
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.prover import ROUTINE, Effort, Prover


def by_induction(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """For a claim about each index in a range, or about a sum to a symbolic end."""
    prover = prover.sure
    if claim.op == "forall" and len(claim.args) == 4:
        return induct(prover, claim, effort)
    if claim.op not in RELATIONS:
        return None
    ends = [
        leaf
        for p in claim.walk()
        if p.op in ("sum", "product")
        for leaf in p.args[3].free & claim.free
    ]
    for end in dict.fromkeys(leaf for leaf in ends if leaf.op == "var"):
        start = next(
            (k for k in (3, 2, 1, 0) if prover.prove(within(end, num(k), end), ROUTINE)), None
        )
        if start is not None:
            index = prover.fresh(end, claim)
            each = induct(
                prover, node("forall", substitute(claim, {end: index}), index, start, end), effort
            )
            if theorem := each and prover.detach(forward.specialised(each, end), ROUTINE):
                return forward.restated(theorem, claim)
    return None


def induct(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    low, high = claim.args[2:]
    index = prover.fresh(claim.args[1], claim)
    starts = prover.all(
        [fact("integer", low), implies(node("le", low, high), body_at(claim, low))], effort.less
    )
    if starts is None:
        return None
    extra = (within(index, low, high - 1), body_at(claim, index))
    inside = prover.supposing(extra[0]).knowing([forward.assumed(extra[1])], pinned=True)
    step = inside.prove(body_at(claim, index + 1), effort.less)
    if step is None:
        return None
    facts = [
        *(f for t in starts for f in t.goal.facts),
        *(f for f in step.goal.facts if f not in extra),
    ]
    return logic.induction(Goal(tuple(dict.fromkeys(facts)), claim), index).close(*starts, step)
