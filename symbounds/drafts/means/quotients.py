"""A mean given an event is opaque, but is a quotient where the event has a positive probability."""

from collections.abc import Iterable

from symbounds.drafts.context.question import Question
from symbounds.drafts.judging.grounds import Ground, Version
from symbounds.kernel.binding import substitute
from symbounds.kernel.terms import AVERAGES, Term, node


def quotients_in(notes: Iterable[Term]) -> dict[Term, Term]:
    """From each note that a name times a probability is a mean: that name, and the quotient."""
    found = {}
    for note in notes:
        factors = note.args[0].args if note.op == "eq" and note.args[0].op == "mul" else ()
        if sorted(part.op for part in factors) == ["prob", "var"]:
            chance, name = sorted(factors, key=lambda part: part.op)
            found[name] = note.args[1] / chance
    return found


def with_quotients(version: Version, question: Question) -> Version | None:
    notes = (note for name, note in question.notes if name in version.claim.names)
    values = quotients_in(notes)
    # Nobody takes the mean of a number, so there its condition is a variable and no event.
    means = (part for part in version.claim.walk() if part.op in AVERAGES)
    if not values or any(mean.free & values.keys() for mean in means):
        return None
    needs = {node("gt", value.args[1], 0) for value in values.values()}
    grounds = [ground._replace(term=substitute(ground.term, values)) for ground in version.grounds]
    grounds += [
        Ground(premise.term, premise.grade, frozenset({premise.source}))
        for premise in question.premises
        if premise.term in needs and not premise.guards
    ]
    return version._replace(claim=substitute(version.claim, values), grounds=grounds)
