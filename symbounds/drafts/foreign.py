"""Symbols that the text puts outside the real numbers, where our laws do not hold."""

import re

from symbounds.drafts.displays import Step
from symbounds.drafts.facts import symbols_in

_NOT_REAL = re.compile(
    r"\\in ?\\mathbb\{(?:[CF]\}|Z\}(?:_\{?[2-9pqnm]\b|/))"
    r"|: (?:an? |two |any )?(?:arbitrary )?(?:complex(?: numbers?|-valued|$)|quaternion)"
)


def leave_out_if_not_real(step: Step) -> None:
    own = symbols_in(step.nodes)
    for fact in step.facts:
        if not (step.unread or own.isdisjoint(fact.subjects)) and _NOT_REAL.search(fact.text):
            step.unread = (
                f"line {fact.place.line} says {fact.text[:80]}, and only reals are checked"
            )
            step.is_out_of_scope = True
