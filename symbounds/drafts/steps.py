"""Find the steps of a draft, and read each in its scope."""

import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from symbounds.drafts.displays import MAX_LATE, DisplayReader, Step, Walk
from symbounds.drafts.facts import Fact, Grade
from symbounds.drafts.hedging import takes_back
from symbounds.drafts.prose import Role, Sentence, sentences
from symbounds.drafts.scan import Comment, Display, Event, Mark, Prose, scan
from symbounds.drafts.scope import Scopes
from symbounds.drafts.sources.document import Document
from symbounds.drafts.standing import Heard, after_display, ends_cases, revokes
from symbounds.drafts.symbols import settings
from symbounds.kernel.terms import RELATIONS
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Unread
from symbounds.syntax.latex.read.source import DraftWarning, Token, spelled

_MAX_CLAUSES = 20
_LOOKS_BACK = re.compile(r" ?(here|(in |for )?the )")
_BY_CHANCE = re.compile(r"[ ,(]*(holds |is true )?(with (high )?probability(?! one)|w\.h?\.?p\b)")
_TRAILS = re.compile(
    r"[ ,(]*(?:where|when(?:ever)?|provided|with|since|because|as|by|using|here|which holds|holds"
    r"|is true|valid|almost surely|(?:in |for )?the (?:first|second|third|last|final) "
    r"(?:step|line|(?:in)?equality)|for|if)\b"
)


def find_steps(path: Path | Document) -> tuple[list[Step], Findings, list[DraftWarning]]:
    events, warnings = scan(path)
    finder = _Finder(Scopes(iter(settings(events))))
    for event in _joined(events):
        if isinstance(event, Mark):
            finder.mark(event)
        elif isinstance(event, Prose):
            finder.prose(event)
        elif isinstance(event, Comment):
            finder.comment(event)
        else:
            finder.display(event)
    return finder.steps, finder.findings, warnings


def _joined(events: list[Event]) -> list[Event]:
    """A display that starts with + or a dot goes on with the one just before it."""
    result: list[Event] = []
    for event in events:
        last = result[-1] if result else None
        if isinstance(event, Display) and isinstance(last, Display) and not event.lead_in.strip():
            texts = (token.text for token in event.tokens)
            first = next((t for t in texts if t not in (" ", "&", *words.GAPS, *words.SILENT)), "")
            is_term = not any(token.text in words.RELATIONS for token in event.tokens)
            if words.SIGNS.get(first) in ("+", "*", "/", *"-" * is_term):
                last.fault = last.fault or event.fault
                last.tokens += event.tokens
                last.comments += event.comments
                continue
        result.append(event)
    return result


class _Finder(Walk):
    def __init__(self, scopes: Scopes) -> None:
        super().__init__(scopes)
        self.waiting: list[Comment] = []  # cite and skip, for the next display
        self.labels: list[str] = []  # that the text has referred to since the last display
        self.anchors: list[tuple[str, int]] = []  # the labels of that display, with their lines
        self.clauses: list[Heard] = []  # of the sentence that has not ended
        self.is_after_display = False

    def mark(self, mark: Mark) -> None:
        if mark.kind != "label":
            self.end_sentence()
            self.last_side, self.is_after_display, self.labels = (), False, []
        self.scopes.follow(mark)

    def prose(self, prose: Prose) -> None:
        for sentence in sentences(prose):
            is_first, self.is_after_display = self.is_after_display, False
            if is_first and not sentence.text.strip(" ,"):  # the stop stood after the display
                self.is_after_display = True
                continue
            if is_first and re.search("contradict|absurd|impossible", sentence.text):
                for step in self.latest[-1:]:
                    step.hedges += ["it may be meant as a contradiction"] * (step.links < 3)
            if is_first and not sentence.is_new and _BY_CHANCE.match(sentence.text):
                for step in self.latest:
                    step.hedges.append("the text says 'with probability'")
                self.withhold(by_chance=True)
            has_formula = any(fact.nodes for _, fact in sentence.facts)
            if is_first and not sentence.is_new and takes_back(sentence.text, has_formula):
                self.withhold()
            if (
                is_first
                and _TRAILS.match(sentence.text)
                and (not sentence.is_new or _LOOKS_BACK.match(sentence.text))
            ):
                self.look_back(sentence)
            self.end_sentence(goes_on=is_first and not sentence.is_new)
            self.labels = [*self.labels[-4:], *sentence.labels]
            if re.search(r"\b(proof|prove|proving|show)\b", sentence.text):
                self.labels = []
            self.hear(sentence)

    def withhold(self, by_chance: bool = False) -> None:
        """The last display is not said to hold always, so no proof may use it."""
        own, scope = {step.sign for step in self.latest}, self.scopes.current
        self.asserted = [fact.at_most(Grade.POSSIBLE) for fact in self.asserted]
        facts = (
            f.at_most(Grade.POSSIBLE) if f.place in own and not (f.defines and by_chance) else f
            for f in scope.facts
        )
        self.scopes.current = replace(scope, facts=tuple(facts))

    def hear(self, sentence: Sentence) -> None:
        scopes = self.scopes
        scope = scopes.current.sorting(sentence.kinds)
        if scopes.place == "statement":  # as in "Under Assumption 1"
            cited = (fact for label in sentence.labels for fact in scopes.cited.get(label, ()))
            scope = scope.knowing(fact for fact in cited if not fact.steps)
        if (
            sentence.facts
            or sentence.changed | sentence.shrunk
            or ends_cases(sentence)
            or revokes(sentence)
        ):
            self.clauses.append(Heard(scope.facts, sentence, scopes.place, scopes.hypotheses))
            scope = replace(scope, facts=self.clauses[-1].during)
            self.quantifiers = [fact for _, fact in sentence.facts if fact.quantifies]
        scopes.current = scope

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
        return replace(fact, general=general, guards=(*fact.guards, *own))

    def cited(self, labels: list[str]) -> list[Fact]:
        aims = self.scopes.aims
        found = (fact for label in labels for fact in self.scopes.cited.get(label, ()))
        return [fact for fact in found if fact.origin not in aims]

    def end_sentence(self, goes_on: bool = False) -> None:
        """What held only for the sentence ends, and what its display asserted stands."""
        scopes = self.scopes
        if not goes_on:
            for heard in reversed(self.clauses[-_MAX_CLAUSES:]):
                scopes.current = replace(scopes.current, facts=heard.ended(scopes.current.facts))
            self.clauses, self.quantifiers = [], []
        asserted, self.asserted = self.asserted[-MAX_LATE:], []
        if asserted:
            defined = frozenset().union(*(fact.subjects for fact in asserted if fact.defines))
            facts = tuple(
                fact.at_most(Grade.CLAIMED) if fact.defines and fact.subjects <= defined else fact
                for fact in scopes.current.facts
            )
            scopes.current = replace(scopes.current, facts=facts).knowing(asserted)
        if not self.anchors:
            return
        places = {step.sign for step in self.latest}
        own = [fact for fact in scopes.current.facts if fact.place in places]
        for label, line in self.anchors:
            is_ends = [f for f in own if len(f.steps) > 1 and f.place.line <= line]
            on_row = [f for f in own if f.place.line <= line][-2:] if self.anchors[1:] else own
            scopes.cited[label] = list(dict.fromkeys([*on_row, *is_ends])) or own
        self.anchors = []

    def comment(self, comment: Comment) -> None:
        if comment.kind not in ("cite", "skip"):
            self.scopes.current = self.scopes.current.declaring(comment, self.findings)
        elif found := _on_line(self.latest, comment.token):
            _annotate(found, comment)
        else:
            self.waiting.append(comment)

    def display(self, display: Display) -> None:
        if self.is_after_display:
            self.end_sentence()
        first, self.displays = len(self.steps), self.displays + 1
        try:
            if display.fault:
                raise Unread(display.fault)
            layout = lay_out(nest(display.tokens), display.environment)
        except (Unread, RecursionError) as error:
            self.unreadable(display, str(error))
        else:
            DisplayReader(self, display, layout).run()
        self.latest = steps = self.steps[first:]
        self.refer(display, steps)
        self.scopes.current = replace(
            self.scopes.current, facts=after_display(self.scopes.current.facts)
        )
        for heard in self.clauses[-_MAX_CLAUSES:]:
            heard.lingering = list(after_display(tuple(heard.lingering)))
        self.is_after_display = True
        waiting, self.waiting = self.waiting, []
        for comment in waiting:
            _annotate(steps, comment)
        for comment in display.comments:
            if comment.kind not in ("cite", "skip"):
                continue
            line = comment.token.line
            later = [step for step in steps if step.sign.line > line]
            spanning = [step for step in steps if step.sign.line <= line <= step.lines[1]]
            whole = steps if line == display.start.line else []
            found = _on_line(steps, comment.token) or whole or spanning or later[:1]
            _annotate(found, comment) if found else self.waiting.append(comment)

    def refer(self, display: Display, steps: list[Step]) -> None:
        """Note its labels, and give its steps what it and its lead-in refer to."""
        commands = [
            (
                token,
                spelled(list(takewhile(lambda t: t.text != "}", display.tokens[k + 2 : k + 99]))),
            )
            for k, token in enumerate(display.tokens)
            if token.text == r"\label" or token.text.endswith("ref")
        ]
        self.anchors = [(name, token.line) for token, name in commands if token.text == r"\label"]
        cited = self.cited(self.labels)
        for step in steps:
            near = range(step.lines[0], step.lines[1] + 2)
            names = [name for t, name in commands if t.text != r"\label" and t.line in near]
            step.cites = [*cited, *self.cited(names)]
            step.results = self.scopes.results
            step.aims = [f for theorem in self.scopes.proving.values() for f in theorem.claims]
        self.labels = []

    def unreadable(self, display: Display, cause: str) -> None:
        depth = 0
        self.last_side = ()
        signs = []
        for token in display.tokens:
            depth += (token.text == "{") - (token.text == "}")
            if depth <= 0 and words.RELATIONS.get(token.text) in RELATIONS:
                signs.append(token)
        text = " ".join("".join(t.text + " " * (len(t.text) > 1) for t in display.tokens).split())
        for sign in {s.line: s for s in signs}.values() or [display.start]:
            span = sign.line, sign.line
            self.steps.append(Step(sign, text[:200], self.scopes.current, span, unread=cause))


def _on_line(steps: list[Step], place: Token) -> list[Step]:
    return [step for step in steps if (step.sign.file, step.sign.line) == (place.file, place.line)]


def _annotate(steps: list[Step], comment: Comment) -> None:
    for step in steps:
        if comment.kind == "skip":
            step.passed_over = "skipped"
        else:
            step.cited = comment.text
