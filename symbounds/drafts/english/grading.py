"""How far a fact is relied on, by its role and by how much of its sentence is understood."""

import re
from dataclasses import replace
from math import inf

from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    Reach,
    is_named,
    listed_symbols,
    sides_of,
    symbols_in,
)
from symbounds.drafts.english import cues, qualities
from symbounds.drafts.english.outright import is_outright, saying_of
from symbounds.drafts.english.sentences import SUPPOSING, Role, Sentence

_CONDITIONS = (Role.IF, Role.CASE, Role.FOR)
_FOR_ITS_DISPLAY = (Role.ALL, Role.FOR, Role.IF, Role.REASON)
_GRANTING = (*SUPPOSING, Role.CHOOSE, Role.ALL, Role.FOR, Role.SOME)
_COSTS_NOTHING = re.compile(r"without loss of generality|\bw\.?l\.?o\.?g\b")
_THROUGHOUT = re.compile(r"\bthroughout(?: (?:the|this) (section|proof|chapter|lecture))?")
_FIXES = re.compile(r"\b(given|fix|fixing) $")
_SURELY = re.compile(r"almost surely|\ba\.s\b|probability (one|\$)|random variable|always")
_GIVEN = re.compile(r"\bgiven (\$\d+\$)")
_DESCRIBED = re.compile(
    r"(\$\d+\$) (?:be |is |denotes? |counts? |as |for |to denote )?(?:the|an?) "
    r"(?:(?!let |and )[^,;])*\b(?:where|that|with|which|satisfying) (?:\$\d+\$ and )*$"
)
_NARROWS = re.compile(r"[a-z](?<!case)(?<!setting) (where|with) $")  # with no comma
# It is true of one method or one choice, and not said of ours.
_OF_OTHERS = re.compile(r"\buses $|(^(an?|one) |\b(optimal|best|baseline)\b)[a-z '’]* is $")
_SINGLES_OUT = re.compile(r"\$,? (and )?(in particular|especially|notably|even|also),? [a-z ]*$")
_LETS = re.compile(r"^\W*(now,? )?let (.* and )?$")
_IS_A_THING = re.compile(
    r" (be )?(the|an?) (?!([-a-z]+ )?(event|condition|case|set|region|assumption))"
)
_IS_A_STATEMENT = re.compile(
    r" be (the|an?) ([-a-z]+ )?(constraint|condition|criterion|requirement|stopping rule"
    r"|null hypothesis)(?! (?!that |which |of |and )[a-z])"
)
_OF_A_SUBJECT = re.compile(
    r"(?!it |they |we |this |these )[-a-z ]+ (satisf(y|ies)|obeys?|ha(s|ve)) $"
)
_A_MEASURE_OF = re.compile(r"\ban? [-a-z]+ (of|with) [a-z]+ $")


class Grading:
    """A place in a sentence. A fact that is added there is graded by the words around it."""

    def __init__(self, sentence: Sentence, is_hypothesis: bool) -> None:
        self.is_hypothesis = is_hypothesis  # it stands in a theorem, before any claim
        self.sentence, self.prose, self.text = sentence, sentence.prose, sentence.text
        self.nodes, self.spelled = sentence.nodes, sentence.spelled
        self.role = Role.NONE
        self.at = self.end = 0  # where the formulas stand that are being read
        self.is_aside = False  # they are in a footnote

    def add(self, fact: Fact) -> None:
        role = self.role
        is_fixed = any(part.text == "eq" for part in fact.nodes) and r"\dots" not in fact.text
        quantifies = role is Role.ALL or (role is Role.FOR and not is_fixed)
        is_condition = role in _CONDITIONS or _FIXES.search(self.text[: self.at][-8:])
        is_event = bool(is_condition) and not (fact.quality or _SURELY.search(self.text))
        is_passing = role in (*SUPPOSING, *_CONDITIONS, Role.CHOOSE) and fact.is_restriction
        is_passing |= role in (Role.ASSUME, *_CONDITIONS) and fact.defines
        is_supposed = role in (*SUPPOSING, *_CONDITIONS, Role.CHOOSE) or (
            role is Role.NONE and not self.is_understood
        )
        fact = replace(
            fact, quantifies=quantifies, may_be_event=is_event,
            is_supposed=is_supposed and not fact.is_notation,
            is_passing=is_passing and not quantifies,
            is_unused=role is Role.LET and self.is_understood,
            is_introduced=role in (Role.LET, Role.WHERE) or bool(_COSTS_NOTHING.search(self.text)),
            is_choice=fact.may_be_chosen, is_particular=self.is_particular(fact),
            is_of_a_subject=role is Role.NONE and bool(_OF_A_SUBJECT.match(self.text[: self.at])),
        )  # fmt: skip
        if fact.is_strange and role in (Role.NONE, Role.CLAIM):  # as "x is now unrestricted"
            self.sentence.mentioned |= fact.subjects
            self.sentence.retold |= fact.subjects
        self.sentence.facts.append((role, self.graded(fact)))

    def is_particular(self, fact: Fact) -> bool:
        if self.role is Role.SOME:  # but "assume f is L-smooth for some L" is for each L
            return not any(role in (*SUPPOSING, Role.IF) for role, _ in self.sentence.facts)
        return not fact.nodes and fact.text.partition(": ")[2].startswith("the ")

    @property
    def is_understood(self) -> bool:
        return self.sentence.parse.start <= self.at < self.sentence.parse.end

    def graded(self, fact: Fact) -> Fact:
        """No proof uses what the grammar has not understood."""
        is_paired = "respectively" in self.text and not (fact.defines or fact.quality)
        parse = self.sentence.parse
        is_conditioned = fact.quality.startswith(qualities.INDEPENDENT) and any(
            listed_symbols(self.nodes(mark)) for mark in _GIVEN.findall(self.text)
        )
        is_promised = parse.promises and self.role in (Role.CLAIM, Role.NONE, Role.REASON)
        is_aside = self.is_aside and self.role is not Role.WHERE
        is_initial = self.role is Role.SET and "initiali" in self.text and not fact.is_notation
        is_aside |= self.role in _CONDITIONS and bool(_SINGLES_OUT.search(self.text[: self.at]))
        if is_paired or is_conditioned or is_promised or is_aside or is_initial:
            return fact.at_most(Grade.POSSIBLE)
        is_rough = parse.is_rough and self.role in (Role.CLAIM, Role.NONE)
        is_handled = self.at in parse.handled and not (fact.defines or fact.member_of)
        if is_rough or is_handled or self.is_in(parse.digressions) or self.describes_another(fact):
            return fact.at_most(Grade.POSSIBLE)
        is_stated = self.is_understood or is_outright(self.text, self.at, self.end, fact)
        if is_stated and fact.grade < Grade.POSSIBLE and not self.is_of_others:
            self.sentence.outright[fact.origin] = saying_of(self.text, self.at, self.end, fact)
        if not (self.is_understood and parse.is_plain) and self.is_a_range_of_a_name(fact):
            return fact.at_most(Grade.CLAIMED, inf if self.role is Role.LET else 1)
        if not self.is_understood:
            return self.graded_in_part(fact)
        if self.is_in(parse.remarks):
            fact = fact.at_most(Grade.CLAIMED)
        if fact.nodes and self.is_of_others:
            return fact.tentative()
        if parse.is_local and self.role not in _FOR_ITS_DISPLAY:
            return fact.local()
        if found := _THROUGHOUT.search(self.text) if self.role in SUPPOSING else None:
            return replace(fact, reach=Reach.SECTION if found[1] else Reach.DRAFT, is_passing=False)
        return fact.at_most(fact.grade, 1) if self.sentence.is_example else fact

    @property
    def is_of_others(self) -> bool:
        is_alone = self.sentence.has_ended and self.sentence.is_new
        return is_alone and bool(_OF_OTHERS.search(self.text[: self.at]))

    def is_in(self, clauses: tuple[range, ...]) -> bool:
        return any(self.at in clause for clause in clauses)

    def graded_in_part(self, fact: Fact) -> Fact:
        """A clause may be understood though its sentence is not."""
        sentence, parse, role = self.sentence, self.sentence.parse, self.role
        is_supposed = self.is_in(parse.suppositions) and role in _GRANTING
        is_name = role in (Role.LET, Role.DEFINE, Role.WHERE) and fact.defines
        is_name = is_name and not fact.is_restriction
        if role is Role.WHERE and is_supposed and self.restricts_its_formulas(fact):
            return fact.at_most(Grade.CLAIMED)
        if role is Role.WHERE and sentence.is_new and not (is_name or parse.commands):
            is_supposed = False  # it may say where something else holds
        is_stated = self.is_in(parse.stated) and role in _GRANTING
        is_stated &= parse.commands or role is Role.CHOOSE
        is_new = any(f.quality == "true" and f.subjects & fact.symbols for _, f in sentence.facts)
        is_stated &= is_new or fact.defines or role not in (Role.LET, Role.DEFINE, Role.WHERE)
        if (is_supposed or is_stated) and self.is_hypothesis and sentence.is_new:
            return fact.at_most(Grade.CLAIMED)
        if self.is_in(parse.namings) and fact.is_notation and fact.general and not parse.is_rough:
            if role in (Role.LET, Role.DEFINE, Role.WHERE):
                return fact.at_most(Grade.CLAIMED)
            if role in (Role.NONE, Role.SET, Role.CHOOSE) and not self.is_of_others:
                return fact.local()
        if is_stated and parse.commands and not (parse.is_rough or self.is_in(parse.strange)):
            return fact.at_most(Grade.CLAIMED)
        if self.at in parse.again:
            if role not in _FOR_ITS_DISPLAY:
                return fact.local() if parse.is_joined or is_name else fact.tentative()
            if parse.again.stop == len(self.text) and not sentence.has_ended:
                return fact.at_most(Grade.CLAIMED, 1)
        if is_supposed and (is_name or (fact.quality and parse.suppositions[0].start == 0)):
            return fact.local()
        has_display = not (sentence.has_ended and sentence.is_new)
        is_ours = parse.justifies or parse.argues or (has_display and parse.names_a_step)
        is_reason = self.is_in(parse.reasons) and is_ours
        if is_reason and role in (Role.REASON, Role.CLAIM, Role.ALL, Role.FOR):
            return fact.tentative()
        if is_supposed and has_display:
            return fact.tentative().at_most(Grade.CLAIMED, 1)
        is_open = role in (*_CONDITIONS, Role.SOME, Role.ASSUME) or self.is_of_others
        is_open |= sentence.disowns or cues.is_aim(self.text[: self.at])
        return fact.at_most(Grade.POSSIBLE) if is_open else fact.faded()

    def is_a_range_of_a_name(self, fact: Fact) -> bool:
        """As in "let s > 0 be the sum so far", and "a coin of bias p < 1" before a display."""
        sentence, parse, before = self.sentence, self.sentence.parse, self.text[: self.at]
        is_range = fact.nodes and fact.symbols == fact.subjects and not fact.defines
        if not is_range or parse.turns or not sentence.is_new:
            return False
        if self.role is Role.LET:
            return bool(_LETS.search(before) and _IS_A_THING.match(self.text, self.end))
        is_apart = sentence.has_ended or parse.has_range or parse.points
        is_its_display = self.role is Role.NONE and not is_apart
        return is_its_display and bool(_A_MEASURE_OF.search(before))

    def restricts_its_formulas(self, fact: Fact) -> bool:
        """As in "the net has (3/r)^d points, where r < 1": the letters of a formula before it."""
        before, _, _ = self.text[: self.at].rpartition(", where ")
        formulas = [self.nodes(mark) for mark in re.findall(r"\$\d+\$", before)]
        terms = [nodes for nodes in formulas if len(sides_of(nodes)) == 1 and not is_named(nodes)]
        is_calm = not self.sentence.parse.turns and fact.symbols == fact.subjects
        return is_calm and bool(fact.symbols) and fact.symbols <= symbols_in(sum(terms, ()))

    def describes_another(self, fact: Fact) -> bool:
        """As the X > 0 of "let A be the event where X > 0", which is not said to hold."""
        is_said = self.role in (Role.WHERE, Role.NONE, Role.CLAIM) and not fact.defines
        if is_said and fact.nodes and _NARROWS.search(self.text[: self.at][-30:]):
            return True
        if fact.nodes and not fact.defines and _IS_A_STATEMENT.match(self.text, self.end):
            return True
        found = _DESCRIBED.search(self.text[: self.at]) if fact.nodes else None
        named = {symbol.text for symbol in listed_symbols(self.nodes(found[1]))} if found else None
        return named is not None and named.isdisjoint(fact.letters)
