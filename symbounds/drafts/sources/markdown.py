"""Put a Markdown draft in LaTeX, line for line: its maths as it is, and its prose made harmless."""

from __future__ import annotations

import re
from bisect import bisect_left
from html import unescape
from itertools import accumulate
from typing import TYPE_CHECKING

from symbounds.errors import InputError
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.macros import Macro
from symbounds.syntax.latex.read.source import DraftWarning, Source, tokens_of

if TYPE_CHECKING:
    from markdown_it.token import Token as Block

_DISPLAY = rf"(?:{'|'.join(words.DISPLAYS)})\*?"
_OPENING = re.compile(
    r"(?P<directive>^[ \t]*%+[ \t]*symbounds\b.*)"
    r"|(?P<definition>^[ \t]*\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b[^$%\n]*\})"
    r"|(?P<heading>^ {0,3}#{1,6}(?=\s)(?:(?!<!--|\$\$).)*)"
    r"|(?P<code>(?<!`)(?P<ticks>`+)(?!`)"
    r"(?:.|\n(?![ \t]*(?:\n|\$\$))){1,1000}?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<hidden><!--|<(?P<tag>pre|code|script|style)\b[^<>]*>)"
    rf"|(?P<display>\$\$|\\\\?\[|\\begin *\{{(?P<environment>{_DISPLAY})\}})"
    r"|\$(?P<inline>(?![\s$])(?:[^$\\\n]|\\.|\n(?![ \t]*\n)){1,1000}(?<!\s))\$(?!\d)"
    r"|\\\((?P<bracketed>.{1,1000}?)\\\)"
    r"|\\[\\$`<]",
    re.M | re.I,
)
_WHOLE_DISPLAY = re.compile(rf"\s*\\begin *\{{({_DISPLAY})\}}.*\\end *\{{\1\}}\s*", re.S)
_DIRECTIVE = re.compile(r"\s*%*\s*(symbounds\b.*)", re.I | re.S)
_OPTION = re.compile(r"^:\w+:.*", re.M)  # of a MyST fence, as its label
_ENTITY = re.compile("&(lt|gt|amp);")
_HARMLESS = str.maketrans(dict.fromkeys("\\$%{}*_", " "))


_USUAL = {
    **{letter: rf"\mathbb{{{letter}}}" for letter in "EPRNZ"},
    **{name: rf"\operatorname{{{name}}}" for name in ("argmax", "argmin", "Var", "Cov")},
}


def as_latex(source: Source) -> tuple[str, list[DraftWarning]]:
    converter = _Converter(source.text, source.file, source.line)
    return converter.run(), converter.warnings


def usual_macros() -> dict[str, Macro]:
    """A site or a renderer defines these outside the file."""
    return {"\\" + name: Macro(tuple(tokens_of(body))) for name, body in _USUAL.items()}


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def _formula(body: str) -> str:
    """A % on the last line would hide the closing sign, and may be meant as a percentage."""
    *lines, last = _ENTITY.sub(lambda found: unescape(found[0]), body).split("\n")
    lines[1:] = [line if line.strip() else r"\relax" for line in lines[1:]]
    return "\n".join([*lines, re.sub(r"(?<!\\)%", "\N{FULLWIDTH PERCENT SIGN}", last)])


def _display(body: str) -> str:
    return _formula(body) if _WHOLE_DISPLAY.fullmatch(body) else rf"\[{_formula(body)} \]"


class _Converter:
    def __init__(self, text: str, file: str, first_line: int) -> None:
        self.text, self.file, self.at = text, file, 0
        self.lines_before = first_line - 1
        self.warnings: list[DraftWarning] = []
        self.starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        from markdown_it import MarkdownIt  # a LaTeX draft does without it

        blocks = MarkdownIt("commonmark").disable(["inline", "html_block"]).parse(text)
        self.code = [
            (self.starts[block.map[0]], self.starts[block.map[1]], block)
            for block in blocks
            if block.map and block.type in ("fence", "code_block")
        ]
        self.unclosed: set[str] = set()

    def run(self) -> str:
        pieces = []
        for start, end, block in [*self.code, (len(self.text), len(self.text), None)]:
            while self.at < start and (found := _OPENING.search(self.text, self.at, start)):
                pieces.append(self.take(found.start()).translate(_HARMLESS))
                self.take(found.end())
                pieces.append(self.piece(found))
            if self.at <= start:  # or it only looked like code, inside a formula or a comment
                pieces.append(self.take(start).translate(_HARMLESS))
                pieces.append(self.block(block, start, self.take(end)) if block else "")
        return "".join(pieces)

    def take(self, end: int) -> str:
        start, self.at = self.at, end
        return self.text[start:end]

    def line(self, position: int) -> int:
        return bisect_left(self.starts, position + 1)

    def warn(self, position: int, message: str, *, may_hide_steps: bool = True) -> None:
        line = self.lines_before + self.line(position)
        self.warnings.append(DraftWarning(self.file, line, message, may_hide_steps))

    def block(self, block: Block, start: int, text: str) -> str:
        lines = len(text.removesuffix("\n").split("\n"))
        if block.type == "fence" and lines < len(block.content.splitlines()) + 2:
            self.warn(start, f"the code fence {block.markup} is not closed")
        elif block.info.strip() in ("math", "{math}"):
            return _display("\n" + _OPTION.sub("", block.content)) + "\n"
        elif "$$" in block.content and (block.type != "fence" or block.info.startswith("{")):
            self.warn(start, "this block has $$ in it, but is taken as code", may_hide_steps=False)
        return _blank(text)

    def piece(self, found: re.Match[str]) -> str:
        if found["directive"] or found["definition"]:
            return found[0]
        if found["heading"]:
            return rf"\section{{{found['heading'].lstrip(' #').translate(_HARMLESS)}}}"
        if inline := found["inline"] or found["bracketed"]:
            return f" ${_formula(inline)} $ "
        if found["hidden"]:
            return self.hidden(found)
        return self.display(found) if found["display"] else " " + _blank(found[0])

    def until(self, opening: re.Match[str], closing: str) -> tuple[str, str] | None:
        """The text up to the closing pattern, and the closing itself."""
        pattern = re.compile(closing)
        found = None if closing in self.unclosed else pattern.search(self.text, self.at)
        if found is None:
            self.unclosed.add(closing)
            self.warn(opening.start(), f"{opening[0]} is not closed")
            return None
        return self.take(found.start()), self.take(found.end())

    def hidden(self, found: re.Match[str]) -> str:
        body, _ = self.until(found, f"(?i)</{found['tag']}>" if found["tag"] else "-->") or ("", "")
        directive = None if found["tag"] else _DIRECTIVE.fullmatch(body)
        if not directive:
            return " " + _blank(found[0] + body)
        if self.text[self.at : self.starts[self.line(self.at)]].strip():
            place = f"{self.file}:{self.lines_before + self.line(found.start())}"
            raise InputError(f"{place}: a symbounds comment must be the last thing on its line")
        return "% " + " ".join(directive[1].split()) + _blank(body)

    def display(self, found: re.Match[str]) -> str:
        name = found["environment"]
        closing = re.escape(found[0].replace("[", "]"))
        closed = self.until(found, rf"\\end *\{{{re.escape(name)}\}}" if name else closing)
        if closed is None:
            return " "
        before = self.text[self.starts[self.line(found.start()) - 1] : found.start()]
        quotes = len(before) - len(before.lstrip(" >"))
        body = re.sub(rf"\n( *>){{0,{before[:quotes].count('>')}}}", "\n", closed[0])
        return _display(found[0] + body + closed[1] if name else body)
