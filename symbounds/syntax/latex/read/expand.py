"""Expand macros, take the branches of conditionals, and follow included files."""

import re
from pathlib import Path

from symbounds.errors import InputError
from symbounds.syntax.latex.read import choosers, includes
from symbounds.syntax.latex.read import vocabulary as words
from symbounds.syntax.latex.read.files import Files
from symbounds.syntax.latex.read.macros import (
    DEFINERS,
    INPUT_PATH,
    PACKAGES,
    UNFOLLOWED,
    Macro,
    unfollowed,
)
from symbounds.syntax.latex.read.source import (
    MAX_BYTES,
    DraftWarning,
    Source,
    Token,
    spelled,
    tokens_of,
)
from symbounds.syntax.latex.read.stream import Stream, made

MAX_EXPANSION = 200_000  # tokens that one use of a macro may give, beside its arguments
MAX_ALL_EXPANSIONS = 2_000_000
_GROWTH = 50  # what each token of the file adds to these two
ENTER, LEAVE = "\\enter ", "\\leave "  # stand around an environment of the author's
MAX_FILES = 10_000
_CONDITIONAL = re.compile(
    r"\\if(?!f$|thenelse|toggle|bool|str|blank|def$|undef|defempty|csdef|csundef|numcomp)[\w@]*$"
)
_LOADERS = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
# These are redefined for the look, never for the meaning.
_FIXED = {
    r"\begin", r"\end", r"\label", r"\tag", r"\ref", r"\eqref", r"\section", r"\subsection",
    r"\subsubsection", r"\paragraph", r"\item", r"\verb", r"\url", r"\par", r"\expandafter",
    r"\left", r"\right", "\\\\", r"\widebar",
    *(f"{end} {name}{star}" for end in ("begin", "end") for star in ("", "*")
      for name in (*words.DISPLAYS, "document", "proof")),
}  # fmt: skip
# So are these by a class or a package, though an author may take their names.
_FIXED_IN_PACKAGES = {*words.SILENT, *words.SIZES, *words.SILENT_WITH_ARGUMENTS, *words.INPUTS}
_FIXED_IN_PACKAGES |= {f"{end} {name}" for end in ("begin", "end") for name in words.VERBATIM}


class Expander(Stream):
    """``folder`` is where included files are looked for; with None, no file is opened."""

    def __init__(self, folder: Path | None = None, files: Files | None = None) -> None:
        super().__init__()
        self.folder, self.files = folder, files or Files()
        self.opened: dict[str, Source] = {}  # each file, as it was first read
        self.macros: dict[str, Macro] = {}
        self.switches = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self.saved: list[dict[str, Macro | None]] = []  # what each open group must put back
        self.branches: list[bool] = []  # of each open conditional: whether we could decide it
        self.packages: set[str] = set()
        self.allowance, self.files_read, self.expanded = MAX_BYTES, 0, 0
        self.streak = 0  # the tokens that macros gave since one came straight from a file
        self.streak_start = 0
        self.is_global = self.is_negated = False
        self.input_path: list[str] = []
        self.warnings: list[DraftWarning] = []

    def warn(self, place: Token, message: str, *, may_hide_steps: bool = True) -> None:
        self.warnings.append(DraftWarning(place.file, place.line, message, may_hide_steps))

    def has_file(self, name: list[Token]) -> bool | None:
        return includes.exists(self, name) if self.folder else None

    def open(self, path: Path, *, package: bool = False) -> Source:
        text = self.files.read(path, self.allowance)
        self.allowance -= len(text)
        self.files_read += 1
        name = self.files.name(path)
        if self.files_read > MAX_FILES:
            raise InputError(f"{name}: the draft includes files more than {MAX_FILES:,} times")
        self.inputs.append(source := Source(text, name, package=package))
        source.path = path
        self.opened.setdefault(name, source)
        return source

    def enter_group(self) -> None:
        self.saved.append({})

    def leave_group(self) -> None:
        for name, macro in (self.saved.pop() if self.saved else {}).items():
            if macro is None:
                self.macros.pop(name, None)
            else:
                self.macros[name] = macro

    def define(self, name: str, macro: Macro) -> None:
        in_package = any(source.package for source in self.open_files)
        is_bracket = any(token.text in words.SIZES for token in macro.body)
        is_display = name in (r"\[", r"\]") and not is_bracket
        if name in _FIXED or is_display or (in_package and name in _FIXED_IN_PACKAGES):
            return
        if name == INPUT_PATH:
            return includes.add_folders(self, macro.body)
        if in_package and macro.may_hide_steps:  # a title page or a bibliography
            macro = unfollowed(name)
        old = self.macros.get(name)
        if not all(self.branches) and old and old.meaning != macro.meaning:
            macro = unfollowed(name)  # it depends on a branch that we could not decide
        if self.is_global:
            for group in self.saved:
                group.pop(name, None)
        elif self.saved:
            self.saved[-1].setdefault(name, old)
        self.macros[name] = macro

    def use(self, macro: Macro, token: Token) -> None:
        if macro.may_hide_steps:
            self.warn(token, f"only TeX can work out the display or the file of {token.text}")
        tokens = macro.expand(self, token)
        self.streak += len(tokens) + 1
        self.expanded += len(tokens) + 1
        most = MAX_EXPANSION + _GROWTH * (self.tokens_read - self.streak_start)
        if self.streak > most or self.is_exhausted:
            cause = "does not stop expanding; is it defined in terms of itself?"
            raise InputError(f"{token.place}: the macro {token.text} {cause}")
        self.push(tokens)

    @property
    def is_exhausted(self) -> bool:
        return self.expanded > MAX_ALL_EXPANSIONS + _GROWTH * self.tokens_read

    def next(self) -> Token | None:
        """The next token that is neither a macro nor a command that we carry out."""
        while True:
            if self.source:
                self.streak, self.streak_start = 0, self.tokens_read
            token = self.raw()
            if token is None:
                return None
            text = token.text
            if text[0] != "\\":
                if text == "{":
                    self.enter_group()
                elif text == "}":
                    self.leave_group()
                return token
            if text in self.macros and not token.frozen:
                # A package's internals are programs; only a chooser calls one of them.
                self.use(unfollowed(text) if "@" in text else self.macros[text], token)
            elif text in (r"\begin", r"\end"):
                return self._environment(token)
            elif not self._carry_out(token):
                return token

    def _environment(self, token: Token) -> Token:
        """The author's own environments are replaced by what they stand for."""
        name = self.word(token)
        if "\\" in name:
            name = spelled(self.expansion(tokens_of(name)))
        macro = self.macros.get(f"{token.text[1:]} {name}")
        if token.text == r"\begin":
            self.enter_group()
        else:
            self.push(made([r"\endgroup"], token))
        if macro is None:
            self.push(made(f"{{{name}}}", token))
            return token
        if token.text == r"\end":
            self.push(made([LEAVE + name], token))
        self.use(macro, token._replace(text=f"{token.text}{{{name}}}"))
        return token._replace(text=ENTER + name if token.text == r"\begin" else " ")

    def expansion(self, tokens: list[Token]) -> list[Token]:
        """These tokens expanded on their own, wherever the stream stands."""
        inputs, self.inputs = self.inputs, []
        try:
            self.push(tokens)
            return list(iter(self.next, None))
        finally:
            self.inputs = inputs

    def _carry_out(self, token: Token) -> bool:
        text = token.text
        if text in DEFINERS:
            self.is_global |= text in (r"\gdef", r"\xdef")
            for name, macro in DEFINERS[text](self, token).items():
                is_early = text in (r"\edef", r"\xdef") and name != INPUT_PATH
                if is_early and any(t.text in self.macros for t in macro.body):
                    macro = unfollowed(name)
                if "provide" not in text.lower() or name not in self.macros:
                    self.define(name, macro)
            self.is_global = False
        elif text == r"\let":
            self._let(token)
        elif text == r"\AtBeginDocument":
            self.push(self.argument(token))
        elif text == r"\global":
            self.is_global = True
        elif text == r"\expandafter":
            self._expand_after()
        elif text in (r"\begingroup", r"\endgroup"):
            self.enter_group() if text == r"\begingroup" else self.leave_group()
        elif text in (r"\makeatletter", r"\makeatother"):
            for source in self.open_files[-1:]:
                source.at_is_letter = text == r"\makeatletter"
        elif text == r"\endinput":
            for source in self.open_files[-1:]:
                source.end_with_line()
        elif text in words.INPUTS and self.folder:
            includes.include(self, token)
        elif text in (r"\g@addto@macro", r"\appto", r"\gappto"):
            if self.word(token) == INPUT_PATH:
                includes.add_folders(self, self.argument(token))
        elif text in _LOADERS:
            self._load(token)
        else:
            return self._branch(token)
        return True

    def _let(self, owner: Token) -> None:
        name = self.word(owner)
        self.skip("=")
        if target := self.solid():
            if target.text in self.switches:
                self.switches[name] = self.switches[target.text]
            elif target.text in (r"\relax", r"\undefined", r"\@undefined"):
                self.macros.pop(name, None)
            else:
                built_in = Macro((target._replace(frozen=True),))
                self.define(name, self.macros.get(target.text, built_in))
        self.is_global = False

    def _expand_after(self) -> None:
        """Only as it is used to name a macro: \\expandafter\\def\\csname name\\endcsname."""
        first = self.solid()
        if first and self.skip(r"\csname"):
            name = spelled(self.until([r"\endcsname"], first)).replace(" ", "")
            self.push([first, *made(["\\" + name], first)])
        elif first:
            self.push([first])

    def _branch(self, token: Token) -> bool:
        text = token.text
        if text == r"\newif":
            self.switches[self.word(token)] = False
        elif text == r"\unless":
            self.is_negated = True
        elif text in self.switches:
            self._take(self.switches[text], token)
        elif choosers.CHOOSERS.fullmatch(text):
            if not choosers.choose(self, token):
                self.push(made([UNFOLLOWED + text], token))
        elif _CONDITIONAL.match(text):
            self._test(token)
        elif text == r"\else" and self.branches:
            if self.branches[-1]:
                self._skip_branch(token, to_else=False)
                self.branches.pop()
        elif text == r"\fi" and self.branches:
            self.branches.pop()
        elif (setting := re.fullmatch(r"\\(.+)(true|false)", text)) and (
            "\\if" + setting[1] in self.switches
        ):
            self.switches["\\if" + setting[1]] = setting[2] == "true"
        else:
            return choosers.set_switch(self, token)
        return True

    def _test(self, token: Token) -> None:
        if token.text == r"\ifnum" and (answer := self._comparison()) is not None:
            return self._take(answer, token)
        compares = token.text in (r"\if", r"\ifx")
        count = 2 if compares else int(token.text == r"\ifdefined")
        operands = [operand for _ in range(count) if (operand := self.solid())]
        expands = token.text == r"\if"
        texts = [self._constant(operand) if expands else operand.text for operand in operands]
        if token.text == r"\ifdefined" and texts:
            self._take(texts[0] in self.macros, token)
        elif compares and len(texts) == 2 and len(texts[0]) == 1 and texts[0].isalnum():
            self._take(texts[0] == texts[1], token)
        else:
            self.is_negated = False
            self.branches.append(False)  # both branches are read
            self.push(made([UNFOLLOWED + token.text], token))

    def _constant(self, token: Token) -> str:
        """The digits that a macro stands for, as after \\def\\full{1}; else its own text."""
        macro = self.macros.get(token.text)
        body = spelled(macro.body) if macro and not macro.parameters else ""
        return body if body.isascii() and body.isdigit() else token.text

    def _comparison(self) -> bool | None:
        """The test of an \\ifnum, if it is between two constants."""
        text = ""
        while len(text) < 40 and (token := self.raw()):
            piece = self._constant(token)
            if not re.fullmatch("[0-9]+|[<=> ]", piece):
                self.push([token])
                break
            text += piece
            if re.search("[<=>] ?[0-9]+ ", text):
                break
        found = re.fullmatch(" ?([0-9]{1,20}) ?([<=>]) ?([0-9]{1,20}) ?", text)
        if not found:
            return None
        left, right = int(found[1]), int(found[3])
        return found[2] == ("<" if left < right else ">" if left > right else "=")

    def _take(self, holds: bool, owner: Token) -> None:
        holds, self.is_negated = holds != self.is_negated, False
        if holds or self._skip_branch(owner, to_else=True):
            self.branches.append(True)

    def _skip_branch(self, owner: Token, *, to_else: bool) -> bool:
        """Pass over a branch, and say whether an \\else ended it. It ends with its file."""
        depth, text = 0, ""
        while True:
            if source := self.source:
                source.prose()
            token = source.next() if source else self.raw()
            if token is None:
                self.warn(owner, f"{owner.text} has no \\fi, so the rest of the file was skipped")
                return False
            is_declared, text = text == r"\newif", self._built_in(token.text)
            if not depth and (text == r"\fi" or (text == r"\else" and to_else)):
                return text == r"\else"
            is_test = bool(_CONDITIONAL.match(text)) and text not in self.macros
            opens = text in self.switches or (is_test and not is_declared)
            depth += opens - (text == r"\fi")

    def _built_in(self, name: str) -> str:
        """The command that \\let has given this name to, or else the name."""
        body = self.macros[name].body if name in self.macros else ()
        return body[0].text if len(body) == 1 and body[0].frozen else name

    def _load(self, owner: Token) -> None:
        self.optional(owner)
        for name in reversed([name.strip() for name in self.word(owner).split(",")]):
            if name in self.packages:
                continue
            self.packages.add(name)
            path = self.folder and self.folder / (name + _LOADERS[owner.text])
            if path and self.files.has(path):
                self._read_package(path)
            elif name in PACKAGES:
                self.push(tokens_of(PACKAGES[name]))

    def _read_package(self, path: Path) -> None:
        """Take a package's definitions. It is a program, so what we cannot follow is left."""
        outer = self.inputs, self.saved, self.branches, self.warnings
        self.inputs, self.saved, self.branches, self.warnings = [], [], [], []
        self.open(path, package=True)
        while self.inputs:
            try:
                while self.next():
                    if source := self.source:
                        source.prose()
            except InputError:
                if self.is_exhausted:
                    raise
                self.inputs = [*self.open_files]
        self.inputs, self.saved, self.branches, self.warnings = outer
