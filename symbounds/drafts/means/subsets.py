"""How sums and suprema of one term compare, where their sets lie in each other."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.kernel.binding import canonical, replace
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import Term, implies, node, var

_INCLUSION = re.compile(r"(.+?)\\subset(?:eq|neq)? ?(.+)")
_OPERATION = re.compile(
    r"([^\\]+|\\\w+(?:\{\w\})?)\\(setminus|backslash|cap|cup) ?([^\\]+|\\\w+(?:\{\w\})?)"
)


def comparisons(claim: Term, facts: Sequence[Fact]) -> Iterator[tuple[str, Term]]:
    """Each with the inclusion that it comes from."""
    sure = (f.text for f in facts if f.grade < Grade.POSSIBLE and not (f.steps or f.guards))
    said = {(found[1], found[2]) for found in filter(None, map(_INCLUSION.fullmatch, sure))}
    for alike in _by_their_bodies(claim):
        for (inner, small), (outer, large) in permutations(alike.items(), 2):
            if (inner, outer) in said or _lies_in(inner, outer):
                yield f"{inner} lies in {outer}", _comparison(small, large)
            rests = [
                rf"{outer}\{sign}{gap}{inner}"
                for sign in ("setminus", "backslash")
                for gap in ("", " ")
            ]
            rests *= (inner, outer) in said
            rests += [rf"\notin{gap}{inner}" for gap in ("", " ")] * outer.startswith("range of")
            for rest in alike.keys() & rests if small.op == "sum" else ():
                yield f"{inner} lies in {outer}", node("eq", large, small + alike[rest])


def _by_their_bodies(claim: Term) -> Iterator[dict[str, Term]]:
    """Sums or suprema that differ only in their sets, by the names of those."""
    found: dict[tuple[str, Term], dict[str, Term]] = {}
    for part in claim.walk():
        if part.op not in ("sum", "sup", "inf") or not part.args[3:] or part.free - claim.free:
            continue
        body, counter, _, size = part.args
        name = str(size.value)[2:-2]
        members = {p for p in body.walk() if p.op == "index" and p.args[0].value == f'"{name}"'}
        if len(members) == 1 and part.sort not in LINEAR:
            member = members.pop()
            slot = var('"member"', member.sort if member.sort in LINEAR else None)
            pattern = replace(body, {member: slot})
            if counter not in pattern.free:
                found.setdefault((part.op, canonical(pattern)), {})[name] = part
    yield from found.values()


def _lies_in(inner: str, outer: str) -> bool:
    """By their spellings: a sphere in its ball; a difference, a meet or a join of two sets."""
    if (meet := _OPERATION.fullmatch(inner)) and meet[2] != "cup":
        return outer == meet[1] or (meet[2] == "cap" and outer == meet[3])
    if (join := _OPERATION.fullmatch(outer)) and join[2] == "cup":
        return inner in (join[1], join[3])
    return r"\|" in inner and re.sub(r"\\leq? ?", "=", outer) == inner and inner.count("=") == 1


def _comparison(small: Term, large: Term) -> Term:
    if small.op != "sum":
        return node("le" if small.op == "sup" else "ge", small, large)
    signs = node("forall", node("ge", large.args[0], 0), *large.args[1:])
    return implies(signs, node("le", small, large))
