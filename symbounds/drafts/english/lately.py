"""What the text has lately stated outright is meant for the displays that follow at once.

Such a fact may be only possible, for want of words that are known to keep it. For those displays
it is claimed, unless a word on the way can deny, narrow or replace it.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.drafts.context.standing import denied, ends_cases, is_rival, revokes
from symbounds.drafts.english.cues import is_to_be_justified
from symbounds.drafts.english.lexicon import classes
from symbounds.drafts.english.outright import is_hedged, leads_to_a_claim
from symbounds.drafts.english.sentences import Role, Sentence

_OF_A_DECLARATION, _OF_A_CLAIM = 8, 3  # the sentences that each lasts for
_OF_ITS_SENTENCE = (Role.ALL, Role.FOR, Role.IF, Role.CHOOSE)
_CONDITIONS = re.compile(
    r"\b(if|when(ever)?|once|provided|as soon as|as long as|on the (\w+ )?event)\b"
)
_IDIOMS = re.compile(
    r"\b(no (more|less|larger|smaller|greater) than|(do|does) not (depend|exceed)|cannot exceed"
    r"|no-regret|false (discovery|positive|negative|alarm)|in other words|as otherwise .*"
    r"|real (number|vector|matri|value|scalar|random|function|line)\w*"
    r"|(consider|treat) (first |now )?the case|(induction|inductive) hypothesis|worst.case"
    r"|only(?= (on|by|constant))|rather than the last|to second order in"
    r"|(by|using|under|from|with) (the|this|our) (\w+ )?(assumption|condition|hypothesis))"
)
_DISOWNS = re.compile(
    r"^\W*if,|n['’]t\b|@cite@|et al|\?|\b(prior work|previous|others?|another|tempt\w+|avoid\w*|rid"
    r"|waiv\w+|beyond|outside|elsewhere|rest|extend\w*|un\w+ed|non-?(?!negative|zero|empty)\w+"
    r"|(goal|aim) is|we (now |next |first )?(verify|check|seek)"
    r"|(after|during|within) (the|an?) (\S+ )?(period|phase|epoch|stage)"
    r"|allow\w*|permit\w*|option|with (high )?probability(?! \$\d+\$, where)|w\.h?\.?p)\b"
)
_OF_SUPPOSITIONS = re.compile(
    r"\b(assum\w+|suppos\w+|requir\w+|condition|constraint|restriction|hypothesis|premise|proviso"
    r"|regime|case|situation|scenario|range|general\w*|arbitrary|otherwise|negative|positive|sign)s?\b"
)


class _Stated(NamedTuple):
    fact: Fact
    last: int  # the last sentence that it is for
    is_declaration: bool = False


class Lately:
    def __init__(self) -> None:
        self.stated: list[_Stated] = []
        self.citable: set[object] = set()  # the origins of the displays that were stated outright
        self.shown: set[object] = set()  # those of the last display, until the next words are heard
        self.count = 0
        self.is_calm, self.is_conditional = True, False  # the sentence so far
        self.leads_on = ""  # its words, if a display comes next

    def hear(self, sentence: Sentence, is_statement: bool) -> None:
        """A theorem's claims are still to be proved, so only its hypotheses count."""
        text = _IDIOMS.sub("", sentence.text)
        if sentence.is_new:
            self.count, self.is_calm, self.is_conditional = self.count + 1, True, False
        self.is_calm &= _is_calm(sentence, text)
        self.is_conditional |= bool(_CONDITIONS.search(text))
        self.leads_on = "" if sentence.has_ended else text
        is_of_the_display = not sentence.is_new or sentence.parse.refers
        is_narrowed = is_of_the_display and (self.is_conditional or not self.is_calm)
        if is_narrowed or is_to_be_justified(text):
            self.citable -= self.shown
            self.stated = [each for each in self.stated if each.fact.origin not in self.shown]
        self.shown = set()
        self.stated = [each for each in self.stated if self.lasts(each, sentence, text)]
        for role, fact in sentence.facts if self.is_calm else ():
            if is_statement and role in (Role.CLAIM, Role.SOME):
                break
            is_said = role not in (Role.AIM, Role.SOME) and not (is_statement and role is Role.NONE)
            if is_said and fact.origin in sentence.outright:
                is_scoped = role in _OF_ITS_SENTENCE and not (
                    role is Role.CHOOSE and fact.is_notation
                )
                is_passing = not is_statement and (self.is_conditional or is_scoped)
                is_declaration = sentence.outright[fact.origin] or is_statement
                life = 0 if is_passing else _OF_A_DECLARATION if is_declaration else _OF_A_CLAIM
                self.add(_Stated(fact, self.count + life, is_declaration))

    def lasts(self, stated: _Stated, sentence: Sentence, text: str) -> bool:
        fact = stated.fact
        own = (fact.subjects or fact.symbols) - fact.general
        is_replaced = any(_replaces(new, fact) for _, new in sentence.facts)
        if stated.last < self.count or is_replaced or denied((fact,), text)[0] is not fact:
            return False
        is_mentioned = not sentence.mentioned.isdisjoint(own)
        if stated.is_declaration:
            is_open = (
                not (self.is_calm and (sentence.facts or self.leads_on)) or sentence.may_redefine
            )
            has_a_range = sentence.parse.has_range and not _is_described(sentence)
            is_doubted = is_open and (is_mentioned or bool(_OF_SUPPOSITIONS.search(text)))
            return not (is_doubted or has_a_range or revokes(sentence) or ends_cases(sentence))
        return self.is_calm and not (is_mentioned or _moves_on(sentence, text))

    def add(self, new: _Stated) -> None:
        if new.fact.nodes and new.fact.quality != "true":
            self.stated = [old for old in self.stated if not _replaces(new.fact, old.fact)] + [new]

    def show(self, facts: Iterable[Fact], has_hedges: bool) -> None:
        """What a display has asserted, defined or supposed. It uses up what was no declaration."""
        self.stated = [
            each if each.is_declaration or each.fact.steps else each._replace(last=self.count)
            for each in self.stated
        ]
        text, self.leads_on = self.leads_on, ""
        is_citable = bool(text) and self.is_calm
        is_citable &= not (has_hedges or self.is_conditional or is_hedged(text, len(text)))
        last = self.count + _OF_A_CLAIM if is_citable and leads_to_a_claim(text) else -1
        for fact in facts:
            self.add(_Stated(fact, last))
            self.shown |= {fact.origin} if is_citable else set()
        self.stated = [each for each in self.stated if each.last >= self.count]
        self.citable |= self.shown

    def drop(self, origins: Collection[object]) -> None:
        self.stated = [each for each in self.stated if each.fact.origin not in origins]

    def forget(self) -> None:
        self.stated, self.shown = [], set()
        self.is_calm, self.is_conditional, self.leads_on = True, False, ""

    def claimed(self, facts: Iterable[Fact], are_cited: bool = False) -> dict[Fact, Fact]:
        """Those of the facts that are only possible and may be claimed, each with that copy."""
        origins = self.citable if are_cited else {each.fact.origin for each in self.stated}
        found = (f for f in facts if f.grade == Grade.POSSIBLE and f.nodes and f.origin in origins)
        return {fact: _claimed(fact) for fact in found}


def _claimed(fact: Fact) -> Fact:
    may_be_event = fact.may_be_event or not (fact.defines or fact.general or fact.quality)
    return replace(fact, grade=Grade.CLAIMED, is_faded=False, may_be_event=may_be_event)


def _is_calm(sentence: Sentence, text: str) -> bool:
    """Whether nothing in it denies, doubts or contrasts."""
    words = (classes(word) for word in re.findall("[a-z]+", _CONDITIONS.sub("", text)))
    return not (
        any(own & {"TURN", "POINTING"} for own in words)
        or _DISOWNS.search(text)
        or (sentence.parse.is_rough and text == sentence.text)
        or sentence.parse.promises
        or sentence.is_example
        or revokes(sentence)
        or ends_cases(sentence)
    )


def _is_described(sentence: Sentence) -> bool:
    return any(fact.quantifies or fact.quality for _, fact in sentence.facts)


def _moves_on(sentence: Sentence, text: str) -> bool:
    """Whether it may leave behind what earlier sentences have supposed."""
    parse = sentence.parse
    is_used_up = sentence.has_ended and sentence.is_new and not sentence.facts
    has_range = parse.has_range and not _is_described(sentence)
    is_placed = parse.is_placed and not re.match(r"with (the|this) |on the (\w+ )?event", text)
    turns = (is_used_up, has_range, is_placed, parse.is_label, parse.is_local)
    return any(turns) or sentence.may_redefine or bool(_OF_SUPPOSITIONS.search(text))


def _replaces(new: Fact, old: Fact) -> bool:
    if new.place is old.place or new.text == old.text:
        return False
    is_anew = new.defines and not old.defines and new.subjects == old.subjects
    is_anew |= new.defines and old.defines and new.left == old.left
    is_anew |= new.quality == "true" != old.quality and bool(new.subjects & old.subjects)
    return is_anew or (is_rival(old, new) and old.is_restriction and len(old.symbols) == 1)
