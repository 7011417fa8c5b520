"""The sequences and functions that are positive by custom, as step sizes and counts are."""

import re
from collections.abc import Iterator

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.judging.grounds import Ground
from symbounds.drafts.judging.instances import sites, throughout
from symbounds.drafts.judging.problems import Case
from symbounds.kernel.sorts import REAL, fits
from symbounds.kernel.terms import Term, node, var
from symbounds.search.refute.models.shape import entry
from symbounds.syntax.inputs.indices import each_entry
from symbounds.syntax.inputs.usage import sequence_depths

_MARKS = "(hat|bar|tilde|prime|star|At|Round)*(_.*)?"
_SEQUENCE = re.compile(f"(eta|alpha|beta|gamma|lambda|kappa|rho|tau|Delta|pi|[npqLNT]){_MARKS}")
_FUNCTION = re.compile(
    rf"(pi|rho|Delta|vol|[npqNPQTZ]){_MARKS}"
    r'|"\\(Delta_\{\(#\)\}|dim|[pqPQ]_#)"|"[^"]*\(\\cdot\\(\||mid)\\cdot(;\\cdot)?\)"'
)


def positive_values(case: Case) -> list[Ground]:
    """Only where the draft gives them no range."""
    return [Ground(term, Grade.CLAIMED) for term in dict.fromkeys(_signs(case))]


def _signs(case: Case) -> Iterator[Term]:
    settled = case.ranged | case.whole_line | case.mentioned
    depths = sequence_depths([case.claim])
    for part, binders in sites(case.claim):
        head, places = entry(part)
        if head.op != "var" or head.declared or not places or head.value in settled:
            continue
        if part.op == "index" and _SEQUENCE.fullmatch(head.value) and fits(part.sort, REAL):
            yield each_entry(head, depths.get(head.value, 1), lambda x: node("gt", x, 0))
        elif part.op == "call" and part.args[0] is head and _FUNCTION.fullmatch(head.value):
            if all(fits(place.sort, REAL) for place in places):
                yield _everywhere(head, len(places))
            else:
                yield throughout(node("gt", part, 0), binders)


def _everywhere(function: Term, arity: int) -> Term:
    points = [var(f"x{k}") for k in range(1, arity + 1)]
    said = node("gt", node("call", function, *points), 0)
    for point in points:
        said = node("forall", said, point)
    return said
