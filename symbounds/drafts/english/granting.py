"""How far a display stands, by the words that lead to it and those that follow it."""

import re
from collections import deque
from dataclasses import replace

from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    members_of,
    sides_of,
    symbols_in,
)
from symbounds.drafts.context.standing import (
    Heard,
    freed,
    with_facts,
)
from symbounds.drafts.english import cues, unwritten
from symbounds.drafts.english.sentences import Role, Sentence
from symbounds.drafts.english.singling import for_these_alone
from symbounds.drafts.reading.scope import Scopes
from symbounds.drafts.reading.walk import MAX_LATE, Walk

_RECENT = 8
_LOOKS_BACK = re.compile(r" ?(here|(in |for )?the )")
NAMES_A_STEP = re.compile(
    r" ?(the \w+ (step|line|(in)?equality|one)|((step|(in)?equality) )?\(([a-h]|[ivx]+)\))"
    r" (follows|holds|uses|is (due|by|because))\b"
)
_BY_CHANCE = re.compile(r"[ ,(]*(holds |is true )?(with (high )?probability(?! one)|w\.h?\.?p\b)")
_TRAILS = re.compile(
    r"[ ,(]*(?:where|when(?:ever)?|provided|with|since|because|as|by|using|here|which holds|holds"
    r"|is true|valid|almost surely|(?:in |for )?the (?:first|second|third|last|final) "
    r"(?:step|line|(?:in)?equality)|for|if)\b"
)
_HAS_PROPERTIES = re.compile(r"[ ,]*(is|satisfies|has) ")
_PICKS = re.compile(r"\b(choos|pick|tak|select)\w* .* (so|such) that\W*$")
_SOME_ROUNDS = re.compile(
    r"\b(an?|each|every|any) (mistake|success|failure|restart)\b(?! (bound|probability|rate))"
    r"|\b(explor\w+|exploit\w+|mistake|successful|active) (round|step|iteration)s?\b"
)
_UNDER_A_CONDITION = re.compile(r"[ ,]*(holds? )?(if|when(ever)?|provided|as long as)\b")


class Granting(Walk):
    def __init__(self, scopes: Scopes) -> None:
        super().__init__(scopes)
        self.recent = deque[str](maxlen=_RECENT)  # sentences of this section
        self.is_after_display = False
        self.last: Sentence | None = None  # since the last display or mark
        self.is_granted = True  # the sentence is understood so far
        self.used: dict[str, int] = {}  # the first display of this section with each symbol
        self.has_claimed = False  # the theorem that is being stated has come to a claim
        self.is_framed = False  # the one before it had unknown words, which may set a scene
        self.is_rough = False  # the last display holds only roughly, and the text draws on it
        self.singled: frozenset[str] = frozenset()  # the indices that stand for one value

    @property
    def is_in_an_induction(self) -> bool:
        return any("induct" in words for words in list(self.recent)[-3:])

    def after_display(self, sentence: Sentence, leads_on: bool) -> None:
        """The next words may give the display conditions, or take it back."""
        text, parse = sentence.text, sentence.parse
        if re.search("contradict|absurd|impossible", text):
            for step in self.latest[-1:]:
                step.hedges += ["it may be meant as a contradiction"] * (step.links < 3)
        if not sentence.is_new and _HAS_PROPERTIES.match(text) and self.scopes.place == "statement":
            # "The function F, [F(x) = ...] is even": the display is what the theorem is about.
            named = [replace(f, steps=()) for f in self.asserted if f.is_notation and f.general]
            if named and len(self.latest) == 1 and self.latest[0].names_a_function:
                self.scopes.current, self.asserted = self.scopes.current.knowing(named), []
                return
        if sentence.is_new:
            is_comment = (parse.refers and parse.turns) or (
                (parse.refers or parse.doubts) and not leads_on
            )
            if is_comment and not (is_harmless(sentence) or (parse.argues and not parse.doubts)):
                claims = [f if self.is_new_name(f) else f.tentative() for f in self.asserted]
                self.withhold(spares_notation=True, fades=not sentence.disowns)
                self.asserted = claims  # that sentence ends them, but a label can still cite them
            elif cues.is_to_be_justified(text):
                self.asserted = [f if f.defines else f.tentative() for f in self.asserted]
        elif _BY_CHANCE.match(text):
            for step in self.latest:
                step.hedges.append("the text says 'with probability'")
            self.asserted = [fact.at_most(Grade.POSSIBLE) for fact in self.asserted]
            self.withhold(spares_notation=True)
        elif not parse.resumes:
            self.withhold(spares_notation=parse.stands_beside, fades=not sentence.disowns)
        elif _UNDER_A_CONDITION.match(text):
            self.withhold(spares_claims=not leads_on)
        if not leads_on and (_LOOKS_BACK.match(text) or not sentence.is_new):
            for step in self.latest:
                step.hedges += unwritten.conditions_in(text)
        is_trailing = _TRAILS.match(text) and (not sentence.is_new or _LOOKS_BACK.match(text))
        if is_trailing or NAMES_A_STEP.match(text):
            self.look_back(sentence)

    def grant(self) -> None:
        """The display that was just read stands as far as its sentence is understood."""
        own = {step.sign for step in self.latest}
        self.has_claimed |= bool(self.asserted)
        standing = (f for f in self.scopes.current.facts if f.grade < Grade.POSSIBLE)
        self.is_rough |= bool(self.last and self.last.parse.is_rough and not self.last.has_ended)
        if self.scopes.listing == "unread" or self.is_rough:
            self.withhold(spares_notation=not (self.last and self.last.parse.turns))
        elif self.last and _SOME_ROUNDS.search(self.last.text):
            self.asserted = [replace(f, general=frozenset()).tentative() for f in self.asserted]
        elif not self.is_granted:
            self.grant_in_part()
        elif self.last and (self.last.parse.promises or _PICKS.search(self.last.text)):
            self.asserted = [fact.tentative() for fact in self.asserted]
        elif self.last and self.last.parse.is_local:
            self.asserted = [fact.local() for fact in self.asserted]
            facts = tuple(f.local() if f.place in own else f for f in self.scopes.current.facts)
            self.scopes.current = replace(self.scopes.current, facts=facts)
        elif any(fact.is_tentative and fact.steps for fact in standing):  # it is drawn from one
            self.asserted = [f if f.defines else f.tentative() for f in self.asserted]
        elif self.is_framed:
            self.asserted = [
                f if f.defines else replace(f, may_be_event=True) for f in self.asserted
            ]
        self.asserted = [_as_supposed(f, False) if f.defines else f for f in self.asserted]
        scope, facts = self.scopes.current, self.scopes.current.facts
        for fact in (f for f in facts if f.place in own and members_of(f.nodes)):
            facts = with_facts(freed(facts, members_of(fact.nodes), self.scopes.hypotheses), [fact])
        facts = tuple(
            _as_supposed(f, self.scopes.is_supposing) if f.place in own else f for f in facts
        )
        if self.is_in_an_induction:
            facts = tuple(of_one_round(f) if f.place in own else f for f in facts)
        self.asserted = [for_these_alone(fact, self.singled) for fact in self.asserted]
        facts = tuple(for_these_alone(f, self.singled) if f.place in own else f for f in facts)
        if self.last and self.last.is_example:
            self.asserted = [fact.local() for fact in self.asserted]
            facts = tuple(f.local() if f.place in own else f for f in facts)
        self.scopes.current = replace(scope, facts=facts)
        self.is_after_display, self.last = True, None
        for symbol in (s for step in self.latest for s in symbols_in(step.nodes)):
            self.used.setdefault(symbol, self.displays)

    def grant_in_part(self) -> None:
        """Unknown words cannot make a new name mean anything else, but may limit a claim."""
        parse = self.last.parse if self.last else None
        is_calm = bool(parse and not parse.turns)
        is_owned = bool(self.last and not self.last.disowns)
        is_asserted = bool(parse and (parse.asserts or parse.derives or parse.is_plain))

        def granted(fact: Fact) -> Fact:
            if is_calm and self.is_new_name(fact):
                return fact
            if is_asserted:
                return fact.tentative()
            return fact.faded() if is_owned else fact.at_most(Grade.POSSIBLE)

        self.asserted = list(map(granted, self.asserted))
        is_spared = is_calm or is_owned
        self.withhold(spares_notation=is_spared, spares_claims=True, fades=is_owned)

    def is_new_name(self, fact: Fact) -> bool:
        """Whether the last display defines notation that the text had said nothing of before."""
        if not fact.defines or (fact.may_be_chosen and not fact.is_notation) or fact.is_restriction:
            return False
        is_update = bool(fact.general) and fact.subjects <= symbols_in(sides_of(fact.nodes)[-1])
        if not is_update and any(
            self.used.get(symbol, self.displays) < self.displays for symbol in fact.subjects
        ):
            return False
        restricted = (f.subjects for f in self.scopes.current.facts if f.is_restriction)
        return all(map(fact.subjects.isdisjoint, restricted))

    def withhold(
        self, spares_notation: bool = False, spares_claims: bool = False, fades: bool = False
    ) -> None:
        """The last display is not said to hold always, so no proof may use it."""
        own, scope = {step.sign for step in self.latest}, self.scopes.current

        def withheld(fact: Fact) -> Fact:
            return fact.faded() if fades and fact.defines else fact.at_most(Grade.POSSIBLE)

        def spared(fact: Fact) -> Fact:
            is_spared = spares_notation and fact.is_notation
            return fact.at_most(Grade.CLAIMED) if is_spared else withheld(fact)

        if not spares_claims:
            self.asserted = [
                f if spares_notation and self.is_new_name(f) else withheld(f) for f in self.asserted
            ]
        facts = (spared(f) if f.place in own else f for f in scope.facts)
        self.scopes.current = replace(scope, facts=tuple(facts))

    def look_back(self, sentence: Sentence) -> None:
        """The words after a display give it conditions, definitions and reasons."""
        said: list[tuple[Role, Fact]] = []
        for role, fact in sentence.facts:
            if role in (Role.CLAIM, Role.AIM):
                break
            said.append((role, fact))
        cited = self.cited(sentence.labels)
        for step in self.latest[-MAX_LATE:]:
            clause = replace(sentence, text="also", facts=said)
            step.facts = list(
                Heard(tuple(step.facts), clause, "text", self.scopes.hypotheses).during
            )
            step.cites += cited
        ranges = tuple(fact for _, fact in said if fact.quantifies)
        if ranges:
            self.scopes.current = replace(
                self.scopes.current,
                facts=tuple(self.quantified(fact, ranges) for fact in self.scopes.current.facts),
            )

    def quantified(self, fact: Fact, ranges: tuple[Fact, ...]) -> Fact:
        """A hypothesis or definition of the last display, under the ranges that follow it."""
        own = tuple(r for r in ranges if not r.subjects.isdisjoint(fact.symbols - fact.subjects))
        if not own or all(fact.place is not step.sign for step in self.latest[-MAX_LATE:]):
            return fact
        general = fact.general.union(*(r.subjects for r in own))
        guards, singled = (*fact.guards, *own), fact.singled - general
        return replace(fact, general=general, guards=guards, singled=singled)

    def cited(self, labels: list[str]) -> list[Fact]:
        aims = self.scopes.aims
        found = (fact for label in labels for fact in self.scopes.cited.get(label, ()))
        return [fact for fact in found if fact.origin not in aims]


def is_harmless(sentence: Sentence) -> bool:
    return sentence.parse.is_plain or sentence.parse.justifies


def _as_supposed(fact: Fact, is_hypothesis: bool) -> Fact:
    """What a display supposes or chooses lasts no longer than it would in the prose."""
    if fact.defines:
        return replace(fact, is_choice=fact.may_be_chosen)
    is_passing = fact.is_passing or (fact.is_restriction and not is_hypothesis)
    return replace(fact, is_supposed=True, is_passing=is_passing)


def of_one_round(fact: Fact) -> Fact:
    """What an induction supposes of a_k, it does not suppose of a_{k+1}."""
    return replace(fact, is_of_one_round=True) if fact.is_supposed and not fact.defines else fact
