"""A symbol that the text around a display never has may be mistyped for one that it has."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symbounds.drafts.findings.edits import Kind, is_trivial
from symbounds.drafts.judging import conclusions
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.proving import Search
from symbounds.drafts.judging.versions import SEARCH, Versions
from symbounds.drafts.outcome import Outcome
from symbounds.errors import InputError
from symbounds.kernel.binding import called_names, substitute
from symbounds.kernel.terms import RELATIONS, Term
from symbounds.kernel.verdict import Status, Verdict
from symbounds.syntax.latex.read.context import is_opaque

_MOST_EDITS = 8
_UNNAMED_CONSTANTS = ("c", "C", "K")  # authors bring these in without a word


def mistyped(step: Versions, failure: Verdict, context: list[Ground]) -> Outcome | None:
    """A finding, if just one other symbol of the step proves it when put for the stranger."""
    question = step.question
    if question.hedges or question.doubts or question.may_define:
        return None
    if failure.status != Status.REFUTED:
        return None
    edits = islice(_edits(step.reading, question.strangers), _MOST_EDITS)
    proved = [(stranger, claim) for stranger, edit in edits if (claim := proved_as(step, edit))]
    if len(proved) != 1:
        return None
    [(stranger, claim)] = proved
    cause = f"The text around it has no {step.plain.spelling(stranger.value)}."
    found = Outcome.of_a_slip(cause, failure)
    return replace(found, repair=f"{Kind.LETTER}: {claim} is proved", sources=step.sources(context))


def _edits(claim: Term, strangers: frozenset[str]) -> Iterator[tuple[Term, Term]]:
    leaves = sorted((leaf for leaf in claim.free if not is_opaque(leaf.value)), key=str)
    functions = called_names(claim)
    for stranger in leaves if claim.op in RELATIONS else ():
        is_shared = all(stranger in side.free for side in claim.args)
        if stranger.value not in strangers or stranger.value in _UNNAMED_CONSTANTS or is_shared:
            continue
        for other in leaves:
            is_alike = other.sort is stranger.sort and (other in functions) == (
                stranger in functions
            )
            if is_alike and other.value not in strangers:
                with suppress(InputError):
                    if not is_trivial(edited := substitute(claim, {stranger: other}), claim):
                        yield stranger, edited


def proved_as(step: Versions, edited: Term) -> Term | None:
    """Not by a display that has the stranger too, nor under a condition that is left unsaid."""
    question, strangers = step.question, step.question.strangers
    premises = tuple(p for p in question.premises if strangers.isdisjoint(p.term.names))
    with suppress(InputError):
        other = Versions(replace(question, premises=premises), edited, step.budget, step.seconds)
        proof = Search(other.cases, step.budget).run(SEARCH * step.seconds / 2)
        if proof and conclusions.proved(other, proof).status.holds:
            return other.plain.shown
    return None
