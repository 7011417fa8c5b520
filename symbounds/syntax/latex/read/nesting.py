"""Turn the expanded tokens of a formula into nodes, dropping what only affects its look."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise, takewhile

from symbounds.syntax.latex.read import lettering, spacing
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.nodes import (
    SPACES,
    Node,
    Nodes,
    Unread,
    solid,
    split,
    tex,
)
from symbounds.syntax.latex.read.source import Token, spelled
from symbounds.syntax.latex.read.stream import Stream, Unclosed, made
from symbounds.syntax.text.limits import MAX_LENGTH, MAX_NESTING

_JOINED = {("lt", "eq"): "le", ("gt", "eq"): "ge", (":", "eq"): "defines", ("eq", ":"): "defined"}
_CANONICAL = {"le": r"\le", "ge": r"\ge", "ne": r"\ne", "defines": ":=", "defined": "=:"}
_ABBREVIATION = re.compile(r"(w\.h\.p|w\.p|s\.t|a\.s|i\.e|i\.i\.d)$")
_WIDE = 15
_TRANSPOSE = re.compile(r"\^\{?\\(top|intercal)\}?")
_NEW_CASE = re.compile(r"\s*(\\[a-z]+\{)?(Case|Otherwise)\b")
# Signs that mean the same of numbers, but not inside an opaque term.
_OWN_SPELLINGS = {r"\times": r"\times", "×": r"\times", r"\iint": r"\iint", r"\oint": r"\oint"}
_OWN_SPELLINGS |= dict.fromkeys((r"\cdot", r"\cdotp", r"\centerdot", "·", "⋅", "∙"), r"\cdot")


def nest(tokens: Sequence[Token]) -> Nodes:
    if len(tokens) > MAX_LENGTH:
        raise Unread(f"the formula is longer than the limit of {MAX_LENGTH:,} characters")
    try:
        return _Nester(lettering.without_unicode(tokens), 0).all()
    except Unclosed as error:
        raise Unread(error.cause) from None


def _takes_limits(part: Node) -> bool:
    return part.kind in ("op", "word", "letter") and part.sub is None


def _is_a_transpose(texts: list[str]) -> bool:
    return bool(_TRANSPOSE.fullmatch("".join(t for t in texts[:9] if t not in words.SILENT)))


def _in_one_row(script: Nodes) -> Nodes:
    """The lines of a subscript, with commas between them."""
    if len(script) == 1 and script[0].text == "subarray":
        script = script[0].inside
    return tuple(
        Node("sign", ",", part.token) if part.kind == "row" or part.text == r"\atop" else part
        for part in script
    )


def _is_column(nodes: Nodes) -> bool:
    """Whether rows are entries, as of a vector, with no sign to join them."""
    rows = [solid(row) for row in split(nodes, lambda part: part.kind == "row") if solid(row)]
    is_joined = any(part.kind == "relation" for part in nodes)
    return not is_joined and any(
        a[-1].ends_operand and b[0].starts_operand for a, b in pairwise(rows)
    )


class _Nester(Stream):
    def __init__(self, tokens: list[Token], depth: int) -> None:
        super().__init__()
        if depth > MAX_NESTING:
            raise Unread(f"the formula is nested more than {MAX_NESTING} levels deep")
        self.push(tokens)
        self.depth = depth
        self.nodes: list[Node] = []
        self.outer: list[tuple[Node, list[Node]]] = []  # each open bracket, and what precedes it

    def all(self) -> Nodes:
        while token := self.solid():
            self.read(token)
        while self.outer:  # left for the step that holds it to report
            opening, before = self.outer.pop()
            first = solid(self.nodes)[:1]
            if opening.text == r"\{" and first and first[0].text in ("array", "matrix"):
                at = self.nodes.index(first[0])  # with \right. after it, as for cases
                self.nodes = [*before, replace(first[0], text="cases"), *self.nodes[at + 1 :]]
            else:
                self.nodes = [*before, replace(opening, kind="unknown"), *self.nodes]
        return lettering.with_idle_operators(self.nodes)

    def nested(self, tokens: list[Token]) -> Nodes:
        return _Nester(tokens, self.depth + len(self.outer) + 1).all()

    def operand(self, owner: Token) -> Nodes:
        """An argument. Without braces it is one token, or a font or fraction with its own."""
        token = self.solid()
        if token is None:
            raise Unread(f"{owner.text} is missing an argument")
        if token.text == "{":
            return self.nested(self.until("}", owner))
        if token.text == "(":
            raise Unread(self.with_braces(owner))
        tokens = [token]
        groups = words.FONTS, words.ACCENTS, words.TEXTS, (r"\substack",)
        takes_one = any(token.text in group for group in groups)
        takes_one |= token.text.startswith(words.ALPHABET)
        for _ in range(2 if token.text in words.FRACTIONS else takes_one or token.text == r"\sqrt"):
            tokens += [*made("{", token), *self.argument(token), *made("}", token)]
        return self.nested(tokens)

    def with_braces(self, owner: Token) -> str:
        """The advice for \\sqrt(3), whose opening bracket has just been taken."""
        rest = "(" + spelled(list(islice(iter(self.raw, None), 80))).replace(" ", "")
        inner = r"\(((?:[^()]|\([^()]*\))*)\)"
        is_pair = owner.text in words.FRACTIONS or owner.text in words.BINOMIALS
        found = re.match(inner * (1 + is_pair), rest)
        parts = found.groups() if found else ("...",) * (1 + is_pair)
        meant = owner.text + "".join(f"{{{part}}}" for part in parts)
        return f"{owner.text} takes its argument in braces, not in round brackets: write {meant}"

    def add(self, kind: str, text: str, token: Token, *parts: Nodes, spelling: str = "") -> None:
        self.nodes.append(Node(kind, text, token, parts, spelling=spelling))

    def read(self, token: Token, side: str = "") -> None:
        text = token.text
        if text in words.GREEK or (text.isascii() and text.isalpha()):
            self.add("letter", text.lstrip("\\"), token, spelling=text)
        elif text.isascii() and text.isdigit():
            self.add("digit", text, token)
        elif text in ("^", "_", "'"):
            self.script(token)
        elif text == "{":
            self.group(self.until("}", token), token)
        elif text in words.OPENING:
            if self.depth + len(self.outer) >= MAX_NESTING:
                raise Unread(f"the formula is nested more than {MAX_NESTING} levels deep")
            self.outer.append((Node("bracket", words.OPENING[text], token), self.nodes))
            self.nodes = []
        elif text in words.CLOSING and self.outer:
            opening, before = self.outer.pop()
            inside = lettering.with_idle_operators(self.nodes)
            closed = replace(opening, parts=(inside,), spelling=words.CLOSING[text])
            self.nodes = [*before, closed]
        elif text in words.BARS:
            side = {r"\l": "open", r"\r": "close"}.get(text[:2], side)
            self.add("bar", words.BARS[text], token, spelling=side)
        elif text in words.RELATIONS or words.SIGNS.get(text) == ":":
            self.relation(token)
        elif text in words.SIGNS:
            self.sign(token)
        elif text in words.LOGIC:
            self.add("logic", words.LOGIC[text], token, spelling=text)
        elif text[1:] in words.OPERATORS:
            self.add("op", text[1:], token)
        elif not (self.layout(token) or self.structure(token)):
            self.add("unknown", text, token)

    def sign(self, token: Token) -> None:
        meaning = words.SIGNS[token.text]
        if meaning == "." and self.nodes and self.nodes[-1].is_sign(".") and self.skip("."):
            self.nodes.pop()
            meaning = r"\dots"
        elif meaning == ".":
            tail = self.nodes[-5:]
            typed = "".join("?" if n.has_scripts or len(n.text) != 1 else n.text for n in tail)
            if found := _ABBREVIATION.search(typed):
                del self.nodes[-len(found[0]) :]
                return self.add("text", found[0] + ".", token)
            if self.outer and self.is_between_factors():
                return self.add("sign", "*", token, spelling=r"\cdot")
        elif meaning in ("+", "-", "*"):
            self.drop_repeated("sign", meaning)
        self.add("sign", meaning, token, spelling=_OWN_SPELLINGS.get(token.text, ""))

    def is_between_factors(self) -> bool:
        """Whether a full stop here can be no decimal point, and no part of a name."""
        before, after = self.nodes[-1] if self.nodes else None, self.peek()
        if before is None or before.kind == "digit":
            return False
        is_closed = before.kind in ("bracket", "command", "bar") or before.has_scripts
        is_opening = after in (*words.GREEK, *words.FRACTIONS, r"\sqrt", r"\exp", r"\log", r"\left")
        return (is_closed and after.isalnum()) or (
            is_opening and (is_closed or before.ends_operand)
        )

    def drop_repeated(self, kind: str, text: str) -> None:
        """Some authors end a row with the sign that starts the next one."""
        at = len(self.nodes) - 1
        while at >= 0 and self.nodes[at].kind in SPACES:
            at -= 1
        is_same = at >= 0 and (self.nodes[at].kind, self.nodes[at].text) == (kind, text)
        if is_same and any(node.kind == "row" for node in self.nodes[at:]):
            del self.nodes[at]

    def relation(self, token: Token) -> None:
        meaning = words.RELATIONS.get(token.text, ":")
        last = self.nodes[-1] if self.nodes else None
        if last and last.kind in ("relation", "sign") and (last.text, meaning) in _JOINED:
            meaning = _JOINED[self.nodes.pop().text, meaning]
        elif last and last.text == r"\not":
            self.nodes.pop()
            meaning = {"eq": "ne", "in": "other"}.get(meaning, "order")
            token = token._replace(text=r"\not" + token.text)
        if meaning == ":":
            self.add("sign", ":", token)
        else:
            self.drop_repeated("relation", meaning)
            self.add("relation", meaning, token, spelling=_CANONICAL.get(meaning, token.text))

    def script(self, token: Token) -> None:
        prime = Node("sign", r"\prime", token)
        script = (prime,) if token.text == "'" else _in_one_row(self.operand(token))
        while self.nodes and self.nodes[-1].kind == "thin":
            self.nodes.pop()
        last = self.nodes[-1] if self.nodes else None
        if not last or last.kind in (*SPACES, "text") or last.is_sign(",", ";", ".", ":"):
            self.add("unknown", token.text, token, script)
            return
        base = self.nodes.pop()
        if token.text == "_" and base.sub is None:
            base = replace(base, sub=script)
        elif token.text != "_" and all(node == prime for node in base.sup or ()):
            base = replace(base, sup=(*(base.sup or ()), *script))
        else:
            base = Node("unknown", f"a double script ({token.text})", token, ((base,), script))
        self.nodes.append(base)

    def group(self, tokens: list[Token], token: Token) -> None:
        texts = [t.text for t in tokens if t.text != " "]
        if texts == [","] and self.nodes and self.nodes[-1].kind == "digit":
            self.add("sign", "{,}", token)
        elif (len(texts) == 1 and texts[0] not in words.FONTS) or _is_a_transpose(texts):
            self.push(tokens)
        elif texts[:1] == [r"\color"]:
            self.printed(self.nested(tokens), token)
        elif inside := self.nested(tokens):
            if len(inside) == 1 and not inside[0].has_scripts:
                self.nodes += inside
            else:
                self.add("group", "", token, inside)
        elif self.nodes and self.nodes[-1].kind == "thin" and self.peek() in ("^", "_"):
            self.add("unknown", "a script before its letter", token)

    def peek(self) -> str:
        following = self.solid()
        self.push([following] if following else [])
        return following.text if following else ""

    def printed(self, inside: Nodes, token: Token) -> None:
        """Add nodes whose braces are there for colour or size, and group nothing."""
        scripted = self.peek() in ("^", "_", "'") and len(inside) > 1
        if scripted or any(node.is_sign(r"\over", r"\choose") for node in inside):
            self.add("group", "", token, inside)
        else:
            self.nodes += inside

    def layout(self, token: Token) -> bool:
        text = token.text
        if text in words.SIZES:
            self.sized(token)
        elif text in words.THIN_SPACES or text in words.GAPS:
            self.space(token)
        elif text in (r"\hspace", r"\phantom", r"\hphantom"):
            self.skip("*")
            self.add("thin" if spacing.is_narrow(text, self.argument(token)) else "gap", "", token)
        elif text in (r"\kern", r"\mkern", r"\hskip", r"\mskip"):
            self.glue(token)
        elif text in words.END_MARKS:
            return self.peek() in ("", "\\\\", ".", r"\label", r"\nonumber", r"\notag", r"\tag")
        elif text in ("\\\\", r"\cr", r"\newline"):
            self.row(token)
        elif text == "&":
            self.add("tab", "", token)
        elif text in (r"\intertext", r"\shortintertext"):
            self.intertext(token)
        elif text in (r"\MoveEqLeft", r"\displaybreak"):
            self.optional(token)
        elif text in (r"\tag", r"\eqno"):
            self.skip("*")
            label = self.argument(token) if text == r"\tag" else list(iter(self.raw, None))
            self.remark(label, token)
        elif text in words.SILENT_WITH_ARGUMENTS:
            self.skip("*")
            self.optional(token)
            for _ in range(words.SILENT_WITH_ARGUMENTS[text]):
                self.argument(token)
        elif text in words.WRAPPERS:
            if text in (r"\smash", r"\textcolor"):
                self.optional(token)
            for _ in range(words.WRAPPERS[text]):
                self.argument(token)
            inside = self.nested([part for part in self.argument(token) if part.text != "$"])
            is_name = len(inside) == 1 and inside[0].kind in ("letter", "word")
            if is_name and text in (r"\mathbin", r"\mathrel"):
                self.add("unknown", text, token, inside)
            elif is_name and text == r"\mathop":
                self.nodes.append(replace(inside[0], token=token))
            elif text == r"\boxed" and not any(node.kind == "relation" for node in inside):
                self.add("group", "", token, inside)
            else:
                self.printed(inside, token)
        else:
            return text in words.SILENT
        return True

    def glue(self, owner: Token) -> None:
        """A length without braces. One that we cannot measure may be wide."""
        length = []
        while (part := self.solid()) and part.text in "+-.0123456789":
            length.append(part)
        if part and not part.text.startswith("\\"):
            length += [part, *self.argument(owner)]
            if not spacing.LENGTH.fullmatch(spelled(length)):
                raise Unread(f"{owner.text} is not followed by a length")
        is_narrow = spelled(length).startswith("-") or spacing.is_narrow(r"\hspace", length)
        self.add("thin" if is_narrow else "gap", "", owner)

    def space(self, token: Token) -> None:
        """Several small spaces make a wide one, and letters between spaces may spell a word."""
        nodes, start = self.nodes, len(self.nodes)
        while start > max(len(nodes) - 9, 0) and nodes[start - 1].kind == "letter":
            start -= 1
        word = tex(nodes[start:])
        is_apart = (
            start > 0
            and nodes[start - 1].kind in SPACES
            and spacing.width(nodes[start - 1].token) > 4
        )
        if word in lettering.PROSE_WORDS and is_apart and spacing.width(token) > 4:
            nodes[start:] = [Node("text", word, nodes[start].token)]
        run = takewhile(lambda node: node.kind == "thin", reversed(nodes[-6:]))
        width = spacing.width(token) + sum(spacing.width(node.token) for node in run)
        self.add("gap" if width >= _WIDE else "thin", "", token)

    def intertext(self, token: Token) -> None:
        """A new case takes up the chain from an earlier row, not from the one above it."""
        said = self.argument(token)
        self.remark(said, token)
        self.add("row", "", token)
        if _NEW_CASE.match(spelled(said)):
            is_aligned = self.skip("&")
            if self.peek() in words.RELATIONS:
                self.add("unknown", "the left side of a new case", token)
            self.push(made("&" * is_aligned, token))

    def remark(self, tokens: list[Token], token: Token) -> None:
        """Words beside the formula matter only for the relations that they offer as reasons."""
        if any(part.text in words.RELATIONS for part in tokens):
            self.nodes += lettering.prose([*made("by ", token), *tokens], token, self.nested)

    def note(self, label: list[Token]) -> Nodes:
        """The relation in a label, with or without words around it."""
        if not any(part.text in words.RELATIONS or part.text == "?" for part in label):
            return ()
        try:
            nodes = self.nested(label)
        except (Unread, Unclosed):
            return ()
        return sum((sum(n.parts, ()) if n.kind == "text" else (n,) for n in solid(nodes)), ())

    def words_over(self, label: list[Token]) -> Nodes:
        try:
            return self.nested(label) if any(part.text in words.TEXTS for part in label) else ()
        except (Unread, Unclosed):
            return ()

    def row(self, token: Token) -> None:
        self.skip("*")
        if self.skip("["):
            rest = self.until("]", token)
            if not spacing.ROW_SPACE.fullmatch(spelled(rest)):
                self.push([*made("[", token), *rest, *made("]", token)])
        self.add("row", "", token)

    def sized(self, size: Token) -> None:
        delimiter = self.argument(size)
        if len(delimiter) != 1:
            self.push(delimiter)
        elif delimiter[0].text != ".":
            name, sign = size.text, delimiter[0]
            side = "open" if name.endswith(("left", "gl")) else ""
            side = "close" if name.endswith(("right", "gr")) else side
            angle = {"<": r"\langle", ">": r"\rangle"}.get(sign.text, sign.text)
            self.read(sign._replace(text=angle), side)

    def structure(self, token: Token) -> bool:
        text = token.text
        if text in words.FRACTIONS or text in words.BINOMIALS:
            if text == r"\cfrac":
                self.optional(token)
            name = r"\frac" if text in words.FRACTIONS else r"\binom"
            self.add("command", name, token, self.operand(token), self.operand(token))
        elif text == r"\sqrt":
            degree = self.optional(token)
            parts = [self.operand(token), *([self.nested(degree)] if degree else [])]
            self.add("command", text, token, *parts)
        elif text == r"\substack":
            comma = Node("sign", ",", token)
            self.nodes += [comma if part.kind == "row" else part for part in self.operand(token)]
        elif text == r"\mathchoice":  # the first of four is for a display
            shown, *_ = (self.operand(token) for _ in range(4))
            self.nodes += shown
        elif text == r"\genfrac":
            left, right, rule, _ = (self.word(token) for _ in range(4))
            name = {"": r"\frac", "()0pt": r"\binom"}.get(left + right + rule, text)
            self.add("command", name, token, self.operand(token), self.operand(token))
        elif text == r"\surd":
            self.add("op", "surd", token)
        elif text in words.FONT_SWITCHES:
            self.nodes += lettering.styled(token, self.nested(list(iter(self.raw, None))))
        elif text in words.FONTS or text in words.ACCENTS or text.startswith(words.ALPHABET):
            if text == r"\operatorname":
                self.skip("*")
            self.nodes += lettering.styled(token, self.operand(token))
        elif text in (r"\because", r"\therefore"):
            self.add("text", text[1:], token)
        elif text in words.TEXTS:
            self.nodes += lettering.prose(self.argument(token), token, self.nested)
        elif text in (r"\eqref", r"\ref", r"\cref", r"\Cref", r"\cite"):
            self.add("text", f"({self.word(token)})", token, ())
        elif text in words.BRACES:
            self.optional(token)
            inside = self.operand(token)
            note: Nodes = ()
            below: Nodes = ()
            while self.skip("_") or self.skip("^"):
                if self.skip("{"):
                    note = self.note(label := self.until("}", token))
                    with suppress(Unread, Unclosed):
                        below = solid(self.nested(label))
                else:
                    note = below = self.operand(token)
            note = (*inside, *note) if note and note[0].kind == "relation" else note
            self.nodes.append(Node("group", "", token, (inside,), note=note, label=below))
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            self.stacked(token)
        elif text == r"\begin":
            self.environment(token)
        else:
            return False
        return True

    def stacked(self, token: Token) -> None:
        label = self.argument(token)
        base = solid(self.operand(token))
        if len(base) == 1 and base[0].kind in ("relation", "logic"):
            sign = lettering.labelled(base[0], label)
            self.nodes.append(replace(sign, note=self.note(label), label=self.words_over(label)))
        elif len(base) == 1 and base[0].kind == "group" and base[0].token.text in words.BRACES:
            self.nodes.append(replace(base[0], label=solid(self.nested(label))))
        elif token.text == r"\underset" and base and _takes_limits(base[-1]):
            self.nodes += [*base[:-1], replace(base[-1], sub=self.nested(label))]
        else:
            self.add("unknown", token.text, token, self.nested(label), base)

    def environment(self, token: Token) -> None:
        name = self.word(token)
        if name in words.ROW_ENVIRONMENTS and self.skip("["):
            place = self.until("]", token)
            if spelled(place) not in ("t", "b", "c"):
                self.push([*made("[", token), *place, *made("]", token)])
        if name.rstrip("*") in ("array", "alignedat", "alignat", "subarray"):
            self.argument(token)
        body, depth = [], 0
        while (part := self.raw()) and (depth or part.text != r"\end"):
            depth += (part.text == r"\begin") - (part.text == r"\end")
            body.append(part)
        if part is None or self.word(token) != name:
            raise Unread(rf"\begin{{{name}}} is not closed")
        inside = self.nested(body)
        is_layout = name in words.ROW_ENVIRONMENTS or name.rstrip("*") in words.DISPLAYS
        is_enclosed = self.outer and self.peek() not in ("", "\\\\")
        if is_layout and not (is_enclosed and _is_column(inside)):
            self.nodes += inside
        else:
            self.add("environment", name, token, inside)
