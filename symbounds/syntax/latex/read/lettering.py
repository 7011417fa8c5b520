"""Fonts, accents, Unicode signs and words in a formula."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.expand import ENTER, LEAVE
from symbounds.syntax.latex.read.names import marks
from symbounds.syntax.latex.read.nodes import Node, Nodes, is_operator, solid, tex
from symbounds.syntax.latex.read.source import Token, spelled, tokens_of
from symbounds.syntax.latex.read.stream import made

_DEFINING = re.compile(r"def|\\triangle|\\Delta|\\vartriangle", re.I)
_IN_LAW = re.compile(r"(\\[a-z]+)?\{?(d|D|law|dist|st|p|P|\?)\}?")
_OTHER_RELATION = re.compile(r"\{?(\\(sim|approx|cdot|times|circ)|[.+])\}?")  # set over or under it
_ROUND = re.compile(r"([ijkstT]|\\tau)([-+]1|,[ij])?")
_TEXT_FONTS = {r"\textbf": r"\mathbf", r"\textsf": r"\mathsf", r"\texttt": r"\mathtt"}
_TEXT_FONTS |= dict.fromkeys((r"\textit", r"\emph"), r"\mathit")
_SWITCHED = {
    r"\bf": r"\textbf", r"\bfseries": r"\textbf", r"\sf": r"\textsf", r"\sffamily": r"\textsf",
    r"\tt": r"\texttt", r"\it": r"\textit", r"\em": r"\textit",
    **dict.fromkeys((r"\rm", r"\sc", r"\scshape", r"\upshape"), r"\textrm"),
}  # fmt: skip
_STYLE_COMMANDS = {style: name for name, style in reversed((words.FONTS | words.ACCENTS).items())}
_BOLD = ("bold", "bm")
PROSE_WORDS = {
    "and", "or", "not", "if", "for", "forall", "where", "when", "with", "since", "by", "then",
    "otherwise", "else", "so", "hence", "thus", "as", "whenever", "provided", "because", "s.t.",
    "a.s.", "w.p.", "i.e.", "iff",
}  # fmt: skip


def without_unicode(tokens: Sequence[Token]) -> list[Token]:
    result: list[Token] = []
    script = ""
    for token in tokens:
        text = token.text
        mark = "^" if text in words.SUPERSCRIPTS else "_" if text in words.SUBSCRIPTS else ""
        if mark != script:
            result += made("}" * bool(script) + (mark and mark + "{"), token)
            script = mark
        if mark:
            result += made([words.SUPERSCRIPTS.get(text) or words.SUBSCRIPTS[text]], token)
        elif len(text) == 1 and not text.isascii():
            result += tokens_of(words.in_latex(text), token.file, token.line)
        elif not (token.is_comment or text.startswith((ENTER, LEAVE))):
            result.append(token)
    return result + made("}", tokens[-1]) if script else result


def _declared_style(font: Token) -> str:
    return font.text.removeprefix(words.ALPHABET)


def _without_fonts(tokens: list[Token], token: Token) -> tuple[list[Token], Token]:
    r"""The E of \mbox{\bf E} or \text{\textbf{E}}, and the command of its font."""
    fonts = [t for t in tokens if t.text in (*_SWITCHED, *words.TEXTS)]
    rest = [t for t in tokens if t not in fonts and t.text not in ("{", "}", *words.SILENT)]
    word = "".join(t.text for t in rest).strip()
    if len(rest) == len(tokens) or not (word.isascii() and word.isalnum()):
        return tokens, token
    names = [_SWITCHED.get(t.text, t.text) for t in (token, *fonts)]
    font = next((name for name in reversed(names) if name in _TEXT_FONTS), token.text)
    return [t for t in rest if t.text != " "], token._replace(text=font)


def styled(token: Token, inside: Nodes) -> Nodes:
    """The nodes under a font or an accent."""
    style = (words.FONTS | words.ACCENTS).get(token.text) or _declared_style(token)
    is_font, command = token.text not in words.ACCENTS, _STYLE_COMMANDS.get(style, "\\" + style)
    parts = solid(inside)
    if len(parts) == 1 and parts[0].kind == "group" and not parts[0].has_scripts:
        parts = parts[0].inside
    word = "".join(part.text for part in parts)
    plain = all(
        part.kind in ("letter", "digit", "op") or part.is_sign("-", ".") or part.text == r"\_"
        for part in parts
    )
    is_name = len(parts) == 1 and parts[0].kind in ("letter", "word")
    if is_name and (is_font or not marks(parts[0])[1]):  # the mean of x^2 is no square
        letter = parts[0]
        is_twice = style in _BOLD and letter.spelling.startswith((r"\mathbf", r"\boldsymbol"))
        if style != "it" and not (is_twice or (style == "rm" and letter.text != letter.spelling)):
            spelling = f"{command}{{{tex([letter.bare])}}}"
            letter = replace(letter, kind="letter", text=word + style, spelling=spelling)
        return (replace(letter, token=token) if is_operator(token) else letter,)
    if word in ("log", "ln") and parts[0].kind == "op" and not is_font:
        return (replace(parts[0], text=word + style),)
    if word == "1" and style in ("bb", "bold", "bm", "vec"):
        return (replace(parts[0], kind="letter", text="1bb", spelling=r"\mathbb{1}"),)
    if word == "0" and style == "vec":
        return parts
    if is_font and plain and word[:1].isalpha() and not any(p.has_scripts for p in parts):
        if " ".join(word.lower().split()) in PROSE_WORDS:
            return (Node("text", word, token, ((),)),)
        if style in ("rm", "it") or word in (*words.OPERATORS, "Var", "Prob"):
            return (Node("op" if word in words.OPERATORS else "word", word, token),)
        return (Node("letter", word + style, token, spelling=f"{token.text}{{{word}}}"),)
    calls = [k for k, part in enumerate(parts) if part.is_bracket("(")]
    if style == "tt" and calls == [len(parts) - 1] and calls[0] and not parts[-1].has_scripts:
        return *styled(token, parts[:-1]), parts[-1]  # code, as len(x)
    if is_font and (style == "it" or not any(p.kind == "letter" for p in parts)):
        return inside
    return (Node("command", command, token, (inside,)),)


def with_idle_operators(nodes: Sequence[Node]) -> Nodes:
    r"""With nothing to act on, \nabla_t is a letter, as in online learning, and \exp^x is e^x."""
    result = list(nodes)
    for k in reversed([k for k, part in enumerate(nodes) if part.text in (r"\nabla", "exp")]):
        part, after = nodes[k], solid(result[k + 1 : k + 9])[:1]
        is_idle = not after or not after[0].starts_operand or after[0].text == "nabla"
        is_power = part.kind == "op" and part.sup and not (part.sub or tex(part.sup).isdigit())
        is_round = part.kind == "sign" and _ROUND.fullmatch(tex(part.sub or ()))
        if is_power and is_idle and not (after and after[0].kind == "bar"):
            result[k] = replace(part, kind="letter", text="erm", spelling=r"\mathrm{e}")
        elif is_round and (is_idle or tex(part.sup or ()) in (r"\top", "T")):
            result[k] = replace(part, kind="letter", text="nabla", spelling=r"\nabla")
    return tuple(result)


def labelled(sign: Node, label: list[Token]) -> Node:
    """A relation with a label over or under it, which may make it another relation."""
    note = spelled(label).replace(" ", "")
    if sign.text == "eq" and _DEFINING.search(note) and "ref" not in note:
        return replace(sign, text="defines")
    if sign.kind == "relation" and _IN_LAW.fullmatch(note) and note != "?":
        return replace(sign, text="order", spelling=f"{sign.spelling} in law")
    if sign.kind == "relation" and _OTHER_RELATION.fullmatch(note):
        return replace(sign, text="rough", spelling=f"{sign.spelling} with {note}")
    return sign


def prose(tokens: list[Token], token: Token, nested: Callable[[list[Token]], Nodes]) -> Nodes:
    """Words, and the formulas between dollar signs among them."""
    tokens, token = _without_fonts(tokens, token)
    pieces: list[list[Token]] = [[]]
    depth = 0  # of the braces in a formula, which may hold words and formulas of their own
    for part in tokens:
        if part.text in ("$", r"\(", r"\)") and not depth:
            pieces.append([])
            continue
        pieces[-1].append(part)
        depth += (part.text == "{") - (part.text == "}") if len(pieces) % 2 == 0 else 0
    text = " ".join(re.sub(r"\\[ ,;]|~|\\q?quad", " ", spelled(tokens)).split())
    formulas = [nested(piece) for piece in pieces[1::2]]
    typed = "".join(part.text for part in tokens)
    is_name = re.fullmatch(r"[A-Za-z][-A-Za-z0-9]*(\\_[A-Za-z0-9]+)*", typed)
    is_code = token.text == r"\texttt" and re.fullmatch(r"[A-Za-z][^\s$]*", typed)
    if len(pieces) == 3 and all(t.text in (" ", *words.SILENT) for t in pieces[0] + pieces[2]):
        if any(t.text == r"\boldmath" for t in pieces[0]):
            return styled(token._replace(text=r"\boldsymbol"), formulas[0])
        return formulas[0]
    if not text or text in ",.;":
        return (Node("sign" if text else "thin", text, token),)
    if text == "e" or ((is_name or is_code) and text.lower() not in PROSE_WORDS):
        font = token._replace(text=_TEXT_FONTS.get(token.text, r"\mathrm"))
        return styled(font, nested(tokens))
    return (Node("text", text, token, tuple(formulas)),)
