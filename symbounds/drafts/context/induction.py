"""The hypothesis of an induction: the statement being proved, one round before a chain's start."""

import re
from contextlib import suppress

from symbounds.drafts.context.standing import ROUNDS
from symbounds.drafts.judging.instances import match, offset, tidy
from symbounds.errors import InputError
from symbounds.kernel.binding import substitute
from symbounds.kernel.terms import RELATIONS, Term

_UPWARDS = re.compile(r"\binducti(on|ve)")
_OTHERWISE = re.compile(r"backward|downward|reverse|decreasing|structural|\bno\b|\bnot\b|without")


def is_announced(words: str) -> bool | None:
    """Whether they speak of an induction that counts up. None if they speak of none."""
    return not _OTHERWISE.search(words) if _UPWARDS.search(words) else None


def hypothesis(statement: Term, start: Term) -> Term | None:
    """For a chain that starts from the statement's left side at t + 1, the statement at t."""
    if statement.op not in RELATIONS:
        return None
    left = tidy(statement.args[0])
    counters = left.names & ROUNDS
    values = match(left, tidy(start), counters, {}) if len(counters) == 1 else None
    if not values:
        return None
    [(counter, reached)] = values.items()
    with suppress(InputError):
        if offset(reached)[0] == (counter,):
            return tidy(substitute(statement, {counter: reached - 1}))
    return None
