"""The symbols that may be random though nothing calls them so: they are made of what is.

A symbol goes by its family: its name, with _ after it if it has any subscript.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from symbounds.drafts.context.facts import Fact, is_named, key, members_of, sides_of, symbols_in
from symbounds.drafts.context.formulas import INDICES
from symbounds.drafts.english.described import may_be_drawn, name_of
from symbounds.drafts.english.qualities import RANDOM
from symbounds.kernel.terms import AVERAGES, Term
from symbounds.syntax.latex.read.context import is_opaque
from symbounds.syntax.latex.read.names import entry
from symbounds.syntax.latex.read.nodes import Node, Nodes, letters, solid, tex, walk
from symbounds.syntax.latex.read.probability import is_round, kind_of
from symbounds.syntax.latex.read.total_means import is_mean

_ANY = ""  # stands for chance itself, among what a symbol is made of
_DATA = re.compile(r"[XYZ](bold|bar|tilde|prime)*_?")
_BESIDE_DATA = re.compile(rf"{_DATA.pattern}|[UVW]_")
_COUNTED_ABOVE = re.compile(r"(\w+?)(At|Round)(_.*)?")  # as x^{(t)} is named
_DRAWN_TOGETHER = re.compile(r"\(.*,.*\)(?=\\sim\b|\\sim[A-Z])")
_ROUNDS = frozenset("knst")
_ESTIMATE = re.compile(r".+hat.*")


class Chance(NamedTuple):
    likely: frozenset[str] = frozenset()
    made_of: tuple[tuple[str, frozenset[str]], ...] = ()

    def made_from(self, random: Iterable[str]) -> set[str]:
        """Those, and all that is made of them."""
        found = set(random)
        while more := {name for name, parts in self.made_of if parts & found} - found:
            found |= more
        return found

    def drawn(self, random: Iterable[str] = ()) -> set[str]:
        """With what is random by the text alone."""
        sources = {part for _, parts in self.made_of for part in parts if _is_drawn(part)}
        return self.made_from({*random, *self.likely, *sources})

    def with_definitions(self, definitions: Iterable[Term]) -> "Chance":
        """Those that a proof may use, from however far back.

        A stopping time is still random where it is written out, as an opaque term.
        """
        likely, made_of = set(self.likely), dict(self.made_of)
        for left, right in (term.args for term in definitions if term.args[0].op != "call"):
            name = family_of_name(str(entry(left)[0].value), left.op == "index")
            parts = made_of.get(name, frozenset())
            likely |= set(filter(is_opaque, right.names if _ANY in parts else ()))
            made_of[name] = parts | families_in(right, outside_means(right) - left.names)
        return Chance(frozenset(likely), tuple(sorted(made_of.items())))


NO_CHANCE = Chance()


def is_data(name: str) -> bool:
    return bool(_DATA.fullmatch(name))


def _is_drawn(name: str) -> bool:
    return name == _ANY or is_data(name) or bool(_ESTIMATE.fullmatch(name))


def family(symbol: str) -> str:
    return name_of(symbol) + "_" * ("_" in symbol)


def family_of_name(name: str, is_sequence: bool = False) -> str:
    if is_opaque(name):
        return name
    if counted := _COUNTED_ABOVE.fullmatch(name):
        return counted[1]
    head, mark, _ = name.removesuffix("_of").partition("_")
    return head + "_" * bool(mark or is_sequence)


def families_in(term: Term, names: Iterable[str] | None = None) -> set[str]:
    sequences = {part.args[0].value for part in term.walk() if part.op == "index"}
    return {family_of_name(n, n in sequences) for n in (term.names if names is None else names)}


def outside_means(term: Term) -> set[str]:
    if term.op in AVERAGES:
        return set()
    inside = set().union(*map(outside_means, term.args)) if term.args else set(term.names)
    return inside - {leaf.value for leaf in term.bound}


def has_a_mean(nodes: Nodes) -> bool:
    return any(is_mean(part) or part.text in ("E", "P") for part in walk(nodes))


def chance_in(step: Nodes, facts: Iterable[Fact], functions: Collection[str]) -> Chance:
    likely = {name for name in map(family, symbols_in(step)) if _ESTIMATE.fullmatch(name)}
    below = (part for whole in walk(step) if whole.kind == "letter" for part in whole.sub or ())
    likely |= {family(key(part)) for part in below if tex(part.sub or ()) == "t"}  # the arm A_t
    made_of = defaultdict[str, frozenset[str]](frozenset)
    for fact in facts:
        subjects = set(map(family, fact.subjects))
        for name in subjects if fact.depends_on else ():
            made_of[name] |= set(map(family, fact.depends_on))
        if fact.quality == RANDOM:
            likely |= subjects
        elif not fact.nodes and may_be_drawn(fact.text):
            likely |= {name for name in subjects if name not in functions and "star" not in name}
        if pair := _DRAWN_TOGETHER.match(fact.text):
            likely |= {family(s) for s in fact.symbols if s.rstrip("_") in pair[0]}
        for name in subjects if fact.defines and not fact.nodes else ():  # as w = w - g
            made_of[name] |= set(map(family, fact.symbols - fact.subjects))
        if fact.quality or not fact.nodes:
            continue
        varying = set(_varying(fact.nodes)) - _bound(fact.nodes)
        varying |= {_ANY} if _counts_events(fact.nodes) else set()
        likely |= {*_alone_under_a_mean(fact.nodes), *_beside_data(varying)}
        for name in _determined(fact, functions):
            made_of[name] |= varying - set(map(family, fact.general)) - {name}
    return Chance(frozenset(likely), tuple(sorted(made_of.items())))


def _beside_data(varying: set[str]) -> set[str]:
    """The Y of X <= Y is no constant bound, as the X of |x| <= X may be."""
    found = set(filter(_BESIDE_DATA.fullmatch, varying))
    return found if _ANY in varying or (len(found) > 1 and any(map(is_data, found))) else set()


def _determined(fact: Fact, functions: Collection[str]) -> set[str]:
    """The c of c = ..., of c^2 = ... and of "let c <= 1/X". The a of a <= X is a mere bound."""
    left, *rest = sides_of(fact.nodes)
    if members := members_of(fact.nodes):
        return set(map(family, members))
    if fact.defines:  # but f is not random for having a value at a random point
        is_a_value = not symbols_in(left[1:]) <= fact.general
        return set() if is_a_value else set(map(family, fact.subjects))
    own = {name for name in _varying(left) if not _is_drawn(name)} - INDICES - set(functions)
    if len(rest) != 1 or len(own) != 1:
        return set()
    if any(part.kind == "relation" and part.text in ("eq", "defines") for part in fact.nodes):
        return set() if fact.steps and not is_named(left) else own
    is_bounded = fact.subjects and not (fact.steps or fact.is_remark or is_named(rest[0]))
    return own if is_bounded else set()


def _means(nodes: Nodes) -> Iterator[tuple[Node | None, Nodes]]:
    """Each E, P or Var of a row with what it acts on, and each other node alone."""
    row, k = solid(nodes), 0
    while k < len(row):
        head, rest = row[k], row[k + 1 :]
        if rest and rest[0].kind == "bracket" and (is_mean(head) or key(head) in ("E", "P")):
            yield head, rest[0].inside
            k += 1
        elif is_mean(head):
            yield head, (operand := tuple(takewhile(_goes_on, rest)))
            k += len(operand)
        else:
            yield None, (head,)
        k += 1


def _goes_on(part: Node) -> bool:
    return part.kind != "relation" and not part.is_sign("+", "-")


def _varying(nodes: Nodes) -> Iterator[str]:
    """The symbols that it changes with. A mean has one value, unless it holds something fixed."""
    for head, inside in _means(nodes):
        part = head or inside[0]
        if head is None and (members := _members(part)):
            yield from (name for name in _varying(part.inside) if _is_drawn(name))
            entries = [p for p in walk(part.inside) if letters(p.sub or ()) & members]
            yield from (family(key(p)) for p in entries if p.kind == "letter")
            yield from [_ANY] * bool(entries and members <= _ROUNDS)  # as the first t with S_t > 1
        elif head is None:
            yield from [family(key(part))] * (part.kind in ("letter", "word"))
            for inner in (*part.parts, part.sub or (), part.sup or ()):
                yield from _varying(inner)
        elif is_round(head.sub or ()) or _is_given_a_variable(inside):
            yield _ANY
        elif not (averaged := letters(head.sub or ()) - INDICES).isdisjoint(letters(inside)):
            yield from (s for s in _varying(inside) if s.rstrip("_") not in averaged)


def _is_given_a_variable(inside: Nodes) -> bool:
    """As E[X | Y], and not E[X | Y = 1]."""
    bars = [k for k, part in enumerate(inside) if part.kind == "bar" and part.text == "|"]
    marks = [k for k, part in enumerate(inside) if part.is_sign(r"\mid")]
    marks += bars[-1:] if len(bars) % 2 else []
    return bool(marks) and all(part.kind != "relation" for part in inside[marks[0] :])


def _members(part: Node) -> set[str]:
    r"""The t of \{t : S_t > 1\}; nothing if it is no such set."""
    if part.is_bracket(r"\{") and any(p.is_sign(":", r"\mid") for p in part.inside):
        return set(letters(solid(part.inside)[:1]))
    return set()


def _counts_events(nodes: Nodes) -> bool:
    """As a sum of indicators of A_t = a, outside any mean."""
    row = [inside[0] for head, inside in _means(nodes) if head is None]
    events = (
        head.sub or sum(after.parts, ())
        for head, after in zip(row, (*row[1:], *row[-1:]), strict=True)
        if kind_of(head) == "indicator"
    )
    return any(letters(part.sub or ()) & INDICES for event in events for part in walk(event))


def _bound(nodes: Nodes) -> set[str]:
    """The letters that a sum or a supremum runs over."""
    scripts = (solid(part.sub) for part in walk(nodes) if part.kind == "op" and part.sub)
    return {family(key(own[0])) for own in scripts if own and not is_data(own[0].text)}


def _alone_under_a_mean(nodes: Nodes) -> Iterator[str]:
    """The g of E[|g_t|^2] <= G: nobody takes the mean of a constant."""
    for head, inside in _means(nodes):
        if head is None:
            yield from (name for inner in inside[0].parts for name in _alone_under_a_mean(inner))
        elif (is_mean(head) or head.text == "E") and len(own := symbols_in(inside) - INDICES) == 1:
            yield from map(family, own)
