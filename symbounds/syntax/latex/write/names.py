"""The symbol for each name: Lhat_n, deltaprime, d_VC. Two names never share a symbol."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from symbounds.errors import InputError
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.write.boxes import braced
from symbounds.syntax.latex.write.prose import escape

_GREEK = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu
    nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"""
GREEK = frozenset(_GREEK.split())
_SHORT_FOR = {
    "eps": "varepsilon",
    "lam": "lambda",
    "lamda": "lambda",
    "Lamda": "Lambda",
    "loss": "ell",
}
_ACCENTS = ("hat", "bar", "tilde", "dot", "check", "breve", "vec")
_MARKS = {"prime": "'", "star": "^*"}
_NAME = re.compile(
    f"(?P<letter>{'|'.join(sorted([*GREEK, *_SHORT_FOR], key=len, reverse=True))}|[A-Za-z])"
    f"(?P<font>(?<=[A-Z])cal)?(?P<accents>(?:{'|'.join(_ACCENTS)}){{0,2}})"
    r"(?P<mark>(?:prime)+|star)?(?P<digits>[0-9]*)"
)
_WORD = re.compile(r"(?P<word>[A-Za-z]{2,}?)(?P<accent>hat|bar|tilde)?(?P<mark>(?:prime)+|star)?")
_WIDE = {"hat": r"\widehat", "bar": r"\overline", "tilde": r"\widetilde"}
_DETACHED = re.compile(r"^([A-Za-z]+)_(hat|bar|tilde|star|prime)(?=_|$)")  # mu_hat for muhat
_FILTRATION_PLACE = {"filtration": 0, "adapted": 1, "predictable": 1, "centred": 1}


@dataclass(frozen=True)
class Symbol:
    base: str
    mark: str = ""  # primes or a star
    subscripts: tuple[str, ...] = ()
    is_word: bool = False
    is_macro: bool = False

    @property
    def tex(self) -> str:
        below = "_" + braced(",".join(self.subscripts)) if self.subscripts else ""
        return self.base + self.mark + below


def _word(name: str, font: str = "mathrm") -> str:
    if name.isascii():
        return f"\\{font}{{{name}}}".replace("_", r"\_")
    return rf"\text{{{escape(name)}}}"


def _subscript(part: str) -> str:
    if part in ("min", "max"):
        return "\\" + part
    if part.isascii() and part.isdigit():
        return part
    match = _NAME.fullmatch(part)
    return _symbol(part).tex if match and not match["digits"] else _word(part)


def _mark(suffix: str | None) -> str:
    return re.sub("prime|star", lambda found: _MARKS[found[0]], suffix or "")


def _symbol(name: str, calligraphic: bool = False) -> Symbol:
    stem, *parts = _DETACHED.sub(r"\1\2", name).split("_")
    if not stem or not all(parts):
        return Symbol(_word(name, "mathit"), is_word=True)
    subscripts = tuple(map(_subscript, parts))
    match = _NAME.fullmatch(stem)
    if match is None:
        word = _WORD.fullmatch(stem)
        if word is None:
            return Symbol(_word(stem), "", subscripts, is_word=True)
        base = _word(word["word"])
        base = f"{_WIDE[word['accent']]}{{{base}}}" if word["accent"] else base
        return Symbol(base, _mark(word["mark"]), subscripts, is_word=True)
    letter = _SHORT_FOR.get(match["letter"], match["letter"])
    base = "\\" + letter if letter in GREEK else letter
    if match["font"] or (calligraphic and base.isupper() and len(base) == 1):
        base = rf"\mathcal{{{base}}}"
    for accent in re.findall("|".join(_ACCENTS), match["accents"]):
        base = f"\\{accent}{{{base}}}"
    mark = _mark(match["mark"])
    return Symbol(base, mark, (match["digits"], *subscripts) if match["digits"] else subscripts)


def is_symbol(word: str, is_in_use: bool) -> bool:
    """Whether a word in a sentence can only be a name: Zprime or eps, but not loss or "that"."""
    match = _NAME.fullmatch(word.split("_")[0])
    if match is None or word == "loss":
        return is_in_use and not (word.isalpha() and word.islower())
    return word.lower() not in ("that", "what", "chat")


def _is_nickname(name: str) -> bool:
    """Whether another name has the better claim to this one's symbol, as x_1 has over x1."""
    match = _NAME.fullmatch(name.split("_")[0])
    is_short = match and (match["letter"] in _SHORT_FOR or match["digits"])
    return bool(is_short or _DETACHED.match(name))


def checked_macros(macros: Mapping[str, str] | None) -> dict[str, str]:
    if macros is None:
        return {}
    if not isinstance(macros, Mapping):
        raise InputError(r"macros must map names to LaTeX, such as {'eps': r'\eps'}")
    for name, tex in macros.items():
        if not str(name).isidentifier():
            raise InputError(f"macros: {name!r} is not the name of a symbol")
        if not isinstance(tex, str) or not tex.strip():
            raise InputError(f"macros: the LaTeX for {name} must be text, and not empty")
        if any(character < " " for character in tex):
            raise InputError(f"macros: the LaTeX for {name} has a control character; use r'...'")
        plain, depth = re.sub(r"\\.", "", tex), 0
        for character in plain:
            depth += (character == "{") - (character == "}")
            if depth < 0:
                break
        if depth or set(plain) & set("$%\\"):
            raise InputError(f"macros: the LaTeX for {name} needs paired braces, and no $ or %")
    return {str(name): tex.strip() for name, tex in macros.items()}


class Notation:
    """The symbols of one formula, chain or result."""

    def __init__(self, terms: Iterable[Term], macros: Mapping[str, str] | None = None) -> None:
        self.macros = checked_macros(macros)
        nodes = list(Term("tuple", terms).walk())
        self.called = {t.args[0].value for t in nodes if t.op == "call"}
        applied = {t.args[0].value for t in nodes if t.op in ("call", "index")}
        for name, tex in self.macros.items():
            if "#" in tex and name not in applied and any(t.value == name for t in nodes):
                raise InputError(f"macros: {name} has no argument or index to put for #1")
        self._filtrations = {
            leaf.value
            for t in nodes
            if t.op == "fact" and t.value in _FILTRATION_PLACE
            for leaf in t.args[_FILTRATION_PLACE[t.value] :][:1]
        }
        indexed = {t.args[0].value for t in nodes if t.op == "index" and not t.args[0].args}
        self._sequences = {name: _symbol(name) for name in indexed if isinstance(name, str)}
        self._symbols: dict[str, Symbol] = {}
        self._taken = {*self.macros.values()}
        names = {t.value for t in nodes if t.op in ("var", "random")}
        for name in sorted(names, key=lambda name: (_is_nickname(name), name)):
            self[name]

    def __getitem__(self, name: str) -> Symbol:
        if name not in self._symbols:
            self._symbols[name] = symbol = self._choose(name)
            self._taken.add(symbol.tex)
        return self._symbols[name]

    def __contains__(self, name: str) -> bool:
        return name in self._symbols

    def peek(self, name: str) -> Symbol:
        """For a name in a sentence, which may be no name of the formulas."""
        return self._symbols.get(name) or _symbol(name)

    def _choose(self, name: str) -> Symbol:
        if name in self.macros and "#" not in self.macros[name]:
            return Symbol(self.macros[name], is_macro=True)
        symbol = _symbol(name, name in self._filtrations)
        choices = [symbol, replace(symbol, base=symbol.base.replace("varepsilon", "epsilon"))]
        if symbol.subscripts:  # x_n beside the sequence x: upright, it is no index
            *first, last = symbol.subscripts
            if len(last) == 1 and last.isalpha():
                choices.append(replace(symbol, subscripts=(*first, _word(last))))
        for choice in choices:
            constant = choice.tex in ("e", r"\pi")
            if not constant and choice.tex not in self._taken and not self._is_entry(choice):
                return choice
        return Symbol(_word(name, "mathit"), is_word=True)

    def _is_entry(self, symbol: Symbol) -> bool:
        """Whether it would pass for an entry of a sequence that is in use."""
        return any(
            (other.base, other.mark) == (symbol.base, symbol.mark)
            and len(other.subscripts) < len(symbol.subscripts)
            and other.subscripts == symbol.subscripts[: len(other.subscripts)]
            and not symbol.subscripts[-1].startswith((r"\mathrm", r"\min", r"\max"))
            for other in self._sequences.values()
        )
