"""An infimum is at most the value at a member of its set, and a supremum at least."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from symbounds.drafts.context.question import Question
from symbounds.drafts.english.described import may_depend
from symbounds.drafts.judging.instances import Binders, head_of, match, sites, throughout
from symbounds.drafts.linear.conventions import PROJECTION, WHOLE_SPACE, Derived
from symbounds.drafts.linear.projections import is_projection_onto
from symbounds.drafts.means.closed_forms import narrowed
from symbounds.errors import InputError
from symbounds.kernel.binding import replace, substitute
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import Term, all_of, fact, implies, node, var

_MOST_TRIGGERS, _MOST_POINTS = 3, 4
_SPACE = re.compile(r"\\mathbb\{R\}(\^\w|\^\{\w+\})?")
_COUNT = re.compile(r"range of [dijklmnstKMNT]")
_COUNTERS = frozenset("ijkmnKN")
# An interval, a half-line or a ball: no words, and no second condition.
_BY_A_FORMULA = re.compile(
    r"[\[(][^,:|]+,[^,:|]+[\])]|(\\?\w+:)?(\\?[a-z]+|\\\|\\?[a-z]+\\\|(_\w)?)(\\[lg]eq?|[<>])[^,:=<>|]+"
)


class Bound(NamedTuple):
    """It holds if the point is in the set."""

    letter: str  # that runs over the set
    members: str  # the set, as it is spelled
    point: Term
    relation: Term
    around: Binders

    def closed(self, *guards: Term) -> Term:
        return throughout(implies(all_of(guards), self.relation), self.around)


def bounds_in(claim: Term) -> Iterator[Bound]:
    """At each point where the step has a part of what is maximised."""
    for extreme, around in dict.fromkeys(sites(claim)):
        if extreme.op not in ("sup", "inf") or not extreme.args[3:]:
            continue
        body, counter = extreme.args[:2]
        uses = {p for p in body.walk() if p.op == "index" and p.args[1] is counter}
        if len(uses) != 1 or not head_of(member := uses.pop()).startswith('"'):
            continue
        slot = var('"member"', member.sort if member.sort in (VECTOR, MATRIX) else None)
        with suppress(InputError):
            if counter in (pattern := replace(body, {member: slot})).free:
                continue
            letter, order = str(counter.value).removesuffix("_index"), _order(extreme)
            for point, binders in points_for(slot, pattern, claim, extreme, around):
                relation = node(order, extreme, substitute(pattern, {slot: point}))
                yield Bound(letter, head_of(member).strip('"'), point, relation, binders)


def _order(extreme: Term) -> str:
    return "le" if extreme.op == "inf" else "ge"


def points_for(
    slot: Term, pattern: Term, claim: Term, extreme: Term, around: Binders
) -> list[tuple[Term, Binders]]:
    """What the step has in the place of the slot, with the binders of that and of the extreme."""
    inside = {extreme.args[1], *(leaf for part in pattern.walk() for leaf in part.bound)}
    parts = (p for p in pattern.walk() if p.args and slot in p.free and p.op not in ("add", "neg"))
    triggers = sorted(dict.fromkeys(parts), key=lambda p: (p.op in ("mul", "div"), p.size))
    found: dict[Term, Binders] = {}
    for trigger in triggers[:_MOST_TRIGGERS]:
        for part, binders in sites(claim):
            values = part.op == trigger.op and match(trigger, part, [slot.value], {})
            if not values or not inside.isdisjoint((point := values[slot]).free):
                continue
            own = tuple(binder for binder in binders if not point.free.isdisjoint(binder.bound))
            if not (own and around) or {b.args[1:] for b in own} <= {b.args[1:] for b in around}:
                found.setdefault(point, around or binders)
    return list(islice(found.items(), _MOST_POINTS))


def in_whole_spaces(claim: Term, members: Collection[tuple[str, str]]) -> dict[Term, str]:
    r"""The bounds that need no fact, with what each takes for granted: x^* is a value of x."""
    placed = {letter for letter, _ in members}
    return {
        bound.closed(): f"{bound.point} to be in {bound.members.replace('range', 'the range')}"
        for bound in bounds_in(claim)
        if bound.point.op != "call"
        if _SPACE.fullmatch(bound.members) or (_is_a_value(bound) and bound.letter not in placed)
    }


def _is_a_value(bound: Bound) -> bool:
    return bound.members.startswith("range of") and head_of(bound.point).startswith(bound.letter)


def of_extremes(claims: Sequence[Term], question: Question) -> Iterator[Derived]:
    """The bounds at points that the text puts in the set, or that meet its condition."""
    known = question.conventions
    for bound in (bound for claim in dict.fromkeys(claims) for bound in bounds_in(claim)):
        if may_depend(bound.relation.names, [bound.letter], question.ties):
            continue
        name = bound.members
        if name.startswith("range of"):  # the set that the text has put its letter in, if any
            own = {members for letter, members in question.members if letter == bound.letter}
            name = own.pop() if len(own) == 1 else name
        if (source := known.placing(bound.point, name)) is not None:
            yield Derived(bound.closed(), frozenset({source}))
        elif is_projection_onto(bound.point, name):
            yield Derived(bound.closed(), frozenset({known.sources[PROJECTION]}))
        elif (guards := _conditions(bound, name, question)) is not None:
            yield Derived(bound.closed(*guards), frozenset({known.sources[WHOLE_SPACE]}))


def _conditions(bound: Bound, name: str, question: Question) -> list[Term] | None:
    """All that a point must meet to be in the set; None if that is not known."""
    if f'"{name}"' in narrowed(question) or any(x == bound.letter for x, _ in question.members):
        return None
    if name.startswith("range of"):
        return None if _COUNT.fullmatch(name) else []
    notes = (note for _, note in question.notes if note.op == "forall" and note.args[2:])
    conditions = [
        replace(note.args[0], {member: bound.point})
        for note in dict.fromkeys(notes)
        for member in {p for p in note.args[0].walk() if p.op == "index"}
        if head_of(member) == f'"{name}"' and member.sort is bound.point.sort
    ]
    if not (conditions and _BY_A_FORMULA.fullmatch(name)):
        return None
    may_be_between = bound.letter in _COUNTERS and bound.point.value not in _COUNTERS
    return conditions + ([fact("integer", bound.point)] if may_be_between else [])
