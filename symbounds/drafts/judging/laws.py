"""What is true of a step's suprema, by their kind."""

from collections.abc import Collection
from contextlib import suppress

from symbounds.drafts.judging.instances import head_of, match, sites
from symbounds.errors import InputError
from symbounds.kernel.binding import replace as with_parts
from symbounds.kernel.binding import substitute
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import Term, node, var


def of_extremes(claim: Term, members: Collection[tuple[str, str]]) -> dict[Term, str]:
    """An infimum is at most the value at a member of its set; with what that takes for granted."""
    parts = list(dict.fromkeys(part for part, binders in sites(claim) if not binders))
    found = {}
    for extreme in (part for part in parts if part.op in ("sup", "inf") and part.args[3:]):
        body, counter = extreme.args[:2]
        uses = {p for p in body.walk() if p.op == "index" and p.args[1] is counter}
        if len(uses) != 1 or not head_of(member := uses.pop()).startswith('"'):
            continue
        if any(p.op == "index" and p.args[0] is member for p in body.walk()):
            continue
        name, slot = head_of(member).strip('"'), _slot(member)
        pattern = with_parts(body, {member: slot})
        triggers = [p for p, inner in sites(pattern) if p.op == "call" and slot in p.free]
        matches = (match(t, p, [slot.value], {}) for t in triggers[:2] for p, _ in sites(claim))
        points = dict.fromkeys(values[slot] for values in matches if values)
        for point in points if counter not in pattern.free else ():
            letter = str(counter.value).removesuffix("_index")
            is_anywhere = name.startswith(r"\mathbb{R}") and "+" not in name and "_" not in name
            is_anywhere |= name.startswith("range of") and head_of(point).startswith(letter)
            is_member = any(head_of(point).startswith(m) and s == name for m, s in members)
            if (is_anywhere or is_member) and point.free <= claim.free and point.op != "call":
                order = "le" if extreme.op == "inf" else "ge"
                with suppress(InputError):
                    bound = node(order, extreme, substitute(pattern, {slot: point}))
                    found[bound] = f"{point} to be in {name.replace('range of', 'the range of')}"
    return found


def _slot(member: Term) -> Term:
    return var('"member"', member.sort if member.sort in (VECTOR, MATRIX) else None)
