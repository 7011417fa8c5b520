"""An author's ``TeX`` where there is no LaTeX to run it: as plain text, and as inert HTML."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from symbounds.syntax.latex.write.prose import ACCENTS, TeX

_MATHS = re.compile(r"\\\((.*?)\\\)|\\\[(.*?)\\\]|\$((?:\\.|[^$\\])+)\$|\\.", re.S)
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_ENSURED = re.compile(r"\\ensuremath" + _GROUP)
_CITE = re.compile(r"\\[a-z]*cite[a-z]*\*?(?:\[([^]]*)\])?\{([^{}]*)\}")
_REFERENCE = re.compile(r"\\(eq|[cC]|auto)?ref\{([^{}]*)\}")
_ACCENT = re.compile(r"""\\([`'^~=."]|[urHvc](?![A-Za-z]))\s*(?:\{([A-Za-z])\}|([A-Za-z]))""")
_MARKS = {sign: mark for mark, sign in ACCENTS.items()}
_FRACTION = re.compile(r"\\[dt]?frac\s*" + _GROUP + r"\s*" + _GROUP)
_COMPOUND = re.compile(r"([_^√])" + _GROUP)
_TOKEN = re.compile(r"\\([A-Za-z]+)|\\(.)|---?|``|''|[{}~]", re.S)
_SILENT = re.compile(
    r"emph|text(bf|it|rm|sc|sf|tt|up)?|mbox|math(bb|bf|cal|it|rm|sf)|operatorname|boldsymbol"
    r"|left|right|[bB]igg?[lrm]?|allowbreak|displaystyle|q?quad"
)
_SIGNS = {
    "--": "–", "---": "—", "``": "“", "''": "”", "~": " ", "{": "", "}": "", r"\,": " ", r"\;": " ",
    r"\!": "", r"\\": " ", r"\|": "‖", r"\textbackslash": "\\", r"\textasciicircum": "^",
    r"\textasciitilde": "~", r"\textless": "<", r"\textgreater": ">", r"\textbar": "|",
}  # fmt: skip
_OPERATORS = {"log", "ln", "exp", "min", "max", "sup", "inf", "lim", "sin", "cos", "tan", "Pr"}
# These would act, not stand for something.
ACTIVE = re.compile(r"\\(def|let|(re)?new[a-z]+|DeclareMathOperator|href|url|includegraphics)\b")


def plain(words: object) -> str:
    """A command that is not known stays as it was typed. Anything but ``TeX`` is left alone."""
    if not isinstance(words, TeX):
        return str(words)
    return "".join(_read(piece, is_maths) for piece, is_maths in _pieces(words))


def as_html(words: TeX, text: Callable[[str], str]) -> str:
    """Its maths as MathML, which runs nothing; all else goes through ``text``."""
    return "".join(
        (is_maths and _typeset(piece)) or text(_read(piece, is_maths))
        for piece, is_maths in _pieces(words)
    )


def _pieces(words: TeX) -> Iterator[tuple[str, bool]]:
    source, start = _ENSURED.sub(r"\\(\1\\)", words), 0
    for found in _MATHS.finditer(source):
        if found.lastindex:
            yield source[start : found.start()].removesuffix("$"), False
            yield found[found.lastindex], True
            start = found.end() + source.startswith("$$", found.start() - 1)
    yield source[start:], False


def _typeset(tex: str) -> str:
    """Nothing, if it has a macro that only the author's preamble knows."""
    from symbounds.display.mathml import mathml

    try:
        markup = "" if ACTIVE.search(tex) else mathml(tex, False)
    except Exception:  # latex2mathml's errors have no common class
        return ""
    return "" if {*"\\$"} & {*markup} else markup


def _read(tex: str, is_maths: bool) -> str:
    def grouped(part: str) -> str:
        return part if re.fullmatch(r"\\?[A-Za-z]|\d+|\\[A-Za-z]+", part) else f"({part})"

    if is_maths:
        while (flat := _FRACTION.sub(lambda f: f"{grouped(f[1])}/{grouped(f[2])}", tex)) != tex:
            tex = flat
        tex = tex.replace(r"\sqrt", "√")
        while (flat := _COMPOUND.sub(lambda f: f[1] + grouped(f[2]), tex)) != tex:
            tex = flat
    else:
        tex = _CITE.sub(lambda f: f"[{', '.join(filter(None, [f[2], f[1]]))}]", tex)
        tex = _REFERENCE.sub(lambda f: f"({f[2]})" if f[1] == "eq" else f[2], tex)
        tex = _ACCENT.sub(lambda f: (f[2] or f[3]) + _MARKS[f[1]], tex)
    read = _TOKEN.sub(lambda token: _sign(token, is_maths), tex)
    return unicodedata.normalize("NFC", read)


def _sign(token: re.Match[str], is_maths: bool) -> str:
    from latex2mathml.symbols_parser import convert_symbol

    if token[0] in _SIGNS:
        return token[0] if is_maths and token[0] in ("''", "--") else _SIGNS[token[0]]
    name = token[1]
    if name is None:
        return token[2]
    if name in _OPERATORS or _SILENT.fullmatch(name):
        return name * (name in _OPERATORS)
    code = convert_symbol(token[0])
    if code and not unicodedata.combining(sign := chr(int(code, 16))):
        return sign
    return token[0] + " " * token.string.startswith("{", token.end())
