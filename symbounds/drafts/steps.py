"""Find the steps of a draft, and read each in its scope."""

from contextlib import suppress
from pathlib import Path

from symbounds.drafts import cues
from symbounds.drafts.displays import MAX_LATE, DisplayReader, Step, Walk
from symbounds.drafts.remarks import Remarks
from symbounds.drafts.scan import Comment, Display, Event, Inline, Mark, scan
from symbounds.drafts.scope import MAX_SAID, Scope, Scopes
from symbounds.drafts.sources.document import Document
from symbounds.kernel.terms import RELATIONS
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Unread
from symbounds.syntax.latex.read.source import DraftWarning, Token


def find_steps(path: Path | Document) -> tuple[list[Step], Findings, list[DraftWarning]]:
    events, base, warnings = scan(path)
    finder = _Finder(Scopes(Scope(base)))
    for event in _joined(events):
        if isinstance(event, Mark):
            finder.scopes.follow(event)
            finder.last_side = finder.last_side if event.kind == "label" else ()
            finder.passing = finder.passing if event.kind == "label" else []
        elif isinstance(event, Inline):
            finder.inline(event)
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
        self.remarks = Remarks(self.findings)
        self.passing: list[Inline] = []  # relations in the text since the last display
        self.passed: list[Inline] = []  # and those before it

    def inline(self, relation: Inline) -> None:
        reach = cues.reach(relation.lead_in)
        if cues.qualifies(relation.lead_in):
            for step in self.latest[-MAX_LATE:]:
                step.said += self.remarks.read([relation], step.scope)
        self.redefine(relation)
        if reach == "lasts" or (reach == "passing" and self.scopes.is_in_statement):
            self.scopes.current = self.scopes.current.saying(relation)
        if reach != "aim":
            self.passing = [*self.passing[-MAX_SAID:], relation]

    def redefine(self, relation: Inline) -> None:
        """A definition ends where the text gives its symbol another value, or frees it."""
        scope, is_freed = self.scopes.current, cues.frees_a_symbol(relation.lead_in)
        if not (scope.definitions and (is_freed or cues.sets_a_value(relation.lead_in))):
            return
        for term in self.remarks.terms(relation, scope):
            for symbol in (side for side in term.args if scope.definitions.get(side)):
                is_same = term.op == "eq" and scope.definitions[symbol] in term.args
                if not is_same and (is_freed or (term.op == "eq" and symbol is term.args[0])):
                    self.scopes.current = self.scopes.current.defining(symbol, None)

    def comment(self, comment: Comment) -> None:
        if comment.kind not in ("cite", "skip"):
            self.scopes.current = self.scopes.current.declaring(comment, self.findings)
        elif found := _on_line(self.latest, comment.token):
            _annotate(found, comment)
        else:
            self.waiting.append(comment)

    def display(self, display: Display) -> None:
        first, before = len(self.steps), self.scopes.current
        self.choose(display)
        chosen = self.scopes.current
        try:
            if display.fault:
                raise Unread(display.fault)
            layout = lay_out(nest(display.tokens), display.environment)
        except (Unread, RecursionError) as error:
            self.unreadable(display, str(error))
        else:
            DisplayReader(self, display, layout).run()
        self.scopes.current = self.scopes.current.forgetting(chosen, before)
        cited = [term for step in self.latest if step.cited for term in step.readings]
        self.latest = steps = self.steps[first:]
        earlier = self.passed if cues.goes_on(display.lead_in) else []
        count = cues.relations_nearby(display.lead_in)
        nearby = self.passing[-count:] if count else []
        self.passed, self.passing = [*earlier, *nearby][-MAX_SAID:], []
        said = self.remarks.read([*before.said, *self.passed], before)
        said += cited if cues.draws_a_consequence(display.lead_in) else []
        for step in () if cues.is_general(display.lead_in) else steps:
            step.said += said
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

    def choose(self, display: Display) -> None:
        """Take the values that its own sentence sets, as in 'Choosing $s = t/v$ gives'."""
        count = cues.relations_in_sentence(display.lead_in)
        for inline in display.inline[-count:] if count else ():
            if cues.sets_a_value(inline.lead_in):
                with suppress(Unread, RecursionError):
                    DisplayReader(self, inline, lay_out(nest(inline.tokens))).choice()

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
