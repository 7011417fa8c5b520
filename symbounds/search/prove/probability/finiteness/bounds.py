"""Read bounds on a term off the facts that speak of it, with no search."""

from collections.abc import Iterator
from itertools import product

from symbounds.kernel.binding import canonical
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.sorts import REAL, fits
from symbounds.kernel.terms import ONE, ZERO, Term, conjuncts, literal, node
from symbounds.search.prove.probability.forward import restated
from symbounds.search.prove.probability.knowledge import Universal
from symbounds.search.prove.probability.prover import ROUTINE, Prover
from symbounds.search.prove.probability.shapes import ORDER, match, opaque_parts

_ATOMS = ("random", "index", "call")
_MOST_BOUNDS = 3


def instances(prover: Prover, rule: Universal, pattern: Term, term: Term) -> Iterator[Theorem]:
    """The rule at the values that make ``pattern``, a part of it, look like the term."""
    values = dict(reversed(match(pattern, term, frozenset(rule.variables))))
    nearby = prover.nearby([term])
    for leaf, name in zip(rule.variables, rule.written, strict=True):
        if leaf not in values:
            spare = [other for other in nearby if other.value == name]
            values[leaf] = spare[0] if spare else ONE
    theorem = prover.instance(rule, {leaf: values[leaf] for leaf in rule.variables})
    if theorem and theorem.goal.claim.op != "implies":
        yield theorem


def _look_alike(first: Term, second: Term) -> bool:
    if first.op in ("index", "call") and first.op == second.op:
        return first.args[0] is second.args[0] or _look_alike(first.args[0], second.args[0])
    return first is second if first.op in _ATOMS else first.op == second.op


def _relations(formula: Term, term: Term) -> list[Term]:
    relations = formula.args if formula.op == "or" else conjuncts(formula)
    kinds = (*ORDER, "eq") if term.op in _ATOMS else ORDER
    return [relation for relation in relations if relation.op in kinds]


def _places(formula: Term, term: Term) -> Iterator[Term]:
    """Where the formula may speak of the term: as a side, or as an atom in a side."""
    for relation in _relations(formula, term):
        for side in relation.args:
            inner = side.args[:1] if side.op in ("abs", "pow") else ()
            atoms = opaque_parts(side) if term.op in _ATOMS else ()
            yield from (p for p in dict.fromkeys((side, *inner, *atoms)) if _look_alike(p, term))


def bounds_on(prover: Prover, term: Term) -> tuple[list[Term], list[Term]]:
    """Likely lower and upper bounds of a term."""
    if term not in prover.bounds:
        prover.bounds[term] = _bounds_on(prover, term)
    return prover.bounds[term]


def _bounds_on(prover: Prover, term: Term) -> tuple[list[Term], list[Term]]:
    if not fits(term.sort, REAL):
        return [], []
    key = canonical(term)
    lemmas = [theorem.goal.claim for theorem in prover.facts if theorem.goal.claim.is_random]
    for rule in prover.universals:
        is_opaque = term.op in _ATOMS or (term.op == "sup" and len(term.args) == 2)
        if rule.heads <= term.free or is_opaque:  # its operands say nothing of its size
            for place in dict.fromkeys(_places(rule.pattern, term)):
                for theorem in instances(prover, rule, place, term):
                    for part in conjuncts(theorem.goal.claim):
                        prover.remember(restated(theorem, part))
                    lemmas.append(theorem.goal.claim)
    lows: list[Term] = []
    highs: list[Term] = []
    for lemma in dict.fromkeys(lemmas):
        if all(canonical(place) is not key for place in _places(lemma, term)):
            continue
        if values := _listed_values(lemma, key):
            lows, highs = [*lows, values[0]], [*highs, values[-1]]
            continue
        for relation in _relations(lemma, term):
            small, large = relation.args[::-1] if relation.op in ("ge", "gt") else relation.args
            for small_side, large_side in [(small, large), (large, small)][
                : 1 + (relation.op == "eq")
            ]:
                highs += _solved(prover, term, small_side, large_side)
                lows += _solved(prover, term, large_side, small_side)
                size = _size(prover, term, small_side, large_side)
                lows, highs = (lows, highs) if size is None else ([*lows, -size], [*highs, size])
    return _simplest(lows), _simplest(highs)


def _listed_values(lemma: Term, key: Term) -> list[Term]:
    """The numbers, in order, if the lemma says that the term is one of them."""
    cases = lemma.args if lemma.op == "or" else ()
    pairs = [case.args for case in cases if case.op == "eq" and canonical(case.args[0]) is key]
    numbers = {number: end for _, end in pairs if (number := literal(end)) is not None}
    return [numbers[number] for number in sorted(numbers)] if len(numbers) == len(cases) else []


def _simplest(ends: list[Term]) -> list[Term]:
    return sorted(dict.fromkeys(ends), key=lambda end: (end.is_random, end.size))[:_MOST_BOUNDS]


def _rest(prover: Prover, term: Term, part: Term) -> Term | None:
    """The term less the part, if that takes all its atoms away."""
    atoms = set(map(canonical, opaque_parts(term)))
    if atoms.isdisjoint(map(canonical, opaque_parts(part))):
        return None
    rest = ZERO if canonical(part) is canonical(term) else prover.normal(term - part)
    return rest if atoms.isdisjoint(opaque_parts(rest)) else None


def _solved(prover: Prover, term: Term, side: Term, other: Term) -> list[Term]:
    is_linear = side.op == "add" or canonical(side) is canonical(term)
    rest = _rest(prover, term, side) if is_linear else None
    return [] if rest is None else [other if rest is ZERO else rest + other]


def _size(prover: Prover, term: Term, small: Term, large: Term) -> Term | None:
    """A bound on the size of the term, from one on abs(term + rest) or on a square of that."""
    rest = _rest(prover, term, small.args[0]) if small.op in ("abs", "pow") else None
    return None if rest is None else 1 + node("abs", large) + node("abs", rest)


def ranges_of(prover: Prover, value: Term) -> list[tuple[Term, Term]]:
    """Ranges that are not random, in which a random integer is known to lie."""
    pairs = [(value.args[2], value.args[3])] if value.op == "argmax" else []
    pairs += product(*bounds_on(prover, value))
    fixed = [pair for pair in dict.fromkeys(pairs) if not any(end.is_random for end in pair)]
    return [pair for pair in fixed if prover.prove(within(value, *pair), ROUTINE)]
