"""Claims about a sequence of which each entry is bounded by earlier ones."""

from collections.abc import Iterator
from typing import NamedTuple

from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.finite.recursions import shift
from symbounds.kernel.probability import polynomial as poly
from symbounds.kernel.probability.normal import Normaliser
from symbounds.kernel.terms import MIRRORED, ONE, ZERO, Term, conjuncts, node
from symbounds.search.prove.probability.induction import counters, from_start, induct, starts_of
from symbounds.search.prove.probability.knowledge import Universal
from symbounds.search.prove.probability.lemma_selection import settle_harder
from symbounds.search.prove.probability.prover import Effort, Prover
from symbounds.search.prove.probability.shapes import ORDER, match, parts_of
from symbounds.search.prove.probability.summation import by_explicit_terms


class Recurrence(NamedTuple):
    """A fact about each index that reads one sequence at ``span`` + 1 places in a row."""

    relation: Term
    variable: Term
    span: int


def recurrences(prover: Prover, claim: Term) -> list[Recurrence]:
    """Those about the sequences of the claim."""
    read = {part.args[0] for part in claim.walk() if part.op == "index"}
    return [found for rule in prover.universals if read for found in _recurrences(rule, read)]


def _recurrences(rule: Universal, read: set[Term]) -> Iterator[Recurrence]:
    relations = (r for r in conjuncts(rule.pattern) if r.op in (*ORDER, "eq"))
    for relation in relations if len(rule.variables) == 1 else ():
        [index] = rule.variables
        shifts: dict[Term, set[int]] = {}
        for part in relation.walk():
            if part.op == "index" and (k := shift(part.args[1], index)) is not None:
                shifts.setdefault(part.args[0], set()).add(k)
        if span := max(
            (max(ks) - min(ks) for head, ks in shifts.items() if head in read), default=0
        ):
            yield Recurrence(relation, index, span)


class _Step(NamedTuple):
    """value(t + 1) op factor*value(t) + rest, for the index t."""

    op: str
    value: Term
    factor: Term
    rest: Term


def _linear_steps(prover: Prover, recurrence: Recurrence) -> Iterator[_Step]:
    relation, t, _ = recurrence
    gap = Normaliser(prover.oracle).value(relation.args[0] - relation.args[1])
    shapes = [frozenset(f for f in m if not f[0].is_real) for m in gap]
    atoms = [frozenset({(atom, 1)}) for atom in parts_of([poly.render(gap)])]
    for shape in dict.fromkeys([*atoms, *filter(None, shapes)]):
        value = poly.render(poly.monic(shape))
        later = Normaliser(prover.oracle).value(substitute(value, {t: t + 1}))
        lead = gap.get(next(iter(later))) if len(later) == 1 and shape not in later else None
        if lead:
            others = poly.minus(later, poly.scaled(gap, 1 / lead))
            factor = poly.render({m - shape: c for m, c in others.items() if shape <= m})
            rest = poly.render({m: c for m, c in others.items() if not shape <= m})
            if set(parts_of([value, poly.render(later)])).isdisjoint(parts_of([factor, rest])):
                op = relation.op if lead > 0 else MIRRORED[relation.op]
                yield _Step({"lt": "le", "gt": "ge"}.get(op, op), value, factor, rest)


def _unrolled(step: _Step, t: Term, start: Term, end: Term, index: Term) -> Term | None:
    """What the steps from ``start`` to ``end`` add up to."""
    op, value, factor, rest = step
    first, last = (substitute(value, {t: place}) for place in (start, end))
    scope, each = (index, start, end - 1), substitute(rest, {t: index})
    if t in factor.free:
        whole = node("product", substitute(factor, {t: index}), *scope)
        return node(op, last, whole * first) if rest is ZERO else None
    if factor is ONE:
        return node(op, last, first + node("sum", each, *scope))
    decayed = factor ** (end if start is ZERO else end - start)
    if t in rest.free:
        return node(
            op, last, decayed * first + node("sum", factor ** (end - 1 - index) * each, *scope)
        )
    return node(
        op, last, decayed * first + (ZERO if rest is ZERO else rest * (1 - decayed) / (1 - factor))
    )


def _places(prover: Prover, value: Term, t: Term, formulas: list[Term]) -> list[Term]:
    """The indices at which the formulas read the value."""
    atom, parts = parts_of([value])[0], parts_of(map(prover.normal, parts_of(formulas)))
    return list(dict.fromkeys(p for part in parts for _, p in match(atom, part, frozenset([t]))))


def _by_unrolling(
    prover: Prover, claim: Term, recurrence: Recurrence, effort: Effort
) -> Theorem | None:
    t, known = recurrence.variable, [theorem.goal.claim for theorem in prover.facts]

    def solution(step: _Step, start: Term) -> tuple[Term, Term | None]:
        counter = prover.fresh(t, claim, t, start)
        index = prover.fresh(counter, claim, t, start, counter)
        return counter, _unrolled(step, t, start, counter, index)

    for step in _linear_steps(prover, recurrence):
        sums = parts_of([claim], "sum")
        ends = [place for place in _places(prover, step.value, t, [claim]) if place.free]
        starts = _places(prover, step.value, t, [claim, *known])
        spans = [(start, end) for end in ends for start in starts[:3] if start is not end]
        spans += [(s.args[2], s.args[3] + 1) for s in sums if not ends and step.factor is ONE]
        for start, end in spans:
            counter, lemma = solution(step, start)
            theorem = from_start(prover, lemma, counter, start, effort, at=end) if lemma else None
            if theorem and (found := settle_harder(prover, claim, effort, [theorem])):
                return found
        for total in sums if effort.thorough and t not in step.factor.free | step.rest.free else ():
            counter, lemma = solution(step, total.args[2])
            claims = lemma and node("forall", lemma, counter, *total.args[2:])
            each = induct(prover, claims, effort) if claims else None
            if found := each and by_explicit_terms(prover.knowing([each], True), claim, effort):
                return found
    return None


def by_recursion(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """By induction on the claim itself; or on the exact solution, which may be stronger."""
    prover, found = prover.sure, recurrences(prover, claim)
    if not found:
        return None
    places = {leaf for p in claim.walk() if p.op == "index" for leaf in p.args[1].free}
    ends = [leaf for leaf in counters(claim) if leaf in places]
    span = min(max(recurrence.span for recurrence in found), 3)
    for end in ends[:2]:
        for start in starts_of(prover, claim, end)[:2]:
            if theorem := from_start(prover, claim, end, start, effort, span):
                return theorem
    proofs = (_by_unrolling(prover, claim, each, effort) for each in found if each.span == 1)
    return next(filter(None, proofs), None)
