"""Follow the sentences of a draft: what stands during each, and what it grants its displays."""

import re
from collections import defaultdict, deque
from dataclasses import replace

from symbounds.drafts.context import induction
from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    key,
    listed_symbols,
    members_of,
    sides_of,
    symbols_in,
)
from symbounds.drafts.context.glossary import Glossary
from symbounds.drafts.context.standing import (
    Heard,
    denied,
    described_anew,
    ends_cases,
    freed,
    revokes,
    with_facts,
)
from symbounds.drafts.english import cues, unwritten
from symbounds.drafts.english.anaphora import Names
from symbounds.drafts.english.naming import with_its_name
from symbounds.drafts.english.promises import bounds_a_remainder, is_promised, of_a_later_part
from symbounds.drafts.english.prose import sentences
from symbounds.drafts.english.sentences import Role, Sentence
from symbounds.drafts.english.singling import for_these_alone, singled_after
from symbounds.drafts.english.unsettling import unsettled
from symbounds.drafts.reading.scan import PROOF, Display, Mark, Prose
from symbounds.drafts.reading.scope import LISTS, Scopes
from symbounds.drafts.reading.walk import MAX_LATE, Walk

MAX_CLAUSES = 20
_RECENT = 8
_ADDS = re.compile(r"\bif,? (in addition|additionally|moreover|further(more)?)\b")
_LOOKS_BACK = re.compile(r" ?(here|(in |for )?the )")
_NAMES_A_STEP = re.compile(
    r" ?(the \w+ (step|line|(in)?equality|one)|((step|(in)?equality) )?\(([a-h]|[ivx]+)\))"
    r" (follows|holds|uses|is (due|by|because))\b"
)
_BY_CHANCE = re.compile(r"[ ,(]*(holds |is true )?(with (high )?probability(?! one)|w\.h?\.?p\b)")
_TRAILS = re.compile(
    r"[ ,(]*(?:where|when(?:ever)?|provided|with|since|because|as|by|using|here|which holds|holds"
    r"|is true|valid|almost surely|(?:in |for )?the (?:first|second|third|last|final) "
    r"(?:step|line|(?:in)?equality)|for|if)\b"
)
_BORROWS = re.compile(
    r"(?:\b(?:under|assume|suppose|with|in)(?: that)? the (?:same )?(?:assumptions?|conditions?"
    r"|hypothes[ie]s|setting|setup)(?: and notation)? (?:of|in|as in|from)"
    r"|\b(?:let|assume|suppose)(?: that)? (?P<symbols>\$[\d$, and]+\$) (?:be |is |are )?as in)"
    r" (?:[a-z.]+ )?@(?P<label>\d+)@"
)
_EXCEPTS = re.compile(
    r"\b(except|but|not?|without|instead|other|apart|save|fails?|replac\w+|drop\w*)\b"
)
_CONTRASTS = re.compile(
    r"\b(?:unlike|contrast (?:to|with)|contrary to|opposed to|instead of|rather than|in place of"
    r"|(?:violat|revers|break|invalidat|contradict)(?:e|e?s|ing)?)"
    r" (?:in |the )?(?:[a-z.]+ )?\(?@(\d+)@"
)
_HAS_PROPERTIES = re.compile(r"[ ,]*(is|satisfies|has) ")
_PICKS = re.compile(r"\b(choos|pick|tak|select)\w* .* (so|such) that\W*$")
_SOME_ROUNDS = re.compile(
    r"\b(an?|each|every|any) (mistake|success|failure|restart)\b(?! (bound|probability|rate))"
    r"|\b(explor\w+|exploit\w+|mistake|successful|active) (round|step|iteration)s?\b"
)
_UNDER_A_CONDITION = re.compile(r"[ ,]*(holds? )?(if|when(ever)?|provided|as long as)\b")


class Hearing(Walk):
    def __init__(self, scopes: Scopes) -> None:
        super().__init__(scopes)
        self.labels: list[str] = []  # that the text has referred to since the last display
        self.anchors: list[tuple[str, int]] = []  # the labels of that display, with their lines
        self.clauses: list[Heard] = []  # of the sentence that has not ended
        self.glossary, self.names = Glossary(), Names()
        self.recent = deque[str](maxlen=_RECENT)  # sentences of this section
        self.is_explaining = False  # the sentences since the last display go through its steps
        self.is_after_display = False
        self.last: Sentence | None = None  # since the last display or mark
        self.is_granted = True  # the sentence is understood so far
        self.used: dict[str, int] = {}  # the first display of this section with each symbol
        self.in_prose = defaultdict[int, set[str]](set)  # the symbols after each display
        self.has_claimed = False  # the theorem that is being stated has come to a claim
        self.late: set[object] = set()  # the origins of what it has supposed since
        self.is_framed = False  # the one before it had unknown words, which may set a scene
        self.is_rough = False  # the last display holds only roughly, and the text draws on it
        self.singled: frozenset[str] = frozenset()  # the indices that stand for one value

    def mark(self, mark: Mark) -> None:
        if mark.kind != "label":
            self.end_sentence()
            self.last_side, self.is_after_display, self.labels = (), False, []
        if mark.kind == "begin" and mark.name in LISTS:
            mark = replace(mark, detail=self.kind_of_list())
        if mark.kind == "end" and self.late:
            self.doubt_late_hypotheses()
        if mark.kind == "begin" and self.scopes.place != "statement":
            self.has_claimed, self.late = False, set()
        if mark.kind in ("begin", "end") and PROOF.match(mark.name):
            self.is_inductive = None
        if mark.kind in ("section", "heading") or (mark.kind == "end" and mark.name not in LISTS):
            self.singled = frozenset()
        if mark.kind == "section":
            self.used, self.names = {}, Names()
            self.recent.clear()
        if mark.kind != "label":
            is_stating = self.scopes.place == "statement"  # its displays are still to be proved
            self.glossary.note(f for f in self.scopes.current.facts if not (is_stating and f.steps))
        self.scopes.follow(mark)
        if mark.kind != "label" and mark.name != "subequations":
            self.last, self.is_granted, self.is_framed = None, True, False
            self.is_rough = False

    def doubt_late_hypotheses(self) -> None:
        """The proof of a theorem's first claim cannot suppose what only its second does."""
        scope = self.scopes.current
        facts = (f.at_most(Grade.POSSIBLE) if f.origin in self.late else f for f in scope.facts)
        self.scopes.current = replace(scope, facts=tuple(facts))

    def kind_of_list(self) -> str:
        """Its items are assumed, or said as any sentence is, or under words that we do not know."""
        if self.last is None:
            return "plain"
        if self.last.parse.opens_a_list:
            return "assumed"
        return "plain" if self.last.parse.is_plain else "unread"

    def prose(self, prose: Prose, leads_to_display: bool) -> None:
        are_hypotheses = self.scopes.is_supposing and not self.has_claimed
        for sentence in sentences(prose, self.is_after_display, leads_to_display, are_hypotheses):
            is_first, self.is_after_display = self.is_after_display, False
            if not sentence.text.strip(" ,"):  # the stop may stand after the display
                self.is_after_display = is_first
                continue
            goes_on = is_first and not sentence.is_new
            if is_first:
                self.after_display(sentence, leads_to_display and not sentence.has_ended)
            elif self.last and self.is_explaining and _NAMES_A_STEP.match(sentence.text):
                self.look_back(sentence)
            self.is_explaining = is_first or (self.is_explaining and sentence.parse.names_a_step)
            if self.is_inductive is None:
                self.is_inductive = induction.is_announced(sentence.text)
            self.end_sentence(goes_on)
            self.labels = [*self.labels[-4:], *sentence.labels]
            self.set_aside(sentence)
            if re.search(r"\b(proof|prove|proving|show)\b", sentence.text):
                self.labels = []
            if not goes_on:
                self.is_framed = bool(self.last and not _is_harmless(self.last))
                self.is_granted = True
                self.is_rough &= sentence.parse.draws
            if not self.is_granted or self.scopes.listing == "unread":
                sentence.facts = [(role, _in_passing(role, f)) for role, f in sentence.facts]
            if re.match(r"\W*option (i+|\d|[abc])\b", sentence.text):  # one of several
                sentence.facts = [(role, f.at_most(Grade.POSSIBLE)) for role, f in sentence.facts]
            self.recent.append(sentence.spelled(sentence.text))
            if self.is_in_an_induction:
                sentence.facts = [(role, _of_one_round(f)) for role, f in sentence.facts]
            self.singled = singled_after(self.singled, sentence)
            sentence.facts = [(r, for_these_alone(f, self.singled)) for r, f in sentence.facts]
            self.names.hear(sentence)
            self.hear(sentence)
            self.is_granted &= sentence.parse.is_whole
            self.last = sentence
        self.in_prose[self.displays].update(*map(symbols_in, prose.nested.values()))

    def set_aside(self, sentence: Sentence) -> None:
        """After "unlike in (3)", that display says nothing of the matter in hand."""
        labels = [sentence.prose.labels[int(k)].strip() for k in _CONTRASTS.findall(sentence.text)]
        origins = {fact.origin for fact in self.cited(labels) if not fact.defines}
        self.labels = [label for label in self.labels if label not in labels]
        facts = (
            f.at_most(Grade.POSSIBLE) if f.origin in origins else f
            for f in self.scopes.current.facts
        )
        if origins:
            self.scopes.current = replace(self.scopes.current, facts=tuple(facts))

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
            if is_comment and not (_is_harmless(sentence) or (parse.argues and not parse.doubts)):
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
        if is_trailing or _NAMES_A_STEP.match(text):
            self.look_back(sentence)

    def before_display(self, display: Display) -> Display:
        if self.is_after_display:
            self.end_sentence()
        elif self.last and self.last.has_ended:  # it stands alone, and may be what that is about
            self.is_granted, self.is_framed = self.last.parse.is_plain, False
        if self.last is None:
            return display
        parse = self.last.parse
        if parse.defines and not (parse.turns or self.last.has_ended):
            display = replace(display, cue="definition")
        return with_its_name(display, self.last)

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
            facts = tuple(_of_one_round(f) if f.place in own else f for f in facts)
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

    def hear(self, sentence: Sentence) -> None:
        scopes = self.scopes
        scope, place = scopes.current.sorting(sentence.kinds), scopes.place
        if place == "statement":  # as in "Under Assumption 1"
            cited = (fact for label in sentence.labels for fact in scopes.cited.get(label, ()))
            if sentence.parse.end > sentence.text.find("@"):
                scope = scope.knowing(fact for fact in cited if not fact.steps)
            else:
                scope = scope.knowing(f.at_most(Grade.POSSIBLE) for f in cited if not f.steps)
        if place == "statement" and self.has_claimed:
            self.late |= {fact.origin for fact in of_a_later_part(sentence)}
        if place == "statement" and self.states_an_identity(sentence):
            sentence.facts = [
                (role, f.at_most(Grade.POSSIBLE) if bounds_a_remainder(role, f) else f)
                for role, f in sentence.facts
            ]
        self.has_claimed |= place == "statement" and any(r is Role.CLAIM for r, _ in sentence.facts)
        place = "assumption" if scopes.listing == "assumed" else place
        subjects = frozenset().union(*(fact.subjects for _, fact in sentence.facts))
        if place == "statement" or not scopes.hypotheses or subjects:
            scope = replace(scope, facts=denied(scope.facts, sentence.text, subjects))
        if sentence.facts or ends_cases(sentence) or revokes(sentence):
            self.clauses.append(Heard(scope.facts, sentence, place, scopes.hypotheses))
            scope = replace(scope, facts=self.clauses[-1].during)
            self.quantifiers = [fact for _, fact in sentence.facts if fact.quantifies]
        if place == "statement":
            scope = scope.knowing(self.borrowed(sentence))
        anew = (f.subjects for role, f in sentence.facts if role is Role.LET and f.quality)
        self.glossary.forget(frozenset().union(*anew))
        scope = replace(scope, facts=described_anew(scope.facts, sentence))
        self.glossary.forget(sentence.mentioned if sentence.may_redefine else ())
        if not scopes.is_supposing:
            scope = replace(scope, facts=unsettled(scope.facts, sentence, scopes.hypotheses))
        scopes.current = scope

    def not_for_the_proof(self, sentence: Sentence) -> set[object]:
        """The origins of what a theorem's sentence concludes, or supposes for a later part."""
        is_identity = self.states_an_identity(sentence)
        is_an_aside = (self.has_claimed and not sentence.is_new) or _ADDS.search(sentence.text)
        return self.late | {
            fact.origin
            for role, fact in sentence.facts
            if is_promised(sentence, role, fact)
            or (is_identity and bounds_a_remainder(role, fact))
            or (is_an_aside and role in (Role.IF, Role.FOR) and not fact.quantifies)
        }

    def states_an_identity(self, sentence: Sentence) -> bool:
        shown = [] if sentence.is_new else [s.nodes for s in self.latest if not s.passed_over]
        claims = [*shown, *(fact.nodes for role, fact in sentence.facts if role is Role.CLAIM)]
        return any(part.text == "eq" for nodes in claims[-1:] for part in nodes)

    def borrowed(self, sentence: Sentence) -> list[Fact]:
        """The hypotheses of another theorem: "under the conditions of", or "let f be as in"."""
        found = _BORROWS.search(sentence.text)
        if not found or self.has_claimed or _EXCEPTS.search(sentence.text):
            return []
        theorem = self.scopes.labelled.get(sentence.prose.labels[int(found["label"])].strip())
        if theorem is None:
            return []
        marks = re.findall(r"\$\d+\$", found["symbols"] or "")
        named = {key(symbol) for mark in marks for symbol in listed_symbols(sentence.nodes(mark))}
        outer = {fact.origin for fact in theorem.before.facts}
        return [
            replace(fact, origin=object()).at_most(Grade.CLAIMED)
            for fact in theorem.after.facts
            if fact.origin not in outer and not (marks and named.isdisjoint(fact.subjects))
        ]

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

    def end_sentence(self, goes_on: bool = False) -> None:
        """What held only for the sentence ends, and what its display asserted stands."""
        scopes = self.scopes
        if not goes_on:
            for heard in reversed(self.clauses[-MAX_CLAUSES:]):
                scopes.current = replace(scopes.current, facts=heard.ended(scopes.current.facts))
            self.clauses, self.quantifiers = [], []
        asserted, self.asserted = self.asserted[-MAX_LATE:], []
        self.keep(asserted)
        if asserted:
            defined = frozenset().union(*(fact.subjects for fact in asserted if fact.defines))
            facts = tuple(
                fact.at_most(Grade.CLAIMED) if fact.defines and fact.subjects <= defined else fact
                for fact in scopes.current.facts
            )
            scopes.current = replace(scopes.current, facts=facts).knowing(asserted)
        if not self.anchors:
            return
        places = {id(step.sign) for step in self.latest}  # the prose of its line has equal tokens
        own = [fact for fact in scopes.current.facts if id(fact.place) in places]
        for label, line in self.anchors:
            is_ends = [f for f in own if len(f.steps) > 1 and f.place.line <= line]
            on_row = [f for f in own if f.place.line <= line][-2:] if self.anchors[1:] else own
            scopes.cited[label] = list(dict.fromkeys([*on_row, *is_ends])) or own
        self.anchors = []


def _is_harmless(sentence: Sentence) -> bool:
    return sentence.parse.is_plain or sentence.parse.justifies


def _as_supposed(fact: Fact, is_hypothesis: bool) -> Fact:
    """What a display supposes or chooses lasts no longer than it would in the prose."""
    if fact.defines:
        return replace(fact, is_choice=fact.may_be_chosen)
    is_passing = fact.is_passing or (fact.is_restriction and not is_hypothesis)
    return replace(fact, is_supposed=True, is_passing=is_passing)


def _of_one_round(fact: Fact) -> Fact:
    """What an induction supposes of a_k, it does not suppose of a_{k+1}."""
    return replace(fact, is_of_one_round=True) if fact.is_supposed and not fact.defines else fact


def _in_passing(role: Role, fact: Fact) -> Fact:
    """Under words that are not understood, only notation can be told to last."""
    if fact.is_notation or (role is Role.WHERE and fact.defines and not fact.is_restriction):
        return fact.at_most(Grade.CLAIMED)
    is_of_its_display = role in (Role.WHERE, Role.REASON, Role.ALL, Role.IF, Role.FOR)
    return fact.tentative() if is_of_its_display else fact.at_most(Grade.POSSIBLE)
