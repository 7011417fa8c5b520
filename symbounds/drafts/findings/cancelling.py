"""What is said of a symbol cannot save a step from which that symbol cancels."""

import re
from contextlib import suppress

from symbounds.budget import Budget, OutOfTime
from symbounds.drafts.english.described import letter_of
from symbounds.drafts.judging.problems import Case
from symbounds.errors import IllSorted
from symbounds.kernel.binding import substitute
from symbounds.kernel.terms import RELATIONS, Term, node
from symbounds.search.refute.trials.fingerprints import telling_apart


def idle_doubts(written: Case, budget: Budget) -> set[str]:
    """The unread conditions that speak only of such symbols."""
    question = written.question
    letters = _cancelled_letters(written, budget) if question.doubted else set()
    return {
        doubt
        for doubt, symbols in question.doubted
        if symbols and {re.split(r"[_^]", symbol)[0] for symbol in symbols} <= letters
    }


def _cancelled_letters(case: Case, budget: Budget) -> set[str]:
    claim = case.claim
    with suppress(OutOfTime, IllSorted):
        if claim.op not in RELATIONS or not (prints := telling_apart(claim, budget)):
            return set()
        gap, idle, live = claim.args[0] - claim.args[1], set[str](), set[str]()
        for leaf in claim.free:
            other = Term(leaf.op, (), f'"another {leaf.value}"', "", leaf.declared)
            is_idle = all(p.agree(node("eq", gap, substitute(gap, {leaf: other}))) for p in prints)
            inside = case.opaque_letters.get(leaf.value, [leaf.value])
            (idle if is_idle else live).update(map(letter_of, inside))
        return idle - live
    return set()
