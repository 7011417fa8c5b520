"""What is customary of the class that a supremum is over: its members, and bounds on them."""

import re
from collections.abc import Iterator, Sequence

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.drafts.context.question import Premise
from symbounds.drafts.judging import laws
from symbounds.drafts.judging.instances import Instance, head_of, sites
from symbounds.drafts.reading.step import Step
from symbounds.kernel.binding import replace
from symbounds.kernel.terms import Term

_SUFFIXES = {"hat": "hat", "star": "^star"}
_OUTSIDE = re.compile(r"\\not ?\\?in|bayes|improper|conjugate|\btrue\b|truth|target|outside", re.I)
_WIDER = re.compile(r"\b(all|every) (\w+ )?(function|predictor|classifier)|unconstr|unproj", re.I)
_MIXED = re.compile(r"average|mixture|majority|ensemble|combination|aggregat", re.I)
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
                closed = Instance(part, (), binders, frozenset()).closed(bound)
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
    extremes = (part for part in claim.walk() if part.op in ("sup", "inf") and part.args[3:])
    classes = {
        (str(part.args[1].value).removesuffix("_index"), str(part.args[3].value)[2:-2])
        for part in extremes
    }
    for letter, name in sorted(classes):
        is_named = re.fullmatch(r"\\mathcal\{[FGHKWX]\}|[FGHKW]|\\Theta|\\Omega", name)
        if not is_named or sum(own == letter for own, _ in classes) > 1:
            continue
        for bound, text in laws.of_extremes(claim, {(letter, name)}).items():
            found = re.match(rf"{letter}(hat|star|\[[tT]( [-+] 1)?\]) ", text)
            if found and not _may_be_outside(letter + _SUFFIXES.get(found[1], "_"), name, facts):
                yield text.replace(" to be in ", " is in "), bound


def _may_be_outside(symbol: str, members: str, facts: Sequence[Fact]) -> bool:
    """As the Bayes predictor may, and whatever is defined or placed with no word of the class."""
    for said in (f for f in facts if symbol in f.subjects and not f.is_distant):
        is_placed = bool(said.member_of) or (said.defines and not said.steps)
        is_placed |= bool(_WIDER.search(said.text))
        if _MIXED.search(said.text) and re.search("[FGH]", members):  # such a class is not convex
            return True
        if _OUTSIDE.search(said.text) or (is_placed and members not in said.text):
            return True
    return False
