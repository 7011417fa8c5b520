"""Find the steps of a draft, and read each in its scope."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import takewhile, zip_longest
from pathlib import Path

from symbounds.drafts.context.facts import Fact, Grade, symbols_in
from symbounds.drafts.context.standing import after_display
from symbounds.drafts.english.hearing import MAX_CLAUSES, Hearing
from symbounds.drafts.english.lately import Lately
from symbounds.drafts.english.sentences import Sentence
from symbounds.drafts.reading.displays import DisplayReader
from symbounds.drafts.reading.inline import claims_in
from symbounds.drafts.reading.scan import Comment, Display, Event, Mark, Prose, scan
from symbounds.drafts.reading.scope import Scopes
from symbounds.drafts.reading.step import Step
from symbounds.drafts.reading.symbols import settings
from symbounds.drafts.reading.walk import MAX_LATE
from symbounds.drafts.sources.document import Document
from symbounds.kernel.terms import RELATIONS
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Unread
from symbounds.syntax.latex.read.source import DraftWarning, Token, spelled

_AROUND = 12  # displays


def find_steps(
    path: Path | Document, only: Callable[[str], bool] | None = None
) -> tuple[list[Step], Findings, list[DraftWarning]]:
    """With ``only``, reading ends with what may bear on the steps of the files that pass it."""
    events, warnings = scan(path)
    finder = _Finder(Scopes(iter(settings(events))))
    events = _joined(events)
    events = events[: _end_of(events, only) if only else None]
    for k, event in enumerate(events):
        if isinstance(event, Mark):
            finder.mark(event)
        elif isinstance(event, Prose):
            finder.prose(event, _starts_with_display(events[k + 1 : k + 9]))
        elif isinstance(event, Comment):
            finder.comment(event)
        else:
            finder.display(event)
    _note_strangers(finder.steps, finder.in_prose)
    return finder.steps, finder.findings, warnings


def _note_strangers(steps: list[Step], in_prose: defaultdict[int, set[str]]) -> None:
    shown = defaultdict[int, set[str]](set)
    for step in steps:
        shown[step.display] |= symbols_in(step.nodes)
    for step in steps:
        near = range(step.display - _AROUND, step.display + _AROUND)
        known = set[str]().union(
            *(in_prose[k] for k in near),
            *(shown[k] for k in near if k != step.display),
            *(f.symbols for f in step.facts if not _is_of_display(f, step.display)),
        )
        stems = {symbol.replace("_", "") for symbol in known}
        step.strangers = frozenset(
            symbol for symbol in symbols_in(step.nodes) if symbol.replace("_", "") not in stems
        )


def _is_of_display(fact: Fact, display: int) -> bool:
    is_own = any(isinstance(step, Step) and step.display == display for step in fact.steps)
    return is_own and not fact.defines


def _end_of(events: list[Event], only: Callable[[str], bool]) -> int | None:
    """The words after a display bear on it, as far as the next one."""
    displays = [(k, event) for k, event in enumerate(events) if isinstance(event, Display)]
    end = None
    for k, display in reversed(displays):
        if any(map(only, {token.file for token in (display.start, *display.tokens)})):
            break
        end = k + 1
    return end


def _starts_with_display(events: list[Event]) -> bool:
    for event in events:
        is_idle = isinstance(event, Mark) and (
            event.kind == "label" or event.name == "subequations"
        )
        is_blank = isinstance(event, Prose) and not "".join(event.pieces).strip()
        if not (is_idle or is_blank or isinstance(event, Comment)):
            return isinstance(event, Display)
    return False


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
    for own, following in zip_longest(result, result[1:]):
        is_last = not isinstance(following, Display) or bool(following.lead_in.strip())
        if isinstance(own, Display) and is_last:
            _end_with_a_stop(own)
    return result


def _end_with_a_stop(display: Display) -> None:
    r"""After a fraction, some authors raise the full stop to its line with \cdot."""
    tokens = display.tokens
    for k in reversed(range(len(tokens))):
        if tokens[k].text == r"\cdot":
            tokens[k] = tokens[k]._replace(text=".")
        if tokens[k].text not in (" ", *words.THIN_SPACES, *words.SILENT):
            return


class _Finder(Hearing):
    def __init__(self, scopes: Scopes) -> None:
        super().__init__(scopes)
        self.waiting: list[Comment] = []  # cite and skip, for the next display
        self.lately = Lately()

    def hear(self, sentence: Sentence) -> None:
        is_statement = self.scopes.place == "statement"
        has_parts = is_statement and self.has_claimed and sentence.is_new and bool(sentence.facts)
        self.lately.hear(sentence, is_statement)
        is_listed = self.scopes.listing == "unread"
        if is_listed or self.is_rough or has_parts:
            self.lately.forget()
        for step in self.latest[-MAX_LATE:] if not sentence.is_new else ():
            _regrade(step.facts, self.lately.claimed((f for _, f in sentence.facts), is_statement))
        super().hear(sentence)
        if not self.scopes.is_given:
            self.steps += claims_in(sentence, self)
        if is_statement:
            self.lately.drop(self.not_for_the_proof(sentence))

    def mark(self, mark: Mark) -> None:
        before = self.scopes.place
        super().mark(mark)
        is_on_to_the_proof = (mark.kind, before) == ("end", "statement") or (
            mark.kind == "begin" and before != self.scopes.place == "proof"
        )
        if mark.kind != "label" and mark.name != "subequations" and not is_on_to_the_proof:
            self.lately.forget()

    def comment(self, comment: Comment) -> None:
        if comment.kind not in ("cite", "skip"):
            self.scopes.current = self.scopes.current.declaring(comment, self.findings)
        elif found := _on_line(self.latest, comment.token):
            _annotate(found, comment)
        else:
            self.waiting.append(comment)

    def display(self, display: Display) -> None:
        display = self.before_display(display)
        first, self.displays = len(self.steps), self.displays + 1
        lately = self.lately.claimed(self.scopes.current.facts, self.scopes.place != "text")
        try:
            if display.fault:
                raise Unread(display.fault)
            layout = lay_out(nest(display.tokens), display.environment)
        except (Unread, RecursionError) as error:
            self.unreadable(display, str(error))
        else:
            DisplayReader(self, display, layout).run()
        self.latest = steps = self.steps[first:]
        prose, typed = ". ".join(self.recent), "".join(token.text for token in display.tokens)
        for step in steps:
            step.prose, step.typed = prose, typed
        self.refer(display, steps)
        for step in steps:
            _regrade(step.facts, lately)
            _regrade(step.cites, self.lately.cited(step.cites))
        own = {step.sign for step in steps}
        shown = [*self.asserted, *(f for f in self.scopes.current.facts if f.place in own)]
        is_hedged = self.scopes.place == "statement" or any(step.hedges for step in steps)
        self.lately.show((fact for fact in shown if fact.grade < Grade.POSSIBLE), is_hedged)
        self.scopes.current = replace(
            self.scopes.current, facts=after_display(self.scopes.current.facts)
        )
        for heard in self.clauses[-MAX_CLAUSES:]:
            heard.lingering = list(after_display(tuple(heard.lingering)))
        self.grant()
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
            step.results = self.scopes.lemmas
            step.glossary = self.glossary.on(symbols_in(step.nodes), step.facts)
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


def _regrade(facts: list[Fact], copies: Mapping[Fact, Fact]) -> None:
    facts[:] = [copies.get(fact, fact) for fact in facts]


def _on_line(steps: list[Step], place: Token) -> list[Step]:
    return [step for step in steps if (step.sign.file, step.sign.line) == (place.file, place.line)]


def _annotate(steps: list[Step], comment: Comment) -> None:
    for step in steps:
        if comment.kind == "skip":
            step.passed_over = "skipped"
        else:
            step.cited = comment.text
