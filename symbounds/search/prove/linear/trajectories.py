"""Claims about a whole trajectory: by a potential that telescopes, or by induction."""

from collections.abc import Iterator

from symbounds.kernel.binding import replace, substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.linear.shapes import is_linear
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.terms import Term, add_all, free_in, node, num
from symbounds.search.prove.linear.facts import free_parts
from symbounds.search.prove.linear.strategy import by_linear_algebra
from symbounds.search.prove.probability import forward
from symbounds.search.prove.probability.compare import term_by_term
from symbounds.search.prove.probability.induction import induct
from symbounds.search.prove.probability.lemma_selection import settle
from symbounds.search.prove.probability.prover import ROUTINE, Effort, Prover
from symbounds.search.prove.probability.shapes import ORDER, as_sign, parts_of
from symbounds.search.prove.probability.summation import for_each_end


def by_potential(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Each term of a sum is at most what the potential loses in that step.

    The potential is what the claim says of the start.
    """
    if claim.op not in (*ORDER, "eq") or effort.level or not is_linear(claim):
        return None
    for total in {total.args[2:]: total for total in parts_of([claim], "sum")}.values():
        for gap in _gaps(prover, as_sign(claim)[1], total.args[2]):
            if theorem := _along(prover, claim, gap, total):
                return theorem
    return None


def by_unrolling(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """A claim that compares x[T + 1] with x[1], by induction on T."""
    places = {part.args[1] for part in free_parts(claim) if part.op == "index" and is_linear(part)}
    ends = free_in(places)
    if effort.level or len(ends) != 1 or all(place.free for place in places):
        return None
    [end] = ends
    for start in (1, 0):
        if end.op == "var" and prover.prove(within(end, num(start), end), ROUTINE):
            index = prover.fresh(end, claim)
            each = node("forall", substitute(claim, {end: index}), index, start, end)
            shrinks = _contraction(prover.sure, each)
            theorem = induct(prover.sure, each, Effort(1), shrinks)
            theorem = theorem and prover.detach(forward.specialised(theorem, end), ROUTINE)
            return theorem and forward.restated(theorem, claim)
    return None


def _contraction(prover: Prover, each: Term) -> Theorem | None:
    """For a bound with a power r**t: that each step multiplies what is bounded by at most r."""
    body, index, low, high = each.args
    if body.op not in ORDER:
        return None
    small, large = body.args if body.op in ("le", "lt") else body.args[::-1]
    rates = [p.args[0] for p in large.walk() if p.op == "pow" and index in p.args[1].free]
    if len(rates) != 1 or index in rates[0].free:
        return None
    step = node("le", substitute(small, {index: index + 1}), rates[0] * small)
    return prover.prove(node("forall", step, index, low, high - 1), Effort(1))


def _starts(term: Term, low: Term) -> list[Term]:
    return [part for part in free_parts(term) if part.op == "index" and part.args[1] is low]


def _gaps(prover: Prover, gap: Term, low: Term) -> Iterator[Term]:
    """The gap; or, if it names a bound on the start, with what is bounded in its place."""
    if _starts(gap, low):
        yield gap
    for formula in (theorem.goal.claim for theorem in prover.facts):
        is_bound = formula.op in ("le", "lt") and _starts(formula.args[0], low)
        if is_bound and (closer := replace(gap, {formula.args[1]: formula.args[0]})) is not gap:
            yield closer


def _summands(term: Term) -> list[Term]:
    """With signs and plain factors multiplied in."""
    inside = [k for k, operand in enumerate(term.args) if not operand.is_real]
    if term.op == "add":
        return [part for operand in term.args for part in _summands(operand)]
    if (term.op in ("neg", "mul") and len(inside) == 1) or (term.op == "div" and inside == [0]):
        before, after = term.args[: inside[0]], term.args[inside[0] + 1 :]
        return [term.with_args([*before, p, *after]) for p in _summands(term.args[inside[0]])]
    return [term]


def _along(prover: Prover, claim: Term, gap: Term, total: Term) -> Theorem | None:
    low, high = total.args[2:]
    t = prover.fresh(total.args[1], claim)
    summands = _summands(gap)
    start = add_all(p for p in summands if _starts(p, low) and not parts_of([p], "sum"))
    spread = [p for p in summands if all(part.op != "index" for part in free_parts(p))]

    def potential(time: Term) -> Term:
        return replace(start, {entry: entry.args[0][time] for entry in _starts(start, low)})

    losses = node("sum", potential(t) - potential(t + 1), t, low, high)
    each = node("eq" if claim.op == "eq" else "ge", add_all([losses, *spread]), 0)
    stepwise = term_by_term(prover, each, Effort(1, False, 2))
    telescoped = stepwise and for_each_end(
        prover, losses, lambda partial, end: node("eq", partial, start - potential(end + 1))
    )
    if not stepwise or not telescoped:
        return None
    lemmas = [stepwise, telescoped]
    return settle(prover, claim, lemmas) or by_linear_algebra(prover.knowing(lemmas), claim)
