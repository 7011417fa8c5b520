"""A witness is held to a general fact only at the terms where that was put."""

from collections.abc import Iterable, Sequence

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.instances import head_of
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.context import is_opaque, is_size


def partly_met(premises: Iterable[Premise], grounds: Sequence[Ground], claim: Term) -> list[str]:
    """The functions and sequences of which the text supposes more than its instances show."""
    found = []
    for premise in premises:
        is_supposed = not (premise.is_earlier or premise.defines or premise.is_distant)
        is_general = bool(premise.general or premise.indices - claim.names)
        is_general |= any(map(is_size, premise.term.names))
        is_meant = premise.grade < Grade.POSSIBLE or premise.is_recent
        if not (is_supposed and is_general and is_meant):
            continue
        met = {p for g in grounds if premise.source in g.sources for p in _values(g.term)}
        for head, places in _by_head(premise.term).items():
            own = _by_head(claim).get(head, set())
            rounds = {part.args[1].free for part in own if part.op == "index"}
            # It ties two entries, and the step may have any two.
            is_a_tie = len(places) > 1 and len(rounds) + len(premise.general) > 2 and bool(rounds)
            found += [head] * (is_a_tie or not own <= met)
    return found


def _values(term: Term) -> set[Term]:
    return {part for part in term.walk() if part.op in ("call", "index") and not part.sort.parts}


def _by_head(term: Term) -> dict[str, set[Term]]:
    found: dict[str, set[Term]] = {}
    for part in _values(term):
        if not is_opaque(head := head_of(part)):
            found.setdefault(head, set()).add(part)
    return found
