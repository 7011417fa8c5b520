"""Simpler terms that may lie above or below a given one."""

from collections.abc import Iterator
from itertools import islice, product

from symbounds.kernel.binding import replace, substitute
from symbounds.kernel.operators import OPERATORS, Growth
from symbounds.kernel.terms import ONE, ZERO, Term, conjuncts, num
from symbounds.search.prove.probability.prover import Prover
from symbounds.search.prove.probability.shapes import ORDER, match, opaque_parts

_MOST = 6


def stand_ins(prover: Prover, body: Term, x: Term) -> list[Term]:
    """The body with a bound for each part in x that hypotheses bound, or that is bounded."""
    parts = [part for part in opaque_parts(body) if x in part.free]
    parts += [
        part
        for part in body.walk()
        if x in part.free
        and part.op in OPERATORS
        and (part.op in ("min", "max", "floor", "ceil") or _is_bounded(part))
    ]
    options = {part: list(dict.fromkeys(_bounds(prover, part, x))) for part in parts}
    options = {part: bounds for part, bounds in options.items() if bounds}
    choices = islice(product(*options.values()), _MOST) if options else ()
    return [replace(body, dict(zip(options, choice, strict=True))) for choice in choices]


def _is_bounded(part: Term) -> bool:
    return OPERATORS[part.op].growth is Growth.BOUNDED


def _bounds(prover: Prover, part: Term, x: Term) -> Iterator[Term]:
    if part.op in ("floor", "ceil"):
        yield from (part.args[0], part.args[0] + (1 if part.op == "ceil" else -1))
        return
    if part.op in OPERATORS:
        yield from (ONE, num(-1)) if _is_bounded(part) else part.args
        return
    for rule in prover.universals:
        for relation in conjuncts(rule.pattern):
            sides = relation.args if relation.op in (*ORDER, "eq") else ()
            for side, other in zip(sides, sides[::-1], strict=True):
                inner = side.args[0] if side.op == "abs" else side
                values = dict(match(inner, part, frozenset(rule.variables)))
                if not inner.is_real and substitute(inner, values) is part:
                    bound = substitute(other, values)
                    if bound.free.isdisjoint(rule.variables) and bound.is_random <= part.is_random:
                        yield from (bound, -bound) if side.op == "abs" else (bound,)
    if part.op == "expect" and part.args[0].op == "indicator":
        yield from (ONE, ZERO)
    elif part.op == "expect":
        yield from (b for b in stand_ins(prover, part.args[0], x) if not b.is_random)
