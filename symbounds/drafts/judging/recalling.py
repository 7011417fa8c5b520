"""The definitions that a step itself spells out, with the name on one side and its value opposite.

That shows which of several definitions is meant, and that one which has only faded still stands.
"""

from collections.abc import Iterator, Sequence

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise, Question
from symbounds.drafts.judging.instances import Matcher, head_of, match, sites, tidy
from symbounds.kernel.terms import RELATIONS, Term, node

_NAMES = ("var", "index", "call")


def recalled(question: Question, claim: Term) -> list[list[Premise]]:
    """Sets of them, each as a definition in force: those of a whole side alone, and all."""
    claim = tidy(claim.args[1] if claim.op == "implies" else claim)
    if claim.op not in RELATIONS:
        return []
    matcher = Matcher(question)
    named = [p._replace(term=tidy(p.term)) for p in question.premises if _gives_a_value(p)]
    rivals = [p for p in question.premises if p.defines]
    shown: dict[Term, tuple[int, Premise]] = {}  # for each part, the one that fits best
    for premise in named:
        if premise.grade == Grade.POSSIBLE and _is_superseded(premise, [*named, *rivals]):
            continue
        for name, value, side in _uses(premise, claim, matcher):
            is_plain = claim.op == "eq" and name in claim.args and premise.grade < Grade.POSSIBLE
            fit = (len(value.names & claim.names) - len(value.names - claim.names)) * 2
            fit += premise.grade < Grade.POSSIBLE
            if premise.is_distant and premise.is_faded and not value.names <= claim.names:
                continue  # from so far off, a letter may well be another's
            if (is_plain or _shows(claim, name, value, side)) and fit >= shown.get(name, (fit,))[0]:
                shown[name] = fit, premise
    sides = [shown[side][1] for side in claim.args if side in shown]
    sets = dict.fromkeys(tuple(dict.fromkeys(s)) for s in (sides, (p for _, p in shown.values())))
    return [[_in_force(premise) for premise in own] for own in sets if own]


def _in_force(premise: Premise) -> Premise:
    return premise._replace(grade=min(premise.grade, Grade.CLAIMED), defines=True, is_distant=False)


def _gives_a_value(premise: Premise) -> bool:
    if premise.term.op != "eq" or premise.is_implied or (premise.is_link and not premise.defines):
        return False
    if premise.grade < Grade.POSSIBLE:
        return premise.defines
    return premise.is_faded and premise.term.args[0].op in _NAMES


def _is_superseded(old: Premise, others: Sequence[Premise]) -> bool:
    """By one of this section. A step on a name with arguments mostly gives it no new value."""
    left = old.term.args[0]
    return any(
        new.term.args[0].op == left.op
        and head_of(new.term.args[0]) == head_of(left)
        and not (new.is_earlier and left.op == "call" and head_of(left) not in "fgh")
        for new in others
        if not new.is_distant and (old.is_distant or new.source > old.source)
    )


def _uses(premise: Premise, claim: Term, matcher: Matcher) -> Iterator[tuple[Term, Term, int]]:
    """Each part of a side that it defines, with its value and the number of that side."""
    left = premise.term.args[0]
    if head_of(left) not in claim.names:
        return
    for k, side in enumerate(claim.args):
        for part, binders in sites(side):
            name = node("call", *part.args) if part.op == "grad" else part
            values = match(left, name, premise.general, {}) if name.op == left.op else None
            if values is not None and (found := matcher.instance(premise, values, binders)):
                yield part, found.term.args[1], k


def _shows(claim: Term, name: Term, value: Term, side: int) -> bool:
    own, other = claim.args[side], claim.args[1 - side]
    brought = value.names - name.names or value.names
    there = other.names | {leaf.value for part in other.walk() for leaf in part.bound}
    if not any(part is name for part in other.walk()):  # in an equation, some of them may cancel
        return bool(brought & there) and (claim.op == "eq" or brought <= there)
    return brought <= claim.names and len(brought & (own.names ^ other.names)) > 1
