"""A stored step that shows no proof and no witness: the kernel has nothing to replay."""

import re
from collections.abc import Sequence

from symbounds.drafts.context.question import Question
from symbounds.drafts.outcome import Outcome
from symbounds.kernel.verdict import Status, Verdict
from symbounds.search.store.atoms import atoms_in
from symbounds.search.store.transcript import Exchange
from symbounds.search.store.writing import to_bytes

LINE = re.compile(r"\bline \d+")


def packed(
    outcome: Outcome, question: Question, lines: Sequence[str], exchanges: Sequence[Exchange]
) -> bytes | None:
    """None for any other outcome. ``lines`` are those that the question quotes."""
    answers = (e.answer for e in exchanges if not e.call.startswith("establish_ground "))
    if any(isinstance(answer, Verdict) and answer.proofs for answer in answers):
        return None
    words = outcome.reason, outcome.claim, outcome.unsaid, tuple(sorted(outcome.sources))
    data = to_bytes([*words, outcome.tested, outcome.is_read, tuple(lines)])
    return data if data and unpacked(data, question, lines) == outcome else None


def unpacked(data: bytes, question: Question, lines: Sequence[str]) -> Outcome | None:
    """With today's ``lines`` in the place of those that it quoted."""
    match atoms_in(data):
        case [
            str(reason), str(claim), tuple(unsaid), tuple(sources),
            int() | None as tested, bool(is_read), tuple(before),
        ] if len(before) == len(lines) and all(type(text) is str for text in unsaid):  # fmt: skip
            moves = set(zip(before, lines, strict=True))
            known = {*(p.source for p in question.premises), *(law.source for law in question.laws)}
            if len(moves) == len(set(before)) == len(set(lines)) and known.issuperset(sources):
                moved = dict(moves)
                return Outcome(
                    Status.UNKNOWN,
                    LINE.sub(lambda found: moved.get(found[0], found[0]), reason),
                    claim=claim,
                    sources=frozenset(map(int, sources)),
                    unsaid=unsaid,
                    tested=tested,
                    is_read=is_read,
                )
    return None
