"""Follow the sentences of a draft: what stands during each, and what it grants its displays."""

import re
from collections import defaultdict
from dataclasses import replace

from symbounds.drafts.context import induction
from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    key,
    listed_symbols,
    symbols_in,
)
from symbounds.drafts.context.glossary import Glossary
from symbounds.drafts.context.standing import (
    Heard,
    denied,
    described_anew,
    ends_cases,
    revokes,
)
from symbounds.drafts.english.anaphora import Names
from symbounds.drafts.english.granting import NAMES_A_STEP, Granting, is_harmless, of_one_round
from symbounds.drafts.english.naming import with_its_name
from symbounds.drafts.english.promises import bounds_a_remainder, is_promised, of_a_later_part
from symbounds.drafts.english.prose import sentences
from symbounds.drafts.english.sentences import Role, Sentence
from symbounds.drafts.english.singling import for_these_alone, singled_after
from symbounds.drafts.english.unsettling import unsettled
from symbounds.drafts.reading.scan import PROOF, Display, Mark, Prose
from symbounds.drafts.reading.scope import LISTS, Scopes
from symbounds.drafts.reading.walk import MAX_LATE

MAX_CLAUSES = 20
_ADDS = re.compile(r"\bif,? (in addition|additionally|moreover|further(more)?)\b")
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


class Hearing(Granting):
    def __init__(self, scopes: Scopes) -> None:
        super().__init__(scopes)
        self.labels: list[str] = []  # that the text has referred to since the last display
        self.anchors: list[tuple[str, int]] = []  # the labels of that display, with their lines
        self.clauses: list[Heard] = []  # of the sentence that has not ended
        self.glossary, self.names = Glossary(), Names()
        self.is_explaining = False  # the sentences since the last display go through its steps
        self.in_prose = defaultdict[int, set[str]](set)  # the symbols after each display
        self.late: set[object] = set()  # the origins of what it has supposed since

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
            elif self.last and self.is_explaining and NAMES_A_STEP.match(sentence.text):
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
                self.is_framed = bool(self.last and not is_harmless(self.last))
                self.is_granted = True
                self.is_rough &= sentence.parse.draws
            if not self.is_granted or self.scopes.listing == "unread":
                sentence.facts = [(role, _in_passing(role, f)) for role, f in sentence.facts]
            if re.match(r"\W*option (i+|\d|[abc])\b", sentence.text):  # one of several
                sentence.facts = [(role, f.at_most(Grade.POSSIBLE)) for role, f in sentence.facts]
            self.recent.append(sentence.spelled(sentence.text))
            if self.is_in_an_induction:
                sentence.facts = [(role, of_one_round(f)) for role, f in sentence.facts]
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


def _in_passing(role: Role, fact: Fact) -> Fact:
    """Under words that are not understood, only notation can be told to last."""
    if fact.is_notation or (role is Role.WHERE and fact.defines and not fact.is_restriction):
        return fact.at_most(Grade.CLAIMED)
    is_of_its_display = role in (Role.WHERE, Role.REASON, Role.ALL, Role.IF, Role.FOR)
    return fact.tentative() if is_of_its_display else fact.at_most(Grade.POSSIBLE)
