"""What is customary of the class that a supremum is over: its members, and bounds on them."""

import re
from collections.abc import Iterator, Sequence

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.drafts.context.question import Premise
from symbounds.drafts.judging.instances import head_of, sites, throughout
from symbounds.drafts.linear.members import SUFFIXES, may_be_outside
from symbounds.drafts.means.extremes import bounds_in, points_for
from symbounds.drafts.reading.step import Step
from symbounds.kernel.binding import replace
from symbounds.kernel.probability.meaning import within
from symbounds.kernel.terms import Term

_CLASS = re.compile(r"\\mathcal\{[FGHKWXY]\}|[FGHKW]|\\Theta|\\Omega")
_ARM = re.compile(r"[aijk]star|[aijkAIJ]\[t\]")
_ARM_IN = re.compile(
    r"[aijkAIJ](?:_t|\^\*|\^\{\\star\})\\in(?:\[|\\\{1,(?:2,)?\\dots,)(\w)(?:\]|\\\})"
)
_ARGUMENTS = frozenset(["x", "y", "z", "h", "f", "theta"])


def of_bounded_values(step: Step, premises: Sequence[Premise]) -> Iterator[tuple[str, Term]]:
    """A bound such as f(z) <= 1 is meant for each f of the class, and for each point."""
    claim = step.readings[0]
    values = [
        (part, binders)
        for part, binders in sites(claim)
        if part.op == "call" and any(binder.op in ("sup", "inf") for binder in binders)
    ]
    for premise in premises if values else ():
        term = premise.term
        if premise.grade == Grade.POSSIBLE or premise.is_earlier or premise.guards:
            continue
        sides = [side for side in term.args if side.free] if term.op in ("le", "ge") else []
        if len(sides) != 1:
            continue
        value = sides[0].args[0] if sides[0].op == "abs" else sides[0]
        for part, binders in values if value.op == "call" else ():
            if _is_an_instance(value, part, step, premise):
                bound = replace(term, {value: part})
                closed = throughout(bound, binders)
                yield f"{term} holds throughout the class", closed


def _is_an_instance(value: Term, part: Term, step: Step, premise: Premise) -> bool:
    """Whether the part has other points for letters that the text has not singled out."""
    operands = part.args[part.args[0].value == '"#1(#2)"' :]  # there the member is the function
    if len(operands) != len(value.args):
        return False
    pairs = [pair for pair in zip(value.args, operands, strict=True) if pair[0] is not pair[1]]
    if pairs and pairs[0][0] is value.args[0] and _letter_of(operands[0]) != value.args[0].value:
        return False
    alone = {x for whole in step.readings[0].walk() if whole.op != "index" for x in whole.args}
    for own, point in pairs:
        said = [f for f in step.facts if own.value in f.subjects and not (f.steps or f.is_distant)]
        said = [f for f in said if f.place.line <= premise.line]
        sets = {f.member_of for f in said if f.member_of}
        sets |= {domain for name, domain in premise.domains if name == own.value}
        is_particular = any(not f.quantifies for f in said) and own.value not in premise.general
        if own.value not in _ARGUMENTS or own in alone or is_particular:
            return False
        if _letter_of(point) and {_unstyled(name) for name in sets} - {_unstyled(head_of(point))}:
            return False
    return True


def _letter_of(member: Term) -> str:
    """The f of a member of the set in f \\in F."""
    counter = str(member.args[1].value) if member.op == "index" else ""
    return counter.removesuffix("_index") if counter.endswith("_index") else ""


def _unstyled(name: str) -> str:
    return re.sub(r'\\mathcal|[{}"]', "", name)


def of_members(claim: Term, facts: Sequence[Fact]) -> Iterator[tuple[str, Term]]:
    r"""Where h runs over a class, \hat h, h^* and the iterates h_t are chosen from it."""
    bounds = list(bounds_in(claim))
    for bound in bounds:
        letter, name = bound.letter, bound.members
        if not _CLASS.fullmatch(name) or len({b.members for b in bounds if b.letter == letter}) > 1:
            continue
        found = re.fullmatch(rf"{letter}(hat|star|\[[tT]( [-+] 1)?\])", str(bound.point))
        if found and not may_be_outside(letter + SUFFIXES.get(found[1], "_"), name, facts):
            yield f"{bound.point} is in {name}", bound.closed()


def of_best_indices(claim: Term, facts: Sequence[Fact]) -> Iterator[tuple[str, Term]]:
    r"""Beside a minimum over the arms j, a^* and the choices i_t are arms."""
    ranges = {found[1] for fact in facts if (found := _ARM_IN.fullmatch(fact.text))}
    for extreme, around in dict.fromkeys(sites(claim)):
        if extreme.op in ("sup", "inf") and str(extreme.args[1].value) in ("a", "i", "j", "k"):
            body, index, *ends = extreme.args
            if not ends or ends[0].value not in (1, f'"first {index}"') or ends[1].op != "var":
                continue
            if ranges and ends[1].value not in (*ranges, f'"last {index}"'):
                continue  # the arms go up to another number
            for point, binders in points_for(index, body, claim, extreme, around):
                if _ARM.fullmatch(str(point)):
                    inside = within(point, *ends)
                    yield f"{point} is one of the values of {index}", throughout(inside, binders)
