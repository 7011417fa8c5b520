"""Walk through a draft, and list its displays, environments and comments in order."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from symbounds.drafts.reading.pseudocode import ALGORITHM, Pseudocode
from symbounds.drafts.sources.document import Document
from symbounds.errors import InputError
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.expand import ENTER, LEAVE
from symbounds.syntax.latex.read.nodes import Nodes
from symbounds.syntax.latex.read.source import PARAGRAPH, DraftWarning, Token, spelled, tokens_of

KINDS = ("assume", "integer", "real", "random", "cite", "skip")
_ALIASES = {"integers": "integer", "reals": "real", "assumption": "assume"}
_COMMENT = re.compile(r"%+\s*symbounds\b[\s:]*([A-Za-z]*)\s*(:?)\s*(.*?)\s*", re.I | re.S)
_HIDING = {r"\excludecomment", r"\lstnewenvironment", r"\DefineVerbatimEnvironment"}
_DELIMITED = r"([^\s{]).*?\1"
_QUOTED = {
    r"\verb": re.compile(r"\*? *(\S).*?\1"),
    r"\lstinline": re.compile(rf"(?:\[[^]\n]*\])? *(?:\{{[^}}\n]*\}}|{_DELIMITED})"),
    r"\mintinline": re.compile(rf"(?:\[[^]\n]*\])?\{{\w+\}}(?:\{{[^}}\n]*\}}|{_DELIMITED})"),
    **dict.fromkeys((r"\url", r"\href"), re.compile(rf"\s*(?:\{{[^}}\s]*\}}|{_DELIMITED})?")),
}
_DIVISIONS = {r"\section", r"\chapter", r"\part", r"\appendix"}
_HEADINGS = {r"\subsection", r"\subsubsection", r"\paragraph", r"\title"}
_REFERENCES = {r"\ref", r"\eqref", r"\cref", r"\Cref", r"\cite", r"\citep", r"\citet"}
_REFERENCES |= {r"\autoref", r"\pref"}
_UNSPOKEN = {r"\vspace", r"\hspace", r"\index", r"\color", r"\textcolor"}
PROOF = re.compile(".*proof|pf", re.I)
_IN_PROOF = "\0"  # stands in the prose where a proof begins
_PROOF_OF = re.compile(r"\0[\s~]*((proof[\s~]+)?of[\s~]+)+(\w+\.?[\s~]*)?$", re.I)
_LEAD_IN = 400  # characters of prose that are kept before a display


@dataclass
class Comment:
    kind: str
    text: str
    token: Token
    tokens: list[Token] = field(default_factory=list)  # the text, with macros expanded


@dataclass
class Display:
    start: Token
    environment: str
    lead_in: str  # the prose before it, with $ for an inline formula and $= for a relation
    tokens: list[Token] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    fault: str = ""
    footnotes: list[Token] = field(default_factory=list)
    cue: str = ""  # how the prose presents it, where the grammar can tell


@dataclass
class Mark:
    """``kind`` is begin, end, item, label, section, heading, paragraph or theorem (a \\newtheorem,
    with its title); or proves and announces, where a proof or a heading refers to a theorem."""

    kind: str
    name: str = ""
    detail: str = ""


@dataclass
class Prose:
    """Running text, in which $k$ stands for its k-th formula and @k@ for its k-th reference."""

    pieces: list[str] = field(default_factory=list)
    formulas: list[list[Token]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    asides: set[int] = field(default_factory=set)  # the formulas that are in footnotes
    nested: dict[str, Nodes] = field(default_factory=dict)  # the formulas that have been read
    start: Token | None = None  # a token in it or just after it


Event = Comment | Display | Prose | Mark


def scan(draft: Path | Document) -> tuple[list[Event], list[DraftWarning]]:
    """The events, and what was not read."""
    document = Document(draft) if isinstance(draft, Path) else draft
    if (found := document.scanned) is not None:
        document.scanned = None  # its readers change the events
        return found
    scanner = _Scanner(document)
    scanner.run()
    return scanner.events, list(dict.fromkeys(scanner.stream.warnings))


def _as_command(word: re.Match[str]) -> str:
    command = "\\" + word[0]
    return command if command in words.GREEK else word[0]


class _Scanner:
    def __init__(self, document: Document) -> None:
        self.stream = document.open()
        self.verbatim = set(words.VERBATIM)
        self.events: list[Event] = []
        self.prose = ""  # the end of what was said since the last display
        self.pseudocode: Pseudocode | None = None  # of the algorithm that we are in
        self.footnote: int | None = None  # the depth of braces in the one that we are in

    def run(self) -> None:
        stream = self.stream
        while True:
            if source := stream.source:
                self.say(source.prose())
            token = stream.next()
            if self.events and isinstance(last := self.events[-1], Prose):
                last.start = last.start or token
            if token is None or not self.read(token):
                return

    @property
    def passage(self) -> Prose:
        """A label does not end a sentence, so the text after one joins that before it."""
        for event in self.events[:-4:-1]:
            if isinstance(event, Prose):
                return event
            if not (isinstance(event, Mark) and event.kind == "label"):
                break
        self.events.append(passage := Prose())
        return passage

    def say(self, text: str, in_passage: str = "") -> None:
        if text.strip() or (self.events and isinstance(self.events[-1], Prose)):
            self.passage.pieces.append(in_passage or text.replace("@", " "))
        self.prose += text
        if len(self.prose) > _LEAD_IN:  # the stop shows that it no longer starts at a display
            self.prose = ". " + self.prose[-_LEAD_IN:]

    def read(self, token: Token) -> bool:
        """Deal with a token of prose. False at the end of the document."""
        text, stream = token.text, self.stream
        if text == r"\footnote" and self.footnote is None:
            self.footnote = 0
        elif self.footnote is not None and text in ("{", "}"):
            self.footnote = max(self.footnote + (1 if text == "{" else -1), 0) or None
        if token.is_comment:
            self.events += self.comment(token)
        elif text == "$" and self.is_doubled():
            self.display(token, "$$")
        elif text in ("$", r"\("):
            self.inline(token, "$" if text == "$" else r"\)")
        elif text == r"\[":
            self.display(token, r"\]")
        elif text == r"\]":
            stream.warn(token, r"\] closes a display that was not opened")
        elif text == r"\begin":
            self.begin(token, stream.word(token))
        elif text == r"\end":
            self.events.append(Mark("end", name := stream.word(token)))
            self.pseudocode = None if ALGORITHM.match(name) else self.pseudocode
            if name.rstrip("*") in words.DISPLAYS:
                stream.warn(token, f"\\end{{{name}}} closes a display that was not opened")
            return name != "document" or len(stream.open_files) > 1
        elif text.startswith(ENTER):
            self.verbatim.discard(text.removeprefix(ENTER))
            self.begin(token, text.removeprefix(ENTER))
        elif text.startswith(LEAVE):
            self.events.append(Mark("end", text.removeprefix(LEAVE)))
        elif text[1:] in words.DISPLAYS:
            self.display(token, r"\end" + text[1:], text[1:])
        elif text == r"\label":
            self.events.append(Mark("label", stream.word(token)))
        elif text == r"\hyperref":
            stream.optional(token)
        elif text in _UNSPOKEN:
            self.title(token)
        elif text == r"\item":
            self.events.append(Mark("item"))
            self.say(". ")
        elif text == r"\newtheorem":
            stream.skip("*")
            self.verbatim.discard(name := stream.word(token))
            stream.optional(token)
            self.events.append(Mark("theorem", name, stream.word(token)))
        elif text in _HIDING:
            self.verbatim.add(stream.word(token))
        elif text in (r"\includecomment", r"\specialcomment"):
            self.verbatim.discard(stream.word(token))
        elif text in _QUOTED:
            self.skip_quoted(token)
        elif text in _DIVISIONS or text in _HEADINGS or text in _REFERENCES:
            title = self.title(token)
            if text not in _REFERENCES:
                kind = "paragraph" if text == r"\paragraph" else "heading"
                self.events.append(Mark("section" if text in _DIVISIONS else kind, spelled(title)))
            if text in _REFERENCES and _PROOF_OF.search(self.prose[-80:]):
                self.events.append(Mark("proves", detail=f"ref{{{spelled(title)}}}"))
            elif re.match(r"Proofs? ?of\b", spelled(title)) and "ref" in spelled(title):
                self.events.append(Mark("announces", detail=spelled(title)))
            if text in _REFERENCES and "cite" not in text:
                self.passage.labels.append(spelled(title))
                self.say(" ", f" @{len(self.passage.labels) - 1}@ ")
            elif text in _REFERENCES:
                self.passage.pieces.append(" @cite@ ")
                self.say(" ")
            else:
                self.say(". ")
            if text in _HEADINGS and spelled(title).startswith("Case"):
                stream.push([*title, *tokens_of(". ", token.file, token.line)])
        elif not self.starts_a_line(token):
            self.say(text if len(text) == 1 and text not in "{}" else " ")
        return True

    def starts_a_line(self, token: Token) -> bool:
        """Of an algorithm. The header of a loop or a branch is no statement about its symbols."""
        if self.pseudocode is None:
            return False
        has_header = self.pseudocode.takes_a_header(token.text) and self.stream.skip("{")
        header = self.stream.until("}", token) if has_header else []
        words = self.pseudocode.words(token.text, header)
        self.say(words or "")
        return words is not None

    def title(self, command: Token) -> list[Token]:
        """The words of a heading or a label say nothing about the display after them."""
        self.stream.skip("*")
        while "cite" in command.text and self.stream.optional(command) is not None:
            pass
        return self.stream.until("}", command) if self.stream.skip("{") else []

    def is_doubled(self) -> bool:
        following = self.stream.raw()
        if following and following.text != "$":
            self.stream.push([following])
        return following is not None and following.text == "$"

    def skip_quoted(self, command: Token) -> None:
        source = self.stream.source
        if source and not source.match(_QUOTED[command.text]) and command.text == r"\verb":
            self.stream.warn(command, r"\verb is not closed on its line")

    def begin(self, token: Token, name: str) -> None:
        stream, stem = self.stream, name.rstrip("*")
        if stem in words.DISPLAYS:
            if stem in ("empheq", "dmath"):
                stream.optional(token)
            for _ in range(words.DISPLAYS[stem]):
                stream.argument(token)
            self.display(token, name, name)
        elif stem in self.verbatim and (source := stream.source):
            if not source.skip_past(rf"\\end\s*\{{\s*{re.escape(name)}\s*\}}"):
                cause = "is not closed, so the rest of the file was skipped"
                stream.warn(token, f"\\begin{{{name}}} {cause}")
            stream.leave_group()
        else:
            title = (stream.optional(token) if PROOF.match(name) else None) or []
            if name == "document":  # a comment may stand above the macros that it uses
                for event in self.events:
                    if isinstance(event, Comment):
                        self.expand(event)
            self.pseudocode = Pseudocode() if ALGORITHM.match(name) else self.pseudocode
            self.events.append(Mark("begin", name, spelled(title)))
            self.say("" if name == "subequations" else ". ")
            if PROOF.match(name):
                self.say(_IN_PROOF + " of " * name.lower().endswith(("proofof", "pfof")))

    def comment(self, token: Token) -> list[Comment]:
        found = _COMMENT.fullmatch(token.text)
        assert found
        word, colon, text = found.groups()
        kind = _ALIASES.get(word.lower(), word.lower())
        if kind not in KINDS:
            if not (colon or text.startswith("$") or (word and not text)):
                return []  # a sentence that starts with our name
            listed = ", ".join(KINDS)
            raise InputError(f"{token.place}: '% symbounds {word}' is not one of {listed}")
        if not text and kind != "skip":
            raise InputError(f"{token.place}: '% symbounds {kind}:' has nothing after it")
        comment = Comment(kind, text, token)
        self.expand(comment)
        return [comment]

    def expand(self, comment: Comment) -> None:
        if comment.kind not in ("cite", "skip"):
            text = comment.text
            if not set(text) & set("$\\"):  # typed as on the command line: 0 < delta < 1
                text = re.sub("[A-Za-z]+", _as_command, text)
            tokens = tokens_of(text, comment.token.file, comment.token.line)
            comment.tokens = self.stream.expansion(tokens)

    def inline(self, start: Token, closing: str) -> None:
        tokens, depth = [], 0
        while (token := self.stream.next()) and token.text != PARAGRAPH:
            if token.text == closing and depth <= 0:
                break
            depth += (token.text == "{") - (token.text == "}")
            if token.is_comment:
                self.events += self.comment(token)
            elif token.text in (r"\[", r"\section") or self.starts_display(token):
                self.stream.push([token._replace(frozen=True)] if token.text == r"\[" else [])
                break
            else:
                tokens.append(token)
        if token is None or token.text != closing:
            self.stream.warn(start, f"the formula that {start.text} opens is not closed")
        tokens = self.pseudocode.formula(tokens) if self.pseudocode else tokens
        is_relation = any(token.text in words.RELATIONS for token in tokens)
        end = next((token.text for token in reversed(tokens) if token.text != " "), "")
        passage = self.passage
        if self.footnote:
            passage.asides.add(len(passage.formulas))
        passage.formulas.append(tokens)
        self.say(" $= " if is_relation else " $ ", f" ${len(passage.formulas) - 1}$")
        if end in (",", "."):  # typed inside the dollar signs
            self.say(end + " ")

    def starts_display(self, token: Token) -> bool:
        """Put a display back for the caller's caller: a lost $ or \\] must not swallow it."""
        if token.text != r"\begin":
            return False
        name = self.stream.word(token)
        braced = tokens_of(f"{{{name}}}", token.file, token.line)
        if name.rstrip("*") not in words.DISPLAYS:
            self.stream.push(braced)
            return False
        self.stream.leave_group()
        self.stream.push([token, *braced])
        return True

    def display(self, start: Token, closing: str, environment: str = "") -> None:
        display = Display(start, environment, self.prose)
        self.events.append(display)
        self.prose = ""
        self.fill(display, closing)
        if display.footnotes:  # they are read as the words after it
            lead, stop = (tokens_of(text, start.file, start.line) for text in (" where ", ". "))
            self.stream.push([*lead, *display.footnotes, *stop])

    def fill(self, display: Display, closing: str) -> None:
        start = display.start
        stream, depth, inner = self.stream, 0, 0
        while token := stream.next():
            text = token.text
            if token.is_comment:
                display.comments += self.comment(token)
                continue
            if text == r"\footnote":
                stream.optional(token)
                display.footnotes += stream.argument(token)
                continue
            if text == closing or (text == "$" == closing[0] and depth <= 0 and self.is_doubled()):
                return
            if text == r"\end" and not inner:
                name = stream.word(token)
                if name == closing:
                    return
                self.events.append(Mark("end", name))
                break
            if text == r"\[" or self.starts_display(token):
                stream.push([token] if text == r"\[" else [])
                break
            if text == PARAGRAPH and closing == "$$" and depth <= 0:
                break
            depth += (text == "{") - (text == "}")
            inner += (text == r"\begin") - (text == r"\end")
            display.tokens.append(token)
        display.fault = f"the display that opens at line {start.line} is not closed"
        stream.warn(start, display.fault)
