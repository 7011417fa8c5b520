"""What holds at a place in a draft: the declarations of its comments, and its definitions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from symbounds.drafts.ranges import index_range, without_dots
from symbounds.drafts.scan import PROOF, Comment, Inline, Mark
from symbounds.errors import InputError
from symbounds.kernel.terms import Term, conjuncts, node, var
from symbounds.syntax.inputs import to_formula
from symbounds.syntax.latex.read.context import Findings, Setting, is_opaque
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.logic import chain
from symbounds.syntax.latex.read.names import entry, families
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, by_commas, letters, solid, tex
from symbounds.syntax.latex.read.source import Token, spelled

MAX_PREMISES = 12
MAX_SAID = 30
_THEOREMS = re.compile(r"theorem|thm|lem|prop|cor|claim|fact|conj|restatable|satz", re.I)
_ASIDES = re.compile(r"remark|rmk|^rem$|example|^ex$|note|defin|^def|assum|hypoth|condition", re.I)
_GIVENS = re.compile(r"defin|^defn?$|assum|^asm|hypoth|condition|notation|algorithm", re.I)


@dataclass(frozen=True, eq=False)
class Scope:
    base: Setting
    assumptions: tuple[Term, ...] = ()
    kinds: Mapping[Term, frozenset[str]] = field(default_factory=dict)  # real, integer, random
    definitions: Mapping[Term, Term | None] = field(default_factory=dict)  # None: we lost it
    premises: tuple[Term, ...] = ()  # what the text supposes, but no comment does
    said: tuple[Inline, ...] = ()  # likewise, but in running text and not yet read

    @property
    def declared(self) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        """All that decides whether the assumptions can be met."""
        return self.assumptions, tuple(self.of_kind("integer"))

    def of_kind(self, kind: str) -> list[Term]:
        return [symbol for symbol, kinds in self.kinds.items() if kind in kinds]

    @cached_property
    def setting(self) -> Setting:
        stems = {stem for stem, _ in families([*self.assumptions, *self.kinds])}
        random = {entry(symbol)[0].value for symbol in self.of_kind("random")}
        # The reader asks by letter, before it has seen primes, stars and word subscripts.
        bare = {re.sub("(prime|star)*(_.*)?$", "", stem) or stem for stem in stems}
        return replace(
            self.base,
            numbers=frozenset(stems | bare),
            random=frozenset(random),
            variables={*self.base.variables, *(s.value for s in self.kinds if s.op == "var")},
        )

    def declaring(self, comment: Comment, findings: Findings) -> "Scope":
        try:
            if comment.kind == "assume":
                scope = replace(self, kinds={**_constants(comment), **self.kinds})
                stated = [*self.assumptions, *_assumptions(comment, scope.setting, findings)]
                return replace(scope, assumptions=tuple(dict.fromkeys(stated)))
            symbols = _symbols(comment, findings)
        except InputError as error:
            place = comment.token.place
            raise InputError(f"{place}: cannot use '% symbounds {comment.kind}': {error}") from None
        kinds = {s: self.kinds.get(s, frozenset()) | {comment.kind} for s in symbols}
        return replace(self, kinds={**self.kinds, **kinds})

    def defining(self, symbol: Term, value: Term | None) -> "Scope":
        """A definition that rests on the old meaning of the symbol ends with it."""
        kept = {
            other: None if old is None or symbol in old.walk() else old
            for other, old in self.definitions.items()
        } if symbol in self.definitions else self.definitions  # fmt: skip
        return self._with(definitions={**kept, symbol: value})

    def forgetting(self, chosen: "Scope", before: "Scope") -> "Scope":
        """Undo the definitions that led from ``before`` to ``chosen``, where they still stand."""
        added = _added(before.definitions, chosen.definitions)
        gone = {symbol for symbol, value in added.items() if self.definitions[symbol] is value}
        if not gone:
            return self
        kept = {symbol: value for symbol, value in self.definitions.items() if symbol not in gone}
        return self._with(definitions={**dict.fromkeys(gone & set(before.definitions)), **kept})

    def supposing(self, formula: Term) -> "Scope":
        return self._with(premises=(*self.premises, formula)[-MAX_PREMISES:])

    def saying(self, *relations: Inline) -> "Scope":
        return self._with(said=tuple(dict.fromkeys([*self.said, *relations]))[-MAX_SAID:])

    def in_new_section(self) -> "Scope":
        """Letters are often reused, so a definition is not relied on past its section."""
        return self._with(definitions=dict.fromkeys(self.definitions), premises=(), said=())

    def _with(self, **changes: object) -> "Scope":
        scope = replace(self, **changes)  # type: ignore[arg-type]
        scope.__dict__["setting"] = self.setting
        return scope


def _pieces(comment: Comment) -> tuple[list[Nodes], str]:
    """The formulas between dollar signs, and the text around them."""
    pieces: list[list[Token]] = [[]]
    for token in comment.tokens:
        if token.text in ("$", r"\(", r"\)"):
            pieces.append([])
        else:
            pieces[-1].append(token)
    if len(pieces) % 2 == 0:
        raise InputError("a $ has no partner")
    outside = " ".join(spelled(piece) for piece in pieces[::2])
    return [nest(piece) for piece in pieces[1::2]], outside


def _formulas(comment: Comment) -> list[Nodes]:
    formulas, outside = _pieces(comment)
    outside = re.sub(r"\ba\.s\.?|almost surely", " ", outside)  # as every assumption holds
    each = re.search(r"for( all| each| every)?\W*$", outside)
    if each and len(formulas) > 1 and tex(formulas[-1][:1]) in set("ijktn"):
        *formulas, span = formulas
        outside = outside[: each.start()]
        if len(solid(span)) > 1:  # a free index needs no range
            every = Node("logic", "forall", comment.token, spelling=r"\forall")
            formulas = [(*formula, every, *span) for formula in formulas]
    if not formulas:
        return [nest(comment.tokens)]
    if stray := re.sub(r"\band\b|[,;.]", " ", outside).strip():
        raise InputError(f"'{stray}' stands outside the dollar signs; list formulas alone")
    return formulas


def _constants(comment: Comment) -> dict[Term, frozenset[str]]:
    """To assume 0 < \\pi < 1 is to take the letter for a variable; n \\ge e says no such thing."""
    alone = [found for found in map(letters, _pieces(comment)[0]) if found in ({"e"}, {"pi"})]
    return {var(name): frozenset({"real"}) for [name] in alone}


def _assumptions(comment: Comment, setting: Setting, findings: Findings) -> list[Term]:
    if re.match(r"[a-z_]{3,}\(", comment.text) and not set(comment.text) & set("$\\"):
        return conjuncts(to_formula(comment.text.replace(";", " and "), "it")[0])
    stated = []
    formulas = _formulas(comment)
    plain = {name for nodes in formulas for name in _plain_letters(solid(nodes))}
    setting = replace(setting, numbers=plain.union(setting.numbers))
    for whole in formulas:
        nodes, span = index_range(whole, setting, findings)
        for piece in _statements(nodes):
            found, doubts = readings(Reader.formula, piece, setting, findings)
            if len(found) > 1:
                raise InputError(f"{doubts[0]}; add brackets or a \\cdot")
            if any(part.sub for part in piece if part.text in ("Ebb", "Pbb", "Pr")):
                raise InputError("write E and P without a subscript in an assumption")
            stated += [
                node("forall", part, *span) if span and span[0] in part.free else part
                for part in conjuncts(found[0])
            ]
            if not found[0].free:  # as x \in \mathbb{R}, which only declares
                stated += _mentions(piece, setting, findings)
    return stated


def _plain_letters(nodes: Nodes) -> list[str]:
    """The letters that are surely numbers: no bracket follows them."""
    return [
        part.text
        for part, following in zip(nodes, (*nodes[1:], None), strict=False)
        if part.kind == "letter" and not (following and following.kind == "bracket")
    ]


def _mentions(nodes: Nodes, setting: Setting, findings: Findings) -> list[Term]:
    end = next((k for k, part in enumerate(nodes) if part.text == "in"), 0)
    terms = [
        readings(Reader.expression, item, setting, findings)[0][0]
        for item in (by_commas(nodes[:end]) if end else ())
    ]
    return [Term("eq", (term, term)) for term in terms]


def _statements(nodes: Nodes) -> list[Nodes]:
    if any(part.kind in ("logic", "text") or part.is_sign(r"\vee") for part in nodes):
        return [nodes]
    found = [tuple(statement.nodes) for statement in lay_out(nodes).statements]
    return found or [nodes]


def _symbols(comment: Comment, findings: Findings) -> list[Term]:
    symbols = []
    formulas = _formulas(comment)
    if comment.kind != "integer":  # to say these of further entries proves nothing more
        formulas = [without_dots(nodes)[0] for nodes in formulas]
    for item in (solid(item) for nodes in formulas for item in by_commas(nodes)):
        if not item:
            continue
        names = frozenset(letters(item) if len(item) == 1 and item[0].kind == "letter" else ())
        setting = Setting(opaque=True, numbers=names, variables=names)
        found = readings(Reader.expression, item, setting, findings)[0]
        head = entry(found[0])[0]
        if head.op != "var" or (len(item) > 1 and not is_opaque(head.value)):
            raise Unread(f"{tex(item)} is not a symbol")
        symbols.append(found[0])
    return symbols


def read_condition(reader: Reader, nodes: Nodes) -> Term:
    """A side condition; i = 1, \\dots, n says what i \\in \\{1, \\dots, n\\} does."""
    signs = [k for k, part in enumerate(nodes) if part.kind == "relation"]
    if len(signs) == 1 and any(part.is_sign(r"\dots") for part in nodes):
        sign = nodes[signs[0]]
        members = replace(
            sign, kind="bracket", text=r"\{", spelling=r"\}", parts=(nodes[signs[0] + 1 :],)
        )
        nodes = (*nodes[: signs[0]], replace(sign, text="in"), members)
    if any(part.is_sign(r"\wedge", r"\vee") for part in nodes):
        return reader.formula(nodes)
    return chain(reader, nodes, lists=True)


class Scopes:
    """The scope as environments open and close. A theorem's reaches into its proof."""

    def __init__(self, scope: Scope) -> None:
        self.current = scope
        self.open: list[tuple[str, Scope, list[str]]] = []  # name, the scope before, its labels
        self.titles: dict[str, str] = {}
        self.theorem: tuple[Scope, Scope] | None = None  # before and after the latest one
        self.kind = ""  # of that theorem, as the start of its word
        self.is_fresh = False  # nothing has begun since it ended
        self.labelled: dict[str, tuple[Scope, Scope]] = {}

    @property
    def is_given(self) -> bool:
        """Whether we are in a definition or an assumption."""
        return any(_GIVENS.search(self.titles.get(name, name)) for name, _, _ in self.open)

    @property
    def is_in_statement(self) -> bool:
        return self.is_given or any(self._is_theorem(name) for name, _, _ in self.open)

    def _is_theorem(self, name: str) -> bool:
        is_aside = _ASIDES.search(self.titles.get(name, name))
        return bool(name in self.titles or _THEOREMS.search(name)) and not is_aside

    def follow(self, mark: Mark) -> None:
        if mark.kind == "theorem":
            self.titles[mark.name] = mark.detail
        elif mark.kind == "section":
            self.current, self.theorem = self.current.in_new_section(), None
        elif mark.kind == "label" and self.open:
            self.open[-1][2].append(mark.name)
        elif mark.kind == "begin":
            if PROOF.match(mark.name) and "ref" in mark.detail and self._is_in_wrapper(mark.name):
                self.current = self.open[-1][1]
            self.open.append((mark.name, self.current, []))
            self.is_fresh = False
            if PROOF.match(mark.name):
                self._enter_proof(mark.detail)
        elif mark.kind == "proves" and self.open:
            self.current = self.open[-1][1]
            self._enter_proof(mark.detail)
        elif mark.kind == "announces":
            self.theorem, self.kind = self._named(mark.detail), ""
        elif mark.kind == "end" and any(name == mark.name for name, _, _ in self.open):
            while self._close() != mark.name:
                pass

    def _close(self) -> str:
        name, before, labels = self.open.pop()
        if self._is_theorem(name):
            if not (self.is_fresh and self.theorem):  # or this one only wraps that
                self.theorem, self.kind = (
                    (before, self.current),
                    self.titles.get(name, name)[:2].lower(),
                )
            self.is_fresh = True
            self.labelled |= dict.fromkeys(labels, self.theorem)
        elif PROOF.match(name):
            self.theorem = None
        inner, self.current = self.current, before
        if re.search("assum|^asm", self.titles.get(name, name), re.I):  # it is made for later use
            self.current = replace(before, premises=inner.premises, said=inner.said)
        for symbol, value in inner.definitions.items():  # the text may go on using them
            if before.definitions.get(symbol, symbol) is not value:
                kept = value if name == "subequations" else None
                self.current = self.current.defining(symbol, kept)
        return name

    def _is_in_wrapper(self, name: str) -> bool:
        """Whether a proof environment of the author's own has opened this one."""
        return (
            bool(self.open)
            and self.open[-1][0] not in (name, "proof")
            and bool(PROOF.match(self.open[-1][0]))
        )

    def _named(self, title: str) -> tuple[Scope, Scope] | None:
        """The theorem that a title refers to, or else the latest."""
        named = re.findall(r"ref\*?\{([^}]*)\}", title)
        if named:
            return self.labelled.get(named[0])
        spoken = re.search(r"of\W*(th|le|pr|co)(?:eorem|mma|oposition|rollary)", title.lower())
        is_other = spoken and self.kind in ("th", "le", "pr", "co") and self.kind != spoken[1]
        return None if is_other else self.theorem

    def _enter_proof(self, title: str) -> None:
        theorem = self._named(title)
        self.theorem = None
        if theorem is None:
            return
        (before, after), here = theorem, self.current
        own = [term for term in after.assumptions if term not in before.assumptions]
        self.current = replace(
            here,
            assumptions=tuple(dict.fromkeys([*here.assumptions, *own])),
            kinds={**here.kinds, **_added(before.kinds, after.kinds)},
            definitions={**here.definitions, **_added(before.definitions, after.definitions)},
            premises=tuple(dict.fromkeys([*here.premises, *after.premises]))[-MAX_PREMISES:],
        ).saying(*after.said)


def _added(before: Mapping, after: Mapping) -> dict:
    return {key: value for key, value in after.items() if before.get(key, key) != value}
