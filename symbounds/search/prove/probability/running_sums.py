"""Sums whose terms tie one round to the last: by parts, over running totals, and of echoes."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.binding import body_at, substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.terms import ONE, Term, mul_all, node
from symbounds.search.prove.probability.algebra import from_lemmas
from symbounds.search.prove.probability.induction import by_induction
from symbounds.search.prove.probability.lemma_selection import settle_harder
from symbounds.search.prove.probability.prover import Effort, Prover
from symbounds.search.prove.probability.shapes import ORDER, parts_of, swap_parts
from symbounds.search.prove.probability.summation import by_telescoping, for_each_end

_STEP = Effort(1, True)


def by_stated_steps(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Where a fact ties each round to the next, summing it is the first thing to try."""
    rules = (rule.pattern for rule in prover.universals if len(rule.variables) == 1)
    rounds = ({p.args[1] for p in rule.walk() if p.op == "index"} for rule in rules)
    is_due = effort == Effort(1) and prover.run.is_lone and not claim.is_random
    return by_telescoping(prover, claim, effort) if is_due and any(map(_are_next, rounds)) else None


def _are_next(rounds: set[Term]) -> bool:
    return any(t + ONE in rounds or t - ONE in rounds for t in rounds if t.free)


def by_parts(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """For terms (a[t] - a[t + 1])/h[t]: the bound drops the last a, which an induction needs."""
    for total in parts_of([claim], "sum") if not effort.level and claim.op in ORDER else ():
        body, index, _, high = total.args
        for size, weight in _weighted_differences(prover, body, index):
            last = substitute(size, {index: high + 1}) * substitute(weight, {index: high})
            sign = prover.prove(node("ge", last, 0), effort.less)
            sharper = sign and by_induction(prover, swap_parts(claim, {total: total + last}), _STEP)
            if sign and sharper:
                return from_lemmas(prover, claim, [sharper, sign])
    return None


def _weighted_differences(prover: Prover, body: Term, index: Term) -> Iterator[tuple[Term, Term]]:
    """The a and c of (a(t) - a(t + 1))*c(t), for a c that changes with t."""
    factors = list(_factors(body))
    for k, factor in enumerate(factors):
        if factor.op == "add" and len(factor.args) == 2 and factor.args[1].op == "neg":
            size, weight = factor.args[0], mul_all(factors[:k] + factors[k + 1 :])
            following = prover.normal(substitute(size, {index: index + 1}))
            if index in weight.free & size.free and following is prover.normal(
                factor.args[1].args[0]
            ):
                yield size, weight


def _factors(term: Term) -> Iterator[Term]:
    if term.op == "mul":
        yield from (factor for part in term.args for factor in _factors(part))
    elif term.op == "div":
        yield from (*_factors(term.args[0]), ONE / term.args[1])
    else:
        yield term


def _running(total: Term) -> list[Term]:
    """The sums inside its terms that end at its own index."""
    body, index = total.args[:2]
    return [part for part in body.walk() if part.op == "sum" and index in part.args[3].free]


def over_running_totals(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """As the sum of a[t]/sqrt(a[1] + ... + a[t]): each round adds less than its bound gains."""
    for total in parts_of([claim], "sum") if not effort.level and claim.op in ORDER else ():
        body, index = total.args[:2]
        if any(inner is not body and index not in inner.args[0].free for inner in _running(total)):
            return by_induction(prover, claim, _STEP)
    return None


def of_echoes(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """For the sum over t of the sums of q**(t - s)*a[s] up to t, as momentum gives them."""
    for total in parts_of([claim], "sum") if not effort.level else ():
        echo, t, _, high = total.args
        if echo not in _running(total):
            continue
        rates = [p.args[0] for p in echo.args[0].walk() if p.op == "pow" and t in p.args[1].free]
        if len(rates) != 1 or not rates[0].free.isdisjoint({t, echo.args[1]}):
            continue
        if lemma := for_each_end(prover, total, partial(_balance, total, rates[0])):
            sign = prover.prove(node("ge", body_at(total, high), 0), effort.less)
            return settle_harder(prover, claim, effort, [lemma, *filter(None, [sign])])
    return None


def _balance(total: Term, rate: Term, so_far: Term, end: Term) -> Term:
    """Each echo is the last one times the rate, plus its newest term."""
    echo, t, low, _ = total.args
    news = node("sum", body_at(echo, echo.args[3]), t, low, end)
    before, last = (rate * body_at(total, place) for place in (low - 1, end))
    return node("eq", (1 - rate) * so_far + last, before + news)
