"""What a sentence asserts with no display. It is checked if it seems to need no context."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.drafts.context.facts import Fact, sides_of
from symbounds.drafts.english import cues
from symbounds.drafts.english.outright import is_hedged
from symbounds.drafts.english.sentences import Role, Sentence
from symbounds.drafts.reading.step import INLINE, Step
from symbounds.drafts.reading.walk import Walk
from symbounds.kernel.binding import called_names
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.context import Findings, is_opaque
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.logic import chain
from symbounds.syntax.latex.read.nodes import Unread, tex

_ASSERTING = (Role.CLAIM, Role.REASON, Role.NONE)
_WORKED = 12  # the size from which an equation in one letter is meant as an identity
_SIGNS = ("le", "lt", "ge", "gt", "eq")


def claims_in(sentence: Sentence, so_far: Walk) -> Iterator[Step]:
    text = sentence.text
    if sentence.disowns or is_hedged(text, len(text)) or cues.limitation(text) or cues.is_aim(text):
        return
    asserted = [fact for role, fact in sentence.facts if role in _ASSERTING and _is_a_claim(fact)]
    for k, fact in enumerate(asserted):
        later = {each.origin for each in asserted[k:]}
        context = [f for f in so_far.scopes.current.facts if f.origin not in later]
        yield from _links(fact, context, sentence, so_far)


def _is_a_claim(fact: Fact) -> bool:
    return bool(fact.nodes) and not (fact.quality or fact.subjects or fact.defines)


def _links(fact: Fact, context: list[Fact], sentence: Sentence, so_far: Walk) -> Iterator[Step]:
    scope, sides = so_far.scopes.current, sides_of(fact.nodes)
    signs = [part for part in fact.nodes if part.kind == "relation"]
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        nodes, line = (*left, sign, *right), sign.token.line
        if sign.text not in _SIGNS:
            continue
        step = Step(sign.token, f"{tex(left)} {tex([sign])} {tex(right)}", scope, (line, line))
        with suppress(Unread, RecursionError):
            read = partial(readings, partial(chain, lists=True), nodes, scope.setting)
            found = read(Findings())[0]  # so that the reading of the displays stays as it was
            if len(found) == 1 and _needs_no_context(found[0]):
                step.readings = read(so_far.findings)[0]
                step.nodes, step.facts, step.passed_over = nodes, context, INLINE
                step.display, step.links = so_far.displays, len(signs)
                step.hedges = so_far.findings.doubted(step.readings[0])
                yield step


def _needs_no_context(claim: Term) -> bool:
    """Whether it is about numbers and known functions, and its sides have the same letters.

    With no letter it may be rounded, or in bits, percent or floating point.
    """
    if claim.op not in _SIGNS:
        return False
    if called_names(claim) or any(map(is_opaque, claim.names)):
        return False
    left, right = claim.args
    if claim.op == "eq" and len(claim.free) == 1 and claim.size < _WORKED:
        return False  # as y^2 = y, which says what kind of thing y is
    if left.free and right.free:
        return left.free == right.free
    # One letter that is written twice, as in q(1 - q) <= 1/4, makes no mere range.
    is_repeated = sum(not claim.free.isdisjoint(part.args) for part in claim.walk()) > 1
    return len(claim.free) == 1 and is_repeated
