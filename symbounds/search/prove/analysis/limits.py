"""Limits and derivatives."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbounds.kernel.analysis.limits import expanded
from symbounds.kernel.binding import body_at, fresh, replace, substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.terms import OO, PI, Term, node, num
from symbounds.search.prove.analysis.majorants import stand_ins
from symbounds.search.prove.analysis.steps import (
    Value,
    by_expanding,
    case_for,
    law,
    notes,
    stated_value,
)
from symbounds.search.prove.probability.prover import LEAF, Prover
from symbounds.search.prove.probability.shapes import opaque_parts
from symbounds.search.traits import WAVES

_MOST_CASES = 3


def by_expansion(prover: Prover, formula: Term) -> Theorem | None:
    """The formula or its denial; for a finite limit, with its value."""
    found = by_expanding(prover, partial(expanded, formula))
    return found and law(prover, "expansion", formula, *found[1])


def likely_limit(prover: Prover, body: Term, y: Term) -> Term | None:
    """The limit as y grows, in the usual case if it depends on a sign that is not known."""
    for _ in range(_MOST_CASES):
        unsettled = notes(prover).unsettled
        before = len(unsettled)
        found = stated_value(convergence(prover, node("convergent", body, y, OO)))
        if found or len(unsettled) == before:
            return found and found.term
        prover = prover.supposing(case_for(prover, unsettled.pop()))
    return None


def convergence(prover: Prover, formula: Term) -> Theorem | None:
    """That a body tends to some value."""
    theorem = by_expansion(prover, formula)
    if theorem is not None:
        return theorem if theorem.goal.claim.op == "and" else None
    return next(filter(None, _from_parts(prover, formula)), None)


def _from_parts(prover: Prover, formula: Term) -> Iterator[Theorem | None]:
    body, y, _ = formula.args
    parts = [part for part in opaque_parts(body) if y in part.free]
    if parts == [body] and body.op == "sum":
        yield law(prover, "partial_sums", node("series", *body.args[:3]), y, body.args[3])
    for low, high in permutations(stand_ins(prover, body, y), 2) if parts else ():
        value = likely_limit(prover, low, y)
        if value is not None and value is likely_limit(prover, high, y):
            yield law(prover, "squeeze", formula, low, high, value)
    if parts and parts != [body]:
        names: dict[Term, Term] = {}
        pairs: list[Term] = []
        for piece in dict.fromkeys(_pieces(body, y)):
            names[piece] = fresh("u", [body, y, *names.values()])
            pairs += [piece, likely_limit(prover, piece, y) or node("limit", piece, y, OO)]
        function = node("lambda", replace(body, names), *names.values())
        yield law(prover, "continuous_limit", function, y, *pairs)


def _pieces(term: Term, y: Term) -> Iterator[Term]:
    """The largest parts in y that are explicit, and those that are not arithmetic at all."""
    if y in term.free:
        if term.is_real or opaque_parts(term) == (term,):
            yield term
        else:
            for operand in term.args:
                yield from _pieces(operand, y)


def oscillating(prover: Prover, formula: Term) -> Theorem | None:
    """That there is no limit, by even and odd values, or by two phases of a wave."""
    body, y, _ = formula.args
    count = node("floor", y)
    ways = [(2 * count, 2 * count + 1)]
    for part in body.walk():
        if part.op in WAVES and y in part.free:
            rate = prover.normal(substitute(part.args[0], {y: y + 1}) - part.args[0])
            turn = (2 * PI * count, 2 * PI * count + PI / 2)
            ways += [] if y in rate.free else [(turn[0] / rate, turn[1] / rate)]
    for first, second in ways:
        value, other = (likely_limit(prover, body_at(formula, p), y) for p in (first, second))
        if value and other and value is not other:
            return law(prover, "oscillation", formula, first, value, second, other)
    return None


def eventually(prover: Prover, formula: Term) -> Theorem | None:
    """The formula or its denial."""
    return by_expansion(prover, formula) or law(prover, "from_some_value_on", formula, num(2))


def with_means_apart(prover: Prover, term: Term) -> Theorem | None:
    """That it agrees with the same for a body in which linearity has freed the variable."""
    body, x = term.args[:2]
    means = [part for part in opaque_parts(body) if part.op == "expect" and x in part.free]
    normal = prover.normal(body) if means else body
    if not means or any(x in part.free for part in opaque_parts(normal)):
        return None
    other = term.with_args([normal, *term.args[1:]])
    return prover.detach(prover.law("congruence", term, other), LEAF[False])


def step_of_limit(prover: Prover, term: Term) -> Value | None:
    """A limit or a derivative as its value, or else as a plainer limit."""
    if term.op == "derivative" and (found := stated_value(law(prover, "differentiation", term))):
        return found
    if found := stated_value(with_means_apart(prover, term)):
        return found
    if term.op == "limit" and term.args[2] is OO:
        found = stated_value(convergence(prover, node("convergent", *term.args)))
        if found or any(part is node("floor", term.args[1]) for part in term.walk()):
            return found
    return stated_value(law(prover, "limit_at_infinity", term))
