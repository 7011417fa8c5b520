"""What the text has lately stated outright is meant for the displays that follow at once.

Such a fact may be only possible, for want of words that are known to keep it. For those displays
it is claimed, unless a word on the way can deny, narrow or replace it. What the author declares
("let", "we set") lasts for a while. What a sentence says of something ("good arms satisfy") lasts
only while the next ones draw on it, since they may speak of something else.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.drafts.context.standing import denied, ends_cases, is_rival, revokes
from symbounds.drafts.english.cues import is_to_be_justified
from symbounds.drafts.english.lexicon import classes
from symbounds.drafts.english.outright import Saying, is_hedged, leads_to_a_claim
from symbounds.drafts.english.sentences import Role, Sentence

_LIVES = {Saying.DECLARED: 8, Saying.SUPPOSED: 3, Saying.ASSERTED: 3}  # in sentences
_OF_ITS_SENTENCE = (Role.ALL, Role.FOR, Role.IF, Role.CHOOSE)
_CONDITIONS = re.compile(
    r"\b(if|when(ever)?|once|provided|as soon as|as long as|on the (\w+ )?event)\b"
)
_IDIOMS = re.compile(
    r"\b(no (more|less|larger|smaller|greater) than|(do|does) not (depend|exceed)|cannot exceed"
    r"|no-regret|false (discovery|positive|negative|alarm)|in other words"
    r"|real (number|vector|matri|value|scalar|random|function|line)\w*"
    r"|(consider|treat) (first |now )?the case|(induction|inductive) hypothesis|worst.case"
    r"|only(?= (on|by|constant))|rather than the last"
    r"|(by|use|using|under|from|with) (the|this|our) (\w+ )?(assumption|condition|hypothesis))"
)
_DISOWNS = re.compile(
    r"^\W*if,|n['’]t\b|@cite@|et al|\?|\b(prior work|previous|others?|another|tempt\w+|avoid\w*|rid"
    r"|waiv\w+|beyond|outside|elsewhere|rest|extend\w*|un\w+ed|non-?(?!negative|zero|empty)\w+"
    r"|(goal|aim) is|we (now |next |first )?(verify|check|seek)"
    r"|(after|during|within) (the|an?) (\S+ )?(period|phase|epoch|stage)"
    r"|allow\w*|permit\w*|option|confidence(?! (level|parameter|interval|radius|width))|w\.h?\.?p"
    r"|(with (high )?|failure )probability(?! \$\d+\$, where))\b"
)
_OF_SUPPOSITIONS = re.compile(
    r"\b(assum\w+|suppos\w+|requir\w+|condition|constraint|restriction|hypothesis|premise|proviso"
    r"|regime|case|situation|scenario|range|general\w*|arbitrary|otherwise"
    r"|negative|positive|sign)s?\b"
)
_A_DENIED_VERB = re.compile(
    r"\b(do(es)? not|cannot) (?=increase|grow|change|flip|exceed|move|drift|wander|decrease|hurt)"
)
_STAYS = re.compile(r"with (the |this |\$\d+\$ [a-z]+s,)|on the (\w+ )?event")
_NAMES = re.compile(r"\b([a-z]+) (\$\d+\$)")
_POINTS = re.compile(r"\b(this|that|it|these|such)\b")
_DRAWS = re.compile(
    r"\W*(then|so|hence|thus|therefore|consequently|it follows|we (conclude|deduce)|this (gives"
    r"|implies|yields|shows)|by (construction|\w+['’]s inequality)"
    r"|(combin|rearrang|subtract|add|chain|substitut|plugg|insert|putt)ing"
    r"|((the|its) [-a-z ]{1,50} )?(is|are) (then|thus|therefore|accordingly))\b"
)


class _Stated(NamedTuple):
    fact: Fact
    last: int  # the last sentence that it is for
    saying: Saying
    is_hypothesis: bool = False  # of a theorem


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
            saying = sentence.outright.get(fact.origin)
            if saying is None or role in (Role.AIM, Role.SOME):
                continue
            if is_statement and saying is not Saying.ASSERTED:
                self.add(_Stated(fact, self.count + _LIVES[Saying.DECLARED], Saying.DECLARED, True))
            elif not is_statement:
                is_chosen = role is Role.CHOOSE and fact.is_notation
                is_local = saying is Saying.ASSERTED and sentence.parse.is_placed
                is_passing = is_local or self.is_conditional
                is_passing |= role in _OF_ITS_SENTENCE and not is_chosen
                self.add(_Stated(fact, self.count + _LIVES[saying] * (not is_passing), saying))

    def lasts(self, stated: _Stated, sentence: Sentence, text: str) -> bool:
        fact = stated.fact
        is_replaced = any(_replaces(new, fact) for _, new in sentence.facts)
        if stated.last < self.count or is_replaced or denied((fact,), text)[0] is not fact:
            return False
        own = (fact.subjects or fact.symbols) - fact.general
        is_mentioned = not sentence.mentioned.isdisjoint(own)
        if stated.saying is Saying.DECLARED:
            is_open = not self.is_calm or sentence.may_redefine
            is_doubted = is_open and (is_mentioned or bool(_OF_SUPPOSITIONS.search(text)))
            return not (is_doubted or _sets_a_scene(sentence) or own & _named_in(sentence))
        is_drawn_on = not sentence.is_new or bool(
            _DRAWS.match(sentence.text) and not sentence.has_its_own_subject
        )
        if stated.saying is Saying.ASSERTED and not is_drawn_on:
            return False
        is_calm = self.is_calm or (stated.saying is Saying.SUPPOSED and _only_reassures(sentence))
        return is_calm and not (is_mentioned or _moves_on(sentence, text))

    def add(self, new: _Stated) -> None:
        if new.fact.nodes and new.fact.quality != "true":
            self.stated = [old for old in self.stated if not _replaces(new.fact, old.fact)] + [new]

    def show(self, facts: Iterable[Fact], has_hedges: bool) -> None:
        """What a display has asserted, defined or supposed. It uses up what was no declaration."""
        self.stated = [
            each
            if each.saying is Saying.DECLARED or each.fact.steps
            else each._replace(last=self.count)
            for each in self.stated
        ]
        text, self.leads_on = self.leads_on, ""
        is_outright = self.is_calm and leads_to_a_claim(text) and not is_hedged(text, len(text))
        is_outright &= not (has_hedges or self.is_conditional)
        last = self.count + _LIVES[Saying.ASSERTED] if is_outright else -1
        for fact in facts:
            self.add(_Stated(fact, last, Saying.ASSERTED))
            self.shown |= {fact.origin} if is_outright else set()
        self.stated = [each for each in self.stated if each.last >= self.count]
        self.citable |= self.shown

    def drop(self, origins: Collection[object]) -> None:
        self.stated = [each for each in self.stated if each.fact.origin not in origins]

    def forget(self) -> None:
        self.stated, self.shown = [], set()
        self.is_calm, self.is_conditional, self.leads_on = True, False, ""

    def claimed(self, facts: Iterable[Fact], is_in_a_theorem: bool) -> dict[Fact, Fact]:
        """Those of the facts that are only possible and may be claimed, each with that copy."""
        usable = (each for each in self.stated if is_in_a_theorem or not each.is_hypothesis)
        return _claimed(facts, {each.fact.origin for each in usable})

    def cited(self, facts: Iterable[Fact]) -> dict[Fact, Fact]:
        return _claimed(facts, self.citable)


def _claimed(facts: Iterable[Fact], origins: set[object]) -> dict[Fact, Fact]:
    """A lone relation of a random variable may hold only on an event."""
    return {
        f: replace(
            f, grade=Grade.CLAIMED, is_faded=False,
            may_be_event=f.may_be_event or not (f.defines or f.general or f.quality),
        )
        for f in facts
        if f.grade == Grade.POSSIBLE and f.nodes and f.origin in origins
    }  # fmt: skip


def _is_calm(sentence: Sentence, text: str) -> bool:
    """Whether nothing in it denies, doubts or contrasts."""
    words = (classes(word) for word in re.findall("[a-z]+", _CONDITIONS.sub("", text)))
    return not (
        any(own & {"TURN", "POINTING"} for own in words)
        or _DISOWNS.search(text)
        or sentence.parse.is_rough
        or sentence.parse.promises
        or sentence.is_example
        or revokes(sentence)
        or ends_cases(sentence)
    )


def _only_reassures(sentence: Sentence) -> bool:
    """As "the prediction does not flip, because" does, before the display that shows why."""
    text = _A_DENIED_VERB.sub("", sentence.text)
    is_explained = not sentence.has_ended and re.search(r"(:|, (because|since|for|as))\W*$", text)
    return bool(is_explained) and _is_calm(sentence, text) and not _POINTS.search(text)


def _sets_a_scene(sentence: Sentence) -> bool:
    """A whole sentence with no fact may, and one that says where, or for which values, it holds."""
    parse = sentence.parse
    is_described = any(fact.quantifies or fact.quality for _, fact in sentence.facts)
    is_placed = parse.is_placed and not _STAYS.match(sentence.text)
    turns = (sentence.is_in_words, is_placed, parse.has_range and not is_described)
    return any(turns) or revokes(sentence) or ends_cases(sentence)


def _named_in(sentence: Sentence) -> set[str]:
    """The letters that it calls something, which may be another thing than before."""
    pairs = _NAMES.findall(sentence.text)
    return sentence.letters_at(mark for word, mark in pairs if "NOUN" in classes(word))


def _moves_on(sentence: Sentence, text: str) -> bool:
    """Whether it may leave behind what earlier sentences have supposed."""
    turns = (_sets_a_scene(sentence), sentence.parse.is_label, sentence.parse.is_local)
    return any(turns) or sentence.may_redefine or bool(_OF_SUPPOSITIONS.search(text))


def _replaces(new: Fact, old: Fact) -> bool:
    if new.place is old.place or new.text == old.text:
        return False
    if new.quality == "true":  # it brings its symbol in anew
        return not new.subjects.isdisjoint(old.subjects)
    is_same = new.left == old.left if new.defines and old.defines else new.subjects == old.subjects
    is_another_range = is_rival(old, new) and old.is_restriction and len(old.symbols) == 1
    return (new.defines and is_same) or is_another_range
