"""What a draft says of its symbols, each fact with its place."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from math import inf

from symbounds.errors import InputError
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.logic import chain
from symbounds.syntax.latex.read.names import marks
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Node, Nodes, by_commas, solid, split, tex, walk
from symbounds.syntax.latex.read.source import Token, tokens_of

ANY_LETTER = "*"
RANGED_OVER = frozenset("ijklmnstuvwxyz")  # a condition may be meant for all of their values
ROUNDS = frozenset("ijkmnstT")  # "for all t" is for those that the text has allowed
_SORT = re.compile(r"\\mathbb\{[RNZ]|\\in\\\{|\\sim")


class Grade(IntEnum):
    """How far a fact is relied on. A witness must meet them all."""

    GIVEN = 0  # a range, a hypothesis or a definition in force: what follows from it is proved
    CLAIMED = 1  # asserted, or said too far back: what follows from it is conditional
    POSSIBLE = 2  # it may not be meant here, so no proof uses it


class Reach(IntEnum):
    """How far a convention is said to hold, as by "throughout"."""

    PASSAGE, SECTION, DRAFT = range(3)


@dataclass(frozen=True, eq=False)
class Fact:
    """It is read again for each step, since the sorts of its letters may be declared after it."""

    place: Token
    text: str
    nodes: Nodes = ()  # a relation, or the subject of ``quality``; none if it was not read
    grade: Grade = Grade.GIVEN
    symbols: frozenset[str] = frozenset()
    subjects: frozenset[str] = frozenset()  # the symbols that it brings in, bounds or defines
    quality: str = ""  # a formula in x, the subject, and in a and b, the ``parameters``
    parameters: tuple[Nodes, ...] = ()
    term: Term | None = None  # where it was read with its display
    defines: bool = False
    quantifies: bool = False  # as "for all x > 0"
    general: frozenset[str] = frozenset()  # the letters for all of whose values it is said
    singled: frozenset[str] = frozenset()  # the indices of which the text means just one value
    depends_on: frozenset[str] = frozenset()  # what its subject was chosen for, or from
    guards: tuple[Fact, ...] = ()  # what it was said under
    steps: tuple[object, ...] = ()  # the steps that assert it
    of_entries: frozenset[str] = frozenset()  # the vector p, if it is said of p_i for that
    member_of: str = ""  # the named set in which it puts its subjects
    is_distant: bool = False  # it is from an earlier section
    is_case: bool = False  # one of several that the text may go through
    may_be_event: bool = False  # as "if X > 0", which need not mean "almost surely"
    is_remark: bool = False  # it is asserted in passing, as after "since", and is no step
    is_of_a_subject: bool = False  # as in "good arms satisfy", which says nothing of others
    is_vague: bool = False  # it describes a symbol, in words that need not restrict it
    is_strange: bool = False  # some of those words are not known to be harmless
    is_supposed: bool = False  # what is asserted while it stands may hold only under it
    is_passing: bool = False  # the text may leave it behind without naming its symbols
    is_tentative: bool = False  # it serves only what is drawn from it at once, or refers to it
    is_unused: bool = False  # it brings in a symbol, and no display has come since
    is_introduced: bool = False  # its symbol has no values but these, as after "let x > 0"
    is_particular: bool = False  # its subject is one thing, as in "for some c" or "be the output"
    is_of_one_round: bool = False  # as the hypothesis of an induction
    is_choice: bool = False  # a value for a letter, which another setting may not have
    is_faded: bool = False  # it is only possible for want of words that are known to keep it
    doubts: int = 0  # how often the text may have taken it back
    reach: Reach = Reach.PASSAGE
    life: float = inf  # the displays that it still lasts for
    origin: object = field(default_factory=object)  # the same in each regraded copy

    def at_most(self, grade: Grade, life: float = inf) -> Fact:
        if grade == Grade.POSSIBLE:
            life = min(life, self.life)
            return replace(self, grade=grade, life=life, doubts=self.doubts + 1, is_faded=False)
        if grade <= self.grade and life >= self.life:
            return self
        return replace(self, grade=max(grade, self.grade), life=min(life, self.life))

    def faded(self, life: float = inf) -> Fact:
        """Nothing speaks against it, so a step that spells this definition out may still use it."""
        is_sound = self.is_faded or (self.grade < Grade.POSSIBLE and not self.is_case)
        is_formula = len(self.symbols) > 1 and (self.defines or not any(self.steps))
        is_formula |= bool(self.quality)
        return replace(self.at_most(Grade.POSSIBLE, life), is_faded=is_sound and is_formula)

    def local(self) -> Fact:
        """It is said of a case that we have not read, and lasts while the text keeps to it."""
        return replace(self.at_most(Grade.CLAIMED), is_passing=True, may_be_event=not self.defines)

    def tentative(self) -> Fact:
        """It is asserted under words that we do not know, which may say where it holds."""
        return replace(self.at_most(Grade.CLAIMED), is_tentative=True, may_be_event=True)

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(symbol.partition("^")[0].rstrip("_") for symbol in self.symbols)

    @cached_property
    def left(self) -> str:
        return tex(left_side(self.nodes))

    @property
    def is_restriction(self) -> bool:
        """Whether it narrows its symbols down, and does more than name them or give their sort."""
        if self.defines:
            return len(self.symbols) == 1
        is_sort = self.quality in ("true", "random") or _SORT.search(self.text)
        return bool(self.nodes) and not is_sort

    @cached_property
    def is_notation(self) -> bool:
        """Whether it defines more than a bare letter, which the next section may well reuse."""
        return (
            self.defines
            and bool(self.nodes)
            and (
                len(left := left_side(self.nodes)) > 1
                or any(part.kind == "word" or part.has_scripts for part in left)
            )
        )

    @property
    def is_lasting_notation(self) -> bool:
        """An f or a g is a new function in each section, example and proof."""
        return self.is_notation and self.subjects.isdisjoint("fgh")

    @property
    def may_be_chosen(self) -> bool:
        """A value for a small letter may be one choice of many; a capital is mostly a name."""
        is_name = self.is_lasting_notation or any(s[0].isupper() for s in self.subjects)
        return self.defines and not is_name


def typed(text: str, place: Token) -> Nodes:
    """A formula of our own, as if it stood at that place."""
    return solid(nest(tokens_of(text, place.file, place.line)))


def key(letter: Node) -> str:
    """x, x_ for x with any subscript, and x^star: symbols that are declared apart."""
    suffix, above = marks(letter)
    suffix += "plus" * (len(above) == 1 and above[0].is_sign("+"))
    return letter.text + "_" * bool(letter.sub) + "^" * bool(suffix) + suffix


def symbols_in(nodes: Iterable[Node]) -> frozenset[str]:
    return frozenset(key(part) for part in walk(nodes) if part.kind in ("letter", "word"))


def sides_of(nodes: Nodes) -> list[Nodes]:
    return [solid(side) for side in split(nodes, lambda part: part.kind == "relation")]


def left_side(nodes: Nodes) -> Nodes:
    return sides_of(nodes)[0]


def is_symbol(nodes: Nodes) -> bool:
    """One letter or word, with no power."""
    if len(nodes) != 1 or nodes[0].kind not in ("letter", "word"):
        return False
    above = marks(nodes[0])[1]
    return not above or above[0].is_bracket("(") or tex(above) == "+"


def is_named(nodes: Nodes) -> bool:
    """A symbol, or a function at its arguments."""
    return is_symbol(nodes[:1]) and len(nodes) < 3 and all(n.is_bracket("(") for n in nodes[1:])


def listed_symbols(nodes: Nodes) -> list[Node]:
    r"""The symbols of x, y or of x_1, \dots, x_n; none if it is no such list."""
    items = [item for item in map(solid, by_commas(nodes)) if item]
    items = [item[1:] if item[0].is_sign(r"\dots") else item for item in items]
    items = [item for item in items if item]
    return [item[0] for item in items] if all(map(is_symbol, items)) else []


def subject_of(nodes: Nodes) -> Nodes:
    """The x of x > 0, of 0 < x < 1 and of x : A -> B; the x, y of x, y > 0."""
    sides = sides_of(split(nodes, lambda part: part.is_sign(":"))[0])
    if len(sides) > 2 and listed_symbols(sides[1]):
        return sides[1]
    if len(sides) == 2 and not symbols_in(sides[0]):
        sides.reverse()
    return sides[0] if listed_symbols(sides[0]) else ()


def members_of(nodes: Nodes) -> frozenset[str]:
    """The a and b of (a, -b) = ..., which gives them values that no formula of ours holds."""
    signs = [part.text for part in nodes if part.kind == "relation"]
    if signs not in (["eq"], ["defines"]) or is_named(left_side(nodes)):
        return frozenset()
    tuples = (s[0].inside for s in sides_of(nodes) if len(s) == 1 and s[0].is_bracket("("))
    lists = (listed_symbols(tuple(p for p in inside if not p.is_sign("-"))) for inside in tuples)
    return frozenset(key(symbol) for listed in lists if listed[1:] for symbol in listed)


def stating(nodes: Nodes, text: str, place: Token, grade: Grade = Grade.GIVEN) -> Fact:
    subjects = frozenset(map(key, listed_symbols(subject_of(nodes))))
    return Fact(place, text, nodes, grade, symbols_in(nodes), subjects)


def defining(fact: Fact, is_general: bool = True) -> Fact:
    """The equation as a definition, for all values of the plain letters on its left side."""
    left, *rest = sides_of(fact.nodes)
    slots = [
        solid(item)
        for inside in (left[0].sub or (), marks(left[0])[1], *(part.inside for part in left[1:]))
        for item in split(inside, lambda part: part.is_sign(",", ";"))
    ]
    free = {part.text for slot in slots for part in walk(slot) if key(part) == part.text}
    general = free & symbols_in(sum(rest, ())) if is_general else set()
    if any(_is_update(left, side) for side in rest[:1]):  # no equation, as x = x - g
        return replace(fact, nodes=(), defines=True, subjects=frozenset({key(left[0])}))
    return replace(
        fact, defines=True, subjects=frozenset({key(left[0])}), general=fact.general | general
    )


def _is_update(left: Nodes, right: Nodes) -> bool:
    """Whether the symbol that is given a value is a term or a factor of that value."""
    inner = [part for whole in right for part in sum(whole.parts, ()) if whole.kind == "command"]
    return len(left) == 1 and any(
        replace(part, sup=None) == replace(left[0], sup=None)
        and marks(part)[0] == marks(left[0])[0]
        and not (marks(left[0])[1] and part != left[0])
        for part in (*right, *inner)
    )


def read_condition(reader: Reader, nodes: Nodes) -> Term:
    """A side condition; i = 1, \\dots, n says what i \\in \\{1, \\dots, n\\} does."""
    signs = [k for k, part in enumerate(nodes) if part.kind == "relation"]
    if not signs:
        raise InputError("it has no relation")
    sign, rest = nodes[signs[0]], nodes[signs[0] + 1 :]
    is_listed = any(part.is_sign(r"\dots") for part in rest) and any(p.is_sign(",") for p in rest)
    if len(signs) == 1 and is_listed:
        members = replace(sign, kind="bracket", text=r"\{", spelling=r"\}", parts=(rest,))
        nodes = (*nodes[: signs[0]], replace(sign, text="in"), members)
    if any(part.is_sign(r"\wedge", r"\vee") for part in nodes):
        return reader.formula(nodes)
    return chain(reader, nodes, lists=True)
