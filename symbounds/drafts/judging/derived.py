"""The grounds that no fact states: they follow from a convention, or from a curvature."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise, Question
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.instances import (
    Binders,
    Matcher,
    throughout,
)
from symbounds.drafts.linear import curvature, entries, projections, simplices, unrolling
from symbounds.drafts.means import tables
from symbounds.drafts.means.extremes import of_extremes
from symbounds.drafts.means.weights import of_weights
from symbounds.errors import InputError
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import Term, node


def by_convention(
    claims: Sequence[Term],
    targets: Sequence[tuple[Term, Binders]],
    premises: Sequence[Premise],
    matcher: Matcher,
    question: Question,
) -> list[Ground]:
    known = question.conventions
    if not known.sources:
        return []
    with suppress(InputError):
        found = [
            *projections.of_projections(targets, known),
            *projections.of_minimisers(targets, premises, known, matcher),
            *projections.of_proximal_points(targets, premises, known),
            *simplices.of_sizes(targets, known),
            *simplices.of_entries(targets, known),
            *unrolling.unrolled(targets, premises, known, matcher, question.ties),
            *entries.in_range(claims[-1], known),
            *of_extremes(claims, question),
            *of_weights(targets, premises, known),
            *tables.of_masses(claims[-1], known),
            *tables.of_largest_values(claims[-1], known),
        ]
        terms = dict(reversed(found))
        return [Ground(term, Grade.CLAIMED, sources) for term, sources in terms.items()]
    return []


def on_a_domain(grounds: list[Ground], targets: Sequence[tuple[Term, Binders]]) -> list[Ground]:
    """No strongly convex function is Lipschitz everywhere, so that is said of the step's points."""
    curved = {g.term.args[0] for g in grounds if g.term.value == "strongly_convex"}
    found = []
    for ground in grounds:
        if ground.term.value != "lipschitz" or ground.term.args[0] not in curved:
            found.append(ground)
            continue
        function, constant = ground.term.args
        for part, binders in targets:
            if part.op == "grad" and part.args[0] is function:
                size = node("vector_norm" if part.sort is VECTOR else "abs", part)
                bound = throughout(node("le", size, constant), binders)
                found.append(ground._replace(term=bound, grade=max(ground.grade, Grade.CLAIMED)))
    return found


def of_curvature(premises: Sequence[Premise], claim: Term, matcher: Matcher) -> Iterator[Ground]:
    plain = (p for p in premises if p.term.op == "fact" and not (p.guards or p.general))
    stated = {p.term: p for p in sorted(plain, key=lambda p: -p.grade)}
    for term, facts in curvature.consequences(list(stated), claim, matcher.spellings):
        used = [stated[fact] for fact in facts]
        yield Ground(term, max(p.grade for p in used), frozenset(p.source for p in used))
