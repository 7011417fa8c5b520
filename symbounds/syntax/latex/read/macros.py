"""The author's macros: how each kind is defined, and what a use of one stands for."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from symbounds.errors import InputError
from symbounds.syntax.latex.read.choosers import CHOOSERS, NO_VALUE, STARRED
from symbounds.syntax.latex.read.source import Token, spelled, tokens_of
from symbounds.syntax.latex.read.stream import Stream, made
from symbounds.syntax.latex.read.vocabulary import ALPHABET, DISPLAYS, FONTS, GREEK, INPUTS

# A body with one of these computes its result, which only TeX can do.
_PROGRAMMING = re.compile(
    r"\\(if(?!f$|false$|true$|mmode$)(x|num|dim|case|cat|odd|defined|csname|thenelse|[hv]mode)?"
    r"|If[A-Z]\w*|@if\w*|expandafter|futurelet|csname|loop|afterassignment|noexpand|\w*@[\w@]*)$"
)
_DISPLAY = re.compile(rf"(?<!\\)\\\[|\$\$|\\begin\{{({'|'.join(DISPLAYS)})\*?\}}")
# Plain TeX's tests for an empty argument, with a space after each token.
_IF_EMPTY = re.compile(
    r"\\ifx (&|\\\\|\\relax|\\empty) # (\d) \1 |\\if \\relax \\detokenize \{ # (\d) \} \\relax "
)
INPUT_PATH = r"\input@path"
UNFOLLOWED = "\\unfollowed "  # with a space, so that no typed command has this name


@dataclass(frozen=True)
class Parameter:
    default: tuple[Token, ...] | None = None  # an optional argument's
    closing: tuple[str, ...] = ()  # what ends a delimited argument of \def
    star: bool = False
    fills_empty: bool = False  # [] stands for the default


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()
    opening: tuple[str, ...] = ()  # what \def wants before its first argument
    may_hide_steps: bool = False  # we cannot follow it, and it has a display or includes a file

    @property
    def meaning(self) -> tuple[str, int]:
        return spelled(self.body), len(self.parameters)

    def expand(self, stream: Stream, use: Token) -> list[Token]:
        if not all(stream.skip(text) for text in self.opening):
            return made([UNFOLLOWED + use.text], use)
        arguments = [self._argument(parameter, stream, use) for parameter in self.parameters]
        result: list[Token] = []
        body = iter(self.body)
        for token in body:
            if token.text == "#":
                token = next(body, token)
                if token.text in "123456789" and int(token.text) <= len(arguments):
                    result += arguments[int(token.text) - 1]
                    continue
            result.append(Token(token.text, use.file, use.line, token.frozen))
        return result

    @staticmethod
    def _argument(parameter: Parameter, stream: Stream, use: Token) -> list[Token]:
        if parameter.star:
            return made([STARRED] * stream.skip("*"), use)
        if parameter.default is not None:
            given = stream.optional(use)
            if given is None or (parameter.fills_empty and not given):
                return made((token.text for token in parameter.default), use)
            return given
        return stream.until(parameter.closing, use) if parameter.closing else stream.argument(use)


class _Loop(Macro):
    """The usual way to define \\cA to \\cZ: its body is run on each token up to its own name."""

    def expand(self, stream: Stream, use: Token) -> list[Token]:
        if stream.skip(use.text) or (item := stream.solid()) is None:
            return []
        stream.push([item])
        return [*super().expand(stream, use), use]


def unfollowed(name: str) -> Macro:
    """A macro whose meaning we cannot work out. A formula that uses it is not read."""
    return Macro((Token(UNFOLLOWED + name),))


def _with_choosers(body: list[Token]) -> list[Token]:
    r"""\ifx&#1& a \else b \fi as \ifblank{#1}{a}{b}."""
    solid = [k for k, token in enumerate(body) if token.text != " "]
    texts = [body[k].text for k in solid]
    start = next((k for k, text in enumerate(texts) if text in (r"\ifx", r"\if")), len(texts))
    found = _IF_EMPTY.match("".join(text + " " for text in texts[start : start + 8]))
    if not found or r"\fi" not in texts[start:]:
        return body
    first, end = start + found[0].count(" "), texts.index(r"\fi", start)
    middle = texts.index(r"\else", first) if r"\else" in texts[first:end] else end
    if any(text.startswith(r"\if") for text in texts[first:end]):
        return body
    return [
        *body[: solid[start]],
        *tokens_of(rf"\ifblank{{#{found[2] or found[3]}}}{{"),
        *body[solid[first] : solid[middle]],
        *tokens_of("}{"),
        *body[solid[middle] + 1 : solid[end]],
        Token("}"),
        *body[solid[end] + 1 :],
    ]


def _macro(name: str, body: list[Token], parameters: list[Parameter]) -> Macro:
    body = _with_choosers(body)
    texts = [token.text for token in body if token.text != " "]
    if texts[:5] == [r"\ifx", name, "#", "1", r"\else"] and texts[-3:] == [
        r"\expandafter",
        name,
        r"\fi",
    ]:
        return _Loop(tuple(Token(text) for text in texts[5:-3]), (Parameter(),))
    if texts[:1] == [r"\expandafter"] and texts[2:3] == [r"\csname"] and texts[1] in DEFINERS:
        texts = texts[3:]  # it defines a macro whose name it is given
    # A helper with @ in its name is judged by its own body, when it is used.
    own = bool(texts) and CHOOSERS.fullmatch(texts[0]) and texts[0].startswith(r"\@")
    programs = (t for t in texts if _PROGRAMMING.match(t) and not CHOOSERS.fullmatch(t))
    if name != INPUT_PATH and any(not (own and "@" in text) for text in programs):
        has_display = _DISPLAY.search("".join(texts)) is not None
        return replace(unfollowed(name), may_hide_steps=has_display or not INPUTS.isdisjoint(texts))
    return Macro(tuple(body), tuple(parameters))


def _signature(stream: Stream, owner: Token) -> list[Parameter]:
    count = spelled(stream.optional(owner) or []).strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise InputError(f"{owner.place}: {owner.text} needs a count of arguments from 0 to 9")
    parameters = [Parameter()] * int(count)
    if parameters and (default := stream.optional(owner)) is not None:
        parameters[0] = Parameter(tuple(default))
    return parameters


def _new_command(stream: Stream, owner: Token) -> dict[str, Macro]:
    stream.skip("*")
    name = stream.word(owner)
    parameters = _signature(stream, owner)
    return {name: _macro(name, stream.argument(owner), parameters)}


def _xargs_command(stream: Stream, owner: Token) -> dict[str, Macro]:
    """As LyX writes a macro with optional arguments: [2][usedefault, 1=x] names their defaults."""
    stream.skip("*")
    name = stream.word(owner)
    parameters = _signature(stream, owner)
    keys = spelled(parameters[0].default or ()) if parameters else ""
    defaults = dict(re.findall(r"(?:^|,) *([1-9]) *= *(\{[^{}]*\}|[^,{]*)(?=,|$)", keys))
    body = stream.argument(owner)
    if len(defaults) != len(re.findall(r"(?:^|,) *[1-9] *=|usedefault *=", keys)):
        return {name: unfollowed(name)}
    for k in range(len(parameters)):
        text = defaults.get(str(k + 1))
        default = None if text is None else tuple(tokens_of(re.sub(r"^\{(.*)\}$", r"\1", text)))
        parameters[k] = Parameter(default, fills_empty="usedefault" in keys)
    return {name: _macro(name, body, parameters)}


def _new_environment(stream: Stream, owner: Token) -> dict[str, Macro]:
    stream.skip("*")
    name = stream.word(owner)
    parameters = _signature(stream, owner)
    start, end = stream.argument(owner), stream.argument(owner)
    return {f"begin {name}": _macro(name, start, parameters), f"end {name}": _macro(name, end, [])}


def _def(stream: Stream, owner: Token) -> dict[str, Macro]:
    name = stream.word(owner)
    pattern: list[list[str]] = [[]]
    while (token := stream.raw()) and token.text != "{":
        if token.text == "#":
            following = stream.raw()
            if following and following.text == "{":
                break
            pattern.append([])
        elif token.text != " " or pattern != [[]]:
            pattern[-1].append(token.text)
    parameters = [Parameter(closing=tuple(closing)) for closing in pattern[1:]]
    macro = _macro(name, stream.until("}", owner), parameters)
    return {name: replace(macro, opening=tuple(pattern[0]))}


def _document_command(stream: Stream, owner: Token) -> dict[str, Macro]:
    name, specification = stream.word(owner), stream.word(owner).replace(" ", "")
    body = stream.argument(owner)
    parameters = []
    for kind in re.findall(r"O\{[^{}]*\}|[^+]", specification):
        if kind not in ("m", "s", "o") and not kind.startswith("O{"):
            return {name: unfollowed(name)}
        default = tuple(tokens_of(kind[2:-1])) if len(kind) > 1 else None
        default = (Token(NO_VALUE),) if kind == "o" else default
        parameters.append(Parameter(default, star=kind == "s"))
    return {name: _macro(name, body, parameters)}


def _math_operator(stream: Stream, owner: Token) -> dict[str, Macro]:
    stream.skip("*")
    name = stream.word(owner)
    return {name: Macro((Token(r"\operatorname"), Token("{"), *stream.argument(owner), Token("}")))}


def _bold_command(stream: Stream, owner: Token) -> dict[str, Macro]:
    stream.optional(owner)
    name = stream.word(owner)
    inside = stream.argument(owner)
    is_operator = any(token.text == r"\mathbb" for token in inside)  # a bold E is still the mean
    bold = inside if is_operator else [*tokens_of(r"\boldsymbol{"), *inside, Token("}")]
    return {name: Macro((Token("{"), *bold, Token("}")))}


def _alphabet(stream: Stream, owner: Token) -> dict[str, Macro]:
    name = stream.word(owner)
    for _ in range(4):
        stream.argument(owner)
    is_new = name not in FONTS and name[1:].isalpha()
    return {name: Macro((Token(ALPHABET + name[1:]),))} if is_new else {}


def _paired_delimiter(stream: Stream, owner: Token) -> dict[str, Macro]:
    name = stream.word(owner)
    extended, framed = "X" in owner.text, owner.text.endswith("PP")
    count = len(_signature(stream, owner)) if extended else 1
    before = stream.argument(owner) if framed else []
    left, right = stream.argument(owner), stream.argument(owner)
    after = stream.argument(owner) if framed else []
    inside = stream.argument(owner) if extended else tokens_of("#1")
    body = (*before, Token(r"\left"), *left, *inside, Token(r"\right"), *right, *after)
    return {name: _Delimiter(body, (Parameter(),) * count)}


class _Delimiter(Macro):
    def expand(self, stream: Stream, use: Token) -> list[Token]:
        stream.skip("*")
        stream.optional(use)  # the size
        return super().expand(stream, use)


DEFINERS: dict[str, Callable[[Stream, Token], dict[str, Macro]]] = {
    "\\" + name: definer
    for names, definer in {
        "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd": _new_command,
        "newcommandx renewcommandx providecommandx": _xargs_command,
        "newenvironment renewenvironment": _new_environment,
        "def gdef edef xdef": _def,
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand": _document_command,
        "ProvideDocumentCommand": _document_command,
        "DeclareMathOperator": _math_operator,
        "DeclareBoldMathCommand bmdefine": _bold_command,
        "DeclareMathAlphabet": _alphabet,
        "DeclarePairedDelimiter DeclarePairedDelimiterX": _paired_delimiter,
        "DeclarePairedDelimiterXPP": _paired_delimiter,
    }.items()
    for name in names.split()
}
# What the packages that are not in the draft's folder define, as far as formulas need it.
_BARS = r"\DeclarePairedDelimiter\abs{|}{|}\DeclarePairedDelimiter\norm{\|}{\|}"


def _derivatives(*commands: str) -> str:
    """The total and the partial one, each with an optional order."""
    return "".join(
        rf"\NewDocumentCommand{{\{name}}}{{o m m}}{{\IfValueTF{{#1}}"
        rf"{{\frac{{{d}^{{#1}} #2}}{{{d} #3^{{#1}}}}}}{{\frac{{{d} #2}}{{{d} #3}}}}}}"
        for name, d in zip(commands, (r"\mathrm{d}", r"\partial"), strict=True)
    )


def _fences(**pairs: str) -> str:
    return "".join(rf"\DeclarePairedDelimiter\{name}{pair}" for name, pair in pairs.items())


_ROUND, _SQUARE, _CURLY, _STRAIGHT = "{(}{)}", "{[}{]}", r"{\{}{\}}", "{|}{|}"
PACKAGES = {
    "physics": _BARS
    + _fences(pqty=_ROUND, bqty=_SQUARE, Bqty=_CURLY, vqty=_STRAIGHT)
    + r"\def\order#1{\mathcal{O}(#1)}\def\qty{}"
    r"\DeclareMathOperator\tr{tr}\DeclareMathOperator\Tr{Tr}"
    r"\def\dd{\,\mathrm{d}}\def\grad{\nabla}\def\vb{\mathbf}",
    "commath": _BARS
    + r"\def\dif{\,\mathrm{d}}"
    + _derivatives("od", "pd")
    + _fences(sbr=_SQUARE, cbr=_CURLY, set=_CURLY, envert=_STRAIGHT, enVert=r"{\|}{\|}")
    + _fences(**{"del": _ROUND}),
    "mathtools": r"\def\splitfrac#1#2{#1#2}\let\splitdfrac\splitfrac\def\adjustlimits{}"
    r"\newcommand\smashoperator[2][]{#2}",
    "upgreek": "".join(
        rf"\def\{'Up' if name[1].isupper() else 'up'}{name[1:].lower()}{{{{\upgreek{name}}}}}"
        for name in sorted(GREEK)
    )
    + r"\DeclareMathAlphabet\upgreek{}{}{}{}",
    "relsize": r"\def\mathlarger#1{#1}\def\mathsmaller#1{#1}",
    "esdiff": _derivatives("diff", "diffp"),
    "diffcoeff": _derivatives("diff", "diffp"),
}
